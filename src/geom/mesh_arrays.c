#include "geom/mesh_arrays.h"

#include "core/error.h"
#include "core/numbers.h"
#include "core/vertices.h"
#include "geom/boxes.h"
#include "system/system.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

/* Floats hold a part well while their step is under this share of its cell. */
static const double fine_step = 1.0 / 1024;

/* Keeps the old array, and clears `enough`, when out of memory. */
static void *resized(void *array, size_t count, size_t size, bool *enough) {
    void *larger = realloc(array, (count + 1) * size);
    mb_ask_for_huge_pages(larger, count * size);
    *enough = *enough && larger;
    return larger ? larger : array;
}

bool mb_mesh_make_room(mb_mesh *mesh, size_t vertices, size_t triangles) {
    bool enough = true;
    mesh->positions = resized(mesh->positions, vertices, 3 * sizeof(float), &enough);
    mesh->normals = resized(mesh->normals, vertices, 3 * sizeof(float), &enough);
    mesh->colors = resized(mesh->colors, vertices, sizeof(mb_color), &enough);
    mesh->indices = resized(mesh->indices, triangles, 3 * sizeof(uint32_t), &enough);
    if (mesh->precise_positions)
        mesh->precise_positions =
            resized(mesh->precise_positions, vertices, 3 * sizeof(double), &enough);
    if (mesh->attribute_width)
        mesh->attribute_values = resized(mesh->attribute_values, vertices,
                                         mesh->attribute_width * sizeof(float), &enough);
    mesh->vertex_room = enough ? vertices : 0;
    mesh->triangle_room = enough ? triangles : 0;
    return enough;
}

mb_status mb_mesh_grow(mb_mesh *mesh, size_t vertices, size_t triangles, bool will_change,
                       mb_error *error) {
    vertices += mesh->vertex_count;
    triangles += mesh->triangle_count;
    if (triangles > MB_MAX_TRIANGLES)
        return MB_FAIL(error, MB_ERROR_LIMIT,
                       "the separate pieces come to more than the limit of %d triangles; a larger "
                       "cell or a crop box gives fewer",
                       MB_MAX_TRIANGLES);
    if (mesh->indices && vertices <= mesh->vertex_room && triangles <= mesh->triangle_room)
        return MB_OK;
    const size_t spares = will_change || mesh->triangle_count;
    const bool enough = mb_mesh_make_room(mesh, vertices + spares * vertices / 4,
                                          triangles + spares * triangles / 4);
    return enough ? MB_OK : MB_FAIL_MEMORY(error);
}

void mb_mesh_empty(mb_mesh *mesh) {
    free(mesh->precise_positions);
    mesh->precise_positions = NULL;
    mesh->vertex_count = mesh->triangle_count = 0;
}

void mb_mesh_copy_vertices(mb_mesh *to, size_t place, const mb_mesh *from, size_t first,
                           size_t count) {
    memmove(&to->positions[3 * place], &from->positions[3 * first], 3 * count * sizeof(float));
    memmove(&to->normals[3 * place], &from->normals[3 * first], 3 * count * sizeof(float));
    memmove(&to->colors[place], &from->colors[first], count * sizeof(mb_color));
    if (to->precise_positions)
        memmove(&to->precise_positions[3 * place], &from->precise_positions[3 * first],
                3 * count * sizeof(double));
    const size_t width = to->attribute_width;
    if (width)
        memmove(&to->attribute_values[width * place], &from->attribute_values[width * first],
                width * count * sizeof(float));
}

void mb_mesh_free(mb_mesh *mesh) {
    if (!mesh) return;
    free(mesh->positions);
    free(mesh->normals);
    free(mesh->colors);
    free(mesh->indices);
    free(mesh->precise_positions);
    free(mesh->groups);
    free(mesh->attributes);
    free(mesh->attribute_values);
    *mesh = (mb_mesh){0};
}

mb_box mb_mesh_box(const mb_mesh *mesh) {
    mb_box box = mb_box_empty();
    for (size_t i = 0; i < 3 * mesh->vertex_count; i += 3) {
        const float *position = &mesh->positions[i];
        mb_box_add(&box, (const double[]){position[0], position[1], position[2]}, 0);
    }
    return box;
}

/* All but the positions. */
static void append(mb_mesh *mesh, const mb_mesh *part) {
    const size_t first = mesh->vertex_count;
    memcpy(&mesh->normals[3 * first], part->normals, part->vertex_count * 3 * sizeof(float));
    memcpy(&mesh->colors[first], part->colors, part->vertex_count * sizeof(mb_color));
    const size_t width = mesh->attribute_width;
    if (width)
        memcpy(&mesh->attribute_values[width * first], part->attribute_values,
               part->vertex_count * width * sizeof(float));
    for (size_t i = 0; i < 3 * part->triangle_count; i++)
        mesh->indices[3 * mesh->triangle_count + i] = (uint32_t)first + part->indices[i];
    mesh->vertex_count += part->vertex_count;
    mesh->triangle_count += part->triangle_count;
}

