/* The rows of a text table. */
#include "io/read/table.h"

#include "core/numbers.h"

#include <stdlib.h>

/* Whether the mark could also separate thousands, as in 1,234 but not in 0,234 or 1,23. */
static bool is_doubtful(mb_text text, const char *mark) {
    const char *first = text.start + !mb_is_digit(text.start[0]);
    return text.start + text.length - mark == 4 && mb_is_digit(mark[2]) && mb_is_digit(mark[1]) &&
           mark > first && mark - first <= 3 && *first != '0';
}

static inline void note_mark(mb_table *table, mb_text text, const char *mark) {
    mb_mark_use *use = *mark == ',' ? &table->comma : &table->point;
    if (use->certain) return;
    use->certain = !is_doubtful(text, mark);
    use->padded |= text.start[text.length - 1] == '0';
    if (use->doubt == MB_NOWHERE) use->doubt = table->reader->source.mark;
}

static inline void note_whole(mb_table *table, const mb_column *column, double value) {
    table->wholes |= column->role == MB_ROLE_POSITION && value != 0;
}

static mb_status refuse_mark(mb_table *table, char mark) {
    table->reader->source.mark = mark == '.' ? table->point.doubt : table->comma.doubt;
    return MB_BAD_FILE(&table->reader->source,
                       "a number of the form 1%c234 is ambiguous here; save the file with decimal "
                       "points and no thousands separators",
                       mark);
}

/* Semicolons go with decimal commas, and anything else with points, unless the numbers differ. A
 * spreadsheet with decimal commas writes whole numbers as 120 and 1.500. */
static mb_status check_marks(mb_table *table) {
    const mb_mark_use comma = table->comma;
    const mb_mark_use point = table->point;
    const bool doubtful_point = !point.certain && point.doubt != MB_NOWHERE;
    if (comma.doubt == MB_NOWHERE) {
        const bool sheet = table->separator == ';' || (table->separator != ',' && point.padded);
        return doubtful_point && table->wholes && sheet ? refuse_mark(table, '.') : MB_OK;
    }
    if (!comma.certain && (table->separator != ';' || point.certain))
        return refuse_mark(table, ',');
    return doubtful_point ? refuse_mark(table, '.') : MB_OK;
}

static mb_status store_row(mb_table *table) {
    mb_reader *reader = table->reader;
    const size_t index = reader->points.count;
    MB_TRY(mb_collect_append(reader));
    for (size_t i = 0; i < reader->columns.count; i++) {
        const mb_column *column = &reader->columns.items[i];
        if (!mb_column_is_used(column)) continue;
        const mb_text text = table->fields.items[i];
        double value;
        const char *mark;
        if (column->role != MB_ROLE_COLOR && mb_parse_decimal(text, &value, &mark)) {
            if (!mark) note_whole(table, column, value);
            if (mark && mb_column_is_required(column)) note_mark(table, text, mark);
            MB_TRY(mb_collect(reader, column, index, &value, 1, 0));
        } else {
            MB_TRY(mb_collect_text(reader, column, index, text));
        }
    }
    return MB_OK;
}

static bool fits(const mb_fields *fields, size_t width) {
    return fields->count >= width && fields->filled <= width;
}

static bool is_from_paraview(const mb_columns *columns) {
    for (size_t i = 0; i < columns->count; i++)
        if (!strcmp(columns->items[i].key, "points0")) return true;
    return false;
}

/* Only in ParaView's files may a quote or a newline be a cell of its own. */
static void split_row(mb_table *table, mb_text text) {
    mb_fields *fields = &table->fields;
    const mb_columns *columns = &table->reader->columns;
    const char newline = table->reader->source.newline;
    mb_split_fields(fields, text, table->separator, newline, NULL);
    /* Text that was edited by hand mixes tabs and spaces. */
    if (table->separator == '\t' && fields->filled && !fits(fields, columns->count)) {
        mb_split_fields(fields, text, ' ', newline, NULL);
        if (!fits(fields, columns->count)) mb_split_fields(fields, text, '\t', newline, NULL);
    }
    const bool plain = !fields->filled || (fits(fields, columns->count) && !fields->lone_quote);
    if (plain || table->separator == ' ' || !is_from_paraview(columns)) return;
    mb_split_fields(fields, text, table->separator, newline, columns);
    if (!fits(fields, columns->count))
        mb_split_fields(fields, text, table->separator, newline, NULL);
}

static bool is_unit(mb_text text) {
    if (mb_starts_with(text, "[") || mb_starts_with(text, "("))
        text = mb_text_part(text, 1, text.length - 2);
    return !text.length || mb_text_in(text, "- m km cm mm um µm μm nm A Å ft in px");
}

/* A spreadsheet may end in a row of totals. Further up, the same label is a ball's name. */
static bool is_total(const mb_table *table, mb_text rest) {
    const mb_text label = table->fields.items[0];
    if (!label.length || !mb_is_letter(label.start[0]) || !mb_text_in(label, "total totals sum"))
        return false;
    for (size_t i = 0; i < rest.length; i++)
        if (mb_is_digit(rest.start[i])) return false;
    return true;
}

/* It may also have a row of units below its header. */
static bool is_units(const mb_table *table) {
    const mb_text *cells = table->fields.items;
    if (table->reader->points.count) return false;
    const mb_columns *columns = &table->reader->columns;
    for (size_t i = 0; i < columns->count; i++) {
        double value;
        if (mb_parse_double(cells[i].start, cells[i].length, &value) ||
            (columns->items[i].role == MB_ROLE_POSITION && !is_unit(cells[i])))
            return false;
    }
    return true;
}

