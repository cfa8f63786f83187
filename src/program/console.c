#include "program/console.h"

#include "system/system.h"

#include <stdarg.h>
#include <string.h>

enum { BAR_WIDTH = 24 };
static const double first_delay = 0.5, redraw_delay = 0.1; /* seconds */

static void clear_bar(app_console *console) {
    if (console->has_bar) (void)fputs("\r\033[K", stderr);
    (void)fflush(stderr);
    console->has_bar = false;
}

void console_say(app_console *console, const char *line) {
    char plain[sizeof(mb_error)] = "";
    /* A file's name must not break the line or steer the terminal. */
    for (size_t i = 0; line[i] && i + 1 < sizeof plain; i++)
        plain[i] = (char)((unsigned char)line[i] < ' ' || line[i] == 0x7f ? '?' : line[i]);
    clear_bar(console);
    (void)fprintf(stderr, "metaballs: %s\n", plain);
    (void)fflush(stderr);
}

void note(app_console *console, const char *format, ...) {
    char line[sizeof(mb_error)];
    va_list values;
    va_start(values, format);
    (void)vsnprintf(line, sizeof line, format, values);
    va_end(values);
    if (!console->quiet) console_say(console, line);
}

static void draw_bar(const char *stage, double fraction, double spent) {
    char bar[BAR_WIDTH + 1] = "", left[32] = "";
    for (int i = 0; i < BAR_WIDTH; i++) bar[i] = i < (int)(fraction * BAR_WIDTH) ? '#' : '.';
    if (fraction > 0) {
        const double seconds = ceil(spent / fraction - spent);
        append_text(left, sizeof left, "  %.0f:%02.0f left", floor(seconds / 60),
                    fmod(seconds, 60));
    }
    (void)fprintf(stderr, "\r%s [%s] %3.0f%%%s\033[K", stage, bar, 100 * fraction, left);
    (void)fflush(stderr);
}

void console_progress(app_console *console, const char *stage, double fraction) {
    if (console->quiet) return;
    if (fraction >= 1) {
        console->stage = NULL;
        clear_bar(console);
        return;
    }
    const double now = seconds_now();
    if (!console->stage || strcmp(console->stage, stage) != 0) {
        console->stage = stage;
        console->began = now;
        console->on_terminal = mb_stderr_is_terminal();
    }
    const double spent = now - console->began;
    if (!console->on_terminal || spent < first_delay || now - console->drawn < redraw_delay) return;
    console->drawn = now;
    console->has_bar = true;
    draw_bar(stage, fraction, spent);
}

static void take_note(void *console, const char *line) {
    note(console, "%s", line);
}

static bool take_progress(void *console, const char *stage, double fraction) {
    console_progress(console, stage, fraction);
    return true;
}

mb_document_desc console_listen(app_console *console, mb_use use) {
    return (mb_document_desc){
        .use = use, .note = take_note, .progress = take_progress, .user = console};
}
