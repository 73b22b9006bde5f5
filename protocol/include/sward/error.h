/* How every part of sward reports failure.
 *
 * A call that can fail returns a status and takes a `sward_error *` last, which may be NULL. The error is
 * written only on failure. The library never prints, exits or aborts on bad input. */
#ifndef SWARD_ERROR_H
#define SWARD_ERROR_H

#if defined(_WIN32) && defined(SWARD_EXPORTING)
#define SWARD_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define SWARD_API __attribute__((visibility("default")))
#else
#define SWARD_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* The numbers travel in messages and never change. */
typedef enum sward_status {
    SWARD_OK = 0,
    SWARD_INVALID = 1,     /* a value, name or file that makes no sense */
    SWARD_NOT_FOUND = 2,   /* no such level, surface or other named thing */
    SWARD_CONFLICT = 3,    /* a name is taken, or the thing is in use */
    SWARD_TOO_LARGE = 4,   /* past a stated limit */
    SWARD_FORBIDDEN = 5,   /* not allowed for this caller or this map */
    SWARD_MALFORMED = 6,   /* bytes that are cut short or do not follow their format */
    SWARD_UNSUPPORTED = 7, /* a version or format that this build lacks */
    SWARD_CORRUPT = 8,     /* bytes that do not match their hash */
    SWARD_IO = 9,          /* a file or the database failed */
    SWARD_NETWORK = 10,    /* the daemon cannot be reached, or went away */
    SWARD_NO_MEMORY = 11,
    SWARD_NOT_READY = 12, /* nothing was done, and the same call may succeed later */
    SWARD_LOCKED = 13     /* another artist has locked that place */
} sward_status;

typedef struct sward_error {
    sward_status status;
    char message[508]; /* UTF-8: the thing, the cause and the way out */
} sward_error;

/* A stable lower-case word for a status, such as "not-found"; "unknown" for a number from a later version. */
SWARD_API const char *sward_status_name(sward_status status);

#ifdef __cplusplus
}
#endif

#endif
