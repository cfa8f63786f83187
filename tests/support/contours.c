#include "support/contours.h"

mb_point curve_point(const mb_contours *contours, const mb_contour *contour, double place) {
    const size_t index = (size_t)place;
    const mb_curve *curves = contours->curves + contour->first_curve;
    const mb_curve *curve = &curves[index % contour->curve_count];
    mb_point p[] = {curve->start, curve->controls[0], curve->controls[1],
                    curves[(index + 1) % contour->curve_count].start};
    const double t = place - (double)index;
    for (int count = 3; count > 0; count--)
        for (int i = 0; i < count; i++)
            p[i] =
                (mb_point){p[i].x + t * (p[i + 1].x - p[i].x), p[i].y + t * (p[i + 1].y - p[i].y)};
    return p[0];
}

double curves_area(const mb_contours *contours, const mb_contour *contour) {
    enum { STEPS = 64 };
    double area = 0;
    for (size_t i = 0; i < STEPS * contour->curve_count; i++) {
        const mb_point a = curve_point(contours, contour, (double)i / STEPS);
        const mb_point b = curve_point(contours, contour, (double)(i + 1) / STEPS);
        area += (a.x - b.x) * (a.y + b.y) / 2;
    }
    return area;
}
