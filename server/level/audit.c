#include "level/audit.h"

#include "edit/describe.h"
#include "store/forgetting.h"

#define RESIDENT_BYTES (256 << 20)

typedef struct audit {
    tile_source source;
    tile_pool pool;
    level *replayed; /* by the journal */
    level *recorded; /* by the checkpoints */
    uint64_t sequence;
    audit_totals *totals;
} audit;

static bool same_samples(const surface *a, const surface *b)
{
    for (sward_channel channel = 0; channel < SWARD_CHANNEL_COUNT; channel++)
        if (!hash_equal(layer_hash(&a->channels[channel]), layer_hash(&b->channels[channel])))
            return false;
    return true;
}

static sward_status compare(const audit *audit, sward_error *error)
{
    buffer differences = {0};
    describe_structure(&differences, audit->replayed, audit->recorded);
    bool same = differences.size == 0;
    const bool failed = differences.failed;
    buffer_free(&differences);
    if (failed)
        return out_of_memory(error);
    for (size_t i = 0; same && i < level_count(audit->replayed, ENTITY_SURFACE); i++)
        same = same_samples(level_surface_at(audit->replayed, i), level_surface_at(audit->recorded, i));
    return same ? SWARD_OK : failure(error, SWARD_CORRUPT, "its checkpoint is not what the journal gives");
}

static sward_status take_checkpoint(void *context, const stored_edit *checkpoint, sward_error *error)
{
    audit *audit = context;
    if (checkpoint->whole) {
        level_release(audit->recorded);
        audit->recorded = level_new(&audit->pool);
    }
    audit->totals->checkpoints++;
    return audit->recorded ? edit_advance(&audit->recorded, checkpoint->edit, checkpoint->source, error)
                           : out_of_memory(error);
}

static sward_status check_checkpoint(void *audit, const stored_edit *checkpoint, sward_error *error)
{
    TRY(take_checkpoint(audit, checkpoint, error));
    return compare(audit, error);
}

static sward_status replay_edit(void *context, const stored_edit *edit, sward_error *error)
{
    audit *audit = context;
    if (edit->sequence != ++audit->sequence)
        return failure(error, SWARD_CORRUPT, "it is missing from the journal");
    TRY(edit_advance(&audit->replayed, edit->edit, edit->source, error));
    audit->totals->edits++;
    tile_pool_trim(&audit->pool, RESIDENT_BYTES);
    return database_read_checkpoint(audit->source.database, audit->source.level, edit->sequence,
                                    check_checkpoint, audit, error);
}

static sward_status replay(audit *audit, sward_error *error)
{
    database *database = audit->source.database;
    const int64_t level = audit->source.level;
    uint64_t last_checkpoint;
    audit->recorded = level_new(&audit->pool);
    if (!audit->recorded)
        return out_of_memory(error);
    TRY(database_read_checkpoints(database, level, audit->sequence, take_checkpoint, audit, error));
    if (audit->sequence > 0 && audit->totals->checkpoints == 0)
        return failure(error, SWARD_CORRUPT, "its checkpoint is missing");
    audit->replayed = level_retain(audit->recorded);
    TRY(database_read_edits(database, level, audit->sequence, replay_edit, audit, error));
    TRY(database_find_checkpoint(database, level, LATEST, false, &last_checkpoint, error));
    return last_checkpoint <= audit->sequence
               ? SWARD_OK
               : failure(error, SWARD_CORRUPT, "the journal ends there, before its last checkpoint");
}

static sward_status check_journal(audit *audit, sward_error *error)
{
    sward_error cause;
    tile_pool_init(&audit->pool);
    tile_source_attach(&audit->source, &audit->pool);
    const sward_status status = replay(audit, &cause);
    level_release(audit->replayed);
    level_release(audit->recorded);
    tile_pool_free(&audit->pool);
    if (status == SWARD_OK)
        return SWARD_OK;
    return failure(error, status == SWARD_NO_MEMORY || status == SWARD_IO ? status : SWARD_CORRUPT,
                   "edit %llu: %s", (unsigned long long)audit->sequence,
                   status == SWARD_NOT_READY ? audit->source.error.message : cause.message);
}

static sward_status check_tiles(audit *audit, uint64_t horizon, buffer *named, sward_error *error)
{
    database *database = audit->source.database;
    TRY(database_list_named_tiles(database, audit->source.level, horizon, named, error));
    const size_t count = hashes_sort(named);
    for (const hash128 *hashes = (const void *)named->data; audit->totals->tiles < count;
         audit->totals->tiles++)
        TRY(database_check_tile(database, audit->source.level, hashes[audit->totals->tiles], error));
    return SWARD_OK;
}

sward_status audit_level(database *database, int64_t level, audit_totals *totals, sward_error *error)
{
    audit audit = {.source = {.database = database, .level = level}, .totals = totals};
    buffer named = {0};
    *totals = (audit_totals){0};

    /* The caller may have begun already. */
    const bool began = database_begin_reading(database, NULL) == SWARD_OK;
    sward_status status = database_read_horizon(database, level, &audit.sequence, error);
    const uint64_t horizon = audit.sequence;
    if (status == SWARD_OK)
        status = check_journal(&audit, error);
    if (status == SWARD_OK)
        status = check_tiles(&audit, horizon, &named, error);
    if (began)
        database_rollback(database);
    buffer_free(&named);
    return status;
}
