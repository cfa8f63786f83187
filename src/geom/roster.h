/* The host's copy of some of a scene's elements. */
#ifndef MB_GEOM_ROSTER_H
#define MB_GEOM_ROSTER_H

#include <metaballs/metaballs.h>

typedef struct mb_roster {
    size_t count;
    mb_ball *balls;
    uint32_t *numbers; /* of each in the scene */
    /* These go by those numbers. Each is NULL if the scene has no use for it. */
    mb_shape *shapes;
    uint8_t *groups;
} mb_roster;

static inline mb_roster mb_roster_part(mb_roster all, size_t first, size_t count) {
    return (mb_roster){count, &all.balls[first], &all.numbers[first], all.shapes, all.groups};
}

static inline const mb_shape *mb_roster_shape(const mb_roster *roster, size_t index) {
    return roster->shapes ? &roster->shapes[roster->numbers[index]] : NULL;
}

static inline uint8_t mb_roster_group(const mb_roster *roster, size_t index) {
    return roster->groups ? roster->groups[roster->numbers[index]] : 0;
}

#endif
