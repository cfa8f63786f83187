/* The liquid, against closed forms and an experiment. Lengths are mostly in spacings. */
#include "gpu/fixture.h"

#include "core/numbers.h"
#include "gpu/faults.h"
#include "gpu/host.h"

#include <string.h>

enum { MOST = 2048 };

typedef struct pool {
    size_t count;
    mb_ball balls[MOST];
    mb_shape shapes[MOST];
    uint8_t groups[MOST];
    bool fixed[MOST];
    mb_motion motion;
    mb_scene *scene;
} pool;

static pool *new_pool(double width, double height, double length, double gravity) {
    pool *made = test_calloc(1, sizeof *made);
    made->motion = (mb_motion){.kind = MB_MOTION_LIQUID,
                               .seconds = 1.0 / 60,
                               .bounds.high = {width, height, length},
                               .gravity = {0, -gravity}};
    return made;
}

static void free_pool(pool *tank) {
    mb_scene_destroy(tank->scene);
    test_free(tank);
}

/* A block with its corner at x, y, 0; flat if `layers` is 0. */
static void add_block(pool *tank, double x, double y, int columns, int rows, int layers) {
    for (int i = 0; i < columns * rows * MB_MAX(layers, 1); i++) {
        const int column = i % columns, row = i / columns % rows, layer = i / columns / rows;
        tank->balls[tank->count++] =
            (mb_ball){{x + column + 0.5, y + row + 0.5, layers ? layer + 0.5 : 0},
                      .radius = 0.5F,
                      .weight = 1};
    }
}

static void add_obstacle(pool *tank, double x, double y, float radius, mb_shape shape) {
    tank->fixed[tank->count] = true;
    tank->shapes[tank->count] = shape;
    tank->balls[tank->count++] = (mb_ball){{x, y}, .radius = radius, .weight = 1};
}

static mb_ball_arrays arrays_of(const pool *tank, size_t first, size_t count) {
    const mb_ball *ball = &tank->balls[first];
    return (mb_ball_arrays){.count = count,
                            .positions = {ball->position, sizeof *ball, MB_FLOAT64},
                            .radii = {&ball->radius, sizeof *ball, MB_FLOAT32},
                            .velocities = {ball->velocity, sizeof *ball, MB_FLOAT32},
                            .shapes = &tank->shapes[first],
                            .shape_stride = sizeof(mb_shape),
                            .groups = &tank->groups[first],
                            .group_stride = 1,
                            .fixed = &tank->fixed[first],
                            .fixed_stride = 1};
}

static void start(void **state, pool *tank) {
    tank->scene = make_scene(state, NULL, 0, NULL);
    const mb_ball_arrays arrays = arrays_of(tank, 0, tank->count);
    assert_ok(mb_scene_set_arrays(tank->scene, &arrays, &error));
}

static void assert_within_walls(const pool *tank, const mb_ball *ball) {
    const mb_box *bounds = &tank->motion.bounds;
    for (int axis = 0; axis < 3; axis++) {
        const double half = (bounds->high[axis] - bounds->low[axis]) / 2;
        assert_near(ball->position[axis], bounds->low[axis] + half,
                    fmax(half - 0.999 * ball->radius, 0));
        assert_true(isfinite(ball->velocity[axis]));
    }
}

static void run(pool *tank, uint64_t steps) {
    assert_ok(mb_scene_step(tank->scene, &tank->motion, steps, &error));
    assert_ok(mb_scene_read_balls(tank->scene, 0, tank->balls, tank->count, &error));
    for (size_t i = 0; i < tank->count; i++)
        if (!tank->fixed[i]) assert_within_walls(tank, &tank->balls[i]);
}

static double mean_position(const pool *tank, size_t first, size_t count, int axis) {
    double sum = 0;
    for (size_t i = first; i < first + count; i++) sum += tank->balls[i].position[axis];
    return sum / (double)count;
}

static double mean_square_speed(const pool *tank) {
    double sum = 0;
    for (size_t i = 0; i < tank->count; i++)
        for (int axis = 0; axis < 3; axis++) sum += pow(tank->balls[i].velocity[axis], 2);
    return sum / (double)tank->count;
}

static double front_of(const pool *tank) {
    double front = 0;
    for (size_t i = 0; i < tank->count; i++)
        if (!tank->fixed[i]) front = fmax(front, tank->balls[i].position[0] + 0.5);
    return front;
}

