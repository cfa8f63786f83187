/* The frames of one or more input files, as one run. Only one file is open at a time. */
#ifndef APP_SEQUENCE_H
#define APP_SEQUENCE_H

#include "app/settings.h"

typedef struct app_sequence {
    const char *const *paths;
    size_t path_count;
    mb_reader_desc desc;
    size_t *ends; /* for each file, the frames up to its end */
    size_t frame_count;
    mb_reader *reader; /* of file `current` */
    size_t current;
    bool scene_file;
} app_sequence;

/* Counts the frames, and adds the first file's options to the settings, which must outlive the
 * sequence. Close it whether or not this succeeds. */
mb_status sequence_open(app_settings *settings, app_sequence *sequence, mb_error *error);

void sequence_close(app_sequence *sequence);

/* An index into `paths`; the last, for a frame past the end. */
size_t sequence_file_of(const app_sequence *sequence, uint64_t frame);

mb_status sequence_read(app_sequence *sequence, size_t frame, mb_points *points, mb_error *error);

/* The file that was read last, for messages. */
const char *sequence_name(const app_sequence *sequence);

#endif
