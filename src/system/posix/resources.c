/* Time, threads and memory. */
#include "system/posix/posix.h"

#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

struct timespec mb_now(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now;
}

void mb_sleep(unsigned milliseconds) {
    const struct timespec pause = {milliseconds / 1000, milliseconds % 1000 * 1000000L};
    (void)nanosleep(&pause, NULL);
}

size_t mb_processor_count(void) {
    const long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (size_t)count : 1;
}

static void *serve(void *started) {
    const mb_thread *thread = started;
    thread->work(thread->argument);
    return NULL;
}

bool mb_thread_start(mb_thread *thread) {
    pthread_t handle;
    if (pthread_create(&handle, NULL, serve, thread) != 0) return false;
    thread->handle = (uintptr_t)handle;
    return true;
}

void mb_thread_join(mb_thread *thread) {
    pthread_join((pthread_t)thread->handle, NULL);
}

void mb_ask_for_huge_pages(void *start, size_t size) {
#ifdef MADV_HUGEPAGE
    /* Advice on only part of a mapping would split it, and realloc could then not move it. */
    const size_t before = (uintptr_t)start % (size_t)sysconf(_SC_PAGESIZE);
    if (start && size >= 4 << 20)
        (void)madvise((char *)start - before, before + size, MADV_HUGEPAGE);
#else
    (void)start, (void)size;
#endif
}

void mb_return_freed_memory(void) {
#ifdef __GLIBC__
    /* Left alone, the threshold rises with each large block that is freed. */
    (void)mallopt(M_MMAP_THRESHOLD, 1 << 19);
#endif
}
