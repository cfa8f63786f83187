/* 2D pictures against closed forms and the reference. */
#include "core/numbers.h"
#include "gpu/pictures.h"
#include "reference/field.h"

#include <stdlib.h>

#define FOR_BOTH_KINDS(field)                                                                      \
    for (mb_field field = field_with(MB_KERNEL_INVERSE_SQUARE);                                    \
         (field).kernel <= MB_KERNEL_SEXTIC; (field).kernel++)

static const mb_color red = {255, 0, 0, 255};
static const mb_color blue = {0, 0, 255, 255};

static mb_picture mask_picture(uint32_t width, uint32_t height) {
    mb_picture picture = pixel_picture(width, height);
    picture.style = MB_STYLE_MASK;
    return picture;
}

static double area_of(void **state, const mb_ball *balls, size_t count, const mb_field *field,
                      const mb_picture *picture) {
    mb_color *mask = draw_balls(state, balls, count, field, picture);
    const double area = mask_area(mask, picture);
    free(mask);
    return area;
}

static void a_lone_ball_shows_at_its_radius(void **state) {
    const mb_picture picture = mask_picture(71, 67);
    const mb_ball ball = {.position = {35.3, 33.1}, .radius = 25, .weight = 1};
    for (int kernel = 0; kernel < MB_KERNEL_COUNT; kernel++) {
        const mb_field field = field_with((mb_kernel)kernel);
        assert_near(area_of(state, &ball, 1, &field, &picture), MB_PI * 25 * 25, 4);
    }
}

static void a_small_ball_shows_its_area_anywhere(void **state) {
    const mb_picture picture = mask_picture(16, 16);
    const float radii[] = {0.15F, 0.3F, 0.6F, 0.95F, 1.05F, 1.5F, 3};
    uint64_t seed = 1;
    FOR_BOTH_KINDS(field) {
        for (size_t i = 0; i < 6 * MB_LENGTH(radii); i++) {
            const double radius = radii[i / 6];
            const double shift = i % 6 < 2 ? 0.5 * (double)(i % 6) : random_between(&seed, 0, 1);
            const mb_ball ball = {.position = {8 + shift, 8 + shift * (i % 6 < 4)},
                                  .radius = (float)radius,
                                  .weight = 1};
            assert_near(area_of(state, &ball, 1, &field, &picture) / (MB_PI * radius * radius), 1,
                        0.2);
        }
    }
}

/* Midway between two balls each gives half the threshold when they just touch. */
static void two_balls_merge_at_the_known_distance(void **state) {
    mb_picture picture = mask_picture(101, 41);
    picture.antialias = false;
    FOR_BOTH_KINDS(field) {
        const double touching =
            field.kernel == MB_KERNEL_SEXTIC ? 2.5 * sqrt(1 - 0.84 * cbrt(0.5)) : sqrt(2);
        for (int merged = 0; merged < 2; merged++) {
            const double half = 12 * touching * (merged ? 0.998 : 1.002);
            const mb_ball balls[] = {{.position = {50.5 - half, 20.5}, .radius = 12, .weight = 1},
                                     {.position = {50.5 + half, 20.5}, .radius = 12, .weight = 1}};
            mb_color *mask = draw_balls(state, balls, 2, &field, &picture);
            assert_int_equal(mask[20 * 101 + 50].red, merged ? 255 : 0);
            free(mask);
        }
    }
}

static double supersampled(const mb_field *field, const mb_ball *balls, size_t count,
                           const mb_picture *picture, uint32_t pixel) {
    enum { SIDE = 12 };
    const uint32_t row = pixel / picture->width;
    int inside = 0;
    for (int x = 0; x < SIDE; x++) {
        for (int y = 0; y < SIDE; y++) {
            double point[3];
            picture_point(picture, pixel % picture->width + (x + 0.5) / SIDE,
                          row + (y + 0.5) / SIDE, point);
            inside += reference_field(field, balls, count, point).value > field->threshold;
        }
    }
    return (double)inside / (SIDE * SIDE);
}

