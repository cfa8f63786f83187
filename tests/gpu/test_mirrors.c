/* Glass and metal against closed forms, and the scenery: environment, backdrop, floor and crop. */
#include "core/camera.h"
#include "core/numbers.h"
#include "gpu/host.h"
#include "gpu/pictures.h"

#include <stdlib.h>
#include <string.h>

enum { WIDTH = 61, HEIGHT = 45, PIXELS = WIDTH * HEIGHT, MIDDLE = PIXELS / 2, SKY_ROWS = 64 };

static const mb_color white = {255, 255, 255, 255}, amber = {250, 200, 120, 255};
static const mb_ball unit_ball = {.radius = 1, .weight = 1, .color = {255, 255, 255, 255}};

/* A parallel view of a little more than the unit ball. */
static const double pixel_width = 2.5 / HEIGHT;

static mb_picture front_picture(mb_style style) {
    mb_picture picture = camera_picture(
        WIDTH, HEIGHT, (mb_camera){{0, 0, 10}, .fov = 2 * atan(0.125) * 180 / MB_PI});
    picture.style = style;
    picture.ortho = true;
    picture.antialias = false;
    picture.backdrop = MB_BACKDROP_ENVIRONMENT;
    return picture;
}

static mb_vector point_of(int pixel) {
    const int column = pixel % WIDTH - WIDTH / 2, row = pixel / WIDTH - HEIGHT / 2;
    return (mb_vector){column * pixel_width, -row * pixel_width, 0};
}

/* This sky's colour tells its direction. */
static mb_vector compass(mb_vector direction) {
    return mb_vector_add((mb_vector){0.5, 0.5, 0.5}, 0.5, direction);
}

static void set_compass_sky(mb_scene *scene) {
    static float light[SKY_ROWS][2 * SKY_ROWS][3];
    for (int row = 0; row < SKY_ROWS; row++)
        for (int column = 0; column < 2 * SKY_ROWS; column++) {
            const double down = MB_PI * (row + 0.5) / SKY_ROWS,
                         turn = MB_PI * ((column + 0.5) / SKY_ROWS - 1);
            const mb_vector color =
                compass((mb_vector){sin(down) * sin(turn), cos(down), -sin(down) * cos(turn)});
            memcpy(light[row][column], (float[]){(float)color.x, (float)color.y, (float)color.z},
                   sizeof **light);
        }
    assert_ok(mb_scene_set_environment(scene, **light, 2 * SKY_ROWS, SKY_ROWS, &error));
}

static void set_white_sky(mb_scene *scene) {
    assert_ok(mb_scene_set_environment(scene, (float[]){1, 1, 1}, 1, 1, &error));
}

/* It takes the scene, and its result lasts until the next call. */
static const mb_color *draw(mb_scene *scene, void (*set_sky)(mb_scene *),
                            const mb_picture *picture) {
    static mb_color pixels[PIXELS];
    if (set_sky) set_sky(scene);
    assert_ok(mb_render(scene, picture, pixels, &error));
    mb_scene_destroy(scene);
    return pixels;
}

static mb_vector linear(mb_color color) {
    return (mb_vector){mb_linear_from_srgb(color.red / 255.0),
                       mb_linear_from_srgb(color.green / 255.0),
                       mb_linear_from_srgb(color.blue / 255.0)};
}

static void assert_light(mb_color color, mb_vector light, double tolerance) {
    assert_near(linear(color).x, light.x, tolerance);
    assert_near(linear(color).y, light.y, tolerance);
    assert_near(linear(color).z, light.z, tolerance);
}

/* What a ray along -z sees after it has been turned by `angle` towards the side of `point`. */
static mb_vector turned_by(double angle, mb_vector point) {
    return compass(
        mb_vector_add((mb_vector){0, 0, -cos(angle)}, sin(angle), mb_vector_unit(point)));
}

static void metal_mirrors_the_sky_in_its_color(void **state) {
    const mb_ball ball = {.radius = 1, .weight = 1, .color = amber};
    const mb_picture picture = front_picture(MB_STYLE_METAL);
    const mb_color *pixels = draw(make_scene(state, &ball, 1, NULL), set_compass_sky, &picture);
    for (int i = 0; i < PIXELS; i++) {
        const double aside = hypot(point_of(i).x, point_of(i).y);
        if (aside > 0.97) continue;
        const mb_vector sky = turned_by(MB_PI - 2 * asin(aside), point_of(i)), tint = linear(amber);
        assert_light(pixels[i], (mb_vector){sky.x * tint.x, sky.y * tint.y, sky.z * tint.z}, 0.012);
    }
}

