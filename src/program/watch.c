#include "program/watch.h"

#include "program/basics.h"
#include "system/system.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* Looking works on every system, and on network drives. */
enum { MS_BETWEEN_LOOKS = 100 };

typedef struct watched_file {
    char *path;
    mb_file_stamp told, seen; /* at the last change that was told, and at the last look */
} watched_file;

struct app_watch {
    mb_thread thread;
    void (*wake)(void);
    atomic_bool changed, stopping;
    size_t count;
    watched_file files[];
};

static mb_file_stamp stamp_of(const char *path) {
    mb_file_stamp stamp;
    mb_system_inspect(path, &stamp);
    return stamp;
}

static char *copy_of(const char *text) {
    const size_t size = strlen(text) + 1;
    char *copy = malloc(size);
    return copy ? memcpy(copy, text, size) : NULL;
}

static bool was_saved(watched_file *file) {
    const mb_file_stamp now = stamp_of(file->path);
    const bool rests = !memcmp(&now, &file->seen, sizeof now);
    file->seen = now;
    if (!rests || !memcmp(&now, &file->told, sizeof now)) return false;
    file->told = now;
    return true;
}

static void keep_looking(void *started) {
    app_watch *watch = started;
    while (!watch->stopping) {
        bool saved = false;
        for (size_t i = 0; i < watch->count; i++) saved |= was_saved(&watch->files[i]);
        if (saved) {
            watch->changed = true;
            watch->wake();
        }
        mb_sleep(MS_BETWEEN_LOOKS);
    }
}

static void free_watch(app_watch *watch) {
    for (size_t i = 0; i < watch->count; i++) free(watch->files[i].path);
    free(watch);
}

mb_status watch_start(const char *const *paths, size_t count, void (*wake)(void), app_watch **watch,
                      mb_error *error) {
    app_watch *made = calloc(1, sizeof *made + count * sizeof(watched_file));
    if (!made) return FAIL_MEMORY(error);
    made->thread = (mb_thread){.work = keep_looking, .argument = made};
    made->wake = wake;
    made->count = count;
    bool enough = true;
    for (size_t i = 0; i < count; i++) {
        const mb_file_stamp stamp = stamp_of(paths[i]);
        made->files[i] = (watched_file){copy_of(paths[i]), stamp, stamp};
        enough &= made->files[i].path != NULL;
    }
    if (!enough || !mb_thread_start(&made->thread)) {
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
    mb_thread_join(&watch->thread);
    free_watch(watch);
}
