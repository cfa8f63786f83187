/* What each frame draws. A 2D picture is always whole. A 3D picture that the device cannot keep up
 * with is a smaller preview while it changes, and is then refined a band of rows at a time, so that
 * input never waits for a whole picture. */
#include "viewer/drawing.h"

#include "program/basics.h"
#include "viewer/keys.h"
#include "viewer/play.h"

/* Seconds: what a frame may take while the user steers, while the scene only plays, and for a
 * band; and how long the picture must have rested. */
static const double steering_budget = 0.05, playing_budget = 0.1, band_budget = 0.12;
static const double rest_seconds = 0.15;

/* Below the coarse scale little is to be recognised, so only a very slow frame goes there. */
static const double coarse_scale = 0.2, smallest_scale = 0.1, very_slow_seconds = 0.25;

/* A band also traces the rows around it, for their occlusion. Thinner ones would do little else. */
static const double most_bands = 10;

static bool changes_by_itself(const viewer_state *viewer) {
    return play_runs(&viewer->stage) || viewer->pointer.drag == DRAG_SPAWN;
}

/* Even a recorded frame of full size is refined: only mb_render_rows retries the hardest rays. */
static bool is_unrefined(const viewer_state *viewer) {
    return viewer->pace.refines && viewer->presenter.row_count < viewer->presenter.row_capacity;
}

bool drawing_is_preview(const viewer_state *viewer) {
    return is_unrefined(viewer) &&
           viewer->presenter.picture.height < viewer->presenter.row_capacity;
}

double drawing_due(const viewer_state *viewer) {
    if (viewer->stage.stale || viewer->window_stale || viewer->overlay.stale ||
        changes_by_itself(viewer) || viewer->presenter.made_for.width == 0)
        return 0;
    return fmin(overlay_due(&viewer->overlay),
                is_unrefined(viewer) ? viewer->stage.changed_at + rest_seconds : INFINITY);
}

static mb_picture preview_of(const mb_picture *whole, double scale) {
    mb_picture picture = *whole;
    picture.width = (uint32_t)ceil(scale * whole->width);
    picture.height = (uint32_t)ceil(scale * whole->height);
    picture.line_width = fmaxf((float)scale * whole->line_width, 1);
    picture.antialias = false;
    return picture;
}

/* Time goes roughly with the pixels. Small misses are left alone, or the picture would shimmer. */
static void adapt_scale(viewer_state *viewer, double now, double seconds) {
    const bool steered = now < viewer->stage.changed_at + rest_seconds + seconds;
    const double factor = sqrt((steered ? steering_budget : playing_budget) / seconds);
    double *scale = &viewer->stage.preview_scale;
    const double least =
        CLAMP(*scale * sqrt(very_slow_seconds / seconds), smallest_scale, coarse_scale);
    if (factor < 0.85 || factor > 1.25) *scale *= CLAMP(factor, 0.5, 2);
    *scale = CLAMP(*scale, least, 1);
}

static mb_status record_picture(viewer_state *viewer, const mb_picture *picture,
                                const mb_motion *step, mb_error *error) {
    viewer_presenter *presenter = &viewer->presenter;
    const mb_target target = {.color = presenter->canvas.image,
                              .color_format = CANVAS_FORMAT,
                              .final_layout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
    TRY(mb_record(viewer->stage.document->scene, presenter->frame->commands,
                  step->seconds > 0 ? step : NULL, picture, &target, error));
    presenter->picture = (VkExtent2D){picture->width, picture->height};
    presenter->row_count = 0;
    return MB_OK;
}

static mb_status finish(viewer_state *viewer, mb_error *error) {
    const help_page help = keys_help(&viewer->stage);
    const mb_document *document = viewer->stage.document;
    overlay_draw_legend(&viewer->presenter, document->legend, &document->picture);
    overlay_draw(&viewer->overlay, &viewer->presenter, &help, seconds_now());
    viewer->window_stale = false;
    return presenter_end(&viewer->presenter, error);
}

/* `began` is before the wait for a free frame, which is where a busy device holds us up. */
static mb_status draw_picture(viewer_state *viewer, double began, mb_error *error) {
    const mb_document *document = viewer->stage.document;
    viewer_pace *pace = &viewer->pace;
    double *scale = &viewer->stage.preview_scale;
    const double now = seconds_now();
    mb_motion step;
    stage_fit(&viewer->stage);
    viewer->pointer.at = steer_spot(viewer->pointer.cursor, viewer->stage.size);
    TRY(play_advance(&viewer->stage, &viewer->pointer, &viewer->overlay, now, &step, error));

    const bool solid = document->picture.dims == 3;
    if (*scale == 0)
        *scale = mb_context_device(viewer->window.context).type == MB_DEVICE_DISCRETE ? 1 : 0.25;
    pace->refines = solid;
    const mb_picture picture =
        solid && *scale < 1 ? preview_of(&document->picture, *scale) : document->picture;
    const double preparing = seconds_now();
    TRY(mb_prepare(document->scene, &picture, error));
    began += seconds_now() - preparing; /* building pipelines is no part of a frame's time */
    TRY(record_picture(viewer, &picture, &step, error));
    viewer->stage.stale = false;
    TRY(finish(viewer, error));

    /* Frames in flight keep a fast device busy. Here they would only delay the next input, and hide
     * this frame's time. */
    const bool alone = solid || !changes_by_itself(viewer);
    if (alone) TRY(presenter_wait(&viewer->presenter, error));
    const double seconds = seconds_now() - began;
    const double weight = alone || viewer->frame_seconds == 0 ? 1 : fmin(0.1 + 4 * seconds, 1);
    viewer->frame_seconds += weight * (seconds - viewer->frame_seconds);
    if (solid) adapt_scale(viewer, now, seconds);
    pace->band_rows = picture.height * *scale;
    return MB_OK;
}

static mb_status refine(viewer_state *viewer, mb_error *error) {
    const mb_document *document = viewer->stage.document;
    viewer_presenter *presenter = &viewer->presenter;
    viewer_pace *pace = &viewer->pace;
    const uint32_t first = presenter->row_count;
    const double wanted = fmax(pace->band_rows, ceil(presenter->row_capacity / most_bands));
    const uint32_t rows = (uint32_t)fmin(wanted, presenter->row_capacity - first);
    mb_color *pixels = (mb_color *)presenter->rows.bytes + (size_t)first * document->picture.width;
    TRY(presenter_wait(presenter, error));
    const double began = seconds_now();
    const mb_status status =
        mb_render_rows(document->scene, &document->picture, first, rows, pixels, error);
    if (status == MB_ERROR_LIMIT) {
        overlay_report(&viewer->overlay, status, error);
        pace->refines = false;
        return MB_OK;
    }
    TRY(status);
    /* Each band sorts the balls anew, so it is no use making one quicker than a preview. Bands grow
     * slowly, since the empty sky says little about the shape below it. */
    const double budget = fmax(band_budget, 2 * viewer->frame_seconds);
    pace->band_rows = rows * fmin(budget / (seconds_now() - began), 1.5);
    presenter->row_count += rows;
    return MB_OK;
}

mb_status drawing_frame(viewer_state *viewer, mb_error *error) {
    const double began = seconds_now();
    bool ready = false;
    TRY(presenter_begin(&viewer->presenter, &ready, error));
    if (!ready) return MB_OK;
    if (viewer->stage.stale || viewer->presenter.picture.width == 0 || changes_by_itself(viewer))
        return draw_picture(viewer, began, error);
    if (is_unrefined(viewer) && began >= viewer->stage.changed_at + rest_seconds)
        TRY(refine(viewer, error));
    return finish(viewer, error);
}
