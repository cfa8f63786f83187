#include "geom/collapse.h"

#include "core/list.h"

#include <stdlib.h>
#include <string.h>

/* Under this, a triangle's own normal is mostly rounding. */
static const double vague_sine2 = 1e-3;

enum { CORNERS_AT_ONCE = 1 << 16 };

bool mb_fans_create(mb_fans *fans, mb_mesh *mesh) {
    *fans = (mb_fans){mesh, malloc((mesh->vertex_count + 1) * sizeof *fans->first),
                      malloc((3 * mesh->triangle_count + 1) * sizeof *fans->next), NULL};
    return fans->first && fans->next;
}

void mb_fans_free(mb_fans *fans) {
    free(fans->first);
    free(fans->next);
    free(fans->corners);
}

static uint32_t corner_of(const mb_fans *fans, uint32_t link) {
    return fans->corners ? fans->corners[link] : link;
}

static void attach(const mb_fans *fans, uint32_t link, uint32_t vertex) {
    fans->next[link] = fans->first[vertex];
    fans->first[vertex] = link;
}

void mb_fans_link_all(mb_fans *fans) {
    const mb_mesh *mesh = fans->mesh;
    memset(fans->first, 0xff, mesh->vertex_count * sizeof *fans->first);
    for (uint32_t corner = 0; corner < 3 * mesh->triangle_count; corner++)
        attach(fans, corner, mesh->indices[corner]);
}

bool mb_fans_link_wanted(mb_fans *fans) {
    const uint32_t *indices = fans->mesh->indices;
    uint32_t *first = fans->first;
    const size_t all = 3 * fans->mesh->triangle_count;
    free(fans->corners);
    free(fans->next);
    fans->corners = fans->next = NULL;
    mb_list linked = {0};
    for (size_t corner = 0; corner < all;) {
        if (!mb_list_reserve(&linked, CORNERS_AT_ONCE, sizeof(uint32_t))) return false;
        uint32_t *corners = fans->corners = linked.items;
        size_t count = linked.count;
        for (const size_t end = MB_MIN(corner + CORNERS_AT_ONCE, all); corner < end; corner++) {
            corners[count] = (uint32_t)corner;
            count += first[indices[corner]] == MB_WANTED;
        }
        linked.count = count;
    }
    fans->next = malloc((linked.count + 1) * sizeof *fans->next);
    if (!fans->next) return false;
    for (size_t vertex = 0, count = fans->mesh->vertex_count; vertex < count; vertex++)
        first[vertex] =
            first[vertex] == MB_WANTED || first[vertex] == MB_NO_LINK ? MB_NO_LINK : MB_UNLINKED;
    for (uint32_t link = 0; link < linked.count; link++)
        attach(fans, link, indices[fans->corners[link]]);
    return true;
}

static uint32_t *triangle_of(const mb_fans *fans, uint32_t corner) {
    return &fans->mesh->indices[corner - corner % 3];
}

bool mb_ring_around(const mb_fans *fans, uint32_t vertex, mb_ring *ring) {
    if (fans->first[vertex] == MB_UNLINKED) return false;
    uint32_t count = 0;
    for (uint32_t link = fans->first[vertex]; link != MB_NO_LINK; link = fans->next[link]) {
        const uint32_t corner = corner_of(fans, link);
        const uint32_t *triangle = triangle_of(fans, corner), place = corner % 3;
        if (count == MB_MOST_NEIGHBORS) return false;
        ring->second[count] = triangle[place == 2 ? 0 : place + 1];
        ring->third[count] = triangle[place == 0 ? 2 : place - 1];
        count += !mb_triangle_is_gone(triangle);
    }
    ring->vertex = vertex;
    ring->count = count;
    return true;
}

static mb_vector normal_at(const mb_mesh *mesh, uint32_t vertex) {
    const float *normal = &mesh->normals[3 * (size_t)vertex];
    return (mb_vector){normal[0], normal[1], normal[2]};
}

void mb_foresee_move(const mb_mesh *mesh, const mb_ring *end, uint32_t other_end, mb_vector to,
                     mb_outcome *outcome) {
    const mb_vector from = mb_vertex_at(mesh, end->vertex), way = mb_vector_add(to, -1, from);
    for (uint32_t i = 0; i < end->count; i++) {
        const uint32_t second = end->second[i], third = end->third[i];
        if (second == other_end || third == other_end) continue;
        const mb_vector b = mb_vertex_at(mesh, second), c = mb_vertex_at(mesh, third);
        const mb_facet before = mb_facet_of(from, b, c), after = mb_facet_of(to, b, c);
        const mb_vector facing =
            before.sine2 > vague_sine2 ? before.normal : normal_at(mesh, end->vertex);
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

mb_vector mb_keep_volume(const mb_mesh *mesh, const mb_ring ends[2], mb_vector to, double most) {
    mb_vector outward = {0};
    double gained = 0;
    for (const mb_ring *end = ends; end < ends + 2; end++) {
        const mb_vector from = mb_vertex_at(mesh, end->vertex);
        for (uint32_t i = 0; i < end->count; i++) {
            const uint32_t second = end->second[i], third = end->third[i];
            if (second == ends[0].vertex || third == ends[0].vertex) continue;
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

bool mb_can_collapse(const mb_ring ends[2]) {
    uint32_t shared = 0;
    for (uint32_t i = 0; i < ends[0].count; i++)
        for (uint32_t k = 0; k < ends[1].count; k++)
            shared += ends[0].second[i] == ends[1].second[k];
    /* Two ends with three neighbours each are a tetrahedron's, which is the least of a piece. */
    return shared == 2 && ends[0].count + ends[1].count > 6;
}

void mb_collapse(mb_fans *fans, uint32_t from, uint32_t onto) {
    for (uint32_t link = fans->first[from], next; link != MB_NO_LINK; link = next) {
        next = fans->next[link];
        const uint32_t corner = corner_of(fans, link);
        uint32_t *triangle = triangle_of(fans, corner);
        if (mb_triangle_is_gone(triangle)) continue;
        if (triangle[0] == onto || triangle[1] == onto || triangle[2] == onto) {
            triangle[0] = triangle[1] = triangle[2] = from;
            continue;
        }
        fans->mesh->indices[corner] = onto;
        attach(fans, link, onto);
    }
    fans->first[from] = MB_NO_LINK;
}
