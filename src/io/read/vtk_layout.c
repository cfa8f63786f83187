/* The XML of VTK's files: which arrays they have and where, or which files they list. */
#include "core/numbers.h"
#include "io/read/vtk_xml.h"
#include "io/read/xml.h"
#include "system/paths.h"

#include <stdlib.h>

typedef struct survey {
    mb_source *source;
    mb_vtk_layout *layout;
    bool series_only;
    size_t piece;
    uint64_t points;            /* of the piece */
    bool lacks_points;          /* so far */
    bool lone_cells;            /* its cells may be one for each point */
    bool awaits_text;           /* the last array does */
    char scalars[MB_NAME_SIZE]; /* the array that VTK would colour by */
    uint64_t appended;          /* the offset after <AppendedData>, or MB_NOWHERE */
    mb_vtk_storage appended_storage;
} survey;

static mb_text attribute_of(const mb_xml_element *element, const char *name) {
    const char *value = mb_xml_attribute(element, name);
    return mb_trim(mb_text_of(value ? value : ""));
}

/* `count` keeps its value if the attribute is missing. */
static mb_status read_count(survey *file, const mb_xml_element *element, const char *name,
                            uint64_t *count) {
    const mb_text text = attribute_of(element, name);
    if (!text.length || mb_parse_count(text, count)) return MB_OK;
    return MB_BAD_FILE(file->source, "%s '%.*s' is not a count", name, MB_QUOTED(text));
}

/* Makes room for item `count` of a list that doubles. */
static mb_status grow(survey *file, void **items, size_t count, size_t size) {
    if (count == MB_MAX_VTK_PARTS)
        return MB_FAIL_AT(file->source, MB_ERROR_LIMIT, "more than the limit of %d arrays or files",
                          MB_MAX_VTK_PARTS);
    if (count & (count - 1)) return MB_OK;
    void *moved = realloc(*items, MB_MAX(2 * count, 1) * size);
    if (!moved) return MB_FAIL_MEMORY(file->source->error);
    *items = moved;
    return MB_OK;
}

/* ---- Elements ---- */

static mb_status read_encoding(survey *file, const mb_xml_element *root) {
    const mb_text packing = attribute_of(root, "compressor");
    file->layout->encoding =
        (mb_vtk_encoding){mb_text_is(attribute_of(root, "byte_order"), "BigEndian"),
                          mb_text_is(attribute_of(root, "header_type"), "UInt64") ? 8 : 4,
                          mb_text_is(packing, "vtkZLibDataCompressor")  ? MB_ZLIB
                          : mb_text_is(packing, "vtkLZ4DataCompressor") ? MB_LZ4
                                                                        : MB_UNPACKED};
    if (!packing.length || file->layout->encoding.packing || file->layout->kind) return MB_OK;
    return MB_BAD_FILE(file->source, "the compressor is %.*s; save it with zlib, LZ4 or none",
                       MB_QUOTED(packing));
}

static mb_status read_root(survey *file, const mb_xml_element *root, bool *stop) {
    static const char *const kinds[] = {[MB_VTK_DATA] = "UnstructuredGrid PolyData",
                                        [MB_VTK_PIECES] = "PUnstructuredGrid PPolyData",
                                        [MB_VTK_BLOCKS] = "vtkMultiBlockDataSet",
                                        [MB_VTK_SERIES] = "Collection"};
    if (strcmp(root->name, "VTKFile") != 0)
        return MB_BAD_FILE(file->source,
                           "this is no VTK XML file: it does not start with <VTKFile>");
    const mb_text type = attribute_of(root, "type");
    for (mb_vtk_kind kind = MB_VTK_DATA; kind <= MB_VTK_SERIES; kind++) {
        if (!mb_text_in(type, kinds[kind])) continue;
        file->layout->kind = kind;
        *stop = file->series_only && kind != MB_VTK_SERIES;
        return read_encoding(file, root);
    }
    return MB_BAD_FILE(file->source, "a dataset of %.*s is not read; save it as .vtu or .vtp",
                       MB_QUOTED(type));
}

