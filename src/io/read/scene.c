/* Scene files, version 1: their options, around an array of balls. */
#include "io/read/json.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum { MAX_KEYS = 256 };

/* ---- The table ---- */

static mb_status read_table(mb_source *source, mb_scene_options *scene) {
    float *table = malloc(MB_MAX_TABLE * sizeof *table);
    if (!table) return MB_FAIL_MEMORY(source->error);
    scene->table = table;
    bool opened;
    MB_TRY(mb_json_open_array(source, &opened));
    while (opened) {
        bool more;
        MB_TRY(mb_json_next(source, ']', scene->table_count, &more));
        if (!more && scene->table_count) return MB_OK;
        if (!more) break;
        if (scene->table_count == MB_MAX_TABLE)
            return MB_FAIL_AT(source, MB_ERROR_LIMIT,
                              "\"table\" has more than the limit of %d samples", MB_MAX_TABLE);
        double sample;
        mb_text text;
        MB_TRY(mb_json_number(source, &sample, &text));
        if (!text.length || fabs(sample) > FLT_MAX) break;
        table[scene->table_count++] = (float)sample;
    }
    return MB_BAD_FILE(source, "\"table\" must be an array of numbers");
}

/* ---- Groups ---- */

typedef struct group_list {
    mb_source *source;
    mb_group *groups;
    size_t count;
} group_list;

static mb_status read_number(mb_source *source, const char *key, double low, double high,
                             double *value) {
    mb_text text;
    MB_TRY(mb_json_number(source, value, &text));
    if (text.length && *value >= low && *value <= high) return MB_OK;
    return MB_BAD_FILE(source, "\"%s\" must be a number from %g to %g", key, low, high);
}

static mb_status read_group_member(void *user, const char *key) {
    const group_list *list = user;
    mb_group *group = &list->groups[list->count - 1];
    if (!strcmp(key, "color") && !group->color.alpha)
        return mb_json_color(list->source, &group->color);
    if (!strcmp(key, "style") && !*group->style)
        return mb_json_name(list->source, "\"style\" must be a name", group->style);
    if (!strcmp(key, "density") && group->matter.density == 0)
        return read_number(list->source, key, MB_MIN_DENSITY, MB_MAX_DENSITY,
                           &group->matter.density);
    if (!strcmp(key, "expansion") && group->matter.expansion == 0)
        return read_number(list->source, key, 0, MB_MAX_EXPANSION, &group->matter.expansion);
    return MB_BAD_FILE(list->source,
                       "the key \"%s\" is unknown in a group, or comes twice; the known ones are "
                       "color, style, density and expansion",
                       key);
}

static mb_status read_group(void *user, const char *name) {
    group_list *list = user;
    for (size_t i = 0; i < list->count; i++)
        if (!strcmp(name, list->groups[i].name))
            return MB_BAD_FILE(list->source, "the group \"%s\" comes twice", name);
    if (list->count == MB_MAX_GROUPS)
        return MB_FAIL_AT(list->source, MB_ERROR_LIMIT,
                          "\"%s\" is one more than the limit of %d groups", name, MB_MAX_GROUPS);
    mb_group *group = &list->groups[list->count++];
    mb_copy_text(group->name, MB_NAME_SIZE, mb_text_of(name));
    MB_TRY(mb_source_find_line(list->source, &group->line));
    return mb_json_object(list->source, "each of the \"groups\"", read_group_member, list);
}

static mb_status read_groups(mb_source *source, mb_scene_options *scene) {
    group_list list = {source, calloc(MB_MAX_GROUPS, sizeof(mb_group)), 0};
    if (!list.groups) return MB_FAIL_MEMORY(source->error);
    scene->groups = list.groups;
    MB_TRY(mb_json_object(source, "\"groups\"", read_group, &list));
    scene->group_count = list.count;
    return MB_OK;
}

/* ---- Options, as the command line would spell them ---- */

/* An option's key, a NUL, its text and a NUL, in one allocation. */
typedef struct spelling {
    char *bytes;
    size_t length, capacity;
    const char *separator; /* of an array's values */
} spelling;

static mb_status append(mb_source *source, spelling *option, mb_text text) {
    const size_t length = option->length + text.length;
    if (length > MB_MAX_LINE) return mb_source_refuse_line(source);
    if (length >= option->capacity) {
        char *bytes = realloc(option->bytes, 2 * length + 1);
        if (!bytes) return MB_FAIL_MEMORY(source->error);
        option->bytes = bytes;
        option->capacity = 2 * length + 1;
    }
    memcpy(option->bytes + option->length, text.start, text.length);
    option->bytes[option->length = length] = 0;
    return MB_OK;
}

static mb_status refuse_option(mb_source *source, const spelling *option) {
    return MB_BAD_FILE(source,
                       "the key \"%s\" is unknown, or its value is not a number, a string, true, "
                       "false or an array of numbers",
                       option->bytes);
}

/* A number keeps its spelling, since a double cannot hold every seed. */
static mb_status spell_single(mb_source *source, spelling *option) {
    double number;
    mb_text text;
    MB_TRY(mb_json_number(source, &number, &text));
    if (text.length) return append(source, option, text);
    json_t *value;
    MB_TRY(mb_json_literal(source, &value, &text));
    if (json_is_string(value)) text = mb_text_of(json_string_value(value));
    const mb_status status =
        json_is_null(value) ? refuse_option(source, option) : append(source, option, text);
    json_decref(value);
    return status;
}

