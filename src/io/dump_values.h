/* A point's numbers, as both a table and a scene file spell them. */
#ifndef MB_IO_DUMP_VALUES_H
#define MB_IO_DUMP_VALUES_H

#include "io/text.h"

#include <math.h>
#include <metaballs/files.h>

static inline bool mb_dump_has(const float *values, size_t i) {
    return values && !isnan(values[i]);
}

static inline bool mb_dump_has_color(const mb_points *points, size_t i) {
    return points->colors && points->colors[i].alpha;
}

void mb_dump_position(mb_output *output, const mb_points *points, size_t i, mb_text between);
void mb_dump_velocity(mb_output *output, const mb_points *points, size_t i, mb_text between);
void mb_dump_floats(mb_output *output, const float *values, int count, const char *between);

#endif
