/* Puts the steps of a 2D picture in order. */
#include "core/numbers.h"
#include "passes/picture/sum.h"

/* The plan of the direct sum: one cell, which every pixel takes. */
static Plan plan_grid(const mb_balls *balls, const mb_canvas *canvas) {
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
        .anchor = {(float)column + APRON_COLUMNS, (float)(row - canvas->first_row) + APRON_ROWS},
        .size = {(int)canvas->pitch + 2 * APRON_COLUMNS, (int)rows + 4 * APRON_ROWS},
        .plane = (float)(picture->plane - balls->origin[2]),
        .aspect = (float)(height / width),
        .level_count = 1,
        .cell_count = 1};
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
    mb_sum sum = {gpu, balls, canvas, pass, .plan = plan_grid(balls, canvas)};
    sum.pairs = balls->count * mb_sum_pixels(&sum);
    sum.share = (double)canvas->row_count / canvas->picture->height;
    sum.has_specks = sum.adds_areas = may_have_specks(&sum);
    sum.is_lifted = traits->max_offset > 0 || traits->centres.low[2] != sum.plan.plane ||
                    traits->centres.high[2] != sum.plan.plane;
    sum.has_colors = canvas->pixels && traits->has_many_colors && style != MB_STYLE_MASK &&
                     style != MB_STYLE_FIELD;
    sum.are_alike =
        !sum.is_lifted && mb_traits_are_alike(traits) && balls->falloff.like != MB_LIKE_SPLASHSURF;
    return sum;
}

static void reserve(mb_batch *batch, const mb_sum *sum, mb_sort *sort) {
    mb_picture_pass *pass = sum->pass;
    const VkDeviceSize plane = (VkDeviceSize)mb_sum_pixels(sum) * 4;
    mb_batch_reserve(batch, &pass->plan, sizeof(Plan));
    mb_filing_reserve(batch, sum, sort);
    mb_batch_reserve(batch, &pass->field, 2 * plane);
    mb_batch_reserve(batch, &pass->tints, sum->canvas->pixels ? 2 * plane : 0);
    mb_far_field_reserve(batch, sum);
}

static void record_sum(mb_batch *batch, mb_sum sum, const mb_sort *sort) {
    if (sum.canvas->picture->method == MB_METHOD_AUTO && sum.balls->count > 0) {
        const bool is_endless = mb_is_endless(sum.balls) && !sum.is_tint;
        (is_endless ? mb_plan_tree : mb_plan_cells)(&sum);
    }
    mb_batch_update(batch, &sum.pass->plan, 0, &sum.plan, sizeof sum.plan);
    mb_filing_record(batch, &sum, sort);
    if (sum.plan.tree_height) mb_far_field_record(batch, &sum);
    mb_gather_record(batch, &sum);
}

void mb_picture_pass_record(mb_batch *batch, mb_picture_pass *pass, mb_sort *sort,
                            const mb_balls *balls, const mb_canvas *canvas) {
    const mb_sum whole = describe(batch->gpu, pass, balls, canvas);
    reserve(batch, &whole, sort);
    mb_sum field = whole;
    if (whole.has_colors && mb_is_endless(balls)) {
        mb_sum tint = whole;
        tint.is_tint = true;
        /* The colours' cells are the finer, so specks cost less there. */
        field.has_colors = field.adds_areas = false;
        record_sum(batch, tint, sort);
    }
    record_sum(batch, field, sort);
    mb_shade_record(batch, &whole);
}

void mb_picture_pass_release(mb_gpu *gpu, mb_picture_pass *pass) {
    mb_buffer *buffers[] = {&pass->plan,      &pass->starts,     &pass->sources, &pass->extras,
                            &pass->proxies,   &pass->far_values, &pass->field,   &pass->tints,
                            &pass->rounds[0], &pass->rounds[1]};
    for (size_t i = 0; i < MB_LENGTH(buffers); i++) mb_buffer_release(gpu, buffers[i]);
}
