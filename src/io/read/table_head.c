/* Finds a table's header, separator and first row, below whatever title it has. */
#include "core/numbers.h"
#include "io/read/table.h"

enum {
    MAX_TITLE_LINES = 1000,
    MAX_HEADERS = 4,
    MAX_NUMBER_ROWS = 2 /* in a title: DualSPHysics puts a row of totals above the header */
};

/* Decimal commas can stand between any of the others, so those are tried first. */
static const char separators[] = {'\t', ';', ',', '|', ' '};

typedef struct row {
    uint64_t start; /* MB_NOWHERE until it is found */
    char separator;
} row;

typedef struct head {
    row headers[MAX_HEADERS]; /* the last lines that name the coordinates, latest first */
    size_t header_count;
    row first; /* the first line that looks like data */
    row above; /* the line before that */
} head;

static const mb_fields *split(mb_table *table, mb_text line, char separator) {
    mb_split_fields(&table->fields, line, separator, table->reader->source.newline, NULL);
    return &table->fields;
}

static bool is_number(mb_text text) {
    double value;
    const char *mark;
    return mb_parse_decimal(text, &value, &mark);
}

static size_t count_numbers(const mb_fields *fields) {
    size_t count = 0;
    for (size_t i = 0; i < fields->filled; i++) count += is_number(fields->items[i]);
    return count;
}

/* The separator under which the line is all numbers, or failing that mostly; 0 if there is none. */
static char data_separator(mb_table *table, mb_text line, bool *pure) {
    char likely = 0;
    for (size_t i = 0; i < sizeof separators; i++) {
        const mb_fields *fields = split(table, line, separators[i]);
        const size_t numbers = count_numbers(fields);
        if (fields->filled < 2) continue;
        *pure = numbers == fields->filled;
        if (*pure) return separators[i];
        const bool prose = separators[i] == ' ' && (!is_number(fields->items[0]) || numbers < 2);
        if (!likely && 2 * numbers >= fields->filled && !prose) likely = separators[i];
    }
    return likely;
}

static mb_status add_names(mb_table *table, mb_text line, char separator) {
    mb_reader *reader = table->reader;
    /* NumPy, COMSOL and CloudCompare each write the header as a comment. */
    while (line.length && line.start[0] && strchr("#%/", line.start[0]))
        line = mb_text_from(line, 1);
    const mb_fields *fields = split(table, line, separator);
    reader->columns.count = 0;
    for (size_t i = 0; i < fields->filled; i++) {
        const mb_text name = fields->items[i];
        const bool unit = mb_starts_with(name, "[") || mb_starts_with(name, "(");
        if (separator != ' ' || !unit)
            MB_TRY(mb_columns_add(&reader->columns, &reader->source, name, (mb_type){0}));
    }
    return MB_OK;
}

/* Whether the columns have coordinates. Their faults are reported later, if they are the ones. */
static bool try_columns(mb_reader *reader) {
    mb_source quiet = reader->source;
    quiet.error = NULL;
    (void)mb_columns_assign(&reader->columns, &quiet);
    return reader->columns.dims > 0;
}

static mb_status try_header(mb_table *table, mb_text line, char *separator) {
    *separator = 0;
    for (size_t i = 0; i < sizeof separators && !*separator; i++) {
        const size_t count = split(table, line, separators[i])->filled;
        if (count < 2 && separators[i] != ' ') continue;
        if (count > MB_MAX_COLUMNS && separators[i] == ' ') continue; /* long prose */
        MB_TRY(add_names(table, line, separators[i]));
        if (try_columns(table->reader)) *separator = separators[i];
    }
    return MB_OK;
}

/* The separator under which the line is a row of the columns; 0 if there is none. A line that lacks
 * the header's may have another: numpy.savetxt leaves the header to its user. */
