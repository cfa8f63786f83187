#include "io/read/columns.h"

#include "core/numbers.h"

#include <jansson.h>
#include <stdlib.h>

/* ---- Names ---- */

/* "Pos.x [m]" gives "posx", and "v[0]" gives "v0". */
static void make_key(mb_text name, char key[MB_NAME_SIZE]) {
    size_t length = 0;
    for (size_t i = 0; i < name.length && length < MB_NAME_SIZE - 1; i++) {
        const char letter = name.start[i];
        const bool index = i + 3 == name.length && mb_is_digit(name.start[i + 1]);
        if ((letter == '[' || letter == '(') && length && !index) break;
        if (mb_is_letter(letter) || mb_is_digit(letter) || (unsigned char)letter >= 0x80)
            key[length++] = mb_lower(letter);
    }
    key[length] = 0;
}

void mb_columns_clear(mb_columns *columns) {
    for (size_t i = 0; i < columns->count; i++) {
        free(columns->items[i].values);
        json_decref(columns->items[i].names);
    }
    columns->count = 0;
}

mb_status mb_columns_add(mb_columns *columns, mb_source *source, mb_text name, mb_type type) {
    if (columns->count == MB_MAX_COLUMNS)
        return MB_FAIL_AT(source, MB_ERROR_LIMIT, "more than the limit of %d columns",
                          MB_MAX_COLUMNS);
    if (columns->count == columns->capacity) {
        const size_t capacity = MB_MAX(16, 2 * columns->capacity);
        mb_column *items = realloc(columns->items, capacity * sizeof *items);
        if (!items) return MB_FAIL_MEMORY(source->error);
        columns->items = items;
        columns->capacity = capacity;
    }
    mb_column *column = &columns->items[columns->count++];
    *column = (mb_column){.type = type};
    mb_copy_text(column->name, MB_NAME_SIZE, name);
    make_key(name, column->key);
    return MB_OK;
}

static mb_status add_numbered(mb_columns *columns, mb_source *source, mb_text name,
                              const char *between, size_t number, mb_type type) {
    char numbered[MB_NAME_SIZE + 8];
    (void)snprintf(numbered, sizeof numbered, "%.*s%s%zu", MB_QUOTED(name), between, number);
    return mb_columns_add(columns, source, mb_text_of(numbered), type);
}

mb_status mb_columns_add_array(mb_columns *columns, mb_source *source, mb_text name, mb_type type,
                               uint64_t components) {
    if (components == 1) return mb_columns_add(columns, source, name, type);
    for (size_t i = 0; i < components; i++)
        MB_TRY(add_numbered(columns, source, name, ":", i, type));
    return MB_OK;
}

void mb_columns_mark_color(mb_columns *columns, size_t first) {
    for (size_t i = 0; i < 3; i++)
        (void)snprintf(columns->items[first + i].key, MB_NAME_SIZE, "rgb%zu", i);
}

mb_column *mb_columns_named(const mb_columns *columns, const char *name) {
    for (size_t i = 0; i < columns->count; i++)
        if (!strcmp(columns->items[i].name, name)) return &columns->items[i];
    return NULL;
}

mb_status mb_columns_add_unnamed(mb_columns *columns, mb_source *source, size_t count, size_t dims,
                                 mb_type type) {
    for (size_t i = 0; i < count; i++) {
        if (i >= dims)
            MB_TRY(
                add_numbered(columns, source, mb_text_of("column"), "", columns->count + 1, type));
        else if (dims == 2 || dims == 3)
            MB_TRY(mb_columns_add(columns, source, (mb_text){&"xyz"[i], 1}, type));
        else
            MB_TRY(add_numbered(columns, source, mb_text_of("x"), "", i + 1, type));
    }
    return MB_OK;
}

mb_name_list mb_columns_list(const mb_columns *columns) {
    mb_name_list list = {""};
    size_t length = 0;
    for (size_t i = 0; i < columns->count; i++) {
        if (columns->items[i].hidden) continue;
        const bool full = length + MB_NAME_SIZE + 8 > sizeof list.text;
        length += (size_t)snprintf(list.text + length, sizeof list.text - length, "%s%s",
                                   i ? ", " : "", full ? "..." : columns->items[i].name);
        if (full) break;
    }
    return list;
}

/* ---- The user's names ---- */

