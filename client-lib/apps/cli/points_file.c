#include "apps/cli/points_file.h"

#include "base/number.h"
#include "base/text.h"
#include "files/files.h"
#include "sward/brush.h"

#include <math.h>
#include <string.h>

#define FILE_MAX_BYTES (16 << 20)
#define MOST_CELLS 64

typedef struct row {
    char *cells[MOST_CELLS];
    size_t count; /* up to the last that is not empty */
} row;

typedef struct columns {
    char separator;        /* 0 until the first row */
    size_t x, y, z, count; /* `y` is MOST_CELLS if there is none */
} columns;

static char *trimmed(char *start, char *end)
{
    while (start < end && strchr(" \t\"", *start))
        start++;
    while (end > start && strchr(" \t\"", end[-1]))
        end--;
    *end = '\0';
    return start;
}

static row split(char *line, char separator)
{
    row row = {0};
    for (size_t i = 0; line && i < MOST_CELLS; i++) {
        char *end = line;
        for (bool quoted = false; *end && (quoted || *end != separator); end++)
            quoted ^= *end == '"';
        char *next = *end ? end + 1 : NULL;
        row.cells[i] = trimmed(line, end);
        row.count = *row.cells[i] ? i + 1 : row.count;
        line = next;
    }
    return row;
}

static bool take_header(const row *row, columns *columns)
{
    size_t x = row->count, y = MOST_CELLS, z = row->count;
    for (size_t i = 0; i < row->count; i++) {
        x = text_equal_any_case(row->cells[i], "x") ? i : x;
        y = text_equal_any_case(row->cells[i], "y") ? i : y;
        z = text_equal_any_case(row->cells[i], "z") ? i : z;
    }
    if (x == row->count || z == row->count)
        return false;
    *columns = (struct columns){columns->separator, x, y, z, row->count};
    return true;
}

static sward_status take_line(char *line, columns *columns, buffer *points, sward_error *error)
{
    /* "#" alone would also pass over a spreadsheet's #DIV/0!. */
    if (!line[strspn(line, " \t,;\"")] || strncmp(line, "# ", 2) == 0)
        return SWARD_OK;
    const bool first = columns->separator == 0;
    if (first)
        columns->separator = (char)(strchr(line, ';') ? ';' : strchr(line, ',') ? ',' : '\t');
    const row row = split(line, columns->separator);
    if (first && take_header(&row, columns))
        return SWARD_OK;
    if (first && row.count == 3)
        *columns = (struct columns){columns->separator, 0, 1, 2, 3};
    if (row.count > columns->count || row.count <= columns->x || row.count <= columns->z)
        return failure(error, SWARD_INVALID,
                       "it has %zu value%s; each line needs X,Z, or each X,Y,Z, or the columns of a header "
                       "that names x and z",
                       row.count, row.count == 1 ? "" : "s");

    sward_point point = {.y = NAN, .pressure = 1};
    if (columns->y < row.count && *row.cells[columns->y])
        TRY(numbers_parse(row.cells[columns->y], "y", 1, &point.y, error));
    TRY(numbers_parse(row.cells[columns->x], "x", 1, &point.x, error));
    TRY(numbers_parse(row.cells[columns->z], "z", 1, &point.z, error));
    put_bytes(points, &point, sizeof point);
    return points->failed ? out_of_memory(error) : SWARD_OK;
}

static sward_status take_lines(const char *path, char *text, buffer *points, sward_error *error)
{
    columns columns = {.x = 0, .y = MOST_CELLS, .z = 1, .count = 2};
    text += strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    for (size_t number = 1; *text; number++) {
        char *line = text;
        char *end = line + strcspn(line, "\r\n");
        text = end + (end[0] == '\r' && end[1] == '\n' ? 2 : *end != '\0');
        *end = '\0';
        sward_error cause;
        if (take_line(line, &columns, points, &cause) != SWARD_OK)
            return failure(error, cause.status, "%s, line %zu: %s", path, number, cause.message);
    }
    return points->size > 0 ? SWARD_OK : failure(error, SWARD_INVALID, "%s has no points", path);
}

sward_status points_file_read(const char *path, buffer *points, sward_error *error)
{
    buffer text = {0};
    sward_status status = file_read(path, FILE_MAX_BYTES, &text, error);
    if (status == SWARD_OK && memchr(text.data, 0, text.size))
        status = failure(error, SWARD_INVALID, "%s is not UTF-8 text; save it as that", path);
    if (status == SWARD_OK)
        status = take_lines(path, (char *)text.data, points, error);
    buffer_free(&text);
    return status;
}
