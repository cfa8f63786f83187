/* What the user asked for: the caller's options, over the scene files', over the defaults. */
#ifndef MB_DOCUMENT_SETTINGS_H
#define MB_DOCUMENT_SETTINGS_H

#include "system/dialect.h"

#include <metaballs/document.h>

/* The rows of the table in options.c, in the order of --help. */
typedef enum option_id {
    OPTION_PRESET,
    OPTION_SETTINGS,
    OPTION_DEVICE,
    OPTION_RANDOM,
    OPTION_SEED,
    OPTION_DIMS,
    OPTION_PALETTE,
    OPTION_RADIUS,
    OPTION_RADIUS_SCALE,
    OPTION_COLOR,
    OPTION_COLOR_BY,
    OPTION_COLOR_MAP,
    OPTION_COLOR_RANGE,
    OPTION_COLUMNS,
    OPTION_SELECT,
    OPTION_GROUP_BY,
    OPTION_WITH,
    OPTION_SURFACE,
    OPTION_KERNEL,
    OPTION_REACH,
    OPTION_SHARPNESS,
    OPTION_THRESHOLD,
    OPTION_LIKE,
    OPTION_METHOD,
    OPTION_SIZE,
    OPTION_STYLE,
    OPTION_IOR,
    OPTION_TINT_DEPTH,
    OPTION_BACKGROUND,
    OPTION_ENVIRONMENT,
    OPTION_FLOOR,
    OPTION_LEGEND,
    OPTION_LINE_WIDTH,
    OPTION_NO_ANTIALIAS,
    OPTION_NO_OCCLUSION,
    OPTION_VIEW,
    OPTION_CAMERA,
    OPTION_LOOK_AT,
    OPTION_UP,
    OPTION_FOV,
    OPTION_ORTHO,
    OPTION_SLICE,
    OPTION_THROUGH,
    OPTION_FRAMES,
    OPTION_START,
    OPTION_FPS,
    OPTION_MOTION,
    OPTION_BOUNDS,
    OPTION_GRAVITY,
    OPTION_BOUNCE,
    OPTION_VISCOSITY,
    OPTION_COHESION,
    OPTION_JET,
    OPTION_LOOP,
    OPTION_TURNTABLE,
    OPTION_PERIOD,
    OPTION_CELL,
    OPTION_CROP,
    OPTION_MIN_VOLUME,
    OPTION_TRIANGLES,
    OPTION_ATTRIBUTES,
    OPTION_CURSOR_RADIUS,
    OPTION_SPAWN_SIZE,
    OPTION_SPAWN_SPEED,
    OPTION_COUNT
} option_id;

/* In rising order of precedence. */
typedef enum origin { FROM_DEFAULT, FROM_SCENE, FROM_SETTINGS, FROM_CALLER } origin;

typedef struct number_list {
    size_t count;
    double values[2 * MB_MAX_DIMS];
} number_list;

enum { SETTING_TEXT_SIZE = 1024 };

enum { MOST_LISTED_COLORS = 128, LISTED = -1, MAP_CATEGORICAL = MB_MAP_COUNT };

typedef struct color_scheme {
    int name; /* one of the option's choices, or LISTED */
    size_t count;
    mb_color colors[MOST_LISTED_COLORS];
} color_scheme;

typedef struct file_list {
    size_t count;
    char paths[MB_MAX_GROUPS][SETTING_TEXT_SIZE];
} file_list;

typedef struct background_setting {
    mb_backdrop kind;
    mb_color top, bottom;
    char file[SETTING_TEXT_SIZE];
} background_setting;

/* A plain value that may be copied. Only `inputs` and `arrays` point elsewhere. A member
 * without a default is zero or empty until its option is given. */
