/* The default radius and the colour map. */
#include "io/scratch.h"

enum { MOST = 20000 };
static double positions[MOST * MB_MAX_DIMS];

static double radius_of(size_t count, int dims) {
    const mb_points points = {.count = count, .dims = dims, .positions = positions};
    double radius = 0;
    assert_ok(mb_points_default_radius(&points, &radius, &error));
    return radius;
}

/* Writes a 3D lattice from point `first` on, and returns the next free index. */
static size_t lattice(size_t first, size_t nx, size_t ny, size_t nz, double step, double origin) {
    for (size_t i = 0; i < nx * ny * nz; i++) {
        const size_t cell[3] = {i % nx, i / nx % ny, i / nx / ny};
        for (size_t axis = 0; axis < 3; axis++)
            positions[(first + i) * 3 + axis] = origin + step * (double)cell[axis];
    }
    return first + nx * ny * nz;
}

static void lattices_give_their_spacing(void **state) {
    (void)state;
    assert_near(radius_of(lattice(0, 25, 25, 25, 0.02, 0), 3), 0.012, 1e-9);
    assert_near(radius_of(lattice(0, 100, 1, 100, 5, -9), 3), 3, 1e-9);
    assert_near(radius_of(lattice(0, 1, 1, 9000, 1e-9, 0), 3), 6e-10, 1e-15);
    assert_near(radius_of(lattice(0, 20, 20, 20, 0.01, 5400000), 3), 0.006, 1e-8);
    assert_near(radius_of(lattice(0, 2, 1, 1, 10, 0), 3), 6, 1e-9);
}

static void duplicates_clumps_and_strays_do_not_count(void **state) {
    (void)state;
    size_t count = lattice(0, 15, 15, 15, 1, 0);
    count = lattice(count, 15, 15, 15, 1, 0);
    count = lattice(count, 15, 15, 15, 1, 1e6);
    count = lattice(count, 4, 4, 4, 1e8, 1e9);
    count = lattice(count, 9000, 1, 1, 0, -500);
    assert_near(radius_of(count, 3), 0.6, 1e-9);
}

static void a_shaken_lattice_keeps_its_spacing(void **state) {
    (void)state;
    const size_t count = lattice(0, 25, 25, 25, 1, 0);
    uint64_t seed = 5;
    for (size_t i = 0; i < 3 * count; i++) positions[i] += random_between(&seed, -0.25, 0.25);
    assert_near(radius_of(count, 3), 0.6, 0.04);
}

static size_t shaken(size_t side, uint64_t *seed) {
    const size_t count = lattice(0, side, side, side, 0.01, 0);
    for (size_t i = 0; i < 3 * count; i++) positions[i] += random_between(seed, -0.001, 0.001);
    return count;
}

static void repeats_change_nothing(void **state) {
    (void)state;
    uint64_t seed = 7;
    static const double noises[] = {0, 1e-9, 1e-6, 1e-4};
    for (size_t trial = 0; trial < 36; trial++) {
        const size_t count = shaken(trial % 3 ? 4 + trial / 3 : 2, &seed);
        const double alone = radius_of(count, 3), noise = noises[trial % 4];
        const size_t added = (size_t[]){count, count / 3, 3 * count}[trial / 4 % 3];
        for (size_t i = 0; i < 3 * added; i++)
            positions[3 * count + i] =
                positions[i % (3 * count)] + random_between(&seed, -noise, noise);
        assert_near(radius_of(count + added, 3), alone, 0);
    }
}

static void small_bodies_are_no_repeats(void **state) {
    (void)state;
    for (size_t side = 2; side <= 4; side++) {
        size_t count = 0;
        for (int body = 0; body < 20; body++)
            count = lattice(count, side, side, side, 1, 1e4 * body);
        assert_near(radius_of(count, 3), 0.6, 1e-9);
    }
    assert_near(radius_of(lattice(lattice(0, 2, 1, 1, 1, 0), 2, 1, 1, 1, 100), 3), 0.6, 1e-9);
}

static void far_strays_change_nothing(void **state) {
    (void)state;
    uint64_t seed = 11;
    for (size_t trial = 0; trial < 60; trial++) {
        size_t count = shaken(2 + trial / 4, &seed);
        if (trial < 4) count = 2 + trial;
        const double alone = radius_of(count, 3);
        for (size_t strays = MB_MIN(count - 1, 1 + trial % 5); strays; strays--, count++) {
            double *place = positions + 3 * (size_t)random_between(&seed, 0, (double)count + 1);
            memmove(place + 3, place, (size_t)(positions + 3 * count - place) * sizeof(double));
            for (int axis = 0; axis < 3; axis++) place[axis] = random_between(&seed, -1e3, 1e3);
        }
        assert_near(radius_of(count, 3), alone, 0);
    }
}

static void one_place_gives_one(void **state) {
    (void)state;
    assert_near(radius_of(0, 3), 1, 0);
    assert_near(radius_of(lattice(0, 1, 1, 1, 0, 7), 3), 1, 0);
    assert_near(radius_of(lattice(0, MOST, 1, 1, 0, 7), 3), 1, 0);
}

