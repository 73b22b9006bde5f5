#include "level/retracing.h"

typedef enum relation {
    RELATION_APART,
    RELATION_OVERLAPS,
    RELATION_DEPENDS /* the later cannot be replayed without the earlier, nor the earlier change under it */
} relation;

static relation relation_of(const marks *earlier, const marks *later)
{
    relation closest = RELATION_APART;
    marks_for_each (each, later) {
        const mark *settings = marks_find(earlier, each->kind, each->id, MARK_SETTINGS);
        const mark *same = marks_find(earlier, each->kind, each->id, each->channel);
        const bool samples = each->channel != MARK_SETTINGS;
        if ((settings && settings->breaks) || (same && samples && (same->breaks || each->breaks)))
            return RELATION_DEPENDS;
        const bool under_all = !samples && each->breaks && each->kind == ENTITY_SURFACE &&
                               marks_reach_samples(earlier, each->id);
        if (under_all || (same && (!samples || rect_overlaps(same->tiles, each->tiles))))
            closest = RELATION_OVERLAPS;
    }
    return closest;
}

static sward_status relate(retracing *retracing, const past_edit *edit, relation *found, sward_error *error)
{
    buffer_clear(&retracing->touched.items);
    TRY(take_marks(edit->touched, &retracing->touched, error));
    *found = relation_of(&retracing->toggle.marks, &retracing->touched);
    return SWARD_OK;
}

/* A tile that could not be read shows as one that is not ready. */
static sward_status with_cause(const retracing *retracing, sward_status status, sward_error *error)
{
    return status == SWARD_NOT_READY ? error_pass_on(&retracing->source.error, error) : status;
}

/* --- Beginning --- */

static sward_status gather_marks(void *marks, const past_edit *edit, sward_error *error)
{
    return take_marks(edit->touched, marks, error);
}

typedef struct search {
    retracing *retracing;
    uint64_t first; /* the earliest edit that the start must lie before */
} search;

static sward_status note_toggle(void *context, const past_edit *edit, sward_error *error)
{
    search *search = context;
    relation relation;
    TRY(relate(search->retracing, edit, &relation, error));
    if (relation != RELATION_APART && edit->target < search->first)
        search->first = edit->target;
    return SWARD_OK;
}

/* A checkpoint holds the actions that were in effect when it was made. If one of those in the same place has
 * been undone or redone since, the start must lie before that too; and so on. */
static sward_status find_start(retracing *retracing, database *database, uint64_t *start, sward_error *error)
{
    const int64_t level = retracing->source.level;
    search search = {retracing, retracing->toggle.target};
    uint64_t horizon;
    TRY(database_read_horizon(database, level, &horizon, error));
    for (uint64_t searched_from = retracing->known; search.first <= searched_from; searched_from = *start) {
        if (search.first <= horizon)
            return failure(error, SWARD_TOO_LARGE,
                           "it is further back than history reaches; a snapshot or a backup may still have "
                           "what was there");
        TRY(database_find_checkpoint(database, level, search.first - 1, false, start, error));
        TRY(database_read_past(database, level, PAST_TOGGLES, *start, searched_from, note_toggle, &search,
                               error));
    }
    return SWARD_OK;
}

static sward_status rehearse_checkpoint(void *rehearsal, const stored_edit *checkpoint, sward_error *error)
{
    return rehearse(rehearsal, checkpoint->edit, &(marks){0}, true, error);
}

sward_status retracing_begin(retracing *retracing, database *database, const action *action, uint64_t known,
                             sward_error *error)
{
    const int64_t level = retracing->source.level;
    toggle *toggle = &retracing->toggle;
    *toggle = (struct toggle){.target = action->sequence, .undoes = !action->undone};
    retracing->source.database = database;
    retracing->known = known;
    TRY(database_read_past(database, level, PAST_PARTS, action->sequence, action->last, gather_marks,
                           &toggle->marks, error));
    marks_settle(&toggle->marks);
    TRY(find_start(retracing, database, &retracing->reached, error));

    retracing->begun = true;
    TRY(rehearsal_init(&retracing->rehearsal, &toggle->marks, error));
    tile_source_attach(&retracing->source, &retracing->rehearsal.pool);
    return with_cause(retracing,
                      database_read_checkpoints(database, level, retracing->reached, rehearse_checkpoint,
                                                &retracing->rehearsal, error),
                      error);
}

/* --- Going on --- */

static sward_status rehearse_edit(void *context, const past_edit *edit, sward_error *error)
{
    retracing *retracing = context;
    const toggle *toggle = &retracing->toggle;
    const bool own = edit->action == toggle->target;
    const bool counts = own ? !toggle->undoes : !edit->undone && !edit->target;
    relation relation;
    if (edit->sequence != retracing->reached + 1)
        return SWARD_OK; /* the gap is reported below */
    TRY(relate(retracing, edit, &relation, error));

    retracing->overtaken = edit->target && edit->sequence > retracing->known && relation != RELATION_APART;
    if (retracing->overtaken)
        return failure(error, SWARD_CONFLICT, "others keep undoing in the same place; try again");
    if (counts && !own && edit->sequence > toggle->target && relation == RELATION_DEPENDS)
        return failure(error, SWARD_CONFLICT,
                       "action %llu by %s builds on it or has replaced its map, and must be undone first",
                       (unsigned long long)edit->action, edit->author);
    retracing->reached = edit->sequence;
    return rehearse(&retracing->rehearsal, edit->edit, &retracing->touched, counts, error);
}

sward_status retracing_advance(retracing *retracing, database *database, uint64_t last, sward_error *error)
{
    retracing->source.database = database;
    TRY(with_cause(retracing,
                   database_read_past(database, retracing->source.level, PAST_EDITS, retracing->reached, last,
                                      rehearse_edit, retracing, error),
                   error));
    if (retracing->reached < last)
        return failure(error, SWARD_CORRUPT, "edit %llu is missing from the journal",
                       (unsigned long long)retracing->reached + 1);
    return SWARD_OK;
}

void retracing_free(retracing *retracing)
{
    if (retracing->begun)
        rehearsal_free(&retracing->rehearsal);
    marks_free(&retracing->toggle.marks);
    marks_free(&retracing->touched);
    *retracing = (struct retracing){.source.level = retracing->source.level};
}
