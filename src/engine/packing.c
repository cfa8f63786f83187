#include "engine/packing.h"

#include "core/arrays.h"
#include "core/element.h"
#include "core/numbers.h"
#include "motion/fixed.h"

_Static_assert(sizeof(mb_device_ball) == 2 * sizeof(mb_texel_bits), "a place, then a look");

/* A centre that a float misses by less than this share of the radius keeps no remainder. */
static const double harmless_rounding = 1.0 / 8192;

static bool is_in_range(const mb_array *array, size_t index, int numbers) {
    bool fits = true;
    for (int i = 0; i < numbers; i++)
        fits &= fabs(mb_array_get(array, index, i, 0)) <= MB_MAX_NUMBER;
    return fits;
}

static const char *fault_of(const mb_ball_arrays *balls, size_t index) {
    if (!is_in_range(&balls->positions, index, mb_dims_of_balls(balls))) return "position";
    if (!is_in_range(&balls->velocities, index, mb_dims_of_balls(balls))) return "velocity";
    if (!is_in_range(&balls->radii, index, 1)) return "radius";
    if (!is_in_range(&balls->weights, index, 1)) return "weight";
    return is_in_range(&balls->offsets, index, 1) ? NULL : "offset";
}

mb_shape mb_array_shape(const mb_ball_arrays *balls, size_t index) {
    mb_shape shape = {{0}, {0}, {0}};
    if (balls->shapes)
        memcpy(&shape, (const char *)balls->shapes + index * balls->shape_stride, sizeof shape);
    return shape;
}

static uint32_t group_at(const mb_ball_arrays *balls, size_t index) {
    return balls->groups ? balls->groups[index * balls->group_stride] : 0;
}

static mb_color color_at(const mb_ball_arrays *balls, size_t index) {
    mb_color color = {0};
    if (balls->colors)
        memcpy(&color, (const char *)balls->colors + index * balls->color_stride, sizeof color);
    return color.alpha ? color : (mb_color)MB_DEFAULT_COLOR;
}

static mb_status check_shape(const mb_ball_arrays *balls, size_t index, mb_error *error) {
    const mb_shape shape = mb_array_shape(balls, index);
    const char *fault = mb_shape_fault(&shape);
    if (!fault &&
        !(mb_bounding_radius(&shape, mb_array_get(&balls->radii, index, 0, 1), 1) <= MB_MAX_NUMBER))
        fault = "size";
    if (fault)
        return MB_FAIL(error, MB_ERROR_ARGUMENT, "the %s of ball %zu is out of range", fault,
                       index);
    if (mb_shape_is_plain(&shape) || mb_array_get(&balls->offsets, index, 0, 0) == 0) return MB_OK;
    return MB_FAIL(error, MB_ERROR_ARGUMENT,
                   "ball %zu has a shape and an offset, but shapes have at most three dimensions",
                   index);
}

mb_status mb_check_balls(const mb_ball_arrays *balls, mb_error *error) {
    MB_REQUIRE(error, balls);
    MB_REQUIRE_UNRESERVED(error, balls);
    if (balls->count) MB_REQUIRE(error, balls->positions.first);
    if (balls->dims < 0 || balls->dims > 3)
        return MB_FAIL(error, MB_ERROR_ARGUMENT, "a scene's balls have 1 to 3 dims, not %d",
                       balls->dims);
    if (balls->count > MB_MAX_BALLS)
        return MB_FAIL(error, MB_ERROR_LIMIT, "%zu balls are past the limit of %d", balls->count,
                       MB_MAX_BALLS);
    for (size_t i = 0; i < balls->count; i++) {
        const char *fault = fault_of(balls, i);
        if (fault)
            return MB_FAIL(error, MB_ERROR_ARGUMENT, "the %s of ball %zu is not finite or past %g",
                           fault, i, MB_MAX_NUMBER);
        if (mb_array_get(&balls->radii, i, 0, 1) < 0)
            return MB_FAIL(error, MB_ERROR_ARGUMENT, "the radius of ball %zu is negative", i);
        if (group_at(balls, i) >= MB_MAX_GROUPS)
            return MB_FAIL(error, MB_ERROR_LIMIT, "the group of ball %zu is past the limit of %d",
                           i, MB_MAX_GROUPS);
        if (balls->shapes) MB_TRY(check_shape(balls, i, error));
    }
    return MB_OK;
}

static float *texel_of(mb_packed packed, mb_plane plane, size_t slot) {
    return packed.texels[plane * packed.plane_texels + slot];
}

static unsigned pack_shape(mb_shape shape, mb_packed to, size_t slot) {
    const mb_texel_bits box = {shape.box[0], shape.box[1], shape.box[2]};
    const mb_texel_bits scale = {shape.scale[0], shape.scale[1], shape.scale[2]};
    memcpy(texel_of(to, MB_PLANE_BOX, slot), box, sizeof box);
    memcpy(texel_of(to, MB_PLANE_SCALE, slot), scale, sizeof scale);
    memcpy(texel_of(to, MB_PLANE_ROTATION, slot), shape.rotation, sizeof shape.rotation);
    return mb_shape_is_plain(&shape) ? 0 : MB_SHAPE_PLANES;
}

