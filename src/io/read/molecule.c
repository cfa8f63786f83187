#include "io/read/molecule.h"

#include "core/numbers.h"

enum { RESIDUE, RESNAME, NAME, CHAIN, ELEMENT };

static mb_status add_extra(mb_reader *reader, const char *name, mb_type type) {
    mb_columns *columns = &reader->columns;
    MB_TRY(mb_columns_add(columns, &reader->source, mb_text_of(name), type));
    columns->items[columns->count - 1].extra = true;
    return MB_OK;
}

mb_status mb_add_element_column(mb_reader *reader) {
    return add_extra(reader, "element", (mb_type){'s', 0});
}

mb_status mb_molecule_begin(mb_reader *reader, const char *numbers, mb_molecule *molecule) {
    *molecule = (mb_molecule){.reader = reader};
    mb_columns *columns = &reader->columns;
    for (mb_text rest = mb_text_of(numbers); rest.length; molecule->number_count++)
        MB_TRY(mb_columns_add(columns, &reader->source, mb_next_word(&rest), (mb_type){'f', 8}));
    MB_TRY(mb_columns_add(columns, &reader->source, mb_text_of("residue"), (mb_type){'i', 8}));
    static const char *const labels[] = {"resname", "name", "chain"};
    for (size_t i = 0; i < MB_LENGTH(labels); i++)
        MB_TRY(add_extra(reader, labels[i], (mb_type){'s', 0}));
    MB_TRY(mb_add_element_column(reader));
    reader->points.molecule = true;
    return mb_collect_begin(reader, 0);
}

/* Returns whether that changed it. */
static bool replace(char *kept, size_t size, mb_text text) {
    if (mb_text_equals(mb_text_of(kept), mb_text_part(text, 0, size - 1))) return false;
    mb_copy_text(kept, size, text);
    return true;
}

/* Of a residue's alternate locations, the first that the file gives is kept. */
static bool is_second_location(mb_molecule *molecule, const mb_atom *atom) {
    if (!atom->location.length) return false;
    const mb_text place[] = {atom->chain, atom->residue, atom->insertion};
    bool moved = !molecule->location[0];
    for (size_t i = 0; i < MB_LENGTH(place); i++)
        moved |= replace(molecule->place[i], sizeof molecule->place[i], place[i]);
    const mb_text location = mb_text_part(atom->location, 0, sizeof molecule->location - 1);
    if (moved) mb_copy_text(molecule->location, sizeof molecule->location, location);
    return !mb_text_equals(mb_text_of(molecule->location), location);
}

static int element_of(mb_molecule *molecule, const mb_atom *atom) {
    const int given = mb_element_number(atom->symbol);
    if (given) return given;
    if (replace(molecule->resname, sizeof molecule->resname, atom->resname))
        molecule->standard = mb_is_standard_residue(atom->resname);
    /* A short name that stands where symbols of two letters do, and starts with none. */
    molecule->unaligned |=
        atom->wide && atom->name.length < 4 && !molecule->unaligned &&
        (atom->name.length < 2 || !mb_element_number(mb_text_part(atom->name, 0, 2)));
    return mb_element_of_name(atom->name, atom->resname, molecule->standard,
                              atom->wide && !molecule->unaligned);
}

mb_status mb_molecule_add(mb_molecule *molecule, const mb_atom *atom) {
    if (is_second_location(molecule, atom)) return MB_OK;
    mb_reader *reader = molecule->reader;
    const size_t index = reader->points.count;
    MB_TRY(mb_collect_append(reader));
    const mb_column *columns = reader->columns.items;
    for (size_t i = 0; i < molecule->number_count; i++)
        MB_TRY(mb_collect_text(reader, columns++, index, atom->numbers[i]));
    const mb_text labels[] = {[RESIDUE] = atom->residue,
                              [RESNAME] = atom->resname,
                              [NAME] = atom->name,
                              [CHAIN] = atom->chain};
    for (size_t i = 0; i < MB_LENGTH(labels); i++)
        MB_TRY(mb_collect_text(reader, &columns[i], index, labels[i]));
    return mb_set_element(reader, &columns[ELEMENT], index, element_of(molecule, atom));
}
