/* The window, as the program sees it. */
#ifndef VIEWER_VIEWER_H
#define VIEWER_VIEWER_H

#include "app/settings.h"

/* Opens a window on what the settings describe, and returns when it is closed. */
mb_status viewer_run(const app_settings *settings, mb_error *error);

#endif
