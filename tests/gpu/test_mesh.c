#include "core/numbers.h"
#include "engine/mesh.h"
#include "engine/mesh_grid.h"
#include "gpu/meshing.h"

#include <stdlib.h>
#include <string.h>

/* The grid alone, which gives no drop a finer one. */
static mb_mesh grid_mesh_of(void **state, exact shape, double cell) {
    mb_scene *scene = make_scene(state, shape.balls, shape.count, &shape.field);
    const mb_mesh_desc desc = {.centres = &(mb_box){{0}, {0}}};
    mb_meshing job = mb_meshing_begin(scene, &(mb_mesher){.desc = &desc}, MB_KEEPS_NOTHING);
    mb_mesh mesh = {0};
    assert_int_equal(mb_meshing_count(&job, cell, 0), MB_OK);
    assert_int_equal(mb_meshing_emit(&job, &(mb_list){0}, MB_MAX_TRIANGLES, &mesh), MB_OK);
    mb_meshing_end(&job);
    mb_scene_destroy(scene);
    assert_closed_manifold(&mesh);
    return mesh;
}

/* A vertex for each grid edge whose ends differ, over a whole box: the search has missed none. */
static void assert_nothing_missed(const mb_mesh *mesh, const exact *shape, double cell) {
    enum { HALF = 16, SIDE = 2 * HALF + 1 };
    static bool inside[SIDE][SIDE][SIDE];
    const mb_kernel kernel = shape->field.kernel;
    const bool is_approximate = kernel == MB_KERNEL_SPRITE || kernel == MB_KERNEL_INVERSE_SQUARE;
    size_t crossed = 0, doubtful = 0, found = 0;
    for (int i = 0; i < SIDE * SIDE * SIDE; i++) {
        const int x = i % SIDE, y = i / SIDE % SIDE, z = i / SIDE / SIDE;
        const double excess =
            excess_at(shape, (double[]){(x - HALF) * cell, (y - HALF) * cell, (z - HALF) * cell});
        const bool is = inside[z][y][x] = excess > 0;
        doubtful += fabs(excess) < 1e-3 * shape->field.threshold && is_approximate;
        crossed += (size_t)((x && inside[z][y][x - 1] != is) + (y && inside[z][y - 1][x] != is) +
                            (z && inside[z - 1][y][x] != is));
    }
    for (const float *p = mesh->positions; p < mesh->positions + 3 * mesh->vertex_count; p += 3)
        found += fmaxf(fabsf(p[0]), fmaxf(fabsf(p[1]), fabsf(p[2]))) < (HALF + 1e-4) * cell;
    assert_near((double)found, (double)crossed, 6.0 * (double)doubtful);
}

static void scatter(uint64_t seed, mb_ball *balls, size_t count) {
    for (size_t i = 0; i < count; i++) {
        balls[i] = ball_at(0, 0, 0, 0.12 * exp2(random_between(&seed, 0, 3.3)));
        for (int axis = 0; axis < 3; axis++) balls[i].position[axis] = random_between(&seed, -2, 2);
        balls[i].weight = (float)random_between(&seed, 0.4, 1.5) * (i % 5 == 4 ? -1.0F : 1.0F);
        balls[i].offset = i % 3 ? 0 : (float)random_between(&seed, -0.3, 0.3);
    }
}

static void every_kernel_gives_the_exact_surface(void **state) {
    static const float table[] = {5, 4.5F, 2, 1, 0.4F, 0.1F, 0};
    for (int kernel = 0; kernel < MB_KERNEL_COUNT; kernel++) {
        mb_ball balls[20];
        scatter((uint64_t)kernel + 1, balls, MB_LENGTH(balls));
        exact shape = plain(balls, MB_LENGTH(balls));
        shape.field.kernel = (mb_kernel)kernel;
        shape.field.table = table;
        shape.field.table_count = MB_LENGTH(table);
        mb_mesh mesh = mesh_of(state, shape, (mb_mesh_desc){.cell = 0.11});
        assert_on_surface(&mesh, &shape, 0.11);
        mb_mesh_free(&mesh);
        mesh = grid_mesh_of(state, shape, 0.11);
        assert_nothing_missed(&mesh, &shape, 0.11);
        mb_mesh_free(&mesh);
    }
}