static void a_deep_tank_comes_to_rest_at_its_volume(void **state) {
    for (int layers = 0; layers <= 4; layers += 4) {
        const int width = layers ? 4 : 12, depth = layers ? 24 : 60;
        const double gravity = 100;
        pool *tank = new_pool(width, depth + 20, layers, gravity);
        add_block(tank, 0, 0, width, depth, layers);
        tank->motion.seconds = layers ? 3 : 5;
        start(state, tank);
        run(tank, 1);
        assert_near(2 * mean_position(tank, 0, tank->count, 1), depth, 0.03 * depth);
        assert_near(sqrt(mean_square_speed(tank)), 0, 0.02 * sqrt(gravity * depth));
        free_pool(tank);
    }
}

/* Martin and Moyce (1952), for a column twice as high as it is wide. */
static void a_column_collapses_as_measured(void **state) {
    const double times[] = {0, 1.22, 2.00, 2.55, 3.35}, fronts[] = {1, 1.47, 2.29, 3.00, 4.13};
    const double width = 20, gravity = 400;
    pool *tank = new_pool(6 * width, 3 * width, 0, gravity);
    add_block(tank, 0, 0, (int)width, 2 * (int)width, 0);
    start(state, tank);
    for (size_t i = 1; i < MB_LENGTH(times); i++) {
        tank->motion.seconds = (times[i] - times[i - 1]) / sqrt(2 * gravity / width);
        run(tank, 1);
        assert_near(front_of(tank) / width / fronts[i], 1.075, 0.175);
    }
    free_pool(tank);
}

static void colliding_drops_keep_their_momentum(void **state) {
    pool *tank = new_pool(400, 400, 0, 0);
    const mb_matter matters[MB_MAX_GROUPS] = {{.density = 1}, {.density = 3}};
    tank->motion.matters = matters;
    tank->motion.cohesion = tank->motion.viscosity = 0.2;
    add_block(tank, 180, 200, 10, 10, 0);
    add_block(tank, 200, 203, 10, 10, 0);
    memset(tank->groups + 100, 1, 100);
    for (size_t i = 0; i < 100; i++) tank->balls[i].velocity[0] = 40;
    start(state, tank);
    run(tank, 40);
    double momentum[2][2] = {{0}};
    for (size_t i = 0; i < tank->count; i++)
        for (int axis = 0; axis < 2; axis++)
            momentum[i / 100][axis] += matters[i / 100].density * tank->balls[i].velocity[axis];
    assert_true(momentum[1][0] > 1500);
    assert_near(momentum[0][0] + momentum[1][0], 4000, 4);
    assert_near(momentum[0][1] + momentum[1][1], 0, 4);
    free_pool(tank);
}

static void energy_never_grows(void **state) {
    const double gravity = 400;
    pool *tank = new_pool(40, 40, 0, gravity);
    add_block(tank, 0, 0, 14, 28, 0);
    start(state, tank);
    const double first = gravity * mean_position(tank, 0, tank->count, 1);
    double least = first;
    for (int frame = 0; frame < 40; frame++) {
        run(tank, 3);
        const double energy =
            gravity * mean_position(tank, 0, tank->count, 1) + mean_square_speed(tank) / 2;
        assert_true(energy <= first);
        assert_near(fmax(energy, least), least, 0.01 * first); /* what a squeeze gives back */
        least = fmin(least, energy);
    }
    assert_true(least < 0.5 * first);
    free_pool(tank);
}

/* As in a simulator's file, whose outer particles lie on the walls. */
static void balls_that_start_too_close_do_not_burst(void **state) {
    const double gravity = 400;
    pool *tank = new_pool(60, 60, 0, gravity);
    add_block(tank, -0.5, -0.5, 15, 30, 0);
    start(state, tank);
    run(tank, 6);
    for (size_t i = 0; i < tank->count; i++) assert_true(tank->balls[i].position[1] < 30);
    assert_true(mean_position(tank, 0, tank->count, 1) + mean_square_speed(tank) / 2 / gravity <
                15.3);
    free_pool(tank);
}

