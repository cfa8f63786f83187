/* Spreads the host's work over its processors. No thread outlasts the call. */
#ifndef MB_CORE_PARALLEL_H
#define MB_CORE_PARALLEL_H

#include "system/system.h"

enum { MB_MAX_THREADS = 16 };

/* Does the items from `first` up to `end`. */
typedef void mb_range_work(void *job, size_t first, size_t end);

/* Cuts `count` items into ranges of `step`, and works on each once, in any order. It cannot fail:
 * where no thread starts, the caller's does it all. */
void mb_parallel(mb_range_work *work, void *job, size_t count, size_t step);

/* As memcpy. It pays where `to` is fresh memory, whose page faults cost more than the copy. */
void mb_parallel_copy(void *to, const void *from, size_t size);

#endif
