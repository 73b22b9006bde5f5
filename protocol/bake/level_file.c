#include "bake/level_file.h"

#include "bake/payload.h"
#include "edit/describe.h"

#include <stdlib.h>
#include <string.h>

/* A palette can name presets that have since been erased, so readers work it out from the map instead. The
 * plots that meshes once had matter only to undo. */
static sward_status forget_history(level *draft, sward_error *error)
{
    for (size_t i = 0; i < level_count(draft, ENTITY_SURFACE); i++) {
        surface *owned =
            (surface *)catalog_own(&draft->catalogs[ENTITY_SURFACE], level_surface_at(draft, i)->entity.id);
        if (!owned)
            return out_of_memory(error);
        for (sward_channel channel = 0; channel < PAINTED_CHANNELS; channel++) {
            wash_stack_release(owned->washes[channel]);
            owned->washes[channel] = NULL;
        }
        for (unsigned slot = 0; slot < SURFACE_ATTACHMENTS; slot++)
            entity_adopt(&owned->entity, slot, NULL);
    }
    return SWARD_OK;
}

static void list_tile(void *head, tile *tile)
{
    const level_piece piece = {.hash = tile_hash(tile), .size = tile->size};
    put_bytes(head, &piece, sizeof piece);
}

static sward_status describe(const level *level, level_file *file, sward_error *error)
{
    struct level *nothing = level_new(level->pool);
    struct level *draft = level_draft(level);
    const sward_status status = nothing && draft ? forget_history(draft, error) : out_of_memory(error);
    if (status == SWARD_OK)
        describe_level(&file->description, nothing, draft, &(tile_listener){list_tile, &file->head});
    level_release(nothing);
    level_release(draft);
    return status;
}

int level_piece_compare(const void *first, const void *second)
{
    const hash128 a = ((const level_piece *)first)->hash, b = ((const level_piece *)second)->hash;
    return a.high != b.high ? (a.high > b.high) - (a.high < b.high) : (a.low > b.low) - (a.low < b.low);
}

/* Returns how many are left. */
static size_t sort_without_repeats(level_piece *tiles, size_t count)
{
    qsort(tiles, count, sizeof *tiles, level_piece_compare);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (kept == 0 || !hash_equal(tiles[kept - 1].hash, tiles[i].hash))
            tiles[kept++] = tiles[i];
    return kept;
}

sward_status level_file_build(const level *level, level_file *file, sward_error *error)
{
    *file = (level_file){.header.format = LEVEL_FILE_FORMAT};
    level_file_header *header = &file->header;
    buffer_extend(&file->head, sizeof *header + sizeof(level_piece));
    TRY(describe(level, file, error));
    if (file->head.failed || file->description.failed)
        return out_of_memory(error);

    level_piece *pieces = (void *)(file->head.data + sizeof *header);
    pieces[0] = (level_piece){.hash = hash_bytes(file->description.data, file->description.size),
                              .size = file->description.size};
    const size_t named = (file->head.size - sizeof *header) / sizeof *pieces - 1;
    const size_t count = 1 + sort_without_repeats(pieces + 1, named);

    memcpy(header->magic, LEVEL_FILE_MAGIC, sizeof header->magic);
    header->piece_count = (uint32_t)count;
    header->size = header->head_size = file->head.size = sizeof *header + count * sizeof *pieces;
    for (size_t i = 0; i < count; i++) {
        pieces[i].offset = header->size;
        header->size += pieces[i].size;
    }
    header->table = table_hash((span){(const uint8_t *)pieces, count * sizeof *pieces});
    header->checksum = hash_bytes(header, offsetof(level_file_header, checksum));
    memcpy(file->head.data, header, sizeof *header);
    return SWARD_OK;
}

void level_file_free(level_file *file)
{
    buffer_free(&file->head);
    buffer_free(&file->description);
}
