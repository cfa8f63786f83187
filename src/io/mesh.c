/* Meshes as PLY, OBJ and STL. */
#include "core/error.h"
#include "core/vertices.h"
#include "io/mesh_names.h"
#include "io/packer.h"
#include "io/text.h"

#include <math.h>
#include <metaballs/mesh_files.h>

/* Other vectors than the velocity are NAME_x and so on. */
static void write_ply_attributes(mb_output *output, const mb_mesh *mesh) {
    enum { TAKEN = 9 };
    static const char *const letters[] = {"x", "y", "z", "w"}, *const suffixes[] = {"_x", "_y",
                                                                                    "_z", "_w"};
    mb_name names[TAKEN + MB_MAX_ATTRIBUTE_WIDTH] = {{"x"},  {"y"},   {"z"},     {"nx"},  {"ny"},
                                                     {"nz"}, {"red"}, {"green"}, {"blue"}};
    size_t count = TAKEN;
    for (size_t i = 0; i < mesh->attribute_count; i++) {
        const char *name = mesh->attributes[i].name;
        const size_t components = mesh->attributes[i].components;
        for (size_t k = 0; k < components; k++) {
            names[count++] = components == 1 ? mb_name_as_word(name, "")
                             : mb_text_is(mb_text_of(name), "velocity")
                                 ? mb_name_as_word("v", letters[k])
                                 : mb_name_as_word(name, suffixes[k]);
            mb_name_apart(names, count);
            mb_output_text(output, "property float ");
            mb_output_text(output, names[count - 1].text);
            mb_output_text(output, "\n");
        }
    }
}

static void write_ply_header(mb_output *output, const mb_mesh *mesh) {
    mb_output_text(output, "ply\nformat binary_little_endian 1.0\nelement vertex ");
    mb_output_integer(output, mesh->vertex_count);
    mb_output_text(output, mb_mesh_is_far(mesh)
                               ? "\nproperty double x\nproperty double y\nproperty double z\n"
                               : "\nproperty float x\nproperty float y\nproperty float z\n");
    mb_output_text(output, "property float nx\nproperty float ny\nproperty float nz\n"
                           "property uchar red\nproperty uchar green\nproperty uchar blue\n");
    write_ply_attributes(output, mesh);
    mb_output_text(output, "element face ");
    mb_output_integer(output, mesh->triangle_count);
    mb_output_text(output, "\nproperty list uchar int vertex_indices\nend_header\n");
}

mb_status mb_write_ply(mb_output *output, const mb_mesh *mesh, mb_error *error) {
    MB_REQUIRE(error, output);
    MB_TRY(mb_check_mesh_parts(mesh, error));
    write_ply_header(output, mesh);
    mb_packer packer = {.output = output};
    const bool far = mb_mesh_is_far(mesh);
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        if (far) {
            double position[3];
            mb_vertex_position(mesh, vertex, position);
            mb_pack(&packer, position, sizeof(double), 3);
        } else {
            mb_pack(&packer, &mesh->positions[3 * vertex], sizeof(float), 3);
        }
        mb_pack(&packer, &mesh->normals[3 * vertex], sizeof(float), 3);
        mb_pack(&packer, &mesh->colors[vertex], 1, 3);
        const size_t width = mesh->attribute_width;
        if (width) mb_pack(&packer, &mesh->attribute_values[width * vertex], sizeof(float), width);
    }
    for (size_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        mb_pack(&packer, &(uint8_t){3}, 1, 1);
        mb_pack(&packer, &mesh->indices[3 * triangle], sizeof(uint32_t), 3);
    }
    mb_packer_flush(&packer);
    return mb_output_check(output, error);
}

/* Four decimals are plenty for a normal or a colour, and keep the file short. */
static void write_fractions(mb_output *output, const float *values) {
    for (int i = 0; i < 3; i++) {
        mb_output_write(output, " ", 1);
        mb_output_float(output, rintf(values[i] * 1e4F) / 1e4F + 0.0F);
    }
    mb_output_write(output, "\n", 1);
}

static void write_obj_vertex(mb_output *output, const mb_mesh *mesh, size_t vertex) {
    double position[3];
    mb_vertex_position(mesh, vertex, position);
    mb_output_write(output, "v", 1);
    for (int axis = 0; axis < 3; axis++) {
        mb_output_write(output, " ", 1);
        if (mesh->origin[axis] != 0 || mesh->precise_positions)
            mb_output_double(output, position[axis]);
        else
            mb_output_float(output, (float)position[axis]);
    }
    const mb_color color = mesh->colors[vertex];
    write_fractions(output, (const float[]){(float)color.red / 255, (float)color.green / 255,
                                            (float)color.blue / 255});
}

