/* Records the threshold and the style. */
#include "core/numbers.h"
#include "passes/picture/sum.h"

#include "shade.comp.h"

#include <string.h>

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

static double tint_of(const mb_balls *balls, const mb_picture *picture) {
    return picture->tint_depth > 0 ? fmin(relief_of(balls) / picture->tint_depth, 1e6) : 0.5;
}

static double tank_of(const mb_balls *balls, const mb_picture *picture) {
    return mb_is_liquid(balls) ? 0.04 * hypot(picture->width, picture->height) : 0;
}

static bool has_seams(const mb_sum *sum) {
    const bool is_mixed = sum->styles & (sum->styles - 1);
    const bool differ = sum->has_colors || sum->has_palette || is_mixed ||
                        sum->styles & (RELIEF_STYLES | 1 << STYLE_OUTLINE);
    return sum->is_grouped && differ;
}

static Shading describe_shading(const mb_sum *sum) {
    const mb_canvas *canvas = sum->canvas;
    const mb_balls *balls = sum->balls;
    const SwellPush swell = mb_plan_swell(sum);
    Shading shading = {
        .swell_pitch = swell.pitch,
        .swell_columns = swell.size.x,
        .swell_first_row = swell.first_row,
        .backdrop = mb_canvas_backdrop(canvas),
        .group_styles = mb_packed_styles(canvas->picture),
        .first_row = (int)canvas->first_row,
        .ior = canvas->picture->ior > 0 ? canvas->picture->ior : 1.33F,
        .environment_size = {(int)canvas->images->environment.width,
                             (int)canvas->images->environment.height},
        .tint = (float)tint_of(balls, canvas->picture),
        .tank = (float)tank_of(balls, canvas->picture),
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
    memcpy(shading.palette, balls->traits.group_first_colors, sizeof shading.palette);
    return shading;
}

/* In two sizes, so that a further group seldom takes another pipeline. */
static uint32_t palette_size(const mb_sum *sum) {
    if (!sum->has_palette) return 0;
    return sum->balls->traits.last_group < 4 ? 4 : MB_MAX_GROUPS;
}

void mb_shade_record(mb_batch *batch, const mb_sum *sum, const mb_buffer *edge_offsets) {
    const mb_canvas *canvas = sum->canvas;
    const mb_picture *picture = canvas->picture;
    mb_picture_pass *pass = sum->pass;
    const Shading shading = describe_shading(sum);
    mb_batch_reserve(batch, &pass->shading, (sizeof shading + 15) / 16 * 16);
    mb_batch_update(batch, &pass->shading, 0, &shading, sizeof shading);

    const uint32_t rows = batch->gpu->tuning.picture.shade_rows;
    /* More quads save reads, unless colours or mirrors crowd the registers. */
    const bool mirrors =
        mb_sum_has_style(sum, MB_STYLE_METAL) || mb_sum_has_style(sum, MB_STYLE_GLASS);
    const bool is_crowded = sum->has_colors || has_seams(sum) || mirrors;
    const int quads = is_crowded ? 1 : (int)batch->gpu->tuning.picture.shade_quads;
    const Backdrop *backdrop = &shading.backdrop;
    const bool has_image = backdrop->image_size.x > 0,
               has_sky = mirrors && shading.environment_size.x > 0;
    const bool is_opaque =
        has_image ? backdrop->is_frame : backdrop->top.w >= 1 && backdrop->bottom.w >= 1;
    const mb_buffer *any = &pass->field;
    mb_batch_dispatch(
        batch,
        MB_DISPATCH(
            shade, .STYLES = sum->styles, .SWELLS = mb_sum_swells(sum),
            .tilts = mb_sum_swells(sum) ? &pass->tilts : any, .PALETTE = palette_size(sum),
            .SEAMS = has_seams(sum), .CORED = sum->shape_kind > SHAPES_ELLIPSES,
            .FOCUSED = sum->is_grouped && canvas->focus,
            .PLAIN_BACKDROP = !has_image && picture->backdrop != MB_BACKDROP_GRADIENT,
            .HAS_BACKDROP_IMAGE = has_image, .HAS_ENVIRONMENT = has_sky,
            .INVERSE_SQUARE = mb_is_inverse_square(sum->balls), .HALOS = mb_sum_has_halos(sum),
            .SPECKS = sum->has_specks && (!edge_offsets || sum->is_grouped),
            .COLORS = sum->has_colors, .OPAQUE = is_opaque, .ANTIALIAS = picture->antialias,
            .ROWS = rows, .QUADS = quads, .FLOODED = edge_offsets, .shading_block = &pass->shading,
            .backdrop_pixels = has_image ? &mb_canvas_backdrop_image(canvas)->texels : any,
            .environment = has_sky ? &canvas->images->environment.texels : any,
            .field = &pass->field, .field_values = &pass->field, .color_texels = &pass->colors,
            .color_values = &pass->colors, .edge_offsets = edge_offsets ? edge_offsets : any,
            .pixels = canvas->pixels ? canvas->pixels : canvas->values,
            .groups = mb_divide_up((uint32_t)(shading.quads / quads), GROUP_SIZE),
            .group_rows = mb_divide_up(canvas->row_count, rows)));
    mb_batch_mark(batch, "shade");
}
