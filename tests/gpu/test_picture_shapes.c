/* Shapes and groups in 2D pictures and contours, against the reference and closed forms. */
#include "core/numbers.h"
#include "gpu/host.h"
#include "gpu/pictures.h"
#include "reference/field.h"
#include "support/contours.h"

#include <string.h>

enum { WIDTH = 120, HEIGHT = 88, MOST = 40000 };
enum { BALLS, ELLIPSOIDS, FLAT, TILTED, KINDS };

typedef struct subject {
    mb_field field;
    mb_picture picture;
    size_t count;
    mb_ball balls[MOST];
    mb_shape shapes[MOST];
    uint8_t groups[MOST];
} subject;

static subject *new_subject(void) {
    static subject s;
    s.field = mb_field_default();
    s.picture = pixel_picture(WIDTH, HEIGHT);
    s.picture.background = (mb_color){0};
    s.count = 0;
    return &s;
}

static void add(subject *s, double x, double y, double radius, mb_shape shape, uint8_t group) {
    const mb_color colors[] = {{255, 0, 0, 255}, {0, 0, 255, 255}, {0, 255, 0, 255}};
    s->balls[s->count] = (mb_ball){{x, y}, (float)radius, 1, .color = colors[group % 3]};
    s->shapes[s->count] = shape;
    s->groups[s->count++] = group;
}

static mb_shape turned(mb_shape shape, double angle) {
    shape.rotation[0] = (float)cos(angle / 2);
    shape.rotation[3] = (float)sin(angle / 2);
    return shape;
}

/* Each axis is up to `stretch` times shorter than `size`. */
static void add_random(subject *s, uint64_t *seed, int kind, double size, double stretch,
                       uint8_t group) {
    mb_shape shape = {{0}, {0}, {0}};
    for (int axis = 0; axis < 3 && kind != BALLS; axis++) {
        shape.scale[axis] = (float)pow(stretch, -random_between(seed, 0, 1));
        if (kind != ELLIPSOIDS) shape.box[axis] = (float)fmax(random_between(seed, -size, size), 0);
    }
    for (int part = 0; part < 4 && kind != BALLS; part++)
        if (kind != FLAT || part % 3 == 0)
            shape.rotation[part] = (float)random_between(seed, -1, 1);
    const double x = round(random_between(seed, -5, WIDTH + 5) * 64) / 64;
    const double y = round(random_between(seed, -5, HEIGHT + 5) * 64) / 64;
    add(s, x, y, size * random_between(seed, 0.3, 1), shape, group);
    s->balls[s->count - 1].position[2] = round(random_between(seed, -16, 16) * size / stretch) / 64;
    s->balls[s->count - 1].weight = s->count % 5 == 4 ? -1 : 1;
}

static mb_scene *scene_of(void **state, const subject *s) {
    mb_scene *scene = make_scene(state, NULL, 0, &s->field);
    const mb_ball_arrays arrays = {.count = s->count,
                                   .positions = {s->balls->position, sizeof(mb_ball), MB_FLOAT64},
                                   .radii = {&s->balls->radius, sizeof(mb_ball), MB_FLOAT32},
                                   .weights = {&s->balls->weight, sizeof(mb_ball), MB_FLOAT32},
                                   .colors = &s->balls->color,
                                   .color_stride = sizeof(mb_ball),
                                   .shapes = s->shapes,
                                   .shape_stride = sizeof(mb_shape),
                                   .groups = s->groups,
                                   .group_stride = 1};
    assert_ok(mb_scene_set_arrays(scene, &arrays, &error));
    return scene;
}

/* They last until the next call. */
static const mb_color *pixels_of(void **state, const subject *s) {
    static mb_color pixels[WIDTH * HEIGHT];
    mb_scene *scene = scene_of(state, s);
    assert_ok(mb_render(scene, &s->picture, pixels, &error));
    mb_scene_destroy(scene);
    return pixels;
}

