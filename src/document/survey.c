#include "document/survey.h"

#include "core/numbers.h"

frame_bulk mb_bulk_find(const mb_points *points, bool wanted) {
    frame_bulk bulk = {.range.dims = points->dims};
    float largest = 0;
    for (size_t i = 0; i < points->count; i++) {
        bulk.unsized |= isnan(points->radii[i]) != 0;
        if (points->radii[i] > largest) largest = points->radii[i];
    }
    bulk.strays = mb_find_bulk(points->positions, (size_t)points->dims * sizeof(double),
                               points->count, points->dims, wanted ? INFINITY : 2.0 * largest,
                               bulk.range.low, bulk.range.high);
    bulk.count = points->count - bulk.strays;
    return bulk;
}

bool mb_bulk_holds(const frame_bulk *bulk, const mb_points *points, size_t index) {
    if (bulk->strays == 0) return true;
    const double *position = points->positions + index * (size_t)points->dims;
    for (int axis = 0; axis < points->dims; axis++)
        if (position[axis] < bulk->range.low[axis] || position[axis] > bulk->range.high[axis])
            return false;
    return true;
}

/* Sums of equal balls differ by their rounding, which must not decide. */
static void compete(best_frame *best, size_t frame, double score) {
    if (score > best->score * (1 + 1e-6)) *best = (best_frame){frame, score};
}

static void widen(mb_range *range, const mb_range *more) {
    for (int axis = 0; axis < range->dims; axis++) {
        range->low[axis] = fmin(range->low[axis], more->low[axis]);
        range->high[axis] = fmax(range->high[axis], more->high[axis]);
    }
}

void mb_survey_add(frame_survey *survey, size_t frame, const mb_points *points,
                   const frame_bulk *bulk) {
    if (bulk->count == 0) return;
    if (survey->fullest.score == 0)
        *survey =
            (frame_survey){.range = bulk->range, .color_low = INFINITY, .color_high = -INFINITY};
    widen(&survey->range, &bulk->range);
    double inverses = 0, squares = 0;
    for (size_t i = 0; i < points->count; i++) {
        if (!mb_bulk_holds(bulk, points, i)) continue;
        const double radius = points->radii[i];
        survey->largest_radius = MB_MAX(survey->largest_radius, radius);
        squares += radius * radius;
        if (radius > 0) inverses += 1 / radius;
        if (!points->attribute) continue;
        survey->color_low = MB_MIN(survey->color_low, points->attribute[i]);
        survey->color_high = MB_MAX(survey->color_high, points->attribute[i]);
    }
    survey->most_strays = MB_MAX(survey->most_strays, bulk->strays);
    compete(&survey->fullest, frame, (double)bulk->count);
    compete(&survey->fullest_unsized, frame, bulk->unsized ? (double)bulk->count : 0);
    compete(&survey->finest, frame, inverses / (double)bulk->count);
    compete(&survey->broadest, frame, squares);
}

void mb_survey_add_default_radius(frame_survey *survey, double radius) {
    const best_frame unsized = survey->fullest_unsized;
    survey->largest_radius = fmax(survey->largest_radius, radius);
    compete(&survey->finest, unsized.frame, 1 / radius);
    compete(&survey->broadest, unsized.frame, unsized.score * radius * radius);
}
