/* A batch's dealings with the vault. */
#include "bakes/batch.h"
#include "bakes/collection.h"
#include "bakes/recipe.h"
#include "bakes/standing.h"
#include "edit/edit.h"
#include "loop/log.h"
#include "loop/wall_clock.h"

#include <stdlib.h>

typedef struct file_name {
    char text[NAME_SIZE + 32];
} file_name;

/* A ledger serves only a bake of the same algorithm and the same size of record. */
static file_name ledger_name(const batch *batch, const batch_surface *surface)
{
    file_name name;
    snprintf(name.text, sizeof name.text, ".ledger/%d/%zu/%s", PLACEMENT_ALGORITHM,
             payload_record_size(batch->order.format), surface->basis.surface);
    return name;
}

static sward_status read_earlier(batch *batch, vault *vault, const stored_bake *earlier, sward_error *error)
{
    buffer description = {0};
    batch->earlier = level_new(&batch->earlier_pool);
    sward_status status = batch->earlier
                              ? recipe_read_file(vault, earlier, DESCRIPTION_FILE, &description, error)
                              : out_of_memory(error);
    if (status == SWARD_OK)
        status = edit_advance(&batch->earlier, buffer_span(&description), EDIT_FROM_DAEMON, error);
    buffer_free(&description);
    for (batch_surface *each = batch->surfaces; each < batch->surfaces + batch->surface_count; each++)
        if (each->baked && status == SWARD_OK)
            status = recipe_read_file(vault, earlier, ledger_name(batch, each).text, &each->earlier, error);
    return status;
}

static void forget_earlier(batch *batch)
{
    level_release(batch->earlier);
    batch->earlier = NULL;
    for (size_t i = 0; i < batch->surface_count; i++)
        buffer_free(&batch->surfaces[i].earlier);
}

sward_status batch_open(batch *batch, vault *vault, sward_error *error)
{
    stored_bake earlier;
    sward_error cause;
    if (*batch->order.tag)
        TRY(vault_check_tag(vault, batch->bake.level, batch->order.tag, (hash128){0}, false, error));
    TRY(bake_index_find(vault->index, batch->bake.level, LATEST_BAKE, &earlier, error));
    batch->afresh |= earlier.damaged;
    if (earlier.number && read_earlier(batch, vault, &earlier, &cause) != SWARD_OK) {
        if (cause.status == SWARD_IO || cause.status == SWARD_NO_MEMORY)
            vault_abort(vault, &cause);
        log_error("bake %s cannot be built on, so the next is made in full: %s",
                  hash_to_text(earlier.id).digits, cause.message);
        forget_earlier(batch);
        batch->afresh = true;
    }
    draft_begin(&batch->draft, vault, batch->afresh);
    return SWARD_OK;
}

sward_status batch_store(batch *batch, const harvest *harvest, uint64_t *chunks_written, sward_error *error)
{
    const ledger_row *rows = (void *)harvest->notes.data;
    reader records = reader_of(buffer_span(&harvest->records));
    uint32_t counted = UINT32_MAX;
    for (size_t i = 0; i < harvest->notes.size / sizeof *rows; i++) {
        const uint64_t before = batch->draft.written;
        const span piece = take_bytes(&records, rows[i].run.count * payload_record_size(batch->order.format));
        TRY(draft_put(&batch->draft, rows[i].piece, piece, error));
        if (batch->draft.written > before && rows[i].run.chunk != counted) {
            counted = rows[i].run.chunk;
            ++*chunks_written;
        }
    }
    return SWARD_OK;
}

/* --- Recording --- */

typedef struct recording {
    batch *batch;
    recipe_writer writer;
    buffer files;    /* of each: its name as text, and a section with its recipe */
    buffer surfaces; /* the metadata of each */
    buffer runs, text;
} recording;

static sward_status add_bytes(recording *recording, span bytes, sward_error *error)
{
    return recording->batch->order.dry_run ? SWARD_OK : recipe_add_bytes(&recording->writer, bytes, error);
}

