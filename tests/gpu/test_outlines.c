/* The outline style against the true distance to the edge. */
#include "core/numbers.h"
#include "gpu/pictures.h"

#include <stdlib.h>

enum { WIDTH = 150, HEIGHT = 130, PIXELS = WIDTH * HEIGHT };

static const mb_color red = {255, 0, 0, 255}, blue = {0, 0, 255, 255};

static mb_picture outline_picture(double line_width) {
    mb_picture picture = pixel_picture(WIDTH, HEIGHT);
    picture.style = MB_STYLE_OUTLINE;
    picture.background = (mb_color){0};
    picture.line_width = (float)line_width;
    return picture;
}

static double distance_to_circle(const mb_picture *picture, int pixel, const mb_ball *ball) {
    const div_t place = div(pixel, WIDTH);
    double point[3];
    picture_point(picture, place.rem + 0.5, place.quot + 0.5, point);
    return fabs(hypot(point[0] - ball->position[0], point[1] - ball->position[1]) - ball->radius);
}

/* The balls lie beyond each other's reach. Each pixel is held against the nearest circle. */
static void assert_rings(void **state, const mb_ball *balls, size_t count, const mb_field *field,
                         double line_width) {
    const mb_picture picture = outline_picture(line_width);
    mb_color *pixels = draw_balls(state, balls, count, field, &picture);
    /* At a reach of 1.2 the table has a kink right on the edge, which samples place less well. */
    const bool has_kink = field->kernel == MB_KERNEL_TABLE && field->reach == 1.2;
    double surplus = 0, border = 0;
    for (int i = 0; i < PIXELS; i++) {
        const double first = distance_to_circle(&picture, i, balls);
        const double last = distance_to_circle(&picture, i, balls + count - 1);
        const double expected = MB_CLAMP(line_width / 2 + 0.5 - fmin(first, last), 0, 1);
        if (fabs(pixels[i].alpha / 255.0 - expected) > (has_kink ? 0.5 : 0.35))
            fail_msg("kernel %d, reach %g, width %g: pixel %d has opacity %d, not %.0f",
                     field->kernel, field->reach, line_width, i, pixels[i].alpha, 255 * expected);
        surplus += pixels[i].alpha / 255.0 - expected;
        border += expected > 0 && expected < 1;
        if (pixels[i].alpha && (count == 1 || fabs(first - last) > 1))
            assert_memory_equal(&pixels[i], &balls[first <= last ? 0 : count - 1].color, 3);
    }
    assert_true(border > 100);
    assert_near(surplus / border, 0, has_kink ? 0.25 : 0.08);
    free(pixels);
}

static void any_kernel_reach_and_width_give_a_true_ring(void **state) {
    const mb_ball ball = {{75.3, 64.1}, .radius = 35, .weight = 1, .color = red};
    const double reaches[] = {1.001, 1.03, 1.2, 2.5}, widths[] = {1, 2, 4, 7, 40};
    for (int kernel = 0; kernel < MB_KERNEL_COUNT; kernel++) {
        mb_field field = field_with((mb_kernel)kernel);
        for (size_t i = 0; i < MB_LENGTH(reaches) * MB_LENGTH(widths); i++) {
            field.reach = reaches[i % MB_LENGTH(reaches)];
            field.sharpness = i % 3 ? 1.5 : 20;
            assert_rings(state, &ball, 1, &field, widths[i / MB_LENGTH(reaches)]);
        }
    }
}

static void a_line_from_out_of_view_shows_in_its_balls_color(void **state) {
    mb_ball balls[] = {{{-40, 30}, .radius = 30, .weight = 1, .color = red},
                       {{90, 80}, .radius = 12, .weight = 1, .color = blue}};
    mb_field field = mb_field_default();
    field.reach = 1.1;
    assert_rings(state, balls, 2, &field, 70);
    balls[0].position[0] = -470;
    balls[1].position[0] = 620;
    assert_rings(state, balls, 2, &field, MB_MAX_LINE_WIDTH);
}

static void a_speck_gets_a_dot_as_wide_as_the_line(void **state) {
    const mb_ball speck = {{70.2, 60.1}, .radius = 0.3F, .weight = 1, .color = red};
    mb_picture picture = outline_picture(30);
    picture.background.alpha = 255;
    mb_color *pixels = draw_balls(state, &speck, 1, NULL, &picture);
    assert_near(sqrt(mask_area(pixels, &picture) / MB_PI), 15.3, 0.5);
    free(pixels);
}

static void wide_lines_cross_between_bands(void **state) {
    static mb_color whole[PIXELS], banded[PIXELS];
    const mb_picture picture = outline_picture(27);
    mb_ball *balls = scatter_balls(1, 9, &picture, 2, 12);
    mb_scene *scene = make_scene(state, balls, 9, NULL);
    assert_ok(mb_render(scene, &picture, whole, &error));
    for (uint32_t row = 0; row < HEIGHT; row += 10)
        assert_ok(mb_render_rows(scene, &picture, row, 10, banded + (size_t)row * WIDTH, &error));
    assert_memory_equal(whole, banded, sizeof whole);
    mb_scene_destroy(scene);
    free(balls);
}

static void a_line_past_the_limit_is_refused(void **state) {
    (void)state;
    const mb_picture picture = outline_picture(MB_MAX_LINE_WIDTH + 1);
    assert_int_equal(mb_picture_check(&picture, NULL), MB_ERROR_LIMIT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        device_test(any_kernel_reach_and_width_give_a_true_ring),
        device_test(a_line_from_out_of_view_shows_in_its_balls_color),
        device_test(a_speck_gets_a_dot_as_wide_as_the_line),
        device_test(wide_lines_cross_between_bands), device_test(a_line_past_the_limit_is_refused)};
    return run_device_tests(tests);
}
