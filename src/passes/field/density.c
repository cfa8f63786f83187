#include "passes/field/density.h"

#include "core/numbers.h"

#include "density.comp.h"

/* In cells, of which a row is 4 wide. */
static const double best_support = 5.5;
static const double least_support = 2.5;

static uint32_t round_count(uint32_t balls) {
    return balls / DENSITY_BUDGET + 1;
}

bool mb_density_can_use(const mb_grid *grid) {
    return grid->layout.min_level == grid->layout.max_level &&
           grid->layout.max_support >= least_support;
}

void mb_density_record_on(mb_batch *batch, mb_density_pass *pass, const mb_balls *balls,
                          const mb_grid *grid) {
    const uint32_t groups = mb_divide_up(balls->count, (uint64_t)DENSITY_BALLS * GROUP_SIZE);
    const mb_dispatch dispatch = MB_DISPATCH(
        density, .KERNEL = KERNEL_SPLINE, .RESUMES = true, MB_BALL_INPUTS(balls),
        MB_SHAPE_INPUTS(balls), MB_GRID_WALK_INPUTS(grid), .pairs = grid->order,
        .given_looks = balls->given_looks, .look_floats = balls->looks, .densities = grid->spare,
        .place_floats = &grid->places, .round_requests = &pass->rounds.requests,
        .push = {.count = (int)groups, .levels = 1U << grid->layout.max_level}, .groups = groups);
    const uint32_t rounds = round_count(balls->count);
    mb_rounds_start(batch, &pass->rounds, round_count(balls->capacity));
    mb_rounds_record(batch, &pass->rounds,
                     &(mb_round_plan){&dispatch, &dispatch, &dispatch, rounds, rounds});
}

void mb_density_record(mb_batch *batch, mb_density_pass *pass, const mb_balls *balls,
                       mb_sort *sort) {
    const double support = balls->traits.max_radius * balls->falloff.support_scale;
    double cell = support > 0 ? support / best_support : 1;
    /* A walk counts rows in floats, and would never end where adding one changes nothing. */
    const mb_box *centres = &balls->traits.centres;
    for (int axis = 0; axis < 3; axis++)
        cell = fmax(cell, ldexp(fmax(-centres->low[axis], centres->high[axis]), -22));
    mb_grid_lay_out(&pass->grid, balls, &(mb_grid_place){.cell = cell, .is_for_frames = true});
    mb_grid_record(batch, &pass->grid, balls, sort);
    mb_density_record_on(batch, pass, balls, &pass->grid);
    mb_batch_mark(batch, "density");
}

void mb_density_pass_release(mb_gpu *gpu, mb_density_pass *pass) {
    mb_grid_release(gpu, &pass->grid);
    mb_rounds_release(gpu, &pass->rounds);
}
