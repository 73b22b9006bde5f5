/* The messages between a daemon and a replica. docs/protocol.md says what each means.
 *
 * A websocket message holds one or more of them, each a u8 type, a u32 length and its fields. */
#ifndef SWARD_WIRE_MESSAGE_H
#define SWARD_WIRE_MESSAGE_H

#include "base/text.h"
#include "placement/chunk.h"

#define PROTOCOL_VERSION 1
#define WEBSOCKET_PROTOCOL "sward"

/* Of a websocket message, from each side. */
#define CLIENT_MESSAGE_MAX_BYTES (4 << 20)
#define DAEMON_MESSAGE_MAX_BYTES (128 << 20)

/* Of the edit in a MESSAGE_INPUTS, expanded. */
#define INPUTS_MAX_BYTES (1 << 30)

/* Of a hello: the client wants a MESSAGE_PULSE this often. */
#define CAPABILITY_PULSE 1U
#define PULSE_MS 1000

/* Of a hello: the client answers each MESSAGE_MARK with a MESSAGE_RECEIPT. */
#define CAPABILITY_RECEIPTS 2U

/* The numbers never change. A receiver skips a type that it does not know from MESSAGE_OPTIONAL on. */
typedef enum message_type {
    MESSAGE_HELLO = 1,
    MESSAGE_VIEW = 2,
    MESSAGE_EDIT = 3,
    MESSAGE_RESEND = 4,
    MESSAGE_COMMAND = 5,
    MESSAGE_UPLOAD = 6,
    MESSAGE_HOLDINGS = 7,
    MESSAGE_PRESENCE = 8,
    MESSAGE_RECEIPT = 9,

    MESSAGE_WELCOME = 32,
    MESSAGE_INPUTS = 33,
    MESSAGE_PATCH = 34,
    MESSAGE_DROP = 35,
    MESSAGE_SYNCED = 36,
    MESSAGE_APPLIED = 37,
    MESSAGE_DURABLE = 38,
    MESSAGE_REFUSED = 39,
    MESSAGE_ERROR = 40,
    MESSAGE_REPLY = 41,
    MESSAGE_COLLEAGUES = 42,
    MESSAGE_LOCKS = 43,
    MESSAGE_PROGRESS = 44,
    MESSAGE_PULSE = 45,
    MESSAGE_MARK = 46,

    MESSAGE_OPTIONAL = 128
} message_type;

/* Where a client looks. A radius may be infinite, and a negative one asks for nothing. */
typedef struct view {
    double x, z;
    double blades_radius_m, ground_radius_m;
    double whole_radius_m; /* chunks beyond it come as prefixes */
    uint8_t derives;       /* 1 if the client places chunks itself */
} view;

/* Each type uses the members that its layout in message.c names; the rest are zero. */
typedef struct message {
    message_type type;
    uint16_t version;
    uint32_t capabilities;
    uint32_t attempt; /* how many connections the client has made before */
    hash128 identity; /* the client's, the daemon's epoch, or a chunk's input key */
    uint64_t sequence;
    uint64_t batch;
    uint64_t left; /* bytes of an upload, from this piece on */
    uint32_t view_number;
    view view;
    chunk_id chunk;
    uint8_t cut;
    uint8_t role;   /* a sward_role */
    uint8_t status; /* a sward_status */
    span payload;   /* an edit, a patch, a command, bytes of a file or UTF-8 text */
    size_t size;    /* of the whole message, once read */
} message;

void put_message(buffer *out, const message *message);

/* Reads the next message; the payload points into the reader's bytes. One that may be skipped comes back as
 * MESSAGE_OPTIONAL. */
sward_status take_message(reader *in, message *message, sward_error *error);

span span_of_text(const char *text);

/* Reads the status and text of MESSAGE_REFUSED or MESSAGE_ERROR. */
void message_to_error(const message *message, sward_error *error);

sward_status view_check(const view *view, sward_error *error);

#endif
