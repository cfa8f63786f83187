#include "cli/help.h"

#include <stdio.h>
#include <string.h>

enum { PAGE_WIDTH = 80, MEANING_COLUMN = 24 };

const char help_summary[] = "draw, outline and mesh metaballs with Vulkan";

const char help_inputs[] =
    "INPUT is a .csv, .tsv, .txt, .json, .npy, .vtk, .vtu, .vtp, .pvd, .bgeo, LAMMPS, .ply, .xyz, "
    ".pts, .pdb, .pqr, .cif or .gro file, gzipped or not, or - for "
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
    {"Mesh each frame of a fluid", "mesh fluid_*.vtk -o surface_%04d.ply"},
    {NULL, NULL},
};

void help_option_usage(const program_option *option, char text[HELP_TEXT_SIZE]) {
    const mb_option_info *row = &option->info;
    text[0] = '\0';
    if (option->letter) append_text(text, HELP_TEXT_SIZE, "-%c, ", option->letter);
    append_text(text, HELP_TEXT_SIZE, "--%s", row->name);
    if (row->argument) append_text(text, HELP_TEXT_SIZE, " %s", row->argument);
}

void help_option_meaning(const program_option *option, char text[HELP_TEXT_SIZE]) {
    const mb_option_info *row = &option->info;
    text[0] = '\0';
    append_text(text, HELP_TEXT_SIZE, "%s", row->help);
    size_t count = 0;
    while (row->choices && row->choices[count]) count++;
    if (count > 0) append_text(text, HELP_TEXT_SIZE, " ");
    for (size_t i = 0; i < count; i++) append_name(text, HELP_TEXT_SIZE, row->choices[i], i, count);
    if (count > 0) append_text(text, HELP_TEXT_SIZE, ".");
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
    for (size_t i = 0; program_option_at(i).info.name; i++) {
        const program_option option = program_option_at(i);
        char usage[HELP_TEXT_SIZE], meaning[HELP_TEXT_SIZE];
        help_option_usage(&option, usage);
        help_option_meaning(&option, meaning);
        if (option.info.section) printf("\n%s:\n", option.info.section);
        print_wrapped(meaning, printf("  %s", usage), MEANING_COLUMN);
    }
    printf("\nExamples:\n");
    for (const help_example *example = help_examples; example->purpose; example++)
        printf("  %s:\n    metaballs%s%s\n", example->purpose, *example->arguments ? " " : "",
               example->arguments);
    printf("\nExit status: %s\n", help_exit_status);
}
