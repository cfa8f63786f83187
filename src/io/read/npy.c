/* NumPy's array format, versions 1.0 to 3.0. Its header is a Python dictionary. */
#include "io/read/reader.h"

#include <inttypes.h>

typedef struct array {
    mb_text fields; /* a structured array's list of them; it lasts as the source's text does */
    mb_type type;   /* of a plain array */
    bool big_endian, by_column;
    uint64_t frames, rows, width;
} array;

/* What follows the key and its colon; empty if the key is missing. */
static mb_text value_of(mb_text header, const char *key) {
    while (header.length && !mb_starts_with(header, key)) header = mb_text_from(header, 1);
    (void)mb_next_item(&header, ':');
    return mb_trim(header);
}

/* Takes the next text between quotes. */
static mb_text take_string(mb_text *rest) {
    while (rest->length && rest->start[0] != '\'' && rest->start[0] != '"')
        *rest = mb_text_from(*rest, 1);
    if (!rest->length) return *rest;
    const char quote = rest->start[0];
    *rest = mb_text_from(*rest, 1);
    return mb_next_item(rest, quote);
}

/* A code such as <f4. Letter case matters: U4 is text. Types that are no real numbers get 's'. */
static bool parse_code(mb_text code, mb_type *type) {
    uint64_t size;
    mb_text digits = mb_text_from(code, 2);
    if (!mb_parse_count(mb_next_item(&digits, '['), &size) || size > UINT16_MAX / 4) return false;
    const char kind = code.start[1];
    const bool real =
        kind >= 'a' && mb_text_in(mb_text_from(code, 1), "f2 f4 f8 i1 i2 i4 i8 u1 u2 u4 u8 b1");
    *type = (mb_type){(char)(!real         ? 's'
                             : kind == 'b' ? 'u'
                                           : kind),
                      (uint16_t)(kind == 'U' ? 4 * size : size)};
    return true;
}

static mb_status parse_type(mb_source *source, mb_text value, array *found) {
    if (mb_starts_with(value, "[")) {
        found->fields = mb_text_from(value, 1);
        return MB_OK;
    }
    const mb_text code = take_string(&value);
    found->big_endian = mb_starts_with(code, ">");
    if (parse_code(code, &found->type) && found->type.kind != 's') return MB_OK;
    return MB_BAD_FILE(source, "the array's type is '%.*s'; save it as float32 or float64",
                       MB_QUOTED(code));
}

static bool take_size(mb_text *sizes, uint64_t *size) {
    mb_text item = mb_trim(mb_next_item(sizes, ','));
    return mb_parse_count(mb_next_item(&item, 'L'), size); /* Python 2 writes 3L */
}

static mb_status parse_shape(mb_source *source, mb_text value, array *found) {
    value = mb_text_from(value, 1);
    const mb_text shape = mb_next_item(&value, ')');
    mb_text rest = shape;
    uint64_t sizes[4];
    size_t count = 0;
    while (count < 3 && take_size(&rest, &sizes[count])) count++;
    if (found->fields.start) sizes[count++] = 1;
    if (count >= 2 && count <= 3 && !mb_trim(rest).length && sizes[count - 1]) {
        found->frames = count == 3 ? sizes[0] : 1;
        found->rows = found->frames ? sizes[count - 2] : 0;
        found->width = sizes[count - 1];
        return MB_OK;
    }
    return MB_BAD_FILE(source,
                       "the array's shape is (%.*s), but must be (points, dimensions) or (frames, "
                       "points, dimensions)",
                       MB_QUOTED(shape));
}

static mb_status read_header(mb_source *source, array *found) {
    mb_text bytes;
    MB_TRY(mb_source_peek(source, 12, &bytes));
    source->mark = 0;
    if (bytes.length < 12 || !mb_starts_with(bytes, "\x93NUMPY"))
        return MB_BAD_FILE(source, "this is no NumPy file: it lacks the header");
    if (bytes.start[6] < 1 || bytes.start[6] > 3)
        return MB_BAD_FILE(source, "unknown version %d of NumPy's format", bytes.start[6]);
    const mb_type length_type = {'u', bytes.start[6] == 1 ? 2 : 4};
    const size_t length = (size_t)mb_decode(bytes.start + 8, length_type, false);
    mb_source_take(source, 8U + length_type.size);
    source->mark = mb_source_offset(source);
    MB_TRY(mb_source_expect(source, length, 1, "bytes of header"));
    if (length > MB_MAX_LINE) return mb_source_refuse_line(source);
    MB_TRY(mb_source_peek(source, length, &bytes));
    const mb_text header = mb_text_part(bytes, 0, length);
    MB_TRY(parse_type(source, value_of(header, "descr"), found));
    MB_TRY(parse_shape(source, value_of(header, "shape"), found));
    const mb_text order = value_of(header, "fortran_order");
    found->by_column = mb_starts_with(order, "True");
    if (!found->by_column && !mb_starts_with(order, "False"))
        return MB_BAD_FILE(source, "the header lacks fortran_order");
    mb_source_take(source, header.length);
    return MB_OK;
}

