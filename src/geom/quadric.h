/* The error quadrics of Garland and Heckbert (1997): the sum of squared distances to some planes,
 * weighted by area. Each is kept around its own vertex, so that it holds far from the origin. */
#ifndef MB_GEOM_QUADRIC_H
#define MB_GEOM_QUADRIC_H

#include "core/camera.h"

/* At x from its vertex it is x.Ax + 2 b.x + c. */
typedef struct mb_quadric {
    mb_vector rows[3]; /* of A */
    mb_vector b;
    double c;
} mb_quadric;

static inline mb_vector mb_quadric_times(const mb_quadric *q, mb_vector x) {
    return (mb_vector){mb_vector_dot(q->rows[0], x), mb_vector_dot(q->rows[1], x),
                       mb_vector_dot(q->rows[2], x)};
}

static inline double mb_quadric_at(const mb_quadric *q, mb_vector x) {
    return mb_vector_dot(mb_vector_add(mb_quadric_times(q, x), 2, q->b), x) + q->c;
}

/* Adds a plane through the vertex. `stay` also charges for the distance from the vertex itself,
 * which keeps triangles even where the surface is flat. */
static inline void mb_quadric_add_plane(mb_quadric *q, mb_vector unit_normal, double area,
                                        double stay) {
    const mb_vector n = unit_normal;
    q->rows[0] =
        mb_vector_add(q->rows[0], area, (mb_vector){n.x * n.x + stay, n.x * n.y, n.x * n.z});
    q->rows[1] =
        mb_vector_add(q->rows[1], area, (mb_vector){n.y * n.x, n.y * n.y + stay, n.y * n.z});
    q->rows[2] =
        mb_vector_add(q->rows[2], area, (mb_vector){n.z * n.x, n.z * n.y, n.z * n.z + stay});
}

/* The same sum, around the point x. */
static inline mb_quadric mb_quadric_around(mb_quadric q, mb_vector x) {
    q.c = mb_quadric_at(&q, x);
    q.b = mb_vector_add(q.b, 1, mb_quadric_times(&q, x));
    return q;
}

static inline mb_quadric mb_quadric_sum(mb_quadric q, const mb_quadric *other) {
    for (int i = 0; i < 3; i++) q.rows[i] = mb_vector_add(q.rows[i], 1, other->rows[i]);
    q.b = mb_vector_add(q.b, 1, other->b);
    q.c += other->c;
    return q;
}

/* Where it is least, by Cramer's rule. */
static inline mb_vector mb_quadric_minimum(const mb_quadric *q) {
    const mb_vector yz = mb_vector_cross(q->rows[1], q->rows[2]),
                    zx = mb_vector_cross(q->rows[2], q->rows[0]),
                    xy = mb_vector_cross(q->rows[0], q->rows[1]);
    const double determinant = mb_vector_dot(q->rows[0], yz),
                 scale = determinant > 0 ? -1 / determinant : 0;
    return (mb_vector){scale * mb_vector_dot(yz, q->b), scale * mb_vector_dot(zx, q->b),
                       scale * mb_vector_dot(xy, q->b)};
}

#endif
