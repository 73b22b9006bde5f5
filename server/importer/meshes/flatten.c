#include "importer/meshes/flatten.h"

#include "importer/meshes/facing.h"
#include "importer/meshes/materials.h"
#include "importer/meshes/mesh_file.h"

#include <assimp/cimport.h>
#include <string.h>

#define LIGHTMAP_UV_SET 1
#define MOST_VERTICES ((uint64_t)4 * GEOMETRY_MAX_TRIANGLES)

static xyz xyz_from(struct aiVector3D vector)
{
    return (xyz){vector.x, vector.y, vector.z};
}

static placing placing_within(const placing *parent, const struct aiMatrix4x4 *m)
{
    return (placing){
        placing_turn(parent, (xyz){m->a1, m->b1, m->c1}), placing_turn(parent, (xyz){m->a2, m->b2, m->c2}),
        placing_turn(parent, (xyz){m->a3, m->b3, m->c3}), placing_move(parent, (xyz){m->a4, m->b4, m->c4})};
}

static double srgb_of(double linear)
{
    return linear <= 0.0031308 ? linear * 12.92 : 1.055 * pow(linear, 1 / 2.4) - 0.055;
}

/* `tint` is the vertex's own colour, or NULL. It is linear in glTF, and sRGB in the others. */
static void put_colour(const materials *materials, const material *material, const struct aiColor4D *tint,
                       uint8_t colour[3])
{
    const float tints[3] = {tint ? tint->r : 1, tint ? tint->g : 1, tint ? tint->b : 1};
    for (int i = 0; i < 3; i++) {
        const double level = materials->is_gltf ? srgb_of(material->colour[i] * tints[i])
                                                : srgb_of(material->colour[i]) * tints[i];
        colour[i] = (uint8_t)(exact_clamp(level, 0, 1) * UINT8_MAX + 0.5);
    }
}

static void put_vertices(const materials *materials, const struct aiMesh *part, const material *material,
                         const placing *placing, soup_vertex *vertices)
{
    const struct aiVector3D *lightmap = part->mTextureCoords[LIGHTMAP_UV_SET];
    const struct aiVector3D *uvs =
        part->mTextureCoords[material->uv_set < AI_MAX_NUMBER_OF_TEXTURECOORDS ? material->uv_set : 0];
    materials->stock->has_uvs |= uvs != NULL;
    materials->stock->has_lightmap |= lightmap != NULL;

    soup_vertex plain = {.image = material->image};
    put_colour(materials, material, NULL, plain.colour);
    for (unsigned i = 0; i < part->mNumVertices; i++) {
        soup_vertex *vertex = &vertices[i];
        *vertex = plain;
        placing_apply(placing, xyz_from(part->mVertices[i]),
                      part->mNormals ? xyz_from(part->mNormals[i]) : (xyz){0, 0, 0}, vertex);
        if (uvs) { /* assimp's start at an image's last row */
            vertex->uv[0] = uvs[i].x * material->uv_scale.x + material->uv_shift.x;
            vertex->uv[1] = 1 - (uvs[i].y * material->uv_scale.y + material->uv_shift.y);
        }
        if (lightmap)
            memcpy(vertex->lightmap, &lightmap[i], sizeof vertex->lightmap);
        if (part->mColors[0])
            put_colour(materials, material, &part->mColors[0][i], vertex->colour);
    }
}

static bool has_triangles(const struct aiMesh *part)
{
    return part->mVertices && part->mFaces && (part->mPrimitiveTypes & aiPrimitiveType_TRIANGLE);
}

static sward_status add_part(materials *materials, const struct aiMesh *part, const placing *placing,
                             sward_error *error)
{
    stock *stock = materials->stock;
    material material;
    TRY(material_read(materials, part->mMaterialIndex, &material, error));
    const size_t first = stock_vertex_count(stock);
    soup_vertex *vertices = (void *)buffer_extend(&stock->vertices, part->mNumVertices * sizeof *vertices);
    if (!vertices)
        return out_of_memory(error);
    put_vertices(materials, part, &material, placing, vertices);

    const bool mirrored = placing_mirrors(placing);
    for (const struct aiFace *face = part->mFaces; face < part->mFaces + part->mNumFaces; face++) {
        if (face->mNumIndices != 3)
            continue;
        const unsigned *at = face->mIndices;
        if (at[0] >= part->mNumVertices || at[1] >= part->mNumVertices || at[2] >= part->mNumVertices)
            return failure(error, SWARD_MALFORMED,
                           "a triangle uses a vertex that is not there; export it again");
        stock_add_triangle(stock, first, at[0], at[1], at[2], mirrored);
    }
    return stock->indices.failed ? out_of_memory(error) : SWARD_OK;
}

