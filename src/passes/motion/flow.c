#include "passes/motion/flow.h"

#include "core/numbers.h"
#include "layout.h"

#include "flow_cohesion.comp.h"
#include "flow_contacts.comp.h"
#include "flow_load.comp.h"
#include "flow_neighbors.comp.h"
#include "flow_obstacles.comp.h"
#include "flow_order.comp.h"
#include "flow_pressure.comp.h"
#include "flow_step.comp.h"
#include "flow_store.comp.h"

enum {
    LONGEST_STRETCH = 4, /* inner steps */
    SWEEPS_AN_UPDATE = 65536 / sizeof(mb_sweep),
    /* An inner step weighs as much as this many light dispatches, in a paced batch. */
    STEP_LOAD = 16
};

typedef struct solver {
    mb_batch *batch;
    const mb_flow_pass *pass;
    const mb_sort *sort;
    const mb_flow *liquid;
    const mb_flow_plan *plan;
    uint32_t groups; /* of invocations, one for each ball of the liquid */
    int state, tag;  /* the buffers that hold them now */
} solver;

#define COMMON_INPUTS(at) .DIMS = (uint32_t)(at)->plan->dims, .plan_block = &(at)->pass->plan

static void reserve(mb_batch *batch, mb_flow_pass *pass, const mb_flow *liquid,
                    const mb_flow_plan *plan) {
    const int dims = plan->dims;
    const VkDeviceSize plane = (VkDeviceSize)liquid->capacity * sizeof(vec4);
    mb_batch_reserve(batch, &pass->plan, sizeof(FlowPlan));
    mb_batch_reserve(batch, &pass->table, sizeof((mb_flow_plan){0}.table));
    for (int i = 0; i < 2; i++) {
        mb_batch_reserve(batch, &pass->states[i], plane * (uint32_t)(dims - 1));
        mb_batch_reserve(batch, &pass->tags[i], plane);
    }
    mb_batch_reserve(batch, &pass->starts,
                     ((VkDeviceSize)mb_flow_key_count(liquid->capacity) + 4) * sizeof(uint32_t));
    mb_batch_reserve(batch, &pass->neighbors,
                     plane * (dims == 2 ? NEIGHBOR_QUADS_2D : NEIGHBOR_QUADS_3D));
    mb_batch_reserve(batch, &pass->neighbor_counts, plane / 4);
    mb_batch_reserve(batch, &pass->pulls, plane);
    const bool is_obstructed = liquid->obstacle_count > 0;
    const VkDeviceSize obstacles = is_obstructed ? MB_MIN(liquid->capacity, MB_MAX_OBSTACLES) : 1;
    mb_batch_reserve(batch, &pass->poses, obstacles * sizeof(mb_sweep));
    mb_batch_reserve(batch, &pass->obstacles, obstacles * OBSTACLE_TEXELS * sizeof(vec4));
    mb_batch_reserve(batch, &pass->contacts, is_obstructed ? plane * CONTACT_TEXELS : sizeof(vec4));
    mb_batch_reserve(batch, &pass->contact_speeds, is_obstructed ? plane : sizeof(vec4));
}

static void record_load(const solver *at) {
    const mb_flow_pass *pass = at->pass;
    const mb_flow *liquid = at->liquid;
    mb_batch_update(at->batch, &pass->plan, 0, &at->plan->shared, sizeof at->plan->shared);
    mb_batch_update(at->batch, &pass->table, 0, at->plan->table, sizeof at->plan->table);
    for (size_t first = 0; first < liquid->obstacle_count; first += SWEEPS_AN_UPDATE)
        mb_batch_update(
            at->batch, &pass->poses, first * sizeof(mb_sweep), &liquid->obstacles[first],
            MB_MIN(liquid->obstacle_count - first, SWEEPS_AN_UPDATE) * sizeof(mb_sweep));
    mb_batch_dispatch(at->batch,
                      MB_DISPATCH(flow_load, COMMON_INPUTS(at), .places = liquid->balls.places,
                                  .looks = liquid->looks, .velocities = liquid->balls.velocities,
                                  .remainders = liquid->balls.remainders, .table = &pass->table,
                                  .states = &pass->states[at->state], .tags = &pass->tags[at->tag],
                                  .pairs = &at->sort->pairs[0],
                                  .groups = mb_divide_up(liquid->balls.count, GROUP_SIZE)));
}

static void record_order(solver *at, Stretch stretch) {
    const mb_flow_pass *pass = at->pass;
    const FlowPlan *shared = &at->plan->shared;
    const int count = stretch.start == 0 ? shared->ball_count : shared->liquid_count;
    const mb_buffer *sorted = mb_sort_record_cells(at->batch, at->sort, (uint32_t)count,
                                                   (uint32_t)shared->key_mask + 1, &pass->starts);
    mb_batch_dispatch(at->batch,
                      MB_DISPATCH(flow_order, COMMON_INPUTS(at), .sorted = sorted,
                                  .states = &pass->states[at->state], .tags = &pass->tags[at->tag],
                                  .table = &pass->table, .remainders = at->liquid->balls.remainders,
                                  .new_states = &pass->states[!at->state],
                                  .new_tags = &pass->tags[!at->tag], .push = stretch,
                                  .groups = at->groups));
    at->state = !at->state;
    at->tag = !at->tag;
}

#define CELLS(at)                                                                                  \
    COMMON_INPUTS(at), .GROUPED = (at)->plan->has_groups,                                          \
                       .states = &(at)->pass->states[(at)->state],                                 \
                       .tags = &(at)->pass->tags[(at)->tag], .starts = &(at)->pass->starts,        \
                       .groups = (at)->groups

