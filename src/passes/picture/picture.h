/* The 2D picture: files the balls in cells, sums the field at each pixel, and shades it. */
#ifndef MB_PASSES_PICTURE_PICTURE_H
#define MB_PASSES_PICTURE_PICTURE_H

#include "gpu/rounds.h"
#include "passes/canvas.h"
#include "passes/field/balls.h"
#include "passes/field/sort.h"

typedef struct mb_picture_pass {
    mb_buffer plan, shading, starts, terms, extras;
    mb_buffer cuts, thin_terms;    /* of shapes */
    mb_buffer proxies, far_values; /* of the tree */
    mb_buffer sketch;
    mb_buffer coverage, tilts; /* of a liquid's swell */
    mb_buffer field, colors;   /* in planes */
    mb_buffer queues[2];       /* of unfinished tiles */
    mb_rounds rounds;
} mb_picture_pass;

void mb_picture_pass_record(mb_batch *batch, mb_picture_pass *pass, mb_sort *sort,
                            const mb_balls *balls, const mb_canvas *canvas);
void mb_picture_pass_release(mb_gpu *gpu, mb_picture_pass *pass);

#endif
