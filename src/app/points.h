/* Points that have every attribute, which is how a document holds them. */
#ifndef APP_POINTS_H
#define APP_POINTS_H

#include <metaballs/files.h>

/* Sets the count and allocates whichever arrays are missing. New points, and new attributes of the
 * old ones, are as if a scene file had left them out. Free them with mb_points_free. */
mb_status points_resize(mb_points *points, size_t count, mb_error *error);

#endif
