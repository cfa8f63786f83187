/* The groups of all frames, and of the files that --with adds. */
#ifndef MB_DOCUMENT_GROUPS_H
#define MB_DOCUMENT_GROUPS_H

#include "document/settings.h"

typedef struct group_table {
    const document_settings *settings;
    size_t count;
    /* Each is known by what the input calls it, unless it is a file of --with. */
    char labels[MB_MAX_GROUPS][MB_NAME_SIZE];
    size_t first_added, added_count;
    bool settled;
    mb_group groups[MB_MAX_GROUPS]; /* once it is settled; each has a name and a colour */
} group_table;

/* Takes note of a frame's groups. `file` is for the message. Errors: MB_ERROR_LIMIT. */
mb_status mb_groups_meet(group_table *table, const mb_points *points, const char *file,
                         mb_error *error);

/* Adds the files of --with, and gives out the numbers, names and colours. */
mb_status mb_groups_settle(group_table *table, mb_error *error);

/* Whether it is a file of --with. */
bool mb_group_is_added(const group_table *table, size_t index);

/* Gives a group grey for the colour that was chosen for it, so that it stays in the background. */
void mb_groups_make_neutral(group_table *table, size_t index);

/* Whether the balls are in anything but the one group of those that name none. */
bool mb_groups_matter(const group_table *table);

/* Gives a frame that the table has met the table's numbers and names. */
mb_status mb_groups_number(const group_table *table, mb_points *points, mb_error *error);

/* Gives the points from `first` on that have no colour their group's, or else the default. */
void mb_groups_paint(const group_table *table, mb_points *points, size_t first);

/* What the scene files say of the group of this name, or NULL. */
const mb_group *mb_group_described(const document_settings *settings, const char *name);

#endif
