#include "runtime/saved_mask.h"

#include "edit/edit.h"
#include "wire/compression.h"

#include <stdlib.h>
#include <string.h>

#define BITMAP_BYTES (TILE_SAMPLES / 8)
#define TILE_RECORD_MAX_BYTES (3 + BITMAP_BYTES + TILE_SAMPLES)

typedef struct mask_header {
    char magic[8];
    uint32_t format;
    uint32_t size; /* of the whole, with the hash that ends it */
} mask_header;

/* Working memory, for one mesh at a time. */
typedef struct bench {
    compressor compressor;
    buffer tiles, edit;
} bench;

static void bench_free(bench *bench)
{
    compressor_free(&bench->compressor);
    buffer_free(&bench->tiles);
    buffer_free(&bench->edit);
}

void read_control(const surface *surface, sward_channel channel, texel_rect texels, uint8_t *samples)
{
    memset(samples, surface_neutral(surface, channel), rect_area(texels));
    if (layer_exists(&surface->channels[channel]))
        layer_read(&surface->channels[channel], texels, samples);
}

/* --- Writing --- */

typedef struct comparison {
    const surface *baked, *painted;
    sward_channel channel;
    tile_rect plot;
    buffer *out;
} comparison;

static bool put_tile(void *context, const tile_change *change)
{
    const comparison *of = context;
    uint8_t was[TILE_SAMPLES] = {0}, is[TILE_SAMPLES] = {0}, changed[BITMAP_BYTES] = {0};
    read_control(of->baked, of->channel, tile_texels(change->x, change->z), was);
    read_control(of->painted, of->channel, tile_texels(change->x, change->z), is);
    size_t count = 0;
    for (size_t i = 0; i < TILE_SAMPLES; i++) {
        if (is[i] != was[i]) {
            changed[i / 8] |= (uint8_t)(1U << i % 8);
            is[count++] = is[i];
        }
    }
    put_u8(of->out, (uint8_t)of->channel);
    put_u8(of->out, (uint8_t)(change->x - of->plot.x0));
    put_u8(of->out, (uint8_t)(change->z - of->plot.z0));
    put_bytes(of->out, changed, sizeof changed);
    put_bytes(of->out, is, count);
    return true;
}

static void put_mesh(buffer *out, bench *bench, const level *baked, const level *painted, const mesh *mesh)
{
    comparison of = {level_surface(baked, (uint32_t)mesh->sector),
                     level_surface(painted, (uint32_t)mesh->sector), 0, tiles_under(mesh_plot(mesh)),
                     &bench->tiles};
    buffer_clear(&bench->tiles);
    for (; of.channel < CONTROL_CHANNELS; of.channel++) {
        const layer *was = &of.baked->channels[of.channel], *is = &of.painted->channels[of.channel];
        if (layer_exists(is))
            layer_compare(layer_exists(was) ? was : NULL, is, of.plot, put_tile, &of);
    }
    out->failed |= bench->tiles.failed;
    if (bench->tiles.size == 0)
        return;
    put_text(out, mesh->entity.name);
    put_hash(out, entity_attachment_hash(&mesh->entity, MESH_GEOMETRY));
    const size_t frame = section_open(out);
    put_compressed(out, &bench->compressor, buffer_span(&bench->tiles));
    section_close(out, frame);
}

static int by_name(const void *a, const void *b)
{
    return strcmp((*(const entity *const *)a)->name, (*(const entity *const *)b)->name);
}

static void put_meshes(buffer *out, const level *baked, const level *painted)
{
    const catalog *meshes = painted->catalogs[ENTITY_MESH];
    buffer order = {0};
    put_bytes(&order, meshes->entities, meshes->count * sizeof(entity *));
    out->failed |= order.failed;
    if (order.size > 0)
        qsort(order.data, meshes->count, sizeof(entity *), by_name);
    bench bench = {0};
    for (size_t i = 0; i < order.size / sizeof(entity *); i++)
        put_mesh(out, &bench, baked, painted, ((const mesh **)(void *)order.data)[i]);
    bench_free(&bench);
    buffer_free(&order);
}

sward_status saved_mask_write(const level *baked, const level *painted, buffer *saved, sward_error *error)
{
    buffer_clear(saved);
    buffer_extend(saved, sizeof(mask_header));
    put_meshes(saved, baked, painted);
    if (saved->failed)
        return out_of_memory(error);
    if (saved->size > UINT32_MAX - sizeof(hash128))
        return failure(error, SWARD_TOO_LARGE, "a saved mask holds at most 4 GB");
    const mask_header header = {SAVED_MASK_MAGIC, SAVED_MASK_FORMAT,
                                (uint32_t)(saved->size + sizeof(hash128))};
    memcpy(saved->data, &header, sizeof header);
    put_hash(saved, hash_bytes(saved->data, saved->size));
    return saved->failed ? out_of_memory(error) : SWARD_OK;
}

