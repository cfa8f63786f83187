#include "core/traits.h"

#include "core/numbers.h"

#include <float.h>
#include <string.h>

void mb_traits_clear(mb_traits *traits) {
    *traits = (mb_traits){.centres = {{FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}},
                          .min_radius = FLT_MAX,
                          .min_thickness = FLT_MAX,
                          .bulk_min_radius = FLT_MAX,
                          .min_weight = FLT_MAX,
                          .max_weight = -FLT_MAX,
                          .min_positive_weight = FLT_MAX,
                          .first_color = MB_DEFAULT_COLOR};
    for (int value = 0; value < 256; value++)
        traits->linear[value] = (float)mb_linear_from_srgb(value / 255.0);
}

static uint32_t octave_of(float radius) {
    uint32_t bits = 0;
    memcpy(&bits, &radius, sizeof bits);
    return bits >> 23 & 0xff;
}

static void count_color(mb_traits *traits, mb_ball_kind kind, int times) {
    const double light[] = {traits->linear[kind.color.red], traits->linear[kind.color.green],
                            traits->linear[kind.color.blue], 1};
    for (int i = 0; i < 3; i++) traits->color_sum[i] += times * light[i];
    for (int i = 0; i < 4; i++) traits->group_color_sums[kind.group][i] += times * light[i];
}

/* Adds so many such balls to the means; -1 takes one out. */
static void count_positive(mb_traits *traits, mb_ball_kind kind, int times) {
    struct mb_octave *octave = &traits->octaves[octave_of(kind.radius)];
    const double area = (double)kind.thickness * kind.thickness;
    traits->positive_count += (uint32_t)times;
    octave->positive_count += (uint32_t)times;
    octave->area = octave->positive_count ? octave->area + times * area : 0;
    octave->volume = octave->positive_count ? octave->volume + times * area * kind.thickness : 0;
    count_color(traits, kind, times);
}

static void compare_color(mb_traits *traits, const mb_ball_kind *ball, bool is_first) {
    if (is_first) {
        traits->first_color = ball->color;
        traits->has_many_colors = traits->has_many_colors_in_a_group = false;
    }
    mb_color *of_group = &traits->group_first_colors[ball->group];
    if (traits->group_color_sums[ball->group][3] == 0) *of_group = ball->color;
    traits->has_many_colors_in_a_group |= !mb_colors_are_equal(ball->color, *of_group);
    traits->has_many_colors |= !mb_colors_are_equal(ball->color, traits->first_color);
}

void mb_traits_recount_colors(mb_traits *traits, const mb_ball_kind *kinds, size_t count) {
    memset(traits->color_sum, 0, sizeof traits->color_sum);
    memset(traits->group_color_sums, 0, sizeof traits->group_color_sums);
    for (size_t i = 0, counted = 0; i < count; i++) {
        if (kinds[i].radius <= 0 || kinds[i].weight <= 0) continue;
        compare_color(traits, &kinds[i], counted++ == 0);
        count_color(traits, kinds[i], 1);
    }
}

static void add_positive(mb_traits *traits, const mb_ball_kind *ball, uint32_t count) {
    compare_color(traits, ball, traits->positive_count == 0);
    traits->min_positive_weight = MB_MIN(traits->min_positive_weight, ball->weight);
    traits->max_mass += (double)ball->radius * ball->radius * ball->weight * count;
    count_positive(traits, *ball, (int)count);
}

void mb_traits_add(mb_traits *traits, mb_ball_kind kind, float offset, uint32_t count) {
    const float radius = kind.radius;
    traits->has_zero_radius |= radius <= 0;
    if (radius <= 0) return;
    traits->min_radius = MB_MIN(traits->min_radius, radius);
    traits->max_radius = MB_MAX(traits->max_radius, radius);
    traits->bulk_min_radius = MB_MIN(traits->bulk_min_radius, radius);
    traits->bulk_max_radius = MB_MAX(traits->bulk_max_radius, radius);
    traits->min_weight = MB_MIN(traits->min_weight, kind.weight);
    traits->max_weight = MB_MAX(traits->max_weight, kind.weight);
    traits->max_offset = MB_MAX(traits->max_offset, fabsf(offset));
    traits->min_thickness = MB_MIN(traits->min_thickness, kind.thickness);
    traits->last_group = MB_MAX(traits->last_group, kind.group);
    traits->group_counts[kind.group] += count;
    struct mb_octave *octave = &traits->octaves[octave_of(radius)];
    if (octave->count == 0) octave->min_radius = octave->max_radius = radius;
    octave->count += count;
    octave->min_radius = MB_MIN(octave->min_radius, radius);
    octave->max_radius = MB_MAX(octave->max_radius, radius);
    if (kind.weight > 0) add_positive(traits, &kind, count);
}

