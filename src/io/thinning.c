#include "io/thinning.h"

#include "core/error.h"
#include "core/numbers.h"
#include "io/points.h"

#include <stdlib.h>
#include <string.h>

enum {
    CELL_TOLERANCES = 16, /* a cell's side, so that few points are near its walls */
    MAX_WALLS = 3,        /* that a search looks behind */
    MAX_STEPS = 256       /* of a search, which bounds the time in a clump */
};

static mb_status make_copy(mb_cloud *cloud, mb_error *error) {
    if (!cloud->copy) cloud->copy = malloc(cloud->count * cloud->dims * sizeof(double));
    return cloud->copy ? MB_OK : MB_FAIL_MEMORY(error);
}

static void keep(const mb_cloud *cloud, const double *point, size_t place) {
    memmove(cloud->copy + place * cloud->dims, point, cloud->dims * sizeof(double));
}

mb_status mb_remove_strays(mb_cloud *cloud, mb_error *error) {
    const size_t dims = cloud->dims;
    double low[MB_MAX_DIMS], high[MB_MAX_DIMS];
    const size_t strays = mb_find_bulk(cloud->positions, dims * sizeof(double), cloud->count,
                                       (int)dims, 0, low, high);
    if (!strays || !memcmp(low, high, dims * sizeof(double))) return MB_OK;
    MB_TRY(make_copy(cloud, error));
    size_t kept = 0;
    for (size_t i = 0; i < cloud->count; i++) {
        const double *point = cloud->positions + i * dims;
        size_t axis = 0;
        while (axis < dims && point[axis] >= low[axis] && point[axis] <= high[axis]) axis++;
        if (axis == dims) keep(cloud, point, kept++);
    }
    *cloud = (mb_cloud){cloud->copy, kept, dims, cloud->copy};
    return MB_OK;
}

/* The points that repeat none, by their cells, in open addressing. A slot holds an index plus 1. */
typedef struct grid {
    const mb_cloud *cloud;
    const uint8_t *groups;
    double tolerance;
    uint32_t *slots;
    size_t mask;
} grid;

/* Bit k of `crossings` looks behind the k-th wall that the point is near. Counts those walls. */
static size_t first_slot(const grid *cells, const double *point, unsigned crossings, int *walls) {
    uint64_t hash = 0;
    *walls = 0;
    for (size_t axis = 0; axis < cells->cloud->dims; axis++) {
        /* The shift keeps round numbers off the walls. */
        const double place = point[axis] / (CELL_TOLERANCES * cells->tolerance) + 0.382;
        double cell = floor(place);
        const double side = (place - cell) * CELL_TOLERANCES;
        const bool near = *walls < MAX_WALLS && (side < 1 || side > CELL_TOLERANCES - 1);
        if (near && crossings >> (*walls)++ & 1) cell += side < 1 ? -1 : 1;
        uint64_t bits;
        memcpy(&bits, &cell, sizeof bits);
        hash = (hash ^ bits ^ bits >> 32) * 0x9e3779b97f4a7c15;
        hash ^= hash >> 32;
    }
    return (size_t)hash & cells->mask;
}

static bool are_twins(const grid *cells, size_t index, size_t other) {
    const size_t dims = cells->cloud->dims;
    const double *positions = cells->cloud->positions;
    for (size_t axis = 0; axis < dims; axis++)
        if (fabs(positions[index * dims + axis] - positions[other * dims + axis]) >
            cells->tolerance)
            return false;
    return !cells->groups || cells->groups[index] == cells->groups[other];
}

/* Otherwise `slot` ends at a free one, or at the last that was tried. */
static bool finds_twin(const grid *cells, size_t index, size_t *slot) {
    for (int step = 0; cells->slots[*slot] && step < MAX_STEPS; step++) {
        if (are_twins(cells, index, cells->slots[*slot] - 1)) return true;
        *slot = (*slot + 1) & cells->mask;
    }
    return false;
}

/* Files the point, unless it repeats one. */
static bool is_new(grid *cells, size_t index) {
    const double *point = cells->cloud->positions + index * cells->cloud->dims;
    int walls;
    size_t own = first_slot(cells, point, 0, &walls);
    if (finds_twin(cells, index, &own)) return false;
    for (unsigned crossings = 1; crossings < 1U << walls; crossings++) {
        size_t slot = first_slot(cells, point, crossings, &walls);
        if (finds_twin(cells, index, &slot)) return false;
    }
    cells->slots[own] = (uint32_t)index + 1;
    return true;
}

static mb_status find_repeats(const mb_cloud *cloud, const uint8_t *groups, double tolerance,
                              bool *repeats, mb_error *error) {
    size_t slot_count = 16;
    while (slot_count < 2 * cloud->count) slot_count *= 2;
    grid cells = {cloud, groups, tolerance, calloc(slot_count, sizeof(uint32_t)), slot_count - 1};
    if (!cells.slots) return MB_FAIL_MEMORY(error);
    for (size_t i = 0; i < cloud->count; i++) repeats[i] = !is_new(&cells, i);
    free(cells.slots);
    return MB_OK;
}

mb_status mb_remove_repeats(mb_cloud *cloud, double tolerance, mb_error *error) {
    MB_TRY(make_copy(cloud, error));
    bool *repeats = malloc(cloud->count * sizeof *repeats);
    if (!repeats) return MB_FAIL_MEMORY(error);
    const mb_status status = find_repeats(cloud, NULL, tolerance, repeats, error);
    size_t kept = 0;
    for (size_t i = 0; status == MB_OK && i < cloud->count; i++)
        if (!repeats[i]) keep(cloud, cloud->positions + i * cloud->dims, kept++);
    free(repeats);
    if (status == MB_OK) *cloud = (mb_cloud){cloud->copy, kept, cloud->dims, cloud->copy};
    return status;
}

mb_status mb_points_find_repeats(const mb_points *points, double distance, bool *repeats,
                                 mb_error *error) {
    MB_REQUIRE(error, points);
    if (points->count == 0) return MB_OK;
    MB_REQUIRE(error, repeats);
    if (!(distance > 0 && isfinite(distance)))
        return MB_FAIL(error, MB_ERROR_ARGUMENT, "the repeats' distance must be above 0");
    MB_TRY(mb_points_check(points, error));
    const mb_cloud cloud = {points->positions, points->count, (size_t)points->dims, NULL};
    return find_repeats(&cloud, points->groups, distance, repeats, error);
}
