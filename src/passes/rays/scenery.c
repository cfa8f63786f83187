#include "passes/rays/scenery.h"

#include "passes/field/tree.h"

static const mb_vector studio_mean_light = {0.45, 0.48, 0.53};

bool mb_ray_shows_sky(const mb_canvas *canvas) {
    return canvas->picture->backdrop == MB_BACKDROP_ENVIRONMENT &&
           canvas->picture->style != MB_STYLE_MASK;
}

/* The studio stays level, and turns with the camera. */
static mb_camera_axes studio_axes(const mb_camera *camera) {
    const mb_vector right = mb_camera_axes_of(camera).right, up = mb_camera_up(camera);
    return (mb_camera_axes){right, up, mb_vector_cross(up, right)};
}

static void set_sky(Scenery *scenery, const mb_canvas *canvas) {
    const mb_device_image *environment = &canvas->images->environment;
    const mb_daylight *daylight = &canvas->images->daylight;
    const mb_camera_axes axes =
        (environment->width ? mb_world_axes : studio_axes)(&canvas->picture->camera);
    scenery->sky_x = mb_ray_floats(axes.right, 1);
    scenery->sky_y = mb_ray_floats(axes.up, 1);
    scenery->sky_z = mb_ray_floats(axes.forward, -1);
    scenery->environment_size = (ivec2){(int)environment->width, (int)environment->height};
    scenery->key = mb_ray_floats(daylight->key, 1);
    for (int i = 0; i < MB_AMBIENT_TERMS; i++)
        scenery->ambient[i] = mb_ray_floats(daylight->ambient[i], 1);
    scenery->mean_light =
        mb_ray_floats(environment->width ? daylight->ambient[0] : studio_mean_light, 1);
}

static void set_lens(Scenery *scenery, const mb_balls *balls, const mb_picture *picture) {
    const mb_camera *camera = &picture->camera;
    const mb_camera_axes axes = mb_camera_axes_of(camera);
    const double slope = mb_camera_slope(camera), pixels = picture->height / (2 * slope);
    scenery->lens = mb_ray_point(balls, mb_vector_of(camera->position));
    scenery->lens_right = mb_ray_floats(axes.right, pixels);
    scenery->lens_down = mb_ray_floats(axes.up, -pixels);
    scenery->lens_ahead = mb_ray_floats(axes.forward, 1);
    scenery->target_distance =
        (float)(mb_camera_shown_height(camera) / (2 * slope) * mb_tree_scale(balls));
}

Scenery mb_ray_scenery(const mb_balls *balls, const mb_canvas *canvas) {
    const mb_picture *picture = canvas->picture;
    const double depth =
        picture->tint_depth > 0 ? picture->tint_depth : mb_camera_tint_depth(&picture->camera);
    Scenery scenery = {.backdrop = mb_canvas_backdrop(canvas),
                       .ior = picture->ior > 0 ? picture->ior : (float)MB_WATER_IOR,
                       .inverse_tint_depth = (float)fmin(1 / (depth * mb_tree_scale(balls)), 1e20)};
    set_sky(&scenery, canvas);
    set_lens(&scenery, balls, picture);
    return scenery;
}
