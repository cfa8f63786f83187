/* What the host and the mesh shaders share. Lengths are in cells of the mesh's grid. */
#ifndef MB_SHADERS_MESH_TYPES_H
#define MB_SHADERS_MESH_TYPES_H

#include "field/grid.h"

#define BRICK_BLOCKS 8 /* of 4 x 4 x 4 points, which one invocation evaluates */
#define BRICK_WORDS 16 /* of 4 x 4 x 2 points, a bit for each */
#define BRICKS_A_TALLY 64

/* A node's key has x in its lowest bits, then y, z and the level. A seed has three bits more, below
 * the level: along which axes it takes in the next node too. */
#define KEY_BITS 18
#define KEY_LEVELS 32
#define KEY_BIAS (1 << (KEY_BITS - 1))
#define KEY_SPANS_SHIFT (3 * KEY_BITS)
#define KEY_LEVEL_SHIFT (KEY_SPANS_SHIFT + 3)
#define EMPTY_SEED 0  /* of level 0; it names no node */
#define CENSUS_STEP 8 /* one ball in so many is counted towards its level */

/* A row of the cube table: a triangle is three edges of 4 bits, and the last entry is the count.
 * Edge e runs along axis e / 4. Bit 0 of e steps along the next axis, and bit 1 along the third. */
#define CUBE_ROW 8
#define LAST_TRIANGLE 0x1000u /* a flag on the row's last */

/* Blocks are sorted by their work within runs of this many, so that neighbouring lanes have about
 * as much to do, and so have the threads. */
#define WORK_RUN_BITS 12
#define WORK_CLASS_BITS 5
#define SIEVE_BLOCKS (1 << 19) /* sorted at a time */
#define SETTLED_KEY (SIEVE_BLOCKS >> WORK_RUN_BITS << WORK_CLASS_BITS)

#define FAR_TEXELS 16 /* a brick */
#define PATCH_TEXELS 6

/* A trimmed edge keeps a share of its length, out of this. */
#define TRIM_WHOLE (1u << 30)

SHARED_STRUCT(MeshInfo) {
    /* Points past these are outside, and these themselves stand just within the crop box. */
    ivec4 first, last;
    vec4 first_place, last_place;
    vec4 cap_low, cap_high; /* the crop box, as vertices are given */
    ivec4 base;             /* the number of cells from the mesh's origin to point 0 */
    vec4 fill_color;        /* linear light */
    float cell;
    float clearance; /* between a vertex and the ends of its edge */
    float tree_unit; /* in cells */
    int tree_leaves, tree_top;
    int trim_count;
};
SHARED_SIZE(MeshInfo, 152)

#define TASK_COUNT 0
#define TASK_LIST_VERTICES 1
#define TASK_LIST_TRIANGLES 2

SHARED_STRUCT(CubesPush) {
    int first, count;
    int first_vertex, first_triangle; /* of the slab */
};
SHARED_SIZE(CubesPush, 16)

#endif
