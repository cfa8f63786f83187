#include "engine/packing.h"

#include "core/arrays.h"
#include "core/box.h"
#include "core/element.h"
#include "core/numbers.h"
#include "motion/fixed.h"

_Static_assert(sizeof(mb_device_ball) == 2 * sizeof(mb_texel_bits), "a place, then a look");

/* A centre that a float misses by less than this share of the radius keeps no remainder. */
static const double harmless_rounding = 1.0 / 8192;

/* Arrays are read a column of so many numbers at a time, in loops that the compiler vectorizes. */
enum { BLOCK = 256 };

static void read_column(const mb_array *array, size_t first, size_t count, int index,
                        double fallback, double *column) {
    const mb_array from = *array; /* which `column` cannot then overlap */
    for (size_t i = 0; i < count; i++) column[i] = mb_array_get(&from, first + i, index, fallback);
}

/* The first of `count` items that has a number out of range, or `count`. */
static size_t first_out_of_range(mb_array array, size_t count, int numbers, double least) {
    for (size_t item = 0; array.first && item < count; item++) {
        for (int i = 0; i < numbers; i++) {
            const double number = mb_array_get(&array, item, i, 0);
            if (!(number >= least && number <= MB_MAX_NUMBER)) return item;
        }
    }
    return count;
}

static mb_status check_numbers(const mb_ball_arrays *balls, mb_error *error) {
    const int dims = mb_dims_of_balls(balls);
    const struct {
        const char *name;
        mb_array array;
        int numbers;
        double least;
    } properties[] = {{"position", balls->positions, dims, -MB_MAX_NUMBER},
                      {"velocity", balls->velocities, dims, -MB_MAX_NUMBER},
                      {"radius", balls->radii, 1, 0},
                      {"weight", balls->weights, 1, -MB_MAX_NUMBER},
                      {"offset", balls->offsets, 1, -MB_MAX_NUMBER}};
    size_t bad = balls->count, which = 0;
    for (size_t i = 0; i < sizeof properties / sizeof *properties; i++) {
        const size_t found = first_out_of_range(properties[i].array, bad, properties[i].numbers,
                                                properties[i].least);
        if (found < bad) which = i;
        bad = found;
    }
    if (bad == balls->count) return MB_OK;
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

static void pack_looks(const mb_ball_arrays *balls, size_t first, size_t count, mb_packed to) {
    double weights[BLOCK], offsets[BLOCK];
    read_column(&balls->weights, first, count, 0, 1, weights);
    read_column(&balls->offsets, first, count, 0, 0, offsets);
    for (size_t i = 0; i < count; i++) {
        const mb_device_ball ball = {.weight = (float)weights[i],
                                     .color = color_at(balls, first + i),
                                     .group = group_at(balls, first + i),
                                     .offset = (float)offsets[i]};
        memcpy(texel_of(to, MB_PLANE_LOOK, i), (const char *)&ball + sizeof(mb_texel_bits),
               sizeof(mb_texel_bits));
    }
}

static unsigned pack_velocities(const mb_ball_arrays *balls, size_t first, size_t count,
                                mb_packed to) {
    mb_texel_bits *velocities = &to.texels[MB_PLANE_VELOCITY * to.plane_texels];
    memset(velocities, 0, count * sizeof *velocities);
    bool is_used = false;
    double column[BLOCK];
    for (int axis = 0; balls->velocities.first && axis < mb_dims_of_balls(balls); axis++) {
        read_column(&balls->velocities, first, count, axis, 0, column);
        for (size_t i = 0; i < count; i++) {
            velocities[i][axis] = (float)column[i];
            is_used |= velocities[i][axis] != 0;
        }
    }
    for (size_t i = 0; balls->fixed && i < count; i++) {
        if (!mb_ball_is_fixed(balls, first + i)) continue;
        velocities[i][3] = FIXED_MARK;
        is_used = true;
    }
    return is_used ? 1 << MB_PLANE_VELOCITY : 0;
}

/* Packs the centres and radii, with the shapes, on which it depends what rounding is harmless. */
static unsigned pack_places(const mb_ball_arrays *balls, size_t first, size_t count,
                            const double *origin, mb_packed to) {
    mb_texel_bits *places = &to.texels[MB_PLANE_PLACE * to.plane_texels];
    mb_texel_bits *remainders = &to.texels[MB_PLANE_REMAINDER * to.plane_texels];
    memset(remainders, 0, count * sizeof *remainders);
    unsigned planes = 0;
    double thicknesses[BLOCK], column[BLOCK];
    read_column(&balls->radii, first, count, 0, 1, thicknesses);
    for (size_t i = 0; i < count; i++) places[i][3] = (float)thicknesses[i];
    for (size_t i = 0; (to.planes & MB_SHAPE_PLANES) && i < count; i++) {
        const mb_shape shape = mb_array_shape(balls, first + i);
        planes |= pack_shape(shape, to, i);
        thicknesses[i] = mb_thickness(&shape, places[i][3]);
    }
    for (int axis = 0; axis < 3; axis++) {
        const mb_array none = {0};
        read_column(axis < mb_dims_of_balls(balls) ? &balls->positions : &none, first, count, axis,
                    0, column);
        for (size_t i = 0; i < count; i++) {
            const double place = column[i] - origin[axis], missed = mb_float_remainder(place);
            places[i][axis] = (float)place;
            if (fabs(missed) <= harmless_rounding * thicknesses[i]) continue;
            remainders[i][axis] = (float)missed;
            planes |= 1 << MB_PLANE_REMAINDER;
        }
    }
    return planes;
}

unsigned mb_pack_balls(const mb_ball_arrays *balls, size_t first, size_t count,
                       const double *origin, mb_packed to) {
    unsigned planes = MB_BASIC_PLANES;
    for (size_t done = 0; done < count; done += BLOCK, to.texels += BLOCK) {
        const size_t some = MB_MIN(count - done, BLOCK);
        planes |= pack_places(balls, first + done, some, origin, to);
        planes |= pack_velocities(balls, first + done, some, to);
        pack_looks(balls, first + done, some, to);
    }
    return planes;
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

mb_box mb_packed_box(mb_packed from, size_t count, mb_box box) {
    for (size_t slot = 0; slot < count; slot++)
        mb_box_take_in(&box, texel_of(from, MB_PLANE_PLACE, slot));
    return box;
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
