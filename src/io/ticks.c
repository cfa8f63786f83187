#include "io/ticks.h"

#include "core/numbers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A step is a factor times a power of ten. */
typedef struct tick_step {
    int factor, exponent;
} tick_step;

static double size_of(tick_step step) {
    return step.factor * pow(10, step.exponent);
}

static tick_step next_step(tick_step step) {
    return step.factor == 5 ? (tick_step){1, step.exponent + 1}
                            : (tick_step){step.factor == 1 ? 2 : 5, step.exponent};
}

/* An end that a float has rounded still gets its tick. */
static int multiples_within(double low, double high, tick_step step, long long *first) {
    const double slack = 1e-5;
    *first = llround(ceil(low / size_of(step) - slack));
    return (int)(llround(floor(high / size_of(step) + slack)) - *first) + 1;
}

/* Writes number × 10^exponent, with its point where it belongs, and then "e" and `power` unless
 * that is 0. Whole numbers keep the locale and rounding errors out of it. */
static void spell(long long number, int exponent, int power, char label[MB_NUMBER_SIZE]) {
    if (number == 0 && (power != 0 || exponent > 0)) exponent = power = 0;
    for (exponent -= power; exponent > 0; exponent--) number *= 10;
    char digits[24];
    const int decimals = MB_MIN(-exponent, 20);
    const int count = snprintf(digits, sizeof digits, "%0*lld", decimals + 1, llabs(number));
    const int length = snprintf(label, MB_NUMBER_SIZE, "%s%.*s%s%.20s", number < 0 ? "-" : "",
                                MB_MIN(count - decimals, 20), digits, decimals ? "." : "",
                                digits + count - decimals);
    if (power != 0) (void)snprintf(label + length, (size_t)(MB_NUMBER_SIZE - length), "e%d", power);
}

void mb_ticks_choose(double low, double high, int wanted, mb_ticks *ticks) {
    const double half_span = high / 2 - low / 2, largest = fmax(fabs(low), fabs(high));
    *ticks = (mb_ticks){.count = 1, .places = {0.5}};
    if (!(half_span > fmax(1e-13 * largest, 1e-300))) {
        if (largest > 1e-30 && largest < 1e30)
            mb_format_float(ticks->labels[0], (float)low);
        else
            mb_format_double(ticks->labels[0], low);
        return;
    }
    long long first;
    tick_step step = {1, (int)floor(log10(half_span)) - 1};
    while (multiples_within(low, high, step, &first) > MB_MIN(wanted, MOST_TICKS) &&
           multiples_within(low, high, next_step(step), &first) >= 2)
        step = next_step(step);
    const int count = multiples_within(low, high, step, &first);
    ticks->count = MB_MIN(count, MOST_TICKS);
    const int magnitude = (int)floor(log10(largest) + 1e-6);
    const int power = magnitude >= 6 || magnitude < -3 ? magnitude : 0;
    for (int i = 0; i < ticks->count; i++) {
        const double place = ((double)(first + i) * size_of(step) / 2 - low / 2) / half_span;
        ticks->places[i] = MB_CLAMP(place, 0, 1);
        spell((first + i) * step.factor, step.exponent, power, ticks->labels[i]);
    }
}
