/* What only a caller of the document library can reach: arrays, reopening, callbacks and misuse. */
#include "support/testing.h"

#include <math.h>
#include <metaballs/document.h>
#include <string.h>

static mb_error error;

static void keep_note(void *notes, const char *line) {
    strncat(notes, line, 200);
}

static void arrays_are_copied_and_get_a_files_defaults(void **state) {
    (void)state;
    double positions[] = {0, 5, 0, 2, 5, 0, 0, 5, 2, 2, 5, 2};
    char notes[1024] = "";
    const mb_points points = {.count = 4, .dims = 3, .positions = positions};
    const mb_option options[] = {{"color", "#000000"}, {"cell", "1"}, {"color", "#010203"}};
    const mb_document_desc desc = {
        .points = &points, .options = options, .option_count = 3, .note = keep_note, .user = notes};
    mb_document *first = NULL, *second = NULL;
    assert_int_equal(mb_document_open(&desc, &first, &error), MB_OK);
    positions[9] = NAN;
    assert_true(first->picture.dims == 2 && first->balls[3].radius == 1.2F);
    mb_document_report(first);
    mb_document_report_unused(first);
    assert_true(strstr(notes, "--cell has no effect") && strstr(notes, "flat along y"));

    assert_int_equal(mb_document_reopen(first, &(mb_option){"radius", "3"}, 1, &second, NULL),
                     MB_OK);
    assert_true(mb_document_given(second, "radius") && !mb_document_given(first, "radius"));
    mb_document_close(first);
    const mb_ball last = second->balls[3];
    assert_true(last.position[0] == 2 && last.radius == 3 && last.color.blue == 3);
    mb_document_close(second);

    assert_int_equal(mb_document_open(&desc, &first, &error), MB_ERROR_ARGUMENT);
    assert_string_equal(error.message, "point 3: its position is not finite");
    assert_null(first);
}

static void arrays_bring_shapes_groups_and_keys(void **state) {
    (void)state;
    mb_key keys[] = {{1, MB_PROPERTY_ROTATION, MB_EASE_LINEAR, 0, 1, {0}},
                     {1, MB_PROPERTY_ROTATION, MB_EASE_LINEAR, 2, 1, {360}}};
    const mb_points points = {.count = 2,
                              .dims = 2,
                              .positions = (double[]){0, 0, 3, 0},
                              .shapes = (mb_shape[]){{.box = {0}}, {.box = {2}}},
                              .groups = (uint8_t[]){0, 1},
                              .group_names = {"oil", "water"},
                              .group_count = 2,
                              .keys = keys,
                              .key_count = 2};
    const mb_document_desc desc = {.points = &points, .use = {.span = MB_SPAN_SERIES, .fps = 4}};
    mb_document *document = NULL;
    assert_int_equal(mb_document_open(&desc, &document, &error), MB_OK);
    assert_int_equal(document->run_length, 9);
    assert_int_equal(mb_document_seek(document, 4, &error), MB_OK);
    assert_true(document->shapes[1].box[0] == 2 && fabsf(document->shapes[1].rotation[3]) == 1);
    assert_string_equal(document->groups[document->ball_groups[1]].name, "water");
    mb_document_close(document);

    keys[1].time = 0;
    assert_int_equal(mb_document_open(&desc, &document, &error), MB_ERROR_ARGUMENT);
    assert_non_null(strstr(error.message, "key 1 is out of order"));
}

static void bad_options_are_named(void **state) {
    (void)state;
    static const mb_option bad[] = {{"colour", "#ff0000"}, {"reach", "1"}, {"slice", "x,z"}};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        const mb_document_desc desc = {.options = &bad[i], .option_count = 1};
        mb_document *document = NULL;
        assert_int_equal(mb_document_open(&desc, &document, NULL), MB_ERROR_ARGUMENT);
        assert_int_equal(mb_document_open(&desc, &document, &error), MB_ERROR_ARGUMENT);
        assert_non_null(strstr(error.message, bad[i].key));
    }
}

static void calls_out_of_order_fail_and_leave_it_usable(void **state) {
    (void)state;
    mb_document *document = NULL;
    mb_mesh mesh;
    assert_int_equal(mb_document_open(&(mb_document_desc){0}, &document, &error), MB_OK);
    assert_int_equal(mb_document_seek(document, 1, &error), MB_ERROR_ARGUMENT);
    assert_int_equal(mb_document_mesh(document, &mesh, &error), MB_ERROR_ARGUMENT);
    assert_int_equal(mb_document_move_cut(document, 7, 0, &error), MB_ERROR_ARGUMENT);
    assert_int_equal(mb_document_seek(NULL, 0, &error), MB_ERROR_ARGUMENT);
    assert_int_equal(mb_document_restart(document, &error), MB_OK);
    assert_int_equal(document->points.count, 36);
    mb_document_close(document);
}

static bool cancel(void *user, const char *stage, double fraction) {
    (void)user, (void)stage, (void)fraction;
    return false;
}

static void progress_can_cancel(void **state) {
    (void)state;
    const char *const paths[] = {METABALLS_SCENE};
    const mb_document_desc desc = {.paths = paths, .path_count = 1, .progress = cancel};
    mb_document *document = NULL;
    assert_int_equal(mb_document_open(&desc, &document, &error), MB_ERROR_CANCELLED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arrays_are_copied_and_get_a_files_defaults),
        cmocka_unit_test(arrays_bring_shapes_groups_and_keys),
        cmocka_unit_test(bad_options_are_named),
        cmocka_unit_test(calls_out_of_order_fail_and_leave_it_usable),
        cmocka_unit_test(progress_can_cancel)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