mb_status mb_columns_check_option(const char *option, mb_error *error) {
    if (!option) return MB_OK;
    const bool mapping = strchr(option, '=');
    bool good = *option;
    for (mb_text rest = mb_text_of(option); good && mapping && rest.length;) {
        mb_text name = mb_next_item(&rest, ',');
        good = mb_trim(mb_next_item(&name, '=')).length && mb_trim(name).length;
    }
    if (good) return MB_OK;
    return MB_FAIL(error, MB_ERROR_ARGUMENT,
                   "--columns '%s' is neither a list such as x,y,_,radius nor pairs such as "
                   "x=east,y=north",
                   option);
}

bool mb_columns_are_listed(const mb_columns *columns) {
    return columns->wanted.columns && !strchr(columns->wanted.columns, '=');
}

static mb_status apply_list(mb_columns *columns, mb_source *source) {
    size_t count = 0, own = 0;
    while (own < columns->count && !columns->items[own].extra) own++;
    for (mb_text rest = mb_text_of(columns->wanted.columns); rest.length; count++) {
        const mb_text name = mb_trim(mb_next_item(&rest, ','));
        if (count < own) make_key(name, columns->items[count].key);
    }
    if (count == own) return MB_OK;
    return MB_BAD_FILE(source, "--columns names %zu columns, but the file has %zu; _ skips one",
                       count, own);
}

/* The very name comes first, so that "r" and "R" can be told apart. */
static mb_column *find_named(mb_columns *columns, mb_text name) {
    char key[MB_NAME_SIZE];
    make_key(name, key);
    mb_column *alike = NULL;
    for (size_t i = 0; i < columns->count; i++) {
        mb_column *column = &columns->items[i];
        if (column->chosen) continue;
        if (mb_text_equals(mb_text_of(column->name), name)) return column;
        if (!alike && *key && !strcmp(column->key, key)) alike = column;
    }
    return alike;
}

static mb_status apply_pairs(mb_columns *columns, mb_source *source) {
    for (mb_text rest = mb_text_of(columns->wanted.columns); rest.length;) {
        mb_text name = mb_next_item(&rest, ',');
        const mb_text role = mb_trim(mb_next_item(&name, '='));
        mb_column *column = find_named(columns, mb_trim(name));
        if (!column)
            return MB_BAD_FILE(source, "--columns asks for '%.*s', but the columns are %s",
                               MB_QUOTED(name), mb_columns_list(columns).text);
        make_key(role, column->key);
        column->chosen = true;
    }
    return MB_OK;
}

/* ---- Roles ---- */

/* Each role's families of keys, best first. In a pattern, "*" is x, y or z, "#" counts from 0, "+"
 * counts from 1, and "/" separates the keys of the components. */
static const char *const families[MB_ROLE_COUNT] = {
    /* ParaView's own columns come first: an array may well be called X. */
    [MB_ROLE_POSITION] = "points# * x# x+ pos* pos# position* position# positions# point* "
                         "*coord *coordinate *pos *position coord* coordinates# center* centre*",
    /* Some programs write a radius as a vector, to scale ParaView's glyphs by. */
    [MB_ROLE_RADIUS] = "radius radii scalarradius particleradius pscale diameter diameters "
                       "scalardiameter particlediameter radius# radii# diameter# r",
    [MB_ROLE_WEIGHT] = "weight",
    [MB_ROLE_VELOCITY] = "v* vel# vel* velocity# velocity* velocities# velo# *velocity u# v#",
    [MB_ROLE_CHANNEL] = "red/green/blue r/g/b diffusered/diffusegreen/diffuseblue rgb# rgba# "
                        "color# colors# colour# cd# fdc#",
    [MB_ROLE_COLOR] = "color colour",
    [MB_ROLE_BOX] = "box*",
    [MB_ROLE_SCALE] = "scale*",
    [MB_ROLE_ROTATION] = "rotationw/rotationx/rotationy/rotationz qw/qx/qy/qz rotation",
};

/* The component that `key` is in the pattern, or -1. */
static int match(mb_text pattern, mb_text key) {
    size_t wild = 0;
    while (wild < pattern.length && !strchr("*#+", pattern.start[wild])) wild++;
    if (wild == pattern.length) {
        for (int component = 0; pattern.length; component++) {
            if (mb_text_equals(mb_next_item(&pattern, '/'), key)) return component;
        }
        return -1;
    }
    const mb_text after = mb_text_from(pattern, wild + 1);
    if (key.length < pattern.length || memcmp(key.start, pattern.start, wild) != 0 ||
        memcmp(key.start + key.length - after.length, after.start, after.length) != 0)
        return -1;
    const mb_text index = mb_text_part(key, wild, key.length - wild - after.length);
    if (pattern.start[wild] == '*') return mb_text_in(index, "x y z") ? index.start[0] - 'x' : -1;
    uint64_t number;
    if (index.length > 2 || !mb_parse_count(index, &number)) return -1;
    return (int)number - (pattern.start[wild] == '+');
}

