/* The numbers that the C and the shaders must agree on. programs.c defines them for the shaders. */
#ifndef SWARD_RENDER_DETAIL_H
#define SWARD_RENDER_DETAIL_H

/* At a distance d, the leading (detail-distance / d) ^ THINNING_POWER of a run is drawn in full. Blades up to
 * THINNING_BAND times as far into the run narrow to nothing, so that none pops. */
#define THINNING_POWER 1.2
#define THINNING_BAND 1.3

/* Those that are left widen to keep their coverage, up to this many times. */
#define MOST_WIDENING 12.0

/* A patch of ground has this many cells along a side, and this many more heights around it for normals. */
#define PATCH_CELLS 32
#define PATCH_BORDER 2

/* What a patch holds for a hole's height. */
#define HOLE_M 1e9

/* The most volumes that shade one run or one patch. */
#define MOST_VOLUMES 32

/* The gusts repeat after this far. */
#define GUST_PERIOD_M 160.0

#endif
