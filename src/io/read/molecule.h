/* What the formats of molecules share: elements, second locations, and the atoms' labels. */
#ifndef MB_IO_READ_MOLECULE_H
#define MB_IO_READ_MOLECULE_H

#include "io/read/reader.h"

/* ---- elements.c ---- */

enum { MB_VIRTUAL_SITE = -1, MB_UNKNOWN_ELEMENT = 0, MB_LAST_ELEMENT = 118 };

/* The atomic number of a symbol in any letter case, or 0. */
int mb_element_number(mb_text symbol);

/* Gives a point the radius and colour of an element, unless the file has its own, and its symbol in
 * `column`, which may be NULL. */
mb_status mb_set_element(mb_reader *reader, const mb_column *column, size_t index, int number);

/* ---- atom_names.c ---- */

bool mb_is_water(mb_text residue);

/* Whether it is water, or a building block of proteins or nucleic acids. */
bool mb_is_standard_residue(mb_text residue);

/* The element that an atom's name, such as CA or 1HG2, stands for. `wide` if its place in a PDB
 * record says that the symbol has two letters. */
int mb_element_of_name(mb_text name, mb_text residue, bool standard_residue, bool wide);

/* Gives the points their elements from a kept column of labels: symbols, atomic numbers or atoms'
 * names. Numbers that are only types make them no molecule, unless `numbers` vouches for them. */
typedef enum mb_numbers { MB_NUMBERS_UNKNOWN, MB_NUMBERS_ATOMIC, MB_NUMBERS_TYPES } mb_numbers;
mb_status mb_elements_from_labels(mb_reader *reader, const mb_column *labels,
                                  const mb_column *symbols, mb_numbers numbers);

/* ---- molecule.c ---- */

enum { MB_MAX_ATOM_NUMBERS = 8 };

typedef struct mb_atom {
    mb_text numbers[MB_MAX_ATOM_NUMBERS]; /* for the columns that mb_molecule_begin was given */
    mb_text name, resname, chain, symbol;
    mb_text residue, insertion; /* its number, and the code that tells residues of one apart */
    mb_text location;           /* empty unless it has several */
    bool wide;                  /* as for mb_element_of_name */
} mb_atom;

typedef struct mb_molecule {
    mb_reader *reader;
    size_t number_count;
    char resname[8];                /* of the last atom */
    bool standard;                  /* that is */
    char place[3][12], location[4]; /* the last residue with several locations, and its first */
    bool unaligned;                 /* the names' places have proved to mean nothing */
} mb_molecule;

/* `numbers` names the format's own columns, with spaces between. */
mb_status mb_molecule_begin(mb_reader *reader, const char *numbers, mb_molecule *molecule);

/* Adds the atom, unless it is a residue's second location. */
mb_status mb_molecule_add(mb_molecule *molecule, const mb_atom *atom);

/* Adds a column for the symbols that mb_set_element gives. */
mb_status mb_add_element_column(mb_reader *reader);

#endif