/* Positive weights let the sieve settle blocks, but never one with a bubble. */
static void a_foam_keeps_every_bubble(void **state) {
    mb_ball balls[300];
    uint64_t seed = 11;
    for (size_t i = 0; i < MB_LENGTH(balls); i++) {
        balls[i] = ball_at(0, 0, 0, 0.3);
        for (int axis = 0; axis < 3; axis++) balls[i].position[axis] = random_between(&seed, -2, 2);
    }
    const exact shape = plain(balls, MB_LENGTH(balls));
    mb_mesh mesh = mesh_of(state, shape, (mb_mesh_desc){.cell = 0.11});
    assert_true(mesh.piece_count > 2);
    assert_nothing_missed(&mesh, &shape, 0.11);
    mb_mesh_free(&mesh);
}

/* The sieve's stand-in for the spline must stay under it, or blocks at the surface turn inside. */
static void a_spline_ball_is_round_at_any_reach(void **state) {
    const mb_ball ball = ball_at(0.01, 0.02, 0.03, 1);
    exact shape = plain(&ball, 1);
    shape.field.kernel = MB_KERNEL_SPLINE;
    for (int reach = 2; reach < 5; reach++) {
        shape.field.reach = (float)reach + 0.3F;
        expect(mesh_of(state, shape, (mb_mesh_desc){.cell = 0.012}), 1, sphere_volume(1), 2e-4);
    }
}

static void any_cell_and_crop_give_a_closed_mesh(void **state) {
    for (uint64_t seed = 0; seed < 16; seed++) {
        mb_ball balls[60];
        scatter(seed + 100, balls, MB_LENGTH(balls));
        uint64_t draw = seed;
        mb_box crop;
        for (int axis = 0; axis < 3; axis++) {
            crop.low[axis] = random_between(&draw, -3, 0);
            crop.high[axis] = crop.low[axis] + exp2(random_between(&draw, -3, 3));
        }
        const exact shape = plain(balls, MB_LENGTH(balls));
        const double cell = 0.09 * pow(1.24, (double)seed);
        mb_mesh mesh = mesh_of(state, shape, (mb_mesh_desc){cell, .crop = seed % 2 ? &crop : NULL});
        if (seed % 2 == 0) assert_on_surface(&mesh, &shape, cell);
        for (size_t i = 0; seed % 2 && i < 3 * mesh.vertex_count; i++)
            assert_true(mesh.positions[i] >= (float)crop.low[i % 3] &&
                        mesh.positions[i] <= (float)crop.high[i % 3]);
        mb_mesh_free(&mesh);
    }
}

static void a_sphere_through_grid_points_has_its_volume(void **state) {
    const mb_ball ball = ball_at(0, 0, 0, 1.25); /* 5 cells, as from (3, 4, 0) */
    expect(mesh_of(state, plain(&ball, 1), (mb_mesh_desc){.cell = 0.25}), 1, sphere_volume(1.25),
           0.03);
    expect(mesh_of(state, plain(&ball, 1), (mb_mesh_desc){.cell = 0.025}), 1, sphere_volume(1.25),
           4e-4);
    exact endless = plain(&ball, 1);
    endless.field.kernel = MB_KERNEL_INVERSE_SQUARE;
    expect(mesh_of(state, endless, (mb_mesh_desc){.cell = 0.125}), 1, sphere_volume(1.25), 0.01);
}

static void a_ring_has_one_handle(void **state) {
    mb_ball balls[16];
    for (int i = 0; i < 16; i++)
        balls[i] = ball_at(3 * cos(i * MB_PI / 8), 3 * sin(i * MB_PI / 8), 0, 0.6);
    mb_mesh mesh = mesh_of(state, plain(balls, 16), (mb_mesh_desc){.cell = 0.2});
    assert_int_equal(mesh.piece_count, 1);
    assert_int_equal(mesh_genus(&mesh), 1);
    mb_mesh_free(&mesh);
}

