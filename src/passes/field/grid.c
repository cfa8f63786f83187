#include "passes/field/grid.h"

#include "core/numbers.h"

#include <float.h>

#include "grid_file.comp.h"

/* A walk visits the balls of other rows that share its keys, so sparse balls want spare keys. */
enum { MIN_KEYS = 1 << 12, SPARSE_KEYS_A_BALL = 4, MAX_SPARSE_KEYS = 1 << 22 };

static uint32_t table_size(double keys) {
    uint32_t size = MIN_KEYS;
    while (size < keys) size *= 2;
    return size;
}

int mb_grid_level(double support, double margin) {
    return MB_MAX(ilogb((support + margin) * 2 / BRICK_SIDE) + 1, 0);
}

/* Where the balls' box fits the table, no two rows of a level share a key. Elsewhere, steps by the
 * plastic number spread the rows evenly. */
static void choose_keys(GridInfo *layout, uint32_t most) {
    const vec4 low = layout->least_centre, high = layout->most_centre;
    const double row_width = ldexp(1, MB_MAX(layout->min_level, 1) + 1);
    const double along = ceil(2 * (high.x - low.x) / row_width) + 2;
    const double layer = along * (ceil((high.y - low.y) / row_width) + 2);
    const double all = layer * (ceil((high.z - low.z) / row_width) + 2);
    const bool fits = all > 0 && all <= most;
    const double keys = fits && layout->min_level == layout->max_level ? table_size(all) : most;
    layout->key_mask = (int)keys - 1;
    layout->key_steps = (ivec4){1, (int)(fits ? along : keys * 0.75487767),
                                (int)(fits ? layer : keys * 0.56984029), (int)(keys * 0.41421356)};
}

/* How far the walks follow a ball of this radius, in cells. */
static double reach_of(const mb_balls *balls, double radius, double margin) {
    const double support = fmax(radius * balls->falloff.support_scale, 1e-6);
    return mb_is_inverse_square(balls) ? near_reach(support * mb_scene_color_reach(balls), margin)
                                       : support;
}

/* In cells, and a little wider for the rounding of floats. */
static vec4 corner_in_cells(const double *corner, const mb_grid_place *place, double outward) {
    float cells[3];
    for (int axis = 0; axis < 3; axis++) {
        const double scaled = corner[axis] / place->cell, shift = place->shift[axis];
        const double slack = 0.01 + 1e-6 * (fabs(scaled) + fabs(shift));
        cells[axis] = (float)MB_CLAMP(scaled + shift + outward * slack, -1e18, 1e18);
    }
    return (vec4){cells[0], cells[1], cells[2], 0};
}

/* Where few balls carve, files them above the level of nearly all. A walk can then meet every one
 * of them, and yet only the nearest of the rest. */
static void lift_carvers(GridInfo *layout, const mb_balls *balls, double cell) {
    enum { FEW = 16 }; /* one in so many */
    const mb_traits *traits = &balls->traits;
    size_t all = 0, larger = 0;
    for (int group = 0; group < MB_MAX_GROUPS; group++) all += traits->group_counts[group];
    const size_t carvers = all - traits->positive_count;
    if (traits->min_weight >= 0 || traits->are_assumed || carvers * FEW > all) return;
    const struct mb_octave *end = traits->octaves + MB_OCTAVES, *octave = end - 1;
    while (octave > traits->octaves && (larger += octave->count) * FEW <= all) octave--;
    const int common = mb_grid_level(reach_of(balls, octave->max_radius / cell, 0), layout->margin);
    layout->carving_level = common + 1;
    layout->max_level = MB_MAX(layout->max_level, layout->carving_level);
    for (; octave < end; octave++) {
        /* The device's floats may round a ball into the level below. */
        const double least = 0.999 * reach_of(balls, octave->min_radius / cell, 0);
        if (octave->count && mb_grid_level(least, layout->margin) <= common)
            layout->lower_support = (float)reach_of(balls, octave->max_radius / cell, 0);
    }
}

