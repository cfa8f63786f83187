/* Shapes and groups in 3D pictures and in samples, against the oracle. */
#include "core/arrays.h"
#include "core/numbers.h"
#include "engine/scene.h"
#include "gpu/host.h"
#include "gpu/pictures.h"
#include "reference/rays.h"

#include <metaballs/sample.h>
#include <string.h>

enum { WIDTH = 45, HEIGHT = 34, PIXELS = WIDTH * HEIGHT, MAX_COUNT = 2000, POINTS = 500 };
typedef enum kind { BALL, ELLIPSOID, CAPSULE, SLAB, BOX, ANY_KIND, NEEDLE_OR_DISC } kind;

static mb_ball balls[MAX_COUNT];
static mb_shape shapes[MAX_COUNT];
static uint8_t groups[MAX_COUNT];
static size_t count;
static float depths[PIXELS];

/* Needles and discs are 100 to 1, by their scale or by their core. */
static mb_shape random_shape(uint64_t *seed, kind wanted, mb_ball *ball) {
    mb_shape shape = {{0}, {0}, {0}};
    const int cores = wanted == ANY_KIND ? (int)random_between(seed, -1, 4) : (int)wanted - 1;
    if (wanted == BALL) return shape;
    for (int i = 0; i < 4; i++) shape.rotation[i] = (float)random_between(seed, -1, 1);
    const int first = (int)random_between(seed, 0, 3), variant = (int)random_between(seed, 0, 4);
    if (wanted == NEEDLE_OR_DISC) ball->radius /= 25;
    for (int i = 0; i < 3; i++) {
        const int axis = (first + i) % 3;
        const bool is_long = i <= variant % 2;
        if (wanted == NEEDLE_OR_DISC) {
            shape.scale[axis] = is_long && variant < 2 ? 100 : 1;
            shape.box[axis] = is_long && variant >= 2 ? 100 * ball->radius : 0;
        } else {
            shape.scale[axis] = (float)random_between(seed, 0.4, 1.5);
            shape.box[axis] = i < cores ? ball->radius * (float)random_between(seed, 0, 2) : 0;
        }
    }
    return shape;
}

/* In a cube about the origin. Every fifth carves. */
static void scatter(uint64_t seed, size_t wanted, double radius, kind of_kind, int group_count) {
    count = wanted;
    for (size_t i = 0; i < count; i++) {
        balls[i] = (mb_ball){.radius = (float)random_between(&seed, radius, 2 * radius),
                             .weight = i % 5 == 4 ? -1.5F : 0.6F + 0.3F * (float)(i % 4)};
        for (int axis = 0; axis < 3; axis++) balls[i].position[axis] = random_between(&seed, -3, 3);
        shapes[i] = random_shape(&seed, of_kind, &balls[i]);
        groups[i] = (uint8_t)random_between(&seed, 0, group_count);
    }
}

static mb_scene *make_elements(void **state, const mb_field *field) {
    mb_scene *scene = make_scene(state, NULL, 0, field);
    mb_ball_arrays arrays = mb_arrays_of_balls(balls, count);
    arrays.shapes = shapes;
    arrays.shape_stride = sizeof *shapes;
    arrays.groups = groups;
    arrays.group_stride = sizeof *groups;
    assert_ok(mb_scene_set_arrays(scene, &arrays, &error));
    return scene;
}

static mb_picture picture_from(double x, double y, double z, double fov) {
    return camera_picture(WIDTH, HEIGHT, (mb_camera){{x, y, z}, {0}, {0, 1, 0}, fov});
}

/* Checks every `stride`th of the depths, and returns how many of those hit. */
static int check_depths(const mb_field *field, const mb_picture *picture, double step, int stride) {
    const reference_scene reference = {*field, balls, count, step, 16};
    int hits = 0;
    for (int i = 0; i < PIXELS; i += stride) {
        const int row = i / WIDTH;
        const reference_ray ray = reference_camera_ray(picture, i % WIDTH + 0.5, row + 0.5);
        const double miss = reference_ray_miss_among(&reference, shapes, groups, &ray, depths[i]);
        if (!(miss <= 1))
            fail_msg("kernel %d, pixel %d,%d at distance %.9g is off by %g times the accuracy",
                     field->kernel, i % WIDTH, row, (double)depths[i], miss);
        hits += isfinite(depths[i]) != 0;
    }
    return hits;
}