static char fitting_separator(mb_table *table, mb_text line, char usual) {
    const bool aligned =
        usual == '\t' && !memchr(line.start, ' ', line.length) &&
        split(table, line, usual)->filled > table->reader->columns.count; /* by runs of tabs */
    const bool fixed = usual && usual != ' ' && !aligned && memchr(line.start, usual, line.length);
    const mb_columns *columns = &table->reader->columns;
    for (size_t i = 0; i < sizeof separators; i++) {
        const bool blanks = usual == '\t' && separators[i] == ' ';
        if (fixed && separators[i] != usual && !blanks) continue;
        const mb_fields *fields = split(table, line, separators[i]);
        bool fits = fields->count >= columns->count && fields->filled <= columns->count;
        for (size_t k = 0; fits && k < columns->count; k++)
            fits = columns->items[k].role != MB_ROLE_POSITION || is_number(fields->items[k]);
        if (fits) return separators[i];
    }
    return 0;
}

static mb_status line_at(mb_source *source, uint64_t start, mb_text *line) {
    MB_TRY(mb_source_seek(source, start));
    MB_TRY(mb_source_line(source, line));
    return line->start ? MB_OK : MB_BAD_FILE(source, "the file changed while it was read");
}

/* Leaves the source after the line. */
static mb_status use_header(mb_table *table, row header) {
    mb_text line;
    MB_TRY(line_at(&table->reader->source, header.start, &line));
    return add_names(table, line, header.separator);
}

static mb_status add_listed(mb_reader *reader) {
    reader->columns.count = 0;
    for (mb_text rest = mb_text_of(reader->columns.wanted.columns); rest.length;)
        MB_TRY(mb_columns_add(&reader->columns, &reader->source, mb_trim(mb_next_item(&rest, ',')),
                              (mb_type){0}));
    return MB_OK;
}

/* Sets the table's separator if the line at `start` is a row under the user's list of columns, or
 * under one of the headers, which then becomes the latest. */
static mb_status try_row(mb_table *table, head *found, uint64_t start) {
    mb_reader *reader = table->reader;
    const bool listed = mb_columns_are_listed(&reader->columns);
    for (size_t i = 0; i < (listed ? 1 : found->header_count) && !table->separator; i++) {
        MB_TRY(listed ? add_listed(reader) : use_header(table, found->headers[i]));
        mb_text line;
        MB_TRY(line_at(&reader->source, start, &line));
        if (try_columns(reader))
            table->separator = fitting_separator(table, line, found->headers[i].separator);
        if (table->separator) found->headers[0] = found->headers[i];
    }
    return MB_OK;
}

static mb_status note_header(mb_table *table, head *found, mb_text line, uint64_t start) {
    char separator;
    MB_TRY(try_header(table, line, &separator));
    if (!separator) return MB_OK;
    memmove(found->headers + 1, found->headers, sizeof found->headers - sizeof(row));
    found->headers[0] = (row){start, separator};
    found->header_count = MB_MIN(found->header_count + 1, MAX_HEADERS);
    return MB_OK;
}

/* Reads on until a row fits the columns known so far, or it is plain that there is no header. */
static mb_status survey(mb_table *table, head *found) {
    mb_source *source = &table->reader->source;
    const bool listed = mb_columns_are_listed(&table->reader->columns);
    for (int lines = 0, number_rows = 0; lines < MAX_TITLE_LINES; lines++) {
        mb_text line;
        MB_TRY(mb_source_filled_line(source, &line));
        if (!line.start) return MB_OK;
        const uint64_t start = source->mark;
        const bool remark = mb_is_remark(line);
        if (!remark) MB_TRY(try_row(table, found, start));
        MB_TRY(line_at(source, start, &line));
        bool pure = false;
        char separator = table->separator;
        if (!separator && !remark) separator = data_separator(table, line, &pure);
        if (found->first.start == MB_NOWHERE) {
            if (separator) found->first = (row){start, separator};
            if (!separator && !mb_starts_with(line, "#")) found->above.start = start;
        }
        number_rows = pure ? number_rows + 1 : 0;
        if (table->separator || number_rows > MAX_NUMBER_ROWS) return MB_OK;
        if (!pure && !listed) MB_TRY(note_header(table, found, line, start));
    }
    if (found->header_count || found->first.start != MB_NOWHERE) return MB_OK;
    return MB_FAIL_AT(
        source, MB_ERROR_LIMIT,
        "no header with x and y, and no row of numbers, within the limit of %d lines of title",
        MAX_TITLE_LINES);
}

