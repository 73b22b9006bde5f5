#include "render/view.h"

#include "base/error.h"

#define NEAR_M 0.1F
#define FAR_M 5e5F

sward_status camera_of(const sward_frame *frame, bool mirrored, camera *camera, sward_error *error)
{
    if (frame->width < 1 || frame->height < 1)
        return failure(error, SWARD_INVALID, "a frame cannot be %d x %d pixels", frame->width, frame->height);
    if (!(frame->fov_degrees >= 1 && frame->fov_degrees <= 170))
        return failure(error, SWARD_INVALID, "a field of view is from 1 to 170 degrees, not %g",
                       frame->fov_degrees);
    for (int i = 0; i < 3; i++) {
        camera->eye[i] = frame->eye[i];
        camera->forward[i] = (float)(frame->target[i] - frame->eye[i]);
    }
    const float length = glm_vec3_norm(camera->forward);
    if (!(length > 1e-6F && isfinite(length)))
        return failure(error, SWARD_INVALID, "the eye and the target must be two different, finite points");
    glm_vec3_normalize(camera->forward);

    const float fov = glm_rad((float)frame->fov_degrees);
    const bool vertical = hypotf(camera->forward[0], camera->forward[2]) < 1e-5F;
    mat4 turn, projection;
    glm_look(GLM_VEC3_ZERO, camera->forward, vertical ? (vec3){0, 0, -1} : GLM_YUP, turn);
    glm_perspective(fov, (float)frame->width / (float)frame->height, NEAR_M, FAR_M, projection);
    projection[0][0] *= mirrored ? -1 : 1;
    glm_mat4_mul(projection, turn, camera->to_clip);
    camera->focal_pixels = (float)frame->height / 2 / tanf(fov / 2);
    return SWARD_OK;
}

view view_through(mat4 to_clip, shading shading)
{
    view view = {.shading = shading};
    glm_mat4_copy(to_clip, view.to_clip);
    for (int plane = 0; plane < 6; plane++)
        for (int i = 0; i < 4; i++)
            view.planes[plane][i] = to_clip[i][3] + (plane % 2 ? -1.0F : 1.0F) * to_clip[i][plane / 2];
    return view;
}

bool view_sees(const view *view, const box *box, const vec3 offset)
{
    for (int plane = 0; plane < 6; plane++) {
        const float *inward = view->planes[plane];
        float deepest = inward[3];
        for (int i = 0; i < 3; i++)
            deepest += inward[i] * (offset[i] + (inward[i] > 0 ? box->high[i] : box->low[i]));
        if (deepest < 0)
            return false;
    }
    return true;
}

float box_distance(const box *box, const vec3 offset)
{
    vec3 nearest;
    for (int i = 0; i < 3; i++)
        nearest[i] = glm_clamp(0, box->low[i] + offset[i], box->high[i] + offset[i]);
    return glm_vec3_norm(nearest);
}
