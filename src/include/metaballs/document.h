/* libmetaballs_document: opens files, arrays or a generated scene with the command line's options,
 * and gives the balls, field, picture, motion and frames that the program would.
 *
 *     mb_document_open(&desc, &document, error);      no device is needed yet
 *     mb_document_attach(document, context, error);   the scene, and the default view
 *     mb_document_seek(document, frame, error);
 *     mb_render(document->scene, &document->picture, pixels, error);
 *
 * Errors, ownership and threads are as in metaballs.h and files.h. MB_ERROR_ARGUMENT means that the
 * caller's options are wrong, and MB_ERROR_FORMAT that a file is. Messages name an option as the
 * command line does. */
#ifndef METABALLS_DOCUMENT_H
#define METABALLS_DOCUMENT_H

#include <metaballs/files.h>
#include <metaballs/legend.h>
#include <metaballs/mesh.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Options ---- */

/* Every string is static. */
typedef struct mb_option_info {
    const char *name;
    const char *argument; /* a placeholder, such as "WxH"; NULL for a switch */
    const char *help;
    const char *initial;        /* the default, where it is one fixed value */
    const char *const *choices; /* ends in NULL; NULL unless the value is one of some names */
    const char *section;        /* the heading that starts with this option, or NULL */
} mb_option_info;

/* The options in the manual's order. Past the last, `name` is NULL. */
MB_API mb_option_info mb_option_at(size_t index);

/* The name of one value, as "flat" for "style" and MB_STYLE_FLAT. NULL if there is none. */
MB_API const char *mb_option_choice(const char *option, int value);

/* ---- Opening ---- */

/* What is made of the balls. It decides the defaults, and which options have an effect. */
typedef enum mb_purpose {
    MB_PURPOSE_PICTURE,
    MB_PURPOSE_VALUES, /* of mb_render_values */
    MB_PURPOSE_CONTOURS,
    MB_PURPOSE_WINDOW, /* pictures that a user steers */
    MB_PURPOSE_MESH,
    MB_PURPOSE_SAMPLES,
    MB_PURPOSE_BALLS,
    MB_PURPOSE_SCENE_FILE,
    MB_PURPOSE_COUNT
} mb_purpose;

/* Which frames are made, unless the options "start" and "frames" say. */
typedef enum mb_span {
    MB_SPAN_STILL,   /* one */
    MB_SPAN_INPUTS,  /* those that the input holds */
    MB_SPAN_SERIES,  /* all of an animation, or else five seconds */
    MB_SPAN_VIDEO,   /* the same, to be played at their rate */
    MB_SPAN_ENDLESS, /* any, again and again */
    MB_SPAN_COUNT
} mb_span;

typedef struct mb_use {
    mb_purpose purpose;
    mb_span span;
    double fps;       /* where no option gives it; 0 means 60 */
    uint32_t size[2]; /* likewise; 0 means 1280x720 */
    bool colorless;   /* the result holds no colours */
    bool y_up;        /* meshes are turned so that y is up */
} mb_use;

/* All zeros give a still picture of the generated scene. */
typedef struct mb_document_desc {
    /* Files, or "-" for standard input. Several are frames, which are put in natural order. */
    const char *const *paths;
    size_t path_count;
    /* Or arrays, which count as a particle file. All but the positions may be NULL. */
    const mb_points *points;

    const mb_option
        *options; /* a later one overrides its namesake, but "select" and "with" add up */
    size_t option_count;
    mb_use use;

    /* Both are optional, and are called on the caller's thread for as long as the document is open.
     * A note is one line on what was assumed or left out. Progress is told what is being done, such
     * as "reading frames", and its share, ending in 1; it returns false to cancel. */
    void (*note)(void *user, const char *line);
    bool (*progress)(void *user, const char *stage, double fraction);
    void *user;
    uint64_t reserved[16];
} mb_document_desc;

