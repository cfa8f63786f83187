/* --color-by: what each value or name looks like, which is the same in every frame. */
#ifndef MB_DOCUMENT_COLORING_H
#define MB_DOCUMENT_COLORING_H

#include "document/settings.h"
#include "document/spread.h"
#include "document/survey.h"

enum { MAP_STEPS = 256, MOST_CATEGORIES = 10000 };

typedef enum coloring_kind {
    COLORS_AS_GIVEN,
    COLORS_OF_NUMBERS,
    COLORS_OF_CATEGORIES
} coloring_kind;

typedef struct color_category {
    char name[MB_NAME_SIZE];
    mb_color color;
} color_category;

/* It starts zeroed, but for the settings. */
typedef struct ball_coloring {
    const document_settings *settings;
    coloring_kind kind; /* the first frame that has balls decides */

    value_spread *spread;
    double low, high;
    bool under, over;        /* some value lies past that end */
    mb_color map[MAP_STEPS]; /* from `low` to `high` */
    mb_velocity_part velocity_part;
    bool is_forecast; /* the range is for the speeds that are to come */

    color_category *categories; /* in order of their names */
    size_t category_count;
} ball_coloring;

/* Gives the attribute to balls that no reader was asked about: generated ones, a caller's arrays,
 * or a scene file's own. */
mb_status mb_coloring_derive(const document_settings *settings, mb_points *points, mb_error *error);

/* Takes note of a frame's attribute. `file` is for the message. Errors: MB_ERROR_LIMIT;
 * MB_ERROR_FORMAT for names after a frame of numbers. */
mb_status mb_coloring_meet(ball_coloring *coloring, const mb_points *points, const frame_bulk *bulk,
                           const char *file, mb_error *error);

/* Whether later frames may change the colours of the first. */
bool mb_coloring_needs_all_frames(const ball_coloring *coloring);

/* Chooses the range or the categories' colours, from the frames that it has met. */
void mb_coloring_settle(ball_coloring *coloring);

mb_color mb_coloring_of_number(const ball_coloring *coloring, double value);

/* Replaces the points' attribute, if they have one, by colours. */
void mb_coloring_paint(const ball_coloring *coloring, mb_points *points);

/* Sends a note with the range or the categories. */
void mb_coloring_report(const ball_coloring *coloring);

void mb_coloring_free(ball_coloring *coloring);

#endif
