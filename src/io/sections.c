#include "io/sections.h"

#include "core/numbers.h"
#include "core/vertices.h"

#include <stdlib.h>
#include <string.h>

/* Floats hold triangles well up to so many of their widths from the origin. */
static const double float_widths = 4096;

/* The shortest runs that share no vertex. */
static size_t find_runs(const mb_mesh *mesh, mb_section whole, mb_section *runs) {
    size_t count = 0;
    for (size_t i = whole.first_triangle; i < whole.end_triangle; i++) {
        const uint32_t *corners = &mesh->indices[3 * i];
        const size_t least = MB_MIN(corners[0], MB_MIN(corners[1], corners[2]));
        const size_t most = MB_MAX(corners[0], MB_MAX(corners[1], corners[2]));
        mb_section run = {.end_vertex = most + 1,
                          .first_triangle = i,
                          .end_triangle = i + 1,
                          .group = whole.group};
        for (; count > 0 && runs[count - 1].end_vertex > least; count--) {
            run.first_triangle = runs[count - 1].first_triangle;
            run.end_vertex = MB_MAX(run.end_vertex, runs[count - 1].end_vertex);
        }
        run.first_vertex = count ? runs[count - 1].end_vertex : whole.first_vertex;
        runs[count++] = run;
    }
    return count;
}

static const double *corner_of(const mb_mesh *mesh, size_t index) {
    return &mesh->precise_positions[3 * (size_t)mesh->indices[index]];
}

static double distance_between(const double *a, const double *b) {
    return fmax(fabs(a[0] - b[0]), fmax(fabs(a[1] - b[1]), fabs(a[2] - b[2])));
}

/* By its first triangles. */
static bool is_held_from(const mb_mesh *mesh, const mb_section *run, const double *origin) {
    const size_t first = run->first_triangle, end = MB_MIN(run->end_triangle, first + 64);
    double width = 0;
    for (size_t i = first; i < end; i++)
        width = fmax(width, distance_between(corner_of(mesh, 3 * i), corner_of(mesh, 3 * i + 1)));
    return distance_between(corner_of(mesh, 3 * first), origin) <= float_widths * width;
}

static size_t join_runs(const mb_mesh *mesh, mb_section *runs, size_t count) {
    size_t joined = 0;
    for (size_t i = 0; i < count; i++) {
        mb_section run = runs[i];
        if (joined && is_held_from(mesh, &run, runs[joined - 1].origin)) {
            runs[joined - 1].end_vertex = run.end_vertex;
            runs[joined - 1].end_triangle = run.end_triangle;
            continue;
        }
        const bool is_near = is_held_from(mesh, &run, mesh->origin);
        memcpy(run.origin, is_near ? mesh->origin : corner_of(mesh, 3 * run.first_triangle),
               sizeof run.origin);
        runs[joined++] = run;
    }
    return joined;
}

static size_t cut_group(const mb_mesh *mesh, size_t index, mb_section *sections) {
    const mb_mesh_group group = mb_mesh_group_at(mesh, index);
    if (!group.triangle_count) return 0;
    const mb_section whole = sections[0] =
        (mb_section){group.first_vertex,
                     group.first_vertex + group.vertex_count,
                     group.first_triangle,
                     group.first_triangle + group.triangle_count,
                     {mesh->origin[0], mesh->origin[1], mesh->origin[2]},
                     index};
    if (!mesh->precise_positions) return 1;
    const size_t count = join_runs(mesh, sections, find_runs(mesh, whole, sections));
    sections[count - 1].end_vertex = whole.end_vertex;
    return count;
}

mb_section *mb_find_sections(const mb_mesh *mesh, size_t *count) {
    const size_t runs =
        mesh->precise_positions ? MB_MIN(mesh->triangle_count, mesh->vertex_count) : 0;
    mb_section *sections = calloc(runs + mb_mesh_group_count(mesh), sizeof *sections);
    *count = 0;
    for (size_t i = 0; sections && i < mb_mesh_group_count(mesh); i++)
        *count += cut_group(mesh, i, &sections[*count]);
    return sections;
}
