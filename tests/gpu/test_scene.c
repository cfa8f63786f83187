/* Motion, edits and the extent. */
#include "core/numbers.h"
#include "gpu/pictures.h"

#include <stdlib.h>
#include <string.h>

static const mb_motion in_a_box = {
    .seconds = 1.0 / 60, .bounds = {{0, 0, 0}, {100, 50, 0}}, .gravity = {0}, .bounce = 1};

static mb_ball after_steps(void **state, mb_ball ball, const mb_motion *motion, uint64_t steps) {
    mb_scene *scene = make_scene(state, &ball, 1, NULL);
    assert_ok(mb_scene_step(scene, motion, steps, &error));
    assert_ok(mb_scene_read_balls(scene, 0, &ball, 1, &error));
    mb_scene_destroy(scene);
    return ball;
}

/* Where a free path lies once the walls at 0 and `width` have folded it. */
static double folded(double position, double width) {
    return fabs(position - 2 * width * round(position / (2 * width)));
}

static void a_bouncing_ball_follows_its_folded_path(void **state) {
    const mb_ball ball = {.position = {10, 20}, .radius = 1, .velocity = {73, -30123}};
    const uint64_t counts[] = {1, 7, 1000, 10000};
    for (size_t i = 0; i < MB_LENGTH(counts); i++) {
        const double seconds = (double)counts[i] / 60;
        const mb_ball moved = after_steps(state, ball, &in_a_box, counts[i]);
        assert_near(moved.position[0], folded(10 + 73 * seconds, 100), 1e-4 + 2e-4 * seconds);
        assert_near(moved.position[1], folded(20 - 30123 * seconds, 50), 1e-4 + 4e-3 * seconds);
        assert_near(fabsf(moved.velocity[1]), 30123, 0);
    }
}

static void gravity_comes_first_and_a_wall_takes_speed(void **state) {
    const mb_motion motion = {
        .seconds = 0.5, .bounds = {{0, 0, 0}, {100, 50, 9}}, .gravity = {0, -4, 0}, .bounce = 0.5};
    const mb_ball ball = {.position = {99, 40, 1}, .velocity = {10, 1, -6}};
    const mb_ball moved = after_steps(state, ball, &motion, 1);
    const double expected[][3] = {{96, 39.5, 2}, {-5, -1, 3}};
    for (int axis = 0; axis < 3; axis++) {
        assert_near(moved.position[axis], expected[0][axis], 1e-5);
        assert_near(moved.velocity[axis], expected[1][axis], 1e-5);
    }
}

static void every_ball_is_inside_after_one_step(void **state) {
    enum { COUNT = 1001 };
    mb_ball *balls = calloc(COUNT, sizeof *balls);
    uint64_t seed = 1;
    for (size_t i = 0; i < COUNT; i++) {
        for (int axis = 0; axis < 3; axis++) {
            balls[i].position[axis] = random_between(&seed, -1000, 1000);
            balls[i].velocity[axis] = (float)sinh(random_between(&seed, -30, 30));
        }
    }
    const mb_motion motion = {.seconds = 0.1,
                              .bounds = {{0.1, -3.3, 1}, {0.7, 7.7, 2}},
                              .gravity = {0, -9, 0},
                              .bounce = 0.8};
    mb_scene *scene = make_scene(state, balls, COUNT, NULL);
    assert_ok(mb_scene_step(scene, &motion, 1, &error));
    assert_ok(mb_scene_read_balls(scene, 0, balls, COUNT, &error));
    for (size_t i = 0; i < COUNT; i++)
        for (int axis = 0; axis < 3; axis++)
            assert_true(balls[i].position[axis] >= motion.bounds.low[axis] &&
                        balls[i].position[axis] <= motion.bounds.high[axis]);
    mb_scene_destroy(scene);
    free(balls);
}

