/* The daemon's TLS certificate, which can be replaced while it serves. */
#ifndef SWARD_NET_CERTIFICATE_H
#define SWARD_NET_CERTIFICATE_H

#include "base/error.h"

#include <openssl/ssl.h>

/* Zeroed is none. */
typedef struct certificate {
    SSL_CTX *holder; /* of it, its chain and its key; no connection is made from this */
} certificate;

/* Keeps the one that it has, unless both files are PEM and belong together. */
sward_status certificate_load(certificate *certificate, const char *chain, const char *key,
                              sward_error *error);
void certificate_free(certificate *certificate);

/* From now on, each handshake of `server` shows the one that is loaded by then. */
void certificate_attach(certificate *certificate, SSL_CTX *server);

#endif
