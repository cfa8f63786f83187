/* The three ways in which `render` writes frames. */
#ifndef CLI_RENDER_H
#define CLI_RENDER_H

#include "cli/job.h"

/* Videos come last. */
typedef enum render_format {
    FORMAT_PNG,
    FORMAT_SVG,
    FORMAT_NPY,
    FORMAT_MP4,
    FORMAT_WEBM,
    FORMAT_GIF,
    FORMAT_COUNT
} render_format;

/* A GIF counts hundredths of a second, and players slow a delay of one down to ten. */
enum { GIF_MOST_FPS = 50 };

/* Each attaches the job when it has checked what it can. */
mb_status render_rasters(app_job *job, render_format format, mb_error *error);
mb_status render_vectors(app_job *job, mb_error *error);
mb_status render_video(app_job *job, render_format format, mb_error *error);

#endif