static double area_of(void **state, const subject *s) {
    const mb_color *pixels = pixels_of(state, s);
    double area = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++) area += pixels[i].alpha / 255.0;
    return area;
}

static reference_sum truth_at(const subject *s, const double point[3], int *group) {
    const reference_elements elements = {s->balls, s->shapes, s->groups, s->count};
    return reference_greatest_field(&s->field, &elements, point, group);
}

static reference_sum truth_of_pixel(const subject *s, int pixel, int *group) {
    const int row = pixel / WIDTH;
    double point[3];
    picture_point(&s->picture, pixel % WIDTH + 0.5, row + 0.5, point);
    return truth_at(s, point, group);
}

static void assert_values(void **state, const subject *s, int stride) {
    static float values[WIDTH * HEIGHT];
    mb_scene *scene = scene_of(state, s);
    assert_ok(mb_render_values(scene, &s->picture, 0, HEIGHT, values, &error));
    mb_scene_destroy(scene);
    for (int pixel = 0; pixel < WIDTH * HEIGHT; pixel += stride) {
        const reference_sum sum = truth_of_pixel(s, pixel, NULL);
        if (!(reference_miss(&s->field, sum, values[pixel]) <= 1))
            fail_msg("kernel %d: F at pixel %d is %.7g, not %.7g", s->field.kernel, pixel,
                     values[pixel], sum.value);
    }
}

static void test_random_shapes_match_the_reference(void **state) {
    for (uint64_t round = 0; round < 6; round++) {
        uint64_t seed = round;
        subject *s = new_subject();
        s->field = field_with((mb_kernel)(MB_KERNEL_SEXTIC + round % (MB_KERNEL_COUNT - 1)));
        s->picture.view.top *= round % 2 ? 1 : 1.25;
        s->picture.method = round == 2 ? MB_METHOD_DIRECT : MB_METHOD_AUTO;
        const bool are_needles = round >= 3;
        const double usual_size = are_needles ? 30 : 4;
        for (int i = 0; i < (round % 2 ? 1600 : 40); i++)
            add_random(s, &seed, i % 7 ? ELLIPSOIDS + (int)round % 3 : BALLS,
                       i % 7 && i % 9 ? usual_size : 9, are_needles ? 100 : 2, 0);
        assert_values(state, s, round % 2 ? 29 : 3);
    }
}

static void test_random_groups_give_the_greatest_field(void **state) {
    for (int round = 0; round < 4; round++) {
        uint64_t seed = (uint64_t)round;
        subject *s = new_subject();
        if (round == 3) s->field.kernel = MB_KERNEL_INVERSE_SQUARE;
        for (int i = 0; i < 60; i++)
            add_random(s, &seed, round % 3 ? round + 1 : BALLS, 7, round == 2 ? 50 : 2,
                       (uint8_t)(round ? i % 3 * 4 + 1 : i % 16));
        assert_values(state, s, 1);
    }
}

/* A crowd takes more than one round, and with inverse-square a tree for each group. */
static void test_crowded_groups_keep_their_field_and_colour(void **state) {
    for (int has_tree = 0; has_tree < 2; has_tree++) {
        uint64_t seed = 5;
        subject *s = new_subject();
        if (has_tree) s->field.kernel = MB_KERNEL_INVERSE_SQUARE;
        /* The tree's balls are specks, which lead at a pixel's centre but not over its area. */
        s->picture.antialias = !has_tree;
        for (int i = 0; i < MOST; i++) {
            const uint8_t group = (uint8_t)(i % 8 < 6 ? 1 : 2 * (i % 2));
            const double spread = group == 1 ? 2 : 40;
            add(s, 60 + round(random_between(&seed, -spread, spread) * 64) / 64,
                44 + round(random_between(&seed, -spread, spread) * 64) / 64, has_tree ? 0.4 : 3,
                (mb_shape){0}, group);
        }
        assert_values(state, s, 97);
        const mb_color *pixels = pixels_of(state, s);
        for (int pixel = 44 * WIDTH; pixel < 45 * WIDTH; pixel += 4) {
            int group = 0;
            const uint8_t channels[] = {pixels[pixel].red, pixels[pixel].blue, pixels[pixel].green};
            if (truth_of_pixel(s, pixel, &group).value > 1) assert_true(channels[group] >= 127);
        }
    }
}

