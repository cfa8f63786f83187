/* The floor's shadows, as a map. Each texel sends one ray to the key light and one straight up, and
 * what they meet is blurred the more, the farther away it is. So there is no noise. */
#include "passes/rays/job.h"
#include "passes/rays/scenery.h"

#include "floor_blur.comp.h"
#include "floor_caustics.comp.h"
#include "floor_layers.comp.h"

enum { LEAST_SIDE = 96, MOST_SIDE = 512, SIDE_STEP = 32 };

/* The width of the blur, over the distance to what casts the shadow. */
static const double key_softness = 0.22, sky_softness = 1.6;
static const double least_key_rise =
    0.35; /* a lower light's shadows would be too long for the map */
static const double studio_key_share = 0.45;
static const double glass_shadow_tint =
    0.7; /* the share of its colour that glass gives its shadow */

/* A square of the floor, in the scene's units. */
typedef struct floor_map {
    mb_camera_axes axes;
    mb_vector to_key, corner;
    double texel;
    int side;
} floor_map;

static mb_vector raised_key(const mb_ray_job *j, mb_vector up) {
    const mb_vector key = {j->frame.light.x, j->frame.light.y, j->frame.light.z};
    return mb_vector_unit(mb_vector_add(key, fmax(least_key_rise - mb_vector_dot(key, up), 0), up));
}

static double stage_height(const mb_floor *floor, const floor_map *map) {
    return fmax(mb_box_span(&floor->stage, map->axes.up).high - floor->height, 0);
}

/* The stage and its shadow, along an axis of the floor. */
static mb_span_along shadow_span(const mb_floor *floor, const floor_map *map, mb_vector axis) {
    const double top = stage_height(floor, map);
    const double cast =
        -top * mb_vector_dot(map->to_key, axis) / mb_vector_dot(map->to_key, map->axes.up);
    const mb_span_along span = mb_box_span(&floor->stage, axis);
    return (mb_span_along){span.low + fmin(cast, 0), span.high + fmax(cast, 0)};
}

static floor_map plan_map(const mb_ray_job *j) {
    const mb_picture *picture = j->canvas->picture;
    floor_map map = {.axes = mb_world_axes(&picture->camera),
                     .side = MB_CLAMP((int)picture->height * 5 / 8 / SIDE_STEP * SIDE_STEP,
                                      LEAST_SIDE, MOST_SIDE)};
    map.to_key = raised_key(j, map.axes.up);
    const mb_span_along x = shadow_span(&picture->floor, &map, map.axes.right);
    const mb_span_along y = shadow_span(&picture->floor, &map, map.axes.forward);
    const double width = fmax(x.high - x.low, y.high - y.low) / (1 - 1.6 * FLOOR_BLUR);
    map.texel = width / map.side;
    map.corner = mb_camera_direction(&map.axes, (x.low + x.high - width) / 2, picture->floor.height,
                                     (y.low + y.high - width) / 2);
    return map;
}

static double key_share(const mb_ray_job *j, mb_vector up) {
    if (!j->scenery.environment_size.x) return studio_key_share;
    const mb_daylight *daylight = &j->canvas->images->daylight;
    const mb_vector grey = {1, 1, 1}, key = {j->frame.light.x, j->frame.light.y, j->frame.light.z};
    const double of_key = mb_vector_dot(daylight->key, grey) * fmax(mb_vector_dot(key, up), 0);
    return of_key / fmax(of_key + mb_vector_dot(mb_daylight_from_above(daylight), grey), 1e-30);
}

/* A parallel camera in the floor. */
static RayFrame map_frame(const mb_ray_job *j, const floor_map *map, mb_vector heading) {
    RayFrame frame = j->frame;
    const double texel = map->texel * frame.scale;
    frame.eye = mb_ray_point(j->balls, map->corner);
    frame.eye_right = mb_ray_floats(map->axes.right, texel);
    frame.eye_down = mb_ray_floats(map->axes.forward, texel);
    frame.corner = mb_ray_floats(heading, 1);
    frame.sky = mb_ray_floats(map->axes.up, 1);
    frame.right = frame.down = (vec4){0};
    frame.pixel_angle = frame.beam_margin = 0;
    frame.pixel_width = (float)texel;
    frame.has_many_colors = frame.first_row = 0;
    frame.size = (ivec2){map->side, map->side};
    frame.rows = frame.pitch = map->side;
    return frame;
}

