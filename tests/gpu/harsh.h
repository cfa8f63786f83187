/* Makes a software driver as harsh as the specification allows, by standing in for some of the
 * loader's functions. */
#ifndef TESTS_GPU_HARSH_H
#define TESTS_GPU_HARSH_H

#include <stdbool.h>

/* Fresh memory is filled with words that are NaN as floats and huge as indices. */
extern bool fills_fresh_memory;

/* Contexts made from now on see the lowest limits, and going past one fails the test. */
extern bool has_minimum_limits;

#endif
