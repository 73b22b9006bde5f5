#include "store/bake_index.h"

#include "store/query.h"

#include <stdio.h>

extern const embedded_file bake_migration_files[];

const schema bake_schema = {
    .file = "index.db",
    .application_id = 0x53575242, /* "SWRB" */
    .pragmas = "",
    .migrations = bake_migration_files,
};

static sward_status on_piece_row(void *place, sqlite3_stmt *row, sward_error *error)
{
    (void)error;
    *(piece_place *)place = (piece_place){.hash = column_hash(row, 0),
                                          .pack = (uint32_t)sqlite3_column_int64(row, 1),
                                          .start = (uint64_t)sqlite3_column_int64(row, 2),
                                          .size = (uint32_t)sqlite3_column_int64(row, 3)};
    return SWARD_OK;
}

static sward_status on_another_piece_row(void *places, sqlite3_stmt *row, sward_error *error)
{
    void *place = buffer_extend(places, sizeof(piece_place));
    return place ? on_piece_row(place, row, error) : out_of_memory(error);
}

sward_status bake_index_find_piece(database *index, hash128 hash, piece_place *place, sward_error *error)
{
    *place = (piece_place){.hash = hash};
    return query_rows(index, "find-piece", WITH(BLOB(&hash, sizeof hash)), on_piece_row, place, error);
}

sward_status bake_index_list_pieces(database *index, buffer *places, sward_error *error)
{
    return query_rows(index, "list-pieces", NULL, on_another_piece_row, places, error);
}

sward_status bake_index_set_piece(database *index, const piece_place *place, sward_error *error)
{
    return query_change(index, "set-piece",
                        WITH(BLOB(&place->hash, sizeof place->hash), INTEGER(place->pack),
                             INTEGER(place->start), INTEGER(place->size)),
                        error);
}

sward_status bake_index_delete_piece(database *index, hash128 hash, sward_error *error)
{
    return query_change(index, "delete-piece", WITH(BLOB(&hash, sizeof hash)), error);
}

static sward_status on_bake_row(void *context, sqlite3_stmt *row, sward_error *error)
{
    (void)error;
    stored_bake *bake = context;
    *bake = (stored_bake){.number = sqlite3_column_int64(row, 0),
                          .level = sqlite3_column_int64(row, 1),
                          .id = column_hash(row, 2),
                          .sequence = (uint64_t)sqlite3_column_int64(row, 3),
                          .time_ms = sqlite3_column_int64(row, 4),
                          .blades = (uint64_t)sqlite3_column_int64(row, 6),
                          .bytes = (uint64_t)sqlite3_column_int64(row, 7),
                          .followed = sqlite3_column_int(row, 8),
                          .pinned = sqlite3_column_int(row, 9),
                          .damaged = sqlite3_column_int(row, 10),
                          .tagged = sqlite3_column_int(row, 11),
                          .latest = sqlite3_column_int(row, 12)};
    snprintf(bake->author, sizeof bake->author, "%s", column_text(row, 5));
    return SWARD_OK;
}

static sward_status on_another_bake_row(void *bakes, sqlite3_stmt *row, sward_error *error)
{
    void *bake = buffer_extend(bakes, sizeof(stored_bake));
    return bake ? on_bake_row(bake, row, error) : out_of_memory(error);
}

sward_status bake_index_find(database *index, int64_t level, const char *name, stored_bake *bake,
                             sward_error *error)
{
    hash128 id;
    *bake = (stored_bake){0};
    if (strcmp(name, LATEST_BAKE) == 0)
        return query_rows(index, "find-latest-bake", WITH(INTEGER(level)), on_bake_row, bake, error);
    if (hash_from_text(name, &id))
        return query_rows(index, "find-bake-by-id", WITH(INTEGER(level), BLOB(&id, sizeof id)), on_bake_row,
                          bake, error);
    return query_rows(index, "find-bake-by-tag", WITH(INTEGER(level), TEXT(name)), on_bake_row, bake, error);
}

sward_status bake_index_list(database *index, int64_t level, buffer *bakes, sward_error *error)
{
    if (level == EVERY_LEVEL)
        return query_rows(index, "list-bakes", NULL, on_another_bake_row, bakes, error);
    return query_rows(index, "list-bakes-of-level", WITH(INTEGER(level)), on_another_bake_row, bakes, error);
}

sward_status bake_index_add(database *index, stored_bake *bake, sward_error *error)
{
    return query_integer(index, "add-bake",
                         WITH(INTEGER(bake->level), BLOB(&bake->id, sizeof bake->id), INTEGER(bake->sequence),
                              INTEGER(bake->time_ms), TEXT(bake->author), INTEGER(bake->blades),
                              INTEGER(bake->bytes), INTEGER(bake->followed), INTEGER(bake->pinned)),
                         &bake->number, error);
}

sward_status bake_index_flag(database *index, const stored_bake *bake, sward_error *error)
{
    return query_change(index, "flag-bake",
                        WITH(INTEGER(bake->number), INTEGER(bake->pinned), INTEGER(bake->damaged)), error);
}

sward_status bake_index_delete(database *index, const stored_bake *bake, sward_error *error)
{
    return query_change(index, "delete-bake", WITH(INTEGER(bake->number)), error);
}

typedef struct name_walk {
    name_visitor *visit;
    void *context;
} name_walk;

static sward_status on_name_row(void *context, sqlite3_stmt *row, sward_error *error)
{
    const name_walk *walk = context;
    const span recipe = sqlite3_column_count(row) > 1 ? column_span(row, 1) : (span){0};
    return walk->visit(walk->context, column_text(row, 0), recipe, error);
}

sward_status bake_index_set_file(database *index, const stored_bake *bake, const char *name, span recipe,
                                 sward_error *error)
{
    return query_change(index, "set-bake-file",
                        WITH(INTEGER(bake->number), TEXT(name), BLOB(recipe.data, recipe.size)), error);
}

static sward_status on_recipe_row(void *context, sqlite3_stmt *row, sward_error *error)
{
    buffer *recipe = context;
    const span bytes = column_span(row, 1);
    put_bytes(recipe, bytes.data, bytes.size);
    return recipe->failed ? out_of_memory(error) : SWARD_OK;
}

sward_status bake_index_find_file(database *index, const stored_bake *bake, const char *name, buffer *recipe,
                                  sward_error *error)
{
    buffer_clear(recipe);
    return query_rows(index, "find-bake-file", WITH(INTEGER(bake->number), TEXT(name)), on_recipe_row, recipe,
                      error);
}

sward_status bake_index_list_files(database *index, const stored_bake *bake, name_visitor *visit,
                                   void *context, sward_error *error)
{
    return query_rows(index, "list-bake-files", WITH(INTEGER(bake->number)), on_name_row,
                      &(name_walk){visit, context}, error);
}

sward_status bake_index_set_tag(database *index, const stored_bake *bake, const char *tag, sward_error *error)
{
    return query_change(index, "set-tag", WITH(INTEGER(bake->level), TEXT(tag), INTEGER(bake->number)),
                        error);
}

sward_status bake_index_delete_tag(database *index, int64_t level, const char *tag, sward_error *error)
{
    return query_change(index, "delete-tag", WITH(INTEGER(level), TEXT(tag)), error);
}

sward_status bake_index_list_tags(database *index, const stored_bake *bake, name_visitor *visit,
                                  void *context, sward_error *error)
{
    return query_rows(index, "list-tags", WITH(INTEGER(bake->number)), on_name_row,
                      &(name_walk){visit, context}, error);
}
