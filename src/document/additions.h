/* The balls that --with adds to every frame. */
#ifndef MB_DOCUMENT_ADDITIONS_H
#define MB_DOCUMENT_ADDITIONS_H

#include "document/groups.h"
#include "document/survey.h"

typedef struct added_balls {
    mb_points points; /* of all the files, with every attribute and the table's groups */
    frame_bulk bulk;
    double default_radii[MB_MAX_GROUPS]; /* of each file; 0 where no ball needs it */
    const char *shaped_file;             /* the one that `points.shape_line` is in */
    bool has_container; /* a file whose balls surround the input's, as a tank's do */
} added_balls;

/* The table must be settled. `input` is its first frame, and `dims` 0 if no frame has balls. Free
 * the points whether or not this succeeds. */
mb_status mb_additions_read(group_table *table, const frame_bulk *input, int dims,
                            added_balls *added, mb_error *error);

#endif