static mb_status read_row(mb_table *table, mb_text text) {
    mb_source *source = &table->reader->source;
    const mb_fields *fields = &table->fields;
    const size_t width = table->reader->columns.count;
    if (mb_is_remark(text)) return mb_source_line(source, &text);
    split_row(table, mb_text_part(text, 0, MB_MAX_LINE + 2));
    if (fields->length > MB_MAX_LINE + 1) return mb_source_refuse_line(source);
    mb_source_take(source, fields->length);
    if (!fields->filled) return MB_OK;
    if (fits(fields, width)) {
        const bool annotation =
            is_units(table) || is_total(table, mb_text_from(text, fields->length));
        return annotation ? MB_OK : store_row(table);
    }
    uint64_t count; /* stands before each scan of a .pts file */
    if (table->counted && fields->filled == 1 && mb_parse_count(fields->items[0], &count))
        return MB_OK;
    if (mb_starts_with(text, "```")) return MB_OK; /* pasted from Markdown */
    mb_color color;
    if (text.start[0] == '#' && !mb_parse_color(text.start, fields->items[0].length, &color))
        return MB_OK;
    return MB_BAD_FILE(source, "the row has %zu value%s, but there are %zu columns", fields->filled,
                       fields->filled == 1 ? "" : "s", width);
}

/* The length of a cell that needs none of the splitter's care, or 0. */
static inline size_t scan_plain_cell(mb_table *table, size_t index, mb_text text) {
    const mb_column *column = &table->reader->columns.items[index];
    size_t length = 0;
    if (index && !mb_column_is_used(column)) {
        while (length < text.length && text.start[length] > '"' &&
               text.start[length] != table->separator)
            length++;
        return length;
    }
    const char *mark;
    length = mb_scan_decimal(text, '.', &table->values[index], &mark);
    if (length && !mark) note_whole(table, column, table->values[index]);
    return column->role == MB_ROLE_COLOR || (mark && !table->point.certain) ? 0 : length;
}

/* Most rows of a large file are bare numbers between single separators, and scanning those in one
 * pass is much faster than splitting them first. Returns the row's length, or 0 for any other. */
static size_t scan_plain_row(mb_table *table, mb_text text) {
    const size_t width = table->reader->columns.count;
    const char *next = text.start;
    const char *end = next + MB_MIN(text.length, MB_MAX_LINE);
    for (size_t i = 0; i < width; i++) {
        const size_t length = scan_plain_cell(table, i, (mb_text){next, (size_t)(end - next)});
        next += length;
        if (!length || next == end) return 0;
        if (*next == table->separator)
            next++;
        else if (i + 1 < width)
            return 0;
    }
    if (end - next > 1 && *next == '\r' && table->reader->source.newline == '\n') next++;
    const bool ended = next < end && *next == table->reader->source.newline;
    return ended ? (size_t)(next + 1 - text.start) : 0;
}

static mb_status store_plain_row(mb_table *table, size_t length) {
    mb_reader *reader = table->reader;
    mb_source_take(&reader->source, length);
    MB_TRY(mb_collect_append(reader));
    return mb_collect_row(reader, table->values);
}

static mb_status read_rows(mb_table *table) {
    mb_reader *reader = table->reader;
    MB_TRY(mb_table_read_head(table));
    MB_TRY(mb_collect_begin(reader, 0));
    while (reader->points.count < table->most_rows) {
        mb_text text;
        MB_TRY(mb_source_peek(&reader->source, MB_MAX_LINE + 2, &text));
        if (!text.length) return check_marks(table);
        reader->source.mark = mb_source_offset(&reader->source);
        const size_t length = scan_plain_row(table, text);
        MB_TRY(length ? store_plain_row(table, length) : read_row(table, text));
        if (reader->points.shapes && reader->points.count) MB_TRY(mb_collect_rotation(reader));
    }
    return MB_OK;
}

static mb_status read_as(mb_reader *reader, bool cloud, bool counted, size_t most_rows) {
    mb_table *table = malloc(sizeof *table);
    if (!table) return MB_FAIL_MEMORY(reader->source.error);
    table->reader = reader;
    table->cloud = cloud;
    table->comma = table->point = (mb_mark_use){.doubt = MB_NOWHERE};
    table->counted = counted;
    table->wholes = false;
    table->most_rows = most_rows;
    reader->columns.takes_shapes = true;
    const mb_status status = read_rows(table);
    free(table);
    return status;
}

static mb_status read_table(mb_reader *reader) {
    return read_as(reader, false, false, SIZE_MAX);
}

/* Reads the table again, as far as that row. */
static mb_status mark_row(mb_reader *reader, size_t point) {
    mb_points_free(&reader->points);
    mb_columns_clear(&reader->columns);
    MB_TRY(mb_source_seek(&reader->source, reader->frames.starts[0]));
    return read_as(reader, false, false, point + 1);
}

static mb_status read_cloud(mb_reader *reader) {
    return read_as(reader, true, false, SIZE_MAX);
}

static mb_status read_scans(mb_reader *reader) {
    return read_as(reader, true, true, SIZE_MAX);
}

const mb_format mb_format_table = {.name = "table", .read = read_table, .mark = mark_row};
const mb_format mb_format_cloud = {.name = "text cloud", .read = read_cloud};
const mb_format mb_format_scans = {.name = "PTS cloud", .read = read_scans};
