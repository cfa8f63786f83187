#include "core/parallel.h"

#include "core/numbers.h"

#include <stdatomic.h>
#include <string.h>

enum { COPY_STEP = 1 << 20 };

typedef struct ranges {
    mb_range_work *work;
    void *job;
    size_t count, step;
    atomic_size_t next;
} ranges;

static void take_ranges(void *job) {
    ranges *all = job;
    for (size_t first = 0; (first = atomic_fetch_add(&all->next, all->step)) < all->count;)
        all->work(all->job, first, MB_MIN(first + all->step, all->count));
}

void mb_parallel(mb_range_work *work, void *job, size_t count, size_t step) {
    ranges all = {work, job, count, step, 0};
    const size_t useful = (count + step - 1) / step;
    const size_t threads = useful > 1 ? MB_MIN(useful, mb_processor_count()) : 1;
    mb_thread others[MB_MAX_THREADS - 1];
    size_t started = 0;
    for (; started + 1 < threads && started + 1 < MB_MAX_THREADS; started++) {
        others[started] = (mb_thread){.work = take_ranges, .argument = &all};
        if (!mb_thread_start(&others[started])) break;
    }
    take_ranges(&all);
    while (started > 0) mb_thread_join(&others[--started]);
}

typedef struct copy {
    char *to;
    const char *from;
} copy;

static void copy_range(void *job, size_t first, size_t end) {
    const copy *bytes = job;
    memcpy(bytes->to + first, bytes->from + first, end - first);
}

void mb_parallel_copy(void *to, const void *from, size_t size) {
    mb_parallel(copy_range, &(copy){to, from}, size, COPY_STEP);
}
