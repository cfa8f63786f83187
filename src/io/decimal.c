/* Exact conversion between doubles and decimal text. strtod and printf follow the locale, and would
 * take most of the time of loading and saving, so they are left the rare very large, small or long
 * numbers, in forms that have no decimal mark. */
#include "core/numbers.h"
#include "io/text.h"

#include <float.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_DIGITS = 19,    /* that always fit in 64 bits */
    MAX_POWER = 27,     /* of five that fits in 63 bits */
    EXACT_POWER = 22,   /* of ten that a double holds */
    LONGEST_TEXT = 1000 /* more than printf's "%f" gives for any double */
};

/* digits * 10^exponent */
typedef struct decimal {
    uint64_t digits;
    int exponent;
} decimal;

#define POWERS_0_TO_6(first)                                                                       \
    (first), (first)*5, (first)*25, (first)*125, (first)*625, (first)*3125, (first)*15625
static const uint64_t powers_of_five[MAX_POWER + 1] = {POWERS_0_TO_6(1ULL), POWERS_0_TO_6(78125ULL),
                                                       POWERS_0_TO_6(78125ULL * 78125),
                                                       POWERS_0_TO_6(78125ULL * 78125 * 78125)};

static double power_of_two(int exponent) {
    const uint64_t bits = (uint64_t)(1023 + exponent) << 52;
    double power;
    memcpy(&power, &bits, sizeof power);
    return power;
}

/* The nearest double. */
static inline double to_double(decimal number) {
    const int power = abs(number.exponent);
    if (number.digits == 0) return 0;
    if (number.digits >> DBL_MANT_DIG == 0 && power <= EXACT_POWER) {
        /* Both operands are exact, so there is one rounding (Clinger, 1990). */
        const double digits = (double)(int64_t)number.digits;
        const double scale = (double)(int64_t)powers_of_five[power] * power_of_two(power);
        return number.exponent < 0 ? digits / scale : digits * scale;
    }
#ifdef __SIZEOF_INT128__
    if (power <= MAX_POWER && number.exponent <= 0) {
        /* A quotient of 62 or 63 bits, made odd if inexact, rounds as the true one does. */
        const uint64_t divisor = powers_of_five[power];
        const int shift = 62 + __builtin_clzll(number.digits) - __builtin_clzll(divisor);
        const __uint128_t dividend = (__uint128_t)number.digits << MB_MAX(shift, 0);
        const uint64_t quotient = (uint64_t)(dividend / divisor);
        const bool inexact = (__uint128_t)quotient * divisor != dividend;
        return (double)(quotient | inexact) * power_of_two(-MB_MAX(shift, 0) - power);
    }
#endif
    char text[40];
    (void)snprintf(text, sizeof text, "%" PRIu64 "e%d", number.digits, number.exponent);
    return strtod(text, NULL);
}

/* ---- Reading ---- */

static inline const char *read_digits(const char *next, const char *end, uint64_t *digits) {
    uint64_t sum = *digits;
    for (; next < end && mb_is_digit(*next); next++) sum = sum * 10 + (uint64_t)(*next - '0');
    *digits = sum;
    return next;
}

/* Fortran writes D for E. */
static bool read_exponent(mb_text text, int *exponent) {
    if (text.length < 2 || (mb_lower(text.start[0]) != 'e' && mb_lower(text.start[0]) != 'd'))
        return false;
    const bool negative = text.start[1] == '-';
    uint64_t size;
    if (!mb_parse_count(mb_text_from(text, negative || text.start[1] == '+' ? 2 : 1), &size))
        return false;
    *exponent = (int)MB_MIN(size, 100000) * (negative ? -1 : 1);
    return true;
}

/* For a mantissa so long that `number.digits` is right only if it starts with zeros. */
static double long_to_double(mb_text mantissa, decimal number) {
    char text[LONGEST_TEXT + 16];
    size_t length = 0;
    for (size_t i = 0; i < mantissa.length; i++)
        if (mb_is_digit(mantissa.start[i]) && (length || mantissa.start[i] != '0'))
            text[length++] = mantissa.start[i];
    if (length <= MAX_DIGITS) return to_double(number);
    (void)snprintf(text + length, sizeof text - length, "e%d", number.exponent);
    return strtod(text, NULL);
}

