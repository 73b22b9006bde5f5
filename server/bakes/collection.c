#include "bakes/collection.h"

#include "bakes/recipe.h"
#include "loop/log.h"

#include <stdlib.h>

#define MEGABYTES(bytes) ((double)(bytes) / (1 << 20))
#define LEAST_WORTH_COLLECTING (16 << 20)

typedef struct surveyed_piece {
    piece_place place;
    size_t rank; /* of the first bake that has it, as ranked below; UNWANTED if none does */
} surveyed_piece;

/* Drafts and all that must be kept have rank 0. The other bakes follow, the most wanted first. */
#define UNWANTED SIZE_MAX

typedef struct collection {
    vault *vault;
    buffer bakes, packs, places;
    surveyed_piece *pieces; /* by hash */
    size_t piece_count;
    size_t rank;     /* that is being marked */
    size_t cut;      /* pieces of this rank and later go */
    uint64_t marked; /* bytes */
} collection;

static stored_bake *bakes_in(const buffer *bakes, size_t *count)
{
    *count = bakes->size / sizeof(stored_bake);
    return (void *)bakes->data;
}

static bool must_stay(const vault *vault, const stored_bake *bake)
{
    return bake->latest || bake->tagged || bake->pinned || vault_is_leased(vault, bake);
}

static sward_status drop(vault *vault, const stored_bake *bake, sward_error *error)
{
    TRY(vault_begin(vault, error));
    vault->littered = true;
    return bake_index_delete(vault->index, bake, error);
}

static sward_status drop_from_level(vault *vault, int64_t level, bool all, sward_error *error)
{
    buffer listed = {0};
    sward_status status = bake_index_list(vault->index, level, &listed, error);
    size_t count, followed = 0, asked = 0;
    const stored_bake *bakes = bakes_in(&listed, &count);
    for (size_t i = 0; i < count && status == SWARD_OK; i++) {
        const bool named = bakes[i].tagged || bakes[i].pinned;
        const bool surplus =
            !named && (bakes[i].followed ? ++followed > KEPT_FOLLOWED_BAKES : ++asked > KEPT_ASKED_BAKES);
        if (all || (surplus && !must_stay(vault, &bakes[i])))
            status = drop(vault, &bakes[i], error);
    }
    buffer_free(&listed);
    return status;
}

sward_status collection_drop_surplus(vault *vault, int64_t level, sward_error *error)
{
    return drop_from_level(vault, level, false, error);
}

sward_status collection_drop_level(vault *vault, int64_t level, sward_error *error)
{
    return drop_from_level(vault, level, true, error);
}

/* --- Marking --- */

/* Of anything that starts with a hash. */
static int compare_hashes(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(hash128));
}

static surveyed_piece *find_piece(const collection *collection, hash128 hash)
{
    return bsearch(&hash, collection->pieces, collection->piece_count, sizeof(surveyed_piece),
                   compare_hashes);
}

static sward_status take_stock(collection *collection, sward_error *error)
{
    vault *vault = collection->vault;
    TRY(bake_index_list(vault->index, EVERY_LEVEL, &collection->bakes, error));
    TRY(bake_index_list_pieces(vault->index, &collection->places, error));
    TRY(packs_list(&vault->packs, &collection->packs, error));
    const piece_place *places = (void *)collection->places.data;
    collection->piece_count = collection->places.size / sizeof *places;
    collection->pieces = calloc(collection->piece_count + 1, sizeof(surveyed_piece));
    if (!collection->pieces)
        return out_of_memory(error);
    for (size_t i = 0; i < collection->piece_count; i++)
        collection->pieces[i] = (surveyed_piece){places[i], UNWANTED};
    qsort(collection->pieces, collection->piece_count, sizeof(surveyed_piece), compare_hashes);
    return SWARD_OK;
}

static sward_status mark_piece(void *context, hash128 hash, bool *descend, sward_error *error)
{
    (void)error;
    collection *collection = context;
    surveyed_piece *piece = find_piece(collection, hash);
    *descend = !piece || piece->rank == UNWANTED;
    if (piece && piece->rank == UNWANTED) {
        piece->rank = collection->rank;
        collection->marked += piece->place.size;
    }
    return SWARD_OK;
}

