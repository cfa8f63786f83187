#include "cli/render.h"

#include "cli/commands.h"

static mb_status render(app_job *job, render_format format, mb_error *error) {
    if (format >= FORMAT_MP4) return render_video(job, format, error);
    TRY(outputs_check_frames(&job->outputs, error));
    return format == FORMAT_SVG ? render_vectors(job, error) : render_rasters(job, format, error);
}

static mb_use use_of(const app_request *request, size_t format) {
    mb_use use = {.purpose = MB_PURPOSE_PICTURE, .span = name_span(request->output)};
    if (format == FORMAT_SVG) use.purpose = MB_PURPOSE_CONTOURS;
    if (format == FORMAT_NPY) use.purpose = MB_PURPOSE_VALUES;
    if (format >= FORMAT_MP4) use.span = MB_SPAN_VIDEO;
    if (format == FORMAT_GIF) use.fps = GIF_MOST_FPS;
    return use;
}

mb_status command_render(const app_request *request, mb_error *error) {
    static const char *const extensions[FORMAT_COUNT] = {".png", ".svg",  ".npy",
                                                         ".mp4", ".webm", ".gif"};
    size_t format = 0;
    TRY(output_format(request, extensions, FORMAT_COUNT, &format, error));
    app_job job;
    mb_status status = job_open(request, use_of(request, format), &job, error);
    if (status == MB_OK) status = render(&job, (render_format)format, error);
    return job_close(&job, status);
}
