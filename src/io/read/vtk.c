/* VTK's legacy format, versions 2.0 to 5.1. A first pass finds the arrays that belong to the points
 * and sees that the file holds them; a second reads those that have a use. */
#include "core/numbers.h"
#include "io/read/vtk_arrays.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct vtk {
    mb_reader *reader;
    mb_source *source;
    bool text;
    bool has_points;
    bool of_points;      /* the section is POINT_DATA */
    bool of_cells;       /* it is CELL_DATA, and the cells may be one point each */
    bool lone_cells;     /* a list of cells was as long as one point for each would be */
    uint64_t points;     /* their count */
    uint64_t tuples;     /* in each array of the section */
    uint64_t fields;     /* arrays that the last FIELD still owes */
    uint64_t components; /* of the last array */
    mb_vtk_array arrays[MB_MAX_COLUMNS];
    size_t array_count;
} vtk;

/* ---- Arrays ---- */

/* VTK writes vtkIdType as 32 bits, and long as the writer's own, which is mostly 64. */
static const struct {
    const char *names;
    mb_type type;
} types[] = {{"float vtktypefloat32", {'f', 4}},
             {"double vtktypefloat64", {'f', 8}},
             {"char signed_char vtktypeint8", {'i', 1}},
             {"unsigned_char vtktypeuint8", {'u', 1}},
             {"short vtktypeint16", {'i', 2}},
             {"unsigned_short vtktypeuint16", {'u', 2}},
             {"int vtkidtype vtktypeint32", {'i', 4}},
             {"unsigned_int vtktypeuint32", {'u', 4}},
             {"long vtktypeint64", {'i', 8}},
             {"unsigned_long vtktypeuint64", {'u', 8}},
             {"bit", {'b', 0}},
             {"variant", {'v', 0}},
             {"string utf8_string", {'s', 0}}};

static mb_status parse_type(vtk *file, mb_text name, mb_type *type) {
    for (size_t i = 0; i < MB_LENGTH(types); i++) {
        *type = types[i].type;
        if (mb_text_in(name, types[i].names)) return MB_OK;
    }
    return MB_BAD_FILE(file->source, "unknown VTK type '%.*s'", MB_QUOTED(name));
}

static mb_status take_count(vtk *file, mb_text *line, uint64_t *count) {
    const mb_text word = mb_next_word(line);
    if (mb_parse_count(word, count)) return MB_OK;
    return MB_BAD_FILE(file->source, "'%.*s' is not a count", MB_QUOTED(word));
}

static mb_status next_number(vtk *file, mb_text *word) {
    MB_TRY(mb_source_word(file->source, word));
    if (!word->start) return MB_BAD_FILE(file->source, "the file is cut off within an array");
    if (!mb_is_letter(word->start[0]) || mb_text_in(mb_text_part(*word, 0, 3), "nan inf"))
        return MB_OK;
    return MB_BAD_FILE(file->source, "expected a number, not '%.*s'; is the array's count right?",
                       MB_QUOTED(*word));
}

/* In binary, the top two bits of a string's first byte tell the size of its length. */
static mb_status take_string_length(vtk *file, uint64_t *length) {
    char digits[8] = {0};
    mb_text bytes;
    MB_TRY(mb_source_peek(file->source, sizeof digits, &bytes));
    memcpy(digits, bytes.start, MB_MIN(bytes.length, sizeof digits));
    const mb_type type = {'u', (uint8_t)(8 >> ((uint8_t)digits[0] >> 6))};
    digits[0] &= 0x3f;
    *length = (uint64_t)mb_decode(digits, type, true);
    return mb_source_skip(file->source, type.size, 1, "bytes of a string");
}

/* A variant is a line of text, in a binary file too. */
static mb_status skip_string(vtk *file, mb_type type) {
    mb_text line;
    MB_TRY(mb_source_expect(file->source, 1, 1, "more string"));
    if (file->text || type.kind == 'v') return mb_source_line(file->source, &line);
    uint64_t length;
    MB_TRY(take_string_length(file, &length));
    return mb_source_skip(file->source, length, 1, "bytes of a string");
}