/* Damage must not stop a collection, or it would fill the disk. */
static sward_status go_past_damage(const sward_error *cause, sward_error *error)
{
    if (cause->status != SWARD_CORRUPT)
        return error_pass_on(cause, error);
    log_error("collecting old bakes met damage: %s; \"swardd check\" names the bakes that have it",
              cause->message);
    return SWARD_OK;
}

/* What a damaged page lists can never be served again, so it may go. */
static sward_status mark_file(void *context, const char *name, span recipe, sward_error *error)
{
    (void)name;
    collection *collection = context;
    sward_error cause;
    return recipe_walk(collection->vault, recipe, mark_piece, collection, &cause) == SWARD_OK
               ? SWARD_OK
               : go_past_damage(&cause, error);
}

/* The bakes that it marks are struck from the list. */
static sward_status mark_what_must_stay(collection *collection, sward_error *error)
{
    vault *vault = collection->vault;
    size_t count;
    stored_bake *bakes = bakes_in(&collection->bakes, &count);
    for (size_t i = 0; i < count; i++) {
        if (must_stay(vault, &bakes[i])) {
            TRY(bake_index_list_files(vault->index, &bakes[i], mark_file, collection, error));
            bakes[i].number = 0;
        }
    }
    list_for_each (link, &vault->drafts) {
        bool unused;
        for (reader in = reader_of(buffer_span(&CONTAINER_OF(link, draft, link)->hashes)); in.left > 0;)
            TRY(mark_piece(collection, take_hash(&in), &unused, error));
    }
    return SWARD_OK;
}

/* Keeps the other bakes of one kind, newest first, while all that is kept fits in `most` bytes. */
static sward_status mark_while_they_fit(collection *collection, bool followed, uint64_t most,
                                        sward_error *error)
{
    size_t count;
    const stored_bake *bakes = bakes_in(&collection->bakes, &count);
    for (size_t i = 0; i < count; i++) {
        const stored_bake *bake = &bakes[i];
        if (bake->number == 0 || bake->followed != followed)
            continue;
        if (collection->cut == UNWANTED) {
            collection->rank++;
            TRY(bake_index_list_files(collection->vault->index, bake, mark_file, collection, error));
            collection->cut = collection->marked > most ? collection->rank : UNWANTED;
        }
        if (collection->cut != UNWANTED)
            TRY(drop(collection->vault, bake, error));
    }
    return SWARD_OK;
}

/* --- Sweeping --- */

static bool is_kept(const collection *collection, const piece_place *place)
{
    return find_piece(collection, place->hash)->rank < collection->cut;
}

static sward_status forget_unwanted(collection *collection, sward_error *error)
{
    vault *vault = collection->vault;
    for (size_t i = 0; i < collection->piece_count; i++) {
        if (collection->pieces[i].rank >= collection->cut) {
            TRY(vault_begin(vault, error));
            TRY(bake_index_delete_piece(vault->index, collection->pieces[i].place.hash, error));
        }
    }
    return vault_commit(vault, error);
}

/* The pieces of one pack. */
typedef struct pack_contents {
    const piece_place *first, *end;
    uint64_t kept_bytes;
} pack_contents;

static pack_contents contents_of(const collection *collection, pack_file pack)
{
    const piece_place *places = (void *)collection->places.data;
    size_t low = 0;
    for (size_t high = collection->piece_count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (places[middle].pack < pack.number)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == collection->piece_count)
        return (pack_contents){0};
    pack_contents contents = {places + low, places + low, 0};
    for (; contents.end < places + collection->piece_count && contents.end->pack == pack.number;
         contents.end++)
        contents.kept_bytes += is_kept(collection, contents.end) ? contents.end->size : 0;
    return contents;
}

static sward_status move_piece(vault *vault, const piece_place *place, sward_error *error)
{
    buffer_clear(&vault->scratch);
    sward_error cause;
    /* Left to name a pack that is gone, a damaged piece reads as what it is. */
    if (packs_read(&vault->packs, place, &vault->scratch, &cause) != SWARD_OK)
        return go_past_damage(&cause, error);
    return vault_write(vault, place->hash, buffer_span(&vault->scratch), error);
}

static sward_status empty_pack(collection *collection, pack_file pack, sward_error *error)
{
    vault *vault = collection->vault;
    const pack_contents contents = contents_of(collection, pack);
    for (const piece_place *place = contents.first; place != contents.end; place++)
        if (is_kept(collection, place))
            TRY(move_piece(vault, place, error));
    TRY(vault_commit(vault, error));
    return packs_remove(&vault->packs, pack, error);
}

