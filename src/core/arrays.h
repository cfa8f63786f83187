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

/* As mb_find_bulk, for an array of either type. */
size_t mb_find_array_bulk(const mb_array *positions, size_t count, int dims, double least_width,
                          double *low, double *high);

#endif
