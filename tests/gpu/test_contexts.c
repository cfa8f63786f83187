/* Contexts share nothing and leave nothing behind. The validation layer finds leaked Vulkan
 * objects, and the sanitizer leaked memory. */
#include "engine/scene.h"
#include "gpu/pictures.h"

#include <pthread.h>
#include <stdlib.h>

enum { SIDE = 40, PIXELS = SIDE * SIDE, CYCLES = 1000 };

typedef struct painter {
    mb_ball ball;
    mb_color pixels[PIXELS];
    mb_error error;
} painter;

/* cmocka's assertions work only on the main thread. */
static void *paint(void *argument) {
    painter *p = argument;
    const mb_picture picture = pixel_picture(SIDE, SIDE);
    const mb_context_desc desc = {.device = getenv("METABALLS_TEST_DEVICE")};
    mb_context *context = NULL;
    mb_status status = mb_context_create(&desc, &context, &p->error);
    for (int i = 0; i < 30 && status == MB_OK; i++) {
        mb_scene *scene = NULL;
        status = mb_scene_create(context, &p->ball, 1, &scene, &p->error);
        if (status == MB_OK) status = mb_render(scene, &picture, p->pixels, &p->error);
        mb_scene_destroy(scene);
    }
    mb_context_destroy(context);
    return NULL;
}

static void two_contexts_draw_on_two_threads(void **state) {
    static painter painters[] = {{.ball = {.position = {10, 10}, .radius = 6, .weight = 1}},
                                 {.ball = {.position = {25, 20}, .radius = 9, .weight = 1}}};
    pthread_t threads[2];
    for (int i = 0; i < 2; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, paint, &painters[i]), 0);
    for (int i = 0; i < 2; i++) assert_int_equal(pthread_join(threads[i], NULL), 0);
    const mb_picture picture = pixel_picture(SIDE, SIDE);
    for (int i = 0; i < 2; i++) {
        assert_string_equal(painters[i].error.message, "");
        mb_color *wanted = draw_balls(state, &painters[i].ball, 1, NULL, &picture);
        assert_in_range(largest_difference(painters[i].pixels, wanted, &picture), 0, 1);
        free(wanted);
    }
}

static void a_thousand_contexts_leak_nothing(void **state) {
    const mb_picture picture = pixel_picture(SIDE, SIDE);
    for (int cycle = 0; cycle < CYCLES; cycle++) {
        mb_ball ball = {.radius = (float)cycle, .weight = 1};
        mb_context *context = NULL;
        mb_scene *scene = NULL;
        assert_ok(mb_context_import(&((test_device *)*state)->host, &context, &error));
        assert_ok(mb_scene_create(context, &ball, 1, &scene, &error));
        assert_ok(mb_scene_read_balls(scene, 0, &ball, 1, &error));
        assert_near(ball.radius, cycle, 0);
        /* Pipelines are too slow to build a thousand times. */
        if (cycle % 250 == 0) assert_ok(mb_prepare(scene, &picture, &error));
        mb_scene_destroy(scene);
        mb_context_destroy(context);
    }
}

static void a_thousand_scenes_leave_their_context_empty(void **state) {
    const mb_picture picture = pixel_picture(8, 8);
    const mb_ball ball = {.position = {4, 4}, .radius = 3, .weight = 1};
    for (int cycle = 0; cycle < CYCLES; cycle++) free(draw_balls(state, &ball, 1, NULL, &picture));
    const mb_gpu *gpu = &((test_device *)*state)->context->gpu;
    assert_int_equal(gpu->memory_held, 0);
    assert_null(gpu->binding_sets);
}

/* Without this, a layer that had failed to load would pass every test. */
static void the_layer_counts_a_planted_hazard(void **state) {
    test_device *device = *state;
    if (!device->validates) skip();
    mb_gpu *gpu = &device->context->gpu;
    mb_buffer buffer = {0};
    assert_ok(mb_buffer_reserve(gpu, &buffer, 16, MB_MEMORY_DEVICE, &error));
    const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    assert_int_equal(vkResetCommandPool(gpu->host.device, gpu->own.pool, 0), VK_SUCCESS);
    assert_int_equal(vkBeginCommandBuffer(gpu->own.commands, &begin), VK_SUCCESS);
    device->expects_messages = true;
    for (uint32_t i = 0; i < 2; i++) vkCmdFillBuffer(gpu->own.commands, buffer.handle, 0, 16, i);
    device->expects_messages = false;
    assert_int_equal(check_no_messages(state), 1);
    assert_int_equal(vkEndCommandBuffer(gpu->own.commands), VK_SUCCESS);
    mb_buffer_release(gpu, &buffer);
}

int main(void) {
    const struct CMUnitTest tests[] = {device_test(two_contexts_draw_on_two_threads),
                                       device_test(a_thousand_contexts_leak_nothing),
                                       device_test(a_thousand_scenes_leave_their_context_empty),
                                       device_test(the_layer_counts_a_planted_hazard)};
    return run_device_tests(tests);
}
