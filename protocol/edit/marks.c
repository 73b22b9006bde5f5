#include "edit/marks.h"

#include <stdlib.h>

static uint64_t order_of(const mark *mark)
{
    return (uint64_t)mark->kind << 40 | (uint64_t)mark->id << 8 | mark->channel;
}

void marks_free(marks *marks)
{
    buffer_free(&marks->items);
}

static void merge(mark *kept, const mark *later)
{
    kept->breaks |= later->breaks;
    kept->tiles = rect_union(kept->tiles, later->tiles);
    kept->shape = later->shape;
}

void marks_add(marks *marks, const mark *added)
{
    mark *last = marks_count(marks) ? (mark *)(void *)marks->items.data + marks_count(marks) - 1 : NULL;
    if (last && order_of(last) == order_of(added))
        merge(last, added);
    else
        put_bytes(&marks->items, added, sizeof *added);
}

static int compare_marks(const void *a, const void *b)
{
    return (order_of(a) > order_of(b)) - (order_of(a) < order_of(b));
}

void marks_settle(marks *marks)
{
    mark *all = (void *)marks->items.data;
    const size_t count = marks_count(marks);
    if (count < 2)
        return;
    qsort(all, count, sizeof *all, compare_marks);
    mark *kept = all;
    for (const mark *next = all + 1; next < all + count; next++) {
        if (order_of(kept) == order_of(next))
            merge(kept, next);
        else
            *++kept = *next;
    }
    marks->items.size = (size_t)(kept + 1 - all) * sizeof *all;
}

/* The first mark that is not before `wanted`; NULL if there is none. */
static const mark *first_from(const marks *marks, const mark *wanted)
{
    size_t low = 0;
    for (size_t high = marks_count(marks); low < high;) {
        const size_t middle = (low + high) / 2;
        if (order_of(&marks_begin(marks)[middle]) < order_of(wanted))
            low = middle + 1;
        else
            high = middle;
    }
    return low < marks_count(marks) ? &marks_begin(marks)[low] : NULL;
}

const mark *marks_find(const marks *marks, entity_kind kind, uint32_t id, unsigned channel)
{
    const mark wanted = {.kind = (uint8_t)kind, .id = id, .channel = (uint8_t)channel};
    const mark *found = first_from(marks, &wanted);
    return found && order_of(found) == order_of(&wanted) ? found : NULL;
}

bool marks_reach_samples(const marks *marks, uint32_t surface)
{
    const mark *found = first_from(marks, &(mark){.kind = ENTITY_SURFACE, .id = surface});
    return found && found->kind == ENTITY_SURFACE && found->id == surface && found->channel != MARK_SETTINGS;
}

void put_marks(buffer *out, const marks *marks)
{
    out->failed |= marks->items.failed;
    marks_for_each (each, marks) {
        put_u8(out, each->kind);
        put_u32(out, each->id);
        put_u8(out, each->channel);
        put_u8(out, each->breaks);
        if (each->channel != MARK_SETTINGS) {
            put_small_rect(out, each->tiles);
            put_layer_shape(out, each->shape);
        }
    }
}

sward_status take_marks(span bytes, marks *marks, sward_error *error)
{
    for (reader in = reader_of(bytes); in.left > 0;) {
        mark next = {.kind = take_u8(&in)};
        next.id = take_u32(&in);
        next.channel = take_u8(&in);
        next.breaks = take_u8(&in) != 0;
        const bool samples = next.channel != MARK_SETTINGS;
        if (samples) {
            next.tiles = take_small_rect(&in);
            TRY(take_layer_shape(&in, &next.shape, error));
        }
        if (in.failed || next.kind >= ENTITY_KIND_COUNT ||
            (samples && (next.kind != ENTITY_SURFACE || next.channel >= SWARD_CHANNEL_COUNT)))
            return failure(error, SWARD_MALFORMED, "the marks of an edit are cut short or out of range");
        marks_add(marks, &next);
    }
    return marks->items.failed ? out_of_memory(error) : SWARD_OK;
}
