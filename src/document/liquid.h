/* What a document adds to its motion for a liquid. */
#ifndef MB_DOCUMENT_LIQUID_H
#define MB_DOCUMENT_LIQUID_H

#include "document/state.h"

/* Fills in the motion's kind and the liquid's members, once its bounds and jets are known. */
mb_status mb_liquid_resolve(mb_document *document, mb_error *error);

/* The mean radius of the balls that are not fixed, or 0. */
double mb_liquid_radius(const mb_points *points);

/* Has the attached scene check the liquid, so that a bad one fails before any output. */
mb_status mb_liquid_check(const mb_document *document, mb_error *error);

#endif
