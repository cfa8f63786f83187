#include "app/points.h"

#include "core/error.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Returns the array with zeroes after its first `kept` items. On failure it returns it unchanged.
 */
static void *resize(void *array, size_t kept, size_t count, size_t item_size, bool *enough) {
    if (array && count <= kept) return array;
    char *resized = array ? realloc(array, count * item_size) : calloc(count + 1, item_size);
    if (!resized) {
        *enough = false;
        return array;
    }
    if (array) memset(resized + kept * item_size, 0, (count - kept) * item_size);
    return resized;
}

mb_status points_resize(mb_points *points, size_t count, mb_error *error) {
    const size_t old = points->count;
    const size_t radii = points->radii ? old : 0, weights = points->weights ? old : 0;
    const size_t position_size = (size_t)points->dims * sizeof(double);
    bool enough = true;
    points->positions = resize(points->positions, old, count, position_size, &enough);
    points->radii = resize(points->radii, old, count, sizeof(float), &enough);
    points->weights = resize(points->weights, old, count, sizeof(float), &enough);
    points->velocities = resize(points->velocities, old, count, 3 * sizeof(float), &enough);
    points->colors = resize(points->colors, old, count, sizeof(mb_color), &enough);
    if (!enough) return MB_FAIL_MEMORY(error);
    for (size_t i = radii; i < count; i++) points->radii[i] = NAN;
    for (size_t i = weights; i < count; i++) points->weights[i] = NAN;
    points->count = count;
    return MB_OK;
}
