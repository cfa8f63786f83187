/* What the host and the shaders of the 2D picture share.
 *
 * The field is summed on a grid of pixels with an apron, for the gradient at the picture's edges.
 * Its y runs down. Lengths are in pixel widths, and positions are relative to an anchor near the
 * balls, where floats are finest. */
#ifndef MB_SHADERS_PICTURE_PLAN_H
#define MB_SHADERS_PICTURE_PLAN_H

#include "shared.h"

#define APRON_COLUMNS 4
#define APRON_ROWS 1
/* The tiles of a group. A wide one writes few rows at a time, which a processor can prefetch. */
#define GROUP_COLUMNS 16
#define GROUP_ROWS 4
#define MAX_LEVELS 12
#define PIECE_BALLS 64

/* A speck is a ball that shows under this radius, too small to find its edge from samples. Its
 * area is counted apart, and its term is spread until it stays below the threshold alone. */
#define SPECK_RADIUS 1.0
#define SPECK_SUPPORT 6.0
#define SPECK_PEAK 0.45
#define MIN_SUPPORT 2.2

/* With inverse-square, a ball gives colour out to this many radii. */
#define TINT_REACH 8.0

/* As mb_style, and then F itself. */
#define STYLE_GLOSSY 0
#define STYLE_FLAT 1
#define STYLE_MASK 2
#define STYLE_OUTLINE 3
#define STYLE_GLOW 4
#define STYLE_SOFT 5
#define STYLE_FIELD 6
#define STYLE_VALUES 7

/* A grid of cells for the balls of one range of sizes. */
SHARED_STRUCT(Level) {
    vec2 inverse_cell;
    vec2 reach; /* a pixel takes the cells within this many columns and rows of pixels */
    ivec2 size;
    int first_cell;
    int zero; /* which the compiler cannot know */
};

SHARED_STRUCT(Plan) {
    Level levels[MAX_LEVELS];
    vec4 level_supports[MAX_LEVELS / 4]; /* each level's largest, falling, in scene units */
    vec4 origin;                         /* the anchor in the scene, as a float and the remainder */
    vec2 scale;                          /* pixels a unit */
    vec2 anchor;                         /* in the field's grid */
    ivec2 size;                          /* of the field's grid */
    ivec2 leaves;                        /* the tree's leaves over the grid */
    ivec2 near; /* a pixel sums the balls of this many leaves on each side itself */
    float plane;
    float aspect; /* a pixel's height */
    int level_count, tree_height, cell_count;
    int is_sorted; /* else there is one cell, in the balls' own order */
};
SHARED_SIZE(Plan, 512)

/* The cells along one axis of a level of the tree: those over the grid, and with the margin. */
SHARED_FUNCTION int tree_targets(int leaves, int level) {
    return ((leaves - 1) >> (level < 30 ? level : 30)) + 1;
}

SHARED_FUNCTION int tree_span(int leaves, int near, int level) {
    return 2 * tree_targets(leaves, level + 1) + 4 * near;
}

SHARED_STRUCT(KeysPush) {
    int first; /* ball */
    int turns; /* that each group takes */
    int row;   /* counters a group */
};
SHARED_SIZE(KeysPush, 12)

#define CELL_BLOCKS 9 /* texels of 2 x 2 nodes in a cell of the tree */

/* For balls off the plane: see heights.glsl. */
#define STACK 6
#define TALLEST 3.0

SHARED_STRUCT(TreePush) {
    int level;
    int first_cell; /* of that level */
    int count;      /* invocations */
    int chunk_balls;
};
SHARED_SIZE(TreePush, 16)

SHARED_STRUCT(GatherPush) {
    vec4 mean_color;            /* linear, times its weight among the balls' own; and that weight */
    ivec2 groups, later_groups; /* of the first round, and of the others */
    int shuffle;                /* a stride that visits every row of groups */
    int round, pieces;
    int crowd; /* a row of cells with more balls than this is left to a team */
    int queue; /* where it starts in a round's buffer */
};
SHARED_SIZE(GatherPush, 52)

SHARED_STRUCT(ShadePush) {
    vec4 background;
    vec4 color;      /* sRGB, where all the balls share one */
    int quads;       /* of four pixels, in a row of the picture */
    int field_quads; /* in a row of the field */
    int plane;       /* quads in all of it */
    float threshold, line_width;
    float relief; /* a typical radius, which gives the glossy surface its height */
    float aspect;
    int swap_red_blue;
};
SHARED_SIZE(ShadePush, 64)

#endif
