#include "engine/obstacles.h"

#include "core/box.h"

#include <stdlib.h>
#include <string.h>

mb_status mb_obstacles_reserve(mb_obstacles *obstacles, const mb_ball_arrays *balls,
                               mb_error *error) {
    size_t count = 0;
    for (size_t i = 0; balls->fixed && i < balls->count; i++) count += mb_ball_is_fixed(balls, i);
    if (count == 0 || (mb_list_reserve(&obstacles->numbers, count, sizeof(uint32_t)) &&
                       mb_list_reserve(&obstacles->sweeps, count, sizeof(mb_sweep))))
        return MB_OK;
    return MB_FAIL_MEMORY(error);
}

static mb_pose pose_of(mb_packed from, size_t slot) {
    const mb_device_ball ball = mb_packed_ball(from, slot);
    const mb_shape shape = mb_packed_shape(from, slot);
    mb_pose pose = {.radius = ball.radius};
    for (int axis = 0; axis < 3; axis++) {
        pose.centre[axis] = ball.position[axis];
        pose.box[axis] = shape.box[axis];
        pose.scale[axis] = shape.scale[axis] > 0 ? shape.scale[axis] : 1;
    }
    double length = 0;
    for (int part = 0; part < 4; part++) length = hypot(length, shape.rotation[part]);
    for (int part = 0; part < 4; part++)
        pose.rotation[part] = (float)(length > 0 ? shape.rotation[part] / length : part == 0);
    return pose;
}

/* A quaternion and its negative are one rotation, but only one is the short way from the last. */
static void take_short_way(mb_sweep *sweep) {
    float likeness = 0;
    for (int part = 0; part < 4; part++)
        likeness += sweep->before.rotation[part] * sweep->after.rotation[part];
    for (int part = 0; part < 4 && likeness < 0; part++) sweep->after.rotation[part] *= -1;
}

/* It must be there. Writes mostly come in the list's order, so the search starts at the last. */
static size_t find(mb_obstacles *obstacles, size_t number) {
    const uint32_t *numbers = obstacles->numbers.items;
    size_t at = obstacles->last_found % obstacles->numbers.count;
    while (numbers[at] != number) at = (at + 1) % obstacles->numbers.count;
    obstacles->last_found = at;
    return at;
}

static void drop(mb_obstacles *obstacles, size_t at) {
    uint32_t *numbers = obstacles->numbers.items;
    mb_sweep *sweeps = obstacles->sweeps.items;
    numbers[at] = numbers[--obstacles->numbers.count];
    sweeps[at] = sweeps[--obstacles->sweeps.count];
}

void mb_obstacles_note(mb_obstacles *obstacles, size_t number, bool was_fixed, mb_packed from,
                       size_t slot) {
    uint32_t *numbers = obstacles->numbers.items;
    mb_sweep *sweeps = obstacles->sweeps.items;
    if (!mb_packed_is_fixed(from, slot)) {
        if (was_fixed) drop(obstacles, find(obstacles, number));
    } else if (was_fixed) {
        mb_sweep *sweep = &sweeps[find(obstacles, number)];
        sweep->after = pose_of(from, slot);
        take_short_way(sweep);
    } else {
        const mb_pose pose = pose_of(from, slot);
        numbers[obstacles->numbers.count++] = (uint32_t)number;
        sweeps[obstacles->sweeps.count++] = (mb_sweep){pose, pose};
    }
}

void mb_obstacles_remove(mb_obstacles *obstacles, size_t first, size_t count, size_t source,
                         size_t moved) {
    uint32_t *numbers = obstacles->numbers.items;
    for (size_t at = obstacles->numbers.count; at-- > 0;) {
        if (numbers[at] >= first && numbers[at] < first + count)
            drop(obstacles, at);
        else if (numbers[at] >= source && numbers[at] < source + moved)
            numbers[at] -= (uint32_t)(source - first);
    }
}

void mb_obstacles_settle(mb_obstacles *obstacles) {
    mb_sweep *sweeps = obstacles->sweeps.items;
    for (size_t i = 0; i < obstacles->sweeps.count; i++) sweeps[i].before = sweeps[i].after;
}

mb_box mb_obstacles_box(const mb_obstacles *obstacles, mb_box box) {
    const mb_sweep *sweeps = obstacles->sweeps.items;
    for (size_t i = 0; i < obstacles->sweeps.count; i++)
        mb_box_take_in(&box, sweeps[i].after.centre);
    return box;
}

void mb_obstacles_clear(mb_obstacles *obstacles) {
    obstacles->numbers.count = obstacles->sweeps.count = 0;
}

void mb_obstacles_release(mb_obstacles *obstacles) {
    free(obstacles->numbers.items);
    free(obstacles->sweeps.items);
}
