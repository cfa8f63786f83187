/* Chemistry's XYZ, plain and extended, and splashsurf's raw triples. A text cloud is a table. */
#include "io/read/reader.h"
#include "io/system.h"

#include <inttypes.h>

/* ---- Atoms ---- */

static mb_status read_count(mb_source *source, uint64_t *count, bool *found) {
    mb_text line;
    MB_TRY(mb_source_filled_line(source, &line));
    *found = line.start;
    *count = 0;
    if (!*found || mb_parse_count(line, count)) return MB_OK;
    return MB_BAD_FILE(source,
                       "expected the next frame's count of atoms, not '%.*s'; is the last count "
                       "too small?",
                       MB_QUOTED(line));
}

static mb_status next_atom(mb_source *source, uint64_t index, uint64_t count, mb_text *line) {
    MB_TRY(mb_source_filled_line(source, line));
    if (line->start) return MB_OK;
    return MB_BAD_FILE(source, "the file is cut off after %" PRIu64 " of %" PRIu64 " atoms", index,
                       count);
}

static mb_status skip_atoms(mb_source *source, bool *found) {
    uint64_t count;
    MB_TRY(read_count(source, &count, found));
    mb_text line;
    MB_TRY(mb_source_line(source, &line));
    for (uint64_t i = 0; i < count; i++) MB_TRY(next_atom(source, i, count, &line));
    return MB_OK;
}

/* The value of extended XYZ's key Properties, as in species:S:1:pos:R:3. It is empty in plain XYZ.
 */
static mb_text find_properties(mb_text comment) {
    while (comment.length) {
        mb_text rest = comment;
        if (mb_starts_with(mb_next_word(&comment), "Properties") &&
            mb_text_is(mb_trim(mb_next_item(&rest, '=')), "Properties")) {
            mb_text value = mb_next_word(&rest);
            if (mb_starts_with(value, "\"")) value = mb_text_from(value, 1);
            value = mb_next_item(&value, '"');
            if (memchr(value.start, ':', value.length)) return value;
        }
    }
    return (mb_text){"", 0};
}

static mb_status add_properties(mb_reader *reader, mb_text properties) {
    while (properties.length) {
        const mb_text name = mb_next_item(&properties, ':');
        const mb_text kind = mb_next_item(&properties, ':');
        uint64_t components;
        if (!mb_text_in(kind, "S R I L") ||
            !mb_parse_count(mb_next_item(&properties, ':'), &components))
            return MB_BAD_FILE(&reader->source, "the property '%.*s' lacks its type or count",
                               MB_QUOTED(name));
        const mb_type type = {mb_text_is(kind, "R") ? 'f' : 'i', 8};
        MB_TRY(mb_columns_add_array(&reader->columns, &reader->source, name, type, components));
    }
    return MB_OK;
}

/* Plain XYZ may have more words after the coordinates, which matter only if the user names them. */
static mb_status add_plain(mb_reader *reader, mb_text first_atom) {
    mb_columns *columns = &reader->columns;
    size_t words = 0;
    while (mb_next_word(&first_atom).length) words++;
    const bool named = columns->wanted.columns || columns->wanted.attribute;
    MB_TRY(mb_columns_add(columns, &reader->source, mb_text_of("species"), (mb_type){0}));
    return mb_columns_add_unnamed(columns, &reader->source, named && words > 4 ? words - 1 : 3, 3,
                                  (mb_type){0});
}

/* A label is an atomic number, or starts with a symbol: "Fe", "FE2", "OW", "C_1". */
static int element_of(mb_text label) {
    uint64_t number;
    if (mb_parse_count(label, &number)) return number <= 118 ? (int)number : 0;
    const int element = mb_element_number(mb_text_part(label, 0, 2));
    return element ? element : mb_element_number(mb_text_part(label, 0, 1));
}

static size_t find_species(const mb_columns *columns) {
    for (size_t i = 0; i < columns->count; i++)
        if (mb_text_in(mb_text_of(columns->items[i].name), "species element symbols")) return i;
    for (size_t i = 0; i < columns->count; i++)
        if (!strcmp(columns->items[i].name, "Z")) return i;
    return SIZE_MAX;
}

static mb_status read_atom(mb_reader *reader, mb_text line, size_t index, size_t species,
                           bool plain) {
    const mb_columns *columns = &reader->columns;
    if (species != SIZE_MAX) { /* first, as the file's own radius and colour win */
        mb_text rest = line;
        for (size_t i = 0; i < species; i++) (void)mb_next_word(&rest);
        mb_set_element(&reader->points, index, element_of(mb_next_word(&rest)));
    }
    for (size_t i = 0; i < columns->count; i++) {
        const mb_text word = mb_next_word(&line);
        if (!word.length)
            return MB_BAD_FILE(&reader->source, "the atom has %zu values, but needs %zu", i,
                               columns->count);
        MB_TRY(mb_collect_text(reader, &columns->items[i], index, word));
    }
    if (plain || !line.length) return MB_OK;
    return MB_BAD_FILE(&reader->source, "the atom has more than the %zu values of its Properties",
                       columns->count);
}

static mb_status read_atoms(mb_reader *reader) {
    mb_source *source = &reader->source;
    uint64_t count;
    bool found;
    MB_TRY(read_count(source, &count, &found));
    mb_text line;
    MB_TRY(mb_source_line(source, &line));
    const mb_text properties = find_properties(line);
    const bool plain = !properties.length;
    if (plain) {
        mb_text rest;
        MB_TRY(mb_source_peek(source, 4096, &rest));
        MB_TRY(add_plain(reader, mb_next_item(&rest, source->newline)));
    } else {
        MB_TRY(add_properties(reader, properties));
    }
    const size_t species = find_species(&reader->columns);
    reader->points.molecule = species != SIZE_MAX;
    MB_TRY(mb_collect_begin(reader, count)); /* opening has seen that the lines are there */
    for (size_t i = 0; i < count; i++) {
        MB_TRY(next_atom(source, i, count, &line));
        MB_TRY(read_atom(reader, line, i, species, plain));
    }
    return MB_OK;
}

const mb_format mb_format_atoms = {.read = read_atoms, .skip = skip_atoms};

/* ---- Raw float32 triples, which are little-endian wherever splashsurf runs ---- */

static mb_status read_triples(mb_reader *reader) {
    mb_source *source = &reader->source;
    source->binary = true;
    MB_TRY(mb_source_seek(source, 0));
    uint64_t size = source->size;
    if (size == MB_UNKNOWN_SIZE) {
        mb_text all;
        MB_TRY(mb_source_peek(source, SIZE_MAX, &all));
        size = all.length;
    }
    const mb_records records = {.width = 3, .count = size / 12};
    if (size % 12) {
        source->mark = size - size % 12;
        return MB_BAD_FILE(source,
                           "the file is not text, and as raw float32 triples it is cut off");
    }
    MB_TRY(mb_columns_add_unnamed(&reader->columns, source, 3, 3, (mb_type){'f', 4}));
    MB_TRY(mb_collect_begin(reader, records.count));
    return mb_read_records(reader, records, 0);
}

const mb_format mb_format_triples = {.read = read_triples};
