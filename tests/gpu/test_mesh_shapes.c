/* Meshes of shapes, against the oracle and closed forms. */
#include "core/arrays.h"
#include "core/numbers.h"
#include "gpu/meshing.h"

enum { MOST = 400 };

typedef struct model {
    mb_field field;
    size_t count;
    mb_ball balls[MOST];
    mb_shape shapes[MOST];
    uint8_t groups[MOST];
} model;

static mb_ball_arrays arrays_of(const model *all) {
    mb_ball_arrays arrays = mb_arrays_of_balls(all->balls, all->count);
    arrays.shapes = all->shapes;
    arrays.shape_stride = sizeof *all->shapes;
    arrays.groups = all->groups;
    arrays.group_stride = sizeof *all->groups;
    return arrays;
}

static mb_scene *scene_of(void **state, const model *all) {
    mb_scene *scene = make_scene(state, NULL, 0, &all->field);
    const mb_ball_arrays arrays = arrays_of(all);
    assert_ok(mb_scene_set_arrays(scene, &arrays, &error));
    return scene;
}

/* A cell of 0 is the default. */
static mb_mesh mesh_model(void **state, const model *all, mb_mesh_desc desc) {
    const mb_ball_arrays arrays = arrays_of(all);
    if (desc.cell == 0) desc.cell = mb_mesh_cell_for_arrays(&all->field, &arrays);
    mb_scene *scene = scene_of(state, all);
    mb_mesh mesh;
    assert_ok(mb_scene_mesh(scene, &desc, &mesh, &error));
    mb_scene_destroy(scene);
    assert_closed_manifold(&mesh);
    return mesh;
}

static void add(model *all, mb_ball ball, mb_shape shape) {
    all->balls[all->count] = ball;
    all->shapes[all->count++] = shape;
}

/* Balls, capsules, slabs, boxes and ellipsoids, or only the last. */
static void add_random(model *all, uint64_t *seed, size_t count, double width, bool has_cores) {
    for (size_t i = 0; i < count; i++) {
        mb_ball ball = ball_at(0, 0, 0, random_between(seed, 0.4, 1));
        mb_shape shape = {{0}, {1, 1, 1}, {0}};
        for (size_t axis = 0; axis < 3; axis++) {
            ball.position[axis] = random_between(seed, -width / 2, width / 2);
            if (has_cores && axis < i % 4) shape.box[axis] = (float)random_between(seed, 0.2, 1.2);
            if (i % 3) shape.scale[axis] = (float)random_between(seed, 0.7, 1.5);
        }
        for (int part = 0; part < 4; part++)
            shape.rotation[part] = (float)random_between(seed, -1, 1);
        add(all, ball, shape);
    }
}

static double field_at(const model *all, int group, const double *point) {
    const reference_elements elements = {all->balls, all->shapes, all->groups, all->count};
    return reference_group_field(&all->field, &elements, group, point).value;
}

/* Above 0 within the group's solid. */
static double depth_at(const model *all, int group, const double *point) {
    return field_at(all, group, point) - all->field.threshold;
}

/* As assert_on_surface, for a run of vertices. Those on the crop box are passed over. */
static void assert_on_model(const mb_mesh *mesh, const model *all, const mb_box *crop) {
    size_t checked = 0, askew = 0;
    for (size_t v = 0; v < mesh->vertex_count; v += mesh->vertex_count / 400 + 1) {
        double point[3], steepness = 0, along = 0;
        vertex_position(mesh, v, point);
        if (crop && point[2] > crop->high[2] - mesh->cell / 100) continue;
        const double depth = depth_at(all, 0, point);
        for (size_t axis = 0; axis < 3; axis++) {
            double moved[3] = {point[0], point[1], point[2]};
            moved[axis] += mesh->cell * 1e-5;
            const double slope = (depth_at(all, 0, moved) - depth) * 1e5;
            steepness = hypot(steepness, slope);
            along -= slope * mesh->normals[3 * v + axis];
        }
        assert_near(depth, 0, 1e-3 * all->field.threshold + steepness / 300);
        askew += along < steepness * cos(3 * MB_PI / 180);
        checked++;
    }
    assert_true(checked > 20 && askew * 30 <= checked);
}

/* By the oracle, on a grid that the mesh does not share. */
static double counted_volume(const model *all, int group, double half_width) {
    enum { STEPS = 44 };
    const double step = 2 * half_width / STEPS;
    size_t inside = 0;
    for (int i = 0; i < STEPS * STEPS * STEPS; i++) {
        const int x = i % STEPS, y = i / STEPS % STEPS, z = i / STEPS / STEPS;
        const double point[3] = {(x + 0.3) * step - half_width, (y + 0.6) * step - half_width,
                                 (z + 0.4) * step - half_width};
        inside += depth_at(all, group, point) > 0;
    }
    return (double)inside * pow(step, 3);
}

