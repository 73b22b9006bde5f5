/* The numbers that the C and the shaders must agree on. shaders.c defines them for the shaders. */
#ifndef SWARD_RENDER_DETAIL_H
#define SWARD_RENDER_DETAIL_H

/* A blade's rank is how far into its chunk's order it comes, 0..1. At a distance d, blades up to the rank
 * (detail-distance / d) ^ THINNING_POWER are drawn in full. Those up to THINNING_BAND times that rank narrow
 * to nothing, so that none pops. The power is over log 4 / log 3, so a view's thinned chunks always suffice.
 */
#define THINNING_POWER 1.3
#define THINNING_BAND 1.3

/* Those that are left widen to keep their coverage, up to this many times. */
#define MOST_WIDENING 24.0

/* A patch of ground has this many cells along a side, and this many more heights around it for normals. */
#define PATCH_CELLS 32
#define PATCH_BORDER 2

/* What a patch holds for a hole's height. */
#define HOLE_M 1e9

/* The most volumes that shade one run or one patch. */
#define MOST_VOLUMES 32

/* Gusts and clouds repeat after this far. */
#define GUST_PERIOD_M 160.0
#define CLOUD_PERIOD_M 900.0

/* A place in a sector's maps counts this many steps to a texel, which fills 16 bits. */
#define MAP_PLACE_STEPS 8

/* No beat moves enriched ground further than this. */
#define BEAT_REACH_M 0.1

/* The atlas of stomp tiles. shaders/stomp_map.glsl, which stands alone, spells these out. */
#define STOMP_TILE_SIDE 32
#define STOMP_TILES_ACROSS 64

/* A capsule holds back the tips of blades that are rooted this far from it. shaders/deform.glsl spells it
 * out. */
#define CLEARANCE_BEHIND_M 0.6

#endif
