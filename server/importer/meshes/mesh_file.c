#include "importer/meshes/mesh_file.h"

#include "base/text.h"
#include "files/files.h"

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

/* Assimp leaks when it gives up on a file. That costs nothing in a process that is about to end. */
#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#include <sanitizer/lsan_interface.h>
#define overlook_leaks(overlook) ((overlook) ? __lsan_disable() : __lsan_enable())
#endif
#endif
#ifndef overlook_leaks
#define overlook_leaks(overlook) ((void)0)
#endif

#define FILE_MAX_BYTES (1 << 30)

#define damaged_mesh(error, cause) \
    failure((error), SWARD_MALFORMED, "it is cut short or damaged (%.200s); export or copy it again", (cause))

static bool starts_with(span bytes, const char *text)
{
    return bytes.size >= strlen(text) && memcmp(bytes.data, text, strlen(text)) == 0;
}

const char *mesh_format_of(span bytes, const char *name)
{
    static const char *const extensions[] = {"gltf", "glb", "obj", "fbx"};
    if (starts_with(bytes, "glTF"))
        return "glb";
    if (starts_with(bytes, "Kaydara FBX Binary"))
        return "fbx";
    const char *dot = strrchr(name, '.');
    for (size_t i = 0; dot && i < COUNT_OF(extensions); i++)
        if (text_equal_any_case(dot + 1, extensions[i]))
            return extensions[i];
    return NULL;
}

/* Assimp takes no notice of these, and would give other triangles than the file means. */
static sward_status check_extensions(json_t *gltf, sward_error *error)
{
    static const char *const refused[] = {"KHR_mesh_quantization", "EXT_meshopt_compression",
                                          "KHR_meshopt_compression", "EXT_mesh_gpu_instancing"};
    json_t *used;
    size_t at;
    json_array_foreach (json_object_get(gltf, "extensionsUsed"), at, used) {
        for (size_t i = 0; i < COUNT_OF(refused) && json_is_string(used); i++)
            if (strcmp(json_string_value(used), refused[i]) == 0)
                return failure(error, SWARD_UNSUPPORTED, "it uses %s, which is not read; export it without",
                               refused[i]);
    }
    return SWARD_OK;
}

static sward_status check_gltf(span text, sward_error *error)
{
    if (starts_with(text, "\xef\xbb\xbf"))
        text = (span){text.data + 3, text.size - 3};
    json_error_t syntax;
    json_t *gltf = json_loadb((const char *)text.data, text.size,
                              JSON_DISABLE_EOF_CHECK | JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &syntax);
    /* Some exporters write names in a code page, and assimp can do without them. */
    if (!gltf)
        return json_error_code(&syntax) == json_error_invalid_utf8 ? SWARD_OK
                                                                   : damaged_mesh(error, syntax.text);
    const sward_status status = check_extensions(gltf, error);
    json_decref(gltf);
    return status;
}

static sward_status check_glb(span bytes, sward_error *error)
{
    reader in = reader_of(bytes);
    take_bytes(&in, 8);
    const size_t claimed = take_u32(&in), text_size = take_u32(&in);
    take_bytes(&in, 4);
    const span text = take_bytes(&in, text_size);
    if (!starts_with(bytes, "glTF"))
        return damaged_mesh(error, "it does not start as a GLB does");
    return in.failed || claimed > bytes.size ? damaged_mesh(error, "it ends too soon")
                                             : check_gltf(text, error);
}

/* Tells the format, and finds the faults that assimp would miss or would not name. */
static sward_status identify(span bytes, const char *name, const char **format, sward_error *error)
{
    if (bytes.size == 0)
        return failure(error, SWARD_MALFORMED, "the file is empty; export or copy it again");
    if (starts_with(bytes, "version https://git-lfs"))
        return failure(error, SWARD_UNSUPPORTED, "it is a Git LFS pointer; `git lfs pull` fetches the file");
    *format = mesh_format_of(bytes, name);
    if (!*format)
        return failure(error, SWARD_UNSUPPORTED, "a mesh must be a glTF, GLB, OBJ or FBX file");
    if (starts_with(bytes, "\xff\xfe") || starts_with(bytes, "\xfe\xff"))
        return failure(error, SWARD_UNSUPPORTED, "it is UTF-16 text; save it as UTF-8");
    if (strcmp(*format, "glb") == 0)
        return check_glb(bytes, error);
    return strcmp(*format, "gltf") == 0 ? check_gltf(bytes, error) : SWARD_OK;
}

static sward_status identify_file(const input_file *file, const char **format, sward_error *error)
{
    buffer bytes = {0};
    sward_status status = file_read(file->path, FILE_MAX_BYTES, &bytes, NULL);
    if (status == SWARD_OK)
        status = identify(buffer_span(&bytes), file->name, format, error);
    else if (status == SWARD_TOO_LARGE)
        error_set(error, status, "a mesh's file may have at most %d MB", FILE_MAX_BYTES >> 20);
    else
        error_set(error, status, "it cannot be read");
    buffer_free(&bytes);
    return status;
}

/* Only its log tells that assimp has dropped faces. */
static void on_log(const char *line, char *dropped)
{
    if (strstr(line, "out-of-range indices"))
        *dropped = true;
}

static const struct aiScene *import_scene(shelf *shelf, report *report)
{
    char dropped = false;
    struct aiFileIO io = shelf_io(shelf);
    aiAttachLogStream(&(struct aiLogStream){on_log, &dropped});
    const struct aiScene *scene =
        aiImportFileEx(shelf->alias, aiProcess_Triangulate | aiProcess_GlobalScale, &io);
    aiDetachAllLogStreams();
    if (scene && dropped)
        report_warning(report, "some of its triangles use a vertex that is not there, and were left out");
    return scene;
}

sward_status mesh_file_read(shelf *shelf, const struct aiScene **scene, report *report, sward_error *error)
{
    const char *format;
    TRY(identify_file(&shelf->request->files[0], &format, error));
    snprintf(shelf->alias, sizeof shelf->alias, "the-mesh.%s", format);
    overlook_leaks(true);
    *scene = import_scene(shelf, report);
    overlook_leaks(false);

    const bool is_obj = strcmp(format, "obj") == 0;
    if (*scene && is_obj && shelf->missed[0])
        report_warning(report, "its materials are in %s, which did not come with it, so it is grey",
                       shelf->missed);
    if (*scene)
        return SWARD_OK;
    if (strstr(aiGetErrorString(), "bad_alloc"))
        return out_of_memory(error);
    if (shelf->missed[0] && !is_obj)
        return failure(error, SWARD_NOT_FOUND,
                       "it needs %s, which did not come with it; put that beside it, or export one .glb",
                       shelf->missed);
    return damaged_mesh(error, aiGetErrorString());
}
