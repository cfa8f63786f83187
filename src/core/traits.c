#include "core/traits.h"

#include "core/numbers.h"

#include <float.h>
#include <string.h>

void mb_traits_clear(mb_traits *traits) {
    *traits = (mb_traits){.centres = {{FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}},
                          .min_radius = FLT_MAX,
                          .bulk_min_radius = FLT_MAX,
                          .min_weight = FLT_MAX,
                          .max_weight = -FLT_MAX,
                          .min_positive_weight = FLT_MAX,
                          .first_color = MB_DEFAULT_COLOR};
    traits->bulk = traits->centres;
    for (int value = 0; value < 256; value++)
        traits->linear[value] = (float)mb_linear_from_srgb(value / 255.0);
}

static uint32_t octave_of(float radius) {
    uint32_t bits = 0;
    memcpy(&bits, &radius, sizeof bits);
    return bits >> 23 & 0xff;
}

static void add_positive(mb_traits *traits, const mb_device_ball *ball, bool replaces) {
    const mb_color color = ball->color;
    if (traits->positive_count == 0) traits->first_color = color;
    traits->has_many_colors |= color.red != traits->first_color.red ||
                               color.green != traits->first_color.green ||
                               color.blue != traits->first_color.blue;
    traits->min_positive_weight = MB_MIN(traits->min_positive_weight, ball->weight);
    const double area = (double)ball->radius * ball->radius;
    traits->max_mass += area * ball->weight;
    if (traits->positive_count == UINT32_MAX || (replaces && traits->positive_count)) return;
    traits->positive_count++;
    traits->color_sum[0] += traits->linear[color.red];
    traits->color_sum[1] += traits->linear[color.green];
    traits->color_sum[2] += traits->linear[color.blue];
    traits->radius_sum[0] += area;
    traits->radius_sum[1] += area * ball->radius;
}

void mb_traits_add(mb_traits *traits, const mb_device_ball *ball, bool replaces) {
    for (int axis = 0; axis < 3; axis++) {
        traits->centres.low[axis] = MB_MIN(traits->centres.low[axis], ball->position[axis]);
        traits->centres.high[axis] = MB_MAX(traits->centres.high[axis], ball->position[axis]);
        traits->bulk.low[axis] = MB_MIN(traits->bulk.low[axis], ball->position[axis]);
        traits->bulk.high[axis] = MB_MAX(traits->bulk.high[axis], ball->position[axis]);
    }
    const float radius = ball->radius;
    traits->has_zero_radius |= radius <= 0;
    if (radius <= 0) return;
    traits->min_radius = MB_MIN(traits->min_radius, radius);
    traits->max_radius = MB_MAX(traits->max_radius, radius);
    traits->bulk_min_radius = MB_MIN(traits->bulk_min_radius, radius);
    traits->bulk_max_radius = MB_MAX(traits->bulk_max_radius, radius);
    traits->min_weight = MB_MIN(traits->min_weight, ball->weight);
    traits->max_weight = MB_MAX(traits->max_weight, ball->weight);
    traits->max_offset = MB_MAX(traits->max_offset, fabsf(ball->offset));
    const uint32_t octave = octave_of(radius);
    uint32_t *count = &traits->octaves[octave].count;
    *count += *count < (replaces ? 1 : MB_MAX_BALLS);
    traits->octaves[octave].max_radius = MB_MAX(traits->octaves[octave].max_radius, radius);
    if (ball->weight > 0) add_positive(traits, ball, replaces);
}

bool mb_traits_have_strays(const mb_traits *traits) {
    for (int axis = 0; axis < 3; axis++)
        if (traits->centres.low[axis] < traits->bulk.low[axis] ||
            traits->centres.high[axis] > traits->bulk.high[axis])
            return true;
    return false;
}

bool mb_traits_are_alike(const mb_traits *traits) {
    return traits->min_radius == traits->max_radius && traits->min_weight == traits->max_weight &&
           !traits->has_zero_radius;
}

void mb_traits_assume(mb_traits *traits, const mb_ball_buffer *balls) {
    mb_traits_clear(traits);
    traits->max_mass = INFINITY;
    const uint32_t first = octave_of(balls->min_radius);
    const uint32_t last = octave_of(balls->max_radius);
    for (uint32_t octave = first; octave <= last; octave++) {
        const mb_device_ball ball = {.radius = ldexpf(balls->max_radius, (int)octave - (int)last),
                                     .weight = 1,
                                     .color = MB_DEFAULT_COLOR};
        mb_traits_add(traits, &ball, false);
        traits->octaves[octave].count = mb_divide_up(balls->count, last - first + 1);
    }
    traits->centres = traits->bulk = balls->bounds;
    traits->min_radius = traits->bulk_min_radius = balls->min_radius;
    traits->min_weight = -1;
    traits->has_many_colors = true;
}

double mb_traits_typical_radius(const mb_traits *traits) {
    return traits->positive_count ? traits->radius_sum[1] / traits->radius_sum[0] : 1;
}
