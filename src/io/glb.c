/* Meshes as binary glTF 2.0: a header, a chunk of JSON, and a chunk with the arrays.
 * Each section of the mesh is a node, with its share of those arrays. */
#include "core/error.h"
#include "core/numbers.h"
#include "io/glb_material.h"
#include "io/mesh_names.h"
#include "io/packer.h"
#include "io/sections.h"

#include <jansson.h>
#include <metaballs/mesh_files.h>
#include <stdlib.h>

enum { UNSIGNED_SHORT = 5123, UNSIGNED_INT = 5125, FLOAT = 5126 };
enum { ARRAY_BUFFER = 34962, ELEMENT_ARRAY_BUFFER = 34963 };
enum { MAGIC = 0x46546c67, JSON_CHUNK = 0x4e4f534a, BINARY_CHUNK = 0x004e4942 };
enum { POSITIONS, NORMALS, COLORS, INDICES, ATTRIBUTES }; /* each of which has an array */

/* Eight bits of linear light would show bands in dark colours. */
typedef uint16_t linear_color[4];

static int array_count(const mb_mesh *mesh) {
    return ATTRIBUTES + (int)mesh->attribute_count;
}

static size_t components_of(const mb_mesh *mesh, int array) {
    static const size_t own[ATTRIBUTES] = {3, 3, 4, 1};
    return array < ATTRIBUTES ? own[array] : mesh->attributes[array - ATTRIBUTES].components;
}

/* Bytes a vertex, or a triangle. */
static json_int_t stride_of(const mb_mesh *mesh, int array) {
    if (array == COLORS) return sizeof(linear_color);
    return (json_int_t)(array == INDICES ? 3 * sizeof(uint32_t)
                                         : components_of(mesh, array) * sizeof(float));
}

typedef struct model {
    const mb_mesh *mesh;
    mb_section *sections;
    size_t count;
} model;

static json_int_t start_of(const mb_mesh *mesh, int array) {
    json_int_t start = 0;
    for (int i = 0; i < array; i++)
        start += stride_of(mesh, i) *
                 (json_int_t)(i == INDICES ? mesh->triangle_count : mesh->vertex_count);
    return start;
}

/* A view of 16-bit attributes must give its stride, and one of indices must not. */
static json_t *view_of(const mb_mesh *mesh, int array) {
    return json_pack(array == INDICES ? "{s:i, s:I, s:I, s:i}" : "{s:i, s:I, s:I, s:i, s:I}",
                     "buffer", 0, "byteOffset", start_of(mesh, array), "byteLength",
                     start_of(mesh, array + 1) - start_of(mesh, array), "target",
                     array == INDICES ? ELEMENT_ARRAY_BUFFER : ARRAY_BUFFER, "byteStride",
                     stride_of(mesh, array));
}

