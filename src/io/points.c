#include "io/points.h"

#include "core/error.h"

#include <stdlib.h>

mb_status mb_points_check(const mb_points *points, mb_error *error) {
    MB_REQUIRE(error, points);
    if (points->count) MB_REQUIRE(error, points->positions);
    if (points->dims < 1 || points->dims > MB_MAX_DIMS)
        return MB_FAIL(error, MB_ERROR_ARGUMENT, "points have 1 to %d dimensions, not %d",
                       MB_MAX_DIMS, points->dims);
    return MB_OK;
}

void mb_attribute_free(mb_attribute *attribute) {
    free(attribute->values);
    free((void *)attribute->names);
}

void mb_points_free(mb_points *points) {
    if (!points) return;
    free(points->positions);
    free(points->radii);
    free(points->weights);
    free(points->velocities);
    free(points->colors);
    free(points->attribute);
    for (size_t i = 0; i < points->attribute_count; i++) mb_attribute_free(&points->attributes[i]);
    free(points->attributes);
    *points = (mb_points){0};
}
