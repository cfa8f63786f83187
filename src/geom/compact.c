#include "geom/compact.h"

#include "core/parallel.h"
#include "core/vertices.h"
#include "geom/mesh_arrays.h"

/* Of fewer vertices, a second thread would cost more than it saves. */
enum { MANY_VERTICES = 1 << 14 };

enum { TRIANGLES, VERTICES, TASKS };

typedef struct compaction {
    mb_mesh *mesh;
    const uint32_t *numbers;
} compaction;

static void keep_triangles(mb_mesh *mesh, const uint32_t *marks, bool renumbers) {
    uint32_t *to = mesh->indices;
    for (size_t index = 0; index < mb_mesh_group_count(mesh); index++) {
        const mb_mesh_group group = mb_mesh_group_at(mesh, index);
        const uint32_t *from = &mesh->indices[3 * group.first_triangle], *start = to;
        for (size_t i = 0; i < group.triangle_count; i++, from += 3) {
            const bool stays = marks[from[0]] != MB_DROPPED;
            for (int k = 0; k < 3; k++) to[k] = renumbers ? marks[from[k]] : from[k];
            to += 3 * (size_t)stays;
        }
        if (!mesh->group_count) continue;
        mesh->groups[index].first_triangle = (size_t)(start - mesh->indices) / 3;
        mesh->groups[index].triangle_count = (size_t)(to - start) / 3;
    }
    mesh->triangle_count = (size_t)(to - mesh->indices) / 3;
}

static void keep_vertices(mb_mesh *mesh, const uint32_t *numbers) {
    for (size_t first = 0, end = 0; first < mesh->vertex_count; first = ++end) {
        while (end < mesh->vertex_count && numbers[end] != MB_DROPPED) end++;
        if (end > first) mb_mesh_copy_vertices(mesh, numbers[first], mesh, first, end - first);
    }
}

static void do_tasks(void *pointer, size_t first, size_t end) {
    const compaction *job = pointer;
    if (first == TRIANGLES) keep_triangles(job->mesh, job->numbers, true);
    if (end > VERTICES) keep_vertices(job->mesh, job->numbers);
}

void mb_mesh_drop_vertices(mb_mesh *mesh, uint32_t *marks) {
    uint32_t kept = 0;
    for (size_t index = 0; index < mb_mesh_group_count(mesh); index++) {
        const mb_mesh_group old = mb_mesh_group_at(mesh, index);
        const uint32_t first = kept;
        for (size_t i = old.first_vertex; i < old.first_vertex + old.vertex_count; i++) {
            const bool stays = marks[i] != MB_DROPPED;
            marks[i] = stays ? kept : MB_DROPPED;
            kept += stays;
        }
        if (!mesh->group_count) continue;
        mesh->groups[index].first_vertex = first;
        mesh->groups[index].vertex_count = kept - first;
    }
    mb_parallel(do_tasks, &(compaction){mesh, marks}, TASKS, kept > MANY_VERTICES ? 1 : TASKS);
    mesh->vertex_count = kept;
}

void mb_mesh_drop_triangles(mb_mesh *mesh, const uint32_t *marks) {
    keep_triangles(mesh, marks, false);
}
