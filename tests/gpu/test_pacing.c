/* Long work goes to the device in short submissions. A pace of next to no time makes every slice
 * the smallest, so these tests need no clock. */
#include "engine/scene.h"
#include "gpu/faults.h"
#include "gpu/jobs.h"
#include "gpu/pictures.h"

#include <stdlib.h>
#include <string.h>

enum { SIDE = 256, BALLS = 3000 };

static mb_tuning hurry(mb_gpu *gpu) {
    const mb_tuning usual = gpu->tuning;
    gpu->tuning.pace.ms = 1e-9;
    gpu->tuning.pace.first_slice = 1;
    gpu->tuning.pace.light_groups = 64;
    return usual;
}

static int submissions_of(const test_job *job, job_run *run) {
    fail_call(CALL_QUEUE, -1);
    assert_ok(run_job(job, run, &error));
    mb_scene_destroy(run->scene);
    run->scene = NULL;
    return count_calls(CALL_QUEUE) / 2;
}

static bool is_too_small(const test_job *job) {
    const char *name = job->name;
    return !strcmp(name, "edits") || !strcmp(name, "sample") || !strcmp(name, "liquid");
}

static void slices_give_the_same_results(void **state) {
    mb_context *context = ((test_device *)*state)->context;
    const mb_picture picture = pixel_picture(SIDE, SIDE);
    mb_ball *balls = scatter_balls(1, BALLS, &picture, 0.8, 1.6);
    for (const test_job *job = test_jobs; job < test_jobs + JOB_COUNT; job++) {
        /* A picture that is started must not wait, and so is one submission. */
        if (is_too_small(job) || !strcmp(job->name, "started pictures")) continue;
        job_run whole = {.context = context, .balls = balls, .count = BALLS, .side = SIDE};
        job_run sliced = whole;
        const int few = submissions_of(job, &whole);
        const mb_tuning usual = hurry(&context->gpu);
        const int many = submissions_of(job, &sliced);
        context->gpu.tuning = usual;
        if (many <= few)
            fail_msg("%s took %d submissions, and %d in a hurry", job->name, few, many);
        assert_near(sliced.digest, whole.digest, 0);
    }
    free(balls);
}

static int submissions_of_a_liquid(void **state, bool hurries, mb_ball *last) {
    enum { ROW = 32, COUNT = ROW * ROW };
    static mb_ball balls[COUNT];
    for (int i = 0; i < COUNT; i++) {
        const int column = i % ROW, row = i / ROW;
        balls[i] = (mb_ball){.position = {column + 0.5, row + 0.5}, .radius = 0.5f, .weight = 1};
    }
    const mb_motion fall = {
        .kind = MB_MOTION_LIQUID, .seconds = 0.05, .bounds.high = {99, 99}, .gravity = {0, -99}};
    mb_scene *scene = make_scene(state, balls, COUNT, NULL);
    const mb_tuning usual = hurries ? hurry(scene->gpu) : scene->gpu->tuning;
    fail_call(CALL_QUEUE, -1);
    assert_ok(mb_scene_step(scene, &fall, 1, &error));
    const int submissions = count_calls(CALL_QUEUE) / 2;
    scene->gpu->tuning = usual;
    assert_ok(mb_scene_read_balls(scene, COUNT - 1, last, 1, &error));
    mb_scene_destroy(scene);
    return submissions;
}

static void one_step_of_a_liquid_is_sliced(void **state) {
    mb_ball whole, sliced;
    const int few = submissions_of_a_liquid(state, false, &whole);
    assert_true(submissions_of_a_liquid(state, true, &sliced) > few + 4);
    assert_memory_equal(sliced.position, whole.position, sizeof whole.position);
}

static void steps_are_paced_too(void **state) {
    const mb_picture picture = pixel_picture(SIDE, SIDE);
    mb_ball *balls = scatter_balls(1, BALLS, &picture, 1, 1);
    mb_scene *scene = make_scene(state, balls, BALLS, NULL);
    const mb_tuning usual = hurry(scene->gpu);
    fail_call(CALL_QUEUE, -1);
    assert_ok(mb_scene_step(scene, &(mb_motion){.seconds = 1, .bounds.high = {9, 9}}, 400, &error));
    assert_in_range(count_calls(CALL_QUEUE) / 2, 40, 400);
    scene->gpu->tuning = usual;
    mb_scene_destroy(scene);
    free(balls);
}

typedef struct watcher {
    double last, stop_at;
    int rises;
} watcher;

static bool watch(void *user, double fraction) {
    watcher *seen = user;
    assert_true(fraction >= seen->last && fraction <= 1);
    seen->rises += fraction > seen->last;
    seen->last = fraction;
    return fraction < seen->stop_at;
}

static void a_picture_reports_progress_and_can_be_cancelled(void **state) {
    static mb_color first[SIDE * SIDE], second[SIDE * SIDE];
    const mb_ball balls[] = {{.radius = 1, .weight = 1},
                             {.position = {1}, .radius = 1, .weight = 1}};
    for (int dims = 2; dims <= 3; dims++) {
        mb_scene *scene = make_scene(state, balls, 2, NULL);
        const mb_tuning usual = hurry(scene->gpu);
        mb_picture picture = mb_picture_default(SIDE, SIDE);
        watcher seen = {.stop_at = 0.3};
        picture.dims = dims;
        picture.progress = watch;
        picture.user = &seen;
        assert_int_equal(mb_render(scene, &picture, first, NULL), MB_ERROR_CANCELLED);
        assert_true(seen.last >= 0.3 && seen.last < 0.9);
        seen = (watcher){.stop_at = 2};
        assert_ok(mb_render(scene, &picture, first, &error));
        assert_true(seen.rises >= 4);
        scene->gpu->tuning = usual;
        picture.progress = NULL;
        assert_ok(mb_render(scene, &picture, second, &error));
        assert_memory_equal(first, second, sizeof first);
        mb_scene_destroy(scene);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        device_test(slices_give_the_same_results), device_test(one_step_of_a_liquid_is_sliced),
        device_test(steps_are_paced_too),
        device_test(a_picture_reports_progress_and_can_be_cancelled)};
    return run_device_tests(tests);
}
