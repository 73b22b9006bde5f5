#include "bake/payload_writer.h"

#include "bake/payload_reader.h"
#include "bake/plain.h"

static sward_status list_runs(const payload_basis *basis, chunk_provider chunks, buffer *entries,
                              sward_error *error)
{
    for (uint32_t number = 0; number < basis->chunk_count && !entries->failed; number++) {
        chunk provided;
        TRY(chunks.provide(chunks.context, number, &provided, error));
        for (uint32_t i = 0; i < provided.run_count; i++) {
            const run_entry entry = run_entry_of(number, &provided, &provided.runs[i]);
            put_bytes(entries, &entry, sizeof entry);
        }
    }
    return entries->failed ? out_of_memory(error) : SWARD_OK;
}

sward_status payload_head_survey(const payload_basis *basis, payload_format format, chunk_provider chunks,
                                 payload_header *header, buffer *head, sward_error *error)
{
    TRY(payload_check_format(basis, format, error));
    buffer entries = {0};
    sward_status status = list_runs(basis, chunks, &entries, error);
    if (status == SWARD_OK)
        status = payload_head_build(basis, format, (void *)entries.data, entries.size / sizeof(run_entry),
                                    header, head, error);
    buffer_free(&entries);
    return status;
}

typedef struct writing {
    payload_reader payload;
    chunk_provider chunks;
    byte_sink sink;
    buffer plain;
} writing;

static sward_status write_run(writing *writing, uint64_t offset, const run *run, sward_error *error)
{
    span bytes = {(const uint8_t *)run->blades, run->count * sizeof(blade)};
    if (writing->payload.header.format == FORMAT_PLAIN) {
        buffer_clear(&writing->plain);
        plain_blade *records = (void *)buffer_extend(&writing->plain, run->count * sizeof *records);
        if (!records)
            return out_of_memory(error);
        blades_to_plain(run->blades, run->count, records);
        bytes = buffer_span(&writing->plain);
    }
    return writing->sink.write(writing->sink.context, offset, bytes, error);
}

static sward_status write_chunk(void *context, const stored_chunk *stored, sward_error *error)
{
    writing *writing = context;
    chunk provided;
    TRY(writing->chunks.provide(writing->chunks.context, stored->number, &provided, error));
    if (!hash_equal(provided.hash, stored_chunk_hash(stored)))
        return failure(error, SWARD_CORRUPT, "chunk %u changed while it was being baked", stored->number);
    for (uint32_t i = 0; i < provided.run_count; i++)
        TRY(write_run(writing, stored->runs[i].offset, &provided.runs[i], error));
    return SWARD_OK;
}

sward_status payload_write(span head, chunk_provider chunks, byte_sink sink, sward_error *error)
{
    writing writing = {
        .payload.file = bake_file_in_memory("a new head", head), .chunks = chunks, .sink = sink};
    TRY(payload_open(&writing.payload, error));
    TRY(sink.write(sink.context, 0, head, error));
    const sward_status status = payload_each_chunk(&writing.payload, write_chunk, &writing, error);
    buffer_free(&writing.plain);
    return status;
}
