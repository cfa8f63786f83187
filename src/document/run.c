#include "document/run.h"

#include "core/error.h"
#include "core/numbers.h"
#include "document/keyframes.h"
#include "document/options.h"
#include "document/source.h"

#include <inttypes.h>
#include <math.h>

enum { DEFAULT_SECONDS = 5 };

/* What rounding may add to a count of frames that is meant to be whole. */
static const double frame_slack = 1e-6;

/* A loop leaves out the frame at the last key, which is its first again. */
static void measure_keys(mb_document *document) {
    mb_document_state *own = document->own;
    own->key_seconds = mb_keys_end(&document->points);
    document->keyed = own->key_seconds > 0 && document->frame_count == 1;
    const double before_last = ceil(own->key_seconds * own->settings.fps - frame_slack);
    own->key_frames = (uint64_t)MB_CLAMP(before_last, 1, mb_option_table[OPTION_FRAMES].high) +
                      !own->settings.loop;
}

double mb_run_loop_seconds(const mb_document *document) {
    return document->keyed && document->own->settings.loop ? document->own->key_seconds : 0;
}

double mb_run_time(const mb_document *document, uint64_t frame) {
    const double fps = document->fps, loop = mb_run_loop_seconds(document);
    const uint64_t frames = document->own->key_frames;
    if (loop == 0) return (double)frame / fps;
    /* Whole frames repeat to the last bit. */
    if (fabs(loop * fps - (double)frames) < frame_slack) return (double)(frame % frames) / fps;
    return fmod((double)frame / fps, loop);
}

static uint64_t choose_period(const mb_document *document) {
    const document_settings *settings = &document->own->settings;
    if (given(settings, OPTION_PERIOD)) return settings->period;
    if (document->frame_count > 1) return document->frame_count;
    if (document->keyed) return document->own->key_frames;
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
        document->frame_count > 1 || document->keyed || settings->use.span == MB_SPAN_ENDLESS)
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
    if (settings->use.span == MB_SPAN_INPUTS) return 1;
    if (!document->keyed) return document->period;
    const uint64_t frames = document->own->key_frames;
    return settings->loop ? frames : frames - MB_MIN(settings->start, frames - 1);
}

mb_status mb_run_choose(mb_document *document, mb_error *error) {
    const document_settings *settings = &document->own->settings;
    if (settings->input_count > 1 && settings->use.span == MB_SPAN_STILL &&
        !given(settings, OPTION_START))
        return MB_FAIL(error, MB_ERROR_ARGUMENT,
                       "the %zu inputs are frames, and one output holds only one: put %%04d or %%s "
                       "in its name, pick a frame with --start, or join files with --with",
                       settings->input_count);
    measure_keys(document);
    MB_TRY(check_period(document, error));
    MB_TRY(mb_run_check_frames(document, settings->start, 1, error));
    document->period = choose_period(document);
    document->takes_steps = document->frame_count == 1 && !(settings->loop && document->generated);
    document->run_start = settings->start;
    document->run_length = count_frames(document);
    if (settings->use.span == MB_SPAN_STILL || settings->use.span == MB_SPAN_ENDLESS) return MB_OK;
    return mb_run_check_frames(document, document->run_start, document->run_length, error);
}

const char *mb_document_input(const mb_document *document, uint64_t frame) {
    const file_sequence *files = &document->own->source.files;
    return files->path_count > 0 && !files->desc.text
               ? files->paths[mb_sequence_file_of(files, frame)]
               : NULL;
}

const char *mb_document_side_input(const mb_document *document, size_t index) {
    const document_settings *settings = &document->own->settings;
    if (index < settings->with.count) return settings->with.paths[index];
    index -= settings->with.count;
    const char *others[] = {settings->settings_file, settings->background.file,
                            settings->environment};
    for (size_t i = 0; i < MB_LENGTH(others); i++)
        if (*others[i] && index-- == 0) return others[i];
    return NULL;
}