static json_t *corner_of(const mb_mesh *mesh, const mb_section *section, float sign) {
    float furthest[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (size_t vertex = section->first_vertex; vertex < section->end_vertex; vertex++)
        for (size_t axis = 0; axis < 3; axis++)
            furthest[axis] =
                MB_MAX(furthest[axis], sign * mb_section_coordinate(mesh, section, vertex, axis));
    return json_pack("[fff]", sign * furthest[0], sign * furthest[1], sign * furthest[2]);
}

static json_t *accessor_of(const mb_mesh *mesh, const mb_section *section, int array) {
    static const char *const types[] = {"SCALAR", "VEC2", "VEC3", "VEC4"};
    const int number = array == COLORS ? UNSIGNED_SHORT : array == INDICES ? UNSIGNED_INT : FLOAT;
    const size_t first = array == INDICES ? section->first_triangle : section->first_vertex;
    const size_t count =
        array == INDICES ? 3 * (section->end_triangle - first) : section->end_vertex - first;
    json_t *accessor =
        json_pack("{s:i, s:I, s:i, s:I, s:s}", "bufferView", array, "byteOffset",
                  stride_of(mesh, array) * (json_int_t)first, "componentType", number, "count",
                  (json_int_t)count, "type", types[components_of(mesh, array) - 1]);
    int failed = array == COLORS ? json_object_set_new(accessor, "normalized", json_true()) : 0;
    if (array == POSITIONS)
        failed = json_object_set_new(accessor, "min", corner_of(mesh, section, -1)) ||
                 json_object_set_new(accessor, "max", corner_of(mesh, section, 1));
    if (failed) json_decref(accessor);
    return failed ? NULL : accessor;
}

static bool append_to(json_t *root, const char *key, json_t *item) {
    return json_array_append_new(json_object_get(root, key), item) == 0;
}

/* The format wants a name of our own to start with an underscore. */
static json_t *attributes_of(const mb_mesh *mesh, int first) {
    json_t *all = json_pack("{s:i, s:i, s:i}", "POSITION", first + POSITIONS, "NORMAL",
                            first + NORMALS, "COLOR_0", first + COLORS);
    mb_name names[MB_MAX_ATTRIBUTE_WIDTH];
    for (size_t i = 0; i < mesh->attribute_count; i++) {
        const mb_name word = mb_name_as_word(mesh->attributes[i].name, "");
        names[i] = (mb_name){"_"};
        for (size_t k = 0; word.text[k]; k++)
            names[i].text[k + 1] =
                (char)(word.text[k] >= 'a' ? word.text[k] - 'a' + 'A' : word.text[k]);
        mb_name_apart(names, i + 1);
        if (json_object_set_new(all, names[i].text, json_integer(first + ATTRIBUTES + (int)i)) == 0)
            continue;
        json_decref(all);
        return NULL;
    }
    return all;
}

static bool add_node(json_t *root, const model *whole, int index) {
    const mb_section *section = &whole->sections[index];
    const mb_name name = mb_group_name(whole->mesh, section->group);
    const int first = index * array_count(whole->mesh);
    for (int array = 0; array < array_count(whole->mesh); array++)
        if (!append_to(root, "accessors", accessor_of(whole->mesh, section, array))) return false;
    json_t *primitive = json_pack("{s:o, s:i}", "attributes", attributes_of(whole->mesh, first),
                                  "indices", first + INDICES);
    return append_to(root, "meshes",
                     json_pack("{s:s, s:[o]}", "name", name.text, "primitives", primitive)) &&
           mb_glb_add_material(root, primitive, whole->mesh, whole->mesh->styles[section->group],
                               section->first_vertex, section->end_vertex) &&
           append_to(json_array_get(json_object_get(root, "scenes"), 0), "nodes",
                     json_integer(index)) &&
           append_to(root, "nodes",
                     json_pack("{s:s, s:i, s:[fff]}", "name", name.text, "mesh", index,
                               "translation", section->origin[0], section->origin[1],
                               section->origin[2]));
}

static json_t *geometry_of(const model *whole) {
    const mb_mesh *mesh = whole->mesh;
    json_t *root = json_pack("{s:[{s:[]}], s:[], s:[], s:[], s:[], s:[], s:[{s:I}]}", "scenes",
                             "nodes", "nodes", "meshes",              //
                             "materials", "accessors", "bufferViews", //
                             "buffers", "byteLength", start_of(mesh, array_count(mesh)));
    bool enough = root;
    for (int i = 0; enough && i < array_count(mesh); i++)
        enough = append_to(root, "bufferViews", view_of(mesh, i));
    for (size_t i = 0; enough && i < whole->count; i++) enough = add_node(root, whole, (int)i);
    if (!enough) json_decref(root);
    return enough ? root : NULL;
}

/* The format has no empty arrays, so an empty mesh is a node with nothing in it. */
static char *describe(const model *whole) {
    json_t *root = json_pack("{s:{s:s, s:s}, s:i, s:[{s:[i]}], s:[{s:s}]}", "asset", "version",
                             "2.0", "generator", "metaballs", "scene", 0, "scenes", "nodes", 0,
                             "nodes", "name", "metaballs");
    json_t *geometry = whole->count ? geometry_of(whole) : json_object();
    char *text = json_object_update(root, geometry) == 0 ? json_dumps(root, JSON_COMPACT) : NULL;
    json_decref(geometry);
    json_decref(root);
    return text;
}

static void pack_positions(mb_packer *packer, const mb_mesh *mesh, const mb_section *section) {
    for (size_t vertex = section->first_vertex; vertex < section->end_vertex; vertex++) {
        float position[3];
        for (size_t axis = 0; axis < 3; axis++)
            position[axis] = mb_section_coordinate(mesh, section, vertex, axis);
        mb_pack(packer, position, sizeof(float), 3);
    }
}

static void pack_indices(mb_packer *packer, const mb_mesh *mesh, const mb_section *section) {
    const uint32_t first = (uint32_t)section->first_vertex;
    for (size_t i = section->first_triangle; i < section->end_triangle; i++) {
        const uint32_t *corners = &mesh->indices[3 * i];
        const uint32_t own[3] = {corners[0] - first, corners[1] - first, corners[2] - first};
        mb_pack(packer, own, sizeof(uint32_t), 3);
    }
}

static void pack_arrays(mb_packer *packer, const model *whole) {
    const mb_mesh *mesh = whole->mesh;
    uint16_t linear[256];
    for (int value = 0; value < 256; value++)
        linear[value] = (uint16_t)lround(mb_linear_from_srgb(value / 255.0) * UINT16_MAX);
    for (size_t i = 0; i < whole->count; i++) pack_positions(packer, mesh, &whole->sections[i]);
    for (size_t i = 0; i < mesh->vertex_count; i++)
        mb_pack(packer, &mesh->normals[3 * i], sizeof(float), 3);
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        const mb_color srgb = mesh->colors[i];
        const linear_color color = {linear[srgb.red], linear[srgb.green], linear[srgb.blue],
                                    UINT16_MAX};
        mb_pack(packer, color, sizeof(uint16_t), 4);
    }
    for (size_t i = 0; i < whole->count; i++) pack_indices(packer, mesh, &whole->sections[i]);
    for (size_t k = 0; k < mesh->attribute_count; k++)
        for (size_t i = 0; i < mesh->vertex_count; i++)
            mb_pack(packer,
                    &mesh->attribute_values[i * mesh->attribute_width + mesh->attributes[k].offset],
                    sizeof(float), mesh->attributes[k].components);
}

