#include "passes/rays/rays.h"

#include "core/numbers.h"
#include "layout.h"
#include "passes/field/scan.h"
#include "passes/rays/frame.h"

#include "compose.comp.h"
#include "depth.comp.h"
#include "eye.comp.h"
#include "occlusion.comp.h"
#include "trace.comp.h"
#include "trace_edges.comp.h"

enum {
    MAX_ROUNDS = 1024,
    GROUP_SIDE = 8 /* in jobs */
};

/* More than this would take a GPU minutes, and a software driver hours. */
static const double max_direct_pairs = 1e11;

typedef struct job {
    mb_batch *batch;
    mb_ray_pass *pass;
    const mb_balls *balls;
    const mb_canvas *canvas;
    bool takes_long_turns;
    RayFrame frame;
    uint32_t pixels; /* that are traced */
} job;

static const mb_tuning *tuning_of(const job *j) {
    return &j->batch->gpu->tuning;
}

/* An empty round costs a GPU some microseconds, and a software driver less. */
static uint32_t recorded_rounds(const job *j) {
    const bool sums_all =
        j->canvas->picture->method == MB_METHOD_DIRECT || mb_is_inverse_square(j->balls);
    const bool has_long_rays = sums_all && j->balls->count > 256;
    return has_long_rays ? tuning_of(j)->rays.long_rounds : tuning_of(j)->rays.rounds;
}

/* Where a driver caps an invocation's loop turns, one pass over a ray's balls must fit the cap. */
static uint32_t balls_a_long_turn(const job *j) {
    if (j->batch->gpu->driver.loop_cap == UINT32_MAX) return 1;
    return j->balls->capacity > 1 << 18 ? 32 : j->balls->capacity > 1 << 13 ? 8 : 1;
}

static uint32_t balls_a_turn(const job *j) {
    return j->takes_long_turns || j->canvas->picture->method == MB_METHOD_DIRECT
               ? balls_a_long_turn(j)
               : 1;
}

static int max_work(const job *j) {
    return (int)(tuning_of(j)->rays.max_work * balls_a_turn(j));
}

/* A GPU waits for its slowest invocation, so there only rays that stay together share one. */
static int side_bits(const job *j, int kind) {
    if (tuning_of(j)->rays.always_in_packets) return 2;
    const bool is_inverse_square = mb_is_inverse_square(j->balls);
    return kind == RAYS_FROM_CAMERA &&
           (is_inverse_square || mb_ray_least_pixels(j->balls, &j->frame) >= 2);
}

static uint32_t trace_groups(const job *j, int kind) {
    const uint32_t side = (uint32_t)GROUP_SIDE << side_bits(j, kind);
    return mb_divide_up((uint32_t)j->frame.size.x, side) *
           mb_divide_up((uint32_t)j->frame.rows, side);
}

static TracePush trace_push(const job *j, int kind, uint32_t groups) {
    return (TracePush){.kind = kind,
                       .side_bits = side_bits(j, kind),
                       .groups = (int)groups,
                       .max_work = max_work(j),
                       .three = 3};
}

/* What packet.glsl takes, but for MAX_RAYS. */
#define PACKET_INPUTS(j)                                                                           \
    .KERNEL = (j)->balls->falloff.kernel,                                                          \
    .DIRECT = (j)->canvas->picture->method == MB_METHOD_DIRECT, .BALLS_A_TURN = balls_a_turn(j),   \
    .WRITES_EVERY_NODE = tuning_of(j)->rays.always_in_packets, MB_BALL_INPUTS((j)->balls),         \
    MB_TREE_INPUTS(&(j)->pass->tree), .frame_block = &(j)->pass->frame,                            \
    .round_requests = &(j)->pass->rounds.requests

/* What pixel_pass.glsl takes. */
#define PIXEL_INPUTS(j)                                                                            \
    .frame_block = &(j)->pass->frame, .hits = &(j)->pass->hits,                                    \
    .groups = mb_divide_up((j)->pixels, GROUP_SIZE)

