/* The balls that the pointer adds: one under the cursor, and a stream of spawned ones. */
#include "viewer/viewer.h"

#include "core/error.h"
#include "core/numbers.h"

enum { SPAWNS_A_SECOND = 60, MOST_SPAWNS_A_FRAME = LONGEST_FRAME_SECONDS * SPAWNS_A_SECOND };

bool tool_is_offered(const viewer_stage *stage) {
    const app_document *document = stage->document;
    return document_takes_steps(document) &&
           (document->generated || given(&document->settings, OPTION_CURSOR_RADIUS));
}

bool tool_cursor_ball(const viewer_state *viewer, mb_ball *ball) {
    const viewer_pointer *pointer = &viewer->pointer;
    const app_document *document = viewer->stage.document;
    double point[3];
    steer_point(&document->picture, pointer->at, point);
    *ball = document_cursor_ball(document, point);
    if (pointer->drag == DRAG_CARVE) {
        /* Enough to cut through packed fluid. With no reach, far less eats far more. */
        ball->weight *= document->field.kernel == MB_KERNEL_INVERSE_SQUARE ? -2.0F : -10.0F;
        return true;
    }
    /* In 3D the pointer steers, and a ball under it would keep the picture from coming to rest. */
    return pointer->drag == DRAG_SPAWN ||
           (pointer->inside && document->picture.dims == 2 && tool_is_offered(&viewer->stage));
}

mb_status tool_lift(viewer_stage *stage, mb_error *error) {
    if (!stage->has_cursor_ball) return MB_OK;
    MB_TRY(mb_scene_remove_balls(stage->document->scene, stage->cursor_index, 1, error));
    stage->has_cursor_ball = false;
    return MB_OK;
}

/* A scene that can grow no further is no error: it takes no more balls, and `added` is false. */
static mb_status append(viewer_stage *stage, const mb_ball *balls, size_t count, bool *added,
                        mb_error *error) {
    mb_scene *scene = stage->document->scene;
    const size_t first = mb_scene_count(scene), needed = first + count;
    *added = false;
    if (needed > stage->capacity) {
        const size_t roomy = MB_MIN(needed + needed / 16 + 1024, MB_MAX_BALLS);
        const mb_status status = mb_scene_reserve(scene, roomy, error);
        if (status == MB_ERROR_LIMIT || status == MB_ERROR_DEVICE_MEMORY || needed > roomy)
            return MB_OK;
        MB_TRY(status);
        stage->capacity = roomy;
    }
    MB_TRY(mb_scene_write_balls(scene, first, balls, count, error));
    *added = true;
    return MB_OK;
}

mb_status tool_place(viewer_stage *stage, const mb_ball *ball, mb_error *error) {
    mb_scene *scene = stage->document->scene;
    if (stage->has_cursor_ball)
        return mb_scene_write_balls(scene, stage->cursor_index, ball, 1, error);
    stage->cursor_index = mb_scene_count(scene);
    return append(stage, ball, 1, &stage->has_cursor_ball, error);
}

mb_status tool_spawn(viewer_state *viewer, double now, double seconds, mb_error *error) {
    viewer_pointer *pointer = &viewer->pointer;
    viewer_stage *stage = &viewer->stage;
    if (pointer->drag != DRAG_SPAWN || now < pointer->next_spawn) return MB_OK;
    const double due = floor((now - pointer->next_spawn) * SPAWNS_A_SECOND) + 1;
    const size_t count = (size_t)fmin(due, MOST_SPAWNS_A_FRAME);
    pointer->next_spawn += due / SPAWNS_A_SECOND;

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
        balls[i] = document_spawned_ball(stage->document, point, stage->spawned++);
        for (int axis = 0; axis < 3; axis++)
            balls[i].position[axis] -= balls[i].velocity[axis] * share * seconds;
    }
    pointer->spawned_at = pointer->at;
    stage->document->moves = true;
    bool added = false;
    MB_TRY(append(stage, balls, count, &added, error));
    if (!added) overlay_say(viewer, "no room for more balls");
    return MB_OK;
}
