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
        .end_group = (int)balls->traits.last_group + 1,
        .reach_scale = (float)(1 / width)};
}

static bool may_have_specks(const mb_sum *sum) {
    const mb_picture *picture = sum->canvas->picture;
    const mb_falloff *falloff = &sum->balls->falloff;
    const mb_traits *traits = &sum->balls->traits;
    if (!sum->canvas->pixels || !picture->antialias || mb_sum_has_style(sum, MB_STYLE_FIELD) ||
        !traits->positive_count)
        return false;
    const double radius = (double)traits->min_thickness * sum->plan.scale.x;
    if (falloff->kernel != MB_KERNEL_INVERSE_SQUARE &&
        radius * falloff->support_scale >= SPECK_SUPPORT)
        return false;
    return radius * mb_falloff_visible_radius(falloff, traits->min_positive_weight) < SPECK_RADIUS;
}

static uint32_t shape_kind(const mb_traits *traits) {
    if (!traits->has_shapes) return SHAPES_NONE;
    if (!traits->has_cores) return SHAPES_ELLIPSES;
    return traits->has_tilts ? SHAPES_TILTED : SHAPES_FLAT;
}

/* Whether the shapes span many tiles and are thin, so that they miss most of those around them. */
static bool are_needles(const mb_sum *sum) {
    const mb_traits *traits = &sum->balls->traits;
    if (!traits->has_shapes || sum->canvas->picture->method == MB_METHOD_DIRECT) return false;
    const double pixels = sum->balls->falloff.support_scale * sum->plan.scale.x, tile = 4;
    double around = 0, met = 0;
    for (const struct mb_octave *octave = traits->octaves; octave < traits->octaves + MB_OCTAVES;
         octave++) {
        if (!octave->count) continue;
        const double length = octave->max_radius * pixels + tile;
        const double width =
            sqrt(fmax(octave->area, 0) / MB_MAX(octave->positive_count, 1)) * pixels + tile;
        around += octave->count * length * length;
        met += octave->count * length * width;
    }
    return met < 0.4 * around;
}

static void describe_groups(mb_sum *sum) {
    const mb_traits *traits = &sum->balls->traits;
    for (uint32_t group = 0; group <= traits->last_group; group++)
        sum->present_groups |= (uint32_t)(traits->group_counts[group] > 0) << group;
    sum->is_grouped = traits->last_group > 0 && sum->present_groups;
    if (!sum->is_grouped) sum->present_groups = 1;
    for (uint32_t group = 0; group <= traits->last_group; group++)
        if (sum->present_groups >> group & 1)
            sum->styles |= 1U << mb_style_of(sum->canvas->picture, group);
    if (!sum->canvas->pixels) sum->styles = 1U << STYLE_VALUES;
}

static mb_sum describe(const mb_gpu *gpu, mb_picture_pass *pass, const mb_balls *balls,
                       const mb_canvas *canvas) {
    const mb_traits *traits = &balls->traits;
    mb_sum sum = {gpu,
                  balls,
                  canvas,
                  pass,
                  .kind = SUM_FIELD,
                  .group_share = 1,
                  .shape_kind = shape_kind(traits)};
    describe_groups(&sum);
    if (mb_outline_needs_flood(&sum)) sum.margin = mb_outline_margin(canvas->picture->line_width);
    sum.margin = MB_MAX(sum.margin, mb_swell_margin(&sum));
    sum.plan = plan_grid(balls, canvas, sum.margin);
    sum.pairs = balls->count * mb_sum_pixels(&sum);
    sum.share =
        (canvas->row_count + 2.0 * sum.margin) / (canvas->picture->height + 2.0 * sum.margin);
    sum.has_specks = sum.adds_areas = may_have_specks(&sum);
    sum.is_lifted = traits->max_offset > 0 || traits->centres.low[2] != sum.plan.plane ||
                    traits->centres.high[2] != sum.plan.plane;
    const bool shows_colors = traits->has_many_colors && sum.styles & ~COLORLESS_STYLES;
    sum.has_palette = shows_colors && sum.is_grouped && !traits->has_many_colors_in_a_group &&
                      !mb_sum_glows(&sum);
    sum.has_colors = shows_colors && !sum.has_palette;
    sum.sifts = are_needles(&sum);
    sum.are_alike = !sum.is_lifted && !mb_sum_has_halos(&sum) && mb_traits_are_alike(traits) &&
                    balls->falloff.like != MB_LIKE_SPLASHSURF;
    return sum;
}

static bool needs_squares(const mb_sum *sum) {
    return mb_is_inverse_square(sum->balls) && sum->styles & RELIEF_STYLES;
}

