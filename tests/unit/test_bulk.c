#include "support/testing.h"

enum { DIMS = 3, MOST = 5000 };
static double points[MOST + 10][DIMS];

static size_t find(size_t count, mb_box *box) {
    return mb_find_bulk(points[0], sizeof points[0], count, DIMS, 0.01, box->low, box->high);
}

static void strays_leave_the_box_as_it_was(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int trial = 0; trial < 200; trial++) {
        const size_t count = (size_t)exp(random_between(&seed, log(6), log(MOST)));
        const size_t strays = (size_t)random_between(&seed, 1, fmin((double)count / 2, 10));
        for (size_t i = 0; i < count + strays; i++)
            for (int axis = 0; axis < DIMS; axis++)
                points[i][axis] = axis <= trial % DIMS ? random_between(&seed, 0, 1) : 0;
        for (size_t i = count; i < count + strays; i++)
            points[i][trial % 2 ? i % DIMS : 2] = -pow(10, random_between(&seed, 2.1, 12));
        mb_box clean, leaky;
        assert_int_equal(find(count, &clean), 0);
        assert_int_equal(find(count + strays, &leaky), strays);
        assert_memory_equal(&clean, &leaky, sizeof clean);
    }
}

static void a_jet_and_a_second_body_are_no_strays(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (size_t i = 0; i < MOST; i++)
        for (int axis = 0; axis < DIMS; axis++) points[i][axis] = random_between(&seed, 0, 1);
    for (size_t i = 0; i < 20; i++) points[i][1] = 1 + (double)i;
    mb_box box;
    assert_int_equal(find(MOST, &box), 0);
    assert_near(box.high[1], 20, 0);
    for (size_t i = 0; i < MOST / 20; i++) points[i][0] += 1000;
    assert_int_equal(find(MOST, &box), 0);
    assert_true(box.high[0] > 1000);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(strays_leave_the_box_as_it_was),
                                       cmocka_unit_test(a_jet_and_a_second_body_are_no_strays)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
