#include "importer/formats/formats.h"

#include "base/text.h"
#include "importer/formats/readers.h"

#include <errno.h>
#include <string.h>

/* As much of a file as telling its format takes. */
#define HEAD_BYTES 512

#define HEIGHT_FORMATS "PNG, TIFF, OpenEXR, TGA, RAW (.raw, .r16, .r32), ASCII grid (.asc) or SRTM (.hgt)"
#define MAP_FORMATS "PNG, TGA or TIFF"
#define TEXTURE_FORMATS "PNG, JPEG, TGA or TIFF"

typedef enum purpose {
    AS_HEIGHTS,
    AS_MAP,
    AS_TEXTURE /* only looked at, so it may have been compressed with loss */
} purpose;

typedef struct format {
    const char *name;
    format_reader *read;
    bool streams, holds_maps, takes_hints;
} format;

static const format png = {"PNG", read_png, .streams = true, .holds_maps = true};
static const format tiff = {"TIFF", read_tiff, .streams = true, .holds_maps = true};
static const format tga = {"TGA", read_tga, .holds_maps = true};
static const format jpeg = {"JPEG", read_jpeg, .holds_maps = true};
static const format exr = {.name = "OpenEXR", .read = read_exr};
static const format ascii_grid = {.name = "ESRI ASCII grid", .read = read_ascii_grid};
static const format hgt = {"SRTM HGT", read_hgt, .takes_hints = true};
static const format raw = {"RAW", read_raw, .takes_hints = true};

/* The first bytes of a format; '?' stands for any. */
#define MAGIC(bytes) (bytes), sizeof(bytes) - 1

static const struct signature {
    const char *magic;
    size_t size;
    const format *format;
    const char *refused; /* the name of a format that is not read; or, with `format`, only as a texture */
} signatures[] = {
    {MAGIC("\x89PNG"), .format = &png},
    {MAGIC("II*\0"), .format = &tiff},
    {MAGIC("MM\0*"), .format = &tiff},
    {MAGIC("II+\0"), .format = &tiff},
    {MAGIC("MM\0+"), .format = &tiff},
    {MAGIC("v/1\x01"), .format = &exr},
    {MAGIC("\xff\xd8\xff"), .format = &jpeg, .refused = "a JPEG file"},
    {MAGIC("\0\0\0\x0cjP  "), .refused = "a JPEG 2000 file"},
    {MAGIC("\0\0\0\x0cJXL "), .refused = "a JPEG XL file"},
    {MAGIC("BM????\0\0\0\0"), .refused = "a BMP file"},
    {MAGIC("GIF8?a"), .refused = "a GIF file"},
    {MAGIC("RIFF????WEBP"), .refused = "a WebP file"},
    {MAGIC("????ftypavi"), .refused = "an AVIF file"},
    {MAGIC("????ftyphei"), .refused = "a HEIC file"},
    {MAGIC("8BPS\0"), .refused = "a Photoshop PSD file"},
    {MAGIC("gimp xcf"), .refused = "a GIMP XCF file"},
    {MAGIC("DDS |"), .refused = "a DDS file"},
    {MAGIC("\xabKTX "), .refused = "a KTX file"},
    {MAGIC("qoif\0"), .refused = "a QOI file"},
    {MAGIC("#?RADIANCE"), .refused = "a Radiance HDR file"},
    {MAGIC("#?RGBE"), .refused = "a Radiance HDR file"},
    {MAGIC("TERRAGEN"), .refused = "a Terragen terrain"},
    {MAGIC("\x89HDF"), .refused = "an HDF5 file"},
    {MAGIC("%PDF-"), .refused = "a PDF file"},
    {MAGIC("glTF?\0"), .refused = "a GLB mesh"},
    {MAGIC("Kaydara FBX"), .refused = "an FBX mesh"},
    {MAGIC("PK\x03\x04"), .refused = "a ZIP archive"},
    {MAGIC("\x1f\x8b\x08"), .refused = "a gzip archive"},
    {MAGIC("7z\xbc\xaf"), .refused = "a 7-Zip archive"},
    {MAGIC("Rar!\x1a"), .refused = "a RAR archive"},
    {MAGIC("<!DOCTYPE html"), .refused = "an HTML file"},
    {MAGIC("version https://git-lfs"), .refused = "a Git LFS pointer (`git lfs pull` fetches the file)"},
};

