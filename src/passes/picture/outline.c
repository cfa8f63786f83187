/* Finds the distance to the edge for an outline that is too wide for the field's gradient to give
 * it; shaders/picture/outline.glsl has the method. */
#include "core/numbers.h"
#include "passes/picture/sum.h"

#include "edge_jump.comp.h"
#include "edge_seeds.comp.h"

/* In pixels. */
static const double thin_line = 2, widest_by_gradient = 4;

/* How far the flood goes: to the line's soft border, with a little to spare. */
static int flood_reach(double line_width) {
    return (int)ceil(line_width / 2) + 2;
}

int mb_outline_margin(double line_width) {
    return (int)mb_divide_up((uint32_t)flood_reach(line_width) + 2, MB_CANVAS_TILE) *
           MB_CANVAS_TILE;
}

/* The radius at which the heaviest ball, alone, gives this many thresholds. */
static double radius_at(const mb_balls *balls, double level) {
    return mb_falloff_visible_radius(&balls->falloff, balls->traits.max_weight / level);
}

bool mb_outline_needs_flood(const mb_sum *sum) {
    const mb_picture *picture = sum->canvas->picture;
    const mb_balls *balls = sum->balls;
    if (!mb_sum_has_style(sum, MB_STYLE_OUTLINE) || !balls->traits.positive_count) return false;
    if (picture->line_width > widest_by_gradient || sum->is_grouped) return true;
    const mb_view *view = &picture->view;
    const double pixel = fmax((view->right - view->left) / picture->width,
                              (view->top - view->bottom) / picture->height);
    const double shown = radius_at(balls, 1);
    const double falloff = radius_at(balls, 0.02) - shown;
    if (picture->line_width <= thin_line && falloff >= shown / 2) return false;
    return fmin(falloff, shown) * balls->traits.min_thickness < 2 * picture->line_width * pixel;
}

/* F over the threshold, this share of the way from a lone ball's edge to its centre. */
static double level_inside(const mb_balls *balls, double share) {
    const Kernel kernel = mb_falloff_kernel(&balls->falloff);
    const double edge = radius_at(balls, 1) / balls->falloff.support_scale;
    return kernel_value(kernel, squared(edge * (1 - share))) / kernel_value(kernel, squared(edge));
}

/* The power of F that rises in a straight line over the first two pixels inside a typical ball. */
static float straightening_power(const mb_sum *sum) {
    const double shown = radius_at(sum->balls, 1) * mb_traits_typical_radius(&sum->balls->traits);
    const double pixel = MB_CLAMP(1 / (shown * sum->plan.scale.x), 1e-4, 0.2);
    const double first = level_inside(sum->balls, pixel);
    const double second = level_inside(sum->balls, 2 * pixel);
    /* The steps pass 0 by. */
    double power = 0.99;
    while (power > -0.5 && (pow(second, power) - 2 * pow(first, power) + 1) / power > 0)
        power -= 0.02;
    return (float)power;
}

const mb_buffer *mb_outline_record(mb_batch *batch, const mb_sum *sum) {
    const mb_buffer *turns[] = {&sum->pass->colors, &sum->pass->field};
    OutlinePush push = {.size = sum->plan.size,
                        .threshold = (float)sum->balls->falloff.threshold,
                        .power = straightening_power(sum),
                        .reach = flood_reach(sum->canvas->picture->line_width),
                        .plane = flood_plane(sum->is_grouped)};
    const uint32_t groups = mb_divide_up((uint32_t)push.size.x, GROUP_SIZE),
                   rows = (uint32_t)push.size.y;
    mb_batch_dispatch(batch,
                      MB_DISPATCH(edge_seeds, .SPECKS = sum->has_specks, .GROUPED = sum->is_grouped,
                                  .field = &sum->pass->field, .offsets = turns[0], .push = push,
                                  .groups = groups, .group_rows = rows));

    /* The jumps add up to the reach, so nothing past the margin matters, and bands agree. */
    int turn = 0;
    for (int left = push.reach; left > 0; left -= push.jump, turn = 1 - turn) {
        push.jump = MB_MAX(left / 2, 1);
        mb_batch_dispatch(batch,
                          MB_DISPATCH(edge_jump, .known = turns[turn], .offsets = turns[1 - turn],
                                      .push = push, .groups = groups, .group_rows = rows));
    }
    mb_batch_mark(batch, "outline");
    return turns[turn];
}
