/* An upload on its way into the spool. The writing is done off the loop. */
#ifndef SWARD_IMPORTS_UPLOAD_H
#define SWARD_IMPORTS_UPLOAD_H

#include "imports/spool.h"

typedef struct upload upload;

typedef struct upload_listener {
    /* The disk has caught up with the bytes given. */
    void (*drained)(void *context);

    /* Once, with the id to claim it by, or an error. The upload is then gone. */
    void (*finished)(void *context, const char *id, const sward_error *error);
    void *context;
} upload_listener;

/* The listener is never called from within the functions here. */
sward_status upload_start(spool *spool, uint64_t size, upload_listener listener, upload **started,
                          sward_error *error);

/* It finishes when `size` bytes have been added. Returns false if the caller should wait for `drained`. */
bool upload_add(upload *upload, span bytes);

/* The listener hears no more. */
void upload_abandon(upload *upload);

#endif