static const struct extension {
    const char *text;
    const format *format;
} extensions[] = {
    {"tga", &tga}, {"asc", &ascii_grid}, {"hgt", &hgt}, {"raw", &raw},
    {"r8", &raw},  {"r16", &raw},        {"r32", &raw}, {"f32", &raw},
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

/* NULL if none. */
static const struct signature *find_signature(span head)
{
    for (size_t i = 0; i < COUNT_OF(signatures); i++)
        if (signature_matches(&signatures[i], head))
            return &signatures[i];
    return NULL;
}

/* Later TGAs have their signature at the end. Moves the stream. */
static bool has_tga_footer(FILE *stream)
{
    static const char footer[] = "TRUEVISION-XFILE.";
    char tail[sizeof footer];
    return fseek(stream, -(long)sizeof tail, SEEK_END) == 0 && fread(tail, sizeof tail, 1, stream) == 1 &&
           memcmp(tail, footer, sizeof footer) == 0;
}

/* For a file that starts with no signature. NULL if nothing tells. */
static const format *infer_format(const source *source, span head)
{
    if (is_ascii_grid(head))
        return &ascii_grid;
    if (has_tga_footer(source->stream))
        return &tga;
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        if (text_equal_any_case(source->extension, extensions[i].text))
            return extensions[i].format;
    return source->hints.size.width > 0 || source->hints.type.given ? &raw : NULL;
}

static sward_status identify(const source *source, span head, purpose purpose, const format **format,
                             sward_error *error)
{
    const bool as_map = purpose != AS_HEIGHTS;
    const char *accepted = purpose == AS_TEXTURE ? TEXTURE_FORMATS : as_map ? MAP_FORMATS : HEIGHT_FORMATS;
    const struct signature *signature = find_signature(head);
    const bool refused = signature && signature->refused && !(signature->format && purpose == AS_TEXTURE);
    /* Samples can spell a signature by chance, and a size on the command line says that they have. */
    if (refused && source->hints.size.width == 0)
        return failure(error, SWARD_UNSUPPORTED, "it is %s, which cannot be imported; use %s",
                       signature->refused, accepted);

    *format = signature && !refused ? signature->format : infer_format(source, head);
    if (!*format)
        return failure(error, SWARD_UNSUPPORTED, "its content is of no known format; use %s%s", accepted,
                       as_map ? "" : ", or pass --raw-type if it is bare samples");
    if (as_map && !(*format)->holds_maps)
        return failure(error, SWARD_UNSUPPORTED, "%s files are read as heights only; save a map as %s",
                       (*format)->name, accepted);
    return SWARD_OK;
}

#define cannot_read(error) failure((error), SWARD_IO, "cannot read it: %s", strerror(errno))

static sward_status load(source *source, sward_error *error)
{
    const long end = fseek(source->stream, 0, SEEK_END) == 0 ? ftell(source->stream) : -1;
    if (end < 0 || fseek(source->stream, 0, SEEK_SET) != 0)
        return cannot_read(error);
    const size_t size = (size_t)end;
    uint8_t *room = buffer_extend(&source->bytes, size);
    if (!room)
        return out_of_memory(error);
    return fread(room, 1, size, source->stream) == size ? SWARD_OK : cannot_read(error);
}

static sward_status decode(source *source, purpose purpose, image *image, report *report, sward_error *error)
{
    uint8_t head[HEAD_BYTES];
    const size_t got = fread(head, 1, sizeof head, source->stream);
    if (ferror(source->stream))
        return cannot_read(error);
    if (got == 0)
        return failure(error, SWARD_MALFORMED, "the file is empty; export or copy it again");

    const format *format;
    TRY(identify(source, (span){head, got}, purpose, &format, error));
    if (fseek(source->stream, 0, SEEK_SET) != 0)
        return cannot_read(error);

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

static sward_status decode_and_close(source *source, purpose purpose, image *image, report *report,
                                     sward_error *error)
{
    if (!source->stream)
        return cannot_read(error);
    const sward_status status = decode(source, purpose, image, report, error);
    buffer_free(&source->bytes);
    fclose(source->stream);
    return status;
}

sward_status image_read_texture(FILE *stream, const char *name, image *image, report *report,
                                sward_error *error)
{
    source source = {extension_of(name), .stream = stream};
    return decode_and_close(&source, AS_TEXTURE, image, report, error);
}

sward_status image_read(const import_request *request, const input_file *file, image *image, report *report,
                        sward_error *error)
{
    report->subject = file->name;
    source source = {extension_of(file->name), request->raw, .stream = fopen(file->path, "rb")};
    TRY(decode_and_close(&source, request->kind == IMPORT_HEIGHTS ? AS_HEIGHTS : AS_MAP, image, report,
                         error));

    if (file == &request->files[0])
        report_file(report, image->format, image_size(image));
    for (component c = RED; c < COMPONENT_COUNT && request->flip_rows; c++)
        if (image->planes[c].samples)
            plane_flip_rows(&image->planes[c]);
    return SWARD_OK;
}
