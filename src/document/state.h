/* What a document keeps to itself. Its files call each other in one direction:
 *
 *     document, report, save → needs → framing, meshing, empty → frames, fit
 *              → resolve, motion, run, speeds → looks, liquid → source
 *              → sequence, additions, generate → coloring, groups, survey, keyframes
 *              → cut, defaults → settings → values → options */
#ifndef MB_DOCUMENT_STATE_H
#define MB_DOCUMENT_STATE_H

#include "document/fit.h"
#include "document/source.h"

typedef struct mb_document_state {
    document_settings asked;    /* by the caller alone */
    document_settings settings; /* with the scene files' options */
    document_source source;
    frame_bulk bulk;     /* of `points` */
    bool travels[3];     /* a ball has a velocity along this axis of the picture, or will get one */
    double key_seconds;  /* until the last key */
    uint64_t key_frames; /* that show them, once */
    mb_style group_styles[MB_MAX_GROUPS];
    mb_matter matters[MB_MAX_GROUPS]; /* the motion points to these two */
    mb_force jets[MB_MAX_FORCES];
    bool *fixed;   /* of the document's balls, where `points` has any */
    bool repaints; /* a motion has changed what the balls are coloured by */
    mb_field first_field;
    camera_fit fit;
    mb_camera first_camera; /* of --turntable, at frame 0 */
    mb_mesh_desc mesh;      /* its budget is 0 once the cell is settled */
    bool reported_cell;
    mb_image backdrop, environment; /* until the scene has them */
    double floor_height;

    /* The copies that the settings point to. */
    char **paths;
    mb_points arrays;
} mb_document_state;

#endif
