/* swardd check: it reads everything, changes nothing, and goes on past what it finds. */
#include "bakes/recipe.h"
#include "level/audit.h"
#include "store/token_table.h"
#include "store/upkeep.h"
#include "upkeep/upkeep.h"

typedef struct checking {
    const char *data;
    size_t faults, unchecked;
    database *database;
    vault vault;
    buffer sound; /* the hashes of the pieces that are, in order */
} checking;

/* `fault` is NULL if the thing is sound. */
static void report(checking *checking, const char *thing, const sward_error *fault)
{
    if (!fault) {
        printf("%s: sound\n", thing);
    } else if (fault->status == SWARD_UNSUPPORTED) {
        printf("%s: NOT CHECKED: %s\n", thing, fault->message);
        checking->unchecked++;
    } else {
        printf("%s: DAMAGED: %s\n", thing, fault->message);
        checking->faults++;
    }
    fflush(stdout);
}

/* Leaves it open unless it cannot be opened. */
static void check_database(checking *checking, const schema *schema)
{
    sward_error fault;
    checking->database = NULL;
    const bool sound =
        database_open(checking->data, schema, false, &checking->database, &fault) == SWARD_OK &&
        database_check(checking->database, &fault) == SWARD_OK;
    report(checking, schema->file, sound ? NULL : &fault);
}

static sward_status check_level(void *context, int64_t id, const char *name, sward_error *error)
{
    (void)error;
    checking *checking = context;
    char thing[NAME_SIZE + 16];
    audit_totals totals = {0};
    sward_error fault;
    snprintf(thing, sizeof thing, "level \"%s\"", name);
    text_make_printable(thing);
    report(checking, thing, audit_level(checking->database, id, &totals, &fault) == SWARD_OK ? NULL : &fault);
    return SWARD_OK;
}

static void check_levels(checking *checking)
{
    sward_error fault;
    check_database(checking, &level_schema);
    if (checking->database &&
        database_list_levels(checking->database, check_level, checking, &fault) != SWARD_OK)
        report(checking, "the list of levels", &fault);
    database_close(checking->database);
}

/* Bakes share most of their pieces, so each is read once, in the order in which they lie. */
static sward_status find_sound_pieces(checking *checking, sward_error *error)
{
    vault *vault = &checking->vault;
    buffer listed = {0};
    const sward_status status = bake_index_list_pieces(vault->index, &listed, error);
    const piece_place *places = (void *)listed.data;
    for (size_t i = 0; i < listed.size / sizeof *places && status == SWARD_OK; i++) {
        buffer_clear(&vault->scratch);
        if (packs_read(&vault->packs, &places[i], &vault->scratch, NULL) == SWARD_OK)
            put_hash(&checking->sound, places[i].hash);
    }
    buffer_free(&listed);
    hashes_sort(&checking->sound);
    return checking->sound.failed ? out_of_memory(error) : status;
}

static sward_status check_piece(void *context, hash128 hash, bool *descend, sward_error *error)
{
    *descend = true;
    if (hashes_have(&((checking *)context)->sound, hash))
        return SWARD_OK;
    return failure(error, SWARD_CORRUPT, "piece %s is missing or wrong", hash_to_text(hash).digits);
}

static sward_status check_file(void *context, const char *name, span recipe, sward_error *error)
{
    checking *checking = context;
    sward_error cause;
    if (recipe_walk(&checking->vault, recipe, check_piece, checking, &cause) == SWARD_OK)
        return SWARD_OK;
    return failure(
        error, cause.status,
        "in %s, %s; \"sward bake --full\" mends it if its level is unchanged, and a backup has it if "
        "it is tagged or pinned",
        name, cause.message);
}

static sward_status check_each_bake(checking *checking, sward_error *error)
{
    vault *vault = &checking->vault;
    TRY(database_check(vault->index, error));
    TRY(find_sound_pieces(checking, error));
    buffer listed = {0};
    const sward_status status = bake_index_list(vault->index, EVERY_LEVEL, &listed, error);
    const stored_bake *bakes = (void *)listed.data;
    for (size_t i = 0; i < listed.size / sizeof *bakes && status == SWARD_OK; i++) {
        char thing[48];
        sward_error fault;
        snprintf(thing, sizeof thing, "bake %s", hash_to_text(bakes[i].id).digits);
        const bool sound =
            bake_index_list_files(vault->index, &bakes[i], check_file, checking, &fault) == SWARD_OK;
        report(checking, thing, sound ? NULL : &fault);
    }
    buffer_free(&listed);
    return status;
}

static void check_bakes(checking *checking)
{
    sward_error fault;
    const bool sound = vault_open(&checking->vault, checking->data, false, 0, &fault) == SWARD_OK &&
                       check_each_bake(checking, &fault) == SWARD_OK;
    report(checking, "the index of bakes", sound ? NULL : &fault);
    vault_close(&checking->vault);
    buffer_free(&checking->sound);
}

sward_status upkeep_check(const options *options, sward_error *error)
{
    checking checking = {.data = options->data};
    TRY(data_require(options->data, error));
    check_levels(&checking);
    if (data_has(options->data, token_schema.file)) {
        check_database(&checking, &token_schema);
        database_close(checking.database);
    }
    if (data_has(options->data, VAULT_FOLDER))
        check_bakes(&checking);
    if (checking.faults > 0)
        return failure(error, SWARD_CORRUPT,
                       "%s is damaged, as said above; \"swardd restore\" brings back a backup",
                       options->data);
    if (checking.unchecked > 0)
        return failure(error, SWARD_UNSUPPORTED, "this version cannot check all of %s, as said above",
                       options->data);
    return SWARD_OK;
}