/* Packs that hold nothing go first, since that takes no room; then those that are mostly waste; and then
 * those with any waste, for as long as the packs take more than `most` bytes. */
static sward_status empty_packs(collection *collection, uint64_t most, sward_error *error)
{
    static const double kept_shares[] = {0, 0.5, 0.9, 1};
    vault *vault = collection->vault;
    pack_file *packs = (void *)collection->packs.data;
    const size_t count = collection->packs.size / sizeof *packs;
    const uint32_t last = vault->packs.last.number;
    for (size_t step = 0; step < COUNT_OF(kept_shares); step++) {
        for (size_t i = 0; i < count && (kept_shares[step] <= 0.5 || vault->packs.bytes > most); i++) {
            const uint64_t kept = contents_of(collection, packs[i]).kept_bytes;
            if (kept >= packs[i].size || (double)kept > kept_shares[step] * (double)packs[i].size)
                continue;
            /* No piece may move into a pack that has been surveyed. */
            if (vault->packs.last.number == last)
                TRY(packs_turn(&vault->packs, error));
            TRY(empty_pack(collection, packs[i], error));
            packs[i].size = 0;
        }
    }
    return SWARD_OK;
}

static uint64_t limit_of(const vault *vault)
{
    const uint64_t disk = vault->packs.bytes + packs_disk_room(&vault->packs);
    return disk < vault->budget ? disk : vault->budget;
}

static sward_status refuse(const vault *vault, uint64_t bytes, uint64_t kept, sward_error *error)
{
    const uint64_t limit = limit_of(vault);
    const bool budget = limit == vault->budget;
    return failure(
        error, SWARD_TOO_LARGE,
        "the bake needs %.1f MB more, but %s %.1f MB for bakes, of which %.1f MB are taken by it and "
        "by bakes that are tagged, pinned, latest or lately fetched; %s, or untag some",
        MEGABYTES(bytes), budget ? "the budget is" : "the disk has room for", MEGABYTES(limit),
        MEGABYTES(kept), budget ? "raise swardd's --bake-mb" : "free some space");
}

static sward_status mark_and_sweep(collection *collection, uint64_t wanted, sward_error *error)
{
    vault *vault = collection->vault;
    const uint64_t limit = limit_of(vault);
    TRY(take_stock(collection, error));
    TRY(mark_what_must_stay(collection, error));
    if (wanted > 0 && collection->marked + wanted > limit)
        return refuse(vault, wanted, collection->marked, error);

    /* Some slack, or a full vault would be collected again for the next piece. */
    const uint64_t slack = wanted > 0 ? wanted + limit / 16 : 0;
    const uint64_t most = limit > slack ? limit - slack : 0;
    TRY(mark_while_they_fit(collection, false, most, error));
    TRY(mark_while_they_fit(collection, true, most, error));
    TRY(forget_unwanted(collection, error));
    TRY(empty_packs(collection, most, error));
    vault->littered = false;
    vault->appended = 0;
    return SWARD_OK;
}

static sward_status collect(vault *vault, uint64_t wanted, sward_error *error)
{
    if (!packs_try_lock(&vault->packs))
        return wanted == 0 ? SWARD_OK
                           : failure(error, SWARD_NOT_READY,
                                     "old bakes must go to make room, but a backup or a check is reading "
                                     "them; bake again when it is done");
    collection collection = {.vault = vault, .cut = UNWANTED};
    const sward_status status = mark_and_sweep(&collection, wanted, error);
    packs_unlock(&vault->packs);
    free(collection.pieces);
    buffer_free(&collection.bakes);
    buffer_free(&collection.packs);
    buffer_free(&collection.places);
    return status;
}

sward_status collection_make_room(vault *vault, uint64_t bytes, sward_error *error)
{
    return bytes == 0 || vault->packs.bytes + bytes <= limit_of(vault) ? SWARD_OK
                                                                       : collect(vault, bytes, error);
}

bool collection_is_due(const vault *vault)
{
    return vault->littered && vault->appended > LEAST_WORTH_COLLECTING + vault->packs.bytes / 4;
}

sward_status collection_run(vault *vault, sward_error *error)
{
    return collect(vault, 0, error);
}
