#include "document/points.h"

#include "core/error.h"
#include "core/posing.h"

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
    if (points->shapes)
        points->shapes = resize(points->shapes, old, count, sizeof(mb_shape), &enough);
    if (points->groups) points->groups = resize(points->groups, old, count, 1, &enough);
    if (points->fixed) points->fixed = resize(points->fixed, old, count, sizeof(bool), &enough);
    if (!enough) return MB_FAIL_MEMORY(error);
    for (size_t i = old; i < count && points->shapes; i++) points->shapes[i] = mb_plain_shape();
    for (size_t i = radii; i < count; i++) points->radii[i] = NAN;
    for (size_t i = weights; i < count; i++) points->weights[i] = NAN;
    points->count = count;
    return MB_OK;
}

static mb_status append_keys(mb_points *points, const mb_points *more, mb_error *error) {
    if (more->key_count == 0) return MB_OK;
    mb_key *keys = realloc(points->keys, (points->key_count + more->key_count) * sizeof *keys);
    if (!keys) return MB_FAIL_MEMORY(error);
    points->keys = keys;
    for (size_t i = 0; i < more->key_count; i++) {
        keys[points->key_count] = more->keys[i];
        keys[points->key_count++].point += points->count - more->count;
    }
    return MB_OK;
}

static mb_status give_shapes(mb_points *points, mb_error *error) {
    points->shapes = malloc((points->count + 1) * sizeof(mb_shape));
    if (!points->shapes) return MB_FAIL_MEMORY(error);
    for (size_t i = 0; i < points->count; i++) points->shapes[i] = mb_plain_shape();
    return MB_OK;
}

mb_status mb_points_allow_fixed(mb_points *points, mb_error *error) {
    if (!points->fixed) points->fixed = calloc(points->count + 1, sizeof(bool));
    return points->fixed ? MB_OK : MB_FAIL_MEMORY(error);
}

mb_status mb_points_append(mb_points *points, const mb_points *more, mb_error *error) {
    const size_t first = points->count, count = more->count, dims = (size_t)points->dims;
    if (count == 0) return MB_OK;
    if (first + count > MB_MAX_BALLS)
        return MB_FAIL(error, MB_ERROR_LIMIT,
                       "the files hold more than the limit of %d balls in all", MB_MAX_BALLS);
    if (more->shapes && !points->shapes) {
        MB_TRY(give_shapes(points, error));
        points->shape_line = more->shape_line;
    }
    if (!points->groups) points->groups = calloc(first + 1, 1);
    if (!points->groups) return MB_FAIL_MEMORY(error);
    if (more->fixed) MB_TRY(mb_points_allow_fixed(points, error));
    MB_TRY(mb_points_resize(points, first + count, error));
    if (more->fixed) memcpy(points->fixed + first, more->fixed, count * sizeof(bool));
    memcpy(points->positions + first * dims, more->positions, count * dims * sizeof(double));
    memcpy(points->radii + first, more->radii, count * sizeof(float));
    memcpy(points->weights + first, more->weights, count * sizeof(float));
    memcpy(points->velocities + 3 * first, more->velocities, 3 * count * sizeof(float));
    memcpy(points->colors + first, more->colors, count * sizeof(mb_color));
    memcpy(points->groups + first, more->groups, count);
    if (more->shapes) memcpy(points->shapes + first, more->shapes, count * sizeof(mb_shape));
    return append_keys(points, more, error);
}

void mb_points_scale_radii(mb_points *points, double factor) {
    for (size_t i = 0; i < points->count; i++)
        points->radii[i] = (float)(points->radii[i] * factor);
    for (size_t i = 0; i < points->key_count; i++)
        if (points->keys[i].property == MB_PROPERTY_RADIUS) points->keys[i].values[0] *= factor;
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
    if (points->groups && points->groups[index] >= points->group_count) return "group has no name";
    if (points->attribute && points->attribute_names &&
        !(points->attribute[index] >= -1 &&
          points->attribute[index] < (double)points->attribute_name_count))
        return "attribute is no place in the list of names";
    return points->attribute && !isfinite(points->attribute[index]) ? "attribute is not finite"
                                                                    : NULL;
}

static bool is_sound_key(const mb_points *points, size_t index) {
    const mb_key *key = &points->keys[index], *before = key - (index > 0);
    const size_t dims = (size_t)points->dims, turn = key->value_count == 1 ? 1 : 4;
    const size_t counts[MB_PROPERTY_NONE + 1] = {dims, 1, 1, 3, dims, dims, turn, dims};
    const bool of_shape = key->property >= MB_PROPERTY_BOX && key->property != MB_PROPERTY_NONE;
    if (key->point >= points->count || (unsigned)key->property > MB_PROPERTY_NONE ||
        (unsigned)key->ease >= MB_EASE_COUNT || key->value_count != counts[key->property] ||
        !isfinite(key->time) || (of_shape && !points->shapes))
        return false;
    if (key->point != before->point) return key->point > before->point;
    if (key->property != before->property) return key->property > before->property;
    return index == 0 || (key->time > before->time && key->value_count == before->value_count);
}

