/* The Protein Data Bank's format, version 3.3, whose fields stand in fixed columns, and PQR, which
 * has a charge and a radius after the coordinates and need not keep to the columns. */
#include "core/numbers.h"
#include "io/read/molecule.h"

/* Columns are counted from 1 and include the last, as in the specification. */
static mb_text field(mb_text line, size_t first, size_t last) {
    return mb_trim(mb_text_part(line, first - 1, last + 1 - first));
}

/* Serial numbers past 99999 spill into the record's name. */
static bool is_atom(mb_text line) {
    return mb_starts_with(line, "HETATM") ||
           (mb_starts_with(line, "ATOM") && (line.length == 4 || !mb_is_letter(line.start[4])));
}

/* Gives the next atom; `start` is NULL at the end of the file or, `within_frame`, of the frame.
 * Simulators close a frame with END. */
static mb_status next_atom(mb_source *source, bool within_frame, mb_text *line) {
    for (;;) {
        MB_TRY(mb_source_line(source, line));
        if (!line->start || is_atom(*line)) return MB_OK;
        if (within_frame && mb_text_in(field(*line, 1, 6), "ENDMDL END MODEL")) {
            line->start = NULL;
            return MB_OK;
        }
    }
}

static mb_status skip_model(mb_reader *reader, bool *found) {
    mb_text line;
    for (uint64_t count = 0;; count++) {
        *found = count > 0;
        MB_TRY(mb_check_count(&reader->source, count));
        MB_TRY(next_atom(&reader->source, *found, &line));
        if (!line.start) return MB_OK;
    }
}

/* ---- Records ---- */

/* Past 9999, hybrid-36 counts on in base 36 from A000, and then from a000. VMD goes on in base 16
 * from 2710, which shows only where a letter turns up. */
static mb_text decimal_residue(mb_text text, char room[MB_NUMBER_SIZE]) {
    enum { PLACE = 36 * 36 * 36 };
    if (text.length != 4) return text;
    const bool hybrid = mb_is_letter(text.start[0]);
    int number = 0;
    bool letters = false;
    for (size_t i = 0; i < text.length; i++) {
        const char digit = mb_lower(text.start[i]);
        if (!mb_is_digit(digit) && !mb_is_letter(digit)) return text;
        letters |= mb_is_letter(digit);
        number =
            number * (hybrid ? 36 : 16) + (mb_is_digit(digit) ? digit - '0' : digit - 'a' + 10);
    }
    if (!letters) return text;
    if (hybrid) number += 10000 - 10 * PLACE + (text.start[0] >= 'a' ? 26 * PLACE : 0);
    return (mb_text){room, mb_format_double(room, number)};
}

/* Column 21 is blank by the specification. Simulators give it to the residue's name, and the
 * writers of large molecules to the chain's. */
static void split_columns(mb_text line, mb_atom *atom) {
    const bool long_chain =
        line.start[20] != ' ' && line.start[21] != ' ' &&
        !mb_starts_with(field(line, 18, 20), "TIP") &&
        (mb_starts_with(line, "HETATM") || mb_is_standard_residue(field(line, 18, 20)));
    *atom = (mb_atom){.numbers = {field(line, 31, 38), field(line, 39, 46), field(line, 47, 54)},
                      .name = field(line, 13, 16),
                      .location = field(line, 17, 17),
                      .resname = field(line, 18, long_chain ? 20 : 21),
                      .chain = field(line, long_chain ? 21 : 22, 22),
                      .residue = field(line, 23, 26),
                      .insertion = field(line, 27, 27)};
    /* " CA " is an alpha carbon and "CA  " is calcium, but not every program aligns names so. */
    atom->wide = mb_is_letter(line.start[12]) && mb_starts_with(line, "HETATM");
}

static mb_status split_pdb(mb_source *source, mb_text line, mb_atom *atom) {
    if (mb_trim(line).length < 54)
        return MB_BAD_FILE(source, "the atom's coordinates do not fill columns 31 to 54");
    split_columns(line, atom);
    atom->numbers[3] = field(line, 55, 60);
    atom->numbers[4] = field(line, 61, 66);
    atom->symbol = field(line, 77, 78);
    return MB_OK;
}

