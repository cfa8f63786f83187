/* What the writers write reads back the same. */
#include "io/scratch.h"

#include <float.h>

enum { MOST = 12000 }; /* several times the reader's buffer, as text */

static mb_points random_points(uint64_t seed, size_t count, int dims) {
    static double positions[MOST * MB_MAX_DIMS];
    static float radii[MOST], weights[MOST], velocities[MOST * 3];
    static mb_color colors[MOST];
    for (size_t i = 0; i < count; i++) {
        const double scale = pow(10, random_between(&seed, -20, 20));
        for (int axis = 0; axis < dims; axis++)
            positions[i * (size_t)dims + (size_t)axis] = random_between(&seed, -scale, scale);
        for (int axis = 0; axis < 3; axis++)
            velocities[i * 3 + (size_t)axis] =
                axis < dims ? (float)random_between(&seed, -9, 9) : 0;
        radii[i] = i == 1 ? 0 : i == 2 ? FLT_MAX : (float)scale;
        weights[i] = (float)random_between(&seed, -2, 2);
        const uint32_t bits = (uint32_t)random_between(&seed, 0, 1 << 24);
        colors[i] = (mb_color){(uint8_t)bits, (uint8_t)(bits >> 8), (uint8_t)(bits >> 16), 255};
    }
    return (mb_points){count, dims, false, positions, radii, weights, velocities, .colors = colors};
}

static void save(const char *path, const mb_points *points, const mb_scene_options *options) {
    mb_output *output = NULL;
    assert_ok(mb_output_create(path, &output, &error));
    assert_ok(strstr(path, ".csv") ? mb_write_csv(output, points, &error)
                                   : mb_write_scene(output, points, options, &error));
    assert_ok(mb_output_commit(output, &error));
}

static void assert_round_trip(const char *path, mb_points points) {
    save(path, &points, NULL);
    mb_points back;
    assert_ok(load(path, NULL, &back, &error));
    const size_t count = points.count;
    assert_int_equal(back.count, count);
    assert_int_equal(back.dims, points.dims);
    assert_memory_equal(back.positions, points.positions,
                        count * (size_t)points.dims * sizeof(double));
    assert_memory_equal(back.radii, points.radii, count * sizeof(float));
    assert_memory_equal(back.weights, points.weights, count * sizeof(float));
    assert_memory_equal(back.velocities, points.velocities, count * 3 * sizeof(float));
    assert_memory_equal(back.colors, points.colors, count * sizeof(mb_color));
    mb_points_free(&back);
}

static void every_bit_comes_back(void **state) {
    (void)state;
    for (int dims = 1; dims <= MB_MAX_DIMS; dims++) {
        const size_t count = dims == MB_MAX_DIMS ? MOST : (size_t)dims * 3 - 2;
        assert_round_trip("balls.csv", random_points((uint64_t)dims, count, dims));
        assert_round_trip("balls.json", random_points((uint64_t)dims, count, dims));
    }
}

static void nearly_black_is_not_taken_for_a_fraction(void **state) {
    (void)state;
    mb_points points = random_points(1, 1, 2);
    points.colors[0] = (mb_color){1, 0, 1, 255};
    assert_round_trip("balls.csv", points);
}

static void a_scene_keeps_what_only_some_balls_have(void **state) {
    (void)state;
    mb_points points = random_points(1, 3, 2);
    points.radii[0] = points.weights[1] = NAN;
    points.colors[2] = (mb_color){0};
    assert_round_trip("balls.json", points);
}

static void options_come_back(void **state) {
    (void)state;
    const mb_option options[] = {{"size", "800x600"},      {"view", "-4,-3.5,4,1e30"},
                                 {"kernel", "table"},      {"seed", "18446744073709551615"},
                                 {"no-antialias", "true"}, {"color-by", "a\",\n\"b\\"},
                                 {"slice", "x,3"},         {"radius", ".5"}};
    const float table[] = {2, 0.1F, 0};
    const mb_scene_options scene = {options, MB_LENGTH(options), table,
                                    .table_count = MB_LENGTH(table)};
    const mb_points points = random_points(1, 0, 2);
    save("scene.json", &points, &scene);
    assert_contains(content("scene.json"), "\"size\": [800, 600],");

    mb_reader *reader = NULL;
    assert_ok(mb_reader_open("scene.json", NULL, &reader, &error));
    const mb_scene_options *back = mb_reader_scene_options(reader);
    for (int again = 0; again < 2; again++) {
        mb_points none;
        assert_ok(mb_reader_read(reader, 0, &none, &error));
        mb_points_free(&none);
    }
    assert_int_equal(back->count, scene.count);
    for (size_t i = 0; i < scene.count; i++) {
        assert_string_equal(back->options[i].key, options[i].key);
        assert_string_equal(back->options[i].text, options[i].text);
    }
    assert_int_equal(back->table_count, scene.table_count);
    assert_memory_equal(back->table, table, sizeof table);
    mb_reader_close(reader);
}

static void an_array_reads_back_as_points(void **state) {
    (void)state;
    const float values[] = {1, 2, 3, 4, 5, 6};
    mb_output *output = NULL;
    assert_ok(mb_output_create("values.npy", &output, &error));
    mb_write_npy_header(output, 2, 3);
    mb_output_write(output, values, sizeof values);
    assert_ok(mb_output_commit(output, &error));
    mb_points back;
    assert_ok(load("values.npy", NULL, &back, &error));
    assert_int_equal(back.count, 3);
    assert_memory_equal(back.positions, ((double[]){1, 2, 3, 4, 5, 6}), 6 * sizeof(double));
    mb_points_free(&back);
}

/* Far more frames than the reader keeps checkpoints for. Frame K has K % 3 atoms at x = K. */
static void frames_come_in_any_order(void **state) {
    (void)state;
    enum { FRAMES = 5000 };
    FILE *file = fopen("run.xyz", "w");
    assert_non_null(file);
    for (int frame = 0; frame < FRAMES; frame++) {
        (void)fprintf(file, "%d\nframe %d\n", frame % 3, frame);
        for (int atom = 0; atom < frame % 3; atom++) (void)fprintf(file, "H %d 0 0\n", frame);
    }
    assert_int_equal(fclose(file), 0);

    mb_reader *reader = NULL;
    assert_ok(mb_reader_open("run.xyz", NULL, &reader, &error));
    assert_int_equal(mb_reader_frame_count(reader), FRAMES);
    uint64_t seed = 4;
    mb_points points;
    for (size_t i = 0, frame = 0; i < 600; i++) {
        frame = i % 3 ? (frame + 1) % FRAMES : (size_t)random_between(&seed, 0, FRAMES);
        assert_ok(mb_reader_read(reader, frame, &points, &error));
        assert_int_equal(points.count, frame % 3);
        if (points.count) assert_near(points.positions[0], (double)frame, 0);
        mb_points_free(&points);
    }
    assert_int_equal(mb_reader_read(reader, FRAMES, &points, NULL), MB_ERROR_ARGUMENT);
    mb_reader_close(reader);
}

int main(void) {
    const struct CMUnitTest tests[] = {scratch_test(every_bit_comes_back),
                                       scratch_test(nearly_black_is_not_taken_for_a_fraction),
                                       scratch_test(a_scene_keeps_what_only_some_balls_have),
                                       scratch_test(options_come_back),
                                       scratch_test(an_array_reads_back_as_points),
                                       scratch_test(frames_come_in_any_order)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
