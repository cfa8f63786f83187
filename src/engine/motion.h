/* A scene's motion: its checks, and the pass that it takes. */
#ifndef MB_ENGINE_MOTION_H
#define MB_ENGINE_MOTION_H

#include "engine/scene.h"

/* Errors: as mb_scene_step. */
mb_status mb_motion_check(mb_scene *scene, const mb_motion *motion, mb_error *error);

/* Takes `steps` steps of a motion that has been checked; a liquid takes one. */
void mb_motion_record(mb_batch *batch, mb_scene *scene, const mb_motion *motion, uint32_t steps);

#endif
