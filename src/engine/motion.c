#include "engine/motion.h"

#include "core/numbers.h"
#include "passes/motion/move.h"

#include <string.h>

static const double most_radius_ratio = 1.1;

static bool is_within(double value, double low, double high) {
    return value >= low && value <= high;
}

static bool is_sound(const double *vector) {
    return fabs(vector[0]) <= MB_MAX_NUMBER && fabs(vector[1]) <= MB_MAX_NUMBER &&
           fabs(vector[2]) <= MB_MAX_NUMBER;
}

static mb_status check_matters(const mb_matter *matters, mb_error *error) {
    for (int group = 0; matters && group < MB_MAX_GROUPS; group++) {
        if (matters[group].density != 0 &&
            !is_within(matters[group].density, MB_MIN_DENSITY, MB_MAX_DENSITY))
            return MB_FAIL(error, MB_ERROR_ARGUMENT, "a density must be from %g to %g, not %g",
                           MB_MIN_DENSITY, MB_MAX_DENSITY, matters[group].density);
        if (!is_within(matters[group].expansion, 0, MB_MAX_EXPANSION))
            return MB_FAIL(error, MB_ERROR_ARGUMENT, "an expansion must be from 0 to %g, not %g",
                           MB_MAX_EXPANSION, matters[group].expansion);
    }
    return MB_OK;
}

static mb_status check_forces(const mb_motion *motion, mb_error *error) {
    if (motion->force_count > MB_MAX_FORCES)
        return MB_FAIL(error, MB_ERROR_LIMIT, "%zu forces are past the limit of %d",
                       motion->force_count, MB_MAX_FORCES);
    if (motion->force_count) MB_REQUIRE(error, motion->forces);
    for (size_t i = 0; i < motion->force_count; i++) {
        const mb_force *force = &motion->forces[i];
        if (!is_sound(force->centre) || !is_sound(force->velocity) ||
            !is_sound((double[]){force->radius, force->pull, force->grip}) || force->radius <= 0 ||
            force->grip < 0)
            return MB_FAIL(error, MB_ERROR_ARGUMENT,
                           "force %zu needs a positive radius, a grip from 0 up, and numbers "
                           "within %g",
                           i, MB_MAX_NUMBER);
    }
    return MB_OK;
}

static uint32_t liquid_count(const mb_scene *scene) {
    return scene->balls.count - (uint32_t)scene->obstacles.numbers.count;
}

/* Balls of radius 0 flow along unseen. */
static mb_status find_radius(mb_scene *scene, mb_error *error) {
    const size_t kinds = scene->ledger.varies ? scene->balls.count : MB_MIN(scene->balls.count, 1);
    double least = INFINITY, most = 0;
    memset(scene->liquid_counts, 0, sizeof scene->liquid_counts);
    for (size_t i = 0; i < kinds; i++) {
        const mb_ball_kind kind = mb_ledger_get(&scene->ledger, i);
        if (kind.is_fixed || kind.radius == 0) continue;
        if (kind.is_shaped)
            return MB_FAIL(error, MB_ERROR_ARGUMENT,
                           "ball %zu has a shape, so in a liquid it must be fixed", i);
        scene->liquid_counts[kind.group]++;
        least = MB_MIN(least, kind.radius);
        most = MB_MAX(most, kind.radius);
    }
    if (most > most_radius_ratio * least)
        return MB_FAIL(error, MB_ERROR_ARGUMENT,
                       "a liquid's balls share one radius, but these have from %g to %g", least,
                       most);
    scene->liquid_radius = most > 0 ? (least + most) / 2 : 0;
    return MB_OK;
}

