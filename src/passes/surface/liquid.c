#include "passes/surface/liquid.h"

#include "core/numbers.h"
#include "passes/field/scan.h"
#include "surface/liquid.h"

#include "liquid_boost.comp.h"
#include "liquid_clusters.comp.h"
#include "liquid_file.comp.h"
#include "liquid_fit.comp.h"
#include "liquid_keys.comp.h"
#include "liquid_list.comp.h"
#include "liquid_means.comp.h"
#include "liquid_merge.comp.h"

/* With fewer keys, two rows of one walk could share some. */
enum { MIN_KEYS = 1 << 12 };

/* In spacings. Lattices often have points at round numbers, and cells' walls should miss those. */
static const double wall_offset = 0.2371;

double mb_liquid_spacing(const mb_falloff *falloff, const mb_traits *particles) {
    if (falloff->spacing > 0) return falloff->spacing;
    const struct mb_octave *commonest = particles->octaves;
    for (int octave = 1; octave < MB_OCTAVES; octave++)
        if (particles->octaves[octave].count >= commonest->count)
            commonest = &particles->octaves[octave];
    return commonest->count ? 2.0 * commonest->max_radius : 1;
}

void mb_liquid_describe(mb_traits *traits, const mb_falloff *falloff) {
    const double spacing = mb_liquid_spacing(falloff, traits);
    traits->has_shapes = true;
    traits->has_tilts |= !falloff->is_flat || traits->centres.low[2] != traits->centres.high[2];
    if (traits->min_radius > spacing) return;
    /* A drop's support is its particle's diameter. The factors cover rounding. */
    const double least = 0.999 * fmin(2.0 * traits->min_radius, spacing) / falloff->support_scale;
    const double most = 1.001 * MAX_SUPPORT_SPACINGS * spacing / falloff->support_scale;
    mb_traits_allow_radii(traits, (float)least, (float)most);
    traits->max_weight *= 1 << BOOSTS;
}

static uint32_t table_size(double keys) {
    uint32_t size = MIN_KEYS;
    while (size < keys) size *= 2;
    return size;
}

/* Where the particles' box fits the table, no two cells share a key. Elsewhere, steps by the
 * plastic number spread the rows evenly. */
static void choose_keys(LiquidPush *push) {
    const uint32_t most = table_size(push->count);
    const double row = push->most.x - push->least.x + 1;
    const double layer = row * (push->most.y - push->least.y + 1);
    const double box = layer * (push->most.z - push->least.z + 1);
    const double all = box * (push->last_group + 1);
    const bool fits = all > 0 && all <= most;
    push->key_mask = (int)(fits ? table_size(all) : most) - 1;
    push->key_steps = fits ? (ivec4){1, (int)row, (int)layer, (int)box}
                           : (ivec4){1, (int)(most * 0.75487767), (int)(most * 0.56984029),
                                     (int)(most * 0.41421356)};
}

static ivec4 cell_at(const double *corner, double spacing, const float *phase) {
    int cell[3];
    for (int axis = 0; axis < 3; axis++)
        cell[axis] =
            (int)floor(MB_CLAMP(corner[axis] / spacing + phase[axis], -1e9, 1e9) / CELL_SIDE);
    return (ivec4){cell[0], cell[1], cell[2], 0};
}

/* The cells do not move with the origin, so every frame, view and island has the same clusters. */
static LiquidPush describe(const mb_balls *balls, const mb_particles *particles) {
    const mb_falloff *falloff = &balls->falloff;
    const double spacing = mb_liquid_spacing(falloff, particles->traits);
    float phase[3];
    for (int axis = 0; axis < 3; axis++)
        phase[axis] = (float)(fmod(balls->origin[axis] / spacing, CELL_SIDE) + wall_offset);
    const double at_radius =
        kernel_value(mb_falloff_kernel(falloff), 1 / squared(falloff->support_scale));
    LiquidPush push = {.phase = {phase[0], phase[1], phase[2], 0},
                       .least = cell_at(balls->traits.centres.low, spacing, phase),
                       .most = cell_at(balls->traits.centres.high, spacing, phase),
                       .count = (int)balls->count,
                       .look_stride = (int)particles->stride,
                       .look_offset = particles->stride > 1,
                       .last_group = balls->traits.last_group,
                       .spacing = (float)spacing,
                       .support_scale = (float)falloff->support_scale,
                       .liquid_weight = (float)(1 / (SURFACE_DENSITY * falloff->amplitude_scale)),
                       .solid_weight = (float)(1 / (at_radius * falloff->amplitude_scale))};
    choose_keys(&push);
    return push;
}

typedef struct fitting {
    mb_batch *batch;
    const mb_liquid_pass *pass;
    const mb_balls *balls;
    LiquidPush push;
} fitting;

/* No count comes back from the device, so every step has an invocation for each slot, and one more.
 */
#define CELL_INPUTS(job)                                                                           \
    .FLAT = (job)->balls->falloff.is_flat, .push = (job)->push,                                    \
    .groups = mb_divide_up((job)->balls->count + 1, GROUP_SIZE)
#define NEARBY_INPUTS(job)                                                                         \
    CELL_INPUTS(job), .GROUPED = (job)->push.last_group > 0, .cell_starts = &(job)->pass->starts
#define RUN_INPUTS(job) .list = &(job)->pass->list, .particles = &(job)->pass->particles

static void record_walks(const fitting *job, mb_dispatch dispatch) {
    dispatch.may_run_long = true;
    mb_batch_dispatch(job->batch, dispatch);
}

