/* Times mb_scene_sample with gradients, for embedding.py.
 *
 *     bench_queries KERNEL BALLS POINTS
 *
 * Prints a JSON object of milliseconds for each turn: of a call after the balls have moved, and of
 * one while they have not. */
#include "gpu/pictures.h"

#include "core/clock.h"

#include <metaballs/sample.h>
#include <stdio.h>
#include <stdlib.h>

enum { TURNS = 15, MOST_BALLS = 100000, MOST_POINTS = 10000 };

static mb_ball balls[MOST_BALLS];
static float points[MOST_POINTS][3], values[MOST_POINTS], gradients[MOST_POINTS][3];

static double time_call(mb_scene *scene, size_t count) {
    const mb_array array = {points, sizeof *points, MB_FLOAT32};
    const struct timespec start = mb_now();
    assert_ok(mb_scene_sample(scene, &array, count, values, *gradients, &error));
    return mb_milliseconds_since(start);
}

int main(int argc, char **argv) {
    if (argc != 4) return EXIT_FAILURE;
    const size_t count = strtoul(argv[2], NULL, 10), point_count = strtoul(argv[3], NULL, 10);
    if (count > MOST_BALLS || point_count > MOST_POINTS) return EXIT_FAILURE;
    const double side = cbrt(8.0 * (double)count);
    uint64_t seed = 1;
    for (size_t i = 0; i < 3 * count; i++) {
        balls[i / 3].position[i % 3] = random_between(&seed, 0, side);
        balls[i / 3].radius = 0.7F;
        balls[i / 3].weight = 1;
    }
    for (size_t i = 0; i < 3 * point_count; i++)
        points[i / 3][i % 3] = (float)random_between(&seed, 0, side);

    void *state = NULL;
    open_test_device(&state);
    const mb_field field = field_with((mb_kernel)strtol(argv[1], NULL, 10));
    mb_scene *scene = make_scene(&state, balls, count, &field);
    const mb_motion motion = {.seconds = 1.0 / 60, .bounds.high = {side, side, side}};
    for (int turn = 0; turn < TURNS; turn++) {
        assert_ok(mb_scene_step(scene, &motion, 1, &error));
        const double moved_ms = time_call(scene, point_count);
        printf("{\"moved\": %g, \"still\": %g}\n", moved_ms, time_call(scene, point_count));
    }
    mb_scene_destroy(scene);
    return close_test_device(&state);
}
