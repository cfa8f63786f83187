#include "viewer/reloading.h"

#include "program/basics.h"
#include "system/system.h"
#include "viewer/play.h"

#include <string.h>

enum { MOST_FILES = 2 * MB_MAX_GROUPS };

/* A pipe cannot be read again, and nothing that goes with one. */
static size_t list_files(const mb_document *document, const char *paths[MOST_FILES]) {
    const char *input = mb_document_input(document, 0);
    if (input && !mb_system_is_file(input)) return 0;
    size_t count = 0;
    for (; count + 1 < MOST_FILES && mb_document_side_input(document, count); count++) {
        paths[count] = mb_document_side_input(document, count);
        if (!mb_system_is_file(paths[count])) return 0;
    }
    if (document->scene_file && input) paths[count++] = input;
    return count;
}

static mb_status follow_files(viewer_state *viewer, mb_error *error) {
    const char *paths[MOST_FILES];
    const size_t count = list_files(viewer->stage.document, paths);
    if (watch_is_of(viewer->watch, paths, count)) return MB_OK;
    watch_stop(viewer->watch);
    viewer->watch = NULL;
    return count ? watch_start(paths, count, glfwPostEmptyEvent, &viewer->watch, error) : MB_OK;
}

static bool differ(const double *a, const double *b, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (a[i] != b[i]) return true;
    return false;
}

/* Whether the edit was to the view itself, which the user then wants to see. */
static bool asks_for_another_view(const mb_document *document, const mb_picture *before,
                                  const mb_picture *now) {
    const mb_view *a = &before->view, *b = &now->view;
    const mb_camera *from = &before->camera, *to = &now->camera;
    if (before->dims != now->dims) return true;
    if (now->dims == 2)
        return mb_document_given(document, "view") && (a->left != b->left || a->right != b->right ||
                                                       a->bottom != b->bottom || a->top != b->top);
    return (mb_document_given(document, "camera") && differ(from->position, to->position, 3)) ||
           (mb_document_given(document, "look-at") && differ(from->look_at, to->look_at, 3)) ||
           differ(from->up, to->up, 3) || from->fov != to->fov;
}

static mb_status reload(viewer_stage *stage, mb_error *error) {
    const mb_picture steered = stage->document->picture, first = stage->first_picture;
    const double seconds = stage->frame / stage->document->fps;
    const bool paused = stage->paused;
    mb_document *opened = NULL;
    TRY(mb_document_reopen(stage->document, NULL, 0, &opened, error));
    TRY(stage_enter(stage, stage->presenter, stage->console, opened, error));
    mb_document_report(opened);
    stage->paused = paused;
    if (!asks_for_another_view(opened, &first, &stage->first_picture)) {
        opened->picture.view = steered.view;
        opened->picture.camera = steered.camera;
    }
    if (flows(opened)) return MB_OK; /* it starts afresh: catching up would take as long again */
    /* A whole frame must not round to the one before. */
    return play_seek(stage, seconds * opened->fps + 1e-6, error);
}

void reloading_check(viewer_state *viewer) {
    mb_error error;
    if (viewer->stage.is_watched && watch_take_change(viewer->watch)) {
        const mb_status status = reload(&viewer->stage, &error);
        if (status == MB_OK) overlay_say(&viewer->overlay, "reloaded");
        overlay_hold(&viewer->overlay, status, &error);
    }
    if (viewer->stage.is_watched) return;
    viewer->stage.is_watched = true;
    overlay_hold(&viewer->overlay, follow_files(viewer, &error), &error);
}
