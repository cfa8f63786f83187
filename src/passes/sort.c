#include "passes/sort.h"

#include "core/numbers.h"
#include "layout.h"
#include "passes/scan.h"

static const uint32_t sort_code[] =
#include "sort.comp.inc"
    ;
static const uint32_t starts_code[] =
#include "starts.comp.inc"
    ;

enum {
    PROCESSOR_GROUP = 8,
    PROCESSOR_RUN = 65000, /* under the software driver's loop cap */
    GPU_RUN = 64,
    GPU_STEP = 4,
    COUNTERS_PER_PAIR = 2,
    SPARE_COUNTERS = 1 << 15,
    /* Moving a pair costs about as much as clearing and scanning this many counters. */
    PAIR_COST = 6
};

enum { COUNTS, MOVES_PAIRS, WRITES_PLACES };

static uint32_t counter_capacity(uint32_t pairs) {
    return pairs * COUNTERS_PER_PAIR + MB_MIN(pairs * 6, 1 << 17) + SPARE_COUNTERS;
}

/* A processor takes few long runs, which leaves room for wide digits; a GPU needs many runs. */
static uint32_t run_bits_for(const mb_gpu *gpu, uint32_t count) {
    uint32_t bits = gpu->is_processor ? 4 : 6;
    while (mb_divide_up(count, 1U << bits) > (gpu->is_processor ? PROCESSOR_RUN : GPU_RUN)) bits++;
    return bits;
}

typedef struct digits {
    uint32_t passes, bits, values;
} digits;

static digits choose_digits(uint32_t count, uint32_t runs, uint32_t max_key) {
    uint32_t key_bits = 1;
    while (key_bits < 32 && max_key >> key_bits) key_bits++;
    digits best = {key_bits, 1, 2};
    uint64_t best_cost = UINT64_MAX;
    for (uint32_t passes = 1; passes < key_bits; passes++) {
        const uint32_t bits = mb_divide_up(key_bits, passes);
        const uint64_t values = passes == 1 ? (uint64_t)max_key + 1 : (uint64_t)1 << bits;
        const uint64_t cost = passes * ((uint64_t)count * PAIR_COST + values * runs + 100000);
        if (values * runs > counter_capacity(count) || cost >= best_cost) continue;
        best = (digits){passes, bits, (uint32_t)values};
        best_cost = cost;
    }
    return best;
}

void mb_sort_reserve(mb_batch *batch, mb_sort *sort, uint32_t capacity) {
    for (int i = 0; i < 2; i++)
        mb_batch_reserve(batch, &sort->pairs[i], (VkDeviceSize)capacity * 8);
    mb_batch_reserve(batch, &sort->counters, (VkDeviceSize)counter_capacity(capacity) * 4);
    mb_scan_reserve(batch, &sort->scan, counter_capacity(capacity));
}

typedef struct sort_plan {
    uint32_t run_bits, runs;
    digits digit;
    SortPush push;
} sort_plan;

static sort_plan plan_sort(const mb_gpu *gpu, uint32_t count, uint32_t max_key) {
    const uint32_t run_bits = run_bits_for(gpu, count);
    const uint32_t runs = 1U << run_bits;
    const digits digit = choose_digits(count, runs, max_key);
    /* A processor's threads must not share cache lines, so each four runs get a row of counters. */
    const SortPush push = {.count = (int)count,
                           .run_length = (int)mb_divide_up(count, runs),
                           .digit_mask = (1 << digit.bits) - 1,
                           .digit_stride = gpu->is_processor ? 4 : (int)runs,
                           .quad_stride = gpu->is_processor ? (int)digit.values * 4 : 4};
    return (sort_plan){run_bits, runs, digit, push};
}

static const mb_buffer *record_digits(mb_batch *batch, const mb_sort *sort, sort_plan plan,
                                      uint32_t last_phase) {
    const bool is_processor = batch->gpu->is_processor;
    const uint32_t group = is_processor ? PROCESSOR_GROUP : GROUP_SIZE;
    const uint32_t counters = plan.digit.values * plan.runs;
    for (uint32_t pass = 0; pass < plan.digit.passes; pass++) {
        plan.push.shift = (int)(pass * plan.digit.bits);
        mb_dispatch dispatch = {.shader = MB_SHADER(sort_code),
                                .constants = {COUNTS, group, is_processor ? 1 : GPU_STEP},
                                .bindings = {mb_reads(&sort->pairs[pass % 2], MB_UVEC2),
                                             mb_writes(&sort->counters, MB_UINT),
                                             mb_writes(&sort->pairs[1 - pass % 2], MB_UVEC2),
                                             mb_writes(&sort->pairs[1 - pass % 2], MB_UINT)},
                                MB_PUSH(plan.push),
                                .groups = plan.runs / group};
        mb_batch_fill(batch, &sort->counters, 0, (VkDeviceSize)counters * 4, 0);
        mb_batch_dispatch(batch, &dispatch);
        if (is_processor)
            mb_scan_record_columns(batch, &sort->scan, &sort->counters, plan.run_bits - 2,
                                   plan.digit.values);
        else
            mb_scan_record(batch, &sort->scan, &sort->counters, counters);
        dispatch.constants[0] = last_phase;
        mb_batch_dispatch(batch, &dispatch);
    }
    return &sort->pairs[plan.digit.passes % 2];
}

const mb_buffer *mb_sort_record(mb_batch *batch, const mb_sort *sort, uint32_t count,
                                uint32_t max_key) {
    return record_digits(batch, sort, plan_sort(batch->gpu, count, max_key), MOVES_PAIRS);
}

const mb_buffer *mb_sort_record_places(mb_batch *batch, const mb_sort *sort, uint32_t count,
                                       uint32_t key_count, const mb_buffer *starts,
                                       bool *has_places) {
    const sort_plan plan = plan_sort(batch->gpu, count, key_count);
    const bool from_counters = plan.digit.passes == 1;
    if (has_places) *has_places = from_counters;
    const mb_buffer *sorted =
        record_digits(batch, sort, plan, has_places && from_counters ? WRITES_PLACES : MOVES_PAIRS);
    const StartsPush push = {.count = (int)count,
                             .key_count = (int)key_count,
                             .first_end = (int)(plan.runs / 4 - 1) * plan.push.quad_stride + 3,
                             .end_stride = plan.push.digit_stride};
    mb_batch_dispatch(
        batch, &(mb_dispatch){.shader = MB_SHADER(starts_code),
                              .constants = {from_counters},
                              .bindings = {mb_reads(&sort->counters, MB_UINT),
                                           mb_reads(sorted, MB_UVEC2), mb_writes(starts, MB_UINT)},
                              MB_PUSH(push),
                              .groups = mb_divide_up((uint64_t)key_count + 1, GROUP_SIZE)});
    return sorted;
}

const mb_buffer *mb_sort_record_cells(mb_batch *batch, const mb_sort *sort, uint32_t count,
                                      uint32_t key_count, const mb_buffer *starts) {
    return mb_sort_record_places(batch, sort, count, key_count, starts, NULL);
}

void mb_sort_release(mb_gpu *gpu, mb_sort *sort) {
    for (int i = 0; i < 2; i++) mb_buffer_release(gpu, &sort->pairs[i]);
    mb_buffer_release(gpu, &sort->counters);
    mb_buffer_release(gpu, &sort->scan);
}