/* NULL unless it has triangles. */
static const struct aiMesh *part_of(const struct aiScene *scene, const struct aiNode *node, unsigned number)
{
    const struct aiMesh *part =
        node->mMeshes[number] < scene->mNumMeshes ? scene->mMeshes[node->mMeshes[number]] : NULL;
    return part && has_triangles(part) ? part : NULL;
}

static sward_status add_node(materials *materials, const struct aiNode *node, const placing *parent,
                             sward_error *error)
{
    const placing placing = placing_within(parent, &node->mTransformation);
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        const struct aiMesh *part = part_of(materials->scene, node, i);
        if (part)
            TRY(add_part(materials, part, &placing, error));
    }
    const stock_mark end = stock_end(materials->stock);
    put_bytes(&materials->stock->objects, &end, sizeof end);
    if (materials->stock->objects.failed)
        return out_of_memory(error);
    for (unsigned i = 0; i < node->mNumChildren; i++)
        TRY(add_node(materials, node->mChildren[i], &placing, error));
    return SWARD_OK;
}

typedef struct census {
    uint64_t triangles, vertices;
} census;

static void count_node(const struct aiScene *scene, const struct aiNode *node, census *census)
{
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        const struct aiMesh *part = part_of(scene, node, i);
        census->triangles += part ? part->mNumFaces : 0;
        census->vertices += part ? part->mNumVertices : 0;
    }
    for (unsigned i = 0; i < node->mNumChildren; i++)
        count_node(scene, node->mChildren[i], census);
}

/* NULL unless the scene has that property, of that type. */
static const void *property(const struct aiScene *scene, const char *key, enum aiMetadataType type)
{
    const struct aiMetadata *all = scene->mMetaData;
    for (unsigned i = 0; all && i < all->mNumProperties; i++)
        if (strcmp(all->mKeys[i].data, key) == 0 && all->mValues[i].mType == type)
            return all->mValues[i].mData;
    return NULL;
}

/* An FBX says which way is up. Only later versions of assimp turn its root to match. */
static placing upright(const struct aiScene *scene, placing placing)
{
    const int32_t *up_axis = property(scene, "UpAxis", AI_INT32);
    if (up_axis && *up_axis == 2 && scene->mRootNode->mTransformation.b3 == 0)
        return (struct placing){placing.x, xyz_times(placing.z, -1), placing.y, placing.origin};
    return placing;
}

static sward_status add_scene(materials *materials, const double scale[3], sward_error *error)
{
    const struct aiScene *scene = materials->scene;
    census census = {0};
    if (scene->mRootNode)
        count_node(scene, scene->mRootNode, &census);
    if (census.triangles == 0)
        return failure(error, SWARD_INVALID,
                       "it has no triangles; export it with faces, as points and lines grow no grass");
    if (census.triangles > GEOMETRY_MAX_TRIANGLES || census.vertices > MOST_VERTICES)
        return failure(
            error, SWARD_TOO_LARGE,
            "it has %llu triangles and %llu vertices, and the limits are %d and %llu; decimate or split it",
            (unsigned long long)census.triangles, (unsigned long long)census.vertices, GEOMETRY_MAX_TRIANGLES,
            (unsigned long long)MOST_VERTICES);
    const placing whole = upright(scene, placing_scaled(scale[0], scale[1], scale[2]));
    return add_node(materials, scene->mRootNode, &whole, error);
}

sward_status flatten(const import_request *request, stock *stock, report *report, sward_error *error)
{
    shelf shelf = {.request = request};
    const struct aiScene *scene;
    TRY(mesh_file_read(&shelf, &scene, report, error));
    materials materials = {scene, &shelf, stock, report, .is_gltf = strstr(shelf.alias, ".gl") != NULL};
    const sward_status status = add_scene(&materials, request->scale, error);
    materials_end(&materials);
    aiReleaseImport(scene);
    TRY(status);
    face_outward(stock, report);
    return SWARD_OK;
}
