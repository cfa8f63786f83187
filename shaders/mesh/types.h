/* What the host and the mesh shaders share. Lengths are in cells of the mesh's grid.
 *
 * A brick is 8 x 8 x 8 grid points, and a node of level L is 2^L bricks a side. A ball belongs to
 * the lowest level at which it fits in one node's width. */
#ifndef MB_SHADERS_MESH_TYPES_H
#define MB_SHADERS_MESH_TYPES_H

#include "shared.h"

#define BRICK_SIDE 8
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

/* Blocks are sorted by their work within runs of this many, so that neighbouring lanes have about
 * as much to do, and so have the threads. */
#define WORK_RUN_BITS 12
#define WORK_CLASS_BITS 5
#define SIEVE_BLOCKS (1 << 19) /* sorted at a time */
#define SETTLED_KEY (SIEVE_BLOCKS >> WORK_RUN_BITS << WORK_CLASS_BITS)

/* The most balls that one walk may visit, so that no invocation meets the loop cap. */
#define DENSITY_BUDGET 12288
#define DENSITY_BALLS 4 /* an invocation */

/* Inverse-square has no reach. A brick sums the balls near its middle one by one, and interpolates
 * the rest over a cube of this half side. */
SHARED_FUNCTION real far_half_side(real margin) {
    return 0.5 * BRICK_SIDE - 1.25 + margin;
}

#define FAR_TEXELS 16 /* a brick */

/* From here on, that is wrong by less than 0.06% of a term. */
SHARED_FUNCTION real near_cells(real margin) {
    return 6.0 * far_half_side(margin);
}

/* A large ball stays near for as long as it gives colour. */
#define NEAR_COLOR_REACHES 1.43
#define MAX_NEAR_CELLS 4194304.0

/* A ball turns from near to far over a short way, so that rounding never counts it twice. */
#define NEAR_FADE 1.06

SHARED_FUNCTION real near_reach(real color_distance, real margin) {
    return NEAR_FADE *
           fmax(near_cells(margin), fmin(NEAR_COLOR_REACHES * color_distance, MAX_NEAR_CELLS));
}

SHARED_STRUCT(GridInfo) {
    vec4 shift;                     /* a centre in cells is its position * w + xyz */
    vec4 low, high;                 /* balls that reach no part of this box are left out */
    vec4 least_centre, most_centre; /* no walk leaves these, so it meets fewer strangers */
    ivec4 key_steps; /* what a step along y, along z and in level adds to a key, from .y on */
    int key_mask;
    int min_level, max_level;
    uint thin_levels, sparse_levels; /* a level's bit in either doubles the width of its rows */
    float max_support;
    float margin; /* from a grid point to the far corners of its cubes */
};
SHARED_SIZE(GridInfo, 124)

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
};
SHARED_SIZE(MeshInfo, 148)

SHARED_STRUCT(WalkPush) {
    int first, count; /* of the items that this dispatch works on */
    int total;
    int round;
    uint levels; /* a bit for each level of balls that counts */
    int level;   /* of the nodes */
};
SHARED_SIZE(WalkPush, 24)

#define TASK_COUNT 0
#define TASK_LIST_VERTICES 1
#define TASK_LIST_TRIANGLES 2

SHARED_STRUCT(CubesPush) {
    int first, count;
    int first_vertex, first_triangle; /* of the slab */
};
SHARED_SIZE(CubesPush, 16)

#endif
