/* sward validate */
#include "apps/cli/bakes.h"
#include "apps/cli/http.h"
#include "bake/manifest.h"
#include "bake/validation.h"
#include "files/level_folder.h"
#include "placement/placer.h"

#include <stdlib.h>

/* No surface can have this name. */
#define LEVEL_CASE "level/"

/* `own` and `against` are each from level_prints_to_json, or NULL. */
typedef struct checking {
    invocation *call;
    const char *folder;
    validation validation;
    tile_pool pool;
    level *level; /* the bake's own; NULL if it cannot be read */
    json_t *own, *against;
    placer placer;
    verdict whole;
    json_t *cases;
    buffer checked; /* the metadata of the surfaces that are sound */
} checking;

static sample_care usual_care(const checking *checking)
{
    return checking->validation.quick ? SAMPLES_NAMED : SAMPLES_CHECKED;
}

static sward_status read_export(checking *checking, const char *path, sward_error *error)
{
    tile_pool pool;
    tile_pool_init(&pool);
    level *level = NULL;
    sward_status status = level_folder_read(path, &pool, usual_care(checking), &level, error);
    if (status == SWARD_OK)
        status = level_prints_to_json(level, &checking->against, error);
    level_release(level);
    tile_pool_free(&pool);
    return status;
}

static sward_status ask_daemon(checking *checking, const char *level, sward_error *error)
{
    invocation *call = checking->call;
    json_t *reply;
    TRY(as_misuse(call, target_parse(level, TARGET_LEVEL, call->level, call->surface, error)));
    TRY(http_command(call, "bake.state", call->request, &reply, error));
    checking->against = json_incref(json_object_get(reply, "surfaces"));
    json_decref(reply);
    return json_is_object(checking->against)
               ? SWARD_OK
               : failure(error, SWARD_MALFORMED, "the daemon did not say what surfaces %s has", call->level);
}

static sward_status add_case(checking *checking, const char *name, const verdict *found,
                             const metadata *sound, sward_error *error)
{
    verdict_merge(&checking->whole, found);
    json_t *described = json_pack("{ss ss sb}", "state", sward_bake_state_name(found->state), "message",
                                  verdict_message(found), "rendering_behind", found->rendering_behind);
    if (sound) {
        put_bytes(&checking->checked, sound, sizeof *sound);
        json_object_update_new(described,
                               json_pack("{so si sI}", "content", json_from_hash(sound->content), "format",
                                         (int)sound->format, "blades", (json_int_t)sound->blades));
    }
    return json_object_set_new(checking->cases, name, described) == 0 ? SWARD_OK : out_of_memory(error);
}

/* With something else to compare with, payloads can be judged without a level beside them. */
static sward_status read_own_level(checking *checking, sward_error *error)
{
    const validation *validation = &checking->validation;
    const sample_care care =
        validation->heads_suffice && !validation->quick ? SAMPLES_KEPT : usual_care(checking);
    verdict found = {0};
    sward_error cause;
    const sward_status status =
        baked_level_read(validation->files, &checking->pool, care, &checking->level, &cause);
    if (status == SWARD_OK)
        TRY(level_prints_to_json(checking->level, &checking->own, error));
    else if (status == SWARD_NOT_FOUND && checking->against && !validation->heads_suffice)
        return SWARD_OK;
    else
        TRY(verdict_add_level_failure(&found, checking->folder, &cause, error));
    return add_case(checking, LEVEL_CASE, &found, NULL, error);
}

static sward_status place_and_compare(checking *checking, const surface *surface, const buffer *index,
                                      sward_error *error)
{
    for (uint32_t number = 0; number < surface_chunk_count(surface); number++) {
        chunk placed;
        stored_chunk stored;
        payload_index_find(index, number, &stored);
        TRY(placer_place_chunk(&checking->placer, checking->level, surface, number, &placed, error));
        TRY(placed_chunk_check(surface, &stored, &placed, error));
    }
    return SWARD_OK;
}