static void test_lone_shapes_have_their_areas(void **state) {
    const struct {
        mb_shape shape;
        double radius, area;
    } cases[] = {{{.box = {25}}, 9, 4 * 25 * 9 + MB_PI * 81},
                 {{.box = {22, 12}}, 6, 4 * 22 * 12 + 4 * (22 + 12) * 6 + MB_PI * 36},
                 {{.box = {22, 12}}, 0.01, 4 * 22.01 * 12.01},
                 {{.scale = {3, 1, 1}}, 12, MB_PI * 36 * 12}};
    for (size_t i = 0; i < 2 * MB_LENGTH(cases); i++) {
        subject *s = new_subject();
        add(s, 60.3, 44.2, cases[i / 2].radius, turned(cases[i / 2].shape, 0.6 * (double)(i % 2)),
            0);
        assert_near(area_of(state, s), cases[i / 2].area, 0.006 * cases[i / 2].area);
    }
}

static void test_plain_unions_of_shapes_have_smooth_edges(void **state) {
    subject *s = new_subject();
    s->field.surface = MB_SURFACE_SPHERES;
    add(s, 35, 44, 9, turned((mb_shape){.box = {15}}, 0.4), 0);
    add(s, 90, 44, 9, turned((mb_shape){.scale = {3, 1, 1}}, 1.1), 0);
    const mb_color *pixels = pixels_of(state, s);
    double area = 0, edge_error = 0, edge_pixels = 0;
    for (int pixel = 0; pixel < WIDTH * HEIGHT; pixel++) {
        const int row = pixel / WIDTH;
        double covered = 0, point[3];
        for (int i = 0; i < 36; i++) {
            const int part = i / 6;
            picture_point(&s->picture, pixel % WIDTH + (i % 6 + 0.5) / 6, row + (part + 0.5) / 6,
                          point);
            covered += truth_at(s, point, NULL).value > 1;
        }
        area += pixels[pixel].alpha / 255.0;
        if (covered == 0 || covered == 36) continue;
        edge_error += fabs(pixels[pixel].alpha / 255.0 - covered / 36);
        edge_pixels++;
    }
    assert_near(area, 4 * MB_PI * 81 + 30 * 18, 8);
    assert_near(edge_error / edge_pixels, 0, 0.06);
}

static void test_needles_keep_their_area_as_they_move(void **state) {
    const float half = (float)sqrt(0.5);
    const struct {
        mb_shape shape;
        double radius, area;
    } cases[] = {{{.box = {30}}, 0.3, 4 * 30 * 0.3 + MB_PI * 0.09},
                 {{.scale = {100, 1, 1}}, 0.3, MB_PI * 30 * 0.3},
                 /* A slab, seen edge on. */
                 {{.box = {30, 30}, .rotation = {half, half}}, 0.2, 4 * 30 * 0.2 + MB_PI * 0.04}};
    for (size_t i = 0; i < MB_LENGTH(cases); i++)
        for (int step = 0; step < 12; step++) {
            subject *s = new_subject();
            const mb_shape shape =
                i == 2 ? cases[i].shape : turned(cases[i].shape, MB_PI / 4 * (step >> 2));
            add(s, 60 + 0.13 * step, 44 - 0.29 * step, cases[i].radius, shape, 0);
            assert_near(area_of(state, s), cases[i].area, 0.05 * cases[i].area);
        }
}

static void test_an_outline_has_its_width_around_a_shape(void **state) {
    for (int width = 2; width <= 8; width += 6) {
        subject *s = new_subject();
        s->picture.style = MB_STYLE_OUTLINE;
        s->picture.line_width = (float)width;
        add(s, 60, 44, 8, turned((mb_shape){.box = {25, 10}}, 0.4), 0);
        const double length = 4 * (25 + 10) + 2 * MB_PI * 8;
        assert_near(area_of(state, s), width * length, 0.02 * width * length);
    }
}

