/* The colours of 3D pictures: coverage, light, bands and the camera's checks. */
#include "core/numbers.h"
#include "gpu/pictures.h"

#include <stdlib.h>
#include <string.h>

enum { WIDTH = 101, HEIGHT = 75, PIXELS = WIDTH * HEIGHT, MIDDLE = PIXELS / 2 };

static const mb_color red = {255, 0, 0, 255}, blue = {0, 0, 255, 255}, white = {255, 255, 255, 255};
static const mb_ball unit_ball = {.radius = 1, .weight = 1, .color = {255, 255, 255, 255}};

static mb_picture front_picture(double distance, mb_style style) {
    mb_picture picture = camera_picture(WIDTH, HEIGHT, (mb_camera){{0, 0, distance}, .fov = 40});
    picture.style = style;
    return picture;
}

/* Of a ball at the origin. */
static double area_seen(double radius, double distance) {
    const double focal_length = HEIGHT / 2.0 / tan(20 * MB_PI / 180);
    return MB_PI * pow(focal_length * tan(asin(radius / distance)), 2);
}

static void a_mask_adds_up_to_the_area(void **state) {
    mb_picture picture = front_picture(5, MB_STYLE_MASK);
    for (int antialias = 0; antialias < 2; antialias++) {
        picture.antialias = antialias;
        mb_color *mask = draw_balls(state, &unit_ball, 1, NULL, &picture);
        assert_near(mask_area(mask, &picture), area_seen(1, 5), antialias ? 2 : 20);
        int partial = 0;
        for (int i = 0; i < PIXELS; i++) partial += mask[i].red % 255 != 0;
        assert_true(antialias ? partial > 100 : partial == 0);
        assert_memory_equal(&mask[0], &((mb_color){0, 0, 0, 255}), 4);
        assert_memory_equal(&mask[MIDDLE], &white, 4);
        free(mask);
    }
}

static void a_ball_between_pixel_centres_still_shows(void **state) {
    const double pixel = 2 * 5 * tan(20 * MB_PI / 180) / HEIGHT;
    const mb_ball speck = {{pixel / 2, pixel / 2, 0}, .radius = (float)(0.45 * pixel), .weight = 1};
    const mb_picture picture = front_picture(5, MB_STYLE_MASK);
    mb_color *mask = draw_balls(state, &speck, 1, NULL, &picture);
    assert_near(mask_area(mask, &picture), area_seen(speck.radius, 5), 0.16);
    free(mask);
}

/* Most of them reach no ray through a pixel's centre. */
static void dust_between_the_beams_still_shows(void **state) {
    enum { COUNT = 300 };
    static mb_ball dust[COUNT];
    const double pixel = 2 * 50 * tan(20 * MB_PI / 180) / HEIGHT;
    /* One in the corner of every fourth pixel, which is the farthest from any beam's middle. */
    for (int i = 0; i < COUNT; i++) {
        const div_t place = div(i, 20);
        const double x = 4 * place.rem + 12 + 0.5 / 16 - WIDTH / 2.0,
                     y = HEIGHT / 2.0 - (4 * place.quot + 8 + 0.5 / 16);
        dust[i] =
            (mb_ball){{x * pixel, y * pixel, 0}, .radius = (float)(0.06 * pixel), .weight = 1};
    }
    mb_field tight = mb_field_default();
    tight.reach = 1.1;
    const mb_picture picture = front_picture(50, MB_STYLE_MASK);
    mb_color *mask = draw_balls(state, dust, COUNT, &tight, &picture);
    /* Each holds one of its pixel's 16 points. */
    assert_near(mask_area(mask, &picture), COUNT / 16.0, 0.3);
    free(mask);
}

static void flat_colors_blend_and_leave_no_fringe(void **state) {
    const mb_ball pair[] = {{{-1, 0, 0}, .radius = 1, .weight = 1, .color = red},
                            {{1, 0, 0}, .radius = 1, .weight = 1, .color = blue}};
    mb_picture picture = front_picture(6, MB_STYLE_FLAT);
    picture.background = (mb_color){0};
    mb_color *pixels = draw_balls(state, pair, 2, NULL, &picture);
    /* Half of each in linear light. */
    assert_near(pixels[MIDDLE].red, 188, 1);
    assert_near(pixels[MIDDLE].blue, 188, 1);
    free(pixels);

    pixels = draw_balls(state, pair, 1, NULL, &picture);
    int partial = 0;
    for (int i = 0; i < PIXELS; i++) {
        if (pixels[i].alpha) assert_memory_equal(&pixels[i], &red, 3);
        partial += pixels[i].alpha % 255 != 0;
    }
    assert_true(partial > 50);
    free(pixels);
}

