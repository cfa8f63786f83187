/* What the host and the shaders of the 2D picture share.
 *
 * The field is summed on a grid of pixels with an apron, for the gradient at the picture's edges.
 * Its y runs down. Lengths are in pixel widths, and positions are relative to an anchor near the
 * balls, where floats are finest. */
#ifndef MB_SHADERS_PICTURE_PLAN_H
#define MB_SHADERS_PICTURE_PLAN_H

#include "backdrop.h"
#include "layout.h"

#ifndef VULKAN
#include <stdbool.h>
#endif

#define APRON_COLUMNS 4
#define APRON_ROWS 1
/* The tiles of a group. A wide one writes few rows at a time, which a processor can prefetch. */
#define GROUP_COLUMNS 16
#define GROUP_ROWS 4
#define MAX_LEVELS 12
#define PIECE_BALLS 64
#define MOST_BENDS 12   /* of a table that is summed without reading it; more would be slower */
#define SIFTED_BALLS 31 /* of a piece that is sifted: a bit for each, and two turns */

/* A speck is a ball that shows under this radius, too small to find its edge from samples. Its
 * area is counted apart, and its term is spread until it stays below the threshold alone. */
#define SPECK_RADIUS 1.0
#define SPECK_SUPPORT 6.0
#define SPECK_PEAK 0.45
#define MIN_SUPPORT 2.2

/* A sphere's own term falls to 0 within far less than a pixel, which would leave no trace of where
 * the edge lies between two. So it is drawn with one that goes on for so many. */
#define SPHERE_HALO 2.0
#define LONGEST_HALO 8.0 /* of a stretched one, along its length */
#define CORE_SPREAD 3.0  /* the most pixels that a shape with a core may then reach further */

/* What a sum adds up. Inverse-square takes a second one, with the reach of its colours: for those,
 * and for the squares of the near terms, which tell the glossy style where one ball stands out. */
#define SUM_FIELD 0
#define SUM_BLEND 1
#define SUM_BLEND_AND_SQUARES 2

/* The cells that it files the balls in. */
#define CELLS_ONE_GRID 0
#define CELLS_GRIDS 1
#define CELLS_TREE 2

/* What it does with specks. */
#define SPECKS_NONE 0
#define SPECKS_SPREAD 1
#define SPECKS_SPREAD_AND_MEASURED 2

/* The most general shape that it meets. Each number is also the texels of its cut. */
#define SHAPES_NONE 0
#define SHAPES_ELLIPSES 1
#define SHAPES_FLAT 2 /* with a core, and turned about z alone */
#define SHAPES_TILTED 3

/* Which of its rounds a dispatch is. */
#define ROUND_ONLY 0
#define ROUND_FIRST 1
#define ROUND_FIRST_BEFORE_TEAMS 2
#define ROUND_LATER 3

/* The planes of the field's buffer. */
#define PLANE_VALUES 0
#define PLANE_AREAS 1
#define PLANE_SQUARES 2
#define PLANE_LEADS 4 /* with groups: see leads.glsl */
/* Those of the colours' buffer. The weights of some means follow them. */
#define PLANE_MEANS 0
/* With groups, one that is summed in part waits in these. */
#define PLANE_PARTIAL_VALUES 3
#define PLANE_PARTIAL_MEANS 2

/* As mb_style, and then F itself. */
#define STYLE_GLOSSY 0
#define STYLE_FLAT 1
#define STYLE_MASK 2
#define STYLE_OUTLINE 3
#define STYLE_GLOW 4
#define STYLE_SOFT 5
#define STYLE_FIELD 6
#define STYLE_MATTE 7
#define STYLE_METAL 8
#define STYLE_GLASS 9
#define STYLE_VALUES 10
#define RELIEF_STYLES (1 << STYLE_GLOSSY | 1 << STYLE_MATTE | 1 << STYLE_METAL | 1 << STYLE_GLASS)
#define COLORLESS_STYLES (1U << STYLE_MASK | 1U << STYLE_FIELD | 1U << STYLE_VALUES)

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
    int is_sorted;     /* else there is one cell, in the balls' own order */
    float reach_scale; /* pixels that a ball reaches, for each unit of its support */
    int group_cells;   /* each group has cells of its own, after those of the last */
    int first_group, end_group;
    vec4 group_colors[16]; /* their means, in linear light */
};
SHARED_SIZE(Plan, 784)

#define GROUP_COLOR_TEXEL 33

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
    Round round;
    ivec2 groups;    /* of the first round */
    vec4 mean_color; /* linear */
    ivec2 sketch_size;
    vec2 sketch_shift; /* a pixel's place in the sketch is its own times the scale, plus this */
    float sketch_scale, deep_value;
    int later_groups; /* whole slices */
    int shuffle;      /* a stride that visits every row of groups */
    int pieces;
    int crowd;          /* a row of cells with more balls than this is left to a team */
    int queue;          /* where it starts in a round's buffer */
    float trace_weight; /* of the mean colour, which keeps the sum of weights above 0 */
    float ample_weight; /* as in blend.h */
    int present_groups; /* a bit for each that has balls */
    int focus;
};
SHARED_SIZE(GatherPush, 92)

SHARED_STRUCT(Shading) {
    Backdrop backdrop;
    ivec4 palette[4];   /* each group's packed sRGB, where it has one colour */
    vec4 color;         /* sRGB, where all the balls share one */
    ivec2 group_styles; /* four bits each */
    int quads;          /* of four pixels, in a row of the picture */
    int field_quads;    /* in a row of the field */
    int plane;          /* quads in all of it */
    float threshold, line_width;
    float relief; /* a typical radius, which gives the glossy surface its height */
    float aspect;
    int swap_red_blue;
    int first_quad;      /* of the picture, in the field */
    float squares_scale; /* from the root of the summed squares to a term over the threshold */
    int first_row;       /* of the whole picture */
    float ior;
    ivec2 environment_size;
    float tint; /* the thickest glass, in the lengths that give it its colour */
    float tank; /* in pixels: the depth of a liquid behind its relief */
    int swell_pitch, swell_columns, swell_first_row; /* as in SwellPush */
};
SHARED_SIZE(Shading, 228)

#define SWELL_CELLS 5 /* over which a liquid's edge is rounded */

SHARED_STRUCT(SwellPush) {
    ivec2 size;                    /* in corners of cells */
    ivec2 first_pixel, last_pixel; /* of the picture, that the field's grid has */
    int pitch;                     /* of the cells, in pixels */
    int first_row;                 /* of corners, from the picture's top */
    int origin, field_pitch;       /* where the picture's first pixel would be in the field */
    float inverse_threshold;
};
SHARED_SIZE(SwellPush, 44)

/* Where an outline's flood takes its turns: in a plane of both buffers that the sums have done
 * with. */
SHARED_FUNCTION int flood_plane(bool is_grouped) {
    return is_grouped ? PLANE_PARTIAL_VALUES : PLANE_AREAS;
}

SHARED_STRUCT(OutlinePush) {
    ivec2 size; /* of the field's grid */
    float threshold;
    float power;     /* to which F is about straight across the edge */
    int jump, reach; /* in pixels */
    int plane;
};
SHARED_SIZE(OutlinePush, 28)

#endif
