#include "wire/patch.h"

#include "model/surface.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A record travels as byte planes: all the first bytes, then all the second. Bytes that mean the same then
 * lie together, and compress. The id is not among them. */
#define FIRST_PLANE sizeof(uint32_t)
#define BODY_MAX_BYTES ((size_t)CHUNK_MAX_CANDIDATES * (sizeof(blade) + 8))

enum {
    PATCH_WHOLE = 1,
    PATCH_HASH_ONLY = 2
};

static const run no_blades;

void patcher_free(patcher *patcher)
{
    compressor_free(&patcher->compressor);
    free(patcher->spare);
    buffer *const buffers[] = {&patcher->body,        &patcher->removed,   &patcher->changed, &patcher->added,
                               &patcher->differences, &patcher->additions, &patcher->inside};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        buffer_free(buffers[i]);
}

static const run *run_or_none(const chunk *chunk, uint32_t species)
{
    const run *found = chunk ? chunk_run(chunk, species) : NULL;
    return found ? found : &no_blades;
}

/* How one run differs from another. All lists rise. */
typedef struct run_patch {
    uint32_t removed_count, changed_count, added_count;
    uint32_t *removed, *changed; /* places in the old run */
    uint32_t *added;             /* ids */
    blade *differences;          /* of the changed: new bytes minus old, each modulo 256 */
    blade *additions;
} run_patch;

static void *room_for(buffer *buffer, size_t count, size_t size)
{
    buffer_clear(buffer);
    return buffer_extend(buffer, count * size);
}

static bool make_room(patcher *patcher, run_patch *patch, size_t removed, size_t changed, size_t added)
{
    patch->removed = room_for(&patcher->removed, removed, sizeof(uint32_t));
    patch->changed = room_for(&patcher->changed, changed, sizeof(uint32_t));
    patch->added = room_for(&patcher->added, added, sizeof(uint32_t));
    patch->differences = room_for(&patcher->differences, changed, sizeof(blade));
    patch->additions = room_for(&patcher->additions, added, sizeof(blade));
    return patch->removed && patch->changed && patch->added && patch->differences && patch->additions;
}

typedef uint8_t record_bytes __attribute__((vector_size(sizeof(blade)), aligned(1), may_alias));

static bool records_equal(const blade *a, const blade *b)
{
    uint64_t first[4], second[4];
    memcpy(first, a, sizeof first);
    memcpy(second, b, sizeof second);
    return ((first[0] ^ second[0]) | (first[1] ^ second[1]) | (first[2] ^ second[2]) |
            (first[3] ^ second[3])) == 0;
}

static void compare_runs(const run *before, const run *after, run_patch *patch)
{
    uint32_t old = 0;
    for (uint32_t i = 0; i < after->count; i++) {
        const blade *is = &after->blades[i];
        while (old < before->count && before->blades[old].id < is->id)
            patch->removed[patch->removed_count++] = old++;
        if (old == before->count || before->blades[old].id > is->id) {
            patch->added[patch->added_count] = is->id;
            patch->additions[patch->added_count++] = *is;
            continue;
        }
        if (!records_equal(&before->blades[old], is)) {
            *(record_bytes *)&patch->differences[patch->changed_count] =
                *(const record_bytes *)is - *(const record_bytes *)&before->blades[old];
            patch->changed[patch->changed_count++] = old;
        }
        old++;
    }
    while (old < before->count)
        patch->removed[patch->removed_count++] = old++;
}

/* Each number is written as how many were skipped to reach it: bytes of 255, then one below that. */
static void put_rising(buffer *out, const uint32_t *numbers, uint32_t count)
{
    uint8_t *at = count ? buffer_extend(out, count + numbers[count - 1] / 255) : NULL;
    if (!at)
        return;
    for (uint32_t i = 0, next = 0; i < count; next = numbers[i++] + 1) {
        uint32_t skipped = numbers[i] - next;
        for (; skipped >= 255; skipped -= 255)
            *at++ = 255;
        *at++ = (uint8_t)skipped;
    }
    out->size = (size_t)(at - out->data);
}

