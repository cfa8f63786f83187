/* The one table of options. It gives parsing, scene-file keys, --help and the manual page. */
#ifndef MB_DOCUMENT_OPTIONS_H
#define MB_DOCUMENT_OPTIONS_H

#include "document/settings.h"
#include "system/dialect.h"

/* Each kind's comment names the type of its member of `settings`. */
typedef enum value_kind {
    VALUE_SWITCH,     /* bool */
    VALUE_TEXT,       /* char[SETTING_TEXT_SIZE] */
    VALUE_FILES,      /* file_list, to which each line of a text adds one */
    VALUE_INTEGER,    /* uint64_t, from `low` to `high` */
    VALUE_NUMBER,     /* double, from `low` to `high` */
    VALUE_BETWEEN,    /* double, strictly between `low` and `high` */
    VALUE_LIST,       /* number_list, of `low` to `high` numbers */
    VALUE_CORNERS,    /* the same: a low corner, then one that is nowhere below it */
    VALUE_BOX,        /* the same, and the second corner is everywhere above the first */
    VALUE_DIRECTION,  /* number_list, of 3 */
    VALUE_AXES,       /* number_list */
    VALUE_CHOICE,     /* int */
    VALUE_SCHEME,     /* color_scheme */
    VALUE_COLOR,      /* mb_color */
    VALUE_BACKGROUND, /* background_setting */
    VALUE_SIZE        /* uint32_t[2] */
} value_kind;

/* What an option needs in order to have an effect. report.c tests each, and says what is lacking.
 */
typedef enum option_need {
    NEEDS_NOTHING,
    NEEDS_DEVICE,
    NEEDS_WINDOW,
    NEEDS_MESH,
    NEEDS_PICTURE,
    NEEDS_SIZE,
    NEEDS_LOOK,
    NEEDS_GENERATOR,
    NEEDS_INPUT,
    NEEDS_PARTICLES,
    NEEDS_COLORS,
    NEEDS_PALETTE,
    NEEDS_COLOR_BY,
    NEEDS_COLOR_BAR,
    NEEDS_LEGEND,
    NEEDS_FIELD,
    NEEDS_KERNEL,
    NEEDS_SURFACE,
    NEEDS_BLOBS,
    NEEDS_REACH,
    NEEDS_GAUSSIAN,
    NEEDS_BACKGROUND,
    NEEDS_OUTLINE,
    NEEDS_GLASS,
    NEEDS_MATERIAL,
    NEEDS_SKY,
    NEEDS_SOLID,
    NEEDS_LIGHTING,
    NEEDS_2D,
    NEEDS_CAMERA,
    NEEDS_EYE,
    NEEDS_UP,
    NEEDS_CUT,
    NEEDS_DIMS,
    NEEDS_SERIES,
    NEEDS_CHANGE,
    NEEDS_LATER_FRAME,
    NEEDS_CLOCK,
    NEEDS_STEPS,
    NEEDS_WALLS,
    NEEDS_BOUNCE,
    NEEDS_LIQUID,
    NEEDS_CYCLE,
    NEEDS_FREE_PERIOD,
    NEED_COUNT
} option_need;

typedef struct option_row {
    const char *name;
    const char *argument; /* as --help shows it; NULL for a switch */
    size_t offset;        /* in `settings` */
    const char *help;
    const char *initial;        /* the default, where it is one fixed value */
    const char *const *choices; /* ends in NULL; an empty name cannot be chosen */
    double low, high;
    const char *section; /* the heading that starts with this row */
    option_need needs[3];
    value_kind kind;
    bool repeats;     /* the caller's texts add up, with ";" between */
    bool caller_only; /* no scene file may hold it */
} option_row;

extern const option_row mb_option_table[OPTION_COUNT];

/* OPTION_COUNT if there is none. */
option_id mb_option_named(const char *name);

/* The value of one of a VALUE_CHOICE option's names, in any letter case; or -1. */
int mb_option_choose(option_id option, const char *text);

enum { OPTION_TEXT_SIZE = 2 * MB_MAX_DIMS * MB_NUMBER_SIZE };

/* Checks `text` and stores its value. The error starts with the option's name, without dashes. */
mb_status mb_option_parse(option_id option, const char *text, document_settings *settings,
                          mb_error *error);

/* The text that mb_option_parse reads back as the same value. Of files it gives none. */
void mb_option_format(option_id option, const document_settings *settings,
                      char text[OPTION_TEXT_SIZE]);

/* Appends to the string in `text`, as far as there is room. */
MB_PRINTF_LIKE(3)
void mb_append_text(char *text, size_t size, const char *format, ...);

#endif
