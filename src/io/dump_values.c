#include "io/dump_values.h"

#include "core/numbers.h"

void mb_dump_position(mb_output *output, const mb_points *points, size_t i, mb_text between) {
    const size_t dims = (size_t)points->dims;
    for (size_t axis = 0; axis < dims; axis++) {
        if (axis) mb_output_write(output, between.start, between.length);
        mb_output_double(output, points->positions[i * dims + axis]);
    }
}

void mb_dump_velocity(mb_output *output, const mb_points *points, size_t i, mb_text between) {
    for (int axis = 0; axis < MB_MIN(points->dims, 3); axis++) {
        if (axis) mb_output_write(output, between.start, between.length);
        mb_output_float(output, points->velocities ? points->velocities[i * 3 + (size_t)axis] : 0);
    }
}

void mb_dump_floats(mb_output *output, const float *values, int count, const char *between) {
    for (int i = 0; i < count; i++) {
        if (i) mb_output_text(output, between);
        mb_output_float(output, values[i]);
    }
}
