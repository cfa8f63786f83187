#include "document/options.h"

#include "core/error.h"
#include "core/numbers.h"
#include "system/paths.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Pairs that settle the same thing. */
static const option_id rivals[][2] = {
    {OPTION_KERNEL, OPTION_LIKE}, {OPTION_COLOR, OPTION_COLOR_BY}, {OPTION_LOOP, OPTION_GRAVITY}};

/* The first, from the caller, takes away the meaning of the second in a scene file. */
static const option_id overrides[][2] = {
    {OPTION_SLICE, OPTION_THROUGH}, {OPTION_SLICE, OPTION_VIEW},  {OPTION_DIMS, OPTION_SLICE},
    {OPTION_DIMS, OPTION_THROUGH},  {OPTION_CAMERA, OPTION_VIEW}, {OPTION_LIKE, OPTION_SURFACE},
    {OPTION_SURFACE, OPTION_LIKE}};

void mb_note(const document_settings *settings, const char *format, ...) {
    if (!settings->send_note) return;
    mb_error line;
    char text[sizeof line.message];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    mb_describe(&line, MB_OK, "%s", text);
    settings->send_note(settings->user, line.message);
}

mb_status mb_tell_progress(const document_settings *settings, const char *stage, uint64_t done,
                           uint64_t count, mb_error *error) {
    if (!settings->send_progress ||
        settings->send_progress(settings->user, stage, (double)done / (double)count))
        return MB_OK;
    return MB_FAIL(error, MB_ERROR_CANCELLED, "cancelled while %s", stage);
}

const char *mb_settings_file(const document_settings *settings, origin from) {
    return from == FROM_SETTINGS ? settings->settings_file : settings->inputs[0];
}

mb_status mb_settings_blame(const document_settings *settings, option_id option, mb_error *error) {
    const origin from = settings->origins[option];
    if (error->status != MB_ERROR_ARGUMENT || from == FROM_DEFAULT || from == FROM_CALLER)
        return error->status;
    const mb_error cause = *error;
    return MB_FAIL(error, MB_ERROR_FORMAT, "%s: line %" PRIu64 ": %s",
                   mb_settings_file(settings, from), settings->lines[option], cause.message);
}

mb_status mb_settings_blame_group(const document_settings *settings, const mb_group *group,
                                  origin from, const mb_error *cause, mb_error *error) {
    return MB_FAIL(error, MB_ERROR_FORMAT, "%s: line %" PRIu64 ": group \"%s\": %s",
                   mb_settings_file(settings, from), group->line, group->name, cause->message);
}

static mb_status set_option(document_settings *settings, option_id option, const char *text,
                            origin from, mb_error *error) {
    mb_error cause;
    settings->origins[option] = from;
    if (mb_option_parse(option, text, settings, &cause) != MB_OK) {
        mb_describe(error, cause.status, "%s%s", from == FROM_CALLER ? "--" : "", cause.message);
        return mb_settings_blame(settings, option, error);
    }
    /* A switch that is off counts as not given. */
    if (mb_option_table[option].kind == VALUE_SWITCH && strcmp(text, "false") == 0)
        settings->origins[option] = FROM_DEFAULT;
    return MB_OK;
}

static mb_status check_together(const document_settings *settings, mb_error *error) {
    for (size_t i = 0; i < MB_LENGTH(rivals); i++) {
        if (!given(settings, rivals[i][0]) || !given(settings, rivals[i][1])) continue;
        mb_describe(error, MB_ERROR_ARGUMENT, "--%s and --%s exclude each other; give only one",
                    mb_option_table[rivals[i][0]].name, mb_option_table[rivals[i][1]].name);
        return mb_settings_blame(settings, rivals[i][0], error);
    }
    const double *up = settings->up.values;
    if (given(settings, OPTION_UP) && up[0] == 0 && up[1] == 0 && up[2] == 0) {
        mb_describe(error, MB_ERROR_ARGUMENT, "--up needs a direction, not 0,0,0");
        return mb_settings_blame(settings, OPTION_UP, error);
    }
    if (settings->spawn_size.values[0] < 0) {
        mb_describe(error, MB_ERROR_ARGUMENT, "--spawn-size cannot be negative");
        return mb_settings_blame(settings, OPTION_SPAWN_SIZE, error);
    }
    return MB_OK;
}

mb_status mb_settings_default(document_settings *settings, mb_error *error) {
    *settings = (document_settings){0};
    for (option_id i = 0; i < OPTION_COUNT; i++)
        if (mb_option_table[i].initial)
            MB_TRY(mb_option_parse(i, mb_option_table[i].initial, settings, error));
    return MB_OK;
}