void mb_grid_lay_out(mb_grid *grid, const mb_balls *balls, const mb_grid_place *place) {
    const mb_traits *traits = &balls->traits;
    const double cell = place->cell, margin = place->margin, *shift = place->shift;
    const double support = reach_of(balls, traits->max_radius / cell, margin);
    const double least = fmin(reach_of(balls, traits->min_radius / cell, margin), support);
    const bool is_once = !place->is_for_frames;
    grid->layout =
        (GridInfo){.shift = {(float)shift[0], (float)shift[1], (float)shift[2], (float)(1 / cell)},
                   .low = {-FLT_MAX, -FLT_MAX, -FLT_MAX, 0},
                   .high = {FLT_MAX, FLT_MAX, FLT_MAX, 0},
                   .least_centre = corner_in_cells(traits->centres.low, place, -1),
                   .most_centre = corner_in_cells(traits->centres.high, place, 1),
                   .min_level = mb_grid_level(is_once ? least : support, margin),
                   .max_level = mb_grid_level(support, margin),
                   .max_support = (float)support,
                   .lower_support = (float)support,
                   .margin = (float)margin};
    if (place->lifts_carvers) lift_carvers(&grid->layout, balls, cell);
    const double sparse = fmin((double)balls->count * SPARSE_KEYS_A_BALL, MAX_SPARSE_KEYS);
    /* Most of a liquid's particles merge, which leaves keys to spare. */
    const bool wants_spares = is_once && !mb_is_liquid(balls);
    const uint32_t most = table_size(wants_spares ? fmax(balls->count, sparse) : balls->count);
    choose_keys(&grid->layout, most);
    grid->key_room = is_once ? (uint32_t)grid->layout.key_mask + 1 : table_size(balls->capacity);
    grid->varied = traits->min_radius < traits->max_radius || traits->max_offset > 0 ||
                   mb_is_inverse_square(balls) || traits->has_shapes ||
                   grid->layout.carving_level > 0;
    grid->mixed = traits->last_group > 0;
    grid->has_extras = grid->varied || grid->mixed;
}

static void record_filing(mb_batch *batch, const mb_grid *grid, const mb_balls *balls,
                          const mb_buffer *pairs, bool sorted) {
    /* Only whether the kernel ends matters here, so fewer pipelines are built. */
    const uint32_t kernel = MB_MIN(balls->falloff.kernel, KERNEL_SEXTIC);
    mb_batch_dispatch(batch,
                      MB_DISPATCH(grid_file, .KERNEL = kernel, .SORTED = sorted,
                                  .LIFTS_CARVERS = grid->layout.carving_level > 0,
                                  .HAS_EXTRAS = sorted && grid->has_extras, MB_BALL_INPUTS(balls),
                                  .SHAPED = sorted && balls->traits.has_shapes,
                                  .shape_rows = balls->shape_rows, .grid_block = &grid->info,
                                  .pairs = pairs, .places = &grid->places, .extras = &grid->extras,
                                  .groups = mb_divide_up(balls->count, GROUP_SIZE)));
}

void mb_grid_record(mb_batch *batch, mb_grid *grid, const mb_balls *balls, mb_sort *sort) {
    const VkDeviceSize texels = (VkDeviceSize)balls->capacity * sizeof(vec4);
    const uint32_t keys = (uint32_t)grid->layout.key_mask + 1;
    mb_sort_reserve(batch, sort, balls->capacity);
    mb_batch_reserve(batch, &grid->info, sizeof grid->layout);
    mb_batch_reserve(batch, &grid->starts, ((VkDeviceSize)grid->key_room + 1) * 4);
    mb_batch_reserve(batch, &grid->places, texels);
    mb_batch_reserve(batch, &grid->extras, grid->has_extras ? texels : 0);
    mb_batch_update(batch, &grid->info, 0, &grid->layout, sizeof grid->layout);

    record_filing(batch, grid, balls, &sort->pairs[0], false);
    /* The balls that are left out get the key after the last. */
    grid->order = mb_sort_record_cells(batch, sort, balls->count, keys, &grid->starts);
    grid->spare = &sort->pairs[grid->order == &sort->pairs[0]];
    record_filing(batch, grid, balls, grid->order, true);
}

void mb_grid_release(mb_gpu *gpu, mb_grid *grid) {
    mb_buffer *buffers[] = {&grid->info, &grid->starts, &grid->places, &grid->extras};
    for (size_t i = 0; i < MB_LENGTH(buffers); i++) mb_buffer_release(gpu, buffers[i]);
}