/* The series of a raindrop: one ray is mirrored, and one leaves after each further chord. */
static mb_vector through_ball(mb_vector point, double ior) {
    const double in = fmax(asin(hypot(point.x, point.y)), 1e-9), bent = asin(sin(in) / ior);
    const double mirrored =
        (pow(sin(in - bent) / sin(in + bent), 2) + pow(tan(in - bent) / tan(in + bent), 2)) / 2;
    mb_vector sum = mb_vector_add((mb_vector){0}, mirrored, turned_by(MB_PI - 2 * in, point));
    for (int k = 0; k < 20; k++)
        sum = mb_vector_add(sum, pow(1 - mirrored, 2) * pow(mirrored, k),
                            turned_by(2 * (bent - in) - k * (MB_PI - 2 * bent), point));
    return sum;
}

static void glass_follows_snell_and_fresnel(void **state) {
    mb_picture picture = front_picture(MB_STYLE_GLASS);
    const float iors[] = {0, 1, 1.5F, 2.4F};
    for (size_t k = 0; k < MB_LENGTH(iors); k++) {
        picture.ior = iors[k];
        const mb_color *pixels =
            draw(make_scene(state, &unit_ball, 1, NULL), set_compass_sky, &picture);
        for (int i = 0; i < PIXELS; i++)
            if (hypot(point_of(i).x, point_of(i).y) < 0.97)
                assert_light(pixels[i], through_ball(point_of(i), iors[k] > 0 ? iors[k] : 1.33),
                             0.015);
    }
}

static void glass_absorbs_by_its_thickness_through_six_crossings(void **state) {
    const mb_ball row[] = {{{0, 0, 4}, .radius = 1, .weight = 1, .color = amber},
                           {{0, 0, 0}, .radius = 1, .weight = 1, .color = amber},
                           {{0, 0, -4}, .radius = 1, .weight = 1, .color = amber}};
    mb_picture picture = front_picture(MB_STYLE_GLASS);
    picture.ior = 1;
    picture.tint_depth = 5;
    for (size_t count = 1; count <= 3; count++) {
        const mb_color *pixels = draw(make_scene(state, row, count, NULL), set_white_sky, &picture);
        for (int i = 0; i < PIXELS; i++) {
            const double half_chord2 = 1 - mb_vector_dot(point_of(i), point_of(i));
            const double depths = 2 * sqrt(fmax(half_chord2, 0)) * (double)count / 5;
            const mb_vector tint = linear(amber);
            if (fabs(half_chord2) > 0.05)
                assert_light(
                    pixels[i],
                    (mb_vector){pow(tint.x, depths), pow(tint.y, depths), pow(tint.z, depths)},
                    0.012);
        }
    }
}

enum { CROWD = 80 };

static void fill_crowd(mb_ball *balls, mb_color color) {
    const mb_picture plane = pixel_picture(100, 100);
    mb_ball *scattered = scatter_balls(3, CROWD, &plane, 0.05, 0.17);
    for (int i = 0; i < CROWD; i++) {
        const double *place = scattered[i].position;
        balls[i] = (mb_ball){{place[0] / 50 - 1, place[1] / 50 - 1, i % 9 / 4.0 - 1},
                             scattered[i].radius,
                             1,
                             .color = color.alpha ? color : scattered[i].color};
    }
    free(scattered);
}

static void white_under_a_white_sky_is_white(void **state) {
    mb_ball balls[CROWD];
    fill_crowd(balls, white);
    for (mb_style style = MB_STYLE_MATTE; style <= MB_STYLE_GLASS; style++) {
        mb_picture picture = front_picture(style);
        picture.antialias = style != MB_STYLE_MATTE;
        picture.occlusion = false;
        const mb_color *pixels =
            draw(make_scene(state, balls, CROWD, NULL), set_white_sky, &picture);
        for (int i = 0; i < PIXELS; i++) assert_light(pixels[i], linear(white), 0.01);
    }
}

