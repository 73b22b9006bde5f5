#include "net/certificate.h"

#include <errno.h>
#include <openssl/err.h>
#include <string.h>
#include <unistd.h>

static sward_status read_files(SSL_CTX *trial, const char *certificate, const char *key, sward_error *error)
{
    /* Given no passphrase, OpenSSL would ask for one on the terminal. */
    char no_passphrase[] = "";
    SSL_CTX_set_default_passwd_cb_userdata(trial, no_passphrase);
    const char *unreadable = access(certificate, R_OK) != 0 ? certificate
                             : access(key, R_OK) != 0       ? key
                                                            : NULL;
    if (unreadable)
        return failure(error, SWARD_IO, "cannot read %s: %s", unreadable, strerror(errno));
    if (SSL_CTX_use_certificate_chain_file(trial, certificate) != 1)
        return failure(error, SWARD_INVALID,
                       "--tls-cert %s is not a PEM certificate with a strong enough key", certificate);
    if (SSL_CTX_use_PrivateKey_file(trial, key, SSL_FILETYPE_PEM) != 1 ||
        SSL_CTX_check_private_key(trial) != 1)
        return failure(error, SWARD_INVALID, "--tls-key %s is not the key of %s, as PEM without a passphrase",
                       key, certificate);
    return SWARD_OK;
}

sward_status certificate_load(certificate *certificate, const char *chain, const char *key,
                              sward_error *error)
{
    SSL_CTX *trial = SSL_CTX_new(TLS_server_method());
    const sward_status status = trial ? read_files(trial, chain, key, error) : out_of_memory(error);
    SSL_CTX_free(status == SWARD_OK ? certificate->holder : trial);
    if (status == SWARD_OK)
        certificate->holder = trial;
    ERR_clear_error();
    return status;
}

void certificate_free(certificate *certificate)
{
    SSL_CTX_free(certificate->holder);
}

/* OpenSSL keeps a certificate for each kind of key, so without the clearing an RSA one would outlive its
 * elliptic successor. */
static int on_handshake(SSL *connection, void *context)
{
    SSL_CTX *holder = ((const certificate *)context)->holder;
    STACK_OF(X509) *chain = NULL;
    SSL_CTX_get0_chain_certs(holder, &chain);
    SSL_certs_clear(connection);
    return SSL_use_cert_and_key(connection, SSL_CTX_get0_certificate(holder), SSL_CTX_get0_privatekey(holder),
                                chain, 1);
}

void certificate_attach(certificate *certificate, SSL_CTX *server)
{
    SSL_CTX_set_cert_cb(server, on_handshake, certificate);
}
