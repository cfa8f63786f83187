/* GROMACS's .gro. A frame is a title, a count, the atoms in fixed columns, and the box. */
#include "io/read/molecule.h"

enum { LABEL = 5, LABELS = 4 * LABEL, WIDEST = 40 };

/* A title may be blank, and blank lines may end the file. */
static mb_status read_count(mb_source *source, uint64_t *count, bool *found) {
    *count = 0;
    mb_text line;
    MB_TRY(mb_source_line(source, &line));
    const bool titled = line.start && mb_trim(line).length;
    MB_TRY(mb_source_filled_line(source, &line));
    *found = titled || line.start;
    if (!*found) return MB_OK;
    if (!titled && !mb_parse_count(line, count)) MB_TRY(mb_source_filled_line(source, &line));
    if (line.start && mb_parse_count(mb_next_word(&line), count))
        return mb_check_count(source, *count);
    return MB_BAD_FILE(source,
                       "expected a title, then the number of atoms; is the last one right?");
}

static mb_status pass_box(mb_source *source) {
    mb_text line;
    MB_TRY(mb_source_filled_line(source, &line));
    if (!line.start) return MB_OK; /* ASE writes none for a lone molecule */
    const mb_text word = mb_next_word(&line), second = mb_next_word(&line);
    double length;
    if (mb_parse_double(word.start, word.length, &length) &&
        mb_parse_double(second.start, second.length, &length))
        return MB_OK;
    return MB_BAD_FILE(source, "expected the box; is the number of atoms right?");
}

static mb_status skip_frame(mb_reader *reader, bool *found) {
    uint64_t count;
    MB_TRY(read_count(&reader->source, &count, found));
    mb_text line;
    for (uint64_t i = 0; i < count; i++)
        MB_TRY(mb_next_atom_line(&reader->source, i, count, &line));
    return *found ? pass_box(&reader->source) : MB_OK;
}

/* Numbers may have any number of decimals, so their width is the distance between two points. */
static size_t number_width(mb_text line) {
    mb_text rest = mb_text_from(line, LABELS);
    (void)mb_next_item(&rest, '.');
    return mb_next_item(&rest, '.').length + 1;
}

/* Nanometres become ångströms by an exponent, since a product would round twice. */
static mb_text in_angstroms(mb_text number, char room[WIDEST + 2]) {
    if (!number.length || !mb_is_digit(number.start[number.length - 1])) return number;
    memcpy(room, number.start, number.length);
    memcpy(room + number.length, (const char[]){'e', '1'}, 2);
    return (mb_text){room, number.length + 2};
}

static mb_status read_atom(mb_molecule *molecule, mb_text line, size_t width) {
    if (width > WIDEST || line.length < LABELS + width * molecule->number_count)
        return MB_BAD_FILE(&molecule->reader->source,
                           "the atom's numbers do not fill their columns");
    mb_atom atom = {.residue = mb_trim(mb_text_part(line, 0, LABEL)),
                    .resname = mb_trim(mb_text_part(line, LABEL, LABEL)),
                    .name = mb_trim(mb_text_part(line, (size_t)2 * LABEL, LABEL))};
    char rooms[6][WIDEST + 2];
    for (size_t i = 0; i < molecule->number_count; i++)
        atom.numbers[i] =
            in_angstroms(mb_trim(mb_text_part(line, LABELS + i * width, width)), rooms[i]);
    return mb_molecule_add(molecule, &atom);
}

static mb_status read_frame(mb_reader *reader) {
    mb_source *source = &reader->source;
    uint64_t count;
    bool found;
    MB_TRY(read_count(source, &count, &found));
    if (!found) return MB_BAD_FILE(source, "the file is empty");
    mb_text line;
    MB_TRY(mb_source_peek(source, 1024, &line));
    line = mb_next_item(&line, source->newline);
    const size_t width = number_width(line);
    const bool moving =
        line.length >= LABELS + 6 * width && mb_trim(mb_text_from(line, LABELS + 3 * width)).length;
    mb_molecule molecule;
    MB_TRY(mb_molecule_begin(reader, moving ? "x y z vx vy vz" : "x y z", &molecule));
    while (reader->points.count < count) {
        MB_TRY(mb_source_line(source, &line));
        if (!line.start) return MB_BAD_FILE(source, "the file changed while it was read");
        if (mb_trim(line).length) MB_TRY(read_atom(&molecule, line, width));
    }
    return pass_box(source);
}

const mb_format mb_format_gro = {.name = "GROMACS .gro", .read = read_frame, .skip = skip_frame};
