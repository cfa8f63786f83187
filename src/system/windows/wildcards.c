#include "system/windows/win32.h"

#include "system/paths.h"

#include <errno.h>
#include <stdlib.h>
#include <wchar.h>

/* Not Windows' own matching, which also tries short names: there *1.vtk finds DAM_00~1.VTK. */
static bool matches(const wchar_t *pattern, const wchar_t *name) {
    const wchar_t *after_star = NULL, *retry = NULL;
    if (*name == L'.' && *pattern != L'.') return false;
    while (*name) {
        if (*pattern == L'*') {
            after_star = ++pattern;
            retry = name;
        } else if (*pattern == L'?' ||
                   CompareStringOrdinal(pattern, 1, name, 1, TRUE) == CSTR_EQUAL) {
            pattern++, name++;
        } else if (after_star) {
            pattern = after_star;
            name = ++retry;
        } else {
            return false;
        }
    }
    return !pattern[wcsspn(pattern, L"*")];
}

typedef struct expansion {
    int (*take)(void *user, const char *path);
    void *user;
    bool found;
} expansion;

static int expand_from(const char *word, size_t settled, expansion *job);

/* Goes on with `name` in place of the part of `word` from `first` up to `end`. */
static int expand_with(const char *word, size_t first, size_t end, const wchar_t *name,
                       expansion *job) {
    char *own = mb_win_to_utf8(name);
    const size_t size = own ? strlen(word) + strlen(own) + 1 : 0;
    char *path = own ? malloc(size) : NULL;
    if (path) (void)snprintf(path, size, "%.*s%s%s", (int)first, word, own, word + end);
    const int cause = path ? expand_from(path, first + strlen(own), job) : ENOMEM;
    free(path);
    free(own);
    return cause;
}

static int expand_from(const char *word, size_t settled, expansion *job) {
    const char *wildcard = strpbrk(word + settled, "*?");
    if (!wildcard) {
        if (!mb_system_exists(word)) return 0;
        job->found = true;
        return job->take(job->user, word);
    }
    char *part = _strdup(word);
    if (!part) return ENOMEM;
    const size_t end = (size_t)(wildcard - word) + strcspn(wildcard, "/\\");
    part[end] = '\0';
    const size_t first = (size_t)(mb_file_name(part) - part);
    char *all = mb_win_beside(part, "*");
    wchar_t *pattern = mb_win_to_wide(part + first), *folder = mb_win_whole_path(all);
    WIN32_FIND_DATAW entry;
    const HANDLE list = pattern && folder ? FindFirstFileW(folder, &entry) : INVALID_HANDLE_VALUE;
    int cause = 0;
    if (list != INVALID_HANDLE_VALUE) {
        do
            if (matches(pattern, entry.cFileName))
                cause = expand_with(word, first, end, entry.cFileName, job);
        while (!cause && FindNextFileW(list, &entry));
        FindClose(list);
    }
    free(folder);
    free(pattern);
    free(all);
    free(part);
    return cause;
}

int mb_system_expand(const char *word, int (*take)(void *user, const char *path), void *user) {
    expansion job = {take, user, false};
    const size_t prefix = strncmp(word, "\\\\?\\", 4) == 0 ? 4 : 0;
    const int cause = strpbrk(word + prefix, "*?") ? expand_from(word, prefix, &job) : 0;
    return cause || job.found ? cause : take(user, word);
}
