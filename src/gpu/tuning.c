#include "gpu/tuning.h"

#include "core/numbers.h"

#include <float.h>

/* Holds a tuning to what the driver can run. */
static mb_tuning fit(mb_tuning tuning, const mb_driver *driver) {
    tuning.sort.ranks_by_atomic &= driver->keeps_atomic_order;
    if (driver->uses_storage_blocks) { /* see UNROLLED_CONSTANT in shaders/interface.glsl */
        tuning.picture.tile_quads = tuning.picture.color_tile_quads = 1;
        tuning.picture.tile_rows = tuning.picture.shade_quads = 1;
        tuning.rays.rays_a_pass = 1;
    }
    /* A piece takes up to 66 turns, and a ray needs room to finish the step that it is in. */
    tuning.picture.pieces_a_round =
        MB_MIN(tuning.picture.pieces_a_round, driver->loop_cap / 66 - 2);
    tuning.rays.max_work = MB_MIN(tuning.rays.max_work, driver->loop_cap - 25535);
    return tuning;
}

mb_tuning mb_software_tuning(const mb_driver *driver) {
    const mb_tuning tuning = {
        .items_each = 4,
        .scan_span = 64,
        .pace = {.ms = 500, .first_slice = 32, .longest_slice = 1 << 20, .light_groups = 1 << 17},
        .sort = {.group_size = 8,
                 .fewest_runs = 16,
                 .longest_run = 65000,
                 .step = 1,
                 .runs_own_rows = true,
                 .ranks_by_atomic = true},
        .picture = {.tile_quads = 2,
                    .color_tile_quads = 1,
                    .tile_rows = 4,
                    .pieces_a_round = 990,
                    .pairs_a_round = DBL_MAX,
                    .crowd_step = 2,
                    .team = 1,
                    .shuffles_rows = true,
                    .sort_cost = 1.5e7,
                    .tree_cost = 4e7,
                    .least_chunked = 8192,
                    .far_whole_cells = true,
                    .shade_rows = 8,
                    .shade_quads = 2,
                    .ball_cost = 6},
        .rays = {.rounds = 48,
                 .long_rounds = 48,
                 .max_work = 40000,
                 .max_rays = 16,
                 .rays_a_pass = 2,
                 .crowded_lists = 8,
                 .path_pixels = 16,
                 .path_rounds = 400,
                 .always_in_packets = true},
        .mesh = {.slab = 1 << 18, .least_sieved = 20000}};
    return fit(tuning, driver);
}

mb_tuning mb_gpu_tuning(const mb_driver *driver) {
    const mb_tuning tuning = {
        .items_each = 1,
        .scan_span = 8,
        .pace = {.ms = 100, .first_slice = 512, .longest_slice = 4096, .light_groups = 1 << 20},
        .sort = {.group_size = 64, .fewest_runs = 64, .longest_run = 64, .step = 4},
        .picture = {.tile_quads = 1,
                    .color_tile_quads = 1,
                    .tile_rows = 2,
                    .pieces_a_round = 1 << 15,
                    .pairs_a_round = 2e10,
                    .crowd_step = 8,
                    .team = 32,
                    .least_crowd = 128,
                    .sort_cost = 1e8,
                    .tree_cost = 6e8,
                    .shade_rows = 2,
                    .shade_quads = 1,
                    .ball_cost = 0.25},
        .rays = {.rounds = 5,
                 .long_rounds = 48,
                 .max_work = 1 << 17,
                 .max_rays = 4,
                 .rays_a_pass = 1,
                 .crowded_lists = 2,
                 .path_pixels = 4,
                 .path_rounds = 32},
        .mesh = {.slab = 1 << 20}};
    return fit(tuning, driver);
}
