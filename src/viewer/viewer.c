/* The loop of events and frames, and the title. The viewer's files call each other in one
 * direction:
 *
 *     viewer → input, drawing, reloading → keys → command → play, saving → liquid
 *            → tool, gravity → fountain → stage, overlay → presenter, steering
 *            → fills, resources → swapchain → window */
#include "viewer/viewer.h"

#include "program/basics.h"
#include "system/paths.h"
#include "viewer/drawing.h"
#include "viewer/input.h"
#include "viewer/keys.h"
#include "viewer/reloading.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const double title_seconds = 0.1;

static const char *input_name(const mb_document *document) {
    const char *path = mb_document_input(document, 0);
    return path ? mb_file_name(path) : "";
}

static void update_title(viewer_state *viewer) {
    const viewer_stage *stage = &viewer->stage;
    const mb_document *document = stage->document;
    const size_t count = stage_ball_count(stage);
    const char *name = input_name(document);
    char frame[64] = "", title[sizeof viewer->title];
    if (document->frame_count > 1)
        (void)snprintf(frame, sizeof frame, " | frame %" PRIu64 " of %zu", document->frame,
                       document->frame_count);
    if (document->keyed && !flows(document))
        (void)snprintf(frame, sizeof frame, " | frame %" PRIu64 " of %" PRIu64, document->frame,
                       document->period);
    (void)snprintf(title, sizeof title, "metaballs | %zu ball%s | %.1f ms%s%s%s%s%s", count,
                   count == 1 ? "" : "s", 1000 * viewer->frame_seconds, frame,
                   stage->paused ? " | paused" : "", drawing_is_preview(viewer) ? " | preview" : "",
                   *name ? " | " : "", name);
    viewer->titled_at = seconds_now();
    if (strcmp(title, viewer->title) == 0) return;
    memcpy(viewer->title, title, sizeof title);
    glfwSetWindowTitle(viewer->window.handle, title);
}

/* Handles events, and sleeps until there is something to draw, but at least until `earliest`. */
static void await_frame(viewer_state *viewer, double earliest) {
    glfwPollEvents();
    while (!glfwWindowShouldClose(viewer->window.handle)) {
        reloading_check(viewer);
        const bool minimised = window_pixels(&viewer->window).width == 0;
        const double due = minimised ? INFINITY : fmax(drawing_due(viewer), earliest);
        const double now = seconds_now();
        if (due > now + title_seconds || now > viewer->titled_at + title_seconds)
            update_title(viewer);
        if (minimised) viewer->stage.played_at = 0;
        if (due <= now) return;
        if (isinf(due))
            glfwWaitEvents();
        else
            glfwWaitEventsTimeout(due - now);
    }
}

static mb_status run(viewer_state *viewer, mb_error *error) {
    /* Presenting paces the frames where it waits for the monitor. Elsewhere this does. */
    const double shortest_frame = 0.9 / window_refresh_rate();
    keys_hint(viewer);
    input_listen(viewer);
    glfwShowWindow(viewer->window.handle);
    glfwGetCursorPos(viewer->window.handle, &viewer->pointer.cursor[0], &viewer->pointer.cursor[1]);
    for (double began = 0;;) {
        await_frame(viewer, began + shortest_frame);
        if (glfwWindowShouldClose(viewer->window.handle)) return MB_OK;
        began = seconds_now();
        TRY(drawing_frame(viewer, error));
    }
}

mb_status viewer_run(const mb_document_desc *desc, app_console *console, mb_error *error) {
    mb_document *document = NULL;
    TRY(mb_document_open(desc, &document, error));
    viewer_state *viewer = calloc(1, sizeof *viewer);
    if (!viewer) {
        mb_document_close(document);
        return FAIL_MEMORY(error);
    }
    const uint32_t size[2] = {document->picture.width, document->picture.height};
    mb_status status = window_open(&viewer->window, size, document->device, error);
    if (status == MB_OK) status = presenter_create(&viewer->presenter, &viewer->window, error);
    if (status == MB_OK)
        status = stage_enter(&viewer->stage, &viewer->presenter, console, document, error);
    else
        mb_document_close(document);
    if (status == MB_OK) {
        mb_document_report(document);
        mb_document_report_unused(document);
        status = run(viewer, error);
    }
    watch_stop(viewer->watch);
    presenter_destroy(&viewer->presenter);
    stage_free(&viewer->stage);
    window_close(&viewer->window);
    free(viewer);
    return status;
}