mb_status mb_points_check_arrays(const mb_points *points, mb_error *error) {
    if (points->dims < 1 || points->dims > MB_MAX_DIMS)
        return MB_FAIL(error, MB_ERROR_ARGUMENT, "points have 1 to %d dimensions, not %d",
                       MB_MAX_DIMS, points->dims);
    if (points->count > MB_MAX_BALLS)
        return MB_FAIL(error, MB_ERROR_LIMIT, "%zu points are past the limit of %d", points->count,
                       MB_MAX_BALLS);
    if (points->group_count > MB_MAX_GROUPS)
        return MB_FAIL(error, MB_ERROR_LIMIT, "%zu groups are past the limit of %d",
                       points->group_count, MB_MAX_GROUPS);
    if ((unsigned)points->velocity_part > MB_VELOCITY_LENGTH)
        return MB_FAIL(error, MB_ERROR_ARGUMENT, "a velocity has no part %d",
                       points->velocity_part);
    if (points->shapes && points->dims != 2 && points->dims != 3)
        return MB_FAIL(error, MB_ERROR_ARGUMENT, "shapes need two or three dimensions");
    for (size_t i = 0; i < points->key_count; i++)
        if (!points->keys || !is_sound_key(points, i))
            return MB_FAIL(error, MB_ERROR_ARGUMENT, "key %zu is out of order, or fits no point",
                           i);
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

/* An mb_shape's zeros stand for no scale and no rotation, but in a file they are errors. */
static void spell_out_defaults(mb_shape *shape) {
    const mb_shape plain = mb_plain_shape();
    const float *scale = shape->scale, *turn = shape->rotation;
    if (scale[0] == 0 && scale[1] == 0 && scale[2] == 0)
        memcpy(shape->scale, plain.scale, sizeof plain.scale);
    if (turn[0] == 0 && turn[1] == 0 && turn[2] == 0 && turn[3] == 0) shape->rotation[0] = 1;
}

mb_status mb_points_name_attribute(mb_points *points, const char *const *names, size_t count,
                                   mb_error *error) {
    size_t size = count * sizeof *names;
    for (size_t i = 0; i < count; i++) size += strlen(names[i]) + 1;
    points->attribute_names = malloc(size + 1);
    if (!points->attribute_names) return MB_FAIL_MEMORY(error);
    points->attribute_name_count = count;
    char *room = (char *)(points->attribute_names + count);
    for (size_t i = 0; i < count; room += strlen(names[i++]) + 1)
        points->attribute_names[i] = memcpy(room, names[i], strlen(names[i]) + 1);
    return MB_OK;
}

/* Those of numbers. */
static void copy_attributes(const mb_points *points, mb_points *copy, bool *enough) {
    if (!points->attribute_count) return;
    copy->attributes = calloc(points->attribute_count, sizeof *copy->attributes);
    *enough &= copy->attributes != NULL;
    for (size_t i = 0; copy->attributes && i < points->attribute_count; i++) {
        mb_attribute attribute = points->attributes[i];
        if (attribute.names || !attribute.values) continue;
        attribute.values = copy_of(attribute.values,
                                   points->count * attribute.components * sizeof(double), enough);
        copy->attributes[copy->attribute_count++] = attribute;
    }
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
    copy->shapes = copy_of(points->shapes, count * sizeof(mb_shape), &enough);
    copy_attributes(points, copy, &enough);
    copy->shape_line = points->shape_line;
    copy->velocity_part = points->velocity_part;
    copy->groups = copy_of(points->groups, count, &enough);
    copy->fixed = copy_of(points->fixed, count * sizeof(bool), &enough);
    copy->group_count = points->group_count;
    for (size_t i = 0; i < points->group_count; i++)
        memcpy(copy->group_names[i], points->group_names[i], MB_NAME_SIZE - 1);
    copy->keys = copy_of(points->keys, points->key_count * sizeof(mb_key), &enough);
    copy->key_count = copy->keys ? points->key_count : 0;
    for (size_t i = 0; copy->shapes && i < count; i++) spell_out_defaults(&copy->shapes[i]);
    if (!enough) return MB_FAIL_MEMORY(error);
    if (!points->attribute_names) return MB_OK;
    return mb_points_name_attribute(copy, points->attribute_names, points->attribute_name_count,
                                    error);
}
