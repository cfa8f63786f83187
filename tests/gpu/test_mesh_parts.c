/* What one grid cannot hold: strays far from the bulk, and balls smaller than a cell. */
#include "core/numbers.h"
#include "gpu/faults.h"
#include "gpu/meshing.h"

#include <stdlib.h>

enum { MOST_BALLS = 700 };

static double distance_between(const double *a, const double *b) {
    return hypot(a[0] - b[0], hypot(a[1] - b[1], a[2] - b[2]));
}

static mb_field field_of(int kind) {
    if (kind == MB_KERNEL_TABLE) return mb_field_like(MB_LIKE_SPLASHSURF);
    mb_field field = mb_field_default();
    field.kernel = (mb_kernel)kind;
    return field;
}

/* The oracle takes weights that have been divided by their densities. */
static exact weighed(exact shape) {
    static mb_ball balls[MOST_BALLS];
    if (shape.field.like != MB_LIKE_SPLASHSURF) return shape;
    for (size_t i = 0; i < shape.count; i++) {
        double density = 0;
        for (const mb_ball *other = shape.balls; other < shape.balls + shape.count; other++)
            density += reference_term(&shape.field,
                                      distance_between(shape.balls[i].position, other->position),
                                      other->radius, 1);
        balls[i] = shape.balls[i];
        balls[i].weight /= (float)density;
    }
    shape.balls = balls;
    return shape;
}

/* Whether a ray up from the point passes through this triangle: 1 leaving, -1 entering, or 0. */
static int crossing(const mb_mesh *mesh, const uint32_t *corners, const double *point) {
    double p[3][3], height = 0;
    int turns = 0;
    for (int k = 0; k < 3; k++) {
        vertex_position(mesh, corners[k], p[k]);
        for (int axis = 0; axis < 3; axis++) p[k][axis] -= point[axis];
    }
    for (int k = 0; k < 3; k++) {
        const double *a = p[(k + 1) % 3], *b = p[(k + 2) % 3], turn = a[0] * b[1] - a[1] * b[0];
        turns += (turn > 0) - (turn < 0);
        height += fabs(turn) * p[k][2];
    }
    return height > 0 ? turns / 3 : 0;
}

/* How many pieces hold a point just beside the ball's centre. */
static int pieces_at(const mb_mesh *mesh, const mb_ball *ball, double radius) {
    const double *centre = ball->position;
    const double point[3] = {centre[0] + 0.113 * radius, centre[1] + 0.071 * radius, centre[2]};
    int winding = 0;
    for (size_t i = 0; i < mesh->triangle_count; i++)
        winding += crossing(mesh, &mesh->indices[3 * i], point);
    return winding;
}

/* Those within `radius` of the centre have F within so many thresholds of the threshold. */
static void assert_vertices_near(const mb_mesh *mesh, exact shape, const double *centre,
                                 double radius, double tolerance) {
    size_t checked = 0;
    for (size_t v = 0; v < mesh->vertex_count; v++) {
        double point[3];
        vertex_position(mesh, v, point);
        if (distance_between(point, centre) > radius) continue;
        assert_near(excess_at(&shape, point), 0, tolerance * shape.field.threshold);
        checked++;
    }
    assert_true(checked >= 6);
}

/* Old programs read only the floats. */
static void assert_floats_closed(mb_mesh mesh) {
    mesh.precise_positions = NULL;
    mesh.origin[0] = mesh.origin[1] = mesh.origin[2] = 0;
    assert_closed_manifold(&mesh);
}

static void place_far(uint64_t *seed, mb_ball *ball, double least_digits, double most_digits) {
    const double distance = pow(10, random_between(seed, least_digits, most_digits));
    const int along = (int)random_between(seed, 0, 3);
    for (int axis = 0; axis < 3; axis++)
        ball->position[axis] +=
            distance * (axis == along ? 1 : random_between(seed, -1, 1)) * (along ? 1 : -1);
}

