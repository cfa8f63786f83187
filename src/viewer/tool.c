#include "viewer/tool.h"

#include "program/basics.h"
#include "viewer/fountain.h"

enum { SPAWNS_A_SECOND = 60, MOST_SPAWNS_A_FRAME = FOUNTAIN_BALLS };

bool tool_is_offered(const viewer_stage *stage) {
    const mb_document *document = stage->document;
    return !plays_frames(document) && !flows(document) &&
           (document->generated || mb_document_given(document, "cursor-radius"));
}

bool tool_cursor_ball(const viewer_stage *stage, const viewer_pointer *pointer, mb_ball *ball) {
    const mb_document *document = stage->document;
    double point[3];
    steer_point(&document->picture, pointer->at, point);
    *ball = mb_document_cursor_ball(document, point);
    if (pointer->drag == DRAG_CARVE) {
        /* Enough to cut through packed fluid. With no reach, far less eats far more. */
        ball->weight *= document->field.kernel == MB_KERNEL_INVERSE_SQUARE ? -2.0F : -10.0F;
        return true;
    }
    /* In 3D the pointer steers, and a ball under it would keep the picture from coming to rest. */
    return pointer->drag == DRAG_SPAWN ||
           (pointer->inside && document->picture.dims == 2 && tool_is_offered(stage));
}

mb_status tool_spawn(viewer_stage *stage, viewer_pointer *pointer, viewer_overlay *overlay,
                     double now, double seconds, mb_error *error) {
    if (pointer->drag != DRAG_SPAWN || now < pointer->next_spawn) return MB_OK;
    const double due = floor((now - pointer->next_spawn) * SPAWNS_A_SECOND) + 1;
    const size_t count = (size_t)fmin(due, MOST_SPAWNS_A_FRAME);
    pointer->next_spawn += (double)count / SPAWNS_A_SECOND; /* the rest come in the next frames */

    /* Each is born at its own moment and place along the pointer's path, so the stream stays even
     * however slow the frames are. */
    mb_ball balls[MOST_SPAWNS_A_FRAME];
    for (size_t i = 0; i < count; i++) {
        const double share = (double)(i + 1) / (double)count;
        const spot from = pointer->spawned_at, to = pointer->at;
        double point[3];
        steer_point(&stage->document->picture,
                    (spot){from.x + share * (to.x - from.x), from.y + share * (to.y - from.y)},
                    point);
        balls[i] = mb_document_spawned_ball(stage->document, point, stage->spawned + i);
        for (int axis = 0; axis < 3; axis++)
            balls[i].position[axis] -= balls[i].velocity[axis] * share * seconds;
    }
    pointer->spawned_at = pointer->at;
    stage->document->moves = true;
    bool added = false;
    TRY(fountain_add(stage, balls, count, &added, error));
    if (!added) overlay_say(overlay, "no room for more balls");
    return MB_OK;
}
