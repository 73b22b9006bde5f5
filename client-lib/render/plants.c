#include "render/plants.h"

#include "base/array.h"
#include "render/settings.h"

/* The Plant block of shaders/blocks.glsl. */
typedef struct plant_block {
    float root_colour[3], curve;
    float tip_colour[3], stiffness;
    float bloom_colour[3], is_own_mesh;
} plant_block;

/* In the order of their locations in shaders/pose.glsl. */
static const attribute blade_attributes[] = {
    {3, GL_FLOAT, offsetof(sward_gpu_blade, root)},
    {2, GL_UNSIGNED_SHORT, offsetof(sward_gpu_blade, height)},
    {4, GL_UNSIGNED_BYTE, offsetof(sward_gpu_blade, facing)},
    {4, GL_BYTE, offsetof(sward_gpu_blade, axis)},
};
static const attribute vertex_attributes[] = {
    {4, GL_FLOAT, offsetof(form_vertex, offset)},
    {4, GL_FLOAT, offsetof(form_vertex, normal)},
    {2, GL_FLOAT, offsetof(form_vertex, uv)},
    {4, GL_FLOAT, offsetof(form_vertex, coarser)},
};
static const attribute rank_attribute = {1, GL_FLOAT, offsetof(ranked_blade, rank)};
#define RANK_LOCATION (COUNT_OF(blade_attributes) + COUNT_OF(vertex_attributes))

static void upload_mesh(plant *plant, uploader *uploader, const form_mesh *mesh)
{
    glGenVertexArrays(1, &plant->vertex_array);
    glBindVertexArray(plant->vertex_array);
    plant->indices = upload_buffer(uploader, GL_ELEMENT_ARRAY_BUFFER, buffer_span(&mesh->indices));
    plant->vertices = upload_buffer(uploader, GL_ARRAY_BUFFER, buffer_span(&mesh->vertices));
    attributes_enable(vertex_attributes, COUNT_OF(vertex_attributes), COUNT_OF(blade_attributes),
                      sizeof(form_vertex), 0);
    for (GLuint i = 0; i < COUNT_OF(blade_attributes); i++) {
        glEnableVertexAttribArray(i);
        glVertexAttribDivisor(i, 1);
    }
    for (int level = 0; level < DETAIL_LEVELS; level++)
        plant->levels[level] = mesh->levels[level];
    plant->reach = mesh->reach;
}

/* What is cut out takes the mean colour of the rest, so that filtering leaves no dark fringe. */
static sward_status upload_leaf(plant *plant, uploader *uploader, const sward_plant *own, sward_error *error)
{
    const texel_rect texels = {0, 0, (int32_t)own->texture_width, (int32_t)own->texture_height};
    const size_t size = rect_area(texels) * 4;
    uint8_t *bytes = uploader_stage(uploader, size);
    if (!bytes)
        return out_of_memory(error);
    double sums[4] = {0};
    for (size_t i = 0; i < size; i++)
        sums[i % 4] += i % 4 == 3 ? own->texels[i] : own->texels[i] * own->texels[i | 3];
    for (int i = 0; i < 3; i++) {
        sums[i] /= fmax(sums[3], 1);
        plant->texture_colour[i] = powf((float)sums[i] / 255, 2.2F);
    }
    for (size_t i = 0; i < size; i++)
        bytes[i] = i % 4 == 3 || own->texels[i | 3] > 0 ? own->texels[i] : (uint8_t)sums[i % 4];

    texture_replace(&plant->texture, GL_SRGB8_ALPHA8, texels.x1, texels.z1, GL_LINEAR_MIPMAP_LINEAR);
    upload_texels(uploader, GL_SRGB8_ALPHA8, texels, bytes);
    glGenerateMipmap(GL_TEXTURE_2D);
    return SWARD_OK;
}

static void plant_empty(plant *plant)
{
    glDeleteVertexArrays(1, &plant->vertex_array);
    glDeleteBuffers(3, (GLuint[]){plant->vertices, plant->indices, plant->block});
    glDeleteTextures(1, &plant->texture);
    *plant = (struct plant){.species = plant->species};
}

static sward_status review_shape(plant *plant, uploader *uploader, sward_form form, sward_error *error)
{
    sward_plant own = {.size = sizeof own};
    sward_scene_plant(uploader->scene, plant->species, &own);
    if (plant->vertex_array && form == plant->form && own.revision == plant->revision)
        return SWARD_OK;
    plant_empty(plant);
    plant->form = form;
    plant->revision = own.revision;
    if (form == SWARD_FORM_MESH && own.texture_width > 0)
        TRY(upload_leaf(plant, uploader, &own, error));

    form_mesh mesh = {0};
    form_mesh_build(&mesh, form, &own);
    const bool built = !mesh.vertices.failed && !mesh.indices.failed;
    if (built)
        upload_mesh(plant, uploader, &mesh);
    form_mesh_free(&mesh);
    return built ? SWARD_OK : out_of_memory(error);
}