/* Takes the last of the options, with the earlier ones of its name. */
static mb_status set_repeated(document_settings *settings, option_id option,
                              const mb_option *options, size_t count, mb_error *error) {
    char text[SETTING_TEXT_SIZE + 1] = "";
    for (size_t i = 0; i < count; i++)
        if (mb_option_named(options[i].key) == option)
            mb_append_text(text, sizeof text, "%s%s", *text ? ";" : "", options[i].text);
    return set_option(settings, option, text, FROM_CALLER, error);
}

mb_status mb_settings_add(document_settings *settings, const mb_option *options, size_t count,
                          mb_error *error) {
    if (count > 0) MB_REQUIRE(error, options);
    for (size_t i = 0; i < count; i++) {
        MB_REQUIRE(error, options[i].key);
        MB_REQUIRE(error, options[i].text);
        const option_id option = mb_option_named(options[i].key);
        if (option == OPTION_COUNT)
            return MB_FAIL(error, MB_ERROR_ARGUMENT, "unknown option '%.200s'", options[i].key);
        MB_TRY(set_option(settings, option, options[i].text, FROM_CALLER, error));
        if (mb_option_table[option].repeats)
            MB_TRY(set_repeated(settings, option, options, i + 1, error));
    }
    return check_together(settings, error);
}

static bool is_overridden(const document_settings *settings, option_id option, origin from) {
    const origin *origins = settings->origins;
    /* It stands for the file's balls, which --settings leaves behind. */
    if ((option == OPTION_RANDOM || option == OPTION_PRESET) && from == FROM_SETTINGS &&
        has_input(settings))
        return true;
    for (size_t i = 0; i < MB_LENGTH(rivals); i++)
        for (int side = 0; side < 2; side++)
            if (rivals[i][side] == option && origins[rivals[i][!side]] > from) return true;
    for (size_t i = 0; i < MB_LENGTH(overrides); i++)
        if (overrides[i][1] == option && origins[overrides[i][0]] > from) return true;
    return origins[option] > from;
}

/* A scene file names other files from its own folder. */
static void start_in_folder(const char *scene, char path[SETTING_TEXT_SIZE]) {
    if (mb_is_absolute(path)) return;
    char whole[SETTING_TEXT_SIZE] = "";
    mb_append_text(whole, sizeof whole, "%.*s%s", (int)(mb_file_name(scene) - scene), scene, path);
    memcpy(path, whole, sizeof whole);
}

static mb_status add_scene_option(document_settings *settings, mb_option entry, uint64_t line,
                                  origin from, mb_error *error) {
    const option_id option = mb_option_named(entry.key);
    if (option == OPTION_COUNT || mb_option_table[option].caller_only)
        return MB_FAIL(error, MB_ERROR_FORMAT, "%s: line %" PRIu64 ": unknown key \"%s\"",
                       mb_settings_file(settings, from), line, entry.key);
    if (is_overridden(settings, option, from)) return MB_OK;
    settings->lines[option] = line;
    MB_TRY(set_option(settings, option, entry.text, from, error));
    for (size_t i = 0; option == OPTION_WITH && i < settings->with.count; i++)
        start_in_folder(mb_settings_file(settings, from), settings->with.paths[i]);
    char *image = option == OPTION_BACKGROUND ? settings->background.file : settings->environment;
    if ((option == OPTION_BACKGROUND || option == OPTION_ENVIRONMENT) && *image)
        start_in_folder(mb_settings_file(settings, from), image);
    return MB_OK;
}

static mb_status add_groups(document_settings *settings, const mb_scene_options *scene, origin from,
                            mb_error *error) {
    for (const mb_group *group = scene->groups; group < scene->groups + scene->group_count; group++)
        if (*group->style && mb_option_choose(OPTION_STYLE, group->style) < 0) {
            mb_error cause;
            document_settings unused;
            (void)mb_option_parse(OPTION_STYLE, group->style, &unused, &cause);
            return mb_settings_blame_group(settings, group, from, &cause, error);
        }
    settings->groups_origin = from;
    settings->group_count = scene->group_count;
    memcpy(settings->groups, scene->groups, scene->group_count * sizeof *scene->groups);
    return MB_OK;
}

mb_status mb_settings_add_scene(document_settings *settings, const mb_scene_options *scene,
                                origin from, mb_error *error) {
    for (size_t i = 0; i < scene->count; i++)
        MB_TRY(add_scene_option(settings, scene->options[i], scene->lines[i], from, error));
    if (scene->group_count > 0 && from > settings->groups_origin)
        MB_TRY(add_groups(settings, scene, from, error));
    if (scene->table_count > 0 && from > settings->table_origin) {
        settings->table_origin = from;
        settings->table_count = scene->table_count;
        memcpy(settings->table, scene->table, scene->table_count * sizeof *scene->table);
    }
    return check_together(settings, error);
}
