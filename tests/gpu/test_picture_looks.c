/* Backdrops, glass and metal in 2D. */
#include "core/numbers.h"
#include "gpu/host.h"
#include "gpu/pictures.h"

#include <string.h>

enum { WIDTH = 96, HEIGHT = 72, PIXELS = WIDTH * HEIGHT, MIDDLE = HEIGHT / 2 * WIDTH + WIDTH / 2 };

static mb_scene *lone_ball(void **state, mb_color color) {
    const mb_ball ball = {{WIDTH / 2.0 + 0.5, HEIGHT / 2.0 - 0.5}, 25, 1, .color = color};
    return make_scene(state, &ball, 1, NULL);
}

static mb_picture picture_with(mb_style style, mb_backdrop backdrop) {
    mb_picture picture = pixel_picture(WIDTH, HEIGHT);
    picture.style = style;
    picture.backdrop = backdrop;
    return picture;
}

/* Red tells the column, and green the row. */
static const mb_color *set_ramps(mb_scene *scene) {
    static mb_color ramps[PIXELS];
    for (int i = 0; i < PIXELS; i++)
        ramps[i] = (mb_color){(uint8_t)(2 * (i % WIDTH)), (uint8_t)(3 * (i / WIDTH)), 90, 255};
    assert_ok(mb_scene_set_backdrop(scene, ramps, WIDTH, HEIGHT, &error));
    return ramps;
}

static void test_a_gradient_runs_evenly_down(void **state) {
    mb_scene *scene = lone_ball(state, (mb_color){0});
    mb_picture picture = picture_with(MB_STYLE_MATTE, MB_BACKDROP_GRADIENT);
    picture.background = (mb_color){200, 0, 0, 255};
    picture.background_bottom = (mb_color){0, 100, 0, 255};
    static mb_color pixels[HEIGHT][WIDTH];
    assert_ok(mb_render(scene, &picture, pixels[0], &error));
    for (int row = 0; row < HEIGHT; row++) {
        assert_near(pixels[row][3].red, 200 - 200 * (row + 0.5) / HEIGHT, 0.6);
        assert_near(pixels[row][3].green, 100 * (row + 0.5) / HEIGHT, 0.6);
    }
    mb_scene_destroy(scene);
}

static void test_glass_bends_by_its_index_and_the_same_in_bands(void **state) {
    mb_scene *scene = lone_ball(state, (mb_color){255, 255, 255, 255});
    const mb_color *ramps = set_ramps(scene);
    mb_picture picture = picture_with(MB_STYLE_GLASS, MB_BACKDROP_IMAGE);
    static mb_color pixels[PIXELS], bands[PIXELS];
    picture.ior = 1;
    assert_ok(mb_render(scene, &picture, pixels, &error));
    assert_in_range(largest_difference(pixels, ramps, &picture), 0, 1);

    /* A lens shows what lies nearer to its middle. */
    picture.ior = 1.5F;
    assert_ok(mb_render(scene, &picture, pixels, &error));
    assert_in_range(pixels[MIDDLE + 12].red, ramps[MIDDLE].red, ramps[MIDDLE + 12].red - 2);
    assert_memory_equal(pixels, ramps, sizeof *ramps * 5 * WIDTH);

    for (uint32_t row = 0; row < HEIGHT; row += 18)
        assert_ok(mb_render_rows(scene, &picture, row, 18, bands + (size_t)row * WIDTH, &error));
    assert_in_range(largest_difference(pixels, bands, &picture), 0, 1);
    mb_scene_destroy(scene);
}

