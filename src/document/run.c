#include "document/run.h"

#include "core/error.h"
#include "document/source.h"

#include <inttypes.h>
#include <math.h>

enum { DEFAULT_SECONDS = 5 };

static uint64_t choose_period(const mb_document *document) {
    const document_settings *settings = &document->own->settings;
    if (given(settings, OPTION_PERIOD)) return settings->period;
    if (document->frame_count > 1) return document->frame_count;
    if (given(settings, OPTION_FRAMES) && (settings->loop || settings->turntable))
        return settings->frames;
    return (uint64_t)ceil(DEFAULT_SECONDS * settings->fps);
}

double mb_run_turn(const mb_document *document, uint64_t frame) {
    const uint64_t period = document->period;
    return (double)(frame % period) / (double)period;
}

bool mb_run_goes_on(const mb_document *document) {
    const document_settings *settings = &document->own->settings;
    return document->run_start > 0 || settings->use.span == MB_SPAN_ENDLESS ||
           saves_scene(settings) ||
           (settings->use.span != MB_SPAN_STILL && document->run_length > 1);
}

mb_status mb_run_check_frames(const mb_document *document, uint64_t first, uint64_t count,
                              mb_error *error) {
    if (document->frame_count == 1 || first + count <= document->frame_count) return MB_OK;
    return MB_FAIL(error, MB_ERROR_ARGUMENT,
                   "there is no frame %" PRIu64 "; the input has frames 0 to %zu",
                   first + count - 1, document->frame_count - 1);
}

/* --frames would be both the part's length and the cycle's. */
static mb_status check_period(const mb_document *document, mb_error *error) {
    const document_settings *settings = &document->own->settings;
    if (!(settings->loop || settings->turntable) || !given(settings, OPTION_START) ||
        !given(settings, OPTION_FRAMES) || given(settings, OPTION_PERIOD) ||
        document->frame_count > 1 || settings->use.span == MB_SPAN_ENDLESS)
        return MB_OK;
    mb_describe(error, MB_ERROR_ARGUMENT,
                "--start with --frames makes a part of a %s; give its whole length with --period",
                settings->loop ? "loop" : "turn");
    return mb_settings_blame(settings, OPTION_START, error);
}

static uint64_t count_frames(const mb_document *document) {
    const document_settings *settings = &document->own->settings;
    if (given(settings, OPTION_FRAMES)) return settings->frames;
    if (settings->use.span == MB_SPAN_STILL) return 1;
    if (document->frame_count > 1) return document->frame_count - settings->start;
    return settings->use.span == MB_SPAN_INPUTS ? 1 : document->period;
}

mb_status mb_run_choose(mb_document *document, mb_error *error) {
    const document_settings *settings = &document->own->settings;
    if (settings->input_count > 1 && settings->use.span == MB_SPAN_STILL &&
        !given(settings, OPTION_START))
        return MB_FAIL(error, MB_ERROR_ARGUMENT,
                       "the %zu inputs are frames, and one output holds only one: put %%04d or %%s "
                       "in its name, pick a frame with --start, or join files with --with",
                       settings->input_count);
    MB_TRY(check_period(document, error));
    MB_TRY(mb_run_check_frames(document, settings->start, 1, error));
    document->period = choose_period(document);
    document->takes_steps = document->frame_count == 1 && !settings->loop;
    document->run_start = settings->start;
    document->run_length = count_frames(document);
    if (settings->use.span == MB_SPAN_STILL || settings->use.span == MB_SPAN_ENDLESS) return MB_OK;
    return mb_run_check_frames(document, document->run_start, document->run_length, error);
}

const char *mb_document_input(const mb_document *document, uint64_t frame) {
    const file_sequence *files = &document->own->source.files;
    return files->path_count > 0 ? files->paths[mb_sequence_file_of(files, frame)] : NULL;
}
