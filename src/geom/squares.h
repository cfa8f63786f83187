/* Marching squares over rows of samples, with the asymptotic decider (Nielson and Hamann, 1991).
 *
 * The squares are always a quarter of a pixel wide. Where the samples lie further apart, the cells
 * near the contour are filled in by Catmull-Rom interpolation. */
#ifndef MB_GEOM_SQUARES_H
#define MB_GEOM_SQUARES_H

#include "geom/loops.h"

enum { MB_SQUARES_PER_PIXEL = 4 };

typedef struct mb_squares mb_squares;

/* The samples along a side of `pixels`: one every 1 / density pixels, from one before the frame's
 * edge to one beyond its other edge. */
static inline uint32_t mb_squares_samples(uint32_t pixels, uint32_t density) {
    return pixels * density + 3;
}

/* Traces a frame of width x height pixels into `loops`, in pixels from its top left corner, with
 * y down. Seen that way, the inside is on a loop's left. `density` divides MB_SQUARES_PER_PIXEL. */
mb_status mb_squares_create(uint32_t width, uint32_t height, uint32_t density, float threshold,
                            mb_loops *loops, mb_squares **squares, mb_error *error);

void mb_squares_destroy(mb_squares *squares);

/* Takes the next row of samples, top first. The last row closes every loop. */
mb_status mb_squares_add_row(mb_squares *squares, const float *samples, mb_error *error);

/* Whether the field has turned too sharply for this density. It never does at the highest. */
bool mb_squares_too_sparse(const mb_squares *squares);

#endif
