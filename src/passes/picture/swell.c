/* Records the broad relief of a liquid; shaders/picture/swell.comp has the method. */
#include "core/numbers.h"
#include "passes/picture/sum.h"

#include "swell.comp.h"

/* In pixels. A cell holds whole quads. */
enum { FINEST_PITCH = 4, COARSEST_PITCH = 16 };

bool mb_sum_swells(const mb_sum *sum) {
    return mb_is_liquid(sum->balls) && sum->styles & RELIEF_STYLES;
}

/* By the picture's size, so that a liquid looks alike whatever its count. */
static int pitch_of(const mb_picture *picture) {
    const double pitch = hypot(picture->width, picture->height) / 180;
    return MB_CLAMP((int)lround(pitch / FINEST_PITCH) * FINEST_PITCH, FINEST_PITCH, COARSEST_PITCH);
}

int mb_swell_margin(const mb_sum *sum) {
    const mb_canvas *canvas = sum->canvas;
    if (!mb_sum_swells(sum) || canvas->row_count == canvas->picture->height) return 0;
    const uint32_t reach = (SWELL_CELLS + 2) * (uint32_t)pitch_of(canvas->picture);
    return (int)mb_divide_up(reach, MB_CANVAS_TILE) * MB_CANVAS_TILE;
}

SwellPush mb_plan_swell(const mb_sum *sum) {
    const mb_canvas *canvas = sum->canvas;
    const int pitch = pitch_of(canvas->picture), first = (int)canvas->first_row;
    const int end = first + (int)canvas->row_count, first_row = first / pitch - SWELL_CELLS;
    return (SwellPush){.size = {(int)canvas->pitch / pitch + 2,
                                (end + MB_CANVAS_TILE) / pitch + 2 + SWELL_CELLS - first_row},
                       .first_pixel = {0, MB_MAX(first - sum->margin, 0)},
                       .last_pixel = {(int)canvas->picture->width - 1,
                                      MB_MIN(end + sum->margin, (int)canvas->picture->height) - 1},
                       .pitch = pitch,
                       .first_row = first_row,
                       .origin = (APRON_ROWS + sum->margin - first) * sum->plan.size.x +
                                 APRON_COLUMNS + sum->margin,
                       .field_pitch = sum->plan.size.x,
                       .inverse_threshold = (float)(1 / sum->balls->falloff.threshold)};
}

void mb_swell_record(mb_batch *batch, const mb_sum *sum) {
    mb_picture_pass *pass = sum->pass;
    const SwellPush push = mb_plan_swell(sum);
    const uint32_t count = (uint32_t)(push.size.x * push.size.y);
    mb_batch_reserve(batch, &pass->coverage, (VkDeviceSize)count * sizeof(float));
    mb_batch_reserve(batch, &pass->tilts, (VkDeviceSize)count * sizeof(vec2));
    for (uint32_t is_last = 0; is_last < 2; is_last++)
        mb_batch_dispatch(batch, MB_DISPATCH(swell, .IS_LAST = is_last,
                                             .values = is_last ? &pass->coverage : &pass->field,
                                             .coverage = is_last ? &pass->tilts : &pass->coverage,
                                             .tilts = &pass->tilts, .push = push,
                                             .groups = mb_divide_up(count, GROUP_SIZE)));
    mb_batch_mark(batch, "swell");
}