static void glass_shows_and_metal_mirrors_another_group(void **state) {
    const mb_color colors[] = {white, {255, 0, 0, 255}};
    const mb_style styles[MB_MAX_GROUPS] = {MB_STYLE_GLASS, MB_STYLE_FLAT, MB_STYLE_METAL};
    mb_picture picture = front_picture(MB_STYLE_GLOSSY);
    picture.group_styles = styles;
    /* Within glass; and behind the camera, in the mirror. */
    const double centres[][6] = {{0}, {0, 0, 0, 0, 0, 12}};
    const uint8_t groups[][2] = {{0, 1}, {2, 1}};
    for (int k = 0; k < 2; k++) {
        mb_scene *scene = make_scene(state, NULL, 0, NULL);
        const mb_ball_arrays balls = {.count = 2,
                                      .positions = {centres[k], 3 * sizeof(double), MB_FLOAT64},
                                      .radii = {(float[]){1, 0.3F}, sizeof(float), MB_FLOAT32},
                                      .weights = {(float[]){1, 4}, sizeof(float), MB_FLOAT32},
                                      .colors = colors,
                                      .color_stride = sizeof *colors,
                                      .groups = groups[k],
                                      .group_stride = 1};
        assert_ok(mb_scene_set_arrays(scene, &balls, &error));
        const mb_color *pixels = draw(scene, set_white_sky, &picture);
        assert_light(pixels[MIDDLE], (mb_vector){1, k ? 0 : 0.02, k ? 0 : 0.02}, 0.01);
        assert_light(pixels[MIDDLE + 16], linear(white), 0.1);
    }
}

static mb_picture staged_picture(mb_style style) {
    mb_picture picture = camera_picture(WIDTH, HEIGHT, (mb_camera){.fov = 40});
    picture.style = style;
    mb_picture_frame(&picture, &(mb_box){{-1.5, -1.2, -1.5}, {1.5, 1.2, 1.5}});
    picture.floor.shown = picture.cropped = true;
    picture.crop = (mb_box){{-2, -2, -2}, {2, 2, 0.5}};
    picture.background = (mb_color){0};
    return picture;
}

static void bands_and_a_hosts_frame_give_the_same_bytes(void **state) {
    static mb_color whole[PIXELS], banded[PIXELS];
    mb_ball balls[CROWD];
    fill_crowd(balls, (mb_color){0});
    const mb_picture picture = staged_picture(MB_STYLE_GLASS);
    mb_scene *scene = make_scene(state, balls, CROWD, NULL);
    assert_ok(mb_render(scene, &picture, whole, &error));
    for (uint32_t row = 0; row < HEIGHT; row += 7)
        assert_ok(mb_render_rows(scene, &picture, row, MB_MIN(7, HEIGHT - row),
                                 banded + (size_t)row * WIDTH, &error));
    assert_memory_equal(whole, banded, sizeof whole);
    const host_frame frame =
        host_frame_create(&((test_device *)*state)->host, &picture, VK_FORMAT_R8G8B8A8_UNORM);
    assert_ok(mb_prepare(scene, &picture, &error));
    assert_memory_equal(whole, host_frame_draw(&frame, scene, &picture), sizeof whole);
    host_frame_destroy(&frame);
    mb_scene_destroy(scene);
}

static void the_floor_takes_a_shadow_on_nothing(void **state) {
    static float depths[PIXELS];
    mb_picture picture = staged_picture(MB_STYLE_MATTE);
    picture.antialias = false;
    mb_scene *scene = make_scene(state, &unit_ball, 1, NULL);
    assert_ok(mb_render_values(scene, &picture, 0, HEIGHT, depths, &error));
    const mb_color *pixels = draw(scene, NULL, &picture);
    int shaded = 0;
    for (int i = 0; i < PIXELS; i++) {
        if (isfinite(depths[i])) continue;
        assert_true(pixels[i].red == 0 && pixels[i].alpha < 200 &&
                    (i > PIXELS / 4 || pixels[i].alpha == 0));
        shaded += pixels[i].alpha > 20;
    }
    assert_in_range(shaded, 30, PIXELS / 4);
}

/* The floor's darkest and brightest green, around a ball that floats before a grey backdrop. */
static void floor_range(void **state, float ior, int *darkest, int *brightest) {
    static float depths[PIXELS];
    mb_picture picture = staged_picture(MB_STYLE_GLASS);
    picture.background = (mb_color){128, 128, 128, 255};
    picture.ior = ior;
    picture.camera.position[1] += 3;
    mb_scene *scene = make_scene(state, &unit_ball, 1, NULL);
    assert_ok(mb_render_values(scene, &picture, 0, HEIGHT, depths, &error));
    const mb_color *pixels = draw(scene, NULL, &picture);
    *darkest = *brightest = 128;
    for (int i = 1; i < PIXELS - WIDTH; i++) {
        if (isfinite(fminf(fminf(depths[i - 1], depths[i + 1]), depths[i + WIDTH]))) continue;
        *darkest = MB_MIN(*darkest, pixels[i].green);
        *brightest = MB_MAX(*brightest, pixels[i].green);
    }
}

static void a_glass_ball_gathers_light_on_the_floor(void **state) {
    int darkest = 0, brightest = 0;
    floor_range(state, 1.33F, &darkest, &brightest);
    assert_true(darkest < 122 && brightest > 180);
    floor_range(state, 1, &darkest, &brightest);
    assert_true(darkest > 120 && brightest == 128);
}