bool mb_name_has_role(mb_text name) {
    char key[MB_NAME_SIZE];
    make_key(name, key);
    for (int role = MB_ROLE_POSITION; role < MB_ROLE_BOX; role++)
        for (mb_text rest = mb_text_of(families[role]); rest.length;)
            if (match(mb_next_word(&rest), mb_text_of(key)) >= 0) return true;
    return false;
}

enum { MAX_COMPONENTS = MB_MAX_DIMS + 1 }; /* the one more shows that the limit is passed */

typedef struct family {
    mb_column *members[MAX_COMPONENTS];
    const mb_column *twin; /* a second column for members[twin_component] */
    int twin_component;
    int size; /* up to the last member */
    bool chosen;
} family;

static int rank_of(const mb_column *column) {
    return 2 * column->chosen + !column->of_cells;
}

static family gather(mb_columns *columns, mb_text pattern) {
    family found = {0};
    for (size_t i = 0; i < columns->count; i++) {
        mb_column *column = &columns->items[i];
        const bool open = !column->role && (column->type.kind != 's' || column->chosen);
        const int component = open ? match(pattern, mb_text_of(column->key)) : -1;
        if (component < 0 || component >= MAX_COMPONENTS) continue;
        const mb_column *other = found.members[component];
        if (!other || rank_of(column) > rank_of(other)) {
            found.members[component] = column;
        } else if (rank_of(column) == rank_of(other)) {
            found.twin = column;
            found.twin_component = component;
        }
        found.size = MB_MAX(found.size, component + 1);
        found.chosen |= column->chosen;
    }
    return found;
}

static bool is_usable(const family *found, mb_role role, mb_text pattern) {
    mb_column *const *members = found->members;
    switch (role) {
    case MB_ROLE_POSITION: /* a lone x more likely lacks its y than means one dimension */
        return members[0] && (members[1] || mb_text_is(pattern, "x+"));
    case MB_ROLE_VELOCITY:
        return members[0] || (found->size && mb_text_is(pattern, "v*"));
    case MB_ROLE_CHANNEL:
        return members[0] && members[1] && (members[2] || mb_starts_with(pattern, "red"));
    case MB_ROLE_COLOR: /* a number called "color" is SPH's colour function */
        return members[0] && !members[0]->type.kind;
    case MB_ROLE_BOX:
    case MB_ROLE_SCALE:
    case MB_ROLE_ROTATION:
        return found->size;
    default:
        return members[0];
    }
}

static family choose_family(mb_columns *columns, mb_role role) {
    family best = {0};
    for (mb_text rest = mb_text_of(families[role]); rest.length;) {
        const mb_text pattern = mb_next_word(&rest);
        const family found = gather(columns, pattern);
        if (is_usable(&found, role, pattern) && (!best.size || found.chosen > best.chosen))
            best = found;
        if (best.size && !columns->wanted.columns) break;
    }
    return best;
}

static mb_status check_axes(const mb_columns *columns, mb_source *source, const family *axes) {
    if (!axes->size)
        return MB_BAD_FILE(source,
                           "no columns x and y among %s; name them with --columns, as in "
                           "--columns x=NAME,y=NAME",
                           mb_columns_list(columns).text);
    if (axes->size > MB_MAX_DIMS)
        return MB_FAIL_AT(source, MB_ERROR_LIMIT, "more than the limit of %d dimensions",
                          MB_MAX_DIMS);
    for (int axis = 0; axis < axes->size; axis++)
        if (!axes->members[axis])
            return MB_BAD_FILE(source, "there is a column %s, but none for axis %d",
                               axes->members[axes->size - 1]->name, axis + 1);
    return MB_OK;
}

static mb_encoding encoding_of(const mb_column *column) {
    if (strstr(column->key, "diameter")) return MB_DIAMETER;
    if (!strcmp(column->key, "rotation")) return MB_DEGREES;
    return mb_starts_with(mb_text_of(column->key), "fdc") ? MB_HARMONIC : MB_AS_IS;
}

static bool is_whole_rotation(const family *found) {
    mb_column *const *members = found->members;
    return members[0] &&
           (encoding_of(members[0]) == MB_DEGREES || (members[1] && members[2] && members[3]));
}

static int count_components(const mb_columns *columns, mb_role role) {
    if (role == MB_ROLE_POSITION) return MB_MAX_DIMS;
    if (role == MB_ROLE_ROTATION) return 4;
    if (role == MB_ROLE_VELOCITY) return MB_MIN(columns->dims, 3);
    return role == MB_ROLE_CHANNEL || role == MB_ROLE_BOX || role == MB_ROLE_SCALE ? 3 : 1;
}