static void an_edge_before_another_ball_is_blended_in_place(void **state) {
    const mb_ball pair[] = {{.radius = 1, .weight = 1, .color = red},
                            {{0, 0, -200}, .radius = 100, .weight = 1, .color = blue}};
    mb_field tight = mb_field_default();
    tight.reach = 1.1;
    const mb_picture picture = front_picture(5, MB_STYLE_FLAT);
    mb_color *pixels = draw_balls(state, pair, 2, &tight, &picture);
    const double radius = sqrt(area_seen(1, 5) / MB_PI);
    for (int i = 0; i < PIXELS; i++) {
        const div_t place = div(i, WIDTH);
        const double inside =
            radius - hypot(place.rem + 0.5 - WIDTH / 2.0, place.quot + 0.5 - HEIGHT / 2.0);
        assert_near(pixels[i].red / 255.0, MB_CLAMP(inside + 0.5, 0, 1), 0.3);
    }
    free(pixels);
}

/* The blue ball is far enough for the far field, which carries no colour. */
static void inverse_square_balls_tint_their_neighbours(void **state) {
    const mb_ball pair[] = {{.radius = 1, .weight = 1, .color = red},
                            {{2.6, 0, 0}, .radius = 1, .weight = 1, .color = blue}};
    const mb_field field = field_with(MB_KERNEL_INVERSE_SQUARE);
    mb_picture picture = front_picture(5, MB_STYLE_FLAT);
    picture.camera.fov = 2;
    mb_color *pixels = draw_balls(state, pair, 2, &field, &picture);
    /* The front is 1.07 and 2.81 radii from them, where the weights are 0.829 and 0.218. */
    assert_near(pixels[MIDDLE].blue, 126, 2);
    free(pixels);
}

static int middle_brightness(void **state, const mb_ball *balls, size_t count,
                             const mb_picture *picture) {
    mb_field tight = mb_field_default();
    tight.reach = 1.1;
    mb_color *pixels = draw_balls(state, balls, count, &tight, picture);
    const int brightness = pixels[MIDDLE].green;
    free(pixels);
    return brightness;
}

static void a_ball_out_of_view_casts_a_shadow(void **state) {
    mb_ball balls[] = {unit_ball, {{-11, 12, 12}, .radius = 5, .weight = 1}};
    mb_picture picture = front_picture(5, MB_STYLE_GLOSSY);
    picture.occlusion = false;
    const int alone = middle_brightness(state, balls, 1, &picture);
    assert_true(middle_brightness(state, balls, 2, &picture) < alone - 40);
    balls[1].position[0] = 11;
    assert_near(middle_brightness(state, balls, 2, &picture), alone, 1);
}

static void occlusion_darkens_a_crease_but_not_a_lone_ball(void **state) {
    const mb_ball pair[] = {{{-0.9, 0, 0}, .radius = 1, .weight = 1, .color = white},
                            {{0.9, 0, 0}, .radius = 1, .weight = 1, .color = white}};
    const mb_picture occluded = front_picture(12, MB_STYLE_GLOSSY);
    mb_picture open = occluded;
    open.occlusion = false;
    assert_true(middle_brightness(state, pair, 2, &occluded) <
                middle_brightness(state, pair, 2, &open) - 5);
    mb_color *with = draw_balls(state, &unit_ball, 1, NULL, &occluded);
    mb_color *without = draw_balls(state, &unit_ball, 1, NULL, &open);
    assert_in_range(largest_difference(with, without, &open), 0, 1);
    free(with);
    free(without);
}

/* The tree thins these balls as far as an antialiased picture hides it. The direct sum keeps all.
 */
static void a_thinned_crowd_moves_under_a_quarter_pixel(void **state) {
    enum { COUNT = 2500, ROWS = 3, QUARTER = 64 };
    static mb_ball crowd[COUNT];
    uint64_t seed = 5;
    for (int i = 0; i < COUNT; i++) {
        crowd[i] = (mb_ball){.radius = 6, .weight = 1};
        for (int axis = 0; axis < 3; axis++) crowd[i].position[axis] = random_between(&seed, -1, 1);
    }
    mb_picture picture = camera_picture(WIDTH, ROWS, (mb_camera){{20, 30, 50}, .fov = 1.2});
    picture.style = MB_STYLE_MASK;
    mb_color *thinned = draw_balls(state, crowd, COUNT, NULL, &picture);
    picture.method = MB_METHOD_DIRECT;
    mb_color *whole = draw_balls(state, crowd, COUNT, NULL, &picture);
    assert_in_range(mask_area(whole, &picture), ROWS * WIDTH / 2, ROWS * (WIDTH - 4));
    assert_in_range(largest_difference(thinned, whole, &picture), 0, QUARTER);
    free(thinned);
    free(whole);
}

