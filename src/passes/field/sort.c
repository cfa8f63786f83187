#include "passes/field/sort.h"

#include "core/numbers.h"
#include "layout.h"
#include "passes/field/scan.h"

#include "rank.comp.h"
#include "sort.comp.h"
#include "starts.comp.h"

enum {
    MAX_RANKED = 2048,
    COUNTERS_PER_PAIR = 2,
    SPARE_COUNTERS = 1 << 15,
    /* Moving a pair costs about as much as clearing and scanning this many counters. */
    PAIR_COST = 6
};

static uint32_t counter_capacity(uint32_t pairs) {
    return pairs * COUNTERS_PER_PAIR + MB_MIN(pairs * 6, 1 << 17) + SPARE_COUNTERS;
}

/* Few long runs leave room for wide digits, but a GPU needs many. */
static uint32_t runs_for(const mb_gpu *gpu, uint32_t count) {
    uint32_t runs = gpu->tuning.sort.fewest_runs;
    while (mb_divide_up(count, runs) > gpu->tuning.sort.longest_run) runs *= 2;
    return runs;
}

typedef struct digits {
    uint32_t passes, bits;
    uint32_t values; /* rounded up to whole fours, for the scan */
} digits;

static digits choose_digits(const mb_gpu *gpu, uint32_t count, uint32_t max_key) {
    const uint32_t runs = runs_for(gpu, count);
    uint32_t key_bits = 1;
    while (key_bits < 32 && max_key >> key_bits) key_bits++;
    digits best = {key_bits, 1, 4};
    uint64_t best_cost = UINT64_MAX;
    for (uint32_t passes = 1; passes < key_bits; passes++) {
        const uint32_t bits = mb_divide_up(key_bits, passes);
        const uint64_t values = passes == 1 ? (uint64_t)(max_key | 3) + 1 : (uint64_t)1 << bits;
        const uint64_t cost = passes * ((uint64_t)count * PAIR_COST + values * runs + 100000);
        if (values * runs > counter_capacity(count) || cost >= best_cost) continue;
        best = (digits){passes, bits, (uint32_t)values};
        best_cost = cost;
    }
    return best;
}

void mb_sort_reserve(mb_batch *batch, mb_sort *sort, uint32_t capacity) {
    sort->capacity = capacity;
    for (int i = 0; i < 2; i++)
        mb_batch_reserve(batch, &sort->pairs[i], (VkDeviceSize)capacity * 8);
    mb_batch_reserve(batch, &sort->counters, (VkDeviceSize)counter_capacity(capacity) * 4);
    mb_scan_reserve(batch, &sort->scan, counter_capacity(capacity));
}

/* `starts`, if given, gets the first counters once they are scanned. */
static void record_digits(mb_batch *batch, const mb_sort *sort, uint32_t count, digits digit,
                          const mb_buffer *starts, uint32_t start_count) {
    const bool own_rows = batch->gpu->tuning.sort.runs_own_rows;
    const uint32_t group = batch->gpu->tuning.sort.group_size;
    const uint32_t runs = runs_for(batch->gpu, count);
    const uint32_t counters = digit.values * runs;
    const uint32_t rows = own_rows ? runs : 1;
    SortPush push = {.count = (int)count,
                     .run_length = (int)mb_divide_up(count, runs),
                     .digit_mask = (1 << digit.bits) - 1,
                     .digit_stride = own_rows ? 1 : (int)runs,
                     .run_stride = own_rows ? (int)digit.values : 1};
    for (uint32_t pass = 0; pass < digit.passes; pass++) {
        push.shift = (int)(pass * digit.bits);
        mb_sort_inputs inputs = {.INVOCATIONS = group,
                                 .STEP = batch->gpu->tuning.sort.step,
                                 .unsorted = &sort->pairs[pass % 2],
                                 .counters = &sort->counters,
                                 .sorted = &sort->pairs[1 - pass % 2],
                                 .push = push,
                                 .groups = runs / group};
        mb_batch_fill(batch, &sort->counters, 0, (VkDeviceSize)counters * 4, 0);
        mb_batch_dispatch(batch, mb_sort_dispatch(inputs));
        mb_scan_record_columns(batch, &sort->scan, &sort->counters, rows, counters / rows);
        if (starts)
            mb_batch_copy(batch, &sort->counters, starts,
                          (VkBufferCopy){.size = (VkDeviceSize)start_count * 4});
        inputs.MOVES = true;
        mb_batch_dispatch(batch, mb_sort_dispatch(inputs));
    }
}

static const mb_buffer *record_ranks(mb_batch *batch, const mb_sort *sort, uint32_t count) {
    const uint32_t groups = mb_divide_up(mb_divide_up(count, 2), GROUP_SIZE);
    mb_batch_dispatch(batch,
                      MB_DISPATCH(rank, .unsorted = &sort->pairs[0], .sorted = &sort->pairs[1],
                                  .push.count = (int)count, .groups = groups));
    return &sort->pairs[1];
}

const mb_buffer *mb_sort_record(mb_batch *batch, const mb_sort *sort, uint32_t count,
                                uint32_t max_key) {
    if (sort->capacity <= MAX_RANKED) return record_ranks(batch, sort, count);
    const digits digit = choose_digits(batch->gpu, count, max_key);
    record_digits(batch, sort, count, digit, NULL, 0);
    return &sort->pairs[digit.passes % 2];
}

const mb_buffer *mb_sort_record_cells(mb_batch *batch, const mb_sort *sort, uint32_t count,
                                      uint32_t key_count, const mb_buffer *starts) {
    const digits digit = choose_digits(batch->gpu, count, key_count);
    const bool in_first_row = batch->gpu->tuning.sort.runs_own_rows && digit.passes == 1;
    record_digits(batch, sort, count, digit, in_first_row ? starts : NULL, key_count + 1);
    const mb_buffer *sorted = &sort->pairs[digit.passes % 2];
    if (in_first_row) return sorted;
    mb_batch_dispatch(batch,
                      MB_DISPATCH(starts, .sorted = sorted, .starts = starts,
                                  .push = {(int)count, (int)key_count},
                                  .groups = mb_divide_up(key_count / STARTS_EACH + 1, GROUP_SIZE)));
    return sorted;
}

void mb_sort_release(mb_gpu *gpu, mb_sort *sort) {
    for (int i = 0; i < 2; i++) mb_buffer_release(gpu, &sort->pairs[i]);
    mb_buffer_release(gpu, &sort->counters);
    mb_buffer_release(gpu, &sort->scan);
}
