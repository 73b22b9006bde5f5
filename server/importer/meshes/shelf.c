#include "importer/meshes/shelf.h"

#include "base/text.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct plain_name {
    char text[1024];
} plain_name;

/* With forward slashes, no escapes and no "./" in front. */
static plain_name plain(const char *name)
{
    while (name[0] == '.' && (name[1] == '/' || name[1] == '\\'))
        name += 2;
    plain_name plain = {""};
    for (size_t i = 0; *name && i < sizeof plain.text - 1; i++, name++) {
        plain.text[i] = (char)(*name == '\\' ? '/' : *name);
        if (name[0] == '%' && isxdigit((unsigned char)name[1]) && isxdigit((unsigned char)name[2])) {
            plain.text[i] = (char)strtol((char[]){name[1], name[2], 0}, NULL, 16);
            name += 2;
        }
    }
    return plain;
}

static const char *whole(const char *name)
{
    return name;
}

static const char *last_part(const char *name)
{
    const char *slash = strrchr(name, '/');
    return slash ? slash + 1 : name;
}

static bool has_extension(const char *name, const char *extension)
{
    const char *dot = strrchr(name, '.');
    return dot && text_equal_any_case(dot, extension);
}

/* An OBJ is often renamed with its MTL, and goes on naming the old one. So any MTL is like any other. */
static const char *unless_mtl(const char *name)
{
    return has_extension(name, ".mtl") ? ".mtl" : name;
}

const input_file *shelf_find(const shelf *shelf, const char *name)
{
    static const char *(*const likenesses[])(const char *) = {whole, last_part, unless_mtl};
    const plain_name wanted = plain(name);
    for (size_t way = 0; way < COUNT_OF(likenesses); way++) {
        for (size_t i = 1; i < shelf->request->file_count; i++) {
            const plain_name given = plain(shelf->request->files[i].name);
            if (text_equal_any_case(likenesses[way](wanted.text), likenesses[way](given.text)))
                return &shelf->request->files[i];
        }
    }
    return NULL;
}

static FILE *stream_of(struct aiFile *file)
{
    return (FILE *)(void *)file->UserData;
}

static size_t on_read(struct aiFile *file, char *room, size_t size, size_t count)
{
    return fread(room, size, count, stream_of(file));
}

/* Assimp would take a byte order mark for part of an OBJ's first line, and skip that line. */
static size_t on_read_obj(struct aiFile *file, char *room, size_t size, size_t count)
{
    const bool at_start = ftell(stream_of(file)) == 0;
    const size_t got = on_read(file, room, size, count);
    if (at_start && got * size >= 3 && memcmp(room, "\xef\xbb\xbf", 3) == 0)
        memset(room, '\n', 3);
    return got;
}

static size_t on_tell(struct aiFile *file)
{
    return (size_t)ftell(stream_of(file));
}

static size_t on_size(struct aiFile *file)
{
    struct stat facts;
    return fstat(fileno(stream_of(file)), &facts) == 0 ? (size_t)facts.st_size : 0;
}

static enum aiReturn on_seek(struct aiFile *file, size_t offset, enum aiOrigin origin)
{
    const int whence = origin == aiOrigin_SET ? SEEK_SET : origin == aiOrigin_CUR ? SEEK_CUR : SEEK_END;
    return fseek(stream_of(file), (long)offset, whence) == 0 ? aiReturn_SUCCESS : aiReturn_FAILURE;
}

static struct aiFile *on_open(struct aiFileIO *io, const char *name, const char *mode)
{
    shelf *shelf = (void *)io->UserData;
    const input_file *given =
        strcmp(name, shelf->alias) == 0 ? &shelf->request->files[0] : shelf_find(shelf, name);
    if (!given && !shelf->missed[0])
        snprintf(shelf->missed, sizeof shelf->missed, "%.159s", plain(name).text);

    struct aiFile *file = given && mode[0] == 'r' ? malloc(sizeof *file) : NULL;
    FILE *stream = file ? fopen(given->path, "rb") : NULL;
    if (!stream) {
        free(file);
        return NULL;
    }
    *file = (struct aiFile){has_extension(name, ".obj") ? on_read_obj : on_read, .TellProc = on_tell, on_size,
                            on_seek, .UserData = (void *)stream};
    return file;
}

static void on_close(struct aiFileIO *io, struct aiFile *file)
{
    (void)io;
    fclose(stream_of(file));
    free(file);
}

struct aiFileIO shelf_io(shelf *shelf)
{
    return (struct aiFileIO){on_open, on_close, (void *)shelf};
}
