#include "apps/painter/core/tint_meshes.h"

#include "apps/painter/core/chart.h"
#include "model/sector.h"
#include "replica/scene.h"

/* The triangles of all meshes of one revision. */
typedef struct shape {
    uint64_t revision;
    GLuint vertex_array, buffers[2];
    bool is_used;
} shape;

typedef struct atlas {
    uint32_t sector;
    sward_channel channel;
    texel_rect whole, stale;
    GLuint texels, palette;
    bool is_used;
} atlas;

/* NOLINTBEGIN(bugprone-macro-parentheses): `type` is a type. */
#define for_each_in(type, each, list) \
    for (type *each = (void *)(list).data; (uint8_t *)each < (list).data + (list).size; each++)
/* NOLINTEND(bugprone-macro-parentheses) */

void tint_meshes_note(tint_meshes *meshes, const sward_event *event, int channel)
{
    for_each_in(atlas, each, meshes->atlases)
    {
        if (event->type == SWARD_EVENT_SETTINGS)
            each->stale = each->whole;
        if (event->type == SWARD_EVENT_TEXELS && event->surface == each->sector &&
            (int)event->channel == channel)
            each->stale = rect_union(each->stale, rect_from_public(event->texels));
    }
}

void tint_meshes_sweep(tint_meshes *meshes)
{
    shape *shapes = (void *)meshes->shapes.data;
    size_t kept = 0;
    for_each_in(shape, each, meshes->shapes)
    {
        if (each->is_used) {
            each->is_used = false;
            shapes[kept++] = *each;
        } else {
            glDeleteVertexArrays(1, &each->vertex_array);
            glDeleteBuffers(2, each->buffers);
        }
    }
    meshes->shapes.size = kept * sizeof *shapes;

    atlas *atlases = (void *)meshes->atlases.data;
    kept = 0;
    for_each_in(atlas, each, meshes->atlases)
    {
        if (each->is_used) {
            each->is_used = false;
            atlases[kept++] = *each;
        } else {
            glDeleteTextures(2, (GLuint[]){each->texels, each->palette});
        }
    }
    meshes->atlases.size = kept * sizeof *atlases;
    buffer_free(&meshes->staging);
}

void tint_meshes_forget(tint_meshes *meshes)
{
    buffer_free(&meshes->shapes);
    buffer_free(&meshes->atlases);
    buffer_free(&meshes->staging);
}

static void *stage(tint_meshes *meshes, size_t size)
{
    buffer_clear(&meshes->staging);
    return buffer_extend(&meshes->staging, size);
}

static sward_status add_shape(tint_meshes *meshes, const sward_scene *scene, uint32_t id,
                              const sward_mesh *mesh, sward_error *error)
{
    const size_t vertex_bytes = mesh->vertex_count * sizeof(sward_mesh_vertex);
    const size_t index_bytes = 3 * sizeof(uint32_t) * mesh->triangle_count;
    uint8_t *bytes = stage(meshes, vertex_bytes + index_bytes);
    if (!bytes)
        return out_of_memory(error);
    TRY(sward_scene_read_mesh(scene, id, (void *)bytes, (void *)(bytes + vertex_bytes), error));
    shape *added = (void *)buffer_extend(&meshes->shapes, sizeof *added);
    if (!added)
        return out_of_memory(error);

    *added = (shape){mesh->revision, .is_used = true};
    glGenVertexArrays(1, &added->vertex_array);
    glGenBuffers(2, added->buffers);
    glBindVertexArray(added->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, added->buffers[0]);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)vertex_bytes, bytes, GL_STATIC_DRAW);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, added->buffers[1]);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)index_bytes, bytes + vertex_bytes, GL_STATIC_DRAW);
    const size_t offsets[] = {offsetof(sward_mesh_vertex, position), offsetof(sward_mesh_vertex, texel)};
    for (GLuint i = 0; i < COUNT_OF(offsets); i++) {
        glEnableVertexAttribArray(i);
        glVertexAttribPointer(i, i == 0 ? 3 : 2, GL_FLOAT, GL_FALSE, sizeof(sward_mesh_vertex),
                              buffer_offset(offsets[i]));
    }
    return SWARD_OK;
}

static sward_status bind_shape(tint_meshes *meshes, const sward_scene *scene, uint32_t id,
                               const sward_mesh *mesh, sward_error *error)
{
    for_each_in(shape, each, meshes->shapes)
    {
        if (each->revision == mesh->revision) {
            each->is_used = true;
            glBindVertexArray(each->vertex_array);
            return SWARD_OK;
        }
    }
    return add_shape(meshes, scene, id, mesh, error);
}

