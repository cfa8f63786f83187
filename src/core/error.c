#include "core/error.h"

#include <stdarg.h>
#include <stdio.h>

void mb_describe(mb_error *error, mb_status status, const char *format, ...) {
    if (!error) return;
    error->status = status;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    /* Quoted file names and values must not break the line or steer the terminal. */
    for (char *letter = error->message; *letter; letter++)
        if ((unsigned char)*letter < ' ' || *letter == 0x7f) *letter = '?';
}

bool mb_is_zeroed(const void *bytes, size_t size) {
    while (size > 0 && ((const char *)bytes)[size - 1] == 0) size--;
    return size == 0;
}
