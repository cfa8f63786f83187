/* Screenshots and scene files. Each takes the first free name in the working folder. */
#ifndef VIEWER_SAVING_H
#define VIEWER_SAVING_H

#include "viewer/overlay.h"
#include "viewer/stage.h"

mb_status save_screenshot(const viewer_stage *stage, viewer_overlay *overlay, mb_error *error);
mb_status save_scene(const viewer_stage *stage, viewer_overlay *overlay, mb_error *error);

typedef struct saved_name {
    char text[64];
} saved_name;

/* The name that the next file of this kind is saved under. */
saved_name free_name(const char *extension);

#endif
