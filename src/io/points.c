#include "io/points.h"

#include "core/error.h"
#include "core/posing.h"

#include <float.h>
#include <stdlib.h>

mb_status mb_points_check(const mb_points *points, mb_error *error) {
    MB_REQUIRE(error, points);
    if (points->count) MB_REQUIRE(error, points->positions);
    if (points->dims < 1 || points->dims > MB_MAX_DIMS)
        return MB_FAIL(error, MB_ERROR_ARGUMENT, "points have 1 to %d dimensions, not %d",
                       MB_MAX_DIMS, points->dims);
    bool known = points->group_count <= MB_MAX_GROUPS && (points->keys || !points->key_count);
    for (size_t i = 0; points->groups && i < points->count; i++)
        known &= points->groups[i] < points->group_count;
    for (size_t i = 0; known && i < points->key_count; i++)
        known = points->keys[i].point < points->count &&
                points->keys[i].value_count <= MB_MAX_DIMS &&
                (unsigned)points->keys[i].property <= MB_PROPERTY_NONE &&
                (unsigned)points->keys[i].ease < MB_EASE_COUNT;
    if (!known) return MB_FAIL(error, MB_ERROR_ARGUMENT, "a group or a key is out of range");
    return MB_OK;
}

const char *const mb_property_names[MB_PROPERTY_COUNT] = {"position", "radius", "weight",   "color",
                                                          "box",      "scale",  "rotation", "to"};
const char *const mb_ease_names[MB_EASE_COUNT] = {"smooth", "linear", "spline"};

const char *mb_property_fault(mb_property property, const double *values, size_t count) {
    for (const double *value = values; value < values + count; value++) {
        if (!(fabs(*value) <= MB_MAX_NUMBER)) return "is too large";
        if (*value < 0 && (property == MB_PROPERTY_RADIUS || property == MB_PROPERTY_BOX))
            return "cannot be negative";
        if (*value < FLT_MIN && property == MB_PROPERTY_SCALE) return "must be positive";
    }
    if (property == MB_PROPERTY_ROTATION && count == 4 && mb_quaternion_length(values) < FLT_MIN)
        return "is a zero quaternion; [1, 0, 0, 0] does not turn";
    return NULL;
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
    free((void *)points->attribute_names);
    free(points->shapes);
    free(points->groups);
    free(points->keys);
    free(points->fixed);
    for (size_t i = 0; i < points->attribute_count; i++) mb_attribute_free(&points->attributes[i]);
    free(points->attributes);
    *points = (mb_points){0};
}
