/* F in 2D against the reference. The scenes are large enough that `auto` sorts them. */
#include "core/numbers.h"
#include "engine/scene.h"
#include "gpu/pictures.h"

#include <stdlib.h>
#include <string.h>

static const mb_kernel two_kinds[] = {MB_KERNEL_SEXTIC, MB_KERNEL_INVERSE_SQUARE};

static void assert_both_kinds(void **state, const mb_ball *balls, size_t count,
                              const mb_picture *picture, size_t samples) {
    for (size_t i = 0; i < MB_LENGTH(two_kinds); i++) {
        const mb_field field = field_with(two_kinds[i]);
        assert_accurate(state, balls, count, &field, picture, samples);
    }
}

static void every_kernel_and_method_matches(void **state) {
    mb_picture picture = pixel_picture(301, 203);
    for (int kernel = 0; kernel < MB_KERNEL_COUNT; kernel++) {
        uint64_t seed = (uint64_t)kernel;
        const size_t count = 2001;
        mb_ball *balls = scatter_balls(seed, count, &picture, 2.5, 3.5);
        for (size_t i = 0; i < count; i++) balls[i].weight = (float)random_between(&seed, -1, 2);
        balls[7].radius = 0;
        mb_field field = field_with((mb_kernel)kernel);
        field.reach = random_between(&seed, 1.5, 3.5);
        field.threshold = random_between(&seed, 0.3, 2);
        for (picture.method = MB_METHOD_AUTO; picture.method <= MB_METHOD_DIRECT; picture.method++)
            assert_accurate(state, balls, count, &field, &picture, 700);
        free(balls);
    }
}

static void other_tools_fields_match(void **state) {
    const mb_picture picture = pixel_picture(67, 45);
    mb_ball *balls = scatter_balls(1, 40, &picture, 5, 9);
    for (mb_like like = MB_LIKE_BLENDER; like <= MB_LIKE_POVRAY; like++) {
        const mb_field field = mb_field_like(like);
        assert_accurate(state, balls, 40, &field, &picture, 500);
    }
    free(balls);
}

static void distorted_and_zoomed_views_count_balls_out_of_view(void **state) {
    mb_picture picture = pixel_picture(333, 250);
    mb_ball *balls = scatter_balls(2, 20000, &picture, 0.5, 0.5);
    balls[0].position[0] = 20000;
    balls[1].position[0] = -20000;
    const mb_view views[] = {
        {0, 0, 333, 180}, {0, -90, 333, 340}, {100, 100, 103, 102}, {400, 0, 733, 250}};
    for (size_t i = 0; i < MB_LENGTH(views); i++) {
        picture.view = views[i];
        assert_both_kinds(state, balls, 20000, &picture, 200);
    }
    free(balls);
}

/* The far field's error is worst, relative to F, when one ball outweighs the rest. */
static void one_ball_may_dwarf_the_rest(void **state) {
    const mb_picture picture = pixel_picture(320, 240);
    mb_ball *balls = scatter_balls(3, 20000, &picture, 0.1, 0.1);
    balls[0] = (mb_ball){.position = {155.99, 113.01}, .radius = 100, .weight = 1};
    balls[1].radius = 10;
    assert_both_kinds(state, balls, 20000, &picture, 1500);
    free(balls);
}

static void a_crowd_at_one_point_is_one_ball(void **state) {
    enum { COUNT = 150000 };
    mb_picture picture = pixel_picture(61, 45);
    mb_ball *balls = calloc(COUNT, sizeof *balls);
    const mb_ball one = {.position = {30.25, 20.5}, .radius = 10, .weight = 1};
    for (size_t i = 0; i < COUNT; i++) {
        balls[i] = one;
        balls[i].weight /= COUNT;
    }
    for (picture.method = MB_METHOD_AUTO; picture.method <= MB_METHOD_DIRECT; picture.method++)
        assert_both_kinds(state, balls, COUNT, &picture, 40);
    free(balls);
}

static void a_ball_on_a_pixel_centre_is_finite(void **state) {
    const mb_picture picture = pixel_picture(33, 21);
    const mb_ball balls[] = {{.position = {10.5, 10.5}, .radius = 4, .weight = 1},
                             {.position = {22.5, 10.5}, .radius = 3, .weight = -1}};
    assert_both_kinds(state, balls, 2, &picture, (size_t)33 * 21);
}

static void a_cut_counts_distance_from_the_plane(void **state) {
    mb_picture picture = pixel_picture(301, 203);
    picture.plane = 1.5;
    mb_ball *balls = scatter_balls(4, 2001, &picture, 2, 9);
    uint64_t seed = 4;
    for (size_t i = 0; i < 2001; i++) {
        balls[i].position[2] = random_between(&seed, -20, 20);
        balls[i].offset = (float)random_between(&seed, 0, 3);
    }
    assert_both_kinds(state, balls, 2001, &picture, 700);
    free(balls);
}

