/* The text over the picture: the help, the hint at it, and notices. */
#ifndef VIEWER_OVERLAY_H
#define VIEWER_OVERLAY_H

#include "system/dialect.h"
#include "viewer/presenter.h"

#include <metaballs/legend.h>

typedef struct viewer_overlay {
    bool help;
    char hint[128];
    double hint_left; /* seconds of play */
    char notice[512];
    char fault[512]; /* shows for as long as it is not empty */
    double notice_end;
    bool shows_notice; /* in the last frame */
    bool stale;        /* it differs from the last frame's */
} viewer_overlay;

typedef struct help_line {
    const char *keys, *meaning;
} help_line;

enum { MOST_HELP_LINES = 48 };

typedef struct help_page {
    help_line lines[MOST_HELP_LINES];
    int count;
} help_page;

/* Shows a line in the window's corner for a moment. */
MB_PRINTF_LIKE(2)
void overlay_say(viewer_overlay *overlay, const char *format, ...);

/* A failure that the viewer outlives goes to the window and to stderr. MB_OK does nothing. */
void overlay_report(viewer_overlay *overlay, mb_status status, const mb_error *error);

/* The same for one that shows until MB_OK takes it away. */
void overlay_hold(viewer_overlay *overlay, mb_status status, const mb_error *error);

/* When the overlay next changes by itself, or infinity. */
double overlay_due(const viewer_overlay *overlay);

/* Adds a legend to the frame that has begun. It stays sharp over a preview. */
void overlay_draw_legend(const viewer_presenter *presenter, mb_legend *legend,
                         const mb_picture *picture);

/* Adds the overlay to the frame that has begun. */
void overlay_draw(viewer_overlay *overlay, const viewer_presenter *presenter, const help_page *help,
                  double now);

#endif