static sward_status check_by_placing(checking *checking, const char *name, const baked_surface *baked,
                                     verdict *found, sward_error *error)
{
    const entity *surface =
        checking->level ? catalog_find_name(checking->level->catalogs[ENTITY_SURFACE], name) : NULL;
    if (!surface || !baked->head_only || checking->validation.quick || found->state != SWARD_BAKE_VALID)
        return SWARD_OK;
    buffer index = {0};
    sward_error cause;
    const bool sound =
        payload_index_read(&baked->payload, &index, &cause) == SWARD_OK &&
        place_and_compare(checking, (const struct surface *)surface, &index, &cause) == SWARD_OK;
    buffer_free(&index);
    return sound ? SWARD_OK : verdict_add_failure(found, &cause, error);
}

static bool needs_bake(const json_t *expected)
{
    return json_is_true(json_object_get(expected, "needs_bake"));
}

static sward_status judge(checking *checking, const char *name, baked_surface *baked, verdict *found,
                          sward_error *error)
{
    TRY(baked_surface_open(&checking->validation, name, baked, found, error));
    const json_t *const references[] = {checking->against, checking->own};
    for (size_t i = 0; i < COUNT_OF(references); i++) {
        const json_t *expected = json_object_get(references[i], name);
        fingerprints present;
        if (expected && !fingerprints_from_json(json_object_get(expected, "fingerprints"), &present))
            return failure(error, SWARD_MALFORMED, "the daemon gave no fingerprints for %s", name);
        if (expected && (needs_bake(expected) || references[i] == checking->own)) {
            baked_surface_compare(baked, name, &present, found);
        } else if (references[i] && !expected) {
            const verdict strange = verdict_of(
                SWARD_BAKE_TERRAIN_MISMATCH,
                "only one of the bake and the level has the surface %s; run \"sward bake\" and fetch it",
                name);
            verdict_merge(found, &strange);
        }
    }
    return check_by_placing(checking, name, baked, found, error);
}

/* A game places such a surface from the level beside the bake, so that can be behind, but never invalid. */
static void compare_unbaked(const checking *checking, const char *name, verdict *found)
{
    const json_t *ours = json_object_get(checking->own, name),
                 *theirs = json_object_get(checking->against, name);
    if (!checking->own || !checking->against || needs_bake(theirs) ||
        json_equal(json_object_get(ours, "fingerprints"), json_object_get(theirs, "fingerprints")))
        return;
    verdict behind = verdict_of(
        SWARD_BAKE_VALID,
        "the inputs of %s, which needs no bake, are behind; bake and fetch to bring them up to date", name);
    behind.rendering_behind = true;
    verdict_merge(found, &behind);
}

static sward_status check_surfaces(checking *checking, json_t *listed, sward_error *error)
{
    const char *name;
    json_t *expected;
    json_object_foreach (listed, name, expected) {
        if (json_object_get(checking->cases, name))
            continue;
        TRY(name_check(name, "surface", error));
        const bool needed = needs_bake(expected) || needs_bake(json_object_get(checking->own, name));
        baked_surface baked = {0};
        verdict found = {0};
        const sward_status status = needed ? judge(checking, name, &baked, &found, error) : SWARD_OK;
        bake_file_close(&baked.payload.file);
        TRY(status);
        compare_unbaked(checking, name, &found);
        if (needed || found.rendering_behind)
            TRY(add_case(checking, name, &found, baked.sound ? &baked.metadata : NULL, error));
    }
    return SWARD_OK;
}

/* The id is worked out from the files, and not taken on trust from the manifest. */
static json_t *proven_id(const checking *checking)
{
    level_file file = {0};
    buffer text = {0};
    hash128 id;
    const bool known =
        checking->whole.state == SWARD_BAKE_VALID && checking->level && !checking->checked.failed &&
        level_file_build(checking->level, &file, NULL) == SWARD_OK &&
        manifest_write((const void *)checking->checked.data, checking->checked.size / sizeof(metadata),
                       &file.header, &text, &id, NULL) == SWARD_OK;
    level_file_free(&file);
    buffer_free(&text);
    return known ? json_from_hash(id) : json_null();
}