typedef struct mb_range {
    int dims;
    double low[MB_MAX_DIMS], high[MB_MAX_DIMS];
} mb_range;

/* How the data's axes, 1 to 16 of them, map to the scene's x, y and z. */
typedef struct mb_cut {
    mb_range range; /* of the centres in all frames, without strays */
    int shown;      /* 2 or 3 */
    /* The data's axis for each of x, y and z. The first `shown` are pictured. In a 2D cut the third
     * stays z and is cut by mb_picture.plane, so that balls still move along it. An axis that the
     * data lacks is 0 everywhere. All further axes go into mb_ball.offset. */
    int axes[3];
    double through[MB_MAX_DIMS]; /* by the data's axis; unused for those that are shown */
    int flat_axis; /* the one of three along which a particle file is constant, or -1 */
} mb_cut;

/* What is typical of a scene's balls; further ones are made to match. */
typedef struct mb_ball_scale {
    double radius, weight, speed;
    double room; /* the shorter side of the scene */
} mb_ball_scale;

/* Only the library makes one, so it may gain members at its end. */
typedef struct mb_document {
    struct mb_document_state *own;

    /* These four the caller may change, and mb_document_save stores them as they stand. Give a
     * changed field to the scene too. */
    mb_field field;
    mb_picture picture; /* its default view or camera is set by mb_document_attach */
    mb_motion motion;
    bool moves; /* whether `motion` changes anything */

    /* The input frame that was loaded last, before any motion, in all its dimensions and with every
     * property filled in; and the same as `points.count` balls. */
    mb_points points;
    mb_ball *balls;

    mb_scene *scene; /* from mb_document_attach on */
    mb_box extent;   /* of the shape in any frame, where the picture needs it */
    mb_cut cut;
    mb_ball_scale scale;

    uint64_t frame;                 /* the one that mb_document_seek reached */
    size_t frame_count;             /* above 1 in an animation */
    uint64_t run_start, run_length; /* the frames that were asked for */
    uint64_t period;                /* the frames in one loop or turn */
    double fps;
    bool takes_steps; /* frames come from `motion`, and are neither read nor on closed paths */

    bool generated, scene_file;
    bool fills_picture; /* a generated 2D scene does, at one unit a pixel */
    const char *device; /* for mb_context_desc */

    /* Of `balls`, or NULL where `points` has none. */
    mb_shape *shapes;
    uint8_t *ball_groups;
    /* The groups: the same in every frame, each with its name and colour. */
    const mb_group *groups;
    size_t group_count; /* 0 where the balls are in no groups */
    bool keyed;         /* keys move some balls of a lone input; `period` frames show all of that */
    double radius_scale;

    /* For mb_legend_draw. NULL unless the option "legend" is on and the colours have a meaning. */
    mb_legend *legend;
} mb_document;

/* Reads or generates the balls, checks the options against them, and loads input frame 0.
 * Errors: as mb_reader_read; MB_ERROR_CANCELLED. */
MB_API mb_status mb_document_open(const mb_document_desc *desc, mb_document **document,
                                  mb_error *error);

/* Opens the same input afresh, with these options over the ones that it had. */
MB_API mb_status mb_document_reopen(const mb_document *document, const mb_option *options,
                                    size_t count, mb_document **reopened, mb_error *error);

/* Destroys the scene too, so close a document before its context. */
MB_API void mb_document_close(mb_document *document);

/* Send the notes on what was assumed, and on each of the caller's options that has no effect. */
MB_API void mb_document_report(const mb_document *document);
MB_API void mb_document_report_unused(const mb_document *document);

/* Whether the caller or a scene file gave this option; for a switch, whether it is on. */
MB_API bool mb_document_given(const mb_document *document, const char *option);

/* The file that holds this frame, or NULL where there is none. Safe on any thread. */
MB_API const char *mb_document_input(const mb_document *document, uint64_t frame);

/* The other files that were read, as for "with" and "settings". Past the last it gives NULL. */
MB_API const char *mb_document_side_input(const mb_document *document, size_t index);

