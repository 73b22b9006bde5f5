#include "render/sun.h"

#include "render/settings.h"

/* Half the side of each map, and how far toward and away from the sun it reaches. */
static const struct {
    float radius_m, depth_m;
} cascades[CASCADE_COUNT] = {{16, 40}, {400, 4000}, {24, 1000}, {400, 4000}};

/* The meshes' far map is this much wider than they are, since a map fades out toward its edges. */
#define FIT_MARGIN 1.3F
#define LEAST_FIT_M 12

static sward_status make_maps(sun *sun, int layers, sward_error *error)
{
    sun_free(sun);
    glGenTextures(1, &sun->maps);
    texture_bind(UNIT_SHADOWS, sun->maps);
    glTexStorage3D(GL_TEXTURE_2D_ARRAY, 1, GL_DEPTH_COMPONENT24, sun->map_size, sun->map_size, layers);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);

    glGenFramebuffers(layers, sun->framebuffers);
    for (GLint cascade = 0; cascade < layers; cascade++) {
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, sun->framebuffers[cascade]);
        glFramebufferTextureLayer(GL_DRAW_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, sun->maps, 0, cascade);
        glDrawBuffers(1, (GLenum[]){GL_NONE});
        if (glCheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
            return failure(error, SWARD_UNSUPPORTED,
                           "the graphics driver cannot make shadow maps of %d x %d; lower shadow_map_size",
                           sun->map_size, sun->map_size);
    }
    sun->layers = layers;
    return SWARD_OK;
}

sward_status sun_init(sun *sun, int32_t map_size, sward_error *error)
{
    for (cascade cascade = 0; cascade < CASCADE_MESHES_NEAR; cascade++)
        sun->radii_m[cascade] = cascades[cascade].radius_m;
    if (map_size == 0)
        return SWARD_OK;
    GLint largest = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &largest);
    if (map_size < 16 || map_size > largest)
        return failure(error, SWARD_INVALID, "shadow_map_size is 0, or from 16 to %d here, not %d", largest,
                       map_size);
    sun->map_size = map_size;
    return make_maps(sun, CASCADE_MESHES_NEAR, error);
}

void sun_free(sun *sun)
{
    glDeleteFramebuffers(CASCADE_COUNT, sun->framebuffers);
    glDeleteTextures(1, &sun->maps);
}

sward_status sun_cover_meshes(sun *sun, const double low[3], const double high[3], sward_error *error)
{
    sun->radii_m[CASCADE_MESHES_NEAR] = sun->radii_m[CASCADE_MESHES_FAR] = 0;
    if (!low || sun->map_size == 0)
        return SWARD_OK;
    double diagonal_m = 0;
    for (int i = 0; i < 3; i++) {
        sun->middle[i] = (low[i] + high[i]) / 2;
        diagonal_m = hypot(diagonal_m, high[i] - low[i]);
    }
    const float fit_m = fmaxf(FIT_MARGIN * (float)diagonal_m / 2, LEAST_FIT_M);
    const float near_m = cascades[CASCADE_MESHES_NEAR].radius_m,
                far_m = cascades[CASCADE_MESHES_FAR].radius_m;
    sun->fits_meshes = fit_m <= far_m;
    sun->radii_m[CASCADE_MESHES_FAR] = fminf(fit_m, far_m);
    sun->radii_m[CASCADE_MESHES_NEAR] = fit_m > 1.5F * near_m ? near_m : 0;
    return sun->layers < CASCADE_COUNT ? make_maps(sun, CASCADE_COUNT, error) : SWARD_OK;
}

static void follow_level(sun *sun, const sward_scene *scene)
{
    const settings level = level_settings(scene);
    const float azimuth = glm_rad(setting_number(level, "sun-azimuth"));
    const float elevation = glm_rad(setting_number(level, "sun-elevation"));
    const float up = sinf(elevation);
    glm_vec3_copy((vec3){cosf(azimuth) * cosf(elevation), up, sinf(azimuth) * cosf(elevation)},
                  sun->direction);

    /* A low sun shines through more air, which takes the blue out of it first. */
    static const vec3 lost_per_air = {0.0F, 0.1F, 0.27F};
    const float air = fmaxf(0, 1 / (fmaxf(up, 0) + 0.08F) - 1.6F);
    const float strength = setting_number(level, "sun-intensity") * glm_smoothstep(-0.03F, 0.03F, up);
    setting_colour(level, "sun-colour", sun->light);
    for (int i = 0; i < 3; i++)
        sun->light[i] *= strength * expf(-air * lost_per_air[i]);
}

void sun_review(sun *sun, const sward_scene *scene, const sward_light *replacement)
{
    if (replacement) {
        for (int i = 0; i < 3; i++) {
            sun->direction[i] = -replacement->direction[i];
            sun->light[i] = replacement->colour[i];
        }
        glm_vec3_normalize(sun->direction);
    } else {
        follow_level(sun, scene);
    }
    sun->daylight = 0.015F + 0.985F * glm_smoothstep(-0.2F, 0.45F, sun->direction[1]);
}

float sun_texel_m(const sun *sun, cascade cascade)
{
    return 2 * sun->radii_m[cascade] / (float)(sun->map_size ? sun->map_size : 1024);
}

view sun_view(const sun *sun, cascade cascade, const camera *camera)
{
    mat4 turn, projection;
    vec3 shining = {-sun->direction[0], -sun->direction[1], -sun->direction[2]};
    glm_look(GLM_VEC3_ZERO, shining, fabsf(sun->direction[1]) > 0.999F ? GLM_ZUP : GLM_YUP, turn);

    const float radius_m = sun->radii_m[cascade], depth_m = cascades[cascade].depth_m;
    const double texel_m = sun_texel_m(sun, cascade);
    const bool stays = cascade == CASCADE_MESHES_FAR && sun->fits_meshes;
    vec3 centre;
    for (int axis = 0; axis < 3; axis++) {
        double eye_m = 0, ahead_m = 0;
        for (int i = 0; i < 3; i++) {
            eye_m += turn[i][axis] * camera->eye[i];
            ahead_m += turn[i][axis] *
                       (stays ? sun->middle[i] - camera->eye[i] : camera->forward[i] * radius_m * 0.6);
        }
        centre[axis] = (float)(round((eye_m + ahead_m) / texel_m) * texel_m - eye_m);
    }
    glm_ortho(centre[0] - radius_m, centre[0] + radius_m, centre[1] - radius_m, centre[1] + radius_m,
              -centre[2] - depth_m, -centre[2] + depth_m, projection);
    glm_mat4_mul(projection, turn, projection);
    return view_through(projection);
}