typedef struct document_settings { /* NOLINT(*.Padding): the members are in the table's order */
    mb_use use;
    const char *const *inputs; /* in natural order */
    size_t input_count;
    const mb_points *arrays;
    void (*send_note)(void *user, const char *line);
    bool (*send_progress)(void *user, const char *stage, double fraction);
    void *user;
    origin origins[OPTION_COUNT];
    uint64_t lines[OPTION_COUNT]; /* of those from a file */

    int preset;
    char settings_file[SETTING_TEXT_SIZE], device[SETTING_TEXT_SIZE];

    uint64_t random, seed, dims;
    color_scheme palette, color_map;
    double radius, radius_scale;
    mb_color color;
    char color_by[SETTING_TEXT_SIZE], columns[SETTING_TEXT_SIZE], select[SETTING_TEXT_SIZE];
    number_list color_range;
    char group_by[SETTING_TEXT_SIZE];
    file_list with;
    mb_group groups[MB_MAX_GROUPS]; /* as the scene files describe them */
    size_t group_count;
    origin groups_origin;

    int surface, kernel, like, method; /* mb_surface, mb_kernel, mb_like, mb_method */
    double reach, sharpness, threshold;
    float table[MB_MAX_TABLE];
    size_t table_count;
    origin table_origin;

    uint32_t size[2];
    int style; /* mb_style */
    double ior, tint_depth;
    background_setting background;
    char environment[SETTING_TEXT_SIZE];
    bool floor, ortho;
    double line_width;
    bool legend, no_antialias, no_occlusion;
    number_list view, camera, look_at, up;
    double fov;
    number_list slice; /* axes, counted from 0 */
    number_list through;

    uint64_t frames, start, period;
    double fps, bounce;
    int motion; /* mb_motion_kind */
    double viscosity, cohesion;
    number_list bounds, gravity, jet;
    bool loop, turntable;

    double cell, min_volume;
    uint64_t triangles;
    char attributes[SETTING_TEXT_SIZE];
    number_list crop; /* six numbers: the low corner, then the high one */

    double cursor_radius, spawn_speed;
    number_list spawn_size;
} document_settings;

static inline bool given(const document_settings *settings, option_id option) {
    return settings->origins[option] != FROM_DEFAULT;
}

static inline bool has_input(const document_settings *settings) {
    return settings->input_count > 0 || settings->arrays;
}

static inline bool moves_as_liquid(const document_settings *settings) {
    return settings->motion == MB_MOTION_LIQUID;
}

static inline bool draws_pictures(const document_settings *settings) {
    return settings->use.purpose <= MB_PURPOSE_WINDOW;
}

/* Unlike a table, a scene file keeps the view. */
static inline bool saves_scene(const document_settings *settings) {
    return settings->use.purpose == MB_PURPOSE_SCENE_FILE;
}

static inline bool is_for(const document_settings *settings, mb_purpose purpose) {
    return settings->use.purpose == purpose;
}

static inline bool leaves_out_water(const document_settings *settings) {
    return draws_pictures(settings) || is_for(settings, MB_PURPOSE_MESH);
}

mb_status mb_settings_default(document_settings *settings, mb_error *error);

/* Takes the caller's options. */
mb_status mb_settings_add(document_settings *settings, const mb_option *options, size_t count,
                          mb_error *error);

/* Takes from the first input or from --settings every option that nothing above it has settled. */
mb_status mb_settings_add_scene(document_settings *settings, const mb_scene_options *scene,
                                origin from, mb_error *error);

/* The name of the file behind FROM_SCENE or FROM_SETTINGS. */
const char *mb_settings_file(const document_settings *settings, origin from);

/* Makes a usage error that `option` caused into an error of the scene file, if it stands there.
 * Returns the error's status. */
mb_status mb_settings_blame(const document_settings *settings, option_id option, mb_error *error);

/* Fails with `cause`, at the place where a scene file describes the group. */
mb_status mb_settings_blame_group(const document_settings *settings, const mb_group *group,
                                  origin from, const mb_error *cause, mb_error *error);

/* Tells the caller how far a stage has come. Errors: MB_ERROR_CANCELLED. */
mb_status mb_tell_progress(const document_settings *settings, const char *stage, uint64_t done,
                           uint64_t count, mb_error *error);

/* Sends the caller one line that is no error. */
MB_PRINTF_LIKE(2)
void mb_note(const document_settings *settings, const char *format, ...);

#endif