static void strays_change_nothing_near_the_bulk(void **state) {
    enum { BULK = 90 };
    for (uint64_t trial = 0; trial < 8; trial++) {
        uint64_t seed = trial + 40;
        mb_ball balls[BULK + 4];
        const double shift = trial % 3 ? 0 : 4649776;
        for (size_t i = 0; i < MB_LENGTH(balls); i++) {
            balls[i] = ball_at(shift, 0, 0, i < BULK ? random_between(&seed, 0.3, 0.6) : 0.9);
            for (int axis = 0; axis < 3; axis++)
                balls[i].position[axis] += random_between(&seed, -3, 3);
            if (i >= BULK) place_far(&seed, &balls[i], 3.5, 9);
            if (i % 7 == 3 && i < BULK && trial % 2 == 0) balls[i].weight = -0.5F;
        }
        static const int kinds[] = {MB_KERNEL_SEXTIC, MB_KERNEL_TABLE, MB_KERNEL_INVERSE_SQUARE,
                                    MB_KERNEL_SEXTIC};
        const exact all = {field_of(kinds[trial % 4]), balls, MB_LENGTH(balls)};
        const exact bulk = {all.field, balls, BULK};
        const double cell = mb_mesh_default_cell(&all.field, balls, BULK);
        assert_true(mb_mesh_default_cell(&all.field, balls, all.count) == cell);
        const mb_mesh_desc desc = {.cell = 2 * cell, .min_volume = trial % 2 ? 0.2 : 0};
        mb_mesh alone = mesh_of(state, bulk, desc), mesh = mesh_of(state, all, desc);
        assert_int_equal(mesh.piece_count, alone.piece_count + 4);
        assert_memory_equal(mesh.origin, alone.origin, sizeof mesh.origin);
        assert_floats_closed(mesh);
        for (size_t i = BULK; i < all.count; i++) {
            assert_vertices_near(&mesh, weighed(all), balls[i].position, 2, 1e-3);
            assert_int_equal(pieces_at(&mesh, &balls[i], 1), 1);
        }
        mb_mesh front = mesh;
        front.vertex_count = alone.vertex_count;
        front.triangle_count = alone.triangle_count;
        assert_same(&front, &alone);
        mb_mesh_free(&alone);
        mb_mesh_free(&mesh);
    }
}

/* So many go through patches. Some are pairs, and some are carved away. */
static void a_spray_of_strays_is_kept(void **state) {
    mb_ball balls[300];
    uint64_t seed = 5;
    for (size_t i = 0; i < MB_LENGTH(balls); i++) {
        balls[i] = ball_at(0, 0, 0.1, 1);
        place_far(&seed, &balls[i], 4, 12);
        if (i % 10 < 8) continue;
        balls[i] = balls[i - 2];
        balls[i].position[0] += i % 10 == 8 ? 1.5 : 0;
        balls[i].weight = i % 10 == 8 ? 1 : -2;
    }
    const exact shape = plain(balls, MB_LENGTH(balls));
    mb_mesh mesh = mesh_of(state, shape, (mb_mesh_desc){.cell = 0.4});
    assert_int_equal(mesh.piece_count, 210);
    assert_floats_closed(mesh);
    for (size_t i = 6; i < shape.count; i += 30)
        assert_vertices_near(&mesh, shape, balls[i].position, 4, 4e-3);
    mb_mesh_free(&mesh);
}

static void far_clusters_share_the_budget_and_the_crop(void **state) {
    mb_ball balls[60];
    for (int i = 0; i < 60; i++) balls[i] = ball_at(1e9 * (i % 3), 0.5 * (i - i % 3) / 3, 0, 1);
    const exact shape = plain(balls, MB_LENGTH(balls));
    mb_mesh mesh = mesh_of(state, shape, (mb_mesh_desc){0.02, .triangle_budget = 30000});
    assert_in_range(mesh.triangle_count, 15000, 30000);
    assert_on_surface(&mesh, &(exact){shape.field, balls, 60}, mesh.cell);
    const double volume = mesh.volume / 3;
    expect(mesh, 3, 3 * volume, 1e-9);
    const mb_box crop = {{1e8, -99, -99}, {2e9, 99, 99}};
    expect(mesh_of(state, shape, (mb_mesh_desc){0.2, .crop = &crop}), 2, 1.5 * volume, 0.02);
}

