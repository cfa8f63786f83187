/* Turns settings into the library's motion: the walls, gravity and jets, along the shown axes. */
#ifndef MB_DOCUMENT_MOTION_H
#define MB_DOCUMENT_MOTION_H

#include "document/state.h"

/* Sets and checks the document's motion, and whether its balls move. */
mb_status mb_motion_resolve(mb_document *document, mb_error *error);

static inline bool document_travels(const mb_document *document) {
    return document->own->travels[0] || document->own->travels[1] || document->own->travels[2];
}

#endif
