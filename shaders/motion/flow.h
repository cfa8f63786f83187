/* What the host and the liquid's shaders share. Lengths are in spacings (a ball's diameter) from
 * the scene's origin, and times are in inner steps. The axes are turned so that a held one is last.
 */
#ifndef MB_SHADERS_FLOW_H
#define MB_SHADERS_FLOW_H

#include "shared.h"

#define NEIGHBOR_QUADS_2D 8 /* a ball's list holds four times as many */
#define NEIGHBOR_QUADS_3D 16
#define CONTACTS 4                    /* obstacles that a ball heeds at once */
#define CONTACT_TEXELS (CONTACTS + 1) /* a header, then their planes */
#define OBSTACLE_TEXELS 9             /* a bounding sphere, then two poses */
#define MOMENTS 16.0F                 /* in a stretch; the poses are one apart */

/* The texels of the liquid's table: a group's mass and expansion, then the forces. */
#define FIRST_FORCE_TEXEL 16
#define FORCE_TEXELS 2 /* centre and radius; velocity and grip */
#define FIRST_PULL_TEXEL (FIRST_FORCE_TEXEL + 16 * FORCE_TEXELS)

SHARED_STRUCT(FlowPlan) {
    vec4 axis_x, axis_y, axis_z; /* the liquid's, among the scene's */
    vec4 low, high;              /* where centres may be */
    vec4 scene_low, scene_high;  /* the same in the scene's axes and units */
    vec4 gravity;
    vec4 height; /* its dot product with (position, 1) is 0 on the floor and 1 at the top */
    float spacing, speed_unit;
    float stiffness, relaxation; /* the share of its lag that a ball's memory makes up in a step */
    float inner_squeeze;         /* the pressure that balances the cohesion, over the stiffness */
    float viscosity;
    float warming; /* the share of the way to hot or cold that a ball goes in the whole step */
    int ball_count, liquid_count, obstacle_count, force_count;
    int key_mask, row_stride, layer_stride;
    int capacity;
    float bath_drag; /* on groups that expand: the share of their speed that an inner step takes */
};
SHARED_SIZE(FlowPlan, 208)

/* A stretch is a few inner steps that share lists of neighbours and contacts. */
SHARED_STRUCT(Stretch) {
    float start, share; /* of the whole step */
    float steps;
    float step; /* the one at hand, from 0 */
};
SHARED_SIZE(Stretch, 16)

#endif
