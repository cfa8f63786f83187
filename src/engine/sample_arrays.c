/* mb_sample: balls in the caller's arrays, in any number of dimensions and any distance apart.
 *
 * F is a sum, so the balls can be taken a cluster at a time. Each cluster becomes a scene around an
 * origin of its own, where floats tell its balls apart and its tree is quick. A scene that is still
 * too wide for floats, such as that of the strays, gets exact coordinates. Groups are summed one
 * after the other. */
#include "core/arrays.h"
#include "core/element.h"
#include "core/numbers.h"
#include "engine/sample.h"

#include <metaballs/sample.h>
#include <stdlib.h>
#include <string.h>

/* In radii from a cluster's pivot: how far floats keep the accuracy, how far the tree tells balls
 * apart, and how far it holds them at all. */
static const double accurate_radii = 0x1p8, resolved_radii = 0x1p20, representable_radii = 0x1p45;

enum { PIVOTS_TRIED = 8 };

typedef struct sampler {
    const mb_sample_desc *desc;
    mb_scene *scene;
    uint32_t *order; /* of one group's balls that have a radius, cluster after cluster */
    size_t ball_count;
    double work_done, work_in_all; /* in points times balls */
    size_t cluster_size;
} sampler;

typedef struct cluster {
    uint32_t *balls;
    size_t count;
    uint32_t pivot;
} cluster;

static mb_places places_of(const mb_sample_desc *desc, const double *first, size_t count) {
    return (mb_places){{first, (size_t)desc->dims * sizeof(double), MB_FLOAT64}, count, desc->dims};
}

static const double *centre_of(const mb_sample_desc *desc, uint32_t ball) {
    return desc->centres + (size_t)ball * (size_t)desc->dims;
}

static mb_status check_sizes(const mb_sample_desc *desc, mb_error *error) {
    if (desc->ball_count) MB_REQUIRE(error, desc->radii);
    for (size_t i = 0; i < desc->ball_count; i++) {
        if (!(desc->radii[i] >= 0 && desc->radii[i] <= MB_MAX_NUMBER))
            return MB_FAIL(error, MB_ERROR_ARGUMENT, "the radius of ball %zu is not from 0 to %g",
                           i, MB_MAX_NUMBER);
        if (desc->weights && !(fabsf(desc->weights[i]) <= MB_MAX_NUMBER))
            return MB_FAIL(error, MB_ERROR_ARGUMENT,
                           "the weight of ball %zu is not finite or past %g", i, MB_MAX_NUMBER);
    }
    return MB_OK;
}

static bool has_shape(const mb_sample_desc *desc, size_t ball) {
    return desc->shapes && !mb_shape_is_plain(&desc->shapes[ball]);
}

static int group_of(const mb_sample_desc *desc, size_t ball) {
    return desc->groups ? desc->groups[ball] : 0;
}

static mb_status check_shapes_and_groups(const mb_sample_desc *desc, mb_error *error) {
    for (size_t i = 0; i < desc->ball_count; i++) {
        const char *fault = desc->shapes ? mb_shape_fault(&desc->shapes[i]) : NULL;
        if (fault)
            return MB_FAIL(error, MB_ERROR_ARGUMENT, "the %s of ball %zu is out of range", fault,
                           i);
        if (has_shape(desc, i) && (desc->dims < 2 || desc->dims > 3))
            return MB_FAIL(error, MB_ERROR_UNSUPPORTED,
                           "ball %zu has a shape, but shapes have two or three dimensions, not %d",
                           i, desc->dims);
        if (group_of(desc, i) >= MB_MAX_GROUPS)
            return MB_FAIL(error, MB_ERROR_ARGUMENT, "the group of ball %zu is not below %d", i,
                           MB_MAX_GROUPS);
    }
    return MB_OK;
}

static mb_status check_desc(const mb_sample_desc *desc, const float *values, mb_error *error) {
    MB_REQUIRE(error, desc);
    MB_REQUIRE_UNRESERVED(error, desc);
    MB_TRY(mb_field_check(&desc->field, error));
    if (desc->dims < 1 || desc->dims > MB_MAX_DIMS)
        return MB_FAIL(error, desc->dims < 1 ? MB_ERROR_ARGUMENT : MB_ERROR_LIMIT,
                       "points have 1 to %d dimensions, not %d", MB_MAX_DIMS, desc->dims);
    if (desc->field.surface == MB_SURFACE_LIQUID && desc->dims > 3)
        return MB_FAIL(error, MB_ERROR_UNSUPPORTED, "a liquid has at most 3 dimensions");
    if (desc->ball_count > MB_MAX_BALLS)
        return MB_FAIL(error, MB_ERROR_LIMIT, "%zu balls are past the limit of %d",
                       desc->ball_count, MB_MAX_BALLS);
    MB_TRY(check_sizes(desc, error));
    MB_TRY(check_shapes_and_groups(desc, error));
    if (desc->point_count) MB_REQUIRE(error, values);
    const mb_places centres = places_of(desc, desc->centres, desc->ball_count);
    const mb_places points = places_of(desc, desc->points, desc->point_count);
    MB_TRY(mb_check_places("centre", &centres, error));
    return mb_check_places("point", &points, error);
}