/* False unless there are that many, all below `end`. */
static bool take_rising(reader *in, uint32_t *numbers, uint32_t count, uint32_t end)
{
    size_t used = 0;
    for (uint32_t i = 0, next = 0; i < count; i++) {
        uint8_t skipped;
        do {
            if (used == in->left)
                return false;
            skipped = in->at[used++];
            next += skipped;
            if (next >= end)
                return false;
        } while (skipped == 255);
        numbers[i] = next++;
    }
    take_bytes(in, used);
    return true;
}

/* The rectangle of ground around the roots that a patch removes or changes. A run's order scatters a dab all
 * through it, but counted among the blades in this rectangle, the places are nearly consecutive. */
typedef struct footprint {
    float x0, z0, x1, z1;
} footprint;

static footprint footprint_around(footprint box, const run *run, const uint32_t *places, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        const float x = run->blades[places[i]].root[0];
        const float z = run->blades[places[i]].root[2];
        box = (footprint){x < box.x0 ? x : box.x0, z < box.z0 ? z : box.z0, x > box.x1 ? x : box.x1,
                          z > box.z1 ? z : box.z1};
    }
    return box;
}

/* The places of the blades in `box`, in the patcher's memory; NULL if that ran out. */
static const uint32_t *places_inside(patcher *patcher, const run *run, footprint box, uint32_t *count)
{
    uint32_t *places = room_for(&patcher->inside, run->count, sizeof *places);
    uint32_t found = 0;
    for (uint32_t i = 0; places && i < run->count; i++) {
        const float *root = run->blades[i].root;
        places[found] = i;
        found +=
            (uint32_t)((root[0] >= box.x0) & (root[0] <= box.x1) & (root[2] >= box.z0) & (root[2] <= box.z1));
    }
    *count = found;
    return places;
}

/* Overwrites `places`, all of which are in `inside`. */
static void put_places(buffer *out, const uint32_t *inside, uint32_t *places, uint32_t count)
{
    for (uint32_t i = 0, rank = 0; i < count; i++) {
        while (inside[rank] != places[i])
            rank++;
        places[i] = rank;
    }
    put_rising(out, places, count);
}

static bool take_places(reader *in, const uint32_t *inside, uint32_t inside_count, uint32_t *places,
                        uint32_t count)
{
    if (!take_rising(in, places, count, inside_count))
        return false;
    for (uint32_t i = 0; i < count; i++)
        places[i] = inside[places[i]];
    return true;
}

static void put_touched(patcher *patcher, const run *before, run_patch *patch)
{
    footprint box = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    box = footprint_around(box, before, patch->removed, patch->removed_count);
    box = footprint_around(box, before, patch->changed, patch->changed_count);
    uint32_t inside_count;
    const uint32_t *inside = places_inside(patcher, before, box, &inside_count);
    if (!inside) {
        patcher->body.failed = true;
        return;
    }
    put_bytes(&patcher->body, &box, sizeof box);
    put_places(&patcher->body, inside, patch->removed, patch->removed_count);
    put_places(&patcher->body, inside, patch->changed, patch->changed_count);
}

static bool take_touched(patcher *patcher, reader *in, const run *before, run_patch *patch)
{
    footprint box;
    const span bytes = take_bytes(in, sizeof box);
    if (!bytes.data)
        return false;
    memcpy(&box, bytes.data, sizeof box);
    uint32_t inside_count;
    const uint32_t *inside = places_inside(patcher, before, box, &inside_count);
    return inside && take_places(in, inside, inside_count, patch->removed, patch->removed_count) &&
           take_places(in, inside, inside_count, patch->changed, patch->changed_count);
}

