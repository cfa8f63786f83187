/* What the program says on stderr: errors, notes and, on a terminal, a progress bar. */
#ifndef PROGRAM_CONSOLE_H
#define PROGRAM_CONSOLE_H

#include "program/basics.h"

#include <metaballs/document.h>

typedef struct app_console {
    bool quiet;
    const char *stage;   /* of the bar; NULL between stages */
    double began, drawn; /* seconds */
    bool on_terminal, has_bar;
} app_console;

/* One line, even with --quiet. */
void console_say(app_console *console, const char *line);

/* One line that is no error. */
MB_PRINTF_LIKE(2) void note(app_console *console, const char *format, ...);

/* Cheap enough to call at every step. Work that lasts gets a bar, which a fraction of 1 removes. */
void console_progress(app_console *console, const char *stage, double fraction);

/* A descriptor whose notes and progress come to the console. */
mb_document_desc console_listen(app_console *console, mb_use use);

#endif
