/* Depth in 3D against the oracle: every hit lies on the surface, and no ray skips one. */
#include "core/numbers.h"
#include "engine/scene.h"
#include "gpu/host.h"
#include "gpu/pictures.h"
#include "reference/rays.h"

#include <stdlib.h>

enum { WIDTH = 45, HEIGHT = 34, PIXELS = WIDTH * HEIGHT };

static float depths[PIXELS];

static mb_picture picture_from(double x, double y, double z, double fov) {
    return camera_picture(WIDTH, HEIGHT, (mb_camera){{x, y, z}, {0}, {0, 1, 0}, fov});
}

/* In a cube about the origin, with radii from `radius` to twice that. The caller frees them. */
static mb_ball *cloud(uint64_t seed, size_t count, double half_side, double radius) {
    mb_ball *balls = calloc(count, sizeof *balls);
    assert_non_null(balls);
    for (mb_ball *ball = balls; ball < balls + count; ball++) {
        for (int axis = 0; axis < 3; axis++)
            ball->position[axis] = random_between(&seed, -half_side, half_side);
        ball->radius = (float)random_between(&seed, radius, 2 * radius);
        ball->weight = 1;
    }
    return balls;
}

/* Every fifth ball carves, and every third lies off the space. */
static void vary(mb_ball *balls, size_t count) {
    for (size_t i = 0; i < count; i++) {
        balls[i].weight = i % 5 == 4 ? -1.5F : 0.6F + 0.3F * (float)(i % 4);
        balls[i].offset = i % 3 == 1 ? 0.6F * balls[i].radius : 0;
    }
}

/* Fills `depths`, checks every `stride`th, and returns how many of those hit. */
static int check_depths(void **state, const reference_scene *reference, const mb_picture *picture,
                        int stride) {
    mb_scene *scene = make_scene(state, reference->balls, reference->count, &reference->field);
    assert_ok(mb_render_values(scene, picture, 0, picture->height, depths, &error));
    mb_scene_destroy(scene);
    const int width = (int)picture->width;
    int hits = 0;
    for (int i = 0; i < width * (int)picture->height; i += stride) {
        const int row = i / width;
        const reference_ray ray = reference_camera_ray(picture, i % width + 0.5, row + 0.5);
        const double miss = reference_ray_miss(reference, &ray, depths[i]);
        if (!(miss <= 1))
            fail_msg("kernel %d, pixel %d,%d at distance %.9g is off by %g times the accuracy",
                     reference->field.kernel, i % width, row, (double)depths[i], miss);
        hits += isfinite(depths[i]) != 0;
    }
    return hits;
}

static void a_lone_ball_is_a_sphere(void **state) {
    const mb_ball ball = {.position = {0.3, -0.2, 0}, .radius = 1.25F, .weight = 1};
    const mb_picture picture = picture_from(2, 3, 5, 40);
    const reference_scene scene = {mb_field_default(), &ball, 1, 0.1, 10};
    assert_true(check_depths(state, &scene, &picture, 1) > 200);
    for (int i = 0; i < PIXELS; i++) {
        const int row = i / WIDTH;
        const reference_ray ray = reference_camera_ray(&picture, i % WIDTH + 0.5, row + 0.5);
        double along = 0;
        double chord2 = ball.radius * ball.radius;
        for (int axis = 0; axis < 3; axis++) {
            const double to_centre = ball.position[axis] - ray.origin[axis];
            along += to_centre * ray.direction[axis];
            chord2 -= to_centre * to_centre;
        }
        chord2 += along * along;
        if (chord2 > 0.01) assert_near(depths[i], along - sqrt(chord2), 2e-5);
        if (chord2 < -0.001) assert_true(isinf(depths[i]));
    }
}

static void every_kernel_from_outside_and_inside(void **state) {
    for (int kernel = 0; kernel < MB_KERNEL_COUNT; kernel++) {
        const double radius = kernel == MB_KERNEL_INVERSE_SQUARE ? 0.25 : 0.4;
        mb_ball *balls = cloud((uint64_t)kernel + 1, 60, 3, radius);
        vary(balls, 60);
        balls[0] = (mb_ball){.position = {1, 1, 1}, .radius = 1, .weight = 2};
        const reference_scene scene = {field_with((mb_kernel)kernel), balls, 60, 0.03, 16};
        const mb_picture outside = picture_from(5, 4, 7, 45);
        const mb_picture inside = picture_from(1.1, 1.2, 1, 120);
        assert_in_range(check_depths(state, &scene, &outside, 2), 100, 700);
        assert_int_equal(check_depths(state, &scene, &inside, 2), PIXELS / 2);
        free(balls);
    }
}

