#include "download/assembly.h"

#include "bake/level_reader.h"
#include "bake/payload_reader.h"
#include "bake/plain.h"

#include <stdlib.h>

typedef struct piece {
    run_entry entry; /* of a tile or a description, only its hash */
    uint64_t offset, size;
    const bake_file *file;
} piece;

/* What a head says, for either kind of file. */
typedef struct contents {
    hash128 checksum;
    uint64_t head_size, size;
    payload_reader payload; /* of a payload */
    buffer *pieces;         /* appended to, unless NULL */
    const bake_file *file;
} contents;

static sward_status list_runs(void *context, const stored_chunk *stored, sward_error *error)
{
    contents *contents = context;
    for (const stored_run *run = stored->runs; run < stored->runs + stored->run_count; run++) {
        const piece each = {run->entry, run->offset, run->entry.count * contents->payload.header.record_size,
                            contents->file};
        put_bytes(contents->pieces, &each, sizeof each);
    }
    return contents->pieces->failed ? out_of_memory(error) : SWARD_OK;
}

static sward_status read_payload_contents(contents *contents, sward_error *error)
{
    contents->payload.file = *contents->file;
    TRY(payload_open(&contents->payload, error));
    contents->checksum = contents->payload.header.checksum;
    contents->head_size = contents->payload.header.head_size;
    contents->size = contents->payload.header.size;
    return contents->pieces ? payload_each_chunk(&contents->payload, list_runs, contents, error) : SWARD_OK;
}

static sward_status read_level_contents(contents *contents, sward_error *error)
{
    level_file head;
    const sward_status status = level_file_read_head(contents->file, &head, error);
    contents->checksum = head.header.checksum;
    contents->head_size = head.header.head_size;
    contents->size = head.header.size;
    for (uint32_t i = 0; status == SWARD_OK && contents->pieces && i < head.header.piece_count; i++) {
        const level_piece *listed = &level_file_pieces(&head)[i];
        const piece each = {{.hash = listed->hash}, listed->offset, listed->size, contents->file};
        put_bytes(contents->pieces, &each, sizeof each);
    }
    level_file_free(&head);
    return status == SWARD_OK && contents->pieces && contents->pieces->failed ? out_of_memory(error) : status;
}

static sward_status read_contents(const bake_file *file, bake_file_kind kind, buffer *pieces, contents *read,
                                  sward_error *error)
{
    *read = (contents){.pieces = pieces, .file = file};
    return kind == BAKE_FILE_PAYLOAD ? read_payload_contents(read, error) : read_level_contents(read, error);
}

static bool is_wanted(const contents *contents, const manifest_file *wanted)
{
    return hash_equal(contents->checksum, wanted->checksum) && contents->size == wanted->size;
}

bool file_begins_as(const bake_file *file, const manifest_file *wanted)
{
    contents found;
    return read_contents(file, wanted->kind, NULL, &found, NULL) == SWARD_OK && is_wanted(&found, wanted);
}

static sward_status not_as_listed(const assembly *assembly, sward_error *error)
{
    return failure(error, SWARD_CORRUPT,
                   "%s arrived damaged, or is not the one that the manifest lists; nothing was replaced",
                   assembly->wanted->name.text);
}

static sward_status download_head(const assembly *assembly, buffer *head, sward_error *error)
{
    const bool payload = assembly->wanted->kind == BAKE_FILE_PAYLOAD;
    const size_t header_size = payload ? sizeof(payload_header) : sizeof(level_file_header);
    buffer_clear(head);
    TRY(transfer_range(assembly->transfer, &assembly->url, 0, header_size, transfer_append, head, error));
    const uint64_t head_size = payload ? ((const payload_header *)(void *)head->data)->head_size
                                       : ((const level_file_header *)(void *)head->data)->head_size;
    if (!hash_equal(hash_bytes(head->data, header_size - sizeof(hash128)), assembly->wanted->checksum) ||
        head_size < header_size)
        return not_as_listed(assembly, error);
    TRY(transfer_range(assembly->transfer, &assembly->url, header_size, head_size - header_size,
                       transfer_append, head, error));

    const bake_file file = bake_file_in_memory(assembly->wanted->name.text, buffer_span(head));
    contents found;
    TRY(read_contents(&file, assembly->wanted->kind, NULL, &found, error));
    return is_wanted(&found, assembly->wanted) ? SWARD_OK : not_as_listed(assembly, error);
}