static void a_falling_ball_comes_to_rest_on_the_wall(void **state) {
    const double bounces[] = {0, 0.3, 0.8, 0.95, 0.99};
    uint64_t seed = 2;
    for (size_t i = 0; i < 8 * MB_LENGTH(bounces); i++) {
        mb_motion motion = in_a_box;
        motion.gravity[1] = -random_between(&seed, 50, 900);
        motion.bounce = bounces[i / 8];
        const mb_ball ball = {.position = {50, random_between(&seed, 0, 50)}};
        const mb_ball moved = after_steps(state, ball, &motion, 40000);
        assert_near(moved.position[1], 0, 1e-5);
        assert_near(moved.velocity[1], 0, 0);
    }
}

static void split_steps_give_the_same_bytes(void **state) {
    mb_motion motion = in_a_box;
    motion.gravity[0] = 31;
    motion.bounce = 0.9;
    mb_ball ball = {.position = {10, 20}, .velocity = {73, -301}};
    const mb_ball whole = after_steps(state, ball, &motion, 200);
    mb_scene *scene = make_scene(state, &ball, 1, NULL);
    for (int i = 0; i < 200; i++) assert_ok(mb_scene_step(scene, &motion, 1, &error));
    assert_ok(mb_scene_read_balls(scene, 0, &ball, 1, &error));
    assert_memory_equal(ball.position, whole.position, sizeof ball.position);
    mb_scene_destroy(scene);
}

static void a_slow_ball_far_out_still_moves(void **state) {
    const mb_motion motion = {.seconds = 1.0 / 60, .bounds.high = {20000, 9}, .bounce = 1};
    const float speeds[] = {0.01F, -1e-5F, 3};
    for (size_t i = 0; i < MB_LENGTH(speeds); i++) {
        mb_ball balls[] = {{.radius = 1},
                           {.position = {10000}, .radius = 1, .velocity = {speeds[i]}}};
        mb_scene *scene = make_scene(state, balls, 2, NULL);
        for (int part = 0; part < 6; part++) assert_ok(mb_scene_step(scene, &motion, 100, &error));
        assert_ok(mb_scene_read_balls(scene, 0, balls, 2, &error));
        assert_near(balls[1].position[0] - 10000, 10.0 * speeds[i], 0.01 * fabsf(speeds[i]));
        mb_scene_destroy(scene);
    }
}

static size_t random_up_to(uint64_t *seed, size_t most) {
    return (size_t)random_between(seed, 0, (double)most + 1);
}

static void edits_match_a_plain_array(void **state) {
    enum { MOST = 4000 };
    mb_ball *model = calloc(MOST, sizeof *model);
    mb_ball *read = calloc(MOST, sizeof *read);
    mb_scene *scene = make_scene(state, NULL, 0, NULL);
    size_t count = 0;
    uint64_t seed = 3;
    float name = 0;
    for (int edit = 1; edit <= 400; edit++) {
        const size_t first = random_up_to(&seed, count);
        if (edit % 3) {
            const size_t written =
                random_up_to(&seed, MB_MIN(MOST - first, edit % 10 ? 90U : 1500U));
            for (size_t i = 0; i < written; i++) model[first + i].radius = ++name;
            count = MB_MAX(count, first + written);
            assert_ok(mb_scene_reserve(scene, count, &error));
            assert_ok(mb_scene_write_balls(scene, first, model + first, written, &error));
        } else {
            const size_t removed = random_up_to(&seed, MB_MIN(count - first, 100));
            const size_t moved = MB_MIN(removed, count - first - removed);
            memcpy(model + first, model + count - moved, moved * sizeof *model);
            count -= removed;
            assert_ok(mb_scene_remove_balls(scene, first, removed, &error));
        }
        if (edit % 100) continue;
        assert_int_equal(mb_scene_count(scene), count);
        assert_ok(mb_scene_read_balls(scene, 0, read, count, &error));
        for (size_t i = 0; i < count; i++) assert_near(read[i].radius, model[i].radius, 0);
    }
    mb_scene_destroy(scene);
    free(model);
    free(read);
}