static void record_rounds(const job *j, mb_dispatch dispatch) {
    /* Rays that need longer turns get nowhere, so they are given up early. */
    const bool may_be_stuck = balls_a_turn(j) < balls_a_long_turn(j);
    mb_rounds_record(j->batch, &j->pass->rounds,
                     &(mb_round_plan){&dispatch, &dispatch, &dispatch, recorded_rounds(j),
                                      may_be_stuck ? tuning_of(j)->rays.long_rounds : MAX_ROUNDS});
}

static void record_eye(const job *j) {
    const EyePush push = {j->frame.eye, j->frame.count, j->frame.top_level};
    mb_batch_dispatch(j->batch,
                      MB_DISPATCH(eye, .KERNEL = j->balls->falloff.kernel, MB_BALL_INPUTS(j->balls),
                                  MB_TREE_INPUTS(&j->pass->tree), .frame_texels = &j->pass->frame,
                                  .push = push, .groups = 1));
}

static void record_trace(const job *j, int kind) {
    const uint32_t groups = trace_groups(j, kind);
    record_rounds(j, MB_DISPATCH(trace, PACKET_INPUTS(j), .MAX_RAYS = tuning_of(j)->rays.max_rays,
                                 .job_states = &j->pass->states, .hits = &j->pass->hits,
                                 .push = trace_push(j, kind, groups), .groups = groups));
    mb_batch_mark(j->batch, kind == RAYS_TO_LIGHT ? "shadows" : "trace");
}

static void record_depth(const job *j) {
    mb_batch_dispatch(j->batch, MB_DISPATCH(depth, PIXEL_INPUTS(j), .values = j->canvas->values));
    mb_batch_mark(j->batch, "depth");
}

static bool occludes(const job *j) {
    return j->canvas->picture->style == MB_STYLE_GLOSSY && j->canvas->picture->occlusion;
}

static void record_occlusion(const job *j) {
    mb_batch_dispatch(j->batch,
                      MB_DISPATCH(occlusion, PIXEL_INPUTS(j), .samples = &j->pass->samples));
    mb_batch_mark(j->batch, "occlusion");
}

/* One for each slot, and one for their total. */
static uint32_t edge_words(const job *j) {
    return j->canvas->pixels ? (uint32_t)edge_slots(j->frame.pitch, j->frame.rows) + 1 : 1;
}

/* The scan reads whole texels. */
static VkDeviceSize edge_bytes(const job *j) {
    return (VkDeviceSize)mb_divide_up(edge_words(j), 4) * 16;
}

static void record_compose(const job *j) {
    const mb_ray_pass *pass = j->pass;
    if (j->canvas->picture->antialias) mb_batch_fill(j->batch, &pass->edges, 0, edge_bytes(j), 0);
    const mb_picture *picture = j->canvas->picture;
    mb_batch_dispatch(j->batch,
                      MB_DISPATCH(compose, .STYLE = picture->style, .ANTIALIAS = picture->antialias,
                                  .SAMPLE_STRIDE = occludes(j) ? 1 : 2, PIXEL_INPUTS(j),
                                  .samples = occludes(j) ? &pass->samples : &pass->hits,
                                  .pixels = j->canvas->pixels, .lights = &pass->lights,
                                  .edge_jobs = &pass->edges, .edge_states = &pass->states));
    mb_batch_mark(j->batch, "shade");
}

static void record_edges(const job *j) {
    const mb_ray_pass *pass = j->pass;
    mb_scan_record(j->batch, &pass->scan, &pass->edges, edge_words(j));
    record_rounds(j, MB_DISPATCH(trace_edges, PACKET_INPUTS(j), .MAX_RAYS = 16,
                                 .STYLE = j->canvas->picture->style, .edge_states = &pass->states,
                                 .jobs_before = &pass->edges, .hits = &pass->hits,
                                 .lights = &pass->lights, .pixels = j->canvas->pixels,
                                 .push = trace_push(j, RAYS_FROM_CAMERA, 1), .groups = 1));
    mb_batch_mark(j->batch, "antialias");
}

