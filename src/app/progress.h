/* A progress bar on stderr, for work that lasts, where that is a terminal. */
#ifndef APP_PROGRESS_H
#define APP_PROGRESS_H

#include "app/settings.h"

typedef struct app_progress {
    const char *label;
    double began, drawn; /* seconds */
    bool enabled, visible;
} app_progress;

app_progress progress_begin(const app_settings *settings, const char *label);

/* Cheap enough to call at every step. */
void progress_show(app_progress *progress, double fraction);

/* Clears the bar. Call it before printing anything else; progress_show may follow. */
void progress_end(app_progress *progress);

#endif
