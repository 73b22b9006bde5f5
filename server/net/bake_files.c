/* Serving the files of bakes, with ETag, If-None-Match, Range and If-Range. */
#include "net/connection.h"

#include <inttypes.h>

typedef struct byte_range {
    uint64_t from, to;
} byte_range;

static const char *take_number(const char *text, uint64_t *number)
{
    const size_t digits = strspn(text, "0123456789");
    if (digits > 0)
        *number = digits < 19 ? strtoull(text, NULL, 10) : UINT64_MAX / 2;
    return text + digits;
}

/* False unless `header` is one well-formed range: any other is to be ignored. The range is empty if it lies
 * past the end. */
static bool parse_range(const char *header, uint64_t size, byte_range *range)
{
    static const char unit[] = "bytes=";
    uint64_t first = UINT64_MAX, last = UINT64_MAX;
    if (strncmp(header, unit, strlen(unit)) != 0)
        return false;
    const char *dash = take_number(header + strlen(unit), &first);
    if (*dash != '-' || *take_number(dash + 1, &last) != '\0')
        return false;
    if (first == UINT64_MAX) {
        *range = (byte_range){last < size ? size - last : 0, size};
        return last != UINT64_MAX;
    }
    *range = (byte_range){first < size ? first : size, last < size ? last + 1 : size};
    return first <= last;
}

static void add_header(answer *answer, const char *format, ...) PRINTF_LIKE(2, 3);

static void add_header(answer *answer, const char *format, ...)
{
    const size_t used = strlen(answer->headers);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(answer->headers + used, sizeof answer->headers - used, format, arguments);
    va_end(arguments);
}

/* A shared cache may keep what a token fetched only for those who bring the same token. */
static void describe_file(connection *connection, const char *tag)
{
    hash128 id;
    char surface[NAME_SIZE];
    const char *name = connection->route.file.text;
    const bool json = strcmp(name, MANIFEST_NAME) == 0 || bake_name_split(name, METADATA_SUFFIX, surface);
    connection->answer.type = json ? "application/json" : "application/octet-stream";
    add_header(&connection->answer,
               "ETag: %s\r\nAccept-Ranges: bytes\r\nVary: Authorization\r\nCache-Control: %s\r\n", tag,
               hash_from_text(connection->route.bake, &id) ? "max-age=31536000, immutable" : "no-cache");
}

static void refuse_range(connection *connection, uint64_t size)
{
    sward_error error;
    error_set(&error, SWARD_INVALID, "the range starts past the end of %s, which has %" PRIu64 " bytes",
              connection->route.file.text, size);
    answer_error(connection, HTTP_STATUS_REQ_RANGE_NOT_SATISFIABLE, &error);
    add_header(&connection->answer, "Content-Range: bytes */%" PRIu64 "\r\n", size);
}

static void on_open(connection *connection)
{
    file_request *file = &connection->file;
    const download_facts facts = download_describe(file->download);
    char tag[40];
    snprintf(tag, sizeof tag, "\"%s\"", hash_to_text(facts.tag).digits);
    describe_file(connection, tag);
    if (strstr(file->if_none_match, tag) || strcmp(file->if_none_match, "*") == 0) {
        answer_start(connection, HTTP_STATUS_NOT_MODIFIED);
        return;
    }

    byte_range range;
    const bool partial = (!*file->if_range || strcmp(file->if_range, tag) == 0) &&
                         parse_range(file->range, facts.size, &range);
    if (!partial)
        range = (byte_range){0, facts.size};
    if (range.from == range.to) {
        refuse_range(connection, facts.size);
        return;
    }
    if (partial)
        add_header(&connection->answer, "Content-Range: bytes %" PRIu64 "-%" PRIu64 "/%" PRIu64 "\r\n",
                   range.from, range.to - 1, facts.size);
    file->next = range.from;
    file->status = partial ? HTTP_STATUS_PARTIAL_CONTENT : HTTP_STATUS_OK;
    connection->answer.left = range.to - range.from;
    if (connection->answer.headers_only)
        answer_start(connection, file->status);
    else
        file_request_read_on(connection);
}

void file_request_read_on(connection *connection)
{
    file_request *file = &connection->file;
    if (file->reading)
        return;
    file->reading = true;
    connection_expect_client(connection, false);
    download_read(file->download, file->next, file->next + connection->answer.left);
}

static void on_download(void *context, const sward_error *error)
{
    connection *connection = context;
    file_request *file = &connection->file;
    if (error && connection->answer.headers_sent) {
        /* All that can tell the client now is that the body falls short. */
        connection_drop(connection);
    } else if (error) {
        answer_error(connection, 0, error);
    } else if (!file->reading) {
        on_open(connection);
    } else {
        file->reading = false;
        connection->answer.ready = download_block(file->download);
        file->next += connection->answer.ready.size;
        answer_start(connection, file->status);
    }
}

static sward_status open_file(connection *connection, const char *bake, sward_error *error)
{
    return download_open(&connection->listener->swardd->keeper, connection->file.level, bake,
                         connection->route.file.text, on_download, connection, &connection->file.download,
                         error);
}

static void refuse_outdated(connection *connection, const verdict *verdict)
{
    json_t *body = error_to_json(&verdict->reason);
    json_object_update_new(body, json_pack("{ss ss}", "state", sward_bake_state_name(verdict->state),
                                           "message", verdict_message(verdict)));
    answer_json(connection, HTTP_STATUS_CONFLICT, body);
    json_decref(body);
}

static void on_standing(void *context, const standing *standing, const sward_error *error)
{
    connection *connection = context;
    sward_error own;
    connection->file.query = NULL;
    if (!error && standing->verdict.state != SWARD_BAKE_VALID)
        refuse_outdated(connection, &standing->verdict);
    else if (error || open_file(connection, hash_to_text(standing->id).digits, &own) != SWARD_OK)
        answer_error(connection, 0, error ? error : &own);
}

/* One that is too long matches nothing. */
static void copy_header(struct lws *socket, enum lws_token_indexes header, char *text, size_t capacity)
{
    if (lws_hdr_copy(socket, text, (int)capacity, header) < 0)
        snprintf(text, capacity, "?");
}

sward_status file_request_start(connection *connection, sward_error *error)
{
    swardd *swardd = connection->listener->swardd;
    file_request *file = &connection->file;
    room *room;
    TRY(rooms_find(&swardd->rooms, connection->route.level, &room, error));
    file->level = room->live->id;
    copy_header(connection->socket, WSI_TOKEN_HTTP_RANGE, file->range, sizeof file->range);
    copy_header(connection->socket, WSI_TOKEN_HTTP_IF_RANGE, file->if_range, sizeof file->if_range);
    copy_header(connection->socket, WSI_TOKEN_HTTP_IF_NONE_MATCH, file->if_none_match,
                sizeof file->if_none_match);
    connection_expect_client(connection, false);
    if (strcmp(connection->route.bake, LATEST_BAKE) == 0)
        return standing_ask(&swardd->keeper, room->live, on_standing, connection, &file->query, error);
    return open_file(connection, connection->route.bake, error);
}

void file_request_release(connection *connection)
{
    standing_abandon(connection->file.query);
    download_close(connection->file.download);
    connection->file = (file_request){0};
}
