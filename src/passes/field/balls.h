/* A scene's balls and field as the passes see them; shaders/field/balls.glsl is the other side. */
#ifndef MB_PASSES_BALLS_H
#define MB_PASSES_BALLS_H

#include "blend.h"
#include "core/falloff.h"
#include "core/traits.h"
#include "gpu/batch.h"

typedef struct mb_balls {
    uint32_t count, capacity;
    double origin[3]; /* the device holds positions relative to this */
    mb_traits traits;
    mb_falloff falloff;
    /* A texel of each for a ball: x, y, z, radius; and weight, colour, offset, group. */
    const mb_buffer *places, *looks;
    const mb_buffer *shape_rows;  /* three texels a ball, if the traits have shapes */
    const mb_buffer *given_looks; /* before any weight was divided by a density */
    uint64_t revision; /* grows with each change, unless the host makes that in its buffer */
    mb_buffer info, table;
} mb_balls;

/* Whether the kernel has no reach. */
static inline bool mb_is_inverse_square(const mb_balls *balls) {
    return balls->falloff.kernel == MB_KERNEL_INVERSE_SQUARE;
}

static inline bool mb_is_liquid(const mb_balls *balls) {
    return balls->falloff.surface == MB_SURFACE_LIQUID;
}

static inline double mb_color_reach(const mb_balls *balls) {
    return color_reach(balls->traits.min_positive_weight / balls->falloff.threshold,
                       balls->traits.max_weight / balls->falloff.threshold);
}

/* SceneInfo's: balls of one colour need carry it nowhere. */
static inline double mb_scene_color_reach(const mb_balls *balls) {
    return balls->traits.has_many_colors ? mb_color_reach(balls) : 1;
}

static inline double mb_ample_color_weight(const mb_balls *balls) {
    return ample_color_weight(balls->traits.min_positive_weight / balls->falloff.threshold);
}

/* From the sums of some colours' red, green and blue, and their count. */
static inline vec4 mb_mean_color(const double sums[4]) {
    const double share = 1 / fmax(sums[3], 1);
    return (vec4){(float)(sums[0] * share), (float)(sums[1] * share), (float)(sums[2] * share), 1};
}

/* Nothing is known of the groups in a host's buffer, which take the first's. */
static inline vec4 mb_group_color(const mb_traits *traits, int group) {
    return mb_mean_color(
        traits->group_color_sums[traits->group_color_sums[group][3] > 0 ? group : 0]);
}

/* The bindings of balls.glsl. */
#define MB_BALL_INPUTS(balls)                                                                      \
    .ball_places = (balls)->places, .ball_looks = (balls)->looks, .scene_block = &(balls)->info,   \
    .kernel_table = &(balls)->table

/* What shapes.glsl takes. */
#define MB_SHAPE_INPUTS(balls)                                                                     \
    .SHAPED = (balls)->traits.has_shapes, .CORED = (balls)->traits.has_cores,                      \
    .shape_rows = (balls)->shape_rows

#endif
