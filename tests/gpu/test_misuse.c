/* Each bad input gets an error that names it, and the scene then draws as it did before. */
#include "gpu/host.h"
#include "gpu/pictures.h"

#include <string.h>

enum { SIDE = 40, PIXELS = SIDE * SIDE };

static const mb_ball balls[] = {{.position = {15, 20}, .radius = 8, .weight = 1},
                                {.position = {28, 20}, .radius = 5, .weight = 1}};
static mb_scene *scene;
static mb_picture picture;
static host_frame frame;
static mb_color before[PIXELS], pixels[PIXELS];

static void check_refusal(mb_status status, const mb_error *error, mb_status wanted,
                          const char *words) {
    if (status != wanted || error->status != wanted || !strstr(error->message, words))
        fail_msg("wanted status %d and \"%s\", not %d and \"%s\"", wanted, words, status,
                 error->message);
}

#define assert_refused(status, words, call)                                                        \
    do {                                                                                           \
        mb_error error = {0};                                                                      \
        check_refusal((call), &error, MB_ERROR_##status, words);                                   \
    } while (0)

static int open_scene(void **state) {
    picture = pixel_picture(SIDE, SIDE);
    scene = make_scene(state, balls, 2, NULL);
    frame = host_frame_create(&((test_device *)*state)->host, &picture, VK_FORMAT_R8G8B8A8_UNORM);
    assert_ok(mb_prepare(scene, &picture, &error));
    memcpy(before, host_frame_draw(&frame, scene, &picture), sizeof before);
    host_frame_begin(&frame);
    return 0;
}

/* Goes on in the command buffer that the refused calls were given. */
static int check_and_close_scene(void **state) {
    assert_ok(mb_record(scene, frame.commands, NULL, &picture, &frame.target, &error));
    host_frame_read(&frame);
    host_frame_submit(&frame);
    host_frame_wait(&frame);
    assert_memory_equal(frame.copies[HOST_COLOR].mapped, before, sizeof before);
    host_frame_destroy(&frame);
    mb_scene_destroy(scene);
    return check_no_messages(state);
}

static mb_status record(const mb_motion *motion, mb_picture wanted, mb_target target,
                        mb_error *error) {
    return mb_record(scene, frame.commands, motion, &wanted, &target, error);
}

static void null_pointers(void **state) {
    mb_context *context = ((test_device *)*state)->context;
    mb_scene *made = NULL;
    assert_refused(ARGUMENT, "context", mb_context_create(NULL, NULL, &error));
    assert_refused(ARGUMENT, "context", mb_scene_create(NULL, balls, 2, &made, &error));
    assert_refused(ARGUMENT, "balls", mb_scene_create(context, NULL, 2, &made, &error));
    assert_refused(ARGUMENT, "scene", mb_scene_create(context, balls, 2, NULL, &error));
    assert_refused(ARGUMENT, "field", mb_scene_set_field(scene, NULL, &error));
    assert_refused(ARGUMENT, "scene", mb_scene_reserve(NULL, 1, &error));
    assert_refused(ARGUMENT, "balls", mb_scene_set_balls(scene, NULL, 1, &error));
    assert_refused(ARGUMENT, "balls", mb_scene_write_balls(scene, 0, NULL, 1, &error));
    assert_refused(ARGUMENT, "balls", mb_scene_read_balls(scene, 0, NULL, 1, &error));
    assert_refused(ARGUMENT, "scene", mb_scene_remove_balls(NULL, 0, 1, &error));
    assert_refused(ARGUMENT, "colors", mb_scene_paint(scene, NULL, 1, &error));
    assert_refused(ARGUMENT, "motion", mb_scene_step(scene, NULL, 1, &error));
    assert_refused(ARGUMENT, "extent", mb_scene_extent(scene, 2, 0, NULL, &error));
    assert_refused(ARGUMENT, "balls", mb_scene_use_buffer(scene, NULL, &error));
    assert_refused(ARGUMENT, "picture", mb_render(scene, NULL, pixels, &error));
    assert_refused(ARGUMENT, "pixels", mb_render(scene, &picture, NULL, &error));
    assert_refused(ARGUMENT, "timing", mb_time_frame(scene, NULL, &picture, NULL, &error));
    assert_refused(ARGUMENT, "picture", mb_prepare(scene, NULL, &error));
    assert_refused(ARGUMENT, "commands",
                   mb_record(scene, NULL, NULL, &picture, &frame.target, &error));
    assert_refused(ARGUMENT, "target",
                   mb_record(scene, frame.commands, NULL, &picture, NULL, &error));
    assert_int_equal(mb_render(NULL, &picture, pixels, NULL), MB_ERROR_ARGUMENT);
    assert_null(made);
    mb_scene_destroy(NULL);
    mb_context_destroy(NULL);
}

static void bad_numbers(void **state) {
    (void)state;
    const mb_ball lost[] = {balls[1], {.position = {NAN}, .radius = 1}};
    assert_refused(ARGUMENT, "position of ball 1", mb_scene_set_balls(scene, lost, 2, &error));
    assert_refused(ARGUMENT, "weight",
                   mb_scene_write_balls(scene, 1, &(mb_ball){.weight = INFINITY}, 1, &error));
    assert_refused(ARGUMENT, "negative",
                   mb_scene_write_balls(scene, 1, &(mb_ball){.radius = -1}, 1, &error));
    mb_field field = field_with(MB_KERNEL_QUARTIC);
    field.threshold = NAN;
    assert_refused(ARGUMENT, "threshold", mb_scene_set_field(scene, &field, &error));
    assert_refused(ARGUMENT, "step",
                   record(&(mb_motion){.seconds = NAN}, picture, frame.target, &error));
    assert_refused(ARGUMENT, "gravity",
                   mb_scene_step(scene, &(mb_motion){.gravity = {INFINITY}}, 1, &error));
    assert_refused(ARGUMENT, "bounds",
                   mb_scene_step(scene, &(mb_motion){.bounds.low = {1}}, 1, &error));
    mb_picture bad = picture;
    bad.view.top = INFINITY;
    assert_refused(ARGUMENT, "view", record(NULL, bad, frame.target, &error));
    bad.dims = 3;
    bad.camera.position[0] = NAN;
    assert_refused(ARGUMENT, "camera", mb_render(scene, &bad, pixels, &error));
}

static void past_the_capacity(void **state) {
    (void)state;
    assert_refused(LIMIT, "capacity of 2", mb_scene_write_balls(scene, 1, balls, 2, &error));
    assert_refused(LIMIT, "capacity", mb_scene_write_balls(scene, 1, balls, SIZE_MAX, &error));
    assert_refused(ARGUMENT, "past", mb_scene_write_balls(scene, 3, balls, 1, &error));
    assert_refused(ARGUMENT, "past", mb_scene_remove_balls(scene, 1, SIZE_MAX, &error));
    assert_refused(ARGUMENT, "past", mb_scene_paint(scene, pixels, 3, &error));
    assert_refused(LIMIT, "limit", mb_scene_reserve(scene, MB_MAX_BALLS + 1, &error));
    assert_refused(ARGUMENT, "rows", mb_render_rows(scene, &picture, 1, SIDE, pixels, &error));
    assert_refused(LIMIT, "16384",
                   mb_prepare(scene, &(mb_picture){.width = 16385, .height = 1}, &error));
    /* Had it been recorded, this step would gather the balls in a corner. */
    assert_refused(LIMIT, "mb_prepare",
                   record(&(mb_motion){0}, pixel_picture(400, 400), frame.target, &error));
}

static void bad_targets(void **state) {
    (void)state;
    mb_target target = frame.target;
    target.depth = target.color;
    assert_refused(ARGUMENT, "no depth", record(NULL, picture, target, &error));
    target.color_format = VK_FORMAT_R16G16B16A16_SFLOAT;
    assert_refused(UNSUPPORTED, "format", record(NULL, picture, target, &error));
    target = frame.target;
    target.final_layout = VK_IMAGE_LAYOUT_UNDEFINED;
    assert_refused(ARGUMENT, "layout", record(NULL, picture, target, &error));
    assert_refused(ARGUMENT, "color", record(NULL, picture, (mb_target){0}, &error));
}

static void bad_ball_buffers(void **state) {
    const mb_ball_buffer good = {.buffer = frame.copies[HOST_COLOR].handle,
                                 .offset = 0,
                                 .stride = 32,
                                 .count = 1,
                                 .capacity = 2,
                                 .bounds = {{0}, {0}},
                                 .min_radius = 1,
                                 .max_radius = 2};
    mb_ball_buffer bad[] = {good, good, good, good, good, good};
    bad[0].stride = 40;
    assert_refused(ARGUMENT, "stride", mb_scene_use_buffer(scene, &bad[0], &error));
    bad[1].offset = 32;
    assert_refused(ARGUMENT, "offset", mb_scene_use_buffer(scene, &bad[1], &error));
    bad[2].count = 3;
    assert_refused(LIMIT, "capacity", mb_scene_use_buffer(scene, &bad[2], &error));
    bad[3].max_radius = NAN;
    assert_refused(ARGUMENT, "radii", mb_scene_use_buffer(scene, &bad[3], &error));
    bad[4].bounds.high[1] = INFINITY;
    assert_refused(ARGUMENT, "bounds", mb_scene_use_buffer(scene, &bad[4], &error));
    bad[5].capacity = 100000;
    assert_refused(ARGUMENT, "bytes", mb_scene_use_buffer(scene, &bad[5], &error));

    mb_scene *other = make_scene(state, NULL, 0, NULL);
    assert_ok(mb_scene_use_buffer(other, &good, &error));
    assert_refused(ARGUMENT, "host's buffer", mb_scene_step(other, &(mb_motion){0}, 1, &error));
    assert_refused(ARGUMENT, "host's buffer", mb_scene_write_balls(other, 0, balls, 1, &error));
    mb_scene_destroy(other);
}

static void devices_that_will_not_do(void **state) {
    mb_host host = ((test_device *)*state)->host;
    mb_context *context = NULL;
    assert_refused(NO_DEVICE, "abacus", mb_host_choose_device(&host, "abacus", NULL, &error));
    host.queue_family = 99;
    assert_refused(UNSUPPORTED, "cannot compute", mb_context_import(&host, &context, &error));
    host.queue = VK_NULL_HANDLE;
    assert_refused(ARGUMENT, "queue", mb_context_import(&host, &context, &error));
    assert_null(context);
}

#define misuse_test(function)                                                                      \
    cmocka_unit_test_setup_teardown(function, open_scene, check_and_close_scene)

int main(void) {
    const struct CMUnitTest tests[] = {
        misuse_test(null_pointers),     misuse_test(bad_numbers),
        misuse_test(past_the_capacity), misuse_test(bad_targets),
        misuse_test(bad_ball_buffers),  misuse_test(devices_that_will_not_do)};
    return run_device_tests(tests);
}
