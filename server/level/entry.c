/* What the journal and history say of an edit. */
#include "level/internal.h"

#include <stdio.h>

typedef struct gathering {
    buffer *tiles;
    const tile_pool *pool;
} gathering;

static void gather_tile(void *context, hash128 hash)
{
    const gathering *gathering = context;
    const table_entry *entry = table_find(&gathering->pool->tiles, hash);
    const tile *named = entry ? CONTAINER_OF(entry, tile, entry) : NULL;
    if (!named || named->stored)
        return;
    const size_t section = section_open(gathering->tiles);
    put_bytes(gathering->tiles, named->bytes, named->size);
    section_close(gathering->tiles, section);
}

void live_level_put_unstored_tiles(const live_level *live, span edit, buffer *tiles)
{
    edit_visit_tile_names(edit, gather_tile, &(gathering){tiles, &live->pool});
}

/* The one mesh, or else the one other entity, that is marked; NULL if there are none or several. */
static const mark *sole_mark(const marks *touched, bool of_mesh)
{
    const mark *sole = NULL;
    marks_for_each (each, touched) {
        if ((each->kind == ENTITY_MESH) != of_mesh)
            continue;
        if (sole && (each->kind != sole->kind || each->id != sole->id))
            return NULL;
        sole = each;
    }
    return sole;
}

/* Only an edit that is about one thing has a subject. One that is about a mesh touches its sector too. */
static void name_subject(char name[NAME_SIZE], const level *before, const level *after, const marks *touched)
{
    const mark *first = sole_mark(touched, false);
    const mark *mesh = sole_mark(touched, true);
    size_t others = 0;
    marks_for_each (each, touched)
        others += each->kind != ENTITY_MESH;
    if (mesh &&
        (others == 0 || (first && level_surface(before, first->id) && level_surface(after, first->id))))
        first = mesh;
    if (*name || !first)
        return;
    const entity *subject = catalog_find(after->catalogs[first->kind], first->id);
    subject = subject ? subject : catalog_find(before->catalogs[first->kind], first->id);
    if (subject && (*subject->name || subject->kind == ENTITY_WORLD))
        snprintf(name, NAME_SIZE, "%s", subject->name);
    else
        snprintf(name, NAME_SIZE, "%u", first->id);
}

sward_status entry_describe(journal_entry *entry, const live_level *live, const level *after,
                            const marks *touched, const toggle *toggle, sward_error *error)
{
    char *what = entry->provenance.action;
    const bool is_command = entry->provenance.source == EDIT_FROM_DAEMON && *what;
    reader in = reader_of(buffer_span(&entry->edit));
    stroke_part part = {0};
    entry->in_stroke = !is_command && edit_next_stroke(&in, &part);
    entry->stroke = part.stroke;
    entry->ends_stroke = part.ends;
    if (!is_command && entry->in_stroke)
        snprintf(what, WHAT_SIZE, "paint %s", channel_names[part.brush.channel]);
    else if (!is_command && marks_count(touched) > 0 && marks_begin(touched)->channel != MARK_SETTINGS)
        snprintf(what, WHAT_SIZE, "write %s", channel_names[marks_begin(touched)->channel]);

    touched = toggle ? &toggle->marks : touched;
    name_subject(entry->provenance.subject, live->current, after, touched);
    entry->region = changed_region(live->current, after);
    entry->undoable = !toggle && live->sequence > 0 && marks_count(touched) > 0;
    entry->target = toggle ? toggle->target : 0;
    entry->undoes = toggle && toggle->undoes;

    buffer_clear(&entry->touched);
    buffer_clear(&entry->tiles);
    put_marks(&entry->touched, touched);
    live_level_put_unstored_tiles(live, buffer_span(&entry->edit), &entry->tiles);
    return entry->touched.failed || entry->tiles.failed ? out_of_memory(error) : SWARD_OK;
}
