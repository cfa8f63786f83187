/* Where the picture looks. It is settled once for all frames. */
#ifndef MB_DOCUMENT_FRAMING_H
#define MB_DOCUMENT_FRAMING_H

#include "document/state.h"

/* Whether the view or the camera is known without the shape. */
bool mb_framing_is_fixed(const mb_document *document);

/* Whether it needs the shape all the same: a window steers by its extent. */
bool mb_framing_measures(const mb_document *document);

bool mb_framing_depends_on_walls(const mb_document *document);

/* Reads the frames that decide the view, before there is a scene. It leaves the fullest loaded. */
mb_status mb_framing_survey(mb_document *document, mb_error *error);

/* Then sets `extent` and the view, and fills the scene with frame 0. */
mb_status mb_framing_settle(mb_document *document, mb_error *error);

/* Shows `extent`, as far as no option says otherwise, and checks the picture. */
mb_status mb_framing_apply(mb_document *document, mb_error *error);

#endif
