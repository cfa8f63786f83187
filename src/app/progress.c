#include "app/progress.h"

#include "app/system.h"
#include "core/numbers.h"

#include <stdio.h>

enum { BAR_WIDTH = 24 };
static const double first_delay = 0.5, redraw_delay = 0.1; /* seconds */

app_progress progress_begin(const app_settings *settings, const char *label) {
    return (app_progress){.label = label,
                          .began = seconds_now(),
                          .enabled = !settings->quiet && stderr_is_terminal()};
}

void progress_show(app_progress *progress, double fraction) {
    if (!progress->enabled) return;
    const double now = seconds_now(), spent = now - progress->began;
    if (spent < first_delay || now - progress->drawn < redraw_delay) return;
    progress->drawn = now;
    progress->visible = true;
    fraction = MB_CLAMP(fraction, 0, 1);
    char bar[BAR_WIDTH + 1] = "", left[32] = "";
    for (int i = 0; i < BAR_WIDTH; i++) bar[i] = i < (int)(fraction * BAR_WIDTH) ? '#' : '.';
    if (fraction > 0) {
        const double seconds = ceil(spent / fraction - spent);
        (void)snprintf(left, sizeof left, "  %.0f:%02.0f left", floor(seconds / 60),
                       fmod(seconds, 60));
    }
    (void)fprintf(stderr, "\r%s [%s] %3.0f%%%s\033[K", progress->label, bar, 100 * fraction, left);
}

void progress_end(app_progress *progress) {
    if (progress->visible) (void)fputs("\r\033[K", stderr);
    progress->visible = false;
}
