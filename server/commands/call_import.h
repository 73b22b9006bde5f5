/* The state of a command that takes files or makes layers. Private to commands/. */
#ifndef SWARD_COMMANDS_CALL_IMPORT_H
#define SWARD_COMMANDS_CALL_IMPORT_H

#include "commands/call.h"
#include "imports/transfer.h"

/* Four splat maps, and the packs of two tries at importing them. */
#define CALL_MAX_FILES 6

typedef struct import {
    call *call;
    spool_file *files[CALL_MAX_FILES];
    size_t file_count;
    transfer transfer;
    call_step *next;
    json_t *request, *report; /* the importer's */
    layer layers[SWARD_CHANNEL_COUNT];
    buffer attachments[SPECIES_ATTACHMENTS];
    bool imported_again;
    hash128 revision;
    buffer description; /* of a level to import, and that level */
    level *imported;
} import;

/* Makes an empty import the call's state. All else here needs that. */
sward_status call_begin_import(call *call, sward_error *error);

static inline import *import_of(const call *call)
{
    return call->state;
}

static inline call *call_of_transfer(transfer *transfer)
{
    return CONTAINER_OF(transfer, import, transfer)->call;
}

/* Claims the upload that a {"upload", "name"} object names. */
sward_status call_claim(call *call, const json_t *upload, spool_file **file, sward_error *error);

/* A spooled file that lasts as long as the call. */
sward_status call_scratch_file(call *call, spool_file **file, sward_error *error);

/* Starts the import's `request`, of `kind`, with the uploads that an argument lists. */
sward_status call_request(call *call, const char *kind, const char *argument, sward_error *error);

/* Copies an argument into the request if it is given: as it is, or as `count` numbers if that is not 0. */
sward_status call_forward(const call *call, const char *name, size_t count, sward_error *error);

/* Runs the importer and stores what it made. `next` then finds `report`, and `layers` or the
 * bytes in `transfer.result`. */
sward_status call_import(call *call, call_step *next, sward_error *error);

#endif
