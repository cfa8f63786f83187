/* mb_sample and mb_scene_sample against the double-precision sum. */
#include "core/numbers.h"
#include "gpu/faults.h"
#include "gpu/host.h"
#include "gpu/pictures.h"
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
    return (mb_sample_desc){.field = field,
                            .dims = dims,
                            .ball_count = balls,
                            .centres = centres,
                            .radii = radii,
                            .weights = weights,
                            .point_count = point_count,
                            .points = points};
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

/* Moves a run of the balls up to 1e12 away, and scales their radii. */
static void move_away(const mb_sample_desc *desc, size_t first, size_t count, uint64_t *seed) {
    const size_t dims = (size_t)desc->dims;
    const double distance = pow(10, random_between(seed, 2, 12));
    const float growth = count == 1 ? (float)pow(10, random_between(seed, -2, 6)) : 1;
    for (size_t axis = 0; axis < dims; axis++) {
        const double shift = random_between(seed, -distance, distance);
        for (size_t i = first; i < first + count; i++) centres[i * dims + axis] += shift;
    }
    for (size_t i = first; i < first + count; i++) radii[i] *= growth;
}

static void far_clusters_and_strays_are_exact(void **state) {
    enum { POINTS = 150 };
    static const size_t sizes[] = {1, 1, 1, 1, 2, 2, 5, 40, 600, 700};
    static const int all_dims[] = {3, 3, 1, 2, 4, 5, 3, 16, 2, 6};
    for (uint64_t turn = 0; turn < MB_LENGTH(all_dims); turn++) {
        uint64_t seed = turn;
        const size_t dims = (size_t)all_dims[turn];
        const mb_field field = field_with((mb_kernel)(turn % MB_KERNEL_COUNT));
        const mb_sample_desc desc =
            random_desc(field, (int)dims, 2000, POINTS, 60.0 / (double)dims);
        size_t near[POINTS];
        for (size_t i = 0; i < POINTS; i++) near[i] = i < 20 ? i : i * 13;
        for (size_t i = 0, first = 0; i < MB_LENGTH(sizes); first += sizes[i++])
            move_away(&desc, first, sizes[i], &seed);
        for (size_t i = 0; i < POINTS * dims; i++)
            points[i] =
                centres[near[i / dims] * dims + i % dims] +
                radii[near[i / dims]] * random_between(&seed, -1.4, 1.4) / sqrt((double)dims);
        points[30 * dims] = -MB_MAX_NUMBER;
        check_samples(state, &desc);
    }
}

enum { SCENE_BALLS = 1500, PROBES = 100 };

static mb_ball scene_balls[SCENE_BALLS], probes[PROBES];
static const mb_array probe_array = {probes, sizeof *probes, MB_FLOAT64};
static float gradients[PROBES][3];

static void scatter(mb_ball *balls, size_t count, uint64_t seed) {
    for (size_t i = 0; i < count; i++) {
        balls[i] = (mb_ball){.radius = (float)random_between(&seed, 0.5, 1),
                             .weight = i % 7 ? 1 : -0.5F,
                             .offset = i % 3 ? 0 : 0.3F,
                             .velocity = {1}};
        for (int axis = 0; axis < 3; axis++) balls[i].position[axis] = random_between(&seed, 0, 12);
    }
}

static void sample_probes(mb_scene *scene) {
    assert_ok(mb_scene_sample(scene, &probe_array, PROBES, values, *gradients, &error));
}

static void check_scene(mb_scene *scene, const mb_field *field, size_t count) {
    /* The sprite is steep, and its formula is a fit to its values alone. */
    const double share = field->kernel == MB_KERNEL_SPRITE ? 0.02 : 0.003;
    sample_probes(scene);
    for (size_t i = 0; i < PROBES; i++) {
        const reference_sum sum = reference_field(field, scene_balls, count, probes[i].position);
        assert_near(reference_miss(field, sum, values[i]), 0, 1);
        for (int axis = 0; axis < 3; axis++) {
            mb_ball ahead = probes[i], behind = probes[i];
            ahead.position[axis] += 1e-6;
            behind.position[axis] -= 1e-6;
            const double slope =
                (reference_field(field, scene_balls, count, ahead.position).value -
                 reference_field(field, scene_balls, count, behind.position).value) /
                2e-6;
            assert_near(gradients[i][axis], slope, share * fmax(field->threshold, sum.magnitude));
        }
    }
}

static void a_scene_gives_values_and_gradients(void **state) {
    scatter(scene_balls, SCENE_BALLS, 1);
    scatter(probes, PROBES, 2);
    mb_scene *scene = make_scene(state, scene_balls, SCENE_BALLS, NULL);
    for (int kernel = 0; kernel < MB_KERNEL_COUNT; kernel++) {
        mb_field field = field_with((mb_kernel)kernel);
        field.threshold = 0.7;
        assert_ok(mb_scene_set_field(scene, &field, &error));
        check_scene(scene, &field, SCENE_BALLS);
    }
    mb_scene_destroy(scene);
}

