/* One hash pins placement. It must come out of every kernel, compiler and processor. A change that moves it
 * must also raise PLACEMENT_ALGORITHM, since it makes every bake stale. */
#include "model/fingerprint.h"
#include "scenes/sectors.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define GOLDEN_ALGORITHM 1
#define GOLDEN_HASH "914cdfa2d84964a03b268faaffcf4777"

_Static_assert(PLACEMENT_ALGORITHM == GOLDEN_ALGORITHM, "a new algorithm needs a new golden hash");

/* Float heights with a hole and a cliff, far from the origin, where floats are coarse. */
static void start_rough_scene(scene *scene)
{
    scene_start(scene, 9000, 20);
    float heights[301 * 3];
    for (size_t i = 0; i < COUNT_OF(heights); i++)
        heights[i] = (float)(i * i % 23) * 7.1F - 60;
    heights[299] = (float)FIELD_NONE;
    scene_fill(scene, SWARD_CHANNEL_TERRAIN, (layer_shape){301, 3, SAMPLE_F32, 0}, heights);
    scene_set(scene, ENTITY_SURFACE, GROUND, "density", VALUE(0.37));
    scene_set(scene, ENTITY_SURFACE, GROUND, "chunk-size", VALUE(61.7));
    scene_set(scene, ENTITY_SURFACE, GROUND, "max-altitude", VALUE(70));
    scene_dab(scene, brush_for(SWARD_CHANNEL_DRYNESS, 0.8F, 300), 8800, 3);
}

static hash128 hash_scene(scene *scene, const kernel *kernel)
{
    hash128 hash = {0};
    scene->placer.kernel = kernel;
    for (size_t i = 0; i < level_count(scene->level, ENTITY_SURFACE); i++) {
        const surface *surface = level_surface_at(scene->level, i);
        fingerprints prints;
        must(surface_fingerprints(scene->level, surface, PLACEMENT_ALGORITHM, &prints, NULL), NULL);
        hash =
            hash_pair(hash, hash_pair(content_of(&scene->placer, scene->level, surface), prints.placement));
    }
    return hash;
}

int main(void)
{
    scene full, rough;
    scene_start_with_everything(&full);
    start_rough_scene(&rough);
    scene_add_everything_sector(&rough);
    int passed = 0, failed = 0;
    for (size_t i = 0; kernel_at(i); i++) {
        const hash_text hash =
            hash_to_text(hash_pair(hash_scene(&full, kernel_at(i)), hash_scene(&rough, kernel_at(i))));
        const bool golden = strcmp(hash.digits, GOLDEN_HASH) == 0;
        printf("%-8s %s%s\n", kernel_name(kernel_at(i)), hash.digits, golden ? "" : " is not " GOLDEN_HASH);
        passed += golden;
        failed += !golden;
    }
    scene_end(&full);
    scene_end(&rough);
    printf("%d passed, %d failed\n", passed, failed);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
