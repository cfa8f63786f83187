#include "cli/help.h"

#include <stdio.h>
#include <string.h>

enum { PAGE_WIDTH = 80, MEANING_COLUMN = 24 };

const char help_summary[] = "draw, outline and mesh metaballs with Vulkan";

const char help_inputs[] =
    "INPUT is a .csv, .tsv, .txt, .json, .vtk, .ply, .xyz, .pdb or .npy file, or - for a table on "
    "standard input. With no INPUT the scene is generated. Several INPUTs, in natural order, or a "
    "file with frames, are an animation. A .json scene file may hold options under their own "
    "names; the command line overrides them.";

const char help_exit_status[] = "0 done, 1 failed, 2 wrong usage.";

const help_example help_examples[] = {
    {"Play with the demo", ""},
    {"Picture a simulation's particles", "render particles.csv -o fluid.png"},
    {"Make a gooey shape for a drawing program",
     "render --random 9 --seed 4 --style flat -o logo.svg"},
    {"Make a looping background", "render --loop --frames 600 --palette ocean -o loop.mp4"},
    {"Write numbered frames of a million balls",
     "render --random 1000000 --frames 60 -o frame_%04d.png"},
    {"Circle a molecule", "render protein.pdb --turntable -o protein.webm"},
    {"Mesh each frame of a fluid", "mesh fluid_*.vtk --radius 0.025 -o surface_%04d.ply"},
    {NULL, NULL},
};

void help_option_usage(option_id option, char text[HELP_TEXT_SIZE]) {
    const option_row *row = &option_table[option];
    text[0] = '\0';
    if (row->letter) append_text(text, HELP_TEXT_SIZE, "-%c, ", row->letter);
    append_text(text, HELP_TEXT_SIZE, "--%s", row->name);
    if (row->argument) append_text(text, HELP_TEXT_SIZE, " %s", row->argument);
}

void help_option_meaning(option_id option, char text[HELP_TEXT_SIZE]) {
    const option_row *row = &option_table[option];
    text[0] = '\0';
    append_text(text, HELP_TEXT_SIZE, "%s", row->help);
    if (row->choices) {
        char choices[HELP_TEXT_SIZE];
        option_list_choices(option, choices, sizeof choices);
        append_text(text, HELP_TEXT_SIZE, " %s.", choices);
    }
    if (row->initial) append_text(text, HELP_TEXT_SIZE, " Default: %s.", row->initial);
}

/* Goes on from `column`, and breaks lines at spaces. */
static void print_wrapped(const char *text, int column, int indent) {
    for (bool fresh = true; *text; fresh = false) {
        const int length = (int)strcspn(text, " ");
        if (fresh ? indent > 0 && column + 2 > indent : column + 1 + length >= PAGE_WIDTH) {
            putchar('\n');
            column = 0;
            fresh = true;
        }
        column += printf("%*s%.*s", fresh ? indent - column : 1, "", length, text);
        text += length + (text[length] == ' ');
    }
    putchar('\n');
}

void print_help(void) {
    printf("metaballs: %s\n\nUsage: metaballs [COMMAND] [INPUT...] [OPTION...]\n\n", help_summary);
    for (app_command i = 0; i < COMMAND_COUNT; i++)
        printf("  %-7s %-21s %s\n", command_table[i].name, command_table[i].arguments,
               command_table[i].help);
    putchar('\n');
    print_wrapped(help_inputs, 0, 0);
    for (option_id i = 0; i < OPTION_COUNT; i++) {
        char usage[HELP_TEXT_SIZE], meaning[HELP_TEXT_SIZE];
        help_option_usage(i, usage);
        help_option_meaning(i, meaning);
        if (option_table[i].section) printf("\n%s:\n", option_table[i].section);
        print_wrapped(meaning, printf("  %s", usage), MEANING_COLUMN);
    }
    printf("\nExamples:\n");
    for (const help_example *example = help_examples; example->purpose; example++)
        printf("  %s:\n    metaballs%s%s\n", example->purpose, *example->arguments ? " " : "",
               example->arguments);
    printf("\nExit status: %s\n", help_exit_status);
}
