/* Sums a scene's field at points, batch by batch. */
#include "engine/sample.h"

#include "core/arrays.h"
#include "core/numbers.h"
#include "engine/work.h"

#include <metaballs/sample.h>

static const double farthest = 1e18, largest_value = 1e30; /* floats hold their sums */

mb_status mb_check_places(const char *name, const mb_places *places, mb_error *error) {
    if (places->count && !places->array.first)
        return MB_FAIL(error, MB_ERROR_ARGUMENT, "the %ss are NULL", name);
    for (size_t i = 0; i < places->count; i++)
        for (int axis = 0; axis < places->dims; axis++)
            if (!(fabs(mb_array_get(&places->array, i, axis, 0)) <= MB_MAX_NUMBER))
                return MB_FAIL(error, MB_ERROR_ARGUMENT, "%s %zu is not finite or past %g", name, i,
                               MB_MAX_NUMBER);
    return MB_OK;
}

static void record_index(mb_batch *batch, const void *job) {
    mb_scene *scene = *(mb_scene *const *)job;
    mb_sample_pass_record_index(batch, &scene->sample_pass, &scene->sort, &scene->balls,
                                &scene->staging);
}

mb_status mb_scene_index_for_samples(mb_scene *scene, const mb_coordinates *format,
                                     mb_error *error) {
    scene->sample_pass.format = *format;
    scene->sample_pass.tree.keeps_indices = format->parts > 0;
    const mb_work work = {.scene = scene, .recorder = record_index, .job = &scene};
    const mb_status status = mb_work_run(&work, NULL, error);
    scene->sampled_revision = status == MB_OK ? scene->balls.revision : 0;
    return status;
}

static void stage_points(const mb_scene *scene, const mb_places *points, size_t first,
                         size_t count) {
    const mb_coordinates *format = &scene->sample_pass.format;
    const double scale = mb_tree_scale(&scene->balls);
    mb_texel_bits *texels = scene->staging.mapped;
    for (size_t i = 0; i < count; i++, texels += 1 + mb_coordinate_texels(format)) {
        double point[MB_MAX_DIMS] = {0};
        for (int axis = 0; axis < points->dims; axis++)
            point[axis] = mb_array_get(&points->array, first + i, axis, 0);
        texels[0][3] = 0;
        for (int axis = 0; axis < 3; axis++) {
            const double scaled = (point[axis] - scene->balls.origin[axis]) * scale;
            texels[0][axis] = (float)MB_CLAMP(scaled, -farthest, farthest);
        }
        mb_write_coordinates(format, point, texels[1]);
    }
}

typedef struct batch_job {
    mb_scene *scene;
    mb_sample_points points;
    const mb_sampling *sampling;
    size_t first;
    mb_progress *progress;
} batch_job;

static bool report(void *user, double done) {
    const batch_job *job = user;
    const mb_sampling *sampling = job->sampling;
    return !sampling->progress ||
           sampling->progress(sampling->user, job->first + (size_t)(done * job->points.count));
}

static void record_batch(mb_batch *batch, const void *pointer) {
    const batch_job *job = pointer;
    batch->progress = job->progress;
    mb_batch_stage(batch, 1);
    mb_sample_pass_record(batch, &job->scene->sample_pass, &job->scene->balls, &job->points);
}

static float bounded(double value) {
    return (float)MB_CLAMP(value, -largest_value, largest_value);
}

static void take_sums(const mb_scene *scene, const mb_sampling *sampling, size_t first,
                      size_t count) {
    const mb_point_sum *sums = scene->staging.mapped;
    const double threshold = scene->balls.falloff.threshold;
    const double slope_unit = threshold * mb_tree_scale(&scene->balls);
    for (size_t i = 0; i < count; i++) {
        float *value = &sampling->values[first + i];
        const double sum = sums[i].value * threshold;
        if (!sampling->adds && sum <= *value) continue;
        *value = bounded(sampling->adds ? *value + sum : sum);
        for (size_t axis = 0; sampling->gradients && axis < 3; axis++)
            sampling->gradients[3 * (first + i) + axis] =
                bounded(sums[i].gradient[axis] * slope_unit);
    }
}

mb_status mb_scene_take_samples(mb_scene *scene, const mb_sampling *sampling, mb_error *error) {
    const size_t point_bytes =
        (1 + mb_coordinate_texels(&scene->sample_pass.format)) * sizeof(mb_texel_bits);
    MB_TRY(mb_buffer_reserve(scene->gpu, &scene->staging,
                             MB_MAX(point_bytes, sizeof(mb_point_sum)) * MB_SAMPLE_BATCH,
                             MB_MEMORY_HOST, error));
    for (size_t first = 0; first < sampling->points.count; first += MB_SAMPLE_BATCH) {
        const uint32_t count = (uint32_t)MB_MIN(sampling->points.count - first, MB_SAMPLE_BATCH);
        mb_progress progress = {.report = report, .share = 1};
        batch_job job = {scene,
                         {&scene->staging, count, sampling->gradients, sampling->group},
                         sampling,
                         first,
                         &progress};
        progress.user = &job;
        if (!report(&job, 0)) return MB_FAIL(error, MB_ERROR_CANCELLED, "cancelled");
        stage_points(scene, &sampling->points, first, count);
        MB_TRY(mb_work_run(&(mb_work){.scene = scene, .recorder = record_batch, .job = &job}, NULL,
                           error));
        take_sums(scene, sampling, first, count);
    }
    return MB_OK;
}

mb_status mb_scene_sample(mb_scene *scene, const mb_array *points, size_t count, float *values,
                          float *gradients, mb_error *error) {
    MB_REQUIRE(error, scene);
    if (count == 0) return MB_OK;
    MB_REQUIRE(error, values);
    MB_REQUIRE(error, points);
    if (points->type != MB_FLOAT32 && points->type != MB_FLOAT64)
        return MB_FAIL(error, MB_ERROR_ARGUMENT, "the points' type is not an mb_number");
    mb_sampling sampling = {
        .points = {*points, count, 3}, .values = values, .gradients = gradients};
    MB_TRY(mb_check_places("point", &sampling.points, error));
    /* A host's balls may have changed at any time. */
    if (scene->sampled_revision != scene->balls.revision || scene->host_buffer.handle)
        MB_TRY(mb_scene_index_for_samples(scene, &(mb_coordinates){.dims = 3}, error));
    for (size_t i = 0; i < count; i++) values[i] = -INFINITY;
    bool is_empty = true;
    for (int group = 0; group < MB_MAX_GROUPS; group++) {
        if (scene->balls.traits.group_counts[group] == 0) continue;
        is_empty = false;
        sampling.group = group;
        MB_TRY(mb_scene_take_samples(scene, &sampling, error));
    }
    return is_empty ? mb_scene_take_samples(scene, &sampling, error) : MB_OK;
}
