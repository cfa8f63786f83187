#include "cli/manual/completion.h"

#include "cli/help.h"

#include <string.h>

static bool takes_file(const mb_option_info *option) {
    return strstr(option->argument, "FILE") || strcmp(option->argument, "POINTS") == 0;
}

static void print_choices(const mb_option_info *option) {
    for (const char *const *choice = option->choices; choice && *choice; choice++)
        printf("%s%s", choice == option->choices ? "" : " ", *choice);
}

static void print_commands(void) {
    for (app_command i = 0; i < COMMAND_COUNT; i++)
        printf("%s%s", i ? " " : "", command_table[i].name);
}

/* The first sentence, to stand between single quotes, with a backslash before each of `special`. */
static void print_summary(const program_option *option, const char *special) {
    char text[HELP_TEXT_SIZE];
    help_option_meaning(option, text);
    for (const char *at = text; *at && !(at[0] == '.' && (!at[1] || (at[1] == ' '))); at++) {
        if (strchr(special, *at)) putchar('\\');
        if (*at == '\'')
            printf("'\\''");
        else
            putchar(*at);
    }
}

/* Bash splits --style=flat into three words. With no answer, it completes file names. */
void print_bash_completion(void) {
    puts("_metaballs() {\n"
         "    local word=$2 option=$3 words\n"
         "    [[ $option != = ]] || option=${COMP_WORDS[COMP_CWORD - 2]}\n"
         "    case $option in");
    for (size_t i = 0; program_option_at(i).info.name; i++) {
        const mb_option_info option = program_option_at(i).info;
        if (!option.argument || takes_file(&option)) continue;
        printf("    --%s) words='", option.name);
        print_choices(&option);
        puts("'; compopt +o default 2>/dev/null ;;");
    }
    printf("    *)\n        if [[ $word == -* ]]; then\n            words='");
    for (size_t i = 0; program_option_at(i).info.name; i++)
        printf("%s--%s", i ? " " : "", program_option_at(i).info.name);
    printf("'\n        elif ((COMP_CWORD == 1)); then\n            words='");
    print_commands();
    puts("'\n"
         "        fi ;;\n"
         "    esac\n"
         "    COMPREPLY=($(compgen -W \"$words\" -- \"$word\"))\n"
         "}\n"
         "complete -o default -F _metaballs metaballs");
}

static void print_zsh_option(const program_option *option, bool letter) {
    const mb_option_info *info = &option->info;
    if (letter)
        printf("    '*-%c%s[", option->letter, info->argument ? "+" : "");
    else
        printf("    '*--%s%s[", info->name, info->argument ? "=" : "");
    print_summary(option, "[]\\");
    putchar(']');
    if (info->argument && info->choices) {
        printf(":%s:(", info->argument);
        print_choices(info);
        putchar(')');
    } else if (info->argument) {
        printf(":%s:%s", info->argument, takes_file(info) ? "_files" : " ");
    }
    puts("' \\");
}

void print_zsh_completion(void) {
    printf("#compdef metaballs\n_arguments -S \\\n");
    for (size_t i = 0; program_option_at(i).info.name; i++) {
        const program_option option = program_option_at(i);
        print_zsh_option(&option, false);
        if (option.letter) print_zsh_option(&option, true);
    }
    printf("    '1: :{_alternative \"commands:command:(");
    print_commands();
    puts(")\" files:input:_files}' \\\n    '*:input:_files'");
}

void print_fish_completion(void) {
    for (app_command i = 0; i < COMMAND_COUNT; i++)
        printf("complete -c metaballs -n __fish_use_subcommand -a %s -d '%s'\n",
               command_table[i].name, command_table[i].help);
    for (size_t i = 0; program_option_at(i).info.name; i++) {
        const program_option option = program_option_at(i);
        printf("complete -c metaballs -l %s", option.info.name);
        if (option.letter) printf(" -s %c", option.letter);
        if (option.info.argument) printf(takes_file(&option.info) ? " -r" : " -x");
        printf(" -a '");
        print_choices(&option.info);
        printf("' -d '");
        print_summary(&option, "\\");
        puts("'");
    }
}
