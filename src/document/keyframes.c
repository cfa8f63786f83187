#include "document/keyframes.h"

#include "core/error.h"
#include "core/posing.h"
#include "document/points.h"

#include <string.h>

/* One point's keys for one property. */
typedef struct key_track {
    const mb_key *keys;
    size_t count;
} key_track;

/* A key's value in the space where it is blended. */
typedef struct key_knot {
    double time, values[MB_MAX_DIMS];
} key_knot;

static bool is_quaternion(const mb_key *key) {
    return key->property == MB_PROPERTY_ROTATION && key->value_count == 4;
}

/* Colours blend in linear light, as merging balls' do. */
static key_knot knot_of(const mb_key *key) {
    key_knot knot = {.time = key->time};
    const double length = is_quaternion(key) ? mb_quaternion_length(key->values) : 1;
    for (size_t i = 0; i < key->value_count; i++)
        knot.values[i] = key->property == MB_PROPERTY_COLOR
                             ? mb_linear_from_srgb(key->values[i] / 255)
                             : key->values[i] / length;
    return knot;
}

/* The key `index` of a track whose first and last keys are one moment of a loop. Its values carry
 * on by what a whole loop adds, so that a spinner's 360 degrees join its 0. */
static key_knot wrapped_knot(key_track track, size_t index, double loops) {
    key_knot knot = knot_of(&track.keys[index]);
    const key_knot first = knot_of(track.keys), last = knot_of(&track.keys[track.count - 1]);
    knot.time += loops * last.time;
    for (size_t i = 0; i < track.keys->value_count && !is_quaternion(track.keys); i++)
        knot.values[i] += loops * (last.values[i] - first.values[i]);
    return knot;
}

/* The two keys around a time and their neighbours. An end that has none stands for its own. */
static void gather_knots(key_track track, size_t next, double loop_seconds, key_knot knots[4]) {
    const size_t last = track.count - 1;
    const bool wraps = track.keys->time == 0 && track.keys[last].time == loop_seconds;
    for (size_t i = 0; i < 4; i++)
        knots[i] = knot_of(&track.keys[MB_CLAMP(next + i, 2, last + 2) - 2]);
    if (wraps && next == 1) knots[0] = wrapped_knot(track, last - 1, -1);
    if (wraps && next == last) knots[3] = wrapped_knot(track, 1, 1);
}

static double dot4(const double *a, const double *b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

/* A quaternion and its negative are one rotation, and the nearer one is the short way. */
static void take_short_ways(key_knot knots[4]) {
    for (int i = 1; i < 4; i++) {
        const double sign = dot4(knots[i - 1].values, knots[i].values) < 0 ? -1 : 1;
        for (int k = 0; k < 4; k++) knots[i].values[k] *= sign;
    }
}

/* The cubic between the middle knots, whose slope at each is that between its neighbours. */
static double catmull_rom(const key_knot knots[4], size_t i, double share) {
    const double span = knots[2].time - knots[1].time, rest = 1 - share;
    const double rise = knots[2].values[i] - knots[1].values[i];
    const double leaving =
        (knots[2].values[i] - knots[0].values[i]) * (span / (knots[2].time - knots[0].time));
    const double arriving =
        (knots[3].values[i] - knots[1].values[i]) * (span / (knots[3].time - knots[1].time));
    return knots[1].values[i] + share * rise +
           share * rest * (rest * (leaving - rise) - share * (arriving - rise));
}

/* The share of the chord between two quaternions at which this share of the turn is done. */
static double share_of_chord(const key_knot knots[4], double share) {
    const double angle = acos(fmin(dot4(knots[1].values, knots[2].values), 1));
    if (angle < 1e-6) return share;
    return sin(share * angle) / (sin(share * angle) + sin((1 - share) * angle));
}

/* A spline may overshoot, but not to a size that cannot be. */
static double least_value(mb_property property, double from, double to) {
    if (property == MB_PROPERTY_SCALE) return fmin(from, to) / 16;
    return property == MB_PROPERTY_RADIUS || property == MB_PROPERTY_BOX ? 0 : -INFINITY;
}

static key_knot blend(const mb_key *next, key_knot knots[4], double time) {
    double share = (time - knots[1].time) / (knots[2].time - knots[1].time);
    if (is_quaternion(next)) take_short_ways(knots);
    if (next->ease == MB_EASE_SMOOTH) share *= share * (3 - 2 * share);
    if (next->ease != MB_EASE_SPLINE && is_quaternion(next)) share = share_of_chord(knots, share);
    key_knot blended = {.time = time};
    for (size_t i = 0; i < next->value_count; i++) {
        const double from = knots[1].values[i], to = knots[2].values[i];
        const double value = next->ease == MB_EASE_SPLINE ? catmull_rom(knots, i, share)
                                                          : from + share * (to - from);
        blended.values[i] = fmax(value, least_value(next->property, from, to));
    }
    return blended;
}

static key_knot value_at(key_track track, double time, double loop_seconds) {
    size_t next = 0, end = track.count;
    while (next < end) {
        const size_t middle = (next + end) / 2;
        if (track.keys[middle].time <= time)
            next = middle + 1;
        else
            end = middle;
    }
    if (next == 0 || next == track.count) return knot_of(&track.keys[next - (next > 0)]);
    key_knot knots[4];
    gather_knots(track, next, loop_seconds, knots);
    return blend(&track.keys[next], knots, time);
}

static void store_floats(float *target, const double *values, size_t count) {
    for (size_t i = 0; i < count; i++) target[i] = (float)values[i];
}

/* Properties come in their order, so a capsule's start is in place before its end comes. */
static void store(mb_points *points, const mb_key *key, const double *values) {
    const size_t index = key->point, count = key->value_count;
    double *position = &points->positions[index * (size_t)points->dims];
    switch (key->property) {
    case MB_PROPERTY_POSITION:
        memcpy(position, values, count * sizeof *values);
        memset(&points->velocities[3 * index], 0, 3 * sizeof(float));
        break;
    case MB_PROPERTY_RADIUS:
        points->radii[index] = (float)values[0];
        break;
    case MB_PROPERTY_WEIGHT:
        points->weights[index] = (float)values[0];
        break;
    case MB_PROPERTY_COLOR:
        points->colors[index] = (mb_color){mb_srgb_byte(values[0]), mb_srgb_byte(values[1]),
                                           mb_srgb_byte(values[2]), 255};
        break;
    case MB_PROPERTY_BOX:
        store_floats(points->shapes[index].box, values, count);
        break;
    case MB_PROPERTY_SCALE:
        store_floats(points->shapes[index].scale, values, count);
        break;
    case MB_PROPERTY_ROTATION:
        mb_shape_set_rotation(&points->shapes[index], values, count);
        break;
    case MB_PROPERTY_TO:
        points->shapes[index] = mb_capsule_between(position, values, points->dims);
        break;
    case MB_PROPERTY_NONE:
        break;
    }
}

/* A search, so that a pose takes no longer for having many keys. */
static key_track track_from(const mb_points *points, size_t first) {
    const mb_key *keys = points->keys;
    size_t low = first + 1, high = points->key_count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (keys[middle].point == keys[first].point &&
            keys[middle].property == keys[first].property)
            low = middle + 1;
        else
            high = middle;
    }
    return (key_track){&keys[first], low - first};
}

