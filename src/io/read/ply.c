/* The polygon file format, PLY 1.0. Only the vertices are read. */
#include "core/numbers.h"
#include "io/read/reader.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MAX_ELEMENTS = 64 };

typedef struct property {
    mb_type type;
    mb_type length; /* of a list; its size is 0 for a single value */
} property;

typedef struct element {
    uint64_t count;
    size_t first, width; /* its properties */
    size_t least_size;   /* of a binary record whose lists are empty */
    bool has_lists;
} element;

typedef struct ply {
    mb_reader *reader;
    bool has_format, text, big_endian;
    element elements[MAX_ELEMENTS];
    size_t element_count;
    const element *vertices; /* their single values are the columns */
    property properties[MB_MAX_COLUMNS];
    size_t property_count;
} ply;

/* ---- The header ---- */

static mb_status parse_type(mb_source *source, mb_text name, mb_type *type) {
    static const struct {
        const char *names;
        mb_type type;
    } types[] = {
        {"char int8", {'i', 1}},     {"uchar uint8 bool", {'u', 1}}, {"short int16", {'i', 2}},
        {"ushort uint16", {'u', 2}}, {"int int32", {'i', 4}},        {"uint uint32", {'u', 4}},
        {"int64", {'i', 8}},         {"uint64", {'u', 8}},           {"half float16", {'f', 2}},
        {"float float32", {'f', 4}}, {"double float64", {'f', 8}}};
    for (size_t i = 0; i < MB_LENGTH(types); i++) {
        *type = types[i].type;
        if (mb_text_in(name, types[i].names)) return MB_OK;
    }
    return MB_BAD_FILE(source, "unknown PLY type '%.*s'", MB_QUOTED(name));
}

static mb_status parse_format(ply *file, mb_text line) {
    const mb_text name = mb_next_word(&line);
    file->text = mb_text_is(name, "ascii");
    file->big_endian = mb_text_is(name, "binary_big_endian");
    file->has_format = file->text || file->big_endian || mb_text_is(name, "binary_little_endian");
    if (file->has_format) return MB_OK;
    return MB_BAD_FILE(&file->reader->source, "unknown PLY format '%.*s'", MB_QUOTED(name));
}

static mb_status parse_element(ply *file, mb_text line) {
    mb_source *source = &file->reader->source;
    if (file->element_count == MAX_ELEMENTS)
        return MB_FAIL_AT(source, MB_ERROR_LIMIT, "more than the limit of %d kinds of element",
                          MAX_ELEMENTS);
    element *added = &file->elements[file->element_count++];
    added->first = file->property_count;
    if (mb_text_is(mb_next_word(&line), "vertex") && !file->vertices) file->vertices = added;
    if (mb_parse_count(mb_trim(line), &added->count)) return MB_OK;
    return MB_BAD_FILE(source, "'%.*s' is not a count of elements", MB_QUOTED(mb_trim(line)));
}

static mb_status parse_property(ply *file, mb_text line) {
    mb_source *source = &file->reader->source;
    if (!file->element_count) return MB_BAD_FILE(source, "a property comes before any element");
    if (file->property_count == MB_MAX_COLUMNS)
        return MB_FAIL_AT(source, MB_ERROR_LIMIT, "more than the limit of %d properties",
                          MB_MAX_COLUMNS);
    element *owner = &file->elements[file->element_count - 1];
    property *added = &file->properties[file->property_count++];
    mb_text type = mb_next_word(&line);
    const bool list = mb_text_is(type, "list");
    if (list) {
        MB_TRY(parse_type(source, mb_next_word(&line), &added->length));
        type = mb_next_word(&line);
    }
    MB_TRY(parse_type(source, type, &added->type));
    owner->width++;
    owner->has_lists |= list;
    owner->least_size += list ? added->length.size : added->type.size;
    if (list || owner != file->vertices) return MB_OK;
    return mb_columns_add(&file->reader->columns, source, mb_trim(line), added->type);
}

static mb_status read_header(ply *file) {
    mb_source *source = &file->reader->source;
    mb_text line;
    MB_TRY(mb_source_filled_line(source, &line));
    if (!mb_text_is(line, "ply"))
        return MB_BAD_FILE(source, "this is no PLY file: it does not start with 'ply'");
    for (;;) {
        MB_TRY(mb_source_filled_line(source, &line));
        if (!line.start) return MB_BAD_FILE(source, "the file is cut off before end_header");
        const mb_text word = mb_next_word(&line);
        if (mb_text_is(word, "end_header")) break;
        if (mb_text_is(word, "format"))
            MB_TRY(parse_format(file, line));
        else if (mb_text_is(word, "element"))
            MB_TRY(parse_element(file, line));
        else if (mb_text_is(word, "property"))
            MB_TRY(parse_property(file, line));
        else if (!mb_text_in(word, "comment obj_info"))
            return MB_BAD_FILE(source, "unknown word '%.*s' in the header", MB_QUOTED(word));
    }
    if (!file->has_format) return MB_BAD_FILE(source, "the header has no format line");
    return file->vertices ? MB_OK : MB_BAD_FILE(source, "the header has no element vertex");
}

