/* Edge collapses that keep a mesh closed and manifold, with the same pieces and holes: the link
 * condition of Dey, Edelsbrunner, Guha and Nekhayev (1999). */
#ifndef MB_GEOM_COLLAPSE_H
#define MB_GEOM_COLLAPSE_H

#include "core/camera.h"
#include "core/vertices.h"

/* The triangles around each vertex, as linked lists of their corners. A corner is an index into the
 * mesh's `indices`. */
typedef struct mb_fans {
    mb_mesh *mesh;
    uint32_t *first; /* of each vertex; MB_NO_CORNER once it is gone */
    uint32_t *next;  /* of each corner */
} mb_fans;

#define MB_NO_CORNER UINT32_MAX

/* False when out of memory. Either way it needs mb_fans_free. */
bool mb_fans_create(mb_fans *fans, mb_mesh *mesh);
void mb_fans_free(mb_fans *fans);

/* Lists the fans of the vertices that are `wanted`, or of all if that is NULL. Only those may be
 * the ends of an edge below. */
void mb_fans_link(mb_fans *fans, const bool *wanted);

static inline mb_vector mb_vertex_at(const mb_mesh *mesh, uint32_t vertex) {
    double position[3];
    mb_vertex_position(mesh, vertex, position);
    return mb_vector_of(position);
}

/* A collapse leaves two such triangles, until mb_fans_drop_triangles. */
static inline bool mb_triangle_is_gone(const uint32_t *corners) {
    return corners[0] == corners[1];
}

/* A triangle, from its first corner. */
typedef struct mb_facet {
    mb_vector normal; /* as long as twice the area */
    double sine2;     /* of the least angle */
} mb_facet;

mb_facet mb_facet_of(mb_vector a, mb_vector b, mb_vector c);

/* What becomes of the triangles that stay, if a vertex moves. */
typedef struct mb_outcome {
    double least_cosine;              /* between a normal before and after */
    double least_sine2, sine2_before; /* of any angle */
    double swept, gained; /* the volume that they pass through, and what the mesh gains by that */
} mb_outcome;

#define MB_NO_OUTCOME ((mb_outcome){1, 1, 1, 0, 0})

/* Adds the move of one end of an edge to `outcome`. */
void mb_foresee_move(const mb_fans *fans, uint32_t vertex, uint32_t other_end, mb_vector to,
                     mb_outcome *outcome);

/* Moves the point to which an edge would collapse, so that the volume stays as it is (Lindstrom and
 * Turk, 1998), but by no more than `most`. */
mb_vector mb_keep_volume(const mb_fans *fans, const uint32_t ends[2], mb_vector to, double most);

bool mb_can_collapse(const mb_fans *fans, uint32_t from, uint32_t onto);
void mb_collapse(mb_fans *fans, uint32_t from, uint32_t onto);

/* Closes the gaps among the triangles, which keep their order. The fans are then out of date. */
void mb_fans_drop_triangles(mb_fans *fans);

/* The same for the vertices that no triangle uses. It takes a flag a vertex as scratch. */
void mb_fans_drop_vertices(mb_fans *fans, bool *is_unused);

#endif
