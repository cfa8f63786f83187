#include "engine/scene.h"

#include "core/numbers.h"

/* So many radii from the origin, a float's rounding comes to a ten-thousandth of a radius. */
static const double sharp_radii = 2048;

bool mb_scene_is_shifted(const mb_scene *scene) {
    const double *own = scene->origin, *seen = scene->balls.origin;
    return own[0] != seen[0] || own[1] != seen[1] || own[2] != seen[2];
}

static bool divides_weights(const mb_scene *scene) {
    return scene->balls.falloff.like == MB_LIKE_SPLASHSURF;
}

static mb_box shifted_box(const mb_scene *scene, mb_box box) {
    for (int axis = 0; axis < 3 && mb_scene_is_shifted(scene); axis++) {
        const double shift = scene->balls.origin[axis] - scene->origin[axis];
        /* The box is of floats, and misses their remainders. A flat scene stays flat. */
        const double slack = shift == 0 ? 0 : 0x1p-23 * fmax(-box.low[axis], box.high[axis]);
        box.low[axis] = mb_round_to_float(box.low[axis] - shift - slack);
        box.high[axis] = mb_round_to_float(box.high[axis] - shift + slack);
    }
    return box;
}

bool mb_scene_derives_places(const mb_scene *scene) {
    return scene->balls.traits.hides_balls || scene->balls.traits.has_shapes ||
           (divides_weights(scene) && scene->traits.last_group > 0);
}

const mb_buffer *mb_scene_plane(const mb_scene *scene, mb_plane plane) {
    return scene->host_buffer.handle ? &scene->host_buffer : &scene->planes.buffers[plane];
}

void mb_scene_changed(mb_scene *scene) {
    mb_balls *balls = &scene->balls;
    balls->revision++;
    balls->traits = scene->traits;
    balls->traits.centres = shifted_box(scene, scene->centres);
    balls->traits.bulk = shifted_box(scene, scene->bulk);
    balls->traits.hides_balls = mb_scene_is_shifted(scene) || scene->group != MB_ALL_GROUPS;
    if (mb_is_liquid(balls)) mb_liquid_describe(&balls->traits, &balls->falloff);
    balls->places = mb_scene_derives_places(scene) ? &scene->derived_places
                                                   : mb_scene_plane(scene, MB_PLANE_PLACE);
    balls->shape_rows = mb_scene_derives_places(scene) ? &scene->shape_rows : &balls->table;
    balls->given_looks = mb_scene_plane(scene, MB_PLANE_LOOK);
    balls->looks =
        divides_weights(scene) || mb_is_liquid(balls) ? &scene->derived_looks : balls->given_looks;
}

void mb_scene_shift_origin(mb_scene *scene, const double *origin) {
    const double *next = origin && !scene->host_buffer.handle ? origin : scene->origin;
    bool differs = false;
    for (int axis = 0; axis < 3; axis++) {
        differs |= scene->balls.origin[axis] != next[axis];
        scene->balls.origin[axis] = next[axis];
    }
    if (differs) mb_scene_changed(scene);
}

bool mb_scene_is_sharp_at(const mb_scene *scene, const double *point) {
    bool is_sharp = true;
    for (int axis = 0; axis < 3; axis++)
        is_sharp &= fabs(point[axis] - scene->origin[axis]) <=
                    sharp_radii * scene->balls.traits.min_thickness;
    return is_sharp;
}

bool mb_scene_needs_densities(const mb_scene *scene) {
    return divides_weights(scene) && scene->derived_revision != scene->balls.revision;
}

void mb_scene_select_group(mb_scene *scene, int group) {
    if (group == scene->group) return;
    scene->group = group;
    mb_scene_changed(scene);
}

size_t mb_scene_count(const mb_scene *scene) {
    return scene ? scene->balls.count : 0;
}

mb_status mb_scene_check_own_balls(const mb_scene *scene, mb_error *error) {
    if (!scene->host_buffer.handle) return MB_OK;
    return MB_FAIL(error, MB_ERROR_ARGUMENT,
                   "the scene draws the host's buffer, which only the host can read or change");
}

mb_status mb_scene_reserve(mb_scene *scene, size_t capacity, mb_error *error) {
    MB_REQUIRE(error, scene);
    const uint32_t limit = (uint32_t)MB_MIN(MB_MAX_BALLS, mb_binding_limit(scene->gpu, MB_VEC4));
    if (capacity > limit)
        return MB_FAIL(error, MB_ERROR_LIMIT, "%zu balls are past the limit of %u%s%s", capacity,
                       limit, limit < MB_MAX_BALLS ? ", set by the device's " : "",
                       limit < MB_MAX_BALLS ? mb_binding_limit_name(scene->gpu) : "");
    const uint32_t room = MB_MAX((uint32_t)capacity, 1);
    if (room <= scene->balls.capacity) return MB_OK;
    MB_TRY(mb_ledger_reserve(&scene->ledger, room, error));
    MB_TRY(mb_planes_grow(scene->gpu, &scene->planes, room, error));
    scene->balls.capacity = room;
    mb_scene_changed(scene);
    return MB_OK;
}

mb_status mb_check_box(const mb_box *box, mb_error *error) {
    for (int axis = 0; axis < 3; axis++)
        if (!(box->low[axis] <= box->high[axis] && box->low[axis] >= -MB_MAX_NUMBER &&
              box->high[axis] <= MB_MAX_NUMBER))
            return MB_FAIL(error, MB_ERROR_ARGUMENT,
                           "the bounds on %c must be in order and within %g, not %g to %g",
                           'x' + axis, MB_MAX_NUMBER, box->low[axis], box->high[axis]);
    return MB_OK;
}
