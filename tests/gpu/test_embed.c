/* Recording into a host's command buffer, from the scene's balls and from the host's. */
#include "core/numbers.h"
#include "gpu/faults.h"
#include "gpu/host.h"
#include "gpu/pictures.h"

#include <stdlib.h>
#include <string.h>

enum { WIDTH = 131, HEIGHT = 93, PIXELS = WIDTH * HEIGHT };

static const mb_host *host_of(void **state) {
    return &((const test_device *)*state)->host;
}

static mb_picture picture_in(int dims) {
    mb_picture picture = pixel_picture(WIDTH, HEIGHT);
    picture.dims = dims;
    picture.antialias = dims == 2;
    picture.camera = (mb_camera){.position = {70, 30, 150}, .look_at = {65, 46, 0}, .fov = 40};
    return picture;
}

static mb_scene *scattered_scene(void **state, size_t count) {
    const mb_picture picture = picture_in(2);
    mb_ball *balls = scatter_balls(1, count, &picture, 3, 6);
    for (size_t i = 0; i < count; i++) balls[i].velocity[i % 2] = 300;
    mb_scene *scene = make_scene(state, balls, count, NULL);
    free(balls);
    return scene;
}

static void assert_shows(const mb_color *pixels, mb_scene *scene, const mb_picture *picture) {
    static mb_color wanted[PIXELS];
    assert_ok(mb_render(scene, picture, wanted, &error));
    assert_memory_equal(pixels, wanted, sizeof wanted);
}

static void every_format_gets_the_rendered_bytes(void **state) {
    const VkFormat formats[] = {VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_R8G8B8A8_SRGB,
                                VK_FORMAT_B8G8R8A8_UNORM, VK_FORMAT_B8G8R8A8_SRGB};
    mb_scene *scene = scattered_scene(state, 30);
    for (int i = 0; i < 8; i++) {
        mb_picture picture = picture_in(2 + i / 4);
        picture.background = (mb_color){10, 80, 200, i % 2 ? 255 : 0};
        const host_frame frame = host_frame_create(host_of(state), &picture, formats[i % 4]);
        assert_ok(mb_prepare(scene, &picture, &error));
        host_frame_draw(&frame, scene, &picture);
        mb_color *pixels = frame.copies[HOST_COLOR].mapped;
        for (mb_color *p = pixels; i % 4 >= 2 && p < pixels + PIXELS; p++)
            *p = (mb_color){p->blue, p->green, p->red, p->alpha};
        assert_shows(pixels, scene, &picture);
        host_frame_destroy(&frame);
    }
    mb_scene_destroy(scene);
}

static void depth_is_the_distance_from_the_hosts_camera(void **state) {
    const mb_ball ball = {.position = {1, 2, 3}, .radius = 2, .weight = 1};
    mb_scene *scene = make_scene(state, &ball, 1, NULL);
    mb_picture picture = picture_in(3);
    picture.camera = (mb_camera){.position = {7, 2, 11}, .look_at = {1, 2, 3}, .fov = 50};
    const host_frame frame = host_frame_create(host_of(state), &picture, VK_FORMAT_R8G8B8A8_UNORM);
    assert_ok(mb_prepare(scene, &picture, &error));
    host_frame_draw(&frame, scene, &picture);
    const float *depths = frame.copies[HOST_DEPTH].mapped;
    assert_near(depths[PIXELS / 2], 10 - 2, 0.005);
    assert_true(isinf(depths[0]));
    static float wanted[PIXELS];
    assert_ok(mb_render_values(scene, &picture, 0, HEIGHT, wanted, &error));
    assert_memory_equal(depths, wanted, sizeof wanted);
    host_frame_destroy(&frame);
    mb_scene_destroy(scene);
}

static void edit(mb_scene *scene, int turn) {
    const mb_ball ball = {.position = {20 + 25 * turn, 50}, .radius = 5, .weight = 1};
    assert_ok(mb_scene_write_balls(scene, (size_t)turn, &ball, 1, &error));
    assert_ok(mb_scene_remove_balls(scene, 10, 2, &error));
    assert_ok(mb_scene_write_balls(scene, mb_scene_count(scene), &ball, 1, &error));
}

