/* The field, and the radius and weight that suit it, where the input gives none. */
#ifndef MB_DOCUMENT_DEFAULTS_H
#define MB_DOCUMENT_DEFAULTS_H

#include "document/settings.h"

/* The field, unchecked. Its table points into the settings. */
mb_field mb_choose_field(const document_settings *settings, bool generated_2d, bool molecule);

/* Blender's and POV-Ray's radius is where the field ends, well beyond the surface. */
double mb_radius_per_shown_radius(const document_settings *settings);

/* Gives the radius that suits the surface. A liquid would swell by repeated or crowded points, so
 * only there does it tell of those. */
mb_status mb_default_spacing(const document_settings *settings, const mb_points *points,
                             mb_spacing *spacing, mb_error *error);

float mb_default_weight(const document_settings *settings);

/* Replaces the radii and weights that are NAN. A repeat gets radius 0, and a scan's crowd less
 * weight. */
mb_status mb_fill_in_sizes(const document_settings *settings, mb_spacing spacing, mb_points *points,
                           mb_error *error);

/* Makes the default surface a liquid if these are a simulation's particles. They are a particle
 * file's fullest frame, with NAN for the sizes that it lacks. */
void mb_choose_surface(document_settings *settings, const mb_points *particles);

#endif