void mb_keys_pose(mb_points *points, double time, double loop_seconds) {
    for (size_t first = 0; first < points->key_count;) {
        const key_track track = track_from(points, first);
        const key_knot knot = value_at(track, time, loop_seconds);
        store(points, track.keys, knot.values);
        first += track.count;
    }
}

double mb_keys_end(const mb_points *points) {
    double end = 0;
    for (size_t i = 0; i < points->key_count; i++) end = fmax(end, points->keys[i].time);
    return end;
}

void mb_keys_hold(mb_points *points, mb_property property) {
    for (size_t i = 0; i < points->key_count; i++) {
        mb_key *key = &points->keys[i];
        if (key->property != property) continue;
        const mb_color color = points->colors[key->point];
        key->values[0] =
            property == MB_PROPERTY_COLOR ? color.red : (double)points->radii[key->point];
        key->values[1] = color.green;
        key->values[2] = color.blue;
    }
}

/* Most extremes are at keys. Times that share no beat catch the turns and overshoots between. */
void mb_keys_sample(const mb_points *points, key_samples *samples) {
    enum { BETWEEN = 48, SLOTS = MOST_KEY_SAMPLES - BETWEEN - 2 };
    const double end = mb_keys_end(points), golden_step = 0.6180339887498949;
    double slots[SLOTS] = {0};
    bool reshapes = false;
    for (size_t i = 0; i < points->key_count; i++) {
        const mb_key *key = &points->keys[i];
        reshapes |= key->property != MB_PROPERTY_COLOR;
        if (key->time > 0 && key->time < end)
            slots[(size_t)(key->time / end * (SLOTS - 1))] = key->time;
    }
    *samples = (key_samples){2, {0, end}};
    for (size_t i = 0; i < SLOTS && reshapes; i++)
        if (slots[i] > 0) samples->times[samples->count++] = slots[i];
    for (int i = 1; i <= BETWEEN && reshapes; i++)
        samples->times[samples->count++] = end * fmod(i * golden_step, 1);
}

mb_status mb_keys_fix_moved(mb_points *points, mb_error *error) {
    for (size_t i = 0; i < points->key_count; i++) {
        if (points->keys[i].property != MB_PROPERTY_POSITION) continue;
        MB_TRY(mb_points_allow_fixed(points, error));
        points->fixed[points->keys[i].point] = true;
    }
    return MB_OK;
}
