/* The pointer, and the balls that it adds: one under the cursor, and a stream of spawned ones. */
#ifndef VIEWER_TOOL_H
#define VIEWER_TOOL_H

#include "viewer/overlay.h"
#include "viewer/stage.h"
#include "viewer/steering.h"

/* A longer gap between frames is a suspended process, and is not made up for. */
enum { LONGEST_FRAME_SECONDS = 10 };

typedef enum viewer_drag {
    DRAG_NONE,
    DRAG_SPAWN,
    DRAG_CARVE,
    DRAG_POUR,
    DRAG_PULL,
    DRAG_PAN,
    DRAG_ORBIT
} viewer_drag;

typedef struct viewer_pointer {
    double cursor[2]; /* in window units */
    spot at;          /* the same place */
    bool inside;
    viewer_drag drag;
    int button;        /* the one that drags */
    spot spawned_at;   /* where the last ball was spawned */
    double next_spawn; /* when */
    spot stirred_at;   /* where it stood at a liquid's last step */
} viewer_pointer;

/* Whether a ball follows the cursor, and the left button spawns. */
bool tool_is_offered(const viewer_stage *stage);

/* Whether the cursor has a ball just now, and which. */
bool tool_cursor_ball(const viewer_stage *stage, const viewer_pointer *pointer, mb_ball *ball);

/* Spawns the balls that are due, for a scene that will next move on by `seconds`. */
mb_status tool_spawn(viewer_stage *stage, viewer_pointer *pointer, viewer_overlay *overlay,
                     double now, double seconds, mb_error *error);

#endif
