#include "document/points.h"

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

mb_status mb_points_resize(mb_points *points, size_t count, mb_error *error) {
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

static const char *find_fault(const mb_points *points, size_t index) {
    const size_t dims = (size_t)points->dims;
    for (size_t axis = 0; axis < dims; axis++)
        if (!isfinite(points->positions[index * dims + axis])) return "position is not finite";
    for (size_t axis = 0; axis < 3 && points->velocities; axis++)
        if (!isfinite(points->velocities[3 * index + axis])) return "velocity is not finite";
    if (points->radii && (points->radii[index] < 0 || isinf(points->radii[index])))
        return "radius is negative or infinite";
    if (points->weights && isinf(points->weights[index])) return "weight is infinite";
    return points->attribute && !isfinite(points->attribute[index]) ? "attribute is not finite"
                                                                    : NULL;
}

mb_status mb_points_check_arrays(const mb_points *points, mb_error *error) {
    if (points->dims < 1 || points->dims > MB_MAX_DIMS)
        return MB_FAIL(error, MB_ERROR_ARGUMENT, "points have 1 to %d dimensions, not %d",
                       MB_MAX_DIMS, points->dims);
    if (points->count > MB_MAX_BALLS)
        return MB_FAIL(error, MB_ERROR_LIMIT, "%zu points are past the limit of %d", points->count,
                       MB_MAX_BALLS);
    if (points->count > 0) MB_REQUIRE(error, points->positions);
    for (size_t i = 0; i < points->count; i++) {
        const char *fault = find_fault(points, i);
        if (fault) return MB_FAIL(error, MB_ERROR_ARGUMENT, "point %zu: its %s", i, fault);
    }
    return MB_OK;
}

static void *copy_of(const void *array, size_t size, bool *enough) {
    if (!array || size == 0) return NULL;
    void *copy = malloc(size);
    *enough &= copy != NULL;
    return copy ? memcpy(copy, array, size) : NULL;
}

mb_status mb_points_copy(const mb_points *points, mb_points *copy, mb_error *error) {
    const size_t count = points->count;
    bool enough = true;
    *copy = (mb_points){
        .count = count, .dims = points->dims, .molecule = points->molecule, .up = points->up};
    copy->positions =
        copy_of(points->positions, count * (size_t)points->dims * sizeof(double), &enough);
    copy->radii = copy_of(points->radii, count * sizeof(float), &enough);
    copy->weights = copy_of(points->weights, count * sizeof(float), &enough);
    copy->velocities = copy_of(points->velocities, 3 * count * sizeof(float), &enough);
    copy->colors = copy_of(points->colors, count * sizeof(mb_color), &enough);
    copy->attribute = copy_of(points->attribute, count * sizeof(double), &enough);
    return enough ? MB_OK : MB_FAIL_MEMORY(error);
}