static void test_groups_meet_along_a_smooth_opaque_line(void **state) {
    for (int has_cores = 0; has_cores < 2; has_cores++) {
        subject *s = new_subject();
        const mb_shape shape = {.box = {20.0F * (float)has_cores, 30.0F * (float)has_cores}};
        add(s, 45.25, 44, has_cores ? 6 : 25, shape, 0);
        add(s, 75.25, 44, has_cores ? 6 : 25, shape, 1);
        const mb_color *row = pixels_of(state, s) + (size_t)44 * WIDTH;
        for (int x = 30; x < 90; x++) {
            assert_int_equal(row[x].alpha, 255);
            assert_near(row[x].red, x < 60 ? 255 : x == 60 ? 64 : 0, has_cores ? 16 : 3);
            assert_near(row[x].red + row[x].blue, 255, 2);
        }
    }
}

static void test_each_group_has_its_style_and_carves_only_itself(void **state) {
    subject *s = new_subject();
    const mb_style styles[MB_MAX_GROUPS] = {MB_STYLE_FLAT, MB_STYLE_OUTLINE, MB_STYLE_MASK};
    s->picture.group_styles = styles;
    s->picture.line_width = 4;
    for (uint8_t group = 0; group < 3; group++)
        add(s, 20 + 40 * group, 44, 15, (mb_shape){0}, group);
    add(s, 20, 44, 8, (mb_shape){0}, 2);
    s->balls[3].weight = -5;
    const mb_color *row = pixels_of(state, s) + (size_t)44 * WIDTH;
    assert_memory_equal(&row[20], (&(mb_color){255, 0, 0, 255}), 4);
    assert_int_equal(row[60].alpha, 0);
    assert_memory_equal(&row[44], (&(mb_color){0, 0, 255, 255}), 4);
    assert_memory_equal(&row[100], (&(mb_color){255, 255, 255, 255}), 4);
}

static void test_a_hosts_buffer_draws_as_the_scenes_own(void **state) {
    uint64_t seed = 3;
    subject *s = new_subject();
    for (int i = 0; i < 30; i++) add_random(s, &seed, TILTED, 9, 2, (uint8_t)(i % 3));
    const mb_host *host = &((const test_device *)*state)->host;
    struct {
        mb_device_ball ball;
        mb_device_shape shape;
    } given[30] = {0};
    for (size_t i = 0; i < s->count; i++) {
        const mb_ball *ball = &s->balls[i];
        given[i].ball = (mb_device_ball){.radius = ball->radius,
                                         .weight = ball->weight,
                                         .color = ball->color,
                                         .group = s->groups[i]};
        for (int axis = 0; axis < 3; axis++)
            given[i].ball.position[axis] = (float)ball->position[axis];
        memcpy(given[i].shape.box, s->shapes[i].box, sizeof s->shapes->box);
        memcpy(given[i].shape.scale, s->shapes[i].scale, sizeof s->shapes->scale);
        memcpy(given[i].shape.rotation, s->shapes[i].rotation, sizeof s->shapes->rotation);
    }
    const host_buffer buffer = host_buffer_create(host, sizeof given);
    memcpy(buffer.mapped, given, sizeof given);
    const mb_ball_buffer balls = {.buffer = buffer.handle,
                                  .stride = sizeof *given,
                                  .count = s->count,
                                  .capacity = s->count,
                                  .bounds = {{-5, -5, -2}, {WIDTH + 5, HEIGHT + 5, 2}},
                                  .min_radius = 1.3F,
                                  .max_radius = 25,
                                  .group_count = 3,
                                  .has_shapes = true};
    mb_scene *scene = make_scene(state, NULL, 0, NULL);
    assert_ok(mb_scene_use_buffer(scene, &balls, &error));
    assert_ok(mb_prepare(scene, &s->picture, &error));
    const host_frame frame = host_frame_create(host, &s->picture, VK_FORMAT_R8G8B8A8_UNORM);
    const mb_color *drawn = host_frame_draw(&frame, scene, &s->picture), *own = pixels_of(state, s);
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        assert_near(drawn[i].alpha, own[i].alpha, 1);
        if (own[i].alpha == 255) assert_near(drawn[i].red, own[i].red, 1);
    }
    host_frame_destroy(&frame);
    mb_scene_destroy(scene);
    host_buffer_destroy(host, &buffer);
}

