#include "render/meshes.h"

#include "render/images.h"
#include "render/settings.h"

#include <stdlib.h>
#include <string.h>

/* What an image spans on a mesh that has neither UVs nor a texture-size. */
#define IMAGE_SPAN_M 2

/* The Mesh block of shaders/mesh.glsl. */
typedef struct mesh_block {
    mat4 to_local;
    float barren_colour[3], keeps_own_colours;
    float enriched_colour[3], has_own_enriched;
    float plot[2], images_per_m[2];
    float is_paintable, unused[3];
} mesh_block;

static void place(gpu_mesh *placed, const sward_mesh *mesh)
{
    const double *origin = placed->land->origin;
    glm_mat4_identity(placed->to_local);
    for (int i = 0; i < 3; i++) {
        for (int own = 0; own < 3; own++)
            placed->to_local[own][i] = (float)mesh->axes[own][i];
        placed->to_local[3][i] = (float)(mesh->origin[i] - origin[i]);
        placed->bounds.low[i] = (float)(mesh->low[i] - origin[i]);
        placed->bounds.high[i] = (float)(mesh->high[i] - origin[i]);
    }
    placed->plot[0] = (float)mesh->plot.x0;
    placed->plot[1] = (float)mesh->plot.z0;
    placed->first_chunk = mesh->first_chunk;
    placed->chunk_count = mesh->chunk_count;
}

/* White if the setting is "none", and then false. */
static bool colour_or_white(settings of, const char *name, float linear[3])
{
    const bool is_set = !isnan(setting_or(of, name, NAN));
    glm_vec3_one(linear);
    if (is_set)
        setting_colour(of, name, linear);
    return is_set;
}

static sward_status dress(gpu_mesh *placed, const sward_mesh *mesh, table *images, uploader *uploader,
                          sward_error *error)
{
    const uint32_t id = placed->id;
    const settings of = {uploader->scene, SWARD_KIND_MESH, id};
    const float images_per_m = 1 / setting_or(of, "texture-size", mesh->has_uvs ? INFINITY : IMAGE_SPAN_M);
    mesh_block block = {.plot = {placed->plot[0], placed->plot[1]},
                        .images_per_m = {mesh->barren_revision ? images_per_m : 0, images_per_m},
                        .is_paintable = setting_number(of, "paintable")};
    glm_mat4_copy(placed->to_local, block.to_local);
    const bool keeps_own =
        !colour_or_white(of, "barren-colour", block.barren_colour) && !mesh->barren_revision;
    block.keeps_own_colours = keeps_own;
    block.has_own_enriched =
        colour_or_white(of, "enriched-colour", block.enriched_colour) || mesh->enriched_revision;
    block_write(&placed->block, &block, sizeof block);

    for (uint32_t i = 0; keeps_own && i < mesh->image_count && i < COUNT_OF(placed->own_images); i++)
        TRY(images_take(images, uploader, id, i, mesh->revision, &placed->own_images[i], error));
    if (mesh->barren_revision)
        TRY(images_take(images, uploader, id, SWARD_IMAGE_BARREN, mesh->barren_revision,
                        &placed->barren_image, error));
    if (mesh->enriched_revision)
        TRY(images_take(images, uploader, id, SWARD_IMAGE_ENRICHED, mesh->enriched_revision,
                        &placed->enriched_image, error));
    return SWARD_OK;
}

static sward_status add_mesh(meshes *meshes, land *land, uploader *uploader, uint32_t id,
                             const sward_mesh *mesh, sward_error *error)
{
    const uint64_t charting[] = {land->plots_revision, mesh->revision, mesh->first_chunk,
                                 (uint64_t)mesh->plot.x0, (uint64_t)mesh->plot.z0};
    land->plots_revision = hash_bytes(charting, sizeof charting).low;
    for (int i = 0; i < 3; i++) {
        meshes->low[i] = meshes->count ? fmin(meshes->low[i], mesh->low[i]) : mesh->low[i];
        meshes->high[i] = meshes->count ? fmax(meshes->high[i], mesh->high[i]) : mesh->high[i];
    }
    gpu_mesh *placed = &meshes->all[meshes->count++];
    *placed = (gpu_mesh){.id = id, .land = land};
    place(placed, mesh);
    TRY(shapes_take(&meshes->shapes, uploader, id, mesh, &placed->shape, error));
    TRY(dress(placed, mesh, &meshes->images, uploader, error));
    return volume_list_gather(&placed->volumes, uploader->scene, land->origin, &placed->bounds, error);
}

static void forget_placements(meshes *meshes)
{
    for (size_t i = 0; i < meshes->count; i++) {
        glDeleteBuffers(1, &meshes->all[i].block);
        volume_list_free(&meshes->all[i].volumes);
    }
    free(meshes->all);
    meshes->all = NULL;
    meshes->count = 0;
}

