/* The numbers that every ray pass of a frame reads: the camera, the lights and the rows. */
#ifndef MB_PASSES_RAYS_FRAME_H
#define MB_PASSES_RAYS_FRAME_H

#include "core/camera.h"
#include "passes/canvas.h"
#include "passes/field/balls.h"
#include "rays/rays.h"

enum {
    MB_LIT_STYLES = 1 << MB_STYLE_GLOSSY | 1 << MB_STYLE_MATTE,
    MB_MIRROR_STYLES = 1 << MB_STYLE_METAL | 1 << MB_STYLE_GLASS
};

/* A bit for each style that a group of these balls has. */
uint32_t mb_ray_styles(const mb_balls *balls, const mb_picture *picture);

/* Else the camera's rays start outside, or on a cap. */
bool mb_ray_eye_may_be_inside(const mb_picture *picture);

vec4 mb_ray_floats(mb_vector v, double scale);

/* A point of the scene, in the tree's units. */
vec4 mb_ray_point(const mb_balls *balls, mb_vector point);

RayFrame mb_ray_frame(const mb_balls *balls, const mb_canvas *canvas);

/* How many pixels the bulk's smallest ball would reach, at the bulk's farthest place. */
double mb_ray_least_pixels(const mb_balls *balls, const RayFrame *frame);

/* How far the surface may move without showing, in the tree's units: a quarter of the nearest pixel
 * of an antialiased picture. Depths and unsmoothed pictures get 0. */
float mb_ray_unseen_shift(const mb_balls *balls, const mb_canvas *canvas, const RayFrame *frame);

#endif
