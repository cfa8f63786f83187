/* What the keys do. */
#ifndef VIEWER_KEYS_H
#define VIEWER_KEYS_H

#include "viewer/state.h"

/* Keys that type nothing have these codes; the others have their character. */
enum { KEY_CODE_BASE = 1 << 21 };
#define KEY_CODE(glfw_key) (KEY_CODE_BASE + (glfw_key))

void keys_press(viewer_state *viewer, unsigned code);

/* Shows, for a few seconds, how to begin on this stage. */
void keys_hint(viewer_state *viewer);

/* What the pointer and the keys do on this stage. */
help_page keys_help(const viewer_stage *stage);

#endif
