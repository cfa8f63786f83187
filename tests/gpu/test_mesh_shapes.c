/* Meshes of shapes and groups, with attributes and in every frame, against the oracle and closed
 * forms. */
#include "core/arrays.h"
#include "core/numbers.h"
#include "geom/pieces.h"
#include "gpu/faults.h"
#include "gpu/host.h"
#include "gpu/meshing.h"

#include <stdlib.h>
#include <string.h>

enum { MOST = 400 };

typedef struct model {
    mb_field field;
    size_t count;
    int rivals; /* the groups that end at each other */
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
    double level = all->field.threshold;
    for (int rival = 0; rival < all->rivals; rival++)
        if (rival != group) level = fmax(level, field_at(all, rival, point));
    return field_at(all, group, point) - level;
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
        mb_mesh mesh = mesh_model(state, &all, (mb_mesh_desc){0});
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

/* It shares the mesh's vertices, and its indices are the caller's to free. */
static mb_mesh group_of(const mb_mesh *mesh, size_t index) {
    const mb_mesh_group *group = &mesh->groups[index];
    mb_mesh part = {group->vertex_count,
                    group->triangle_count,
                    &mesh->positions[3 * group->first_vertex],
                    &mesh->normals[3 * group->first_vertex],
                    &mesh->colors[group->first_vertex],
                    malloc(3 * group->triangle_count * sizeof(uint32_t) + 1),
                    .cell = mesh->cell};
    for (size_t i = 0; i < 3 * part.triangle_count; i++) {
        part.indices[i] =
            mesh->indices[3 * group->first_triangle + i] - (uint32_t)group->first_vertex;
        assert_true(part.indices[i] < part.vertex_count);
    }
    assert_closed_manifold(&part);
    assert_ok(mb_mesh_sift(&part, 0, &error));
    return part;
}

static void expect_group(const mb_mesh *mesh, size_t index, size_t pieces, double volume) {
    const mb_mesh part = group_of(mesh, index);
    assert_int_equal(part.piece_count, pieces);
    assert_near(part.volume, volume, 0.015 * volume);
    free(part.indices);
}

static void add_to_group(model *all, mb_ball ball, uint8_t group) {
    all->groups[all->count] = group;
    add(all, ball, (mb_shape){{0}, {0}, {0}});
}

static void overlapping_groups_end_at_their_wall(void **state) {
    model all = {.field = mb_field_default()};
    add_to_group(&all, ball_at(-0.51, 0, 0, 1), 0);
    add_to_group(&all, ball_at(0.49, 0, 0, 1), 2);
    add_to_group(&all, ball_at(0.49, 0, 0, 1), 3); /* it ties with an earlier group */
    add_to_group(&all, ball_at(0, 5, 0, 0.01), 2);
    add_to_group(&all, ball_at(0, -1e7, 0, 1), 3);
    const double cut = sphere_volume(1) - MB_PI * 0.25 * 2.5 / 3;
    for (int sifts = 0; sifts < 2; sifts++) {
        mb_mesh mesh =
            mesh_model(state, &all, (mb_mesh_desc){.cell = 0.05, .min_volume = sifts * 0.1});
        assert_int_equal(mesh.group_count, 4);
        expect_group(&mesh, 0, 1, cut);
        expect_group(&mesh, 1, 0, 0);
        expect_group(&mesh, 2, sifts ? 1 : 2, cut);
        assert_near(mesh.volume, 2 * cut + sphere_volume(1), 0.1);
        mb_mesh_free(&mesh);
    }
}

static void a_strong_small_group_hollows_a_large_one(void **state) {
    model all = {.field = mb_field_default(), .rivals = 2};
    add_to_group(&all, ball_at(0, 0, 0, 4), 0);
    add_to_group(&all, ball_at(0.3, 0, 0.1, 0.4), 1);
    all.balls[1].weight = 10;
    mb_mesh mesh = mesh_model(state, &all, (mb_mesh_desc){.cell = 0.08});
    const mb_mesh inner = group_of(&mesh, 1);
    assert_true(inner.volume > 0.2);
    expect_group(&mesh, 0, 2, sphere_volume(4) - inner.volume);
    assert_near(mesh.volume, sphere_volume(4), 0.1);
    free(inner.indices);
    mb_mesh_free(&mesh);
}

static void assert_three_groups_match(void **state, model *all) {
    all->rivals = 3;
    for (size_t i = 0; i < all->count; i++) all->groups[i] = (uint8_t)(i / 2 % 3);
    all->balls[5].weight = -0.5F;
    mb_mesh mesh = mesh_model(state, all, (mb_mesh_desc){.cell = 0.08});
    for (int group = 0; group < 3; group++) {
        const mb_mesh part = group_of(&mesh, (size_t)group);
        assert_near(part.volume, counted_volume(all, group, 6), 0.04 * part.volume);
        size_t checked = 0, astray = 0;
        for (size_t v = 0; v < part.vertex_count; v += 23, checked++) {
            double point[3];
            vertex_position(&part, v, point);
            astray += fabs(depth_at(all, group, point)) > 3e-3 * all->field.threshold;
        }
        assert_true(checked > 100 && astray == 0);
        free(part.indices);
    }
    mb_mesh_free(&mesh);
}

static void random_groups_match_the_oracle(void **state) {
    model all = {.field = mb_field_default()};
    uint64_t seed = 16;
    add_random(&all, &seed, 18, 6, true);
    assert_three_groups_match(state, &all);
}

static void groups_without_a_reach_end_at_their_walls(void **state) {
    model all = {.field = mb_field_default()};
    all.field.kernel = MB_KERNEL_INVERSE_SQUARE;
    uint64_t seed = 16;
    add_random(&all, &seed, 18, 6, false);
    memset(all.shapes, 0, sizeof all.shapes);
    assert_three_groups_match(state, &all);
}

/* So many islands would be meshed as patches, which know one group alone. */
static void stray_groups_end_at_their_walls(void **state) {
    model all = {.field = mb_field_default()};
    for (int i = 0; i < 15; i++) add_to_group(&all, ball_at(1e6 * (i + 1), 0, 0, 1), 2);
    for (uint8_t i = 0; i < 4; i++)
        add_to_group(&all, ball_at(i % 2 - 0.51, i < 2 ? 0 : 1e6, 0, 1), i % 2);
    mb_mesh mesh = mesh_model(state, &all, (mb_mesh_desc){.cell = 0.1});
    assert_near(mesh.volume, 19 * sphere_volume(1) - MB_PI * 2.5 / 3, 0.8);
    mb_mesh_free(&mesh);
}

static void groups_without_a_reach_are_each_alone(void **state) {
    model all = {.field = mb_field_default()};
    all.field.kernel = MB_KERNEL_INVERSE_SQUARE;
    add_to_group(&all, ball_at(0, 0, 0, 1), 0);
    add_to_group(&all, ball_at(2.2, 0, 0, 1), 1);
    mb_mesh mesh = mesh_model(state, &all, (mb_mesh_desc){.cell = 0.08});
    for (size_t i = 0; i < 2; i++) expect_group(&mesh, i, 1, sphere_volume(1));
    mb_mesh_free(&mesh);
}

static void groups_share_a_budget_and_a_cell(void **state) {
    model all = {.field = mb_field_default()};
    for (uint8_t i = 0; i < 3; i++) add_to_group(&all, ball_at(9 * i, 0, 0, 1 + i), i);
    mb_mesh mesh = mesh_model(state, &all, (mb_mesh_desc){.cell = 0.1, .triangle_budget = 20000});
    assert_in_range(mesh.triangle_count, 8000, 20000);
    mb_mesh again = mesh_model(state, &all, (mb_mesh_desc){.cell = mesh.cell});
    assert_same(&mesh, &again);
    mb_mesh_free(&mesh);
    mb_mesh_free(&again);
}

static double weighted_mean(const model *all, const double (*values)[5], size_t k, size_t group,
                            const double *point) {
    double sum = 0, weights = 0;
    for (size_t i = 0; i < all->count; i++) {
        const reference_elements one = {&all->balls[i], &all->shapes[i], NULL, 1};
        const double term = reference_group_field(&all->field, &one, 0, point).value;
        if (all->groups[i] != group || term <= 0 || isnan(values[i][k])) continue;
        sum += term * values[i][k];
        weights += term;
    }
    return weights > 0 ? sum / weights : 0;
}

static void assert_carries_means(void **state, const model *all, uint64_t *seed) {
    double values[MOST][5] = {0};
    for (size_t i = 0; i < 5 * all->count; i++) values[i / 5][i % 5] = random_between(seed, -1, 1);
    values[0][4] = NAN;
    const mb_ball_attribute attributes[] = {
        {"velocity", 3, {values, sizeof *values, MB_FLOAT64}, all->count},
        {"pair", 2, {&values[0][3], sizeof *values, MB_FLOAT64}, all->count}};
    mb_mesh mesh = mesh_model(
        state, all, (mb_mesh_desc){.cell = 0.2, .attributes = attributes, .attribute_count = 2});
    assert_true(mesh.attribute_width == 5 && mesh.attributes[1].offset == 3);
    for (size_t g = 0; g < mesh.group_count; g++) {
        for (size_t i = 0; i < mesh.groups[g].vertex_count; i += 17) {
            const size_t v = mesh.groups[g].first_vertex + i;
            double point[3];
            vertex_position(&mesh, v, point);
            for (size_t k = 0; k < 5; k++)
                assert_near(mesh.attribute_values[5 * v + k],
                            weighted_mean(all, (const double(*)[5])values, k, g, point), 2e-3);
        }
    }
    mb_mesh_free(&mesh);
}

static void attributes_are_means_weighted_by_the_terms(void **state) {
    model all = {.field = mb_field_default()};
    uint64_t seed = 17;
    add_to_group(&all, ball_at(1e7, 0, 0, 1), 1);
    add_to_group(&all, ball_at(1e7, 1, 0, 1), 1);
    add_random(&all, &seed, 12, 5, true);
    for (size_t i = 2; i < all.count; i++) all.groups[i] = i % 2;
    all.balls[5].weight = -0.5F;
    add_to_group(&all, ball_at(0, 9, 0, 0.05), 0);
    add_to_group(&all, ball_at(0, 9.08, 0, 0.05), 0);
    assert_carries_means(state, &all, &seed);
    all = (model){.field = all.field};
    all.field.kernel = MB_KERNEL_INVERSE_SQUARE;
    for (int i = 0; i < 4; i++) add_to_group(&all, ball_at(3 * i * i, 0, 0, 1), 0);
    assert_carries_means(state, &all, &seed);
}

/* Most of a vertex's sum comes from balls that are taken in groups. */
static void attributes_without_a_reach_count_the_far_balls(void **state) {
    model all = {.field = mb_field_default()};
    all.field.kernel = MB_KERNEL_INVERSE_SQUARE;
    uint64_t seed = 18;
    for (size_t i = 0; i < MOST; i++) {
        mb_ball ball = ball_at(0, 0, 0, 0.3);
        for (int axis = 0; axis < 3; axis++) ball.position[axis] = random_between(&seed, -10, 10);
        ball.weight = i % 9 == 4 ? -0.5F : 1;
        add_to_group(&all, ball, i % 4 == 3);
    }
    assert_carries_means(state, &all, &seed);
}

/* More of them overlap than one dispatch may visit. */
static void crowds_of_groups_take_several_rounds(void **state) {
    enum { CROWD = 18000 };
    static mb_ball balls[CROWD];
    static uint8_t groups[CROWD];
    for (size_t i = 0; i < CROWD; i++) {
        groups[i] = i % 2;
        balls[i] = ball_at(groups[i] - 0.51, 0.02, 0.03, 1);
        balls[i].weight = 2.F / CROWD;
    }
    mb_ball_arrays arrays = mb_arrays_of_balls(balls, CROWD);
    arrays.groups = groups;
    arrays.group_stride = 1;
    arrays.shapes = &(mb_shape){.box = {0, 0.1F, 0}};
    const mb_ball_attribute x = {"x", 1, arrays.positions, CROWD};
    const mb_field field = mb_field_default();
    mb_scene *scene = make_scene(state, NULL, 0, &field);
    assert_ok(mb_scene_set_arrays(scene, &arrays, &error));
    mb_mesh mesh;
    assert_ok(mb_scene_mesh(scene,
                            &(mb_mesh_desc){.cell = 0.4, .attributes = &x, .attribute_count = 1},
                            &mesh, &error));
    mb_scene_destroy(scene);
    model pair = {.field = field};
    for (uint8_t group = 0; group < 2; group++) {
        add_to_group(&pair, ball_at(group - 0.51, 0.02, 0.03, 1), group);
        pair.shapes[group] = *arrays.shapes;
    }
    mb_mesh expected = mesh_model(state, &pair, (mb_mesh_desc){.cell = 0.4});
    assert_int_equal(mesh.vertex_count, expected.vertex_count);
    for (size_t i = 0; i < 3 * mesh.vertex_count; i++) {
        assert_near(mesh.positions[i], expected.positions[i], 1e-3);
        assert_near(mesh.attribute_values[i / 3], (i / 3 >= mesh.groups[1].first_vertex) - 0.51,
                    1e-3);
    }
    mb_mesh_free(&mesh);
    mb_mesh_free(&expected);
}

static void a_hosts_buffer_has_shapes_and_groups(void **state) {
    const mb_host *host = &((test_device *)*state)->host;
    const struct {
        mb_device_ball ball;
        mb_device_shape shape;
    } elements[] = {
        {{.radius = 1, .weight = 1}, {.box = {2}, .rotation = {3, 1, 2, 1}}},
        {{.radius = 1, .weight = 1}, {.scale = {NAN, 1, 1}}},
        {{.position = {7}, .radius = 1, .weight = 1, .group = 1}, {.scale = {2, 1, 1}}}};
    const host_buffer buffer = host_buffer_create(host, sizeof elements);
    memcpy(buffer.mapped, elements, sizeof elements);
    const mb_ball_buffer balls = {.buffer = buffer.handle,
                                  .stride = sizeof *elements,
                                  .count = 3,
                                  .capacity = 3,
                                  .bounds = {{0}, {7}},
                                  .min_radius = 1,
                                  .max_radius = 3,
                                  .group_count = 2,
                                  .has_shapes = true};
    const mb_field field = mb_field_default();
    mb_scene *scene = make_scene(state, NULL, 0, &field);
    mb_mesh mesh;
    assert_ok(mb_scene_use_buffer(scene, &balls, &error));
    assert_ok(mb_scene_mesh(scene, &(mb_mesh_desc){.cell = 0.1}, &mesh, &error));
    expect_group(&mesh, 0, 1, sphere_volume(1) + 4 * MB_PI);
    expect_group(&mesh, 1, 1, 2 * sphere_volume(1));
    mb_mesh_free(&mesh);
    mb_scene_destroy(scene);
    host_buffer_destroy(host, &buffer);
}

/* Each has a density of 1 in its own group, and so the size of a lone one. */
static void densities_take_shapes_and_keep_to_groups(void **state) {
    model all = {.field = mb_field_like(MB_LIKE_SPLASHSURF)};
    const mb_shape oval = {{0}, {4, 1, 1}, {0}};
    add(&all, ball_at(0, 0, 0, 1), oval);
    mb_mesh lone = mesh_model(state, &all, (mb_mesh_desc){.cell = 0.2});
    add(&all, ball_at(0, 4.5, 0, 1), oval); /* within reach of the first's bounding ball alone */
    add(&all, ball_at(0, 0, 3, 1), oval);
    all.groups[2] = 1;
    mb_mesh mesh = mesh_model(state, &all, (mb_mesh_desc){.cell = 0.2});
    const mb_mesh other = group_of(&mesh, 1);
    assert_near(other.volume, lone.volume, 0.005 * lone.volume);
    assert_near(mesh.volume, 3 * lone.volume, 0.03 * lone.volume);
    free(other.indices);
    mb_mesh_free(&mesh);
    mb_mesh_free(&lone);
}

static void place_ring(model *all, double turn) {
    all->count = 0;
    for (int i = 0; i < 40; i++)
        add_to_group(all, ball_at(6 * cos(i + turn), 6 * sin(i + turn), sin(3 * i + turn), 0.7),
                     i % 2 == 0);
}

static void frames_allocate_nothing_once_there_is_room(void **state) {
    model all = {.field = mb_field_default()};
    place_ring(&all, 0);
    mb_scene *scene = scene_of(state, &all);
    const mb_ball_arrays arrays = arrays_of(&all);
    const mb_ball_attribute radius = {"radius", 1, arrays.radii, all.count};
    const mb_mesh_desc desc = {
        .cell = 0.25, .min_volume = 1e-3, .attributes = &radius, .attribute_count = 1};
    mb_mesh mesh = {0}, fresh;
    for (int frame = 0; frame < 8; frame++) {
        if (frame == 4) fail_call(CALL_HOST_MEMORY, -1);
        place_ring(&all, 0.1 * (frame % 4));
        assert_ok(mb_scene_write_arrays(scene, 0, &arrays, &error));
        assert_ok(mb_scene_remesh(scene, &desc, &mesh, &error));
    }
    assert_int_equal(count_calls(CALL_HOST_MEMORY), 0);
    assert_int_equal(count_calls(CALL_VULKAN_OBJECT), 0);
    assert_ok(mb_scene_mesh(scene, &desc, &fresh, &error));
    assert_true(count_calls(CALL_HOST_MEMORY) > 0);
    assert_same(&mesh, &fresh);
    assert_ok(mb_scene_remesh(scene, &desc, &mesh, &error));
    assert_true(count_calls(CALL_VULKAN_OBJECT) > 0); /* the scratch memory had gone */
    mb_mesh_free(&mesh);
    mb_mesh_free(&fresh);
    mb_scene_destroy(scene);
}

static void each_allocation_may_fail(void **state) {
    model all = {.field = mb_field_default()};
    add(&all, ball_at(0, 0, 0, 1), (mb_shape){.box = {1}});
    add_to_group(&all, ball_at(0, 1, 0, 1), 1);
    mb_scene *scene = scene_of(state, &all);
    const mb_ball_attribute radius = {"radius", 1, arrays_of(&all).radii, all.count};
    const mb_mesh_desc desc = {.cell = 0.5, .attributes = &radius, .attribute_count = 1};
    mb_mesh expected, mesh = {0};
    assert_ok(mb_scene_mesh(scene, &desc, &expected, &error));
    int failures = 0;
    for (;; failures++) {
        fail_call(CALL_HOST_MEMORY, 5 * failures);
        const mb_status status = mb_scene_mesh(scene, &desc, &mesh, NULL);
        if (!has_failed_a_call()) break;
        assert_true(status == MB_ERROR_MEMORY && !mesh.groups);
    }
    fail_call(CALL_HOST_MEMORY, -1);
    assert_true(failures > 5);
    assert_same(&mesh, &expected);
    mb_mesh_free(&mesh);
    mb_mesh_free(&expected);
    mb_scene_destroy(scene);
}

static void a_mesh_goes_into_the_hosts_buffers(void **state) {
    const mb_host *host = &((test_device *)*state)->host;
    const mb_ball ball = ball_at(0, 0, 0, 1);
    mb_scene *scene = make_scene(state, &ball, 1, NULL);
    const host_buffer both = host_buffer_create(host, 1 << 20);
    const mb_ball_attribute heat = {"heat", 1, {&(float){7}, 0, MB_FLOAT32}, 1};
    const mb_mesh_desc desc = {.cell = 0.2, .attributes = &heat, .attribute_count = 1};
    mb_mesh_buffers buffers = {both.handle, both.handle, 64, 1 << 19, .vertex_room = 10};
    mb_mesh mesh = {0};
    assert_int_equal(mb_scene_mesh_into(scene, &desc, &buffers, &mesh, NULL), MB_ERROR_LIMIT);
    buffers.vertex_room = mesh.vertex_count;
    buffers.triangle_room = mesh.triangle_count;
    assert_ok(mb_scene_mesh_into(scene, &desc, &buffers, &mesh, &error));
    const struct {
        mb_device_vertex own;
        float heat;
    } *vertices = (const void *)((const char *)both.mapped + 64);
    assert_true(mesh.vertex_count > 100);
    for (size_t i = 0; i < mesh.vertex_count; i++) {
        assert_memory_equal(vertices[i].own.position, &mesh.positions[3 * i], 3 * sizeof(float));
        assert_memory_equal(vertices[i].own.normal, &mesh.normals[3 * i], 3 * sizeof(float));
        assert_memory_equal(&vertices[i].own.color, &mesh.colors[i], sizeof(mb_color));
        assert_near(vertices[i].heat, 7, 1e-5);
    }
    assert_memory_equal((const char *)both.mapped + (1 << 19), mesh.indices,
                        12 * mesh.triangle_count);
    mb_mesh_free(&mesh);
    mb_scene_destroy(scene);
    host_buffer_destroy(host, &both);
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        device_test(lone_shapes_have_their_volumes),
        device_test(a_thin_disc_is_whole),
        device_test(random_shapes_match_the_oracle),
        device_test(a_fluid_of_ellipsoids_is_one_body),
        device_test(strays_and_specks_keep_their_shapes),
        device_test(overlapping_groups_end_at_their_wall),
        device_test(a_strong_small_group_hollows_a_large_one),
        device_test(random_groups_match_the_oracle),
        device_test(groups_without_a_reach_end_at_their_walls),
        device_test(stray_groups_end_at_their_walls),
        device_test(groups_without_a_reach_are_each_alone),
        device_test(groups_share_a_budget_and_a_cell),
        device_test(attributes_are_means_weighted_by_the_terms),
        device_test(attributes_without_a_reach_count_the_far_balls),
        device_test(crowds_of_groups_take_several_rounds),
        device_test(a_hosts_buffer_has_shapes_and_groups),
        device_test(densities_take_shapes_and_keep_to_groups),
        device_test(frames_allocate_nothing_once_there_is_room),
        device_test(each_allocation_may_fail),
        device_test(a_mesh_goes_into_the_hosts_buffers),
    };
    if (count > 1) cmocka_set_test_filter(arguments[1]);
    return run_device_tests(tests);
}
