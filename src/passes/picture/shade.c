/* Records the threshold and the style. */
#include "core/numbers.h"
#include "passes/picture/sum.h"

#include "shade.comp.h"

_Static_assert(STYLE_GLOSSY == MB_STYLE_GLOSSY && STYLE_FIELD == MB_STYLE_FIELD &&
                   STYLE_VALUES == MB_STYLE_COUNT,
               "the shaders number the styles as the header does");

static vec4 as_floats(mb_color color) {
    return (vec4){(float)color.red / 255, (float)color.green / 255, (float)color.blue / 255,
                  (float)color.alpha / 255};
}

/* Chosen so that a typical ball on its own looks about like a hemisphere. */
static double relief_of(const mb_balls *balls) {
    const mb_falloff *falloff = &balls->falloff;
    const double radius = mb_traits_typical_radius(&balls->traits);
    if (falloff->kernel == MB_KERNEL_INVERSE_SQUARE) return radius / sqrt(falloff->threshold);
    return radius * falloff->support_scale * 0.5;
}

static bool has_seams(const mb_sum *sum) {
    const bool is_mixed = sum->styles & (sum->styles - 1);
    return sum->is_grouped &&
           (sum->has_colors || is_mixed || mb_sum_has_style(sum, MB_STYLE_OUTLINE));
}

static ShadePush describe_shading(const mb_sum *sum) {
    const mb_canvas *canvas = sum->canvas;
    const mb_balls *balls = sum->balls;
    return (ShadePush){
        .backdrop = mb_canvas_backdrop(canvas),
        .group_styles = mb_packed_styles(canvas->picture),
        .first_row = (int)canvas->first_row,
        .ior = canvas->picture->ior > 0 ? canvas->picture->ior : 1.33F,
        .color = as_floats(balls->traits.first_color),
        .quads = (int)canvas->pitch / 4,
        .field_quads = sum->plan.size.x / 4,
        .plane = sum->plan.size.x / 4 * sum->plan.size.y,
        .threshold = (float)balls->falloff.threshold,
        .line_width = canvas->picture->line_width,
        .relief = (float)fmin(relief_of(balls) * sum->plan.scale.x, 1e12),
        .aspect = sum->plan.aspect,
        .swap_red_blue = canvas->swap_red_blue,
        .first_quad =
            ((APRON_ROWS + sum->margin) * sum->plan.size.x + APRON_COLUMNS + sum->margin) / 4,
        .squares_scale = (float)(1 / squared(mb_color_reach(balls)))};
}

void mb_shade_record(mb_batch *batch, const mb_sum *sum, const mb_buffer *edge_offsets) {
    const mb_canvas *canvas = sum->canvas;
    const mb_picture *picture = canvas->picture;
    const mb_balls *balls = sum->balls;
    const uint32_t rows = batch->gpu->tuning.picture.shade_rows;
    /* More quads save reads, unless colours crowd the registers. */
    const int quads =
        sum->has_colors || has_seams(sum) ? 1 : (int)batch->gpu->tuning.picture.shade_quads;
    const ShadePush push = describe_shading(sum);
    const Backdrop *backdrop = &push.backdrop;
    const bool has_image = backdrop->image_size.x > 0;
    const bool is_plain = !has_image && picture->backdrop != MB_BACKDROP_GRADIENT;
    const bool is_opaque = !has_image && backdrop->top.w >= 1 && backdrop->bottom.w >= 1;
    const mb_picture_pass *pass = sum->pass;
    mb_batch_dispatch(
        batch,
        MB_DISPATCH(shade, .STYLES = sum->styles, .SEAMS = has_seams(sum),
                    .FOCUSED = sum->is_grouped && canvas->focus, .PLAIN_BACKDROP = is_plain,
                    .HAS_BACKDROP_IMAGE = has_image,
                    .backdrop_pixels = has_image ? &canvas->images->backdrop.texels : &pass->field,
                    .INVERSE_SQUARE = mb_is_inverse_square(balls), .HALOS = mb_sum_has_halos(sum),
                    .SPECKS = sum->has_specks && (!edge_offsets || sum->is_grouped),
                    .COLORS = sum->has_colors, .OPAQUE = is_opaque, .ANTIALIAS = picture->antialias,
                    .ROWS = rows, .QUADS = quads, .FLOODED = edge_offsets, .field = &pass->field,
                    .field_values = &pass->field, .color_texels = &pass->colors,
                    .color_values = &pass->colors,
                    .edge_offsets = edge_offsets ? edge_offsets : &pass->field,
                    .pixels = canvas->pixels ? canvas->pixels : canvas->values, .push = push,
                    .groups = mb_divide_up((uint32_t)(push.quads / quads), GROUP_SIZE),
                    .group_rows = mb_divide_up(canvas->row_count, rows)));
    mb_batch_mark(batch, "shade");
}