static void steep_fields(void **state) {
    mb_ball *balls = cloud(3, 60, 3, 0.4);
    vary(balls, 60);
    reference_scene scene = {mb_field_default(), balls, 60, 0.01, 16};
    const mb_picture picture = picture_from(5, 4, 7, 45);
    scene.field.reach = 1.02;
    assert_true(check_depths(state, &scene, &picture, 1) > 200);
    scene.field = field_with(MB_KERNEL_GAUSSIAN);
    scene.field.sharpness = 50;
    assert_true(check_depths(state, &scene, &picture, 1) > 200);
    free(balls);
}

/* Two balls that have only just merged, seen so closely that the neck fills a few rows. */
static void thin_necks_and_grazing_rays(void **state) {
    const double half_gap = 2.5 * sqrt(1 - 0.84 / cbrt(2)) - 0.001;
    const mb_ball pair[] = {{.position = {-half_gap, 0, 0}, .radius = 1, .weight = 1},
                            {.position = {half_gap, 0, 0}, .radius = 1, .weight = 1}};
    const reference_scene scene = {mb_field_default(), pair, 2, 0.005, 8};
    mb_picture picture = picture_from(0, 0, 6, 4);
    check_depths(state, &scene, &picture, 1);
    assert_near(depths[HEIGHT / 2 * WIDTH + WIDTH / 2], 5.95, 0.03);
    assert_true(isinf(depths[WIDTH / 2]));

    picture = picture_from(2, 1, 6, 0.2);
    picture.camera.look_at[0] = 1.6;
    picture.camera.look_at[1] = 0.987;
    assert_in_range(check_depths(state, &scene, &picture, 1), 100, PIXELS - 100);
}

static void a_packed_fluid_from_above_along_and_within(void **state) {
    enum { SIDE = 14, COUNT = SIDE * SIDE * SIDE };
    static mb_ball balls[COUNT];
    for (int i = 0; i < COUNT; i++) {
        const int cell[] = {i % SIDE, i / SIDE % SIDE, i / SIDE / SIDE};
        balls[i] = (mb_ball){
            .position = {cell[0] - 7, -cell[1], cell[2] - 7}, .radius = 0.8F, .weight = 1};
    }
    const reference_scene scene = {mb_field_default(), balls, COUNT, 0.1, 40};
    const mb_picture pictures[] = {picture_from(9, 12, 15, 40), picture_from(1, 1.8, 12, 20),
                                   picture_from(2, -6, 1, 100)};
    for (size_t i = 0; i < MB_LENGTH(pictures); i++)
        assert_true(check_depths(state, &scene, &pictures[i], 7) > 80);
}

static void distant_inverse_square_balls_are_grouped_within_the_accuracy(void **state) {
    enum { COUNT = 3000 };
    mb_ball *balls = cloud(4, COUNT, 10, 0.1);
    const reference_scene scene = {field_with(MB_KERNEL_INVERSE_SQUARE), balls, COUNT, 0.25, 50};
    const mb_picture picture = picture_from(15, 12, 25, 30);
    assert_true(check_depths(state, &scene, &picture, 23) > 10);
    for (size_t i = 0; i < COUNT; i++) {
        balls[i].position[i % 3] = balls[i].position[i % 3] / 10 + 4;
        balls[i].radius *= 1.2F;
    }
    vary(balls, COUNT);
    assert_true(check_depths(state, &scene, &picture, 23) > 10);
    free(balls);
}

/* Each is under a pixel wide, so most rays of a beam that holds one pass it by. */
static void no_small_inverse_square_ball_is_missed(void **state) {
    enum { COUNT = 1500 };
    mb_ball *balls = cloud(12, COUNT, 1, 0.003);
    vary(balls, COUNT);
    const reference_scene scene = {field_with(MB_KERNEL_INVERSE_SQUARE), balls, COUNT, 100, 0};
    const mb_picture picture = picture_from(5, 4, 7, 4);
    assert_true(check_depths(state, &scene, &picture, 1) > 15);
    int crossings = 0;
    for (int i = 0; i < PIXELS; i++) {
        const int row = i / WIDTH;
        const reference_ray ray = reference_camera_ray(&picture, i % WIDTH + 0.5, row + 0.5);
        for (const mb_ball *ball = balls; ball < balls + COUNT; ball++) {
            const mb_vector apart =
                mb_vector_add(mb_vector_of(ball->position), -1, mb_vector_of(ray.origin));
            const double along = mb_vector_dot(apart, mb_vector_of(ray.direction));
            const double aside2 =
                mb_vector_dot(apart, apart) - along * along + ball->offset * ball->offset;
            if (aside2 > 0.9 * ball->weight * ball->radius * ball->radius) continue;
            assert_true(depths[i] < along);
            crossings++;
        }
    }
    assert_true(crossings > 15);
    free(balls);
}