static void narrow_radii(mb_traits *traits) {
    traits->min_radius = FLT_MAX;
    traits->max_radius = 0;
    for (const struct mb_octave *octave = traits->octaves; octave < traits->octaves + MB_OCTAVES;
         octave++) {
        if (octave->count == 0) continue;
        traits->min_radius = MB_MIN(traits->min_radius, octave->min_radius);
        traits->max_radius = octave->max_radius;
    }
    traits->bulk_min_radius =
        MB_CLAMP(traits->bulk_min_radius, traits->min_radius, traits->max_radius);
    traits->bulk_max_radius =
        MB_CLAMP(traits->bulk_max_radius, traits->min_radius, traits->max_radius);
    if (!traits->has_shapes) traits->min_thickness = traits->min_radius;
    if (traits->max_radius == 0) traits->bulk_min_radius = FLT_MAX;
}

void mb_traits_remove(mb_traits *traits, mb_ball_kind kind) {
    if (kind.radius <= 0) return;
    traits->group_counts[kind.group]--;
    if (kind.weight > 0) count_positive(traits, kind, -1);
    if (--traits->octaves[octave_of(kind.radius)].count == 0) narrow_radii(traits);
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
           !traits->has_zero_radius && !traits->hides_balls && !traits->has_shapes;
}

void mb_traits_assume(mb_traits *traits, const mb_ball_buffer *balls) {
    mb_traits_clear(traits);
    traits->are_assumed = true;
    traits->max_mass = INFINITY;
    const uint32_t first = octave_of(balls->min_radius);
    const uint32_t last = octave_of(balls->max_radius);
    for (uint32_t octave = first; octave <= last; octave++) {
        const float radius = ldexpf(balls->max_radius, (int)octave - (int)last);
        mb_traits_add(traits, (mb_ball_kind){radius, radius, 1, MB_DEFAULT_COLOR, 0, false, false},
                      0, 1);
        traits->octaves[octave].count = mb_divide_up(balls->count, last - first + 1);
    }
    traits->min_radius = traits->bulk_min_radius = balls->min_radius;
    traits->min_thickness = balls->min_radius;
    traits->has_shapes = traits->has_cores = traits->has_tilts = balls->has_shapes;
    traits->last_group = MB_MAX(balls->group_count, 1) - 1;
    for (uint32_t group = 0; group <= traits->last_group; group++)
        traits->group_counts[group] = (uint32_t)balls->count;
    traits->min_weight = -1;
    traits->has_many_colors = traits->has_many_colors_in_a_group = true;
}

void mb_traits_allow_radii(mb_traits *traits, float least, float most) {
    traits->has_zero_radius = true;
    traits->min_thickness = MB_MIN(traits->min_thickness, least);
    traits->min_radius = MB_MIN(traits->min_radius, least);
    traits->max_radius = MB_MAX(traits->max_radius, most);
    traits->bulk_min_radius = MB_MIN(traits->bulk_min_radius, least);
    traits->bulk_max_radius = MB_MAX(traits->bulk_max_radius, most);
    const uint32_t first = octave_of(least), last = octave_of(most);
    uint32_t count = 0;
    for (uint32_t index = first; index <= last; index++) count += traits->octaves[index].count;
    for (uint32_t index = first; index <= last; index++) {
        struct mb_octave *octave = &traits->octaves[index];
        const float start = ldexpf(1, (int)index - (FLT_MAX_EXP - 1));
        octave->count = MB_MAX(mb_divide_up(count, last - first + 1), 1);
        octave->min_radius = MB_MAX(start, traits->min_radius);
        octave->max_radius = MB_MIN(nextafterf(2 * start, 0), traits->max_radius);
    }
}

double mb_traits_typical_radius(const mb_traits *traits) {
    double area = 0, volume = 0;
    for (int octave = 0; octave < MB_OCTAVES; octave++) {
        area += traits->octaves[octave].area;
        volume += traits->octaves[octave].volume;
    }
    return area > 0 ? volume / area : 1;
}

double mb_traits_overlap(const mb_traits *traits, double support_scale) {
    const double support = mb_traits_typical_radius(traits) * support_scale;
    double overlap = traits->positive_count * 4 * MB_PI / 3;
    for (int axis = 0; axis < 3; axis++)
        overlap *= support / (traits->bulk.high[axis] - traits->bulk.low[axis] + support);
    return overlap;
}
