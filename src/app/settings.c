#include "app/options.h"

#include "app/system.h"
#include "core/error.h"
#include "core/numbers.h"

#include <getopt.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Pairs that settle the same thing. */
static const option_id rivals[][2] = {
    {OPTION_KERNEL, OPTION_LIKE}, {OPTION_COLOR, OPTION_COLOR_BY}, {OPTION_LOOP, OPTION_GRAVITY}};

/* The first on the command line takes away the meaning of the second in a scene file. */
static const option_id overrides[][2] = {{OPTION_SLICE, OPTION_THROUGH},
                                         {OPTION_SLICE, OPTION_VIEW},
                                         {OPTION_DIMS, OPTION_SLICE},
                                         {OPTION_DIMS, OPTION_THROUGH},
                                         {OPTION_CAMERA, OPTION_VIEW}};

void note(const app_settings *settings, const char *format, ...) {
    if (settings->quiet) return;
    mb_error line;
    char text[sizeof line.message];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    mb_describe(&line, MB_OK, "%s", text);
    (void)fprintf(stderr, "metaballs: %s\n", line.message);
}

bool output_has_extension(const app_settings *settings, const char *extension) {
    const char *own = settings->output ? strrchr(settings->output, '.') : NULL;
    return own && strcasecmp(own, extension) == 0;
}

const char *settings_file(const app_settings *settings, origin from) {
    return from == FROM_SETTINGS ? settings->settings_file : settings->inputs[0];
}

mb_status settings_blame(const app_settings *settings, option_id option, mb_error *error) {
    const origin from = settings->origins[option];
    if (error->status != MB_ERROR_ARGUMENT || from == FROM_DEFAULT || from == FROM_COMMAND_LINE)
        return error->status;
    const mb_error cause = *error;
    return MB_FAIL(error, MB_ERROR_FORMAT, "%s: line %" PRIu64 ": %s",
                   settings_file(settings, from), settings->lines[option], cause.message);
}

static mb_status set_option(app_settings *settings, option_id option, const char *text, origin from,
                            mb_error *error) {
    mb_error cause;
    settings->origins[option] = from;
    if (option_parse(option, text, settings, &cause) != MB_OK) {
        mb_describe(error, cause.status, "%s%s", from == FROM_COMMAND_LINE ? "--" : "",
                    cause.message);
        return settings_blame(settings, option, error);
    }
    /* A switch that is off counts as not given. */
    if (option_table[option].kind == VALUE_SWITCH && strcmp(text, "false") == 0)
        settings->origins[option] = FROM_DEFAULT;
    return MB_OK;
}

static mb_status check_together(const app_settings *settings, mb_error *error) {
    for (size_t i = 0; i < MB_LENGTH(rivals); i++) {
        if (!given(settings, rivals[i][0]) || !given(settings, rivals[i][1])) continue;
        mb_describe(error, MB_ERROR_ARGUMENT, "--%s and --%s exclude each other; give only one",
                    option_table[rivals[i][0]].name, option_table[rivals[i][1]].name);
        return settings_blame(settings, rivals[i][0], error);
    }
    const double *up = settings->up.values;
    if (given(settings, OPTION_UP) && up[0] == 0 && up[1] == 0 && up[2] == 0) {
        mb_describe(error, MB_ERROR_ARGUMENT, "--up needs a direction, not 0,0,0");
        return settings_blame(settings, OPTION_UP, error);
    }
    if (settings->spawn_size.values[0] < 0) {
        mb_describe(error, MB_ERROR_ARGUMENT, "--spawn-size cannot be negative");
        return settings_blame(settings, OPTION_SPAWN_SIZE, error);
    }
    return MB_OK;
}

/* getopt_long reports a long option as this plus its row. */
enum { FIRST_CODE = 256 };

static option_id option_of_code(int code) {
    if (code >= FIRST_CODE) return (option_id)(code - FIRST_CODE);
    option_id option = 0;
    while (option < OPTION_COUNT && (!code || option_table[option].letter != code)) option++;
    return option;
}

static mb_status refuse_option(int code, const char *word, mb_error *error) {
    const option_id option = option_of_code(optopt);
    if (option < OPTION_COUNT)
        return MB_FAIL(error, MB_ERROR_ARGUMENT, "--%s %s", option_table[option].name,
                       code == ':' ? "needs a value" : "takes no value");
    if (optopt)
        return MB_FAIL(error, MB_ERROR_ARGUMENT,
                       "unknown option '-%c'; put -- before a file name that starts with -",
                       optopt);
    return MB_FAIL(error, MB_ERROR_ARGUMENT, "unknown option '%s'; see metaballs --help", word);
}

