#include "viewer/stage.h"

#include "program/basics.h"
#include "viewer/steering.h"
#include "viewer/viewer.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

void stage_changed(viewer_stage *stage) {
    stage->stale = true;
    stage->changed_at = seconds_now();
}

size_t stage_ball_count(const viewer_stage *stage) {
    return mb_scene_count(stage->document->scene) - stage->has_cursor_ball;
}

double stage_size(const viewer_stage *stage) {
    const mb_box *box = &stage->document->extent;
    double size = stage->document->scale.radius;
    for (int i = 0; i < stage->document->cut.shown; i++)
        size = fmax(size, box->high[i] - box->low[i]);
    return size;
}

void stage_free(viewer_stage *stage) {
    mb_document_close(stage->document);
    free(stage->first_velocities);
}

/* A larger window gives the balls more room. A smaller one would crowd them into one mass, so it
 * shows them smaller instead, unless the user has sized them in pixels. */
static void room_in_window(const viewer_stage *stage, const int size[2], int room[2]) {
    const mb_document *document = stage->document;
    const bool sized = mb_document_given(document, "radius") ||
                       mb_document_given(document, "cursor-radius") ||
                       mb_document_given(document, "bounds") || mb_document_given(document, "view");
    const double crowding = (double)stage->first_size[0] * stage->first_size[1] / size[0] / size[1];
    for (int i = 0; i < 2; i++)
        room[i] = sized ? size[i] : (int)lround(size[i] * sqrt(fmax(crowding, 1)));
}

/* A flat liquid from a file keeps its height in the window, whose sides may close in on it. */
static void fit_tank(viewer_stage *stage, const int size[2]) {
    const double shape = (double)size[0] / size[1];
    const mb_box *first = &stage->first_motion.bounds;
    mb_view *view = &stage->document->picture.view;
    const double wider = ((view->top - view->bottom) * shape - (view->right - view->left)) / 2;
    view->left -= wider;
    view->right += wider;
    const mb_view *shown = &stage->first_picture.view;
    const double middle = (shown->left + shown->right) / 2;
    const double half = (shown->top - shown->bottom) * shape / 2;
    const double was = (shown->right - shown->left) / 2;
    /* Walls that lay outside the first view are not the window's. */
    const bool follows =
        first->low[0] >= middle - 1.01 * was && first->high[0] <= middle + 1.01 * was;
    stage->wanted_walls.low[0] = follows ? fmax(first->low[0], middle - half) : first->low[0];
    stage->wanted_walls.high[0] = follows ? fmin(first->high[0], middle + half) : first->high[0];
}

void stage_fit(viewer_stage *stage) {
    mb_document *document = stage->document;
    mb_picture *picture = &document->picture;
    const VkExtent2D pixels = stage->presenter->swapchain.extent;
    int size[2], room[2];
    glfwGetWindowSize(stage->presenter->window->handle, &size[0], &size[1]);
    if (size[0] <= 0 || size[1] <= 0 || pixels.width == 0) return;
    room_in_window(stage, size, room);

    if (flows(document) && picture->dims == 2 && !document->fills_picture)
        fit_tank(stage, size);
    else if (!document->fills_picture || mb_document_given(document, "view"))
        picture->view = steer_refit(picture->view, stage->first_size, stage->size, size);
    else
        picture->view = steer_extend(picture->view, stage->room, room);
    if (document->fills_picture && !mb_document_given(document, "bounds"))
        *(flows(document) ? &stage->wanted_walls : &document->motion.bounds) =
            (mb_box){.high = {room[0], room[1]}};
    memcpy(stage->size, size, sizeof size);
    memcpy(stage->room, room, sizeof room);
    picture->width = pixels.width;
    picture->height = pixels.height;
}

void stage_reset_view(viewer_stage *stage) {
    stage->document->picture.view = stage->first_picture.view;
    stage->document->picture.camera = stage->first_picture.camera;
    memcpy(stage->size, stage->first_size, sizeof stage->size);
    memcpy(stage->room, stage->first_size, sizeof stage->room);
    stage_fit(stage);
    stage_changed(stage);
}

static int first_hidden_axis(const mb_cut *cut) {
    for (int axis = 0; axis < cut->range.dims; axis++)
        if (mb_cut_hides(cut, axis)) return axis;
    return -1;
}

/* Does all that may fail, so that a document too large for the device leaves the old one open. */
static mb_status make_ready(const viewer_presenter *presenter, mb_document *document,
                            mb_error *error) {
    TRY(mb_document_attach(document, presenter->window->context, error));
    TRY(mb_document_seek(document, document->run_start, error));
    TRY(mb_prepare(document->scene, &document->picture, error));
    return presenter_wait(presenter, error);
}

static mb_status keep_velocities(viewer_stage *stage, mb_error *error) {
    const mb_document *document = stage->document;
    if (!document->moves || stage->own_count == 0) return MB_OK;
    stage->first_velocities = malloc(stage->own_count * sizeof *stage->first_velocities);
    if (!stage->first_velocities) return FAIL_MEMORY(error);
    for (size_t i = 0; i < stage->own_count; i++)
        memcpy(stage->first_velocities[i], document->balls[i].velocity, sizeof(float[3]));
    return MB_OK;
}