static void slabs_give_the_mesh_of_one_piece(void **state) {
    mb_ball balls[40];
    scatter(7, balls, MB_LENGTH(balls));
    mb_scene *scene = make_scene(state, balls, MB_LENGTH(balls), NULL);
    const mb_mesh_desc desc = {.cell = 0.06};
    mb_mesh whole, slabs;
    assert_ok(mb_scene_mesh_in_slabs(scene, &desc, MB_MAX_TRIANGLES, &whole, &error));
    assert_ok(mb_scene_mesh_in_slabs(scene, &desc, 1, &slabs, &error));
    assert_true(whole.triangle_count > 50000);
    assert_same(&whole, &slabs);
    mb_mesh_free(&whole);
    mb_mesh_free(&slabs);
    mb_scene_destroy(scene);
}

static void far_balls_stay_round_and_cost_little(void **state) {
    const mb_ball balls[] = {ball_at(-1000, 0, 0, 1), ball_at(1000, 0, 0, 1)};
    const uint64_t before = mb_context_peak_memory(((test_device *)*state)->context);
    const exact shape = plain(balls, 2);
    mb_mesh mesh = mesh_of(state, shape, (mb_mesh_desc){.cell = 0.05});
    for (size_t v = 0; v < mesh.vertex_count; v++) {
        const float *p = &mesh.positions[3 * v];
        assert_near(hypot(fabs((double)p[0]) - 1000, hypotf(p[1], p[2])), 1, 2e-3);
    }
    expect(mesh, 2, 2 * sphere_volume(1), 2e-3);
    assert_true(mb_context_peak_memory(((test_device *)*state)->context) <=
                MB_MAX(before, 6 << 20));
}

static void far_from_the_origin_the_mesh_is_the_same(void **state) {
    mb_ball balls[] = {ball_at(0.25, 1, 0, 1), ball_at(1.5, 2, 0.5, 0.7)};
    mb_mesh near = mesh_of(state, plain(balls, 2), (mb_mesh_desc){.cell = 0.13});
    for (int i = 0; i < 2; i++) {
        balls[i].position[0] += 500000;
        balls[i].position[1] += 5400000;
    }
    mb_mesh far = mesh_of(state, plain(balls, 2), (mb_mesh_desc){.cell = 0.13});
    assert_same(&near, &far);
    assert_true(near.origin[1] == 0 && far.origin[0] == 500000 && far.origin[1] == 5400000);
    mb_mesh_free(&near);
    mb_mesh_free(&far);
}

static void carving_leaves_a_cavity_that_faces_inward(void **state) {
    mb_ball balls[] = {ball_at(0, 0, 0, 2), ball_at(0, 0, 0, 0.5)};
    balls[1].weight = -8;
    expect(mesh_of(state, plain(balls, 2), (mb_mesh_desc){.cell = 0.05}), 2,
           sphere_volume(2) - sphere_volume(1.02), 3e-3);
    expect(mesh_of(state, plain(&balls[1], 1), (mb_mesh_desc){.cell = 0.05}), 0, 0, 0);
    expect(mesh_of(state, plain(NULL, 0), (mb_mesh_desc){.cell = 0.05}), 0, 0, 0);
}

static void small_droplets_can_be_dropped(void **state) {
    const mb_ball balls[] = {ball_at(-4, 0, 0, 0.3), ball_at(0, 0, 0, 1), ball_at(0, 0, 4, 0.3)};
    expect(mesh_of(state, plain(balls, 3), (mb_mesh_desc){.cell = 0.1, .min_volume = 0.1}), 3,
           sphere_volume(1) + 2 * sphere_volume(0.3), 0.02);
    expect(mesh_of(state, plain(balls, 3), (mb_mesh_desc){.cell = 0.1, .min_volume = 0.12}), 1,
           sphere_volume(1), 0.01);
}

enum { LATTICE = 14, LATTICE_BALLS = LATTICE * LATTICE * LATTICE };