/* Such balls leave the velocities of earlier ones on the device, until something needs them. */
static void balls_at_rest_stay_at_rest(void **state) {
    enum { COUNT = 70000 };
    mb_ball *balls = calloc(COUNT, sizeof *balls);
    mb_scene *scene = make_scene(state, NULL, 0, NULL);
    const mb_ball runner = {.velocity = {60}};
    for (int use = 0; use < 4; use++) {
        for (size_t i = 0; i < COUNT; i++) balls[i] = runner;
        assert_ok(mb_scene_set_balls(scene, balls, COUNT, &error));
        memset(balls, 0, (COUNT - 1) * sizeof *balls);
        balls[COUNT - 1].velocity[0] = use == 1 ? 60 : 0;
        assert_ok(mb_scene_set_balls(scene, balls, COUNT, &error));
        if (use == 2) assert_ok(mb_scene_write_balls(scene, COUNT - 1, &runner, 1, &error));
        if (use > 0) assert_ok(mb_scene_step(scene, &in_a_box, 1, &error));
        assert_ok(mb_scene_read_balls(scene, 0, balls, COUNT, &error));
        for (size_t i = 0; i < COUNT; i++)
            assert_near(balls[i].position[0] + balls[i].velocity[0],
                        i == COUNT - 1 && (use == 1 || use == 2) ? 61 : 0, 1e-4);
    }
    mb_scene_destroy(scene);
    free(balls);
}

static void arrays_of_any_layout_give_the_same_balls(void **state) {
    enum { COUNT = 1500 };
    static struct {
        char tag;
        float place[2];
        double speed[2];
    } items[COUNT];
    static mb_ball read[COUNT];
    for (int i = 0; i < COUNT; i++) {
        items[i].place[0] = items[i].place[1] = (float)i;
        items[i].speed[1] = -i;
    }
    const double radius = 0.25;
    mb_ball_arrays arrays = {.count = COUNT,
                             .dims = 2,
                             .positions = {items->place, sizeof *items, MB_FLOAT32},
                             .velocities = {items->speed, sizeof *items, MB_FLOAT64},
                             .radii = {&radius, 0, MB_FLOAT64}};
    mb_scene *scene = make_scene(state, NULL, 0, NULL);
    assert_ok(mb_scene_set_arrays(scene, &arrays, &error));
    arrays.count = 2;
    assert_ok(mb_scene_write_arrays(scene, COUNT - 2, &arrays, &error));
    assert_ok(mb_scene_read_balls(scene, 0, read, COUNT, &error));
    for (int i = 0; i < COUNT; i++) {
        const int from = i % (COUNT - 2);
        assert_true(read[i].position[1] == from && read[i].position[2] == 0);
        assert_true(read[i].velocity[1] == (float)-from && read[i].velocity[2] == 0);
        assert_true(read[i].radius == radius && read[i].weight == 1 && read[i].color.alpha);
    }
    arrays.reserved[3] = 1;
    assert_int_equal(mb_scene_set_arrays(scene, &arrays, NULL), MB_ERROR_ARGUMENT);
    mb_scene_destroy(scene);
}

static void shapes_and_groups_read_back_and_are_checked(void **state) {
    const double places[][3] = {{0}, {1}, {2}};
    mb_shape shapes[3] = {[1] = {.box = {2}}, [2] = {.scale = {1, 2, 3}, .rotation = {1, 0, 0, 1}}};
    uint8_t groups[] = {0, 15, 3};
    mb_ball_arrays arrays = {.count = 1,
                             .positions = {places, sizeof *places, MB_FLOAT64},
                             .shapes = shapes,
                             .shape_stride = sizeof *shapes,
                             .groups = groups,
                             .group_stride = 1};
    mb_scene *scene = make_scene(state, NULL, 0, NULL);
    assert_ok(mb_scene_reserve(scene, 4, &error));
    assert_ok(mb_scene_set_arrays(scene, &arrays, &error));
    arrays.count = 3;
    assert_ok(mb_scene_write_arrays(scene, 1, &arrays, &error));
    mb_shape read_shapes[4];
    uint8_t read_groups[4];
    assert_ok(mb_scene_read_elements(scene, 0, 4, NULL, read_shapes, read_groups, &error));
    assert_memory_equal(read_shapes, shapes, sizeof *shapes);
    assert_memory_equal(read_shapes + 1, shapes, sizeof shapes);
    assert_memory_equal(read_groups + 1, groups, sizeof groups);
    groups[1] = MB_MAX_GROUPS;
    assert_int_equal(mb_scene_set_arrays(scene, &arrays, NULL), MB_ERROR_LIMIT);
    groups[1] = 0;
    shapes[2].scale[1] = 0;
    assert_int_equal(mb_scene_set_arrays(scene, &arrays, NULL), MB_ERROR_ARGUMENT);
    assert_int_equal(mb_scene_count(scene), 4);
    mb_scene_destroy(scene);
}

