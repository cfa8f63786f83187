/* A stable sort of (key, value) pairs. Its order never varies, so sums over it do not either. */
#ifndef MB_PASSES_SORT_H
#define MB_PASSES_SORT_H

#include "gpu/batch.h"

/* 24 bytes a pair. Passes share the scene's, one after another. */
typedef struct mb_sort {
    mb_buffer pairs[2]; /* MB_UVEC2; write the input to the first */
    mb_buffer counters, scan;
    uint32_t capacity; /* last reserved; pipelines depend on it, and not on the count */
} mb_sort;

void mb_sort_reserve(mb_batch *batch, mb_sort *sort, uint32_t capacity);

/* Sorts `count` pairs whose keys are at most `max_key`. Returns the buffer that then holds them. */
const mb_buffer *mb_sort_record(mb_batch *batch, const mb_sort *sort, uint32_t count,
                                uint32_t max_key);

/* Sorts as above, with keys up to `key_count`, and sets starts[k], for k from 0 to `key_count`, to
 * the number of pairs with a key below k. */
const mb_buffer *mb_sort_record_cells(mb_batch *batch, const mb_sort *sort, uint32_t count,
                                      uint32_t key_count, const mb_buffer *starts);

void mb_sort_release(mb_gpu *gpu, mb_sort *sort);

#endif
