/* The parts of an open viewer, for the files that tie them together. */
#ifndef VIEWER_STATE_H
#define VIEWER_STATE_H

#include "program/watch.h"
#include "viewer/tool.h"

/* The key that has just gone down; zero once one has come up. */
typedef struct viewer_key {
    unsigned place; /* GLFW's number */
    bool shifted, repeats;
} viewer_key;

/* How a 3D picture keeps up on a slow device. */
typedef struct viewer_pace {
    bool refines;     /* the canvas, once it rests */
    double band_rows; /* to refine at a time */
} viewer_pace;

typedef struct viewer_state {
    viewer_window window;
    viewer_presenter presenter;
    viewer_stage stage;
    viewer_pointer pointer;
    viewer_overlay overlay;
    viewer_pace pace;
    viewer_key key;
    app_watch *watch;

    bool window_stale;
    double frame_seconds; /* smoothed */
    char title[512];      /* a file's name fits whole: GLFW takes no cut-off UTF-8 */
    double titled_at;
} viewer_state;

#endif