static sward_status take_flags(checking *checking, sward_error *error)
{
    invocation *call = checking->call;
    double stride = sizeof(sward_gpu_blade);
    TRY(as_misuse(call, arguments_numbers(&call->arguments, "gpu-stride", 1, &stride, error)));
    if (!(stride >= 1 && stride <= UINT16_MAX) || stride != (uint32_t)stride)
        return misuse(call, error, "--gpu-stride takes a whole number of bytes, such as 24");
    if (flag_value(call, "against") && flag_value(call, "against-dir"))
        return misuse(call, error, "give either --against or --against-dir");
    if (!*checking->folder)
        return misuse(call, error, "the folder's name is empty");
    checking->validation.gpu_stride = (uint32_t)stride;
    checking->validation.quick = flag_value(call, "quick") != NULL;
    checking->validation.heads_suffice = flag_value(call, "inputs-only") != NULL;
    return kernel_choose(getenv("SWARD_ISA"), &checking->placer.kernel, error);
}

static sward_status check(checking *checking, sward_error *error)
{
    invocation *call = checking->call;
    TRY(take_flags(checking, error));
    if (flag_value(call, "against"))
        TRY(ask_daemon(checking, flag_value(call, "against"), error));
    if (flag_value(call, "against-dir"))
        TRY(read_export(checking, flag_value(call, "against-dir"), error));
    TRY(read_own_level(checking, error));
    TRY(check_surfaces(checking, checking->against, error));
    TRY(check_surfaces(checking, checking->own, error));
    if (flag_value(call, "junit"))
        TRY(junit_write(flag_value(call, "junit"), checking->folder, checking->cases, error));

    const verdict *whole = &checking->whole;
    const bool plain = whole->state == SWARD_BAKE_VALID && !whole->rendering_behind;
    const char *message = !plain                       ? verdict_message(whole)
                          : checking->validation.quick ? "its headers and metadata are sound and current"
                          : checking->against          ? "the bake is whole and current"
                                              : "the bake is whole, and agrees with the level beside it";
    json_object_del(checking->cases, LEVEL_CASE);
    call->state = whole->state;
    call->reply =
        json_pack("{ss ss sb sb so sO}", "state", sward_bake_state_name(whole->state), "message", message,
                  "rendering_behind", whole->rendering_behind, "quick", checking->validation.quick, "id",
                  proven_id(checking), "surfaces", checking->cases);
    return call->reply ? SWARD_OK : out_of_memory(error);
}

sward_status run_validate(invocation *call, sward_error *error)
{
    folder_reader reader;
    const sward_files files = folder_files(call->arguments.words[0], &reader);
    checking checking = {
        .call = call, .folder = call->arguments.words[0], .validation.files = &files, .cases = json_object()};
    tile_pool_init(&checking.pool);
    sward_error cause;
    const sward_status status = check(&checking, &cause);

    /* A report from an earlier run must not pass for this one's. */
    if (status != SWARD_OK && !call->misused && flag_value(call, "junit")) {
        json_t *cases = json_pack("{s{ss ss}}", "validate", "state", "error", "message", cause.message);
        junit_write(flag_value(call, "junit"), checking.folder, cases, NULL);
        json_decref(cases);
    }
    json_decref(checking.own);
    json_decref(checking.against);
    json_decref(checking.cases);
    buffer_free(&checking.checked);
    placer_free(&checking.placer);
    level_release(checking.level);
    tile_pool_free(&checking.pool);
    return status == SWARD_OK ? SWARD_OK : error_pass_on(&cause, error);
}

void print_validation(const invocation *call)
{
    printf("%s: %s\n", text_at(call->reply, "state"), text_at(call->reply, "message"));
    const char *name;
    json_t *surface;
    json_object_foreach (json_object_get(call->reply, "surfaces"), name, surface)
        printf("  %-22s %s\n", name, text_at(surface, "state"));
}
