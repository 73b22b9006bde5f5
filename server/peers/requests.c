#include "peers/requests.h"

#include "imports/upload.h"

#include <stdlib.h>

#define MOST_PENDING 64

typedef struct request {
    list link;
    requests *requests;
    uint64_t batch;
    call *call;
    upload *upload;
} request;

void requests_init(requests *requests, swardd *swardd)
{
    *requests = (struct requests){.answered = requests->answered, .swardd = swardd};
    list_init(&requests->pending);
}

void requests_abandon(requests *requests)
{
    while (!list_is_empty(&requests->pending)) {
        request *next = CONTAINER_OF(list_pop(&requests->pending), request, link);
        if (next->call)
            command_abandon(next->call);
        if (next->upload)
            upload_abandon(next->upload);
        free(next);
    }
    requests_init(requests, requests->swardd);
}

bool requests_are_full(const requests *requests)
{
    return requests->count >= MOST_PENDING || requests->backed_up;
}

static request *request_new(requests *requests, uint64_t batch)
{
    request *made = malloc(sizeof *made);
    if (!made)
        return NULL;
    *made = (request){.requests = requests, .batch = batch};
    list_init(&made->link);
    list_append(&requests->pending, &made->link);
    requests->count++;
    return made;
}

static void on_answered(void *context, const json_t *reply, const sward_error *error)
{
    request *done = context;
    requests *requests = done->requests;
    char *text = error ? NULL : json_text(reply, JSON_COMPACT);
    const sward_error refusal =
        error ? *error : (sward_error){SWARD_NO_MEMORY, "it was done, but there is no memory for the reply"};
    const message answer = {.type = text ? MESSAGE_REPLY : MESSAGE_REFUSED,
                            .batch = done->batch,
                            .status = (uint8_t)refusal.status,
                            .payload = span_of_text(text ? text : refusal.message)};
    if (requests->receiving == done) {
        requests->receiving = NULL;
        requests->backed_up = false;
    }
    if (requests->editing == done)
        requests->editing = NULL;
    list_remove(&done->link);
    requests->count--;
    free(done);
    /* What a stopping daemon drops is not refused: its client brings it to the next. */
    requests->answered(requests, error && error->status == SWARD_NETWORK ? NULL : &answer);
    free(text);
}

sward_status requests_take_command(requests *requests, command_request asked, span payload,
                                   sward_error *error)
{
    char name[NAME_SIZE];
    reader in = reader_of(payload);
    take_text(&in, name, sizeof name);
    if (in.failed)
        return failure(error, SWARD_MALFORMED, "the name of a command is cut short or too long");
    request *made = request_new(requests, asked.batch);
    if (!made)
        return out_of_memory(error);

    json_t *arguments;
    sward_error refusal;
    if (json_parse(take_rest(&in), "the request", &arguments, &refusal) != SWARD_OK) {
        on_answered(made, NULL, &refusal);
        return SWARD_OK;
    }
    requests->editing = command_edits(name) ? made : NULL;
    asked.name = name;
    asked.arguments = arguments;
    command_start(requests->swardd, &asked, on_answered, made, &made->call);
    json_decref(arguments);
    return SWARD_OK;
}

static void on_drained(void *context)
{
    const request *uploading = context;
    requests *requests = uploading->requests;
    requests->backed_up &= requests->receiving != uploading;
    requests->answered(requests, NULL);
}

static void on_uploaded(void *request, const char *id, const sward_error *error)
{
    json_t *reply = json_pack("{ss}", "upload", id);
    on_answered(request, reply, error);
    json_decref(reply);
}

sward_status requests_take_upload(requests *requests, const caller *caller, const message *message,
                                  sward_error *error)
{
    const bool first = requests->upload_left == 0;
    if (message->payload.size > message->left ||
        (!first && (message->batch != requests->upload_batch || message->left != requests->upload_left)))
        return failure(error, SWARD_MALFORMED, "the pieces of an upload do not add up");
    requests->upload_batch = message->batch;
    requests->upload_left = message->left - message->payload.size;
    if (first) {
        request *made = requests->receiving = request_new(requests, message->batch);
        sward_error refusal;
        if (!made)
            return out_of_memory(error);
        if (caller_require(caller, ROLE_PAINTER, "upload files", &refusal) != SWARD_OK ||
            upload_start(&requests->swardd->spool, message->left,
                         (upload_listener){on_drained, on_uploaded, made}, &made->upload,
                         &refusal) != SWARD_OK)
            on_answered(made, NULL, &refusal);
    }
    if (requests->receiving && message->payload.size > 0)
        requests->backed_up = !upload_add(requests->receiving->upload, message->payload);
    return SWARD_OK;
}
