/* Commands that add terrains and give them heights. */
#include "base/exact.h"
#include "commands/call_import.h"
#include "commands/level_commands.h"
#include "edit/describe.h"
#include "edit/starter.h"

/* An image says nothing of metres. Without a range, its span is taken to be this share of the terrain's size.
 */
#define GUESSED_RELIEF 0.125

static sward_status put_flat_terrain(call *call, const level *level, buffer *edit, sward_error *error)
{
    const char *name;
    TRY(call_text(call, "surface", &name, error));
    TRY(name_check(name, "surface", error));
    if (!call_setting(call, "size"))
        return failure(error, SWARD_INVALID,
                       "a terrain needs \"size\" among its settings, in metres along X and Z");
    TRY(next_id(level, 0, &call->subject, error));
    edit_put_flat_terrain(edit, call->subject, name, 1, 1);
    TRY(call_put_default_preset(call, level, edit, error));
    return call_put_settings(call, level, edit, error);
}

static bool has_range(const surface *terrain)
{
    return !is_none(terrain->height_range_m[0]);
}

static bool keeps_sample_type(const call *call, const surface *terrain)
{
    return terrain->channels[SWARD_CHANNEL_TERRAIN].shape.type ==
           import_of(call)->layers[SWARD_CHANNEL_TERRAIN].shape.type;
}

/* Whether the file's samples are metres. Floats of 0 to 1 are not, if they replace others that had a range.
 */
static bool is_in_metres(const call *call, const surface *terrain)
{
    const bool normalised = import_of(call)->layers[SWARD_CHANNEL_TERRAIN].shape.type == SAMPLE_F32 &&
                            json_number_value(json_object_get(import_of(call)->report, "min")) >= 0 &&
                            json_number_value(json_object_get(import_of(call)->report, "max")) <= 1;
    return json_is_true(json_object_get(import_of(call)->report, "elevation")) &&
           !(normalised && terrain && has_range(terrain));
}

/* Sets height-range if the user did not. `terrain` is NULL if it is new. */
static sward_status put_range(call *call, const surface *terrain, buffer *edit, sward_error *error)
{
    if (call_setting(call, "height-range"))
        return SWARD_OK;
    field_value range = {{FIELD_NONE}};
    if (terrain && has_range(terrain)) {
        const double *old = terrain->height_range_m;
        const bool metres = is_in_metres(call, terrain);
        call_remark(call, "guesses",
                    metres ? "the file is in metres, so the height-range of %g,%g no longer applies; pass "
                             "--height-range to keep it"
                           : "the height-range stays %g,%g; pass --height-range for another",
                    old[0], old[1]);
        if (!metres)
            return SWARD_OK;
    } else if (!is_in_metres(call, terrain)) {
        double size_m[2] = {terrain ? terrain->size_m[0] : 0, terrain ? terrain->size_m[1] : 0};
        if (call_setting(call, "size"))
            TRY(json_to_numbers(call_setting(call, "size"), "size", 2, size_m, error));
        range = (field_value){{0, exact_max(size_m[0], size_m[1]) * GUESSED_RELIEF}};
        call_remark(call, "guesses",
                    "the file does not say how high it is, so black is 0 m and white is %g m; pass "
                    "--height-range LOW,HIGH",
                    range.numbers[1]);
    }
    edit_put_set(edit, ENTITY_SURFACE, call->subject, "height-range", range);
    return SWARD_OK;
}

static void put_nodata(call *call, const surface *terrain, buffer *edit)
{
    const json_t *nodata = json_object_get(import_of(call)->report, "nodata");
    if (call_setting(call, "nodata"))
        return;
    if (!json_is_number(nodata) && terrain && keeps_sample_type(call, terrain) && !is_none(terrain->nodata))
        call_remark(call, "guesses", "samples of %g stay holes; \"sward set\" with nodata=none fills them",
                    terrain->nodata);
    else
        edit_put_set(edit, ENTITY_SURFACE, call->subject, "nodata",
                     (field_value){{json_is_number(nodata) ? json_number_value(nodata) : FIELD_NONE}});
}

static sward_status put_heights(call *call, const surface *terrain, buffer *edit, sward_error *error)
{
    put_nodata(call, terrain, edit);
    describe_layer(edit, call->subject, SWARD_CHANNEL_TERRAIN,
                   &import_of(call)->layers[SWARD_CHANNEL_TERRAIN]);
    return put_range(call, terrain, edit, error);
}

