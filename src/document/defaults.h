/* The field, and the radius and weight that suit it, where the input gives none. */
#ifndef MB_DOCUMENT_DEFAULTS_H
#define MB_DOCUMENT_DEFAULTS_H

#include "document/settings.h"

/* The field, unchecked. Its table points into the settings. */
mb_field mb_choose_field(const document_settings *settings, bool generated_2d, bool molecule);

/* Blender's and POV-Ray's radius is where the field ends, well beyond the surface. */
double mb_radius_per_shown_radius(const document_settings *settings);

/* From the points' spacing. */
mb_status mb_default_radius(const document_settings *settings, const mb_points *points,
                            double *radius, mb_error *error);

float mb_default_weight(const document_settings *settings);

/* Replaces the radii and weights that are NAN. */
void mb_fill_in_sizes(const document_settings *settings, mb_points *points, double default_radius);

/* Makes the default surface a liquid if these are a simulation's particles. They are a particle
 * file's fullest frame, with NAN for the sizes that it lacks. */
void mb_choose_surface(document_settings *settings, const mb_points *particles);

#endif
