#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#include "core/system.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct task {
    void (*work)(void *job);
    void *job;
} task;

static void run(const task *shared) {
    shared->work(shared->job);
}

#ifdef _WIN32
#include <windows.h>

typedef HANDLE thread;

static DWORD WINAPI serve(void *shared) {
    run(shared);
    return 0;
}

static bool start_thread(thread *started, task *shared) {
    *started = CreateThread(NULL, 0, serve, shared, 0, NULL);
    return *started;
}

static void join_thread(thread started) {
    WaitForSingleObject(started, INFINITE);
    CloseHandle(started);
}

size_t mb_processor_count(void) {
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return system.dwNumberOfProcessors;
}
#else
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

typedef pthread_t thread;

static void *serve(void *shared) {
    run(shared);
    return NULL;
}

static bool start_thread(thread *started, task *shared) {
    return pthread_create(started, NULL, serve, shared) == 0;
}

static void join_thread(thread started) {
    pthread_join(started, NULL);
}

size_t mb_processor_count(void) {
    const long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (size_t)count : 1;
}
#endif

void mb_run_on_threads(void (*work)(void *job), void *job, size_t threads) {
    task shared = {work, job};
    thread others[MB_MAX_THREADS - 1];
    size_t started = 0;
    while (started + 1 < threads && started + 1 < MB_MAX_THREADS &&
           start_thread(&others[started], &shared))
        started++;
    run(&shared);
    while (started > 0) join_thread(others[--started]);
}

void mb_ask_for_huge_pages(void *start, size_t size) {
#ifdef MADV_HUGEPAGE
    const size_t page = 2 << 20, skipped = -(uintptr_t)start % page;
    if (size >= 2 * page)
        (void)madvise((char *)start + skipped, (size - skipped) / page * page, MADV_HUGEPAGE);
#else
    (void)start, (void)size;
#endif
}
