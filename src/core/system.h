/* The library's calls to the operating system. */
#ifndef MB_CORE_SYSTEM_H
#define MB_CORE_SYSTEM_H

#include <stddef.h>

enum { MB_MAX_THREADS = 16 };

size_t mb_processor_count(void);

/* Calls `work` on up to so many threads at once, the caller's among them, and waits for them. */
void mb_run_on_threads(void (*work)(void *job), void *job, size_t threads);

/* A hint that all of this memory is about to be written. */
void mb_ask_for_huge_pages(void *start, size_t size);

#endif
