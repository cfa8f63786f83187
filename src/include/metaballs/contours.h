/* The outline of a 2D picture as plain arrays: polygons for collision shapes and plotters, and
 * cubic Bézier curves for drawing programs. The rules on errors, ownership and threads are those of
 * metaballs.h. */
#ifndef METABALLS_CONTOURS_H
#define METABALLS_CONTOURS_H

#include <metaballs/metaballs.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { MB_MAX_CONTOUR_POINTS = 1 << 26 };

/* In the scene's coordinates. */
typedef struct mb_point {
    double x, y;
} mb_point;

/* A cubic Bézier curve. It ends at the start of its contour's next curve. */
typedef struct mb_curve {
    mb_point start, controls[2];
} mb_curve;

/* One closed loop, given twice: as a polygon and as curves. The last point or curve leads back to
 * the first. The inside lies to its left, so with y up only a hole runs clockwise. */
typedef struct mb_contour {
    size_t first_point, point_count;
    size_t first_curve, curve_count;
    bool hole; /* in the nearest earlier contour that is not a hole */
    uint8_t group;
} mb_contour;

/* The colours within the shapes: every `step`th pixel of every `step`th row of the picture, from
 * the top left one, and at most about 2^19 in all. They are those of MB_STYLE_FLAT, unless the
 * style is outline or glow. Alpha is 0 where no shape shows. Each group, up to the last that has a
 * contour, has such a grid of its own after the one before, as if it were alone. */
typedef struct mb_color_grid {
    mb_color *colors;
    uint32_t columns, rows, step;
} mb_color_grid;

typedef struct mb_contours {
    mb_contour *contours; /* by group, then shape by shape from the top: an outline, its holes */
    size_t count;
    mb_point *points;
    mb_color *colors; /* the balls' colour at each point; NULL for a mask without groups */
    size_t point_count;
    mb_curve *curves;
    size_t curve_count;
    mb_color_grid color_grid; /* zeroed where `colors` is NULL */
    bool *seams; /* whether each point lies where two groups meet; NULL unless several show */
    /* For the caller to set, if mb_write_svg is to name the groups: one for each, or NULL. */
    const char *const *group_names;
} mb_contours;

typedef struct mb_contours_desc {
    /* Optional. It is told the share of the work that is done, and returns false to cancel. */
    bool (*progress)(void *user, double fraction);
    void *user;
    uint64_t reserved[16];
} mb_contours_desc;

/* Traces F = threshold to within a quarter of one of the picture's pixels; `desc` may be NULL.
 * Each group has contours of its own, which also run along its seams with others.
 * Shapes under a quarter of a pixel wide may be missed. A shape that leaves the view is closed
 * along the view's edge or, for MB_STYLE_OUTLINE, far enough outside it that the line does not show
 * there. On failure `contours` is zeroed. Errors: as mb_picture_check; MB_ERROR_UNSUPPORTED in 3D;
 * MB_ERROR_LIMIT past MB_MAX_CONTOUR_POINTS; MB_ERROR_CANCELLED. */
MB_API mb_status mb_scene_contours(mb_scene *scene, const mb_picture *picture,
                                   const mb_contours_desc *desc, mb_contours *contours,
                                   mb_error *error);

/* Frees the arrays and zeroes the struct. */
MB_API void mb_contours_free(mb_contours *contours);

#ifdef __cplusplus
}
#endif

#endif
