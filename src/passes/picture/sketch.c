/* Plans the coarse sum of shaders/picture/sketch.glsl. */
#include "core/numbers.h"
#include "passes/picture/sum.h"

/* In pixels between the sketch's points, and in those across the least support. */
static const double finest_pitch = 4, fewest_steps = 16, ample_steps = 32;
static const double crowd = 500; /* balls that reach a pixel, from which on a sketch pays */
/* In thresholds. From here on no style shows a small error in F. */
static const double deep_level = 300;

static ivec2 size_at(ivec2 size, double pitch) {
    const uint32_t columns = (uint32_t)(size.x / pitch) + 5, rows = (uint32_t)(size.y / pitch) + 5;
    return (ivec2){(int)mb_divide_up(columns, MB_CANVAS_TILE) * MB_CANVAS_TILE,
                   (int)mb_divide_up(rows, 4) * 4};
}

static VkDeviceSize plane_bytes(ivec2 size) {
    return (VkDeviceSize)size.x * (VkDeviceSize)size.y * 4;
}

void mb_sketch_reserve(mb_batch *batch, const mb_sum *sum) {
    mb_batch_reserve(batch, &sum->pass->sketch,
                     2 * plane_bytes(size_at(sum->plan.size, finest_pitch)));
}

/* The sum must be smooth, and no term may take away. */
static bool suits(const mb_sum *sum) {
    const mb_traits *traits = &sum->balls->traits;
    return sum->canvas->pixels && sum->canvas->picture->method == MB_METHOD_AUTO &&
           !sum->is_grouped && !traits->has_shapes && traits->min_weight > 0 &&
           (sum->kind != SUM_FIELD || !mb_is_inverse_square(sum->balls)) &&
           !mb_sum_has_halos(sum) && !sum->has_specks && fabsf(sum->plan.aspect - 1) < 0.1F;
}

/* More than all the balls could give from the rim of their supports, where they may drop out
 * between the sketch's points. */
static float deep_value(const mb_balls *balls, double steps) {
    const mb_falloff *falloff = &balls->falloff;
    if (mb_is_inverse_square(balls)) return (float)(deep_level * falloff->threshold);
    const double rim = kernel_value(mb_falloff_kernel(falloff), squared(1 - 1.5 / steps));
    return (float)(deep_level * falloff->threshold +
                   rim * falloff->amplitude_scale * balls->traits.max_weight * balls->count);
}

bool mb_plan_sketch(mb_sum *sum, mb_sum *coarse) {
    if (!suits(sum)) return false;
    const mb_picture *picture = sum->canvas->picture;
    const double support =
        sum->balls->traits.min_radius * sum->balls->falloff.support_scale * sum->plan.reach_scale;
    const double covered = MB_PI * squared(support) / picture->width / picture->height;
    if (support < fewest_steps * finest_pitch || sum->balls->count * fmin(covered, 1) < crowd)
        return false;
    const double pitch = MB_CLAMP(support / ample_steps, finest_pitch, 64);
    const float scale = (float)(1 / pitch);
    const vec2 anchor = sum->plan.anchor;
    *coarse = *sum;
    Plan *plan = &coarse->plan;
    plan->scale = (vec2){plan->scale.x * scale, plan->scale.y * scale};
    plan->reach_scale *= scale;
    plan->anchor = (vec2){floorf(anchor.x * scale) + 2, floorf(anchor.y * scale) + 2};
    plan->size = size_at(plan->size, pitch);
    if (coarse->kind != SUM_FIELD) coarse->kind = SUM_BLEND;
    coarse->pairs = sum->balls->count * mb_sum_pixels(coarse);
    sum->sketch = (struct mb_sketch){.size = plan->size,
                                     .shift = {plan->anchor.x - anchor.x * scale - 0.5F,
                                               plan->anchor.y - anchor.y * scale - 0.5F},
                                     .scale = scale,
                                     .deep_value = deep_value(sum->balls, support / pitch)};
    return true;
}

void mb_sketch_keep(mb_batch *batch, const mb_sum *sum) {
    const mb_picture_pass *pass = sum->pass;
    const VkDeviceSize bytes = plane_bytes(sum->sketch.size);
    if (sum->kind == SUM_FIELD)
        mb_batch_copy(batch, &pass->field, &pass->sketch, (VkBufferCopy){.size = bytes});
    if (sum->has_colors)
        mb_batch_copy(batch, &pass->colors, &pass->sketch,
                      (VkBufferCopy){.dstOffset = bytes, .size = bytes});
}
