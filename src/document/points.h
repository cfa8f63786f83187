/* Points that have every attribute, which is how a document holds them. */
#ifndef MB_DOCUMENT_POINTS_H
#define MB_DOCUMENT_POINTS_H

#include <metaballs/files.h>

/* Sets the count and allocates whichever arrays are missing. New points, and new attributes of the
 * old ones, are as if a scene file had left them out. Free them with mb_points_free. */
mb_status mb_points_resize(mb_points *points, size_t count, mb_error *error);

/* Checks a caller's arrays. Errors: MB_ERROR_ARGUMENT names the first bad point; MB_ERROR_LIMIT. */
mb_status mb_points_check_arrays(const mb_points *points, mb_error *error);

/* Copies the arrays that describe the balls. Free the copy whether or not this succeeds. */
mb_status mb_points_copy(const mb_points *points, mb_points *copy, mb_error *error);

/* Gives the points their own copy of the names that their attribute counts in. */
mb_status mb_points_name_attribute(mb_points *points, const char *const *names, size_t count,
                                   mb_error *error);

/* Adds points of the same dimensions. Both have every attribute, and `more` has groups, which keep
 * their numbers. */
mb_status mb_points_append(mb_points *points, const mb_points *more, mb_error *error);

/* Multiplies the radii, in the keys too. */
void mb_points_scale_radii(mb_points *points, double factor);

/* Gives them the array `fixed`, if they lack it. */
mb_status mb_points_allow_fixed(mb_points *points, mb_error *error);

static inline bool mb_point_is_fixed(const mb_points *points, size_t index) {
    return points->fixed && points->fixed[index];
}

#endif
