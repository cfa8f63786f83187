/* Finds elements where a file gives only the atoms' names. CA is an alpha carbon in a protein and
 * calcium elsewhere, so the residue, or the other names of the file, must tell. */
#include "core/numbers.h"
#include "io/read/molecule.h"

#include <jansson.h>
#include <stdlib.h>

enum { LAST_ACTINIDE = 103 };

bool mb_is_water(mb_text residue) {
    return mb_text_in(residue, "HOH SOL WAT H2O DOD D2O TIP TIP3 TIP4 TIP5 TIP3P TIP4P TIP5P T3P "
                               "T4P T4E T5P TP3 TP4 TP5 SPC SPCE OPC OPC3 HO4 HO5 SWM4");
}

bool mb_is_standard_residue(mb_text residue) {
    return mb_is_water(residue) ||
           mb_text_in(residue,
                      "ALA ARG ASN ASP CYS GLN GLU GLY HIS ILE LEU LYS MET PHE PRO SER THR TRP TYR "
                      "VAL MSE SEC PYL HYP SEP TPO PTR HID HIE HIP HSD HSE HSP CYX CYM ASH GLH LYN "
                      "HISD HISE HISH LYSH ACE NME DA DC DG DT A C G T ADE CYT GUA THY URA");
}

static mb_text letters_of(mb_text name) {
    while (name.length && mb_is_digit(name.start[0])) name = mb_text_from(name, 1);
    size_t length = 0;
    while (length < name.length && mb_is_letter(name.start[length])) length++;
    return mb_text_part(name, 0, length);
}

static bool is_organic(mb_text letters) {
    return letters.length && strchr("chnops", mb_lower(letters.start[0]));
}

/* The massless points of water models, lone pairs, and GROMACS's dummy masses. */
static bool is_virtual(mb_text letters, bool standard_residue) {
    if (!letters.length) return false;
    const char first = mb_lower(letters.start[0]);
    if (first == 'm' && standard_residue) return true;
    return strchr("meldv", first) && mb_text_in(letters, "M MW EP EPW LP DUM VS");
}

/* An ion is named as its residue is. CHARMM names some by their English names. */
static int ion_of(mb_text letters, mb_text residue) {
    static const char *const symbols[][2] = {{"SOD", "Na"}, {"POT", "K"},  {"CES", "Cs"},
                                             {"RUB", "Rb"}, {"CAD", "Cd"}, {"IOD", "I"}};
    const mb_text own = letters_of(residue);
    if (!mb_text_equals(letters, own) && !mb_text_is(own, "ION")) return 0;
    for (size_t i = 0; i < MB_LENGTH(symbols); i++)
        if (mb_text_is(letters, symbols[i][0])) return mb_element_number(mb_text_of(symbols[i][1]));
    return mb_element_number(mb_text_part(letters, 0, 2));
}

/* Outside the standard residues, whether a name's first two letters are its symbol. */
static bool has_two_letters(mb_text name, mb_text letters, bool wide) {
    if (letters.length < 2) return false;
    if (letters.start[0] <= 'Z' && letters.start[1] >= 'a') return true;
    if ((name.length == 4 && mb_starts_with(name, "H")) || mb_text_is(name, "CA")) return false;
    if (is_organic(letters)) return wide || mb_text_in(letters, "CL SE SI CU NI PT");
    return wide || letters.length == 2;
}

int mb_element_of_name(mb_text name, mb_text residue, bool standard_residue, bool wide) {
    const mb_text letters = letters_of(name);
    if (is_virtual(letters, standard_residue)) return MB_VIRTUAL_SITE;
    int element = 0;
    if (standard_residue) {
        if (mb_text_is(letters, "OM") && mb_is_water(residue)) return MB_VIRTUAL_SITE;
        if (mb_text_is(letters, "SE")) element = mb_element_number(letters);
    } else {
        element = ion_of(letters, residue);
        if (!element && has_two_letters(name, letters, wide))
            element = mb_element_number(mb_text_part(letters, 0, 2));
    }
    return element ? element : mb_element_number(mb_text_part(letters, 0, 1));
}

