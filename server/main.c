/* swardd: starting, running and stopping. */
#include "demo/demo.h"
#include "loop/log.h"
#include "net/listener.h"
#include "options.h"
#include "swardd.h"
#include "upkeep/upkeep.h"

#include <malloc.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/signalfd.h>
#include <unistd.h>

#define EXIT_USAGE 2

typedef struct program {
    swardd swardd;
    listener *listener;
    int signal_file;
    uv_poll_t signals;
    const options *options;
    bool on_terminal, rooms_loaded, stopping;
} program;

/* Takes away everything that keeps the loop running, except the work that must still be saved. */
static void begin_stopping(program *program)
{
    if (program->stopping)
        return;
    program->stopping = true;
    swardd *swardd = &program->swardd;
    const sward_error reason = {SWARD_NETWORK, "the daemon is shutting down"};
    if (program->rooms_loaded) {
        keeper_wind_down(&swardd->keeper);
        importers_cancel(&swardd->importers, &reason);
        rooms_close(&swardd->rooms, &reason);
        store_stop_retrying(swardd->store);
    }
    gate_wind_down(&swardd->gate);
    listener_close(program->listener);
}

static void renew_certificate(const program *program)
{
    sward_error error;
    if (listener_renew_certificate(program->listener, &error) == SWARD_OK)
        log_info("read the certificate %s again", program->options->tls_cert);
    else
        log_error("the earlier certificate stays in use: %s", error.message);
}

/* SIGHUP is also how a terminal says that it has been closed. */
static void on_signal(program *program, uint32_t number)
{
    if (number == SIGHUP && *program->options->tls_cert && !program->stopping) {
        renew_certificate(program);
    } else if (number != SIGHUP || program->on_terminal) {
        log_info("stopping on %s", number == SIGINT ? "SIGINT" : number == SIGHUP ? "SIGHUP" : "SIGTERM");
        begin_stopping(program);
    }
}

static void read_signals(uv_poll_t *signals, int status, int events)
{
    (void)status;
    (void)events;
    program *program = CONTAINER_OF(signals, struct program, signals);
    struct signalfd_siginfo signal;
    while (read(program->signal_file, &signal, sizeof signal) == sizeof signal)
        on_signal(program, signal.ssi_signo);
}

/* They are blocked before there is another thread, and so wait in the kernel until the loop reads them. With
 * a handler, ThreadSanitizer 14 loses one that comes as a thread makes its first blocking call. */
static bool catch_signals(program *program)
{
    sigset_t caught;
    sigemptyset(&caught);
    sigaddset(&caught, SIGTERM);
    sigaddset(&caught, SIGINT);
    sigaddset(&caught, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &caught, NULL);
    program->signal_file = signalfd(-1, &caught, SFD_NONBLOCK | SFD_CLOEXEC);
    if (program->signal_file < 0 ||
        uv_poll_init(&program->swardd.loop, &program->signals, program->signal_file) != 0)
        return false;
    uv_unref((uv_handle_t *)&program->signals);
    return uv_poll_start(&program->signals, UV_READABLE, read_signals) == 0;
}

static sward_status open_gate(swardd *swardd, const options *options, const listen_address *address,
                              sward_error *error)
{
    gate *gate = &swardd->gate;
    const bool loopback = host_is_loopback(address->host);
    TRY(gate_open(gate, &swardd->clock, options->data, error));
    gate->exposed = !loopback || *options->public_url;
    if (gate->exposed && gate->roster.valid_count == 0)
        return failure(
            error, SWARD_FORBIDDEN,
            "%s lets other machines in, and that needs tokens; make the first with \"swardd token create "
            "NAME --data %s\"",
            loopback ? "--public-url" : address->host, options->data);
    if (!loopback && !*options->tls_cert)
        log_info("tokens and levels cross the network in the clear; pass --tls-cert and --tls-key");
    return SWARD_OK;
}

static sward_status open_port(program *program, const options *options, const listen_address *address,
                              sward_error *error)
{
    const bool secure = *options->tls_cert;
    const listener_settings settings = {.address = *address,
                                        .certificate = secure ? options->tls_cert : NULL,
                                        .key = secure ? options->tls_key : NULL,
                                        .painter = options->painter,
                                        .most_sockets = options->connections,
                                        .most_sockets_each = options->address_connections,
                                        .requests_per_second = options->request_rate,
                                        .patience_seconds = options->patience_seconds};
    char url[URL_SIZE];
    TRY(listener_open(&program->swardd, &settings, &program->listener, error));
    listen_address_url(listener_address(program->listener), secure, true, url, sizeof url);
    gate_watch(&program->swardd.gate, *options->public_url ? options->public_url : url);
    return SWARD_OK;
}

