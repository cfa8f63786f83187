#include "viewer/gravity.h"

#include "program/basics.h"
#include "viewer/steering.h"

#include <stdlib.h>
#include <string.h>

static const double settling_bounce = 0.5;

/* Drag halves a ball's speed in this time, and stops it below this share of the scene's usual. */
static const double half_life_seconds = 0.7, resting_speed = 0.02;

/* Drag goes through the host, so a larger scene takes it less often. */
static const double least_drag_seconds = 0.05, drag_seconds_a_ball = 2e-6;

enum { BALLS_AT_ONCE = 1 << 16 };

/* Returns whether it changed the ball. */
typedef bool ball_edit(const viewer_stage *stage, size_t index, mb_ball *ball);

static mb_status edit_balls(const viewer_stage *stage, ball_edit *edit, mb_error *error) {
    mb_scene *scene = stage->document->scene;
    const size_t count = stage_ball_count(stage);
    mb_ball *balls = malloc((MIN(count, BALLS_AT_ONCE) + 1) * sizeof *balls);
    mb_status status = balls ? MB_OK : FAIL_MEMORY(error);
    for (size_t first = 0; first < count && status == MB_OK; first += BALLS_AT_ONCE) {
        const size_t part = MIN(count - first, BALLS_AT_ONCE);
        bool changed = false;
        status = mb_scene_read_balls(scene, first, balls, part, error);
        for (size_t i = 0; i < part && status == MB_OK; i++)
            changed |= edit(stage, first + i, &balls[i]);
        if (changed) status = mb_document_write_balls(stage->document, first, balls, part, error);
    }
    free(balls);
    return status;
}

/* A file's balls that lay still stay so. Spawned ones go by their place among the spawned. */
static bool relaunch(const viewer_stage *stage, size_t index, mb_ball *ball) {
    const mb_document *document = stage->document;
    const bool own = index < stage->own_count;
    if (own && !stage->first_velocities)
        memset(ball->velocity, 0, sizeof ball->velocity);
    else if (own)
        memcpy(ball->velocity, stage->first_velocities[index], sizeof ball->velocity);
    else
        memcpy(
            ball->velocity,
            mb_document_spawned_ball(document, ball->position, index - stage->own_count).velocity,
            sizeof ball->velocity);
    return true;
}

static bool slow_sideways(const viewer_stage *stage, size_t index, mb_ball *ball) {
    (void)index;
    const mb_document *document = stage->document;
    const double kept = exp2(-stage->undragged_seconds / half_life_seconds);
    bool changed = false;
    for (int i = 0; i < 3; i++) {
        if (document->motion.gravity[i] != 0 || ball->velocity[i] == 0) continue;
        const double speed = kept * ball->velocity[i];
        ball->velocity[i] = fabs(speed) > resting_speed * document->scale.speed ? (float)speed : 0;
        changed = true;
    }
    return changed;
}

bool gravity_pulls(const mb_motion *motion) {
    return motion->gravity[0] != 0 || motion->gravity[1] != 0 || motion->gravity[2] != 0;
}

static void start_pulling(const viewer_stage *stage) {
    mb_document *document = stage->document;
    mb_motion *motion = &document->motion;
    if (!mb_document_given(document, "bounce")) motion->bounce = settling_bounce;
    memcpy(motion->gravity, stage->first_motion.gravity, sizeof motion->gravity);
    if (gravity_pulls(motion)) return;
    /* From the ceiling, a ball falls for about a second and a half. */
    const int up = steer_up_axis(&document->picture);
    const double height =
        fmax(motion->bounds.high[up] - motion->bounds.low[up], document->scale.radius);
    motion->gravity[up] = document->picture.camera.up[up] < 0 ? height : -height;
}

mb_status gravity_toggle(viewer_stage *stage, mb_error *error) {
    mb_motion *motion = &stage->document->motion;
    stage->document->moves = true;
    if (!gravity_pulls(motion)) {
        start_pulling(stage);
        return MB_OK;
    }
    memset(motion->gravity, 0, sizeof motion->gravity);
    motion->bounce = stage->first_motion.bounce;
    return edit_balls(stage, relaunch, error);
}

mb_status gravity_drag(viewer_stage *stage, double seconds, mb_error *error) {
    if (stage->document->motion.bounce == stage->first_motion.bounce) return MB_OK;
    stage->undragged_seconds += seconds;
    const double due = least_drag_seconds + drag_seconds_a_ball * (double)stage_ball_count(stage);
    if (stage->undragged_seconds < due) return MB_OK;
    TRY(edit_balls(stage, slow_sideways, error));
    stage->undragged_seconds = 0;
    return MB_OK;
}
