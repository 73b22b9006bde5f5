#include "apps/cli/http.h"

#include "apps/cli/progress.h"
#include "files/files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define PIPED_MAX_BYTES ((size_t)2 << 30)

typedef struct exchange {
    const invocation *call;
    route_path path;
    span body;
    FILE *file; /* in place of `body`, whose size it has */
    bool is_upload;
    progress progress;
    json_t *ticket; /* by which to ask how far a command is; NULL if it does not say */
    buffer answer;
} exchange;

static size_t on_answer(char *bytes, size_t size, size_t count, void *answer)
{
    put_bytes(answer, bytes, size * count);
    return ((buffer *)answer)->failed ? 0 : size * count;
}

static void show_command_progress(exchange *running)
{
    json_t *reply = NULL;
    json_t *question = running->ticket ? json_pack("{sO}", "ticket", running->ticket) : NULL;
    if (question)
        http_command(running->call, "progress", question, &reply, NULL);
    progress_show(&running->progress, json_number_value(json_object_get(reply, "done")),
                  json_number_value(json_object_get(reply, "total")));
    json_decref(question);
    json_decref(reply);
}

static int on_progress(void *context, curl_off_t to_receive, curl_off_t received, curl_off_t to_send,
                       curl_off_t sent)
{
    (void)to_receive;
    (void)received;
    exchange *exchange = context;
    if (exchange->is_upload)
        progress_show(&exchange->progress, (double)sent, (double)to_send);
    else if (progress_is_due(&exchange->progress))
        show_command_progress(exchange);
    return 0;
}

url http_url(const invocation *call, const route_path *path)
{
    url whole;
    snprintf(whole.text, sizeof whole.text, "%s://%s%s", call->server.secure ? "https" : "http",
             call->server.authority, path->text);
    return whole;
}

static void configure(CURL *curl, exchange *exchange)
{
    const url url = http_url(exchange->call, &exchange->path);
    curl_easy_setopt(curl, CURLOPT_URL, url.text);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, on_answer);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, &exchange->answer);
    curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, on_progress);
    curl_easy_setopt(curl, CURLOPT_XFERINFODATA, exchange);
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, (long)!exchange->progress.label);
    if (!exchange->file && !exchange->body.data)
        return;
    curl_easy_setopt(curl, CURLOPT_POST, 1L);
    curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)exchange->body.size);
    curl_easy_setopt(curl, CURLOPT_UPLOAD_BUFFERSIZE, 256L << 10);
    if (exchange->file)
        curl_easy_setopt(curl, CURLOPT_READDATA, exchange->file);
    else
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, exchange->body.data);
}

static sward_status read_answer(const exchange *exchange, long http_status, json_t **reply,
                                sward_error *error)
{
    const bool parsed = json_parse(buffer_span(&exchange->answer), "", reply, NULL) == SWARD_OK;
    if (parsed && http_status == 200 && json_is_object(*reply))
        return SWARD_OK;
    sward_status status = parsed ? error_from_json(*reply, error) : SWARD_OK;
    if (status == SWARD_OK)
        status = failure(error, SWARD_NETWORK, "%s answered HTTP %ld, and not as swardd would",
                         exchange->call->server.authority, http_status);
    json_decref(*reply);
    *reply = NULL;
    return status;
}

static sward_status perform(exchange *exchange, json_t **reply, sward_error *error)
{
    CURL *curl = curl_handle_for(exchange->call->token, exchange->call->ca_file);
    if (!curl)
        return out_of_memory(error);
    struct curl_slist *headers =
        curl_slist_append(NULL, exchange->is_upload ? "Content-Type: application/octet-stream"
                                                    : "Content-Type: application/json");
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
    configure(curl, exchange);
    const CURLcode result = curl_easy_perform(curl);
    long http_status = 0;
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &http_status);
    curl_easy_cleanup(curl);
    curl_slist_free_all(headers);
    progress_end(&exchange->progress);

    const sward_status status = result == CURLE_OK
                                    ? read_answer(exchange, http_status, reply, error)
                                    : curl_failure(result, exchange->call->server.authority, error);
    buffer_free(&exchange->answer);
    return status;
}

sward_status http_command(const invocation *call, const char *name, json_t *arguments, json_t **reply,
                          sward_error *error)
{
    exchange exchange = {.call = call, .path = {"/v1/levels"}};
    if (strcmp(name, "level.list") == 0)
        return perform(&exchange, reply, error);

    char rest[64];
    snprintf(rest, sizeof rest, "/commands/%s", name);
    if (*call->level)
        TRY(level_route(call->level, rest, &exchange.path, error));
    else
        snprintf(exchange.path.text, sizeof exchange.path.text, "/v1%s", rest);
    if (strcmp(name, "progress") != 0) {
        exchange.progress = progress_start(call->command->name);
        exchange.ticket = json_object_get(arguments, "ticket");
    }
    char *text = json_object_set_new(arguments, "as", json_string(call->artist)) == 0
                     ? json_dumps(arguments, JSON_COMPACT)
                     : NULL;
    if (!text)
        return out_of_memory(error);
    exchange.body = (span){(const uint8_t *)text, strlen(text)};
    const sward_status status = perform(&exchange, reply, error);
    free(text);
    return status;
}

static sward_status send_upload(const invocation *call, span bytes, FILE *file, json_t **upload,
                                sward_error *error)
{
    exchange exchange = {.call = call,
                         .body = bytes,
                         .file = file,
                         .is_upload = true,
                         .progress = progress_start("uploading")};
    TRY(level_route(call->level, "/uploads", &exchange.path, error));
    return perform(&exchange, upload, error);
}

sward_status http_upload_bytes(const invocation *call, span bytes, json_t **upload, sward_error *error)
{
    return send_upload(call, (span){bytes.size ? bytes.data : (const uint8_t *)"", bytes.size}, NULL, upload,
                       error);
}

sward_status http_upload_file(const invocation *call, const char *path, json_t **upload, sward_error *error)
{
    struct stat facts;
    if (stat(path, &facts) != 0 || !S_ISREG(facts.st_mode)) {
        /* A pipe does not say how long it is, and a missing file gets its error here. */
        buffer bytes = {0};
        sward_status status = file_read(path, PIPED_MAX_BYTES, &bytes, error);
        if (status == SWARD_OK)
            status = http_upload_bytes(call, buffer_span(&bytes), upload, error);
        buffer_free(&bytes);
        return status;
    }
    FILE *file = fopen(path, "rb");
    if (!file)
        return failure(error, SWARD_IO, "cannot read %s: %s", path, strerror(errno));
    const sward_status status = send_upload(call, (span){NULL, (size_t)facts.st_size}, file, upload, error);
    fclose(file);
    return status;
}
