/* Legends of any size and range, in both fonts. */
#include "io/scratch.h"

#include <metaballs/legend.h>

typedef struct drawn_box {
    int left, top, right, bottom, count;
} drawn_box;

static void widen(void *user, int left, int top, int width, int height, mb_color color) {
    drawn_box *box = user;
    assert_true(width >= 0 && height >= 0 && color.alpha > 0);
    if (left < box->left) box->left = left;
    if (top < box->top) box->top = top;
    if (left + width > box->right) box->right = left + width;
    if (top + height > box->bottom) box->bottom = top + height;
    box->count++;
}

static mb_legend *legend_of(int kind) {
    static const double ranges[][2] = {
        {0, 1}, {-1.7e308, 1.7e308}, {1, 1 + 1e-12}, {0, 5e-324}, {-3e-7, -1e-7}};
    const mb_color colors[] = {{0, 0, 255, 255}, {255, 0, 0, 255}};
    mb_swatch swatches[60];
    for (int i = 0; i < 60; i++)
        swatches[i] = (mb_swatch){i ? "W\xce\xa9\xff" : NULL, colors[i % 2]};
    const mb_legend_desc desc = {.title =
                                     kind % 3 ? "p" : "a title that is too long to stand on top",
                                 .colors = colors,
                                 .color_count = kind % 7 ? 2 : 0,
                                 .low = ranges[kind % 5][0],
                                 .high = ranges[kind % 5][1],
                                 .under = kind % 4 == 1,
                                 .over = kind % 4 < 2,
                                 .swatches = swatches,
                                 .swatch_count = (size_t)(kind * kind % 61),
                                 .built_in_font = kind % 2};
    mb_legend *legend = NULL;
    assert_int_equal(mb_legend_create(&desc, &legend, NULL), MB_OK);
    return legend;
}

static void it_stays_within_its_columns(void **state) {
    (void)state;
    static const uint32_t sizes[][2] = {{1, 1},     {60, 40},    {320, 180},
                                        {300, 900}, {1280, 720}, {9000, 90}};
    for (int kind = 0; kind < 30; kind++) {
        mb_legend *legend = legend_of(kind);
        for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
            const int width = (int)sizes[i][0], height = (int)sizes[i][1];
            const mb_picture picture = {.width = sizes[i][0], .height = sizes[i][1]};
            const int taken = (int)mb_legend_width(legend, &picture);
            drawn_box box = {.left = width, .top = height};
            mb_legend_fill(legend, &picture, widen, &box);
            assert_true(5 * taken <= 2 * width && (taken > 0) == (box.count > 0));
            assert_true(box.left == width - taken && box.right <= width);
            assert_true(box.top >= 0 && box.bottom <= height);
            if (width == 1280) assert_true(taken > 0);
        }
        mb_legend_destroy(legend);
    }
}

static void bands_give_the_whole(void **state) {
    (void)state;
    enum { SIDE = 300, BAND = 20 };
    static mb_color whole[SIDE * SIDE], banded[SIDE * SIDE];
    const mb_picture picture = {.width = SIDE, .height = SIDE};
    mb_legend *legend = legend_of(0);
    mb_legend_draw(legend, &picture, 0, SIDE, whole);
    assert_memory_not_equal(whole, banded, sizeof whole);
    for (uint32_t row = 0; row < SIDE; row += BAND)
        mb_legend_draw(legend, &picture, row, BAND, banded + (size_t)row * SIDE);
    assert_memory_equal(whole, banded, sizeof whole);
    mb_legend_destroy(legend);
    assert_int_equal(mb_legend_create(&(mb_legend_desc){.low = 1}, &legend, NULL),
                     MB_ERROR_ARGUMENT);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(it_stays_within_its_columns),
                                       cmocka_unit_test(bands_give_the_whole)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