static int check_view(void **state, mb_kernel kernel, mb_picture picture, double step, int stride) {
    const mb_field field = field_with(kernel);
    mb_scene *scene = make_elements(state, &field);
    assert_ok(mb_render_values(scene, &picture, 0, HEIGHT, depths, &error));
    mb_scene_destroy(scene);
    return check_depths(&field, &picture, step, stride);
}

/* From afar; through pixels so fine that rays share their beams; and from inside the first ball. */
static void check_views(void **state, mb_kernel kernel, double step, int stride) {
    balls[0] = (mb_ball){.position = {1, 1, 1}, .radius = balls[0].radius, .weight = 4};
    mb_picture window = picture_from(-6, 3, 7, 5);
    memcpy(window.camera.look_at, balls[0].position, sizeof balls[0].position);
    assert_true(check_view(state, kernel, picture_from(5, 4, 7, 45), step, stride) > 100 / stride);
    assert_true(check_view(state, kernel, window, step, stride) > 20 / stride);
    assert_int_equal(check_view(state, kernel, picture_from(1, 1.001, 1, 100), step, stride),
                     (PIXELS + stride - 1) / stride);
}

static void shapes_with_every_kernel(void **state) {
    for (int kernel = MB_KERNEL_SEXTIC; kernel < MB_KERNEL_COUNT; kernel++) {
        scatter((uint64_t)kernel, 50, 0.25, ANY_KIND, 1);
        shapes[1] = (mb_shape){{0}, {0}, {0}};
        balls[1].offset = 0.6F * balls[1].radius;
        check_views(state, (mb_kernel)kernel, 0.03, 7);
    }
}

static void each_kind_of_shape(void **state) {
    for (kind of_kind = ELLIPSOID; of_kind <= BOX; of_kind++) {
        scatter(of_kind, 200, 0.15, of_kind, 1);
        check_views(state, MB_KERNEL_SEXTIC, 0.03, 7);
    }
}

static void needles_and_discs(void **state) {
    for (int has_cores = 0; has_cores < 2; has_cores++) {
        scatter(7, 40, 0.2, NEEDLE_OR_DISC, 1);
        for (size_t i = 0; i < count && !has_cores; i++)
            memset(shapes[i].box, 0, sizeof shapes[i].box);
        check_views(state, MB_KERNEL_SEXTIC, 0.004, 7);
    }
}

static void rays_glide_along_a_large_thin_floor(void **state) {
    scatter(8, 20, 0.2, BALL, 1);
    balls[0] = (mb_ball){.radius = 0.01F, .weight = 1};
    shapes[0] = (mb_shape){.box = {500, 0, 500}};
    const mb_picture picture = picture_from(5, 0.015, 7, 3);
    assert_true(check_view(state, MB_KERNEL_SEXTIC, picture, 0.03, 3) > PIXELS / 7);
}

static void groups_of_balls_and_of_shapes(void **state) {
    const int group_counts[] = {2, 5, MB_MAX_GROUPS};
    for (size_t i = 0; i < MB_LENGTH(group_counts); i++) {
        scatter(i, 80, 0.4, BALL, group_counts[i]);
        check_views(state, MB_KERNEL_SEXTIC, 0.05, 7);
        scatter(i, 80, 0.3, ANY_KIND, group_counts[i]);
        check_views(state, MB_KERNEL_SEXTIC, 0.05, 11);
        scatter(i, 200, 0.17, BALL, group_counts[i]);
        check_views(state, MB_KERNEL_INVERSE_SQUARE, 0.1, 37);
    }
}

static void crowded_groups_overflow_their_lists(void **state) {
    scatter(9, MAX_COUNT, 1.5, BALL, 3);
    for (size_t i = 0; i < count; i++) balls[i].weight *= 0.04F;
    assert_true(check_view(state, MB_KERNEL_SEXTIC, picture_from(5, 4, 7, 45), 0.5, 97) > 3);
    mb_picture direct = picture_from(5, 4, 7, 45);
    direct.method = MB_METHOD_DIRECT;
    scatter(10, 30, 0.5, BALL, 3);
    assert_true(check_view(state, MB_KERNEL_SEXTIC, direct, 0.1, 7) > 20);
}