static mb_status write_chunks(mb_output *output, const model *whole, const char *text,
                              mb_error *error) {
    const mb_mesh *mesh = whole->mesh;
    const size_t length = strlen(text), padded = (length + 3) / 4 * 4;
    const uint64_t binary = mesh->triangle_count ? (uint64_t)start_of(mesh, array_count(mesh)) : 0;
    const uint64_t total = 20 + padded + (binary ? 8 + binary : 0);
    if (total > UINT32_MAX)
        return MB_FAIL(error, MB_ERROR_LIMIT,
                       "%zu triangles are past a .glb file's limit of 4 GiB; .ply has none",
                       mesh->triangle_count);
    mb_packer packer = {.output = output};
    const uint32_t header[] = {MAGIC, 2, (uint32_t)total, (uint32_t)padded, JSON_CHUNK};
    mb_pack(&packer, header, sizeof(uint32_t), MB_LENGTH(header));
    for (size_t i = 0; i < padded; i++) mb_pack(&packer, i < length ? &text[i] : " ", 1, 1);
    if (binary) {
        mb_pack(&packer, (const uint32_t[]){(uint32_t)binary, BINARY_CHUNK}, sizeof(uint32_t), 2);
        pack_arrays(&packer, whole);
    }
    mb_packer_flush(&packer);
    return mb_output_check(output, error);
}

mb_status mb_write_glb(mb_output *output, const mb_mesh *mesh, mb_error *error) {
    MB_REQUIRE(error, output);
    MB_TRY(mb_check_mesh_parts(mesh, error));
    model whole = {mesh, NULL, 0};
    if (mesh->triangle_count) whole.sections = mb_find_sections(mesh, &whole.count);
    char *text = whole.sections || !mesh->triangle_count ? describe(&whole) : NULL;
    mb_status status = text ? MB_OK : MB_FAIL_MEMORY(error);
    if (text) status = write_chunks(output, &whole, text, error);
    free(text);
    free(whole.sections);
    return status;
}

/* Rodrigues' formula, for the turn that takes the unit vector `up` to y. Exact for the axes. */
static void turn(const double up[3], double point[3]) {
    if (up[1] < 1e-12 - 1) { /* half a turn about x */
        point[1] = -point[1];
        point[2] = -point[2];
        return;
    }
    const double level = up[0] * point[0] + up[2] * point[2];
    for (int axis = 0; axis < 3; axis += 2)
        point[axis] = (point[axis] - up[axis] * level / (1 + up[1])) - up[axis] * point[1];
    point[1] = level + up[1] * point[1];
}

static void turn_floats(const double up[3], float *vectors, size_t stride, size_t count) {
    for (float *vector = vectors; count-- > 0; vector += stride) {
        double point[3] = {vector[0], vector[1], vector[2]};
        turn(up, point);
        for (int axis = 0; axis < 3; axis++) vector[axis] = (float)point[axis];
    }
}

void mb_mesh_turn_y_up(mb_mesh *mesh, const double up[3]) {
    if (!mesh || !up) return;
    const double length = hypot(hypot(up[0], up[1]), up[2]);
    if (!(length > 0) || up[1] == length) return;
    const double unit[3] = {up[0] / length, up[1] / length, up[2] / length};
    turn(unit, mesh->origin);
    double *precise = mesh->precise_positions;
    for (size_t i = 0; precise && i < mesh->vertex_count; i++) turn(unit, &precise[3 * i]);
    turn_floats(unit, mesh->positions, 3, mesh->vertex_count);
    turn_floats(unit, mesh->normals, 3, mesh->vertex_count);
    for (size_t i = 0; i < mesh->attribute_count; i++)
        if (mesh->attributes[i].components == 3)
            turn_floats(unit, &mesh->attribute_values[mesh->attributes[i].offset],
                        mesh->attribute_width, mesh->vertex_count);
}
