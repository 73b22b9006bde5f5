/* The daemon's figures, in Prometheus' text format. */
#include "net/connection.h"

static void put_line(buffer *out, const char *format, ...) PRINTF_LIKE(2, 3);

static void put_line(buffer *out, const char *format, ...)
{
    char line[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    put_bytes(out, line, strlen(line));
    put_u8(out, '\n');
}

static void put_heading(buffer *out, const char *name, const char *help)
{
    put_line(out, "# HELP %s %s", name, help);
    put_line(out, "# TYPE %s %s", name, strstr(name, "_total") ? "counter" : "gauge");
}

/* A name has no backslash and no line break, so only its quotes need escaping. */
static void put_for_level(buffer *out, const char *name, const char *level, uint64_t value)
{
    char escaped[2 * NAME_SIZE], *at = escaped;
    for (; *level; *at++ = *level++)
        if (*level == '"')
            *at++ = '\\';
    *at = '\0';
    put_line(out, "%s{level=\"%s\"} %llu", name, escaped, (unsigned long long)value);
}

static void put_levels(buffer *out, const rooms *rooms, const caller *caller)
{
    static const struct {
        const char *name, *help;
    } figures[] = {{"sward_edits_total", "Edits applied to a level."},
                   {"sward_edits_unsaved", "Edits that are applied but not yet durable."},
                   {"sward_tile_bytes", "Heights and maps in memory."},
                   {"sward_level_damaged", "1 if a level cannot be loaded."}};
    for (size_t i = 0; i < COUNT_OF(figures); i++) {
        put_heading(out, figures[i].name, figures[i].help);
        list_for_each (link, &rooms->all) {
            const live_level *live = CONTAINER_OF(link, room, link)->live;
            const uint64_t values[COUNT_OF(figures)] = {
                live->sequence, live->sequence - live->durable_sequence, live->pool.resident_bytes,
                live->ending.status != SWARD_OK};
            if (caller_may_enter(caller, live->name))
                put_for_level(out, figures[i].name, live->name, values[i]);
        }
    }
}

static void put_answers(buffer *out, const listener *listener)
{
    static const char name[] = "sward_http_answers_total";
    put_heading(out, name, "HTTP answers, by status.");
    for (size_t status = 0; status < COUNT_OF(listener->answer_counts); status++)
        if (listener->answer_counts[status] > 0)
            put_line(out, "%s{status=\"%zu\"} %llu", name, status,
                     (unsigned long long)listener->answer_counts[status]);
}

static void put_daemon(buffer *out, const listener *listener)
{
    const swardd *swardd = listener->swardd;
    const keeper *keeper = &swardd->keeper;
    size_t websockets = 0, resident = 0;
    list_for_each (link, &listener->connections)
        websockets += CONTAINER_OF(link, connection, link)->peer != NULL;
    uv_resident_set_memory(&resident);
    const struct {
        const char *name, *help;
        double value;
    } figures[] = {
        {"sward_saving", "0 while edits cannot be saved.", !store_trouble(swardd->store)},
        {"sward_sockets", "Open connections.", (double)listener->socket_count},
        {"sward_sockets_refused_total", "Connections refused at a limit.", (double)listener->refused_sockets},
        {"sward_websockets", "Open websockets.", (double)websockets},
        {"sward_cache_bytes", "Placed chunks, patches and their inputs in memory.",
         (double)(swardd->bakery.results.bytes + swardd->bakery.inputs.bytes)},
        {"sward_bakes_total", "Bakes made.", (double)keeper->bakes_made},
        {"sward_bakes_failed_total", "Bakes that failed or were cancelled.", (double)keeper->bakes_failed},
        {"sward_bake_store_bytes", "Disk that bakes take.", (double)keeper->pack_bytes},
        {"sward_bake_budget_bytes", "Disk that bakes may take.", (double)keeper->vault.budget},
        {"sward_downloads", "Files of bakes being served.", (double)keeper->pace.open_count},
        {"sward_download_bytes_total", "Bytes of bakes served.", (double)keeper->served_bytes},
        {"process_resident_memory_bytes", "Resident memory.", (double)resident},
        {"process_cpu_seconds_total", "Processor time.", (double)clock() / CLOCKS_PER_SEC},
        {"process_start_time_seconds", "When the daemon started, since 1970.", (double)listener->started},
    };
    for (size_t i = 0; i < COUNT_OF(figures); i++) {
        put_heading(out, figures[i].name, figures[i].help);
        put_line(out, "%s %.15g", figures[i].name, figures[i].value);
    }
}

char *metrics_text(const listener *listener, const caller *caller)
{
    buffer out = {0};
    put_daemon(&out, listener);
    put_answers(&out, listener);
    put_levels(&out, &listener->swardd->rooms, caller);
    put_u8(&out, 0);
    if (out.failed)
        buffer_free(&out);
    return (char *)out.data;
}
