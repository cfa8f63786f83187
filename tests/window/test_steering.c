/* How the viewer's pointer maps to the scene, on screens of any density. */
#include "support/testing.h"
#include "viewer/steering.h"

static const int window[2] = {400, 300};

static mb_picture picture_at_density(uint32_t density, int dims) {
    mb_picture picture = mb_picture_default(400 * density, 300 * density);
    picture.dims = dims;
    picture.view = (mb_view){500000, -30, 500080, 30};
    picture.camera = (mb_camera){.position = {3, 4, 12}, .look_at = {0, 1, 0}, .fov = 40};
    return picture;
}

static void assert_shows(const mb_picture *picture, spot at, const double expected[3]) {
    double point[3];
    steer_point(picture, at, point);
    for (int i = 0; i < 3; i++) assert_near(point[i], expected[i], 1e-5);
}

static void test_the_cursor_is_over_the_same_point_at_any_density(void **state) {
    (void)state;
    for (uint32_t density = 1; density <= 3; density++) {
        const mb_picture picture = picture_at_density(density, 2);
        /* The centre of pixel 250, 70, in window units and as the renderer places it. */
        const double cursor[2] = {250.5 / density, 70.5 / density};
        assert_shows(
            &picture, steer_spot(cursor, window),
            (double[]){500000 + 250.5 * 80 / picture.width, 30 - 70.5 * 60 / picture.height, 0});
    }
}

static void test_zooming_and_panning_hold_the_point_under_the_cursor(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 20; i++) {
        mb_picture picture = picture_at_density(2, 2 + i % 2);
        const spot from = {random_between(&seed, 0, 1), 0.2},
                   to = {0.9, random_between(&seed, 0, 1)};
        double held[3];
        steer_point(&picture, from, held);
        steer_zoom(&picture, from, random_between(&seed, 0.2, 5), 10);
        assert_shows(&picture, from, held);
        steer_pan(&picture, from, to);
        assert_shows(&picture, to, held);
    }
}

static void test_no_amount_of_steering_spoils_the_picture(void **state) {
    (void)state;
    for (int i = 0; i < 4; i++) {
        mb_picture picture = picture_at_density(1, 2 + i % 2);
        picture.camera.position[0] = picture.camera.position[2] = 0; /* straight down */
        for (int notch = 0; notch < 500; notch++) {
            steer_zoom(&picture, (spot){0.3, 0.6}, i < 2 ? 1.2 : 1 / 1.2, 10);
            steer_orbit(&picture.camera, 0.01, notch % 100 < 50 ? 0.02 : -0.02);
            assert_ok(mb_picture_check(&picture, &error));
        }
    }
}

static void test_a_resized_view_keeps_its_shape_and_comes_back(void **state) {
    (void)state;
    const int wide[2] = {1200, 600}, narrow[2] = {100, 300};
    mb_view view = steer_refit((mb_view){0, 0, 4, 3}, window, window, wide);
    assert_near(view.left, -1, 1e-12);
    assert_near(view.top, 3, 1e-12);
    view = steer_refit(view, window, wide, narrow);
    assert_near(view.left, 0, 1e-12);
    assert_near(view.top, 7.5, 1e-12);
    view = steer_refit(view, window, narrow, window);
    assert_near(view.right, 4, 1e-12);
    assert_near(view.bottom, 0, 1e-12);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_cursor_is_over_the_same_point_at_any_density),
        cmocka_unit_test(test_zooming_and_panning_hold_the_point_under_the_cursor),
        cmocka_unit_test(test_no_amount_of_steering_spoils_the_picture),
        cmocka_unit_test(test_a_resized_view_keeps_its_shape_and_comes_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
