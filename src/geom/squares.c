#include "geom/squares.h"

#include "core/error.h"
#include "core/numbers.h"
#include <stdlib.h>
#include <string.h>

/* Catmull-Rom interpolation in two dimensions leaves its samples' range by at most 9/32 of it. */
static const float overshoot = 0.3F;

/* A third difference of this share of the range moves a straight edge by under 0.01 of a cell. */
static const float most_roughness = 0.1F;

static const float outside = -1;

/* A cell lies between samples and has split x split squares. The corners of the squares have an
 * extra ring that is outside, and lies on the frame's edge too: it closes the loops there. */
struct mb_squares {
    mb_loops *loops;
    uint32_t columns, rows; /* of cells */
    uint32_t split;
    float threshold;
    float weights[MB_SQUARES_PER_PIXEL + 1][4];
    uint32_t rows_taken;
    bool too_sparse;

    float *levels[4]; /* the last four rows of samples; the cells lie between the middle two */
    float *lows, *highs;
    uint8_t *crossed;     /* a cell each: whether the contour may cross it */
    float *upper, *lower; /* the corners of one row of squares, valid in the crossed cells */
    uint32_t *nodes_above;
    uint32_t node_left, region_entered;
    float *storage;
};

static void catmull_rom(float t, float weights[4]) {
    weights[0] = t * (t * (2 - t) - 1) / 2;
    weights[1] = (t * t * (3 * t - 5) + 2) / 2;
    weights[2] = t * (t * (4 - 3 * t) + 1) / 2;
    weights[3] = t * t * (t - 1) / 2;
}

static size_t corner_count(const mb_squares *s) {
    return (size_t)s->columns * s->split + 3;
}

mb_status mb_squares_create(uint32_t width, uint32_t height, uint32_t density, float threshold,
                            mb_loops *loops, mb_squares **squares, mb_error *error) {
    mb_squares *s = calloc(1, sizeof *s);
    if (!s) return MB_FAIL_MEMORY(error);
    *s = (mb_squares){.loops = loops,
                      .columns = width * density,
                      .rows = height * density,
                      .split = MB_SQUARES_PER_PIXEL / density,
                      .threshold = threshold};
    float **arrays[] = {&s->levels[0], &s->levels[1], &s->levels[2], &s->levels[3],
                        &s->lows,      &s->highs,     &s->upper,     &s->lower};
    s->storage = calloc(corner_count(s) * MB_LENGTH(arrays), sizeof *s->storage);
    s->crossed = calloc(s->columns, sizeof *s->crossed);
    s->nodes_above = calloc(corner_count(s), sizeof *s->nodes_above);
    if (!s->storage || !s->crossed || !s->nodes_above) {
        mb_squares_destroy(s);
        return MB_FAIL_MEMORY(error);
    }
    for (size_t i = 0; i < MB_LENGTH(arrays); i++) *arrays[i] = s->storage + i * corner_count(s);
    for (size_t i = 0; i < corner_count(s); i++) s->upper[i] = s->lower[i] = outside;
    for (uint32_t i = 0; i <= s->split; i++) catmull_rom((float)i / (float)s->split, s->weights[i]);
    *squares = s;
    return MB_OK;
}

void mb_squares_destroy(mb_squares *squares) {
    if (!squares) return;
    free(squares->storage);
    free(squares->crossed);
    free(squares->nodes_above);
    free(squares);
}

bool mb_squares_too_sparse(const mb_squares *squares) {
    return squares->too_sparse;
}

/* ---- Finding the cells near the contour ---- */

static void mark_mixed_corners(mb_squares *s) {
    const float *top = s->levels[1] + 1;
    const float *bottom = s->levels[2] + 1;
    uint8_t *restrict crossed = s->crossed;
    for (size_t x = 0, end = s->columns; x < end; x++)
        crossed[x] = ((top[x] > 0) + (top[x + 1] > 0) + (bottom[x] > 0) + (bottom[x + 1] > 0)) & 3;
}

static float least(float a, float b, float c, float d) {
    const float first = MB_MIN(a, b), second = MB_MIN(c, d);
    return MB_MIN(first, second);
}

