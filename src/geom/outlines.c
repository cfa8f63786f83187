#include "geom/outlines.h"

#include "core/error.h"
#include "core/numbers.h"
#include "geom/bezier.h"
#include "geom/plane.h"
#include <stdlib.h>
#include <string.h>

/* In pixels. Tracing is far closer than these, except on an edge too steep for the samples. That
 * comes out jagged, by up to an eighth of a pixel to either side, which leaves an eighth. */
static const double curve_tolerance = 0.12;
static const double polygon_tolerance = 0.1;
static const double thinning_tolerance = 0.025;

/* A loop shorter than this gets tighter tolerances, so that it keeps its area. */
static const double full_size_length = 12;

/* Smaller loops come from a sample that barely passes the threshold. */
static const double least_area = 0.01;

enum {
    WIDEST_THINNING = 12,  /* points: fitting needs some every few pixels */
    WIDEST_POLYGON = 1024, /* points: bounds the time and depth of the recursion */
};

typedef struct traced {
    mb_contour contour;
    uint32_t shape;
} traced;

void mb_outlines_free(mb_outlines *outlines) {
    free(outlines->traced.items);
    free(outlines->points.items);
    free(outlines->curves.items);
    free(outlines->line.items);
    free(outlines->thinned.items);
    free(outlines->numbers.items);
}

/* Douglas and Peucker (1973). Copies the points to keep, without the last, and returns how many. */
static size_t simplify(const mb_point *points, size_t last, double tolerance, size_t widest,
                       mb_point *kept) {
    size_t split = last / 2;
    if (last <= widest) {
        double worst = tolerance * tolerance;
        split = 0;
        for (size_t i = 1; i < last; i++) {
            const double gap2 = mb_plane_gap2(points[i], points[0], points[last]);
            if (gap2 <= worst) continue;
            worst = gap2;
            split = i;
        }
    }
    if (split == 0) {
        *kept = *points;
        return 1;
    }
    const size_t count = simplify(points, split, tolerance, widest, kept);
    return count + simplify(points + split, last - split, tolerance, widest, kept + count);
}

/* A bit for each edge of the frame that the point lies on. */
static int edges_of(const mb_outlines *outlines, mb_point point) {
    return (point.x == 0) | (point.x == outlines->corner.x) << 1 | (point.y == 0) << 2 |
           (point.y == outlines->corner.y) << 3;
}

static bool is_same(mb_point a, mb_point b) {
    return a.x == b.x && a.y == b.y;
}

static size_t drop_repeats(mb_point *points, size_t count) {
    size_t kept = 1;
    for (size_t i = 1; i < count; i++)
        if (!is_same(points[i], points[kept - 1])) points[kept++] = points[i];
    return kept - (kept > 1 && is_same(points[0], points[kept - 1]));
}

/* Copies the loop into `line` from its best start and back to it, without the inner points of its
 * straight runs along the frame. Returns the index of the last point. */
static size_t unroll(const mb_outlines *outlines, mb_point *points, size_t count, mb_point *line) {
    size_t kept = 0, start = 0;
    const int first_edges = edges_of(outlines, points[0]);
    int before = edges_of(outlines, points[count - 1]), here = first_edges, start_edges = 0;
    for (size_t i = 0; i < count; i++) {
        const int after = i + 1 < count ? edges_of(outlines, points[i + 1]) : first_edges;
        if (!(before & here & after)) {
            /* A corner on the frame must be the start; otherwise the top makes the neatest one. */
            if (!start_edges && (here || points[i].y < points[start].y)) {
                start = kept;
                start_edges = here;
            }
            points[kept++] = points[i];
        }
        before = here;
        here = after;
    }
    for (size_t i = 0; i <= kept; i++)
        line[i] = points[start + i < kept ? start + i : start + i - kept];
    return kept;
}

/* Whether the line keeps turning one way and then the other, as no contour does at this scale. */
static bool is_jagged(const mb_point *line, size_t last) {
    const double least_turn = 0.004; /* the cross product of two steps, in square pixels */
    size_t reversals = 0;
    double before = 0;
    for (size_t i = 1; i < last; i++) {
        const double turn = mb_plane_cross(mb_plane_between(line[i - 1], line[i]),
                                           mb_plane_between(line[i], line[i + 1]));
        if (fabs(turn) < least_turn) continue;
        reversals += turn * before < 0;
        before = turn;
    }
    return reversals > 4 + last / 16;
}

static void smooth(mb_point *line, size_t last) {
    for (int pass = 0; pass < 2; pass++) {
        mb_point before = line[0];
        for (size_t i = 1; i < last; i++) {
            const mb_point here = line[i], after = line[i + 1];
            line[i] = (mb_point){(before.x + 2 * here.x + after.x) / 4,
                                 (before.y + 2 * here.y + after.y) / 4};
            before = here;
        }
    }
}

/* Adds the smooth piece from line[0] to line[last]. */
static mb_status add_piece(mb_outlines *outlines, mb_point *line, size_t last, double scale,
                           mb_error *error) {
    const bool jagged = is_jagged(line, last);
    if (jagged) smooth(line, last);
    if (!mb_list_reserve(&outlines->thinned, last + 1, sizeof(mb_point)))
        return MB_FAIL_MEMORY(error);
    mb_point *thinned = outlines->thinned.items;
    const size_t steps = simplify(line, last, thinning_tolerance * scale, WIDEST_THINNING, thinned);
    thinned[steps] = line[last];

    mb_list *points = &outlines->points, *curves = &outlines->curves;
    if (!mb_list_reserve(points, steps, sizeof(mb_point)) ||
        !mb_list_reserve(curves, steps, sizeof(mb_curve)) ||
        !mb_list_reserve(&outlines->numbers, 2 * (steps + 1), sizeof(double)))
        return MB_FAIL_MEMORY(error);
    points->count += simplify(thinned, steps, polygon_tolerance * scale * scale, WIDEST_POLYGON,
                              (mb_point *)points->items + points->count);
    double *numbers = outlines->numbers.items;
    const mb_fit fit = {.points = thinned,
                        .count = steps + 1,
                        .closed = !edges_of(outlines, line[0]),
                        .tolerance = curve_tolerance * (jagged ? 1 : scale),
                        .lengths = numbers,
                        .parameters = numbers + steps + 1};
    curves->count += mb_fit_curves(&fit, (mb_curve *)curves->items + curves->count);
    return MB_OK;
}