enum { CLOUD, CLUMPS, SHEET, LINE, MIXED_SIZES, SHAPE_COUNT };

static void reshape(mb_ball *balls, size_t count, int shape, uint64_t *seed) {
    for (size_t i = count; i-- > 0;) {
        double *place = balls[i].position;
        for (int axis = 0; axis < 3; axis++) {
            if (shape == CLUMPS && i >= 6)
                place[axis] = balls[i % 6].position[axis] + place[axis] / 8;
            if ((shape == SHEET && axis == 1) || (shape == LINE && axis > 0)) place[axis] = 0;
        }
        if (shape == MIXED_SIZES)
            balls[i].radius *= (float)(0.3 / sqrt(random_between(seed, 1e-3, 1)));
    }
}

/* Pixels are as fine as a real picture's, so that rays share their beams, in a window on one ball.
 * Radii run from specks in a faint haze to a haze that swallows them. */
static int check_random_scene(void **state, mb_kernel kernel, uint64_t seed, size_t count) {
    const int shape = (int)(seed % SHAPE_COUNT);
    const bool varies = seed & 1;
    const double haze =
        kernel == MB_KERNEL_INVERSE_SQUARE ? 5 / sqrt((double)count) : 5 / cbrt((double)count);
    const double radius = haze * random_between(&seed, 0.3, 1.3);
    mb_ball *balls = cloud(seed, count, 10, radius);
    reshape(balls, count, shape, &seed);
    if (varies) vary(balls, count);
    mb_picture picture = picture_from(0, 0, 0, random_between(&seed, 1, 8));
    const double reach = seed % 4 ? 25 : 5;
    for (int axis = 0; axis < 3; axis++) {
        picture.camera.position[axis] = random_between(&seed, -reach, reach);
        picture.camera.look_at[axis] = balls[0].position[axis] + radius;
    }
    const reference_scene scene = {field_with(kernel), balls, count, 0.7 * radius, 60};
    const int hits = check_depths(state, &scene, &picture, 37);
    free(balls);
    return hits;
}

static void random_scenes_of_many_shapes(void **state) {
    int hits = 0;
    for (uint64_t seed = 0; seed < (uint64_t)2 * SHAPE_COUNT; seed++)
        hits += check_random_scene(state, MB_KERNEL_INVERSE_SQUARE, seed, 400) +
                check_random_scene(state, MB_KERNEL_SEXTIC, seed, 400);
    assert_true(hits > 200);
}

static void mixed_sizes_and_far_clumps(void **state) {
    enum { COUNT = 4000 };
    mb_ball *balls = cloud(5, COUNT, 12, 0.05);
    balls[7] = (mb_ball){.position = {0, -50, 0}, .radius = 45, .weight = 1};
    for (size_t i = 0; i < COUNT; i += 2) balls[i].position[0] += 1500;
    reference_scene scene = {mb_field_default(), balls, COUNT, 0.02, 60};
    const mb_picture picture = picture_from(5, 6, 20, 50);
    assert_true(check_depths(state, &scene, &picture, 3) > 100);
    scene = (reference_scene){field_with(MB_KERNEL_INVERSE_SQUARE), balls, 500, 0.1, 60};
    assert_true(check_depths(state, &scene, &picture, 29) > 10);
    free(balls);
}

static void scale_and_place_change_nothing(void **state) {
    static float plain[PIXELS];
    const double scales[] = {1, 1e-4, 1e4, 1};
    for (size_t turn = 0; turn < MB_LENGTH(scales); turn++) {
        const double scale = scales[turn];
        const double shift[3] = {turn == 3 ? 500000 : 0, turn == 3 ? 5400000 : 0, 0};
        mb_ball *balls = cloud(6, 50, 3 * scale, 0.4 * scale);
        mb_picture picture = picture_from(5 * scale, 4 * scale, 7 * scale, 45);
        for (int axis = 0; axis < 3; axis++) {
            for (int i = 0; i < 50; i++) balls[i].position[axis] += shift[axis];
            picture.camera.position[axis] += shift[axis];
            picture.camera.look_at[axis] += shift[axis];
        }
        const reference_scene scene = {mb_field_default(), balls, 50, 0.05 * scale, 16 * scale};
        assert_true(check_depths(state, &scene, &picture, 3) > 100);
        for (int i = 0; i < PIXELS; i++) {
            if (turn == 0) plain[i] = depths[i];
            assert_near(fmin(depths[i] / scale, 99), fmin(plain[i], 99), 0.002);
        }
        free(balls);
    }
}

