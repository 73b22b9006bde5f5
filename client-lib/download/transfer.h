/* Plain GETs over one kept connection, through libcurl; or reads of a file:// URL. */
#ifndef SWARD_DOWNLOAD_TRANSFER_H
#define SWARD_DOWNLOAD_TRANSFER_H

#include "base/bytes.h"
#include "base/error.h"

#include <curl/curl.h>

#define FILE_SCHEME "file://"

typedef struct url {
    char text[4096];
} url;

/* `base`, and then `name` escaped. */
url url_with(const char *base, const char *name);

/* A handle that sends the token and verifies certificates, for any request. Either may be NULL. NULL if
 * memory ran out. */
CURL *curl_handle_for(const char *token, const char *ca_file);

/* Says why a request to `server` got no whole answer. */
sward_status curl_failure(CURLcode result, const char *server, sward_error *error);

typedef struct transfer {
    CURL *curl;
    uint64_t bytes_downloaded;
    buffer refusal; /* the body of the last answer, if it was an error */
} transfer;

sward_status transfer_open(transfer *transfer, const char *token, const char *ca_file, sward_error *error);
void transfer_close(transfer *transfer);

/* Replaces what `bytes` holds with a file of at most `limit` bytes. */
sward_status transfer_whole(transfer *transfer, const url *url, size_t limit, buffer *bytes,
                            sward_error *error);

typedef sward_status transfer_sink(void *context, span bytes, sward_error *error);

/* Hands over exactly `size` bytes of a file, in order, even if the server ignores ranges. */
sward_status transfer_range(transfer *transfer, const url *url, uint64_t offset, uint64_t size,
                            transfer_sink *sink, void *context, sward_error *error);

/* A sink for a buffer. */
transfer_sink transfer_append;

#endif
