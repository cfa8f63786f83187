#include "cli/request.h"

#include "system/paths.h"
#include "system/system.h"

#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

const command_row command_table[COMMAND_COUNT] = {
    [COMMAND_VIEW] = {"view", "[INPUT...]", "open a window; the default command"},
    [COMMAND_RENDER] = {"render", "[INPUT...] -o FILE", "write .png .svg .npy .mp4 .webm or .gif"},
    [COMMAND_MESH] = {"mesh", "[INPUT...] -o FILE", "write .ply .obj .stl .glb or .vtu"},
    [COMMAND_SAMPLE] = {"sample", "[INPUT] --at POINTS", "print F at each point, one a line"},
    [COMMAND_DUMP] = {"dump", "[INPUT] [-o FILE]", "print the balls; write .csv or .json"},
    [COMMAND_INFO] = {"info", "INPUT...", "list what a file holds, to select by"},
    [COMMAND_BENCH] = {"bench", "[INPUT]", "time frames and print one JSON object"},
    [COMMAND_DEVICES] = {"devices", "", "list the Vulkan devices"},
};

enum { OUTPUT, AT, QUIET, HELP, VERSION, OWN_OPTIONS };

static const program_option own_options[OWN_OPTIONS] = {
    [OUTPUT] = {{"output", "FILE",
                 "The file to write; its extension picks the format. A name with %d or %04d gets "
                 "one file a frame; %s stands for the input's name.",
                 .section = "General"},
                'o'},
    [AT] = {{"at", "POINTS", .help = "The file of points for sample."}, 0},
    [QUIET] = {{"quiet", .help = "Print no notes and no progress, only errors."}, 'q'},
    [HELP] = {{"help", .help = "Show the commands, options and examples."}, 'h'},
    [VERSION] = {{"version", .help = "Show the version."}, 0},
};

program_option program_option_at(size_t index) {
    if (index < OWN_OPTIONS) return own_options[index];
    return (program_option){.info = mb_option_at(index - OWN_OPTIONS)};
}

/* getopt_long reports a long option as this plus its index. */
enum { FIRST_CODE = 256 };

/* SIZE_MAX for an unknown letter. */
static size_t index_of_code(int code) {
    if (code >= FIRST_CODE) return (size_t)(code - FIRST_CODE);
    for (size_t i = 0; i < OWN_OPTIONS && code; i++)
        if (own_options[i].letter == code) return i;
    return SIZE_MAX;
}

static mb_status refuse_option(const char *word, mb_error *error) {
    const mb_option_info known = program_option_at(index_of_code(optopt)).info;
    if (known.name)
        return FAIL(error, MB_ERROR_ARGUMENT, "--%s %s", known.name,
                    known.argument ? "needs a value" : "takes no value");
    if (optopt)
        return FAIL(error, MB_ERROR_ARGUMENT,
                    "unknown option '-%c'; put -- before a file name that starts with -", optopt);
    return FAIL(error, MB_ERROR_ARGUMENT, "unknown option '%s'; see metaballs --help", word);
}

static mb_status take_option(app_request *request, size_t index, const char *text,
                             mb_error *error) {
    const char *name = program_option_at(index).info.name;
    if (index >= OWN_OPTIONS) request->options[request->option_count++] = (mb_option){name, text};
    if (index <= AT && !*text)
        return FAIL(error, MB_ERROR_ARGUMENT, "--%s takes a file name, not ''", name);
    if (index == OUTPUT) request->output = text;
    if (index == AT) request->at = text;
    request->console->quiet |= index == QUIET;
    request->help |= index == HELP;
    request->version |= index == VERSION;
    return MB_OK;
}

/* NULL when out of memory. */
static struct option *list_options(void) {
    size_t count = 0;
    while (program_option_at(count).info.name) count++;
    struct option *longs = calloc(count + 1, sizeof *longs);
    for (size_t i = 0; longs && i < count; i++) {
        const mb_option_info info = program_option_at(i).info;
        longs[i] = (struct option){info.name, info.argument ? required_argument : no_argument, NULL,
                                   FIRST_CODE + (int)i};
    }
    return longs;
}

