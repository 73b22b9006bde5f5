#include "bake/validation.h"

#include "bake/level_reader.h"
#include "document/level_document.h"

static void add_verdict(verdict *found, verdict more)
{
    verdict_merge(found, &more);
}

sward_status verdict_add_failure(verdict *found, const sward_error *cause, sward_error *error)
{
    if (cause->status == SWARD_NO_MEMORY)
        return out_of_memory(error);
    add_verdict(found,
                cause->status == SWARD_UNSUPPORTED
                    ? verdict_of(SWARD_BAKE_UNSUPPORTED_FORMAT,
                                 "%s; read it with the version that baked it, or bake again", cause->message)
                    : verdict_of(SWARD_BAKE_CORRUPT, "%s; fetch the bake again", cause->message));
    return SWARD_OK;
}

sward_status verdict_add_level_failure(verdict *found, const char *place, const sward_error *cause,
                                       sward_error *error)
{
    if (cause->status != SWARD_NOT_FOUND)
        return verdict_add_failure(found, cause, error);
    add_verdict(found, verdict_of(SWARD_BAKE_MISSING_BAKE,
                                  "%s holds no whole bake: %s; get one with \"sward fetch\"",
                                  place ? place : "the game's archive", cause->message));
    return SWARD_OK;
}

typedef struct exported {
    const sward_files *files;
    const char *prefix;
    bool absent;
} exported;

static sward_status read_blob(void *context, const char *name, buffer *bytes, sward_error *error)
{
    exported *exported = context;
    char path[256];
    snprintf(path, sizeof path, "%s%s", exported->prefix, name);
    const sward_status status = bake_file_read_whole(exported->files, path, BLOB_MAX_BYTES, bytes, error);
    exported->absent = status == SWARD_NOT_FOUND && strcmp(name, DOCUMENT_INDEX) == 0;
    return status;
}

sward_status exported_level_read(const sward_files *files, const char *prefix, tile_pool *pool,
                                 sample_care care, level **loaded, sward_error *error)
{
    exported exported = {.files = files, .prefix = prefix};
    sward_error cause;
    const sward_status status = level_from_document(pool, read_blob, &exported, care, loaded, &cause);
    if (status == SWARD_OK)
        return SWARD_OK;
    return failure(error, status == SWARD_NOT_FOUND && !exported.absent ? SWARD_CORRUPT : status, "%s",
                   cause.message);
}

sward_status baked_level_read(const sward_files *files, tile_pool *pool, sample_care care, level **loaded,
                              sward_error *error)
{
    sward_status status = exported_level_read(files, LEVEL_FOLDER_NAME "/", pool, care, loaded, error);
    if (status != SWARD_NOT_FOUND)
        return status;
    bake_file file;
    status = bake_file_open(files, LEVEL_FILE_NAME, &file, error);
    if (status == SWARD_NOT_FOUND)
        return failure(error, status,
                       "there is neither " LEVEL_FOLDER_NAME "/" DOCUMENT_INDEX " nor " LEVEL_FILE_NAME);
    if (status == SWARD_OK)
        status = level_file_read(&file, pool, care, loaded, error);
    bake_file_close(&file);
    return status;
}

static sward_status read_metadata(const sward_files *files, const char *surface, metadata *read,
                                  sward_error *error)
{
    const bake_name name = bake_name_of(surface, METADATA_SUFFIX);
    buffer text = {0};
    sward_status status = bake_file_read_whole(files, name.text, METADATA_MAX_BYTES, &text, error);
    if (status == SWARD_OK)
        status = metadata_parse(buffer_span(&text), name.text, read, error);
    buffer_free(&text);
    return status;
}

static sward_status open_payload(const validation *validation, const char *surface, const char *name,
                                 baked_surface *baked, sward_error *error)
{
    bake_file *file = &baked->payload.file;
    sward_status status = bake_file_open(validation->files, name, file, error);
    baked->head_only = status == SWARD_NOT_FOUND && validation->heads_suffice;
    if (baked->head_only)
        status = bake_file_open(validation->files, bake_name_of(surface, HEAD_SUFFIX).text, file, error);
    TRY(status);
    TRY(payload_open(&baked->payload, error));
    const payload_header *header = &baked->payload.header;
    return bake_file_check_size(file, baked->head_only ? header->head_size : header->size, error);
}

