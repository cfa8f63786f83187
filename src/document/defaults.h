/* The field, and the radius and weight that suit it, before any ball is known. */
#ifndef MB_DOCUMENT_DEFAULTS_H
#define MB_DOCUMENT_DEFAULTS_H

#include "document/settings.h"

/* The field, unchecked. Its table points into the settings. */
mb_field mb_choose_field(const document_settings *settings, bool generated_2d, bool molecule);

/* Blender's and POV-Ray's radius is where the field ends, well beyond the surface. */
double mb_radius_per_shown_radius(const document_settings *settings);

float mb_default_weight(const document_settings *settings);

#endif
