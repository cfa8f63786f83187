/* Time: the scene moves by the clock, however long a frame takes. */
#ifndef VIEWER_PLAY_H
#define VIEWER_PLAY_H

#include "viewer/tool.h"

/* Whether time changes the picture. */
bool play_runs(const viewer_stage *stage);

/* Shows a frame. Those of an animation or a loop wrap around. */
mb_status play_seek(viewer_stage *stage, double frame, mb_error *error);

/* Brings the scene to the time `now`. `step` is what remains for the frame to record, unless its
 * seconds are 0. */
mb_status play_advance(viewer_stage *stage, viewer_pointer *pointer, viewer_overlay *overlay,
                       double now, mb_motion *step, mb_error *error);

#endif
