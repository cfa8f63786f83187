/* What each frame draws. */
#ifndef VIEWER_DRAWING_H
#define VIEWER_DRAWING_H

#include "viewer/state.h"

/* When there is next something to draw, or infinity. */
double drawing_due(const viewer_state *viewer);

/* Whether some of the window is not yet refined. */
bool drawing_is_preview(const viewer_state *viewer);

mb_status drawing_frame(viewer_state *viewer, mb_error *error);

#endif
