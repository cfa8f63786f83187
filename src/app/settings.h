/* What the user asked for: the command line, over the scene file, over the defaults. */
#ifndef APP_SETTINGS_H
#define APP_SETTINGS_H

#include <metaballs/files.h>

typedef enum app_command {
    COMMAND_VIEW,
    COMMAND_RENDER,
    COMMAND_MESH,
    COMMAND_SAMPLE,
    COMMAND_DUMP,
    COMMAND_BENCH,
    COMMAND_DEVICES,
    COMMAND_COUNT
} app_command;

/* What is made of the balls. */
typedef enum mb_purpose {
    MB_PURPOSE_PICTURE,
    MB_PURPOSE_VALUES,
    MB_PURPOSE_CONTOURS,
    MB_PURPOSE_WINDOW,
    MB_PURPOSE_MESH,
    MB_PURPOSE_SAMPLES,
    MB_PURPOSE_BALLS,
    MB_PURPOSE_SCENE_FILE,
    MB_PURPOSE_COUNT
} mb_purpose;

/* Which frames are made. */
typedef enum mb_span {
    MB_SPAN_STILL,
    MB_SPAN_INPUTS,
    MB_SPAN_SERIES,
    MB_SPAN_VIDEO,
    MB_SPAN_COUNT
} mb_span;

typedef struct mb_use {
    mb_purpose purpose;
    mb_span span;
    double fps;
    bool colorless, y_up;
} mb_use;

/* The rows of the table in options.c, in the order of --help. */
typedef enum option_id {
    OPTION_OUTPUT,
    OPTION_AT,
    OPTION_SETTINGS,
    OPTION_DEVICE,
    OPTION_QUIET,
    OPTION_HELP,
    OPTION_VERSION,
    OPTION_RANDOM,
    OPTION_SEED,
    OPTION_DIMS,
    OPTION_PALETTE,
    OPTION_RADIUS,
    OPTION_COLOR,
    OPTION_COLOR_BY,
    OPTION_COLOR_RANGE,
    OPTION_COLUMNS,
    OPTION_KERNEL,
    OPTION_REACH,
    OPTION_SHARPNESS,
    OPTION_THRESHOLD,
    OPTION_LIKE,
    OPTION_METHOD,
    OPTION_SIZE,
    OPTION_STYLE,
    OPTION_BACKGROUND,
    OPTION_LINE_WIDTH,
    OPTION_NO_ANTIALIAS,
    OPTION_NO_OCCLUSION,
    OPTION_VIEW,
    OPTION_CAMERA,
    OPTION_LOOK_AT,
    OPTION_UP,
    OPTION_FOV,
    OPTION_SLICE,
    OPTION_THROUGH,
    OPTION_FRAMES,
    OPTION_START,
    OPTION_FPS,
    OPTION_BOUNDS,
    OPTION_GRAVITY,
    OPTION_BOUNCE,
    OPTION_LOOP,
    OPTION_TURNTABLE,
    OPTION_PERIOD,
    OPTION_CELL,
    OPTION_CROP,
    OPTION_MIN_VOLUME,
    OPTION_CURSOR_RADIUS,
    OPTION_SPAWN_SIZE,
    OPTION_SPAWN_SPEED,
    OPTION_COUNT
} option_id;

/* In rising order of precedence. */
typedef enum origin { FROM_DEFAULT, FROM_SCENE, FROM_SETTINGS, FROM_COMMAND_LINE } origin;

typedef struct number_list {
    size_t count;
    double values[2 * MB_MAX_DIMS];
} number_list;

enum { SETTING_TEXT_SIZE = 1024 };

/* A plain value that may be copied. Only `inputs`, `output` and `at` point elsewhere. A member
 * without a default is zero or empty until its option is given. */
typedef struct app_settings { /* NOLINT(*.Padding): the members are in the table's order */
    app_command command;
    mb_use use;
    const char *const *inputs; /* in natural order */
    size_t input_count;
    origin origins[OPTION_COUNT];
    uint64_t lines[OPTION_COUNT]; /* of those from a file */

    const char *output, *at;
    char settings_file[SETTING_TEXT_SIZE], device[SETTING_TEXT_SIZE];
    bool quiet, help, version;

    uint64_t random, seed, dims;
    int palette;
    double radius;
    mb_color color;
    char color_by[SETTING_TEXT_SIZE], columns[SETTING_TEXT_SIZE];
    number_list color_range;

    int kernel, like, method; /* mb_kernel, mb_like, mb_method */
    double reach, sharpness, threshold;
    float table[MB_MAX_TABLE];
    size_t table_count;
    origin table_origin;

    uint32_t size[2];
    int style; /* mb_style */
    mb_color background;
    double line_width;
    bool no_antialias, no_occlusion;
    number_list view, camera, look_at, up;
    double fov;
    number_list slice; /* axes, counted from 0 */
    number_list through;

    uint64_t frames, start, period;
    double fps, bounce;
    number_list bounds, gravity;
    bool loop, turntable;

    double cell, min_volume;
    number_list crop; /* six numbers: the low corner, then the high one */

    double cursor_radius, spawn_speed;
    number_list spawn_size;
} app_settings;

static inline bool given(const app_settings *settings, option_id option) {
    return settings->origins[option] != FROM_DEFAULT;
}

static inline bool draws_pictures(const app_settings *settings) {
    return settings->use.purpose <= MB_PURPOSE_WINDOW;
}

/* Whether -o ends in `extension`, such as ".png", in any letter case. */
bool output_has_extension(const app_settings *settings, const char *extension);

/* Unlike a table, a scene file keeps the view. */
static inline bool saves_scene(const app_settings *settings) {
    return settings->use.purpose == MB_PURPOSE_SCENE_FILE;
}

static inline bool is_for(const app_settings *settings, mb_purpose purpose) {
    return settings->use.purpose == purpose;
}

/* What `metaballs` alone asks for. */
mb_status settings_default(app_settings *settings, mb_error *error);

/* Sorts `paths`, which must outlive the settings. */
void settings_set_inputs(app_settings *settings, char **paths, size_t count);

/* Reads the command line, once a process. It reorders `argv`, which must outlive the settings.
 * Throughout the program, MB_ERROR_ARGUMENT means wrong usage and gives exit status 2. */
mb_status settings_parse(int argc, char **argv, app_settings *settings, mb_error *error);

/* Takes from the first input or from --settings every option that nothing above it has settled. */
mb_status settings_add_scene(app_settings *settings, const mb_scene_options *scene, origin from,
                             mb_error *error);

/* The name of the file behind FROM_SCENE or FROM_SETTINGS. */
const char *settings_file(const app_settings *settings, origin from);

/* Makes a usage error that `option` caused into an error of the scene file, if it stands there.
 * Returns the error's status. */
mb_status settings_blame(const app_settings *settings, option_id option, mb_error *error);

/* The name of one value of --kernel, --style, --palette, --like or --method. */
const char *option_choice_name(option_id option, int value);

/* One line on stderr that is no error, unless --quiet is given. */
#ifdef __GNUC__
__attribute__((format(printf, 2, 3)))
#endif
void note(const app_settings *settings, const char *format, ...);

#endif