static float greatest(float a, float b, float c, float d) {
    const float first = MB_MAX(a, b), second = MB_MAX(c, d);
    return MB_MAX(first, second);
}

static void mark_by_bounds(mb_squares *s) {
    const float *a = s->levels[0], *b = s->levels[1], *c = s->levels[2], *d = s->levels[3];
    float *lows = s->lows, *highs = s->highs;
    uint8_t *restrict crossed = s->crossed;
    const size_t columns = s->columns;
    for (size_t x = 0; x < columns + 3; x++) lows[x] = least(a[x], b[x], c[x], d[x]);
    for (size_t x = 0; x < columns + 3; x++) highs[x] = greatest(a[x], b[x], c[x], d[x]);
    for (size_t x = 0; x < columns; x++) {
        const float low = least(lows[x], lows[x + 1], lows[x + 2], lows[x + 3]);
        const float high = greatest(highs[x], highs[x + 1], highs[x + 2], highs[x + 3]);
        const float slack = overshoot * (high - low);
        crossed[x] = (low - slack <= 0) & (high + slack > 0);
    }
}

/* The first crossed cell from `x` on, or the number of columns. */
static size_t next_crossed(const mb_squares *s, size_t x) {
    for (uint64_t eight; x + sizeof eight <= s->columns; x += sizeof eight) {
        memcpy(&eight, s->crossed + x, sizeof eight);
        if (eight) break;
    }
    while (x < s->columns && !s->crossed[x]) x++;
    return x;
}

static float third_difference(float a, float b, float c, float d) {
    return fabsf(d - a + 3 * (b - c));
}

static bool is_rough(const mb_squares *s, size_t x) {
    const float *a = s->levels[0] + x, *b = s->levels[1] + x;
    const float *c = s->levels[2] + x, *d = s->levels[3] + x;
    const float *lows = s->lows + x, *highs = s->highs + x;
    const float range = greatest(highs[0], highs[1], highs[2], highs[3]) -
                        least(lows[0], lows[1], lows[2], lows[3]);
    const float roughness = greatest(
        third_difference(b[0], b[1], b[2], b[3]), third_difference(c[0], c[1], c[2], c[3]),
        third_difference(a[1], b[1], c[1], d[1]), third_difference(a[2], b[2], c[2], d[2]));
    const float field_accuracy = 0.001F; /* more samples would not smooth what is below it */
    return roughness > most_roughness * range + field_accuracy;
}

static void mark_cells(mb_squares *s) {
    if (s->split == 1) {
        mark_mixed_corners(s);
        return;
    }
    mark_by_bounds(s);
    for (size_t x = next_crossed(s, 0); x < s->columns; x = next_crossed(s, x + 1))
        s->too_sparse |= is_rough(s, x);
}

/* ---- Marching ---- */

/* Fills one row of corners in the cells from `first` to before `end`, `step` squares down. */
static void interpolate(const mb_squares *s, size_t first, size_t end, uint32_t step,
                        float *corners) {
    if (s->split == 1) {
        for (size_t x = first; x <= end; x++) corners[x + 1] = s->levels[1 + step][x + 1];
        return;
    }
    const float *down = s->weights[step];
    for (size_t x = first; x < end; x++) {
        float column[4] = {0};
        for (int row = 0; row < 4; row++)
            for (size_t i = 0; i < 4; i++) column[i] += down[row] * s->levels[row][x + i];
        for (uint32_t across = 0; across <= s->split; across++) {
            const float *w = s->weights[across];
            corners[1 + x * s->split + across] =
                w[0] * column[0] + w[1] * column[1] + w[2] * column[2] + w[3] * column[3];
        }
    }
}

/* x and y count corners, the outer ring included. */
static uint32_t add_crossing(mb_squares *s, double x, double y) {
    const double right = s->columns * s->split, bottom = s->rows * s->split;
    return mb_loops_add(s->loops, (mb_point){MB_CLAMP(x - 1, 0, right) / MB_SQUARES_PER_PIXEL,
                                             MB_CLAMP(y - 1, 0, bottom) / MB_SQUARES_PER_PIXEL});
}