/* ---- The body ---- */

static mb_status read_text_vertex(ply *file, mb_text line, size_t index) {
    mb_reader *reader = file->reader;
    const property *properties = file->properties + file->vertices->first;
    const mb_column *column = reader->columns.items;
    for (size_t i = 0; i < file->vertices->width; i++) {
        mb_text word = mb_next_word(&line);
        uint64_t length = 0;
        if (properties[i].length.size && !mb_parse_count(word, &length))
            return MB_BAD_FILE(&reader->source, "'%.*s' is not a list's length", MB_QUOTED(word));
        for (; length && word.length; length--) word = mb_next_word(&line);
        if (!word.length)
            return MB_BAD_FILE(&reader->source, "the vertex has %zu values, but needs %zu", i,
                               file->vertices->width);
        if (!properties[i].length.size) MB_TRY(mb_collect_text(reader, column++, index, word));
    }
    if (!line.length) return MB_OK;
    return MB_BAD_FILE(&reader->source, "the vertex has more values than its %zu properties",
                       file->vertices->width);
}

static mb_status read_text(ply *file, const element *kind) {
    mb_source *source = &file->reader->source;
    for (uint64_t i = 0; i < kind->count; i++) {
        mb_text line;
        MB_TRY(mb_source_filled_line(source, &line));
        if (!line.start)
            return MB_BAD_FILE(source, "the file is cut off after %" PRIu64 " of %" PRIu64 " %s", i,
                               kind->count, kind == file->vertices ? "vertices" : "elements");
        if (kind == file->vertices) MB_TRY(read_text_vertex(file, line, (size_t)i));
    }
    return MB_OK;
}

static mb_status skip_list(ply *file, const property *list) {
    mb_source *source = &file->reader->source;
    mb_text bytes;
    MB_TRY(mb_source_peek(source, list->length.size, &bytes));
    source->mark = mb_source_offset(source);
    if (bytes.length < list->length.size) return MB_BAD_FILE(source, "the file is cut off");
    const double length = mb_decode(bytes.start, list->length, file->big_endian);
    if (!(length >= 0 && length <= UINT32_MAX)) return MB_BAD_FILE(source, "bad length of a list");
    mb_source_take(source, list->length.size);
    return mb_source_skip(source, (uint64_t)length, list->type.size, "values of a list");
}

static mb_status read_binary(ply *file, const element *kind) {
    mb_reader *reader = file->reader;
    const bool wanted = kind == file->vertices;
    if (!kind->has_lists && wanted)
        return mb_read_records(reader,
                               (mb_records){0, kind->width, kind->count, file->big_endian, 0}, 0);
    if (!kind->has_lists)
        return mb_source_skip(&reader->source, kind->count, kind->least_size, "elements");
    for (uint64_t i = 0; i < kind->count; i++) {
        mb_records value = {0, 1, 1, file->big_endian, 0};
        for (size_t k = kind->first; k < kind->first + kind->width; k++) {
            const property *next = &file->properties[k];
            if (next->length.size) {
                MB_TRY(skip_list(file, next));
            } else if (wanted) {
                MB_TRY(mb_read_records(reader, value, (size_t)i));
                value.first++;
            } else {
                MB_TRY(mb_source_skip(&reader->source, 1, next->type.size, "more value"));
            }
        }
    }
    return MB_OK;
}

/* A count that is too small would lose vertices without a word. */
static mb_status check_text_end(mb_source *source) {
    mb_text word;
    double value;
    MB_TRY(mb_source_word(source, &word));
    if (!word.start || !mb_parse_double(word.start, word.length, &value)) return MB_OK;
    return MB_BAD_FILE(source, "more rows follow than the header counts");
}

/* The other elements are passed over, which shows whether the file is whole. */
static mb_status read_body(ply *file) {
    mb_source *source = &file->reader->source;
    source->binary = !file->text;
    for (const element *kind = file->elements; kind < file->elements + file->element_count;
         kind++) {
        if (!kind->width && kind != file->vertices) continue;
        const size_t least = file->text ? kind->width : kind->least_size;
        const bool wanted = kind == file->vertices;
        MB_TRY(mb_source_expect(source, kind->count, least, wanted ? "vertices" : "elements"));
        if (wanted) MB_TRY(mb_collect_begin(file->reader, kind->count));
        MB_TRY(file->text ? read_text(file, kind) : read_binary(file, kind));
    }
    return file->text ? check_text_end(source) : MB_OK;
}

static mb_status read_ply(mb_reader *reader) {
    ply *file = calloc(1, sizeof *file);
    if (!file) return MB_FAIL_MEMORY(reader->source.error);
    file->reader = reader;
    mb_status status = read_header(file);
    if (status == MB_OK) status = read_body(file);
    free(file);
    return status;
}

const mb_format mb_format_ply = {.name = "PLY", .read = read_ply};
