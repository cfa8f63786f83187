/* Time, threads and memory. */
#include "system/windows/win32.h"

#include <process.h>

struct timespec mb_now(void) {
    LARGE_INTEGER ticks, rate;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&rate);
    return (struct timespec){ticks.QuadPart / rate.QuadPart,
                             (long)(ticks.QuadPart % rate.QuadPart * 1000000000 / rate.QuadPart)};
}

void mb_sleep(unsigned milliseconds) {
    Sleep(milliseconds);
}

size_t mb_processor_count(void) {
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return system.dwNumberOfProcessors;
}

static unsigned __stdcall serve(void *started) {
    const mb_thread *thread = started;
    thread->work(thread->argument);
    return 0;
}

bool mb_thread_start(mb_thread *thread) {
    thread->handle = _beginthreadex(NULL, 0, serve, thread, 0, NULL);
    return thread->handle != 0;
}

void mb_thread_join(mb_thread *thread) {
    WaitForSingleObject((HANDLE)thread->handle, INFINITE);
    CloseHandle((HANDLE)thread->handle);
}

void mb_ask_for_huge_pages(void *start, size_t size) {
    (void)start, (void)size;
}

void mb_return_freed_memory(void) {
}