static void cohesion_turns_a_drop_round(void **state) {
    pool *tank = new_pool(100, 100, 0, 0);
    tank->motion.cohesion = 1;
    tank->motion.seconds = 8;
    add_block(tank, 38, 46, 24, 8, 0);
    start(state, tank);
    run(tank, 1);
    double farthest = 0;
    for (size_t i = 0; i < tank->count; i++)
        farthest =
            fmax(farthest, hypot(tank->balls[i].position[0] - 50, tank->balls[i].position[1] - 50));
    assert_near((farthest + 0.5) / sqrt((double)tank->count / MB_PI), 1, 0.1);
    free_pool(tank);
}

static void honey_spreads_slowly(void **state) {
    double spread[2];
    for (int viscosity = 0; viscosity < 2; viscosity++) {
        pool *tank = new_pool(100, 30, 0, 400);
        tank->motion.viscosity = viscosity;
        add_block(tank, 0, 0, 10, 20, 0);
        start(state, tank);
        run(tank, 20);
        spread[viscosity] = front_of(tank) - 10;
        free_pool(tank);
    }
    assert_true(spread[1] > 0 && spread[1] < spread[0] / 2);
}

static void oil_rises_through_water_and_comes_to_rest(void **state) {
    const double gravity = 400, densities[] = {0.9, 0.5};
    for (size_t i = 0; i < MB_LENGTH(densities); i++) {
        pool *tank = new_pool(16, 24, 0, gravity);
        tank->motion.matters = (mb_matter[MB_MAX_GROUPS]){{.density = densities[i]}};
        tank->motion.seconds = i == 0 ? 7 : 4;
        add_block(tank, 0, 0, 16, 16, 0);
        memset(tank->groups + 128, 1, 128);
        start(state, tank);
        run(tank, 1);
        assert_near(mean_position(tank, 0, 128, 1), 12, 0.8);
        assert_near(mean_position(tank, 128, 128, 1), 4, 0.8);
        assert_near(sqrt(mean_square_speed(tank)), 0, 0.04 * sqrt(gravity * 16));
        free_pool(tank);
    }
}

static void wax_goes_on_rising_and_sinking(void **state) {
    pool *tank = new_pool(8, 20, 0, 400);
    tank->motion.matters = (mb_matter[MB_MAX_GROUPS]){{.expansion = 2}};
    tank->motion.cohesion = 1;
    tank->motion.seconds = 0.2;
    add_block(tank, 2, 0, 4, 4, 0);
    start(state, tank);
    int journeys = 0;
    for (int step = 0; step < 60 && journeys < 4; step++) {
        run(tank, 1);
        const double height = mean_position(tank, 0, tank->count, 1);
        journeys += journeys % 2 ? height < 5 : height > 15;
    }
    assert_int_equal(journeys, 4);
    free_pool(tank);
}

static void parts_give_the_same_bytes(void **state) {
    pool *tanks[2];
    for (int i = 0; i < 2; i++) {
        tanks[i] = new_pool(12, 16, 6, 400);
        add_block(tanks[i], 0, 3, 5, 10, 5);
        start(state, tanks[i]);
    }
    run(tanks[0], 20);
    for (int part = 0; part < 4; part++) run(tanks[1], 5);
    assert_true(front_of(tanks[0]) > 10);
    for (size_t i = 0; i < tanks[0]->count; i++) {
        const mb_ball *whole = &tanks[0]->balls[i], *parts = &tanks[1]->balls[i];
        assert_memory_equal(whole->position, parts->position, sizeof whole->position);
        assert_memory_equal(whole->velocity, parts->velocity, sizeof whole->velocity);
    }
    for (int i = 0; i < 2; i++) free_pool(tanks[i]);
}

