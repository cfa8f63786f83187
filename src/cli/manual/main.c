/* Runs at build time, and prints the manual page, or the completion of the shell that is named,
 * from the tables that --help uses. */
#include "cli/help.h"
#include "cli/manual/completion.h"

#include <stdio.h>
#include <string.h>

/* One line of text that roff takes literally. */
static void print_line(const char *font, const char *text) {
    printf("\\&%s", font);
    for (; *text; text++) {
        if (*text == '-' || *text == '\\') putchar('\\');
        putchar(*text == '\\' ? 'e' : *text);
    }
    puts(*font ? "\\fR" : "");
}

static void print_entry(const char *term, const char *meaning) {
    puts(".TP");
    print_line("\\fB", term);
    print_line("", meaning);
}

static void print_manual(void) {
    char term[HELP_TEXT_SIZE], meaning[HELP_TEXT_SIZE];
    printf(".TH METABALLS 1 \"\" \"metaballs %s\" \"User Commands\"\n.nh\n.ad l\n", MB_VERSION);
    printf(".SH NAME\nmetaballs \\- %s\n", help_summary);
    puts(".SH SYNOPSIS\n.B metaballs\n[\\fICOMMAND\\fR] [\\fIINPUT\\fR...] [\\fIOPTION\\fR...]");
    puts(".SH DESCRIPTION");
    print_line("", help_inputs);
    puts(".SH COMMANDS");
    for (app_command i = 0; i < COMMAND_COUNT; i++) {
        (void)snprintf(term, sizeof term, "%s %s", command_table[i].name,
                       command_table[i].arguments);
        print_entry(term, command_table[i].help);
    }
    puts(".SH OPTIONS");
    for (size_t i = 0; program_option_at(i).info.name; i++) {
        const program_option option = program_option_at(i);
        if (option.info.section) printf(".SS %s\n", option.info.section);
        help_option_usage(&option, term);
        help_option_meaning(&option, meaning);
        print_entry(term, meaning);
    }
    puts(".SH EXAMPLES");
    for (const help_example *example = help_examples; example->purpose; example++) {
        (void)snprintf(term, sizeof term, "metaballs %s", example->arguments);
        print_entry(term, example->purpose);
    }
    puts(".SH EXIT STATUS");
    print_line("", help_exit_status);
    puts(".SH SEE ALSO\n.BR ffmpeg (1),\nwhich encodes the videos.");
}

int main(int argc, char **argv) {
    if (argc < 2)
        print_manual();
    else if (strcmp(argv[1], "bash") == 0)
        print_bash_completion();
    else if (strcmp(argv[1], "zsh") == 0)
        print_zsh_completion();
    else
        print_fish_completion();
    return fflush(stdout) != 0 || ferror(stdout);
}
