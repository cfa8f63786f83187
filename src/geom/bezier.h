/* Fits few cubic Bézier curves to a line of points, by least squares with reparameterisation
 * (Schneider, 1990). The curves meet smoothly. */
#ifndef MB_GEOM_BEZIER_H
#define MB_GEOM_BEZIER_H

#include <metaballs/contours.h>

typedef struct mb_fit {
    const mb_point *points; /* no two in a row are equal */
    size_t count;           /* at least 2 */
    bool closed;            /* the last point repeats the first, and the curve is smooth there */
    double tolerance;
    double *lengths, *parameters; /* scratch: `count` each */
} mb_fit;

/* Writes curves from the first point to the last, fewer than the points, and returns how many. */
size_t mb_fit_curves(const mb_fit *fit, mb_curve *curves);

#endif
