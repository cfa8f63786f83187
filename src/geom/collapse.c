#include "geom/collapse.h"

#include "core/numbers.h"
#include "core/vertices.h"
#include "geom/pieces.h"

#include <stdlib.h>
#include <string.h>

/* A vertex with more neighbours takes in no other, which keeps each test short. */
enum { MOST_NEIGHBOURS = 48 };

/* Under this, a triangle's own normal is mostly rounding. */
static const double vague_sine2 = 1e-3;

bool mb_fans_create(mb_fans *fans, mb_mesh *mesh) {
    *fans = (mb_fans){mesh, malloc((mesh->vertex_count + 1) * sizeof *fans->first),
                      malloc((3 * mesh->triangle_count + 1) * sizeof *fans->next)};
    return fans->first && fans->next;
}

void mb_fans_free(mb_fans *fans) {
    free(fans->first);
    free(fans->next);
}

void mb_fans_link(mb_fans *fans, const bool *wanted) {
    const mb_mesh *mesh = fans->mesh;
    memset(fans->first, 0xff, mesh->vertex_count * sizeof *fans->first);
    for (uint32_t corner = 0; corner < 3 * mesh->triangle_count; corner++) {
        const uint32_t vertex = mesh->indices[corner];
        if (wanted && !wanted[vertex]) continue;
        fans->next[corner] = fans->first[vertex];
        fans->first[vertex] = corner;
    }
}

static uint32_t *triangle_of(const mb_fans *fans, uint32_t corner) {
    return &fans->mesh->indices[corner - corner % 3];
}

/* The first corner from this one on whose triangle is still there. */
static uint32_t live_from(const mb_fans *fans, uint32_t corner) {
    while (corner != MB_NO_CORNER && mb_triangle_is_gone(triangle_of(fans, corner)))
        corner = fans->next[corner];
    return corner;
}

#define EACH_CORNER(corner, fans, vertex)                                                          \
    for (uint32_t corner = live_from(fans, (fans)->first[vertex]); (corner) != MB_NO_CORNER;       \
         (corner) = live_from(fans, (fans)->next[corner]))

/* The vertex so many steps round the corner's triangle. */
static uint32_t vertex_after(const mb_fans *fans, uint32_t corner, uint32_t steps) {
    return triangle_of(fans, corner)[(corner + steps) % 3];
}

mb_facet mb_facet_of(mb_vector a, mb_vector b, mb_vector c) {
    const mb_vector ab = mb_vector_add(b, -1, a), ac = mb_vector_add(c, -1, a),
                    bc = mb_vector_add(c, -1, b);
    const mb_vector normal = mb_vector_cross(ab, ac);
    const double x = mb_vector_dot(ab, ab), y = mb_vector_dot(ac, ac), z = mb_vector_dot(bc, bc);
    /* The least angle lies between the two longest sides. */
    const double longest = MB_MAX(MB_MAX(x * y, x * z), y * z);
    return (mb_facet){normal, longest > 0 ? mb_vector_dot(normal, normal) / longest : 0};
}

static mb_vector normal_at(const mb_mesh *mesh, uint32_t vertex) {
    const float *normal = &mesh->normals[3 * (size_t)vertex];
    return (mb_vector){normal[0], normal[1], normal[2]};
}

void mb_foresee_move(const mb_fans *fans, uint32_t vertex, uint32_t other_end, mb_vector to,
                     mb_outcome *outcome) {
    const mb_mesh *mesh = fans->mesh;
    const mb_vector from = mb_vertex_at(mesh, vertex), way = mb_vector_add(to, -1, from);
    EACH_CORNER(corner, fans, vertex) {
        const uint32_t second = vertex_after(fans, corner, 1),
                       third = vertex_after(fans, corner, 2);
        if (second == other_end || third == other_end) continue;
        const mb_vector b = mb_vertex_at(mesh, second), c = mb_vertex_at(mesh, third);
        const mb_facet before = mb_facet_of(from, b, c), after = mb_facet_of(to, b, c);
        const mb_vector facing =
            before.sine2 > vague_sine2 ? before.normal : normal_at(mesh, vertex);
        const double lengths2 =
            mb_vector_dot(facing, facing) * mb_vector_dot(after.normal, after.normal);
        const double cosine =
            lengths2 > 0 ? mb_vector_dot(facing, after.normal) / sqrt(lengths2) : -1;
        outcome->least_cosine = MB_MIN(outcome->least_cosine, cosine);
        outcome->least_sine2 = MB_MIN(outcome->least_sine2, after.sine2);
        outcome->sine2_before = MB_MIN(outcome->sine2_before, before.sine2);
        const double gained = mb_vector_dot(before.normal, way) / 6;
        outcome->gained += gained;
        outcome->swept += fabs(gained);
    }
}

