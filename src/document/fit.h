/* Brings the default camera as near as shows all of the shape, in every frame and, on a turntable,
 * from every side.
 *
 * The camera's bearing is fixed, and with it the normals of the four planes that bound its view. So
 * all that matters of the shape is how far it goes along each normal. */
#ifndef MB_DOCUMENT_FIT_H
#define MB_DOCUMENT_FIT_H

#include "core/camera.h"

#include <metaballs/document.h>

enum { FIT_ANGLES = 16, FIT_SIDES = 4 };

typedef struct camera_fit {
    size_t angle_count; /* 0 until mb_fit_begin; FIT_ANGLES on a turntable, else 1 */
    double slope;
    mb_vector forward, rightward, upward; /* the last two are the ways that the target may move */
    mb_vector normals[FIT_ANGLES][FIT_SIDES];
    double supports[FIT_ANGLES][FIT_SIDES];
} camera_fit;

/* For the picture's size, up axis and field of view, less `covered` columns at its right. A camera
 * that `looks_in` stands high, to see over a tank's walls. */
void mb_fit_begin(camera_fit *fit, mb_picture picture, uint32_t covered, bool turns, bool looks_in);

/* Adds the first `count` balls, which show at this share of a turn, or all the way round for a
 * negative one. */
mb_status mb_fit_add_balls(camera_fit *fit, const mb_document *document, size_t count, double turn,
                           mb_error *error);

/* Adds all that lies within `margin` of the box. */
void mb_fit_add_box(camera_fit *fit, const mb_box *box, double margin);

/* Places the camera, and unless it `keeps_target` moves its target to the middle of the shape. With
 * nothing added it leaves the camera alone. */
void mb_fit_apply(const camera_fit *fit, bool keeps_target, mb_camera *camera);

#endif
