/* Edge collapses that keep a mesh closed and manifold, with the same pieces and holes: the link
 * condition of Dey, Edelsbrunner, Guha and Nekhayev (1999). */
#ifndef MB_GEOM_COLLAPSE_H
#define MB_GEOM_COLLAPSE_H

#include "core/camera.h"
#include "core/numbers.h"
#include "core/vertices.h"
#include "geom/compact.h"

/* The triangles around vertices, as linked lists of their corners. A corner is an index into the
 * mesh's `indices`. */
typedef struct mb_fans {
    mb_mesh *mesh;
    uint32_t *first;   /* link of each vertex; MB_NO_LINK once it is gone */
    uint32_t *next;    /* of each link */
    uint32_t *corners; /* of each link; NULL where every corner has the link of its own number */
} mb_fans;

/* So `first` can serve as the marks of geom/compact.h, which leaves the fans out of date. */
#define MB_NO_LINK MB_DROPPED

/* The `first` of a vertex that has no fan, and of one that is to get one. */
#define MB_UNLINKED (MB_DROPPED - 1)
#define MB_WANTED (MB_DROPPED - 2)

/* With room for every corner. False when out of memory. Either way it needs mb_fans_free. */
bool mb_fans_create(mb_fans *fans, mb_mesh *mesh);
void mb_fans_link_all(mb_fans *fans);

/* Gives the MB_WANTED vertices fans, and leaves the others that are not gone MB_UNLINKED. Of the
 * arrays it needs only `first`. False when out of memory. */
bool mb_fans_link_wanted(mb_fans *fans);

void mb_fans_free(mb_fans *fans);

static inline mb_vector mb_vertex_at(const mb_mesh *mesh, uint32_t vertex) {
    double position[3];
    mb_vertex_position(mesh, vertex, position);
    return mb_vector_of(position);
}

/* A collapse leaves two such triangles, with all corners at the vertex that has gone. */
static inline bool mb_triangle_is_gone(const uint32_t *corners) {
    return corners[0] == corners[1];
}

/* A triangle, from its first corner. */
typedef struct mb_facet {
    mb_vector normal; /* as long as twice the area */
    double sine2;     /* of the least angle */
} mb_facet;

static inline mb_facet mb_facet_of(mb_vector a, mb_vector b, mb_vector c) {
    const mb_vector ab = mb_vector_add(b, -1, a), ac = mb_vector_add(c, -1, a),
                    bc = mb_vector_add(c, -1, b);
    const mb_vector normal = mb_vector_cross(ab, ac);
    const double x = mb_vector_dot(ab, ab), y = mb_vector_dot(ac, ac), z = mb_vector_dot(bc, bc);
    /* The least angle lies between the two longest sides. */
    const double longest = MB_MAX(MB_MAX(x * y, x * z), y * z);
    return (mb_facet){normal, longest > 0 ? mb_vector_dot(normal, normal) / longest : 0};
}

/* The triangles around a vertex, from each one's second and third corner. */
enum { MB_MOST_NEIGHBORS = 48 };
typedef struct mb_ring {
    uint32_t vertex, count;
    uint32_t second[MB_MOST_NEIGHBORS], third[MB_MOST_NEIGHBORS];
} mb_ring;

/* Returns false if the vertex has no fan, or too many neighbours to take part in a collapse. */
bool mb_ring_around(const mb_fans *fans, uint32_t vertex, mb_ring *ring);

/* What becomes of the triangles that stay, if a vertex moves. */
typedef struct mb_outcome {
    double least_cosine;              /* between a normal before and after */
    double least_sine2, sine2_before; /* of any angle */
    double swept, gained; /* the volume that they pass through, and what the mesh gains by that */
} mb_outcome;

#define MB_NO_OUTCOME ((mb_outcome){1, 1, 1, 0, 0})

/* Adds the move of one end of an edge to `outcome`. */
void mb_foresee_move(const mb_mesh *mesh, const mb_ring *end, uint32_t other_end, mb_vector to,
                     mb_outcome *outcome);

/* Moves the point to which an edge would collapse, so that the volume stays as it is (Lindstrom and
 * Turk, 1998), but by no more than `most`. */
mb_vector mb_keep_volume(const mb_mesh *mesh, const mb_ring ends[2], mb_vector to, double most);

bool mb_can_collapse(const mb_ring ends[2]);
void mb_collapse(mb_fans *fans, uint32_t from, uint32_t onto);

#endif
