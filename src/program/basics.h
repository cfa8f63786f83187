/* Shorthands that any C program needs. */
#ifndef PROGRAM_BASICS_H
#define PROGRAM_BASICS_H

#include "system/dialect.h"

#include <math.h>
#include <metaballs/metaballs.h>
#include <stdio.h>

#define PI 3.14159265358979323846
#define LENGTH(array) (sizeof(array) / sizeof *(array))
#define MIN(a, b) ((b) < (a) ? (b) : (a))
#define MAX(a, b) ((b) > (a) ? (b) : (a))
#define CLAMP(value, low, high) MIN(MAX(value, low), high)

/* Passes a failure on to the caller. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        const mb_status outcome = (call);                                                          \
        if (outcome != MB_OK) return outcome;                                                      \
    } while (0)

/* Seconds since some fixed moment. */
double seconds_now(void);

/* Appends to the string in `text`, as far as there is room. */
MB_PRINTF_LIKE(3) void append_text(char *text, size_t size, const char *format, ...);

/* Appends the `index`th of `count` names, so that they read "a, b or c". */
void append_name(char *text, size_t size, const char *name, size_t index, size_t count);

MB_PRINTF_LIKE(3) void describe(mb_error *error, mb_status status, const char *format, ...);

/* Fills `error`, which may be NULL, as printf would, and yields `code`. */
#define FAIL(error, code, ...) (describe((error), (code), __VA_ARGS__), (code))

#define FAIL_MEMORY(error) FAIL(error, MB_ERROR_MEMORY, "out of memory")

#endif