static mb_status skip_values(vtk *file, mb_type type, uint64_t tuples, uint64_t components) {
    file->components = components;
    const uint64_t count =
        components && tuples > UINT64_MAX / components ? UINT64_MAX : tuples * components;
    if (!file->text && type.kind == 'b')
        return mb_source_skip(file->source, count / 8 + (count % 8 != 0), 1, "bytes of bits");
    if (!file->text && type.size) return mb_source_skip(file->source, count, type.size, "values");
    MB_TRY(mb_source_expect(file->source, count, 1, "values"));
    mb_text word;
    for (uint64_t i = 0; i < count; i++)
        MB_TRY(type.size || type.kind == 'b' ? next_number(file, &word) : skip_string(file, type));
    return MB_OK;
}

typedef struct array_name {
    char text[MB_NAME_SIZE];
} array_name;

/* A copy, since it must outlast its line. VTK writes a space in a name as %20. */
static array_name take_name(mb_text *line) {
    array_name name = {{0}};
    mb_text word = mb_next_word(line);
    for (size_t i = 0; word.length && i < sizeof name.text - 1; i++) {
        char digits[3] = {0};
        char *end = digits;
        if (word.start[0] == '%' && word.length >= 3) {
            memcpy(digits, word.start + 1, 2);
            name.text[i] = (char)strtol(digits, &end, 16);
        }
        if (end != digits + 2) name.text[i] = word.start[0];
        word = mb_text_from(word, end == digits + 2 ? 3 : 1);
    }
    return name;
}

/* Notes the array whose values come next. */
static mb_status add_array(vtk *file, const char *name, mb_vtk_array array) {
    if (file->array_count == MB_MAX_COLUMNS)
        return MB_FAIL_AT(file->source, MB_ERROR_LIMIT, "more than the limit of %d arrays",
                          MB_MAX_COLUMNS);
    mb_copy_text(array.name, MB_NAME_SIZE, mb_text_of(name));
    array.offset = mb_source_offset(file->source);
    file->arrays[file->array_count++] = array;
    return MB_OK;
}

static mb_status pass_array(vtk *file, const char *name, mb_type type, uint64_t tuples,
                            uint64_t components) {
    const mb_vtk_array array = {.type = type,
                                .components = components,
                                .owner = file->of_cells ? MB_OF_CELLS : MB_OF_POINTS};
    if ((file->of_points || file->of_cells) && tuples == file->points &&
        (type.size || type.kind == 's'))
        MB_TRY(add_array(file, name, array));
    return skip_values(file, type, tuples, components);
}

/* `width` values for each point may be one cell for each. */
static mb_status pass_cell_list(vtk *file, mb_type type, uint64_t count, uint64_t width) {
    if (!file->lone_cells && file->points && count == width * file->points && type.size) {
        file->lone_cells = true;
        MB_TRY(
            add_array(file, "cells",
                      (mb_vtk_array){.type = type, .components = width, .owner = MB_CONNECTIVITY}));
    }
    return skip_values(file, type, count, 1);
}

/* ---- Sections. Each takes the rest of its keyword's line. ---- */

static mb_status pass_points(vtk *file, mb_text line) {
    if (file->has_points) return MB_BAD_FILE(file->source, "a second POINTS section");
    file->has_points = true;
    mb_type type;
    MB_TRY(take_count(file, &line, &file->points));
    MB_TRY(mb_check_count(file->source, file->points));
    MB_TRY(parse_type(file, mb_next_word(&line), &type));
    if (!type.size) return MB_BAD_FILE(file->source, "the points are not numbers");
    /* In ASCII the numbers may start on the same line. */
    if (file->text && line.length)
        MB_TRY(mb_source_seek(file->source,
                              file->source->base + (size_t)(line.start - file->source->buffer)));
    MB_TRY(add_array(file, "Points", (mb_vtk_array){.type = type, .components = 3}));
    return skip_values(file, type, file->points, 3);
}