/* A relative path starts at the index's folder. Windows writes backslashes. */
static char *linked_path(const char *index, const char *name) {
    const mb_text folder = {index,
                            mb_is_absolute(name) ? 0 : (size_t)(mb_file_name(index) - index)};
    char *path = malloc(folder.length + strlen(name) + 1);
    if (!path) return NULL;
    memcpy(path, folder.start, folder.length);
    memcpy(path + folder.length, name, strlen(name) + 1);
    for (char *at = path + folder.length; (at = strchr(at, '\\'));) *at = '/';
    return path;
}

static mb_status add_link(survey *file, const mb_xml_element *element) {
    mb_vtk_layout *layout = file->layout;
    const char *name = mb_xml_attribute(element, layout->kind == MB_VTK_PIECES ? "Source" : "file");
    if (!name || !*name) return MB_OK; /* an empty block */
    const mb_text step = attribute_of(element, "timestep");
    double time = 0;
    const char *mark;
    if (step.length && !(mb_parse_decimal(step, &time, &mark) && isfinite(time)))
        return MB_BAD_FILE(file->source, "timestep '%.*s' is not a number", MB_QUOTED(step));
    MB_TRY(grow(file, (void **)&layout->links, layout->link_count, sizeof *layout->links));
    char *path = linked_path(file->source->name, name);
    if (!path) return MB_FAIL_MEMORY(file->source->error);
    layout->links[layout->link_count] = (mb_vtk_link){path, time, layout->link_count};
    layout->link_count++;
    return MB_OK;
}

static mb_status check_piece(survey *file) {
    return file->lacks_points ? MB_BAD_FILE(file->source, "a piece lacks its Points") : MB_OK;
}

static mb_status begin_piece(survey *file, const mb_xml_element *element) {
    MB_TRY(check_piece(file));
    file->piece++;
    uint64_t cells = 0;
    MB_TRY(read_count(file, element, "NumberOfPoints", &file->points));
    if (!attribute_of(element, "NumberOfPoints").length)
        return MB_BAD_FILE(file->source, "the piece lacks NumberOfPoints");
    MB_TRY(read_count(file, element, "NumberOfCells", &cells));
    MB_TRY(read_count(file, element, "NumberOfVerts", &cells));
    file->lone_cells = cells == file->points;
    file->lacks_points = file->points > 0;
    return mb_check_count(file->source, file->points);
}

/* Strings and bits get the size 0. */
static mb_type type_of(mb_text name) {
    const char kind = mb_lower(name.start[0]);
    uint64_t bits = 0;
    if (mb_text_in(name, "Float32 Float64 Int8 Int16 Int32 Int64 UInt8 UInt16 UInt32 UInt64"))
        (void)mb_parse_count(mb_text_from(name, kind == 'f' ? 5 : kind == 'u' ? 4 : 3), &bits);
    return (mb_type){kind, (uint16_t)(bits / 8)};
}

static mb_status read_storage(survey *file, const mb_xml_element *element, mb_xml_array *found) {
    const mb_text format = attribute_of(element, "format");
    found->appended = mb_text_is(format, "appended");
    found->storage = mb_text_is(format, "binary") ? MB_VTK_BASE64 : MB_VTK_ASCII;
    found->array.offset = MB_NOWHERE;
    if (found->appended) return read_count(file, element, "offset", &found->array.offset);
    if (!format.length || mb_text_in(format, "ascii binary")) return MB_OK;
    return MB_BAD_FILE(file->source, "unknown format '%.*s' of an array", MB_QUOTED(format));
}