bool mb_parse_decimal(mb_text text, double *value, const char **mark) {
    *mark = NULL;
    if (text.length == 0 || text.length > LONGEST_TEXT) return false;
    const char *end = text.start + text.length;
    const bool negative = text.start[0] == '-';
    const char *first = text.start + (negative | (text.start[0] == '+'));
    decimal number = {0, 0};
    const char *next = read_digits(first, end, &number.digits);
    if (next < end && (*next == '.' || *next == ',')) {
        *mark = next;
        next = read_digits(next + 1, end, &number.digits);
        number.exponent = (int)(*mark + 1 - next);
        if (**mark == ',' && number.exponent == 0) return false;
    }
    const mb_text mantissa = {first, (size_t)(next - first)};
    const size_t digit_count = mantissa.length - (*mark != NULL);
    if (digit_count == 0) {
        const mb_text word = {first, (size_t)(end - first)};
        *value = mb_text_is(word, "nan") ? NAN : negative ? -INFINITY : INFINITY;
        return mb_text_in(word, "nan inf infinity");
    }
    int exponent = 0;
    if (next < end && !read_exponent((mb_text){next, (size_t)(end - next)}, &exponent))
        return false;
    number.exponent += exponent;
    const double size =
        digit_count <= MAX_DIGITS ? to_double(number) : long_to_double(mantissa, number);
    *value = size * (1 - 2 * negative); /* a branch on the sign would often be mispredicted */
    return true;
}

bool mb_parse_double(const char *text, size_t length, double *value) {
    const char *mark;
    return mb_parse_decimal((mb_text){text, length}, value, &mark) && (!mark || *mark == '.');
}

/* ---- Writing ---- */

/* A positive value to 17 or 18 digits, which is always enough. */
static decimal to_decimal(double value) {
#ifdef __SIZEOF_INT128__
    int binary;
    const uint64_t mantissa = (uint64_t)(frexp(value, &binary) * power_of_two(DBL_MANT_DIG));
    const int power = 16 - (int)floor((binary - 1) * 0.30102999566398120 /* log10(2) */);
    const int shift = DBL_MANT_DIG - binary - power;
    if (power >= 0 && power <= MAX_POWER && shift > 0) {
        const __uint128_t halves = (__uint128_t)mantissa * powers_of_five[power] >> (shift - 1);
        return (decimal){(uint64_t)((halves + 1) >> 1), -power};
    }
#endif
    char text[48];
    (void)snprintf(text, sizeof text, "%.16e", value);
    decimal number = {0, 0};
    const char *next = text;
    for (; *next != 'e'; next++)
        if (mb_is_digit(*next)) number.digits = number.digits * 10 + (uint64_t)(*next - '0');
    number.exponent = (int)strtol(next + 1, NULL, 10) - 16;
    return number;
}

/* Every decimal of FLT_DIG or DBL_DIG digits survives a round trip, so any shorter one that would
 * do is the first candidate without its trailing zeros. */
static decimal shorten(double value, bool single) {
    const decimal full = to_decimal(value);
    const int count = full.digits < 100000000000000000 ? 17 : 18;
    for (int dropped = count - (single ? FLT_DIG : DBL_DIG); dropped > 0; dropped--) {
        const uint64_t unit = powers_of_five[dropped] << dropped;
        const decimal rounded = {(full.digits + unit / 2) / unit, full.exponent + dropped};
        const double back = to_double(rounded);
        if (single ? (float)back == (float)value : back == value) return rounded;
    }
    return full;
}

static char *append(char *next, const char *text, int length) {
    memcpy(next, text, (size_t)length);
    return next + length;
}

static char *append_decimal(char *next, decimal number) {
    static const char zeros[] = "0000000000000000";
    for (; number.digits % 10 == 0; number.digits /= 10) number.exponent++;
    char buffer[MAX_DIGITS + 1];
    char *digits = buffer + sizeof buffer;
    int count = 0;
    for (; number.digits; number.digits /= 10, count++)
        *--digits = (char)('0' + number.digits % 10);

    const int whole = count + number.exponent; /* digits before the point */
    const bool scientific = whole < -4 || whole > 16;
    const int before = scientific ? 1 : MB_CLAMP(whole, 0, count);
    next = before ? append(next, digits, before) : append(next, zeros, 1);
    if (!scientific && whole > count) return append(next, zeros, whole - count);
    if (before < count) *next++ = '.';
    if (!before) next = append(next, zeros, -whole);
    next = append(next, digits + before, count - before);
    return scientific ? next + snprintf(next, 6, "e%d", (whole - 1) % 1000) : next;
}

static size_t format(char text[MB_NUMBER_SIZE], double value, bool single) {
    char *next = text;
    if (value < 0) *next++ = '-';
    if (value == 0)
        *next++ = '0';
    else if (!isfinite(value))
        next = append(next, isnan(value) ? "nan" : "inf", 3);
    else
        next = append_decimal(next, shorten(fabs(value), single));
    *next = 0;
    return (size_t)(next - text);
}

size_t mb_format_double(char text[MB_NUMBER_SIZE], double value) {
    return format(text, value, false);
}

size_t mb_format_float(char text[MB_NUMBER_SIZE], float value) {
    return format(text, value, true);
}