/* All are recorded before any is submitted, so none can lean on what the host holds by then. */
static void frames_in_flight_each_show_their_own_moment(void **state) {
    const mb_picture picture = picture_in(2);
    const mb_motion motion = {.seconds = 0.02, .bounds.high = {WIDTH, HEIGHT}, .bounce = 1};
    mb_scene *scene = scattered_scene(state, 30);
    mb_scene *twin = scattered_scene(state, 30);
    host_frame frames[4];
    assert_ok(mb_prepare(scene, &picture, &error));
    for (int i = 0; i < 4; i++) {
        const host_frame *frame = &frames[i];
        frames[i] = host_frame_create(host_of(state), &picture, VK_FORMAT_R8G8B8A8_UNORM);
        host_frame_begin(frame);
        fail_call(CALL_QUEUE, -1);
        edit(scene, i);
        assert_ok(mb_record(scene, frame->commands, &motion, &picture, &frame->target, &error));
        assert_int_equal(count_calls(CALL_QUEUE), 0);
        host_frame_read(frame);
    }
    for (int i = 0; i < 4; i++) host_frame_submit(&frames[i]);
    for (int i = 0; i < 4; i++) {
        host_frame_wait(&frames[i]);
        edit(twin, i);
        assert_ok(mb_scene_step(twin, &motion, 1, &error));
        assert_shows(frames[i].copies[HOST_COLOR].mapped, twin, &picture);
        host_frame_destroy(&frames[i]);
    }
    mb_scene_destroy(scene);
    mb_scene_destroy(twin);
}

static void record_alone(const host_frame *frame, mb_scene *scene, const mb_picture *picture) {
    const mb_motion motion = {.seconds = 0.02, .bounds.high = {WIDTH, HEIGHT}};
    host_frame_begin(frame);
    fail_call(CALL_QUEUE, -1);
    assert_ok(mb_record(scene, frame->commands, &motion, picture, &frame->target, &error));
    assert_int_equal(count_calls(CALL_QUEUE) + count_calls(CALL_DEVICE_MEMORY), 0);
}

static void record_at_each_zoom(const host_frame *frame, mb_scene *scene, mb_picture picture) {
    const double widths[] = {1e-3, 20, WIDTH, 3000, 1e7};
    for (size_t i = 0; i < MB_LENGTH(widths); i++) {
        picture.view = (mb_view){50, 40, 50 + widths[i], 40 + widths[i] * HEIGHT / WIDTH};
        picture.camera.position[2] = widths[i];
        record_alone(frame, scene, &picture);
    }
}

/* The commands are never submitted, so large counts cost little. */
static void recording_needs_no_more_memory_at_any_count_or_zoom(void **state) {
    enum { CAPACITY = 70000 };
    const size_t counts[] = {0, 1, 3000, CAPACITY};
    for (int kind = 0; kind < 3; kind++) {
        const mb_picture picture = picture_in(kind == 2 ? 3 : 2);
        const mb_field field = field_with(kind ? MB_KERNEL_SEXTIC : MB_KERNEL_INVERSE_SQUARE);
        const host_frame frame =
            host_frame_create(host_of(state), &picture, VK_FORMAT_B8G8R8A8_SRGB);
        mb_ball *balls = scatter_balls(2, CAPACITY, &picture, 0.01, 30);
        mb_scene *scene = make_scene(state, NULL, 0, &field);
        assert_ok(mb_scene_reserve(scene, CAPACITY, &error));
        assert_ok(mb_prepare(scene, &picture, &error));
        for (size_t i = 0; i < MB_LENGTH(counts); i++) {
            assert_ok(mb_scene_set_balls(scene, balls, counts[i], &error));
            record_at_each_zoom(&frame, scene, picture);
        }
        free(balls);
        host_frame_destroy(&frame);
        mb_scene_destroy(scene);
    }
}

static void right_after_preparing_recording_creates_nothing(void **state) {
    mb_scene *scene = scattered_scene(state, 2000);
    for (int i = 0; i < 4; i++) {
        const mb_picture picture = picture_in(2 + i / 2);
        host_frame frame = host_frame_create(host_of(state), &picture, VK_FORMAT_B8G8R8A8_SRGB);
        host_frame without_depth = frame;
        without_depth.target.depth = VK_NULL_HANDLE;
        assert_ok(mb_prepare(scene, &picture, &error));
        record_alone(i % 2 ? &without_depth : &frame, scene, &picture);
        assert_int_equal(count_calls(CALL_VULKAN_OBJECT) + count_calls(CALL_HOST_MEMORY), 0);
        host_frame_destroy(&frame);
    }
    mb_scene_destroy(scene);
}