static void edges_match_supersampling(void **state) {
    const mb_picture picture = mask_picture(70, 50);
    mb_ball *balls = scatter_balls(5, 7, &picture, 4, 8);
    balls[6].weight = -1;
    FOR_BOTH_KINDS(field) {
        mb_color *mask = draw_balls(state, balls, 7, &field, &picture);
        double total = 0;
        int edges = 0;
        for (uint32_t pixel = 0; pixel < 70 * 50; pixel++) {
            const double share = supersampled(&field, balls, 7, &picture, pixel);
            assert_near(mask[pixel].red / 255.0, share, 0.2);
            total += fabs(mask[pixel].red / 255.0 - share);
            edges += share > 0 && share < 1;
        }
        assert_true(edges > 100);
        assert_near(total / edges, 0, 0.03);
        free(mask);
    }
    free(balls);
}

static void the_last_of_many_balls_shows(void **state) {
    const size_t counts[] = {4097, 65537, 1000000};
    mb_picture picture = mask_picture(160, 90);
    picture.view = (mb_view){0, 0, 1600, 900};
    mb_ball *balls = scatter_balls(6, counts[2], &picture, 1, 1);
    for (size_t i = 0; i < counts[2]; i++) balls[i].position[0] += 2000;
    const mb_field field = field_with(MB_KERNEL_SEXTIC);
    for (size_t i = 0; i < MB_LENGTH(counts); i++) {
        const mb_ball replaced = balls[counts[i] - 1];
        balls[counts[i] - 1] = (mb_ball){.position = {120, 120}, .radius = 100, .weight = 1};
        assert_near(area_of(state, balls, counts[i], &field, &picture), MB_PI * 100, 2);
        balls[counts[i] - 1] = replaced;
    }
    free(balls);
}

static double to_linear(uint8_t byte) {
    const double c = byte / 255.0;
    return c <= 0.04045 ? c / 12.92 : pow((c + 0.055) / 1.055, 2.4);
}

static double to_srgb(double c) {
    return 255 * (c <= 0.0031308 ? 12.92 * c : 1.055 * pow(c, 1 / 2.4) - 0.055);
}

static void colors_are_means_in_linear_light(void **state) {
    enum { COUNT = 2001 };
    mb_picture picture = pixel_picture(301, 203);
    picture.antialias = false;
    mb_ball *balls = scatter_balls(7, COUNT, &picture, 2, 8);
    for (size_t i = 0; i < COUNT; i += 9) balls[i].weight = -0.5F;
    const mb_field field = field_with(MB_KERNEL_SEXTIC);
    mb_color *pixels = draw_balls(state, balls, COUNT, &field, &picture);
    int checked = 0;
    for (uint32_t pixel = 0; pixel < 301 * 203; pixel += 97) {
        const uint32_t row = pixel / 301;
        double point[3];
        picture_point(&picture, pixel % 301 + 0.5, row + 0.5, point);
        if (reference_field(&field, balls, COUNT, point).value < 1.01) continue;
        double sums[3] = {0};
        for (const mb_ball *ball = balls; ball < balls + COUNT; ball++) {
            const double term = fmax(reference_field(&field, ball, 1, point).value, 0);
            sums[0] += term * to_linear(ball->color.red);
            sums[1] += term * to_linear(ball->color.blue);
            sums[2] += term;
        }
        assert_near(pixels[pixel].red, to_srgb(sums[0] / sums[2]), 1);
        assert_near(pixels[pixel].blue, to_srgb(sums[1] / sums[2]), 1);
        checked++;
    }
    assert_true(checked > 300);
    free(pixels);
    free(balls);
}

static void red_blends_smoothly_into_blue(void **state) {
    const mb_picture picture = pixel_picture(200, 9);
    const mb_ball balls[] = {{.position = {60, 4.5}, .radius = 40, .weight = 1, .color = red},
                             {.position = {140, 4.5}, .radius = 40, .weight = 1, .color = blue}};
    FOR_BOTH_KINDS(field) {
        mb_color *pixels = draw_balls(state, balls, 2, &field, &picture);
        const mb_color *row = pixels + (size_t)4 * 200;
        /* With inverse-square, a ball's colour has the weight (1 - 2^2 / 5^2)^4 at the other. */
        const double own = field.kernel == MB_KERNEL_SEXTIC ? 1 + pow(0.36, 3) : 1 + pow(0.84, 4);
        assert_near(row[60].red, to_srgb(1 / own), 2);
        assert_near(row[139].blue, to_srgb(1 / own), 2);
        assert_near(row[100].red, to_srgb(0.5), 4);
        for (int x = 60; x < 139; x++) assert_in_range(row[x].red - row[x + 1].red, 0, 7);
        free(pixels);
    }
}

