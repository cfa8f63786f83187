/* Where the picture looks. It is settled once for all frames. */
#ifndef APP_FRAMING_H
#define APP_FRAMING_H

#include "app/document.h"

/* A generated 2D scene fills the picture, at one unit a pixel. */
bool framing_fills_picture(const app_document *document);

/* Whether the view or the camera is known without the shape. */
bool framing_is_fixed(const app_document *document);

/* Sets `extent` from the scene, which holds frame 0 or an animation's fullest frame. */
mb_status framing_measure(app_document *document, mb_error *error);

/* Shows `extent`, as far as no option says otherwise, and checks the picture. */
mb_status framing_apply(app_document *document, mb_error *error);

/* Turns the camera about its target and the up axis. */
mb_camera framing_turn(mb_camera camera, double turns);

#endif
