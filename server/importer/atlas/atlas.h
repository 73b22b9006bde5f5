/* From any triangles to the geometry that model/geometry.h lays out. It reads no files.
 *
 *     soup --trim--> triangles --gather--> facets --unwrap--> charts --arrange--> a plot
 *
 * The first two steps see positions alone, so charting a mesh again moves no blade.
 *
 * Rectangles are packed by stb_rect_pack. Debian 12 has no unwrapper (no xatlas, UVAtlas or libigl).
 * Its meshoptimizer gathers clusters of at most 512 triangles, by count and not by area. */
#ifndef SWARD_IMPORTER_ATLAS_ATLAS_H
#define SWARD_IMPORTER_ATLAS_ATLAS_H

#include "base/bytes.h"
#include "base/error.h"
#include "model/geometry.h"

#define ATLAS_DEFAULT_TEXEL_M 0.0625
#define ATLAS_MIN_TEXEL_M 0.01
#define ATLAS_MAX_TEXEL_M 4.0
#define ATLAS_USUAL_SIDE 2048

typedef struct soup_vertex {
    float position[3];
    float normal[3]; /* zero: flat */
    float uv[2], lightmap[2];
    uint8_t colour[3];
    uint8_t image; /* of the triangles that start here; any number past the last image is none */
} soup_vertex;

/* Triangles as they come: welded or not, of any size, with any numbers in them. */
typedef struct soup {
    const soup_vertex *vertices;
    size_t vertex_count;
    const uint32_t *indices; /* three to a triangle, anticlockwise from the side that grows grass */
    size_t triangle_count;
    bool has_uvs, has_lightmap;
    const span *images; /* each an image_header and its pixels */
    size_t image_count;
} soup;

typedef struct atlas_wish {
    double texel_m; /* 0 is the default */
    bool exact;     /* the plot may grow past ATLAS_USUAL_SIDE, to PLOT_MAX_SIDE, before texels do */
} atlas_wish;

typedef struct atlas_outcome {
    size_t not_finite, degenerate; /* triangles that were dropped */
    size_t triangle_count;         /* after splitting */
    size_t chart_count;
    double area_m2;
    double texel_m;             /* more than was wished if the mesh did not fit */
    double lightmap_share;      /* of the area, that the soup's lightmap UVs chart */
    const char *lightmap_fault; /* what they do in most of the rest, as in "overlap"; NULL if nothing */
} atlas_outcome;

/* Replaces what `geometry` holds. The same soup and wish give the same bytes. `outcome` may be NULL. */
sward_status geometry_build(const soup *soup, atlas_wish wish, buffer *geometry, atlas_outcome *outcome,
                            sward_error *error);

#endif
