/* The files that VTK's indexes list, in all frames, without reading the datasets. */
#include "io/read/gzip.h"
#include "io/read/vtk_xml.h"
#include "system/system.h"

enum { MAX_WORK = 1 << 24, INDEX_WORK = 64 }; /* a listed file counts 1, and opening one more */

typedef struct listing {
    mb_part_visitor *visit;
    void *user;
    mb_error *error;
    size_t work;
} listing;

/* What is wrong with an index shows when its frame is read, if it is. */
static mb_status read_index(const char *path, mb_vtk_layout *layout, mb_error *error) {
    mb_source source = {.name = path};
    mb_status status = mb_source_open_unpacked(&source, path);
    if (status == MB_OK) status = mb_vtk_read_layout(&source, false, layout);
    mb_source_close(&source);
    return status == MB_ERROR_MEMORY ? MB_FAIL_MEMORY(error) : MB_OK;
}

static mb_status list_parts(listing *list, const char *path, mb_vtk_kind most) {
    if (!mb_text_in(mb_extension_of(path), "pvd vtm pvtu pvtp") || !mb_system_is_file(path))
        return MB_OK;
    mb_vtk_layout layout = {0};
    mb_status status = read_index(path, &layout, list->error);
    list->work += INDEX_WORK + layout.link_count;
    if (status == MB_OK && list->work > MAX_WORK)
        status = MB_FAIL(list->error, MB_ERROR_LIMIT,
                         "%s: the indexes list more than the limit of %d files", path, MAX_WORK);
    for (size_t i = 0; i < layout.link_count && layout.kind <= most && status == MB_OK; i++) {
        status = list->visit(list->user, layout.links[i].path, list->error);
        if (status == MB_OK) status = list_parts(list, layout.links[i].path, layout.kind - 1);
    }
    mb_vtk_layout_free(&layout);
    return status;
}

mb_status mb_list_parts(const char *path, mb_part_visitor *visit, void *user, mb_error *error) {
    MB_REQUIRE(error, path);
    MB_REQUIRE(error, visit);
    return list_parts(&(listing){visit, user, error, 0}, path, MB_VTK_SERIES);
}