/* ---- Frames ---- */

/* Makes `scene`, once, and frames the picture where no option has. Call mb_document_seek next. For
 * a mesh it saves memory, and leaves `balls` and the arrays of `points` NULL until another frame is
 * loaded. Errors: as mb_document_open and mb_scene_create. */
MB_API mb_status mb_document_attach(mb_document *document, mb_context *context, mb_error *error);

/* Brings the scene to any frame: by steps, by keys, by the closed paths of "loop", or by reading
 * it. It also turns the camera of "turntable". Without a scene, only frames that need no steps can
 * be reached, in `points` and `balls`. Errors: as mb_document_attach. */
MB_API mb_status mb_document_seek(mb_document *document, uint64_t frame, mb_error *error);

/* Goes back to frame 0 as it was read, whatever the caller has done to the scene's balls. */
MB_API mb_status mb_document_restart(mb_document *document, mb_error *error);

/* Brings `points` and `balls` up to date with the scene, added balls included. */
MB_API mb_status mb_document_read_back(mb_document *document, mb_error *error);

/* Meshes the frame that was reached, on the grid that all frames share. The document must be
 * attached, with MB_PURPOSE_MESH. Errors: as mb_scene_mesh. */
MB_API mb_status mb_document_mesh(mb_document *document, mb_mesh *mesh, mb_error *error);

/* Sends a note on why the frame that was reached came out empty. */
MB_API mb_status mb_document_explain_empty(mb_document *document, mb_error *error);

/* Writes `points` as a scene file that gives the same picture and motion. After steps or changes,
 * call mb_document_read_back first. */
MB_API mb_status mb_document_save(const mb_document *document, mb_output *output, mb_error *error);

/* ---- For a window ---- */

/* Whether the data has this axis and the cut does not show it. */
MB_API bool mb_cut_hides(const mb_cut *cut, int axis);

/* "x", "y" or "z" in up to three dimensions, else "x1" to "x16". The string is static. */
MB_API const char *mb_cut_axis_name(const mb_cut *cut, int axis);

/* Moves the cut along an axis that it hides. The balls stay where they have moved to. */
MB_API mb_status mb_document_move_cut(mb_document *document, int axis, double through,
                                      mb_error *error);

/* Sets the picture's style, and with it that of the groups that have none of their own. */
MB_API void mb_document_set_style(mb_document *document, mb_style style);

/* For a caller that takes the steps itself: puts the scene's balls that have keys where those have
 * them at this time. */
MB_API mb_status mb_document_pose(mb_document *document, double seconds, mb_error *error);

/* For the same caller: if "color-by" is the speed or a part of the velocity, colours the scene's
 * balls by it as they now stand. */
MB_API mb_status mb_document_repaint(mb_document *document, mb_error *error);

/* Changes the option "radius-scale", for this frame and all others. */
MB_API mb_status mb_document_set_radius_scale(mb_document *document, double scale, mb_error *error);

/* As mb_scene_write_balls, but the document's own balls keep their shapes and groups. */
MB_API mb_status mb_document_write_balls(mb_document *document, size_t first, const mb_ball *balls,
                                         size_t count, mb_error *error);

/* Tells the options with which the same inputs give the picture of the frame that was reached, as
 * `picture` and `field` now stand. Changes to the scene's balls are not among them. A switch
 * has no text. */
MB_API mb_status mb_document_list_options(const mb_document *document,
                                          void (*take)(void *user, mb_option option), void *user,
                                          mb_error *error);

/* Further balls in the manner of a generated scene, at `position`: the one that follows the cursor,
 * and the `serial`th one spawned. To carve, negate the weight. */
MB_API mb_ball mb_document_cursor_ball(const mb_document *document, const double position[3]);
MB_API mb_ball mb_document_spawned_ball(const mb_document *document, const double position[3],
                                        uint64_t serial);

#ifdef __cplusplus
}
#endif

#endif