mb_status mb_outlines_add(void *user, mb_point *points, size_t count, uint32_t region,
                          mb_error *error) {
    mb_outlines *outlines = user;
    if (outlines->points.count > MB_MAX_CONTOUR_POINTS) return MB_FAIL_CONTOUR_LIMIT(error);
    if (!mb_list_reserve(&outlines->line, count + 1, sizeof(mb_point)) ||
        !mb_list_reserve(&outlines->traced, 1, sizeof(traced)))
        return MB_FAIL_MEMORY(error);
    mb_point *line = outlines->line.items;
    const size_t last = unroll(outlines, points, drop_repeats(points, count), line);

    double length = 0, area = 0; /* with y down, positive for a hole */
    for (size_t i = 0; i < last; i++) {
        length += mb_plane_distance(line[i], line[i + 1]);
        area += mb_plane_cross(mb_plane_between(line[0], line[i]),
                               mb_plane_between(line[0], line[i + 1])) /
                2;
    }
    if (fabs(area) < least_area) return MB_OK;

    mb_contour contour = {.first_point = outlines->points.count,
                          .first_curve = outlines->curves.count,
                          .hole = area > 0};
    const double scale = MB_CLAMP(length / full_size_length, 0.25, 1);
    for (size_t first = 0, i = 1; i <= last; i++) {
        if (i < last && !edges_of(outlines, line[i])) continue;
        MB_TRY(add_piece(outlines, line + first, i - first, scale, error));
        first = i;
    }
    contour.point_count = outlines->points.count - contour.first_point;
    contour.curve_count = outlines->curves.count - contour.first_curve;
    if (contour.point_count < 3) { /* a sliver, thinner than the tolerance */
        outlines->points.count = contour.first_point;
        outlines->curves.count = contour.first_curve;
        return MB_OK;
    }
    ((traced *)outlines->traced.items)[outlines->traced.count++] = (traced){contour, region};
    return MB_OK;
}

static int compare_traced(const void *left, const void *right) {
    const traced *a = left, *b = right;
    if (a->shape != b->shape) return a->shape < b->shape ? -1 : 1;
    if (a->contour.hole != b->contour.hole) return a->contour.hole ? 1 : -1;
    return a->contour.first_point < b->contour.first_point ? -1 : 1;
}

mb_status mb_outlines_finish(mb_outlines *outlines, mb_loops *loops, mb_contours *contours,
                             mb_error *error) {
    const size_t count = outlines->traced.count;
    if (count == 0) return MB_OK;
    mb_contour *sorted = malloc(count * sizeof *sorted);
    if (!sorted) return MB_FAIL_MEMORY(error);
    traced *all = outlines->traced.items;
    for (size_t i = 0; i < count; i++) all[i].shape = mb_loops_shape(loops, all[i].shape);
    qsort(all, count, sizeof *all, compare_traced);
    for (size_t i = 0; i < count; i++) sorted[i] = all[i].contour;

    *contours = (mb_contours){.contours = sorted,
                              .count = count,
                              .points = outlines->points.items,
                              .point_count = outlines->points.count,
                              .curves = outlines->curves.items,
                              .curve_count = outlines->curves.count};
    outlines->points = outlines->curves = (mb_list){0};
    return MB_OK;
}

/* Returns the longer array, or NULL with the first untouched. */
static void *joined(void *items, size_t count, const void *more, size_t more_count, size_t size) {
    char *all = realloc(items, (count + more_count) * size);
    if (all) memcpy(all + count * size, more, more_count * size);
    return all;
}

mb_status mb_contours_take(mb_contours *all, mb_contours *more, uint32_t group, mb_error *error) {
    if (more->count == 0) return MB_OK;
    for (mb_contour *loop = more->contours; loop < more->contours + more->count; loop++) {
        loop->group = (uint8_t)group;
        loop->first_point += all->point_count;
        loop->first_curve += all->curve_count;
    }
    if (all->count == 0) {
        *all = *more;
        *more = (mb_contours){0};
        return MB_OK;
    }
    if (all->point_count + more->point_count > MB_MAX_CONTOUR_POINTS)
        return MB_FAIL_CONTOUR_LIMIT(error);
    mb_contour *loops =
        joined(all->contours, all->count, more->contours, more->count, sizeof *loops);
    if (loops) all->contours = loops;
    mb_point *points =
        joined(all->points, all->point_count, more->points, more->point_count, sizeof *points);
    if (points) all->points = points;
    mb_curve *curves =
        joined(all->curves, all->curve_count, more->curves, more->curve_count, sizeof *curves);
    if (curves) all->curves = curves;
    if (!loops || !points || !curves) return MB_FAIL_MEMORY(error);
    all->count += more->count;
    all->point_count += more->point_count;
    all->curve_count += more->curve_count;
    return MB_OK;
}

void mb_contours_free(mb_contours *contours) {
    if (!contours) return;
    free(contours->contours);
    free(contours->points);
    free(contours->colors);
    free(contours->seams);
    free(contours->color_grid.colors);
    free(contours->curves);
    *contours = (mb_contours){0};
}
