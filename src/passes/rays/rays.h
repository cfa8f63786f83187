/* Draws a 3D picture: builds the tree, traces rays from the camera and to the light, shades, and
 * traces more rays at the edges. docs/3d.md explains the method. */
#ifndef MB_PASSES_RAYS_RAYS_H
#define MB_PASSES_RAYS_RAYS_H

#include "passes/canvas.h"
#include "passes/field/tree.h"

/* A ray that needs more work than one dispatch may do carries on in a later round. The effort sets
 * how many rounds are recorded; those that no ray needs run no invocation. */
typedef enum mb_effort {
    MB_EFFORT_USUAL, /* all that a host's frame gets, since it has no second try */
    MB_EFFORT_HIGH,
    MB_EFFORT_UTMOST
} mb_effort;

/* At most 48 bytes a pixel, beside the tree. */
typedef struct mb_ray_pass {
    mb_tree tree;
    mb_buffer frame, rounds;
    mb_buffer hits;
    mb_buffer states; /* between rounds: of the jobs, and then of the edges */
    mb_buffer samples, lights, edges, scan;
    mb_buffer gave_up; /* on the host */
} mb_ray_pass;

void mb_ray_pass_record(mb_batch *batch, mb_ray_pass *pass, mb_sort *sort, const mb_balls *balls,
                        const mb_canvas *canvas, mb_effort effort);

/* Whether the last frame that finished left rays unfinished. Asking forgets it. */
bool mb_ray_pass_gave_up(mb_ray_pass *pass);

void mb_ray_pass_release(mb_gpu *gpu, mb_ray_pass *pass);

#endif