static sward_status add_piece(recording *recording, hash128 hash, uint64_t size, sward_error *error)
{
    return recording->batch->order.dry_run
               ? SWARD_OK
               : recipe_add_piece(&recording->writer, hash, (uint32_t)size, error);
}

static sward_status end_file(recording *recording, const char *name, sward_error *error)
{
    buffer *recipe = &recording->writer.recipe;
    TRY(recipe_finish(&recording->writer, error));
    put_text(&recording->files, name);
    const size_t section = section_open(&recording->files);
    put_bytes(&recording->files, recipe->data, recipe->size);
    section_close(&recording->files, section);
    if (name[0] != '.' && strcmp(name, MANIFEST_NAME) != 0)
        recording->batch->bake.bytes += recipe_file_size(buffer_span(recipe));
    buffer_clear(recipe);
    return recording->files.failed ? out_of_memory(error) : SWARD_OK;
}

static sward_status add_file(recording *recording, const char *name, const buffer *bytes, sward_error *error)
{
    TRY(add_bytes(recording, buffer_span(bytes), error));
    return end_file(recording, name, error);
}

static int compare_rows(const void *first, const void *second)
{
    const run_entry *a = first, *b = second;
    return a->chunk != b->chunk ? (a->chunk > b->chunk) - (a->chunk < b->chunk)
                                : (a->species > b->species) - (a->species < b->species);
}

/* Makes `fresh` the whole ledger. */
static sward_status complete_ledger(batch_surface *surface, sward_error *error)
{
    const ledger_row *earlier = (void *)surface->earlier.data;
    for (size_t i = 0; i < surface->earlier.size / sizeof *earlier; i++)
        if (earlier[i].run.chunk < surface->basis.chunk_count && !surface->dirty[earlier[i].run.chunk])
            put_bytes(&surface->fresh, &earlier[i], sizeof *earlier);
    if (surface->fresh.size > 0)
        qsort(surface->fresh.data, surface->fresh.size / sizeof *earlier, sizeof *earlier, compare_rows);
    return surface->fresh.failed ? out_of_memory(error) : SWARD_OK;
}

static sward_status add_payload(recording *recording, const batch_surface *surface, metadata *described,
                                sward_error *error)
{
    const ledger_row *rows = (void *)surface->fresh.data;
    const size_t count = surface->fresh.size / sizeof *rows;
    buffer_clear(&recording->runs);
    run_entry *runs = (void *)buffer_extend(&recording->runs, (count + 1) * sizeof *runs);
    if (!runs)
        return out_of_memory(error);
    for (size_t i = 0; i < count; i++)
        runs[i] = rows[i].run;

    payload_header header;
    TRY(payload_head_build(&surface->basis, recording->batch->order.format, runs, count, &header,
                           &recording->text, error));
    *described = metadata_of(&surface->basis, &header);
    TRY(add_bytes(recording, buffer_span(&recording->text), error));
    for (size_t i = 0; i < count; i++) {
        const ledger_row *row = bsearch(&runs[i], rows, count, sizeof *rows, compare_rows);
        TRY(add_piece(recording, row->piece, (uint64_t)runs[i].count * header.record_size, error));
    }
    return end_file(recording, described->payload.text, error);
}

static sward_status add_surface(recording *recording, batch_surface *surface, sward_error *error)
{
    metadata described;
    TRY(complete_ledger(surface, error));
    TRY(add_file(recording, ledger_name(recording->batch, surface).text, &surface->fresh, error));
    TRY(add_payload(recording, surface, &described, error));
    TRY(metadata_write(&described, &recording->text, error));
    TRY(add_file(recording, bake_name_of(described.surface, METADATA_SUFFIX).text, &recording->text, error));
    recording->batch->bake.blades += described.blades;
    put_bytes(&recording->surfaces, &described, sizeof described);
    return recording->surfaces.failed ? out_of_memory(error) : SWARD_OK;
}

