#include "importer/map.h"

#include <math.h>
#include <stdlib.h>

typedef struct losses {
    bool rounded, clamped;
} losses;

/* In place: a byte never lands on a sample that is still to be read. */
static void reduce_to_bytes(plane *plane, losses *losses)
{
    const double scale = plane->type == SAMPLE_U16 ? 255.0 / UINT16_MAX : 255;
    const size_t count = plane_count(plane);
    for (size_t i = 0; i < count; i++) {
        const double exact = sample_value(plane->type, plane->samples, i) * scale;
        const double clamped = exact > 255 ? 255 : exact >= 0 ? exact : 0;
        plane->samples[i] = (uint8_t)lrint(clamped);
        losses->clamped |= clamped != exact;
        losses->rounded |= fabs(clamped - plane->samples[i]) > 1e-3;
    }
    plane->type = SAMPLE_U8;
    uint8_t *smaller = count > 0 ? realloc(plane->samples, count) : NULL;
    if (smaller)
        plane->samples = smaller;
}

sward_status map_from_image(image *image, report *report, sward_error *error)
{
    TRY(image_apply_palette(image, error));
    if (image->planes[RED].type == SAMPLE_I16 || image->survey.integer_high > 0)
        return failure(error, SWARD_UNSUPPORTED,
                       "its samples (%s) have no agreed scale as a map; save it with 8 or 16 unsigned bits, "
                       "or as floats from 0 to 1",
                       image->format);

    losses losses = {0};
    for (component c = RED; c < COMPONENT_COUNT; c++)
        if (image->planes[c].samples && image->planes[c].type != SAMPLE_U8)
            reduce_to_bytes(&image->planes[c], &losses);
    if (losses.rounded)
        report_warning(report,
                       "it loses detail, since a map has 8 bits to a channel and its samples have more");
    if (losses.clamped)
        report_warning(report, "some of its samples are not between 0 and 1, and were clamped");

    if (image_has(image, ALPHA) && !image->planes[ALPHA].samples)
        return plane_create(&image->planes[ALPHA], image_size(image), SAMPLE_U8, UINT8_MAX, error);
    return SWARD_OK;
}

component map_lone_colour(image *map)
{
    component lone = COMPONENT_COUNT;
    for (component c = RED; c <= BLUE; c++) {
        if (plane_is_all(image_colour(map, c), 0))
            continue;
        if (lone != COMPONENT_COUNT)
            return COMPONENT_COUNT;
        lone = c;
    }
    return lone;
}

sward_status map_find_mask(image *map, choice from, plane **mask, report *report, sward_error *error)
{
    static const char *const colour_names[] = {"red", "green", "blue"};
    if (from.given) {
        if (from.value == ALPHA && !image_has(map, ALPHA))
            return failure(error, SWARD_INVALID, "it has no alpha (%s); pass --from r, g or b", map->format);
        *mask = map_plane(map, from.value);
        return SWARD_OK;
    }

    const component colour = image_is_grey(map) ? RED : map_lone_colour(map);
    if (colour == COMPONENT_COUNT)
        return failure(error, SWARD_INVALID,
                       "its red, green and blue differ; pass --from r, g, b or a to say which to read");
    if (!image_is_grey(map))
        report_guess(report, "it is drawn in %s only, so that was read; pass --from to read another channel",
                     colour_names[colour]);
    if (image_has(map, ALPHA) && !plane_is_all(&map->planes[ALPHA], UINT8_MAX))
        report_warning(report, "its transparency was ignored; pass --from a if the mask is in its alpha");
    *mask = image_colour(map, colour);
    return SWARD_OK;
}

void map_warn_of_shrinking(const image *map, plane_size size, report *report)
{
    const plane_size own = image_size(map);
    if (size.width < own.width || size.height < own.height)
        report_warning(report,
                       "it loses detail, since it is %d x %d and the map is %d x %d; "
                       "run `sward map resize` first to keep it all",
                       own.width, own.height, size.width, size.height);
}
