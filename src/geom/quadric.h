/* The error quadrics of Garland and Heckbert (1997): the sum of squared distances to some planes,
 * weighted by area. Each is kept around its own vertex, so that it holds far from the origin. */
#ifndef MB_GEOM_QUADRIC_H
#define MB_GEOM_QUADRIC_H

#include "core/camera.h"

/* At x from its vertex it is x.Ax + 2 b.x + c. */
typedef struct mb_quadric {
    mb_vector diagonal, products; /* of A: xx, yy and zz; xy, yz and zx */
    mb_vector b;
    double c;
} mb_quadric;

static inline mb_vector mb_quadric_row(const mb_quadric *q, int row) {
    const mb_vector d = q->diagonal, p = q->products;
    return row == 0   ? (mb_vector){d.x, p.x, p.z}
           : row == 1 ? (mb_vector){p.x, d.y, p.y}
                      : (mb_vector){p.z, p.y, d.z};
}

static inline mb_vector mb_quadric_times(const mb_quadric *q, mb_vector x) {
    return (mb_vector){mb_vector_dot(mb_quadric_row(q, 0), x),
                       mb_vector_dot(mb_quadric_row(q, 1), x),
                       mb_vector_dot(mb_quadric_row(q, 2), x)};
}

static inline double mb_quadric_at(const mb_quadric *q, mb_vector x) {
    return mb_vector_dot(mb_vector_add(mb_quadric_times(q, x), 2, q->b), x) + q->c;
}

/* Adds a plane through the vertex. `stay` also charges for the distance from the vertex itself,
 * which keeps triangles even where the surface is flat. */
static inline void mb_quadric_add_plane(mb_quadric *q, mb_vector unit_normal, double area,
                                        double stay) {
    const mb_vector n = unit_normal;
    q->diagonal = mb_vector_add(q->diagonal, area,
                                (mb_vector){n.x * n.x + stay, n.y * n.y + stay, n.z * n.z + stay});
    q->products = mb_vector_add(q->products, area, (mb_vector){n.x * n.y, n.y * n.z, n.z * n.x});
}

/* The same sum, around the point x. */
static inline mb_quadric mb_quadric_around(mb_quadric q, mb_vector x) {
    q.c = mb_quadric_at(&q, x);
    q.b = mb_vector_add(q.b, 1, mb_quadric_times(&q, x));
    return q;
}

static inline mb_quadric mb_quadric_sum(mb_quadric q, const mb_quadric *other) {
    q.diagonal = mb_vector_add(q.diagonal, 1, other->diagonal);
    q.products = mb_vector_add(q.products, 1, other->products);
    q.b = mb_vector_add(q.b, 1, other->b);
    q.c += other->c;
    return q;
}

/* Where it is least, by Cramer's rule. */
static inline mb_vector mb_quadric_minimum(const mb_quadric *q) {
    const mb_vector rows[] = {mb_quadric_row(q, 0), mb_quadric_row(q, 1), mb_quadric_row(q, 2)};
    const mb_vector yz = mb_vector_cross(rows[1], rows[2]), zx = mb_vector_cross(rows[2], rows[0]),
                    xy = mb_vector_cross(rows[0], rows[1]);
    const double determinant = mb_vector_dot(rows[0], yz),
                 scale = determinant > 0 ? -1 / determinant : 0;
    return (mb_vector){scale * mb_vector_dot(yz, q->b), scale * mb_vector_dot(zx, q->b),
                       scale * mb_vector_dot(xy, q->b)};
}

#endif
