/* Exclusive prefix sums of 32-bit values, in place. */
#ifndef MB_PASSES_SCAN_H
#define MB_PASSES_SCAN_H

#include "gpu/batch.h"

/* Reserves `scratch` for scans of up to `capacity` values. */
void mb_scan_reserve(mb_batch *batch, mb_buffer *scratch, uint32_t capacity);

/* Works on whole fours, so it may change up to three values past `count`. For the total, scan one
 * value more. */
void mb_scan_record(mb_batch *batch, const mb_buffer *scratch, const mb_buffer *values,
                    uint32_t count);

/* Scans a matrix column by column. It is stored row by row, and `columns` is a multiple of 4. */
void mb_scan_record_columns(mb_batch *batch, const mb_buffer *scratch, const mb_buffer *values,
                            uint32_t rows, uint32_t columns);

#endif
