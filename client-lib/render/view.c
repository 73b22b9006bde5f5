#include "render/view.h"

#include "base/error.h"

#include <string.h>

#define NEAR_M 0.1F
#define FAR_M 5e5F

sward_status matrix_of(const float numbers[16], const char *name, mat4 matrix, sward_error *error)
{
    for (int i = 0; i < 16; i++) {
        if (!isfinite(numbers[i]))
            return failure(error, SWARD_INVALID, "number %d of %s is not finite", i, name);
        matrix[i / 4][i % 4] = numbers[i];
    }
    return SWARD_OK;
}

static sward_status aim(const sward_frame *frame, bool mirrored, mat4 to_clip, sward_error *error)
{
    if (!(frame->fov_degrees >= 1 && frame->fov_degrees <= 170))
        return failure(error, SWARD_INVALID, "a field of view is from 1 to 170 degrees, not %g",
                       frame->fov_degrees);
    vec3 forward;
    for (int i = 0; i < 3; i++)
        forward[i] = (float)(frame->target[i] - frame->eye[i]);
    const float length = glm_vec3_norm(forward);
    if (!(length > 1e-6F && isfinite(length)))
        return failure(error, SWARD_INVALID, "the eye and the target must be two different, finite points");
    glm_vec3_normalize(forward);

    mat4 turn, projection;
    glm_look(GLM_VEC3_ZERO, forward, hypotf(forward[0], forward[2]) < 1e-5F ? (vec3){0, 0, -1} : GLM_YUP,
             turn);
    glm_perspective(glm_rad((float)frame->fov_degrees), (float)frame->width / (float)frame->height, NEAR_M,
                    FAR_M, projection);
    projection[0][0] *= mirrored ? -1 : 1;
    glm_mat4_mul(projection, turn, to_clip);
    return SWARD_OK;
}

static void row_of(mat4 matrix, int row, vec3 numbers)
{
    glm_vec3_copy((vec3){matrix[0][row], matrix[1][row], matrix[2][row]}, numbers);
}

sward_status camera_of(const sward_frame *frame, bool mirrored, camera *camera, sward_error *error)
{
    if (frame->width < 1 || frame->height < 1)
        return failure(error, SWARD_INVALID, "a frame cannot be %d x %d pixels", frame->width, frame->height);
    if (!isfinite(frame->eye[0] + frame->eye[1] + frame->eye[2]))
        return failure(error, SWARD_INVALID, "the eye must be a finite point");
    memcpy(camera->eye, frame->eye, sizeof camera->eye);
    TRY(frame->to_clip ? matrix_of(frame->to_clip, "the frame's to_clip", camera->to_clip, error)
                       : aim(frame, mirrored, camera->to_clip, error));

    vec3 upward;
    row_of(camera->to_clip, 3, camera->forward);
    camera->is_flat = glm_vec3_norm(camera->forward) < 1e-6F;
    if (camera->is_flat)
        row_of(camera->to_clip, 2, camera->forward);
    glm_vec3_normalize(camera->forward);

    /* An off-centre projection leans this row toward the way it looks. */
    row_of(camera->to_clip, 1, upward);
    glm_vec3_muladds(camera->forward, -glm_vec3_dot(upward, camera->forward), upward);
    camera->focal_pixels = glm_vec3_norm(upward) * (float)frame->height / 2;
    return camera->focal_pixels > 0 ? SWARD_OK
                                    : failure(error, SWARD_INVALID, "the frame's to_clip makes no picture");
}

void box_add(box *box, const struct box *other)
{
    for (int i = 0; i < 3; i++) {
        box->low[i] = glm_min(box->low[i], other->low[i]);
        box->high[i] = glm_max(box->high[i], other->high[i]);
    }
}

void box_include(box *box, const vec3 point)
{
    box_add(box, &(struct box){{point[0], point[1], point[2]}, {point[0], point[1], point[2]}});
}

void box_widen(box *box, float margin_m)
{
    glm_vec3_subs(box->low, margin_m, box->low);
    glm_vec3_adds(box->high, margin_m, box->high);
}

box box_transformed(const box *box, const mat4 matrix)
{
    struct box around;
    for (int i = 0; i < 3; i++) {
        around.low[i] = around.high[i] = matrix[3][i];
        for (int own = 0; own < 3; own++) {
            const float from = matrix[own][i] * box->low[own], to = matrix[own][i] * box->high[own];
            around.low[i] += glm_min(from, to);
            around.high[i] += glm_max(from, to);
        }
    }
    return around;
}

view view_through(mat4 to_clip)
{
    view view;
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