static sward_status check_agreement(const baked_surface *baked, const char *name, sward_error *error)
{
    const metadata *said = &baked->metadata;
    const payload_header *header = &baked->payload.header;
    const hash128 claimed[] = {said->checksum,        said->content,         said->prints.terrain,
                               said->prints.settings, said->prints.painting, said->prints.placement};
    const hash128 actual[] = {header->checksum, header->content,  header->terrain,
                              header->settings, header->painting, header->placement};
    if (memcmp(claimed, actual, sizeof actual) == 0 && said->format == header->format &&
        said->gpu_stride == header->gpu_stride && said->algorithm == header->algorithm &&
        said->size == header->size && said->blades == header->blades && said->chunks == header->chunk_count)
        return SWARD_OK;
    return failure(error, SWARD_CORRUPT, "%s is not the payload that %s" METADATA_SUFFIX " describes",
                   baked->payload.file.name, name);
}

sward_status baked_surface_open(const validation *validation, const char *name, baked_surface *baked,
                                verdict *found, sward_error *error)
{
    *baked = (baked_surface){0};
    sward_error cause;
    const sward_status described = read_metadata(validation->files, name, &baked->metadata, &cause);
    if (described == SWARD_NOT_FOUND) {
        add_verdict(found, verdict_from_prints(name, NULL, NULL));
        return SWARD_OK;
    }

    /* The payload is looked at even so, as what is wrong with it may come first among the states. */
    if (described != SWARD_OK)
        TRY(verdict_add_failure(found, &cause, error));
    const bake_name payload =
        described == SWARD_OK ? baked->metadata.payload : bake_name_of(name, PAYLOAD_SUFFIX);
    sward_status status = open_payload(validation, name, payload.text, baked, &cause);
    if (status == SWARD_NOT_FOUND) {
        add_verdict(found,
                    verdict_of(SWARD_BAKE_MISSING_PAYLOAD,
                               "%s has metadata, but its payload %s is missing; fetch the bake again%s", name,
                               payload.text,
                               validation->heads_suffice ? "" : ", or pass --inputs-only if that is meant"));
        return SWARD_OK;
    }
    if (status == SWARD_OK && described == SWARD_OK)
        status = check_agreement(baked, name, &cause);
    if (status == SWARD_OK && described == SWARD_OK && !validation->quick && !baked->head_only)
        status = payload_check_runs(&baked->payload, &cause);
    if (status != SWARD_OK)
        return verdict_add_failure(found, &cause, error);

    baked->sound = described == SWARD_OK;
    if (baked->sound && baked->metadata.gpu_stride != validation->gpu_stride)
        add_verdict(found,
                    verdict_of(SWARD_BAKE_GPU_STRIDE_MISMATCH,
                               "%s was baked for GPU records of %u bytes, not %u; bake with the version "
                               "of sward that the game is built with",
                               name, baked->metadata.gpu_stride, validation->gpu_stride));
    return SWARD_OK;
}

void baked_surface_compare(const baked_surface *baked, const char *name, const fingerprints *present,
                           verdict *found)
{
    if (baked->sound && strcmp(baked->metadata.surface, name) != 0)
        add_verdict(found,
                    verdict_of(SWARD_BAKE_TERRAIN_MISMATCH,
                               "%s" METADATA_SUFFIX " was made for the surface %s; fetch the bake again",
                               name, baked->metadata.surface));
    else if (baked->sound)
        add_verdict(found, verdict_from_prints(name, &baked->metadata.prints, present));
}

sward_status placed_chunk_check(const surface *surface, const stored_chunk *stored, const chunk *placed,
                                sward_error *error)
{
    if (hash_equal(placed->hash, stored_chunk_hash(stored)))
        return SWARD_OK;
    return failure(error, SWARD_CORRUPT,
                   "chunk %u of %s, placed from the inputs, does not match its baked hash", stored->number,
                   surface->entity.name);
}
