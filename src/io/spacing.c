/* The default radius. It starts from the median distance to a point's closest neighbours, which
 * holds for lattices, sheets, lines and clumps alike, and filling.c corrects that for uneven
 * seeding.
 *
 * A few probes stand for all the points. The probes form a small k-d tree, and every point passes
 * through it once, so each probe finds its exact neighbours without an index of the points. */
#include "core/error.h"
#include "core/numbers.h"
#include "io/filling.h"
#include "io/points.h"
#include "io/thinning.h"

#include <float.h>
#include <stdlib.h>

enum { MAX_PROBES = 255, FEW_PROBES = 15, NEIGHBOURS = 4, MAX_REPEATS = 6 };

/* In disordered data the nearest point is closer than the spacing, so a probe's spacing is the
 * farthest of its first shell. That ends just short of a square lattice's diagonal. */
static const double shell_squared = 1.4 * 1.4;

/* A repeat is this much nearer than the spacing, and a stray this much farther. */
static const double repeat_squared = 1.0 / (25 * 25), stray_squared = 100 * 100;
static const double tight_repeat_squared = 1e-3 * 1e-3;

/* Distances are squared. The probe in the middle of a range is the root of that range's tree. */
typedef struct probe {
    const double *position;
    double same;                /* any nearer point is this one again, give or take rounding */
    double nearest[NEIGHBOURS]; /* so far, rising, and each a different distance */
    double needed;              /* no farther point can change the result */
    double reach;               /* the largest `needed` in the tree */
    size_t repeats;             /* other points as near as `same` */
    double key;                 /* for sorting */
    size_t axis;                /* that splits the tree */
} probe;

static int by_key(const void *a, const void *b) {
    const double left = ((const probe *)a)->key;
    const double right = ((const probe *)b)->key;
    return (left > right) - (left < right);
}

static double distance_squared(const double *a, const double *b, size_t dims) {
    double sum = 0;
    for (size_t axis = 0; axis < dims; axis++) sum += (a[axis] - b[axis]) * (a[axis] - b[axis]);
    return sum;
}

/* One point from each equal stretch, at an uneven place so as not to follow a lattice's rows. */
static size_t choose_probes(const mb_cloud *points, double least, probe *probes) {
    static const double origin[MB_MAX_DIMS];
    const size_t dims = points->dims;
    /* In many dimensions the tree prunes little, but distances vary little too. */
    const size_t stretches = MB_MIN(points->count, dims > 8   ? FEW_PROBES
                                                   : dims > 4 ? MAX_PROBES / 4
                                                              : MAX_PROBES);
    size_t count = 0;
    for (size_t i = 0; i < stretches; i++) {
        const size_t first = i * points->count / stretches;
        const size_t length = (i + 1) * points->count / stretches - first;
        const double *position = points->positions + (first + i * i * 7919 % length) * dims;
        const double same = fmax(least, distance_squared(position, origin, dims) * 1e-26);
        size_t other = 0;
        while (other < count && distance_squared(position, probes[other].position, dims) > same)
            other++;
        if (other < count) continue;
        probes[count] =
            (probe){.position = position, .same = same, .needed = INFINITY, .reach = INFINITY};
        for (size_t k = 0; k < NEIGHBOURS; k++) probes[count].nearest[k] = INFINITY;
        count++;
    }
    return count;
}

static size_t widest_axis(const probe *probes, size_t count, size_t dims) {
    size_t widest = 0;
    double most = 0;
    for (size_t axis = 0; axis < dims; axis++) {
        double low = INFINITY, high = -INFINITY;
        for (size_t i = 0; i < count; i++) {
            low = fmin(low, probes[i].position[axis]);
            high = fmax(high, probes[i].position[axis]);
        }
        if (high - low > most) {
            most = high - low;
            widest = axis;
        }
    }
    return widest;
}

static void build_tree(probe *probes, size_t count, size_t dims) {
    if (count < 2) return;
    const size_t axis = widest_axis(probes, count, dims);
    for (size_t i = 0; i < count; i++) probes[i].key = probes[i].position[axis];
    qsort(probes, count, sizeof *probes, by_key);
    probes[count / 2].axis = axis;
    build_tree(probes, count / 2, dims);
    build_tree(probes + count / 2 + 1, (count - 1) / 2, dims);
}

