/* How paths are spelt. On every system they are UTF-8, and "/" separates folders. */
#ifndef MB_SYSTEM_PATHS_H
#define MB_SYSTEM_PATHS_H

#include "system/dialect.h"

#include <stdbool.h>

/* The length of "C:", or 0. */
static inline size_t mb_drive_length(const char *path) {
#ifdef _WIN32
    return path[0] && path[1] == ':' ? 2 : 0;
#else
    (void)path;
    return 0;
#endif
}

static inline bool mb_is_separator(char letter) {
#ifdef _WIN32
    if (letter == '\\') return true;
#endif
    return letter == '/';
}

/* Whether a folder put in front would spoil it. */
static inline bool mb_is_absolute(const char *path) {
    return mb_drive_length(path) > 0 || mb_is_separator(*path);
}

/* What follows the folder. */
static inline const char *mb_file_name(const char *path) {
    const char *name = path + mb_drive_length(path);
    for (const char *at = name; *at; at++)
        if (mb_is_separator(*at)) name = at + 1;
    return name;
}

/* As strcmp, but blind to letter case where the usual file system is. */
static inline int mb_compare_paths(const char *a, const char *b) {
#if defined(_WIN32) || defined(__APPLE__)
    return strcasecmp(a, b);
#else
    return strcmp(a, b);
#endif
}

#endif
