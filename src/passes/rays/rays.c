#include "passes/rays/rays.h"

#include "passes/field/scan.h"
#include "passes/rays/job.h"
#include "passes/rays/scenery.h"

#include "compose.comp.h"
#include "depth.comp.h"
#include "eye.comp.h"
#include "occlusion.comp.h"
#include "smooth_rows.comp.h"
#include "trace_edges.comp.h"

/* More than this would take a GPU minutes, and a software driver hours. */
static const double max_direct_pairs = 1e11;

static void record_eye(const mb_ray_job *j) {
    const EyePush push = {j->frame.eye, j->frame.count, j->frame.top_level};
    mb_batch_dispatch(j->batch,
                      MB_DISPATCH(eye, MB_WALK_INPUTS(&j->pass->tree, j->balls),
                                  .frame_texels = &j->pass->frame, .push = push, .groups = 1));
}

static void record_depth(const mb_ray_job *j) {
    mb_batch_dispatch(j->batch, MB_DISPATCH(depth, PIXEL_INPUTS(j), .values = j->canvas->values));
    mb_batch_mark(j->batch, "depth");
}

/* The more pixels share them, the fewer each needs. */
static uint32_t occlusion_taps(const mb_ray_job *j) {
    return j->frame.pattern_side > 4 ? 4 : 12;
}

/* Leaves the light's samples in `samples`, averaged along rows. */
static void record_light(const mb_ray_job *j) {
    mb_ray_pass *pass = j->pass;
    const bool occludes = j->canvas->picture->occlusion;
    mb_ray_record_trace(j, RAYS_TO_LIGHT);
    mb_batch_mark(j->batch, "shadows");
    if (occludes) {
        mb_batch_dispatch(j->batch, MB_DISPATCH(occlusion, .TAPS = occlusion_taps(j),
                                                PIXEL_INPUTS(j), .samples = &pass->lights));
        mb_batch_mark(j->batch, "occlusion");
    }
    mb_batch_dispatch(j->batch, MB_DISPATCH(smooth_rows, .SAMPLE_STRIDE = occludes ? 1 : 2,
                                            .PATTERN_SIDE = j->frame.pattern_side, PIXEL_INPUTS(j),
                                            .samples = occludes ? &pass->lights : &pass->hits,
                                            .smoothed = &pass->samples));
}

/* One for each slot, and one for their total. */
static uint32_t edge_words(const mb_ray_job *j) {
    return j->canvas->pixels ? (uint32_t)edge_slots(j->frame.pitch, j->frame.rows) + 1 : 1;
}

/* The scan reads whole texels. */
static VkDeviceSize edge_bytes(const mb_ray_job *j) {
    return (VkDeviceSize)mb_divide_up(edge_words(j), 4) * 16;
}

static void record_compose(const mb_ray_job *j, bool marks_edges) {
    const mb_ray_pass *pass = j->pass;
    if (marks_edges) mb_batch_fill(j->batch, &pass->edges, 0, edge_bytes(j), 0);
    mb_batch_dispatch(j->batch,
                      MB_DISPATCH(compose, .MARKS_EDGES = marks_edges, .SAMPLE_STRIDE = 1,
                                  .PATTERN_SIDE = j->frame.pattern_side, PIXEL_INPUTS(j),
                                  LIGHT_INPUTS(j), SCENERY_INPUTS(j), .samples = &pass->samples,
                                  .pixels = j->canvas->pixels, .lights = &pass->lights,
                                  .edge_jobs = &pass->edges, .edge_states = &pass->states));
    mb_batch_mark(j->batch, "shade");
}

static void record_edges(const mb_ray_job *j) {
    const mb_ray_pass *pass = j->pass;
    mb_scan_record(j->batch, &pass->scan, &pass->edges, edge_words(j));
    mb_ray_record_rounds(j,
                         MB_DISPATCH(trace_edges, PACKET_INPUTS(j), .MAX_RAYS = 16,
                                     .RAYS_A_PASS = mb_ray_rays_a_pass(j), LIGHT_INPUTS(j),
                                     .edge_states = &pass->states, .jobs_before = &pass->edges,
                                     .hits = &pass->hits, .lights = &pass->lights,
                                     .pixels = j->canvas->pixels,
                                     .push = mb_ray_push(j, RAYS_FROM_CAMERA, 1), .groups = 1),
                         0);
    mb_batch_mark(j->batch, "antialias");
}

static void reserve_for_colors(const mb_ray_job *j) {
    mb_batch *batch = j->batch;
    mb_ray_pass *pass = j->pass;
    const VkDeviceSize pixels = traced_pixels(j);
    mb_batch_reserve(batch, &pass->scenery, sizeof(Scenery));
    mb_batch_reserve(batch, &pass->states, pixels * 16);
    mb_batch_reserve(batch, &pass->samples, pixels * 8);
    mb_batch_reserve(batch, &pass->lights, pixels * 8);
    mb_batch_reserve(batch, &pass->edges, edge_bytes(j));
    mb_scan_reserve(batch, &pass->scan, edge_words(j));
}

