/* What surrounds the shape in a frame, but for the floor. */
#ifndef MB_PASSES_RAYS_SCENERY_H
#define MB_PASSES_RAYS_SCENERY_H

#include "passes/rays/frame.h"

Scenery mb_ray_scenery(const mb_balls *balls, const mb_canvas *canvas);

/* Whether the environment or the studio shows behind the shape. */
bool mb_ray_shows_sky(const mb_canvas *canvas);

#endif
