/* Weighs the points around some probes by a smooth kernel. Where they spread as evenly as in a full
 * ball, or else a full disc, their weight gives the density with no edge in it. */
#include "io/filling.h"

#include "core/error.h"
#include "io/buckets.h"

#include <stdlib.h>
#include <string.h>

enum { PROBES = 1024, BUCKET_BITS = 16, FEWEST_POINTS = 64, MOST_PASSES = 6 };

enum { MOST_CLOSE = 2 }; /* that a probe in a liquid has */

/* The kernel's support, in spacings: wide enough to span a cell of 4 x 4 x 4 Gauss points. */
static const double reach = 4;

/* A result within these shares of the neighbours' distance leaves that as it is. Simulators pack
 * their particles up to a tenth closer than they seed them. */
static const double least_agreeing = 0.91, most_agreeing = 1.02;

static const double settled = 1.08; /* the most that a last pass adds */

/* From this weight over the median on, a liquid would take a sheet for its bulk. */
static const double crowding = 1.4;

/* Lengths are in supports. */
typedef struct probe {
    double position[3];
    double weight, first[3], second[3][3]; /* the neighbours' moments */
    int close;                             /* within 0.7 spacings, itself too */
} probe;

/* A probe is listed in each of the cells that its kernel touches, which are two supports wide. */
typedef struct survey {
    const mb_cloud *cloud;
    double per_support;
    double sparse_spacing; /* as in filling.h */
    size_t count;
    probe probes[PROBES];
    uint16_t heads[1 << BUCKET_BITS], next[PROBES * MB_CORNERS + 1]; /* entries count from 1 */
} survey;

static void locate(const survey *s, size_t index, double point[3]) {
    const mb_cloud *cloud = s->cloud;
    const double *position = cloud->positions + index * cloud->dims;
    for (size_t axis = 0; axis < 3; axis++)
        point[axis] =
            axis < cloud->dims ? (position[axis] - cloud->positions[axis]) * s->per_support : 0;
}

/* One point from each equal stretch, at an uneven place so as not to follow a lattice's rows. */
static void place_probes(survey *s) {
    const size_t points = s->cloud->count;
    memset(s->heads, 0, sizeof s->heads);
    for (size_t i = 0; i < s->count; i++) {
        const size_t first = i * points / s->count, length = (i + 1) * points / s->count - first;
        s->probes[i] = (probe){0};
        double *at = s->probes[i].position;
        locate(s, first + i * i * 7919 % length, at);
        for (size_t corner = 0; corner < MB_CORNERS; corner++) {
            const size_t bucket = mb_bucket_near(at, corner, BUCKET_BITS);
            const size_t entry = 1 + i * MB_CORNERS + corner;
            s->next[entry] = s->heads[bucket];
            s->heads[bucket] = (uint16_t)entry;
        }
    }
}

static void add_point(probe *at, const double point[3]) {
    double apart[3], rest = 1;
    for (int axis = 0; axis < 3; axis++) {
        apart[axis] = point[axis] - at->position[axis];
        rest -= apart[axis] * apart[axis];
    }
    if (!(rest > 0)) return;
    const double weight = rest * rest * rest;
    at->weight += weight;
    at->close += (1 - rest) * reach * reach < 0.5;
    for (int row = 0; row < 3; row++) {
        at->first[row] += weight * apart[row];
        for (int column = 0; column < 3; column++)
            at->second[row][column] += weight * apart[row] * apart[column];
    }
}

static void weigh_neighbours(survey *s) {
    for (size_t i = 0; i < s->cloud->count; i++) {
        double point[3];
        locate(s, i, point);
        for (size_t entry = s->heads[mb_bucket_of(point, BUCKET_BITS)]; entry;
             entry = s->next[entry])
            add_point(&s->probes[(entry - 1) / MB_CORNERS], point);
    }
}

/* The geometric mean of the neighbours' variances along `dims` axes, over that of a full ball or
 * disc. */
