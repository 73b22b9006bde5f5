#include "importer/meshes/materials.h"

#include "importer/texture.h"

#include <assimp/material.h>
#include <stdlib.h>
#include <string.h>

#define GREY 0.3F    /* linear */
#define MOST_NAMED 4 /* of the textures that are missing or damaged */

/* NULL unless the file holds it. */
static const struct aiTexture *embedded(const struct aiScene *scene, const char *name)
{
    if (name[0] == '*') {
        const unsigned long number = strtoul(name + 1, NULL, 10);
        return number < scene->mNumTextures ? scene->mTextures[number] : NULL;
    }
    for (unsigned i = 0; i < scene->mNumTextures; i++)
        if (strcmp(scene->mTextures[i]->mFilename.data, name) == 0)
            return scene->mTextures[i];
    return NULL;
}

static sward_status read_texture(const materials *materials, const char *name, buffer *out,
                                 sward_error *error)
{
    const struct aiTexture *own = embedded(materials->scene, name);
    if (own && own->mHeight == 0) /* it is still a file, of mWidth bytes */
        return texture_read(fmemopen(own->pcData, own->mWidth, "rb"), name, out, materials->report, error);
    const input_file *file = shelf_find(materials->shelf, name);
    if (!file)
        return failure(error, SWARD_NOT_FOUND, "it did not come with the mesh");
    return texture_read(fopen(file->path, "rb"), file->name, out, materials->report, error);
}

static sward_status add_image(materials *materials, const char *name, uint8_t *image, sward_error *error)
{
    stock *stock = materials->stock;
    report *report = materials->report;
    *image = NO_IMAGE;
    if (stock->image_count == GEOMETRY_MAX_IMAGES) {
        materials->left_out++;
        return SWARD_OK;
    }

    const char *mesh_name = report->subject;
    char subject[160];
    snprintf(subject, sizeof subject, "%.64s: texture %.80s", mesh_name, name + (name[0] == '*'));
    report->subject = subject;
    sward_error cause;
    buffer_clear(&stock->images[stock->image_count]);
    const sward_status status = read_texture(materials, name, &stock->images[stock->image_count], &cause);
    if (status == SWARD_OK)
        *image = (uint8_t)stock->image_count++;
    else if (materials->missing++ < MOST_NAMED)
        report_warning(report, "grey is shown in its place, since %s", cause.message);
    report->subject = mesh_name;
    return status == SWARD_NO_MEMORY ? out_of_memory(error) : SWARD_OK;
}

static sward_status find_image(materials *materials, const char *name, uint8_t *image, sward_error *error)
{
    if (!materials->images)
        materials->images = json_object();
    json_t *known = json_object_get(materials->images, name);
    *image = (uint8_t)json_integer_value(known);
    if (known)
        return SWARD_OK;
    TRY(add_image(materials, name, image, error));
    return json_object_set_new_nocheck(materials->images, name, json_integer(*image)) == 0
               ? SWARD_OK
               : out_of_memory(error);
}

static void read_uv_transform(const struct aiMaterial *given, material *material)
{
    struct aiUVTransform transform;
    unsigned count = sizeof transform / sizeof(ai_real);
    if (aiGetMaterialFloatArray(given, AI_MATKEY_UVTRANSFORM(aiTextureType_DIFFUSE, 0), (ai_real *)&transform,
                                &count) == aiReturn_SUCCESS &&
        count == sizeof transform / sizeof(ai_real) && transform.mRotation == 0) {
        material->uv_scale = transform.mScaling;
        material->uv_shift = transform.mTranslation;
    }
}

static void set_grey(material *material, float level)
{
    material->colour[0] = material->colour[1] = material->colour[2] = level;
}

sward_status material_read(materials *materials, unsigned number, material *material, sward_error *error)
{
    *material = (struct material){{GREY, GREY, GREY}, NO_IMAGE, .uv_scale = {1, 1}};
    /* For a glTF's parts that have none, assimp appends a pure white material, on which no shape shows. */
    if ((size_t)number + materials->is_gltf >= materials->scene->mNumMaterials)
        return SWARD_OK;
    const struct aiMaterial *given = materials->scene->mMaterials[number];
    struct aiColor4D colour;
    const bool is_factor = aiGetMaterialColor(given, AI_MATKEY_BASE_COLOR, &colour) == aiReturn_SUCCESS;
    if (is_factor || aiGetMaterialColor(given, AI_MATKEY_COLOR_DIFFUSE, &colour) == aiReturn_SUCCESS)
        memcpy(material->colour, (float[]){colour.r, colour.g, colour.b}, sizeof material->colour);

    struct aiString name;
    if (aiGetMaterialTexture(given, aiTextureType_DIFFUSE, 0, &name, NULL, &material->uv_set, NULL, NULL,
                             NULL, NULL) != aiReturn_SUCCESS)
        return SWARD_OK;
    read_uv_transform(given, material);
    TRY(find_image(materials, name.data, &material->image, error));
    /* In OBJ and FBX a texture takes the place of the colour. */
    if (material->image == NO_IMAGE || !is_factor)
        set_grey(material, material->image == NO_IMAGE ? GREY : 1);
    return SWARD_OK;
}

void materials_end(materials *materials)
{
    if (materials->missing > MOST_NAMED)
        report_warning(materials->report, "%zu more of its textures are missing or damaged",
                       materials->missing - MOST_NAMED);
    if (materials->left_out > 0)
        report_warning(
            materials->report,
            "a mesh keeps %d colour textures, so grey is shown in place of %zu more; split it to keep them",
            GEOMETRY_MAX_IMAGES, materials->left_out);
    json_decref(materials->images);
}