static void reserve(mb_batch *batch, mb_liquid_pass *pass, uint32_t capacity) {
    const VkDeviceSize words = ((VkDeviceSize)capacity / 4 + 1) * sizeof(ivec4);
    mb_batch_reserve(batch, &pass->starts, ((VkDeviceSize)table_size(capacity) + 1) * 4);
    mb_batch_reserve(batch, &pass->particles, capacity * sizeof(vec4));
    mb_batch_reserve(batch, &pass->records, 3 * sizeof(vec4) * capacity);
    mb_batch_reserve(batch, &pass->tags, words);
    mb_batch_reserve(batch, &pass->cluster_ranks, words);
    mb_batch_reserve(batch, &pass->kernel_ranks, words);
    mb_batch_reserve(batch, &pass->list, words);
    mb_scan_reserve(batch, &pass->scan, capacity + 1);
}

static void record_filing(const fitting *job, bool has_shapes, const mb_sort *sort) {
    const mb_liquid_pass *pass = job->pass;
    const mb_balls *balls = job->balls;
    mb_batch_dispatch(job->batch,
                      MB_DISPATCH(liquid_keys, CELL_INPUTS(job), .SHAPED = has_shapes,
                                  .places = balls->places, .given_looks = balls->given_looks,
                                  .pairs = &sort->pairs[0], .looks = balls->looks,
                                  .shape_rows = balls->shape_rows));
    const mb_buffer *pairs = mb_sort_record_cells(job->batch, sort, balls->count,
                                                  (uint32_t)job->push.key_mask + 1, &pass->starts);
    mb_batch_dispatch(job->batch, MB_DISPATCH(liquid_file, CELL_INPUTS(job), .pairs = pairs,
                                              .cell_starts = &pass->starts, .places = balls->places,
                                              .looks = balls->looks, .particles = &pass->particles,
                                              .tags = &pass->tags, .marks = &pass->cluster_ranks));
}

/* Turns marks into ranks, and lists the marked slots. */
static void record_list(const fitting *job, const mb_buffer *marks) {
    const mb_liquid_pass *pass = job->pass;
    mb_scan_record(job->batch, &pass->scan, marks, job->balls->count + 1);
    mb_batch_dispatch(job->batch,
                      MB_DISPATCH(liquid_list, CELL_INPUTS(job), .cell_starts = &pass->starts,
                                  .ranks = marks, .list = &pass->list));
}

static void record_merging(const fitting *job) {
    const mb_liquid_pass *pass = job->pass;
    const mb_balls *balls = job->balls;
    record_list(job, &pass->cluster_ranks);
    mb_batch_dispatch(job->batch,
                      MB_DISPATCH(liquid_clusters, CELL_INPUTS(job), RUN_INPUTS(job),
                                  .ranks = &pass->cluster_ranks, .clusters = &pass->records));
    mb_batch_fill(job->batch, &pass->kernel_ranks, 0, ((VkDeviceSize)balls->count + 1) * 4, 0);
    record_walks(job, MB_DISPATCH(liquid_merge, NEARBY_INPUTS(job), RUN_INPUTS(job),
                                  .COLORED = balls->traits.has_many_colors,
                                  .ranks = &pass->cluster_ranks, .clusters = &pass->records,
                                  .tags = &pass->tags, .marks = &pass->kernel_ranks,
                                  .place_floats = balls->places, .look_words = balls->looks));
}

/* `peaks` are two buffers of a float for each ball. */
static void record_kernels(const fitting *job, const mb_buffer *peaks) {
    const mb_liquid_pass *pass = job->pass;
    const mb_balls *balls = job->balls;
    record_list(job, &pass->kernel_ranks);
    record_walks(job, MB_DISPATCH(liquid_fit, NEARBY_INPUTS(job), RUN_INPUTS(job),
                                  .tags = &pass->tags, .ranks = &pass->kernel_ranks,
                                  .places = balls->places, .shape_rows = balls->shape_rows,
                                  .kernels = &pass->records, .peaks = &peaks[0]));
    for (int boost = 0; boost < BOOSTS; boost++)
        record_walks(job,
                     MB_DISPATCH(liquid_boost, NEARBY_INPUTS(job), .ranks = &pass->kernel_ranks,
                                 .kernels = &pass->records, .peaks = &peaks[boost % 2],
                                 .next_peaks = &peaks[1 - boost % 2], .look_floats = balls->looks));
}

void mb_liquid_record(mb_batch *batch, mb_liquid_pass *pass, const mb_balls *balls,
                      const mb_particles *particles, mb_sort *sort) {
    reserve(batch, pass, balls->capacity);
    mb_sort_reserve(batch, sort, balls->capacity);
    const fitting job = {batch, pass, balls, describe(balls, particles)};
    record_filing(&job, particles->traits->has_shapes, sort);
    record_merging(&job);
    record_kernels(&job, sort->pairs);
    mb_batch_mark(batch, "liquid");
}

void mb_liquid_record_means(mb_batch *batch, const mb_liquid_pass *pass, const mb_balls *balls,
                            const mb_buffer *values) {
    const fitting job = {batch, pass, balls, {.count = (int)balls->count}};
    mb_batch_dispatch(batch, MB_DISPATCH(liquid_means, CELL_INPUTS(&job), RUN_INPUTS(&job),
                                         .tags = &pass->tags, .ranks = &pass->kernel_ranks,
                                         .values = values));
}

void mb_liquid_pass_release(mb_gpu *gpu, mb_liquid_pass *pass) {
    mb_buffer *buffers[] = {&pass->starts,        &pass->particles,    &pass->tags,
                            &pass->cluster_ranks, &pass->kernel_ranks, &pass->list,
                            &pass->scan,          &pass->records};
    for (size_t i = 0; i < MB_LENGTH(buffers); i++) mb_buffer_release(gpu, buffers[i]);
}
