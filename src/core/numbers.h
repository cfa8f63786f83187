/* Small arithmetic that C lacks. */
#ifndef MB_CORE_NUMBERS_H
#define MB_CORE_NUMBERS_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define MB_PI 3.14159265358979323846
#define MB_LENGTH(array) (sizeof(array) / sizeof((array)[0]))
#define MB_MIN(a, b) ((a) < (b) ? (a) : (b))
#define MB_MAX(a, b) ((a) > (b) ? (a) : (b))
#define MB_CLAMP(value, low, high) MB_MIN(MB_MAX(value, low), high)

static inline uint32_t mb_divide_up(uint64_t value, uint64_t divisor) {
    return (uint32_t)((value + divisor - 1) / divisor);
}

/* Without `volatile`, gcc 12 leaves out two such roundings that stand side by side. */
static inline double mb_round_to_float(double number) {
    const volatile float rounded = (float)number;
    return rounded;
}

static inline double mb_float_remainder(double number) {
    return number - mb_round_to_float(number);
}

/* The largest length, speed or weight. Its square still fits a float with room to spare. */
#define MB_MAX_NUMBER 1e15

static inline double mb_linear_from_srgb(double coded) {
    return coded < 0.04045 ? coded / 12.92 : pow((coded + 0.055) / 1.055, 2.4);
}

static inline uint8_t mb_srgb_byte(double linear) {
    linear = MB_CLAMP(linear, 0, 1);
    const double coded = linear < 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055;
    return (uint8_t)lround(255 * coded);
}

#endif
