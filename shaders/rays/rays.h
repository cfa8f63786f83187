/* What the host and the shaders of the ray passes share. */
#ifndef MB_SHADERS_RAYS_RAYS_H
#define MB_SHADERS_RAYS_RAYS_H

#include "backdrop.h"
#include "field/tree.h"

/* As mb_style. */
#define STYLE_GLOSSY 0
#define STYLE_FLAT 1
#define STYLE_MASK 2
#define STYLE_MATTE 7
#define STYLE_METAL 8
#define STYLE_GLASS 9

/* Lengths are in the tree's units. */
SHARED_STRUCT(RayFrame) {
    /* The first four are written on the device, by eye.comp. */
    int is_inside;
    float level;         /* of the field that the camera's rays seek, in thresholds */
    float eye_clearance; /* how far the field at the camera is from that */
    int unused;
    /* The ray of pixel (x, y) starts at eye + x * eye_right + y * eye_down, and heads along
     * corner + x * right + y * down. */
    vec4 eye, eye_right, eye_down;
    vec4 corner, right, down;
    vec4 crop_low, crop_high;
    vec4 light, light_u, light_v; /* towards the key light, and its half width on two axes */
    vec4 sky;                     /* upwards */
    vec4 mean_colors[16];         /* of each group; linear */
    vec4 table_curvature;         /* see curvature.glsl */
    ivec2 size;                   /* of the whole picture */
    ivec2 group_styles;           /* four bits for each */
    int first_row, rows;          /* that are traced: the canvas's, and some on either side */
    int pitch;
    int canvas_first_row, canvas_rows;
    int swap_red_blue;
    int has_many_colors;            /* and the picture shows them */
    int count, top_level;           /* of the tree */
    float pixel_angle, pixel_width; /* one is 0: a parallel camera has the second */
    float beam_margin; /* by which the camera's beams are wider than their rays: as the pixel is */
    float scale;
    float bulk_diameter;    /* a group of a greater radius holds strays */
    float least_support;    /* of any ball; 0 with shapes */
    float occlusion_radius; /* in pixels */
    int pattern_side;       /* of the squares of pixels that share out the light's samples */
    int glass_groups;       /* a bit for each */
};

/* What surrounds the shape, and what it is made of. */
SHARED_STRUCT(Scenery) {
    Backdrop backdrop;
    vec4 sky_x, sky_y, sky_z; /* the axes of the environment or the studio; y is up */
    vec4 key, ambient[9];     /* as in mb_daylight */
    vec4 mean_light;          /* stands in for what rays that are given up would have seen */
    /* The camera as a pinhole: its place, and its axes. Across, they are in pixels a unit ahead. */
    vec4 lens, lens_right, lens_down, lens_ahead;
    /* Dot products with (point, 1): its height above the floor, and its place on the floor's map.
     */
    vec4 floor, floor_x, floor_y;
    vec4 shadow_color; /* linear */
    ivec2 environment_size;
    int floor_side; /* of the map, in texels */
    float target_distance;
    float ior, inverse_tint_depth;
};

/* The floor's shadows are blurred in four layers. The widest reaches this share of the map. */
#define FLOOR_BLUR 0.17
#define FLOOR_LAYER_RATIO 2.6

SHARED_STRUCT(FloorPush) {
    int side;
    int is_sky;     /* else the hits are of the key light's rays */
    float softness; /* texels of blur for each unit to the hit */
    float key_share;
    float light_distance; /* from the floor, where the photons start */
    float ior;
};
SHARED_SIZE(FloorPush, 24)

#define PHOTON_UNITS 4096.0 /* in the light of one texel */

/* Texels in which an invocation of trace_paths.comp keeps its place between rounds. */
#define PATH_STATE_TEXELS 13

/* One for each pixel, and one for each block of 2 x 2; see edges.glsl. */
SHARED_FUNCTION int edge_slots(int pitch, int rows) {
    return pitch * rows + (pitch >> 1) * ((rows + 1) >> 1);
}

/* 2^100. Its low 23 bits are 0, so one fill says that no ray hits, and clears their flags. */
#define NO_SURFACE_DISTANCE 1.2676506e30
#define NO_SURFACE_BITS 0x71800000

SHARED_STRUCT(EyePush) {
    vec4 eye;
    int count, top_level;
};
SHARED_SIZE(EyePush, 24)

/* Entries that a beam's list has room for, at least. */
#define USUAL_LIST 192

#define RAYS_FROM_CAMERA 0
#define RAYS_TO_LIGHT 1

SHARED_STRUCT(TracePush) {
    Round round;
    int kind;
    int side_bits; /* a job is a square of 2^side_bits pixels */
    int groups;
    int max_work;    /* loop turns, after which an invocation leaves the rest to the next round */
    int three;       /* a number that the compiler cannot know */
    int pixels_each; /* for an invocation of trace_paths.comp */
};
SHARED_SIZE(TracePush, 32)

#endif