static double thickness_of(const mb_sample_desc *desc, uint32_t ball) {
    return desc->shapes ? mb_thickness(&desc->shapes[ball], desc->radii[ball]) : desc->radii[ball];
}

/* On each of the first `dims` axes, in the smaller of their radii. */
static bool lie_within(const mb_sample_desc *desc, uint32_t a, uint32_t b, int dims, double radii) {
    const double most = radii * fmin(thickness_of(desc, a), thickness_of(desc, b));
    for (int axis = 0; axis < dims; axis++)
        if (fabs(centre_of(desc, a)[axis] - centre_of(desc, b)[axis]) > most) return false;
    return true;
}

/* Moves those of the balls that lie near the pivot to the front, and returns them. */
static cluster gather(const mb_sample_desc *desc, uint32_t *balls, size_t count, uint32_t pivot,
                      double radii) {
    cluster near = {balls, 0, pivot};
    for (size_t i = 0; i < count; i++) {
        const uint32_t ball = balls[i];
        if (!lie_within(desc, ball, pivot, MB_MIN(desc->dims, 3), radii)) continue;
        balls[i] = balls[near.count];
        balls[near.count++] = ball;
    }
    return near;
}

/* Each cluster costs a pass over the points, and each ball that the tree cannot tell from its
 * neighbours costs their points a visit. So small clusters are taken together. */
static cluster next_cluster(const sampler *s, uint32_t *balls, size_t count) {
    const size_t enough = MB_MIN(count, 256 + 2 * (size_t)sqrt((double)s->ball_count));
    for (size_t tried = 0; tried < PIVOTS_TRIED; tried++) {
        const uint32_t pivot = balls[(count / 2 + tried * count / PIVOTS_TRIED) % count];
        const cluster near = gather(s->desc, balls, count, pivot, resolved_radii);
        if (near.count >= enough) return near;
    }
    return gather(s->desc, balls, count, balls[count / 2], representable_radii);
}

static mb_coordinates format_for(const mb_sample_desc *desc, const cluster *part) {
    mb_coordinates format = {desc->dims, desc->dims > 3, centre_of(desc, part->pivot)};
    if (desc->field.surface == MB_SURFACE_LIQUID) return format; /* its kernels lie elsewhere */
    for (size_t i = 0; i < part->count && format.parts != MB_EXACT_PARTS; i++)
        if (!lie_within(desc, part->balls[i], part->pivot, desc->dims, accurate_radii))
            format.parts = MB_EXACT_PARTS;
    return format;
}

/* `weights` may be NULL. */
static mb_status set_balls(const sampler *s, const cluster *part, const float *weights,
                           mb_error *error) {
    const mb_sample_desc *desc = s->desc;
    mb_ball *balls = calloc(part->count + 1, sizeof *balls);
    mb_shape *shapes = calloc(desc->shapes ? part->count + 1 : 1, sizeof *shapes);
    for (size_t i = 0; balls && shapes && i < part->count; i++) {
        const uint32_t ball = part->balls[i];
        memcpy(balls[i].position, centre_of(desc, ball),
               (size_t)MB_MIN(desc->dims, 3) * sizeof(double));
        balls[i].radius = desc->radii[ball];
        balls[i].weight = weights ? weights[ball] : 1;
        if (desc->shapes) shapes[i] = desc->shapes[ball];
    }
    mb_status status = balls && shapes ? MB_OK : MB_FAIL_MEMORY(error);
    if (status == MB_OK) {
        mb_ball_arrays arrays = mb_arrays_of_balls(balls, part->count);
        arrays.shapes = desc->shapes ? shapes : NULL;
        arrays.shape_stride = sizeof *shapes;
        status = mb_scene_set_arrays(s->scene, &arrays, error);
    }
    free(shapes);
    free(balls);
    return status;
}

