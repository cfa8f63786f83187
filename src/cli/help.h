/* The program's description of itself, which --help and the manual page share. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "cli/request.h"

typedef struct help_example {
    const char *purpose, *arguments;
} help_example;

extern const char help_summary[], help_inputs[], help_exit_status[];
extern const help_example help_examples[]; /* ends in NULLs */

enum { HELP_TEXT_SIZE = 512 };

/* "-o, --output FILE". */
void help_option_usage(const program_option *option, char text[HELP_TEXT_SIZE]);

/* The option's help, with its choices and its default. */
void help_option_meaning(const program_option *option, char text[HELP_TEXT_SIZE]);

void print_help(void);

#endif