enum { OFFSET = 512, STRIDE = 48 };

static mb_device_ball device_ball(const mb_ball *ball) {
    return (mb_device_ball){.position = {(float)ball->position[0], (float)ball->position[1]},
                            .radius = ball->radius,
                            .weight = ball->weight,
                            .color = ball->color,
                            .unused = NAN};
}

static mb_device_ball spoiled(mb_device_ball ball, size_t turn) {
    float *numbers[] = {&ball.position[0], &ball.position[1], &ball.position[2],
                        &ball.radius,      &ball.weight,      &ball.offset};
    const float faults[] = {NAN, INFINITY, -INFINITY};
    *numbers[turn % 6] = faults[turn / 6 % 3];
    return ball;
}

/* Each ball follows a twin that is not finite, or has no radius. */
static mb_ball_buffer fill_buffer(const host_buffer *buffer, const mb_ball *balls, size_t count,
                                  bool spoils) {
    mb_ball_buffer filled = {.buffer = buffer->handle,
                             .offset = OFFSET,
                             .stride = STRIDE,
                             .count = 2 * count,
                             .capacity = 2 * count,
                             .bounds.high = {WIDTH, HEIGHT},
                             .min_radius = INFINITY};
    for (size_t i = 0; i < count; i++) {
        const mb_device_ball ball = device_ball(&balls[i]);
        const mb_device_ball twin = spoils ? spoiled(ball, i) : (mb_device_ball){0};
        char *place = (char *)buffer->mapped + OFFSET + 2 * i * STRIDE;
        memcpy(place, &twin, sizeof twin);
        memcpy(place + STRIDE, &ball, sizeof ball);
        filled.min_radius = fminf(filled.min_radius, ball.radius);
        filled.max_radius = fmaxf(filled.max_radius, ball.radius);
    }
    return filled;
}

static void assert_same_values(mb_scene *scene, mb_scene *other, const mb_picture *picture) {
    static float values[2][PIXELS];
    assert_ok(mb_render_values(scene, picture, 0, HEIGHT, values[0], &error));
    assert_ok(mb_render_values(other, picture, 0, HEIGHT, values[1], &error));
    for (size_t i = 0; i < PIXELS; i++)
        assert_near(fmin(values[0][i], 999), fmin(values[1][i], 999),
                    0.002 * fmax(values[1][i], 1));
}

static void check_hosts_buffer(void **state, int dims, mb_kernel kernel, size_t count) {
    const mb_picture picture = picture_in(dims);
    const mb_field field = field_with(kernel);
    const double radius = 15 / sqrt((double)count);
    mb_ball *balls = scatter_balls(3, count, &picture, radius, 2 * radius);
    mb_scene *own = make_scene(state, balls, count, &field);
    mb_scene *scene = make_scene(state, NULL, 0, &field);
    const host_buffer buffer = host_buffer_create(host_of(state), OFFSET + 2 * count * STRIDE);
    const host_frame frame = host_frame_create(host_of(state), &picture, VK_FORMAT_R8G8B8A8_UNORM);

    static mb_color clean[PIXELS];
    const mb_ball_buffer filled = fill_buffer(&buffer, balls, count, false);
    assert_ok(mb_scene_use_buffer(scene, &filled, &error));
    assert_ok(mb_prepare(scene, &picture, &error));
    memcpy(clean, host_frame_draw(&frame, scene, &picture), sizeof clean);
    fill_buffer(&buffer, balls, count, true);
    assert_in_range(largest_difference(host_frame_draw(&frame, scene, &picture), clean, &picture),
                    0, 1);
    assert_same_values(scene, own, &picture);

    assert_ok(mb_scene_set_balls(scene, balls, count, &error));
    host_buffer_destroy(host_of(state), &buffer);
    assert_same_values(scene, own, &picture);
    host_frame_destroy(&frame);
    mb_scene_destroy(scene);
    mb_scene_destroy(own);
    free(balls);
}

static void a_hosts_balls_that_are_not_finite_are_skipped(void **state) {
    check_hosts_buffer(state, 2, MB_KERNEL_SEXTIC, 40);
    check_hosts_buffer(state, 2, MB_KERNEL_SEXTIC, 5000);
    check_hosts_buffer(state, 2, MB_KERNEL_INVERSE_SQUARE, 5000);
    check_hosts_buffer(state, 3, MB_KERNEL_SEXTIC, 200);
}