/* Takes the next line if it starts with `keyword`, and gives the rest of it; else `start` is NULL.
 */
static mb_status take_optional(vtk *file, const char *keyword, mb_text *line) {
    mb_text bytes;
    MB_TRY(mb_source_peek(file->source, 256, &bytes));
    bytes = mb_text_part(bytes, 0, 256);
    *line = (mb_text){NULL, 0};
    if (!mb_text_is(mb_next_word(&bytes), keyword)) return MB_OK;
    MB_TRY(mb_source_filled_line(file->source, line));
    (void)mb_next_word(line);
    return MB_OK;
}

/* Up to 4.2 one array of ints; from 5.1 on, offsets and connectivity. */
static mb_status pass_cells(vtk *file, mb_text line) {
    uint64_t sizes[2];
    MB_TRY(take_count(file, &line, &sizes[0]));
    MB_TRY(take_count(file, &line, &sizes[1]));
    MB_TRY(take_optional(file, "OFFSETS", &line));
    mb_type type = {'i', 4};
    if (!line.start) return pass_cell_list(file, type, sizes[1], 2);
    MB_TRY(parse_type(file, mb_next_word(&line), &type));
    file->tuples = sizes[1]; /* for CONNECTIVITY */
    return skip_values(file, type, sizes[0], 1);
}

static mb_status pass_connectivity(vtk *file, mb_text line) {
    mb_type type;
    MB_TRY(parse_type(file, mb_next_word(&line), &type));
    return pass_cell_list(file, type, file->tuples, 1);
}

static mb_status pass_cell_types(vtk *file, mb_text line) {
    uint64_t count;
    MB_TRY(take_count(file, &line, &count));
    return skip_values(file, (mb_type){'i', 4}, count, 1);
}

static mb_status begin_cell_data(vtk *file, mb_text line) {
    file->of_points = false;
    MB_TRY(take_count(file, &line, &file->tuples));
    file->of_cells = file->lone_cells && file->tuples == file->points;
    return MB_OK;
}

static mb_status begin_point_data(vtk *file, mb_text line) {
    file->of_points = true;
    file->of_cells = false;
    MB_TRY(take_count(file, &line, &file->tuples));
    if (file->has_points && file->tuples == file->points) return MB_OK;
    return MB_BAD_FILE(file->source, "POINT_DATA is for %" PRIu64 " points, but there are %" PRIu64,
                       file->tuples, file->points);
}

static mb_status pass_scalars(vtk *file, mb_text line) {
    const array_name name = take_name(&line);
    mb_type type;
    MB_TRY(parse_type(file, mb_next_word(&line), &type));
    uint64_t components = 1;
    if (line.length) MB_TRY(take_count(file, &line, &components));
    MB_TRY(take_optional(file, "LOOKUP_TABLE", &line));
    return pass_array(file, name.text, type, file->tuples, components);
}

static mb_type color_type(const vtk *file) {
    return file->text ? (mb_type){'f', 4} : (mb_type){'u', 1};
}

/* VTK writes any scalars of bytes this way, whether they are colours or not. */
static mb_status pass_color_scalars(vtk *file, mb_text line) {
    const array_name name = take_name(&line);
    uint64_t components;
    MB_TRY(take_count(file, &line, &components));
    const size_t index = file->array_count;
    MB_TRY(pass_array(file, name.text, color_type(file), file->tuples, components));
    if (file->array_count > index) file->arrays[index].color = true;
    return MB_OK;
}

static mb_status pass_lookup_table(vtk *file, mb_text line) {
    (void)mb_next_word(&line);
    uint64_t count;
    MB_TRY(take_count(file, &line, &count));
    return skip_values(file, color_type(file), count, 4);
}

/* With `components` 0 the line gives them, between the name and the type. */
static mb_status pass_attribute(vtk *file, mb_text line, uint64_t components) {
    const array_name name = take_name(&line);
    if (!components) MB_TRY(take_count(file, &line, &components));
    mb_type type;
    MB_TRY(parse_type(file, mb_next_word(&line), &type));
    return pass_array(file, name.text, type, file->tuples, components);
}