static void record_layers(mb_ray_job j, const floor_map *map, bool is_sky) {
    j.frame = map_frame(&j, map, is_sky ? map->axes.up : map->to_key);
    const double softness = (is_sky ? sky_softness : key_softness) / j.frame.pixel_width;
    mb_ray_record_frame(&j);
    mb_ray_record_trace(&j, RAYS_FROM_CAMERA);
    mb_batch_dispatch(j.batch, MB_DISPATCH(floor_layers, .STYLES = j.styles, PIXEL_INPUTS(&j),
                                           .layers = &j.pass->floor.layers,
                                           .undersides = &j.pass->floor.blurred,
                                           .push = {map->side, is_sky, (float)softness, 0, 0, 0}));
}

static bool has_glass(const mb_ray_job *j) {
    return j->styles >> MB_STYLE_GLASS & 1;
}

/* The same rays as to the key light, the other way. They start well above the stage. */
static void record_caustics(mb_ray_job j, floor_map map) {
    const double height = stage_height(&j.canvas->picture->floor, &map) + map.texel * map.side;
    const double distance = height / mb_vector_dot(map.to_key, map.axes.up);
    const VkDeviceSize bytes = (VkDeviceSize)map.side * (VkDeviceSize)map.side * 16;
    mb_batch_reserve(j.batch, &j.pass->floor.photons, bytes);
    mb_batch_fill(j.batch, &j.pass->floor.photons, 0, bytes, 0);
    map.corner = mb_vector_add(map.corner, distance, map.to_key);
    j.frame = map_frame(&j, &map, mb_vector_add((mb_vector){0}, -1, map.to_key));
    const FloorPush push = {.side = map.side,
                            .softness = (float)(key_softness / j.frame.pixel_width),
                            .light_distance = (float)(distance * j.frame.scale),
                            .ior = j.scenery.ior};
    mb_ray_record_frame(&j);
    mb_ray_record_trace(&j, RAYS_FROM_CAMERA);
    mb_batch_dispatch(j.batch, MB_DISPATCH(floor_caustics, .STYLES = j.styles, PIXEL_INPUTS(&j),
                                           .undersides = &j.pass->floor.blurred,
                                           .photons = &j.pass->floor.photons, .push = push));
}

static void record_blur(const mb_ray_job *j, const floor_map *map, bool is_last) {
    const mb_buffer *layers = &j->pass->floor.layers, *blurred = &j->pass->floor.blurred;
    const bool takes_photons = has_glass(j) && !is_last;
    const FloorPush push = {.side = map->side, .key_share = (float)key_share(j, map->axes.up)};
    mb_batch_dispatch(
        j->batch,
        MB_DISPATCH(floor_blur, .IS_LAST = is_last, .TAKES_PHOTONS = takes_photons,
                    .photons = takes_photons ? &j->pass->floor.photons : &j->pass->hits,
                    .layers = is_last ? blurred : layers, .blurred = is_last ? layers : blurred,
                    .frame_block = &j->pass->frame, .shadows = &j->pass->floor.shadows,
                    .push = push, .groups = (uint32_t)(map->side * map->side) / GROUP_SIZE));
}

/* Its dot product with (point, 1) is how far along `axis` the point lies from `from`, in `unit`s.
 */
static vec4 measure_along(mb_vector axis, vec4 from, double unit) {
    vec4 plane = mb_ray_floats(axis, 1 / unit);
    plane.w = (float)(-mb_vector_dot(axis, (mb_vector){from.x, from.y, from.z}) / unit);
    return plane;
}

void mb_ray_record_floor(mb_ray_job *j) {
    const floor_map map = plan_map(j);
    const vec4 corner = mb_ray_point(j->balls, map.corner);
    j->scenery.floor = measure_along(map.axes.up, corner, 1);
    j->scenery.floor_x = measure_along(map.axes.right, corner, map.texel * j->frame.scale);
    j->scenery.floor_y = measure_along(map.axes.forward, corner, map.texel * j->frame.scale);
    j->scenery.floor_side = map.side;
    const vec4 tint = j->frame.mean_colors[0];
    if (j->styles == 1 << MB_STYLE_GLASS)
        j->scenery.shadow_color = mb_ray_floats(
            (mb_vector){sqrtf(tint.x), sqrtf(tint.y), sqrtf(tint.z)}, glass_shadow_tint);

    const VkDeviceSize texels = (VkDeviceSize)map.side * (VkDeviceSize)map.side;
    mb_batch_reserve(j->batch, &j->pass->floor.layers, texels * 32);
    mb_batch_reserve(j->batch, &j->pass->floor.blurred, texels * 32);
    mb_batch_reserve(j->batch, &j->pass->floor.shadows, texels * 4);
    mb_batch_stage(j->batch, 0);
    record_layers(*j, &map, false);
    if (has_glass(j)) record_caustics(*j, map);
    record_layers(*j, &map, true);
    record_blur(j, &map, false);
    record_blur(j, &map, true);
    mb_batch_mark(j->batch, "floor");
}
