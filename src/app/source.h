/* Where a document's points come from: files or the generator. It fills in what the input leaves
 * out, in the same way for every frame. */
#ifndef APP_SOURCE_H
#define APP_SOURCE_H

#include "app/sequence.h"
#include "app/survey.h"

typedef struct app_source {
    const app_settings *settings;
    app_sequence files;
    bool generated;
    size_t frame_count;
    double default_radius; /* 0 where no ball needs it */
    frame_survey survey;   /* of all frames, unless the options leave them nothing to decide */
    size_t surveyed;       /* how many */
} app_source;

/* Adds a scene file's options to the settings, which must outlive the source, and gives frame 0.
 * Close the source and free the points whether or not this succeeds. */
mb_status source_open(app_settings *settings, app_source *source, mb_points *first,
                      frame_bulk *bulk, mb_error *error);

void source_close(app_source *source);

/* Replaces `points` by a frame with every attribute. A failure leaves them as they were. */
mb_status source_read(app_source *source, size_t frame, mb_points *points, frame_bulk *bulk,
                      mb_error *error);

#endif
