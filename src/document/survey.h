/* What the defaults need to know of the frames. Strays have no part in it. */
#ifndef MB_DOCUMENT_SURVEY_H
#define MB_DOCUMENT_SURVEY_H

#include "document/cut.h"

/* One frame's balls but their strays. */
typedef struct frame_bulk {
    mb_range range;
    size_t count, strays;
    bool unsized; /* some ball takes the default radius */
} frame_bulk;

/* Radii may be NAN. Generated balls are all `wanted` where they are, and so are those beside keys.
 * The range holds every place that a key gives. */
frame_bulk mb_bulk_find(const mb_points *points, bool wanted);

bool mb_bulk_holds(const frame_bulk *bulk, const mb_points *points, size_t index);

/* Widens a bulk by that of further balls. `points` has those of both. */
void mb_bulk_join(frame_bulk *bulk, const frame_bulk *more, const mb_points *points);

/* The earliest frame with the highest score, which stays 0 until there is one. */
typedef struct best_frame {
    size_t frame;
    double score;
} best_frame;

typedef struct frame_survey {
    mb_range range;
    double largest_radius;
    size_t most_strays;
    best_frame fullest, fullest_unsized; /* by the count of balls */
    best_frame finest;                   /* by the mean of 1 / radius */
    best_frame broadest;                 /* by the sum of the radii squared */
} frame_survey;

void mb_survey_add(frame_survey *survey, size_t frame, const mb_points *points,
                   const frame_bulk *bulk);

/* Counts in balls that every frame has. */
void mb_survey_add_to_all(frame_survey *survey, const mb_points *points, const frame_bulk *bulk);

/* Counts in the balls that had no radius when they were added. */
void mb_survey_add_default_radius(frame_survey *survey, double radius);

#endif