static void bands_and_repeats_give_the_same_bytes(void **state) {
    static mb_color whole[PIXELS], banded[PIXELS];
    const mb_picture plane = pixel_picture(WIDTH, HEIGHT);
    mb_ball *balls = scatter_balls(1, 300, &plane, 1, 4);
    for (int i = 0; i < 300; i++) balls[i].position[2] = i % 37;
    mb_scene *scene = make_scene(state, balls, 300, NULL);
    const mb_picture picture =
        camera_picture(WIDTH, HEIGHT, (mb_camera){{80, 70, 130}, {50, 37, 0}, .fov = 40});
    assert_ok(mb_render(scene, &picture, whole, &error));
    for (uint32_t rows = 13; rows < 2 * HEIGHT; rows *= 6) {
        for (uint32_t row = 0; row < HEIGHT; row += rows)
            assert_ok(mb_render_rows(scene, &picture, row, MB_MIN(rows, HEIGHT - row),
                                     banded + (size_t)row * WIDTH, &error));
        assert_memory_equal(whole, banded, sizeof whole);
    }
    assert_memory_not_equal(&whole[MIDDLE], &whole[MIDDLE + 20], 4);
    mb_scene_destroy(scene);
    free(balls);
}

static void the_default_camera_shows_the_whole_shape(void **state) {
    const mb_ball row[] = {{{-9, 0, 0}, .radius = 1, .weight = 1},
                           {{9, 2, 5}, .radius = 1, .weight = 1}};
    const mb_box extent = {{-10, -1, -1}, {10, 3, 6}};
    for (int up = 0; up < 3; up++) {
        mb_picture picture = front_picture(1, MB_STYLE_MASK);
        picture.camera.up[up] = 1;
        mb_picture_frame(&picture, &extent);
        mb_color *mask = draw_balls(state, row, 2, NULL, &picture);
        assert_true(mask_area(mask, &picture) > 40);
        for (int i = 0; i < PIXELS; i++)
            if (i < WIDTH || i >= PIXELS - WIDTH || (i + 1) % WIDTH < 2)
                assert_int_equal(mask[i].red, 0);
        free(mask);
    }
}

static void assert_refused(const mb_picture *picture, mb_status status, const char *words) {
    mb_error error;
    assert_int_equal(mb_picture_check(picture, &error), status);
    assert_non_null(strstr(error.message, words));
}

static void bad_cameras_and_plane_styles_are_refused(void **state) {
    mb_picture picture = front_picture(0, MB_STYLE_MASK);
    assert_refused(&picture, MB_ERROR_ARGUMENT, "looks at");
    picture.camera.position[1] = 5;
    mb_color *from_above = draw_balls(state, &unit_ball, 1, NULL, &picture);
    assert_near(mask_area(from_above, &picture), area_seen(1, 5), 2);
    free(from_above);
    picture.camera.up[1] = -2;
    assert_refused(&picture, MB_ERROR_ARGUMENT, "line of sight");
    picture.camera.fov = 180;
    assert_refused(&picture, MB_ERROR_ARGUMENT, "field of view");
    picture.camera.look_at[0] = NAN;
    assert_refused(&picture, MB_ERROR_ARGUMENT, "finite");
    for (int style = MB_STYLE_OUTLINE; style <= MB_STYLE_FIELD; style++) {
        picture = front_picture(5, (mb_style)style);
        assert_refused(&picture, MB_ERROR_UNSUPPORTED, "slice");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {device_test(a_mask_adds_up_to_the_area),
                                       device_test(a_ball_between_pixel_centres_still_shows),
                                       device_test(dust_between_the_beams_still_shows),
                                       device_test(flat_colors_blend_and_leave_no_fringe),
                                       device_test(an_edge_before_another_ball_is_blended_in_place),
                                       device_test(inverse_square_balls_tint_their_neighbours),
                                       device_test(a_ball_out_of_view_casts_a_shadow),
                                       device_test(occlusion_darkens_a_crease_but_not_a_lone_ball),
                                       device_test(a_thinned_crowd_moves_under_a_quarter_pixel),
                                       device_test(bands_and_repeats_give_the_same_bytes),
                                       device_test(the_default_camera_shows_the_whole_shape),
                                       device_test(bad_cameras_and_plane_styles_are_refused)};
    return run_device_tests(tests);
}
