/* The text dumps of LAMMPS and LIGGGHTS, in the styles atom and custom. A frame is a few items,
 * each a line "ITEM: NAME" and its values, of which the last is ATOMS. */
#include "core/numbers.h"
#include "io/read/molecule.h"

#include <inttypes.h>

typedef struct frame {
    uint64_t count;
    bool has_count, has_box;
    double origin[3], edges[3][3];
    mb_text names; /* of the columns; it lasts as the source's text does */
} frame;

/* ---- The items ---- */

static mb_status read_box_rows(mb_source *source, size_t width, double rows[3][4]) {
    for (size_t axis = 0; axis < 3; axis++) {
        mb_text line;
        MB_TRY(mb_source_filled_line(source, &line));
        if (!line.start) return MB_BAD_FILE(source, "the file is cut off within the box");
        for (size_t i = 0; i < width; i++) {
            const mb_text word = mb_next_word(&line);
            if (!mb_parse_double(word.start, word.length, &rows[axis][i]))
                return MB_BAD_FILE(source, "a row of the box needs %zu numbers", width);
        }
    }
    return MB_OK;
}

/* A row is an edge and a coordinate of the origin, or else the bounds on an axis and perhaps a
 * tilt. The bounds are those of the tilted box's corners. */
static mb_status read_box(mb_source *source, mb_text kind, frame *found) {
    const bool general = mb_starts_with(kind, "abc");
    double rows[3][4] = {{0}};
    MB_TRY(read_box_rows(source, general ? 4 : mb_starts_with(kind, "xy") ? 3 : 2, rows));
    found->has_box = true;
    const double xy = rows[0][2], xz = rows[1][2], yz = rows[2][2];
    const double below[3] = {fmin(xy, 0) + fmin(xz, 0), fmin(yz, 0), 0};
    const double spread[3] = {fabs(xy) + fabs(xz), fabs(yz), 0};
    const double tilts[3][3] = {{0}, {xy}, {xz, yz}};
    for (size_t axis = 0; axis < 3; axis++) {
        memcpy(found->edges[axis], general ? rows[axis] : tilts[axis], sizeof found->edges[axis]);
        found->origin[axis] = general ? rows[axis][3] : rows[axis][0] - below[axis];
        if (!general) found->edges[axis][axis] = rows[axis][1] - rows[axis][0] - spread[axis];
    }
    return MB_OK;
}

static mb_status read_count(mb_source *source, frame *found) {
    mb_text line;
    MB_TRY(mb_source_filled_line(source, &line));
    found->has_count = mb_parse_count(line, &found->count);
    if (found->has_count) return mb_check_count(source, found->count);
    return MB_BAD_FILE(source, line.start ? "expected the number of atoms" : "the file is cut off");
}

static mb_status read_item(mb_source *source, mb_text name, frame *found) {
    if (mb_starts_with(name, "NUMBER OF ATOMS")) return read_count(source, found);
    if (mb_starts_with(name, "BOX BOUNDS"))
        return read_box(source, mb_trim(mb_text_from(name, strlen("BOX BOUNDS"))), found);
    if (!mb_starts_with(name, "NUMBER OF")) return MB_OK;
    return MB_BAD_FILE(source,
                       "the dump has '%.*s', not atoms; write it in the style atom or custom",
                       MB_QUOTED(name));
}

/* Stops at the first atom. `names.start` is NULL if no frame is left. */
static mb_status read_items(mb_source *source, frame *found) {
    *found = (frame){0};
    for (bool first = true;; first = false) {
        mb_text line;
        MB_TRY(mb_source_filled_line(source, &line));
        if (!line.start) return first ? MB_OK : MB_BAD_FILE(source, "the file is cut off");
        const bool item = mb_starts_with(line, "ITEM:");
        if (!item && first)
            return MB_BAD_FILE(source, "expected ITEM:, not '%.*s'; is the number of atoms right?",
                               MB_QUOTED(line));
        if (!item) continue;
        line = mb_trim(mb_text_from(line, strlen("ITEM:")));
        if (mb_starts_with(line, "ATOMS")) {
            found->names = mb_trim(mb_text_from(line, strlen("ATOMS")));
            return found->has_count ? MB_OK
                                    : MB_BAD_FILE(source, "no NUMBER OF ATOMS comes before");
        }
        MB_TRY(read_item(source, line, found));
    }
}