unsigned mb_pack_ball(const mb_ball_arrays *balls, size_t index, const double *origin, mb_packed to,
                      size_t slot) {
    mb_device_ball ball = {.radius = (float)mb_array_get(&balls->radii, index, 0, 1),
                           .weight = (float)mb_array_get(&balls->weights, index, 0, 1),
                           .color = color_at(balls, index),
                           .group = group_at(balls, index),
                           .offset = (float)mb_array_get(&balls->offsets, index, 0, 0)};
    mb_texel_bits velocity = {0}, remainder = {0};
    unsigned planes = MB_BASIC_PLANES;
    double thickness = ball.radius;
    if (to.planes & MB_SHAPE_PLANES) {
        const mb_shape shape = mb_array_shape(balls, index);
        planes |= pack_shape(shape, to, slot);
        thickness = mb_thickness(&shape, ball.radius);
    }
    for (int axis = 0; axis < 3; axis++) {
        const bool is_given = axis < mb_dims_of_balls(balls);
        const double place =
            (is_given ? mb_array_get(&balls->positions, index, axis, 0) : 0) - origin[axis];
        ball.position[axis] = (float)place;
        if (is_given) velocity[axis] = (float)mb_array_get(&balls->velocities, index, axis, 0);
        if (velocity[axis] != 0) planes |= 1 << MB_PLANE_VELOCITY;
        const double missed = mb_float_remainder(place);
        if (fabs(missed) <= harmless_rounding * thickness) continue;
        remainder[axis] = (float)missed;
        planes |= 1 << MB_PLANE_REMAINDER;
    }
    if (mb_ball_is_fixed(balls, index)) {
        velocity[3] = FIXED_MARK;
        planes |= 1 << MB_PLANE_VELOCITY;
    }
    memcpy(texel_of(to, MB_PLANE_PLACE, slot), &ball, sizeof(mb_texel_bits));
    memcpy(texel_of(to, MB_PLANE_LOOK, slot), (const char *)&ball + sizeof(mb_texel_bits),
           sizeof(mb_texel_bits));
    memcpy(texel_of(to, MB_PLANE_VELOCITY, slot), velocity, sizeof velocity);
    memcpy(texel_of(to, MB_PLANE_REMAINDER, slot), remainder, sizeof remainder);
    return planes;
}

mb_device_ball mb_packed_ball(mb_packed from, size_t slot) {
    mb_device_ball ball;
    memcpy(&ball, texel_of(from, MB_PLANE_PLACE, slot), sizeof(mb_texel_bits));
    memcpy((char *)&ball + sizeof(mb_texel_bits), texel_of(from, MB_PLANE_LOOK, slot),
           sizeof(mb_texel_bits));
    return ball;
}

static float number_of(mb_packed from, size_t slot, mb_plane plane, int axis) {
    return mb_has_plane(from.planes, plane) ? texel_of(from, plane, slot)[axis] : 0;
}

mb_shape mb_packed_shape(mb_packed from, size_t slot) {
    mb_shape shape;
    for (int axis = 0; axis < 3; axis++) {
        shape.box[axis] = number_of(from, slot, MB_PLANE_BOX, axis);
        shape.scale[axis] = number_of(from, slot, MB_PLANE_SCALE, axis);
    }
    for (int part = 0; part < 4; part++)
        shape.rotation[part] = number_of(from, slot, MB_PLANE_ROTATION, part);
    return shape;
}

bool mb_packed_is_fixed(mb_packed from, size_t slot) {
    return number_of(from, slot, MB_PLANE_VELOCITY, 3) == FIXED_MARK;
}

mb_ball_kind mb_packed_kind(mb_packed from, size_t slot, double support_scale) {
    const mb_device_ball ball = mb_packed_ball(from, slot);
    mb_ball_kind kind = {ball.radius,          ball.radius,
                         ball.weight,          ball.color,
                         (uint16_t)ball.group, .is_fixed = mb_packed_is_fixed(from, slot)};
    if (!(from.planes & MB_SHAPE_PLANES)) return kind;
    const mb_shape shape = mb_packed_shape(from, slot);
    if (mb_shape_is_plain(&shape)) return kind;
    kind.is_shaped = true;
    /* A little over, since the device rounds its own differently. */
    kind.radius = (float)(1.000001 * mb_bounding_radius(&shape, ball.radius, support_scale));
    kind.thickness = (float)mb_thickness(&shape, ball.radius);
    return kind;
}

mb_ball mb_unpack_ball(mb_packed from, size_t slot, const double *origin) {
    const mb_device_ball packed = mb_packed_ball(from, slot);
    mb_ball ball = {.radius = packed.radius,
                    .weight = packed.weight,
                    .color = packed.color,
                    .offset = packed.offset};
    for (int axis = 0; axis < 3; axis++) {
        ball.position[axis] =
            origin[axis] + packed.position[axis] + number_of(from, slot, MB_PLANE_REMAINDER, axis);
        ball.velocity[axis] = number_of(from, slot, MB_PLANE_VELOCITY, axis);
    }
    return ball;
}
