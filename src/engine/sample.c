/* Makes a scene of the balls' first three axes, and sums the field at the points, batch by batch.
 */
#include "passes/field/sample.h"

#include "core/numbers.h"
#include "engine/work.h"

#include <metaballs/sample.h>
#include <stdlib.h>
#include <string.h>

enum { BATCH_POINTS = 1 << 15 };
static const double farthest = 1e18, largest_value = 1e30; /* floats hold their sums */

typedef struct sampler {
    const mb_sample_desc *desc;
    mb_scene *scene;
    mb_sample_pass pass;
    double origin[MB_MAX_DIMS];
    double *totals;
    uint32_t batch_points;
    bool resumes;
    double work_done, work_in_all; /* in points */
} sampler;

static mb_status check_places(const char *name, const double *places, size_t count, int dims,
                              mb_error *error) {
    if (count && !places) return MB_FAIL(error, MB_ERROR_ARGUMENT, "the %ss are NULL", name);
    for (size_t i = 0; i < count * (size_t)dims; i++)
        if (!(fabs(places[i]) <= MB_MAX_NUMBER))
            return MB_FAIL(error, MB_ERROR_ARGUMENT, "%s %zu is not finite or past %g", name,
                           i / (size_t)dims, MB_MAX_NUMBER);
    return MB_OK;
}

static mb_status check_desc(const mb_sample_desc *desc, const float *values, mb_error *error) {
    MB_REQUIRE(error, desc);
    MB_TRY(mb_field_check(&desc->field, error));
    if (desc->dims < 1 || desc->dims > MB_MAX_DIMS)
        return MB_FAIL(error, desc->dims < 1 ? MB_ERROR_ARGUMENT : MB_ERROR_LIMIT,
                       "points have 1 to %d dimensions, not %d", MB_MAX_DIMS, desc->dims);
    if (desc->ball_count > MB_MAX_BALLS)
        return MB_FAIL(error, MB_ERROR_LIMIT, "%zu balls are past the limit of %d",
                       desc->ball_count, MB_MAX_BALLS);
    if (desc->ball_count) MB_REQUIRE(error, desc->radii);
    if (desc->point_count) MB_REQUIRE(error, values);
    MB_TRY(check_places("centre", desc->centres, desc->ball_count, desc->dims, error));
    return check_places("point", desc->points, desc->point_count, desc->dims, error);
}

static void find_origin(sampler *s) {
    const mb_sample_desc *desc = s->desc;
    const size_t dims = (size_t)desc->dims;
    for (size_t axis = 0; axis < dims && desc->ball_count; axis++) {
        double low = INFINITY;
        double high = -INFINITY;
        for (size_t i = 0; i < desc->ball_count; i++) {
            low = MB_MIN(low, desc->centres[i * dims + axis]);
            high = MB_MAX(high, desc->centres[i * dims + axis]);
        }
        s->origin[axis] = axis < 3 ? s->scene->balls.origin[axis] : (low + high) / 2;
    }
}

/* Writes the axes from `first_axis` on into the staging buffer, `texels` texels a place. The fourth
 * float of a texel that starts at axis 0 stays empty. */
static void stage(const sampler *s, const double *places, size_t count, int first_axis,
                  uint32_t texels) {
    const int dims = s->desc->dims;
    const double scale = mb_tree_scale(&s->scene->balls);
    float *floats = s->scene->staging.mapped;
    memset(floats, 0, count * texels * sizeof(mb_texel_bits));
    for (size_t i = 0; i < count; i++, places += dims, floats += (size_t)4 * texels)
        for (int axis = first_axis; axis < dims; axis++) {
            const double scaled = (places[axis] - s->origin[axis]) * scale;
            floats[axis - first_axis + (first_axis == 0 && axis >= 3)] =
                (float)MB_CLAMP(scaled, -farthest, farthest);
        }
}

static void record_tree(mb_batch *batch, const void *job) {
    sampler *s = *(sampler *const *)job;
    mb_scene *scene = s->scene;
    const VkDeviceSize further = sizeof(mb_texel_bits) * s->pass.further_texels;
    mb_batch_reserve(batch, &s->pass.ball_further,
                     further * scene->balls.count + sizeof(mb_texel_bits[4]));
    mb_batch_reserve(batch, &s->pass.points, (further + sizeof(mb_texel_bits)) * BATCH_POINTS);
    mb_batch_reserve(batch, &s->pass.sums, sizeof(mb_partial_sum) * BATCH_POINTS);
    mb_batch_copy(batch, &scene->staging, &s->pass.ball_further,
                  (VkBufferCopy){.size = further * scene->balls.count});
    mb_tree_record(batch, &scene->ray_pass.tree, &scene->sort, &scene->balls);
}

/* `weights` may be NULL. */
static mb_status load_balls(sampler *s, const float *weights, mb_error *error) {
    const mb_sample_desc *desc = s->desc;
    const size_t dims = (size_t)desc->dims;
    mb_ball *balls = calloc(desc->ball_count + 1, sizeof *balls);
    if (!balls) return MB_FAIL_MEMORY(error);
    for (size_t i = 0; i < desc->ball_count; i++) {
        memcpy(balls[i].position, desc->centres + i * dims, MB_MIN(dims, 3) * sizeof(double));
        balls[i].radius = desc->radii[i];
        balls[i].weight = weights ? weights[i] : 1;
    }
    const mb_status status = mb_scene_set_balls(s->scene, balls, desc->ball_count, error);
    free(balls);
    MB_TRY(status);

    find_origin(s);
    const size_t texels =
        MB_MAX(desc->ball_count, BATCH_POINTS) * s->pass.further_texels + BATCH_POINTS;
    MB_TRY(mb_buffer_reserve(s->scene->gpu, &s->scene->staging, texels * sizeof(mb_texel_bits),
                             MB_MEMORY_HOST, error));
    stage(s, desc->centres, desc->ball_count, 3, s->pass.further_texels);
    return mb_work_run(&(mb_work){.scene = s->scene, .recorder = record_tree, .job = &s}, NULL,
                       error);
}