/* Whether or not this frame's outline needs a margin, a later one may. */
static void reserve(mb_batch *batch, mb_sum sum, mb_sort *sort) {
    const mb_canvas *canvas = sum.canvas;
    if (mb_sum_has_style(&sum, MB_STYLE_OUTLINE))
        sum.plan = plan_grid(
            sum.balls, canvas,
            MB_MAX(sum.margin, mb_outline_margin(fmax(canvas->picture->line_width, roomy_line))));
    const VkDeviceSize plane = (VkDeviceSize)mb_sum_pixels(&sum) * 4;
    mb_batch_reserve(batch, &sum.pass->plan, sizeof(Plan));
    mb_filing_reserve(batch, &sum, sort);
    const bool has_groups = sum.balls->traits.last_group > 0;
    const VkDeviceSize last = has_groups            ? PLANE_LEADS
                              : needs_squares(&sum) ? PLANE_SQUARES
                                                    : PLANE_AREAS;
    const VkDeviceSize last_means = has_groups ? PLANE_PARTIAL_MEANS : PLANE_MEANS;
    mb_batch_reserve(batch, &sum.pass->field, (last + 1) * plane);
    mb_batch_reserve(batch, &sum.pass->colors, canvas->pixels ? (last_means + 2) * plane : 0);
    mb_far_field_reserve(batch, &sum);
    mb_sketch_reserve(batch, &sum);
    mb_gather_reserve(batch, &sum);
}

/* Gives each group the cells that the plan has for one. */
static void plan_groups(mb_sum *sum) {
    const mb_traits *traits = &sum->balls->traits;
    Plan *plan = &sum->plan;
    plan->is_sorted = true;
    plan->group_cells = plan->cell_count;
    plan->cell_count *= (int)mb_sum_group_count(sum);
    for (int group = plan->first_group; group < plan->end_group; group++)
        plan->group_colors[group] = mb_group_color(traits, group);
}

static void record_sum(mb_batch *batch, mb_sum sum, const mb_sort *sort) {
    if (sum.canvas->picture->method == MB_METHOD_AUTO && sum.balls->count > 0) {
        const bool is_unbounded = mb_is_inverse_square(sum.balls) && sum.kind == SUM_FIELD;
        (is_unbounded ? mb_plan_tree : mb_plan_cells)(&sum);
    }
    if (sum.is_grouped) plan_groups(&sum);
    mb_batch_update(batch, &sum.pass->plan, 0, &sum.plan, sizeof sum.plan);
    mb_filing_record(batch, &sum, sort);
    if (sum.plan.tree_height) mb_far_field_record(batch, &sum);
    mb_gather_record(batch, &sum);
}

/* A tree holds one group, so with inverse-square they take turns. */
static void record_field(mb_batch *batch, const mb_sum *all, const mb_sort *sort) {
    if (!all->is_grouped || !mb_is_inverse_square(all->balls)) {
        record_sum(batch, *all, sort);
        return;
    }
    for (int group = 0; group < all->plan.end_group; group++) {
        if (!(all->present_groups >> group & 1)) continue;
        const double share = (double)all->balls->traits.group_counts[group] / all->balls->count;
        mb_sum one = *all;
        one.plan.first_group = group;
        one.plan.end_group = group + 1;
        one.continues = all->present_groups & ((1U << group) - 1);
        one.pairs *= share;
        one.group_share = share;
        record_sum(batch, one, sort);
    }
}

void mb_picture_pass_record(mb_batch *batch, mb_picture_pass *pass, mb_sort *sort,
                            const mb_balls *balls, const mb_canvas *canvas) {
    const mb_sum whole = describe(batch->gpu, pass, balls, canvas);
    reserve(batch, whole, sort);
    const bool blends = needs_squares(&whole) || (whole.has_colors && mb_is_inverse_square(balls));
    mb_sum field = whole, blend = whole, coarse;
    if (blends) {
        /* The blend's cells are the finer, so specks cost less there. */
        field.has_colors = field.adds_areas = false;
        blend.kind = needs_squares(&whole) ? SUM_BLEND_AND_SQUARES : SUM_BLEND;
        blend.plan.reach_scale *= (float)mb_color_reach(balls);
    }
    mb_sum *sketched = blends ? &blend : &field;
    if (mb_plan_sketch(sketched, &coarse)) {
        record_sum(batch, coarse, sort);
        mb_sketch_keep(batch, sketched);
    }
    record_field(batch, &field, sort);
    if (blends) record_sum(batch, blend, sort);
    if (mb_sum_swells(&whole)) mb_swell_record(batch, &whole);
    mb_shade_record(batch, &whole,
                    mb_outline_needs_flood(&whole) ? mb_outline_record(batch, &whole) : NULL);
}

void mb_picture_pass_release(mb_gpu *gpu, mb_picture_pass *pass) {
    mb_buffer *buffers[] = {&pass->plan,      &pass->starts,     &pass->terms,    &pass->extras,
                            &pass->proxies,   &pass->far_values, &pass->field,    &pass->colors,
                            &pass->queues[0], &pass->queues[1],  &pass->cuts,     &pass->thin_terms,
                            &pass->shading,   &pass->sketch,     &pass->coverage, &pass->tilts};
    for (size_t i = 0; i < MB_LENGTH(buffers); i++) mb_buffer_release(gpu, buffers[i]);
    mb_rounds_release(gpu, &pass->rounds);
}