sward_status meshes_review(meshes *meshes, lands *lands, uploader *uploader, sward_error *error)
{
    forget_placements(meshes);
    for (land *land = lands_next(lands, NULL); land; land = lands_next(lands, land))
        land->plots_revision = 0;
    size_t count = 0;
    while (sward_scene_id(uploader->scene, SWARD_KIND_MESH, count))
        count++;
    meshes->all = aligned_alloc(_Alignof(gpu_mesh), (count + 1) * sizeof *meshes->all);
    if (!meshes->all)
        return out_of_memory(error);
    for (size_t i = 0; i < count; i++) {
        const uint32_t id = sward_scene_id(uploader->scene, SWARD_KIND_MESH, i);
        sward_mesh mesh = {.size = sizeof mesh};
        land *land = sward_scene_mesh(uploader->scene, id, &mesh) ? lands_find(lands, mesh.sector) : NULL;
        if (land && mesh.arrived && mesh.triangle_count > 0)
            TRY(add_mesh(meshes, land, uploader, id, &mesh, error));
    }
    shapes_sweep(&meshes->shapes);
    images_sweep(&meshes->images);
    return SWARD_OK;
}

sward_status meshes_update(meshes *meshes, uploader *uploader, sward_error *error)
{
    for (size_t i = 0; i < meshes->count; i++)
        if (meshes->all[i].land->sways)
            TRY(shape_make_supple(meshes->all[i].shape, uploader, meshes->all[i].id, error));
    return SWARD_OK;
}

const gpu_mesh *meshes_find(const meshes *meshes, const land *land, uint32_t chunk)
{
    for (size_t i = 0; i < meshes->count; i++) {
        const gpu_mesh *mesh = &meshes->all[i];
        if (mesh->land == land && chunk >= mesh->first_chunk && chunk - mesh->first_chunk < mesh->chunk_count)
            return mesh;
    }
    return NULL;
}

void meshes_free(meshes *meshes)
{
    forget_placements(meshes);

    /* A review that failed has left its marks, which the first sweep only takes off. */
    while (meshes->shapes.count + meshes->images.count > 0) {
        shapes_sweep(&meshes->shapes);
        images_sweep(&meshes->images);
    }
    table_free(&meshes->shapes);
    table_free(&meshes->images);
}

/* --- Drawing --- */

static bool is_seen(const gpu_mesh *mesh, box bounds, const drawing *drawing)
{
    box_widen(&bounds, mesh->land->sways ? (float)BEAT_REACH_M : 0);
    return view_sees(&drawing->view, &bounds, mesh->land->looks.offset);
}

static bool piece_is_seen(const gpu_mesh *mesh, const piece *piece, const drawing *drawing)
{
    return is_seen(mesh, box_transformed(&piece->bounds, mesh->to_local), drawing);
}

static sward_status draw_triangles(const gpu_mesh *mesh, const piece *first, uint32_t count,
                                   unsigned features, drawing *drawing, sward_error *error)
{
    const GLuint own = first->image < COUNT_OF(mesh->own_images) ? mesh->own_images[first->image] : 0;
    const GLuint barren = own ? own : mesh->barren_image;
    if (barren)
        texture_bind(UNIT_BARREN, barren);
    TRY(drawing_use_with(drawing, SUBJECT_MESH, features | (barren ? FEATURE_TEXTURE : 0U), &mesh->volumes,
                         error));
    glDrawElements(GL_TRIANGLES, (GLsizei)(3 * count), GL_UNSIGNED_INT,
                   buffer_offset(first->first * sizeof(mesh_triangle)));
    drawing->counters.draw_calls++;
    drawing->counters.triangles_drawn += count;
    return SWARD_OK;
}

/* Pieces that follow each other, are seen and have one image are one draw. */
static sward_status draw_mesh(const gpu_mesh *mesh, unsigned features, drawing *drawing, sward_error *error)
{
    const skin *skin = mesh->land->sways ? &mesh->shape->supple : &mesh->shape->rigid;
    glBindVertexArray(skin->vertex_array);
    glBindBufferBase(GL_UNIFORM_BUFFER, BLOCK_MESH, mesh->block);
    if (mesh->enriched_image)
        texture_bind(UNIT_ENRICHED, mesh->enriched_image);
    features |= mesh->enriched_image ? FEATURE_ENRICHED_TEXTURE : 0U;
    features |= drawing_shade(drawing, &mesh->bounds, mesh->land->looks.offset);

    const piece *pieces = (const void *)skin->pieces.data;
    const size_t piece_count = skin->pieces.size / sizeof *pieces;
    for (size_t at = 0; at < piece_count;) {
        const piece *first = &pieces[at];
        uint32_t count = 0;
        while (at < piece_count && pieces[at].image == first->image &&
               piece_is_seen(mesh, &pieces[at], drawing))
            count += pieces[at++].count;
        if (count > 0)
            TRY(draw_triangles(mesh, first, count, features, drawing, error));
        else
            at++;
    }
    return SWARD_OK;
}

sward_status meshes_draw(const meshes *meshes, drawing *drawing, sward_error *error)
{
    const land *bound = NULL;
    unsigned land_features = 0;
    for (size_t i = 0; i < meshes->count; i++) {
        const gpu_mesh *mesh = &meshes->all[i];
        if (!is_seen(mesh, mesh->bounds, drawing))
            continue;
        if (mesh->land != bound)
            land_features = land_bind(mesh->land);
        bound = mesh->land;
        TRY(draw_mesh(mesh, land_features, drawing, error));
    }
    return SWARD_OK;
}