static void a_host_records_the_same_steps_and_nothing_else(void **state) {
    const mb_picture picture = mb_picture_default(16, 16);
    const host_frame frame =
        host_frame_create(&((test_device *)*state)->host, &picture, VK_FORMAT_R8G8B8A8_UNORM);
    double fronts[2];
    for (int records = 0; records < 2; records++) {
        pool *tank = new_pool(30, 20, 0, 400);
        add_block(tank, 0, 0, 8, 16, 0);
        start(state, tank);
        for (int step = 0; records && step < 5; step++) {
            assert_ok(mb_prepare(tank->scene, &picture, &error));
            assert_ok(mb_prepare_motion(tank->scene, &tank->motion, &error));
            host_frame_begin(&frame);
            fail_call(CALL_QUEUE, -1);
            assert_ok(mb_record(tank->scene, frame.commands, &tank->motion, &picture, &frame.target,
                                &error));
            assert_int_equal(count_calls(CALL_QUEUE) + count_calls(CALL_DEVICE_MEMORY), 0);
            host_frame_submit(&frame);
            host_frame_wait(&frame);
        }
        run(tank, records ? 0 : 5);
        fronts[records] = front_of(tank);
        free_pool(tank);
    }
    assert_true(fronts[0] > 9 && fronts[1] == fronts[0]);
    host_frame_destroy(&frame);
}

static void balls_at_one_point_settle_at_any_scale(void **state) {
    const struct {
        double spacing, gravity, seconds;
    } cases[] = {{1, 400, 3}, {1e-9, 1e15, 1e3}, {1e9, 1e12, 2}};
    for (size_t i = 0; i < MB_LENGTH(cases); i++) {
        const double spacing = cases[i].spacing;
        pool *tank = new_pool(15 * spacing, 40 * spacing, 0, cases[i].gravity);
        tank->motion.seconds = cases[i].seconds;
        tank->motion.max_inner_steps = 1200;
        while (tank->count < 300)
            tank->balls[tank->count++] = (mb_ball){.radius = (float)(spacing / 2), .weight = 1};
        start(state, tank);
        run(tank, 1);
        assert_near(2 * mean_position(tank, 0, tank->count, 1) / spacing, 20, 1);
        assert_true(mean_square_speed(tank) < 0.1 * cases[i].gravity * 20 * spacing);
        free_pool(tank);
    }
}

static void no_ball_passes_a_thin_obstacle(void **state) {
    const mb_shape walls[] = {
        {.box = {0, 40}}, {.scale = {1, 2000, 1}}, {.box = {40}, .rotation = {1, 0, 0, 1}}};
    for (size_t kind = 0; kind <= MB_LENGTH(walls); kind++) {
        pool *tank = new_pool(40, 30, 0, 400);
        add_block(tank, 0, 0, 8, 16, 0);
        for (size_t i = 0; i < 128; i++) tank->balls[i].velocity[0] = i % 2 ? 5000 : 50;
        if (kind < MB_LENGTH(walls)) add_obstacle(tank, 20, 15, 0.05F, walls[kind]);
        for (int i = 0; kind == MB_LENGTH(walls) && i <= 90; i++)
            add_obstacle(tank, 20, i / 3.0, 0.25F, (mb_shape){0});
        start(state, tank);
        double front = 0;
        for (int frame = 0; frame < 20; frame++) {
            run(tank, 1);
            front = fmax(front, front_of(tank));
        }
        assert_true(front > 19.5 && front - 0.5 < 20 - tank->balls[128].radius);
        assert_near(tank->balls[128].position[0], 20, 0);
        free_pool(tank);
    }
}

static void a_moved_obstacle_sweeps_the_liquid_along(void **state) {
    pool *tank = new_pool(60, 60, 0, 400);
    add_block(tank, 0, 0, 50, 3, 0);
    add_obstacle(tank, 55, 30, 0.1F, (mb_shape){.box = {0, 40}});
    start(state, tank);
    for (int frame = 1; frame <= 10; frame++) {
        tank->balls[150].position[0] = 55 - 4 * frame;
        const mb_ball_arrays paddle = arrays_of(tank, 150, 1);
        assert_ok(mb_scene_write_arrays(tank->scene, 150, &paddle, &error));
        run(tank, 1);
        assert_true(front_of(tank) < tank->balls[150].position[0] + 0.25);
    }
    free_pool(tank);
}

static void balls_leave_an_obstacle_that_they_start_in(void **state) {
    pool *tank = new_pool(30, 30, 0, 100);
    add_block(tank, 10, 10, 10, 10, 0);
    add_obstacle(tank, 15, 15, 1, (mb_shape){.box = {6, 3}});
    start(state, tank);
    run(tank, 10);
    for (size_t i = 0; i < 100; i++) {
        const double *at = tank->balls[i].position;
        assert_true(hypot(fmax(fabs(at[0] - 15) - 6, 0), fmax(fabs(at[1] - 15) - 3, 0)) > 1.45);
    }
    free_pool(tank);
}