/* More balls on one ray than the software driver lets a loop count. */
static void crowds_are_summed_whole(void **state) {
    enum { COUNT = 100000 };
    mb_picture picture = picture_from(0, 0, 40, 40);
    for (int scattered = 0; scattered < 2; scattered++) {
        mb_ball *balls = cloud(7, COUNT, scattered, 10);
        for (size_t i = 0; i < COUNT; i++) {
            balls[i].radius = 10 + 1e-3F * (float)(i & (size_t)scattered); /* so none are thinned */
            balls[i].weight = 1e-5F;
        }
        if (scattered) picture.width = picture.height = 3;
        const reference_scene scene = {mb_field_default(), balls, COUNT, 10, 40};
        assert_true(check_depths(state, &scene, &picture, scattered ? 1 : 127) > 0);
        free(balls);
    }
}

/* Hundreds of balls reach each point of the surface, and then all of them, which the tree thins.
 * The pixels are as fine as a real picture's. */
static void heavy_overlap_keeps_the_accuracy(void **state) {
    enum { COUNT = 6000 };
    const struct {
        mb_kernel kernel;
        float radius;
    } cases[] = {{MB_KERNEL_SEXTIC, 0.5F},
                 {MB_KERNEL_SEXTIC, 12},
                 {MB_KERNEL_SEXTIC, 60},
                 {MB_KERNEL_QUARTIC, 60},
                 {MB_KERNEL_GAUSSIAN, 20}};
    mb_ball *balls = cloud(11, COUNT, 1, 1);
    for (size_t i = 0; i < MB_LENGTH(cases); i++) {
        const double size = 1 + 2.5 * cases[i].radius;
        for (int ball = 0; ball < COUNT; ball++) balls[ball].radius = cases[i].radius;
        const reference_scene scene = {field_with(cases[i].kernel), balls, COUNT, 0.2 * size,
                                       5 * size};
        mb_picture picture = picture_from(size, 2 * size, 3 * size, 1);
        picture.width = picture.height = 8;
        assert_int_equal(check_depths(state, &scene, &picture, 4), 16);
    }
    free(balls);
}

static void the_direct_sum_finds_the_same_surface(void **state) {
    const mb_kernel kernels[] = {MB_KERNEL_SEXTIC, MB_KERNEL_INVERSE_SQUARE};
    for (size_t i = 0; i < MB_LENGTH(kernels); i++) {
        mb_ball *balls = cloud(8, 1000, 10, i ? 0.2 : 0.5);
        vary(balls, 1000);
        const reference_scene scene = {field_with(kernels[i]), balls, 1000, 0.2, 50};
        mb_picture picture = picture_from(15, 12, 25, 30);
        picture.width = 13;
        picture.height = 10;
        picture.method = MB_METHOD_DIRECT;
        assert_true(check_depths(state, &scene, &picture, 2) > 10);
        free(balls);
    }
}

static void the_last_of_many_balls_shows(void **state) {
    enum { COUNT = 65537 };
    mb_ball *balls = cloud(9, COUNT, 40, 0.3);
    balls[COUNT - 1] = (mb_ball){.position = {0, 0, 100}, .radius = 1, .weight = 1};
    const reference_scene scene = {mb_field_default(), balls, COUNT, 0.1, 150};
    const mb_picture picture = picture_from(0, 0, 105, 40);
    assert_true(check_depths(state, &scene, &picture, 13) > 50);
    assert_near(depths[HEIGHT / 2 * WIDTH + WIDTH / 2], 4, 0.01);
    free(balls);
}

static void nothing_shows_without_positive_balls(void **state) {
    const mb_ball balls[] = {{.radius = 1, .weight = -1}, {.radius = 0, .weight = 1}};
    const mb_picture picture = picture_from(0, 0, 5, 40);
    for (size_t count = 0; count <= 2; count++)
        for (int kernel = 0; kernel < 2; kernel++) {
            const reference_scene scene = {field_with((mb_kernel)kernel), balls, count, 1, 5};
            assert_int_equal(check_depths(state, &scene, &picture, 1), 0);
        }
}

