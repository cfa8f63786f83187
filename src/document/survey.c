#include "document/survey.h"

#include "core/numbers.h"

static void widen(mb_range *range, const mb_range *more) {
    for (int axis = 0; axis < range->dims; axis++) {
        range->low[axis] = fmin(range->low[axis], more->low[axis]);
        range->high[axis] = fmax(range->high[axis], more->high[axis]);
    }
}

static void widen_by_keys(mb_range *range, const mb_points *points) {
    for (size_t i = 0; i < points->key_count; i++) {
        const mb_key *key = &points->keys[i];
        if (key->property != MB_PROPERTY_POSITION && key->property != MB_PROPERTY_TO) continue;
        mb_range place = {.dims = range->dims};
        for (int axis = 0; axis < range->dims; axis++)
            place.low[axis] = place.high[axis] = key->values[axis];
        widen(range, &place);
    }
}

/* How far a ball goes from its centre, at most. */
static double outer_radius(const mb_points *points, size_t index) {
    double outer = points->radii[index];
    for (int axis = 0; axis < 3 && points->shapes; axis++) {
        const mb_shape *shape = &points->shapes[index];
        outer = fmax(outer, (points->radii[index] + shape->box[axis]) * shape->scale[axis]);
    }
    return outer;
}

frame_bulk mb_bulk_find(const mb_points *points, bool wanted) {
    frame_bulk bulk = {.range.dims = points->dims};
    double largest = 0;
    for (size_t i = 0; i < points->count; i++) {
        bulk.unsized |= isnan(points->radii[i]) != 0;
        const double outer = outer_radius(points, i);
        if (outer > largest) largest = outer;
    }
    wanted |= points->key_count > 0;
    bulk.strays = mb_find_bulk(points->positions, (size_t)points->dims * sizeof(double),
                               points->count, points->dims, wanted ? INFINITY : 2.0 * largest,
                               bulk.range.low, bulk.range.high);
    bulk.count = points->count - bulk.strays;
    widen_by_keys(&bulk.range, points);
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

void mb_bulk_join(frame_bulk *bulk, const frame_bulk *more, const mb_points *points) {
    if (more->count == 0) return;
    if (bulk->count == 0) bulk->range = more->range;
    widen(&bulk->range, &more->range);
    bulk->strays += more->strays;
    bulk->count = 0;
    for (size_t i = 0; i < points->count; i++) bulk->count += mb_bulk_holds(bulk, points, i);
    bulk->strays = points->count - bulk->count;
}

/* Sums of equal balls differ by their rounding, which must not decide. */
static void compete(best_frame *best, size_t frame, double score) {
    if (score > best->score * (1 + 1e-6)) *best = (best_frame){frame, score};
}

void mb_survey_add(frame_survey *survey, size_t frame, const mb_points *points,
                   const frame_bulk *bulk) {
    if (bulk->count == 0) return;
    if (survey->fullest.score == 0) *survey = (frame_survey){.range = bulk->range};
    widen(&survey->range, &bulk->range);
    double inverses = 0, squares = 0;
    for (size_t i = 0; i < points->count; i++) {
        if (!mb_bulk_holds(bulk, points, i)) continue;
        const double radius = points->radii[i];
        survey->largest_radius = MB_MAX(survey->largest_radius, radius);
        squares += radius * radius;
        if (radius > 0) inverses += 1 / radius;
    }
    survey->most_strays = MB_MAX(survey->most_strays, bulk->strays);
    compete(&survey->fullest, frame, (double)bulk->count);
    compete(&survey->fullest_unsized, frame, bulk->unsized ? (double)bulk->count : 0);
    compete(&survey->finest, frame, inverses / (double)bulk->count);
    compete(&survey->broadest, frame, squares);
}

void mb_survey_add_to_all(frame_survey *survey, const mb_points *points, const frame_bulk *bulk) {
    frame_survey more = {0};
    mb_survey_add(survey->fullest.score > 0 ? &more : survey, 0, points, bulk);
    if (more.fullest.score == 0) return;
    widen(&survey->range, &more.range);
    survey->largest_radius = fmax(survey->largest_radius, more.largest_radius);
    survey->most_strays += more.most_strays;
    survey->fullest.score += more.fullest.score;
    survey->broadest.score += more.broadest.score;
}

void mb_survey_add_default_radius(frame_survey *survey, double radius) {
    const best_frame unsized = survey->fullest_unsized;
    survey->largest_radius = fmax(survey->largest_radius, radius);
    compete(&survey->finest, unsized.frame, 1 / radius);
    compete(&survey->broadest, unsized.frame, unsized.score * radius * radius);
}
