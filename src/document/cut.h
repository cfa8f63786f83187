/* How the data's axes, 1 to 16 of them, map to the library's x, y and z. */
#ifndef MB_DOCUMENT_CUT_H
#define MB_DOCUMENT_CUT_H

#include "document/settings.h"

/* Whether an option asks for a 3D picture by placing or moving the camera. */
bool mb_wants_camera(const document_settings *settings);

/* Follows --slice, --through and --dims, or else the data's shape. */
mb_status mb_cut_choose(const document_settings *settings, const mb_range *range, bool particles,
                        mb_cut *cut, mb_error *error);

/* Point `index`, which has every attribute, in the library's space. */
mb_ball mb_cut_ball(const mb_cut *cut, const mb_points *points, size_t index);

/* A shape in the library's space. */
mb_shape mb_cut_shape(const mb_cut *cut, const mb_shape *shape);

/* The reverse of mb_cut_ball. The point keeps its place along the axes that the ball does not have.
 */
void mb_cut_store_ball(const mb_cut *cut, const mb_ball *ball, mb_points *points, size_t index);

/* Whether all the balls lie in the plane of a 2D picture. */
bool mb_cut_is_flat(const mb_cut *cut);

#endif
