/* What other jobs need of frames. */
#ifndef MB_ENGINE_RENDER_H
#define MB_ENGINE_RENDER_H

#include "engine/started.h"

/* As mb_render_values for all of a 2D picture, but they pass the threshold just where a point
 * belongs to this group. They are its F, or less where another group comes close. */
mb_status mb_render_group_values(mb_scene *scene, const mb_picture *picture, uint32_t group,
                                 float *values, mb_error *error);

/* Submits a step, if any, and the picture, whose pixels will arrive in `started`. */
mb_status mb_render_submit(mb_scene *scene, const mb_motion *motion, const mb_picture *picture,
                           mb_started_picture *started, mb_error *error);

#endif
