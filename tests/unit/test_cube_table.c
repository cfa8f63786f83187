#include "geom/cube_table.h"
#include "support/testing.h"

static int corner_of(uint32_t edge, int end) {
    const int axis = (int)edge / 4;
    return end << axis | (int)(edge & 1) << (axis + 1) % 3 | (int)(edge >> 1 & 1) << (axis + 2) % 3;
}

static bool share_a_face(uint32_t a, uint32_t b) {
    const int corners[] = {corner_of(a, 0), corner_of(a, 1), corner_of(b, 0), corner_of(b, 1)};
    return (corners[0] & corners[1] & corners[2] & corners[3]) != 0 ||
           (corners[0] | corners[1] | corners[2] | corners[3]) != 7;
}

/* A side of a triangle either lies in a face and has no twin, or crosses the cube and has one. */
static void check_row(int inside, const uint32_t *row) {
    int sides[12][12] = {{0}};
    for (uint32_t i = 0; i < row[CUBE_ROW - 1]; i++)
        for (int k = 0; k < 3; k++) sides[row[i] >> 4 * k & 15][row[i] >> 4 * ((k + 1) % 3) & 15]++;
    assert_int_equal(row[row[CUBE_ROW - 1]], 0);
    for (uint32_t a = 0; a < 12; a++) {
        int in_faces = 0;
        for (uint32_t b = 0; b < 12; b++) {
            assert_true(sides[a][b] <= 1);
            if (!sides[a][b]) continue;
            assert_int_equal(sides[b][a], !share_a_face(a, b));
            in_faces += share_a_face(a, b);
        }
        assert_int_equal(in_faces, (inside >> corner_of(a, 0) ^ inside >> corner_of(a, 1)) & 1);
    }
}

static void every_case_is_a_manifold_through_its_crossed_edges(void **state) {
    (void)state;
    mb_cube_table table;
    mb_cube_table_fill(&table);
    uint32_t triangles = 0;
    for (int inside = 0; inside < 256; inside++) {
        check_row(inside, table.rows[inside]);
        triangles += table.rows[inside][CUBE_ROW - 1];
    }
    assert_int_equal(triangles, 820);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_case_is_a_manifold_through_its_crossed_edges)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
