/* Glass and metal: marks pixels, lists them, and follows their rays. */
#include "passes/field/scan.h"
#include "passes/rays/job.h"
#include "passes/rays/scenery.h"

#include "list_paths.comp.h"
#include "mark_paths.comp.h"
#include "trace_paths.comp.h"

/* The light's samples have been used by now, so their buffer takes the marks. */
static void record_list(const mb_ray_job *j, bool antialiases) {
    mb_ray_pass *pass = j->pass;
    mb_batch_reserve(j->batch, &pass->path_list, ((VkDeviceSize)traced_pixels(j) + 1) * 4);
    mb_batch_dispatch(j->batch,
                      MB_DISPATCH(mark_paths, .ANTIALIASES = antialiases, .STYLES = j->styles,
                                  PIXEL_INPUTS(j), .pixels = j->canvas->pixels,
                                  .jobs = &pass->edges, .marks = &pass->samples));
    mb_scan_record(j->batch, &pass->scan, &pass->edges, traced_pixels(j) + 1);
    mb_batch_dispatch(j->batch,
                      MB_DISPATCH(list_paths, .frame_block = &pass->frame,
                                  .jobs_before = &pass->edges, .path_list = &pass->path_list,
                                  .groups = mb_divide_up(traced_pixels(j), GROUP_SIZE)));
}

void mb_ray_record_paths(const mb_ray_job *j, bool antialiases) {
    mb_ray_pass *pass = j->pass;
    const VkDeviceSize groups =
        mb_divide_up(traced_pixels(j), (uint64_t)GROUP_SIZE * tuning_of(j)->rays.path_pixels);
    mb_batch_reserve(j->batch, &pass->path_states, groups * GROUP_SIZE * PATH_STATE_TEXELS * 16);
    record_list(j, antialiases);
    const mb_dispatch dispatch = MB_DISPATCH(
        trace_paths, PACKET_INPUTS(j), .MAX_RAYS = 1, .RAYS_A_PASS = 1, LIGHT_INPUTS(j),
        SCENERY_INPUTS(j), .hits = &pass->hits, .lights = &pass->lights,
        .path_list = &pass->path_list, .marks = &pass->samples, .path_states = &pass->path_states,
        .pixels = j->canvas->pixels, .push = mb_ray_push(j, RAYS_FROM_CAMERA, 1), .groups = 1);
    mb_ray_record_rounds(j, dispatch, tuning_of(j)->rays.path_rounds);
    mb_batch_mark(j->batch, antialiases ? "antialias" : "paths");
}