static mb_status assign_role(mb_columns *columns, mb_source *source, mb_role role) {
    const family found = choose_family(columns, role);
    if (role == MB_ROLE_POSITION) {
        columns->dims = found.size;
        MB_TRY(check_axes(columns, source, &found));
    }
    if (found.twin && rank_of(found.twin) == rank_of(found.members[found.twin_component]))
        return MB_BAD_FILE(source,
                           "the columns '%s' and '%s' are ambiguous: both mean %s; settle it with "
                           "--columns",
                           found.members[found.twin_component]->name, found.twin->name,
                           found.twin->key);
    if (role == MB_ROLE_CHANNEL && found.size && !found.members[2])
        return MB_BAD_FILE(source, "there are columns red and green, but no blue");
    if (role == MB_ROLE_ROTATION && found.size && !is_whole_rotation(&found))
        return MB_BAD_FILE(source, "%s is part of a quaternion, which needs w, x, y and z",
                           found.members[found.size - 1]->name);
    for (int component = 0; component < count_components(columns, role); component++) {
        mb_column *column = found.members[component];
        if (!column) continue;
        column->role = role;
        column->component = component;
        column->encoding = encoding_of(column);
        columns->has[role] = true;
    }
    return MB_OK;
}

mb_status mb_columns_assign(mb_columns *columns, mb_source *source) {
    columns->dims = 0;
    memset(columns->has, 0, sizeof columns->has);
    if (columns->wanted.columns)
        MB_TRY(mb_columns_are_listed(columns) ? apply_list(columns, source)
                                              : apply_pairs(columns, source));
    /* A column "color" that the user asks to map holds numbers. */
    const bool mapped = columns->wanted.attribute &&
                        mb_text_in(mb_text_of(columns->wanted.attribute), "color colour");
    /* Channels come before the radius: beside g and b, r is red. */
    static const mb_role order[] = {MB_ROLE_POSITION, MB_ROLE_CHANNEL,  MB_ROLE_RADIUS,
                                    MB_ROLE_WEIGHT,   MB_ROLE_VELOCITY, MB_ROLE_COLOR};
    for (size_t i = 0; i < MB_LENGTH(order); i++)
        if (order[i] != MB_ROLE_COLOR || !(columns->has[MB_ROLE_CHANNEL] || mapped))
            MB_TRY(assign_role(columns, source, order[i]));
    if (!columns->takes_shapes) return MB_OK;
    MB_TRY(assign_role(columns, source, MB_ROLE_BOX));
    MB_TRY(assign_role(columns, source, MB_ROLE_SCALE));
    return mb_columns_have_shape(columns) ? assign_role(columns, source, MB_ROLE_ROTATION) : MB_OK;
}

/* ---- Attributes ---- */

static void find_matches(const mb_columns *columns, const char *pattern, mb_column_set *found) {
    const size_t most = strpbrk(pattern, "#*") ? MB_MAX_COMPONENTS : 1;
    for (size_t i = 0; i < columns->count && found->count < most; i++) {
        mb_column *column = &columns->items[i];
        if (found->count && column->of_cells != found->items[0]->of_cells) return;
        char own[MB_NAME_SIZE];
        make_key(mb_text_of(column->name), own);
        if (!column->hidden && (match(mb_text_of(pattern), mb_text_of(own)) >= 0 ||
                                match(mb_text_of(pattern), mb_text_of(column->key)) >= 0))
            found->items[found->count++] = column;
    }
}

mb_column_set mb_columns_find(const mb_columns *columns, mb_text name) {
    char key[MB_NAME_SIZE];
    mb_copy_text(key, sizeof key, name);
    /* The very name comes first: "c_stress[10]" and "c_stress[11]" have one key. */
    mb_column_set found = {{mb_columns_named(columns, key)}, 0};
    found.count = found.items[0] && !found.items[0]->hidden;
    make_key(name, key);
    /* A column, one of CloudCompare's scalar fields, or a vector. */
    static const char *const forms[][2] = {{"", ""}, {"scalar", ""}, {"", "#"}, {"", "*"}};
    for (size_t i = 0; *key && i < MB_LENGTH(forms) && !found.count; i++) {
        char pattern[MB_NAME_SIZE + 16];
        (void)snprintf(pattern, sizeof pattern, "%s%s%s", forms[i][0], key, forms[i][1]);
        find_matches(columns, pattern, &found);
    }
    return found;
}