static void uneven_seedings_give_each_point_its_share(void **state) {
    (void)state;
    static const double gauss[4][4] = {
        {0.2113, 0.7887}, {0.1127, 0.5, 0.8873}, {0.0694, 0.33, 0.67, 0.9306}};
    for (size_t order = 2; order <= 4; order++) {
        const size_t count = lattice(0, 12, 12, 12, 1, 0);
        for (size_t i = 0; i < 3 * count; i++) {
            const size_t step = (size_t)positions[i];
            positions[i] =
                (double)(step - step % order) + (double)order * gauss[order - 2][step % order];
        }
        assert_near(radius_of(count, 3), 0.6, 0.02);
    }
    uint64_t seed = 2;
    for (size_t i = 0; i < (size_t)3 * 8000; i++) positions[i] = random_between(&seed, 0, 20);
    assert_near(radius_of(8000, 3), 0.6, 0.02);
    for (size_t layers = 2; layers <= 5; layers++)
        assert_near(radius_of(lattice(0, 40, layers, 40, 1, 0), 3), 0.6, 1e-9);
}

static void a_scan_gives_each_point_its_share_of_the_surface(void **state) {
    (void)state;
    uint64_t seed = 4;
    for (double *point = positions; point < positions + (size_t)3 * 5000; point += 3) {
        const double z = random_between(&seed, -1, 1), angle = random_between(&seed, 0, 2 * MB_PI);
        memcpy(point, (double[]){sqrt(1 - z * z) * cos(angle), sqrt(1 - z * z) * sin(angle), z},
               3 * sizeof *point);
    }
    assert_near(radius_of(5000, 3) / sqrt(4 * MB_PI / 5000), 0.6, 0.04);
}

/* Each of n uniform points in a unit square has 1 / n of it. In more than three dimensions the
 * neighbours decide: the median one is sqrt(ln 2 / (pi n)) away, and the shell up to 1.4 times as
 * far. */
static void only_crowds_share_their_weight(void **state) {
    (void)state;
    enum { SIDE = 9, COUNT = SIDE * SIDE * SIDE, MIDDLE = COUNT / 2, COPIES = 3 };
    static float shares[(1 + COPIES) * COUNT];
    mb_points points = {lattice(0, SIDE, SIDE, SIDE, 2, -100), 3, .positions = positions};
    for (int i = 0; i < COPIES; i++) points.count = lattice(points.count, SIDE, SIDE, SIDE, 2, 0.3);
    assert_ok(mb_points_share_crowds(&points, 2, shares, &error));
    for (int i = 0; i < COUNT; i++) assert_near(shares[i], 1, 0);
    const double lattice_weight = 1 + 6 * pow(1 - 1 / 2.25, 3) + 12 * pow(1 - 2 / 2.25, 3);
    assert_near(shares[COUNT + MIDDLE], 2.1 / (COPIES * lattice_weight), 1e-6);
    assert_int_equal(mb_points_share_crowds(&points, NAN, shares, NULL), MB_ERROR_ARGUMENT);
}

static void a_random_sheet_follows_the_closed_form(void **state) {
    (void)state;
    uint64_t seed = 3;
    for (size_t dims = 2; dims <= MB_MAX_DIMS; dims += 7) {
        for (size_t i = 0; i < MOST * dims; i++)
            positions[i] = i % dims >= dims - 2 ? random_between(&seed, 0, 1) : 3;
        const double expected = 0.6 * sqrt(log(2) / (MB_PI * MOST));
        if (dims == 2) assert_near(radius_of(MOST, 2) * sqrt(MOST), 0.6, 0.04);
        if (dims > 3) assert_near(radius_of(MOST, (int)dims) / expected, 1.2, 0.45);
    }
}

/* CIE L*, which the map was not built from. */
static double lightness(mb_color color) {
    const double luminance = 0.2126 * pow(color.red / 255.0, 2.2) +
                             0.7152 * pow(color.green / 255.0, 2.2) +
                             0.0722 * pow(color.blue / 255.0, 2.2);
    return 116 * cbrt(luminance) - 16;
}

static void the_color_map_lightens_evenly(void **state) {
    (void)state;
    const double step = (lightness(mb_color_map(1)) - lightness(mb_color_map(0))) / 10;
    assert_true(step > 6);
    for (int i = 0; i < 10; i++)
        assert_near(lightness(mb_color_map((i + 1) / 10.0)) - lightness(mb_color_map(i / 10.0)),
                    step, 0.3 * step);
    const mb_color ends[] = {mb_color_map(0), mb_color_map(0), mb_color_map(1)};
    const mb_color beyond[] = {mb_color_map(-3), mb_color_map(NAN), mb_color_map(INFINITY)};
    assert_memory_equal(ends, beyond, sizeof ends);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lattices_give_their_spacing),
        cmocka_unit_test(duplicates_clumps_and_strays_do_not_count),
        cmocka_unit_test(a_shaken_lattice_keeps_its_spacing),
        cmocka_unit_test(repeats_change_nothing),
        cmocka_unit_test(small_bodies_are_no_repeats),
        cmocka_unit_test(far_strays_change_nothing),
        cmocka_unit_test(one_place_gives_one),
        cmocka_unit_test(uneven_seedings_give_each_point_its_share),
        cmocka_unit_test(a_scan_gives_each_point_its_share_of_the_surface),
        cmocka_unit_test(only_crowds_share_their_weight),
        cmocka_unit_test(a_random_sheet_follows_the_closed_form),
        cmocka_unit_test(the_color_map_lightens_evenly)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
