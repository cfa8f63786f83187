/* The public objects' insides, and how the passes get to see a scene. */
#ifndef MB_ENGINE_SCENE_H
#define MB_ENGINE_SCENE_H

#include "core/ledger.h"
#include "engine/obstacles.h"
#include "engine/planes.h"
#include "engine/started.h"
#include "passes/field/balls.h"
#include "passes/field/density.h"
#include "passes/field/derive.h"
#include "passes/field/sample.h"
#include "passes/field/sort.h"
#include "passes/mesh/mesher.h"
#include "passes/motion/flow.h"
#include "passes/picture/picture.h"
#include "passes/rays/rays.h"
#include "passes/surface/liquid.h"

struct mb_context {
    mb_gpu gpu;
};

struct mb_scene {
    mb_gpu *gpu;
    mb_balls balls; /* as the passes see them */

    mb_planes planes;
    mb_ledger ledger;
    mb_traits traits;     /* of the planes, but for the boxes; the passes get theirs from these */
    double origin[3];     /* of the planes */
    mb_box centres, bulk; /* as in the traits, but always from that origin */
    mb_obstacles obstacles;
    double liquid_radius; /* of the balls that are not fixed; 0 until it is worked out again */
    uint32_t liquid_counts[MB_MAX_GROUPS]; /* in proportion to those balls, found with it */
    mb_buffer host_buffer;                 /* drawn in place of the planes, if set */
    uint32_t host_stride;

    /* Derived planes, which the passes see in place of the given ones. */
    mb_buffer derived_places, shape_rows; /* as derive.comp writes them */
    int group;                            /* the one that the passes see, or MB_ALL_GROUPS */
    mb_buffer derived_looks;              /* with a liquid's weights, or each over its density */
    uint64_t derived_revision;
    bool is_prepared; /* for a host's recording, whose memory must then stay */

    /* The last frame that mb_time_frame drew, if it was so quick that the next needs no pacing. */
    struct {
        uint64_t revision;
        unsigned char picture[sizeof(mb_picture)];
    } quick;

    mb_started_pictures started;
    mb_images images;
    mb_buffer staging, pixels, values;
    mb_sort sort;
    mb_flow_pass flow_pass;
    mb_density_pass density_pass;
    mb_liquid_pass liquid_pass;
    mb_picture_pass picture_pass;
    mb_ray_pass ray_pass;
    mb_mesher idle_mesher; /* only its memory, between two jobs */
    mb_sample_pass sample_pass;
    uint64_t sampled_revision; /* of the balls in its tree, or 0 */
};

/* Call it after any change to the balls, their boxes or the field. */
void mb_scene_changed(mb_scene *scene);

/* Has the passes see the balls from another origin, with all of a float's precision around it. With
 * a kernel that has a reach, balls too far from there for a float to place are left out. NULL gives
 * the scene's own, which a job restores before it ends. A host's buffer ignores it. */
void mb_scene_shift_origin(mb_scene *scene, const double *origin);
bool mb_scene_is_shifted(const mb_scene *scene);

/* Has the passes see one group alone; the others' balls then have a radius of 0. A job restores
 * MB_ALL_GROUPS before it ends. */
void mb_scene_select_group(mb_scene *scene, int group);

/* Whether the passes see `derived_places`. */
bool mb_scene_derives_places(const mb_scene *scene);

/* The buffer that holds a plane as it was given. */
const mb_buffer *mb_scene_plane(const mb_scene *scene, mb_plane plane);

/* Whether floats from the scene's own origin place the smallest balls well around this point. */
bool mb_scene_is_sharp_at(const mb_scene *scene, const double *point);

/* Whether the densities of MB_LIKE_SPLASHSURF are out of date. */
bool mb_scene_needs_densities(const mb_scene *scene);

/* Errors: MB_ERROR_ARGUMENT while the scene draws a host's buffer. */
mb_status mb_scene_check_own_balls(const mb_scene *scene, mb_error *error);

/* Errors: MB_ERROR_ARGUMENT unless the box is finite and in order. */
mb_status mb_check_box(const mb_box *box, mb_error *error);

#endif
