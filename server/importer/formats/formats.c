#include "importer/formats/formats.h"

#include "base/text.h"
#include "importer/formats/readers.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

/* As much of a file as telling its format takes. */
#define HEAD_BYTES 512

#define HEIGHT_FORMATS "PNG, TIFF, OpenEXR, TGA, RAW (.raw, .r16, .r32), ASCII grid (.asc) or SRTM (.hgt)"
#define MAP_FORMATS "PNG, TGA or TIFF"

typedef struct format {
    const char *name;
    format_reader *read;
    bool streams, holds_maps, takes_hints;
} format;

static const format png = {"PNG", read_png, .streams = true, .holds_maps = true};

/* The first bytes of a format; '?' stands for any. */
#define MAGIC(bytes) (bytes), sizeof(bytes) - 1

static const struct signature {
    const char *magic;
    size_t size;
    const format *format;
    const char *refused; /* the name of a format that is not read */
} signatures[] = {
    {MAGIC("\x89PNG"), .format = &png},
    {MAGIC("\xff\xd8\xff"), .refused = "a JPEG"},
    {MAGIC("\0\0\0\x0cjP  "), .refused = "a JPEG 2000"},
    {MAGIC("\0\0\0\x0cJXL "), .refused = "a JPEG XL"},
    {MAGIC("BM????\0\0\0\0"), .refused = "a BMP"},
    {MAGIC("GIF8?a"), .refused = "a GIF"},
    {MAGIC("RIFF????WEBP"), .refused = "a WebP"},
    {MAGIC("????ftypavi"), .refused = "an AVIF"},
    {MAGIC("????ftyphei"), .refused = "a HEIC"},
    {MAGIC("8BPS\0"), .refused = "a Photoshop PSD"},
    {MAGIC("gimp xcf"), .refused = "a GIMP XCF"},
    {MAGIC("DDS |"), .refused = "a DDS"},
    {MAGIC("\xabKTX "), .refused = "a KTX"},
    {MAGIC("qoif\0"), .refused = "a QOI"},
    {MAGIC("#?RADIANCE"), .refused = "a Radiance HDR"},
    {MAGIC("#?RGBE"), .refused = "a Radiance HDR"},
    {MAGIC("TERRAGEN"), .refused = "a Terragen terrain"},
    {MAGIC("\x89HDF"), .refused = "an HDF5"},
    {MAGIC("%PDF-"), .refused = "a PDF"},
    {MAGIC("glTF?\0"), .refused = "a GLB mesh"},
    {MAGIC("Kaydara FBX"), .refused = "an FBX mesh"},
    {MAGIC("PK\x03\x04"), .refused = "a ZIP archive"},
    {MAGIC("\x1f\x8b\x08"), .refused = "a gzip archive"},
    {MAGIC("7z\xbc\xaf"), .refused = "a 7-Zip archive"},
    {MAGIC("Rar!\x1a"), .refused = "a RAR archive"},
    {MAGIC("<!DOCTYPE html"), .refused = "an HTML"},
    {MAGIC("version https://git-lfs"), .refused = "a Git LFS pointer (`git lfs pull` fetches the real one)"},
};

static const struct extension {
    const char *text;
    const format *format;
} extensions[] = {
    {"png", &png},
};

static bool signature_matches(const struct signature *signature, span head)
{
    if (head.size < signature->size)
        return false;
    for (size_t i = 0; i < signature->size; i++)
        if (signature->magic[i] != '?' && (uint8_t)signature->magic[i] != head.data[i])
            return false;
    return true;
}

static const char *extension_of(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot && !strpbrk(dot, "/\\") ? dot + 1 : "";
}

static sward_status identify(const source *source, span head, const char *accepted, const format **format,
                             sward_error *error)
{
    /* Samples can spell a signature by chance, and a size on the command line says that they have. */
    const bool said_raw = source->hints.size.width > 0;
    for (size_t i = 0; i < COUNT_OF(signatures); i++) {
        if (!signature_matches(&signatures[i], head))
            continue;
        if ((*format = signatures[i].format))
            return SWARD_OK;
        if (!said_raw)
            return failure(error, SWARD_UNSUPPORTED, "it is %s file, which cannot be imported; use %s",
                           signatures[i].refused, accepted);
    }
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        *format = extensions[i].format;
        if (text_equal_any_case(source->extension, extensions[i].text))
            return SWARD_OK;
    }
    return failure(error, SWARD_UNSUPPORTED,
                   "neither its content nor its name is that of a known format; use %s", accepted);
}

#define cannot_read(error) failure((error), SWARD_IO, "cannot read it: %s", strerror(errno))

static sward_status load(source *source, sward_error *error)
{
    struct stat facts;
    if (fstat(fileno(source->stream), &facts) != 0)
        return cannot_read(error);
    const size_t size = (size_t)facts.st_size;
    uint8_t *room = buffer_extend(&source->bytes, size);
    if (!room)
        return out_of_memory(error);
    return fread(room, 1, size, source->stream) == size ? SWARD_OK : cannot_read(error);
}

static sward_status decode(source *source, bool as_map, image *image, report *report, sward_error *error)
{
    uint8_t head[HEAD_BYTES];
    const size_t got = fread(head, 1, sizeof head, source->stream);
    if (ferror(source->stream) || fseek(source->stream, 0, SEEK_SET) != 0)
        return cannot_read(error);
    if (got == 0)
        return failure(error, SWARD_MALFORMED, "the file is empty; export or copy it again");

    const format *format;
    TRY(identify(source, (span){head, got}, as_map ? MAP_FORMATS : HEIGHT_FORMATS, &format, error));
    if (as_map && !format->holds_maps)
        return failure(error, SWARD_UNSUPPORTED,
                       "%s files are read as heights only; save a map as " MAP_FORMATS, format->name);

    const raw_hints *hints = &source->hints;
    if (!format->takes_hints && (hints->size.width > 0 || hints->type.given || hints->order.given))
        report_warning(report,
                       "%s files describe themselves, so --raw-size, --raw-type and --byte-order "
                       "were ignored",
                       format->name);
    if (!format->streams)
        TRY(load(source, error));
    return format->read(source, image, report, error);
}

sward_status image_read(const import_request *request, const input_file *file, image *image, report *report,
                        sward_error *error)
{
    report->subject = file->name;
    source source = {extension_of(file->name), request->raw, .stream = fopen(file->path, "rb")};
    if (!source.stream)
        return cannot_read(error);
    const sward_status status = decode(&source, request->kind != IMPORT_HEIGHTS, image, report, error);
    buffer_free(&source.bytes);
    fclose(source.stream);
    TRY(status);

    if (file == &request->files[0])
        report_file(report, image->format, image_size(image));
    for (component c = RED; c < COMPONENT_COUNT && request->flip_rows; c++)
        if (image->planes[c].samples)
            plane_flip_rows(&image->planes[c]);
    return SWARD_OK;
}
