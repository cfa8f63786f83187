#include "engine/packing.h"

#include "core/arrays.h"
#include "core/numbers.h"

_Static_assert(sizeof(mb_device_ball) == 2 * sizeof(mb_texel_bits), "a place, then a look");

/* A centre that a float misses by less than this share of the radius keeps no remainder. */
static const double harmless_rounding = 1.0 / 8192;

mb_ball_arrays mb_arrays_of_balls(const mb_ball *balls, size_t count) {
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
    }
    return MB_OK;
}

mb_ball_kind mb_kind_of_ball(const mb_ball_arrays *balls, size_t index) {
    mb_color color = {0};
    if (balls->colors)
        memcpy(&color, (const char *)balls->colors + index * balls->color_stride, sizeof color);
    return (mb_ball_kind){(float)mb_array_get(&balls->radii, index, 0, 1),
                          (float)mb_array_get(&balls->weights, index, 0, 1),
                          color.alpha ? color : (mb_color)MB_DEFAULT_COLOR};
}

static float *texel_of(mb_packed packed, mb_plane plane, size_t slot) {
    return packed.texels[plane * packed.plane_texels + slot];
}

unsigned mb_pack_ball(const mb_ball_arrays *balls, size_t index, const double *origin, mb_packed to,
                      size_t slot) {
    const mb_ball_kind kind = mb_kind_of_ball(balls, index);
    mb_device_ball ball = {.radius = kind.radius,
                           .weight = kind.weight,
                           .color = kind.color,
                           .offset = (float)mb_array_get(&balls->offsets, index, 0, 0)};
    mb_texel_bits velocity = {0}, remainder = {0};
    unsigned planes = MB_BASIC_PLANES;
    for (int axis = 0; axis < 3; axis++) {
        const bool is_given = axis < mb_dims_of_balls(balls);
        const double place =
            (is_given ? mb_array_get(&balls->positions, index, axis, 0) : 0) - origin[axis];
        ball.position[axis] = (float)place;
        if (is_given) velocity[axis] = (float)mb_array_get(&balls->velocities, index, axis, 0);
        if (velocity[axis] != 0) planes |= 1 << MB_PLANE_VELOCITY;
        const double missed = mb_float_remainder(place);
        if (fabs(missed) <= harmless_rounding * kind.radius) continue;
        remainder[axis] = (float)missed;
        planes |= 1 << MB_PLANE_REMAINDER;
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

static float number_of(mb_packed from, size_t slot, unsigned planes, mb_plane plane, int axis) {
    return mb_has_plane(planes, plane) ? texel_of(from, plane, slot)[axis] : 0;
}

mb_ball mb_unpack_ball(mb_packed from, size_t slot, unsigned planes, const double *origin) {
    const mb_device_ball packed = mb_packed_ball(from, slot);
    mb_ball ball = {.radius = packed.radius,
                    .weight = packed.weight,
                    .color = packed.color,
                    .offset = packed.offset};
    for (int axis = 0; axis < 3; axis++) {
        ball.position[axis] = origin[axis] + packed.position[axis] +
                              number_of(from, slot, planes, MB_PLANE_REMAINDER, axis);
        ball.velocity[axis] = number_of(from, slot, planes, MB_PLANE_VELOCITY, axis);
    }
    return ball;
}
