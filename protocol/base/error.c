#include "base/error.h"

#include "base/array.h"
#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

const char *sward_status_name(sward_status status)
{
    static const char *const names[] = {
        [SWARD_OK] = "ok",
        [SWARD_INVALID] = "invalid",
        [SWARD_NOT_FOUND] = "not-found",
        [SWARD_CONFLICT] = "conflict",
        [SWARD_TOO_LARGE] = "too-large",
        [SWARD_FORBIDDEN] = "forbidden",
        [SWARD_MALFORMED] = "malformed",
        [SWARD_UNSUPPORTED] = "unsupported",
        [SWARD_CORRUPT] = "corrupt",
        [SWARD_IO] = "io",
        [SWARD_NETWORK] = "network",
        [SWARD_NO_MEMORY] = "no-memory",
        [SWARD_NOT_READY] = "not-ready",
        [SWARD_LOCKED] = "locked",
    };
    return (size_t)status < COUNT_OF(names) ? names[status] : "unknown";
}

void error_set(sward_error *error, sward_status status, const char *format, ...)
{
    if (!error)
        return;
    char message[sizeof error->message] = "";
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    text_make_printable(message);
    memcpy(error->message, message, sizeof message);
    error->status = status;
}
