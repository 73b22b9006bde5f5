#ifndef SWARD_BASE_ERROR_H
#define SWARD_BASE_ERROR_H

#include "sward/error.h"

/* To MinGW, "printf" means Microsoft's, and not the standard one that it links. */
#ifdef __MINGW32__
#define PRINTF_LIKE(format_at, first_at) __attribute__((format(gnu_printf, format_at, first_at)))
#else
#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#endif

/* Fills `error`, which may be NULL. The message stays valid UTF-8 without control characters, however long
 * the arguments are and whatever they hold. An argument may be the error's own message. */
void error_set(sward_error *error, sward_status status, const char *format, ...) PRINTF_LIKE(3, 4);

/* error_set as an expression whose value is `status`, in a form that static analysis can follow. */
#define failure(error, status, ...) (error_set((error), (status), __VA_ARGS__), (sward_status)(status))
#define out_of_memory(error) failure((error), SWARD_NO_MEMORY, "out of memory")

/* Gives the status of a kept error, and copies it unless that is SWARD_OK. */
static inline sward_status error_pass_on(const sward_error *kept, sward_error *error)
{
    if (kept->status != SWARD_OK && error)
        *error = *kept;
    return kept->status;
}

/* Returns from the calling function unless `call` gives SWARD_OK. */
#define TRY(call)                          \
    do {                                   \
        const sward_status tried = (call); \
        if (tried != SWARD_OK)             \
            return tried;                  \
    } while (0)

#endif
