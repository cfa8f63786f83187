/* Meshes as VTK's XML unstructured grids, with the arrays appended as raw bytes. They come in the
 * reverse order of their tags. meshio changes each offset as it goes, and takes the first tag that
 * has the next, so in the tags' order it fails on most meshes of two pieces. */
#include "core/error.h"
#include "core/vertices.h"
#include "io/mesh_names.h"
#include "io/packer.h"

#include <stdio.h>

enum { VTK_TRIANGLE = 5 };

/* The attributes follow the last. */
enum { POINTS, CONNECTIVITY, OFFSETS, TYPES, GROUPS, NORMALS, COLORS, ATTRIBUTES };

typedef struct data_array {
    const char *type, *name;
    size_t number_size, components, count;
} data_array;

static data_array array_at(const mb_mesh *mesh, size_t index) {
    const size_t vertices = mesh->vertex_count, triangles = mesh->triangle_count;
    if (index >= ATTRIBUTES) {
        const mb_mesh_attribute *attribute = &mesh->attributes[index - ATTRIBUTES];
        return (data_array){"Float32", attribute->name, 4, attribute->components, vertices};
    }
    const bool far = mb_mesh_is_far(mesh);
    const data_array arrays[ATTRIBUTES] = {
        [POINTS] = {far ? "Float64" : "Float32", "Points", far ? 8 : 4, 3, vertices},
        [CONNECTIVITY] = {"Int32", "connectivity", 4, 1, 3 * triangles},
        [OFFSETS] = {"Int32", "offsets", 4, 1, triangles},
        [TYPES] = {"UInt8", "types", 1, 1, triangles},
        [GROUPS] = {"UInt8", "group", 1, 1, triangles},
        [NORMALS] = {"Float32", "Normals", 4, 3, vertices},
        [COLORS] = {"UInt8", "RGB", 1, 3, vertices}};
    return arrays[index];
}

static uint64_t bytes_of(data_array array) {
    return (uint64_t)array.number_size * array.components * array.count;
}

static void write_escaped(mb_output *output, const char *text) {
    for (; *text; text++) {
        char entity[8];
        (void)snprintf(entity, sizeof entity, strchr("<>&\"'", *text) ? "&#%d;" : "%c", *text);
        mb_output_text(output, entity);
    }
}

static void write_number(mb_output *output, const char *before, uint64_t number) {
    mb_output_text(output, before);
    mb_output_integer(output, number);
}

static void write_array_tag(mb_output *output, data_array array, const char *name,
                            uint64_t offset) {
    mb_output_text(output, "<DataArray type=\"");
    mb_output_text(output, array.type);
    mb_output_text(output, "\" Name=\"");
    write_escaped(output, name);
    if (array.components > 1) write_number(output, "\" NumberOfComponents=\"", array.components);
    write_number(output, "\" format=\"appended\" offset=\"", offset);
    mb_output_text(output, "\"/>\n");
}

static void write_header(mb_output *output, const mb_mesh *mesh) {
    static const char *const openings[ATTRIBUTES] = {
        [POINTS] = "\">\n<Points>\n",
        [CONNECTIVITY] = "</Points>\n<Cells>\n",
        [GROUPS] = "</Cells>\n<CellData>\n",
        [NORMALS] = "</CellData>\n<PointData Normals=\"Normals\">\n"};
    mb_output_text(output,
                   "<?xml version=\"1.0\"?>\n<VTKFile type=\"UnstructuredGrid\" version=\"1.0\" "
                   "byte_order=\"LittleEndian\" header_type=\"UInt64\">\n<UnstructuredGrid>\n");
    write_number(output, "<Piece NumberOfPoints=\"", mesh->vertex_count);
    write_number(output, "\" NumberOfCells=\"", mesh->triangle_count);
    mb_name names[ATTRIBUTES + MB_MAX_ATTRIBUTE_WIDTH];
    uint64_t offset = 0;
    for (size_t i = 0; i < ATTRIBUTES + mesh->attribute_count; i++)
        offset += sizeof offset + bytes_of(array_at(mesh, i));
    for (size_t i = 0; i < ATTRIBUTES + mesh->attribute_count; i++) {
        const data_array array = array_at(mesh, i);
        names[i] = mb_name_as_text(array.name);
        if (i >= ATTRIBUTES) mb_name_apart(&names[NORMALS], i + 1 - NORMALS);
        if (i < ATTRIBUTES && openings[i]) mb_output_text(output, openings[i]);
        offset -= sizeof offset + bytes_of(array);
        write_array_tag(output, array, names[i].text, offset);
    }
    mb_output_text(
        output, "</PointData>\n</Piece>\n</UnstructuredGrid>\n<AppendedData encoding=\"raw\">\n_");
}

static void pack_cells(mb_packer *packer, const mb_mesh *mesh, size_t index) {
    for (size_t g = 0; g < mb_mesh_group_count(mesh); g++) {
        const mb_mesh_group group = mb_mesh_group_at(mesh, g);
        for (size_t i = group.first_triangle; i < group.first_triangle + group.triangle_count;
             i++) {
            if (index == CONNECTIVITY)
                mb_pack(packer, &mesh->indices[3 * i], sizeof(uint32_t), 3);
            else if (index == OFFSETS)
                mb_pack(packer, &(uint32_t){3 * (uint32_t)i + 3}, sizeof(uint32_t), 1);
            else
                mb_pack(packer, &(uint8_t){index == TYPES ? VTK_TRIANGLE : (uint8_t)g}, 1, 1);
        }
    }
}

static void pack_points(mb_packer *packer, const mb_mesh *mesh, size_t index, data_array array) {
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        double position[3];
        const void *numbers = position;
        if (index >= ATTRIBUTES)
            numbers = &mesh->attribute_values[i * mesh->attribute_width +
                                              mesh->attributes[index - ATTRIBUTES].offset];
        else if (index == COLORS)
            numbers = &mesh->colors[i];
        else if (array.number_size == sizeof(float))
            numbers = &(index == NORMALS ? mesh->normals : mesh->positions)[3 * i];
        else
            mb_vertex_position(mesh, i, position);
        mb_pack(packer, numbers, array.number_size, array.components);
    }
}

mb_status mb_write_vtu(mb_output *output, const mb_mesh *mesh, mb_error *error) {
    MB_REQUIRE(error, output);
    MB_TRY(mb_check_mesh_parts(mesh, error));
    write_header(output, mesh);
    mb_packer packer = {.output = output};
    for (size_t i = ATTRIBUTES + mesh->attribute_count; i-- > 0;) {
        const data_array array = array_at(mesh, i);
        mb_pack(&packer, &(uint64_t){bytes_of(array)}, sizeof(uint64_t), 1);
        if (i >= CONNECTIVITY && i <= GROUPS)
            pack_cells(&packer, mesh, i);
        else
            pack_points(&packer, mesh, i, array);
    }
    mb_packer_flush(&packer);
    mb_output_text(output, "\n</AppendedData>\n</VTKFile>\n");
    return mb_output_check(output, error);
}