static void a_hosts_particles_make_the_same_liquid(void **state) {
    enum { COUNT = 900 };
    const mb_picture picture = picture_in(2);
    mb_field field = mb_field_default();
    field.surface = MB_SURFACE_LIQUID;
    field.dims = 2;
    const double radius = sqrt((double)PIXELS / COUNT) / 2;
    mb_ball *balls = scatter_balls(3, COUNT, &picture, radius, radius);
    for (mb_ball *ball = balls; ball < balls + COUNT; ball++) ball->weight = 1;
    mb_scene *own = make_scene(state, balls, COUNT, &field);
    mb_scene *scene = make_scene(state, NULL, 0, &field);
    const host_buffer buffer = host_buffer_create(host_of(state), OFFSET + 2 * COUNT * STRIDE);
    const host_frame frame = host_frame_create(host_of(state), &picture, VK_FORMAT_R8G8B8A8_UNORM);

    static mb_color wanted[PIXELS];
    mb_ball_buffer filled = fill_buffer(&buffer, balls, COUNT, true);
    filled.bounds = (mb_box){{-WIDTH, -HEIGHT}, {2 * WIDTH, 2 * HEIGHT}};
    assert_ok(mb_scene_use_buffer(scene, &filled, &error));
    assert_ok(mb_prepare(scene, &picture, &error));
    const mb_color *drawn = host_frame_draw(&frame, scene, &picture);
    assert_ok(mb_render(scene, &picture, wanted, &error));
    assert_int_equal(largest_difference(drawn, wanted, &picture), 0);
    assert_same_values(scene, own, &picture);

    mb_scene_destroy(scene);
    mb_scene_destroy(own);
    host_frame_destroy(&frame);
    host_buffer_destroy(host_of(state), &buffer);
    free(balls);
}

static void a_host_changes_its_count_and_offset_without_waiting(void **state) {
    const mb_picture picture = picture_in(2);
    mb_ball *balls = scatter_balls(4, 16, &picture, 4, 6);
    const host_buffer buffer = host_buffer_create(host_of(state), 512);
    for (int i = 0; i < 16; i++) ((mb_device_ball *)buffer.mapped)[i] = device_ball(&balls[i]);
    const host_frame frame = host_frame_create(host_of(state), &picture, VK_FORMAT_R8G8B8A8_UNORM);
    mb_scene *scene = make_scene(state, NULL, 0, NULL);
    mb_ball_buffer half = {.buffer = buffer.handle,
                           .offset = 0,
                           .stride = 32,
                           .count = 0,
                           .capacity = 8,
                           .bounds = {.high = {WIDTH, HEIGHT}},
                           .min_radius = 4,
                           .max_radius = 6};
    assert_ok(mb_scene_use_buffer(scene, &half, &error));
    assert_ok(mb_prepare(scene, &picture, &error));
    for (size_t turn = 0; turn < 4; turn++) {
        half.offset = turn % 2 * 256;
        half.count = 2 * turn;
        fail_call(CALL_QUEUE, -1);
        assert_ok(mb_scene_use_buffer(scene, &half, &error));
        assert_int_equal(count_calls(CALL_QUEUE), 0);
        mb_color *wanted = draw_balls(state, balls + turn % 2 * 8, half.count, NULL, &picture);
        const mb_color *drawn = host_frame_draw(&frame, scene, &picture);
        assert_in_range(largest_difference(drawn, wanted, &picture), 0, 1);
        free(wanted);
    }
    mb_scene_destroy(scene);
    host_frame_destroy(&frame);
    host_buffer_destroy(host_of(state), &buffer);
    free(balls);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        device_test(every_format_gets_the_rendered_bytes),
        device_test(depth_is_the_distance_from_the_hosts_camera),
        device_test(frames_in_flight_each_show_their_own_moment),
        device_test(recording_needs_no_more_memory_at_any_count_or_zoom),
        device_test(right_after_preparing_recording_creates_nothing),
        device_test(a_hosts_balls_that_are_not_finite_are_skipped),
        device_test(a_hosts_particles_make_the_same_liquid),
        device_test(a_host_changes_its_count_and_offset_without_waiting)};
    return run_device_tests(tests);
}
