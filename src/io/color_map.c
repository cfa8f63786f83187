/* A sequential colour map: a helix in the Oklab colour space (Ottosson, 2020). */
#include "core/numbers.h"

#include <metaballs/files.h>

static double cube(double value) {
    return value * value * value;
}

mb_color mb_color_map(double fraction) {
    const double t = fraction > 0 ? MB_MIN(fraction, 1) : 0;
    const double lightness = 0.35 + 0.56 * t;
    const double hue = (310 - 208 * t) * MB_PI / 180;
    /* sRGB is narrowest at teal. */
    const double chroma = 0.095 + 0.24 * (t - 0.42) * (t - 0.42);
    const double a = chroma * cos(hue);
    const double b = chroma * sin(hue);

    const double l = cube(lightness + 0.39634 * a + 0.21580 * b);
    const double m = cube(lightness - 0.10556 * a - 0.06385 * b);
    const double s = cube(lightness - 0.08948 * a - 1.29149 * b);
    return (mb_color){mb_srgb_byte(4.07674 * l - 3.30771 * m + 0.23097 * s),
                      mb_srgb_byte(-1.26844 * l + 2.60976 * m - 0.34132 * s),
                      mb_srgb_byte(-0.00420 * l - 0.70342 * m + 1.70761 * s), 255};
}
