#include "core/error.h"
#include "io/system.h"

#include <metaballs/files.h>
#include <string.h>

enum { MAX_PATH_BYTES = 4096 };

mb_status mb_make_absolute(char *path, size_t size, mb_error *error) {
    MB_REQUIRE(error, path);
    if (path[0] == '/') return MB_OK;
    char folder[MAX_PATH_BYTES];
    const int cause = mb_system_working_folder(folder, sizeof folder);
    if (cause) return MB_FAIL(error, MB_ERROR_FILE, "%s: %s", path, strerror(cause));
    const size_t start = strlen(folder) + 1, length = strlen(path);
    if (start + length >= size)
        return MB_FAIL(error, MB_ERROR_FILE, "%s: its whole path is too long", path);
    memmove(path + start, path, length + 1);
    memcpy(path, folder, start - 1);
    path[start - 1] = '/';
    return MB_OK;
}