/* Leaves the words that are no options in argv, from index 1 on. */
static mb_status read_options(int argc, char **argv, app_settings *settings, size_t *word_count,
                              mb_error *error) {
    struct option longs[OPTION_COUNT + 1] = {0};
    char shorts[2 * OPTION_COUNT] = "-:";
    for (int i = 0; i < OPTION_COUNT; i++) {
        const option_row *row = &option_table[i];
        longs[i] = (struct option){row->name, row->argument ? required_argument : no_argument, NULL,
                                   FIRST_CODE + i};
        if (row->letter)
            append_text(shorts, sizeof shorts, "%c%s", row->letter, row->argument ? ":" : "");
    }
    for (int code; (code = getopt_long(argc, argv, shorts, longs, NULL)) != -1;) {
        if (code == '?' || code == ':') return refuse_option(code, argv[optind - 1], error);
        if (code == 1)
            argv[++*word_count] = optarg;
        else
            MB_TRY(set_option(settings, option_of_code(code), optarg ? optarg : "true",
                              FROM_COMMAND_LINE, error));
    }
    while (optind < argc) argv[++*word_count] = argv[optind++];
    return MB_OK;
}

static int compare_paths(const void *a, const void *b) {
    return mb_compare_natural(*(const char *const *)a, *(const char *const *)b);
}

void settings_set_inputs(app_settings *settings, char **paths, size_t count) {
    qsort(paths, count, sizeof *paths, compare_paths);
    settings->inputs = (const char *const *)paths;
    settings->input_count = count;
}

/* A first word that names no command is an input of view, unless it is no file and looks like none.
 */
static mb_status read_words(char **words, size_t count, app_settings *settings, mb_error *error) {
    const char *names[COMMAND_COUNT];
    bool named = false;
    for (app_command i = 0; i < COMMAND_COUNT; i++) {
        names[i] = command_table[i].name;
        if (count == 0 || strcmp(words[0], names[i]) != 0) continue;
        settings->command = i;
        named = true;
    }
    if (named) words++, count--;
    if (!named && count > 0 && !strpbrk(words[0], "./") && strcmp(words[0], "-") != 0 &&
        !file_exists(words[0])) {
        char known[128];
        join_names(names, COMMAND_COUNT, known, sizeof known);
        return MB_FAIL(error, MB_ERROR_ARGUMENT, "unknown command '%s'; use %s", words[0], known);
    }
    settings_set_inputs(settings, words, count);
    return MB_OK;
}

mb_status settings_default(app_settings *settings, mb_error *error) {
    *settings = (app_settings){.use = {.purpose = MB_PURPOSE_WINDOW, .span = MB_SPAN_VIDEO}};
    for (option_id i = 0; i < OPTION_COUNT; i++)
        if (option_table[i].initial)
            MB_TRY(option_parse(i, option_table[i].initial, settings, error));
    return MB_OK;
}

mb_status settings_parse(int argc, char **argv, app_settings *settings, mb_error *error) {
    MB_TRY(settings_default(settings, error));
    size_t word_count = 0;
    MB_TRY(read_options(argc, argv, settings, &word_count, error));
    if (settings->help || settings->version) return MB_OK;
    MB_TRY(read_words(argv + 1, word_count, settings, error));
    if (settings->command == COMMAND_VIEW && settings->output)
        return MB_FAIL(error, MB_ERROR_ARGUMENT, "-o needs a command: render, mesh or dump");
    if (settings->command == COMMAND_DEVICES && settings->input_count > 0)
        return MB_FAIL(error, MB_ERROR_ARGUMENT, "devices takes no input");
    return check_together(settings, error);
}

static bool is_overridden(const app_settings *settings, option_id option, origin from) {
    const origin *origins = settings->origins;
    /* It stands for the file's balls, which --settings leaves behind. */
    if (option == OPTION_RANDOM && from == FROM_SETTINGS && settings->input_count > 0) return true;
    for (size_t i = 0; i < MB_LENGTH(rivals); i++)
        for (int side = 0; side < 2; side++)
            if (rivals[i][side] == option && origins[rivals[i][!side]] > from) return true;
    for (size_t i = 0; i < MB_LENGTH(overrides); i++)
        if (overrides[i][1] == option && origins[overrides[i][0]] > from) return true;
    return origins[option] > from;
}

static mb_status add_scene_option(app_settings *settings, mb_option entry, uint64_t line,
                                  origin from, mb_error *error) {
    for (option_id i = 0; i < OPTION_COUNT; i++) {
        if (option_table[i].command_line_only || strcmp(entry.key, option_table[i].name) != 0)
            continue;
        if (is_overridden(settings, i, from)) return MB_OK;
        settings->lines[i] = line;
        return set_option(settings, i, entry.text, from, error);
    }
    return MB_FAIL(error, MB_ERROR_FORMAT, "%s: line %" PRIu64 ": unknown key \"%s\"",
                   settings_file(settings, from), line, entry.key);
}

mb_status settings_add_scene(app_settings *settings, const mb_scene_options *scene, origin from,
                             mb_error *error) {
    for (size_t i = 0; i < scene->count; i++)
        MB_TRY(add_scene_option(settings, scene->options[i], scene->lines[i], from, error));
    if (scene->table_count > 0 && from > settings->table_origin) {
        settings->table_origin = from;
        settings->table_count = scene->table_count;
        memcpy(settings->table, scene->table, scene->table_count * sizeof *scene->table);
    }
    return check_together(settings, error);
}
