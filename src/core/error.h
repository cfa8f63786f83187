/* Error reports, shared by every library and the program. */
#ifndef MB_CORE_ERROR_H
#define MB_CORE_ERROR_H

#include "system/dialect.h"

#include <metaballs/metaballs.h>

MB_PRINTF_LIKE(3) void mb_describe(mb_error *error, mb_status status, const char *format, ...);

/* Fills `error`, which may be NULL, and yields `status`. A macro, so that analysers see that. */
#define MB_FAIL(error, status, ...) (mb_describe((error), (status), __VA_ARGS__), (status))

#define MB_FAIL_MEMORY(error) MB_FAIL(error, MB_ERROR_MEMORY, "out of memory")

/* Returns from the caller unless the call succeeds. */
#define MB_TRY(call)                                                                               \
    do {                                                                                           \
        const mb_status tried = (call);                                                            \
        if (tried != MB_OK) return tried;                                                          \
    } while (0)

/* Returns MB_ERROR_ARGUMENT from the caller if the pointer is NULL. */
#define MB_REQUIRE(error, pointer)                                                                 \
    do {                                                                                           \
        if (!(pointer))                                                                            \
            return MB_FAIL(error, MB_ERROR_ARGUMENT, "%s: %s is NULL", __func__, #pointer);        \
    } while (0)

bool mb_is_zeroed(const void *bytes, size_t size);

/* Returns MB_ERROR_ARGUMENT from the caller unless a descriptor's spare room is zero. */
#define MB_REQUIRE_UNRESERVED(error, desc)                                                         \
    do {                                                                                           \
        if (!mb_is_zeroed((desc)->reserved, sizeof(desc)->reserved))                               \
            return MB_FAIL(error, MB_ERROR_ARGUMENT,                                               \
                           "%s was not zeroed, or sets a member that this version lacks", #desc);  \
    } while (0)

#endif