static void set_pair(double apart, mb_shape second_shape, uint8_t second_group) {
    count = 2;
    for (int i = 0; i < 2; i++)
        balls[i] = (mb_ball){.position = {(i - 0.5) * apart},
                             .radius = 1,
                             .weight = 1,
                             .color = {i ? 0 : 255, 0, i ? 255 : 0, 255}};
    shapes[0] = (mb_shape){{0}, {0}, {0}};
    shapes[1] = second_shape;
    groups[0] = 0;
    groups[1] = second_group;
}

static void the_first_root_is_found_all_along_a_crease(void **state) {
    set_pair(1.2, (mb_shape){{0}, {0}, {0}}, 1);
    mb_picture picture = picture_from(1, 0.3, 6, 0.05);
    picture.camera.look_at[2] = 0.8;
    assert_int_equal(check_view(state, MB_KERNEL_SEXTIC, picture, 0.5, 1), PIXELS);
}

static void elements_that_coincide_merge_only_if_alike(void **state) {
    const mb_picture picture = picture_from(2, 3, 5, 40);
    set_pair(0, (mb_shape){{0}, {0}, {0}}, 1);
    assert_true(check_view(state, MB_KERNEL_SEXTIC, picture, 0.1, 3) > 50);
    assert_true(check_view(state, MB_KERNEL_INVERSE_SQUARE, picture, 0.1, 3) > 50);
    set_pair(0, (mb_shape){.box = {1, 0, 0}}, 0);
    shapes[0] = (mb_shape){.box = {0, 1, 0}};
    assert_true(check_view(state, MB_KERNEL_SEXTIC, picture, 0.1, 3) > 50);
    shapes[0] = shapes[1];
    assert_true(check_view(state, MB_KERNEL_SEXTIC, picture, 0.1, 3) > 50);
}

/* Red and blue mix only in the antialiased pixels of the crease, which cross every row. */
static void groups_keep_their_colors_up_to_a_smooth_crease(void **state) {
    static mb_color pixels[PIXELS];
    set_pair(1.2, (mb_shape){{0}, {0}, {0}}, 1);
    mb_picture picture = picture_from(0, 0, 6, 5);
    picture.camera.up[0] = 0.3;
    picture.style = MB_STYLE_FLAT;
    for (int kernel = MB_KERNEL_INVERSE_SQUARE; kernel <= MB_KERNEL_SEXTIC; kernel++) {
        const mb_field field = field_with((mb_kernel)kernel);
        balls[0].weight = balls[1].weight = kernel == MB_KERNEL_SEXTIC ? 1 : 30;
        balls[0].radius = balls[1].radius = kernel == MB_KERNEL_SEXTIC ? 1 : 0.2F;
        mb_scene *scene = make_elements(state, &field);
        assert_ok(mb_render(scene, &picture, pixels, &error));
        mb_scene_destroy(scene);
        int mixed = 0;
        for (int i = 0; i < PIXELS; i++) mixed += pixels[i].red > 0 && pixels[i].blue > 0;
        assert_in_range(mixed, HEIGHT * 2 / 3, 2 * HEIGHT);
        assert_true(pixels[0].red == 255 && pixels[WIDTH - 1].blue == 255);
    }
}

static void a_hosts_buffer_holds_shapes_and_groups(void **state) {
    typedef struct element {
        mb_device_ball ball;
        mb_device_shape shape;
    } element;
    const mb_host *host = &((test_device *)*state)->host;
    scatter(11, 60, 0.3, ANY_KIND, 3);
    const host_buffer buffer = host_buffer_create(host, count * sizeof(element));
    element *elements = buffer.mapped;
    for (size_t i = 0; i < count; i++) {
        elements[i] = (element){
            .ball = {.radius = balls[i].radius, .weight = balls[i].weight, .group = groups[i]}};
        for (int axis = 0; axis < 3; axis++)
            elements[i].ball.position[axis] = (float)balls[i].position[axis];
        memcpy(elements[i].shape.box, shapes[i].box, sizeof shapes[i].box);
        memcpy(elements[i].shape.scale, shapes[i].scale, sizeof shapes[i].scale);
        memcpy(elements[i].shape.rotation, shapes[i].rotation, sizeof shapes[i].rotation);
    }
    const mb_field field = mb_field_default();
    mb_scene *scene = make_scene(state, NULL, 0, &field);
    const mb_ball_buffer lent = {.buffer = buffer.handle,
                                 .stride = sizeof(element),
                                 .count = count,
                                 .capacity = count,
                                 .bounds = {{-3, -3, -3}, {3, 3, 3}},
                                 .min_radius = 0.1F,
                                 .max_radius = 4,
                                 .group_count = 3,
                                 .has_shapes = true};
    assert_ok(mb_scene_use_buffer(scene, &lent, &error));
    const mb_picture picture = picture_from(5, 4, 7, 45);
    const host_frame frame = host_frame_create(host, &picture, VK_FORMAT_R8G8B8A8_UNORM);
    assert_ok(mb_prepare(scene, &picture, &error));
    host_frame_draw(&frame, scene, &picture);
    memcpy(depths, frame.copies[HOST_DEPTH].mapped, sizeof depths);
    assert_false(mb_scene_frame_overran(scene));
    assert_true(check_depths(&field, &picture, 0.05, 7) > 30);
    host_frame_destroy(&frame);
    mb_scene_destroy(scene);
    host_buffer_destroy(host, &buffer);
}

