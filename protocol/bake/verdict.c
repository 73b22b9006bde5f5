#include "bake/verdict.h"

#include "base/array.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* In the order in which they apply. */
static const struct {
    const char *name;
    sward_bake_state state;
    sward_status status; /* of a call that needed a valid bake */
} states[] = {
    {"missing-bake", SWARD_BAKE_MISSING_BAKE, SWARD_NOT_FOUND},
    {"missing-payload", SWARD_BAKE_MISSING_PAYLOAD, SWARD_NOT_FOUND},
    {"unsupported-format", SWARD_BAKE_UNSUPPORTED_FORMAT, SWARD_UNSUPPORTED},
    {"corrupt", SWARD_BAKE_CORRUPT, SWARD_CORRUPT},
    {"gpu-stride-mismatch", SWARD_BAKE_GPU_STRIDE_MISMATCH, SWARD_UNSUPPORTED},
    {"terrain-mismatch", SWARD_BAKE_TERRAIN_MISMATCH, SWARD_CONFLICT},
    {"settings-mismatch", SWARD_BAKE_SETTINGS_MISMATCH, SWARD_CONFLICT},
    {"stale", SWARD_BAKE_STALE, SWARD_CONFLICT},
    {"valid", SWARD_BAKE_VALID, SWARD_OK},
};

static size_t rank_of(sward_bake_state state)
{
    size_t rank = 0;
    while (rank < COUNT_OF(states) - 1 && states[rank].state != state)
        rank++;
    return rank;
}

const char *sward_bake_state_name(sward_bake_state state)
{
    return states[rank_of(state)].state == state ? states[rank_of(state)].name : "unknown";
}

bool bake_state_from_name(const char *name, sward_bake_state *state)
{
    for (size_t i = 0; i < COUNT_OF(states); i++) {
        if (strcmp(states[i].name, name) == 0) {
            *state = states[i].state;
            return true;
        }
    }
    return false;
}

verdict verdict_of(sward_bake_state state, const char *format, ...)
{
    verdict made = {.state = state, .reason.status = states[rank_of(state)].status};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(made.reason.message, sizeof made.reason.message, format, arguments);
    va_end(arguments);
    text_make_printable(made.reason.message);
    return made;
}

static bool settings_differ(const fingerprints *baked, const fingerprints *present)
{
    const bool both_mapped = !hash_is_zero(baked->flora) && !hash_is_zero(present->flora);
    return !hash_equal(baked->settings, present->settings) ||
           (both_mapped && !hash_equal(baked->flora, present->flora));
}

verdict verdict_from_prints(const char *surface, const fingerprints *baked, const fingerprints *present)
{
    if (!baked)
        return verdict_of(SWARD_BAKE_MISSING_BAKE,
                          "%s has no bake; run \"sward bake\" and fetch it, or set needs-bake=off", surface);
    if (!hash_equal(baked->terrain, present->terrain))
        return verdict_of(SWARD_BAKE_TERRAIN_MISMATCH,
                          "%s was baked for other heights or another size; run \"sward bake\" and fetch it",
                          surface);
    if (settings_differ(baked, present))
        return verdict_of(SWARD_BAKE_SETTINGS_MISMATCH,
                          "%s was baked with other placement settings, presets or species; run \"sward "
                          "bake\" and fetch it",
                          surface);
    if (!hash_equal(baked->placement, present->placement))
        return verdict_of(SWARD_BAKE_STALE,
                          "the painting, volumes or placement algorithm of %s have changed since its bake; "
                          "run \"sward bake\" and fetch it",
                          surface);
    if (hash_equal(baked->rendering, present->rendering))
        return (verdict){0};
    verdict behind = verdict_of(SWARD_BAKE_VALID,
                                "the blades are current, but the rendering inputs of %s (wind, materials or "
                                "light) are behind; bake and fetch to bring them up to date",
                                surface);
    behind.rendering_behind = true;
    return behind;
}

void verdict_merge(verdict *whole, const verdict *part)
{
    const bool says_more = whole->state == SWARD_BAKE_VALID && !whole->rendering_behind;
    if (rank_of(part->state) < rank_of(whole->state) || (says_more && part->rendering_behind))
        *whole = *part;
}

const char *verdict_message(const verdict *verdict)
{
    return *verdict->reason.message ? verdict->reason.message : "the bake is current";
}
