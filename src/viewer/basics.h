/* Shorthands that any C program needs. */
#ifndef VIEWER_BASICS_H
#define VIEWER_BASICS_H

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

/* Fills `error` as printf would, and yields `code`. */
#define FAIL(error, code, ...)                                                                     \
    ((void)snprintf((error)->message, sizeof(error)->message, __VA_ARGS__),                        \
     (error)->status = (code))

#define FAIL_MEMORY(error) FAIL(error, MB_ERROR_MEMORY, "out of memory")

#endif
