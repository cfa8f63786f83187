#include "app/run.h"

#include "app/source.h"
#include "core/error.h"

#include <inttypes.h>
#include <math.h>

enum { DEFAULT_SECONDS = 5 };

uint64_t document_period(const app_document *document) {
    const app_settings *settings = &document->settings;
    if (given(settings, OPTION_PERIOD)) return settings->period;
    if (document->frame_count > 1) return document->frame_count;
    if (given(settings, OPTION_FRAMES) && (settings->loop || settings->turntable))
        return settings->frames;
    return (uint64_t)ceil(DEFAULT_SECONDS * settings->fps);
}

double run_turn(const app_document *document, uint64_t frame) {
    const uint64_t period = document_period(document);
    return (double)(frame % period) / (double)period;
}

bool run_goes_on(const app_document *document) {
    const app_settings *settings = &document->settings;
    return document->run_start > 0 || is_for(settings, MB_PURPOSE_WINDOW) ||
           saves_scene(settings) ||
           (settings->use.span != MB_SPAN_STILL && document->run_length > 1);
}

mb_status run_check_frames(const app_document *document, uint64_t first, uint64_t count,
                           mb_error *error) {
    if (document->frame_count == 1 || first + count <= document->frame_count) return MB_OK;
    return MB_FAIL(error, MB_ERROR_ARGUMENT,
                   "there is no frame %" PRIu64 "; the input has frames 0 to %zu",
                   first + count - 1, document->frame_count - 1);
}

/* --frames would be both the part's length and the cycle's. */
static mb_status check_period(const app_document *document, mb_error *error) {
    const app_settings *settings = &document->settings;
    if (!(settings->loop || settings->turntable) || !given(settings, OPTION_START) ||
        !given(settings, OPTION_FRAMES) || given(settings, OPTION_PERIOD) ||
        document->frame_count > 1)
        return MB_OK;
    mb_describe(error, MB_ERROR_ARGUMENT,
                "--start with --frames makes a part of a %s; give its whole length with --period",
                settings->loop ? "loop" : "turn");
    return settings_blame(settings, OPTION_START, error);
}

static uint64_t count_frames(const app_document *document) {
    const app_settings *settings = &document->settings;
    if (given(settings, OPTION_FRAMES)) return settings->frames;
    if (settings->use.span == MB_SPAN_STILL) return 1;
    if (document->frame_count > 1) return document->frame_count - settings->start;
    return settings->use.span == MB_SPAN_INPUTS ? 1 : document_period(document);
}

mb_status run_choose(app_document *document, mb_error *error) {
    const app_settings *settings = &document->settings;
    if (settings->input_count > 1 && settings->use.span == MB_SPAN_STILL &&
        !given(settings, OPTION_START))
        return MB_FAIL(error, MB_ERROR_ARGUMENT,
                       "the %zu inputs are frames, and one output holds only one: put %%04d or %%s "
                       "in its name, pick a frame with --start, or join files with --with",
                       settings->input_count);
    MB_TRY(check_period(document, error));
    MB_TRY(run_check_frames(document, settings->start, 1, error));
    document->run_start = settings->start;
    document->run_length = count_frames(document);
    return MB_OK;
}

const char *document_input(const app_document *document, uint64_t frame) {
    const app_sequence *files = &document->source->files;
    return files->path_count > 0 ? files->paths[sequence_file_of(files, frame)] : NULL;
}
