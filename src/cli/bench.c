#include "cli/commands.h"
#include "cli/job.h"
#include "program/guard.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

/* The first frame builds pipelines, and the second may still touch fresh memory. */
enum { WARM_UP_MS = 300, DEFAULT_FRAMES = 30, MOST_FRAMES = 1000000 };

typedef struct frame_timings {
    mb_timing *frames;
    size_t count;
    double *scratch; /* one number a frame */
} frame_timings;

static int compare_numbers(const void *a, const void *b) {
    const double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

/* Sorts the numbers. */
static double median(double *numbers, size_t count) {
    qsort(numbers, count, sizeof *numbers, compare_numbers);
    return (numbers[(count - 1) / 2] + numbers[count / 2]) / 2;
}

static double median_of_pass(const frame_timings *timings, const char *name) {
    for (size_t i = 0; i < timings->count; i++) {
        const mb_timing *frame = &timings->frames[i];
        timings->scratch[i] = 0;
        for (size_t pass = 0; pass < frame->pass_count; pass++)
            if (strcmp(frame->passes[pass].name, name) == 0)
                timings->scratch[i] += frame->passes[pass].ms;
    }
    return median(timings->scratch, timings->count);
}

/* NULL when memory runs out. */
static json_t *summarise(const app_job *job, const frame_timings *timings) {
    json_t *passes = json_object();
    const mb_timing *last = &timings->frames[timings->count - 1];
    for (size_t i = 0; i < last->pass_count; i++) {
        const char *name = last->passes[i].name;
        if (json_object_set_new(passes, name, json_real(median_of_pass(timings, name))) == 0)
            continue;
        json_decref(passes);
        return NULL;
    }
    for (size_t i = 0; i < timings->count; i++) timings->scratch[i] = timings->frames[i].frame_ms;
    const double typical = median(timings->scratch, timings->count);
    const mb_device_info device = mb_context_device(job->context);
    return json_pack("{ss sI sI sf sf so sI}", "device", device.name, "balls",
                     (json_int_t)mb_scene_count(job->document->scene), "frames",
                     (json_int_t)timings->count, "frame_ms", typical, "frame_ms_max",
                     timings->scratch[timings->count - 1], "passes", passes, "memory_bytes",
                     (json_int_t)mb_context_peak_memory(job->context));
}

static mb_status print_summary(const app_job *job, const frame_timings *timings, mb_output *output,
                               mb_error *error) {
    json_t *summary = summarise(job, timings);
    char *text = summary ? json_dumps(summary, JSON_REAL_PRECISION(6)) : NULL;
    json_decref(summary);
    if (!text) return FAIL_MEMORY(error);
    mb_output_text(output, text);
    mb_output_text(output, "\n");
    free(text);
    return MB_OK;
}

/* Balls at rest take their steps too, so that every frame does all of its work. An animation's
 * frames are read between the timings. */
static mb_status time_frame(mb_document *document, uint64_t index, mb_timing *timing,
                            mb_error *error) {
    const bool steps = document->takes_steps;
    if (!steps) {
        const uint64_t frame = document->run_start + index;
        TRY(mb_document_seek(
            document, document->frame_count > 1 ? frame % document->frame_count : frame, error));
    }
    return mb_time_frame(document->scene, steps ? &document->motion : NULL, &document->picture,
                         timing, error);
}

/* Builds the pipelines and lets the device's clocks rise, with steps that take no time. */
static mb_status warm_up(mb_document *document, mb_error *error) {
    mb_motion still = document->motion;
    still.seconds = 0;
    double spent_ms = 0;
    for (int frame = 0; frame < 2 || spent_ms < WARM_UP_MS; frame++) {
        mb_timing timing;
        TRY(mb_time_frame(document->scene, document->takes_steps ? &still : NULL,
                          &document->picture, &timing, error));
        if (frame > 0) spent_ms += MAX(timing.frame_ms, 0.01);
    }
    return MB_OK;
}

static mb_status time_frames(app_job *job, const frame_timings *timings, mb_error *error) {
    mb_document *document = job->document;
    TRY(job_attach(job, error));
    TRY(mb_document_seek(document, document->run_start, error));
    mb_status status = warm_up(document, error);
    for (size_t i = 0; i < timings->count && status == MB_OK; i++) {
        console_progress(job->console, "timing", (double)i / (double)timings->count);
        status = time_frame(document, i, &timings->frames[i], error);
    }
    console_progress(job->console, "timing", 1);
    return status;
}

static mb_status bench(app_job *job, mb_error *error) {
    const mb_document *document = job->document;
    const size_t count =
        mb_document_given(document, "frames") ? document->run_length : DEFAULT_FRAMES;
    if (count > MOST_FRAMES)
        return FAIL(error, MB_ERROR_ARGUMENT, "bench times at most %d frames", MOST_FRAMES);
    mb_output *output = NULL;
    TRY(output_begin(&job->outputs, document->run_start, &output, error));
    const frame_timings timings = {calloc(count, sizeof(mb_timing)), count,
                                   calloc(count, sizeof(double))};
    mb_status status = MB_OK;
    if (!timings.frames || !timings.scratch) status = FAIL_MEMORY(error);
    if (status == MB_OK) status = time_frames(job, &timings, error);
    if (status == MB_OK) status = print_summary(job, &timings, output, error);
    free(timings.frames);
    free(timings.scratch);
    return guarded_output_finish(output, status, error);
}

mb_status command_bench(const app_request *request, mb_error *error) {
    app_job job;
    mb_status status = job_open(
        request, (mb_use){.purpose = MB_PURPOSE_PICTURE, .span = MB_SPAN_ENDLESS}, &job, error);
    if (status == MB_OK) status = bench(&job, error);
    return job_close(&job, status);
}
