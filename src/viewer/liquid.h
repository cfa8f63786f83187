/* A liquid in the window: its time and walls, and how the pointer stirs, pours and pulls it. */
#ifndef VIEWER_LIQUID_H
#define VIEWER_LIQUID_H

#include "viewer/tool.h"

/* Gives the step for the frame to record, `seconds` after the last. The stage keeps its forces. */
mb_status liquid_advance(viewer_stage *stage, viewer_pointer *pointer, viewer_overlay *overlay,
                         double seconds, mb_motion *step, mb_error *error);

/* Switches between bouncing and flowing. Balls that were not made for a liquid start afresh. */
mb_status liquid_toggle(viewer_stage *stage, mb_error *error);

#endif
