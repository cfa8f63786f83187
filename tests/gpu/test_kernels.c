/* The kernels at the ends of their ranges, in every pass that sums them. */
#include "core/numbers.h"
#include "gpu/pictures.h"
#include "reference/field.h"
#include "support/meshes.h"

#include <metaballs/sample.h>
#include <stdlib.h>

typedef void field_check(void **state, const mb_field *field);

static void for_extreme_gaussians(void **state, field_check *check) {
    /* Sharpness and reach. At 0.7 and 4 the formula changes. */
    static const double ends[][2] = {{0.01, 1.001}, {0.1, 1.001}, {0.69, 1.001}, {0.71, 1.001},
                                     {3.9, 1.001},  {4, 1.001},   {50, 1.001},   {0.01, 1.05},
                                     {0.01, 8},     {0.01, 1000}, {50, 2},       {50, 1000}};
    mb_field field = field_with(MB_KERNEL_GAUSSIAN);
    for (size_t i = 0; i < MB_LENGTH(ends); i++) {
        field.sharpness = ends[i][0];
        field.reach = ends[i][1];
        check(state, &field);
    }
}

static void for_extreme_fields(void **state, field_check *check) {
    for_extreme_gaussians(state, check);
    const mb_kernel kernels[] = {MB_KERNEL_SEXTIC, MB_KERNEL_QUARTIC, MB_KERNEL_WYVILL,
                                 MB_KERNEL_SPLINE, MB_KERNEL_TABLE};
    for (size_t i = 0; i < MB_LENGTH(kernels); i++) {
        mb_field field = field_with(kernels[i]);
        field.reach = 1.001;
        check(state, &field);
    }
}

/* The views close in on the edge, where the falloff is a thousandth of the radius thick. */
static void check_pictures(void **state, const mb_field *field) {
    const mb_ball ball = {.radius = 3, .weight = 1};
    mb_picture picture = pixel_picture(48, 40);
    for (int zoom = 0; zoom < 3; zoom++) {
        const double half = 4 * pow(0.04, zoom);
        picture.view = (mb_view){1.8 - half, 2.4 - half, 1.8 + half, 2.4 + half};
        assert_accurate(state, &ball, 1, field, &picture, (size_t)48 * 40);
    }
}

static void check_samples(void **state, const mb_field *field) {
    enum { COUNT = 2000 };
    static double points[COUNT][3];
    static float values[COUNT];
    const mb_ball ball = {.radius = 3, .weight = 1};
    uint64_t seed = 1;
    for (int i = 0; i < COUNT; i++) {
        const double distance = 3 + random_between(&seed, -3, 1) * pow(0.04, i % 3);
        const double turn = random_between(&seed, 0, 2 * MB_PI);
        points[i][0] = 0.8 * distance * cos(turn);
        points[i][1] = 0.8 * distance * sin(turn);
        points[i][2] = 0.6 * distance;
    }
    const mb_sample_desc desc = {.field = *field,
                                 .dims = 3,
                                 .ball_count = 1,
                                 .centres = ball.position,
                                 .radii = &ball.radius,
                                 .point_count = COUNT,
                                 .points = points[0]};
    assert_ok(mb_sample(((const test_device *)*state)->context, &desc, values, &error));
    for (int i = 0; i < COUNT; i++) {
        const reference_sum sum = reference_field(field, &ball, 1, points[i]);
        if (reference_miss(field, sum, values[i]) > 1)
            fail_msg("kernel %d: F is %.7g, not %.7g", field->kernel, values[i], sum.value);
    }
}

static void check_rays(void **state, const mb_field *field) {
    enum { SIDE = 15 };
    const mb_ball ball = {.radius = 3, .weight = 1};
    const mb_picture picture = camera_picture(SIDE, SIDE, (mb_camera){{0, 0, 8}, .fov = 20});
    float distances[SIDE * SIDE];
    mb_scene *scene = make_scene(state, &ball, 1, field);
    assert_ok(mb_render_values(scene, &picture, 0, SIDE, distances, &error));
    mb_scene_destroy(scene);
    for (int i = 0; i < SIDE * SIDE; i++) {
        const div_t place = div(i, SIDE);
        const double pixels = hypot(place.rem + 0.5 - SIDE / 2.0, place.quot + 0.5 - SIDE / 2.0);
        const double angle = atan(pixels / (SIDE / 2.0) * tan(10 * MB_PI / 180));
        assert_near(distances[i], 8 * cos(angle) - sqrt(9 - pow(8 * sin(angle), 2)), 0.002);
    }
}

static void check_mesh(void **state, const mb_field *field) {
    const mb_ball ball = {.radius = 3, .weight = 1};
    const double cell = 0.47;
    mb_scene *scene = make_scene(state, &ball, 1, field);
    mb_mesh mesh;
    assert_ok(mb_scene_mesh(scene, &(mb_mesh_desc){.cell = cell}, &mesh, &error));
    mb_scene_destroy(scene);
    assert_true(mesh.vertex_count > 500);
    for (size_t vertex = 0; vertex < mesh.vertex_count; vertex++) {
        double point[3];
        vertex_position(&mesh, vertex, point);
        assert_near(hypot(hypot(point[0], point[1]), point[2]), 3, cell / 100);
    }
    mb_mesh_free(&mesh);
}

static void pictures_keep_their_accuracy(void **state) {
    for_extreme_fields(state, check_pictures);
}

static void samples_keep_their_accuracy(void **state) {
    for_extreme_fields(state, check_samples);
}

static void rays_meet_a_lone_ball_at_its_radius(void **state) {
    for_extreme_gaussians(state, check_rays);
}

static void a_lone_balls_mesh_lies_at_its_radius(void **state) {
    for_extreme_gaussians(state, check_mesh);
}

int main(void) {
    const struct CMUnitTest tests[] = {device_test(pictures_keep_their_accuracy),
                                       device_test(samples_keep_their_accuracy),
                                       device_test(rays_meet_a_lone_ball_at_its_radius),
                                       device_test(a_lone_balls_mesh_lies_at_its_radius)};
    return run_device_tests(tests);
}
