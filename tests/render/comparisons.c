#include "studio.h"

#include <math.h>

/* Where any pass has drawn, a pixel differs from what it was cleared to. */
silhouette studio_silhouette(studio *studio, sward_pass_type type)
{
    raw_picture *raw = studio_shoot_raw(studio, type);
    silhouette found = {0};
    for (int row = 0; row < PICTURE_HEIGHT; row++) {
        for (int column = 0; column < PICTURE_WIDTH; column++) {
            const float *pixel = (*raw)[row][column];
            found.count += found.covers[row][column] = pixel[0] != 0 || pixel[1] != 0 || pixel[2] != 0;
        }
    }
    return found;
}

void studio_assert_passes_agree(studio *studio, const silhouette *expected)
{
    static float to_clip[16];
    sward_renderer_get_camera(studio->renderer, to_clip);
    studio->pass.to_clip = to_clip;
    for (sward_pass_type type = SWARD_PASS_FORWARD; type <= SWARD_PASS_MOTION; type++) {
        /* The frame before is another, so that every blade has some motion to show. */
        sward_frame before = studio->frame;
        before.eye[0] += 0.1;
        before.eye[1] += 0.1;
        MUST(sward_renderer_begin(studio->renderer, &before, &error));
        const silhouette other = studio_silhouette(studio, type);
        assert_memory_equal(&other, expected, sizeof other);
    }
}

/* Carries each pixel of the blade back by its motion vector, and gives the share that lands on the blade as
 * it was; and in `unmoved`, the share that would with no vectors. */
static float share_traced_back(studio *studio, const silhouette *before, float *unmoved)
{
    raw_picture *motion = studio_shoot_raw(studio, SWARD_PASS_MOTION);
    int count = 0, hits = 0, still = 0;
    for (int row = 0; row < PICTURE_HEIGHT; row++) {
        for (int column = 0; column < PICTURE_WIDTH; column++) {
            const float *moved = (*motion)[row][column];
            if (moved[0] == 0 && moved[1] == 0)
                continue;
            const int x = column - (int)lroundf(moved[0] * PICTURE_WIDTH);
            const int y = row - (int)lroundf(moved[1] * PICTURE_HEIGHT);
            hits += rect_holds(WHOLE_PICTURE, x, y) && before->covers[y][x];
            still += before->covers[row][column];
            count++;
        }
    }
    assert_true(count > 200);
    *unmoved = (float)still / (float)count;
    return (float)hits / (float)count;
}

void studio_assert_motion_is_traced(studio *studio, const silhouette *before)
{
    float unmoved;
    assert_true(share_traced_back(studio, before, &unmoved) > 0.93F);
    assert_true(unmoved < 0.75F);
}

void studio_assert_change_is_followed(studio *studio, picture *last)
{
    const picture patched = studio_shoot(studio);
    assert_true(pixels_apart(patched, *last, 0) > 0);
    assert_int_equal(pixels_apart(patched, studio_shoot_fresh(studio), 0), 0);
    *last = patched;
}

int studio_pixels_moved(const studio *studio, rect within)
{
    int count = 0;
    for (int row = within.z0; row < within.z1; row++)
        for (int column = within.x0; column < within.x1; column++)
            count += hypotf(studio->raw[row][column][0], studio->raw[row][column][1]) > 1e-5F;
    return count;
}
