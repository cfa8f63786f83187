#include "passes/field/sample.h"

#include "core/numbers.h"
#include "field/tree.h"
#include "layout.h"

#include "sample.comp.h"

static uint32_t axis_texels(const mb_coordinates *format) {
    return format->parts ? mb_divide_up((uint32_t)format->dims, 4) : 0;
}

size_t mb_coordinate_texels(const mb_coordinates *format) {
    return (size_t)axis_texels(format) * (size_t)format->parts;
}

void mb_write_coordinates(const mb_coordinates *format, const double *place, float *texels) {
    const size_t axes = (size_t)4 * axis_texels(format);
    for (size_t axis = 0; axis < axes; axis++) {
        double rest = 0;
        if (axis < (size_t)format->dims)
            rest = place[axis] - (format->parts == MB_EXACT_PARTS ? 0 : format->origin[axis]);
        for (size_t part = 0; part < (size_t)format->parts; part++) {
            texels[part * axes + axis] = (float)rest;
            rest = mb_float_remainder(rest);
        }
    }
}

void mb_sample_pass_record_index(mb_batch *batch, mb_sample_pass *pass, mb_sort *sort,
                                 const mb_balls *balls, const mb_buffer *staging) {
    const VkDeviceSize bytes = mb_coordinate_texels(&pass->format) * sizeof(vec4) * balls->count;
    mb_batch_reserve(batch, &pass->ball_coordinates, bytes + sizeof(vec4));
    mb_batch_copy(batch, staging, &pass->ball_coordinates, (VkBufferCopy){.size = bytes});
    pass->tree.parts_groups = pass->tree.may_thin = true;
    mb_tree_record(batch, &pass->tree, sort, balls);
}

void mb_sample_pass_record(mb_batch *batch, mb_sample_pass *pass, const mb_balls *balls,
                           const mb_sample_points *points) {
    const mb_coordinates *format = &pass->format;
    const VkDeviceSize point_bytes = (mb_coordinate_texels(format) + 1) * sizeof(vec4);
    mb_batch_reserve(batch, &pass->points, point_bytes * MB_SAMPLE_BATCH);
    mb_batch_reserve(batch, &pass->sums, sizeof(mb_point_sum) * MB_SAMPLE_BATCH);
    mb_rounds_start(batch, &pass->rounds, 1);
    mb_batch_copy(batch, points->staging, &pass->points,
                  (VkBufferCopy){.size = point_bytes * points->count});
    const SamplePush push = {.points = (int)points->count,
                             .count = mb_tree_leaf_count(balls),
                             .top_level = mb_tree_top_level(balls),
                             .scale = (float)mb_tree_scale(balls),
                             .group = points->group};
    const mb_dispatch dispatch =
        MB_DISPATCH(sample, MB_WALK_INPUTS(&pass->tree, balls), .AXIS_TEXELS = axis_texels(format),
                    .PARTS = MB_MAX(format->parts, 1), .HAS_FURTHER_AXES = format->dims > 3,
                    .WANTS_GRADIENT = points->wants_gradient, .points = &pass->points,
                    .ball_coordinates = &pass->ball_coordinates, .sums = &pass->sums,
                    .round_requests = &pass->rounds.requests, .push = push,
                    .groups = mb_divide_up(points->count, GROUP_SIZE));
    /* A walk over a small tree always ends in its first round. */
    const uint32_t most = balls->count < SAMPLE_WORK / 4 ? 1 : UINT32_MAX;
    mb_rounds_record(batch, &pass->rounds,
                     &(mb_round_plan){&dispatch, &dispatch, &dispatch, .most = most});
    mb_batch_copy(batch, &pass->sums, points->staging,
                  (VkBufferCopy){.size = sizeof(mb_point_sum) * points->count});
}

void mb_sample_pass_release(mb_gpu *gpu, mb_sample_pass *pass) {
    mb_buffer *buffers[] = {&pass->ball_coordinates, &pass->points, &pass->sums};
    for (size_t i = 0; i < MB_LENGTH(buffers); i++) mb_buffer_release(gpu, buffers[i]);
    mb_rounds_release(gpu, &pass->rounds);
    mb_tree_release(gpu, &pass->tree);
}