static void record_round(mb_batch *batch, const void *job) {
    const sampler *s = job;
    const VkDeviceSize bytes = s->batch_points * sizeof(mb_texel_bits);
    if (!s->resumes)
        mb_batch_copy(batch, &s->scene->staging, &s->pass.points,
                      (VkBufferCopy){.size = bytes * (s->pass.further_texels + 1)});
    mb_sample_pass_record(batch, &s->pass, s->batch_points, s->resumes);
    mb_batch_copy(batch, &s->pass.sums, &s->scene->staging, (VkBufferCopy){.size = bytes});
}

static mb_status sum_batch(sampler *s, const double *points, float *values, mb_error *error) {
    const mb_sample_desc *desc = s->desc;
    stage(s, points, s->batch_points, 0, s->pass.further_texels + 1);
    memset(s->totals, 0, s->batch_points * sizeof *s->totals);
    s->resumes = false;
    do {
        if (desc->progress && !desc->progress(desc->user, s->work_done / s->work_in_all))
            return MB_FAIL(error, MB_ERROR_CANCELLED, "cancelled");
        MB_TRY(mb_gpu_run(s->scene->gpu, record_round, s, NULL, error));
        const mb_partial_sum *sums = s->scene->staging.mapped;
        s->resumes = false;
        for (uint32_t i = 0; i < s->batch_points; i++) {
            s->totals[i] += MB_CLAMP(sums[i].sum, -largest_value, largest_value);
            s->resumes |= sums[i].level >= 0;
        }
    } while (s->resumes);
    for (uint32_t i = 0; i < s->batch_points; i++)
        values[i] =
            (float)MB_CLAMP(s->totals[i] * desc->field.threshold, -largest_value, largest_value);
    s->work_done += s->batch_points;
    return MB_OK;
}

static mb_status sum_at(sampler *s, const float *weights, const double *points, size_t count,
                        float *values, mb_error *error) {
    MB_TRY(load_balls(s, weights, error));
    for (size_t first = 0; first < count; first += BATCH_POINTS) {
        s->batch_points = (uint32_t)MB_MIN(count - first, BATCH_POINTS);
        MB_TRY(sum_batch(s, points + first * (size_t)s->desc->dims, values + first, error));
    }
    return MB_OK;
}

/* A ball's density is the plain splines' sum at its centre, in all the dimensions. Their scale
 * cancels. */
static mb_status sum_like_splashsurf(sampler *s, float *values, mb_error *error) {
    const mb_sample_desc *desc = s->desc;
    mb_field splines = desc->field;
    splines.like = MB_LIKE_NONE;
    splines.kernel = MB_KERNEL_SPLINE;
    MB_TRY(mb_scene_set_field(s->scene, &splines, error));
    float *weights = calloc(desc->ball_count + 1, sizeof *weights);
    if (!weights) return MB_FAIL_MEMORY(error);
    s->work_in_all += (double)desc->ball_count;
    mb_status status = sum_at(s, NULL, desc->centres, desc->ball_count, weights, error);
    for (size_t i = 0; i < desc->ball_count; i++)
        if (weights[i] > 0) weights[i] = (desc->weights ? desc->weights[i] : 1) / weights[i];
    if (status == MB_OK)
        status = sum_at(s, weights, desc->points, desc->point_count, values, error);
    free(weights);
    return status;
}

static mb_status sum(sampler *s, float *values, mb_error *error) {
    const mb_sample_desc *desc = s->desc;
    s->scene->ray_pass.tree.keeps_indices = desc->dims > 3;
    s->pass = (mb_sample_pass){.balls = &s->scene->balls,
                               .tree = &s->scene->ray_pass.tree,
                               .further_texels = (uint32_t)desc->dims / 4};
    if (desc->field.like == MB_LIKE_SPLASHSURF) return sum_like_splashsurf(s, values, error);
    MB_TRY(mb_scene_set_field(s->scene, &desc->field, error));
    return sum_at(s, desc->weights, desc->points, desc->point_count, values, error);
}

mb_status mb_sample(mb_context *context, const mb_sample_desc *desc, float *values,
                    mb_error *error) {
    MB_REQUIRE(error, context);
    MB_TRY(check_desc(desc, values, error));
    sampler s = {.desc = desc,
                 .totals = malloc(BATCH_POINTS * sizeof *s.totals),
                 .work_in_all = (double)desc->point_count};
    if (!s.totals) return MB_FAIL_MEMORY(error);
    mb_status status = mb_scene_create(context, NULL, 0, &s.scene, error);
    if (status == MB_OK) status = sum(&s, values, error);
    mb_buffer *buffers[] = {&s.pass.ball_further, &s.pass.points, &s.pass.sums};
    for (size_t i = 0; i < MB_LENGTH(buffers); i++) mb_buffer_release(&context->gpu, buffers[i]);
    mb_scene_destroy(s.scene);
    free(s.totals);
    return status;
}
