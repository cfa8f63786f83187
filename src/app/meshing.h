/* The one grid on which all of a document's frames are meshed, whichever of them are asked for. */
#ifndef APP_MESHING_H
#define APP_MESHING_H

#include "app/document.h"

/* Chooses the cell and the budget, before there is a scene. */
mb_status meshing_plan(app_document *document, mb_error *error);

#endif
