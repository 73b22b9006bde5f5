#include "wire/message.h"

#include "base/array.h"

#include <string.h>

/* A number that travels as it lies in a `message`. */
typedef struct wire_field {
    size_t offset, size;
} wire_field;

#define FIELD(member)                                             \
    {                                                             \
        offsetof(message, member), sizeof(((message *)0)->member) \
    }
#define IDENTITY FIELD(identity.low), FIELD(identity.high)
#define CHUNK FIELD(chunk.surface), FIELD(chunk.number)

typedef struct layout {
    const char *name;
    bool has_payload;
    wire_field fields[8]; /* up to the first of size 0 */
} layout;

/* clang-format off */
static const layout layouts[] = {
    [MESSAGE_HELLO]   = {"hello",   true,  {FIELD(version), FIELD(capabilities), IDENTITY, FIELD(attempt)}},
    [MESSAGE_VIEW]    = {"view",    false, {FIELD(view_number), FIELD(view.x), FIELD(view.z),
                                            FIELD(view.blades_radius_m), FIELD(view.ground_radius_m),
                                            FIELD(view.whole_radius_m), FIELD(view.derives)}},
    [MESSAGE_EDIT]    = {"edit",    true,  {FIELD(batch)}},
    [MESSAGE_RESEND]  = {"resend",  false, {CHUNK}},
    [MESSAGE_COMMAND] = {"command", true,  {FIELD(batch)}},
    [MESSAGE_UPLOAD]  = {"upload",  true,  {FIELD(batch), FIELD(left)}},
    [MESSAGE_WELCOME] = {"welcome", false, {FIELD(version), FIELD(capabilities), IDENTITY, FIELD(sequence),
                                            FIELD(role)}},
    [MESSAGE_INPUTS]  = {"inputs",  true,  {FIELD(sequence)}},
    [MESSAGE_PATCH]   = {"patch",   true,  {CHUNK, FIELD(cut), IDENTITY}},
    [MESSAGE_DROP]    = {"drop",    false, {CHUNK}},
    [MESSAGE_SYNCED]  = {"synced",  false, {FIELD(view_number), FIELD(sequence)}},
    [MESSAGE_APPLIED] = {"applied", false, {FIELD(batch), FIELD(sequence)}},
    [MESSAGE_DURABLE] = {"durable", false, {FIELD(batch), FIELD(sequence)}},
    [MESSAGE_REFUSED] = {"refused", true,  {FIELD(batch), FIELD(status)}},
    [MESSAGE_ERROR]   = {"error",   true,  {FIELD(status)}},
    [MESSAGE_REPLY]   = {"reply",   true,  {FIELD(batch)}},

    [MESSAGE_HOLDINGS]   = {"holdings",   true, {{0}}},
    [MESSAGE_PRESENCE]   = {"presence",   true, {{0}}},
    [MESSAGE_COLLEAGUES] = {"colleagues", true, {{0}}},
    [MESSAGE_LOCKS]      = {"locks",      true, {{0}}},
    [MESSAGE_PROGRESS]   = {"progress",   false, {FIELD(sequence)}},
    [MESSAGE_PULSE]      = {"pulse",      false, {{0}}},
    [MESSAGE_MARK]       = {"mark",       false, {{0}}},
    [MESSAGE_RECEIPT]    = {"receipt",    false, {{0}}},
};
/* clang-format on */

void put_message(buffer *out, const message *message)
{
    put_u8(out, (uint8_t)message->type);
    const size_t section = section_open(out);
    for (const wire_field *field = layouts[message->type].fields; field->size; field++)
        put_bytes(out, (const uint8_t *)message + field->offset, field->size);
    put_bytes(out, message->payload.data, message->payload.size);
    section_close(out, section);
}

sward_status take_message(reader *in, message *message, sward_error *error)
{
    const size_t left = in->left;
    const uint8_t type = take_u8(in);
    reader body = reader_of(take_section(in));
    if (in->failed)
        return failure(error, SWARD_MALFORMED, "a message of type %u is cut short", type);
    *message =
        (struct message){.type = type < MESSAGE_OPTIONAL ? type : MESSAGE_OPTIONAL, .size = left - in->left};
    if (type >= MESSAGE_OPTIONAL)
        return SWARD_OK;
    if (type >= COUNT_OF(layouts) || !layouts[type].name)
        return failure(error, SWARD_UNSUPPORTED, "this version of sward has no message of type %u", type);

    for (const wire_field *field = layouts[type].fields; field->size; field++) {
        const span bytes = take_bytes(&body, field->size);
        if (bytes.data)
            memcpy((uint8_t *)message + field->offset, bytes.data, bytes.size);
    }
    if (layouts[type].has_payload)
        message->payload = take_rest(&body);
    if (!reader_finished(&body))
        return failure(error, SWARD_MALFORMED, "a %s message is %s", layouts[type].name,
                       body.failed ? "cut short" : "too long");
    return SWARD_OK;
}

span span_of_text(const char *text)
{
    return (span){(const uint8_t *)text, strlen(text)};
}

void message_to_error(const message *message, sward_error *error)
{
    const size_t length =
        message->payload.size < sizeof error->message ? message->payload.size : sizeof error->message;
    error_set(error, message->status == SWARD_OK ? SWARD_MALFORMED : message->status, "%.*s",
              length ? (int)length : 64,
              length ? (const char *)message->payload.data : "the daemon gave no reason");
}

sward_status view_check(const view *view, sward_error *error)
{
    const double reach_m = 1e7;
    if (!(__builtin_fabs(view->x) <= reach_m && __builtin_fabs(view->z) <= reach_m))
        return failure(error, SWARD_INVALID, "the centre of a view must be within %g m of the origin",
                       reach_m);
    if (is_none(view->blades_radius_m) || is_none(view->ground_radius_m) || is_none(view->whole_radius_m))
        return failure(error, SWARD_INVALID, "the radius of a view must be a number");
    return SWARD_OK;
}