static const mb_ball *lattice(double jitter) {
    static mb_ball balls[LATTICE_BALLS];
    uint64_t seed = 3;
    for (int i = 0; i < LATTICE_BALLS; i++) {
        balls[i] = ball_at(0, 0, 0, 0.5);
        for (int axis = 0, rest = i; axis < 3; axis++, rest /= LATTICE)
            balls[i].position[axis] = rest % LATTICE + random_between(&seed, -jitter, jitter);
    }
    return balls;
}

static void a_packed_fluid_is_solid_and_crops_to_a_box(void **state) {
    const exact shape = plain(lattice(0), LATTICE_BALLS);
    expect(mesh_of(state, shape, (mb_mesh_desc){.cell = 0.25}), 1, pow(LATTICE, 3), 0.06);
    const mb_box crop = {{1.1, 2, 3.37}, {9.9, 4, 3.4}};
    expect(mesh_of(state, shape, (mb_mesh_desc){0.25, .crop = &crop}), 1, 8.8 * 2 * 0.03, 1e-4);
}

/* How many blocks of the last batch the sieve left to be summed. */
static int unsettled_blocks(mb_mesher *mesher) {
    assert_int_equal(mb_mesher_find_signs(mesher), MB_OK);
    return *(const int *)mesher->transfer.mapped;
}

/* Of the particles' own size and of a larger one, each deep enough for the sieve to pass over. */
static void a_few_carving_balls_leave_the_sieve_its_use(void **state) {
    enum { SIDE = 28, COUNT = SIDE * SIDE * SIDE };
    static mb_ball balls[COUNT + 2];
    for (int i = 0; i < COUNT; i++) {
        balls[i] = ball_at(0, 0, 0, 1);
        for (int axis = 0, rest = i; axis < 3; axis++, rest /= SIDE)
            balls[i].position[axis] = rest % SIDE;
    }
    balls[COUNT] = ball_at(7.2, 7.4, 7.1, 1);
    balls[COUNT + 1] = ball_at(18.3, 18.1, 17.6, 2);
    balls[COUNT].weight = balls[COUNT + 1].weight = -20;
    int unsettled[2];
    for (size_t carvers = 0; carvers < 3; carvers += 2) {
        mb_scene *scene = make_scene(state, balls, COUNT + carvers, NULL);
        const mb_mesh_desc desc = {.cell = 0.5, .centres = &(mb_box){{0}, {0}}};
        mb_meshing job = mb_meshing_begin(scene, &(mb_mesher){.desc = &desc}, MB_KEEPS_NOTHING);
        assert_int_equal(mb_meshing_count(&job, desc.cell, 0), MB_OK);
        unsettled[carvers / 2] = unsettled_blocks(&job.mesher);
        mb_meshing_end(&job);
        mb_scene_destroy(scene);
    }
    assert_in_range(unsettled[1], unsettled[0], unsettled[0] + 600);
    const exact shape = plain(balls, COUNT + 2);
    mb_mesh mesh = mesh_of(state, shape, (mb_mesh_desc){.cell = 0.5});
    assert_int_equal(mesh.piece_count, 3);
    assert_on_surface(&mesh, &shape, 0.5);
    mb_mesh_free(&mesh);
}

static void densities_weigh_the_balls_as_splashsurf_does(void **state) {
    static mb_ball weighed[LATTICE_BALLS];
    const exact fluid = {mb_field_like(MB_LIKE_SPLASHSURF), lattice(0.2), LATTICE_BALLS};
    for (int i = 0; i < LATTICE_BALLS; i++) {
        double density = 0;
        for (int k = MB_MAX(i - 500, 0); k < MB_MIN(i + 500, LATTICE_BALLS); k++) {
            const double *p = fluid.balls[i].position, *q = fluid.balls[k].position;
            const double apart =
                sqrt((p[0] - q[0]) * (p[0] - q[0]) + (p[1] - q[1]) * (p[1] - q[1]) +
                     (p[2] - q[2]) * (p[2] - q[2]));
            density += reference_term(&fluid.field, apart, 0.5, 1);
        }
        weighed[i] = fluid.balls[i];
        weighed[i].weight = (float)(1 / density);
    }
    const exact shape = {fluid.field, weighed, LATTICE_BALLS};
    /* The finer grid serves the densities too, and the coarser does not. */
    for (int coarse = 0; coarse < 2; coarse++) {
        const double cell = coarse ? 1.1 : 0.375;
        mb_mesh mesh = mesh_of(state, fluid, (mb_mesh_desc){.cell = cell});
        assert_int_equal(mesh.piece_count, 1);
        assert_on_surface(&mesh, &shape, cell);
        mb_mesh_free(&mesh);
    }
}

