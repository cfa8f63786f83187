/* Pictures that are started now and collected later, against those that are waited for. */
#include "engine/scene.h"
#include "gpu/faults.h"
#include "gpu/pictures.h"

#include <stdlib.h>
#include <string.h>

enum { WIDTH = 37, HEIGHT = 21, PIXELS = WIDTH * HEIGHT, BALLS = 12, FRAMES = 8 };

static const mb_motion flowing = {.kind = MB_MOTION_LIQUID,
                                  .seconds = 0.02,
                                  .bounds.high = {WIDTH, HEIGHT},
                                  .gravity = {0, -400}};

static mb_scene *scattered_scene(void **state) {
    const mb_picture picture = pixel_picture(WIDTH, HEIGHT);
    mb_ball *balls = scatter_balls(1, BALLS, &picture, 1.5, 1.5);
    mb_scene *scene = make_scene(state, balls, BALLS, NULL);
    assert_ok(mb_scene_reserve(scene, BALLS + FRAMES, &error));
    free(balls);
    return scene;
}

static void edit(mb_scene *scene, int frame) {
    const mb_ball ball = {{4 * frame + 3, 18}, .radius = 1.5F, .weight = 1};
    assert_ok(mb_scene_write_balls(scene, mb_scene_count(scene), &ball, 1, &error));
    if (frame % 2) assert_ok(mb_scene_remove_balls(scene, (size_t)frame, 1, &error));
}

/* Each frame has another size, and the last few need more memory than those in flight. */
static mb_picture picture_of(int frame) {
    return pixel_picture(frame < FRAMES / 2 ? 9 + (uint32_t)frame : WIDTH, HEIGHT);
}

static void each_picture_shows_the_scene_as_it_was_started(void **state) {
    static mb_color expected[FRAMES][PIXELS], got[FRAMES][PIXELS];
    mb_scene *scene = scattered_scene(state);
    for (int frame = 0; frame < FRAMES; frame++) {
        const mb_picture picture = picture_of(frame);
        edit(scene, frame);
        assert_ok(mb_scene_step(scene, &flowing, 1, &error));
        assert_ok(mb_render(scene, &picture, expected[frame], &error));
    }
    assert_memory_not_equal(expected[FRAMES - 1], expected[FRAMES - 2], sizeof *expected);
    mb_scene_destroy(scene);
    scene = scattered_scene(state);
    for (int frame = 0, collected = 0; collected < FRAMES; frame++) {
        const mb_picture picture = picture_of(frame);
        const bool steps_apart = frame == 2;
        if (frame < FRAMES) edit(scene, frame);
        if (steps_apart) assert_ok(mb_scene_step(scene, &flowing, 1, &error));
        if (frame < FRAMES)
            assert_ok(mb_render_start(scene, steps_apart ? NULL : &flowing, &picture, &error));
        if (frame + 1 < MB_MAX_STARTED) continue;
        const mb_pending oldest = mb_render_pending(scene);
        assert_ok(
            mb_render_collect(scene, got[collected++], oldest.width, oldest.height, 0, &error));
    }
    assert_memory_equal(got, expected, sizeof expected);
    mb_scene_destroy(scene);
}

static void a_frame_only_submits_and_a_ready_one_needs_no_more(void **state) {
    const mb_picture picture = pixel_picture(WIDTH, HEIGHT);
    mb_scene *scene = scattered_scene(state);
    for (int frame = 0; frame < 3; frame++) {
        fail_call(CALL_QUEUE, -1);
        edit(scene, frame);
        assert_ok(mb_render_start(scene, &flowing, &picture, &error));
        while (!mb_render_pending(scene).is_ready) continue;
        assert_int_equal(
            vkGetFenceStatus(scene->gpu->host.device, scene->started.pictures[0].submission.fence),
            VK_SUCCESS);
        if (frame > 0) assert_int_equal(count_calls(CALL_QUEUE), 1);
        if (frame > 0) assert_int_equal(count_calls(CALL_DEVICE_MEMORY), 0);
        assert_ok(mb_render_collect(scene, NULL, 0, 0, 0, &error));
        assert_false(mb_render_pending(scene).is_ready);
    }
    mb_scene_destroy(scene);
}

static void rows_go_by_the_stride_and_nothing_else_is_touched(void **state) {
    enum { STRIDE = 4 * WIDTH + 7 };
    const mb_picture picture = pixel_picture(WIDTH, HEIGHT);
    mb_color whole[HEIGHT][WIDTH];
    mb_scene *scene = scattered_scene(state);
    assert_ok(mb_render(scene, &picture, *whole, &error));
    for (ptrdiff_t way = -1; way <= 1; way += 2) {
        uint8_t got[HEIGHT + 1][STRIDE] = {{0}}, expected[HEIGHT + 1][STRIDE] = {{0}};
        const ptrdiff_t top = way > 0 ? 0 : HEIGHT;
        for (int row = 0; row < HEIGHT; row++)
            memcpy(expected[top + way * row], whole[row], sizeof *whole);
        assert_ok(mb_render_start(scene, NULL, &picture, &error));
        assert_ok(mb_render_collect(scene, (mb_color *)got[top], WIDTH + 1, HEIGHT + 1,
                                    way * STRIDE, &error));
        assert_memory_equal(got, expected, sizeof got);
    }
    mb_scene_destroy(scene);
}

