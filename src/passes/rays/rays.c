#include "passes/rays/rays.h"

#include "core/numbers.h"
#include "layout.h"
#include "passes/field/scan.h"
#include "passes/rays/frame.h"

static const uint32_t eye_code[] =
#include "eye.comp.inc"
    ;
static const uint32_t trace_code[] =
#include "trace.comp.inc"
    ;
static const uint32_t occlusion_code[] =
#include "occlusion.comp.inc"
    ;
static const uint32_t compose_code[] =
#include "compose.comp.inc"
    ;
static const uint32_t edges_code[] =
#include "trace_edges.comp.inc"
    ;
static const uint32_t depth_code[] =
#include "depth.comp.inc"
    ;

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
    const bool sums_all = j->canvas->picture->method == MB_METHOD_DIRECT || mb_is_endless(j->balls);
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
    if (tuning_of(j)->rays.always_bundles) return 2;
    const bool is_inverse_square = mb_is_endless(j->balls);
    return kind == RAYS_FROM_CAMERA &&
           (is_inverse_square || mb_ray_least_pixels(j->balls, &j->frame) >= 2);
}

static uint32_t trace_groups(const job *j, int kind) {
    const uint32_t side = (uint32_t)GROUP_SIDE << side_bits(j, kind);
    return mb_divide_up((uint32_t)j->frame.size.x, side) *
           mb_divide_up((uint32_t)j->frame.rows, side);
}

/* The constants and bindings of a shader that includes packet.glsl, up to its rays' states. */
static mb_dispatch tracer(const job *j, mb_shader shader, uint32_t max_rays) {
    const mb_ray_pass *pass = j->pass;
    return (mb_dispatch){
        .shader = shader,
        .constants = {j->balls->falloff.kernel, j->canvas->picture->method == MB_METHOD_DIRECT,
                      balls_a_turn(j), max_rays, tuning_of(j)->rays.always_bundles},
        .bindings = {MB_BALL_BINDINGS(j->balls), MB_TREE_BINDINGS(&pass->tree),
                     mb_uniform(&pass->frame), mb_writes(&pass->rounds.requests, MB_UVEC4)}};
}

static void record_rounds(const job *j, mb_dispatch dispatch, int kind) {
    const TracePush push = {.kind = kind,
                            .side_bits = side_bits(j, kind),
                            .groups = (int)dispatch.groups,
                            .max_work = max_work(j),
                            .three = 3};
    dispatch.push = &push;
    dispatch.push_size = sizeof push;
    /* Rays that need longer turns get nowhere, so they are given up early. */
    const bool may_be_stuck = balls_a_turn(j) < balls_a_long_turn(j);
    mb_rounds_record(j->batch, &j->pass->rounds,
                     &(mb_round_plan){&dispatch, &dispatch, &dispatch, recorded_rounds(j),
                                      may_be_stuck ? tuning_of(j)->rays.long_rounds : MAX_ROUNDS});
}

static void record_eye(const job *j) {
    const EyePush push = {j->frame.eye, j->frame.count, j->frame.top_level};
    mb_batch_dispatch(j->batch, &(mb_dispatch){.shader = MB_SHADER(eye_code),
                                               .constants = {j->balls->falloff.kernel},
                                               .bindings = {MB_BALL_BINDINGS(j->balls),
                                                            MB_TREE_BINDINGS(&j->pass->tree),
                                                            mb_writes(&j->pass->frame, MB_UVEC4)},
                                               MB_PUSH(push),
                                               .groups = 1});
}

static void record_trace(const job *j, int kind) {
    const mb_ray_pass *pass = j->pass;
    const bool to_light = kind == RAYS_TO_LIGHT;
    mb_dispatch dispatch = tracer(j, MB_SHADER(trace_code), tuning_of(j)->rays.max_rays);
    dispatch.bindings[9] = mb_writes(&pass->states, MB_UVEC2);
    dispatch.bindings[10] = mb_writes(&pass->hits, MB_UVEC4);
    dispatch.groups = trace_groups(j, kind);
    record_rounds(j, dispatch, kind);
    mb_batch_mark(j->batch, to_light ? "shadows" : "trace");
}

/* The bindings and groups of a shader that includes pixel_pass.glsl. */
static mb_dispatch pixel_pass(const job *j, mb_shader shader) {
    return (mb_dispatch){
        .shader = shader,
        .bindings = {mb_uniform(&j->pass->frame), mb_reads(&j->pass->hits, MB_UVEC4)},
        .groups = mb_divide_up(j->pixels, GROUP_SIZE)};
}

static void record_depth(const job *j) {
    mb_dispatch dispatch = pixel_pass(j, MB_SHADER(depth_code));
    dispatch.bindings[2] = mb_writes(j->canvas->values, MB_UINT);
    mb_batch_dispatch(j->batch, &dispatch);
    mb_batch_mark(j->batch, "depth");
}

static bool occludes(const job *j) {
    return j->canvas->picture->style == MB_STYLE_GLOSSY && j->canvas->picture->occlusion;
}

static void record_occlusion(const job *j) {
    mb_dispatch dispatch = pixel_pass(j, MB_SHADER(occlusion_code));
    dispatch.bindings[2] = mb_writes(&j->pass->samples, MB_UVEC2);
    mb_batch_dispatch(j->batch, &dispatch);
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
    mb_dispatch dispatch = pixel_pass(j, MB_SHADER(compose_code));
    dispatch.constants[0] = j->canvas->picture->style;
    dispatch.constants[1] = j->canvas->picture->antialias;
    dispatch.constants[2] = occludes(j) ? 1 : 2;
    dispatch.bindings[2] = mb_reads(occludes(j) ? &pass->samples : &pass->hits, MB_UVEC2);
    dispatch.bindings[3] = mb_writes(j->canvas->pixels, MB_UINT);
    dispatch.bindings[4] = mb_writes(&pass->lights, MB_UINT);
    dispatch.bindings[5] = mb_writes(&pass->edges, MB_UINT);
    dispatch.bindings[6] = mb_writes(&pass->states, MB_UVEC4);
    mb_batch_dispatch(j->batch, &dispatch);
    mb_batch_mark(j->batch, "shade");
}

static void record_edges(const job *j) {
    const mb_ray_pass *pass = j->pass;
    mb_scan_record(j->batch, &pass->scan, &pass->edges, edge_words(j));
    mb_dispatch dispatch = tracer(j, MB_SHADER(edges_code), 16);
    dispatch.constants[5] = j->canvas->picture->style;
    dispatch.bindings[9] = mb_writes(&pass->states, MB_UVEC4);
    dispatch.bindings[10] = mb_reads(&pass->edges, MB_UINT);
    dispatch.bindings[11] = mb_reads(&pass->hits, MB_UVEC4);
    dispatch.bindings[12] = mb_reads(&pass->lights, MB_UINT);
    dispatch.bindings[13] = mb_writes(j->canvas->pixels, MB_UINT);
    dispatch.groups = 1;
    record_rounds(j, dispatch, RAYS_FROM_CAMERA);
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