static mb_status add_array(survey *file, const mb_xml_element *element) {
    const mb_text parent = mb_text_of(element->parent);
    const bool is_points = mb_text_is(parent, "Points") && file->lacks_points;
    const mb_text name = is_points ? parent : attribute_of(element, "Name");
    mb_xml_array found = {
        .array = {.type = type_of(attribute_of(element, "type")), .components = 1},
        .is_points = is_points,
        .piece = file->piece,
        .tuples = file->points};
    mb_vtk_array *array = &found.array;
    file->awaits_text = false;
    if (file->lone_cells && mb_text_is(parent, "CellData"))
        array->owner = MB_OF_CELLS;
    else if (file->lone_cells && mb_text_in(parent, "Cells Verts") &&
             mb_text_is(name, "connectivity"))
        array->owner = MB_CONNECTIVITY;
    else if (!is_points && !mb_text_is(parent, "PointData"))
        return MB_OK;
    if (!array->type.size || !file->points) return MB_OK;
    file->lacks_points &= !is_points;
    mb_copy_text(array->name, MB_NAME_SIZE, name);
    array->color = array->type.kind == 'u' && array->type.size == 1 && name.length &&
                   !strcmp(array->name, file->scalars);
    MB_TRY(read_count(file, element, "NumberOfComponents", &array->components));
    MB_TRY(read_storage(file, element, &found));
    mb_vtk_layout *layout = file->layout;
    MB_TRY(grow(file, (void **)&layout->arrays, layout->array_count, sizeof found));
    layout->arrays[layout->array_count++] = found;
    file->awaits_text = !found.appended;
    return MB_OK;
}

static mb_status visit_element(void *context, const mb_xml_element *element, bool *stop) {
    survey *file = context;
    const mb_text name = mb_text_of(element->name);
    if (!*element->parent) return read_root(file, element, stop);
    if (file->layout->kind != MB_VTK_DATA)
        return mb_text_in(name, "Piece DataSet") ? add_link(file, element) : MB_OK;
    if (mb_text_is(name, "Piece")) return begin_piece(file, element);
    if (mb_text_is(name, "DataArray")) return add_array(file, element);
    if (mb_text_in(name, "PointData CellData"))
        mb_copy_text(file->scalars, MB_NAME_SIZE, attribute_of(element, "Scalars"));
    *stop = mb_text_is(name, "AppendedData"); /* raw bytes are no XML */
    if (!*stop) return MB_OK;
    file->appended = element->end;
    file->appended_storage =
        mb_text_is(attribute_of(element, "encoding"), "base64") ? MB_VTK_BASE64 : MB_VTK_RAW;
    return MB_OK;
}

static void visit_text(void *context, const char *parent, uint64_t offset) {
    survey *file = context;
    if (!file->awaits_text || strcmp(parent, "DataArray") != 0) return;
    file->layout->arrays[file->layout->array_count - 1].array.offset = offset;
    file->awaits_text = false;
}

/* ---- The file ---- */

/* Offsets count from after an underscore. */
static mb_status place_appended(survey *file) {
    mb_source *source = file->source;
    uint64_t start = MB_NOWHERE;
    if (file->appended != MB_NOWHERE) {
        MB_TRY(mb_source_seek(source, file->appended));
        mb_text bytes;
        MB_TRY(mb_source_peek(source, 1024, &bytes));
        const mb_text data = mb_trim(bytes);
        if (mb_starts_with(data, "_"))
            start = file->appended + (size_t)(data.start - bytes.start) + 1;
    }
    for (size_t i = 0; i < file->layout->array_count; i++) {
        mb_xml_array *found = &file->layout->arrays[i];
        if (!found->appended) continue;
        found->storage = file->appended_storage;
        found->array.offset = MB_MIN(found->array.offset, MB_NOWHERE - start) + start;
    }
    return MB_OK;
}

mb_status mb_vtk_read_layout(mb_source *source, bool series_only, mb_vtk_layout *layout) {
    *layout = (mb_vtk_layout){0};
    survey file = {source, layout, series_only, .appended = MB_NOWHERE};
    MB_TRY(mb_xml_walk(source, (mb_xml_visitor){&file, visit_element, visit_text}));
    MB_TRY(check_piece(&file));
    return place_appended(&file);
}

void mb_vtk_layout_free(mb_vtk_layout *layout) {
    for (size_t i = 0; i < layout->link_count; i++) free(layout->links[i].path);
    free(layout->links);
    free(layout->arrays);
}
