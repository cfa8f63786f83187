/* Spawned balls. Each shrinks as newer ones follow it, unless the user has sized it, and at last
 * gives its place to one. So they take a small share of the room however long the button is held.
 */
#ifndef VIEWER_FOUNTAIN_H
#define VIEWER_FOUNTAIN_H

#include "viewer/stage.h"

enum { FOUNTAIN_BALLS = 200 };

/* Adds the next `count` balls, at most FOUNTAIN_BALLS. `added` is as in stage_append. */
mb_status fountain_add(viewer_stage *stage, const mb_ball *balls, size_t count, bool *added,
                       mb_error *error);

#endif
