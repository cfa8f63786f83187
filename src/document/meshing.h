/* The one grid on which all of a document's frames are meshed, whichever of them are asked for. */
#ifndef MB_DOCUMENT_MESHING_H
#define MB_DOCUMENT_MESHING_H

#include "document/state.h"

/* Chooses the cell and the budget, before there is a scene. */
mb_status mb_meshing_plan(mb_document *document, mb_error *error);

#endif
