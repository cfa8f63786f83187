/* Time: the scene moves by the clock, however long a frame takes. */
#include "viewer/viewer.h"

#include "app/framing.h"
#include "core/error.h"
#include "core/numbers.h"

enum { MOST_STEPS_A_FRAME = 60 };

bool play_runs(const viewer_stage *stage) {
    const app_document *document = stage->document;
    return !stage->paused && (!document_takes_steps(document) || document->settings.turntable ||
                              (document->moves && stage_ball_count(stage) > 0));
}

mb_status play_seek(viewer_stage *stage, double frame, mb_error *error) {
    app_document *document = stage->document;
    const double length =
        (double)(document->frame_count > 1 ? document->frame_count : document_period(document));
    stage->frame = fmod(frame + length, length);
    if ((uint64_t)stage->frame == document->frame) return MB_OK;
    MB_TRY(tool_lift(stage, error));
    const mb_camera steered = document->picture.camera;
    const mb_status status = document_seek(document, (uint64_t)stage->frame, error);
    document->picture.camera = steered;
    return status;
}

/* A frame that cannot be read pauses the animation, and the window stays. */
static void play_frames(viewer_state *viewer, double seconds) {
    viewer_stage *stage = &viewer->stage;
    app_document *document = stage->document;
    const double frames = seconds * document->settings.fps;
    if (document->settings.turntable)
        document->picture.camera =
            framing_turn(document->picture.camera, frames / (double)document_period(document));
    if (document_takes_steps(document)) return;
    mb_error error;
    const mb_status status = play_seek(stage, stage->frame + frames, &error);
    stage->paused |= status != MB_OK;
    overlay_report(viewer, status, &error);
}

/* Straight flight with a perfect bounce is exact in one step of any length. */
static uint64_t steps_for(const mb_motion *motion, double seconds) {
    const double *gravity = motion->gravity;
    if (gravity[0] == 0 && gravity[1] == 0 && gravity[2] == 0 && motion->bounce == 1) return 1;
    return (uint64_t)MB_CLAMP(round(seconds / motion->seconds), 1, MOST_STEPS_A_FRAME);
}

static bool is_within(const mb_box *box, const double point[3]) {
    for (int i = 0; i < 3; i++)
        if (point[i] < box->low[i] || point[i] > box->high[i]) return false;
    return true;
}

mb_status play_advance(viewer_state *viewer, double now, mb_motion *step, mb_error *error) {
    viewer_stage *stage = &viewer->stage;
    const app_document *document = stage->document;
    const bool runs = play_runs(stage);
    double seconds =
        runs && viewer->played_at > 0 ? fmin(now - viewer->played_at, LONGEST_FRAME_SECONDS) : 0;
    viewer->played_at = runs ? now : 0;
    viewer->overlay.hint_left -= seconds;
    if (seconds > 0) play_frames(viewer, seconds);
    if (!document_takes_steps(document) || !document->moves) seconds = 0;

    MB_TRY(tool_spawn(viewer, now, seconds, error));
    mb_ball cursor;
    const bool has_cursor = tool_cursor_ball(viewer, &cursor);

    /* The recorded step moves the cursor's ball too. So that ball is thrown against gravity, and
     * where a wall would push it, the step is taken beforehand. */
    *step = document->motion;
    const uint64_t steps = steps_for(step, seconds);
    step->seconds = seconds / (double)steps;
    if (seconds > 0 && (steps > 1 || (has_cursor && !is_within(&step->bounds, cursor.position)))) {
        MB_TRY(mb_scene_step(document->scene, step, steps, error));
        step->seconds = 0;
    }
    for (int i = 0; i < 3; i++) cursor.velocity[i] = (float)(-step->gravity[i] * step->seconds);
    return has_cursor ? tool_place(stage, &cursor, error) : tool_lift(stage, error);
}