sward_status assembly_get_head(const assembly *assembly, buffer *head, sward_error *error)
{
    for (size_t i = 0; i <= assembly->donor_count; i++) {
        const bake_file *file = i < assembly->donor_count ? &assembly->donors[i] : assembly->begun;
        contents found;
        if (read_contents(file, assembly->wanted->kind, NULL, &found, NULL) == SWARD_OK &&
            is_wanted(&found, assembly->wanted))
            return bake_file_read_into(file, 0, found.head_size, head, error);
    }
    return download_head(assembly, head, error);
}

typedef struct assembling {
    const assembly *assembly;
    contents contents;
    buffer head, listed, spare; /* the last two hold pieces: those wanted, and those of the donors by hash */
    const piece *next, *end;
    buffer bytes, blades; /* of the next piece */
} assembling;

static int by_offset(const void *first, const void *second)
{
    const uint64_t a = ((const piece *)first)->offset, b = ((const piece *)second)->offset;
    return (a > b) - (a < b);
}

static int by_hash_and_size(const void *first, const void *second)
{
    const piece *a = first, *b = second;
    const int order = memcmp(&a->entry.hash, &b->entry.hash, sizeof(hash128));
    return order ? order : (a->size > b->size) - (a->size < b->size);
}

static bool lies_within(const bake_file *file, const piece *piece)
{
    return piece->offset + piece->size <= file->size;
}

static sward_status list_spare_pieces(assembling *work, sward_error *error)
{
    const assembly *assembly = work->assembly;
    contents donor;
    buffer_extend(&work->spare, 0);
    for (size_t i = 0; i < assembly->donor_count; i++)
        read_contents(&assembly->donors[i], assembly->wanted->kind, &work->spare, &donor, NULL);
    if (work->spare.failed)
        return out_of_memory(error);
    piece *pieces = (void *)work->spare.data;
    size_t kept = 0;
    for (size_t i = 0; i < work->spare.size / sizeof *pieces; i++)
        if (lies_within(pieces[i].file, &pieces[i]))
            pieces[kept++] = pieces[i];
    work->spare.size = kept * sizeof *pieces;
    qsort(pieces, kept, sizeof *pieces, by_hash_and_size);
    return SWARD_OK;
}

static const piece *find_spare(const assembling *work, const piece *wanted)
{
    return bsearch(wanted, work->spare.data, work->spare.size / sizeof *wanted, sizeof *wanted,
                   by_hash_and_size);
}

static const tile *find_tile(const assembling *work, const piece *wanted)
{
    const table_entry *entry =
        work->assembly->tiles ? table_find(&work->assembly->tiles->tiles, wanted->entry.hash) : NULL;
    return entry && CONTAINER_OF(entry, tile, entry)->bytes ? CONTAINER_OF(entry, tile, entry) : NULL;
}

/* Whether `bytes` holds the next piece. */
static bool holds_next(assembling *work)
{
    const piece *piece = work->next;
    if (work->bytes.failed || work->bytes.size != piece->size)
        return false;
    if (work->assembly->wanted->kind != BAKE_FILE_PAYLOAD)
        return hash_equal(hash_bytes(work->bytes.data, work->bytes.size), piece->entry.hash);
    if (work->contents.payload.header.format != FORMAT_PLAIN)
        return run_entry_matches(&piece->entry, (const void *)work->bytes.data);
    buffer_clear(&work->blades);
    blade *blades = (void *)buffer_extend(&work->blades, piece->entry.count * sizeof *blades);
    return blades && blades_from_plain((const void *)work->bytes.data, piece->entry.count, blades) &&
           run_entry_matches(&piece->entry, blades);
}