/* Far from the origin that a sequence's first frame gave. */
static void frames_share_a_grid_across_islands(void **state) {
    mb_ball balls[] = {ball_at(0, 0, 0, 1), ball_at(1, 0, 0, 1), ball_at(7e6, 0.3, 0, 1)};
    const mb_box centres = {{0, 0, 0}, {1, 0, 0}};
    const mb_mesh_desc desc = {.cell = 0.3, .centres = &centres};
    mb_mesh all = mesh_of(state, plain(balls, 3), desc);
    mb_mesh stray = mesh_of(state, plain(balls + 2, 1), desc);
    for (size_t v = 0; v < stray.vertex_count; v++) {
        double a[3], b[3];
        vertex_position(&stray, v, a);
        vertex_position(&all, all.vertex_count - stray.vertex_count + v, b);
        assert_near(distance_between(a, b), 0, 1e-5);
    }
    mb_mesh_free(&all);
    expect(stray, 1, sphere_volume(1), 0.06);
}

/* Large balls 12 apart, each with small ones around it, from `nearest` to 2.4 radii out. */
static size_t fill_with_moons(mb_ball *balls, uint64_t seed, double radius, double nearest) {
    size_t count = 0;
    for (int planet = 0; planet < 8; planet++) {
        const double x = 12 * planet + random_between(&seed, 0, 1);
        balls[count++] = ball_at(x, random_between(&seed, 0, 1), 0.2, 1);
        const mb_ball large = balls[count - 1];
        for (int moon = 0; moon < 6; moon++) {
            balls[count] = large;
            balls[count].radius = (float)radius;
            for (int axis = 0; axis < 3; axis++)
                balls[count].position[axis] +=
                    axis == moon % 3 ? random_between(&seed, nearest, 2.4) * (moon < 3 ? 1 : -1)
                                     : random_between(&seed, -0.2, 0.2);
            count++;
        }
    }
    return count;
}

static void assert_each_once(const mb_mesh *mesh, exact shape, double tolerance) {
    const exact oracle = weighed(shape);
    for (size_t i = 0; i < shape.count; i++) {
        const mb_ball *ball = &oracle.balls[i];
        const double radius = mb_field_visible_radius(&shape.field, ball->radius, ball->weight);
        assert_int_equal(pieces_at(mesh, ball, radius), 1);
        assert_vertices_near(mesh, oracle, ball->position, 2.4 * radius, tolerance);
    }
}

static void small_balls_are_kept_beside_large_ones(void **state) {
    static const struct {
        int kind;
        double radius, nearest;
    } cases[] = {{MB_KERNEL_SEXTIC, 0.1, 1.5},          {MB_KERNEL_SEXTIC, 0.001, 1.3},
                 {MB_KERNEL_SEXTIC, 0.25, 2},           {MB_KERNEL_INVERSE_SQUARE, 0.05, 1.6},
                 {MB_KERNEL_INVERSE_SQUARE, 1e-3, 1.4}, {MB_KERNEL_TABLE, 0.1, 2.2}};
    for (size_t i = 0; i < MB_LENGTH(cases); i++) {
        mb_ball balls[56];
        const exact shape = {field_of(cases[i].kind), balls,
                             fill_with_moons(balls, i, cases[i].radius, cases[i].nearest)};
        mb_mesh mesh = mesh_of(state, shape, (mb_mesh_desc){.cell = 0.5});
        assert_int_equal(mesh.piece_count, shape.count);
        assert_each_once(&mesh, shape, 2e-3);
        assert_floats_closed(mesh);
        mb_mesh_free(&mesh);
    }
}

/* The grid alone would join the first to the large ball, and put that ball's vertex on the second.
 */
