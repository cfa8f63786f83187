/* The weights of MB_LIKE_SPLASHSURF, as pictures see them. */
#include "gpu/fixture.h"
#include "reference/field.h"

enum { COUNT = 150, SIDE = 12 };

static float value_at_pixel(mb_scene *scene, int pixel, double *point) {
    mb_picture picture = mb_picture_default(SIDE, SIDE);
    picture.view = (mb_view){0, 0, 3, 3};
    float values[SIDE * SIDE];
    assert_ok(mb_render_values(scene, &picture, 0, SIDE, values, &error));
    const int column = pixel % SIDE, row = pixel / SIDE;
    point[0] = (column + 0.5) * 3 / SIDE;
    point[1] = 3 - (row + 0.5) * 3 / SIDE;
    point[2] = 0;
    return values[pixel];
}

static void assert_field(mb_scene *scene, const mb_field *field) {
    mb_ball given[COUNT], weighed[COUNT];
    const size_t count = mb_scene_count(scene);
    assert_ok(mb_scene_read_balls(scene, 0, given, count, &error));
    for (size_t i = 0; i < count; i++) {
        weighed[i] = given[i];
        if (field->like == MB_LIKE_SPLASHSURF)
            weighed[i].weight /=
                (float)reference_field(field, given, count, given[i].position).value;
    }
    for (int pixel = 0; pixel < SIDE * SIDE; pixel += 17) {
        double point[3];
        const float value = value_at_pixel(scene, pixel, point);
        assert_true(reference_miss(field, reference_field(field, weighed, count, point), value) <
                    1);
    }
}

static void densities_follow_every_change(void **state) {
    mb_ball balls[COUNT];
    uint64_t seed = 5;
    for (int i = 0; i < COUNT; i++) {
        balls[i] = (mb_ball){.radius = 0.2F, .weight = 1};
        for (int axis = 0; axis < 3; axis++) {
            balls[i].position[axis] = random_between(&seed, 0, axis < 2 ? 3 : 0.5);
            balls[i].velocity[axis] = (float)random_between(&seed, -1, 1);
        }
    }
    mb_field field = mb_field_like(MB_LIKE_SPLASHSURF);
    mb_scene *scene = make_scene(state, balls, COUNT, &field);
    assert_field(scene, &field);
    const mb_motion motion = {.seconds = 0.3, .bounds = {{0, 0, 0}, {3, 3, 0.5}}, .bounce = 1};
    assert_ok(mb_scene_step(scene, &motion, 1, &error));
    assert_field(scene, &field);
    assert_ok(mb_scene_write_balls(scene, 10, balls, 50, &error));
    assert_field(scene, &field);
    assert_ok(mb_scene_remove_balls(scene, COUNT - 40, 40, &error));
    assert_field(scene, &field);
    field.reach = 3;
    assert_ok(mb_scene_set_field(scene, &field, &error));
    assert_field(scene, &field);
    field.like = MB_LIKE_NONE;
    assert_ok(mb_scene_set_field(scene, &field, &error));
    assert_field(scene, &field);
    mb_scene_destroy(scene);
}

/* More than one round of the pass. */
static void balls_at_one_point_weigh_as_one(void **state) {
    enum { CROWD = 13000 };
    static mb_ball balls[CROWD];
    for (int i = 0; i < CROWD; i++) balls[i] = (mb_ball){{0, 3, 0}, .radius = 0.2F, .weight = 1};
    const mb_field field = mb_field_like(MB_LIKE_SPLASHSURF);
    mb_scene *scene = make_scene(state, balls, CROWD, &field);
    double point[3];
    const float value = value_at_pixel(scene, 0, point);
    assert_true(reference_miss(&field, reference_field(&field, balls, 1, point), value) < 1);
    mb_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {device_test(densities_follow_every_change),
                                       device_test(balls_at_one_point_weigh_as_one)};
    return run_device_tests(tests);
}