static void a_force_lifts_balls_that_come_and_go(void **state) {
    pool *tank = new_pool(30, 30, 0, 100);
    tank->motion.forces = &(mb_force){.centre = {15, 20}, .radius = 50, .pull = 600, .grip = 10};
    tank->motion.force_count = 1;
    add_block(tank, 10, 0, 10, 4, 0);
    add_obstacle(tank, 2, 2, 1, (mb_shape){0});
    start(state, tank);
    assert_ok(mb_scene_reserve(tank->scene, 100, &error));
    for (int frame = 0; frame < 60; frame++) {
        if (frame < 20) { /* the first removal moves the obstacle to the front */
            assert_ok(mb_scene_remove_balls(tank->scene, (size_t)frame, 1, &error));
            const mb_ball drops[2] = {{{5, 25}, 0.5F, .weight = 1}, {{25, 25}, 0.5F, .weight = 1}};
            assert_ok(mb_scene_write_balls(tank->scene, tank->count++ - 1, drops, 2, &error));
        }
        assert_ok(mb_scene_step(tank->scene, &tank->motion, 1, &error));
    }
    run(tank, 0);
    assert_near(tank->balls[0].position[1], 2, 0);
    for (size_t i = 1; i < tank->count; i++)
        assert_true(hypot(tank->balls[i].position[0] - 15, tank->balls[i].position[1] - 20) < 8);
    free_pool(tank);
}

static void assert_refused(const pool *tank, mb_motion motion, const char *words) {
    mb_error error = {0};
    assert_int_not_equal(mb_scene_step(tank->scene, &motion, 1, &error), MB_OK);
    assert_non_null(strstr(error.message, words));
}

static void bad_liquids_are_refused(void **state) {
    pool *tank = new_pool(4, 4, 0, 10);
    add_block(tank, 0, 0, 4, 4, 0);
    start(state, tank);
    run(tank, 1);
    mb_motion bad[6];
    for (size_t i = 0; i < MB_LENGTH(bad); i++) bad[i] = tank->motion;
    bad[0].viscosity = 1.5;
    bad[1].bounds.high[1] = 3.9;
    bad[2].bounds.high[1] = 0;
    bad[3].matters = (mb_matter[MB_MAX_GROUPS]){[15].density = -1};
    bad[4].forces = &(mb_force){0};
    bad[4].force_count = 1;
    bad[5].force_count = MB_MAX_FORCES + 1;
    const char *words[] = {"viscosity", "hold 15 balls", "2 or 3 axes",
                           "density",   "radius",        "limit"};
    for (size_t i = 0; i < MB_LENGTH(bad); i++) assert_refused(tank, bad[i], words[i]);
    assert_ok(mb_scene_write_balls(tank->scene, 3, &(mb_ball){.radius = 0.3F}, 1, &error));
    assert_refused(tank, tank->motion, "one radius");
    assert_ok(mb_scene_remove_balls(tank->scene, 3, 1, &error));
    assert_ok(mb_scene_step(tank->scene, &tank->motion, 1, &error));
    free_pool(tank);
}

int main(void) {
    const struct CMUnitTest tests[] = {device_test(a_deep_tank_comes_to_rest_at_its_volume),
                                       device_test(a_column_collapses_as_measured),
                                       device_test(colliding_drops_keep_their_momentum),
                                       device_test(energy_never_grows),
                                       device_test(balls_that_start_too_close_do_not_burst),
                                       device_test(cohesion_turns_a_drop_round),
                                       device_test(honey_spreads_slowly),
                                       device_test(oil_rises_through_water_and_comes_to_rest),
                                       device_test(wax_goes_on_rising_and_sinking),
                                       device_test(parts_give_the_same_bytes),
                                       device_test(a_host_records_the_same_steps_and_nothing_else),
                                       device_test(balls_at_one_point_settle_at_any_scale),
                                       device_test(no_ball_passes_a_thin_obstacle),
                                       device_test(a_moved_obstacle_sweeps_the_liquid_along),
                                       device_test(balls_leave_an_obstacle_that_they_start_in),
                                       device_test(a_force_lifts_balls_that_come_and_go),
                                       device_test(bad_liquids_are_refused)};
    return run_device_tests(tests);
}