/* From 1e3 to 1e12 away. Their radii run from a speck's to a millionth of that distance, where even
 * inverse-square adds nothing to the bulk. */
static void make_strays(mb_ball *strays, size_t count, uint64_t *seed) {
    for (mb_ball *stray = strays; stray < strays + count; stray++) {
        const double digits = random_between(seed, 3, 12);
        for (int axis = 0; axis < 3; axis++)
            stray->position[axis] = pow(10, digits) * random_between(seed, -1, 1);
        stray->radius = (float)pow(10, random_between(seed, -5, digits - 6));
    }
}

static double mean_difference(const mb_color *a, const mb_color *b, int count) {
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += abs(a[i].red - b[i].red) + abs(a[i].green - b[i].green) + abs(a[i].blue - b[i].blue);
    return sum / (3 * count);
}

/* Whether no ray needs a second round of so many loop turns: a measure of time that never varies.
 */
static bool finishes_within(mb_scene *scene, const mb_picture *picture, uint32_t work) {
    const mb_tuning usual = scene->gpu->tuning;
    scene->gpu->tuning.rays.max_work = work;
    scene->gpu->tuning.rays.rounds = scene->gpu->tuning.rays.long_rounds = 1;
    const host_frame frame =
        host_frame_create(&scene->gpu->host, picture, VK_FORMAT_R8G8B8A8_UNORM);
    assert_ok(mb_prepare(scene, picture, &error));
    host_frame_draw(&frame, scene, picture);
    host_frame_destroy(&frame);
    scene->gpu->tuning = usual;
    return !mb_scene_frame_overran(scene);
}

static void strays_change_nothing_near_the_bulk(void **state) {
    enum { BULK = 500, STRAYS = 7 };
    for (uint64_t kernel = 0; kernel < MB_KERNEL_COUNT; kernel++) {
        uint64_t seed = kernel;
        mb_ball *balls =
            cloud(seed, BULK + STRAYS, 3, kernel == MB_KERNEL_INVERSE_SQUARE ? 0.09 : 0.2);
        make_strays(balls + BULK, STRAYS, &seed);
        const reference_scene scene = {field_with((mb_kernel)kernel), balls, BULK + STRAYS, 0.05,
                                       16};
        const mb_picture picture = picture_from(5, 4, 7, 45);
        assert_true(check_depths(state, &scene, &picture, 17) > 20);
        if (kernel == MB_KERNEL_INVERSE_SQUARE || kernel == MB_KERNEL_SEXTIC) {
            mb_color *alone = draw_balls(state, balls, BULK, &scene.field, &picture);
            mb_color *among = draw_balls(state, balls, BULK + STRAYS, &scene.field, &picture);
            assert_near(mean_difference(alone, among, PIXELS), 0, 0.1);
            free(alone);
            free(among);
        }
        free(balls);
    }
}

static void strays_cost_the_bulks_rays_little(void **state) {
    enum { BULK = 3000, STRAYS = 7 };
    const mb_kernel kernels[] = {MB_KERNEL_SEXTIC, MB_KERNEL_INVERSE_SQUARE};
    mb_picture picture = picture_from(5, 4, 7, 0.5);
    picture.style = MB_STYLE_FLAT;
    picture.antialias = false;
    for (uint64_t i = 0; i < MB_LENGTH(kernels); i++) {
        uint64_t seed = i;
        const mb_field field = field_with(kernels[i]);
        mb_ball *balls = cloud(seed, BULK + STRAYS, 3, i ? 0.04 : 0.1);
        make_strays(balls + BULK, STRAYS, &seed);
        mb_scene *scene = make_scene(state, balls, BULK, &field);
        uint32_t work = 100;
        while (!finishes_within(scene, &picture, work)) work += work / 4;
        assert_in_range(work, 101, 20000);
        assert_ok(mb_scene_set_balls(scene, balls, BULK + STRAYS, &error));
        assert_true(finishes_within(scene, &picture, work + work / 2));
        mb_scene_destroy(scene);
        free(balls);
    }
}

/* The most that a pixel differs from the mean of its left and right neighbours. */
static int roughness(const mb_color *pixels) {
    int most = 0;
    for (int i = 0; i < PIXELS; i++)
        if (i % WIDTH > 0 && i % WIDTH < WIDTH - 1)
            most = MB_MAX(most, abs(2 * pixels[i].blue - pixels[i - 1].blue - pixels[i + 1].blue));
    return most / 2;
}