/* Leaves the words that are no options in argv, from index 1 on. */
static mb_status read_options(int argc, char **argv, const struct option *longs,
                              app_request *request, mb_error *error) {
    char shorts[3 + 2 * OWN_OPTIONS] = "-:";
    for (const program_option *own = own_options; own < own_options + OWN_OPTIONS; own++)
        if (own->letter)
            append_text(shorts, sizeof shorts, "%c%s", own->letter, own->info.argument ? ":" : "");
    for (int code; (code = getopt_long(argc, argv, shorts, longs, NULL)) != -1;) {
        if (code == '?' || code == ':') return refuse_option(argv[optind - 1], error);
        if (code == 1)
            argv[++request->input_count] = optarg;
        else
            TRY(take_option(request, index_of_code(code), optarg ? optarg : "true", error));
    }
    while (optind < argc) argv[++request->input_count] = argv[optind++];
    request->inputs = (const char *const *)argv + 1;
    return MB_OK;
}

/* A first word that names no command is an input of view, unless it is no file and looks like none.
 */
static mb_status take_command(app_request *request, mb_error *error) {
    if (request->input_count == 0) return MB_OK;
    const char *word = request->inputs[0];
    char known[128] = "";
    for (app_command i = 0; i < COMMAND_COUNT; i++) {
        append_name(known, sizeof known, command_table[i].name, i, COMMAND_COUNT);
        if (strcmp(word, command_table[i].name) != 0) continue;
        request->command = i;
        request->inputs++;
        request->input_count--;
        return MB_OK;
    }
    if (strpbrk(word, ".*?") || mb_file_name(word) != word || strcmp(word, "-") == 0 ||
        mb_system_exists(word))
        return MB_OK;
    return FAIL(error, MB_ERROR_ARGUMENT, "unknown command '%s'; use %s", word, known);
}

static int add_input(void *user, const char *path) {
    app_request *request = user;
    const size_t count = request->input_count, size = strlen(path) + 1;
    if (!(count & (count - 1))) {
        char **inputs = realloc(request->expanded, MAX(2 * count, 1) * sizeof *inputs);
        if (!inputs) return ENOMEM;
        request->expanded = inputs;
    }
    char *copy = malloc(size);
    if (!copy) return ENOMEM;
    request->expanded[request->input_count++] = memcpy(copy, path, size);
    return 0;
}

/* Only inputs are expanded: a * in an option's value means something else. */
static mb_status expand_wildcards(app_request *request, mb_error *error) {
    const char *const *words = request->inputs;
    const size_t count = request->input_count;
    request->input_count = 0;
    for (size_t i = 0; i < count; i++)
        if (mb_system_expand(words[i], add_input, request) != 0) return FAIL_MEMORY(error);
    request->inputs = (const char *const *)request->expanded;
    return MB_OK;
}

mb_status request_parse(int argc, char **argv, app_console *console, app_request *request,
                        mb_error *error) {
    *request =
        (app_request){.options = calloc((size_t)argc + 1, sizeof(mb_option)), .console = console};
    struct option *longs = list_options();
    mb_status status = MB_OK;
    if (!longs || !request->options) status = FAIL_MEMORY(error);
    if (status == MB_OK) status = read_options(argc, argv, longs, request, error);
    free(longs);
    if (status != MB_OK || request->help || request->version) return status;
    TRY(take_command(request, error));
    if (request->command == COMMAND_VIEW && request->output)
        return FAIL(error, MB_ERROR_ARGUMENT, "-o needs a command: render, mesh or dump");
    if (request->command == COMMAND_DEVICES && request->input_count > 0)
        return FAIL(error, MB_ERROR_ARGUMENT, "devices takes no input");
    return expand_wildcards(request, error);
}

void request_free(app_request *request) {
    for (size_t i = 0; request->expanded && i < request->input_count; i++)
        free(request->expanded[i]);
    free(request->expanded);
    free(request->options);
}

const char *request_option(const app_request *request, const char *name) {
    for (size_t i = request->option_count; i-- > 0;)
        if (strcmp(request->options[i].key, name) == 0) return request->options[i].text;
    return NULL;
}

mb_document_desc request_document(const app_request *request, mb_use use) {
    mb_document_desc desc = console_listen(request->console, use);
    desc.paths = request->inputs;
    desc.path_count = request->input_count;
    desc.options = request->options;
    desc.option_count = request->option_count;
    return desc;
}
