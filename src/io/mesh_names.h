/* The names of a mesh's groups and attributes, as each format can hold them. They are users' text.
 */
#ifndef MB_IO_MESH_NAMES_H
#define MB_IO_MESH_NAMES_H

#include <metaballs/mesh_files.h>

typedef struct mb_name {
    char text[MB_NAME_SIZE + 8 + MB_MAX_ATTRIBUTE_WIDTH];
} mb_name;

/* One line of valid UTF-8. Any other byte becomes '_'. */
mb_name mb_name_as_text(const char *name);

/* Likewise, with a default for a group that has no name. */
mb_name mb_group_name(const mb_mesh *mesh, size_t group);

/* Of ASCII letters, digits and '_'. */
mb_name mb_name_as_word(const char *name, const char *suffix);

/* Adds '_' to the last of `count` names until it differs from the others. */
void mb_name_apart(mb_name *names, size_t count);

/* Errors: MB_ERROR_ARGUMENT unless the groups and the attributes lie within the mesh. */
mb_status mb_check_mesh_parts(const mb_mesh *mesh, mb_error *error);

#endif