static sward_status start(program *program, const options *options, sward_error *error)
{
    swardd *swardd = &program->swardd;
    const kernel *kernel;
    listen_address address;
    sward_error cause;
    if (kernel_choose(getenv("SWARD_ISA"), &kernel, &cause) != SWARD_OK)
        return failure(error, cause.status, "SWARD_ISA: %s", cause.message);
    TRY(listen_address_parse(options->listen, &address, error));
    if (getentropy(&swardd->peers.epoch, sizeof swardd->peers.epoch) != 0)
        return failure(error, SWARD_IO, "the system gave no random bytes");

    TRY(data_refuse_orphaned_bakes(options->data, error));
    TRY(store_open(&swardd->loop, &swardd->clock, options->data, &level_schema, &swardd->store, error));
    TRY(open_gate(swardd, options, &address, error));
    TRY(spool_open(&swardd->spool, &swardd->loop, options->data, error));
    TRY(importers_init(&swardd->importers, &swardd->clock, (uint64_t)options->import_mb << 20,
                       options->import_seconds, error));
    TRY(bakery_start(&swardd->bakery, &swardd->loop, kernel, options->threads,
                     (size_t)options->cache_mb << 20, error));
    TRY(keeper_open(&swardd->keeper, &swardd->clock, options->data, (uint64_t)options->bake_mb << 20,
                    (uint64_t)options->download_mb << 20, error));
    const level_services services = {.store = swardd->store,
                                     .clock = &swardd->clock,
                                     .tile_bytes = (size_t)options->tile_mb << 20,
                                     .history_depth = options->history};
    program->rooms_loaded = true;
    TRY(rooms_load(&swardd->rooms, services, &swardd->bakery, error));
    swardd->rooms.roster = &swardd->gate.roster;
    TRY(rooms_start_baking(&swardd->rooms, &swardd->keeper, error));
    TRY(open_port(program, options, &address, error));
    if (options->demo)
        TRY(demo_create(&swardd->rooms, error));

    log_info("swardd %s has %zu levels in %s, and places with %u workers on %s", SWARD_VERSION,
             swardd->rooms.services.open_count, options->data, options->threads, kernel_name(kernel));
    char url[URL_SIZE];
    listen_address_url(listener_address(program->listener), *options->tls_cert, false, url, sizeof url);
    printf("listening on %s\n", url);
    fflush(stdout);
    return SWARD_OK;
}

/* Returns whether everything was saved. */
static bool finish(program *program)
{
    swardd *swardd = &program->swardd;
    if (program->rooms_loaded)
        spool_clear(&swardd->spool);
    const sward_error *trouble = swardd->store ? store_trouble(swardd->store) : NULL;
    const bool saved = !trouble;
    if (trouble)
        log_error("edits that were not yet durable are lost: %s", trouble->message);

    gate_close(&swardd->gate);
    keeper_close(&swardd->keeper);
    bakery_stop(&swardd->bakery);
    store_close(swardd->store);
    alarm_clock_close(&swardd->clock);
    uv_close((uv_handle_t *)&program->signals, NULL);
    close(program->signal_file);
    uv_run(&swardd->loop, UV_RUN_DEFAULT);
    listener_free(program->listener);
    peer_commons_free(&swardd->peers);
    if (uv_loop_close(&swardd->loop) != 0)
        log_error("the loop was not empty at the end");
    return saved;
}

static int serve(program *program)
{
    swardd *swardd = &program->swardd;
    if (uv_loop_init(&swardd->loop) != 0 || !catch_signals(program)) {
        log_error("cannot make an event loop");
        return EXIT_FAILURE;
    }
    alarm_clock_init(&swardd->clock, &swardd->loop);
    list_init(&swardd->calls);
    swardd->peers.swardd = swardd;

    sward_error error;
    const bool started = start(program, program->options, &error) == SWARD_OK;
    if (!started) {
        log_error("%s", error.message);
        begin_stopping(program);
    }
    uv_run(&swardd->loop, UV_RUN_DEFAULT);
    return finish(program) && started ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int argc, char **argv)
{
    options options;
    sward_error error;
    if (options_parse(argc - 1, argv + 1, &options, &error) != SWARD_OK) {
        fprintf(stderr, "swardd: %s\nSee \"swardd --help\".\n", error.message);
        return EXIT_USAGE;
    }
    if (options.help || options.version) {
        if (options.help)
            options_print_help(stdout);
        else
            puts("swardd " SWARD_VERSION);
        return EXIT_SUCCESS;
    }

    /* Both would end the process where an error code is wanted. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    if (options.chore && options.chore(&options, &error) != SWARD_OK) {
        fflush(stdout);
        fprintf(stderr, "swardd: %s\n", error.message);
        return EXIT_FAILURE;
    }
    if (options.chore)
        return EXIT_SUCCESS;

    /* Chunks are large and short-lived. Left to itself, malloc would hand each back to the system, and fault
     * in the next one page by page. */
    mallopt(M_MMAP_THRESHOLD, 16 << 20);
    mallopt(M_TRIM_THRESHOLD, 32 << 20);

    program program = {.options = &options, .on_terminal = isatty(STDOUT_FILENO)};
    return serve(&program);
}