static double points[POINTS][3];
static float values[POINTS], gradients[POINTS][3];

static const mb_ball *ball_near(size_t point) {
    return &balls[point % MB_MAX(count, 1)];
}

static void scatter_points(uint64_t seed) {
    for (size_t i = 0; i < POINTS; i++)
        for (int axis = 0; axis < 3; axis++)
            points[i][axis] =
                ball_near(i)->position[axis] + random_between(&seed, -2, 2) * ball_near(i)->radius;
}

static void check_values(const mb_field *field) {
    const reference_elements elements = {balls, shapes, groups, count};
    int inside = 0;
    for (int i = 0; i < POINTS; i++) {
        const reference_sum sum = reference_greatest_field(field, &elements, points[i], NULL);
        if (!(reference_miss(field, sum, values[i]) <= 1))
            fail_msg("point %d gives %g, not %g", i, (double)values[i], sum.value);
        inside += sum.value > field->threshold;
    }
    assert_in_range(inside, POINTS / 50, POINTS - POINTS / 50);
}

/* Against differences of the oracle's sums, over this share of the points' ball's radius. */
static void check_gradients(const mb_field *field, double share) {
    const reference_elements elements = {balls, shapes, groups, count};
    for (int i = 0; i < POINTS; i++) {
        int group = 0;
        const reference_sum sum = reference_greatest_field(field, &elements, points[i], &group);
        const double radius = ball_near((size_t)i)->radius;
        for (int axis = 0; axis < 3; axis++) {
            double moved[3] = {points[i][0], points[i][1], points[i][2]};
            moved[axis] += share * radius;
            const double rise =
                reference_group_field(field, &elements, group, moved).value - sum.value;
            assert_near(gradients[i][axis] * radius, rise / share,
                        0.01 * (field->threshold + sum.magnitude + fabs(rise / share)));
        }
    }
}

static mb_sample_desc desc_of(const mb_field *field) {
    static double centres[MAX_COUNT][3];
    static float radii[MAX_COUNT], weights[MAX_COUNT];
    for (size_t i = 0; i < count; i++) {
        memcpy(centres[i], balls[i].position, sizeof centres[i]);
        radii[i] = balls[i].radius;
        weights[i] = balls[i].weight;
    }
    return (mb_sample_desc){.field = *field,
                            .dims = 3,
                            .ball_count = count,
                            .centres = centres[0],
                            .radii = radii,
                            .weights = weights,
                            .point_count = POINTS,
                            .points = points[0],
                            .shapes = shapes,
                            .groups = groups};
}

static void check_arrays(void **state, const mb_field *field) {
    const mb_sample_desc desc = desc_of(field);
    memset(values, 0, sizeof values);
    assert_ok(mb_sample(((test_device *)*state)->context, &desc, values, &error));
    check_values(field);
}