/* Arrays of arrays are flattened, so that bounds may be written as two corners. */
static mb_status spell(mb_source *source, int depth, spelling *option) {
    char opener;
    MB_TRY(mb_json_peek(source, &opener));
    if (opener == '{') return refuse_option(source, option);
    if (opener != '[') return spell_single(source, option);
    MB_TRY(mb_json_check_depth(source, depth));
    MB_TRY(mb_json_expect(source, '['));
    for (size_t index = 0;; index++) {
        bool more;
        MB_TRY(mb_json_next(source, ']', index, &more));
        if (!more) return MB_OK;
        if (index) MB_TRY(append(source, option, mb_text_of(option->separator)));
        MB_TRY(spell(source, depth + 1, option));
    }
}

static mb_status read_option(mb_source *source, const char *key, mb_scene_options *scene) {
    mb_option *options = realloc((void *)scene->options, (scene->count + 1) * sizeof *options);
    if (!options) return MB_FAIL_MEMORY(source->error);
    scene->options = options;
    uint64_t *lines = realloc((void *)scene->lines, (scene->count + 1) * sizeof *lines);
    if (!lines) return MB_FAIL_MEMORY(source->error);
    scene->lines = lines;
    MB_TRY(mb_source_find_line(source, &lines[scene->count]));
    const size_t key_size = strlen(key) + 1;
    spelling option = {.separator = !strcmp(key, "size") ? "x" : !strcmp(key, "with") ? "\n" : ","};
    mb_status status = append(source, &option, (mb_text){key, key_size});
    if (status == MB_OK) status = spell(source, 1, &option);
    if (status == MB_OK)
        options[scene->count++] = (mb_option){option.bytes, option.bytes + key_size};
    else
        free(option.bytes);
    return status;
}

void mb_scene_options_free(mb_scene_options *scene) {
    for (size_t i = 0; i < scene->count; i++) free((void *)scene->options[i].key);
    free((void *)scene->options);
    free((void *)scene->lines);
    free((void *)scene->table);
    free((void *)scene->groups);
}

/* ---- The file ---- */

static mb_status check_version(mb_source *source) {
    double version;
    mb_text text;
    MB_TRY(mb_json_number(source, &version, &text));
    if (!text.length) return MB_BAD_FILE(source, "\"version\" must be the number 1");
    if (version == 1) return MB_OK;
    return MB_BAD_FILE(source, "the scene's version is %.*s; only version 1 is known",
                       MB_QUOTED(text));
}

static mb_status read_value(mb_reader *reader, const char *key) {
    mb_source *source = &reader->source;
    if (!strcmp(key, "version")) return check_version(source);
    if (!strcmp(key, "balls")) {
        char opener;
        MB_TRY(mb_json_peek(source, &opener));
        if (opener != '[') return MB_BAD_FILE(source, "\"balls\" must be an array");
        return mb_json_read_points(reader);
    }
    /* The options are kept from the first reading, on opening: the caller may hold them. */
    mb_scene_options again = {0};
    mb_scene_options *scene = reader->preloaded ? &reader->scene : &again;
    const mb_status status = !strcmp(key, "table")    ? read_table(source, scene)
                             : !strcmp(key, "groups") ? read_groups(source, scene)
                                                      : read_option(source, key, scene);
    mb_scene_options_free(&again);
    return status;
}

/* `keys` is the set of those seen so far. */
static mb_status read_member(mb_reader *reader, json_t *keys) {
    mb_source *source = &reader->source;
    char key[MB_NAME_SIZE];
    MB_TRY(mb_json_key(source, key));
    if (json_object_get(keys, key)) return MB_BAD_FILE(source, "the key \"%s\" comes twice", key);
    if (json_object_size(keys) == MAX_KEYS)
        return MB_FAIL_AT(source, MB_ERROR_LIMIT, "more than the limit of %d keys", MAX_KEYS);
    if (json_object_set_new_nocheck(keys, key, json_null())) return MB_FAIL_MEMORY(source->error);
    return read_value(reader, key);
}

static mb_status read_members(mb_reader *reader, json_t *keys) {
    mb_source *source = &reader->source;
    MB_TRY(mb_json_expect(source, '{'));
    for (;;) {
        bool more;
        MB_TRY(mb_json_next(source, '}', json_object_size(keys), &more));
        if (!more) break;
        MB_TRY(read_member(reader, keys));
    }
    source->mark = MB_NOWHERE;
    if (!json_object_get(keys, "version"))
        return MB_BAD_FILE(source, "a scene file needs \"version\": 1");
    return json_object_get(keys, "balls") ? MB_OK : mb_json_no_points(reader);
}

static mb_status read_scene(mb_reader *reader) {
    json_t *keys = json_object();
    if (!keys) return MB_FAIL_MEMORY(reader->source.error);
    const mb_status status = read_members(reader, keys);
    json_decref(keys);
    return status;
}

static mb_status read_json(mb_reader *reader) {
    char byte;
    MB_TRY(mb_json_peek(&reader->source, &byte));
    if (byte != '{' && byte != '[')
        return MB_BAD_FILE(&reader->source, "expected a JSON scene or an array of points");
    reader->is_scene = byte == '{';
    MB_TRY(reader->is_scene ? read_scene(reader) : mb_json_read_points(reader));
    MB_TRY(mb_json_peek(&reader->source, &byte));
    return byte ? MB_BAD_FILE(&reader->source, "bad JSON: more follows the end") : MB_OK;
}

const mb_format mb_format_json = {.name = "JSON", .read = read_json};