/* Jobs write whole squares. */
static VkDeviceSize padded_pixels(const job *j) {
    return (VkDeviceSize)j->canvas->pitch * mb_divide_up((uint32_t)j->frame.rows, MB_CANVAS_TILE) *
           MB_CANVAS_TILE;
}

static void reserve(const job *j) {
    mb_batch *batch = j->batch;
    mb_ray_pass *pass = j->pass;
    const VkDeviceSize pixels = padded_pixels(j);
    const VkDeviceSize colored = j->canvas->pixels ? pixels : 1;
    mb_batch_reserve(batch, &pass->frame, sizeof(RayFrame));
    mb_rounds_start(batch, &pass->rounds, tuning_of(j)->rays.long_rounds);
    mb_batch_reserve(batch, &pass->hits, pixels * 16);
    mb_batch_reserve(batch, &pass->states, pixels * (j->canvas->pixels ? 16 : 8));
    mb_batch_reserve(batch, &pass->samples, colored * 8);
    mb_batch_reserve(batch, &pass->lights, colored * 4);
    mb_batch_reserve(batch, &pass->edges, edge_bytes(j));
    mb_scan_reserve(batch, &pass->scan, edge_words(j));
}

void mb_ray_pass_record(mb_batch *batch, mb_ray_pass *pass, mb_sort *sort, const mb_balls *balls,
                        const mb_canvas *canvas, bool takes_long_turns) {
    job j = {batch, pass, balls, canvas, takes_long_turns, mb_ray_frame(balls, canvas), 0};
    j.pixels = canvas->pitch * (uint32_t)j.frame.rows;
    if (batch->status == MB_OK && canvas->picture->method == MB_METHOD_DIRECT &&
        (double)j.pixels * balls->count > max_direct_pairs)
        batch->status = MB_FAIL(batch->error, MB_ERROR_LIMIT,
                                "in 3D the direct method is limited to %g pixels times balls; "
                                "take the auto method or a smaller picture",
                                max_direct_pairs);
    reserve(&j);
    mb_tree_record(batch, &pass->tree, sort, balls);
    mb_batch_update(batch, &pass->frame, 0, &j.frame, sizeof j.frame);

    mb_batch_fill(batch, &pass->hits, 0, padded_pixels(&j) * 16, NO_SURFACE_BITS);
    record_eye(&j);
    const bool has_shadows = canvas->pixels && canvas->picture->style == MB_STYLE_GLOSSY;
    const bool has_edges = canvas->pixels && canvas->picture->antialias;
    const double stages = 1 + has_shadows + has_edges;
    mb_batch_stage(batch, 1 / stages);
    record_trace(&j, RAYS_FROM_CAMERA);
    if (canvas->values) record_depth(&j);
    if (has_shadows) {
        mb_batch_stage(batch, 2 / stages);
        record_trace(&j, RAYS_TO_LIGHT);
        if (occludes(&j)) record_occlusion(&j);
    }
    if (canvas->pixels) record_compose(&j);
    mb_batch_stage(batch, 1);
    if (has_edges) record_edges(&j);
}

void mb_ray_pass_release(mb_gpu *gpu, mb_ray_pass *pass) {
    mb_buffer *buffers[] = {&pass->frame,  &pass->hits,  &pass->states, &pass->samples,
                            &pass->lights, &pass->edges, &pass->scan};
    for (size_t i = 0; i < MB_LENGTH(buffers); i++) mb_buffer_release(gpu, buffers[i]);
    mb_rounds_release(gpu, &pass->rounds);
    mb_tree_release(gpu, &pass->tree);
}
