#include "passes/field/scan.h"

#include "core/numbers.h"
#include "layout.h"

#include "scan.comp.h"

enum { MAX_LEVELS = 4 };

static uint32_t group_count(const ScanPush *level) {
    return mb_divide_up((uint32_t)level->texels, (uint64_t)level->span * GROUP_SIZE);
}

/* Each level scans the totals of the one below. Returns their number, and the scratch values. */
static int plan_levels(const mb_gpu *gpu, uint32_t rows, uint32_t texels, ScanPush *levels,
                       uint32_t *scratch) {
    int first = 0;
    *scratch = 0;
    for (int count = 1;; count++) {
        ScanPush *level = &levels[count - 1];
        *level = (ScanPush){.texels = (int)texels,
                            .rows = (int)rows,
                            .span = (int)mb_divide_up(gpu->tuning.scan_span, rows),
                            .first = first};
        const uint32_t groups = group_count(level);
        level->partials = (int)*scratch;
        level->totals = level->partials + (int)groups * GROUP_SIZE;
        first = level->totals / 4;
        texels = mb_divide_up(groups, 4);
        rows = 1;
        *scratch = (uint32_t)level->totals + texels * 4;
        if (groups <= 1 || count == MAX_LEVELS) return count;
    }
}

void mb_scan_reserve(mb_batch *batch, mb_buffer *scratch, uint32_t capacity) {
    ScanPush levels[MAX_LEVELS];
    uint32_t values = 0;
    plan_levels(batch->gpu, 1, mb_divide_up(capacity, 4), levels, &values);
    mb_batch_reserve(batch, scratch, (VkDeviceSize)values * 4);
}

void mb_scan_record_columns(mb_batch *batch, const mb_buffer *scratch, const mb_buffer *values,
                            uint32_t rows, uint32_t columns) {
    ScanPush levels[MAX_LEVELS];
    uint32_t scratch_values = 0;
    const int count = plan_levels(batch->gpu, rows, columns / 4, levels, &scratch_values);
    for (int step = 0; step < 2 * count; step++) {
        const bool writes_prefixes = step >= count;
        const int level = writes_prefixes ? 2 * count - 1 - step : step;
        mb_batch_dispatch(batch, MB_DISPATCH(scan, .WRITES_PREFIXES = writes_prefixes,
                                             .values = level ? scratch : values, .sums = scratch,
                                             .push = levels[level],
                                             .groups = group_count(&levels[level])));
    }
}

void mb_scan_record(mb_batch *batch, const mb_buffer *scratch, const mb_buffer *values,
                    uint32_t count) {
    mb_scan_record_columns(batch, scratch, values, 1, mb_divide_up(count, 4) * 4);
}
