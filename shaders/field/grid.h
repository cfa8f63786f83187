/* What the host and the shaders of the neighbour grid share. Lengths are in cells.
 *
 * A brick is 8 x 8 x 8 grid points, and a node of level L is 2^L bricks a side. A ball belongs to
 * the lowest level at which it fits in one node's width. */
#ifndef MB_SHADERS_FIELD_GRID_H
#define MB_SHADERS_FIELD_GRID_H

#include "layout.h"

#define BRICK_SIDE 8

/* A filed ball's tag has its level in these lowest bits, and its number above them. */
#define TAG_LEVEL_BITS 5

/* In place of its alpha, a filed colour has the group, and above that how stout the shape is. */
#define MOST_STOUT 15.0

/* The most balls that one walk may visit, so that no invocation meets the loop cap. */
#define DENSITY_BUDGET 12288
#define DENSITY_BALLS 4 /* an invocation */

/* Inverse-square has no reach. A brick sums the balls near its middle one by one, and interpolates
 * the rest over a cube of this half side. */
SHARED_FUNCTION real far_half_side(real margin) {
    return 0.5 * BRICK_SIDE - 1.25 + margin;
}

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
    int carving_level; /* no ball of negative weight is filed lower; 0 if they go by size alone */
    uint thin_levels, sparse_levels; /* a level's bit in either doubles the width of its rows */
    float max_support;
    float lower_support; /* the same of the levels under the carving one, or else of all */
    float margin;        /* from a grid point to the far corners of its cubes */
};
SHARED_SIZE(GridInfo, 132)

SHARED_STRUCT(WalkPush) {
    Round round;
    int first, count; /* of the items that this dispatch works on */
    int total;
    uint levels;      /* a bit for each level of balls that counts */
    int level;        /* of the nodes */
    int group, rival; /* the one that is meshed, and the one that it contests */
    int slab_vertices;
    int fills;         /* the lists, which have been counted */
    int bricks;        /* how many each far field has */
    int field, summed; /* the far field at hand, and the group whose balls make it */
};
SHARED_SIZE(WalkPush, 56)

#endif