/* It keeps only as many balls as the device can bind the coordinates of. */
static mb_status load_cluster(const sampler *s, cluster *part, const float *weights,
                              mb_error *error) {
    mb_scene *scene = s->scene;
    const mb_coordinates format = format_for(s->desc, part);
    const size_t texels = mb_coordinate_texels(&format);
    part->count =
        MB_MIN(part->count, (mb_binding_limit(scene->gpu, MB_VEC4) - 1) / MB_MAX(texels, 1));
    MB_TRY(set_balls(s, part, weights, error));
    MB_TRY(mb_buffer_reserve(scene->gpu, &scene->staging,
                             part->count * texels * sizeof(mb_texel_bits), MB_MEMORY_HOST, error));
    mb_texel_bits *staged = scene->staging.mapped;
    for (size_t i = 0; i < part->count; i++)
        mb_write_coordinates(&format, centre_of(s->desc, part->balls[i]), staged[i * texels]);
    return mb_scene_index_for_samples(scene, &format, error);
}

static bool report(void *user, size_t points_done) {
    const sampler *s = user;
    const double done = s->work_done + (double)s->cluster_size * (double)points_done;
    return !s->desc->progress || s->desc->progress(s->desc->user, done / s->work_in_all);
}

static mb_status sum_at(sampler *s, const float *weights, const double *points, size_t count,
                        float *values, mb_error *error) {
    if (count == 0) return MB_OK;
    memset(values, 0, count * sizeof *values);
    const mb_sampling sampling = {.points = places_of(s->desc, points, count),
                                  .adds = true,
                                  .values = values,
                                  .progress = report,
                                  .user = s};
    for (size_t first = 0; first < s->ball_count;) {
        cluster part = next_cluster(s, s->order + first, s->ball_count - first);
        MB_TRY(load_cluster(s, &part, weights, error));
        s->cluster_size = part.count;
        MB_TRY(mb_scene_take_samples(s->scene, &sampling, error));
        s->work_done += (double)part.count * (double)count;
        first += part.count;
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
    mb_status status = sum_at(s, NULL, desc->centres, desc->ball_count, weights, error);
    for (size_t i = 0; i < desc->ball_count; i++)
        if (weights[i] > 0) weights[i] = (desc->weights ? desc->weights[i] : 1) / weights[i];
    if (status == MB_OK)
        status = sum_at(s, weights, desc->points, desc->point_count, values, error);
    free(weights);
    return status;
}

static mb_status sum_group(sampler *s, float *values, mb_error *error) {
    const mb_sample_desc *desc = s->desc;
    if (desc->field.like == MB_LIKE_SPLASHSURF) return sum_like_splashsurf(s, values, error);
    MB_TRY(mb_scene_set_field(s->scene, &desc->field, error));
    return sum_at(s, desc->weights, desc->points, desc->point_count, values, error);
}

static void choose_group(sampler *s, int group) {
    s->ball_count = 0;
    for (uint32_t ball = 0; ball < s->desc->ball_count; ball++)
        if (s->desc->radii[ball] > 0 && group_of(s->desc, ball) == group)
            s->order[s->ball_count++] = ball;
}

static mb_status keep_greater(sampler *s, float *values, mb_error *error) {
    float *own = malloc((s->desc->point_count + 1) * sizeof *own);
    if (!own) return MB_FAIL_MEMORY(error);
    const mb_status status = sum_group(s, own, error);
    for (size_t i = 0; status == MB_OK && i < s->desc->point_count; i++)
        values[i] = fmaxf(values[i], own[i]);
    free(own);
    return status;
}

static mb_status find_greatest(sampler *s, float *values, mb_error *error) {
    bool is_first = true;
    for (int group = 0; group < (s->desc->groups ? MB_MAX_GROUPS : 1); group++) {
        choose_group(s, group);
        if (s->ball_count == 0) continue;
        MB_TRY(is_first ? sum_group(s, values, error) : keep_greater(s, values, error));
        is_first = false;
    }
    return is_first ? sum_group(s, values, error) : MB_OK;
}

mb_status mb_sample(mb_context *context, const mb_sample_desc *desc, float *values,
                    mb_error *error) {
    MB_REQUIRE(error, context);
    MB_TRY(check_desc(desc, values, error));
    const size_t points =
        desc->point_count + (desc->field.like == MB_LIKE_SPLASHSURF ? desc->ball_count : 0);
    sampler s = {.desc = desc,
                 .order = malloc((desc->ball_count + 1) * sizeof *s.order),
                 .work_in_all = (double)points * (double)desc->ball_count};
    if (!s.order) return MB_FAIL_MEMORY(error);
    mb_status status = mb_scene_create(context, NULL, 0, &s.scene, error);
    if (status == MB_OK) status = find_greatest(&s, values, error);
    mb_scene_destroy(s.scene);
    free(s.order);
    return status;
}
