/* Puts the steps of a 2D picture in order. */
#include "core/numbers.h"
#include "passes/picture/sum.h"

/* Memory for an outline serves any line up to this many pixels wide, or else its own. */
static const double roomy_line = 40;

/* The plan of the direct sum: one cell, which every pixel takes. */
static Plan plan_grid(const mb_balls *balls, const mb_canvas *canvas, int margin) {
    const mb_picture *picture = canvas->picture;
    const mb_view *view = &picture->view;
    const double width = (view->right - view->left) / picture->width;
    const double height = (view->top - view->bottom) / picture->height;
    const double left = view->left - balls->origin[0];
    const double top = view->top - balls->origin[1];
    /* The pixel corner nearest to the scene's origin, whichever band this is. */
    const double column = MB_CLAMP(round(-left / width), 0, picture->width);
    const double row = MB_CLAMP(round(top / height), 0, picture->height);
    const double x = left + column * width;
    const double y = top - row * height;
    const uint32_t rows = mb_divide_up(canvas->row_count, MB_CANVAS_TILE) * MB_CANVAS_TILE;
    return (Plan){
        .levels = {{.size = {1, 1}}},
        .origin = {(float)x, (float)y, (float)mb_float_remainder(x), (float)mb_float_remainder(y)},
        .scale = {(float)(1 / width), (float)(-1 / height)},
        .anchor = {(float)(column + APRON_COLUMNS + margin),
                   (float)(row - canvas->first_row + APRON_ROWS + margin)},
        .size = {(int)canvas->pitch + 2 * (APRON_COLUMNS + margin),
                 (int)rows + 4 * APRON_ROWS + 2 * margin},
        .plane = (float)(picture->plane - balls->origin[2]),
        .aspect = (float)(height / width),
        .level_count = 1,
        .cell_count = 1,
        .reach_scale = (float)(1 / width)};
}

static bool may_have_specks(const mb_sum *sum) {
    const mb_picture *picture = sum->canvas->picture;
    const mb_falloff *falloff = &sum->balls->falloff;
    const mb_traits *traits = &sum->balls->traits;
    if (!sum->canvas->pixels || !picture->antialias || picture->style == MB_STYLE_FIELD ||
        !traits->positive_count)
        return false;
    const double radius = (double)traits->min_radius * sum->plan.scale.x;
    if (falloff->kernel != MB_KERNEL_INVERSE_SQUARE &&
        radius * falloff->support_scale >= SPECK_SUPPORT)
        return false;
    return radius * mb_falloff_visible_radius(falloff, traits->min_positive_weight) < SPECK_RADIUS;
}

static mb_sum describe(const mb_gpu *gpu, mb_picture_pass *pass, const mb_balls *balls,
                       const mb_canvas *canvas) {
    const mb_traits *traits = &balls->traits;
    const mb_style style = canvas->picture->style;
    mb_sum sum = {gpu, balls, canvas, pass, .kind = SUM_FIELD};
    if (mb_outline_needs_flood(balls, canvas))
        sum.margin = mb_outline_margin(canvas->picture->line_width);
    sum.plan = plan_grid(balls, canvas, sum.margin);
    sum.pairs = balls->count * mb_sum_pixels(&sum);
    sum.share =
        (canvas->row_count + 2.0 * sum.margin) / (canvas->picture->height + 2.0 * sum.margin);
    sum.has_specks = sum.adds_areas = may_have_specks(&sum);
    sum.is_lifted = traits->max_offset > 0 || traits->centres.low[2] != sum.plan.plane ||
                    traits->centres.high[2] != sum.plan.plane;
    sum.has_colors = canvas->pixels && traits->has_many_colors && style != MB_STYLE_MASK &&
                     style != MB_STYLE_FIELD;
    sum.are_alike =
        !sum.is_lifted && mb_traits_are_alike(traits) && balls->falloff.like != MB_LIKE_SPLASHSURF;
    return sum;
}

static bool needs_squares(const mb_sum *sum) {
    return mb_is_inverse_square(sum->balls) && sum->canvas->pixels &&
           sum->canvas->picture->style == MB_STYLE_GLOSSY;
}

/* Whether or not this frame's outline needs a margin, a later one may. */
static void reserve(mb_batch *batch, mb_sum sum, mb_sort *sort) {
    const mb_canvas *canvas = sum.canvas;
    if (canvas->pixels && canvas->picture->style == MB_STYLE_OUTLINE)
        sum.plan = plan_grid(sum.balls, canvas,
                             mb_outline_margin(fmax(canvas->picture->line_width, roomy_line)));
    const VkDeviceSize plane = (VkDeviceSize)mb_sum_pixels(&sum) * 4;
    mb_batch_reserve(batch, &sum.pass->plan, sizeof(Plan));
    mb_filing_reserve(batch, &sum, sort);
    mb_batch_reserve(batch, &sum.pass->field, (needs_squares(&sum) ? 3 : 2) * plane);
    mb_batch_reserve(batch, &sum.pass->colors, canvas->pixels ? 2 * plane : 0);
    mb_far_field_reserve(batch, &sum);
    mb_gather_reserve(batch, &sum);
}

static void record_sum(mb_batch *batch, mb_sum sum, const mb_sort *sort) {
    if (sum.canvas->picture->method == MB_METHOD_AUTO && sum.balls->count > 0) {
        const bool is_unbounded = mb_is_inverse_square(sum.balls) && sum.kind == SUM_FIELD;
        (is_unbounded ? mb_plan_tree : mb_plan_cells)(&sum);
    }
    mb_batch_update(batch, &sum.pass->plan, 0, &sum.plan, sizeof sum.plan);
    mb_filing_record(batch, &sum, sort);
    if (sum.plan.tree_height) mb_far_field_record(batch, &sum);
    mb_gather_record(batch, &sum);
}

void mb_picture_pass_record(mb_batch *batch, mb_picture_pass *pass, mb_sort *sort,
                            const mb_balls *balls, const mb_canvas *canvas) {
    const mb_sum whole = describe(batch->gpu, pass, balls, canvas);
    reserve(batch, whole, sort);
    mb_sum field = whole;
    if (needs_squares(&whole) || (whole.has_colors && mb_is_inverse_square(balls))) {
        mb_sum blend = whole;
        blend.kind = needs_squares(&whole) ? SUM_BLEND_AND_SQUARES : SUM_BLEND;
        blend.plan.reach_scale *= (float)mb_color_reach(balls);
        /* The blend's cells are the finer, so specks cost less there. */
        field.has_colors = field.adds_areas = false;
        record_sum(batch, blend, sort);
    }
    record_sum(batch, field, sort);
    mb_shade_record(batch, &whole, whole.margin ? mb_outline_record(batch, &whole) : NULL);
}

void mb_picture_pass_release(mb_gpu *gpu, mb_picture_pass *pass) {
    mb_buffer *buffers[] = {&pass->plan,      &pass->starts,     &pass->terms, &pass->extras,
                            &pass->proxies,   &pass->far_values, &pass->field, &pass->colors,
                            &pass->queues[0], &pass->queues[1]};
    for (size_t i = 0; i < MB_LENGTH(buffers); i++) mb_buffer_release(gpu, buffers[i]);
    mb_rounds_release(gpu, &pass->rounds);
}