static char commonest_separator(mb_table *table, mb_text line) {
    for (size_t i = 0; i < sizeof separators; i++)
        if (split(table, line, separators[i])->filled > 1) return separators[i];
    return ',';
}

/* Whether the line above the data has a field for each column, as a header would. */
static mb_status is_header(mb_table *table, row above, size_t width, bool *header) {
    *header = false;
    if (above.start == MB_NOWHERE) return MB_OK;
    mb_text line;
    MB_TRY(line_at(&table->reader->source, above.start, &line));
    *header = split(table, line, above.separator)->filled == width;
    return MB_OK;
}

static mb_status add_unnamed(mb_table *table, size_t width) {
    mb_reader *reader = table->reader;
    mb_columns *columns = &reader->columns;
    columns->count = 0;
    if (width > 3 && !table->cloud && !columns->wanted.columns && width <= MB_MAX_COLUMNS)
        return MB_BAD_FILE(&reader->source,
                           "%zu columns with no header are ambiguous; name them with --columns, as "
                           "in --columns x,y,z,radius",
                           width);
    return mb_columns_add_unnamed(columns, &reader->source, width, MB_MIN(width, 3), (mb_type){0});
}

/* With no line that names the coordinates. */
static mb_status use_data(mb_table *table, head *found) {
    mb_source *source = &table->reader->source;
    table->separator = found->above.separator = found->first.separator;
    mb_text line;
    MB_TRY(line_at(source, found->first.start, &line));
    const size_t width = split(table, line, table->separator)->filled;
    bool header = false;
    if (mb_columns_are_listed(&table->reader->columns)) {
        MB_TRY(add_listed(table->reader));
        const size_t listed = table->reader->columns.count;
        if (listed < width || listed > table->fields.count)
            MB_TRY(add_unnamed(table, width)); /* for the message that the counts differ */
    } else {
        MB_TRY(is_header(table, found->above, width, &header));
        if (!header) source->mark = found->first.start;
        MB_TRY(header ? use_header(table, found->above) : add_unnamed(table, width));
    }
    MB_TRY(mb_source_seek(source, found->first.start));
    const bool unnamed = table->cloud && !header && !table->reader->columns.wanted.columns;
    return unnamed ? mb_table_guess_color(table) : MB_OK;
}

/* With neither a known header nor any numbers. The first line makes the best message. */
static mb_status use_first_line(mb_table *table, uint64_t start) {
    mb_source *source = &table->reader->source;
    MB_TRY(mb_source_seek(source, start));
    mb_text line;
    MB_TRY(mb_source_filled_line(source, &line));
    if (!line.start) return MB_BAD_FILE(source, "the file is empty");
    table->separator = commonest_separator(table, line);
    return add_names(table, line, table->separator);
}

/* A sentence may mention x and y. Where no row fits it, the data's own separator gives it away. */
static bool is_prose(const head *found) {
    return found->headers[0].separator == ' ' && found->first.start != MB_NOWHERE &&
           found->first.separator != ' ';
}

mb_status mb_table_read_head(mb_table *table) {
    const uint64_t start = mb_source_offset(&table->reader->source);
    head found = {.first.start = MB_NOWHERE, .above.start = MB_NOWHERE};
    table->separator = 0;
    MB_TRY(survey(table, &found));
    if (found.header_count && (table->separator || !is_prose(&found))) {
        if (!table->separator) table->separator = found.headers[0].separator;
        return use_header(table, found.headers[0]);
    }
    return found.first.start != MB_NOWHERE ? use_data(table, &found) : use_first_line(table, start);
}
