/* PDBx/mmCIF, in the syntax of CIF 1.1. The atoms are the rows of the first table _atom_site. */
#include "core/numbers.h"
#include "io/read/molecule.h"

#include <stdlib.h>

#define CATEGORY "_atom_site."

enum {
    X,
    Y,
    Z,
    OCCUPANCY,
    BFACTOR,
    SYMBOL,
    NAME,
    RESNAME,
    CHAIN,
    RESIDUE,
    INSERTION,
    LOCATION,
    MODEL,
    FIELDS
};

/* Best first. The authors' chains and numbers are those of PDB files, and of papers. */
static const char *const tags[FIELDS][2] = {[X] = {"Cartn_x"},
                                            [Y] = {"Cartn_y"},
                                            [Z] = {"Cartn_z"},
                                            [OCCUPANCY] = {"occupancy"},
                                            [BFACTOR] = {"B_iso_or_equiv"},
                                            [SYMBOL] = {"type_symbol"},
                                            [NAME] = {"auth_atom_id", "label_atom_id"},
                                            [RESNAME] = {"auth_comp_id", "label_comp_id"},
                                            [CHAIN] = {"auth_asym_id", "label_asym_id"},
                                            [RESIDUE] = {"auth_seq_id", "label_seq_id"},
                                            [INSERTION] = {"pdbx_PDB_ins_code"},
                                            [LOCATION] = {"label_alt_id"},
                                            [MODEL] = {"pdbx_PDB_model_num"}};

typedef struct table {
    bool looped; /* else its one row is pairs of a tag and a value */
    bool has[FIELDS];
    size_t width;
    uint8_t places[MB_MAX_COLUMNS]; /* of each column in a row */
} table;

typedef struct row {
    mb_text values[2 * FIELDS + 1]; /* the best, the second best, and one for all other columns */
    size_t length;                  /* in the source; 0 past the last row */
} row;

/* ---- Tokens ---- */

typedef struct token {
    mb_text text; /* `start` is NULL if there is none */
    bool quoted;
} token;

/* A quote closes only before white space, and a semicolon only at the start of a line. */
static token take_quoted(const char **next, const char *end) {
    const char quote = **next, *first = *next + 1;
    for (const char *at = first; (at = memchr(at, quote, (size_t)(end - at))); at++)
        if (quote == ';' ? at[-1] == '\n' || at[-1] == '\r' : at + 1 == end || mb_is_space(at[1])) {
            *next = at + 1;
            return (token){mb_trim((mb_text){first, (size_t)(at - first)}), true};
        }
    *next = end;
    return (token){{NULL, 0}, true};
}

static inline token take_token(const char **next, const char *end) {
    const char *at = *next;
    for (;;) {
        while (at < end && (uint8_t)*at <= ' ') at++;
        if (at == end || *at != '#') break;
        while (at < end && *at != '\n' && *at != '\r') at++;
    }
    const bool starts_line = at > *next && (at[-1] == '\n' || at[-1] == '\r');
    *next = at;
    if (at == end) return (token){{NULL, 0}, false};
    if (*at == '\'' || *at == '"' || (*at == ';' && starts_line)) return take_quoted(next, end);
    const char *first = at;
    while (at < end && (uint8_t)*at > ' ') at++;
    *next = at;
    return (token){{first, (size_t)(at - first)}, false};
}

static inline bool is_value(token word) {
    if (!word.text.start) return false;
    if (word.quoted) return true;
    const bool keyword = word.text.length >= 5 && word.text.start[4] == '_' &&
                         mb_text_in(mb_text_part(word.text, 0, 4), "loop data stop save");
    return word.text.start[0] != '_' && !keyword;
}

static bool is_atom_tag(token word) {
    return !word.quoted && mb_starts_with(word.text, CATEGORY);
}

/* Fails if the tokens up to `next` may go on past the bytes that were shown. */
static mb_status check_end(mb_source *source, mb_text shown, const char *next, token last) {
    if (next < shown.start + shown.length) return MB_OK;
    if (!source->ended) return mb_source_refuse_line(source);
    return last.quoted && !last.text.start ? MB_BAD_FILE(source, "a quote is never closed") : MB_OK;
}

static mb_status read_token(mb_source *source, token *word) {
    mb_text shown;
    MB_TRY(mb_source_peek(source, MB_MAX_LINE, &shown));
    const char *next = shown.start;
    source->mark = mb_source_offset(source);
    *word = take_token(&next, shown.start + shown.length);
    MB_TRY(check_end(source, shown, next, *word));
    mb_source_take(source, (size_t)(next - shown.start));
    return MB_OK;
}

/* ---- The table's head ---- */

static mb_status add_tag(mb_source *source, table *atoms, mb_text tag) {
    if (atoms->width == MB_MAX_COLUMNS)
        return MB_FAIL_AT(source, MB_ERROR_LIMIT, "more than the limit of %d columns",
                          MB_MAX_COLUMNS);
    int place = 0;
    for (tag = mb_text_from(tag, strlen(CATEGORY)); place < 2 * FIELDS; place++) {
        const char *known = tags[place % FIELDS][place / FIELDS];
        if (known && mb_text_is(tag, known)) break;
    }
    if (place < 2 * FIELDS) atoms->has[place % FIELDS] = true;
    atoms->places[atoms->width++] = (uint8_t)place;
    return MB_OK;
}

