#include "engine/packing.h"

#include "core/arrays.h"
#include "core/element.h"
#include "core/numbers.h"
#include "core/parallel.h"
#include "motion/fixed.h"

#include <float.h>
#include <stdatomic.h>

_Static_assert(sizeof(mb_device_ball) == 2 * sizeof(mb_texel_bits), "a place, then a look");

/* A centre that a float misses by less than this share of the radius keeps no remainder. */
static const double harmless_rounding = 1.0 / 8192;

/* Balls that a thread takes at a time, and that stay in its cache from one property to the next. */
enum { STEP = 1 << 13 };

typedef struct property {
    const char *name;
    mb_array array;
    int numbers;
    double least;
} property;

enum { PROPERTIES = 5 };

/* The first item up to `end` that has a number out of range, or `end`. */
static size_t first_out_of_range(property of, size_t first, size_t end) {
    for (size_t item = first; of.array.first && item < end; item++) {
        for (int i = 0; i < of.numbers; i++) {
            const double number = mb_array_get(&of.array, item, i, 0);
            if (!(number >= of.least && number <= MB_MAX_NUMBER)) return item;
        }
    }
    return end;
}

typedef struct checking {
    const property *properties;
    atomic_bool has_fault;
} checking;

static void check_range(void *pointer, size_t first, size_t end) {
    checking *job = pointer;
    for (size_t i = 0; i < PROPERTIES; i++)
        if (first_out_of_range(job->properties[i], first, end) < end) job->has_fault = true;
}

