/* Loading one input frame into a document's points, balls and scene. */
#ifndef APP_FRAMES_H
#define APP_FRAMES_H

#include "app/document.h"

/* Makes `balls`, and the scene's, from `points`. */
mb_status frames_cut(app_document *document, mb_error *error);

/* Reads or generates the frame, and takes no steps. */
mb_status frames_load(app_document *document, uint64_t frame, mb_error *error);

/* Gives the scene the first `count` balls. */
mb_status frames_upload(app_document *document, size_t count, mb_error *error);

/* Closes up the bulk's balls at the front of `balls`, for measuring them, and returns their number.
 * frames_restore_strays undoes that. */
size_t frames_drop_strays(app_document *document);
mb_status frames_restore_strays(app_document *document, mb_error *error);

#endif
