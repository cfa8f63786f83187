/* Fails each allocation and each submission of each job in turn. The validation layer finds what
 * is misused or leaked on the device, and the sanitizers on the host. */
#include "engine/scene.h"
#include "gpu/faults.h"
#include "gpu/jobs.h"
#include "gpu/pictures.h"

#include <stdlib.h>
#include <string.h>

enum { SIDE = 16, BALLS = 4 };

static const struct {
    mb_status status;
    const char *words;
} reports[CALL_KINDS] = {[CALL_HOST_MEMORY] = {MB_ERROR_MEMORY, "out of memory"},
                         [CALL_VULKAN_OBJECT] = {MB_ERROR_DEVICE_MEMORY, "out of device memory"},
                         [CALL_COMMANDS] = {MB_ERROR_MEMORY, "out of memory"},
                         [CALL_QUEUE] = {MB_ERROR_DEVICE_LOST, "device was lost"}};

static void check_report(const char *job, call_kind kind, int index, mb_status status,
                         const mb_error *error) {
    if (status != reports[kind].status || error->status != status ||
        !strstr(error->message, reports[kind].words))
        fail_msg("%s, call %d of kind %d: status %d, \"%s\"", job, index, kind, status,
                 error->message);
}

/* Returns whether the job got as far as that call. With `retries`, the scene then tries again. */
static bool fail_one(const test_job *job, job_run run, call_kind kind, int index, bool retries) {
    const double right = run.digest;
    mb_error fault = {0};
    fail_call(kind, index);
    mb_status status = run_job(job, &run, &fault);
    const bool has_failed = has_failed_a_call();
    if (kind != CALL_QUEUE) fail_call(kind, -1); /* a lost device stays lost */
    /* A job may do without what it was refused, but then it must be right. */
    if (status != MB_OK) check_report(job->name, kind, index, status, &fault);
    if (status != MB_OK && retries) assert_ok(status = run_job(job, &run, &error));
    if (status == MB_OK) assert_near(run.digest, right, 0);
    mb_scene_destroy(run.scene);
    fail_call(kind, -1);
    assert_int_equal(run.context->gpu.memory_held, 0);
    return has_failed;
}

static void fail_each(void **state, call_kind kind) {
    test_device *device = *state;
    const mb_picture picture = pixel_picture(SIDE, SIDE);
    mb_ball *balls = scatter_balls(1, BALLS, &picture, 2, 3);
    for (const test_job *job = test_jobs; job < test_jobs + JOB_COUNT; job++) {
        job_run run = {.context = device->context, .balls = balls, .count = BALLS, .side = SIDE};
        assert_ok(run_job(job, &run, &error));
        assert_true(run.digest > 0);
        mb_scene_destroy(run.scene);
        run.scene = NULL;
        int index = 0;
        /* Whole jobs are slow, so only some failures are followed by one. */
        while (fail_one(job, run, kind, index, kind != CALL_QUEUE && index % 7 == 0))
            index += 1 + job->passed_over;
        assert_true(index > 0);
    }
    free(balls);
}

static void each_host_allocation_fails(void **state) {
    fail_each(state, CALL_HOST_MEMORY);
}

static void each_vulkan_allocation_fails(void **state) {
    fail_each(state, CALL_VULKAN_OBJECT);
}

static void each_step_of_a_submission_fails(void **state) {
    fail_each(state, CALL_COMMANDS);
}

static void the_device_is_lost_at_each_submission(void **state) {
    fail_each(state, CALL_QUEUE);
}

/* The tests above find their pipelines built. This one opens a device and builds one. */
static void each_allocation_of_a_new_context_fails(void **state) {
    (void)state;
    const mb_context_desc desc = {.device = getenv("METABALLS_TEST_DEVICE")};
    for (call_kind kind = CALL_HOST_MEMORY; kind <= CALL_VULKAN_OBJECT; kind++) {
        mb_status status = MB_ERROR_MEMORY;
        for (int index = 0; status != MB_OK; index++) {
            mb_error error = {0};
            mb_context *context = NULL;
            mb_scene *scene = NULL;
            fail_call(kind, index);
            status = mb_context_create(&desc, &context, &error);
            if (!status) status = mb_scene_create(context, NULL, 0, &scene, &error);
            if (!status) status = mb_scene_step(scene, &(mb_motion){0}, 1, &error);
            if (has_failed_a_call()) check_report("a new context", kind, index, status, &error);
            assert_int_equal(status != MB_OK, has_failed_a_call());
            mb_scene_destroy(scene);
            mb_context_destroy(context);
        }
    }
    fail_call(CALL_HOST_MEMORY, -1);
}

int main(void) {
    const struct CMUnitTest tests[] = {device_test(each_host_allocation_fails),
                                       device_test(each_vulkan_allocation_fails),
                                       device_test(each_step_of_a_submission_fails),
                                       device_test(the_device_is_lost_at_each_submission),
                                       device_test(each_allocation_of_a_new_context_fails)};
    return run_device_tests(tests);
}