/* The largest step between neighbouring pixels within 40 of the middle of 200 x 200. */
static int roughness(const mb_color *pixels) {
    int largest = 0;
    for (int row = 60; row < 140; row++) {
        for (const mb_color *pixel = &pixels[row * 200 + 60]; pixel < &pixels[row * 200 + 140];
             pixel++) {
            assert_int_equal(pixel->alpha, 255);
            largest = MB_MAX(largest, abs(pixel->red - pixel[1].red));
            largest = MB_MAX(largest, abs(pixel->green - pixel[200].green));
        }
    }
    return largest;
}

static void swallowed_balls_leave_a_smooth_gel(void **state) {
    enum { COUNT = 100 };
    mb_picture picture = pixel_picture(200, 200);
    picture.style = MB_STYLE_GLOSSY;
    picture.background = (mb_color){0};
    const mb_field field = field_with(MB_KERNEL_INVERSE_SQUARE);
    mb_ball *balls = scatter_balls(13, COUNT, &picture, 6, 8);
    mb_color *pixels = draw_balls(state, balls, COUNT, &field, &picture);
    assert_in_range(roughness(pixels), 0, 10);
    free(pixels);
    for (size_t i = 0; i < COUNT; i++) balls[i].color = (mb_color){200, 120, 40, 255};
    pixels = draw_balls(state, balls, COUNT, &field, &picture);
    assert_in_range(roughness(pixels), 0, 2);
    free(pixels);
    free(balls);
}

/* The highlight lies where a sphere's would, also for a ball that shows far beyond its radius. */
static void a_lone_ball_stays_round_and_glossy(void **state) {
    mb_picture picture = pixel_picture(100, 100);
    picture.style = MB_STYLE_GLOSSY;
    mb_field field = field_with(MB_KERNEL_INVERSE_SQUARE);
    for (int swell = 1; swell <= 6; swell += 5) {
        const mb_ball ball = {{50, 50}, .radius = 40.0F / (float)swell, .weight = 1, .color = red};
        field.threshold = 1.0 / (swell * swell);
        mb_color *pixels = draw_balls(state, &ball, 1, &field, &picture);
        assert_true(pixels[36 * 100 + 40].green > 200);
        assert_true(pixels[50 * 100 + 50].green < 30);
        assert_true(pixels[50 * 100 + 25].red > pixels[50 * 100 + 75].red + 20);
        free(pixels);
    }
}

static void a_crowd_keeps_its_color_over_rounds(void **state) {
    enum { COUNT = 130000 };
    const mb_picture picture = pixel_picture(24, 8);
    const mb_ball pair[] = {{.position = {8, 4}, .radius = 5, .weight = 1, .color = red},
                            {.position = {16, 4}, .radius = 5, .weight = 1, .color = blue}};
    mb_ball *balls = calloc(COUNT, sizeof *balls);
    for (size_t i = 0; i < COUNT; i++) {
        balls[i] = pair[i >= COUNT / 2];
        balls[i].weight = 2.0F / COUNT;
    }
    mb_color *expected = draw_balls(state, pair, 2, NULL, &picture);
    mb_color *pixels = draw_balls(state, balls, COUNT, NULL, &picture);
    assert_in_range(largest_difference(pixels, expected, &picture), 0, 2);
    free(pixels);
    free(expected);
    free(balls);
}

