/* Viridis is by Nathaniel Smith, Stéfan van der Walt and Eric Firing, and magma by the first two.
 * Coolwarm is Kenneth Moreland's, from "Diverging Color Maps for Scientific Visualization" (2009).
 *
 * Each channel is a Chebyshev series, fitted by least squares to matplotlib's 256 values. */
#include "core/numbers.h"

#include <metaballs/files.h>

enum { TERMS = 19 };

static const double series[MB_MAP_COUNT][3][TERMS] = {
    [MB_MAP_VIRIDIS] = {{104.22, 76.07, 65.02, 20.46, -8.45, -5.01, -0.45, 1.68, 0.54, -0.93, -0.36,
                         0.46, 0.25, -0.17, -0.16, 0.06, 0.09, -0.01, -0.06},
                        {132.27, 115.94, -14.63, -1.24, -2.16, 0.19, 0.55, 0.21, -0.08, 0.02, 0.05,
                         -0.09, 0.07, -0.07, 0.06, -0.04, 0.03, -0.02, 0.01},
                        {95.85, -37.42, -43.52, 5.38, 3.78, 7.34, 3.74, 1.23, 1.05, 0.29, -0.19,
                         -0.26, -0.28, -0.22, -0.14, -0.08, -0.02, 0.01, 0.02}},
    [MB_MAP_MAGMA] = {{150.69, 140.55, -30.18, -15.83, 4.22, 1.96, 1.92, -1.42, -0.93, 0.53, 0.36,
                       -0.09, 0, -0.19, 0, 0.2, -0.11, 0.03, -0.03},
                      {94.34, 122.43, 36.74, 5.21, -4.96, -1.9, -0.85, 2.02, 1.18, -1.93, 0.32,
                       0.24, -0.22, 0.46, -0.24, -0.23, 0.27, -0.09, 0},
                      {105.6, 62.7, -11.14, 39.08, 1.7, -6.98, 0.09, -1.88, 1.93, 1.37, -1.47,
                       -0.15, 0.3, -0.22, 0.45, -0.17, -0.2, 0.14, -0.02}},
    [MB_MAP_COOLWARM] = {{168.17, 73.64, -51.05, -14.31, 2.19, 1.54, 0.03, -0.33, -0.14, 0.17, 0.11,
                          -0.08, -0.07, 0.06, 0.07, -0.02, -0.04, 0.03, 0.05},
                         {126.11, -27.6, -85.53, -4.35, 3.07, -2.7, -3.31, -1.22, -0.11, -0.53,
                          -0.75, -0.13, 0.29, 0.06, -0.12, 0.13, 0.29, 0.11, -0.07},
                         {164.33, -93.42, -51.78, 18.1, 3.01, -1.85, -0.46, 0.37, 0.24, -0.16,
                          -0.15, 0.07, 0.1, -0.05, -0.08, 0.02, 0.05, -0.03, -0.05}},
};

static uint8_t channel(const double terms[TERMS], double x) {
    double sum = terms[0], before = 1, current = x;
    for (int i = 1; i < TERMS; i++) {
        sum += terms[i] * current;
        const double next = 2 * x * current - before;
        before = current;
        current = next;
    }
    return (uint8_t)(MB_CLAMP(sum, 0, UINT8_MAX) + 0.5);
}

mb_color mb_map_color(mb_map map, double fraction) {
    const double(*terms)[TERMS] = series[(unsigned)map < MB_MAP_COUNT ? map : MB_MAP_VIRIDIS];
    const double x = fraction > 0 ? 2 * MB_MIN(fraction, 1) - 1 : -1;
    return (mb_color){channel(terms[0], x), channel(terms[1], x), channel(terms[2], x), UINT8_MAX};
}

mb_color mb_color_map(double fraction) {
    return mb_map_color(MB_MAP_VIRIDIS, fraction);
}
