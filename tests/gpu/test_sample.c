/* mb_sample against the double-precision sum. */
#include "core/numbers.h"
#include "gpu/fixture.h"
#include "reference/field.h"

#include <metaballs/sample.h>
#include <string.h>

enum { MAX_BALLS = 70000, MAX_POINTS = 40000 };

static double centres[MAX_BALLS * 4], points[MAX_POINTS * 2];
static float radii[MAX_BALLS], weights[MAX_BALLS], values[MAX_POINTS];

/* Far from the origin. Each point lies near a ball, and the first on one. */
static mb_sample_desc random_desc(mb_field field, int dims, size_t balls, size_t point_count,
                                  double side) {
    uint64_t seed = balls + (uint64_t)dims;
    const size_t stride = (size_t)dims;
    for (size_t i = 0; i < balls * stride; i++) centres[i] = 5e6 + random_between(&seed, 0, side);
    for (size_t i = 0; i < balls; i++) {
        radii[i] = field.like == MB_LIKE_SPLASHSURF ? 0.5F : (float)random_between(&seed, 0.3, 2);
        weights[i] = field.like == MB_LIKE_SPLASHSURF ? 1 : (float)random_between(&seed, -1, 2);
    }
    for (size_t i = 0; i < point_count * stride; i++)
        points[i] = centres[i % (balls * stride)] +
                    (i < stride ? 0 : random_between(&seed, -2, 2) / sqrt(dims));
    return (mb_sample_desc){field,   dims,        balls,  centres, radii,
                            weights, point_count, points, NULL,    NULL};
}

static reference_sum sum_at(const mb_sample_desc *desc, const float *ball_weights,
                            const double *point) {
    reference_sum sum = {0, 0};
    for (size_t i = 0; i < desc->ball_count; i++) {
        double distance2 = 0;
        for (int axis = 0; axis < desc->dims; axis++)
            distance2 += pow(point[axis] - centres[i * (size_t)desc->dims + (size_t)axis], 2);
        const double term =
            reference_term(&desc->field, sqrt(distance2), radii[i], ball_weights[i]);
        sum.value += term;
        sum.magnitude += fabs(term);
    }
    return sum;
}

static void check_samples(void **state, const mb_sample_desc *desc) {
    static float effective[MAX_BALLS];
    const test_device *device = *state;
    const size_t dims = (size_t)desc->dims;
    assert_ok(mb_sample(device->context, desc, values, &error));
    memcpy(effective, weights, sizeof weights);
    for (size_t i = 0; i < desc->ball_count && desc->field.like == MB_LIKE_SPLASHSURF; i++)
        effective[i] = (float)(1 / sum_at(desc, weights, centres + i * dims).value);
    size_t nonzero = 0;
    for (size_t i = 0; i < desc->point_count; i++) {
        const reference_sum sum = sum_at(desc, effective, points + i * dims);
        if (!(reference_miss(&desc->field, sum, values[i]) <= 1))
            fail_msg("kernel %d in %zu dimensions: point %zu gives %g, not %g", desc->field.kernel,
                     dims, i, (double)values[i], sum.value);
        nonzero += sum.value != 0;
    }
    assert_true(nonzero > desc->point_count / 2);
}

static void every_kernel_in_some_dimension(void **state) {
    static const int dims[MB_KERNEL_COUNT] = {7, 1, 2, 3, 4, 8, 13, 16};
    static const float table[] = {2, 1, 0.2F, 0};
    for (int kernel = 0; kernel < MB_KERNEL_COUNT; kernel++) {
        const mb_field field = {.kernel = (mb_kernel)kernel,
                                .threshold = 0.7,
                                .reach = 2.2,
                                .sharpness = 2,
                                .table = table,
                                .table_count = MB_LENGTH(table)};
        const mb_sample_desc desc = random_desc(field, dims[kernel], 301, 203, 24.0 / dims[kernel]);
        check_samples(state, &desc);
    }
}

static void other_tools_numbers(void **state) {
    for (int like = MB_LIKE_BLENDER; like < MB_LIKE_COUNT; like++) {
        const mb_sample_desc desc =
            random_desc(mb_field_like((mb_like)like), like + 1, 300, 200, 5);
        check_samples(state, &desc);
    }
}

static void many_balls_at_a_point_and_many_points(void **state) {
    mb_field field = mb_field_default();
    mb_sample_desc desc = random_desc(field, 4, MAX_BALLS, 9, 1);
    /* They differ on the fourth axis alone. */
    for (size_t i = 0; i < (size_t)MAX_BALLS * 4; i++)
        if (i % 4 < 3) centres[i] = 5e6;
    for (size_t i = 0; i < MAX_BALLS; i++) radii[i] = 1;
    for (size_t i = 0; i < MAX_BALLS; i++) weights[i] = 1e-4F;
    check_samples(state, &desc);
    desc = random_desc(field, 2, 10, MAX_POINTS, 5);
    check_samples(state, &desc);
    field.kernel = MB_KERNEL_INVERSE_SQUARE;
    desc = random_desc(field, 3, 20000, 100, 500);
    check_samples(state, &desc);
}

static bool cancel(void *user, double fraction) {
    (void)user;
    return fraction < 0;
}

static void bad_input_is_named_and_no_balls_give_zero(void **state) {
    mb_context *context = ((test_device *)*state)->context;
    mb_error failure;
    mb_sample_desc desc = random_desc(mb_field_default(), 2, 5, 4, 3);
    desc.progress = cancel;
    assert_int_equal(mb_sample(context, &desc, values, NULL), MB_ERROR_CANCELLED);
    desc.progress = NULL;
    desc.dims = 17;
    assert_int_equal(mb_sample(context, &desc, values, NULL), MB_ERROR_LIMIT);
    desc.dims = 2;
    radii[2] = -1;
    assert_int_equal(mb_sample(context, &desc, values, &failure), MB_ERROR_ARGUMENT);
    assert_non_null(strstr(failure.message, "ball 2"));
    desc.ball_count = 0;
    values[3] = 1;
    assert_ok(mb_sample(context, &desc, values, &error));
    assert_true(values[3] == 0);
    points[7] = NAN;
    assert_int_equal(mb_sample(context, &desc, values, &failure), MB_ERROR_ARGUMENT);
    assert_non_null(strstr(failure.message, "point 3"));
}

int main(void) {
    const struct CMUnitTest tests[] = {device_test(every_kernel_in_some_dimension),
                                       device_test(other_tools_numbers),
                                       device_test(many_balls_at_a_point_and_many_points),
                                       device_test(bad_input_is_named_and_no_balls_give_zero)};
    return run_device_tests(tests);
}
