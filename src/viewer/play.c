#include "viewer/play.h"

#include "program/basics.h"
#include "viewer/gravity.h"
#include "viewer/liquid.h"

enum { MOST_STEPS_A_FRAME = 60 };

bool play_runs(const viewer_stage *stage) {
    const mb_document *document = stage->document;
    return !stage->paused &&
           (plays_frames(document) || flows(document) || mb_document_given(document, "turntable") ||
            (document->moves && stage_ball_count(stage) > 0));
}

mb_status play_seek(viewer_stage *stage, double frame, mb_error *error) {
    mb_document *document = stage->document;
    const double length =
        (double)(document->frame_count > 1 ? document->frame_count : document->period);
    stage->frame = plays_frames(document) ? fmod(frame + length, length) : frame;
    if ((uint64_t)stage->frame == document->frame) return MB_OK;
    TRY(stage_lift_cursor(stage, error));
    const mb_camera steered = document->picture.camera;
    const mb_status status = mb_document_seek(document, (uint64_t)stage->frame, error);
    document->picture.camera = steered;
    return status;
}

/* A frame that cannot be read pauses the animation, and the window stays. */
static void play_frames(viewer_stage *stage, viewer_overlay *overlay, double seconds) {
    mb_document *document = stage->document;
    const double frames = seconds * document->fps;
    if (mb_document_given(document, "turntable"))
        document->picture.camera =
            mb_camera_turn(document->picture.camera, frames / (double)document->period);
    if (!plays_frames(document)) {
        stage->frame += frames;
        stage->has_stepped |= document->moves;
        return;
    }
    mb_error error;
    const mb_status status = play_seek(stage, stage->frame + frames, &error);
    stage->paused |= status != MB_OK;
    overlay_report(overlay, status, &error);
}

/* Straight flight with a perfect bounce is exact in one step of any length. */
static uint64_t steps_for(const mb_motion *motion, double seconds) {
    if (!gravity_pulls(motion) && motion->bounce == 1) return 1;
    return (uint64_t)CLAMP(round(seconds / motion->seconds), 1, MOST_STEPS_A_FRAME);
}

static bool is_within(const mb_box *box, const double point[3]) {
    for (int i = 0; i < 3; i++)
        if (point[i] < box->low[i] || point[i] > box->high[i]) return false;
    return true;
}

mb_status play_advance(viewer_stage *stage, viewer_pointer *pointer, viewer_overlay *overlay,
                       double now, mb_motion *step, mb_error *error) {
    const mb_document *document = stage->document;
    const bool runs = play_runs(stage);
    double seconds =
        runs && stage->played_at > 0 ? fmin(now - stage->played_at, LONGEST_FRAME_SECONDS) : 0;
    stage->played_at = runs ? now : 0;
    overlay->hint_left -= seconds;
    if (seconds > 0) play_frames(stage, overlay, seconds);
    if (flows(document)) {
        TRY(liquid_advance(stage, pointer, overlay, seconds, step, error));
        return seconds > 0 ? mb_document_repaint(stage->document, error) : MB_OK;
    }
    if (plays_frames(document) || !document->moves) seconds = 0;

    TRY(gravity_drag(stage, seconds, error));
    TRY(tool_spawn(stage, pointer, overlay, now, seconds, error));
    if (seconds > 0) TRY(mb_document_repaint(stage->document, error));
    mb_ball cursor;
    const bool has_cursor = tool_cursor_ball(stage, pointer, &cursor);

    /* The recorded step moves the cursor's ball too. So that ball is thrown against gravity, and
     * where a wall would push it, the step is taken beforehand. */
    *step = document->motion;
    const uint64_t steps = steps_for(step, seconds);
    step->seconds = seconds / (double)steps;
    if (seconds > 0 && (steps > 1 || (has_cursor && !is_within(&step->bounds, cursor.position)))) {
        TRY(mb_scene_step(document->scene, step, steps, error));
        step->seconds = 0;
    }
    for (int i = 0; i < 3; i++) cursor.velocity[i] = (float)(-step->gravity[i] * step->seconds);
    return has_cursor ? stage_place_cursor(stage, &cursor, error) : stage_lift_cursor(stage, error);
}
