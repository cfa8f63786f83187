#include "passes/field/density.h"

#include "core/numbers.h"

static const uint32_t density_code[] =
#include "density.comp.inc"
    ;

/* In cells, of which a row is 4 wide. */
static const double best_support = 5.5;
static const double least_support = 2.5;

static uint32_t round_count(uint32_t balls) {
    return balls / DENSITY_BUDGET + 1;
}

static mb_binding writable_looks(const mb_balls *balls, mb_texel texel) {
    mb_binding looks = balls->looks;
    looks.access = MB_WRITE;
    looks.texel = texel;
    return looks;
}

bool mb_density_can_use(const mb_grid *grid) {
    return grid->layout.min_level == grid->layout.max_level &&
           grid->layout.max_support >= least_support;
}

/* A round that leaves a crowded ball unfinished switches the next round on. */
void mb_density_record_on(mb_batch *batch, mb_density_pass *pass, const mb_balls *balls,
                          const mb_grid *grid) {
    const VkDeviceSize bytes = ((VkDeviceSize)round_count(balls->capacity) + 1) * sizeof(ivec4);
    mb_batch_reserve(batch, &pass->round_groups, bytes);
    mb_batch_fill(batch, &pass->round_groups, 0, bytes, 0);
    WalkPush push = {.levels = 1U << grid->layout.max_level};
    mb_dispatch dispatch = {
        .shader = MB_SHADER(density_code),
        .constants = {KERNEL_SPLINE, grid->varied, true},
        .bindings = {MB_WALK_BINDINGS(balls, grid), mb_reads(grid->order, MB_UVEC2),
                     writable_looks(balls, MB_FLOAT), mb_writes(grid->spare, MB_VEC4),
                     mb_writes(&pass->round_groups, MB_UVEC4), mb_writes(&grid->places, MB_FLOAT),
                     balls->given_looks},
        MB_PUSH(push),
        .groups = mb_divide_up(balls->count, (uint64_t)DENSITY_BALLS * GROUP_SIZE)};
    for (; push.round < (int)round_count(balls->count); push.round++) {
        dispatch.indirect = push.round > 0 ? &pass->round_groups : NULL;
        dispatch.indirect_offset = (VkDeviceSize)push.round * sizeof(ivec4);
        mb_batch_dispatch(batch, &dispatch);
    }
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
    mb_buffer_release(gpu, &pass->round_groups);
}
