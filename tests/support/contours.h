/* Measures the curves of contours. */
#ifndef TESTS_SUPPORT_CONTOURS_H
#define TESTS_SUPPORT_CONTOURS_H

#include <metaballs/contours.h>

/* The whole part of `place` counts curves, and the rest is that curve's parameter. */
mb_point curve_point(const mb_contours *contours, const mb_contour *contour, double place);

/* Positive for a loop that runs anticlockwise with y up. */
double curves_area(const mb_contours *contours, const mb_contour *contour);

#endif
