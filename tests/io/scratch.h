/* Runs a test program in a temporary folder of its own. Include this first. */
#ifndef TESTS_IO_SCRATCH_H
#define TESTS_IO_SCRATCH_H

#define _XOPEN_SOURCE 700 // NOLINT(bugprone-reserved-identifier)
#include "core/numbers.h"
#include "support/testing.h"

#include <dirent.h>
#include <metaballs/files.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Counts the files in a folder, and removes them if asked. */
static inline int sweep(const char *path, bool removing) {
    DIR *folder = opendir(path);
    if (!folder) return -1;
    int count = 0;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (!strcmp(entry->d_name, ".") || !strcmp(entry->d_name, "..")) continue;
        count++;
        if (removing) unlinkat(dirfd(folder), entry->d_name, 0);
    }
    closedir(folder);
    return count;
}

static inline int enter_scratch(void **state) {
    static char path[32];
    *state = memcpy(path, "/tmp/metaballs-XXXXXX", sizeof "/tmp/metaballs-XXXXXX");
    return mkdtemp(path) ? chdir(path) : -1;
}

static inline int leave_scratch(void **state) {
    sweep(*state, true);
    return chdir("/") || rmdir(*state);
}

#define scratch_test(test) cmocka_unit_test_setup_teardown(test, enter_scratch, leave_scratch)

static inline void put_bytes(const char *path, const char *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

static inline void put(const char *path, const char *text) {
    put_bytes(path, text, strlen(text));
}

/* The start of a file; it lasts until the next call. */
static inline const char *content(const char *path) {
    static char text[1024];
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    text[fread(text, 1, sizeof text - 1, file)] = 0;
    assert_int_equal(fclose(file), 0);
    return text;
}

/* The last frame. */
static inline mb_status load(const char *path, const mb_reader_desc *desc, mb_points *points,
                             mb_error *error) {
    *points = (mb_points){0};
    mb_reader *reader;
    mb_status status = mb_reader_open(path, desc, &reader, error);
    if (status == MB_OK)
        status = mb_reader_read(reader, mb_reader_frame_count(reader) - 1, points, error);
    mb_reader_close(reader);
    return status;
}

#define assert_contains(text, part)                                                                \
    do {                                                                                           \
        if (!strstr(text, part)) fail_msg("'%s' lacks '%s'", text, part);                          \
    } while (0)

#endif
