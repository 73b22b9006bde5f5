#include "apps/cli/companions.h"

#include "base/array.h"
#include "base/text.h"
#include "files/files.h"

#include <ctype.h>
#include <stdlib.h>
#include <sys/stat.h>

#define MESH_MAX_BYTES (1 << 30)

typedef struct search {
    file_path folder; /* the mesh's */
    json_t *found;
} search;

static bool has_extension(const char *name, const char *extension)
{
    return strrchr(name, '.') && text_equal_any_case(strrchr(name, '.'), extension);
}

static bool may_take(const char *name)
{
    static const char *const images[] = {".png", ".jpg", ".jpeg", ".tga", ".bmp", ".tif", ".tiff"};
    for (size_t i = 0; i < COUNT_OF(images); i++)
        if (has_extension(name, images[i]))
            return true;
    return (has_extension(name, ".bin") || has_extension(name, ".mtl")) && !strstr(name, "../");
}

/* Returns its path; or NULL if it is not there, or was found before. */
static const char *take_named(const search *search, const char *name)
{
    const file_path path = path_in(search->folder.text, name);
    struct stat facts;
    if (!may_take(name) || json_object_size(search->found) == COMPANIONS_MAX ||
        json_object_get(search->found, name) || stat(path.text, &facts) != 0 || !S_ISREG(facts.st_mode))
        return NULL;
    json_object_set_new(search->found, name, json_string_nocheck(path.text));
    return json_string_value(json_object_get(search->found, name));
}

/* Exporters often write the path that a file had on the artist's machine, so its last part is tried too. */
static const char *take(const search *search, char *name)
{
    for (char *at = strchr(name, '\\'); at; at = strchr(at, '\\'))
        *at = '/';
    const char *path = take_named(search, name);
    if (path || json_object_get(search->found, name) || !strrchr(name, '/'))
        return path;
    return take_named(search, strrchr(name, '/') + 1);
}

static void take_uri(const search *search, const char *uri)
{
    file_path name;
    size_t length = 0;
    for (; *uri && length < sizeof name.text - 1; uri++) {
        const bool escaped =
            *uri == '%' && isxdigit((unsigned char)uri[1]) && isxdigit((unsigned char)uri[2]);
        name.text[length++] = (char)(escaped ? strtol((char[]){uri[1], uri[2], '\0'}, NULL, 16) : *uri);
        uri += escaped ? 2 : 0;
    }
    name.text[length] = '\0';
    take(search, name.text);
}

/* A GLB's first chunk, or all of a glTF. */
static span gltf_text(span file)
{
    reader in = reader_of(file);
    if (file.size < 4 || memcmp(file.data, "glTF", 4) != 0)
        return file;
    take_bytes(&in, 12);
    const uint32_t size = take_u32(&in);
    take_u32(&in);
    return take_bytes(&in, size);
}

static void search_gltf(const search *search, const char *path)
{
    static const char *const lists[] = {"buffers", "images"};
    buffer file = {0};
    json_t *gltf = NULL;
    if (file_read(path, MESH_MAX_BYTES, &file, NULL) == SWARD_OK)
        json_parse(gltf_text(buffer_span(&file)), path, &gltf, NULL);
    buffer_free(&file);
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        size_t index;
        const json_t *each;
        json_array_foreach (json_object_get(gltf, lists[i]), index, each)
            if (json_is_string(json_object_get(each, "uri")))
                take_uri(search, json_string_value(json_object_get(each, "uri")));
    }
    json_decref(gltf);
}

/* What follows `keyword` on a line, less the space around it; NULL if the line is about something else. */
static char *after_keyword(char *line, const char *keyword)
{
    line += strspn(line, " \t\xef\xbb\xbf");
    if (strncasecmp(line, keyword, strlen(keyword)) != 0 || !isblank((unsigned char)line[strlen(keyword)]))
        return NULL;
    line += strlen(keyword);
    for (size_t end = strlen(line); end > 0 && isspace((unsigned char)line[end - 1]);)
        line[--end] = '\0';
    return line + strspn(line, " \t");
}

/* An OBJ names libraries, and those name images. A name may hold spaces, and options may come before it. */
static void search_lines(const search *search, const char *path, bool is_library)
{
    FILE *file = fopen(path, "rbe");
    char *line = NULL;
    for (size_t room = 0; file && getline(&line, &room, file) >= 0;) {
        const char *named = NULL;
        for (char *name = after_keyword(line, is_library ? "map_Kd" : "mtllib"); name && !named;) {
            named = take(search, name);
            name = strchr(name, ' ') ? strchr(name, ' ') + 1 : NULL;
        }
        if (named && !is_library)
            search_lines(search, named, true);
    }
    free(line);
    if (file)
        fclose(file);
}

/* After its key, a string of an FBX is `: "text"` in a text file, and S, a length and the text in a binary
 * one. */
static span fbx_string(reader in)
{
    if (take_u8(&in) == 'S')
        return take_section(&in);
    const uint8_t *opening = memchr(in.at, '"', in.left);
    const uint8_t *closing =
        opening ? memchr(opening + 1, '"', (size_t)(in.at + in.left - opening - 1)) : NULL;
    return closing ? (span){opening + 1, (size_t)(closing - opening - 1)} : (span){0};
}

/* Looking for the key is enough, since whatever is found in error names no image. */
static void search_fbx(const search *search, const char *path)
{
    static const char key[] = "RelativeFilename";
    const size_t length = strlen(key);
    buffer file = {0};
    const bool was_read = file_read(path, MESH_MAX_BYTES, &file, NULL) == SWARD_OK;
    for (size_t at = 0; was_read && at + length < file.size; at++) {
        if (file.data[at] != (uint8_t)key[0] || memcmp(file.data + at, key, length) != 0)
            continue;
        const span text = fbx_string(reader_of((span){file.data + at + length, file.size - at - length}));
        file_path name;
        if (text.size > 0 && text.size < sizeof name.text) {
            snprintf(name.text, sizeof name.text, "%.*s", (int)text.size, (const char *)text.data);
            take(search, name.text);
        }
    }
    buffer_free(&file);
}

void companions_find(const char *mesh_path, json_t *found)
{
    search search = {{"."}, found};
    const char *slash = strrchr(mesh_path, '/');
    struct stat facts;
    if (stat(mesh_path, &facts) != 0 || !S_ISREG(facts.st_mode)) /* a pipe can be read only once */
        return;
    if (slash)
        snprintf(search.folder.text, sizeof search.folder.text, "%.*s", (int)(slash - mesh_path), mesh_path);
    if (has_extension(mesh_path, ".gltf") || has_extension(mesh_path, ".glb"))
        search_gltf(&search, mesh_path);
    if (has_extension(mesh_path, ".obj"))
        search_lines(&search, mesh_path, false);
    if (has_extension(mesh_path, ".fbx"))
        search_fbx(&search, mesh_path);
}
