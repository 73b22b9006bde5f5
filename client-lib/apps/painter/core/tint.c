#include "apps/painter/core/tint.h"

#include "apps/painter/core/chart.h"
#include "base/embedded.h"
#include "replica/scene.h"

#include <math.h>

#define SQUARES 96
#define CHART_SIDE 512

extern const embedded_file tint_shaders[];

void tint_note(tint *tint, const sward_event *event)
{
    tint_meshes_note(&tint->meshes, event, tint->channel);
    const bool all = event->type == SWARD_EVENT_SETTINGS, texels = event->type == SWARD_EVENT_TEXELS;
    for (tint_sheet *sheet = tint->sheets; (all || texels) && sheet < tint->sheets + TINT_MOST_TERRAINS;
         sheet++) {
        const bool here = texels && event->surface == sheet->surface;
        sheet->has_heights &= !all && !(here && event->channel == SWARD_CHANNEL_TERRAIN);
        sheet->has_chart &= !all && !(here && (int)event->channel == tint->channel);
    }
}

void tint_set_channel(tint *tint, int channel)
{
    if (channel != tint->channel)
        tint_note(tint, &(sward_event){.type = SWARD_EVENT_SETTINGS});
    tint->channel = channel;
}

void tint_forget(tint *tint)
{
    tint_meshes_forget(&tint->meshes);
    *tint = (struct tint){.channel = tint->channel, .staging = tint->staging};
}

static void attach_shader(GLuint program, GLenum type, const char *name)
{
    const char *text = embedded_text(tint_shaders, name);
    const GLuint shader = glCreateShader(type);
    glShaderSource(shader, 1, &text, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

/* It is built when it is first needed. */
static void use_program(GLuint *program, const char *vertex_name, const char *fragment_name,
                        const camera *camera, const sward_renderer *renderer)
{
    if (!*program) {
        *program = glCreateProgram();
        attach_shader(*program, GL_VERTEX_SHADER, vertex_name);
        attach_shader(*program, GL_FRAGMENT_SHADER, fragment_name);
        glLinkProgram(*program);
    }
    float to_clip[16];
    sward_renderer_get_camera(renderer, to_clip);
    const bool map = camera->mode == CAMERA_MAP;
    glUseProgram(*program);
    glUniformMatrix4fv(glGetUniformLocation(*program, "to_clip"), 1, GL_FALSE, to_clip);
    glUniform1i(glGetUniformLocation(*program, "chart"), 1);
    glUniform2f(glGetUniformLocation(*program, "opacity"), map ? 0.86F : 0, map ? 0.86F : 0.7F);
}

/* What is near enough, in steps so that it seldom changes as the camera moves. False if nothing is. */
static bool part_in_sight(const camera *camera, const surface *terrain, double part[4])
{
    const double wanted_m = camera->mode == CAMERA_MAP
                                ? 0.6 * camera_pixel_m(camera) * fmax(camera->width, camera->height)
                                : 40 + 3 * camera->distance_m;
    const double reach_m = exp2(ceil(log2(wanted_m))), step_m = reach_m / 4;
    const double centre[2] = {camera->pivot.x - terrain->origin[0], camera->pivot.z - terrain->origin[2]};
    for (int i = 0; i < 4; i++) {
        const double edge_m = round(centre[i % 2] / step_m) * step_m + (i < 2 ? -reach_m : reach_m);
        part[i] = fmax(0, fmin(edge_m / terrain->size_m[i % 2], 1));
    }
    return part[0] < part[2] && part[1] < part[3];
}

static double place_in(const tint_sheet *sheet, const surface *terrain, int axis, double share)
{
    const double *part = sheet->part;
    return terrain->origin[axis ? 2 : 0] +
           terrain->size_m[axis] * (part[axis] + (part[axis + 2] - part[axis]) * share);
}

/* Each is a height over the terrain's origin, and 1; or two zeros at a hole. */
static bool read_heights(const tint_sheet *sheet, const sward_scene *scene, const surface *terrain,
                         buffer *out)
{
    buffer_clear(out);
    for (int row = 0; row <= SQUARES; row++) {
        for (int column = 0; column <= SQUARES; column++) {
            double y = terrain->origin[1];
            const bool solid = sward_scene_ground(
                scene, sheet->surface, place_in(sheet, terrain, 0, fmin((double)column / SQUARES, 0.999999)),
                place_in(sheet, terrain, 1, fmin((double)row / SQUARES, 0.999999)), &y);
            put_bytes(out, (float[]){solid ? (float)(y - terrain->origin[1]) : 0, solid}, 2 * sizeof(float));
        }
    }
    return !out->failed;
}

static void bind_texture(GLuint unit, GLuint *texture, GLenum format, int side)
{
    glActiveTexture(GL_TEXTURE0 + unit);
    if (!*texture)
        texture_replace(texture, format, side, side, GL_NEAREST);
    glBindTexture(GL_TEXTURE_2D, *texture);
}

static sward_status bind_sheet(tint *tint, tint_sheet *sheet, const sward_scene *scene, sward_error *error)
{
    const surface *terrain = level_surface(scene->level, sheet->surface);
    bind_texture(0, &sheet->heights, GL_RG32F, SQUARES + 1);
    if (!sheet->has_heights) {
        if (!read_heights(sheet, scene, terrain, &tint->staging))
            return out_of_memory(error);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, SQUARES + 1, SQUARES + 1, GL_RG, GL_FLOAT,
                        tint->staging.data);
    }
    bind_texture(1, &sheet->chart, GL_RGBA8, CHART_SIDE);
    if (!sheet->has_chart) {
        if (!chart_paint(scene, terrain, (sward_channel)tint->channel, sheet->part, CHART_SIDE, true,
                         &tint->staging))
            return out_of_memory(error);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, CHART_SIDE, CHART_SIDE, GL_RGBA, GL_UNSIGNED_BYTE,
                        tint->staging.data);
    }
    sheet->has_heights = sheet->has_chart = true;
    return SWARD_OK;
}

