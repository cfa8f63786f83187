/* How far a scan's points crowd, by a kernel so narrow that a sheet weighs nearly what a volume
 * does. */
#include "core/error.h"
#include "io/buckets.h"
#include "io/points.h"

#include <stdlib.h>

enum { MOST_VISITS = 256 }; /* of a bucket: those stand for the rest, to bound a clump's time */

static const double reach = 1.5;        /* in spacings */
static const double usual_weight = 2.1; /* a little over a cubic lattice's */

/* A point, in supports. */
typedef struct member {
    double place[3];
    uint32_t index, group;
} member;

typedef struct crowd {
    const mb_points *points;
    double per_support;
    int bits;
    uint32_t *starts; /* of each bucket's members, and their end */
    member *members;
} crowd;

static member member_at(const crowd *all, size_t index) {
    const mb_points *points = all->points;
    member one = {.index = (uint32_t)index, .group = points->groups ? points->groups[index] : 0};
    for (size_t axis = 0; axis < 3; axis++)
        one.place[axis] = points->positions[3 * index + axis] * all->per_support;
    return one;
}

static void sort_by_bucket(const crowd *all) {
    const size_t count = all->points->count;
    for (size_t i = 0; i < count; i++)
        all->starts[mb_bucket_of(member_at(all, i).place, all->bits)]++;
    for (size_t i = 0; i < (size_t)1 << all->bits; i++) all->starts[i + 1] += all->starts[i];
    for (size_t i = 0; i < count; i++) {
        const member one = member_at(all, i);
        all->members[--all->starts[mb_bucket_of(one.place, all->bits)]] = one;
    }
}

static double weight_in_bucket(const crowd *all, const member *own, size_t bucket) {
    const size_t first = all->starts[bucket], end = all->starts[bucket + 1];
    const size_t stride = 1 + (end - first) / MOST_VISITS;
    double weight = 0;
    for (size_t i = first; i < end; i += stride) {
        const member *other = &all->members[i];
        double rest = other->group == own->group;
        for (int axis = 0; axis < 3; axis++) {
            const double apart = other->place[axis] - own->place[axis];
            rest -= apart * apart;
        }
        weight += rest > 0 ? rest * rest * rest : 0;
    }
    return weight * (double)stride;
}

mb_status mb_points_share_crowds(const mb_points *points, double spacing, float *shares,
                                 mb_error *error) {
    MB_REQUIRE(error, points);
    if (points->count == 0) return MB_OK;
    MB_REQUIRE(error, shares);
    if (!(spacing > 0 && isfinite(spacing)) || points->dims != 3)
        return MB_FAIL(error, MB_ERROR_ARGUMENT, "crowds need three dimensions and a spacing");
    MB_TRY(mb_points_check(points, error));
    crowd all = {points, 1 / (reach * spacing), .bits = 8};
    while ((size_t)1 << all.bits < points->count) all.bits++;
    all.starts = calloc(((size_t)1 << all.bits) + 1, sizeof *all.starts);
    all.members = calloc(points->count, sizeof *all.members);
    const bool has_memory = all.starts && all.members;
    if (has_memory) sort_by_bucket(&all);
    for (size_t i = 0; has_memory && i < points->count; i++) {
        const member *own = &all.members[i];
        double weight = 0;
        for (size_t corner = 0; corner < MB_CORNERS; corner++)
            weight += weight_in_bucket(&all, own, mb_bucket_near(own->place, corner, all.bits));
        shares[own->index] = (float)(usual_weight / MB_MAX(weight, usual_weight));
    }
    free(all.starts);
    free(all.members);
    return has_memory ? MB_OK : MB_FAIL_MEMORY(error);
}
