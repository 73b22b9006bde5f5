/* The vault: bakes on disk, as pieces named by hash. It knows nothing of what a bake's files mean. It belongs
 * to one thread, and every call may block.
 *
 *     bake --> files --> recipe --> pages --> pieces         the first three are rows of the index;
 *                                                            pages and pieces lie in packs
 *
 * Changes gather in one transaction, whoever makes them. A commit syncs the packs first, so the index never
 * names bytes that a power cut could take away. */
#ifndef SWARD_BAKES_VAULT_H
#define SWARD_BAKES_VAULT_H

#include "bakes/packs.h"
#include "base/list.h"

#define VAULT_FOLDER "bakes"

/* A bake that was read from this recently is not collected: a fetch is many requests. */
#define LEASE_MINUTES 5

typedef struct vault {
    database *index;
    packs packs;
    uint64_t budget; /* for the packs, in bytes */
    bool changing;   /* a transaction is open */
    list drafts;
    buffer leases;
    buffer scratch;

    /* Since the last collection. */
    bool littered;
    uint64_t appended;
} vault;

/* In `data`/VAULT_FOLDER, which a writer creates. A reader sees one moment of it, from which nothing is
 * collected until it closes. Whatever the outcome, end with vault_close. */
sward_status vault_open(vault *vault, const char *data, bool writer, uint64_t budget, sward_error *error);
void vault_close(vault *vault);

/* Call before changing the index. */
sward_status vault_begin(vault *vault, sward_error *error);
sward_status vault_commit(vault *vault, sward_error *error);

/* Takes back all that is not committed, which spoils every draft. */
void vault_abort(vault *vault, const sward_error *cause);

/* Appends a piece to `out`, checked. SWARD_CORRUPT means that it is missing or damaged. */
sward_status vault_read(vault *vault, hash128 hash, buffer *out, sward_error *error);

/* Writes a piece anew, wherever it lay before. */
sward_status vault_write(vault *vault, hash128 hash, span bytes, sward_error *error);

/* As bake_index_find, but no such bake is an error. */
sward_status vault_find(vault *vault, int64_t level, const char *name, stored_bake *bake, sward_error *error);

/* Records that a piece of the bake is missing or wrong, so that no later bake builds on it. */
sward_status vault_condemn(vault *vault, const stored_bake *bake, sward_error *error);

/* Whether `tag` can be one, and is free or may be moved to the bake `id`. A zero `id` is not yet known. */
sward_status vault_check_tag(vault *vault, int64_t level, const char *tag, hash128 id, bool force,
                             sward_error *error);

void vault_lease(vault *vault, const stored_bake *bake);
bool vault_is_leased(const vault *vault, const stored_bake *bake);

#endif
