/* GLFW's events. They arrive between frames. */
#ifndef VIEWER_INPUT_H
#define VIEWER_INPUT_H

#include "viewer/state.h"

void input_listen(viewer_state *viewer);

#endif