bool mb_mesh_copy(mb_mesh *copy, const mb_mesh *mesh) {
    *copy = (mb_mesh){.origin = {mesh->origin[0], mesh->origin[1], mesh->origin[2]},
                      .cell = mesh->cell,
                      .attribute_width = mesh->attribute_width};
    if (!mb_mesh_make_room(copy, mesh->vertex_count, mesh->triangle_count)) {
        mb_mesh_free(copy);
        return false;
    }
    memcpy(copy->positions, mesh->positions, mesh->vertex_count * 3 * sizeof(float));
    append(copy, mesh);
    return true;
}

static bool make_precise(const mb_assembly *whole) {
    mb_mesh *mesh = whole->mesh;
    if (mesh->precise_positions) return true;
    double *positions = calloc(mesh->vertex_room + 1, 3 * sizeof *positions);
    if (!positions) return false;
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++)
        mb_vertex_position(mesh, vertex, &positions[3 * vertex]);
    mesh->precise_positions = positions;
    return true;
}

/* A part's grid along one axis of the whole. */
typedef struct ruler {
    double offset, cell;
    double step; /* between the floats there */
} ruler;

static ruler ruler_of(const mb_mesh *mesh, const mb_mesh *part, const mb_box *box, size_t axis) {
    const double offset = part->origin[axis] - mesh->origin[axis];
    const double extent = fmax(part->cell, fmax(-box->low[axis], box->high[axis]));
    /* With room for the stretching. */
    const double furthest = (fabs(offset) + extent) * (1 + 8 * FLT_EPSILON * extent / part->cell);
    return (ruler){offset, part->cell, ldexp(FLT_EPSILON, ilogb(furthest))};
}

static bool is_fine(const ruler *along) {
    return along->step <= fine_step * along->cell;
}

static double rounded_place(const ruler *along, double cells) {
    const double spacing = fmax(along->cell, 2 * along->step);
    return floor((along->offset + cells * spacing) / along->step + 0.5) * along->step;
}

/* Three vertices that lie strictly within different edges of a cube are never in line. So the
 * grid's planes are kept two floats apart, and a vertex between two of them stays between them. */
static float as_float(const ruler *along, float position) {
    if (is_fine(along)) return (float)(along->offset + position);
    const double cells = position / along->cell, plane = round(cells);
    if (fabs(cells - plane) < fmax(fine_step / 4, 2 * FLT_EPSILON * fabs(cells)))
        return (float)rounded_place(along, plane);
    const double low = rounded_place(along, floor(cells)) + along->step;
    const double high = rounded_place(along, ceil(cells)) - along->step;
    return (float)fmin(fmax(rounded_place(along, cells), low), high);
}

/* Returns whether the coordinate is that of a cap, and then rounds it to the crop box. */
static bool snap_to_cap(const mb_box *crop, const mb_mesh *part, size_t index, double *coordinate) {
    const double local = part->positions[index];
    const double slack = fmax(fine_step / 4 * part->cell, FLT_EPSILON * fabs(local));
    for (int side = 0; crop && side < 2; side++) {
        const double face = (side ? crop->high : crop->low)[index % 3];
        if (fabs(face - part->origin[index % 3] - local) > slack) continue;
        *coordinate = face;
        return true;
    }
    return false;
}

static void copy_part(const mb_assembly *whole, const mb_mesh *part, const ruler rulers[3]) {
    mb_mesh *mesh = whole->mesh;
    for (size_t i = 0, to = 3 * mesh->vertex_count; i < 3 * part->vertex_count; i++, to++) {
        const ruler *along = &rulers[i % 3];
        double coordinate = part->origin[i % 3] + part->positions[i];
        const bool is_cap = snap_to_cap(whole->crop, part, i, &coordinate);
        mesh->positions[to] = is_cap && is_fine(along) ? (float)(coordinate - mesh->origin[i % 3])
                                                       : as_float(along, part->positions[i]);
        if (mesh->precise_positions) mesh->precise_positions[to] = coordinate;
    }
    append(mesh, part);
}

mb_status mb_assembly_add(mb_assembly *whole, const mb_mesh *part, mb_error *error) {
    mb_mesh *mesh = whole->mesh;
    if (!part->triangle_count) return MB_OK;
    MB_TRY(mb_mesh_grow(mesh, part->vertex_count, part->triangle_count, false, error));
    const mb_box box = mb_mesh_box(part);
    ruler rulers[3];
    for (size_t axis = 0; axis < 3; axis++) {
        rulers[axis] = ruler_of(mesh, part, &box, axis);
        if (!is_fine(&rulers[axis]) && !make_precise(whole)) return MB_FAIL_MEMORY(error);
    }
    copy_part(whole, part, rulers);
    return MB_OK;
}
