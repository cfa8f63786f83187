/* The G key: balls fall and come to rest, and then fly again. */
#ifndef VIEWER_GRAVITY_H
#define VIEWER_GRAVITY_H

#include "viewer/stage.h"

bool gravity_pulls(const mb_motion *motion);

/* Unless the user gave a bounce, falling balls lose speed. When gravity ends, every ball gets back
 * the velocity that it began with. */
mb_status gravity_toggle(viewer_stage *stage, mb_error *error);

/* Slows such balls sideways by `seconds` of drag. The floor has no friction, so they would slide.
 */
mb_status gravity_drag(viewer_stage *stage, double seconds, mb_error *error);

#endif