static mb_status find_first_tag(mb_source *source, table *atoms, token *word) {
    for (bool fractions = false;;) {
        MB_TRY(read_token(source, word));
        if (is_atom_tag(*word)) return MB_OK;
        atoms->looped = mb_text_is(word->text, "loop_");
        fractions |= mb_text_is(word->text, "_atom_site_fract_x");
        if (word->text.start) continue;
        source->mark = MB_NOWHERE;
        return MB_BAD_FILE(source, fractions
                                       ? "this CIF is a crystal's cell, not mmCIF; convert it "
                                         "to .xyz with ASE or Open Babel"
                                       : "this is no mmCIF structure: it has no _atom_site");
    }
}

static mb_status open_cif(mb_reader *reader) {
    mb_source *source = &reader->source;
    table *atoms = reader->shared = calloc(1, sizeof *atoms);
    if (!atoms) return MB_FAIL_MEMORY(source->error);
    token word;
    MB_TRY(find_first_tag(source, atoms, &word));
    const uint64_t first_tag = source->mark;
    while (is_atom_tag(word)) {
        MB_TRY(add_tag(source, atoms, word.text));
        if (!atoms->looped) MB_TRY(read_token(source, &word));
        MB_TRY(read_token(source, &word));
    }
    if (!atoms->has[X] || !atoms->has[Y] || !atoms->has[Z])
        return MB_BAD_FILE(source, "_atom_site lacks Cartn_x, Cartn_y or Cartn_z");
    return mb_source_seek(source, atoms->looped ? source->mark : first_tag);
}

/* ---- Rows ---- */

/* Splits and marks the next row, and leaves it in the source. */
static mb_status peek_row(mb_source *source, const table *atoms, row *found) {
    mb_text shown;
    MB_TRY(mb_source_peek(source, MB_MAX_LINE, &shown));
    const char *next = shown.start, *end = next + shown.length;
    *found = (row){0};
    token word = {{NULL, 0}, false};
    size_t count = 0;
    for (; count < atoms->width; count++) {
        if (!atoms->looped && !is_atom_tag(take_token(&next, end))) break;
        word = take_token(&next, end);
        if (!is_value(word)) break;
        if (!count)
            source->mark = mb_source_offset(source) + (size_t)(word.text.start - shown.start);
        const bool unknown = !word.quoted && word.text.length == 1 &&
                             (word.text.start[0] == '.' || word.text.start[0] == '?');
        if (!unknown) found->values[atoms->places[count]] = word.text;
    }
    MB_TRY(check_end(source, shown, next, word));
    if (count) found->length = (size_t)(next - shown.start);
    if (!count || count == atoms->width) return MB_OK;
    return MB_BAD_FILE(source, "the last atom has %zu values, but needs %zu; is the file cut off?",
                       count, atoms->width);
}

static mb_text value_of(const row *found, size_t field) {
    const mb_text value = found->values[found->values[field].start ? field : field + FIELDS];
    return value.start ? value : (mb_text){"", 0};
}

static mb_status add_atom(mb_molecule *molecule, const row *found) {
    mb_atom atom = {.name = value_of(found, NAME),
                    .resname = value_of(found, RESNAME),
                    .chain = value_of(found, CHAIN),
                    .symbol = value_of(found, SYMBOL),
                    .residue = value_of(found, RESIDUE),
                    .insertion = value_of(found, INSERTION),
                    .location = value_of(found, LOCATION)};
    for (size_t i = X; i <= BFACTOR; i++) atom.numbers[i] = value_of(found, i);
    return mb_molecule_add(molecule, &atom);
}

/* Passes the rows of one model. `molecule` gets them, unless it is NULL. */
static mb_status pass_model(mb_reader *reader, mb_molecule *molecule, bool *found) {
    char model[MB_NUMBER_SIZE] = "";
    for (uint64_t count = 0;; count++) {
        *found = count > 0;
        MB_TRY(mb_check_count(&reader->source, count));
        row next;
        MB_TRY(peek_row(&reader->source, reader->shared, &next));
        const mb_text number = mb_text_part(value_of(&next, MODEL), 0, sizeof model - 1);
        if (!count) mb_copy_text(model, sizeof model, number);
        if (!next.length || !mb_text_equals(number, mb_text_of(model))) return MB_OK;
        if (molecule) MB_TRY(add_atom(molecule, &next));
        mb_source_take(&reader->source, next.length);
    }
}

static mb_status skip_model(mb_reader *reader, bool *found) {
    return pass_model(reader, NULL, found);
}

static mb_status read_model(mb_reader *reader) {
    mb_molecule molecule;
    MB_TRY(mb_molecule_begin(reader, "x y z occupancy bfactor", &molecule));
    bool found;
    return pass_model(reader, &molecule, &found);
}

const mb_format mb_format_cif = {
    .name = "mmCIF", .read = read_model, .skip = skip_model, .open = open_cif, .close = free};
