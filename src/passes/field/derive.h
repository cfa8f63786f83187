/* Makes the places and shapes that the passes see from those that were given. */
#ifndef MB_PASSES_FIELD_DERIVE_H
#define MB_PASSES_FIELD_DERIVE_H

#include "passes/field/balls.h"

typedef struct mb_given_planes {
    const mb_buffer *places, *looks;
    const mb_buffer *boxes, *scales, *rotations; /* NULL unless the balls have shapes */
    const mb_buffer *remainders;                 /* may be NULL */
    uint32_t stride;                             /* in texels; above 1, all are a host's buffer */
    const double *origin;
    int group; /* the one to keep, or MB_ALL_GROUPS */
} mb_given_planes;

enum { MB_ALL_GROUPS = -1 };

/* Fills the balls' `places` and, if they have shapes, `shape_rows`. */
void mb_derive_record(mb_batch *batch, const mb_balls *balls, const mb_given_planes *given);

#endif
