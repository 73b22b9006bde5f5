#include "net/page.h"

#include "files/files.h"
#include "net/connection.h"

#include <unistd.h>

#define FILE_MAX_BYTES (16 << 20)

/* The page may load and reach nothing but the daemon, and no text in it can become markup or code. */
#define POLICY                                                                                     \
    "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src 'self'; " \
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "            \
    "require-trusted-types-for 'script'"

typedef struct page_file {
    bake_name name;
    const char *type;
    hash128 hash;
    buffer plain, gzipped; /* the second is empty if the folder lacks it */
} page_file;

typedef struct loading {
    page *page;
    const char *folder;
} loading;

/* NULL for a file that is not served. */
static const char *type_of(const char *name)
{
    static const char *const types[][2] = {{".html", "text/html; charset=utf-8"},
                                           {".css", "text/css; charset=utf-8"},
                                           {".js", "text/javascript; charset=utf-8"},
                                           {".svg", "image/svg+xml"},
                                           {".wasm", "application/wasm"}};
    const char *suffix = strrchr(name, '.');
    for (size_t i = 0; suffix && i < COUNT_OF(types); i++)
        if (strcmp(suffix, types[i][0]) == 0)
            return types[i][1];
    return NULL;
}

static sward_status load_file(void *context, const char *name, bool is_folder, sward_error *error)
{
    const loading *loading = context;
    if (is_folder || !type_of(name) || strlen(name) > NAME_MAX_BYTES)
        return SWARD_OK;
    page_file *file = (void *)buffer_extend(&loading->page->files, sizeof *file);
    if (!file)
        return out_of_memory(error);
    *file = (page_file){.name = bake_name_of(name, ""), .type = type_of(name)};
    TRY(file_read(path_in(loading->folder, name).text, FILE_MAX_BYTES, &file->plain, error));
    file->hash = hash_bytes(file->plain.data, file->plain.size);
    const file_path gzipped = path_in(loading->folder, bake_name_of(name, ".gz").text);
    return access(gzipped.text, F_OK) == 0 ? file_read(gzipped.text, FILE_MAX_BYTES, &file->gzipped, error)
                                           : SWARD_OK;
}

static file_path usual_folder(void)
{
    char own[PATH_MAX];
    size_t size = sizeof own;
    char *slash = uv_exepath(own, &size) == 0 ? strrchr(own, '/') : NULL;
    if (!slash)
        return (file_path){""};
    *slash = '\0';
    const file_path installed = path_in(own, "../share/sward/painter");
    return access(installed.text, F_OK) == 0 ? installed : path_in(own, "../share/painter");
}

sward_status page_load(page *page, const char *folder, sward_error *error)
{
    const file_path usual = usual_folder();
    loading loading = {page, *folder ? folder : usual.text};
    TRY(folder_walk(loading.folder, load_file, &loading, error));
    if (*folder && !page_has(page, PAGE_INDEX))
        return failure(error, SWARD_NOT_FOUND, "%s has no " PAGE_INDEX "; deploy/build-painter makes one",
                       folder);
    return SWARD_OK;
}

static size_t file_count(const page *page)
{
    return page->files.size / sizeof(page_file);
}

void page_free(page *page)
{
    page_file *files = (void *)page->files.data;
    for (size_t i = 0; i < file_count(page); i++) {
        buffer_free(&files[i].plain);
        buffer_free(&files[i].gzipped);
    }
    buffer_free(&page->files);
}

static const page_file *find_file(const page *page, const char *name)
{
    const page_file *files = (const void *)page->files.data;
    for (size_t i = 0; i < file_count(page); i++)
        if (strcmp(files[i].name.text, name) == 0)
            return &files[i];
    return NULL;
}

bool page_has(const page *page, const char *name)
{
    return find_file(page, name) != NULL;
}

static bool takes_gzip(struct lws *socket)
{
    char header[256] = "";
    lws_hdr_copy(socket, header, sizeof header, WSI_TOKEN_HTTP_ACCEPT_ENCODING);
    const char *coding = strstr(header, "gzip");
    if (!coding)
        return false;
    const char *rest = coding + strlen("gzip");
    rest += strspn(rest, "; ");
    return strncmp(rest, "q=", 2) != 0 || strtod(rest + 2, NULL) > 0;
}

sward_status page_answer(connection *connection, sward_error *error)
{
    const char *name = connection->route.file.text;
    const page_file *file = find_file(&connection->listener->page, name);
    if (!file)
        return failure(error, SWARD_NOT_FOUND, "the painter has no file \"%s\"", name);
    const bool gzipped = file->gzipped.size > 0 && takes_gzip(connection->socket);
    char tag[48], held[256] = "";
    snprintf(tag, sizeof tag, "\"%s%s\"", hash_to_text(file->hash).digits, gzipped ? "-gzip" : "");
    lws_hdr_copy(connection->socket, held, sizeof held, WSI_TOKEN_HTTP_IF_NONE_MATCH);

    answer *answer = &connection->answer;
    answer->type = file->type;
    snprintf(answer->headers, sizeof answer->headers,
             "ETag: %s\r\nCache-Control: no-cache\r\nVary: Accept-Encoding\r\n%s"
             "Content-Security-Policy: " POLICY "\r\n",
             tag, gzipped ? "Content-Encoding: gzip\r\n" : "");
    const bool is_held = strstr(held, tag) != NULL;
    if (!is_held)
        answer->ready = buffer_span(gzipped ? &file->gzipped : &file->plain);
    answer->left = answer->ready.size;
    answer_start(connection, is_held ? HTTP_STATUS_NOT_MODIFIED : HTTP_STATUS_OK);
    return SWARD_OK;
}
