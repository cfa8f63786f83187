/* Tells the bulk of some points from the few strays far outside it.
 *
 * A box around the middle quantiles grows for as long as points lie within a few of its widths.
 * What it never reaches are strays. So a jet or a spray stays with the bulk, and the box is exactly
 * that of the points as they would be without their strays. */
#include "core/arrays.h"
#include "core/numbers.h"

enum {
    HAND_PLACED = 16, /* fewer points are seldom anywhere by accident */
    SAMPLES = 1024,
    STRAY_SHARE = 100, /* one point in so many may be a stray, and always a few */
    FEW_STRAYS = 10,
    MOST_TRIMMED = 2 * MB_MAX(SAMPLES / STRAY_SHARE, FEW_STRAYS),
    MAX_GROWTHS = 64
};

/* A stray lies this many of the bulk's widths beyond it. */
static const double gap_widths = 2, hand_placed_gap_widths = 100;

typedef struct cloud {
    mb_array positions;
    size_t count;
    int dims;
} cloud;

typedef struct box {
    double low[MB_MAX_DIMS], high[MB_MAX_DIMS];
} box;

/* Keeps the least `count` values so far, rising. */
static void keep_least(double *least, size_t count, double value) {
    if (!(value < least[count - 1])) return;
    size_t place = count - 1;
    for (; place > 0 && value < least[place - 1]; place--) least[place] = least[place - 1];
    least[place] = value;
}

static size_t most_strays(size_t count) {
    return MB_MAX(count / STRAY_SHARE, MB_MIN(FEW_STRAYS, count / 3));
}

/* Leaves out, at each end of each axis, more points than can be strays. */
static box core_of(const cloud *points) {
    const size_t taken = MB_MIN(points->count, SAMPLES);
    const size_t trimmed = most_strays(taken) * (taken < points->count ? 2 : 1);
    box core;
    for (int axis = 0; axis < points->dims; axis++) {
        double least[MOST_TRIMMED + 1], least_negated[MOST_TRIMMED + 1];
        for (size_t i = 0; i <= MOST_TRIMMED; i++) least[i] = least_negated[i] = INFINITY;
        for (size_t i = 0; i < taken; i++) {
            /* Steps of the golden ratio fall in with no lattice. */
            const double turns = (double)i * 0.6180339887498949;
            const double place = (turns - floor(turns)) * (double)points->count;
            const double value = mb_array_get(&points->positions,
                                              taken < points->count ? (size_t)place : i, axis, 0);
            keep_least(least, trimmed + 1, value);
            keep_least(least_negated, trimmed + 1, -value);
        }
        core.low[axis] = least[trimmed];
        core.high[axis] = -least_negated[trimmed];
    }
    return core;
}

/* An axis at a time, so that its bounds stay in registers, over points that stay in the cache. */
static box box_of_all(const cloud *points) {
    enum { CACHED = 512 };
    const mb_array positions = points->positions;
    box all;
    for (int axis = 0; axis < points->dims; axis++)
        all.low[axis] = all.high[axis] = mb_array_get(&positions, 0, axis, 0);
    for (size_t first = 0; first < points->count; first += CACHED) {
        const size_t end = MB_MIN(first + CACHED, points->count);
        for (int axis = 0; axis < points->dims; axis++) {
            double low = all.low[axis], high = all.high[axis];
            for (size_t i = first; i < end; i++) {
                const double value = mb_array_get(&positions, i, axis, 0);
                low = MB_MIN(value, low);
                high = MB_MAX(value, high);
            }
            all.low[axis] = low;
            all.high[axis] = high;
        }
    }
    return all;
}

static bool is_within(const box *inner, const box *outer, double gap, int dims) {
    bool holds = true;
    for (int axis = 0; axis < dims; axis++)
        holds &= inner->low[axis] >= outer->low[axis] - gap &&
                 inner->high[axis] <= outer->high[axis] + gap;
    return holds;
}

/* Makes `around` the box of the points within `gap` of it. Returns how many are not. */
static size_t grow(const cloud *points, double gap, box *around) {
    const box before = *around;
    size_t outside = 0;
    for (size_t i = 0; i < points->count; i++) {
        double point[MB_MAX_DIMS];
        bool is_near = true;
        for (int axis = 0; axis < points->dims; axis++) {
            point[axis] = mb_array_get(&points->positions, i, axis, 0);
            is_near &=
                point[axis] >= before.low[axis] - gap && point[axis] <= before.high[axis] + gap;
        }
        outside += !is_near;
        for (int axis = 0; is_near && axis < points->dims; axis++) {
            around->low[axis] = MB_MIN(around->low[axis], point[axis]);
            around->high[axis] = MB_MAX(around->high[axis], point[axis]);
        }
    }
    return outside;
}

static double width_of(const box *around, int dims) {
    double width = 0;
    for (int axis = 0; axis < dims; axis++)
        width = MB_MAX(width, around->high[axis] - around->low[axis]);
    return width;
}

/* Starts with the box of all the points. Returns how many it leaves out. */
static size_t shrink_to_bulk(const cloud *points, double least_width, box *bulk) {
    box grown = core_of(points);
    size_t outside = points->count;
    const double widths = points->count < HAND_PLACED ? hand_placed_gap_widths : gap_widths;
    for (int growth = 0; growth < MAX_GROWTHS; growth++) {
        const double gap = widths * fmax(width_of(&grown, points->dims), least_width);
        if (is_within(bulk, &grown, gap, points->dims)) return 0;
        const size_t before = outside;
        outside = grow(points, gap, &grown);
        if (outside == before) break;
    }
    if (outside > most_strays(points->count)) return 0;
    *bulk = grown;
    return outside;
}

size_t mb_find_array_bulk(const mb_array *positions, size_t count, int dims, double least_width,
                          double *low, double *high) {
    const cloud points = {*positions, count, MB_CLAMP(dims, 0, MB_MAX_DIMS)};
    box bulk = count ? box_of_all(&points) : (box){{0}, {0}};
    const size_t strays = count ? shrink_to_bulk(&points, least_width, &bulk) : 0;
    for (int axis = 0; axis < points.dims; axis++) {
        low[axis] = bulk.low[axis];
        high[axis] = bulk.high[axis];
    }
    return strays;
}

size_t mb_find_bulk(const double *positions, size_t stride, size_t count, int dims,
                    double least_width, double *low, double *high) {
    const mb_array array = {positions, stride, MB_FLOAT64};
    return mb_find_array_bulk(&array, count, dims, least_width, low, high);
}
