#include "apps/viewer/outcome.h"

#include "base/array.h"

static void print_json(json_t *object)
{
    json_dumpf(object, stdout, JSON_REAL_PRECISION(10));
    putchar('\n');
    json_decref(object);
}

json_t *json_point(const double point[3])
{
    return json_pack("[fff]", point[0], point[1], point[2]);
}

void print_outcome(json_t *object, const sward_frame *frame, sward_pass_type pass,
                   const sward_render_counters *counters)
{
    json_object_update_new(object, json_pack("{s:s,s:i,s:i,s:o,s:o}", "pass", pass_names[pass], "width",
                                             frame->width, "height", frame->height, "eye",
                                             json_point(frame->eye), "target", json_point(frame->target)));
    const struct {
        const char *name;
        uint64_t value;
    } counts[] = {
        {"chunks_considered", counters->chunks_considered}, {"chunks_drawn", counters->chunks_drawn},
        {"blades_considered", counters->blades_considered}, {"blades_drawn", counters->blades_drawn},
        {"triangles_drawn", counters->triangles_drawn},     {"draw_calls", counters->draw_calls},
    };
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        json_object_set_new(object, counts[i].name, json_integer((json_int_t)counts[i].value));
    print_json(object);
}

int complain(const request *request, const sward_error *error, int exit_code)
{
    fprintf(stderr, "sward: %s\n", error->message);
    if (request->wants_json)
        print_json(json_pack("{s:{s:s,s:s}}", "error", "code", sward_status_name(error->status), "message",
                             error->message));
    return exit_code;
}
