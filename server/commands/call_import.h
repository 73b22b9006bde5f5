/* The state of a command that takes files or makes layers. Private to commands/. */
#ifndef SWARD_COMMANDS_CALL_IMPORT_H
#define SWARD_COMMANDS_CALL_IMPORT_H

#include "commands/call.h"
#include "imports/transfer.h"

typedef struct import {
    call *call;
    list files;       /* spool_files, which last as long as the call */
    spool_file *pack; /* the one to be stored next */
    transfer transfer;
    call_step *next;
    json_t *request, *report; /* the importer's */
    layer layers[SWARD_CHANNEL_COUNT];
    buffer attachments[SPECIES_ATTACHMENTS];
    json_t *queue; /* of requests for pages */
    call_step *after_queue;
    buffer paged; /* an attachment for each of those that has been run */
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

/* Starts the import's `request`, of `kind`, with the uploads that an argument lists, or else with `uploads`.
 */
sward_status call_request(call *call, const char *kind, const char *argument, sward_error *error);
sward_status call_request_for(call *call, const char *kind, const json_t *uploads, sward_error *error);

/* Copies an argument into the request if it is given: as it is, or as `count` numbers if that is not 0. */
sward_status call_forward(const call *call, const char *name, size_t count, sward_error *error);

/* Runs the importer and stores what it made. `next` then finds `report`, and `layers` or the
 * bytes in `transfer.result`. */
sward_status call_import(call *call, call_step *next, sward_error *error);

/* Puts `request`, which must be one that makes pages, in the queue. */
sward_status call_enqueue(call *call, sward_error *error);

/* Runs each request of the queue, if there is any. `next` then finds the last one's `layers`, and the pages
 * of each. */
sward_status call_import_queue(call *call, call_step *next, sward_error *error);

static inline attachment *call_pages(const call *call, size_t request)
{
    return ((attachment **)import_of(call)->paged.data)[request];
}

/* Describes the layers from `first` to before `end` as the importer takes them. NULL if memory ran out. */
json_t *layers_to_json(const surface *surface, sward_channel first, sward_channel end);

#endif