mb_vector mb_keep_volume(const mb_fans *fans, const uint32_t ends[2], mb_vector to, double most) {
    const mb_mesh *mesh = fans->mesh;
    mb_vector outward = {0};
    double gained = 0;
    for (int end = 0; end < 2; end++) {
        const mb_vector from = mb_vertex_at(mesh, ends[end]);
        EACH_CORNER(corner, fans, ends[end]) {
            const uint32_t second = vertex_after(fans, corner, 1),
                           third = vertex_after(fans, corner, 2);
            if (end == 1 && (second == ends[0] || third == ends[0])) continue;
            const mb_vector normal =
                mb_facet_of(from, mb_vertex_at(mesh, second), mb_vertex_at(mesh, third)).normal;
            outward = mb_vector_add(outward, 1, normal);
            gained += mb_vector_dot(normal, mb_vector_add(to, -1, from));
        }
    }
    const double length = sqrt(mb_vector_dot(outward, outward));
    if (!(length > 0)) return to;
    return mb_vector_add(to, MB_CLAMP(-gained / length, -most, most) / length, outward);
}

bool mb_can_collapse(const mb_fans *fans, uint32_t from, uint32_t onto) {
    uint32_t ring[MOST_NEIGHBOURS];
    size_t count = 0, others = 0, shared = 0;
    EACH_CORNER(corner, fans, from) {
        if (count == MOST_NEIGHBOURS) return false;
        ring[count++] = vertex_after(fans, corner, 1);
    }
    EACH_CORNER(corner, fans, onto) {
        if (count + others++ == MOST_NEIGHBOURS) return false;
        const uint32_t neighbour = vertex_after(fans, corner, 1);
        for (size_t i = 0; i < count; i++) shared += ring[i] == neighbour;
    }
    /* Two ends with three neighbours each are a tetrahedron's, which is the least of a piece. */
    return shared == 2 && count + others > 6;
}

void mb_collapse(mb_fans *fans, uint32_t from, uint32_t onto) {
    for (uint32_t corner = live_from(fans, fans->first[from]), next; corner != MB_NO_CORNER;
         corner = next) {
        next = live_from(fans, fans->next[corner]);
        uint32_t *triangle = triangle_of(fans, corner);
        if (triangle[0] == onto || triangle[1] == onto || triangle[2] == onto) {
            triangle[0] = triangle[1] = triangle[2] = onto;
            continue;
        }
        fans->mesh->indices[corner] = onto;
        fans->next[corner] = fans->first[onto];
        fans->first[onto] = corner;
    }
    fans->first[from] = MB_NO_CORNER;
}

/* Keeps a group's triangles that are still there, at the mesh's new end. */
static void keep_triangles(mb_mesh *mesh, mb_mesh_group *group) {
    const uint32_t *triangle = &mesh->indices[3 * group->first_triangle];
    group->first_triangle = mesh->triangle_count;
    for (size_t i = 0; i < group->triangle_count; i++, triangle += 3)
        if (!mb_triangle_is_gone(triangle))
            memmove(&mesh->indices[3 * mesh->triangle_count++], triangle, 3 * sizeof *triangle);
    group->triangle_count = mesh->triangle_count - group->first_triangle;
}

void mb_fans_drop_triangles(mb_fans *fans) {
    mb_mesh *mesh = fans->mesh;
    mb_mesh_group whole = mb_mesh_group_at(mesh, 0);
    mesh->triangle_count = 0;
    if (!mesh->group_count) keep_triangles(mesh, &whole);
    for (size_t i = 0; i < mesh->group_count; i++) keep_triangles(mesh, &mesh->groups[i]);
}

void mb_fans_drop_vertices(mb_fans *fans, bool *is_unused) {
    mb_mesh *mesh = fans->mesh;
    uint32_t *own_pieces = fans->first;
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) own_pieces[vertex] = vertex;
    memset(is_unused, true, mesh->vertex_count);
    for (size_t corner = 0; corner < 3 * mesh->triangle_count; corner++)
        is_unused[mesh->indices[corner]] = false;
    mb_mesh_drop_pieces(mesh, own_pieces, is_unused);
}
