/* The names that stand for a velocity in any input. */
#ifndef MB_CORE_VELOCITY_H
#define MB_CORE_VELOCITY_H

#include "system/dialect.h"

#include <math.h>
#include <metaballs/files.h>

static inline const char *mb_velocity_part_name(mb_velocity_part part) {
    static const char *const names[] = {"", "vx", "vy", "vz", "speed"};
    return names[part];
}

static inline mb_velocity_part mb_velocity_part_named(const char *name) {
    for (mb_velocity_part part = MB_VELOCITY_X; part <= MB_VELOCITY_LENGTH; part++)
        if (!strcasecmp(name, mb_velocity_part_name(part))) return part;
    return strcasecmp(name, "velocity") ? MB_VELOCITY_NONE : MB_VELOCITY_LENGTH;
}

static inline double mb_velocity_measure(const float velocity[3], mb_velocity_part part) {
    if (part != MB_VELOCITY_LENGTH) return velocity[part - MB_VELOCITY_X];
    const double x = velocity[0], y = velocity[1], z = velocity[2];
    return sqrt(x * x + y * y + z * z);
}

#endif