static void samples_give_the_greatest_field_and_its_gradient(void **state) {
    const struct {
        mb_kernel kernel;
        kind of_kind;
        int group_count;
    } cases[] = {{MB_KERNEL_SEXTIC, ANY_KIND, 1},
                 {MB_KERNEL_SEXTIC, NEEDLE_OR_DISC, 2},
                 {MB_KERNEL_SEXTIC, ANY_KIND, 16},
                 {MB_KERNEL_WYVILL, ELLIPSOID, 3},
                 {MB_KERNEL_INVERSE_SQUARE, BALL, 4}};
    for (size_t i = 0; i < MB_LENGTH(cases); i++) {
        const mb_field field = field_with(cases[i].kernel);
        scatter(i, 300, 0.1, cases[i].of_kind, cases[i].group_count);
        scatter_points(i);
        mb_scene *scene = make_elements(state, &field);
        const mb_array array = {points, sizeof points[0], MB_FLOAT64};
        assert_ok(mb_scene_sample(scene, &array, POINTS, values, gradients[0], &error));
        mb_scene_destroy(scene);
        check_values(&field);
        check_gradients(&field, 1e-6);
        check_arrays(state, &field);
    }
}

static void a_density_counts_one_group(void **state) {
    static float of_scene[POINTS];
    const mb_field field = mb_field_like(MB_LIKE_SPLASHSURF);
    scatter(14, 400, 0.2, BALL, 3);
    for (size_t i = 0; i < count; i++) {
        balls[i].radius = 0.2F;
        balls[i].weight = 1;
    }
    scatter_points(14);
    mb_scene *scene = make_elements(state, &field);
    const mb_array array = {points, sizeof points[0], MB_FLOAT64};
    assert_ok(mb_scene_sample(scene, &array, POINTS, of_scene, NULL, &error));
    mb_scene_destroy(scene);
    const mb_sample_desc desc = desc_of(&field);
    assert_ok(mb_sample(((test_device *)*state)->context, &desc, values, &error));

    const reference_elements elements = {balls, shapes, groups, count};
    double densities[400];
    for (size_t i = 0; i < count; i++)
        densities[i] = reference_group_field(&field, &elements, groups[i], balls[i].position).value;
    for (size_t i = 0; i < count; i++) balls[i].weight = (float)(1 / densities[i]);
    check_values(&field);
    memcpy(values, of_scene, sizeof values);
    check_values(&field);
}

static void shapes_far_apart_are_sampled_exactly(void **state) {
    const mb_field field = mb_field_default();
    scatter(12, 100, 0.3, ANY_KIND, 2);
    for (size_t i = 0; i < count; i++) balls[i].position[i % 3] += 1e6 * (double)(i % 7);
    scatter_points(12);
    check_arrays(state, &field);
}

static void samples_refuse_what_has_no_meaning(void **state) {
    mb_context *context = ((test_device *)*state)->context;
    const mb_field field = mb_field_default();
    scatter(13, 10, 0.3, CAPSULE, 2);
    mb_sample_desc desc = desc_of(&field);
    mb_error error = {0};
    desc.point_count = 2;
    desc.dims = 4;
    assert_int_equal(mb_sample(context, &desc, values, &error), MB_ERROR_UNSUPPORTED);
    assert_non_null(strstr(error.message, "two or three dimensions"));
    desc.dims = 3;
    desc.field.kernel = MB_KERNEL_INVERSE_SQUARE;
    assert_int_equal(mb_sample(context, &desc, values, &error), MB_ERROR_UNSUPPORTED);
    desc.field = field;
    groups[3] = MB_MAX_GROUPS;
    assert_int_equal(mb_sample(context, &desc, values, &error), MB_ERROR_ARGUMENT);
    assert_non_null(strstr(error.message, "group of ball 3"));
    shapes[2].scale[1] = -1;
    assert_int_equal(mb_sample(context, &desc, values, &error), MB_ERROR_ARGUMENT);
    assert_non_null(strstr(error.message, "scale of ball 2"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        device_test(shapes_with_every_kernel),
        device_test(each_kind_of_shape),
        device_test(needles_and_discs),
        device_test(rays_glide_along_a_large_thin_floor),
        device_test(groups_of_balls_and_of_shapes),
        device_test(crowded_groups_overflow_their_lists),
        device_test(the_first_root_is_found_all_along_a_crease),
        device_test(elements_that_coincide_merge_only_if_alike),
        device_test(groups_keep_their_colors_up_to_a_smooth_crease),
        device_test(a_hosts_buffer_holds_shapes_and_groups),
        device_test(samples_give_the_greatest_field_and_its_gradient),
        device_test(a_density_counts_one_group),
        device_test(shapes_far_apart_are_sampled_exactly),
        device_test(samples_refuse_what_has_no_meaning)};
    return run_device_tests(tests);
}