/* NULL if memory ran out. */
static atlas *atlas_for(tint_meshes *meshes, const surface *sector, sward_channel channel)
{
    const texel_rect whole = sector->sector->used;
    for_each_in(atlas, each, meshes->atlases) if (each->sector == sector->entity.id &&
                                                  each->channel == channel && each->whole.x1 == whole.x1 &&
                                                  each->whole.z1 == whole.z1) return each;
    atlas *added = (void *)buffer_extend(&meshes->atlases, sizeof *added);
    if (added) {
        *added = (atlas){sector->entity.id, channel, whole, .stale = whole};
        texture_replace(&added->texels, GL_R8, whole.x1, whole.z1,
                        channel == SWARD_CHANNEL_PRESETS ? GL_NEAREST : GL_LINEAR);
        texture_replace(&added->palette, GL_RGBA8, 256, 1, GL_NEAREST);
    }
    return added;
}

static sward_status bind_atlas(tint_meshes *meshes, const sward_scene *scene, const surface *sector,
                               sward_channel channel, sward_error *error)
{
    glActiveTexture(GL_TEXTURE1);
    atlas *atlas = atlas_for(meshes, sector, channel);
    if (!atlas)
        return out_of_memory(error);
    atlas->is_used = true;
    chart_palette palette;
    chart_palette_of(sector, channel, true, palette);
    glBindTexture(GL_TEXTURE_2D, atlas->palette);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 256, 1, GL_RGBA, GL_UNSIGNED_BYTE, palette);
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_2D, atlas->texels);

    const texel_rect stale = rect_intersection(atlas->stale, atlas->whole);
    if (rect_is_empty(stale))
        return SWARD_OK;
    uint8_t *samples = stage(meshes, rect_area(stale));
    if (!samples)
        return out_of_memory(error);
    TRY(sward_scene_read_texels(scene, atlas->sector, channel,
                                (sward_rect){stale.x0, stale.z0, stale.x1, stale.z1}, samples, error));
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glTexSubImage2D(GL_TEXTURE_2D, 0, stale.x0, stale.z0, stale.x1 - stale.x0, stale.z1 - stale.z0, GL_RED,
                    GL_UNSIGNED_BYTE, samples);
    atlas->stale = (texel_rect){0};
    return SWARD_OK;
}

static void draw_mesh(GLuint program, const sward_mesh *mesh, bool paintable, vector eye)
{
    double origin[3];
    vector_store(between(eye, vector_of(mesh->origin)), origin);
    float to_eye[4][3];
    for (int i = 0; i < 12; i++)
        to_eye[i / 3][i % 3] = (float)(i < 9 ? mesh->axes[i / 3][i % 3] : origin[i % 3]);
    glUniformMatrix4x3fv(glGetUniformLocation(program, "to_eye"), 1, GL_FALSE, to_eye[0]);
    glUniform2f(glGetUniformLocation(program, "plot"), (float)mesh->plot.x0, (float)mesh->plot.z0);
    glUniform1f(glGetUniformLocation(program, "paintable"), paintable);
    glDrawElements(GL_TRIANGLES, (GLsizei)(3 * mesh->triangle_count), GL_UNSIGNED_INT, NULL);
}

static sward_status draw_sector(tint_meshes *meshes, GLuint program, const sward_scene *scene,
                                const surface *sector, vector eye, sward_error *error)
{
    sector_for_each (each, sector->sector) {
        sward_mesh mesh = {.size = sizeof mesh};
        if (!sward_scene_mesh(scene, each->mesh->entity.id, &mesh) || !mesh.arrived)
            continue;
        TRY(bind_shape(meshes, scene, each->mesh->entity.id, &mesh, error));
        draw_mesh(program, &mesh, each->mesh->paintable, eye);
    }
    return SWARD_OK;
}

sward_status tint_meshes_draw(tint_meshes *meshes, GLuint program, const sward_scene *scene, vector eye,
                              sward_channel channel, sward_error *error)
{
    for (size_t i = 0; i < level_count(scene->level, ENTITY_SURFACE); i++) {
        const surface *each = level_surface_at(scene->level, i);
        if (surface_is_sector(each)) {
            TRY(bind_atlas(meshes, scene, each, channel, error));
            TRY(draw_sector(meshes, program, scene, each, eye, error));
        }
    }
    return SWARD_OK;
}