/* --- Reading --- */

/* Every format has this header and hash, so damage is never taken for a newer version's work. */
static sward_status unwrap(span saved, reader *meshes, sward_error *error)
{
    mask_header header;
    if (saved.size < sizeof header + sizeof(hash128))
        return failure(error, SWARD_MALFORMED, "%zu bytes are too few for a saved mask", saved.size);
    memcpy(&header, saved.data, sizeof header);
    if (memcmp(header.magic, SAVED_MASK_MAGIC, sizeof header.magic) != 0)
        return failure(error, SWARD_MALFORMED, "these bytes are no saved mask, which starts with %s",
                       SAVED_MASK_MAGIC);
    if (header.size != saved.size)
        return failure(error, SWARD_MALFORMED, "the saved mask should have %u bytes, but has %zu",
                       header.size, saved.size);
    reader in = reader_of(saved);
    const span covered = take_bytes(&in, saved.size - sizeof(hash128));
    if (!hash_equal(take_hash(&in), hash_bytes(covered.data, covered.size)))
        return failure(error, SWARD_CORRUPT, "the saved mask is damaged: it does not match its hash");
    if (header.format != SAVED_MASK_FORMAT)
        return failure(error, SWARD_UNSUPPORTED,
                       "the saved mask has format %u, and this version reads %d; upgrade sward",
                       header.format, SAVED_MASK_FORMAT);
    *meshes = reader_of((span){covered.data + sizeof header, covered.size - sizeof header});
    return SWARD_OK;
}

/* Appends the step that one record of a tile stands for. False if the record is unsound. */
static bool take_tile(reader *in, const surface *sector, tile_rect plot, buffer *edit)
{
    const sward_channel channel = take_u8(in);
    const int32_t x = plot.x0 + take_u8(in);
    const int32_t z = plot.z0 + take_u8(in);
    const span changed = take_bytes(in, BITMAP_BYTES);
    if (in->failed || channel >= CONTROL_CHANNELS || !rect_holds(plot, x, z))
        return false;
    uint8_t samples[TILE_SAMPLES];
    read_control(sector, channel, tile_texels(x, z), samples);
    for (size_t i = 0; i < TILE_SAMPLES; i++)
        if (changed.data[i / 8] >> i % 8 & 1)
            samples[i] = take_u8(in);
    uint8_t *room = edit_put_texels(edit, sector->entity.id, channel, tile_texels(x, z), SAMPLE_U8);
    if (room)
        memcpy(room, samples, sizeof samples);
    return !in->failed;
}

static sward_status lay_mesh(level **level, bench *bench, const mesh *mesh, span frame, sward_error *error)
{
    const tile_rect plot = tiles_under(mesh_plot(mesh));
    size_t tiles_left = CONTROL_CHANNELS * rect_area(plot);
    sward_error cause;
    if (decompress(&bench->compressor, frame, tiles_left * TILE_RECORD_MAX_BYTES, &bench->tiles, &cause) !=
        SWARD_OK)
        return failure(error, cause.status, "the saved mask of \"%s\": %s", mesh->entity.name, cause.message);
    buffer_clear(&bench->edit);
    for (reader in = reader_of(buffer_span(&bench->tiles)); in.left > 0; tiles_left--)
        if (tiles_left == 0 ||
            !take_tile(&in, level_surface(*level, (uint32_t)mesh->sector), plot, &bench->edit))
            return failure(error, SWARD_MALFORMED,
                           "the saved mask of \"%s\" has a tile that is cut short or does not fit the mesh",
                           mesh->entity.name);
    return bench->edit.failed ? out_of_memory(error)
                              : edit_advance(level, buffer_span(&bench->edit), EDIT_FROM_DAEMON, error);
}

static sward_status lay_meshes(level **level, bench *bench, reader in, uint32_t *skipped, sward_error *error)
{
    for (char name[NAME_SIZE], last[NAME_SIZE] = ""; in.left > 0; memcpy(last, name, strlen(name) + 1)) {
        take_text(&in, name, sizeof name);
        const hash128 geometry = take_hash(&in);
        const span frame = take_section(&in);
        if (in.failed || strcmp(name, last) <= 0)
            return failure(error, SWARD_MALFORMED, "the saved mask's meshes are cut short or out of order");
        const entity *found = catalog_find_name((*level)->catalogs[ENTITY_MESH], name);
        if (found && hash_equal(entity_attachment_hash(found, MESH_GEOMETRY), geometry))
            TRY(lay_mesh(level, bench, (const mesh *)found, frame, error));
        else
            ++*skipped;
    }
    return SWARD_OK;
}

sward_status saved_mask_lay(level **level, span saved, uint32_t *skipped, sward_error *error)
{
    reader meshes;
    TRY(unwrap(saved, &meshes, error));
    bench bench = {0};
    const sward_status status = lay_meshes(level, &bench, meshes, skipped, error);
    bench_free(&bench);
    return status;
}
