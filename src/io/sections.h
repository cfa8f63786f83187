/* Cuts a mesh into sections that floats can hold, each from an origin of its own. */
#ifndef MB_IO_SECTIONS_H
#define MB_IO_SECTIONS_H

#include <metaballs/mesh.h>

/* A run of triangles, and the run of vertices that only they use. */
typedef struct mb_section {
    size_t first_vertex, end_vertex, first_triangle, end_triangle;
    double origin[3];
    size_t group;
} mb_section;

/* The mesh must have triangles. Without precise positions each group that has some is one section.
 * The caller frees the array, which is NULL when out of memory. */
mb_section *mb_find_sections(const mb_mesh *mesh, size_t *count);

/* From the section's origin. */
static inline float mb_section_coordinate(const mb_mesh *mesh, const mb_section *section,
                                          size_t vertex, size_t axis) {
    if (!mesh->precise_positions) return mesh->positions[3 * vertex + axis];
    return (float)(mesh->precise_positions[3 * vertex + axis] - section->origin[axis]);
}

#endif
