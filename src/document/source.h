/* Where a document's points come from: files or the generator. It fills in what the input leaves
 * out, in the same way for every frame. */
#ifndef MB_DOCUMENT_SOURCE_H
#define MB_DOCUMENT_SOURCE_H

#include "document/additions.h"
#include "document/coloring.h"
#include "document/sequence.h"

typedef struct document_source {
    document_settings *settings;
    file_sequence files;
    bool lacks_velocities; /* in some frame */
    bool generated;
    size_t frame_count;
    mb_spacing spacing;  /* zeros where no ball needs the default radius */
    frame_survey survey; /* of all frames, unless the options leave them nothing to decide */
    size_t most_water, most_no_returns, most_unselected; /* left out of a frame that was read */
    size_t surveyed;                                     /* how many */
    group_table groups;
    ball_coloring coloring;
    added_balls added;
    /* A lone scene file as it was read, where it is needed again: it may be edited meanwhile. */
    mb_points kept;
} document_source;

/* Adds a scene file's options to the settings, which must outlive the source, and gives frame 0.
 * Close the source and free the points whether or not this succeeds. */
mb_status mb_input_source_open(document_settings *settings, document_source *source,
                               mb_points *first, frame_bulk *bulk, mb_error *error);

void mb_input_source_close(document_source *source);

/* Replaces `points` by a frame with every attribute. A failure leaves them as they were. */
mb_status mb_input_source_read(document_source *source, size_t frame, mb_points *points,
                               frame_bulk *bulk, mb_error *error);

#endif
