#include "base/text.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>

/* The length of the printable character at `text`, or 0 if none starts there. */
static size_t printable_length(const char *text)
{
    const uint8_t *bytes = (const uint8_t *)text;
    if (bytes[0] < 0x80)
        return bytes[0] >= 0x20 && bytes[0] != 0x7f;
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8)
        return 0;

    static const uint32_t least[] = {[2] = 0xa0, [3] = 0x800, [4] = 0x10000};
    const size_t length = bytes[0] < 0xe0 ? 2 : bytes[0] < 0xf0 ? 3 : 4;
    uint32_t code = bytes[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    const bool surrogate = code >= 0xd800 && code <= 0xdfff;
    return code >= least[length] && code <= 0x10ffff && !surrogate ? length : 0;
}

void text_make_printable(char *text)
{
    while (*text) {
        const size_t length = printable_length(text);
        if (length == 0)
            *text++ = '?';
        text += length;
    }
}

static int lower(char c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

bool text_equal_any_case(const char *a, const char *b)
{
    for (; *a && lower(*a) == lower(*b); a++)
        b++;
    return *a == *b;
}

sward_status name_check(const char *name, const char *noun, sward_error *error)
{
    const size_t length = strlen(name);
    if (length == 0)
        return failure(error, SWARD_INVALID, "the %s needs a name", noun);
    if (length > NAME_MAX_BYTES)
        return failure(error, SWARD_TOO_LARGE, "the %s name \"%.32s...\" has %zu bytes; the limit is %d",
                       noun, name, length, NAME_MAX_BYTES);
    if (name[0] == '.' || name[0] == ' ' || name[length - 1] == ' ')
        return failure(error, SWARD_INVALID,
                       "the %s name \"%s\" must not start with a dot, or start or end with a space", noun,
                       name);
    for (const char *at = name; *at; at += printable_length(at))
        if (*at == '/' || *at == '\\' || printable_length(at) == 0)
            return failure(error, SWARD_INVALID,
                           "the %s name \"%s\" must be UTF-8 without slashes or control characters", noun,
                           name);
    return SWARD_OK;
}

/* Levenshtein's distance. `b` has at most NAME_MAX_BYTES bytes. */
static size_t edit_distance(const char *a, const char *b, size_t b_length)
{
    size_t row[NAME_SIZE];
    for (size_t j = 0; j <= b_length; j++)
        row[j] = j;
    for (; *a; a++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= b_length; j++) {
            const size_t replaced = diagonal + (lower(*a) != lower(b[j - 1]));
            const size_t skipped = (row[j] < row[j - 1] ? row[j] : row[j - 1]) + 1;
            diagonal = row[j];
            row[j] = replaced < skipped ? replaced : skipped;
        }
    }
    return row[b_length];
}

void suggestion_offer(suggestion *suggestion, const char *known)
{
    const size_t length = strlen(known);
    if (length > NAME_MAX_BYTES || strlen(suggestion->word) > NAME_MAX_BYTES)
        return;
    const size_t distance = edit_distance(suggestion->word, known, length);
    const bool near = distance <= (length + 1) / 2 || (*suggestion->word && strstr(known, suggestion->word));
    if (near && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = known;
        suggestion->distance = distance;
    }
}

const char *suggestion_phrase(suggestion *suggestion)
{
    if (!suggestion->best)
        return "";
    snprintf(suggestion->phrase, sizeof suggestion->phrase, "; did you mean \"%s\"?", suggestion->best);
    return suggestion->phrase;
}

sward_status choice_find(const char *const *choices, const char *word, const char *noun, unsigned *index,
                         sward_error *error)
{
    char listed[256] = "";
    for (unsigned i = 0; choices[i]; i++) {
        if (text_equal_any_case(choices[i], word)) {
            *index = i;
            return SWARD_OK;
        }
        const size_t used = strlen(listed);
        const char *separator = i == 0 ? "" : choices[i + 1] ? ", " : " or ";
        snprintf(listed + used, sizeof listed - used, "%s%s", separator, choices[i]);
    }
    return failure(error, SWARD_INVALID, "%s must be %s, not \"%.64s\"", noun, listed, word);
}
