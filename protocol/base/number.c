#include "base/number.h"

#include <locale.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\r"

/* Moves `*text` past one number and the blanks around it. */
static bool take_number(const char **text, double *number)
{
    const char *start = *text + strspn(*text, BLANKS);
    const size_t length = strspn(start, "0123456789+-.eE");
    char digits[64];
    if (length == 0 || length >= sizeof digits)
        return false;
    memcpy(digits, start, length);
    digits[length] = '\0';

    /* strtod wants the locale's decimal point. */
    char *point = strchr(digits, '.');
    if (point)
        *point = *localeconv()->decimal_point;
    char *end;
    *number = strtod(digits, &end);
    *text = start + length + strspn(start + length, BLANKS);
    return *end == '\0' && isfinite(*number);
}

sward_status numbers_parse(const char *text, const char *what, size_t count, double *numbers,
                           sward_error *error)
{
    const char *at = text;
    bool good = true;
    for (size_t i = 0; i < count && good; i++)
        good = take_number(&at, &numbers[i]) && *at++ == (i + 1 < count ? ',' : '\0');
    if (good)
        return SWARD_OK;
    if (count == 1)
        return failure(error, SWARD_INVALID, "%s must be a number such as 0.5, not \"%.64s\"", what, text);
    return failure(error, SWARD_INVALID, "%s must be %zu numbers with commas between them, not \"%.64s\"",
                   what, count, text);
}

size_t numbers_count(const char *text)
{
    size_t count = 1;
    for (; *text; text++)
        count += *text == ',';
    return count;
}