static mb_status check_room(const mb_scene *scene, const mb_box *bounds, mb_error *error) {
    const double spacing = 2 * scene->liquid_radius, slack = 1 + 1e-5;
    double room = 1;
    int dims = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double width = bounds->high[axis] - bounds->low[axis];
        if (width == 0) continue;
        dims++;
        if (spacing > 0) room *= slack * width < spacing ? 0 : slack * width / spacing;
    }
    if (dims < 2)
        return MB_FAIL(error, MB_ERROR_ARGUMENT, "a liquid needs bounds with room on 2 or 3 axes");
    if (spacing > 0 && liquid_count(scene) > room)
        return MB_FAIL(error, MB_ERROR_ARGUMENT,
                       "the bounds hold %.0f balls of radius %g as a liquid, not %u", floor(room),
                       scene->liquid_radius, liquid_count(scene));
    return MB_OK;
}

static mb_status check_liquid(mb_scene *scene, const mb_motion *motion, mb_error *error) {
    if (!is_within(motion->viscosity, 0, 1) || !is_within(motion->cohesion, 0, 1))
        return MB_FAIL(error, MB_ERROR_ARGUMENT, "the viscosity and cohesion must be from 0 to 1");
    if (!is_within(motion->expected_speed, 0, MB_MAX_NUMBER))
        return MB_FAIL(error, MB_ERROR_ARGUMENT, "the expected speed must be from 0 to %g",
                       MB_MAX_NUMBER);
    if (scene->obstacles.numbers.count > MB_MAX_OBSTACLES)
        return MB_FAIL(error, MB_ERROR_LIMIT, "%zu fixed balls are past a liquid's limit of %d",
                       scene->obstacles.numbers.count, MB_MAX_OBSTACLES);
    MB_TRY(check_matters(motion->matters, error));
    MB_TRY(check_forces(motion, error));
    if (scene->liquid_radius == 0) MB_TRY(find_radius(scene, error));
    return check_room(scene, &motion->bounds, error);
}

mb_status mb_motion_check(mb_scene *scene, const mb_motion *motion, mb_error *error) {
    MB_REQUIRE_UNRESERVED(error, motion);
    MB_TRY(mb_scene_check_own_balls(scene, error));
    if (motion->kind != MB_MOTION_BOUNCE && motion->kind != MB_MOTION_LIQUID)
        return MB_FAIL(error, MB_ERROR_ARGUMENT, "there is no motion of kind %d", motion->kind);
    if (!is_within(motion->seconds, 0, 1e6))
        return MB_FAIL(error, MB_ERROR_ARGUMENT, "a step must last from 0 to a million seconds");
    if (!is_within(motion->bounce, 0, 1))
        return MB_FAIL(error, MB_ERROR_ARGUMENT, "the bounce must be from 0 to 1");
    if (!is_sound(motion->gravity))
        return MB_FAIL(error, MB_ERROR_ARGUMENT, "gravity must be within %g", MB_MAX_NUMBER);
    MB_TRY(mb_check_box(&motion->bounds, error));
    return motion->kind == MB_MOTION_LIQUID ? check_liquid(scene, motion, error) : MB_OK;
}

void mb_motion_record(mb_batch *batch, mb_scene *scene, const mb_motion *motion, uint32_t steps) {
    const mb_buffer *planes = scene->planes.buffers;
    const mb_movers movers = {.places = &planes[MB_PLANE_PLACE],
                              .remainders = &planes[MB_PLANE_REMAINDER],
                              .velocities = &planes[MB_PLANE_VELOCITY],
                              .count = scene->balls.count,
                              .origin = scene->origin,
                              .is_flat = scene->centres.low[2] == scene->centres.high[2]};
    if (motion->kind == MB_MOTION_BOUNCE) {
        mb_move_record(batch, &movers, motion, steps);
        return;
    }
    const mb_flow liquid = {.balls = movers,
                            .looks = &planes[MB_PLANE_LOOK],
                            .capacity = scene->balls.capacity,
                            .radius = scene->liquid_radius,
                            .group_counts = scene->liquid_counts,
                            .obstacles = scene->obstacles.sweeps.items,
                            .obstacle_count = (uint32_t)scene->obstacles.sweeps.count};
    mb_flow_record(batch, &scene->flow_pass, &scene->sort, &liquid, motion);
}