/* On a GPU, teams of invocations take over the tiles of a clump. */
static void a_clump_draws_as_the_direct_sum_does(void **state) {
    enum { COUNT = 10001 };
    mb_picture picture = pixel_picture(320, 240);
    picture.style = MB_STYLE_FLAT;
    mb_ball *balls = scatter_balls(12, COUNT, &picture, 0.02, 0.06);
    for (size_t i = 0; i < COUNT; i++) {
        if (i % 200 == 0) balls[i].radius *= 100;
        for (int axis = 0; axis < 2 && i % 10; axis++)
            balls[i].position[axis] = 100 + balls[i].position[axis] / 12;
    }
    FOR_BOTH_KINDS(field) {
        picture.method = MB_METHOD_AUTO;
        assert_accurate(state, balls, COUNT, &field, &picture, 2000);
        mb_color *pixels = draw_balls(state, balls, COUNT, &field, &picture);
        mb_color *again = draw_balls(state, balls, COUNT, &field, &picture);
        picture.method = MB_METHOD_DIRECT;
        mb_color *direct = draw_balls(state, balls, COUNT, &field, &picture);
        assert_int_equal(largest_difference(pixels, again, &picture), 0);
        assert_in_range(largest_difference(pixels, direct, &picture), 0, 3);
        free(pixels);
        free(again);
        free(direct);
    }
    free(balls);
}

/* The tiles deep inside take a sketch, and those at the rim the sum. */
static void large_balls_in_a_heap_draw_as_the_direct_sum_does(void **state) {
    enum { COUNT = 3000 };
    mb_picture picture = pixel_picture(150, 60);
    picture.style = MB_STYLE_GLOSSY;
    mb_ball *balls = scatter_balls(4, COUNT, &picture, 50, 60);
    for (size_t i = 0; i < COUNT; i++) {
        balls[i].position[0] /= 3;
        balls[i].color.red = (uint8_t)(5 * balls[i].position[0]);
    }
    FOR_BOTH_KINDS(field) {
        picture.method = MB_METHOD_AUTO;
        mb_color *pixels = draw_balls(state, balls, COUNT, &field, &picture);
        picture.method = MB_METHOD_DIRECT;
        mb_color *direct = draw_balls(state, balls, COUNT, &field, &picture);
        assert_in_range(largest_difference(pixels, direct, &picture), 0, 2);
        free(pixels);
        free(direct);
    }
    free(balls);
}

static void transparent_edges_keep_their_color(void **state) {
    mb_picture picture = pixel_picture(64, 40);
    picture.background = (mb_color){0};
    const mb_ball balls[] = {{.position = {20, 20}, .radius = 9, .weight = 1, .color = red},
                             {.position = {42, 22}, .radius = 7, .weight = 1, .color = red}};
    const mb_style styles[] = {MB_STYLE_FLAT, MB_STYLE_OUTLINE, MB_STYLE_SOFT};
    for (size_t i = 0; i < MB_LENGTH(styles); i++) {
        picture.style = styles[i];
        mb_color *pixels = draw_balls(state, balls, 2, NULL, &picture);
        int partial = 0;
        for (const mb_color *pixel = pixels; pixel < pixels + (size_t)64 * 40; pixel++) {
            if (pixel->alpha) assert_true(pixel->red == 255 && !pixel->green && !pixel->blue);
            partial += pixel->alpha > 0 && pixel->alpha < 255;
        }
        assert_true(partial > 50 && pixels[0].alpha == 0);
        free(pixels);
    }
}

static void soft_sprites_have_the_stated_opacity(void **state) {
    mb_picture picture = pixel_picture(90, 5);
    picture.background = (mb_color){0};
    picture.style = MB_STYLE_SOFT;
    const mb_field field = field_with(MB_KERNEL_SPRITE);
    const mb_ball ball = {.position = {5, 2.5}, .radius = 68, .weight = 1};
    mb_color *pixels = draw_balls(state, &ball, 1, &field, &picture);
    for (int x = 0; x < 90; x++) {
        const double value = reference_field(&field, &ball, 1, (double[]){x + 0.5, 2.5, 0}).value;
        assert_near(pixels[2 * 90 + x].alpha, value > 1 ? 255 * (1 - pow(0.4, value)) : 0, 1.5);
    }
    free(pixels);
}

static void outlines_have_one_width_at_any_radius(void **state) {
    mb_picture picture = pixel_picture(150, 150);
    picture.style = MB_STYLE_OUTLINE;
    picture.background = (mb_color){0, 0, 0, 255};
    picture.line_width = 3;
    FOR_BOTH_KINDS(field) {
        for (int radius = 8; radius <= 64; radius *= 8) {
            const mb_ball ball = {
                .position = {75, 75}, .radius = (float)radius, .weight = 1, .color = red};
            assert_near(area_of(state, &ball, 1, &field, &picture) / (2 * MB_PI * radius), 3, 0.15);
        }
    }
}

