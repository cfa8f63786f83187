/* Screenshots and scene files. Each takes the first free name in the working folder. */
#ifndef VIEWER_SAVING_H
#define VIEWER_SAVING_H

#include "viewer/overlay.h"
#include "viewer/stage.h"

mb_status save_screenshot(const viewer_stage *stage, viewer_overlay *overlay, mb_error *error);
mb_status save_scene(const viewer_stage *stage, viewer_overlay *overlay, mb_error *error);

#endif