/* From either side, all rays see the same wall: the near one or the far one. */
static void a_camera_on_the_surface_sees_no_speckle(void **state) {
    const mb_ball ball = {.radius = 1, .weight = 1};
    const double heights[] = {0, 1e-7, -1e-7, 1e-6, -1e-6, -3e-6, -5e-6, -9e-6, 3e-5, -1e-3};
    for (int kernel = 0; kernel < MB_KERNEL_COUNT; kernel++)
        for (size_t i = 0; i < MB_LENGTH(heights); i++) {
            const reference_scene scene = {field_with((mb_kernel)kernel), &ball, 1, 1, 0};
            const double away = 1 + heights[i];
            mb_picture picture = picture_from(0.6 * away, 0, 0.8 * away, 20);
            assert_int_equal(check_depths(state, &scene, &picture, 1), PIXELS);
            for (int pixel = 0; pixel < PIXELS; pixel++) assert_near(depths[pixel], depths[0], 0.1);
            if (heights[i] >= 0) assert_near(depths[0], 0, 1e-3);
            if (kernel <= MB_KERNEL_SEXTIC) {
                mb_color *pixels = draw_balls(state, &ball, 1, &scene.field, &picture);
                assert_in_range(roughness(pixels), 0, 3);
                free(pixels);
            }
            /* Looking away, they all see nothing or all see that wall. */
            picture.camera.look_at[2] = 9;
            const bool is_inside = depths[0] > 1;
            assert_int_equal(check_depths(state, &scene, &picture, 1), is_inside ? PIXELS : 0);
        }
}

/* A GPU's budget outlasts these scenes, so a small one stands in for a large scene. */
static void rays_carry_on_over_many_rounds(void **state) {
    mb_gpu *gpu = &((test_device *)*state)->context->gpu;
    const mb_tuning usual = gpu->tuning;
    const mb_kernel kernels[] = {MB_KERNEL_SEXTIC, MB_KERNEL_INVERSE_SQUARE};
    const mb_picture picture = picture_from(5, 4, 7, 45);
    mb_picture plain = picture; /* whose rays all start in the first round */
    plain.antialias = false;
    for (size_t i = 0; i < MB_LENGTH(kernels); i++) {
        mb_ball *balls = cloud(10, 200, 3, i ? 0.15 : 0.3);
        vary(balls, 200);
        const reference_scene scene = {field_with(kernels[i]), balls, 200, 0.05, 16};
        gpu->tuning = usual;
        mb_color *at_once = draw_balls(state, balls, 200, &scene.field, &picture);
        const uint32_t work = i ? 1000 : 100;
        mb_scene *probe = make_scene(state, balls, 200, &scene.field);
        assert_false(finishes_within(probe, &plain, 2 * work));
        mb_scene_destroy(probe);
        gpu->tuning.rays.max_work = work;
        assert_true(check_depths(state, &scene, &picture, 7) > 30);
        mb_color *in_rounds = draw_balls(state, balls, 200, &scene.field, &picture);
        assert_near(mean_difference(at_once, in_rounds, PIXELS), 0, 0.1);
        free(at_once);
        free(in_rounds);
        free(balls);
    }
    gpu->tuning = usual;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        device_test(a_lone_ball_is_a_sphere),
        device_test(every_kernel_from_outside_and_inside),
        device_test(steep_fields),
        device_test(thin_necks_and_grazing_rays),
        device_test(a_packed_fluid_from_above_along_and_within),
        device_test(distant_inverse_square_balls_are_grouped_within_the_accuracy),
        device_test(no_small_inverse_square_ball_is_missed),
        device_test(random_scenes_of_many_shapes),
        device_test(mixed_sizes_and_far_clumps),
        device_test(scale_and_place_change_nothing),
        device_test(crowds_are_summed_whole),
        device_test(heavy_overlap_keeps_the_accuracy),
        device_test(the_direct_sum_finds_the_same_surface),
        device_test(the_last_of_many_balls_shows),
        device_test(nothing_shows_without_positive_balls),
        device_test(strays_change_nothing_near_the_bulk),
        device_test(strays_cost_the_bulks_rays_little),
        device_test(a_camera_on_the_surface_sees_no_speckle),
        device_test(rays_carry_on_over_many_rounds)};
    return run_device_tests(tests);
}