static void drops_on_the_grid_stay_apart_from_their_neighbour(void **state) {
    const mb_ball balls[] = {ball_at(0.2, 0, 0, 1), ball_at(2, 0, 0, 0.1), ball_at(-1, 0, 0, 0.01),
                             ball_at(0, 1.5, 0, 0.08)};
    const exact shape = plain(balls, MB_LENGTH(balls));
    for (int i = 0; i < 2; i++) {
        mb_mesh mesh = mesh_of(state, shape, (mb_mesh_desc){.cell = i ? 0.6 : 1});
        assert_int_equal(mesh.piece_count, 4);
        assert_each_once(&mesh, shape, 2e-3);
        mb_mesh_free(&mesh);
    }
}

static void a_drop_in_a_cavity_never_overlaps_the_solid(void **state) {
    mb_ball balls[] = {ball_at(0, 0, 0, 5), ball_at(0.5, 0.5, 0.5, 0.2),
                       ball_at(0.5, 0.5, 0.5, 0.02)};
    balls[1].weight = -3;
    balls[2].weight = 8;
    for (int is_coarse = 0; is_coarse < 2; is_coarse++) {
        mb_mesh mesh =
            mesh_of(state, plain(balls, 3), (mb_mesh_desc){.cell = is_coarse ? 1 : 0.15});
        assert_int_equal(mesh.piece_count, is_coarse ? 1 : 3);
        assert_int_equal(pieces_at(&mesh, &balls[2], 0.02), 1);
        mb_mesh_free(&mesh);
    }
}

static void a_low_weight_makes_a_ball_small(void **state) {
    mb_ball balls[20];
    for (int i = 0; i < 20; i++) {
        balls[i] = ball_at(6.37 * i, 0.21 * i, 0.13, 1);
        balls[i].weight = i % 2 ? 0.6F : 1;
    }
    const exact shape = plain(balls, MB_LENGTH(balls));
    mb_mesh mesh = mesh_of(state, shape, (mb_mesh_desc){.cell = 0.5});
    assert_int_equal(mesh.piece_count, 20);
    assert_each_once(&mesh, shape, 1e-3);
    mb_mesh_free(&mesh);
}

/* Whether its balls touch or only merge, a clump has the pieces that a fine grid gives it. */
static void small_clumps_match_a_fine_grid(void **state) {
    mb_ball balls[120];
    uint64_t seed = 9;
    for (int i = 0; i < 120; i++) {
        const int clump = i / 6, member = i % 6;
        const double spread = clump % 2 ? 0.1 : 0.27, turn = member * MB_PI / 3;
        balls[i] = ball_at(5.3 * clump + spread * cos(turn), 0.37 * clump + spread * sin(turn),
                           random_between(&seed, 0, 0.02), 0.1);
        if (clump % 4 == 2) balls[i].radius = 0.07F; /* six apart */
        if (clump % 4 == 3) balls[i].weight = 0.4F;  /* none shows alone */
    }
    const exact shape = plain(balls, MB_LENGTH(balls));
    mb_mesh fine = mesh_of(state, shape, (mb_mesh_desc){.cell = 0.02});
    mb_mesh mesh = mesh_of(state, shape, (mb_mesh_desc){.cell = 1.1});
    assert_int_equal(fine.piece_count, 15 + 5 * 6);
    for (size_t i = 0; i < shape.count; i++) assert_int_equal(pieces_at(&mesh, &balls[i], 0.1), 1);
    expect(mesh, fine.piece_count, fine.volume, 0.12);
    mb_mesh_free(&fine);
}

static void a_block_of_thousands_fits_between_grid_points(void **state) {
    static mb_ball balls[4096];
    for (int i = 0; i < 4096; i++)
        balls[i] =
            ball_at(0.3 + 0.01 * (i & 15), 0.3 + 0.01 * (i >> 4 & 15), 0.01 * (i >> 8), 0.005);
    expect(mesh_of(state, plain(balls, 4096), (mb_mesh_desc){.cell = 1}), 1, pow(0.16, 3), 0.06);
}