static void edits_reach_the_same_picture(void **state) {
    enum { COUNT = 12, SIDE = 64 };
    static mb_color edited[SIDE * SIDE];
    mb_picture picture = pixel_picture(SIDE, SIDE);
    picture.style = MB_STYLE_GLOSSY;
    mb_ball *balls = scatter_balls(5, COUNT, &picture, 2, 5);
    mb_ball *others = scatter_balls(6, (size_t)2 * COUNT, &picture, 10, 1e5);
    for (mb_kernel kernel = MB_KERNEL_INVERSE_SQUARE; kernel <= MB_KERNEL_SEXTIC; kernel++) {
        const mb_field field = field_with(kernel);
        mb_scene *scene = make_scene(state, others, (size_t)2 * COUNT, &field);
        for (size_t i = 0; i < COUNT; i++)
            assert_ok(mb_scene_write_balls(scene, COUNT + i, &balls[i], 1, &error));
        assert_ok(mb_scene_remove_balls(scene, 0, COUNT, &error));
        assert_ok(mb_render(scene, &picture, edited, &error));
        mb_color *direct = draw_balls(state, balls, COUNT, &field, &picture);
        assert_in_range(largest_difference(edited, direct, &picture), 0, 1);
        free(direct);
        mb_scene_destroy(scene);
    }
    free(balls);
    free(others);
}

/* From one colour to many, which takes other pipelines and another mean. */
static void painted_balls_look_as_if_given_so(void **state) {
    enum { COUNT = 12, SIDE = 64 };
    static mb_color painted[SIDE * SIDE];
    mb_picture picture = pixel_picture(SIDE, SIDE);
    picture.style = MB_STYLE_GLOSSY;
    mb_ball *balls = scatter_balls(5, COUNT, &picture, 4, 4);
    mb_color colors[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        balls[i].color = (mb_color){200, 0, 0, 255};
        colors[i] = (mb_color){0, (uint8_t)(20 * i), 255, i == 3 ? 0 : 255};
    }
    const mb_field field = field_with(MB_KERNEL_INVERSE_SQUARE);
    mb_scene *scene = make_scene(state, balls, COUNT, &field);
    assert_ok(mb_scene_paint(scene, colors, COUNT - 1, &error));
    assert_ok(mb_render(scene, &picture, painted, &error));
    for (size_t i = 0; i < COUNT - 1; i++)
        if (colors[i].alpha) balls[i].color = colors[i];
    mb_color *direct = draw_balls(state, balls, COUNT, &field, &picture);
    assert_in_range(largest_difference(painted, direct, &picture), 0, 1);
    free(direct);
    mb_scene_destroy(scene);
    free(balls);
}

static void strays_are_exact_from_close_by(void **state) {
    enum { COUNT = 40, STRAYS = 3 };
    uint64_t seed = 7;
    for (int trial = 0; trial < 6; trial++) {
        mb_picture picture = pixel_picture(32, 32);
        mb_ball *balls = scatter_balls(seed, COUNT, &picture, 3, trial < 3 ? 3 : 6);
        const double x = pow(10, random_between(&seed, 6, 11)),
                     y = -x * random_between(&seed, 0, 2);
        for (int i = COUNT - STRAYS; i < COUNT; i++) {
            balls[i].position[0] += x;
            balls[i].position[1] += y;
        }
        const mb_field field =
            trial % 3 == 2 ? mb_field_like(MB_LIKE_POVRAY) : field_with((mb_kernel)(trial % 3));
        picture.view = (mb_view){x, y, x + 32, y + 32};
        assert_accurate(state, balls, COUNT, &field, &picture, 300);
        mb_ball read;
        mb_scene *scene = make_scene(state, balls, COUNT, NULL);
        assert_ok(mb_scene_read_balls(scene, COUNT - 1, &read, 1, &error));
        assert_near(read.position[0], balls[COUNT - 1].position[0], 1e-3);
        mb_scene_destroy(scene);
        free(balls);
    }
}