static bool read_next_from(assembling *work, const bake_file *file, uint64_t offset)
{
    return bake_file_read_into(file, offset, work->next->size, &work->bytes, NULL) == SWARD_OK &&
           holds_next(work);
}

static bool find_next(assembling *work)
{
    const tile *tile = find_tile(work, work->next);
    if (tile) {
        const bake_file memory = bake_file_in_memory("", (span){tile->bytes, tile->size});
        return read_next_from(work, &memory, 0);
    }
    const piece *spare = find_spare(work, work->next);
    return spare && read_next_from(work, spare->file, spare->offset);
}

static sward_status move_on(assembling *work, sward_error *error)
{
    buffer_clear(&work->bytes);
    return work->assembly->advance(work->assembly->context, work->next++->size, error);
}

static sward_status write_next(assembling *work, sward_error *error)
{
    const byte_sink *output = &work->assembly->output;
    TRY(output->write(output->context, work->next->offset, buffer_span(&work->bytes), error));
    return move_on(work, error);
}

static sward_status on_downloaded(void *context, span bytes, sward_error *error)
{
    assembling *work = context;
    for (reader in = reader_of(bytes); in.left > 0;) {
        const size_t lacking = (size_t)work->next->size - work->bytes.size;
        TRY(transfer_append(&work->bytes, take_bytes(&in, lacking < in.left ? lacking : in.left), error));
        if (work->bytes.size == work->next->size)
            TRY(holds_next(work) ? write_next(work, error) : not_as_listed(work->assembly, error));
    }
    return SWARD_OK;
}

/* Downloads the next piece, and those after it up to one that seems to be at hand. */
static sward_status download_stretch(assembling *work, sward_error *error)
{
    const piece *first = work->next, *last = first;
    while (last + 1 < work->end && !lies_within(work->assembly->begun, last + 1) &&
           !find_spare(work, last + 1) && !find_tile(work, last + 1))
        last++;
    buffer_clear(&work->bytes);
    TRY(transfer_range(work->assembly->transfer, &work->assembly->url, first->offset,
                       last->offset + last->size - first->offset, on_downloaded, work, error));
    return work->next > first ? SWARD_OK : not_as_listed(work->assembly, error);
}

static sward_status assemble(assembling *work, sward_error *error)
{
    const assembly *assembly = work->assembly;
    TRY(assembly_get_head(assembly, &work->head, error));
    const bake_file head = bake_file_in_memory(assembly->wanted->name.text, buffer_span(&work->head));
    piece *pieces = (void *)buffer_extend(&work->listed, 0);
    TRY(pieces ? read_contents(&head, assembly->wanted->kind, &work->listed, &work->contents, error)
               : out_of_memory(error));
    pieces = (void *)work->listed.data;
    qsort(pieces, work->listed.size / sizeof *pieces, sizeof *pieces, by_offset);
    work->next = pieces;
    work->end = pieces + work->listed.size / sizeof *pieces;
    TRY(list_spare_pieces(work, error));

    TRY(assembly->output.write(assembly->output.context, 0, buffer_span(&work->head), error));
    TRY(assembly->advance(assembly->context, work->head.size, error));
    while (work->next < work->end)
        TRY(read_next_from(work, assembly->begun, work->next->offset) ? move_on(work, error)
            : find_next(work)                                         ? write_next(work, error)
                                                                      : download_stretch(work, error));
    return SWARD_OK;
}

sward_status assembly_write(const assembly *assembly, sward_error *error)
{
    assembling work = {.assembly = assembly};
    const sward_status status = assemble(&work, error);
    buffer_free(&work.head);
    buffer_free(&work.listed);
    buffer_free(&work.spare);
    buffer_free(&work.bytes);
    buffer_free(&work.blades);
    return status;
}