/* A minus sign starts a word too, since wide numbers leave no space. */
static mb_text take_last_word(mb_text *rest) {
    *rest = mb_trim(*rest);
    size_t first = rest->length;
    while (first && !mb_is_space(rest->start[first - 1]))
        if (rest->start[--first] == '-' && first && mb_is_digit(rest->start[first - 1])) break;
    const mb_text word = mb_text_from(*rest, first);
    rest->length = first;
    return word;
}

/* The words are the record's name and serial number, the atom's name, the residue's, perhaps a
 * chain, the residue's number, x, y, z, the charge, the radius, and perhaps the element. */
static mb_status split_pqr(mb_source *source, mb_text line, mb_atom *atom) {
    const bool aligned = line.length > 54 && line.start[34] == '.' && line.start[42] == '.' &&
                         line.start[50] == '.' && line.start[54] == ' ' && line.start[26] != '.' &&
                         !mb_is_digit(line.start[26]);
    *atom = (mb_atom){0};
    if (aligned) split_columns(line, atom);
    mb_text rest = mb_text_from(line, aligned ? 54 : mb_starts_with(line, "ATOM") ? 4 : 6);
    mb_text word = take_last_word(&rest);
    if (word.length && mb_is_letter(word.start[0])) {
        atom->symbol = word;
        word = take_last_word(&rest);
    }
    atom->numbers[4] = word;
    for (size_t i = 4; i-- > (aligned ? 3U : 0U);) atom->numbers[i] = take_last_word(&rest);
    if (!aligned) {
        atom->residue = take_last_word(&rest);
        (void)mb_next_word(&rest);
        atom->name = mb_next_word(&rest);
        atom->resname = mb_next_word(&rest);
        atom->chain = mb_next_word(&rest);
    }
    if (atom->numbers[3].length && (aligned || atom->resname.length)) return MB_OK;
    return MB_BAD_FILE(source, "the atom needs its names, x, y, z, a charge and a radius");
}

/* ---- Files ---- */

/* Tells a file that has no atoms from one that is something else. */
static mb_status check_empty(mb_source *source, uint64_t start) {
    MB_TRY(mb_source_seek(source, start));
    mb_text line;
    MB_TRY(mb_source_filled_line(source, &line));
    if (!line.start) return MB_BAD_FILE(source, "the file is empty");
    if (mb_text_in(mb_next_word(&line), "HEADER TITLE COMPND REMARK CRYST1 MODEL END"))
        return MB_OK;
    return MB_BAD_FILE(source, "this is no PDB file: it has no ATOM or HETATM records");
}

static mb_status read_atoms(mb_reader *reader) {
    mb_source *source = &reader->source;
    const uint64_t start = mb_source_offset(source);
    const bool pqr = reader->format == &mb_format_pqr;
    mb_molecule molecule;
    MB_TRY(mb_molecule_begin(reader, pqr ? "x y z charge radius" : "x y z occupancy bfactor",
                             &molecule));
    for (bool begun = false;; begun = true) {
        mb_text line;
        MB_TRY(next_atom(source, begun && reader->format->skip, &line));
        if (!line.start) return begun ? MB_OK : check_empty(source, start);
        mb_atom atom;
        MB_TRY(pqr ? split_pqr(source, line, &atom) : split_pdb(source, line, &atom));
        char residue[MB_NUMBER_SIZE];
        atom.residue = decimal_residue(atom.residue, residue);
        MB_TRY(mb_molecule_add(&molecule, &atom));
    }
}

const mb_format mb_format_pdb = {.name = "PDB", .read = read_atoms, .skip = skip_model};
const mb_format mb_format_pqr = {.name = "PQR", .read = read_atoms, .skip = skip_model};
/* A biological assembly's models are the copies that make up one molecule, not its frames. */
const mb_format mb_format_assembly = {.name = "PDB assembly", .read = read_atoms};