/* A field is ('x', '<f4'), or with a length, as in ('pos', '<f4', (3,)). Padding has no name. */
static mb_status add_field(mb_reader *reader, array *found, bool *little_endian) {
    mb_text *rest = &found->fields;
    const mb_text name = take_string(rest);
    const bool nested = !mb_starts_with(mb_trim(mb_text_from(*rest, 1)), "'");
    const mb_text code = take_string(rest);
    mb_text sizes = mb_next_item(rest, ')');
    uint64_t length = 1;
    (void)mb_next_item(&sizes, '(');
    const bool listed = !sizes.length || (take_size(&sizes, &length) && !mb_trim(sizes).length);
    mb_type type;
    if (nested || !listed || !parse_code(code, &type))
        return MB_BAD_FILE(&reader->source, "the field '%.*s' is neither a number nor a vector",
                           MB_QUOTED(name));
    found->big_endian |= type.kind != 's' && code.start[0] == '>';
    *little_endian |= type.kind != 's' && code.start[0] == '<';
    mb_columns *columns = &reader->columns;
    MB_TRY(mb_columns_add_array(columns, &reader->source, name, type, length));
    if (!name.length && length) columns->items[columns->count - 1].hidden = true;
    while (rest->length && rest->start[0] != '(' && rest->start[0] != ']')
        *rest = mb_text_from(*rest, 1);
    return MB_OK;
}

static mb_status add_columns(mb_reader *reader, array *found) {
    mb_source *source = &reader->source;
    if (found->fields.start) {
        bool little_endian = false;
        while (mb_starts_with(found->fields, "(")) MB_TRY(add_field(reader, found, &little_endian));
        if (!found->big_endian || !little_endian) return MB_OK;
        return MB_BAD_FILE(source, "the fields differ in byte order");
    }
    if (found->width > (reader->columns.wanted.columns ? MB_MAX_COLUMNS : MB_MAX_DIMS))
        return MB_FAIL_AT(source, MB_ERROR_LIMIT,
                          "the array has %" PRIu64 " columns, past the limit of %d dimensions; "
                          "transpose it if its rows are the axes, or name them with --columns",
                          found->width, MB_MAX_DIMS);
    const size_t width = (size_t)found->width;
    return mb_columns_add_unnamed(&reader->columns, source, width, width, found->type);
}

/* Stops at the values, having seen that they are there. `size` is that of a row. */
static mb_status read_head(mb_reader *reader, array *found, size_t *size) {
    mb_source *source = &reader->source;
    source->binary = true;
    MB_TRY(read_header(source, found));
    MB_TRY(add_columns(reader, found));
    *size = 0;
    for (size_t i = 0; i < reader->columns.count; i++) *size += reader->columns.items[i].type.size;
    if (!*size) return MB_BAD_FILE(source, "the array has no fields");
    if (!found->frames || !found->rows) return MB_OK;
    MB_TRY(mb_source_expect(source, found->rows, *size, "points"));
    return mb_source_expect(source, found->frames, found->rows * *size, "frames");
}

static mb_status open_npy(mb_reader *reader) {
    const uint64_t start = mb_source_offset(&reader->source);
    array found = {0};
    size_t size;
    MB_TRY(read_head(reader, &found, &size));
    reader->frames.count = found.rows ? (size_t)found.frames : 1;
    return mb_source_seek(&reader->source, start);
}

/* In Fortran's order the frame changes fastest, and the column slowest. */
static mb_status read_npy(mb_reader *reader) {
    array found = {0};
    size_t size;
    MB_TRY(read_head(reader, &found, &size));
    MB_TRY(mb_collect_begin(reader, found.rows));
    const uint64_t start = mb_source_offset(&reader->source), frame = reader->frames.current;
    const size_t parts = found.by_column ? (size_t)found.width : 1;
    const size_t width = found.fields.start || !found.by_column ? reader->columns.count : 1;
    size /= parts;
    for (size_t part = 0; part < parts && found.rows; part++) {
        const uint64_t before =
            found.by_column ? part * found.rows * found.frames + frame : frame * found.rows;
        const size_t gap = found.by_column ? (size_t)(found.frames - 1) * size : 0;
        MB_TRY(mb_source_seek(&reader->source, start + before * size));
        MB_TRY(mb_read_records(reader, (mb_records){part, width, found.rows, found.big_endian, gap},
                               0));
    }
    return MB_OK;
}

const mb_format mb_format_npy = {.name = "NumPy array", .read = read_npy, .open = open_npy};
