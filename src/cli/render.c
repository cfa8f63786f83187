#include "cli/render.h"

#include "cli/commands.h"
#include "core/error.h"

static mb_status render(app_job *job, render_format format, mb_error *error) {
    const bool video = format >= FORMAT_MP4;
    frame_range range;
    MB_TRY(frame_range_choose(job->document, video, &range, error));
    if (video) return render_video(job, range, format, error);
    if (format == FORMAT_SVG) return render_vectors(job, range, error);
    return render_rasters(job, range, format, error);
}

mb_status command_render(const app_settings *settings, mb_error *error) {
    static const char *const extensions[FORMAT_COUNT] = {".png", ".svg",  ".npy",
                                                         ".mp4", ".webm", ".gif"};
    size_t format = 0;
    MB_TRY(output_format(settings, extensions, FORMAT_COUNT, &format, error));
    app_job job;
    mb_status status = job_open(settings, true, &job, error);
    if (status == MB_OK) status = render(&job, (render_format)format, error);
    job_close(&job);
    return status;
}
