/* A recipe: how a stored file is put together from pieces.
 *
 *     recipe = (hash of a page, u64 bytes of the file that it lists)*
 *     page   = (hash of a piece, u32 its size)*                          itself stored as a piece
 *
 * Pages end, and loose bytes are cut into pieces, where their content says and not at fixed counts. So a
 * change to a file, even one that shifts all that follows, makes a new page and a few new pieces. */
#ifndef SWARD_BAKES_RECIPE_H
#define SWARD_BAKES_RECIPE_H

#include "bakes/draft.h"

/* Set `draft`, and zero the rest. */
typedef struct recipe_writer {
    draft *draft;
    buffer recipe, page;
    uint64_t listed; /* by `page` */
} recipe_writer;

/* The file goes on with a piece that is stored already. */
sward_status recipe_add_piece(recipe_writer *writer, hash128 hash, uint32_t size, sward_error *error);

/* The file goes on with these bytes, which are stored. */
sward_status recipe_add_bytes(recipe_writer *writer, span bytes, sward_error *error);

/* Completes `writer->recipe`. */
sward_status recipe_finish(recipe_writer *writer, sward_error *error);
void recipe_writer_free(recipe_writer *writer);

uint64_t recipe_file_size(span recipe);

/* Reads the whole pieces that hold bytes `from` to `to` of the file into `pieces`, replacing what that held,
 * and points `*bytes` at the part from `from` on. That is cut short only by the end of the file. */
sward_status recipe_read(vault *vault, span recipe, uint64_t from, uint64_t to, buffer *pieces, span *bytes,
                         sward_error *error);

/* Replaces what `bytes` holds with a whole file of a bake. It is empty if there is no such file. */
sward_status recipe_read_file(vault *vault, const stored_bake *bake, const char *name, buffer *bytes,
                              sward_error *error);

/* A page is visited before its pieces, which are left out if the visitor clears `*descend`. */
typedef sward_status piece_visitor(void *context, hash128 hash, bool *descend, sward_error *error);

/* Goes on past a damaged page, and then gives SWARD_CORRUPT. */
sward_status recipe_walk(vault *vault, span recipe, piece_visitor *visit, void *context, sward_error *error);

#endif
