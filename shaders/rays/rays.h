/* What the host and the shaders of the ray passes share. */
#ifndef MB_SHADERS_RAYS_RAYS_H
#define MB_SHADERS_RAYS_RAYS_H

#include "field/tree.h"

/* Lengths are in the tree's units. */
SHARED_STRUCT(RayFrame) {
    /* The first four are written on the device, by eye.comp. */
    int is_inside;
    float level;         /* of the field that the camera's rays seek, in thresholds */
    float eye_clearance; /* how far the field at the camera is from that */
    int unused;
    vec4 eye;
    /* Pixel (x, y) of the picture looks along corner + x * right + y * down. */
    vec4 corner, right, down;
    vec4 light, light_u, light_v; /* towards the key light, and its half width on two axes */
    vec4 sky;                     /* upwards */
    vec4 background;              /* sRGB */
    vec4 mean_color;              /* linear */
    vec4 table_curvature;         /* see curvature.glsl */
    ivec2 size;                   /* of the whole picture */
    int first_row, rows;          /* that are traced: the canvas's, and some on either side */
    int pitch;
    int canvas_first_row, canvas_rows;
    int swap_red_blue;
    int has_many_colors;  /* and the picture shows them */
    int count, top_level; /* of the tree */
    float pixel_angle, pixel_width; /* one is 0: a parallel camera has the second */
    float beam_margin; /* the angle by which the camera's beams are wider than their rays */
    float scale;
    float bulk_diameter;    /* a group of a greater radius holds strays */
    float occlusion_radius; /* in pixels */
};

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

#define RAYS_FROM_CAMERA 0
#define RAYS_TO_LIGHT 1

SHARED_STRUCT(TracePush) {
    Round round;
    int kind;
    int side_bits; /* a job is a square of 2^side_bits pixels */
    int groups;
    int max_work; /* loop turns, after which an invocation leaves the rest to the next round */
    int three;    /* a number that the compiler cannot know */
};
SHARED_SIZE(TracePush, 28)

#endif
