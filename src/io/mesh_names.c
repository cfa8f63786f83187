#include "io/mesh_names.h"

#include "core/error.h"
#include "core/vertices.h"
#include "io/text.h"

#include <jansson.h>
#include <stdio.h>

mb_name mb_name_as_text(const char *name) {
    mb_name made;
    mb_copy_text(made.text, MB_NAME_SIZE, mb_text_of(name));
    json_t *if_valid = json_string(made.text);
    for (unsigned char *byte = (unsigned char *)made.text; *byte; byte++)
        if (*byte < ' ' || *byte == 0x7f || (*byte > 0x7f && !if_valid)) *byte = '_';
    json_decref(if_valid);
    return made;
}

mb_name mb_group_name(const mb_mesh *mesh, size_t group) {
    const char *name = mb_mesh_group_at(mesh, group).name;
    if (name || mesh->group_count < 2) return mb_name_as_text(name && *name ? name : "metaballs");
    mb_name made;
    (void)snprintf(made.text, sizeof made.text, "group_%zu", group);
    return made;
}

mb_name mb_name_as_word(const char *name, const char *suffix) {
    mb_name made;
    (void)snprintf(made.text, sizeof made.text, "%.*s%.4s", MB_NAME_SIZE - 1, *name ? name : "_",
                   suffix);
    for (char *letter = made.text; *letter; letter++)
        if (!mb_is_letter(*letter) && !mb_is_digit(*letter)) *letter = '_';
    return made;
}

void mb_name_apart(mb_name *names, size_t count) {
    char *last = names[count - 1].text;
    for (size_t i = 0; i + 1 < count;) {
        const size_t length = strlen(last);
        if (strcmp(names[i++].text, last) != 0 || length + 2 > sizeof names->text) continue;
        memcpy(&last[length], "_", 2);
        i = 0;
    }
}

mb_status mb_check_mesh_parts(const mb_mesh *mesh, mb_error *error) {
    MB_REQUIRE(error, mesh);
    size_t vertices = 0, triangles = 0, width = 0;
    bool is_sound = mesh->group_count <= MB_MAX_GROUPS;
    for (size_t i = 0; is_sound && i < mb_mesh_group_count(mesh); i++) {
        const mb_mesh_group group = mb_mesh_group_at(mesh, i);
        is_sound &= group.first_vertex == vertices && group.first_triangle == triangles;
        vertices += group.vertex_count;
        triangles += group.triangle_count;
    }
    for (size_t i = 0; i < mesh->attribute_count; i++) {
        const mb_mesh_attribute *attribute = &mesh->attributes[i];
        is_sound &= attribute->name && attribute->offset == width && attribute->components >= 1 &&
                    attribute->components <= 4;
        width += attribute->components;
    }
    if (is_sound && vertices == mesh->vertex_count && triangles == mesh->triangle_count &&
        width == mesh->attribute_width && width <= MB_MAX_ATTRIBUTE_WIDTH)
        return MB_OK;
    return MB_FAIL(error, MB_ERROR_ARGUMENT, "the mesh's groups or attributes do not add up to it");
}