/* A '#' would start a comment, and a backslash join the next line. */
static void write_obj_name(mb_output *output, mb_name name) {
    for (char *letter = name.text; (letter = strpbrk(letter, "#\\"));) *letter = '_';
    mb_output_text(output, "o ");
    mb_output_text(output, name.text);
    mb_output_text(output, "\n");
}

static void write_obj_group(mb_output *output, const mb_mesh *mesh, mb_mesh_group group) {
    const size_t end = group.first_vertex + group.vertex_count;
    for (size_t vertex = group.first_vertex; vertex < end; vertex++)
        write_obj_vertex(output, mesh, vertex);
    for (size_t vertex = group.first_vertex; vertex < end; vertex++) {
        mb_output_write(output, "vn", 2);
        write_fractions(output, &mesh->normals[3 * vertex]);
    }
    mb_output_text(output, "s 1\n");
    for (size_t i = 3 * group.first_triangle; i < 3 * (group.first_triangle + group.triangle_count);
         i++) {
        mb_output_text(output, i % 3 == 0 ? "f " : " ");
        mb_output_integer(output, (uint64_t)mesh->indices[i] + 1);
        mb_output_write(output, "//", 2);
        mb_output_integer(output, (uint64_t)mesh->indices[i] + 1);
        if (i % 3 == 2) mb_output_write(output, "\n", 1);
    }
}

mb_status mb_write_obj(mb_output *output, const mb_mesh *mesh, mb_error *error) {
    MB_REQUIRE(error, output);
    MB_TRY(mb_check_mesh_parts(mesh, error));
    for (size_t i = 0; i < mb_mesh_group_count(mesh); i++) {
        const mb_mesh_group group = mb_mesh_group_at(mesh, i);
        if (!group.triangle_count && (i > 0 || mesh->triangle_count)) continue;
        write_obj_name(output, mb_group_name(mesh, i));
        write_obj_group(output, mesh, group);
    }
    return mb_output_check(output, error);
}

static void pack_facet(mb_packer *packer, const mb_mesh *mesh, const uint32_t *indices) {
    double a[3], b[3], c[3], normal[3];
    mb_vertex_position(mesh, indices[0], a);
    mb_vertex_position(mesh, indices[1], b);
    mb_vertex_position(mesh, indices[2], c);
    for (int axis = 0; axis < 3; axis++) {
        const int u = (axis + 1) % 3, v = (axis + 2) % 3;
        normal[axis] = (b[u] - a[u]) * (c[v] - a[v]) - (b[v] - a[v]) * (c[u] - a[u]);
    }
    const double area = sqrt(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]);
    const double scale = area > 0 ? 1 / area : 0;
    float facet[4][3];
    for (int axis = 0; axis < 3; axis++) {
        facet[0][axis] = (float)(normal[axis] * scale);
        facet[1][axis] = (float)a[axis];
        facet[2][axis] = (float)b[axis];
        facet[3][axis] = (float)c[axis];
        /* These floats were chosen to keep the triangle's area. */
        for (int k = 0; mesh->origin[axis] == 0 && k < 3; k++)
            facet[1 + k][axis] = mesh->positions[3 * (size_t)indices[k] + (size_t)axis] + 0.0F;
    }
    mb_pack(packer, facet, sizeof(float), 12);
    mb_pack(packer, &(uint16_t){0}, sizeof(uint16_t), 1);
}

mb_status mb_write_stl(mb_output *output, const mb_mesh *mesh, mb_error *error) {
    MB_REQUIRE(error, output);
    MB_REQUIRE(error, mesh);
    static const char title[80] = "metaballs";
    mb_packer packer = {.output = output};
    mb_pack(&packer, title, 1, sizeof title);
    mb_pack(&packer, &(uint32_t){(uint32_t)mesh->triangle_count}, sizeof(uint32_t), 1);
    for (size_t triangle = 0; triangle < mesh->triangle_count; triangle++)
        pack_facet(&packer, mesh, &mesh->indices[3 * triangle]);
    mb_packer_flush(&packer);
    return mb_output_check(output, error);
}
