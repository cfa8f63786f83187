/* Chemistry's XYZ, plain and extended, and splashsurf's raw triples. A text cloud is a table. */
#include "io/read/molecule.h"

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

static mb_status skip_atoms(mb_reader *reader, bool *found) {
    mb_source *source = &reader->source;
    uint64_t count;
    MB_TRY(read_count(source, &count, found));
    mb_text line;
    MB_TRY(mb_source_line(source, &line));
    for (uint64_t i = 0; i < count; i++) MB_TRY(mb_next_atom_line(source, i, count, &line));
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
        const mb_type type = {(char)(mb_text_is(kind, "R")   ? 'f'
                                     : mb_text_is(kind, "I") ? 'i'
                                                             : 's'),
                              8};
        MB_TRY(mb_columns_add_array(&reader->columns, &reader->source, name, type, components));
    }
    return MB_OK;
}

/* Plain XYZ may have more words after the coordinates, which matter only if the user names them. */
static mb_status add_plain(mb_reader *reader, mb_text first_atom) {
    mb_columns *columns = &reader->columns;
    size_t words = 0;
    while (mb_next_word(&first_atom).length) words++;
    const mb_reader_desc *wanted = &columns->wanted;
    const bool named = wanted->columns || wanted->attribute || wanted->attributes || wanted->select;
    MB_TRY(mb_columns_add(columns, &reader->source, mb_text_of("species"), (mb_type){0}));
    return mb_columns_add_unnamed(columns, &reader->source, named && words > 4 ? words - 1 : 3, 3,
                                  (mb_type){0});
}

static size_t find_species(const mb_columns *columns) {
    for (size_t i = 0; i < columns->count; i++)
        if (mb_text_in(mb_text_of(columns->items[i].name), "species element symbols")) return i;
    for (size_t i = 0; i < columns->count; i++)
        if (!strcmp(columns->items[i].name, "Z")) return i;
    return SIZE_MAX;
}

/* The labels are kept as names, since only all of them tell what they are. They go by "name" too,
 * and the elements that they stand for by "element". */
static mb_status add_labels(mb_reader *reader, size_t species) {
    mb_columns *columns = &reader->columns;
    mb_column *labels = &columns->items[species];
    labels->type.kind = 's';
    labels->kept = true;
    if (mb_text_is(mb_text_of(labels->name), "element")) return MB_OK;
    mb_copy_text(labels->key, MB_NAME_SIZE, mb_text_of("name"));
    return mb_add_element_column(reader);
}

static mb_numbers meaning_of_numbers(mb_text comment, const mb_column *labels) {
    if (!strcmp(labels->name, "Z")) return MB_NUMBERS_ATOMIC;
    comment = mb_trim(comment);
    const bool lammps = mb_starts_with(comment, "Atoms. Timestep") ||
                        mb_starts_with(comment, "Timestep:") ||
                        mb_text_equals(comment, mb_text_of("Atoms"));
    return lammps ? MB_NUMBERS_TYPES : MB_NUMBERS_UNKNOWN;
}

static mb_status read_rows(mb_reader *reader, uint64_t count, size_t width, bool plain) {
    MB_TRY(mb_collect_begin(reader, count)); /* opening has seen that the lines are there */
    for (size_t i = 0; i < count; i++) {
        mb_text line;
        MB_TRY(mb_next_atom_line(&reader->source, i, count, &line));
        MB_TRY(mb_collect_words(reader, width, i, &line));
        if (!plain && line.length)
            return MB_BAD_FILE(&reader->source,
                               "the atom has more than the %zu values of its Properties", width);
    }
    return MB_OK;
}

static mb_status read_atoms(mb_reader *reader) {
    mb_source *source = &reader->source;
    mb_columns *columns = &reader->columns;
    uint64_t count;
    bool found;
    MB_TRY(read_count(source, &count, &found));
    mb_text line;
    MB_TRY(mb_source_line(source, &line));
    char comment[MB_NAME_SIZE];
    mb_copy_text(comment, sizeof comment, line.start ? line : mb_text_of(""));
    const mb_text properties = find_properties(line);
    const bool plain = !properties.length;
    if (plain) MB_TRY(mb_source_peek(source, 4096, &line));
    MB_TRY(plain ? add_plain(reader, mb_next_item(&line, source->newline))
                 : add_properties(reader, properties));
    const size_t width = columns->count, species = find_species(columns);
    reader->points.molecule = species != SIZE_MAX;
    if (species == SIZE_MAX) return read_rows(reader, count, width, plain);
    const mb_numbers numbers = meaning_of_numbers(mb_text_of(comment), &columns->items[species]);
    if (numbers == MB_NUMBERS_TYPES) reader->points.up = 'z';
    MB_TRY(add_labels(reader, species));
    MB_TRY(read_rows(reader, count, width, plain));
    const mb_column *symbols = columns->count > width ? &columns->items[width] : NULL;
    return mb_elements_from_labels(reader, &columns->items[species], symbols, numbers);
}

const mb_format mb_format_atoms = {.name = "XYZ atoms", .read = read_atoms, .skip = skip_atoms};

/* ---- Raw float32 triples, which are little-endian wherever splashsurf runs ---- */

static mb_status read_triples(mb_reader *reader) {
    mb_source *source = &reader->source;
    source->binary = true;
    MB_TRY(mb_source_seek(source, 0));
    uint64_t size;
    MB_TRY(mb_source_size(source, &size));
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

const mb_format mb_format_triples = {.name = "raw float32 triples", .read = read_triples};
