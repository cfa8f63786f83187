#include "io/thinning.h"

#include "core/error.h"
#include "core/numbers.h"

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

/* The kept points by their cells, in open addressing. A slot holds a point's place plus 1. */
typedef struct grid {
    const mb_cloud *cloud;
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

/* Otherwise `slot` ends at a free one, or at the last that was tried. */
static bool finds_twin(const grid *cells, const double *point, size_t *slot) {
    const size_t dims = cells->cloud->dims;
    for (int step = 0; cells->slots[*slot] && step < MAX_STEPS; step++) {
        const double *other = cells->cloud->copy + (cells->slots[*slot] - 1) * dims;
        size_t axis = 0;
        while (axis < dims && fabs(point[axis] - other[axis]) <= cells->tolerance) axis++;
        if (axis == dims) return true;
        *slot = (*slot + 1) & cells->mask;
    }
    return false;
}

/* Files the point under `place`, unless it repeats one. */
static bool is_new(grid *cells, const double *point, size_t place) {
    int walls;
    size_t own = first_slot(cells, point, 0, &walls);
    if (finds_twin(cells, point, &own)) return false;
    for (unsigned crossings = 1; crossings < 1U << walls; crossings++) {
        size_t slot = first_slot(cells, point, crossings, &walls);
        if (finds_twin(cells, point, &slot)) return false;
    }
    cells->slots[own] = (uint32_t)place + 1;
    return true;
}

mb_status mb_remove_repeats(mb_cloud *cloud, double tolerance, mb_error *error) {
    MB_TRY(make_copy(cloud, error));
    size_t slot_count = 16;
    while (slot_count < 2 * cloud->count) slot_count *= 2;
    grid cells = {cloud, tolerance, calloc(slot_count, sizeof(uint32_t)), slot_count - 1};
    if (!cells.slots) return MB_FAIL_MEMORY(error);
    size_t kept = 0;
    for (size_t i = 0; i < cloud->count; i++) {
        const double *point = cloud->positions + i * cloud->dims;
        if (is_new(&cells, point, kept)) keep(cloud, point, kept++);
    }
    free(cells.slots);
    *cloud = (mb_cloud){cloud->copy, kept, cloud->dims, cloud->copy};
    return MB_OK;
}
