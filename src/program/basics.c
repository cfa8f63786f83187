#include "program/basics.h"

#include "system/system.h"

#include <stdarg.h>
#include <string.h>

double seconds_now(void) {
    const struct timespec now = mb_now();
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void append_text(char *text, size_t size, const char *format, ...) {
    char *end = strchr(text, '\0');
    va_list values;
    va_start(values, format);
    (void)vsnprintf(end, size - (size_t)(end - text), format, values);
    va_end(values);
}

void append_name(char *text, size_t size, const char *name, size_t index, size_t count) {
    append_text(text, size, "%s%s", index == 0 ? "" : index + 1 < count ? ", " : " or ", name);
}

void describe(mb_error *error, mb_status status, const char *format, ...) {
    va_list values;
    va_start(values, format);
    if (error) {
        (void)vsnprintf(error->message, sizeof error->message, format, values);
        error->status = status;
    }
    va_end(values);
}