/* A mask of the planes that are not all zero, then those planes. */
static void put_planes(buffer *out, const blade *records, uint32_t count)
{
    if (count == 0)
        return;
    record_bytes any = {0};
    for (uint32_t i = 0; i < count; i++)
        any |= *(const record_bytes *)&records[i];
    uint32_t planes = 0;
    for (size_t plane = FIRST_PLANE; plane < sizeof(blade); plane++)
        planes |= (uint32_t)(any[plane] != 0) << plane;
    put_u32(out, planes);

    for (size_t plane = FIRST_PLANE; plane < sizeof(blade); plane++) {
        uint8_t *restrict bytes = planes >> plane & 1 ? buffer_extend(out, count) : NULL;
        for (uint32_t i = 0; bytes && i < count; i++)
            bytes[i] = ((const uint8_t *)&records[i])[plane];
    }
}

static bool take_planes(reader *in, blade *records, uint32_t count)
{
    if (count == 0)
        return true;
    const uint32_t planes = take_u32(in);
    memset(records, 0, count * sizeof *records);
    for (size_t plane = FIRST_PLANE; plane < sizeof(blade); plane++) {
        const uint8_t *restrict bytes = planes >> plane & 1 ? take_bytes(in, count).data : NULL;
        for (uint32_t i = 0; bytes && i < count; i++)
            ((uint8_t *)&records[i])[plane] = bytes[i];
    }
    return !in->failed && planes % (1U << FIRST_PLANE) == 0;
}

static void put_run_patch(patcher *patcher, const run *before, const run *after)
{
    buffer *body = &patcher->body;
    run_patch patch = {0};
    if (!make_room(patcher, &patch, before->count, before->count, after->count)) {
        body->failed = true;
        return;
    }
    if (before->count == 0 || !hash_equal(before->tiers[RUN_TIERS - 1], after->tiers[RUN_TIERS - 1]))
        compare_runs(before, after, &patch);
    put_varint(body, patch.removed_count);
    put_varint(body, patch.changed_count);
    if (patch.removed_count + patch.changed_count > 0)
        put_touched(patcher, before, &patch);
    put_rising(body, patch.added, patch.added_count);
    put_planes(body, patch.differences, patch.changed_count);
    put_planes(body, patch.additions, patch.added_count);
}

void put_patch(buffer *out, patcher *patcher, const chunk *before, const chunk *after)
{
    buffer *body = &patcher->body;
    buffer_clear(body);
    put_varint(body, after->candidates);
    put_varint(body, after->run_count);
    for (uint32_t i = 0; i < after->run_count; i++) {
        put_varint(body, after->runs[i].species);
        put_varint(body, after->runs[i].count);
    }
    for (uint32_t i = 0; i < after->run_count; i++)
        put_run_patch(patcher, run_or_none(before, after->runs[i].species), &after->runs[i]);

    put_u8(out, before ? 0 : PATCH_WHOLE);
    put_hash(out, after->hash);
    put_compressed(out, &patcher->compressor, buffer_span(body));
    out->failed |= body->failed;
}

void put_hash_patch(buffer *out, const chunk *after)
{
    put_u8(out, PATCH_HASH_ONLY);
    put_hash(out, after->hash);
}

bool patch_is_hash_only(span patch)
{
    return patch.size == 1 + sizeof(hash128) && patch.data[0] == PATCH_HASH_ONLY;
}

bool patch_is_whole(span patch)
{
    return patch.size > 0 && patch.data[0] == PATCH_WHOLE;
}

hash128 patch_result_hash(span patch)
{
    reader in = reader_of(patch);
    take_u8(&in);
    return take_hash(&in);
}

#define patch_malformed(error) failure((error), SWARD_MALFORMED, "a patch is cut short or out of range")
#define patch_misfit(error) failure((error), SWARD_CORRUPT, "a patch does not fit the chunk that it is for")

static sward_status take_shape(reader *in, chunk *shape, sward_error *error)
{
    *shape = (chunk){.candidates = take_varint(in)};
    const uint32_t run_count = take_varint(in);
    if (shape->candidates > CHUNK_MAX_CANDIDATES || run_count > SPECIES_PER_SURFACE)
        return patch_malformed(error);
    uint32_t left = shape->candidates;
    for (uint32_t previous = 0; shape->run_count < run_count;
         previous = shape->runs[shape->run_count++].species) {
        run *run = &shape->runs[shape->run_count];
        run->species = take_varint(in);
        run->count = take_varint(in);
        if (run->species <= previous || run->count == 0 || run->count > left)
            return patch_malformed(error);
        left -= run->count;
    }
    return in->failed ? patch_malformed(error) : SWARD_OK;
}

