#include "bakes/draft.h"

#include "bakes/collection.h"

void draft_begin(draft *draft, vault *vault, bool mends)
{
    *draft = (struct draft){.vault = vault, .mends = mends};
    list_init(&draft->link);
    list_append(&vault->drafts, &draft->link);
}

void draft_end(draft *draft)
{
    if (draft->vault)
        list_remove(&draft->link);
    draft->vault = NULL;
    buffer_free(&draft->hashes);
}

static bool is_sound(vault *vault, const piece_place *place)
{
    buffer_clear(&vault->scratch);
    return packs_read(&vault->packs, place, &vault->scratch, NULL) == SWARD_OK;
}

sward_status draft_put(draft *draft, hash128 hash, span bytes, sward_error *error)
{
    vault *vault = draft->vault;
    piece_place place;
    TRY(error_pass_on(&draft->spoiled, error));
    TRY(bake_index_find_piece(vault->index, hash, &place, error));
    if (place.size != bytes.size || (draft->mends && !is_sound(vault, &place))) {
        TRY(collection_make_room(vault, bytes.size, error));
        TRY(vault_write(vault, hash, bytes, error));
        draft->written += bytes.size;
    }
    put_hash(&draft->hashes, hash);
    return draft->hashes.failed ? out_of_memory(error) : SWARD_OK;
}
