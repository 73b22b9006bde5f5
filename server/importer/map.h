/* Images as maps, whose every channel is a byte. */
#ifndef SWARD_IMPORTER_MAP_H
#define SWARD_IMPORTER_MAP_H

#include "importer/report.h"
#include "importer/request.h"

/* Turns a palette into colours and deeper samples into bytes, with a warning if that loses detail. Alpha gets
 * a plane if the file has it at all. */
sward_status map_from_image(image *image, report *report, sward_error *error);

/* The samples of a component that the map has. */
static inline plane *map_plane(image *map, component component)
{
    return component == ALPHA ? &map->planes[ALPHA] : image_colour(map, component);
}

/* The only colour that is not black everywhere, or COMPONENT_COUNT. */
component map_lone_colour(image *map);

/* Finds the one plane that a mask is in: that of `from`, else its grey, else its lone colour. */
sward_status map_find_mask(image *map, choice from, plane **mask, report *report, sward_error *error);

/* Warns if delivering the map at `size` loses detail. */
void map_warn_of_shrinking(const image *map, plane_size size, report *report);

#endif
