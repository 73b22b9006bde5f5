#include "bakes/vault.h"

#include "bakes/draft.h"
#include "files/files.h"

#include <stdio.h>
#include <uv.h>

typedef struct lease {
    int64_t bake;
    uint64_t until_ns;
} lease;

sward_status vault_open(vault *vault, const char *data, bool writer, uint64_t budget, sward_error *error)
{
    *vault = (struct vault){
        .packs = {.folder = -1, .appending = -1, .reading = -1}, .budget = budget, .littered = true};
    list_init(&vault->drafts);
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/" VAULT_FOLDER "/", data);
    if (writer)
        TRY(folders_make(path, error));
    path[strlen(path) - 1] = '\0';
    TRY(packs_open(&vault->packs, path, budget, error));
    if (!writer)
        packs_share_lock(&vault->packs);
    TRY(database_open(path, &bake_schema, writer, &vault->index, error));
    return writer ? SWARD_OK : database_begin_reading(vault->index, error);
}

void vault_close(vault *vault)
{
    database_close(vault->index);
    packs_close(&vault->packs);
    buffer_free(&vault->leases);
    buffer_free(&vault->scratch);
}

sward_status vault_begin(vault *vault, sward_error *error)
{
    if (!vault->changing)
        TRY(database_begin(vault->index, error));
    vault->changing = true;
    return SWARD_OK;
}

sward_status vault_commit(vault *vault, sward_error *error)
{
    if (!vault->changing)
        return SWARD_OK;
    TRY(packs_sync(&vault->packs, error));
    TRY(database_commit(vault->index, error));
    vault->changing = false;
    return SWARD_OK;
}

void vault_abort(vault *vault, const sward_error *cause)
{
    if (!vault->changing)
        return;
    database_rollback(vault->index);
    vault->changing = false;
    vault->littered = true;
    list_for_each (link, &vault->drafts)
        CONTAINER_OF(link, draft, link)->spoiled = *cause;
}

sward_status vault_read(vault *vault, hash128 hash, buffer *out, sward_error *error)
{
    piece_place place;
    TRY(bake_index_find_piece(vault->index, hash, &place, error));
    if (place.size == 0)
        return failure(error, SWARD_CORRUPT, "piece %s is missing from %s", hash_to_text(hash).digits,
                       vault->packs.path);
    return packs_read(&vault->packs, &place, out, error);
}

sward_status vault_write(vault *vault, hash128 hash, span bytes, sward_error *error)
{
    piece_place place = {.hash = hash};
    TRY(vault_begin(vault, error));
    TRY(packs_append(&vault->packs, bytes, &place, error));
    vault->appended += bytes.size;
    return bake_index_set_piece(vault->index, &place, error);
}

sward_status vault_find(vault *vault, int64_t level, const char *name, stored_bake *bake, sward_error *error)
{
    hash128 id;
    TRY(bake_index_find(vault->index, level, name, bake, error));
    if (bake->number)
        return SWARD_OK;
    if (strcmp(name, LATEST_BAKE) == 0)
        return failure(error, SWARD_NOT_FOUND, "the level has no bake; run \"sward bake\"");
    if (hash_from_text(name, &id))
        return failure(error, SWARD_NOT_FOUND,
                       "the level has no bake %s; only tagged and pinned bakes are kept for good", name);
    return failure(error, SWARD_NOT_FOUND, "the level has no bake tagged \"%.100s\"", name);
}

sward_status vault_condemn(vault *vault, const stored_bake *bake, sward_error *error)
{
    stored_bake now;
    TRY(vault_find(vault, bake->level, hash_to_text(bake->id).digits, &now, error));
    now.damaged = true;
    TRY(vault_begin(vault, error));
    return bake_index_flag(vault->index, &now, error);
}

sward_status vault_check_tag(vault *vault, int64_t level, const char *tag, hash128 id, bool force,
                             sward_error *error)
{
    hash128 unused;
    stored_bake holder;
    TRY(name_check(tag, "tag", error));
    if (strcmp(tag, LATEST_BAKE) == 0 || hash_from_text(tag, &unused))
        return failure(error, SWARD_INVALID, "a tag cannot be \"" LATEST_BAKE "\", or look like a bake's id");
    TRY(bake_index_find(vault->index, level, tag, &holder, error));
    if (!holder.number || force || hash_is_zero(id) || hash_equal(holder.id, id))
        return SWARD_OK;
    return failure(error, SWARD_CONFLICT, "the tag \"%s\" is on bake %s; pass --force to move it", tag,
                   hash_to_text(holder.id).digits);
}

static lease *find_lease(const vault *vault, int64_t bake)
{
    lease *leases = (void *)vault->leases.data;
    for (size_t i = 0; i < vault->leases.size / sizeof *leases; i++)
        if (leases[i].bake == bake)
            return &leases[i];
    return NULL;
}

void vault_lease(vault *vault, const stored_bake *bake)
{
    const uint64_t now = uv_hrtime();
    lease *slot = find_lease(vault, bake->number);
    lease *leases = (void *)vault->leases.data;
    for (size_t i = 0; !slot && i < vault->leases.size / sizeof *leases; i++)
        slot = leases[i].until_ns < now ? &leases[i] : NULL;
    vault->leases.failed = false;
    slot = slot ? slot : (void *)buffer_extend(&vault->leases, sizeof *slot);
    if (slot)
        *slot = (lease){bake->number, now + LEASE_MINUTES * UINT64_C(60000000000)};
}

bool vault_is_leased(const vault *vault, const stored_bake *bake)
{
    const lease *held = find_lease(vault, bake->number);
    return held && held->until_ns >= uv_hrtime();
}
