#include "files/files.h"
#include "importer/kinds.h"
#include "importer/meshes/mesh_file.h"

#include "base/exact.h"
#include "model/plant.h"

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <math.h>
#include <string.h>

#define FILE_MAX_BYTES (64 << 20)

/* A mesh keeps its shape, so it leans less than a blade of grass. */
#define MESH_LEAN_DEGREES 6

typedef struct plant {
    uint32_t vertex_count, triangle_count;
    plant_vertex vertices[PLANT_MAX_VERTICES];
    uint16_t corners[PLANT_MAX_TRIANGLES][3];
} plant;

static float finite_or_zero(float value)
{
    return isfinite(value) ? value : 0;
}

static void add_part(plant *plant, const struct aiMesh *part)
{
    for (unsigned i = 0; i < part->mNumFaces; i++, plant->triangle_count++)
        for (int corner = 0; corner < 3; corner++)
            plant->corners[plant->triangle_count][corner] =
                (uint16_t)(plant->vertex_count + part->mFaces[i].mIndices[corner]);
    for (unsigned i = 0; i < part->mNumVertices; i++) {
        const struct aiVector3D at = part->mVertices[i];
        const struct aiVector3D normal = part->mNormals ? part->mNormals[i] : (struct aiVector3D){0, 1, 0};
        const struct aiVector3D uv =
            part->mTextureCoords[0] ? part->mTextureCoords[0][i] : (struct aiVector3D){0};
        plant->vertices[plant->vertex_count++] = (plant_vertex){
            {finite_or_zero(at.x), finite_or_zero(at.y), finite_or_zero(at.z)},
            {finite_or_zero(normal.x), finite_or_zero(normal.y), finite_or_zero(normal.z)},
            {finite_or_zero(uv.x), finite_or_zero(uv.y)},
        };
    }
}

static sward_status collect(const struct aiScene *scene, plant *plant, sward_error *error)
{
    uint64_t vertices = 0, triangles = 0;
    for (unsigned i = 0; i < scene->mNumMeshes; i++) {
        const struct aiMesh *part = scene->mMeshes[i];
        if ((part->mPrimitiveTypes &
             (aiPrimitiveType_POINT | aiPrimitiveType_LINE | aiPrimitiveType_POLYGON)) != 0)
            continue;
        vertices += part->mNumVertices;
        triangles += part->mNumFaces;
        if (vertices <= PLANT_MAX_VERTICES && triangles <= PLANT_MAX_TRIANGLES)
            add_part(plant, part);
    }
    if (vertices > PLANT_MAX_VERTICES || triangles > PLANT_MAX_TRIANGLES)
        return failure(
            error, SWARD_TOO_LARGE,
            "it has %llu triangles and %llu vertices, and a plant may have %d of each; decimate it",
            (unsigned long long)triangles, (unsigned long long)vertices, PLANT_MAX_TRIANGLES);
    return triangles > 0 ? SWARD_OK : failure(error, SWARD_INVALID, "it has no triangles");
}

/* Stands the plant on its lowest point, over its own origin if that is under it, and makes it 1 tall. */
static sward_status stand_up(plant *plant, report *report, sward_error *error)
{
    double low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (uint32_t i = 0; i < plant->vertex_count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            low[axis] = exact_min(low[axis], plant->vertices[i].position[axis]);
            high[axis] = exact_max(high[axis], plant->vertices[i].position[axis]);
        }
    }
    const double height_m = high[1] - low[1];
    const double width_m = exact_max(high[0] - low[0], high[2] - low[2]);
    if (!(height_m > width_m / 50) || !(height_m > 1e-6))
        return failure(error, SWARD_INVALID,
                       "it lies flat; a plant must stand along +Y, so export it with Y up");

    const bool over_origin = low[0] <= 0 && high[0] >= 0 && low[2] <= 0 && high[2] >= 0;
    const double root[3] = {over_origin ? 0 : (low[0] + high[0]) / 2, low[1],
                            over_origin ? 0 : (low[2] + high[2]) / 2};
    for (uint32_t i = 0; i < plant->vertex_count; i++)
        for (int axis = 0; axis < 3; axis++)
            plant->vertices[i].position[axis] =
                (float)((plant->vertices[i].position[axis] - root[axis]) / height_m);

    const double grown_m = exact_clamp(round(height_m * 1000) / 1000, PLANT_MIN_HEIGHT_M, PLANT_MAX_HEIGHT_M);
    if (fabs(grown_m - height_m) > 0.001)
        report_guess(report, "it is %.3g m tall, so it grows to %g m; pass height=METRES", height_m, grown_m);
    report_set(report, "settings", json_pack("{sf si}", "height", grown_m, "lean", MESH_LEAN_DEGREES));
    return SWARD_OK;
}

static sward_status convert(span bytes, const char *name, buffer *out, report *report, sward_error *error)
{
    const char *format = mesh_format_of(bytes, name);
    if (!format || bytes.size == 0)
        return failure(error, SWARD_UNSUPPORTED, "a mesh must be a glTF, GLB, OBJ or FBX file");
    const unsigned steps = aiProcess_ValidateDataStructure | aiProcess_Triangulate | aiProcess_SortByPType |
                           aiProcess_PreTransformVertices | aiProcess_GlobalScale |
                           aiProcess_GenSmoothNormals | aiProcess_JoinIdenticalVertices | aiProcess_FlipUVs;
    const struct aiScene *scene =
        aiImportFileFromMemory((const char *)bytes.data, (unsigned)bytes.size, steps, format);
    if (!scene)
        return failure(
            error, SWARD_MALFORMED, "it cannot be read as %s (%.200s)%s", format, aiGetErrorString(),
            strcmp(format, "gltf") == 0 ? "; if its data is in a .bin beside it, export it as one .glb" : "");
    if (scene->mNumMeshes > 0 && !scene->mMeshes[0]->mTextureCoords[0])
        report_warning(report, "it has no UVs, so a texture can give it only one colour");
    if (scene->mNumTextures > 0)
        report_warning(report, "the texture inside it is not used; pass one with --texture");
    plant plant = {0};
    const sward_status status = collect(scene, &plant, error);
    aiReleaseImport(scene);
    TRY(status);
    TRY(stand_up(&plant, report, error));

    put_u32(out, plant.vertex_count);
    put_u32(out, plant.triangle_count);
    put_bytes(out, plant.vertices, plant.vertex_count * sizeof plant.vertices[0]);
    put_bytes(out, plant.corners, plant.triangle_count * sizeof plant.corners[0]);
    return SWARD_OK;
}

sward_status import_plant_mesh(const import_request *request, pack_writer *pack, report *report,
                               sward_error *error)
{
    const input_file *file = &request->files[0];
    report->subject = file->name;
    buffer bytes = {0};
    sward_status status = file_read(file->path, FILE_MAX_BYTES, &bytes, NULL);
    if (status == SWARD_TOO_LARGE)
        error_set(error, status, "a plant's file may have at most %d MB", FILE_MAX_BYTES >> 20);
    else if (status != SWARD_OK)
        error_set(error, status, "it cannot be read");
    if (status == SWARD_OK)
        status = convert(buffer_span(&bytes), file->name, &pack->packed, report, error);
    buffer_free(&bytes);
    return status == SWARD_OK ? pack_flush(pack, error) : status;
}
