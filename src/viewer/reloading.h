/* Opens the document again when one of its scene files is saved. */
#ifndef VIEWER_RELOADING_H
#define VIEWER_RELOADING_H

#include "viewer/state.h"

/* Call it after events. A file that cannot be opened leaves the scene, and shows why. */
void reloading_check(viewer_state *viewer);

#endif
