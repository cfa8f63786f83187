/* What the files of the ray pass share. They call each other in one direction:
 *
 *     rays → paths, floor → trace → scenery, frame */
#ifndef MB_PASSES_RAYS_JOB_H
#define MB_PASSES_RAYS_JOB_H

#include "core/numbers.h"
#include "layout.h"
#include "passes/rays/frame.h"
#include "passes/rays/rays.h"

typedef struct mb_ray_job {
    mb_batch *batch;
    mb_ray_pass *pass;
    const mb_balls *balls;
    const mb_canvas *canvas;
    bool takes_long_turns;
    uint32_t styles; /* a bit for each that a group has */
    RayFrame frame;
    Scenery scenery;
} mb_ray_job;

static inline const mb_tuning *tuning_of(const mb_ray_job *j) {
    return &j->batch->gpu->tuning;
}

static inline uint32_t traced_pixels(const mb_ray_job *j) {
    return (uint32_t)j->frame.pitch * (uint32_t)j->frame.rows;
}

/* A binding needs a buffer, even where a constant says that nothing reads it. */
static inline const mb_buffer *or_any(const mb_ray_job *j, const mb_buffer *buffer, bool is_read) {
    return is_read ? buffer : &j->pass->scenery;
}

/* What packet.glsl takes, but for MAX_RAYS. */
#define PACKET_INPUTS(j)                                                                           \
    MB_WALK_INPUTS(&(j)->pass->tree, (j)->balls),                                                  \
        .CROPS = (j)->canvas->picture->cropped,                                                    \
        .DIRECT = (j)->canvas->picture->method == MB_METHOD_DIRECT,                                \
        .BALLS_A_TURN = mb_ray_balls_a_turn(j), .LIST_CAPACITY = mb_ray_list_capacity(j),          \
        .WRITES_EVERY_NODE = tuning_of(j)->rays.always_in_packets,                                 \
        .frame_block = &(j)->pass->frame, .round_requests = &(j)->pass->rounds.requests

/* What pixel_pass.glsl takes. */
#define PIXEL_INPUTS(j)                                                                            \
    .frame_block = &(j)->pass->frame, .hits = &(j)->pass->hits,                                    \
    .groups = mb_divide_up(traced_pixels(j), GROUP_SIZE)

/* What light.glsl takes. */
#define LIGHT_INPUTS(j)                                                                            \
    .STYLES = (j)->styles, .HAS_ENVIRONMENT = (j)->scenery.environment_size.x > 0,                 \
    .scenery_block = &(j)->pass->scenery,                                                          \
    .environment =                                                                                 \
        or_any(j, &(j)->canvas->images->environment.texels, (j)->scenery.environment_size.x > 0)

/* What scenery.glsl takes. */
#define SCENERY_INPUTS(j)                                                                          \
    .SHOWS_SKY = mb_ray_shows_sky((j)->canvas), .HAS_FLOOR = (j)->scenery.floor_side > 0,          \
    .HAS_BACKDROP_IMAGE = (j)->scenery.backdrop.image_size.x > 0,                                  \
    .floor_shadows = or_any(j, &(j)->pass->floor.shadows, (j)->scenery.floor_side > 0),            \
    .backdrop_pixels = or_any(j, &mb_canvas_backdrop_image((j)->canvas)->texels,                   \
                              (j)->scenery.backdrop.image_size.x > 0)

/* ---- trace.c ---- */

uint32_t mb_ray_balls_a_turn(const mb_ray_job *j);
uint32_t mb_ray_list_capacity(const mb_ray_job *j);
uint32_t mb_ray_rays_a_pass(const mb_ray_job *j);
TracePush mb_ray_push(const mb_ray_job *j, int kind, uint32_t groups);

/* A host's batch records at least `least` rounds. */
void mb_ray_record_rounds(const mb_ray_job *j, mb_dispatch dispatch, uint32_t least);

/* Reserves what tracing takes, sends the job's frame to the device and clears the hits. */
void mb_ray_record_frame(const mb_ray_job *j);

void mb_ray_record_trace(const mb_ray_job *j, int kind);

/* ---- floor.c ---- */

/* Fills in the scenery's part about the floor, and draws the map of its shadows. */
void mb_ray_record_floor(mb_ray_job *j);

/* ---- paths.c ---- */

/* Draws glass and metal over what `compose` has drawn, or `antialiases` the whole picture. */
void mb_ray_record_paths(const mb_ray_job *j, bool antialiases);

#endif