mb_status stage_enter(viewer_stage *stage, const viewer_presenter *presenter, app_console *console,
                      mb_document *document, mb_error *error) {
    mb_status status = make_ready(presenter, document, error);
    const int width = (int)document->picture.width, height = (int)document->picture.height;
    const bool particles = !document->generated && !document->scene_file;
    viewer_stage entered = {.presenter = presenter,
                            .document = document,
                            .console = console,
                            .first_size = {width, height},
                            .size = {width, height},
                            .room = {width, height},
                            .first_count = document->points.count,
                            .own_count = document->points.count,
                            .first_field = document->field,
                            .first_picture = document->picture,
                            .first_motion = document->motion,
                            .wanted_walls = document->motion.bounds,
                            .liquid_seconds = (double)document->frame / document->fps,
                            .first_radius_scale = document->radius_scale,
                            .paused = particles && document->frame_count == 1 && !flows(document) &&
                                      !mb_document_given(document, "turntable"),
                            .frame = (double)document->frame,
                            .cut_axis = first_hidden_axis(&document->cut)};
    if (status == MB_OK) status = keep_velocities(&entered, error);
    stage_free(status == MB_OK ? stage : &entered);
    TRY(status);
    *stage = entered;
    stage_fit(stage);
    stage_changed(stage);
    return MB_OK;
}

/* The options of the command line were meant for its own input, so none carries over. */
static mb_status open_other(viewer_stage *stage, mb_document_desc desc, mb_error *error) {
    for (int i = 0; i < 2; i++) desc.use.size[i] = (uint32_t)stage->size[i];
    mb_document *opened = NULL;
    TRY(mb_document_open(&desc, &opened, error));
    mb_document_report(opened);
    return stage_enter(stage, stage->presenter, stage->console, opened, error);
}

mb_status stage_open_files(viewer_stage *stage, const char **paths, size_t count, mb_error *error) {
    mb_document_desc desc = console_listen(stage->console, VIEWER_USE);
    desc.paths = paths;
    desc.path_count = count;
    return open_other(stage, desc, error);
}

mb_status stage_open_preset(viewer_stage *stage, const char *name, mb_error *error) {
    mb_document_desc desc = console_listen(stage->console, VIEWER_USE);
    desc.options = &(mb_option){"preset", name};
    desc.option_count = 1;
    return open_other(stage, desc, error);
}

/* The balls' sizes suit the kernel, so they are made for the one that is in use. */
static mb_status generate(const viewer_stage *stage, uint64_t count, mb_document **opened,
                          mb_error *error) {
    const mb_field *field = &stage->document->field;
    char balls[MB_NUMBER_SIZE] = "", size[MB_NUMBER_SIZE] = "";
    append_text(balls, sizeof balls, "%" PRIu64, count);
    append_text(size, sizeof size, "%dx%d", stage->size[0], stage->size[1]);
    const mb_option options[] = {{"random", balls},
                                 {"start", "0"},
                                 {"size", size},
                                 {"kernel", mb_option_choice("kernel", (int)field->kernel)}};
    const size_t taken = LENGTH(options) - (field->like != MB_LIKE_NONE);
    return mb_document_reopen(stage->document, options, taken, opened, error);
}

mb_status stage_regenerate(viewer_stage *stage, uint64_t count, mb_error *error) {
    const mb_document *old = stage->document;
    const mb_picture picture = old->picture;
    const mb_motion motion = old->motion;
    const mb_field field = old->field, first_field = stage->first_field;
    const size_t first_count = stage->first_count;
    const bool paused = stage->paused;
    const int room[2] = {stage->room[0], stage->room[1]};

    mb_document *opened = NULL;
    TRY(generate(stage, count, &opened, error));
    TRY(stage_enter(stage, stage->presenter, stage->console, opened, error));
    stage->paused = paused;
    stage->first_count = first_count;
    stage->first_field.kernel = first_field.kernel;
    opened->picture = picture;
    mb_document_set_style(opened, picture.style);
    memcpy(stage->room, room, sizeof room);
    if (flows(opened)) /* the rest of its motion is the old document's memory */
        memcpy(opened->motion.gravity, motion.gravity, sizeof motion.gravity);
    else
        opened->motion = motion;
    opened->field.threshold = field.threshold;
    return mb_scene_set_field(opened->scene, &opened->field, error);
}

mb_status stage_append(viewer_stage *stage, const mb_ball *balls, size_t count, bool *added,
                       mb_error *error) {
    mb_scene *scene = stage->document->scene;
    const size_t first = mb_scene_count(scene), needed = first + count;
    *added = false;
    if (needed > stage->capacity) {
        const size_t roomy = MIN(needed + needed / 16 + 1024, MB_MAX_BALLS);
        const mb_status status = mb_scene_reserve(scene, roomy, error);
        if (status == MB_ERROR_LIMIT || status == MB_ERROR_DEVICE_MEMORY || needed > roomy)
            return MB_OK;
        TRY(status);
        stage->capacity = roomy;
    }
    TRY(mb_scene_write_balls(scene, first, balls, count, error));
    *added = true;
    return MB_OK;
}

mb_status stage_lift_cursor(viewer_stage *stage, mb_error *error) {
    if (!stage->has_cursor_ball) return MB_OK;
    TRY(mb_scene_remove_balls(stage->document->scene, stage_ball_count(stage), 1, error));
    stage->has_cursor_ball = false;
    return MB_OK;
}

mb_status stage_place_cursor(viewer_stage *stage, const mb_ball *ball, mb_error *error) {
    if (!stage->has_cursor_ball)
        return stage_append(stage, ball, 1, &stage->has_cursor_ball, error);
    return mb_scene_write_balls(stage->document->scene, stage_ball_count(stage), ball, 1, error);
}
