#include "bakes/recipe.h"

#define PAGE_USUAL_PIECES 128
#define PAGE_MAX_BYTES (16 << 10)

/* A cut comes about 2^CUT_BITS bytes past the least. */
#define CUT_MIN_BYTES 2048
#define CUT_MAX_BYTES (64 << 10)
#define CUT_BITS 13

static sward_status end_page(recipe_writer *writer, sward_error *error)
{
    const hash128 hash = hash_bytes(writer->page.data, writer->page.size);
    put_hash(&writer->recipe, hash);
    put_u64(&writer->recipe, writer->listed);
    if (writer->page.failed || writer->recipe.failed)
        return out_of_memory(error);
    TRY(draft_put(writer->draft, hash, buffer_span(&writer->page), error));
    buffer_clear(&writer->page);
    writer->listed = 0;
    return SWARD_OK;
}

sward_status recipe_add_piece(recipe_writer *writer, hash128 hash, uint32_t size, sward_error *error)
{
    put_hash(&writer->page, hash);
    put_u32(&writer->page, size);
    writer->listed += size;
    return hash.low % PAGE_USUAL_PIECES == 0 || writer->page.size >= PAGE_MAX_BYTES ? end_page(writer, error)
                                                                                    : SWARD_OK;
}

/* A rolling hash, which each byte has left after 64 more. */
static size_t next_cut(span bytes)
{
    const size_t most = bytes.size < CUT_MAX_BYTES ? bytes.size : CUT_MAX_BYTES;
    uint64_t rolling = 0;
    for (size_t at = CUT_MIN_BYTES - 64; at < most; at++) {
        rolling = (rolling << 1) + (bytes.data[at] + UINT64_C(1)) * UINT64_C(0x9e3779b97f4a7c15);
        if (rolling >> (64 - CUT_BITS) == 0 && at >= CUT_MIN_BYTES)
            return at;
    }
    return most;
}

sward_status recipe_add_bytes(recipe_writer *writer, span bytes, sward_error *error)
{
    for (reader in = reader_of(bytes); in.left > 0;) {
        const span piece = take_bytes(&in, next_cut((span){in.at, in.left}));
        const hash128 hash = hash_bytes(piece.data, piece.size);
        TRY(draft_put(writer->draft, hash, piece, error));
        TRY(recipe_add_piece(writer, hash, (uint32_t)piece.size, error));
    }
    return SWARD_OK;
}

sward_status recipe_finish(recipe_writer *writer, sward_error *error)
{
    return writer->listed > 0 ? end_page(writer, error) : SWARD_OK;
}

void recipe_writer_free(recipe_writer *writer)
{
    buffer_free(&writer->recipe);
    buffer_free(&writer->page);
}

uint64_t recipe_file_size(span recipe)
{
    uint64_t size = 0;
    for (reader pages = reader_of(recipe); pages.left > 0 && !pages.failed;) {
        take_hash(&pages);
        size += take_u64(&pages);
    }
    return size;
}

typedef struct reading {
    uint64_t from, to;
    uint64_t at; /* in the file, of the next page or piece */
    buffer *pieces;
} reading;

static sward_status read_page(vault *vault, hash128 page, reading *reading, sward_error *error)
{
    buffer_clear(&vault->scratch);
    TRY(vault_read(vault, page, &vault->scratch, error));
    for (reader in = reader_of(buffer_span(&vault->scratch));
         in.left > 0 && !in.failed && reading->at < reading->to;) {
        const hash128 piece = take_hash(&in);
        reading->at += take_u32(&in);
        if (reading->at > reading->from)
            TRY(vault_read(vault, piece, reading->pieces, error));
    }
    return SWARD_OK;
}

sward_status recipe_read(vault *vault, span recipe, uint64_t from, uint64_t to, buffer *pieces, span *bytes,
                         sward_error *error)
{
    reading reading = {from, to, 0, pieces};
    buffer_clear(pieces);
    for (reader pages = reader_of(recipe); pages.left > 0 && !pages.failed && reading.at < to;) {
        const hash128 page = take_hash(&pages);
        const uint64_t listed = take_u64(&pages);
        if (reading.at + listed > from)
            TRY(read_page(vault, page, &reading, error));
        else
            reading.at += listed;
    }
    if (reading.at <= from || reading.at - from > pieces->size)
        return failure(error, SWARD_CORRUPT, "a file in %s is shorter than it should be", vault->packs.path);
    const size_t size = (size_t)(reading.at - from);
    *bytes = (span){pieces->data + pieces->size - size, size};
    return SWARD_OK;
}

sward_status recipe_read_file(vault *vault, const stored_bake *bake, const char *name, buffer *bytes,
                              sward_error *error)
{
    buffer recipe = {0};
    span whole;
    buffer_clear(bytes);
    sward_status status = bake_index_find_file(vault->index, bake, name, &recipe, error);
    if (status == SWARD_OK && recipe.size > 0)
        status = recipe_read(vault, buffer_span(&recipe), 0, UINT64_MAX, bytes, &whole, error);
    buffer_free(&recipe);
    return status;
}

static sward_status walk_page(vault *vault, hash128 hash, buffer *page, piece_visitor *visit, void *context,
                              sward_error *error)
{
    bool descend = true;
    TRY(visit(context, hash, &descend, error));
    if (!descend)
        return SWARD_OK;
    buffer_clear(page);
    TRY(vault_read(vault, hash, page, error));
    for (reader in = reader_of(buffer_span(page)); in.left > 0 && !in.failed; take_u32(&in))
        TRY(visit(context, take_hash(&in), &descend, error));
    return SWARD_OK;
}

sward_status recipe_walk(vault *vault, span recipe, piece_visitor *visit, void *context, sward_error *error)
{
    buffer page = {0};
    sward_status status = SWARD_OK;
    for (reader pages = reader_of(recipe);
         pages.left > 0 && !pages.failed && (status == SWARD_OK || status == SWARD_CORRUPT);
         take_u64(&pages)) {
        const sward_status walked = walk_page(vault, take_hash(&pages), &page, visit, context, error);
        status = walked == SWARD_OK ? status : walked;
    }
    buffer_free(&page);
    return status;
}