/* Each height files the heavy ball in another level of the tree. The crowd is summed in chunks. */
static void a_cut_is_exact_at_every_height(void **state) {
    enum { COUNT = 10000, CROWD = 4000 };
    const mb_field field = field_with(MB_KERNEL_INVERSE_SQUARE);
    mb_picture picture = pixel_picture(400, 300);
    mb_ball *balls = scatter_balls(5, COUNT, &picture, 0.1, 0.1);
    uint64_t seed = 5;
    for (int step = 0; step < 8; step++) {
        const double height = pow(2.7, step);
        for (size_t i = 0; i < COUNT; i++) balls[i].position[2] = random_between(&seed, -300, 300);
        for (size_t i = 0; i < (step % 2 ? CROWD : 1); i++)
            balls[i] = (mb_ball){.position = {155.99, 113.01, 0.6 * height},
                                 .offset = (float)(0.8 * height),
                                 .radius = (float)(400 + height),
                                 .weight = step % 2 ? 1.0F / CROWD : 1};
        picture.view.top = step % 3 ? 300 : 420;
        assert_accurate(state, balls, COUNT, &field, &picture, 200);
    }
    free(balls);
}

static bool takes_pass(void **state, const mb_ball *balls, size_t count, const mb_field *field,
                       const mb_picture *picture, const char *name) {
    mb_scene *scene = make_scene(state, balls, count, field);
    mb_timing timing;
    assert_ok(mb_time_frame(scene, NULL, picture, &timing, &error));
    mb_scene_destroy(scene);
    bool found = timing.pass_count == 0; /* as on a device without timestamps */
    for (size_t i = 0; i < timing.pass_count; i++) found |= !strcmp(timing.passes[i].name, name);
    return found;
}

/* Up to 10^12 away, on the plane or off it. The view is small, so that is 10^17 pixels. */
static void strays_change_nothing_near_the_bulk(void **state) {
    enum { COUNT = 5000, STRAYS = 4 };
    const double pixel = 0x1p-16;
    mb_picture picture = pixel_picture(320, 240);
    /* A GPU would sum so few balls directly. */
    double *tree_cost = &((test_device *)*state)->context->gpu.tuning.picture.tree_cost;
    const double usual_cost = *tree_cost;
    *tree_cost = fmin(usual_cost, 4e7);
    for (uint64_t trial = 0; trial < MB_KERNEL_COUNT + 3; trial++) {
        uint64_t seed = trial;
        const mb_field field =
            field_with(trial < MB_KERNEL_COUNT ? (mb_kernel)trial : MB_KERNEL_INVERSE_SQUARE);
        const int dims = trial % 3 ? 3 : 2;
        picture.view = (mb_view){0, 0, 320, 240};
        mb_ball *balls = scatter_balls(trial, COUNT, &picture, 1, 2);
        for (mb_ball *ball = balls; ball < balls + COUNT; ball++) {
            ball->position[2] = trial % 3 == 1 ? random_between(&seed, -4, 4) : 0;
            for (int axis = 0; axis < 3; axis++) ball->position[axis] *= pixel;
            ball->radius *= (float)pixel;
        }
        for (int i = 0; i < STRAYS; i++) {
            const double far = i ? pow(10, random_between(&seed, -1, 12)) : 1e12;
            for (int axis = 0; axis < dims; axis++)
                balls[i].position[axis] = far * random_between(&seed, -1, 1);
            balls[i].offset = dims == 3 && i == 1 ? 1e12F : 0;
        }
        picture.view = (mb_view){0, 0, 320 * pixel, 240 * pixel};
        assert_accurate(state, balls, COUNT, &field, &picture, 300);
        if (field.kernel == MB_KERNEL_INVERSE_SQUARE)
            assert_true(takes_pass(state, balls, COUNT, &field, &picture, "far field"));
        free(balls);
    }
    *tree_cost = usual_cost;
}

static void no_balls_give_no_field(void **state) {
    const mb_picture picture = pixel_picture(9, 1);
    assert_both_kinds(state, NULL, 0, &picture, 9);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        device_test(every_kernel_and_method_matches),
        device_test(other_tools_fields_match),
        device_test(distorted_and_zoomed_views_count_balls_out_of_view),
        device_test(one_ball_may_dwarf_the_rest),
        device_test(a_crowd_at_one_point_is_one_ball),
        device_test(a_ball_on_a_pixel_centre_is_finite),
        device_test(a_cut_counts_distance_from_the_plane),
        device_test(a_cut_is_exact_at_every_height),
        device_test(strays_change_nothing_near_the_bulk),
        device_test(no_balls_give_no_field)};
    return run_device_tests(tests);
}
