#include "download/transfer.h"

#include "document/json.h"

#include <inttypes.h>
#include <string.h>

#define CONNECT_SECONDS 10L
#define STALL_SECONDS 60L
#define REFUSAL_MAX_BYTES 65536
#define MIRROR_ADVICE "; a mirror has only what \"sward publish\" wrote to it"

url url_with(const char *base, const char *name)
{
    url made;
    char *escaped = curl_easy_escape(NULL, name, 0);
    snprintf(made.text, sizeof made.text, "%s%s", base, escaped ? escaped : "");
    curl_free(escaped);
    return made;
}

CURL *curl_handle_for(const char *token, const char *ca_file)
{
    CURL *curl = curl_easy_init();
    if (!curl)
        return NULL;
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(curl, CURLOPT_PROXY, ""); /* as for the websocket */
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, CONNECT_SECONDS);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    if (token) {
        curl_easy_setopt(curl, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
        curl_easy_setopt(curl, CURLOPT_XOAUTH2_BEARER, token);
    }
    if (ca_file) {
        curl_easy_setopt(curl, CURLOPT_CAINFO, ca_file);
        curl_easy_setopt(curl, CURLOPT_CAPATH, NULL);
    }
    return curl;
}

sward_status curl_failure(CURLcode result, const char *server, sward_error *error)
{
    switch (result) {
    case CURLE_COULDNT_CONNECT:
        return failure(
            error, SWARD_NETWORK,
            "cannot connect to %s; is swardd running there? --server or SWARD_SERVER names another", server);
    case CURLE_PEER_FAILED_VERIFICATION:
        return failure(error, SWARD_NETWORK,
                       "the certificate of %s is not trusted, or is for another host; --ca-file or "
                       "SWARD_CA_FILE names the authority that signed it",
                       server);
    case CURLE_SSL_CACERT_BADFILE:
        return failure(error, SWARD_INVALID,
                       "the --ca-file or SWARD_CA_FILE is not a readable PEM certificate");
    default:
        return failure(error, SWARD_NETWORK, "no whole answer from %s: %s", server,
                       curl_easy_strerror(result));
    }
}