static mb_status begin_field(vtk *file, mb_text line) {
    (void)mb_next_word(&line);
    return take_count(file, &line, &file->fields);
}

static mb_status pass_field_array(vtk *file, mb_text line) {
    file->fields--;
    if (mb_text_is(line, "NULL_ARRAY")) return MB_OK;
    const array_name name = take_name(&line);
    uint64_t components, tuples;
    mb_type type;
    MB_TRY(take_count(file, &line, &components));
    MB_TRY(take_count(file, &line, &tuples));
    MB_TRY(parse_type(file, mb_next_word(&line), &type));
    return pass_array(file, name.text, type, tuples, components);
}

/* It ends at an empty line, but a component without a name has an empty line too. */
static mb_status pass_metadata(vtk *file) {
    for (uint64_t names = 0;;) {
        mb_text line;
        MB_TRY(mb_source_line(file->source, &line));
        if (!line.start || (!names && !mb_trim(line).length)) return MB_OK;
        if (names)
            names--;
        else if (mb_text_is(mb_trim(line), "COMPONENT_NAMES"))
            names = file->components;
    }
}

static mb_status check_dataset(vtk *file, mb_text line) {
    line = mb_trim(line);
    if (mb_text_in(line, "POLYDATA UNSTRUCTURED_GRID STRUCTURED_GRID")) return MB_OK;
    return MB_BAD_FILE(file->source,
                       "a dataset of %.*s lists no points; save it as POLYDATA or "
                       "UNSTRUCTURED_GRID",
                       MB_QUOTED(line));
}

static mb_status pass_section(vtk *file, mb_text line) {
    static const struct {
        const char *keywords;
        mb_status (*pass)(vtk *file, mb_text line);
        uint64_t components; /* for pass_attribute, where `pass` is NULL */
    } sections[] = {{"DATASET", check_dataset, 0},
                    {"POINTS", pass_points, 0},
                    {"VERTICES LINES POLYGONS TRIANGLE_STRIPS CELLS", pass_cells, 0},
                    {"CONNECTIVITY", pass_connectivity, 0},
                    {"CELL_TYPES", pass_cell_types, 0},
                    {"CELL_DATA", begin_cell_data, 0},
                    {"POINT_DATA", begin_point_data, 0},
                    {"SCALARS", pass_scalars, 0},
                    {"COLOR_SCALARS", pass_color_scalars, 0},
                    {"LOOKUP_TABLE", pass_lookup_table, 0},
                    {"FIELD", begin_field, 0},
                    {"TEXTURE_COORDINATES", NULL, 0},
                    {"GLOBAL_IDS PEDIGREE_IDS EDGE_FLAGS", NULL, 1},
                    {"VECTORS NORMALS", NULL, 3},
                    {"TENSORS6", NULL, 6},
                    {"TENSORS", NULL, 9}};
    if (mb_text_is(line, "METADATA")) return pass_metadata(file);
    if (file->fields) return pass_field_array(file, line);
    const mb_text keyword = mb_next_word(&line);
    if (mb_text_is(keyword, "DIMENSIONS")) return MB_OK;
    for (size_t i = 0; i < MB_LENGTH(sections); i++)
        if (mb_text_in(keyword, sections[i].keywords))
            return sections[i].pass ? sections[i].pass(file, line)
                                    : pass_attribute(file, line, sections[i].components);
    return MB_BAD_FILE(file->source, "expected a VTK keyword, not '%.*s'; is the last count right?",
                       MB_QUOTED(keyword));
}

/* ---- The file ---- */

static mb_status read_header(vtk *file) {
    mb_text line;
    MB_TRY(mb_source_filled_line(file->source, &line));
    if (!mb_starts_with(line, "# vtk DataFile"))
        return MB_BAD_FILE(file->source,
                           "this is no legacy VTK file: it does not start with '# vtk DataFile'");
    MB_TRY(mb_source_line(file->source, &line)); /* the title, which may be empty */
    MB_TRY(mb_source_filled_line(file->source, &line));
    if (!mb_text_in(line, "ASCII BINARY"))
        return MB_BAD_FILE(file->source, "expected ASCII or BINARY after the title");
    file->text = mb_text_is(line, "ASCII");
    file->source->binary = !file->text;
    return MB_OK;
}