static double reach_of(const probe *probes, size_t count) {
    return count ? probes[count / 2].reach : 0;
}

static void update_reach(probe *probes, size_t count) {
    probe *root = probes + count / 2;
    const double below = MB_MAX(reach_of(probes, count / 2), reach_of(root + 1, (count - 1) / 2));
    root->reach = MB_MAX(root->needed, below);
}

/* An equal distance is left out, since the passes meet some points twice. */
static bool add_neighbour(probe *at, double distance) {
    if (!(distance < at->needed && distance > at->same)) return false;
    size_t place = 0;
    while (at->nearest[place] < distance) place++;
    if (at->nearest[place] == distance) return false;
    for (size_t k = NEIGHBOURS - 1; k > place; k--) at->nearest[k] = at->nearest[k - 1];
    at->nearest[place] = distance;
    at->needed =
        fmin(at->needed, fmin(at->nearest[NEIGHBOURS - 1], shell_squared * at->nearest[0]));
    return true;
}

static double spacing_of(const probe *at) {
    size_t last = NEIGHBOURS - 1;
    while (at->nearest[last] > shell_squared * at->nearest[0]) last--;
    return at->nearest[last];
}

static double nearest_of(const probe *at) {
    return at->nearest[0];
}

static double needed_by(const probe *at) {
    return at->needed;
}

static double median(const probe *probes, size_t count, double (*value)(const probe *)) {
    probe sorted[MAX_PROBES];
    for (size_t i = 0; i < count; i++) sorted[i].key = value(&probes[i]);
    qsort(sorted, count, sizeof *sorted, by_key);
    return sorted[count / 2].key;
}

static void limit_search(probe *probes, size_t count, double most) {
    if (!count) return;
    probe *root = probes + count / 2;
    limit_search(probes, count / 2, most);
    limit_search(root + 1, (count - 1) / 2, most);
    root->needed = fmin(root->needed, most);
    update_reach(probes, count);
}

/* Returns whether the point became a neighbour of any probe of the tree. */
static bool offer(probe *probes, size_t count, const double *point, size_t dims) {
    probe *root = probes + count / 2;
    probe *sides[2] = {probes, root + 1};
    const size_t counts[2] = {count / 2, (count - 1) / 2};
    const double across = point[root->axis] - root->position[root->axis];
    const bool own = across > 0;
    bool nearer = counts[own] && offer(sides[own], counts[own], point, dims);
    if (across * across < root->reach) {
        const double distance = distance_squared(point, root->position, dims);
        root->repeats += distance <= root->same && point != root->position;
        nearer |= add_neighbour(root, distance);
        if (across * across < reach_of(sides[!own], counts[!own]))
            nearer |= offer(sides[!own], counts[!own], point, dims);
    }
    if (nearer) update_reach(probes, count);
    return nearer;
}

typedef struct survey {
    probe probes[MAX_PROBES];
    size_t count;
    double spacing; /* squared */
    double coarse;  /* the same among a few of the points, which seldom hold a probe's repeat */
} survey;

/* Among few points the strays may be too many to have been removed, and would shift the median. */
static double spacing_without_strays(survey *found) {
    probe *probes = found->probes;
    for (size_t i = 0; i < found->count; i++) probes[i].key = spacing_of(&probes[i]);
    qsort(probes, found->count, sizeof *probes, by_key);
    const double most = stray_squared * probes[(found->count - 1) / 2].key;
    size_t count = found->count;
    while (found->count < MAX_PROBES / 4 && probes[count - 1].key > most) count--;
    return probes[count / 2].key;
}

