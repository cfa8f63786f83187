/* The frames of one or more input files, as one run. Only one file is open at a time. */
#ifndef MB_DOCUMENT_SEQUENCE_H
#define MB_DOCUMENT_SEQUENCE_H

#include "document/carried.h"

typedef struct file_sequence {
    const char *const *paths;
    size_t path_count;
    mb_reader_desc desc;
    carried_attributes carried;
    size_t *ends; /* for each file, the frames up to its end */
    size_t frame_count;
    mb_reader *reader; /* of file `current` */
    size_t current;
    bool scene_file;
} file_sequence;

/* Counts the frames, and adds the first file's options to the settings, which must outlive the
 * sequence. A `text` stands for a lone file. Close it whether or not this succeeds. */
mb_status mb_sequence_open(document_settings *settings, const char *text, file_sequence *sequence,
                           mb_error *error);

void mb_sequence_close(file_sequence *sequence);

/* An index into `paths`; the last, for a frame past the end. */
size_t mb_sequence_file_of(const file_sequence *sequence, uint64_t frame);

mb_status mb_sequence_read(file_sequence *sequence, size_t frame, mb_points *points,
                           mb_error *error);

/* The file that was read last, for messages. */
const char *mb_sequence_name(const file_sequence *sequence);

#endif
