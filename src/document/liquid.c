#include "document/liquid.h"

#include "core/error.h"
#include "core/numbers.h"
#include "document/points.h"

/* A jet brings the liquid up to speed in this share of its radius. */
static const double jet_run_up = 0.2;
/* The most of the default bounds that a liquid fills, where its balls overlap. */
static const double fullest = 0.9;

static double length_of(double x, double y, double z) {
    return hypot(hypot(x, y), z);
}

double mb_liquid_radius(const mb_points *points) {
    double sum = 0, count = 0;
    for (size_t i = 0; i < points->count; i++) {
        if (mb_point_is_fixed(points, i) || points->radii[i] == 0) continue;
        sum += points->radii[i];
        count++;
    }
    return count > 0 ? sum / count : 0;
}

/* A few strays are not worth stiffening all of the liquid for. */
static double starting_speed(const mb_points *points) {
    double fastest = 0, sum = 0;
    for (size_t i = 0; i < points->count; i++) {
        const float *velocity = &points->velocities[3 * i];
        const double speed = length_of(velocity[0], velocity[1], velocity[2]);
        fastest = fmax(fastest, speed);
        sum += speed;
    }
    return points->count ? fmin(fastest, 5 * sum / (double)points->count) : 0;
}

static double keyed_speed(const mb_points *points) {
    double fastest = 0;
    for (size_t i = 1; i < points->key_count; i++) {
        const mb_key *key = &points->keys[i], *last = key - 1;
        if (key->property != MB_PROPERTY_POSITION || last->property != key->property ||
            last->point != key->point)
            continue;
        double distance = 0;
        for (int axis = 0; axis < points->dims; axis++)
            distance = hypot(distance, key->values[axis] - last->values[axis]);
        fastest = fmax(fastest, distance / (key->time - last->time));
    }
    return fastest;
}

/* Returns the fastest one's speed. */
static double set_grips(mb_force *jets, size_t count) {
    double fastest = 0;
    for (mb_force *jet = jets; jet < jets + count; jet++) {
        const double speed = length_of(jet->velocity[0], jet->velocity[1], jet->velocity[2]);
        jet->grip = fmin(speed / (jet_run_up * jet->radius), MB_MAX_NUMBER);
        fastest = fmax(fastest, speed);
    }
    return fastest;
}

/* A box around overlapping balls cannot hold them as a liquid. */
static void widen_to_hold(mb_box *bounds, const mb_points *points) {
    const double spacing = 2 * mb_liquid_radius(points);
    double filled = 0, dims = 0;
    for (size_t i = 0; i < points->count; i++) filled += !mb_point_is_fixed(points, i);
    for (int axis = 0; axis < 3; axis++) {
        if (bounds->low[axis] == bounds->high[axis]) continue;
        filled *= spacing / (bounds->high[axis] - bounds->low[axis]);
        dims++;
    }
    for (int axis = 0; axis < 3 && filled > 1 + 1e-6; axis++) {
        const double more =
            (pow(filled / fullest, 1 / dims) - 1) * (bounds->high[axis] - bounds->low[axis]);
        bounds->low[axis] -= more / 2;
        bounds->high[axis] += more / 2;
    }
}

static mb_status refuse(const document_settings *settings, const char *why, mb_error *error) {
    mb_describe(error, MB_ERROR_ARGUMENT, "--motion liquid %s", why);
    return mb_settings_blame(settings, OPTION_MOTION, error);
}

mb_status mb_liquid_resolve(mb_document *document, mb_error *error) {
    mb_document_state *own = document->own;
    const document_settings *settings = &own->settings;
    const mb_points *points = &document->points;
    mb_motion *motion = &document->motion;
    if (!moves_as_liquid(settings) || document->frame_count > 1) return MB_OK;
    if (points->dims != 2 && points->dims != 3)
        return refuse(settings, "needs balls in two or three dimensions", error);
    if (settings->loop && document->generated)
        return refuse(settings, "excludes --loop, whose balls keep to closed paths", error);
    for (size_t i = 0; i < own->source.groups.count; i++)
        own->matters[i] = document->groups[i].matter;
    motion->kind = MB_MOTION_LIQUID;
    motion->viscosity = settings->viscosity;
    motion->cohesion = settings->cohesion;
    motion->matters = own->matters;
    const double driven = fmax(keyed_speed(points), set_grips(own->jets, motion->force_count));
    motion->expected_speed = fmin(fmax(starting_speed(points), driven), MB_MAX_NUMBER);
    if (!given(settings, OPTION_BOUNDS) && !document->generated)
        widen_to_hold(&motion->bounds, points);
    return MB_OK;
}

mb_status mb_liquid_check(const mb_document *document, mb_error *error) {
    mb_error cause;
    if (document->motion.kind != MB_MOTION_LIQUID ||
        mb_scene_step(document->scene, &document->motion, 0, &cause) == MB_OK)
        return MB_OK;
    if (document->generated) return MB_FAIL(error, cause.status, "%s", cause.message);
    const bool asked = document->own->settings.origins[OPTION_MOTION] == FROM_CALLER;
    return MB_FAIL(error,
                   asked || cause.status != MB_ERROR_ARGUMENT ? cause.status : MB_ERROR_FORMAT,
                   "%s: %s", mb_sequence_name(&document->own->source.files), cause.message);
}
