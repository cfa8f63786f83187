/* mb_surface_support, against the farthest point of a fine lattice that the reference finds inside.
 */
#include "reference/field.h"
#include "support/testing.h"

enum { BALLS = 6, STEPS = 64 };

static const double half_side = 4.5;

static double farthest_inside(const mb_field *field, const reference_elements *all,
                              const double way[3]) {
    double farthest = -INFINITY;
    for (int i = 0; i < STEPS * STEPS * STEPS; i++) {
        double point[3], along = 0;
        for (int axis = 0, rest = i; axis < 3; axis++, rest /= STEPS) {
            point[axis] = half_side * (2.0 * (rest % STEPS) / STEPS - 1);
            along += point[axis] * way[axis];
        }
        if (along > farthest &&
            reference_greatest_field(field, all, point, NULL).value > field->threshold)
            farthest = along;
    }
    return farthest;
}

static void it_is_never_short_and_close(void **state) {
    (void)state;
    uint64_t seed = 7;
    for (int trial = 0; trial < 20; trial++) {
        mb_field field = mb_field_default();
        field.kernel = (mb_kernel)(trial % MB_KERNEL_TABLE);
        mb_ball balls[BALLS] = {0};
        for (int i = 0; i < BALLS; i++) {
            for (int axis = 0; axis < 3; axis++)
                balls[i].position[axis] = random_between(&seed, -1.5, 1.5);
            balls[i].radius = (float)random_between(&seed, 0.6, 1);
            balls[i].weight = i == 0 && trial % 2 ? -1 : (float)random_between(&seed, 0.7, 1.3);
        }
        mb_shape shapes[BALLS];
        uint8_t groups[BALLS];
        for (int i = 0; i < BALLS; i++) {
            groups[i] = (uint8_t)(i % 2 * 5);
            for (int axis = 0; axis < 4; axis++)
                shapes[i].rotation[axis] = (float)random_between(&seed, -1, 1);
            for (int axis = 0; axis < 3; axis++) {
                shapes[i].box[axis] = (float)fmax(random_between(&seed, -1, 1), 0);
                shapes[i].scale[axis] = (float)random_between(&seed, 0.6, 1.2);
            }
        }
        const reference_elements all = {balls, trial > 14 ? shapes : NULL,
                                        trial % 3 == 1 ? groups : NULL, BALLS};
        const double angle = random_between(&seed, 0, 7);
        const double way[3] = {1.6 * cos(angle), 1.6 * sin(angle), -1.2}; /* of length 2 */
        double support = 0;
        assert_ok(mb_surface_support(&field, balls, all.shapes, all.groups, BALLS, way, &support,
                                     &error));
        const double found = farthest_inside(&field, &all, way);
        assert_true(support >= found);
        assert_near(support, found, 0.25);
    }
}

static void a_lone_ball_gives_its_radius_even_if_it_does_not_show(void **state) {
    (void)state;
    const mb_field field = mb_field_default();
    const double way[3] = {0, -1, 0};
    double support = 0;
    for (int faint = 0; faint < 2; faint++) {
        const mb_ball ball = {.position = {3, 1e6, 5}, .radius = 2, .weight = faint ? 0.01F : 1};
        assert_ok(mb_surface_support(&field, &ball, NULL, NULL, 1, way, &support, &error));
        assert_near(support, 2 - 1e6, 0.02);
    }
    assert_ok(mb_surface_support(&field, NULL, NULL, NULL, 0, way, &support, &error));
    assert_true(support == -INFINITY);
    assert_int_equal(
        mb_surface_support(&field, NULL, NULL, NULL, 0, (double[3]){0}, &support, NULL),
        MB_ERROR_ARGUMENT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_is_never_short_and_close),
        cmocka_unit_test(a_lone_ball_gives_its_radius_even_if_it_does_not_show)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
