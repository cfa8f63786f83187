#include "core/error.h"
#include "system/system.h"

#include <errno.h>
#include <metaballs/files.h>

mb_status mb_make_absolute(char *path, size_t size, mb_error *error) {
    MB_REQUIRE(error, path);
    const int cause = mb_system_make_absolute(path, size);
    if (!cause) return MB_OK;
    return MB_FAIL(error, MB_ERROR_FILE, "%s: %s", path,
                   cause == ENAMETOOLONG ? "its whole path is too long" : mb_system_reason(cause));
}
