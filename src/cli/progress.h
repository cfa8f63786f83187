/* A progress bar on stderr, for work that lasts, where that is a terminal. */
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include "app/settings.h"

typedef struct progress {
    const char *label;
    double began, drawn; /* seconds */
    bool enabled, visible;
} progress;

progress progress_begin(const settings *settings, const char *label);

/* Cheap enough to call at every step. */
void progress_show(progress *progress, double fraction);

/* Clears the bar. Call it before printing anything else; progress_show may follow. */
void progress_end(progress *progress);

/* Seconds since some fixed moment. */
double seconds_now(void);

#endif