static void record_neighbors(const solver *at) {
    const mb_flow_pass *pass = at->pass;
    mb_batch_dispatch(at->batch,
                      MB_DISPATCH(flow_neighbors, CELLS(at), .neighbors = &pass->neighbors,
                                  .neighbor_counts = &pass->neighbor_counts));
    if (at->plan->shared.inner_squeeze > 0)
        mb_batch_dispatch(at->batch, MB_DISPATCH(flow_cohesion, CELLS(at), .pulls = &pass->pulls));
}

static void record_contacts(const solver *at, Stretch stretch) {
    const mb_flow_pass *pass = at->pass;
    mb_batch_dispatch(at->batch,
                      MB_DISPATCH(flow_obstacles, COMMON_INPUTS(at), .poses = &pass->poses,
                                  .obstacles = &pass->obstacles, .push = stretch,
                                  .groups = mb_divide_up(at->liquid->obstacle_count, GROUP_SIZE)));
    mb_dispatch contacts =
        MB_DISPATCH(flow_contacts, COMMON_INPUTS(at), .states = &pass->states[at->state],
                    .obstacles = &pass->obstacles, .contacts = &pass->contacts,
                    .contact_speeds = &pass->contact_speeds, .push = stretch, .groups = at->groups);
    contacts.may_run_long = at->liquid->obstacle_count > 64;
    mb_batch_dispatch(at->batch, contacts);
}

#define SURROUNDINGS(at, when)                                                                     \
    COMMON_INPUTS(at),                                                                             \
        .OBSTRUCTED = (at)->liquid->obstacle_count > 0,                                            \
        .states = &(at)->pass->states[(at)->state], .tags = &(at)->pass->tags[(at)->tag],          \
        .neighbors = &(at)->pass->neighbors, .neighbor_counts = &(at)->pass->neighbor_counts,      \
        .contacts = &(at)->pass->contacts, .contact_speeds = &(at)->pass->contact_speeds,          \
        .push = (when), .groups = (at)->groups

static void record_inner_step(solver *at, Stretch stretch) {
    mb_batch_dispatch(at->batch, MB_DISPATCH(flow_pressure, SURROUNDINGS(at, stretch),
                                             .tag_halves = &at->pass->tags[at->tag]));
    mb_batch_dispatch(
        at->batch,
        MB_DISPATCH(flow_step, SURROUNDINGS(at, stretch), .GROUPED = at->plan->has_groups,
                    .COHESIVE = at->plan->shared.inner_squeeze > 0, .pulls = &at->pass->pulls,
                    .new_states = &at->pass->states[!at->state], .pairs = &at->sort->pairs[0]));
    at->state = !at->state;
    if (mb_batch_records(at->batch))
        at->batch->load +=
            (double)STEP_LOAD * at->groups / at->batch->gpu->tuning.pace.light_groups;
}

static void record_stretches(solver *at, uint32_t steps) {
    const uint32_t stretches = mb_divide_up(steps, LONGEST_STRETCH);
    for (uint64_t i = 0; i < stretches; i++) {
        const uint64_t first = i * steps / stretches, length = (i + 1) * steps / stretches - first;
        Stretch stretch = {(float)first / (float)steps, (float)length / (float)steps, (float)length,
                           0};
        record_order(at, stretch);
        record_neighbors(at);
        if (at->liquid->obstacle_count > 0) record_contacts(at, stretch);
        for (uint32_t step = 0; step < length; step++) {
            stretch.step = (float)step;
            record_inner_step(at, stretch);
        }
    }
}

void mb_flow_record(mb_batch *batch, mb_flow_pass *pass, mb_sort *sort, const mb_flow *liquid,
                    const mb_motion *motion) {
    const mb_flow_plan plan = mb_plan_flow(liquid, motion);
    /* The rehearsal goes on, to prepare for the balls that a host may add. */
    if (plan.steps == 0 && batch->commands) return;
    reserve(batch, pass, liquid, &plan);
    mb_sort_reserve(batch, sort, liquid->capacity);
    solver at = {batch, pass,
                 sort,  liquid,
                 &plan, .groups = mb_divide_up((uint32_t)plan.shared.liquid_count, GROUP_SIZE)};
    record_load(&at);
    record_stretches(&at, MB_MAX(plan.steps, 1));
    mb_batch_dispatch(batch,
                      MB_DISPATCH(flow_store, COMMON_INPUTS(&at), .states = &pass->states[at.state],
                                  .tags = &pass->tags[at.tag], .places = liquid->balls.places,
                                  .velocities = liquid->balls.velocities,
                                  .remainders = liquid->balls.remainders, .groups = at.groups));
    mb_batch_mark(batch, "liquid");
}

void mb_flow_pass_release(mb_gpu *gpu, mb_flow_pass *pass) {
    mb_buffer *buffers[] = {&pass->plan,
                            &pass->table,
                            &pass->states[0],
                            &pass->states[1],
                            &pass->tags[0],
                            &pass->tags[1],
                            &pass->starts,
                            &pass->neighbors,
                            &pass->poses,
                            &pass->obstacles,
                            &pass->contacts,
                            &pass->contact_speeds,
                            &pass->neighbor_counts,
                            &pass->pulls};
    for (size_t i = 0; i < MB_LENGTH(buffers); i++) mb_buffer_release(gpu, buffers[i]);
}