static void crowded_balls_add_up(void **state) {
    enum { COUNT = 100000 };
    mb_ball *balls = test_malloc(COUNT * sizeof *balls);
    for (int i = 0; i < COUNT; i++) {
        balls[i] = ball_at(0.1, 0.2, 0.3, 10);
        balls[i].weight = 1.0F / COUNT;
    }
    const mb_ball one = ball_at(0.1, 0.2, 0.3, 10);
    const exact shape = plain(&one, 1);
    mb_mesh mesh = mesh_of(state, plain(balls, COUNT), (mb_mesh_desc){.cell = 11});
    assert_on_surface(&mesh, &shape, 11);
    mb_mesh_free(&mesh);
    test_free(balls);
}

static void thousands_of_endless_balls_all_count(void **state) {
    exact shape = plain(lattice(0.3), LATTICE_BALLS);
    shape.field.kernel = MB_KERNEL_INVERSE_SQUARE;
    mb_mesh mesh = mesh_of(state, shape, (mb_mesh_desc){.cell = 5});
    assert_on_surface(&mesh, &shape, 5);
    assert_int_equal(mesh.colors[0].blue, ((mb_color)MB_DEFAULT_COLOR).blue);
    mb_mesh_free(&mesh);
}

/* Distant groups give most of the sum: of either sign, off the slice, and outside the crop. */
static void far_endless_balls_count_in_groups(void **state) {
    static mb_ball balls[2000];
    scatter(21, balls, MB_LENGTH(balls));
    for (size_t i = 20; i < MB_LENGTH(balls); i++) {
        balls[i].radius *= 0.3F;
        for (int axis = 0; axis < 3; axis++) balls[i].position[axis] *= i % 2 ? 2 : 6;
    }
    exact shape = plain(balls, MB_LENGTH(balls));
    shape.field.kernel = MB_KERNEL_INVERSE_SQUARE;
    shape.field.threshold = 3;
    mb_mesh mesh = mesh_of(state, shape, (mb_mesh_desc){.cell = 0.2});
    assert_true(mesh.piece_count > 20);
    assert_on_surface(&mesh, &shape, 0.2);
    mb_mesh_free(&mesh);

    shape.field.threshold = 0.02; /* the surface is then a sphere far outside the balls */
    const mb_box crop = {{-3, -3, 0}, {3, 3, 99}};
    mesh = mesh_of(state, shape, (mb_mesh_desc){.cell = 0.05, .crop = &crop});
    double top[3] = {0};
    for (size_t v = 0; v < mesh.vertex_count; v++)
        if (mesh.positions[3 * v + 2] > top[2]) vertex_position(&mesh, v, top);
    assert_near(excess_at(&shape, top), 0, 1e-3 * shape.field.threshold);
    mb_mesh_free(&mesh);
}

/* The bounds of its groups must not spread over the space around it. */
static void a_slanted_endless_line_is_one_tube(void **state) {
    static mb_ball balls[3000];
    for (size_t i = 0; i < MB_LENGTH(balls); i++)
        balls[i] = ball_at(0.64 * (double)i, 0.4 * (double)i, 0.26 * (double)i, 0.35);
    exact shape = plain(balls, MB_LENGTH(balls));
    shape.field.kernel = MB_KERNEL_INVERSE_SQUARE;
    mb_mesh mesh = mesh_of(state, shape, (mb_mesh_desc){.cell = 0.3});
    assert_int_equal(mesh.piece_count, 1);
    assert_on_surface(&mesh, &shape, 0.3);
    mb_mesh_free(&mesh);
}