static double fullness(const probe *at, int dims) {
    double c[3][3], minors = 0, determinant = 0;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            c[row][column] =
                (at->second[row][column] - at->first[row] * at->first[column] / at->weight) /
                at->weight;
    for (int i = 0; i < 3; i++) {
        const int j = (i + 1) % 3, k = (i + 2) % 3;
        minors += c[j][j] * c[k][k] - c[j][k] * c[k][j];
        determinant += c[0][i] * (c[1][j] * c[2][k] - c[1][k] * c[2][j]);
    }
    return dims == 3 ? 11 * cbrt(determinant) : 10 * sqrt(fmax(minors, 0));
}

static bool is_flat(const probe *at) {
    return fullness(at, 3) < 0.45;
}

static int by_value(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* In supports; 0 unless enough probes lie amid points that fill so many dimensions. Some layers of
 * points are neither a volume nor a surface. */
static double filling_spacing(const survey *s, int dims, double quantile) {
    double weights[PROBES];
    size_t count = 0;
    for (const probe *at = s->probes; at < s->probes + s->count; at++)
        if (fullness(at, dims) > 0.95 && (dims == 3 || is_flat(at))) weights[count++] = at->weight;
    if (count < MB_MAX(s->count / (dims == 3 ? 50 : 10), 4)) return 0;
    qsort(weights, count, sizeof *weights, by_value);
    const double kernel_size = dims == 3 ? 64 * MB_PI / 315 : MB_PI / 4;
    return pow(kernel_size / weights[(size_t)(quantile * (double)count)], 1.0 / dims);
}

/* A splash is mostly sheets too, but its particles keep their distance where they are many. */
static bool is_uneven_scan(const survey *s, double spacing_in_supports) {
    const double usual = MB_PI / 4 / (spacing_in_supports * spacing_in_supports);
    size_t flat = 0, crowded = 0;
    for (const probe *at = s->probes; at < s->probes + s->count; at++) {
        flat += is_flat(at);
        crowded += is_flat(at) && at->weight > crowding * usual && at->close > MOST_CLOSE;
    }
    return crowded > 0 && flat > s->count * 7 / 8;
}

/* The spacing that a kernel for this one finds, or 0. */
static double measure(survey *s, double spacing) {
    s->per_support = 1 / (reach * spacing);
    place_probes(s);
    weigh_neighbours(s);
    const double in_volume = filling_spacing(s, 3, 0.5);
    const double on_surface = in_volume > 0 ? 0 : filling_spacing(s, 2, 0.5);
    const bool is_uneven = on_surface > 0 && is_uneven_scan(s, on_surface);
    s->sparse_spacing = is_uneven ? reach * spacing * filling_spacing(s, 2, 0.1) : 0;
    return reach * spacing * (in_volume + on_surface);
}

/* Points with one value on some axis are a 2D liquid, whose crowds are its own. */
static bool spans_three_axes(const mb_cloud *cloud) {
    unsigned axes = 0;
    for (size_t i = 0; i < cloud->count * cloud->dims && axes != 7; i++)
        axes |= (unsigned)(cloud->positions[i] != cloud->positions[i % cloud->dims])
                << i % cloud->dims;
    return axes == 7;
}

mb_status mb_correct_spacing(const mb_cloud *cloud, double *spacing, double *sparse_spacing,
                             mb_error *error) {
    if (cloud->dims > 3 || cloud->count < FEWEST_POINTS || !isnormal(*spacing)) return MB_OK;
    survey *s = malloc(sizeof *s);
    if (!s) return MB_FAIL_MEMORY(error);
    s->cloud = cloud;
    s->count = MB_MIN(cloud->count, PROBES);
    double best = *spacing, tried = best;
    for (int pass = 0; pass < MOST_PASSES; pass++) {
        const double found = measure(s, tried);
        /* To a wider kernel, a few layers look like one dense sheet. */
        if (found > (pass == 0 ? 0 : *spacing)) best = found;
        if (found > 0 ? found < settled * tried : pass > 0) break;
        /* A narrow kernel may have seen only a probe's own bunch. */
        tried = found > 0 ? found : 2 * tried;
    }
    if (s->sparse_spacing > 0 && spans_three_axes(cloud)) *sparse_spacing = s->sparse_spacing;
    free(s);
    if (best < least_agreeing * *spacing || best > most_agreeing * *spacing) *spacing = best;
    return MB_OK;
}
