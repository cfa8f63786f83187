/* Files the balls in the plan's cells, and writes their terms in that order. */
#include "core/numbers.h"
#include "passes/field/scan.h"
#include "passes/picture/sum.h"

#include "cell_keys.comp.h"
#include "shape_terms.comp.h"
#include "terms.comp.h"

enum {
    /* Each group that ranks balls has a row of counters. There is room for this many at least. */
    FEWEST_ROWS = 2,
    MOST_ROWS = 16,
    GROUP_BALLS = 8192, /* fewer are not worth another thread */
    LOOP_TURNS = 60000  /* under the software driver's cap */
};

static uint32_t counter_capacity(const mb_sum *sum) {
    const uint32_t cells =
        MB_MAX(mb_most_cells(sum->plan.size) * (sum->balls->traits.last_group + 1),
               mb_most_tree_cells(sum->plan.size));
    return (cells + 4) * (sum->gpu->tuning.sort.ranks_by_atomic ? FEWEST_ROWS : 1);
}

void mb_filing_reserve(mb_batch *batch, const mb_sum *sum, mb_sort *sort) {
    const uint32_t capacity = sum->balls->capacity;
    if (sum->gpu->tuning.sort.ranks_by_atomic) {
        mb_batch_reserve(batch, &sort->pairs[0], (VkDeviceSize)capacity * 8);
        mb_scan_reserve(batch, &sort->scan, counter_capacity(sum));
    } else {
        mb_sort_reserve(batch, sort, capacity);
    }
    mb_batch_reserve(batch, &sum->pass->starts, (VkDeviceSize)counter_capacity(sum) * 4);
    mb_batch_reserve(batch, &sum->pass->terms, ((VkDeviceSize)capacity + 2) * 16);
    mb_batch_reserve(batch, &sum->pass->extras, ((VkDeviceSize)capacity + 2) * 8);
    const VkDeviceSize shapes = sum->balls->traits.has_shapes ? capacity : 0;
    mb_batch_reserve(batch, &sum->pass->cuts, shapes * SHAPES_TILTED * sizeof(vec4));
    mb_batch_reserve(batch, &sum->pass->thin_terms, shapes * 2 * sizeof(vec4));
}

/* The balls that an invocation takes at a time. More take longer to compile. */
static uint32_t items_of(const mb_sum *sum) {
    return sum->balls->count > GROUP_BALLS ? sum->gpu->tuning.items_each : 1;
}

static void record_keys(mb_batch *batch, const mb_sum *sum, const mb_sort *sort, KeysPush push,
                        uint32_t groups) {
    mb_batch_dispatch(batch,
                      MB_DISPATCH(cell_keys, MB_SUM_CONSTANTS(sum), .ITEMS = items_of(sum),
                                  .RANKS = sum->gpu->tuning.sort.ranks_by_atomic,
                                  MB_SUM_INPUTS(sum), .pairs = &sort->pairs[0],
                                  .counters = &sum->pass->starts, .push = push, .groups = groups));
}

/* Lavapipe runs a group's invocations in a fixed order, so they can count in one row and still
 * rank the balls the same way every time. Scanned, the first row holds the cells' starts. */
static void record_ranks(mb_batch *batch, const mb_sum *sum, const mb_sort *sort) {
    const uint32_t count = sum->balls->count;
    const uint32_t row = mb_divide_up((uint32_t)sum->plan.cell_count + 1, 4) * 4;
    const uint32_t worthwhile = MB_CLAMP(count / (4 * row), FEWEST_ROWS, MOST_ROWS);
    const uint32_t rows =
        MB_MIN(MB_MIN(worthwhile, counter_capacity(sum) / row), mb_divide_up(count, GROUP_BALLS));
    /* Finding a ball's cell in the tree is a loop too. */
    const uint32_t most_turns =
        LOOP_TURNS / (1 + items_of(sum) * ((uint32_t)sum->plan.tree_height + 1));
    const uint32_t turn_balls = rows * GROUP_SIZE * items_of(sum);
    mb_batch_fill(batch, &sum->pass->starts, 0, (VkDeviceSize)rows * row * 4, 0);
    for (uint32_t first = 0; first < count; first += most_turns * turn_balls) {
        const uint32_t turns = MB_MIN(most_turns, mb_divide_up(count - first, turn_balls));
        record_keys(batch, sum, sort, (KeysPush){(int)first, (int)turns, (int)row}, rows);
    }
    mb_scan_record_columns(batch, &sort->scan, &sum->pass->starts, rows, row);
}

/* Returns the pairs that terms.comp takes its order from. */
static const mb_buffer *record_order(mb_batch *batch, const mb_sum *sum, const mb_sort *sort,
                                     uint32_t groups) {
    const uint32_t count = sum->balls->count;
    if (!sum->plan.is_sorted) {
        const uint32_t all[] = {0, count};
        mb_batch_update(batch, &sum->pass->starts, 0, all, sizeof all);
    } else if (sum->gpu->tuning.sort.ranks_by_atomic) {
        record_ranks(batch, sum, sort);
    } else {
        record_keys(batch, sum, sort, (KeysPush){.turns = 1}, groups);
        return mb_sort_record_cells(batch, sort, count, (uint32_t)sum->plan.cell_count,
                                    &sum->pass->starts);
    }
    return &sort->pairs[0];
}

static mb_dispatch ball_terms(const mb_sum *sum, const mb_buffer *order, uint32_t groups) {
    return MB_DISPATCH(terms, MB_SUM_CONSTANTS(sum), .ITEMS = items_of(sum),
                       .RANKS = sum->gpu->tuning.sort.ranks_by_atomic, MB_SUM_INPUTS(sum),
                       .pairs = order, .starts = &sum->pass->starts,
                       .term_halves = &sum->pass->terms, .extras = &sum->pass->extras,
                       .groups = groups);
}

static mb_dispatch shape_terms(const mb_sum *sum, const mb_buffer *order) {
    const mb_picture_pass *pass = sum->pass;
    return MB_DISPATCH(shape_terms, MB_SUM_CONSTANTS(sum),
                       .RANKS = sum->gpu->tuning.sort.ranks_by_atomic, MB_SUM_INPUTS(sum),
                       MB_SHAPE_INPUTS(sum->balls), .pairs = order, .starts = &pass->starts,
                       .terms = &pass->terms, .cuts = &pass->cuts, .thin_terms = &pass->thin_terms,
                       .groups = mb_divide_up(sum->balls->count, GROUP_SIZE));
}

void mb_filing_record(mb_batch *batch, const mb_sum *sum, const mb_sort *sort) {
    const uint32_t groups = mb_divide_up(sum->balls->count, (uint64_t)GROUP_SIZE * items_of(sum));
    const mb_buffer *order = record_order(batch, sum, sort, groups);
    mb_batch_mark(batch, "sort");
    mb_batch_dispatch(batch, sum->shape_kind == SHAPES_NONE ? ball_terms(sum, order, groups)
                                                            : shape_terms(sum, order));
    mb_batch_mark(batch, "terms");
}
