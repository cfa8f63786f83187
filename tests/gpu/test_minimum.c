/* A device with the specification's lowest limits does small jobs as any other does. A larger job
 * is either right too, or refused with the name of the limit. */
#include "engine/scene.h"
#include "gpu/harsh.h"
#include "gpu/jobs.h"
#include "gpu/pictures.h"

#include <stdlib.h>
#include <string.h>

static mb_context *least;

static int open_devices(void **state) {
    open_test_device(state);
    has_minimum_limits = true;
    assert_ok(mb_context_import(&((test_device *)*state)->host, &least, &error));
    has_minimum_limits = false;
    return 0;
}

static int close_devices(void **state) {
    mb_context_destroy(least);
    return close_test_device(state);
}

static mb_status run_on(mb_context *context, const test_job *job, job_run *run, mb_error *error) {
    run->context = context;
    run->scene = NULL;
    has_minimum_limits = context == least;
    const mb_status status = run_job(job, run, error);
    has_minimum_limits = false;
    mb_scene_destroy(run->scene);
    return status;
}

/* Returns how many jobs were refused. */
static int compare_jobs(void **state, size_t count, uint32_t side) {
    const mb_picture picture = pixel_picture(side, side);
    const double radius = 0.15 * side / sqrt((double)count);
    mb_ball *balls = scatter_balls(1, count, &picture, radius, 2 * radius);
    int refused = 0;
    for (const test_job *job = test_jobs; job < test_jobs + JOB_COUNT; job++) {
        job_run limited = {.balls = balls, .count = count, .side = side};
        job_run usual = limited;
        mb_error refusal = {0};
        if (run_on(least, job, &limited, &refusal) == MB_OK) {
            assert_ok(run_on(((test_device *)*state)->context, job, &usual, &error));
            assert_near(limited.digest, usual.digest, 1e-3 * usual.digest);
        } else if (refusal.status == MB_ERROR_LIMIT && strstr(refusal.message, "maxTexelBuffer")) {
            refused++;
        } else {
            fail_msg("%s: %s", job->name, refusal.message);
        }
    }
    free(balls);
    return refused;
}

static void small_jobs_work(void **state) {
    assert_int_equal(compare_jobs(state, 8, 32), 0);
}

static void a_large_picture_is_right_or_refused(void **state) {
    assert_in_range(compare_jobs(state, 4, 400), 1, JOB_COUNT - 2);
}

static void too_many_balls_are_refused(void **state) {
    assert_int_equal(compare_jobs(state, 65537, 48), JOB_COUNT);
}

/* Its lists of neighbours take 32 texels a ball in 2D, and 64 in 3D. */
static void a_liquid_flows_up_to_the_limit_of_its_lists(void **state) {
    (void)state;
    const mb_ball ball = {{5, 5}, .radius = 1, .weight = 1};
    for (size_t layers = 0; layers <= 1; layers++) {
        const mb_motion fall = {.kind = MB_MOTION_LIQUID,
                                .seconds = 0.01,
                                .bounds.high = {9, 9, 9.0 * (double)layers},
                                .gravity = {0, -100}};
        mb_scene *scene = NULL;
        mb_ball moved;
        mb_error refusal = {0};
        has_minimum_limits = true;
        assert_ok(mb_scene_create(least, &ball, 1, &scene, &error));
        assert_ok(mb_scene_reserve(scene, 2048 >> layers, &error));
        assert_ok(mb_scene_step(scene, &fall, 1, &error));
        assert_ok(mb_scene_reserve(scene, 4096 >> layers, &error));
        assert_int_equal(mb_scene_step(scene, &fall, 1, &refusal), MB_ERROR_LIMIT);
        assert_non_null(strstr(refusal.message, "maxTexelBuffer"));
        assert_ok(mb_scene_read_balls(scene, 0, &moved, 1, &error));
        assert_near(moved.velocity[1], -1, 1e-4);
        has_minimum_limits = false;
        mb_scene_destroy(scene);
    }
}

static void scenes_stop_at_the_allocation_limit(void **state) {
    (void)state;
    const uint32_t usual = least->gpu.limits.maxMemoryAllocationCount;
    least->gpu.limits.maxMemoryAllocationCount = 1;
    mb_scene *first = NULL;
    mb_scene *second = NULL;
    mb_error refusal = {0};
    assert_ok(mb_scene_create(least, NULL, 0, &first, &error));
    assert_ok(mb_scene_create(least, NULL, 0, &second, &error));
    assert_int_equal(mb_scene_reserve(second, 60000, &refusal), MB_ERROR_LIMIT);
    assert_non_null(strstr(refusal.message, "maxMemoryAllocationCount"));
    mb_scene_destroy(first);
    assert_ok(mb_scene_reserve(second, 1000, &error));
    mb_scene_destroy(second);
    least->gpu.limits.maxMemoryAllocationCount = usual;
}

int main(void) {
    const struct CMUnitTest tests[] = {device_test(small_jobs_work),
                                       device_test(a_large_picture_is_right_or_refused),
                                       device_test(too_many_balls_are_refused),
                                       device_test(a_liquid_flows_up_to_the_limit_of_its_lists),
                                       device_test(scenes_stop_at_the_allocation_limit)};
    return cmocka_run_group_tests(tests, open_devices, close_devices);
}