/* ---- Labels with no residues ---- */

/* Whether a label, such as OW or CB, can only be an atom's name. */
static bool is_atom_name(mb_text label) {
    const mb_text letters = letters_of(label);
    const int element = mb_element_number(letters);
    return is_organic(letters) && (!element || element > LAST_ACTINIDE);
}

/* A protein's backbone is N CA C O, which are all symbols. */
static bool has_backbone(const mb_reader *reader, const mb_column *labels) {
    const json_t *nitrogen = json_object_get(labels->names, "N");
    const json_t *alpha = json_object_get(labels->names, "CA");
    for (size_t i = 1; nitrogen && alpha && i < reader->points.count; i++)
        if (labels->values[i - 1] == json_number_value(nitrogen) &&
            labels->values[i] == json_number_value(alpha))
            return true;
    return false;
}

static bool has_atom_names(const mb_reader *reader, const mb_column *labels) {
    const char *label;
    json_t *place;
    json_object_foreach(labels->names, label, place) {
        if (is_atom_name(mb_text_of(label))) return true;
    }
    return has_backbone(reader, labels);
}

/* Types count up from 0 or 1. As atomic numbers they would be hydrogen with helium, or a lot of
 * hydrogen alone. */
static bool has_types(const mb_reader *reader, const mb_column *labels, mb_numbers numbers) {
    uint64_t low = UINT64_MAX, high = 0;
    const char *label;
    json_t *place;
    json_object_foreach(labels->names, label, place) {
        uint64_t number;
        if (!mb_parse_count(mb_text_of(label), &number)) return false;
        low = MB_MIN(low, number);
        high = MB_MAX(high, number);
    }
    if (numbers != MB_NUMBERS_UNKNOWN) return numbers == MB_NUMBERS_TYPES;
    const bool counting = low <= 1 && high - low + 1 == json_object_size(labels->names);
    return high > MB_LAST_ELEMENT || (counting && (high != 1 || reader->points.count > 2));
}

/* A label is an atomic number, or starts with a symbol: "Fe", "FE2", "C_1". */
static int element_of_label(mb_text label, bool names) {
    uint64_t number;
    if (mb_parse_count(label, &number)) return number <= MB_LAST_ELEMENT ? (int)number : 0;
    const bool ion = mb_text_in(label, "NA NA+ SOD CLA POT CAL CES");
    if (names) return mb_element_of_name(label, ion ? label : mb_text_of(""), false, false);
    const int element = mb_element_number(mb_text_part(label, 0, 2));
    return element ? element : mb_element_number(mb_text_part(label, 0, 1));
}

static void make_particles(mb_reader *reader) {
    mb_points *points = &reader->points;
    points->molecule = false;
    if (!reader->columns.has[MB_ROLE_RADIUS]) {
        free(points->radii);
        points->radii = NULL;
    }
    if (!mb_columns_have_color(&reader->columns)) {
        free(points->colors);
        points->colors = NULL;
    }
}

mb_status mb_elements_from_labels(mb_reader *reader, const mb_column *labels,
                                  const mb_column *symbols, mb_numbers numbers) {
    if (!reader->points.count) return MB_OK;
    if (!labels->names || has_types(reader, labels, numbers)) {
        make_particles(reader);
        return MB_OK;
    }
    int *elements = calloc(json_object_size(labels->names), sizeof(int));
    if (!elements) return MB_FAIL_MEMORY(reader->source.error);
    const bool names = has_atom_names(reader, labels);
    const char *label;
    json_t *place;
    json_object_foreach(labels->names, label, place) {
        elements[json_integer_value(place)] = element_of_label(mb_text_of(label), names);
    }
    mb_status status = MB_OK;
    for (size_t i = 0; i < reader->points.count && status == MB_OK; i++) {
        const double value = labels->values[i];
        status = mb_set_element(reader, symbols, i, isnan(value) ? 0 : elements[(size_t)value]);
    }
    free(elements);
    return status;
}