/* Only the edit's outcome knows the range, so this looks at that. */
static sward_status report_heights(call *call, const level *level, const buffer *edit, sward_error *error)
{
    struct level *after;
    TRY(edit->failed ? out_of_memory(error)
                     : edit_apply(level, buffer_span(edit), EDIT_FROM_DAEMON, &after, NULL, error));
    const surface *terrain = level_surface(after, call->subject);
    const layer_shape shape = terrain->channels[SWARD_CHANNEL_TERRAIN].shape;
    const double lowest = json_number_value(json_object_get(import_of(call)->report, "min"));
    const double highest = json_number_value(json_object_get(import_of(call)->report, "max"));
    json_t *figures = json_pack("{si si so so so so sO* sO*}", "width", shape.width, "height", shape.height,
                                "min", json_from_number(terrain_exact_height(terrain, lowest)), "max",
                                json_from_number(terrain_exact_height(terrain, highest)), "min-sample",
                                json_from_number(lowest), "max-sample", json_from_number(highest), "holes",
                                json_object_get(import_of(call)->report, "holes"), "format",
                                json_object_get(import_of(call)->report, "format"));
    level_release(after);
    return json_object_update_new(call->reply, figures) == 0 ? SWARD_OK : out_of_memory(error);
}

/* A flat terrain has 2 x 2 heights, unless a sculpting tool wants more to write to. */
static sward_status put_flat_grid(const call *call, buffer *edit, sward_error *error)
{
    layer_shape shape = {.type = SAMPLE_F32};
    if (!call_argument(call, "samples"))
        return SWARD_OK;
    if (call_argument(call, "files"))
        return failure(error, SWARD_INVALID, "--samples is for a flat terrain; a file has its own");
    TRY(call_grid(call, "samples", &shape.width, &shape.height, error));
    edit_put_layer(edit, call->subject, SWARD_CHANNEL_TERRAIN, shape);
    return SWARD_OK;
}

static sward_status compose_terrain(call *call, const level *level, buffer *edit, sward_error *error)
{
    TRY(put_flat_terrain(call, level, edit, error));
    TRY(put_flat_grid(call, edit, error));
    if (layer_exists(&import_of(call)->layers[SWARD_CHANNEL_TERRAIN]))
        TRY(put_heights(call, NULL, edit, error));
    return report_heights(call, level, edit, error);
}

static sward_status compose_heights(call *call, const level *level, buffer *edit, sward_error *error)
{
    const surface *terrain;
    TRY(call_find_surface_of(call, level, SURFACE_TERRAIN, &terrain, error));
    TRY(call_put_settings(call, level, edit, error));
    if (layer_exists(&import_of(call)->layers[SWARD_CHANNEL_TERRAIN]))
        TRY(put_heights(call, terrain, edit, error));
    return report_heights(call, level, edit, error);
}

/* Tries the edit without its heights first, so that a mistyped name or setting does not wait for a large
 * file. */
static sward_status import_heights(call *call, call_composer *compose, sward_error *error)
{
    TRY(call_request(call, "heights", "files", error));
    buffer rehearsal = {0};
    const sward_status status = compose(call, call->live->current, &rehearsal, error);
    buffer_free(&rehearsal);
    if (status != SWARD_NOT_READY)
        TRY(status);

    TRY(call_forward(call, "raw-size", 2, error));
    TRY(call_forward(call, "nodata", 1, error));
    TRY(call_forward(call, "raw-type", 0, error));
    TRY(call_forward(call, "byte-order", 0, error));
    TRY(call_forward(call, "flip-rows", 0, error));
    const json_t *range = call_setting(call, "height-range");
    double unused[2];
    json_object_set_new(import_of(call)->request, "has-range",
                        json_boolean(range && json_to_numbers(range, "", 2, unused, NULL) == SWARD_OK));
    call->compose = compose;
    return call_import(call, call_submit, error);
}

sward_status terrain_add(call *call, sward_error *error)
{
    TRY(call_begin_import(call, error));
    return call_argument(call, "files") ? import_heights(call, compose_terrain, error)
                                        : call_edit(call, compose_terrain);
}

sward_status terrain_heights(call *call, sward_error *error)
{
    TRY(call_begin_import(call, error));
    return import_heights(call, compose_heights, error);
}

static sward_status compose_removal(call *call, const level *level, buffer *edit, sward_error *error)
{
    const surface *terrain;
    TRY(call_find_surface_of(call, level, SURFACE_TERRAIN, &terrain, error));
    edit_put_remove(edit, ENTITY_SURFACE, terrain->entity.id);
    return call_reply(call, "removed", json_string(terrain->entity.name), error);
}

sward_status terrain_remove(call *call, sward_error *error)
{
    (void)error;
    return call_edit(call, compose_removal);
}
