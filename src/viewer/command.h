/* The command line that gives what is on screen. */
#ifndef VIEWER_COMMAND_H
#define VIEWER_COMMAND_H

#include "viewer/overlay.h"
#include "viewer/stage.h"

/* Prints it on stdout, for the system's shell. Balls that no options could give again are first
 * saved as a scene file, which it then names. */
mb_status command_print(const viewer_stage *stage, viewer_overlay *overlay, mb_error *error);

#endif
