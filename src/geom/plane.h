/* Vectors in the plane. */
#ifndef MB_GEOM_PLANE_H
#define MB_GEOM_PLANE_H

#include <math.h>
#include <metaballs/contours.h>

static inline mb_point mb_plane_between(mb_point from, mb_point to) {
    return (mb_point){to.x - from.x, to.y - from.y};
}

static inline mb_point mb_plane_step(mb_point from, mb_point direction, double amount) {
    return (mb_point){from.x + direction.x * amount, from.y + direction.y * amount};
}

static inline double mb_plane_dot(mb_point a, mb_point b) {
    return a.x * b.x + a.y * b.y;
}

static inline double mb_plane_cross(mb_point a, mb_point b) {
    return a.x * b.y - a.y * b.x;
}

static inline double mb_plane_distance(mb_point a, mb_point b) {
    const mb_point between = mb_plane_between(a, b);
    return sqrt(mb_plane_dot(between, between));
}

/* The squared distance from `point` to the line segment, whose ends may be equal. */
static inline double mb_plane_gap2(mb_point point, mb_point start, mb_point end) {
    const mb_point along = mb_plane_between(start, end);
    mb_point gap = mb_plane_between(start, point);
    const double ahead = mb_plane_dot(gap, along);
    const double length2 = mb_plane_dot(along, along);
    if (ahead > 0) gap = mb_plane_step(gap, along, ahead < length2 ? -ahead / length2 : -1);
    return mb_plane_dot(gap, gap);
}

#endif
