/* Loading one input frame into a document's points, balls and scene. */
#ifndef MB_DOCUMENT_FRAMES_H
#define MB_DOCUMENT_FRAMES_H

#include "document/state.h"

/* Makes `balls`, and the scene's, from `points`. */
mb_status mb_frames_cut(mb_document *document, mb_error *error);

/* Reads or generates the frame, and takes no steps. */
mb_status mb_frames_load(mb_document *document, uint64_t frame, mb_error *error);

/* Puts the balls that have keys where they are at this time, and cuts them all again. */
mb_status mb_frames_pose(mb_document *document, double time, mb_error *error);

/* The first `count` of `balls`, with their shapes and groups. */
mb_ball_arrays mb_frames_arrays(const mb_document *document, size_t count);

/* Gives the scene the first `count` balls. */
mb_status mb_frames_upload(mb_document *document, size_t count, mb_error *error);

/* Closes up the bulk's balls at the front of `balls`, for measuring them, and returns their number.
 * mb_frames_restore_strays undoes that. */
size_t mb_frames_drop_strays(mb_document *document);
mb_status mb_frames_restore_strays(mb_document *document, mb_error *error);

#endif