static void samples_follow_every_change_of_the_balls(void **state) {
    const mb_field field = mb_field_default();
    scatter(scene_balls, SCENE_BALLS, 3);
    scatter(probes, PROBES, 4);
    mb_scene *scene = make_scene(state, NULL, 0, &field);
    check_scene(scene, &field, 0);
    assert_ok(mb_scene_set_balls(scene, scene_balls, SCENE_BALLS, &error));
    check_scene(scene, &field, SCENE_BALLS);
    scatter(scene_balls, 100, 5);
    assert_ok(mb_scene_write_balls(scene, 0, scene_balls, 100, &error));
    check_scene(scene, &field, SCENE_BALLS);
    assert_ok(mb_scene_remove_balls(scene, 1000, SCENE_BALLS - 1000, &error));
    check_scene(scene, &field, 1000);
    const mb_motion motion = {.seconds = 1, .bounds = {{-50, -50, -50}, {50, 50, 50}}};
    assert_ok(mb_scene_step(scene, &motion, 1, &error));
    for (size_t i = 0; i < SCENE_BALLS; i++) scene_balls[i].position[0] += 1;
    check_scene(scene, &field, 1000);

    /* A picture and more room change nothing, and a warm call is one submission. */
    const mb_picture picture = pixel_picture(8, 8);
    assert_ok(mb_scene_reserve(scene, 5000, &error));
    assert_ok(mb_render_values(scene, &picture, 0, 8, values, &error));
    check_scene(scene, &field, 1000);
    fail_call(CALL_QUEUE, -1);
    sample_probes(scene);
    assert_int_equal(count_calls(CALL_HOST_MEMORY) + count_calls(CALL_VULKAN_OBJECT), 0);
    assert_int_equal(count_calls(CALL_QUEUE), 2); /* it submits and waits */

    mb_error failure;
    const float floats[2][4] = {{1, 2, 3, NAN}, {6, 5.5F, 4, NAN}};
    assert_ok(mb_scene_sample(scene, &(mb_array){floats, sizeof *floats, MB_FLOAT32}, 2, values,
                              NULL, &error));
    const reference_sum sum = reference_field(&field, scene_balls, 1000, (double[]){6, 5.5, 4});
    assert_near(reference_miss(&field, sum, values[1]), 0, 1);
    probes[5].position[2] = NAN;
    assert_int_equal(mb_scene_sample(scene, &probe_array, PROBES, values, NULL, &failure),
                     MB_ERROR_ARGUMENT);
    assert_non_null(strstr(failure.message, "point 5"));
    mb_scene_destroy(scene);
}

static void a_hosts_buffer_is_sampled_as_it_now_stands(void **state) {
    const mb_host *host = &((test_device *)*state)->host;
    const mb_field field = mb_field_default();
    const host_buffer buffer = host_buffer_create(host, SCENE_BALLS * sizeof(mb_device_ball));
    const mb_ball_buffer balls = {.buffer = buffer.handle,
                                  .offset = 0,
                                  .stride = sizeof(mb_device_ball),
                                  .count = SCENE_BALLS,
                                  .capacity = SCENE_BALLS,
                                  .bounds = {{0, 0, 0}, {12, 12, 12}},
                                  .min_radius = 0.5F,
                                  .max_radius = 1};
    scatter(probes, PROBES, 6);
    mb_scene *scene = make_scene(state, NULL, 0, &field);
    check_scene(scene, &field, 0);
    assert_ok(mb_scene_use_buffer(scene, &balls, &error));
    for (uint64_t seed = 7; seed < 9; seed++) {
        scatter(scene_balls, SCENE_BALLS, seed);
        for (size_t i = 0; i < SCENE_BALLS; i++) {
            const mb_ball *ball = &scene_balls[i];
            mb_device_ball *packed = (mb_device_ball *)buffer.mapped + i;
            *packed = (mb_device_ball){
                .radius = ball->radius, .weight = ball->weight, .offset = ball->offset};
            for (int axis = 0; axis < 3; axis++)
                packed->position[axis] = (float)ball->position[axis];
        }
        check_scene(scene, &field, SCENE_BALLS);
    }
    mb_scene_destroy(scene);
    host_buffer_destroy(host, &buffer);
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
                                       device_test(far_clusters_and_strays_are_exact),
                                       device_test(a_scene_gives_values_and_gradients),
                                       device_test(samples_follow_every_change_of_the_balls),
                                       device_test(a_hosts_buffer_is_sampled_as_it_now_stands),
                                       device_test(bad_input_is_named_and_no_balls_give_zero)};
    return run_device_tests(tests);
}
