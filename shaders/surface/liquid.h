/* What the host and the shaders of a liquid's surface share. Lengths are in spacings, and a
 * particle's mass is the volume that it holds. docs/surfaces.md has the method. */
#ifndef MB_SHADERS_SURFACE_LIQUID_H
#define MB_SHADERS_SURFACE_LIQUID_H

#include "layout.h"

#define CELL_SIDE 2.0
#define NEIGHBORHOOD 4.0 /* the distance within which particles shape each other's kernels */

/* A lattice of kernels ripples least where their support is 2.4 times its pitch. With this,
 * clusters come near that. */
#define BULK_SUPPORT 4.15
#define MAX_SUPPORT_SPACINGS 4.7 /* of a whole cluster */

/* The share of the bulk's density at which the surface lies. Under a half, it gives back the
 * volume that smoothing takes from whatever is convex. */
#define SURFACE_DENSITY 0.45

#define BOOSTS 3

SHARED_STRUCT(LiquidPush) {
    vec4 phase;        /* a centre is its position / spacing + xyz */
    ivec4 least, most; /* the cells that hold particles */
    ivec4 key_steps;   /* what a step along x, y and z, and the next group, add to a key */
    int key_mask;
    int count;
    int look_stride, look_offset; /* of the given looks, as in SceneInfo */
    uint last_group;
    float spacing;
    float support_scale;
    float liquid_weight; /* of a kernel whose peak is the bulk's density */
    float solid_weight;  /* of a ball that is to show at its radius */
};
SHARED_SIZE(LiquidPush, 100)

#endif