/* From the hits on. */
static void record_colors(const mb_ray_job *j, double stage) {
    const bool antialiases = j->canvas->picture->antialias;
    const bool is_lit = j->styles & MB_LIT_STYLES, mirrors = j->styles & MB_MIRROR_STYLES;
    mb_batch_update(j->batch, &j->pass->scenery, 0, &j->scenery, sizeof j->scenery);
    if (is_lit) {
        mb_batch_stage(j->batch, 2 * stage);
        record_light(j);
    }
    record_compose(j, antialiases && !mirrors);
    if (mirrors) {
        mb_batch_stage(j->batch, antialiases ? 0.35 : 1);
        mb_ray_record_paths(j, false);
    }
    mb_batch_stage(j->batch, 1);
    if (antialiases && mirrors) mb_ray_record_paths(j, true);
    if (antialiases && !mirrors) record_edges(j);
}

static void record_canvas(mb_ray_job j, mb_sort *sort) {
    mb_batch *batch = j.batch;
    const mb_picture *picture = j.canvas->picture;
    j.frame = mb_ray_frame(j.balls, j.canvas);
    j.scenery = mb_ray_scenery(j.balls, j.canvas);
    if (batch->status == MB_OK && picture->method == MB_METHOD_DIRECT &&
        (double)traced_pixels(&j) * j.balls->count > max_direct_pairs)
        batch->status = MB_FAIL(batch->error, MB_ERROR_LIMIT,
                                "in 3D the direct method is limited to %g pixels times balls; "
                                "take the auto method or a smaller picture",
                                max_direct_pairs);
    mb_rounds_start(batch, &j.pass->rounds,
                    MB_MAX(tuning_of(&j)->rays.long_rounds, tuning_of(&j)->rays.path_rounds));
    j.pass->tree.may_thin = picture->method != MB_METHOD_DIRECT;
    j.pass->tree.unseen_shift = mb_ray_unseen_shift(j.balls, j.canvas, &j.frame);
    if (j.canvas->pixels) reserve_for_colors(&j);
    mb_tree_record(batch, &j.pass->tree, sort, j.balls);
    if (j.canvas->pixels && picture->floor.shown && picture->style != MB_STYLE_MASK)
        mb_ray_record_floor(&j);

    mb_ray_record_frame(&j);
    if (mb_ray_eye_may_be_inside(picture)) record_eye(&j);
    const double stages = !j.canvas->pixels ? 1
                          : j.styles & MB_MIRROR_STYLES
                              ? 20
                              : 1 + ((j.styles & MB_LIT_STYLES) != 0) + picture->antialias;
    mb_batch_stage(batch, 1 / stages);
    mb_ray_record_trace(&j, RAYS_FROM_CAMERA);
    mb_batch_mark(batch, "trace");
    if (j.canvas->values) record_depth(&j);
    if (j.canvas->pixels) record_colors(&j, 1 / stages);
}

/* Glass and metal are antialiased by their neighbours' colours, so a band is drawn a row wider. */
static void record_with_border(mb_ray_job j, mb_sort *sort) {
    const mb_canvas *band = j.canvas;
    mb_canvas wider = *band;
    wider.first_row -= band->first_row > 0;
    wider.row_count =
        MB_MIN(band->first_row + band->row_count + 1, band->picture->height) - wider.first_row;
    wider.pixels = &j.pass->wider_pixels;
    const VkDeviceSize row = (VkDeviceSize)band->pitch * 4;
    mb_batch_reserve(j.batch, &j.pass->wider_pixels, row * wider.row_count);
    j.canvas = &wider;
    record_canvas(j, sort);
    mb_batch_copy(
        j.batch, wider.pixels, band->pixels,
        (VkBufferCopy){row * (band->first_row - wider.first_row), 0, row * band->row_count});
}

void mb_ray_pass_record(mb_batch *batch, mb_ray_pass *pass, mb_sort *sort, const mb_balls *balls,
                        const mb_canvas *canvas, bool takes_long_turns) {
    const mb_ray_job j = {batch,
                          pass,
                          balls,
                          canvas,
                          takes_long_turns,
                          .styles = mb_ray_styles(balls, canvas->picture)};
    const bool needs_border = canvas->pixels && j.styles & MB_MIRROR_STYLES &&
                              canvas->row_count < canvas->picture->height;
    (needs_border ? record_with_border : record_canvas)(j, sort);
}

void mb_ray_pass_release(mb_gpu *gpu, mb_ray_pass *pass) {
    mb_buffer *buffers[] = {&pass->frame,         &pass->hits,          &pass->states,
                            &pass->samples,       &pass->lights,        &pass->edges,
                            &pass->scan,          &pass->scenery,       &pass->path_states,
                            &pass->path_list,     &pass->wider_pixels,  &pass->floor.layers,
                            &pass->floor.blurred, &pass->floor.shadows, &pass->floor.photons};
    for (size_t i = 0; i < MB_LENGTH(buffers); i++) mb_buffer_release(gpu, buffers[i]);
    mb_rounds_release(gpu, &pass->rounds);
    mb_tree_release(gpu, &pass->tree);
}
