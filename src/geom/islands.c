/* Space is cut into cubes as wide as the gap. Those that hold balls are kept in a hash table, and
 * a union-find joins the ones that touch. */
#include "geom/islands.h"

#include "geom/boxes.h"

#include <stdlib.h>
#include <string.h>

static const uint32_t none = UINT32_MAX;

typedef struct cube {
    double place[3]; /* whole numbers, which may be past any integer's range */
    uint32_t parent, island;
} cube;

typedef struct chart {
    mb_list cubes;
    uint32_t *slots; /* a cube's index plus 1 */
    size_t slot_count;
    uint32_t *homes; /* each ball's cube */
} chart;

static cube *cube_at(const chart *map, size_t index) {
    return (cube *)map->cubes.items + index;
}

/* The slot that has this cube, or else is free for it. */
static uint32_t *slot_of(const chart *map, const double *place) {
    uint64_t hash = 0, bits[3];
    memcpy(bits, place, sizeof bits);
    for (int axis = 0; axis < 3; axis++) {
        hash = (hash ^ bits[axis] ^ bits[axis] >> 32) * 0x9e3779b97f4a7c15U;
        hash ^= hash >> 32;
    }
    for (;; hash++) {
        uint32_t *slot = &map->slots[hash & (map->slot_count - 1)];
        if (!*slot || mb_distance2(cube_at(map, *slot - 1)->place, place) == 0) return slot;
    }
}

static bool make_room(chart *map) {
    if (!mb_list_reserve(&map->cubes, 1, sizeof(cube))) return false;
    if (2 * map->cubes.count < map->slot_count) return true;
    free(map->slots);
    map->slot_count = MB_MAX(4 * map->slot_count, 64);
    map->slots = calloc(map->slot_count, sizeof *map->slots);
    for (uint32_t i = 0; map->slots && i < map->cubes.count; i++)
        *slot_of(map, cube_at(map, i)->place) = i + 1;
    return map->slots;
}

static bool chart_balls(chart *map, const mb_ball *balls, size_t count, double gap) {
    for (size_t i = 0; i < count; i++) {
        if (!make_room(map)) return false;
        cube made = {.parent = (uint32_t)map->cubes.count, .island = none};
        for (int axis = 0; axis < 3; axis++)
            made.place[axis] = floor(balls[i].position[axis] / gap) + 0.0;
        uint32_t *slot = slot_of(map, made.place);
        if (!*slot) {
            *cube_at(map, map->cubes.count++) = made;
            *slot = (uint32_t)map->cubes.count;
        }
        map->homes[i] = *slot - 1;
    }
    return true;
}

static cube *root_of(const chart *map, uint32_t index) {
    cube *at = cube_at(map, index);
    while (cube_at(map, at->parent) != at) {
        at->parent = cube_at(map, at->parent)->parent;
        at = cube_at(map, at->parent);
    }
    return at;
}

static void join(const chart *map, uint32_t one, uint32_t other) {
    const uint32_t root = root_of(map, other)->parent;
    root_of(map, one)->parent = root;
}

static void join_cubes(const chart *map, double gap, const mb_box *mainland) {
    uint32_t on_mainland = none;
    for (uint32_t i = 0; i < map->cubes.count; i++) {
        const double *place = cube_at(map, i)->place;
        double middle[3];
        for (int axis = 0; axis < 3; axis++) middle[axis] = (place[axis] + 0.5) * gap;
        const mb_box box = mb_box_around(middle, gap / 2);
        if (mainland && mb_box_gap2(&box, mainland) == 0) {
            if (on_mainland != none) join(map, i, on_mainland);
            on_mainland = i;
        }
        for (int step = 0; step < 13; step++) {
            const int x = step % 3 - 1, y = step / 3 % 3 - 1, z = step / 9 - 1;
            const uint32_t slot =
                *slot_of(map, (const double[]){place[0] + x, place[1] + y, place[2] + z});
            if (slot) join(map, i, slot - 1);
        }
    }
}

/* Each ball's home becomes its island. */
static bool count_islands(const chart *map, const mb_ball *balls, size_t count, mb_list *islands) {
    for (size_t i = 0; i < count; i++) {
        cube *root = root_of(map, map->homes[i]);
        if (root->island == none) {
            if (!mb_list_reserve(islands, 1, sizeof(mb_island))) return false;
            root->island = (uint32_t)islands->count;
            ((mb_island *)islands->items)[islands->count++] = (mb_island){0, 0, mb_box_empty()};
        }
        mb_island *island = (mb_island *)islands->items + root->island;
        island->count++;
        mb_box_add(&island->centres, balls[i].position, 0);
        map->homes[i] = root->island;
    }
    return true;
}

static bool sort_balls(const chart *map, mb_roster *roster, const mb_list *list) {
    if (list->count < 2) return true;
    mb_ball *balls = malloc((roster->count + 1) * sizeof *balls);
    uint32_t *numbers = malloc((roster->count + 1) * sizeof *numbers);
    const bool enough = balls && numbers;
    mb_island *islands = list->items;
    for (size_t i = 0, end = 0; i < list->count; i++) islands[i].first = end += islands[i].count;
    for (size_t i = roster->count; enough && i-- > 0;) {
        const size_t place = --islands[map->homes[i]].first;
        balls[place] = roster->balls[i];
        numbers[place] = roster->numbers[i];
    }
    free(roster->balls);
    free(roster->numbers);
    roster->balls = balls;
    roster->numbers = numbers;
    return enough;
}

bool mb_find_islands(mb_roster *roster, double gap, const mb_box *mainland, mb_list *islands) {
    const size_t count = roster->count;
    chart map = {.homes = calloc(count + 1, sizeof(uint32_t))};
    bool enough = map.homes && chart_balls(&map, roster->balls, count, gap);
    if (enough) join_cubes(&map, gap, mainland);
    enough = enough && count_islands(&map, roster->balls, count, islands) &&
             sort_balls(&map, roster, islands);
    free(map.cubes.items);
    free(map.slots);
    free(map.homes);
    return enough;
}
