/* Turns settings into the library's descriptors. */
#ifndef APP_RESOLVE_H
#define APP_RESOLVE_H

#include "app/document.h"

/* The field, unchecked. Its table points into the settings. */
mb_field choose_field(const app_settings *settings, bool generated_2d, bool molecule);

/* Blender's and POV-Ray's radius is where the field ends, well beyond the surface. */
double radius_per_shown_radius(const app_settings *settings);

float default_weight(const app_settings *settings);

/* Each sets and checks the document's member of its name. */
mb_status resolve_field(app_document *document, mb_error *error);
mb_status resolve_motion(app_document *document, mb_error *error);
mb_status resolve_picture(app_document *document, mb_error *error);

static inline bool document_travels(const app_document *document) {
    return document->travels[0] || document->travels[1] || document->travels[2];
}

#endif
