/* The window, as the program sees it. */
#ifndef VIEWER_VIEWER_H
#define VIEWER_VIEWER_H

#include "program/console.h"

#define VIEWER_USE ((mb_use){.purpose = MB_PURPOSE_WINDOW, .span = MB_SPAN_ENDLESS})

/* Opens a window on a document, and returns when it is closed. */
mb_status viewer_run(const mb_document_desc *desc, app_console *console, mb_error *error);

#endif