/* The counts must agree: `after` has room for exactly what comes of them. */
static void merge(const run *before, const run_patch *patch, run *after)
{
    blade *out = after->blades;
    if (patch->removed_count + patch->added_count == 0) {
        /* The changed are scattered, so a test for each blade would be mispredicted. */
        memcpy(out, before->blades, before->count * sizeof *out);
        for (uint32_t i = 0; i < patch->changed_count; i++)
            *(record_bytes *)&out[patch->changed[i]] += *(const record_bytes *)&patch->differences[i];
        return;
    }
    uint32_t removed = 0, changed = 0, added = 0;
    for (uint32_t old = 0; old < before->count; old++) {
        if (removed < patch->removed_count && patch->removed[removed] == old) {
            removed++;
            continue;
        }
        while (added < patch->added_count && patch->added[added] < before->blades[old].id)
            *out++ = patch->additions[added++];
        *out = before->blades[old];
        if (changed < patch->changed_count && patch->changed[changed] == old)
            *(record_bytes *)out += *(const record_bytes *)&patch->differences[changed++];
        out++;
    }
    while (added < patch->added_count)
        *out++ = patch->additions[added++];
}

static sward_status take_run_patch(patcher *patcher, reader *in, uint32_t candidates, const run *before,
                                   run *after, sward_error *error)
{
    run_patch patch = {0};
    patch.removed_count = take_varint(in);
    patch.changed_count = take_varint(in);
    if (patch.removed_count > before->count || patch.changed_count > before->count ||
        before->count - patch.removed_count > after->count)
        return patch_misfit(error);
    patch.added_count = after->count - (before->count - patch.removed_count);
    if (!make_room(patcher, &patch, patch.removed_count, patch.changed_count, patch.added_count))
        return out_of_memory(error);

    if ((patch.removed_count + patch.changed_count > 0 && !take_touched(patcher, in, before, &patch)) ||
        !take_rising(in, patch.added, patch.added_count, candidates) ||
        !take_planes(in, patch.differences, patch.changed_count) ||
        !take_planes(in, patch.additions, patch.added_count))
        return patch_misfit(error);
    for (uint32_t i = 0; i < patch.added_count; i++)
        patch.additions[i].id = patch.added[i];
    merge(before, &patch, after);
    return SWARD_OK;
}

static sward_status take_runs(patcher *patcher, reader *in, const chunk *before, chunk *after,
                              hash128 expected, sward_error *error)
{
    for (uint32_t i = 0; i < after->run_count; i++) {
        run *run = &after->runs[i];
        TRY(take_run_patch(patcher, in, after->candidates, run_or_none(before, run->species), run, error));
    }
    chunk_seal(after);
    return reader_finished(in) && hash_equal(after->hash, expected) ? SWARD_OK : patch_misfit(error);
}

sward_status patch_apply(patcher *patcher, span patch, const chunk *before, chunk **after, sward_error *error)
{
    reader in = reader_of(patch);
    const uint8_t flags = take_u8(&in);
    const hash128 expected = take_hash(&in);
    if (in.failed || flags > PATCH_WHOLE)
        return patch_malformed(error);
    TRY(decompress(&patcher->compressor, take_rest(&in), BODY_MAX_BYTES, &patcher->body, error));

    reader body = reader_of(buffer_span(&patcher->body));
    chunk shape;
    TRY(take_shape(&body, &shape, error));
    chunk *made = chunk_renew(patcher->spare, &shape);
    patcher->spare = NULL;
    if (!made)
        return out_of_memory(error);
    const sward_status status =
        take_runs(patcher, &body, flags == PATCH_WHOLE ? NULL : before, made, expected, error);
    if (status == SWARD_OK)
        *after = made;
    else
        free(made);
    return status;
}