static sward_status add_level(recording *recording, const level_file *file, sward_error *error)
{
    TRY(add_file(recording, DESCRIPTION_FILE, &file->description, error));
    TRY(add_bytes(recording, buffer_span(&file->head), error));
    TRY(add_bytes(recording, buffer_span(&file->description), error));
    const level_piece *pieces = level_file_pieces(file);
    for (uint32_t i = 1; i < file->header.piece_count; i++)
        TRY(add_piece(recording, pieces[i].hash, pieces[i].size, error));
    return end_file(recording, LEVEL_FILE_NAME, error);
}

static sward_status add_all_files(recording *recording, sward_error *error)
{
    batch *batch = recording->batch;
    for (size_t i = 0; i < batch->surface_count; i++)
        if (batch->surfaces[i].baked)
            TRY(add_surface(recording, &batch->surfaces[i], error));
    TRY(add_file(recording, UNBAKED_FILE, &batch->unbaked, error));
    TRY(add_level(recording, &batch->level_file, error));
    TRY(manifest_write((void *)recording->surfaces.data, recording->surfaces.size / sizeof(metadata),
                       &batch->level_file.header, &batch->manifest, &batch->bake.id, error));
    return add_file(recording, MANIFEST_NAME, &batch->manifest, error);
}

/* An undo can lead back to a bake that was found damaged, whose pieces only a full bake reads and replaces.
 */
static sward_status refuse_if_damaged(const batch *batch, vault *vault, sward_error *error)
{
    const hash_text id = hash_to_text(batch->bake.id);
    stored_bake same;
    TRY(bake_index_find(vault->index, batch->bake.level, id.digits, &same, error));
    return !same.damaged || batch->afresh
               ? SWARD_OK
               : failure(
                     error, SWARD_CONFLICT,
                     "this is bake %s again, which is damaged on the daemon's disk; pass --full to mend it",
                     id.digits);
}

static sward_status add_rows(batch *batch, vault *vault, span files, sward_error *error)
{
    stored_bake *bake = &batch->bake;
    bake->time_ms = wall_clock_ms();
    TRY(error_pass_on(&batch->draft.spoiled, error));
    TRY(refuse_if_damaged(batch, vault, error));
    TRY(vault_begin(vault, error));
    TRY(bake_index_add(vault->index, bake, error));
    for (reader in = reader_of(files); in.left > 0 && !in.failed;) {
        file_name name;
        take_text(&in, name.text, sizeof name.text);
        TRY(bake_index_set_file(vault->index, bake, name.text, take_section(&in), error));
    }
    TRY(vault_find(vault, bake->level, LATEST_BAKE, bake, error));
    bake->damaged = false;
    return bake_index_flag(vault->index, bake, error);
}

/* A tag that may not move does not cost the bake, which may have taken long. */
static sward_status commit(batch *batch, vault *vault, span files, sward_error *error)
{
    const bake_order *order = &batch->order;
    sward_error refusal = {0};
    if (*order->tag &&
        vault_check_tag(vault, batch->bake.level, order->tag, batch->bake.id, order->force, &refusal) !=
            SWARD_OK &&
        refusal.status != SWARD_CONFLICT)
        return error_pass_on(&refusal, error);
    TRY(add_rows(batch, vault, files, error));
    if (*order->tag && refusal.status == SWARD_OK)
        TRY(bake_index_set_tag(vault->index, &batch->bake, order->tag, error));
    TRY(collection_drop_surplus(vault, batch->bake.level, error));
    TRY(vault_commit(vault, error));
    return refusal.status == SWARD_OK ? SWARD_OK
                                      : failure(error, refusal.status, "bake %s was made, but %s",
                                                hash_to_text(batch->bake.id).digits, refusal.message);
}

sward_status batch_record(batch *batch, vault *vault, sward_error *error)
{
    recording recording = {.batch = batch, .writer.draft = &batch->draft};
    sward_status status = add_all_files(&recording, error);
    if (status == SWARD_OK && !batch->order.dry_run)
        status = commit(batch, vault, buffer_span(&recording.files), error);
    recipe_writer_free(&recording.writer);
    buffer_free(&recording.files);
    buffer_free(&recording.surfaces);
    buffer_free(&recording.runs);
    buffer_free(&recording.text);
    return status;
}
