/* The surface F = threshold as a triangle mesh in plain arrays. The rules on errors, ownership and
 * threads are those of metaballs.h. */
#ifndef METABALLS_MESH_H
#define METABALLS_MESH_H

#include <metaballs/metaballs.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    MB_MAX_TRIANGLES = 1 << 28,
    MB_MAX_MESH_SIDE = 1 << 21, /* cells across one cluster of balls or the crop box */
    /* Up to so many cells from zero, origin + position as a float keeps every triangle's area. */
    MB_FLOAT_CELLS = 1 << 16,
    MB_MAX_ATTRIBUTE_WIDTH = 32 /* numbers that a vertex carries, in all its attributes */
};

/* The part of a mesh that is one group's. Its triangles use only its own vertices, and are closed
 * by themselves. Where groups overlap, each ends just short of the boundary between them. */
typedef struct mb_mesh_group {
    size_t first_vertex, vertex_count, first_triangle, triangle_count;
    const char *name; /* NULL, until the caller sets it for the writers */
} mb_mesh_group;

/* A number or a vector that each ball has. A vertex gets the mean over the positive balls of its
 * group, weighted by their terms. A ball whose number is NAN has no say; where none has, it is 0.
 */
typedef struct mb_ball_attribute {
    const char *name; /* the mesh points to it too */
    size_t components;
    mb_array values;
    size_t count; /* of the values; any further balls have no say */
} mb_ball_attribute;

typedef struct mb_mesh_attribute {
    const char *name;
    size_t components;
    size_t offset; /* of its first number, among a vertex's `attribute_values` */
} mb_mesh_attribute;

/* Closed and manifold, with shared vertices and no triangle of zero area. */
typedef struct mb_mesh {
    size_t vertex_count, triangle_count;
    float *positions;  /* x, y and z of each vertex, from `origin` */
    float *normals;    /* likewise; of unit length, pointing outward */
    mb_color *colors;  /* opaque */
    uint32_t *indices; /* three a triangle, anticlockwise when seen from outside */
    /* A round number near the balls, so that floats hold the positions. It is zero unless the balls
     * are far from zero. Grid points lie at whole numbers of cells from it. */
    double origin[3];
    double cell;        /* as asked for, unless the budget made it larger */
    size_t piece_count; /* connected surfaces; a cavity's counts too */
    double volume;
    mb_timing timing; /* frame_ms is the whole call's wall time, and the passes are its stages */
    /* NULL where `positions` holds every piece well. Otherwise x, y and z of each vertex, from
     * zero. Pieces that are tiny for their distance from `origin` are then only rough in
     * `positions`, and stretched as far as it takes to keep their triangles' areas. */
    double *precise_positions;
    /* For a .glb's materials, if the caller sets them: each group's style, and the rest as in
     * mb_picture. A depth of 0 means half of the mesh's longest side. */
    mb_style styles[MB_MAX_GROUPS];
    double ior, tint_depth;
    /* By the groups' numbers, up to the last in use. Together they are the whole mesh, in order. */
    mb_mesh_group *groups;
    size_t group_count;
    mb_mesh_attribute *attributes; /* as the description has them */
    size_t attribute_count;
    float *attribute_values; /* `attribute_width` for each vertex */
    size_t attribute_width;
    size_t vertex_room, triangle_room; /* what the arrays could hold */
} mb_mesh;

typedef struct mb_mesh_desc {
    double cell; /* the grid's step; see mb_mesh_default_cell */
    /* The rest is optional. */
    const mb_box *crop; /* flat caps close the mesh where this cuts it */
    double min_volume;  /* droplets and bubbles smaller than this are left out */
    /* Where the bulk of the centres lies in all frames of a sequence. They then share one grid. */
    const mb_box *centres;
    /* It is told the share of the work that is done, and returns false to cancel. */
    bool (*progress)(void *user, double fraction);
    void *user;
    /* The cell grows until the grid gives no more triangles than this. Balls smaller than a cell
     * are kept even past it, with as few as they can have. */
    size_t triangle_budget;
    const mb_ball_attribute *attributes; /* to carry to the vertices */
    size_t attribute_count;
    uint64_t reserved[14];
} mb_mesh_desc;

/* A round step that shows the small balls, and is finer where the balls are few. It is 1 where no
 * ball has a radius, or the field is bad. */
MB_API double mb_mesh_default_cell(const mb_field *field, const mb_ball *balls, size_t count);

/* The same for balls that may have shapes, whose thickness then counts. */
MB_API double mb_mesh_cell_for_arrays(const mb_field *field, const mb_ball_arrays *balls);

/* Meshes the scene as it now stands. Balls and clumps smaller than a cell get finer grids of their
 * own, unless they are in a host's buffer; sheets and threads thinner than a cell may be missed. A
 * mesh with no triangles is no error. One device gives the same bytes every time. On failure `mesh`
 * is zeroed. Errors: MB_ERROR_ARGUMENT for a cell that is not positive or a crop box with no
 * volume; MB_ERROR_LIMIT past the limits above, naming a cell that would do; MB_ERROR_CANCELLED. */
MB_API mb_status mb_scene_mesh(mb_scene *scene, const mb_mesh_desc *desc, mb_mesh *mesh,
                               mb_error *error);

/* Removes nearly all triangles with an angle under 5 degrees, by merging a vertex of each into a
 * neighbour. No vertex moves, and the mesh stays closed and manifold. It needs no device. */
MB_API mb_status mb_mesh_remove_slivers(mb_mesh *mesh, mb_error *error);

/* Simplifies to at most so many triangles, which it keeps where the surface bends. The mesh stays
 * closed and manifold, with the same pieces and holes. It needs no device. Errors: MB_ERROR_LIMIT
 * names the least count that does that, and leaves the mesh at it. */
MB_API mb_status mb_mesh_simplify(mb_mesh *mesh, size_t triangles, mb_error *error);

/* As mb_scene_mesh, for a mesh in every frame. `mesh` is zeroed, or as an earlier call left it. Its
 * arrays are used again, and the scene keeps its scratch memory until mb_scene_mesh or its own end.
 * Once all that is large enough nothing is allocated, on the host or the device, except for strays
 * and for balls smaller than a cell. On failure the mesh is freed. */
MB_API mb_status mb_scene_remesh(mb_scene *scene, const mb_mesh_desc *desc, mb_mesh *mesh,
                                 mb_error *error);

/* Frees the arrays and zeroes the struct. */
MB_API void mb_mesh_free(mb_mesh *mesh);

#ifdef __cplusplus
}
#endif

#endif
