#include "bake/level_reader.h"

#include "bake/payload.h"
#include "edit/edit.h"

#define DESCRIPTION_MAX_BYTES (1 << 30)

static bool pieces_are_sound(const level_file *head)
{
    const level_piece *pieces = level_file_pieces(head);
    uint64_t offset = head->header.head_size;
    for (uint32_t i = 0; i < head->header.piece_count; offset += pieces[i++].size)
        if (pieces[i].offset != offset ||
            pieces[i].size > (i == 0 ? DESCRIPTION_MAX_BYTES : TILE_MAX_BYTES) ||
            (i > 1 && level_piece_compare(&pieces[i - 1], &pieces[i]) >= 0))
            return false;
    return offset == head->header.size;
}

sward_status level_file_read_head(const bake_file *file, level_file *head, sward_error *error)
{
    *head = (level_file){0};
    level_file_header *header = &head->header;
    TRY(bake_file_read_header(file, LEVEL_FILE_MAGIC, LEVEL_FILE_FORMAT, header, sizeof *header, error));
    if (header->piece_count == 0 ||
        header->head_size != sizeof *header + (uint64_t)header->piece_count * sizeof(level_piece))
        return bake_file_broken(file, error, "the sizes in its header disagree");
    TRY(bake_file_read_into(file, 0, header->head_size, &head->head, error));
    const span table = {head->head.data + sizeof *header, head->head.size - sizeof *header};
    if (!hash_equal(header->table, table_hash(table)))
        return bake_file_broken(file, error, "its table of pieces does not match its hash");
    return pieces_are_sound(head) ? SWARD_OK
                                  : bake_file_broken(file, error, "its pieces are out of order or of bounds");
}

static sward_status read_piece(const bake_file *file, const level_piece *piece, buffer *bytes,
                               sward_error *error)
{
    TRY(bake_file_read_into(file, piece->offset, piece->size, bytes, error));
    return hash_equal(piece->hash, hash_bytes(bytes->data, bytes->size))
               ? SWARD_OK
               : bake_file_broken(file, error, "a piece does not match its hash");
}

static sward_status advance(const bake_file *file, level **level, const buffer *edit, sward_error *error)
{
    sward_error cause;
    const sward_status status = edit->failed
                                    ? out_of_memory(&cause)
                                    : edit_advance(level, buffer_span(edit), EDIT_FROM_UPLOAD, &cause);
    if (status == SWARD_OK)
        return SWARD_OK;
    const bool blameless = status == SWARD_NO_MEMORY || status == SWARD_UNSUPPORTED;
    return failure(error, blameless ? status : SWARD_CORRUPT, "%s: %s", file->name, cause.message);
}

static sward_status read_tiles(const bake_file *file, const level_file *head, tile_pool *pool,
                               sample_care care, buffer *bytes, sward_error *error)
{
    const level_piece *pieces = level_file_pieces(head);
    for (uint32_t i = 1; i < head->header.piece_count; i++) {
        const table_entry *named = table_find(&pool->tiles, pieces[i].hash);
        if (!named || CONTAINER_OF(named, tile, entry)->size != pieces[i].size)
            return bake_file_broken(file, error, "it holds a tile that its level has no place for");
        if (care != SAMPLES_NAMED)
            TRY(read_piece(file, &pieces[i], bytes, error));
        tile *filled = care == SAMPLES_KEPT ? tile_from_bytes(pool, bytes->data, bytes->size) : NULL;
        if (care == SAMPLES_KEPT && !filled)
            return out_of_memory(error);
        tile_release(filled);
    }
    return pool->tiles.count == head->header.piece_count - 1
               ? SWARD_OK
               : bake_file_broken(file, error, "it lacks a tile of its level");
}

static void put_palettes(buffer *edit, const level *level)
{
    for (size_t i = 0; i < level_count(level, ENTITY_SURFACE); i++) {
        const surface *surface = level_surface_at(level, i);
        const layer *map = &surface->channels[SWARD_CHANNEL_PRESETS];
        palette present = {0};
        if (layer_exists(map) && palette_add_map(&present, map))
            edit_put_attach(edit, ENTITY_SURFACE, surface->entity.id, SURFACE_PALETTE,
                            (span){present.bits, sizeof present});
    }
}

static sward_status read_level(const bake_file *file, level_file *head, sample_care care, level **level,
                               sward_error *error)
{
    buffer *bytes = &head->description;
    TRY(level_file_read_head(file, head, error));
    TRY(bake_file_check_size(file, head->header.size, error));
    TRY(read_piece(file, level_file_pieces(head), bytes, error));
    TRY(advance(file, level, bytes, error));
    TRY(read_tiles(file, head, (*level)->pool, care, bytes, error));
    buffer_clear(bytes);
    if (care == SAMPLES_KEPT)
        put_palettes(bytes, *level);
    return advance(file, level, bytes, error);
}

sward_status level_file_read(const bake_file *file, tile_pool *pool, sample_care care, level **loaded,
                             sward_error *error)
{
    level_file head = {0};
    level *level = level_new(pool);
    const sward_status status = level ? read_level(file, &head, care, &level, error) : out_of_memory(error);
    level_file_free(&head);
    if (status == SWARD_OK)
        *loaded = level;
    else
        level_release(level);
    return status;
}
