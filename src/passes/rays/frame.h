/* The numbers that every ray pass of a frame reads: the camera, the lights and the rows. */
#ifndef MB_PASSES_RAYS_FRAME_H
#define MB_PASSES_RAYS_FRAME_H

#include "passes/canvas.h"
#include "passes/field/balls.h"
#include "rays/rays.h"

RayFrame mb_ray_frame(const mb_balls *balls, const mb_canvas *canvas);

/* How many pixels the bulk's smallest ball would reach, at the bulk's farthest place. */
double mb_ray_least_pixels(const mb_balls *balls, const RayFrame *frame);

#endif
