/* Draws a 3D picture: builds the tree, traces rays from the camera and to the light, shades, and
 * traces more rays at the edges. docs/3d.md explains the method. */
#ifndef MB_PASSES_RAYS_RAYS_H
#define MB_PASSES_RAYS_RAYS_H

#include "gpu/rounds.h"
#include "passes/canvas.h"
#include "passes/field/tree.h"

/* 54 bytes a pixel beside the tree, and for glass and metal up to 60 more. */
typedef struct mb_ray_pass {
    mb_tree tree;
    mb_buffer frame, scenery;
    mb_rounds rounds; /* which overrun if rays are left unfinished */
    mb_buffer hits;
    mb_buffer states; /* between rounds: of the jobs, and then of the edges */
    mb_buffer samples, lights, edges, scan;
    mb_buffer path_states, path_list, wider_pixels;
    struct {
        mb_buffer layers, blurred, photons, shadows;
    } floor;
} mb_ray_pass;

/* Long turns are for rays that meet too many balls at once for a driver's loop cap. Their pipeline
 * takes long to compile, so they are a second try. */
void mb_ray_pass_record(mb_batch *batch, mb_ray_pass *pass, mb_sort *sort, const mb_balls *balls,
                        const mb_canvas *canvas, bool takes_long_turns);

void mb_ray_pass_release(mb_gpu *gpu, mb_ray_pass *pass);

#endif
