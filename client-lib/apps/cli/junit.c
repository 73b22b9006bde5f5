#include "apps/cli/bakes.h"
#include "files/files.h"

static void put_raw(buffer *out, const char *text)
{
    put_bytes(out, text, strlen(text));
}

static void put_attribute(buffer *out, const char *name, const char *value)
{
    static const char *const entities[] = {['"'] = "&quot;", ['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;"};
    sward_error printable;
    error_set(&printable, SWARD_OK, "%s", value);
    put_raw(out, " ");
    put_raw(out, name);
    put_raw(out, "=\"");
    for (const unsigned char *at = (const unsigned char *)printable.message; *at; at++) {
        /* U+FFFE and U+FFFF are UTF-8, but not XML. */
        const bool barred = at[0] == 0xef && at[1] == 0xbf && at[2] >= 0xbe;
        if (*at < COUNT_OF(entities) && entities[*at])
            put_raw(out, entities[*at]);
        else
            put_u8(out, barred ? '?' : *at);
        at += barred ? 2 : 0;
    }
    put_raw(out, "\"");
}

static bool is_in_state(const json_t *described, const char *state)
{
    return strcmp(text_at(described, "state"), state) == 0;
}

static void put_case(buffer *out, const char *name, const json_t *described)
{
    put_raw(out, "  <testcase classname=\"sward.validate\"");
    put_attribute(out, "name", name);
    if (is_in_state(described, "valid")) {
        put_raw(out, "/>\n");
        return;
    }
    put_raw(out, is_in_state(described, "error") ? ">\n    <error" : ">\n    <failure");
    put_attribute(out, "type", text_at(described, "state"));
    put_attribute(out, "message", text_at(described, "message"));
    put_raw(out, "/>\n  </testcase>\n");
}

sward_status junit_write(const char *path, const char *suite, json_t *cases, sward_error *error)
{
    size_t errors = 0, passes = 0;
    const char *name;
    json_t *described;
    json_object_foreach (cases, name, described) {
        errors += is_in_state(described, "error");
        passes += is_in_state(described, "valid");
    }
    char counts[96];
    snprintf(counts, sizeof counts, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\">\n",
             json_object_size(cases), json_object_size(cases) - passes - errors, errors);

    buffer out = {0};
    put_raw(&out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuite");
    put_attribute(&out, "name", suite);
    put_raw(&out, counts);
    json_object_foreach (cases, name, described)
        put_case(&out, name, described);
    put_raw(&out, "</testsuite>\n");
    sward_status status = out.failed ? out_of_memory(error) : folders_make(path, error);
    if (status == SWARD_OK)
        status = file_write(path, buffer_span(&out), error);
    buffer_free(&out);
    return status;
}
