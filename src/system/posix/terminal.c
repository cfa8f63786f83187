/* The program's words and terminal. */
#include "system/posix/posix.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int mb_system_start_program(int *argc, char ***argv) {
    (void)argc, (void)argv;
    return 0;
}

void mb_system_keep_terminal(void) {
}

void mb_system_keep_gamepad_library(void) {
}

bool mb_stderr_is_terminal(void) {
    return isatty(STDERR_FILENO);
}

int mb_system_expand(const char *word, int (*take)(void *user, const char *path), void *user) {
    return take(user, word);
}

char *mb_system_quote(const char *word) {
    char *quoted = calloc(4 * strlen(word) + sizeof "''", 1), *end = quoted;
    if (!quoted) return NULL;
    for (*end++ = '\''; *word; *end++ = *word++)
        if (*word == '\'') end = stpcpy(end, "'\\'");
    *end = '\'';
    return quoted;
}
