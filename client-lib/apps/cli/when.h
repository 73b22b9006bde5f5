#ifndef SWARD_CLI_WHEN_H
#define SWARD_CLI_WHEN_H

#include <time.h>

typedef struct time_words {
    char text[32];
} time_words;

/* Seconds since 1970, in the local time zone. */
static inline time_words time_in_words(double seconds)
{
    time_words words = {""};
    struct tm local;
    if (localtime_r(&(time_t){(time_t)seconds}, &local))
        strftime(words.text, sizeof words.text, "%Y-%m-%d %H:%M:%S", &local);
    return words;
}

#endif
