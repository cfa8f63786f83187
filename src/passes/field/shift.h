/* Measures the balls' centres from another origin. */
#ifndef MB_PASSES_FIELD_SHIFT_H
#define MB_PASSES_FIELD_SHIFT_H

#include "passes/field/balls.h"

/* Fills the balls' places from `places`, which are from `origin`. `remainders` may be NULL. */
void mb_shift_record(mb_batch *batch, const mb_balls *balls, const mb_buffer *places,
                     const mb_buffer *remainders, const double *origin);

#endif