/* Whether the group both holds and lacks some point within a quarter of a pixel, in the view. */
static bool is_near_border(const subject *s, mb_point point, int group) {
    int inside = 0, all = 0;
    for (int i = 0; i < 96; i++, all++) {
        const double distance = 0.25 * (i % 3 + 1) / 3, angle = 2 * MB_PI * i / 96;
        const double near[3] = {point.x + distance * cos(angle), point.y + distance * sin(angle)};
        int owner = 0;
        inside += truth_at(s, near, &owner).value > s->field.threshold && owner == group &&
                  near[0] > 0 && near[0] < WIDTH && near[1] > 0 && near[1] < HEIGHT;
    }
    return inside > 0 && inside < all;
}

static void test_contours_follow_shapes_and_seams(void **state) {
    for (int round = 0; round < 4; round++) {
        uint64_t seed = 20 + (uint64_t)round;
        subject *s = new_subject();
        if (round == BALLS) s->field.kernel = MB_KERNEL_INVERSE_SQUARE;
        for (int i = 0; i < 12; i++) add_random(s, &seed, round, 14, 2, (uint8_t)(i % 3));
        for (size_t i = 0; i < s->count; i++) s->balls[i].weight *= 1 + 0.1F * (float)s->groups[i];
        mb_scene *scene = scene_of(state, s);
        mb_contours found;
        assert_ok(mb_scene_contours(scene, &s->picture, NULL, &found, &error));
        mb_scene_destroy(scene);
        assert_int_equal(found.contours[found.count - 1].group, 2);
        for (const mb_contour *c = found.contours; c < found.contours + found.count; c++) {
            assert_int_equal(found.colors[c->first_point].blue, c->group == 1 ? 255 : 0);
            for (size_t i = 0; i < 4 * c->curve_count; i++) {
                const mb_point point = curve_point(&found, c, (double)i / 4);
                if (!is_near_border(s, point, c->group))
                    fail_msg("round %d: %.3f, %.3f is off group %d", round, point.x, point.y,
                             c->group);
            }
        }
        mb_contours_free(&found);
    }
}

static void test_a_needle_has_one_contour(void **state) {
    subject *s = new_subject();
    add(s, 60, 44, 0.3, turned((mb_shape){.box = {40}}, 0.3), 0);
    mb_scene *scene = scene_of(state, s);
    mb_contours found;
    assert_ok(mb_scene_contours(scene, &s->picture, NULL, &found, &error));
    mb_scene_destroy(scene);
    assert_int_equal(found.count, 1);
    assert_near(curves_area(&found, found.contours), 48.3, 10);
    mb_contours_free(&found);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        device_test(test_random_shapes_match_the_reference),
        device_test(test_random_groups_give_the_greatest_field),
        device_test(test_crowded_groups_keep_their_field_and_colour),
        device_test(test_lone_shapes_have_their_areas),
        device_test(test_plain_unions_of_shapes_have_smooth_edges),
        device_test(test_needles_keep_their_area_as_they_move),
        device_test(test_an_outline_has_its_width_around_a_shape),
        device_test(test_groups_meet_along_a_smooth_opaque_line),
        device_test(test_each_group_has_its_style_and_carves_only_itself),
        device_test(test_a_hosts_buffer_draws_as_the_scenes_own),
        device_test(test_contours_follow_shapes_and_seams),
        device_test(test_a_needle_has_one_contour),
    };
    return run_device_tests(tests);
}