static mb_status march_square(mb_squares *s, size_t x, size_t y, mb_error *error) {
    /* Clockwise from the top left; edge i leads from corner i to the next. */
    const float level[4] = {s->upper[x], s->upper[x + 1], s->lower[x + 1], s->lower[x]};
    const bool in[4] = {level[0] > 0, level[1] > 0, level[2] > 0, level[3] > 0};
    if (in[0] == in[1] && in[1] == in[2] && in[2] == in[3]) return MB_OK;

    uint32_t nodes[4] = {s->nodes_above[x], 0, 0, s->node_left};
    if (in[1] != in[2])
        nodes[1] = s->node_left =
            add_crossing(s, (double)x + 1, (double)y + level[1] / (level[1] - level[2]));
    if (in[2] != in[3])
        nodes[2] = s->nodes_above[x] =
            add_crossing(s, (double)x + level[3] / (level[3] - level[2]), (double)y + 1);

    /* Where two inside corners face each other, they are joined if they outweigh the other two. */
    const bool joined = in[0] == (level[0] * level[2] > level[1] * level[3]);
    const unsigned turn = joined ? 3 : 1;
    for (unsigned from = 0; from < 4; from++) {
        if (in[from] || !in[(from + 1) % 4]) continue;
        unsigned to = (from + turn) % 4;
        while (in[to] == in[(to + 1) % 4]) to = (to + turn) % 4;
        MB_TRY(mb_loops_link(s->loops, nodes[from], nodes[to], error));
    }

    /* The two ends of an inside stretch of this row border the same shape. */
    if (in[2] && !in[3]) s->region_entered = mb_loops_region(s->loops, nodes[2]);
    if (in[3] && !in[2])
        mb_loops_unite(s->loops, s->region_entered, mb_loops_region(s->loops, nodes[2]));
    return MB_OK;
}

/* Marches the row of squares whose top corners are `step` squares down the cells. Steps -1 and
 * `split` are in the outer ring. */
static mb_status march_row(mb_squares *s, uint32_t cell_row, int step, mb_error *error) {
    MB_TRY(mb_loops_reserve(s->loops, 2 * corner_count(s), error));
    const size_t y = (size_t)cell_row * s->split + (size_t)(step + 1);
    for (size_t first = 0, end = 0; first < s->columns; first = next_crossed(s, end)) {
        for (end = first; end < s->columns && s->crossed[end];) end++;
        if (step >= 0) interpolate(s, first, end, (uint32_t)step, s->upper);
        if (step < (int)s->split) interpolate(s, first, end, (uint32_t)(step + 1), s->lower);
        const size_t last = end * s->split + (end == s->columns);
        for (size_t x = first * s->split + (first > 0); x <= last; x++)
            MB_TRY(march_square(s, x, y, error));
    }
    return MB_OK;
}

static mb_status march_cells(mb_squares *s, uint32_t row, mb_error *error) {
    const bool is_last = row + 1 == s->rows;
    mark_cells(s);
    s->crossed[0] = s->crossed[s->columns - 1] = 1;
    if (row == 0 || is_last) memset(s->crossed, 1, s->columns);

    for (int step = row == 0 ? -1 : 0; step < (int)s->split; step++)
        MB_TRY(march_row(s, row, step, error));
    if (!is_last) return MB_OK;
    for (size_t x = 0; x < corner_count(s); x++) s->lower[x] = outside;
    return march_row(s, row, (int)s->split, error);
}

mb_status mb_squares_add_row(mb_squares *squares, const float *samples, mb_error *error) {
    float *levels = squares->levels[0];
    memmove(squares->levels, squares->levels + 1, 3 * sizeof *squares->levels);
    squares->levels[3] = levels;

    /* Levels run from -1 to 1. That straightens steep fields, and an edge that is too steep for the
     * samples to show falls halfway between them. */
    const float threshold = squares->threshold;
    for (size_t x = 0, end = (size_t)squares->columns + 3; x < end; x++)
        levels[x] = (samples[x] - threshold) / (fabsf(samples[x]) + threshold);

    if (++squares->rows_taken < 4) return MB_OK;
    return march_cells(squares, squares->rows_taken - 4, error);
}
