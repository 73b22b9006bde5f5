#include "importer/caps.h"

#include "document/json.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

/* These sanitizers reserve terabytes of address space, and tell more about a crash than we can. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define SANITIZED 1
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define SANITIZED 1
#endif
#endif
#ifndef SANITIZED
#define SANITIZED 0
#endif

/* An answer made beforehand, since a signal handler can do no more than write one. */
typedef struct last_words {
    char text[2 * sizeof(sward_error) + 64];
    size_t size;
} last_words;

static last_words out_of_time, crashed;

static void prepare(last_words *words, const sward_error *error)
{
    json_t *answer = error_to_json(error);
    words->size = json_dumpb(answer, words->text, sizeof words->text - 1, 0);
    words->text[words->size++] = '\n';
    json_decref(answer);
}

static void say_last_words(int signal_number)
{
    const last_words *words = signal_number == SIGXCPU ? &out_of_time : &crashed;
    (void)!write(STDOUT_FILENO, words->text, words->size);
    _exit(EXIT_FAILURE);
}

static void catch_signals(const import_request *request)
{
    const char *name = request->file_count > 0 ? request->files[0].name : "the mesh";
    const char *others = request->kind == IMPORT_GROUND && request->file_count > 1 ? " and the others" : "";
    sward_error error;
    error_set(&error, SWARD_TOO_LARGE,
              "%.160s%s: importing took more than the %" PRIu64 " s that the daemon allows; %s", name, others,
              request->seconds, import_request_advice(request));
    prepare(&out_of_time, &error);
    error_set(&error, SWARD_MALFORMED,
              "%.160s%s: the decoder crashed, so the file is probably damaged; export it again", name,
              others);
    prepare(&crashed, &error);

    static const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
    struct sigaction action = {.sa_handler = say_last_words};
    sigfillset(&action.sa_mask);
    sigaction(SIGXCPU, &action, NULL);
    sigaction(SIGABRT, &action, NULL); /* how tinyexr refuses some damaged files */
    for (size_t i = 0; i < COUNT_OF(crashes) && !SANITIZED; i++)
        sigaction(crashes[i], &action, NULL);
}

/* Never raises a limit that is already lower. */
static sward_status lower_limit(int resource, rlim_t soft, rlim_t hard, sward_error *error)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) == 0) {
        limit.rlim_cur = soft < limit.rlim_cur ? soft : limit.rlim_cur;
        limit.rlim_max = hard < limit.rlim_max ? hard : limit.rlim_max;
        if (setrlimit(resource, &limit) == 0)
            return SWARD_OK;
    }
    return failure(error, SWARD_IO, "the importer cannot limit itself: %s", strerror(errno));
}

sward_status caps_apply(const import_request *request, sward_error *error)
{
    catch_signals(request);
    TRY(lower_limit(RLIMIT_CORE, 0, 0, error));
    /* The soft limit sends SIGXCPU. The hard one kills, should the handler be stuck. */
    if (request->seconds > 0)
        TRY(lower_limit(RLIMIT_CPU, request->seconds, request->seconds + 1, error));
    if (request->memory_limit > 0 && !SANITIZED)
        TRY(lower_limit(RLIMIT_AS, request->memory_limit, request->memory_limit, error));
    return SWARD_OK;
}