/* Gives a sheet to each terrain in sight, and returns how many have one. */
static size_t deal_sheets(tint *tint, const level *level, const camera *camera)
{
    size_t count = 0;
    for (size_t i = 0; i < level_count(level, ENTITY_SURFACE) && count < TINT_MOST_TERRAINS; i++) {
        const surface *terrain = level_surface_at(level, i);
        tint_sheet *sheet = &tint->sheets[count];
        tint_sheet fresh = {.surface = terrain->entity.id, .heights = sheet->heights, .chart = sheet->chart};
        if (surface_is_sector(terrain) || !part_in_sight(camera, terrain, fresh.part))
            continue;
        if (sheet->surface != fresh.surface || memcmp(sheet->part, fresh.part, sizeof fresh.part) != 0)
            *sheet = fresh;
        count++;
    }
    return count;
}

static sward_status draw_sheets(tint *tint, size_t count, const sward_scene *scene, vector eye,
                                sward_error *error)
{
    for (tint_sheet *sheet = tint->sheets; sheet < tint->sheets + count; sheet++) {
        TRY(bind_sheet(tint, sheet, scene, error));
        const surface *terrain = level_surface(scene->level, sheet->surface);
        const double x = place_in(sheet, terrain, 0, 0), z = place_in(sheet, terrain, 1, 0);
        glUniform3f(glGetUniformLocation(tint->sheet_program, "corner"), (float)(x - eye.x),
                    (float)(terrain->origin[1] - eye.y), (float)(z - eye.z));
        glUniform2f(glGetUniformLocation(tint->sheet_program, "extent"),
                    (float)(place_in(sheet, terrain, 0, 1) - x), (float)(place_in(sheet, terrain, 1, 1) - z));
        glDrawArrays(GL_TRIANGLES, 0, SQUARES * SQUARES * 6);
    }
    return SWARD_OK;
}

static sward_status draw_all(tint *tint, const sward_scene *scene, const camera *camera,
                             const sward_renderer *renderer, sward_error *error)
{
    const size_t count = deal_sheets(tint, scene->level, camera);
    if (count > 0) {
        if (!tint->vertex_array)
            glGenVertexArrays(1, &tint->vertex_array);
        glBindVertexArray(tint->vertex_array);
        use_program(&tint->sheet_program, "tint.vert.glsl", "tint.frag.glsl", camera, renderer);
        TRY(draw_sheets(tint, count, scene, camera->eye, error));
    }
    if (level_count(scene->level, ENTITY_MESH) == 0)
        return SWARD_OK;
    use_program(&tint->mesh_program, "tint_mesh.vert.glsl", "tint_mesh.frag.glsl", camera, renderer);
    return tint_meshes_draw(&tint->meshes, tint->mesh_program, scene, camera->eye,
                            (sward_channel)tint->channel, error);
}

/* It shows through the grass, but its own hills and walls hide what is behind them: depth is drawn first,
 * afresh. */
sward_status tint_draw(tint *tint, const sward_scene *scene, const camera *camera,
                       const sward_renderer *renderer, sward_error *error)
{
    tint_meshes_sweep(&tint->meshes);
    if (tint->channel == NO_TINT)
        return SWARD_OK;
    glBindSampler(0, 0);
    glBindSampler(1, 0);
    glDisable(GL_CULL_FACE);
    glDisable(GL_SAMPLE_ALPHA_TO_COVERAGE);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    glDepthMask(GL_TRUE);
    glClear(GL_DEPTH_BUFFER_BIT);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ZERO, GL_ONE);
    TRY(draw_all(tint, scene, camera, renderer, error));
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    return draw_all(tint, scene, camera, renderer, error);
}
