/* The settings and their inputs, resolved into what the library draws. Every command and the viewer
 * start here:
 *
 *     document_open(settings, &document, error);   no device is needed yet
 *     document_attach(document, context, error);   the scene and the default view
 *     document_seek(document, frame, error);
 *     mb_render(document->scene, &document->picture, pixels, error);
 *
 * To open another file, or to generate another count, change a copy of the command line's settings
 * and open a new document. */
#ifndef APP_DOCUMENT_H
#define APP_DOCUMENT_H

#include "app/cut.h"
#include "app/fit.h"
#include "app/generate.h"
#include "app/survey.h"

#include <metaballs/mesh.h>

typedef struct app_document {
    app_settings settings; /* with the scene file's options */
    bool generated;
    bool scene_file;
    size_t frame_count; /* above 1 in an animation, whose frames are read and not moved */
    uint64_t run_start, run_length; /* the frames that the options ask for */
    app_cut cut;

    /* The viewer may change these three as it likes; document_save stores them as they stand. */
    mb_field field;
    mb_motion motion;
    mb_picture picture; /* its default view or camera is set by document_attach */

    /* The input frame that was loaded last, before any motion, in all its dimensions and with every
     * attribute filled in; and the same as `points.count` balls. */
    mb_points points;
    mb_ball *balls;
    bool moves; /* whether `motion` changes anything */

    mb_scene *scene; /* from document_attach on */
    mb_box extent;   /* all of the shape in any frame, where the picture needs it */
    uint64_t frame;  /* the one that document_seek reached */

    struct app_source *source;
    frame_bulk bulk; /* of `points` */
    bool travels[3]; /* a ball has a velocity along this axis of the picture, or will get one */
    ball_scale scale;
    camera_fit fit;
    mb_mesh_desc mesh; /* its budget is 0 once the cell is settled */
    bool reported_cell;
    mb_camera first_camera; /* of --turntable, at frame 0 */
} app_document;

/* Reads or generates the balls, checks the settings against them, and loads input frame 0. */
mb_status document_open(const app_settings *settings, app_document **opened, mb_error *error);

/* Notes on stderr what was assumed: a default radius, a flat picture, no balls. Call it when usage
 * has been checked, so that an error stands alone. */
void document_report(const app_document *document);

/* The file that holds this frame, or NULL where there is none. */
const char *document_input(const app_document *document, uint64_t frame);

/* Destroys the scene too, so close the document before the context. NULL does nothing. */
void document_close(app_document *document);

/* Makes `scene`, at frame 0 and with `field`, and frames the picture where no option has. For
 * a mesh it saves memory, and leaves `balls` and the arrays of `points` NULL until another frame is
 * loaded. */
mb_status document_attach(app_document *document, mb_context *context, mb_error *error);

/* Brings the scene to any frame: by steps, by the closed paths of --loop, or by reading it. It also
 * turns the camera of --turntable. Without a scene, only frames that need no steps can be reached,
 * in `points` and `balls`. */
mb_status document_seek(app_document *document, uint64_t frame, mb_error *error);

/* Goes back to frame 0 as it was read, whatever the caller has done to the scene's balls. */
mb_status document_restart(app_document *document, mb_error *error);

/* Meshes the frame that document_seek reached, on the grid that all frames share. */
mb_status document_mesh(app_document *document, mb_mesh *mesh, mb_error *error);

/* Notes why the frame that document_seek reached shows nothing. */
mb_status document_explain_empty(app_document *document, mb_error *error);

/* Whether frames come from steps of `motion`, which a viewer takes itself, or from document_seek.
 */
bool document_takes_steps(const app_document *document);

/* The frames in one --loop or one turn of --turntable; by default also the length of a video. */
uint64_t document_period(const app_document *document);

/* Moves the cut along an axis that it hides. The balls stay where they have moved to. */
mb_status document_move_cut(app_document *document, int axis, double through, mb_error *error);

/* Further balls in the manner of a generated scene, at `position`: the one that follows the cursor
 * (--cursor-radius), and the `serial`th one spawned (--spawn-size, --spawn-speed). To carve, negate
 * the weight. */
mb_ball document_cursor_ball(const app_document *document, const double position[3]);
mb_ball document_spawned_ball(const app_document *document, const double position[3],
                              uint64_t serial);

/* Brings `points` and `balls` up to date with the scene, added balls included. */
mb_status document_read_back(app_document *document, mb_error *error);

/* Writes `points` as a scene file that gives the same picture and motion. After steps or changes,
 * call document_read_back first. */
mb_status document_save(const app_document *document, mb_output *output, mb_error *error);

#endif