static mb_status read_string(vtk *file, const mb_column *column, size_t index) {
    mb_text text;
    if (file->text) {
        MB_TRY(mb_source_line(file->source, &text));
        if (!text.start) return MB_BAD_FILE(file->source, "the file changed while it was read");
        const array_name name = take_name(&text);
        return mb_collect_text(file->reader, column, index, mb_text_of(name.text));
    }
    uint64_t length;
    MB_TRY(take_string_length(file, &length));
    MB_TRY(mb_source_peek(file->source, MB_NAME_SIZE, &text));
    MB_TRY(mb_collect_text(file->reader, column, index, mb_text_part(text, 0, (size_t)length)));
    return mb_source_skip(file->source, length, 1, "bytes of a string");
}

/* In ASCII, VTK writes scalars of bytes as colours, out of 1. */
static mb_status read_number(vtk *file, const mb_vtk_array *array, const mb_column *column,
                             size_t index) {
    mb_text word;
    MB_TRY(next_number(file, &word));
    double value;
    if (!array->color || array->components >= 3 || !mb_column_is_used(column) ||
        !mb_parse_double(word.start, word.length, &value))
        return mb_collect_text(file->reader, column, index, word);
    value = round(255 * value);
    return mb_collect(file->reader, column, index, &value, 1, 0);
}

static mb_status read_array(vtk *file, const mb_vtk_array *array) {
    const mb_column *columns = file->reader->columns.items + array->first;
    const size_t width = (size_t)array->components;
    MB_TRY(mb_source_seek(file->source, array->offset));
    if (!file->text && array->type.size)
        return mb_read_records(file->reader,
                               (mb_records){array->first, width, file->points, true, 0}, 0);
    for (size_t index = 0; index < file->points; index++)
        for (size_t i = 0; i < width; i++)
            MB_TRY(array->type.size ? read_number(file, array, &columns[i], index)
                                    : read_string(file, &columns[i], index));
    return MB_OK;
}

static mb_status read_arrays(vtk *file) {
    mb_reader *reader = file->reader;
    mb_vtk_array *const end = file->arrays + file->array_count;
    for (int cells = 0; cells < 2; cells++)
        for (mb_vtk_array *array = file->arrays; array < end; array++)
            if (cells == (array->owner != MB_OF_POINTS)) MB_TRY(mb_vtk_add_columns(reader, array));
    MB_TRY(mb_collect_begin(reader, file->points));
    for (const mb_vtk_array *array = file->arrays; array < end; array++) {
        if (!mb_vtk_is_used(reader, array)) continue;
        MB_TRY(read_array(file, array));
        if (array->owner == MB_CONNECTIVITY) MB_TRY(mb_vtk_check_cells(reader, 0));
    }
    return MB_OK;
}

static mb_status read_file(vtk *file) {
    MB_TRY(read_header(file));
    for (;;) {
        mb_text line;
        MB_TRY(mb_source_filled_line(file->source, &line));
        if (!line.start) break;
        MB_TRY(pass_section(file, line));
    }
    if (file->fields) return MB_BAD_FILE(file->source, "the file is cut off within a FIELD");
    if (!file->has_points) return MB_BAD_FILE(file->source, "the file has no POINTS");
    file->source->mark = MB_NOWHERE;
    return read_arrays(file);
}

static mb_status read_vtk(mb_reader *reader) {
    vtk *file = calloc(1, sizeof *file);
    if (!file) return MB_FAIL_MEMORY(reader->source.error);
    file->reader = reader;
    file->source = &reader->source;
    const mb_status status = read_file(file);
    free(file);
    return status;
}

const mb_format mb_format_vtk = {.name = "legacy VTK", .read = read_vtk};
