/* Reading the caller's arrays, which come by pointer and stride. */
#ifndef MB_CORE_ARRAYS_H
#define MB_CORE_ARRAYS_H

#include <metaballs/metaballs.h>
#include <string.h>

/* Number `index` of an item, or `fallback` where there is no array. Items need no alignment. */
static inline double mb_array_get(const mb_array *array, size_t item, int index, double fallback) {
    if (!array->first) return fallback;
    const char *bytes = (const char *)array->first + item * array->stride;
    if (array->type == MB_FLOAT64) {
        double number = 0;
        memcpy(&number, bytes + (size_t)index * sizeof number, sizeof number);
        return number;
    }
    float number = 0;
    memcpy(&number, bytes + (size_t)index * sizeof number, sizeof number);
    return number;
}

static inline mb_ball_arrays mb_arrays_of_balls(const mb_ball *balls, size_t count) {
    if (!balls) return (mb_ball_arrays){.count = count};
    return (mb_ball_arrays){.count = count,
                            .positions = {balls->position, sizeof *balls, MB_FLOAT64},
                            .radii = {&balls->radius, sizeof *balls, MB_FLOAT32},
                            .weights = {&balls->weight, sizeof *balls, MB_FLOAT32},
                            .velocities = {balls->velocity, sizeof *balls, MB_FLOAT32},
                            .offsets = {&balls->offset, sizeof *balls, MB_FLOAT32},
                            .colors = &balls->color,
                            .color_stride = sizeof *balls};
}

/* As mb_find_bulk, for an array of either type. */
size_t mb_find_array_bulk(const mb_array *positions, size_t count, int dims, double least_width,
                          double *low, double *high);

#endif