static void lone_shapes_have_their_volumes(void **state) {
    const struct {
        mb_shape shape;
        double volume;
    } cases[] = {
        {{{2, 0, 0}, {0}, {3, 1, 2, 1}}, sphere_volume(1) + 4 * MB_PI},
        {{{1, 2, 0.5F}, {0}, {1, 2, 0, 1}}, sphere_volume(1) + 7 * MB_PI + 28 + 8},
        {{{0}, {3, 1, 0.5F}, {1, -1, 2, 3}}, 1.5 * sphere_volume(1)},
        {{{100, 0, 0}, {0}, {3, 1, 2, 1}}, sphere_volume(1) + 200 * MB_PI},
        {{{0}, {100, 1, 1}, {3, 1, 2, 1}}, 100 * sphere_volume(1)},
    };
    for (size_t i = 0; i < MB_LENGTH(cases); i++) {
        model all = {.field = mb_field_default()};
        add(&all, ball_at(1, 2, 3, 1), cases[i].shape);
        mb_mesh mesh = mesh_model(state, &all, (mb_mesh_desc){.min_volume = 0.01});
        assert_on_model(&mesh, &all, NULL);
        expect(mesh, 1, cases[i].volume, 0.01);
    }
}

static void a_thin_disc_is_whole(void **state) {
    model all = {.field = mb_field_default()};
    add(&all, ball_at(0, 0, 0, 1), (mb_shape){{0}, {100, 100, 1}, {3, 1, 2, 1}});
    const mb_box half = {{-200, -200, -200}, {200, 200, 0}};
    mb_mesh mesh = mesh_model(state, &all, (mb_mesh_desc){.crop = &half, .min_volume = 10});
    assert_on_model(&mesh, &all, &half);
    expect(mesh, 1, 5000 * sphere_volume(1), 0.01);
}

static void random_shapes_match_the_oracle(void **state) {
    const mb_kernel kernels[] = {MB_KERNEL_SEXTIC, MB_KERNEL_SPLINE, MB_KERNEL_GAUSSIAN};
    uint64_t seed = 14;
    for (size_t i = 0; i < 4; i++) {
        model all = {.field = i < 3 ? mb_field_default() : mb_field_like(MB_LIKE_BLENDER)};
        if (i < 3) all.field.kernel = kernels[i];
        add_random(&all, &seed, 24, 8, i != 1);
        for (size_t k = 0; k < all.count; k++)
            all.balls[k].weight = (i == 3 ? 2.F : 1.F) * (i != 1 && k % 7 == 3 ? -0.5F : 1);
        mb_mesh mesh = mesh_model(state, &all, (mb_mesh_desc){.cell = 0.08});
        assert_on_model(&mesh, &all, NULL);
        assert_near(mesh.volume, counted_volume(&all, 0, 7), 0.025 * mesh.volume);
        mb_mesh_free(&mesh);
    }
}

static void a_fluid_of_ellipsoids_is_one_body(void **state) {
    model all = {.field = mb_field_default()};
    all.field.kernel = MB_KERNEL_SPLINE;
    uint64_t seed = 15;
    add_random(&all, &seed, MOST, 5, false);
    mb_mesh mesh = mesh_model(state, &all, (mb_mesh_desc){.cell = 0.2});
    assert_on_model(&mesh, &all, NULL);
    assert_int_equal(mesh.piece_count, 1);
    mb_mesh_free(&mesh);
}

static void strays_and_specks_keep_their_shapes(void **state) {
    model all = {.field = mb_field_default()};
    const mb_shape capsule = {{2, 0, 0}, {0}, {3, 1, 2, 1}},
                   speck = {{0.1F, 0, 0}, {0}, {1, 1, 0, 2}};
    add(&all, ball_at(3e7, 0, 0, 1), capsule);
    for (int i = 0; i < 20; i++) add(&all, ball_at(0, 8.0 * i, 0, 1), capsule);
    for (int i = 0; i < 20; i++) add(&all, ball_at(6.03, 1.01 * i, 0.07, 0.02), speck);
    mb_mesh mesh = mesh_model(state, &all, (mb_mesh_desc){.cell = 0.2, .min_volume = 1});
    const double bodies = mesh.volume;
    expect(mesh, 21, 21 * (sphere_volume(1) + 4 * MB_PI), 0.02);
    mesh = mesh_model(state, &all, (mb_mesh_desc){.cell = 0.2});
    assert_int_equal(mesh.piece_count, 41);
    const double specks = 20 * (sphere_volume(0.02) + 0.2 * MB_PI * 0.02 * 0.02);
    assert_near(mesh.volume - bodies, specks, 0.15 * specks);
    mb_mesh_free(&mesh);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        device_test(lone_shapes_have_their_volumes),
        device_test(a_thin_disc_is_whole),
        device_test(random_shapes_match_the_oracle),
        device_test(a_fluid_of_ellipsoids_is_one_body),
        device_test(strays_and_specks_keep_their_shapes),
    };
    return run_device_tests(tests);
}
