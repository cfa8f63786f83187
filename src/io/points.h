#ifndef MB_IO_POINTS_H
#define MB_IO_POINTS_H

#include <metaballs/files.h>

/* Checks the shape of a caller's points, not their values. Errors: MB_ERROR_ARGUMENT. */
mb_status mb_points_check(const mb_points *points, mb_error *error);

void mb_attribute_free(mb_attribute *attribute);

/* As a scene file spells them. */
extern const char *const mb_property_names[MB_PROPERTY_COUNT], *const mb_ease_names[MB_EASE_COUNT];

/* What is wrong with a property's numbers, in words that follow its name; or NULL. */
const char *mb_property_fault(mb_property property, const double *values, size_t count);

#endif
