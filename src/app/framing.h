/* Where the picture looks. It is settled once for all frames. */
#ifndef APP_FRAMING_H
#define APP_FRAMING_H

#include "app/document.h"

/* A generated 2D scene fills the picture, at one unit a pixel. */
bool framing_fills_picture(const app_document *document);

/* Whether the view or the camera is known without the shape. */
bool framing_is_fixed(const app_document *document);

/* Whether it needs the shape all the same: a window steers by its extent. */
bool framing_measures(const app_document *document);

bool framing_depends_on_walls(const app_document *document);

/* Reads the frames that decide the view, before there is a scene. It leaves the fullest loaded. */
mb_status framing_survey(app_document *document, mb_error *error);

/* Then sets `extent` and the view, and fills the scene with frame 0. */
mb_status framing_settle(app_document *document, mb_error *error);

/* Shows `extent`, as far as no option says otherwise, and checks the picture. */
mb_status framing_apply(app_document *document, mb_error *error);

#endif
