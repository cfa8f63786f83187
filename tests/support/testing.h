/* What every C test includes: cmocka and seeded random numbers. */
#ifndef TESTS_SUPPORT_TESTING_H
#define TESTS_SUPPORT_TESTING_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <metaballs/metaballs.h>

/* The call must name `&error` as its last argument. */
#define assert_ok(call)                                                                            \
    do {                                                                                           \
        mb_error error = {0};                                                                      \
        if ((call) != MB_OK) fail_msg("%s: %s", #call, error.message);                             \
    } while (0)

#define assert_near(value, expected, tolerance)                                                    \
    do {                                                                                           \
        const double got = (value);                                                                \
        const double wanted = (expected);                                                          \
        if (!(fabs(got - wanted) <= (tolerance)))                                                  \
            fail_msg("%s is %.9g, not %.9g", #value, got, wanted);                                 \
    } while (0)

/* Uniform in [low, high); advances the seed. */
double random_between(uint64_t *seed, double low, double high);

#endif
