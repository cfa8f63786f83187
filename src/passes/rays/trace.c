/* Runs the tracer over a frame's pixels, in rounds. */
#include "passes/rays/job.h"

#include "trace.comp.h"

enum {
    MAX_ROUNDS = 1024,
    CROWD = 100,   /* supports over one point */
    GROUP_SIDE = 8 /* in jobs */
};

/* An empty round costs a GPU some microseconds, and a software driver less. */
static uint32_t recorded_rounds(const mb_ray_job *j) {
    const bool sums_all =
        j->canvas->picture->method == MB_METHOD_DIRECT || mb_is_inverse_square(j->balls);
    const bool has_long_rays = sums_all && j->balls->count > 256;
    return has_long_rays ? tuning_of(j)->rays.long_rounds : tuning_of(j)->rays.rounds;
}

/* Where a driver caps an invocation's loop turns, one pass over a ray's balls must fit the cap. */
static uint32_t balls_a_long_turn(const mb_ray_job *j) {
    if (j->batch->gpu->driver.loop_cap == UINT32_MAX) return 1;
    return j->balls->capacity > 1 << 18 ? 32 : j->balls->capacity > 1 << 13 ? 8 : 1;
}

uint32_t mb_ray_balls_a_turn(const mb_ray_job *j) {
    return j->takes_long_turns || j->canvas->picture->method == MB_METHOD_DIRECT
               ? balls_a_long_turn(j)
               : 1;
}

/* Long turns of several rays would take too long to compile. */
uint32_t mb_ray_rays_a_pass(const mb_ray_job *j) {
    return mb_ray_balls_a_turn(j) > 1 ? 1 : tuning_of(j)->rays.rays_a_pass;
}

/* Long lists double the time to compile, so only a crowd gets them. Groups are chained by bytes,
 * and inverse-square leaves its crowds to the far field. */
uint32_t mb_ray_list_capacity(const mb_ray_job *j) {
    const mb_traits *traits = &j->balls->traits;
    const bool is_usual = traits->last_group > 0 || mb_is_inverse_square(j->balls) ||
                          mb_traits_overlap(traits, j->balls->falloff.support_scale) < CROWD;
    return USUAL_LIST * (is_usual ? 1 : tuning_of(j)->rays.crowded_lists);
}

static int max_work(const mb_ray_job *j) {
    return (int)(tuning_of(j)->rays.max_work * mb_ray_balls_a_turn(j));
}

/* A GPU waits for its slowest invocation, so there only rays that stay together share one. */
static int side_bits(const mb_ray_job *j, int kind) {
    if (tuning_of(j)->rays.always_in_packets) return 2;
    const bool is_inverse_square = mb_is_inverse_square(j->balls);
    return kind == RAYS_FROM_CAMERA &&
           (is_inverse_square || mb_ray_least_pixels(j->balls, &j->frame) >= 2);
}

static uint32_t trace_groups(const mb_ray_job *j, int kind) {
    const uint32_t side = (uint32_t)GROUP_SIDE << side_bits(j, kind);
    return mb_divide_up((uint32_t)j->frame.size.x, side) *
           mb_divide_up((uint32_t)j->frame.rows, side);
}

TracePush mb_ray_push(const mb_ray_job *j, int kind, uint32_t groups) {
    return (TracePush){.kind = kind,
                       .side_bits = side_bits(j, kind),
                       .groups = (int)groups,
                       .max_work = max_work(j),
                       .three = 3,
                       .pixels_each = (int)tuning_of(j)->rays.path_pixels};
}

void mb_ray_record_rounds(const mb_ray_job *j, mb_dispatch dispatch, uint32_t least) {
    /* Rays that need longer turns get nowhere, so they are given up early. */
    const bool may_be_stuck = mb_ray_balls_a_turn(j) < balls_a_long_turn(j);
    mb_rounds_record(
        j->batch, &j->pass->rounds,
        &(mb_round_plan){&dispatch, &dispatch, &dispatch, MB_MAX(recorded_rounds(j), least),
                         may_be_stuck ? MB_MAX(tuning_of(j)->rays.long_rounds, 4 * least)
                                      : MAX_ROUNDS + 4 * least});
}

/* Jobs write whole squares. */
static VkDeviceSize padded_pixels(const mb_ray_job *j) {
    return (VkDeviceSize)j->frame.pitch * mb_divide_up((uint32_t)j->frame.rows, MB_CANVAS_TILE) *
           MB_CANVAS_TILE;
}

void mb_ray_record_frame(const mb_ray_job *j) {
    mb_ray_pass *pass = j->pass;
    mb_batch_reserve(j->batch, &pass->frame, sizeof(RayFrame));
    mb_batch_reserve(j->batch, &pass->hits, padded_pixels(j) * 16);
    mb_batch_reserve(j->batch, &pass->states, padded_pixels(j) * 8);
    mb_batch_update(j->batch, &pass->frame, 0, &j->frame, sizeof j->frame);
    mb_batch_fill(j->batch, &pass->hits, 0, padded_pixels(j) * 16, NO_SURFACE_BITS);
}

void mb_ray_record_trace(const mb_ray_job *j, int kind) {
    const uint32_t groups = trace_groups(j, kind);
    mb_ray_record_rounds(j,
                         MB_DISPATCH(trace, PACKET_INPUTS(j), .RAYS_A_PASS = mb_ray_rays_a_pass(j),
                                     .MAX_RAYS = tuning_of(j)->rays.max_rays,
                                     .job_states = &j->pass->states, .hits = &j->pass->hits,
                                     .push = mb_ray_push(j, kind, groups), .groups = groups),
                         0);
}