/* If each counted as the largest, the grid would be too wide. */
static void endless_dust_leaves_a_fine_grid_possible(void **state) {
    static mb_ball balls[3000];
    for (size_t i = 0; i < MB_LENGTH(balls); i++) balls[i] = ball_at(0, 0, 0, i ? 1e-6 : 1);
    exact shape = plain(balls, MB_LENGTH(balls));
    shape.field.kernel = MB_KERNEL_INVERSE_SQUARE;
    const mb_box crop = {{0, 0, 0.999}, {0.001, 0.001, 1.001}};
    expect(mesh_of(state, shape, (mb_mesh_desc){4e-5, .crop = &crop}), 1, 1e-9, 0.05);
}

static void a_budget_makes_the_cell_larger(void **state) {
    const mb_ball ball = ball_at(0.013, 0.027, 0.031, 1);
    const exact shape = plain(&ball, 1);
    const double cells[] = {0.1, 0.05, 1e-7}; /* it fits; it is counted; it is estimated */
    for (size_t i = 0; i < MB_LENGTH(cells); i++) {
        mb_mesh mesh = mesh_of(state, shape, (mb_mesh_desc){cells[i], .triangle_budget = 5000});
        assert_in_range(mesh.triangle_count, 3000, 5000);
        assert_true(i == 0 ? mesh.cell == cells[i] : mesh.cell > cells[i]);
        assert_nothing_missed(&mesh, &shape, mesh.cell);
        expect(mesh, 1, sphere_volume(1), 0.01);
    }
}

/* Most lie between the grid's points, and some of those on the surface of the large one. */
static void balls_smaller_than_a_cell_still_count(void **state) {
    mb_ball balls[400];
    scatter(31, balls, MB_LENGTH(balls));
    for (size_t i = 0; i < MB_LENGTH(balls); i++) {
        balls[i].radius = i ? 0.012F : 1.1F;
        balls[i].weight = i ? 30 : 1;
        balls[i].offset = 0;
    }
    const exact shape = plain(balls, MB_LENGTH(balls));
    mb_mesh mesh = mesh_of(state, shape, (mb_mesh_desc){.cell = 0.11});
    assert_true(mesh.piece_count > 200);
    assert_on_surface(&mesh, &shape, 0.11);
    mb_mesh_free(&mesh);
    mesh = grid_mesh_of(state, shape, 0.11);
    assert_nothing_missed(&mesh, &shape, 0.11);
    mb_mesh_free(&mesh);
}

/* Enough for many threads, with pieces that span their ranges. */
static void long_pieces_are_counted_once(void **state) {
    static mb_ball balls[2020];
    for (int i = 0; i < 2000; i++) balls[i] = ball_at(5 * (i % 20), 0, (i - i % 20) / 40.0, 0.5);
    for (int i = 0; i < 20; i++) balls[2000 + i] = ball_at(5 * i, 5, 2.5 * i, 0.5);
    const exact shape = plain(balls, MB_LENGTH(balls));
    mb_mesh one = mesh_of(state, plain(balls + 2000, 1), (mb_mesh_desc){.cell = 0.125});
    mb_mesh all = mesh_of(state, shape, (mb_mesh_desc){.cell = 0.125});
    assert_true(all.triangle_count > 500000);
    expect(mesh_of(state, shape, (mb_mesh_desc){.cell = 0.125, .min_volume = 1}), 20,
           all.volume - 20 * one.volume, 1e-6);
    assert_int_equal(all.piece_count, 40);
    mb_mesh_free(&one);
    mb_mesh_free(&all);
}