static mb_status skip_frame(mb_reader *reader, bool *found) {
    frame head;
    MB_TRY(read_items(&reader->source, &head));
    *found = head.names.start;
    for (uint64_t i = 0; i < head.count; i++) {
        mb_text line;
        MB_TRY(mb_next_atom_line(&reader->source, i, head.count, &line));
        if (line.start[0] == 'I' && mb_starts_with(line, "ITEM:"))
            return MB_BAD_FILE(&reader->source,
                               "the frame has %" PRIu64 " of its %" PRIu64 " atoms", i, head.count);
    }
    return MB_OK;
}

/* ---- The atoms ---- */

/* Coordinates may be scaled to the box (xs), unwrapped (xu), or both (xsu). */
static void choose_coordinates(mb_columns *columns) {
    static const char *const suffixes[] = {"", "s", "u", "su"};
    for (size_t axis = 0; axis < 3; axis++)
        for (size_t i = 0; i < MB_LENGTH(suffixes); i++) {
            char name[4];
            (void)snprintf(name, sizeof name, "%c%s", "xyz"[axis], suffixes[i]);
            mb_column *column = mb_columns_named(columns, name);
            if (!column) continue;
            mb_copy_text(column->key, MB_NAME_SIZE, (mb_text){name, 1});
            break;
        }
}

static mb_status add_columns(mb_reader *reader, mb_text names) {
    if (!names.length) names = mb_text_of("id type xs ys zs"); /* as old versions leave unsaid */
    while (names.length) {
        const mb_text name = mb_next_word(&names);
        const mb_type type = {mb_text_is(name, "element") ? 's' : 0, 0};
        MB_TRY(mb_columns_add(&reader->columns, &reader->source, name, type));
    }
    choose_coordinates(&reader->columns);
    return MB_OK;
}

static mb_status unscale(mb_reader *reader, const frame *head) {
    mb_points *points = &reader->points;
    const size_t dims = MB_MIN((size_t)points->dims, 3);
    bool scaled[3] = {false}, any = false;
    for (size_t i = 0; i < reader->columns.count; i++) {
        const mb_column *column = &reader->columns.items[i];
        if (column->role == MB_ROLE_POSITION && column->component < 3)
            any |= scaled[column->component] =
                mb_text_in(mb_text_of(column->name), "xs ys zs xsu ysu zsu");
    }
    if (any && !head->has_box) return MB_BAD_FILE(&reader->source, "scaled atoms need BOX BOUNDS");
    for (size_t i = 0; any && i < points->count; i++) {
        double *position = points->positions + i * (size_t)points->dims;
        double shares[3] = {0};
        for (size_t k = 0; k < dims; k++) shares[k] = scaled[k] ? position[k] : 0;
        for (size_t axis = 0; axis < dims; axis++) {
            if (!scaled[axis] || isnan(shares[axis])) continue;
            position[axis] = head->origin[axis];
            for (size_t k = 0; k < dims; k++)
                if (!isnan(shares[k])) position[axis] += shares[k] * head->edges[k][axis];
            if (!isfinite(position[axis]))
                return MB_BAD_FILE(&reader->source, "the box is too large");
        }
    }
    return MB_OK;
}

static mb_status read_frame(mb_reader *reader) {
    mb_source *source = &reader->source;
    frame head;
    MB_TRY(read_items(source, &head));
    if (!head.names.start) return MB_BAD_FILE(source, "the file is empty");
    MB_TRY(add_columns(reader, head.names));
    const size_t width = reader->columns.count;
    mb_column *elements = mb_columns_named(&reader->columns, "element");
    if (elements) elements->kept = reader->points.molecule = true;
    reader->points.up = 'z';
    MB_TRY(mb_source_expect(source, head.count, width, "atoms"));
    MB_TRY(mb_collect_begin(reader, head.count));
    for (size_t i = 0; i < head.count; i++) {
        mb_text line;
        MB_TRY(mb_next_atom_line(source, i, head.count, &line));
        MB_TRY(mb_collect_words(reader, width, i, &line));
        if (line.length) return MB_BAD_FILE(source, "the atom has more than %zu values", width);
    }
    MB_TRY(unscale(reader, &head));
    return elements ? mb_elements_from_labels(reader, elements, NULL, MB_NUMBERS_TYPES) : MB_OK;
}

const mb_format mb_format_lammps = {.name = "LAMMPS dump", .read = read_frame, .skip = skip_frame};