static void drops_are_cropped_sifted_and_colored(void **state) {
    mb_ball balls[] = {ball_at(0.5, 0.5, 0.3, 0.1), ball_at(3.5, 0.5, 0.5, 0.1),
                       ball_at(6.5, 0.5, 0.1, 0.05), ball_at(9.5, 0.5, 0.35, 0.1)};
    balls[0].color = (mb_color){255, 0, 0, 255};
    const exact shape = plain(balls, MB_LENGTH(balls));
    const mb_box crop = {{-9, -9, -9}, {99, 9, 0.3}};
    mb_mesh mesh = mesh_of(state, shape, (mb_mesh_desc){1, .crop = &crop});
    for (size_t v = 0; v < mesh.vertex_count; v++) {
        assert_true(mesh.positions[3 * v + 2] <= 0.3F + 1e-6F);
        assert_int_equal(mesh.colors[v].red == 255, mesh.positions[3 * v] < 1);
    }
    expect(mesh, 3, sphere_volume(0.1) * (0.5 + 0.125 + 0.15625), 0.17);
    expect(mesh_of(state, shape, (mb_mesh_desc){1, .min_volume = 1e-3}), 3, 3 * sphere_volume(0.1),
           0.15);
}

static void a_budget_drops_no_ball(void **state) {
    static mb_ball balls[512];
    for (int i = 0; i < 512; i++)
        balls[i] = ball_at(3.3 * (i & 7), 3.3 * (i >> 3 & 7), 3.3 * (i >> 6), i ? 0.2 : 1);
    for (size_t budget = 6000; budget < 20000; budget *= 3) {
        mb_mesh mesh = mesh_of(state, plain(balls, 512),
                               (mb_mesh_desc){.cell = 0.05, .triangle_budget = budget});
        assert_int_equal(mesh.piece_count, 512);
        assert_true(mesh.triangle_count <= budget);
        mb_mesh_free(&mesh);
    }
}

/* The scene has islands of both kinds, and a drop that the grid must avoid. */
static void each_host_allocation_may_fail(void **state) {
    mb_ball balls[20] = {ball_at(0.2, 0, 0, 1), ball_at(2, 0, 0, 0.1), ball_at(1e6, 90, 0, 1)};
    for (int i = 3; i < 20; i++) balls[i] = ball_at(1e6 * (i - 2), 0, 0, 1);
    mb_scene *scene = make_scene(state, balls, MB_LENGTH(balls), NULL);
    const mb_mesh_desc desc = {.cell = 1};
    mb_mesh mesh;
    assert_ok(mb_scene_mesh(scene, &desc, &mesh, &error));
    const double volume = mesh.volume;
    mb_mesh_free(&mesh);
    int index = 0;
    for (bool has_failed = true; has_failed; index++) {
        fail_call(CALL_HOST_MEMORY, index);
        const mb_status status = mb_scene_mesh(scene, &desc, &mesh, NULL);
        has_failed = has_failed_a_call();
        fail_call(CALL_HOST_MEMORY, -1);
        assert_true(status == MB_OK || (has_failed && status == MB_ERROR_MEMORY));
        expect(mesh, status == MB_OK ? 20 : 0, status == MB_OK ? volume : 0, 0);
    }
    assert_true(index > 50);
    mb_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        device_test(strays_change_nothing_near_the_bulk),
        device_test(a_spray_of_strays_is_kept),
        device_test(far_clusters_share_the_budget_and_the_crop),
        device_test(frames_share_a_grid_across_islands),
        device_test(small_balls_are_kept_beside_large_ones),
        device_test(drops_on_the_grid_stay_apart_from_their_neighbour),
        device_test(a_drop_in_a_cavity_never_overlaps_the_solid),
        device_test(a_low_weight_makes_a_ball_small),
        device_test(small_clumps_match_a_fine_grid),
        device_test(a_block_of_thousands_fits_between_grid_points),
        device_test(drops_are_cropped_sifted_and_colored),
        device_test(each_host_allocation_may_fail),
        device_test(a_budget_drops_no_ball)};
    return run_device_tests(tests);
}