static sward_status review_plant(plant *plant, uploader *uploader, sward_error *error)
{
    const settings species = {uploader->scene, SWARD_KIND_SPECIES, plant->species};
    TRY(review_shape(plant, uploader, (sward_form)setting_number(species, "form"), error));

    plant_block looks = {.curve = setting_number(species, "curve"),
                         .stiffness = setting_number(species, "stiffness"),
                         .is_own_mesh = plant->form == SWARD_FORM_MESH};
    setting_colour(species, "root-colour", looks.root_colour);
    setting_colour(species, "tip-colour", looks.tip_colour);
    setting_colour(species, "bloom-colour", looks.bloom_colour);
    block_write(&plant->block, &looks, sizeof looks);

    float *afar = plant->colour_from_afar;
    glm_vec3_lerp(looks.root_colour, looks.tip_colour, 0.7F, afar);
    if (plant->form == SWARD_FORM_FLOWER)
        glm_vec3_lerp(afar, looks.bloom_colour, 0.4F, afar);
    if (plant->texture)
        glm_vec3_copy(plant->texture_colour, afar);
    return SWARD_OK;
}

static void upload_palette(plants *plants, uploader *uploader)
{
    uint8_t texels[256][4] = {{0}};
    uint32_t preset;
    for (size_t i = 0; (preset = sward_scene_id(uploader->scene, SWARD_KIND_PRESET, i)); i++) {
        vec3 colour = GLM_VEC3_ZERO_INIT;
        for (plant *plant = plants->all; plant < plants->all + plants->count; plant++)
            glm_vec3_muladds(plant->colour_from_afar,
                             (float)sward_scene_preset_share(uploader->scene, preset, plant->species),
                             colour);
        for (int channel = 0; channel < 4; channel++)
            texels[preset][channel] = channel < 3 ? (uint8_t)lroundf(255 * sqrtf(colour[channel])) : 255;
    }
    if (!plants->palette)
        texture_replace(&plants->palette, GL_RGBA8, 256, 1, GL_NEAREST);
    glBindTexture(GL_TEXTURE_2D, plants->palette);
    upload_texels(uploader, GL_RGBA8, (texel_rect){0, 0, 256, 1}, texels);
}

sward_status plants_review(plants *plants, uploader *uploader, sward_error *error)
{
    for (size_t i = plants->count; i-- > 0;) {
        if (!sward_scene_name(uploader->scene, SWARD_KIND_SPECIES, plants->all[i].species)) {
            plant_empty(&plants->all[i]);
            plants->all[i] = plants->all[--plants->count];
        }
    }
    uint32_t species;
    for (size_t i = 0; (species = sward_scene_id(uploader->scene, SWARD_KIND_SPECIES, i)); i++)
        if (!plants_find(plants, species) && plants->count < MOST_SPECIES)
            plants->all[plants->count++] = (plant){.species = species};
    for (size_t i = 0; i < plants->count; i++)
        TRY(review_plant(&plants->all[i], uploader, error));
    upload_palette(plants, uploader);
    return SWARD_OK;
}

const plant *plants_find(const plants *plants, uint32_t species)
{
    for (size_t i = 0; i < plants->count; i++)
        if (plants->all[i].species == species)
            return &plants->all[i];
    return NULL;
}

void plants_free(plants *plants)
{
    for (size_t i = 0; i < plants->count; i++)
        plant_empty(&plants->all[i]);
    glDeleteTextures(1, &plants->palette);
}

unsigned plant_bind(const plant *plant, GLuint blades, bool ranked)
{
    glBindVertexArray(plant->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, blades);
    attributes_point(blade_attributes, COUNT_OF(blade_attributes), 0,
                     ranked ? sizeof(ranked_blade) : sizeof(sward_gpu_blade));
    if (ranked)
        attributes_enable(&rank_attribute, 1, RANK_LOCATION, sizeof(ranked_blade), 1);
    else
        glDisableVertexAttribArray(RANK_LOCATION);
    glBindBufferBase(GL_UNIFORM_BUFFER, BLOCK_PLANT, plant->block);
    if (plant->texture)
        texture_bind(UNIT_LEAF, plant->texture);
    return (ranked ? FEATURE_BATCH : 0U) | (plant->texture ? FEATURE_TEXTURE : 0U);
}
