/* cmocka, with the headers that it needs before it, and assertions on sward's own types. */
#ifndef SWARD_TESTS_TESTING_H
#define SWARD_TESTS_TESTING_H

#include "scenes/sectors.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define TEST(name) static void name(__attribute__((unused)) void **state)

#define assert_hash_equal(a, b) assert_string_equal(hash_to_text(a).digits, hash_to_text(b).digits)
#define assert_hash_differs(a, b) assert_false(hash_equal((a), (b)))

#define assert_between(value, low, high)                                                            \
    do {                                                                                            \
        const double actual = (double)(value);                                                      \
        if (!(actual >= (low) && actual <= (high)))                                                 \
            fail_msg("%s is %g, not from %g to %g", #value, actual, (double)(low), (double)(high)); \
    } while (0)

#define assert_near(value, expected, tolerance) \
    assert_between(value, (expected) - (tolerance), (expected) + (tolerance))

#define assert_mentions(error, words)                                             \
    do {                                                                          \
        if (!strstr((error).message, (words)))                                    \
            fail_msg("\"%s\" does not mention \"%s\"", (error).message, (words)); \
    } while (0)

static inline hash128 ground_content(scene *scene)
{
    return content_of(&scene->placer, scene->level, scene_ground(scene));
}

static inline uint8_t texel_of(const surface *surface, sward_channel channel, int32_t x, int32_t z)
{
    uint8_t texel = surface_neutral(surface, channel);
    if (layer_exists(&surface->channels[channel]))
        layer_read(&surface->channels[channel], (texel_rect){x, z, x + 1, z + 1}, &texel);
    return texel;
}

/* Every blade of a surface. Free `blades` with free(). */
typedef struct meadow {
    blade *blades;
    size_t count;
} meadow;

static inline meadow meadow_of(scene *scene, const surface *surface)
{
    buffer all = {0};
    buffer_extend(&all, 0);
    for (uint32_t number = 0; number < surface_chunk_count(surface); number++) {
        chunk placed;
        must(placer_place_chunk(&scene->placer, scene->level, surface, number, &placed, NULL), NULL);
        for (uint32_t i = 0; i < placed.run_count; i++)
            put_bytes(&all, placed.runs[i].blades, placed.runs[i].count * sizeof(blade));
    }
    return (meadow){(void *)all.data, all.size / sizeof(blade)};
}

static inline size_t blades_within(meadow meadow, double x0, double z0, double x1, double z1)
{
    size_t count = 0;
    for (const blade *blade = meadow.blades; blade < meadow.blades + meadow.count; blade++)
        count += blade->root[0] >= x0 && blade->root[0] < x1 && blade->root[2] >= z0 && blade->root[2] < z1;
    return count;
}

/* Gives a control channel one value everywhere. */
static inline void scene_flood(scene *scene, sward_channel channel, uint8_t value)
{
    const uint8_t texels[4] = {value, value, value, value};
    scene_fill(scene, channel, (layer_shape){2, 2, SAMPLE_U8, 0}, texels);
}

#endif