static void moving_or_scaling_a_scene_changes_nothing(void **state) {
    enum { COUNT = 2001 };
    mb_picture picture = pixel_picture(301, 203);
    picture.style = MB_STYLE_GLOSSY;
    const double changes[][3] = {{1, 0, 0}, {1, 500000, 5400000}, {1e-4, 0, 0}, {1e4, 0, 0}};
    FOR_BOTH_KINDS(field) {
        const double radius = field.kernel == MB_KERNEL_SEXTIC ? 2 : 0.7;
        mb_color *expected = NULL;
        for (size_t i = 0; i < MB_LENGTH(changes); i++) {
            const double *change = changes[i];
            mb_ball *balls = scatter_balls(8, COUNT, &picture, radius, 2 * radius);
            for (mb_ball *ball = balls; ball < balls + COUNT; ball++) {
                for (int axis = 0; axis < 2; axis++)
                    ball->position[axis] = ball->position[axis] * change[0] + change[1 + axis];
                ball->radius *= (float)change[0];
            }
            mb_picture moved = picture;
            moved.view = (mb_view){change[1], change[2], change[1] + 301 * change[0],
                                   change[2] + 203 * change[0]};
            mb_color *pixels = draw_balls(state, balls, COUNT, &field, &moved);
            if (!expected) expected = draw_balls(state, balls, COUNT, &field, &moved);
            /* The first round shows that the same scene gives the same bytes. */
            assert_in_range(largest_difference(pixels, expected, &picture), 0, i ? 2 : 0);
            free(pixels);
            free(balls);
        }
        free(expected);
    }
}

static void bands_join_without_seams(void **state) {
    mb_picture picture = pixel_picture(131, 97);
    mb_ball *balls = scatter_balls(9, 30, &picture, 3, 8);
    mb_color *banded = calloc((size_t)131 * 97, sizeof *banded);
    mb_scene *scene = make_scene(state, balls, 30, NULL);
    for (picture.style = 0; picture.style <= MB_STYLE_FIELD; picture.style++) {
        mb_color *whole = draw_balls(state, balls, 30, NULL, &picture);
        for (uint32_t row = 0; row < 97; row += 37)
            assert_ok(mb_render_rows(scene, &picture, row, MB_MIN(37, 97 - row),
                                     banded + (size_t)row * 131, &error));
        assert_in_range(largest_difference(whole, banded, &picture), 0, 1);
        free(whole);
    }
    mb_scene_destroy(scene);
    free(banded);
    free(balls);
}

static void negative_balls_alone_show_nothing(void **state) {
    const mb_picture picture = mask_picture(30, 30);
    const mb_ball ball = {.position = {15.5, 15.5}, .radius = 6, .weight = -3};
    FOR_BOTH_KINDS(field) {
        assert_near(area_of(state, &ball, 1, &field, &picture), 0, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        device_test(a_lone_ball_shows_at_its_radius),
        device_test(a_small_ball_shows_its_area_anywhere),
        device_test(two_balls_merge_at_the_known_distance),
        device_test(edges_match_supersampling),
        device_test(the_last_of_many_balls_shows),
        device_test(colors_are_means_in_linear_light),
        device_test(red_blends_smoothly_into_blue),
        device_test(swallowed_balls_leave_a_smooth_gel),
        device_test(a_lone_ball_stays_round_and_glossy),
        device_test(a_crowd_keeps_its_color_over_rounds),
        device_test(a_clump_draws_as_the_direct_sum_does),
        device_test(large_balls_in_a_heap_draw_as_the_direct_sum_does),
        device_test(transparent_edges_keep_their_color),
        device_test(soft_sprites_have_the_stated_opacity),
        device_test(outlines_have_one_width_at_any_radius),
        device_test(moving_or_scaling_a_scene_changes_nothing),
        device_test(bands_join_without_seams),
        device_test(negative_balls_alone_show_nothing)};
    return run_device_tests(tests);
}
