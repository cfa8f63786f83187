/* Houdini's classic binary geometry, version 5, as Partio and SPlisHSPlasH write it. It is
 * big-endian: a header of counts, the points' attributes, and a record for each point. The
 * primitives after those are not read. */
#include "core/numbers.h"
#include "io/read/reader.h"

#include <inttypes.h>
#include <stdlib.h>

enum { FLOAT = 0, INTEGER = 1, INDEX = 4, VECTOR = 5, VALUE_SIZE = 4 };

/* An index attribute's values are places in a list of strings. */
typedef struct string_list {
    uint64_t offset, count; /* `offset` is 0 for any other column */
} string_list;

static mb_status take_integer(mb_source *source, uint16_t size, uint64_t *value) {
    mb_text bytes;
    MB_TRY(mb_source_expect(source, size, 1, "bytes of header"));
    MB_TRY(mb_source_peek(source, size, &bytes));
    if (bytes.length < size) return MB_BAD_FILE(source, "the file changed while it was read");
    source->mark = mb_source_offset(source);
    *value = (uint64_t)mb_decode(bytes.start, (mb_type){'u', size}, true);
    mb_source_take(source, size);
    return MB_OK;
}

static mb_status take_string(mb_source *source, char string[MB_NAME_SIZE]) {
    uint64_t length;
    MB_TRY(take_integer(source, 2, &length));
    mb_text bytes;
    MB_TRY(mb_source_peek(source, (size_t)length, &bytes));
    mb_copy_text(string, MB_NAME_SIZE, mb_text_part(bytes, 0, (size_t)length));
    return mb_source_skip(source, length, 1, "bytes of a name");
}

static mb_status read_counts(mb_source *source, uint64_t *points, uint64_t *attributes) {
    mb_text head;
    MB_TRY(mb_source_peek(source, 5, &head));
    if (mb_starts_with(head, "\x7fNSJb") ||
        mb_starts_with(head, "\x7f"
                             "bJSN") ||
        mb_starts_with(head, "["))
        return MB_BAD_FILE(source, "this is Houdini's newer geometry, which metaballs does not "
                                   "read; save it as .bhclassic or .ply");
    if (!mb_starts_with(head, "BgeoV"))
        return MB_BAD_FILE(source, "this is no classic BGEO file: it does not start with 'BgeoV'");
    mb_source_take(source, 5);
    enum { VERSION, POINTS, ATTRIBUTES = 5, COUNTS = 9 };
    uint64_t counts[COUNTS];
    for (size_t i = 0; i < COUNTS; i++) MB_TRY(take_integer(source, VALUE_SIZE, &counts[i]));
    *points = counts[POINTS];
    *attributes = counts[ATTRIBUTES];
    if (counts[VERSION] == 5) return MB_OK;
    return MB_BAD_FILE(source, "the BGEO version is %" PRIu64 ", not 5", counts[VERSION]);
}

static mb_status add_attribute(mb_reader *reader, string_list *lists) {
    mb_source *source = &reader->source;
    char name[MB_NAME_SIZE];
    uint64_t size, qualifier, kind;
    MB_TRY(take_string(source, name));
    MB_TRY(take_integer(source, 2, &size));
    MB_TRY(take_integer(source, 2, &qualifier));
    MB_TRY(take_integer(source, 2, &kind));
    if (!size || (kind != FLOAT && kind != INTEGER && kind != INDEX && kind != VECTOR))
        return MB_BAD_FILE(source, "the attribute '%s' has an unknown type or no size", name);
    const mb_type type = {kind == FLOAT || kind == VECTOR ? 'f' : 'i', VALUE_SIZE};
    MB_TRY(mb_columns_add_array(&reader->columns, source, mb_text_of(name), type, size));
    if (kind != INDEX) return mb_source_skip(source, size, VALUE_SIZE, "default values");
    string_list *list = &lists[reader->columns.count - 1];
    MB_TRY(take_integer(source, VALUE_SIZE, &list->count));
    list->offset = mb_source_offset(source);
    for (uint64_t i = 0; i < list->count; i++) MB_TRY(take_string(source, name));
    return MB_OK;
}

static mb_status find_strings(mb_source *source, string_list list, uint64_t *offsets) {
    MB_TRY(mb_source_seek(source, list.offset));
    for (uint64_t i = 0; i < list.count; i++) {
        char name[MB_NAME_SIZE];
        offsets[i] = mb_source_offset(source);
        MB_TRY(take_string(source, name));
    }
    return MB_OK;
}

/* `places` were the column's values. Each string is read once, at the first point that has it. */
static mb_status name_points(mb_reader *reader, const mb_column *column, const double *places,
                             string_list list, uint64_t *offsets) {
    MB_TRY(find_strings(&reader->source, list, offsets));
    uint64_t *first_users = offsets + list.count;
    for (size_t i = 0; i < reader->points.count; i++) column->values[i] = NAN;
    for (size_t i = 0; i < reader->points.count; i++) {
        if (!(places[i] >= 0 && places[i] < (double)list.count)) continue;
        const size_t place = (size_t)places[i];
        if (first_users[place]) {
            column->values[i] = column->values[first_users[place] - 1];
            continue;
        }
        char name[MB_NAME_SIZE];
        MB_TRY(mb_source_seek(&reader->source, offsets[place]));
        MB_TRY(take_string(&reader->source, name));
        MB_TRY(mb_keep_name(reader, column, i, mb_text_of(name)));
        first_users[place] = i + 1;
    }
    return MB_OK;
}

static mb_status look_up_strings(mb_reader *reader, const mb_column *column, string_list list) {
    const size_t size = reader->points.count * sizeof(double);
    double *places = malloc(size + 1);
    uint64_t *offsets = calloc(2 * (size_t)list.count + 1, sizeof(uint64_t));
    mb_status status;
    if (places && offsets)
        status = name_points(reader, column, memcpy(places, column->values, size), list, offsets);
    else
        status = MB_FAIL_MEMORY(reader->source.error);
    free(places);
    free(offsets);
    return status;
}

static mb_status read_points(mb_reader *reader, string_list *lists) {
    mb_source *source = &reader->source;
    mb_columns *columns = &reader->columns;
    uint64_t count, attributes;
    MB_TRY(read_counts(source, &count, &attributes));
    MB_TRY(mb_columns_add_array(columns, source, mb_text_of("Points"), (mb_type){'f', 4}, 3));
    MB_TRY(mb_columns_add(columns, source, mb_text_of("Pw"), (mb_type){'f', 4}));
    columns->items[3].hidden = true; /* the homogeneous coordinate, which is a spline's weight */
    for (uint64_t i = 0; i < attributes; i++) MB_TRY(add_attribute(reader, lists));
    MB_TRY(mb_source_expect(source, count, columns->count * VALUE_SIZE, "points"));
    MB_TRY(mb_collect_begin(reader, count));
    MB_TRY(mb_read_records(reader, (mb_records){0, columns->count, count, true, 0}, 0));
    for (size_t i = 0; i < columns->count; i++)
        if (lists[i].offset && columns->items[i].kept)
            MB_TRY(look_up_strings(reader, &columns->items[i], lists[i]));
    return MB_OK;
}

static mb_status read_bgeo(mb_reader *reader) {
    reader->source.binary = true;
    string_list *lists = calloc(MB_MAX_COLUMNS, sizeof *lists);
    if (!lists) return MB_FAIL_MEMORY(reader->source.error);
    const mb_status status = read_points(reader, lists);
    free(lists);
    return status;
}

const mb_format mb_format_bgeo = {.name = "classic BGEO", .read = read_bgeo};