/* Points nearer than the root of `least` count as one. */
static void measure(const mb_cloud *points, double least, survey *found) {
    probe *probes = found->probes;
    const size_t count = found->count = choose_probes(points, least, probes);
    build_tree(probes, count, points->dims);
    /* Coarse passes first, so that points in sorted order meet a tree that already prunes well. */
    static const size_t strides[] = {1021, 31, 1};
    for (size_t pass = 0; pass < MB_LENGTH(strides); pass++) {
        for (size_t i = 0; i < count; i++) probes[i].repeats = 0;
        found->coarse = median(probes, count, nearest_of);
        /* Only the median counts, so an outlier need not search as far as its neighbours. */
        limit_search(probes, count, shell_squared * median(probes, count, needed_by));
        for (size_t i = 0; i < points->count; i += strides[pass])
            offer(probes, count, points->positions + i * points->dims, points->dims);
    }
    found->spacing = spacing_without_strays(found);
}

/* Whether the clumps that a wide survey found are points with their repeats, and no small bodies.
 * Those have more members, or are few, so such clumps must be far tighter to count. */
static bool are_repeats(const survey *wide, double inner_spacing) {
    size_t clumps = 0, members = 0;
    for (size_t i = 0; i < wide->count; i++) {
        clumps += wide->probes[i].repeats > 0;
        members += wide->probes[i].repeats;
    }
    if (clumps < 2 || 8 * clumps < wide->count || members > MAX_REPEATS * clumps) return false;
    const bool plain = clumps >= 8 && members <= 3 * clumps;
    return isfinite(wide->spacing) &&
           inner_spacing < (plain ? repeat_squared : tight_repeat_squared) * wide->spacing;
}

/* Where most points are repeated, the first survey has measured only how far apart the repeats are.
 */
static double spacing_past_repeats(const mb_cloud *points, const survey *first) {
    const bool sampled = points->count > (size_t)16 * MAX_PROBES;
    if (sampled && first->spacing > repeat_squared * first->coarse) return first->spacing;
    survey wide;
    measure(points, 8 * 8 * first->spacing, &wide);
    return are_repeats(&wide, first->spacing) ? wide.spacing : first->spacing;
}

/* How near a repeat is at most, or 0 if there are too few to matter. */
static double repeat_tolerance(const mb_cloud *points, const survey *first) {
    if (!isfinite(first->spacing)) return 0;
    const double spacing = spacing_past_repeats(points, first);
    size_t repeats = 0;
    double farthest = spacing * 1e-12;
    for (size_t i = 0; i < first->count; i++) {
        const probe *at = &first->probes[i];
        const bool near = at->nearest[0] < repeat_squared * spacing;
        if (near) farthest = fmax(farthest, at->nearest[0]);
        repeats += near || at->repeats;
    }
    return repeats > first->count / 64 ? fmin(4 * sqrt(farthest), sqrt(spacing) / 8) : 0;
}

static mb_status find_spacing(mb_cloud *points, double *spacing, mb_spacing *traits,
                              mb_error *error) {
    MB_TRY(mb_remove_strays(points, error));
    survey found;
    measure(points, 0, &found);
    traits->repeat_distance = repeat_tolerance(points, &found);
    if (traits->repeat_distance > 0) {
        MB_TRY(mb_remove_repeats(points, traits->repeat_distance, error));
        MB_TRY(mb_remove_strays(points, error));
        measure(points, 0, &found);
    }
    *spacing = sqrt(found.spacing);
    return mb_correct_spacing(points, spacing, &traits->sparse_spacing, error);
}

mb_status mb_points_spacing(const mb_points *points, mb_spacing *found, mb_error *error) {
    MB_REQUIRE(error, points);
    MB_REQUIRE(error, found);
    *found = (mb_spacing){.radius = 1};
    if (points->count < 2) return MB_OK;
    MB_TRY(mb_points_check(points, error));
    mb_cloud cloud = {points->positions, points->count, (size_t)points->dims, NULL};
    double spacing = INFINITY;
    const mb_status status = find_spacing(&cloud, &spacing, found, error);
    free(cloud.copy);
    if (isfinite(spacing))
        found->radius = MB_CLAMP(MB_RADIUS_PER_SPACING * spacing, FLT_MIN, FLT_MAX);
    return status;
}

mb_status mb_points_default_radius(const mb_points *points, double *radius, mb_error *error) {
    MB_REQUIRE(error, radius);
    mb_spacing found = {.radius = 1};
    const mb_status status = mb_points_spacing(points, &found, error);
    *radius = found.radius;
    return status;
}
