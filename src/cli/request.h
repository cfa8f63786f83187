/* The command line. The program has a few options of its own, and hands on all the others. */
#ifndef CLI_REQUEST_H
#define CLI_REQUEST_H

#include "program/console.h"

typedef enum app_command {
    COMMAND_VIEW,
    COMMAND_RENDER,
    COMMAND_MESH,
    COMMAND_SAMPLE,
    COMMAND_DUMP,
    COMMAND_INFO,
    COMMAND_BENCH,
    COMMAND_DEVICES,
    COMMAND_COUNT
} app_command;

typedef struct command_row {
    const char *name, *arguments, *help;
} command_row;

extern const command_row command_table[COMMAND_COUNT];

typedef struct program_option {
    mb_option_info info;
    char letter; /* of the short form */
} program_option;

/* The program's own options, then the library's. Past the last, the name is NULL. */
program_option program_option_at(size_t index);

/* Its strings are those of argv, but for the inputs. */
typedef struct app_request {
    app_command command;
    const char *const *inputs;
    size_t input_count;
    char **expanded;    /* owns the inputs */
    mb_option *options; /* for the document */
    size_t option_count;
    const char *output, *at;
    bool help, version;
    app_console *console;
} app_request;

/* Reads the command line, once a process, and reorders `argv`. Throughout the program,
 * MB_ERROR_ARGUMENT means wrong usage and gives exit status 2. Free the request in any case. */
mb_status request_parse(int argc, char **argv, app_console *console, app_request *request,
                        mb_error *error);

void request_free(app_request *request);

/* The text that was typed for one of the document's options, or NULL. */
const char *request_option(const app_request *request, const char *name);

mb_document_desc request_document(const app_request *request, mb_use use);

#endif