static void a_parallel_camera_sees_a_flat_cap(void **state) {
    static float depths[PIXELS];
    mb_picture picture = front_picture(MB_STYLE_GLASS);
    picture.cropped = true;
    picture.crop = (mb_box){{-2, -2, -0.2}, {2, 0.51, 0.6}};
    mb_scene *scene = make_scene(state, &unit_ball, 1, NULL);
    assert_ok(mb_render_values(scene, &picture, 0, HEIGHT, depths, &error));
    const mb_color *pixels = draw(scene, set_compass_sky, &picture);
    for (int i = 0; i < PIXELS; i++) {
        const double front2 = 1 - mb_vector_dot(point_of(i), point_of(i));
        if (front2 < -0.01 || point_of(i).y > 0.51)
            assert_true(isinf(depths[i]));
        else if (front2 > 0.02)
            assert_near(depths[i], 10 - fmin(sqrt(front2), 0.6), 2e-3);
        /* Between the two caps it is a window pane. */
        if (front2 > 0.4 && point_of(i).y < 0.5)
            assert_light(pixels[i], (mb_vector){0.5, 0.5, 0.039}, 0.012);
    }
}

static void a_backdrop_is_a_gradient_or_covers_the_picture(void **state) {
    mb_picture picture = front_picture(MB_STYLE_FLAT);
    picture.backdrop = MB_BACKDROP_GRADIENT;
    picture.background = (mb_color){0, 0, 0, 255};
    picture.background_bottom = white;
    const mb_color *pixels = draw(make_scene(state, NULL, 0, NULL), NULL, &picture);
    for (size_t row = 0; row < HEIGHT; row++)
        assert_near(pixels[row * WIDTH].green, 255 * ((double)row + 0.5) / HEIGHT, 0.6);

    static mb_color wide[HEIGHT][WIDTH + 20];
    for (int i = 0; i < HEIGHT * (WIDTH + 20); i++)
        wide[i / (WIDTH + 20)][i % (WIDTH + 20)] = (mb_color){(uint8_t)i, (uint8_t)(7 * i), 9, 255};
    mb_scene *scene = make_scene(state, NULL, 0, NULL);
    assert_ok(mb_scene_set_backdrop(scene, *wide, WIDTH + 20, HEIGHT, &error));
    picture.backdrop = MB_BACKDROP_IMAGE;
    pixels = draw(scene, NULL, &picture);
    for (size_t row = 0; row < HEIGHT; row++)
        assert_memory_equal(pixels + row * WIDTH, &wide[row][10], WIDTH * sizeof *pixels);
}

static void bad_looks_are_refused(void **state) {
    mb_error error;
    mb_scene *scene = make_scene(state, NULL, 0, NULL);
    assert_int_equal(mb_scene_set_environment(scene, (float[]){1, -1, 1}, 1, 1, &error),
                     MB_ERROR_ARGUMENT);
    assert_int_equal(mb_scene_set_environment(scene, (float[]){1, NAN, 1}, 1, 1, &error),
                     MB_ERROR_ARGUMENT);
    assert_int_equal(mb_scene_set_backdrop(scene, &white, 1 << 16, 1 << 16, &error),
                     MB_ERROR_LIMIT);
    mb_scene_destroy(scene);
    mb_picture bad[4];
    for (size_t i = 0; i < MB_LENGTH(bad); i++) bad[i] = front_picture(MB_STYLE_GLASS);
    bad[0].ior = 0.5F;
    bad[1].tint_depth = -1;
    bad[2].cropped = bad[3].floor.shown = true;
    for (size_t i = 0; i < MB_LENGTH(bad); i++)
        assert_int_equal(mb_picture_check(&bad[i], &error), MB_ERROR_ARGUMENT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        device_test(metal_mirrors_the_sky_in_its_color),
        device_test(glass_follows_snell_and_fresnel),
        device_test(glass_absorbs_by_its_thickness_through_six_crossings),
        device_test(white_under_a_white_sky_is_white),
        device_test(glass_shows_and_metal_mirrors_another_group),
        device_test(bands_and_a_hosts_frame_give_the_same_bytes),
        device_test(the_floor_takes_a_shadow_on_nothing),
        device_test(a_glass_ball_gathers_light_on_the_floor),
        device_test(a_parallel_camera_sees_a_flat_cap),
        device_test(a_backdrop_is_a_gradient_or_covers_the_picture),
        device_test(bad_looks_are_refused)};
    return run_device_tests(tests);
}