static mb_status check_numbers(const mb_ball_arrays *balls, mb_error *error) {
    const int dims = mb_dims_of_balls(balls);
    const property properties[PROPERTIES] = {{"position", balls->positions, dims, -MB_MAX_NUMBER},
                                             {"velocity", balls->velocities, dims, -MB_MAX_NUMBER},
                                             {"radius", balls->radii, 1, 0},
                                             {"weight", balls->weights, 1, -MB_MAX_NUMBER},
                                             {"offset", balls->offsets, 1, -MB_MAX_NUMBER}};
    checking job = {properties, false};
    mb_parallel(check_range, &job, balls->count, STEP);
    if (!job.has_fault) return MB_OK;
    size_t bad = balls->count, which = 0;
    for (size_t i = 0; i < PROPERTIES; i++) {
        const size_t found = first_out_of_range(properties[i], 0, bad);
        if (found < bad) which = i;
        bad = found;
    }
    if (properties[which].least == 0 && mb_array_get(&balls->radii, bad, 0, 1) < 0)
        return MB_FAIL(error, MB_ERROR_ARGUMENT, "the radius of ball %zu is negative", bad);
    return MB_FAIL(error, MB_ERROR_ARGUMENT, "the %s of ball %zu is not finite or past %g",
                   properties[which].name, bad, MB_MAX_NUMBER);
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
    MB_TRY(check_numbers(balls, error));
    for (size_t i = 0; (balls->groups || balls->shapes) && i < balls->count; i++) {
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

static void pack_look(const mb_ball_arrays *balls, size_t index, float *look) {
    const mb_color color = color_at(balls, index);
    const uint32_t group = group_at(balls, index);
    look[0] = (float)mb_array_get(&balls->weights, index, 0, 1);
    memcpy(&look[1], &color, sizeof color);
    look[2] = (float)mb_array_get(&balls->offsets, index, 0, 0);
    memcpy(&look[3], &group, sizeof group);
}

/* Returns whether the plane has a use. */
static bool pack_velocity(const mb_ball_arrays *balls, size_t index, float *velocity) {
    bool is_used = mb_ball_is_fixed(balls, index);
    velocity[3] = is_used ? FIXED_MARK : 0;
    for (int axis = 0; axis < 3; axis++) {
        const float speed =
            axis < balls->dims ? (float)mb_array_get(&balls->velocities, index, axis, 0) : 0;
        velocity[axis] = speed;
        is_used |= speed != 0;
    }
    return is_used;
}

/* Returns whether the centre keeps a remainder. */
static bool pack_centre(const mb_ball_arrays *balls, size_t index, const double *origin,
                        double thickness, float *place, float *remainder) {
    bool has_remainder = false;
    memset(remainder, 0, sizeof(mb_texel_bits));
    for (int axis = 0; axis < 3; axis++) {
        const double given =
            axis < balls->dims ? mb_array_get(&balls->positions, index, axis, 0) : 0;
        const double exact = given - origin[axis], missed = mb_float_remainder(exact);
        place[axis] = (float)exact;
        if (fabs(missed) <= harmless_rounding * thickness) continue;
        remainder[axis] = (float)missed;
        has_remainder = true;
    }
    return has_remainder;
}

typedef struct packing {
    const mb_ball_arrays *balls;
    size_t first;
    const double *origin;
    mb_packed to;
    atomic_uint planes;
} packing;

static void pack_range(void *pointer, size_t first, size_t end) {
    packing *job = pointer;
    /* Copies, which the texels cannot then overlap. */
    mb_ball_arrays balls = *job->balls;
    balls.dims = mb_dims_of_balls(&balls);
    const mb_packed to = job->to;
    unsigned planes = 0;
    for (size_t slot = first, index = job->first + first; slot < end; slot++, index++) {
        float *place = texel_of(to, MB_PLANE_PLACE, slot);
        double thickness = mb_array_get(&balls.radii, index, 0, 1);
        place[3] = (float)thickness;
        if (to.planes & MB_SHAPE_PLANES) {
            const mb_shape shape = mb_array_shape(job->balls, index);
            planes |= pack_shape(shape, job->to, slot);
            thickness = mb_thickness(&shape, place[3]);
        }
        if (pack_centre(&balls, index, job->origin, thickness, place,
                        texel_of(to, MB_PLANE_REMAINDER, slot)))
            planes |= 1 << MB_PLANE_REMAINDER;
        if (pack_velocity(&balls, index, texel_of(to, MB_PLANE_VELOCITY, slot)))
            planes |= 1 << MB_PLANE_VELOCITY;
        pack_look(&balls, index, texel_of(to, MB_PLANE_LOOK, slot));
    }
    job->planes |= planes;
}

unsigned mb_pack_balls(const mb_ball_arrays *balls, size_t first, size_t count,
                       const double *origin, mb_packed to) {
    packing job = {balls, first, origin, to, MB_BASIC_PLANES};
    mb_parallel(pack_range, &job, count, STEP);
    return job.planes;
}

size_t mb_packed_run(mb_packed from, size_t slot, size_t count) {
    if (from.planes & MB_SHAPE_PLANES) return 1;
    const float *look = texel_of(from, MB_PLANE_LOOK, slot);
    const float radius = texel_of(from, MB_PLANE_PLACE, slot)[3];
    const bool is_fixed = mb_packed_is_fixed(from, slot);
    size_t end = slot + 1;
    while (end < count && texel_of(from, MB_PLANE_PLACE, end)[3] == radius &&
           !memcmp((const char *)texel_of(from, MB_PLANE_LOOK, end), (const char *)look,
                   sizeof(mb_texel_bits)) &&
           mb_packed_is_fixed(from, end) == is_fixed)
        end++;
    return end - slot;
}

mb_box mb_packed_box(mb_packed from, size_t count) {
    mb_texel_bits low = {FLT_MAX, FLT_MAX, FLT_MAX}, high = {-FLT_MAX, -FLT_MAX, -FLT_MAX};
    for (size_t slot = 0; slot < count; slot++) {
        const float *place = texel_of(from, MB_PLANE_PLACE, slot);
        for (int axis = 0; axis < 3; axis++) {
            low[axis] = MB_MIN(low[axis], place[axis]);
            high[axis] = MB_MAX(high[axis], place[axis]);
        }
    }
    return (mb_box){{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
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

void mb_pack_color(mb_color color, mb_packed to, size_t slot) {
    char *look = (char *)texel_of(to, MB_PLANE_LOOK, slot);
    memcpy(look + offsetof(mb_device_ball, color) - sizeof(mb_texel_bits), &color, sizeof color);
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
