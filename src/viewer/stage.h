/* What is open: a document, fitted to the window. */
#ifndef VIEWER_STAGE_H
#define VIEWER_STAGE_H

#include "program/console.h"
#include "viewer/presenter.h"

/* What is open. Opening something else replaces all of it. */
typedef struct viewer_stage {
    const viewer_presenter *presenter;
    mb_document *document;
    app_console *console;
    bool is_watched;            /* its files are, for reloading */
    int first_size[2], size[2]; /* window units: what the view was made for, and what it fits now */
    int room[2];                /* between the walls that follow the window */
    /* As opened, for a reset. */
    size_t first_count;
    mb_field first_field;
    mb_picture first_picture;
    mb_motion first_motion;
    double first_radius_scale;
    size_t own_count;             /* the document's balls; unlike first_count, + and - change it */
    float (*first_velocities)[3]; /* theirs, or NULL if they lay still */

    bool paused;
    double frame;             /* between whole frames too */
    bool has_stepped;         /* by the clock, since the document's own frame */
    int cut_axis;             /* the hidden axis that keys move the cut along, or -1 */
    double undragged_seconds; /* since falling balls were last slowed */

    /* The scene holds the document's balls, then the spawned ones, and last the cursor's. */
    size_t capacity;
    uint64_t spawned;      /* in all, with those that are gone */
    uint64_t spawn_places; /* the most that stay; 0 until the first is spawned */
    bool has_cursor_ball;

    /* A liquid's. */
    mb_box wanted_walls;   /* which its own move towards */
    double liquid_seconds; /* it falls behind the clock on a slow device */
    double unpoured;       /* layers of the stream that are due */
    mb_force forces[MB_MAX_FORCES];

    /* Times are in the seconds of seconds_now. */
    bool stale;           /* the picture must be drawn again */
    double changed_at;    /* when the user last changed it */
    double played_at;     /* the time that the scene stands at; 0 if it was not playing */
    double preview_scale; /* of the next 3D picture's sides; 0 until the first */
} viewer_stage;

static inline bool flows(const mb_document *document) {
    return document->motion.kind == MB_MOTION_LIQUID;
}

/* Whether time picks one of the document's frames. Otherwise the viewer takes the steps itself. */
static inline bool plays_frames(const mb_document *document) {
    return !document->takes_steps || (document->keyed && !flows(document));
}

/* Takes the document, even if it fails; then the old stage stays. */
mb_status stage_enter(viewer_stage *stage, const viewer_presenter *presenter, app_console *console,
                      mb_document *document, mb_error *error);
void stage_free(viewer_stage *stage);

mb_status stage_open_files(viewer_stage *stage, const char **paths, size_t count, mb_error *error);

mb_status stage_open_preset(viewer_stage *stage, const char *name, mb_error *error);

/* Generates another count of balls, and keeps the look, the view and the motion. */
mb_status stage_regenerate(viewer_stage *stage, uint64_t count, mb_error *error);

/* Makes the picture, the view and a generated scene's walls follow the window. */
void stage_fit(viewer_stage *stage);

void stage_reset_view(viewer_stage *stage);

/* The longest side of the shape's box. */
double stage_size(const viewer_stage *stage);

/* Without the cursor's. */
size_t stage_ball_count(const viewer_stage *stage);

/* The user has changed the picture. */
void stage_changed(viewer_stage *stage);

/* Adds balls after the last. A scene that can grow no further is no error: `added` is false. */
mb_status stage_append(viewer_stage *stage, const mb_ball *balls, size_t count, bool *added,
                       mb_error *error);

/* Takes the cursor's ball out of the scene, as it must be before balls are added or replaced. */
mb_status stage_lift_cursor(viewer_stage *stage, mb_error *error);
mb_status stage_place_cursor(viewer_stage *stage, const mb_ball *ball, mb_error *error);

#endif