sward_status transfer_open(transfer *transfer, const char *token, const char *ca_file, sward_error *error)
{
    *transfer = (struct transfer){.curl = curl_handle_for(token, ca_file)};
    if (!transfer->curl)
        return out_of_memory(error);
    curl_easy_setopt(transfer->curl, CURLOPT_PROTOCOLS_STR, "http,https,file");
    curl_easy_setopt(transfer->curl, CURLOPT_BUFFERSIZE, 512L << 10);
    curl_easy_setopt(transfer->curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(transfer->curl, CURLOPT_LOW_SPEED_TIME, STALL_SECONDS);
    return SWARD_OK;
}

void transfer_close(transfer *transfer)
{
    curl_easy_cleanup(transfer->curl);
    buffer_free(&transfer->refusal);
}

typedef struct receiving {
    transfer *transfer;
    uint64_t skip; /* of a whole file, if that is what comes */
    uint64_t left;
    bool is_file, overran;
    transfer_sink *sink;
    void *context;
    sward_error fault; /* of the sink */
} receiving;

static long http_status(const transfer *transfer)
{
    long status = 0;
    curl_easy_getinfo(transfer->curl, CURLINFO_RESPONSE_CODE, &status);
    return status;
}

static uint64_t at_most(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static size_t on_bytes(char *bytes, size_t size, size_t count, void *context)
{
    receiving *receiving = context;
    transfer *transfer = receiving->transfer;
    const long status = receiving->is_file ? 206 : http_status(transfer);
    if (status != 200 && status != 206) {
        put_bytes(&transfer->refusal, bytes, size * count);
        return transfer->refusal.size <= REFUSAL_MAX_BYTES ? size * count : 0;
    }
    transfer->bytes_downloaded += size * count;
    reader in = reader_of((span){(const uint8_t *)bytes, size * count});
    if (status == 200)
        receiving->skip -= take_bytes(&in, (size_t)at_most(receiving->skip, in.left)).size;
    const span wanted = take_bytes(&in, (size_t)at_most(receiving->left, in.left));
    receiving->left -= wanted.size;
    receiving->overran = in.left > 0;
    return receiving->sink(receiving->context, wanted, &receiving->fault) == SWARD_OK && !receiving->overran
               ? size * count
               : 0;
}

static bool is_file(const url *url)
{
    return strncmp(url->text, FILE_SCHEME, strlen(FILE_SCHEME)) == 0;
}

/* HOST:PORT, which unlike the rest of a URL holds no secret. */
static url server_of(const url *of)
{
    if (is_file(of))
        return (url){"the mirror"};
    const char *scheme_end = strstr(of->text, "://");
    const char *host = scheme_end ? scheme_end + 3 : of->text;
    if (strcspn(host, "@") < strcspn(host, "/?"))
        host += strcspn(host, "@") + 1;
    url server;
    snprintf(server.text, sizeof server.text, "%.*s", (int)strcspn(host, "/?"), host);
    return server;
}

/* Without the scheme, the server, and any password. */
static const char *path_of(const url *url)
{
    const char *path = strchr(strstr(url->text, "://") + 3, '/');
    return path ? path : "/";
}

static sward_status refused(const transfer *transfer, const url *url, sward_error *error)
{
    json_t *body = NULL;
    json_parse(buffer_span(&transfer->refusal), "", &body, NULL);
    const sward_status status = error_from_json(body, error);
    json_decref(body);
    TRY(status);
    const long answer = http_status(transfer);
    return failure(error, answer == 404 ? SWARD_NOT_FOUND : SWARD_NETWORK,
                   "%s answered HTTP %ld when asked for %.300s%s", server_of(url).text, answer, path_of(url),
                   answer == 404 ? MIRROR_ADVICE : "");
}

static sward_status get(receiving *receiving, const url *url, const char *range, sward_error *error)
{
    transfer *transfer = receiving->transfer;
    receiving->is_file = is_file(url);
    buffer_clear(&transfer->refusal);
    curl_easy_setopt(transfer->curl, CURLOPT_URL, url->text);
    curl_easy_setopt(transfer->curl, CURLOPT_RANGE, range);
    curl_easy_setopt(transfer->curl, CURLOPT_WRITEFUNCTION, on_bytes);
    curl_easy_setopt(transfer->curl, CURLOPT_WRITEDATA, receiving);
    const CURLcode result = curl_easy_perform(transfer->curl);
    TRY(error_pass_on(&receiving->fault, error));
    if (result == CURLE_FILE_COULDNT_READ_FILE)
        return failure(error, SWARD_NOT_FOUND, "cannot read %.400s" MIRROR_ADVICE, path_of(url));
    if (http_status(transfer) >= 300)
        return refused(transfer, url, error);
    return result == CURLE_OK || receiving->overran ? SWARD_OK
                                                    : curl_failure(result, server_of(url).text, error);
}

sward_status transfer_append(void *context, span bytes, sward_error *error)
{
    put_bytes(context, bytes.data, bytes.size);
    return ((buffer *)context)->failed ? out_of_memory(error) : SWARD_OK;
}

sward_status transfer_whole(transfer *transfer, const url *url, size_t limit, buffer *bytes,
                            sward_error *error)
{
    buffer_clear(bytes);
    receiving receiving = {.transfer = transfer, .left = limit, .sink = transfer_append, .context = bytes};
    TRY(get(&receiving, url, NULL, error));
    return receiving.overran
               ? failure(error, SWARD_TOO_LARGE, "%s sent more than the %zu bytes that were expected",
                         server_of(url).text, limit)
               : SWARD_OK;
}

sward_status transfer_range(transfer *transfer, const url *url, uint64_t offset, uint64_t size,
                            transfer_sink *sink, void *context, sward_error *error)
{
    if (size == 0)
        return SWARD_OK;
    char range[48];
    snprintf(range, sizeof range, "%" PRIu64 "-%" PRIu64, offset, offset + size - 1);
    receiving receiving = {
        .transfer = transfer, .skip = offset, .left = size, .sink = sink, .context = context};
    TRY(get(&receiving, url, range, error));
    return receiving.left == 0
               ? SWARD_OK
               : failure(error, SWARD_CORRUPT, "the file that %s has is cut short", server_of(url).text);
}