static void misuse_loses_no_picture(void **state) {
    mb_picture picture = pixel_picture(WIDTH, HEIGHT);
    mb_color pixels[PIXELS];
    mb_scene *scene = scattered_scene(state);
    assert_int_equal(mb_render_collect(scene, pixels, WIDTH, HEIGHT, 0, NULL), MB_ERROR_ARGUMENT);
    assert_int_equal(mb_render_start(NULL, NULL, &picture, NULL), MB_ERROR_ARGUMENT);
    assert_int_equal(mb_render_start(scene, NULL, NULL, NULL), MB_ERROR_ARGUMENT);
    assert_int_equal(mb_render_start(scene, &(mb_motion){.seconds = -1}, &picture, NULL),
                     MB_ERROR_ARGUMENT);
    for (int i = 0; i <= MB_MAX_STARTED; i++)
        assert_int_equal(mb_render_start(scene, NULL, &picture, NULL),
                         i < MB_MAX_STARTED ? MB_OK : MB_ERROR_LIMIT);
    const int rooms[][3] = {{WIDTH - 1, HEIGHT},
                            {WIDTH, HEIGHT - 1},
                            {WIDTH, HEIGHT, 4 * WIDTH - 1},
                            {WIDTH, HEIGHT, 1 - 4 * WIDTH}};
    for (int i = 0; i < 4; i++)
        assert_int_equal(mb_render_collect(scene, pixels, (uint32_t)rooms[i][0],
                                           (uint32_t)rooms[i][1], rooms[i][2], NULL),
                         MB_ERROR_ARGUMENT);
    assert_int_equal(mb_render_pending(scene).count, MB_MAX_STARTED);
    assert_int_equal(mb_render_pending(NULL).count, 0);
    const mb_gpu *gpu = scene->gpu;
    mb_scene_destroy(scene); /* with all of them in flight */
    assert_int_equal(gpu->memory_held, 0);
}

static void a_start_that_fails_keeps_the_edits_and_takes_no_step(void **state) {
    const mb_picture picture = pixel_picture(WIDTH, HEIGHT);
    mb_color pixels[2][PIXELS];
    for (int fails = 0; fails < 2; fails++) {
        mb_scene *scene = scattered_scene(state);
        edit(scene, 1);
        int index = 0;
        do fail_call(CALL_COMMANDS, fails ? index++ : -1);
        while (mb_render_start(scene, &flowing, &picture, NULL) != MB_OK);
        assert_true(index > 3 || !fails);
        fail_call(CALL_COMMANDS, 0);
        assert_int_equal(mb_render_collect(scene, pixels[fails], WIDTH, HEIGHT, 0, NULL),
                         MB_ERROR_MEMORY);
        assert_ok(mb_render_collect(scene, pixels[fails], WIDTH, HEIGHT, 0, &error));
        mb_scene_destroy(scene);
    }
    assert_memory_equal(pixels[0], pixels[1], sizeof *pixels);
}

static void unfinished_rays_are_told_of_their_own_picture(void **state) {
    mb_picture picture =
        camera_picture(WIDTH, HEIGHT, (mb_camera){{18, 10, 40}, {18, 10, 0}, .fov = 40});
    picture.style = MB_STYLE_MASK;
    picture.antialias = false;
    mb_color expected[PIXELS], got[PIXELS];
    mb_scene *scene = scattered_scene(state);
    assert_ok(mb_render(scene, &picture, expected, &error));
    mb_tuning *tuning = &scene->gpu->tuning;
    const mb_tuning usual = *tuning;
    tuning->rays.max_work = tuning->rays.rounds = tuning->rays.long_rounds = 1;
    assert_ok(mb_render_start(scene, NULL, &picture, &error));
    *tuning = usual;
    assert_ok(mb_render_start(scene, NULL, &picture, &error));
    assert_int_equal(mb_render_collect(scene, got, WIDTH, HEIGHT, 0, NULL), MB_ERROR_LIMIT);
    assert_ok(mb_render_collect(scene, got, WIDTH, HEIGHT, 0, &error));
    assert_memory_equal(got, expected, sizeof got);
    mb_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        device_test(each_picture_shows_the_scene_as_it_was_started),
        device_test(a_frame_only_submits_and_a_ready_one_needs_no_more),
        device_test(rows_go_by_the_stride_and_nothing_else_is_touched),
        device_test(misuse_loses_no_picture),
        device_test(a_start_that_fails_keeps_the_edits_and_takes_no_step),
        device_test(unfinished_rays_are_told_of_their_own_picture)};
    return run_device_tests(tests);
}