static void colors_blend_in_linear_light(void **state) {
    mb_ball balls[] = {ball_at(-1, 0, 0, 1), ball_at(1, 0, 0, 1)};
    balls[0].color = (mb_color){255, 0, 0, 255};
    balls[1].color = (mb_color){0, 0, 255, 255};
    const exact shape = plain(balls, 2), red = plain(balls, 1);
    mb_mesh mesh = mesh_of(state, shape, (mb_mesh_desc){.cell = 0.2});
    for (size_t v = 0; v < mesh.vertex_count; v++) {
        double point[3];
        vertex_position(&mesh, v, point);
        const double share = (excess_at(&red, point) + 1) / (excess_at(&shape, point) + 1);
        assert_near(mb_linear_from_srgb(mesh.colors[v].red / 255.0), share, 0.01);
        assert_near(mb_linear_from_srgb(mesh.colors[v].blue / 255.0), 1 - share, 0.01);
    }
    mb_mesh_free(&mesh);
}

static bool cancel_half_way(void *user, double fraction) {
    assert_true(fraction >= *(double *)user && fraction <= 1);
    *(double *)user = fraction;
    return fraction < 0.5;
}

static void bad_requests_are_refused(void **state) {
    const mb_ball ball = ball_at(0, 0, 0, 1);
    mb_scene *scene = make_scene(state, &ball, 1, NULL);
    const mb_box flat = {{0, 0, 0}, {1, 0, 1}};
    double fraction = 0;
    const struct {
        mb_mesh_desc desc;
        mb_status status;
        const char *words;
    } cases[] = {{{.cell = 0}, MB_ERROR_ARGUMENT, "cell"},
                 {{.cell = NAN}, MB_ERROR_ARGUMENT, "cell"},
                 {{.cell = 1, .crop = &flat}, MB_ERROR_ARGUMENT, "along y"},
                 {{.cell = 1, .min_volume = -1}, MB_ERROR_ARGUMENT, "volume"},
                 {{.cell = 1e-4}, MB_ERROR_LIMIT, "a cell of 0.0005"},
                 {{.cell = 1e-12}, MB_ERROR_LIMIT, "a cell of 0.0005"},
                 {{.cell = 0.1, .progress = cancel_half_way, .user = &fraction},
                  MB_ERROR_CANCELLED,
                  "cancel"}};
    for (size_t i = 0; i < MB_LENGTH(cases); i++) {
        mb_mesh mesh;
        mb_error error;
        assert_int_equal(mb_scene_mesh(scene, &cases[i].desc, &mesh, &error), cases[i].status);
        if (!strstr(error.message, cases[i].words)) fail_msg("%s", error.message);
        assert_null(mesh.positions);
    }
    mb_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {device_test(far_balls_stay_round_and_cost_little),
                                       device_test(every_kernel_gives_the_exact_surface),
                                       device_test(any_cell_and_crop_give_a_closed_mesh),
                                       device_test(a_sphere_through_grid_points_has_its_volume),
                                       device_test(a_foam_keeps_every_bubble),
                                       device_test(a_spline_ball_is_round_at_any_reach),
                                       device_test(a_ring_has_one_handle),
                                       device_test(slabs_give_the_mesh_of_one_piece),
                                       device_test(far_from_the_origin_the_mesh_is_the_same),
                                       device_test(carving_leaves_a_cavity_that_faces_inward),
                                       device_test(small_droplets_can_be_dropped),
                                       device_test(a_packed_fluid_is_solid_and_crops_to_a_box),
                                       device_test(a_few_carving_balls_leave_the_sieve_its_use),
                                       device_test(densities_weigh_the_balls_as_splashsurf_does),
                                       device_test(crowded_balls_add_up),
                                       device_test(thousands_of_endless_balls_all_count),
                                       device_test(far_endless_balls_count_in_groups),
                                       device_test(a_slanted_endless_line_is_one_tube),
                                       device_test(endless_dust_leaves_a_fine_grid_possible),
                                       device_test(a_budget_makes_the_cell_larger),
                                       device_test(balls_smaller_than_a_cell_still_count),
                                       device_test(long_pieces_are_counted_once),
                                       device_test(colors_blend_in_linear_light),
                                       device_test(bad_requests_are_refused)};
    return run_device_tests(tests);
}