static void test_a_liquid_is_rounded_and_the_same_in_bands(void **state) {
    enum { SIDE = 50, DROPS = SIDE * SIDE, INSET = 18 };
    static mb_ball balls[DROPS];
    for (int i = 0; i < DROPS; i++) {
        const int column = i % SIDE - SIDE / 2, row = i / SIDE - SIDE / 2;
        balls[i] = (mb_ball){
            {WIDTH / 2.0 + column, HEIGHT / 2.0 + row}, 0.5F, 1, .color = {200, 200, 200, 255}};
    }
    mb_field field = mb_field_default();
    field.surface = MB_SURFACE_LIQUID;
    field.dims = 2;
    mb_scene *scene = make_scene(state, balls, DROPS, &field);
    const mb_picture picture = picture_with(MB_STYLE_MATTE, MB_BACKDROP_COLOR);
    static mb_color pixels[PIXELS], bands[PIXELS];
    assert_ok(mb_render(scene, &picture, pixels, &error));
    /* Seven particles from the edge, it still leans towards the light at the top left, or away. */
    const int level = pixels[MIDDLE].red;
    assert_true(pixels[MIDDLE - INSET * WIDTH].red > level + 5);
    assert_true(pixels[MIDDLE + INSET * WIDTH].red < level - 20 &&
                pixels[MIDDLE + INSET].red < level - 20);

    for (uint32_t row = 0; row < HEIGHT; row += 9)
        assert_ok(mb_render_rows(scene, &picture, row, 9, bands + (size_t)row * WIDTH, &error));
    assert_in_range(largest_difference(pixels, bands, &picture), 0, 1);
    mb_scene_destroy(scene);
}

static void test_under_a_white_sky_only_a_colour_takes_light(void **state) {
    const float white[] = {1, 1, 1};
    static mb_color pixels[PIXELS];
    for (int i = 0; i < 4; i++) {
        const bool is_tinted = i >= 2;
        mb_scene *scene = lone_ball(state, (mb_color){is_tinted ? 40 : 255, 255, 255, 255});
        assert_ok(mb_scene_set_environment(scene, white, 1, 1, &error));
        mb_picture picture =
            picture_with(i % 2 ? MB_STYLE_GLASS : MB_STYLE_METAL, MB_BACKDROP_COLOR);
        picture.background = (mb_color){255, 255, 255, 255};
        assert_ok(mb_render(scene, &picture, pixels, &error));
        mb_scene_destroy(scene);
        for (int pixel = 0; pixel < PIXELS; pixel++)
            assert_in_range(is_tinted ? pixels[pixel].green : pixels[pixel].red, 254, 255);
        if (is_tinted) assert_in_range(pixels[MIDDLE].red, 30, 150);
    }
}

static void test_a_hosts_frame_is_the_backdrop(void **state) {
    const mb_host *host = &((const test_device *)*state)->host;
    mb_scene *scene = lone_ball(state, (mb_color){255, 200, 120, 255}),
             *empty = make_scene(state, NULL, 0, NULL);
    set_ramps(scene);
    set_ramps(empty);
    const mb_picture given = picture_with(MB_STYLE_GLASS, MB_BACKDROP_IMAGE);
    const mb_picture over = picture_with(MB_STYLE_GLASS, MB_BACKDROP_TARGET);
    static mb_color wanted[PIXELS];
    assert_int_equal(mb_render(scene, &over, wanted, NULL), MB_ERROR_ARGUMENT);
    for (int swaps = 0; swaps < 2; swaps++) {
        host_frame frame = host_frame_create(
            host, &given, swaps ? VK_FORMAT_B8G8R8A8_SRGB : VK_FORMAT_R8G8B8A8_UNORM);
        assert_ok(mb_prepare(scene, &over, &error));
        assert_ok(mb_prepare(scene, &given, &error));
        assert_ok(mb_prepare(empty, &given, &error));
        assert_int_equal(mb_record(scene, frame.commands, NULL, &over, &frame.target, NULL),
                         MB_ERROR_ARGUMENT);
        memcpy(wanted, host_frame_draw(&frame, scene, &given), sizeof wanted);
        host_frame_draw(&frame, empty, &given);
        frame.target.initial_layout = frame.target.final_layout;
        assert_in_range(largest_difference(host_frame_draw(&frame, scene, &over), wanted, &over), 0,
                        1);
        host_frame_destroy(&frame);
    }
    mb_scene_destroy(scene);
    mb_scene_destroy(empty);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        device_test(test_a_gradient_runs_evenly_down),
        device_test(test_glass_bends_by_its_index_and_the_same_in_bands),
        device_test(test_a_liquid_is_rounded_and_the_same_in_bands),
        device_test(test_under_a_white_sky_only_a_colour_takes_light),
        device_test(test_a_hosts_frame_is_the_backdrop),
    };
    return run_device_tests(tests);
}