static void blender_caps_the_stiffness(void **state) {
    const mb_field field = mb_field_like(MB_LIKE_BLENDER);
    const mb_picture picture = pixel_picture(16, 16);
    const mb_ball balls[] = {{.position = {6, 8}, .radius = 7, .weight = 50},
                             {.position = {12, 8}, .radius = 3, .weight = -99}};
    assert_accurate(state, balls, 2, &field, &picture, 256);
    assert_near(4 * MB_PI / 3 * pow(mb_field_visible_radius(&field, 1, 50), 3), 1.99, 0.005);
}

static void the_extent_is_tight_around_merged_balls(void **state) {
    const mb_ball ball = {.position = {500, 7}, .radius = 2, .weight = 1};
    const mb_ball stack[] = {ball, ball, ball, ball};
    for (mb_kernel kernel = 0; kernel < MB_KERNEL_COUNT; kernel++) {
        const mb_field field = field_with(kernel);
        mb_scene *scene = make_scene(state, stack, 4, &field);
        mb_box extent;
        assert_ok(mb_scene_extent(scene, 2, 0, &extent, &error));
        const double radius = mb_field_visible_radius(&field, 2, 4);
        if (kernel == MB_KERNEL_INVERSE_SQUARE) assert_near(radius, 4, 1e-6);
        assert_near(extent.low[0], 500 - radius, 0.01);
        assert_near(extent.high[1], 7 + radius, 0.01);
        mb_scene_destroy(scene);
    }
}

static void the_extent_is_tight_around_a_turned_shape(void **state) {
    const double place[] = {5, 6, 7};
    const mb_shape shape = {.box = {3}, .scale = {1, 2, 0.5F}, .rotation = {1, 0, 0, 1}};
    const mb_ball_arrays arrays = {
        .count = 1, .positions = {place, 0, MB_FLOAT64}, .shapes = &shape};
    mb_scene *scene = make_scene(state, NULL, 0, NULL);
    assert_ok(mb_scene_set_arrays(scene, &arrays, &error));
    mb_box extent;
    assert_ok(mb_scene_extent(scene, 3, 0, &extent, &error));
    const double half_sizes[] = {2, 4, 0.5};
    for (int axis = 0; axis < 3; axis++) {
        assert_near(extent.low[axis], place[axis] - half_sizes[axis], 0.01);
        assert_near(extent.high[axis], place[axis] + half_sizes[axis], 0.01);
    }
    mb_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {device_test(a_bouncing_ball_follows_its_folded_path),
                                       device_test(gravity_comes_first_and_a_wall_takes_speed),
                                       device_test(every_ball_is_inside_after_one_step),
                                       device_test(a_falling_ball_comes_to_rest_on_the_wall),
                                       device_test(split_steps_give_the_same_bytes),
                                       device_test(a_slow_ball_far_out_still_moves),
                                       device_test(edits_match_a_plain_array),
                                       device_test(arrays_of_any_layout_give_the_same_balls),
                                       device_test(shapes_and_groups_read_back_and_are_checked),
                                       device_test(edits_reach_the_same_picture),
                                       device_test(painted_balls_look_as_if_given_so),
                                       device_test(the_extent_is_tight_around_a_turned_shape),
                                       device_test(strays_are_exact_from_close_by),
                                       device_test(blender_caps_the_stiffness),
                                       device_test(balls_at_rest_stay_at_rest),
                                       device_test(the_extent_is_tight_around_merged_balls)};
    return run_device_tests(tests);
}
