#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier) */

#include "program/watch.h"

#include "program/basics.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

#ifdef __APPLE__
#define st_ctim st_ctimespec
#endif

/* Looking works on every system, and on network drives. */
static const struct timespec between_looks = {.tv_nsec = 100000000};

/* All zeros for a file that is not there. */
typedef struct file_stamp {
    int64_t number, size, seconds, nanoseconds;
} file_stamp;

typedef struct watched_file {
    char *path;
    file_stamp told, seen; /* at the last change that was told, and at the last look */
} watched_file;

struct app_watch {
    pthread_t thread;
    void (*wake)(void);
    atomic_bool changed, stopping;
    size_t count;
    watched_file files[];
};

static file_stamp stamp_of(const char *path) {
    struct stat file;
    if (stat(path, &file) != 0) return (file_stamp){0};
    return (file_stamp){(int64_t)file.st_ino, file.st_size, file.st_ctim.tv_sec,
                        file.st_ctim.tv_nsec};
}

static bool was_saved(watched_file *file) {
    const file_stamp now = stamp_of(file->path);
    const bool rests = !memcmp(&now, &file->seen, sizeof now);
    file->seen = now;
    if (!rests || !memcmp(&now, &file->told, sizeof now)) return false;
    file->told = now;
    return true;
}

static void *keep_looking(void *started) {
    app_watch *watch = started;
    while (!watch->stopping) {
        bool saved = false;
        for (size_t i = 0; i < watch->count; i++) saved |= was_saved(&watch->files[i]);
        if (saved) {
            watch->changed = true;
            watch->wake();
        }
        (void)nanosleep(&between_looks, NULL);
    }
    return NULL;
}

static void free_watch(app_watch *watch) {
    for (size_t i = 0; i < watch->count; i++) free(watch->files[i].path);
    free(watch);
}

mb_status watch_start(const char *const *paths, size_t count, void (*wake)(void), app_watch **watch,
                      mb_error *error) {
    app_watch *made = calloc(1, sizeof *made + count * sizeof(watched_file));
    if (!made) return FAIL_MEMORY(error);
    made->wake = wake;
    made->count = count;
    bool enough = true;
    for (size_t i = 0; i < count; i++) {
        const file_stamp stamp = stamp_of(paths[i]);
        made->files[i] = (watched_file){strdup(paths[i]), stamp, stamp};
        enough &= made->files[i].path != NULL;
    }
    if (!enough || pthread_create(&made->thread, NULL, keep_looking, made) != 0) {
        free_watch(made);
        return FAIL_MEMORY(error);
    }
    *watch = made;
    return MB_OK;
}

bool watch_is_of(const app_watch *watch, const char *const *paths, size_t count) {
    if (count != (watch ? watch->count : 0)) return false;
    for (size_t i = 0; i < count; i++)
        if (strcmp(paths[i], watch->files[i].path) != 0) return false;
    return true;
}

bool watch_take_change(app_watch *watch) {
    return watch && atomic_exchange(&watch->changed, false);
}

void watch_stop(app_watch *watch) {
    if (!watch) return;
    watch->stopping = true;
    pthread_join(watch->thread, NULL);
    free_watch(watch);
}
