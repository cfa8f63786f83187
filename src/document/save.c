/* A document as a scene file. */
#include "core/error.h"
#include "core/numbers.h"
#include "core/styles.h"
#include "core/velocity.h"
#include "document/framing.h"
#include "document/options.h"
#include "document/run.h"
#include "document/speeds.h"

#include <stdlib.h>
#include <string.h>

/* Settings as the document now stands. Those marked FROM_SCENE get written. */
typedef struct scene_snapshot {
    document_settings values;
    char texts[OPTION_COUNT][OPTION_TEXT_SIZE];
    mb_option options[OPTION_COUNT];
} scene_snapshot;

static void keep_if(document_settings *saved, option_id option, bool wanted) {
    saved->origins[option] = wanted ? FROM_SCENE : FROM_DEFAULT;
}

static number_list list_of(const double *values, size_t count) {
    number_list list = {.count = count};
    memcpy(list.values, values, count * sizeof *values);
    return list;
}

static void save_field(const mb_field *field, document_settings *saved) {
    const bool own = field->like == MB_LIKE_NONE;
    const bool blobs = field->surface == MB_SURFACE_BLOBS;
    saved->surface = (int)field->surface;
    saved->kernel = (int)field->kernel;
    saved->like = (int)field->like;
    saved->threshold = field->threshold;
    saved->reach = field->reach;
    saved->sharpness = field->sharpness;
    keep_if(saved, OPTION_SURFACE, !blobs);
    keep_if(saved, OPTION_KERNEL, own && blobs);
    keep_if(saved, OPTION_LIKE, !own);
    keep_if(saved, OPTION_THRESHOLD, true);
    keep_if(saved, OPTION_REACH, (own && blobs) || field->like == MB_LIKE_SPLASHSURF);
    keep_if(saved, OPTION_SHARPNESS, field->kernel == MB_KERNEL_GAUSSIAN);
}

static void save_look(const mb_picture *picture, document_settings *saved) {
    saved->size[0] = picture->width;
    saved->size[1] = picture->height;
    saved->style = (int)picture->style;
    saved->no_antialias = !picture->antialias;
    saved->no_occlusion = !picture->occlusion;
    keep_if(saved, OPTION_SIZE, true);
    keep_if(saved, OPTION_STYLE, true);
    keep_if(saved, OPTION_NO_ANTIALIAS, !picture->antialias);
    keep_if(saved, OPTION_NO_OCCLUSION, !picture->occlusion);
    /* The default is that of the first camera, which may have moved since. */
    if (picture->dims != 3 || picture->tint_depth == 0 || !mb_has_style(picture, MB_STYLE_GLASS))
        return;
    saved->tint_depth = picture->tint_depth;
    keep_if(saved, OPTION_TINT_DEPTH, true);
}

/* Without a scene the default view is not known yet. The saved balls will give it again. */
static void save_framing(const mb_document *document, document_settings *saved) {
    const mb_picture *picture = &document->picture;
    const mb_camera *camera = &picture->camera;
    const bool flat = picture->dims == 2;
    keep_if(saved, OPTION_VIEW, flat && given(saved, OPTION_VIEW));
    saved->up = list_of(camera->up, 3);
    keep_if(saved, OPTION_UP,
            !flat && (camera->up[0] != 0 || camera->up[1] != 0 || camera->up[2] != 0));
    if (!document->scene && !mb_framing_is_fixed(document)) return;
    const mb_view *view = &picture->view;
    saved->view = (number_list){4, {view->left, view->bottom, view->right, view->top}};
    saved->camera = list_of(camera->position, 3);
    saved->look_at = list_of(camera->look_at, 3);
    saved->fov = camera->fov;
    keep_if(saved, OPTION_VIEW, flat);
    keep_if(saved, OPTION_CAMERA, !flat);
    keep_if(saved, OPTION_LOOK_AT, !flat);
    keep_if(saved, OPTION_FOV, !flat);
}

/* A turntable would turn the camera again on its way to the frame. */
static void start_before_turn(const mb_document *document, document_settings *saved) {
    if (!saved->turntable || !given(saved, OPTION_CAMERA)) return;
    const mb_camera camera =
        mb_camera_turn(document->picture.camera, -mb_run_turn(document, document->frame));
    saved->camera = list_of(camera.position, 3);
    saved->period = document->period;
    keep_if(saved, OPTION_PERIOD, true);
}

static void save_cut(const mb_cut *cut, document_settings *saved) {
    bool usual = cut->shown == cut->range.dims, possible = true;
    saved->slice.count = saved->through.count = 0;
    for (int i = 0; i < cut->shown; i++) {
        saved->slice.values[saved->slice.count++] = cut->axes[i];
        usual &= cut->axes[i] == i;
        possible &= cut->axes[i] < cut->range.dims;
    }
    for (int axis = 0; axis < cut->range.dims; axis++)
        if (mb_cut_hides(cut, axis))
            saved->through.values[saved->through.count++] = cut->through[axis];
    saved->dims = (uint64_t)cut->shown;
    keep_if(saved, OPTION_DIMS, !possible);
    keep_if(saved, OPTION_SLICE, possible && !usual);
    keep_if(saved, OPTION_THROUGH, saved->through.count > 0);
}

static void save_motion(const mb_document *document, document_settings *saved) {
    const mb_motion *motion = &document->motion;
    const mb_range *range = &document->cut.range;
    const size_t dims = (size_t)range->dims;
    saved->bounds = list_of(range->low, dims);
    memcpy(&saved->bounds.values[dims], range->high, dims * sizeof(double));
    saved->bounds.count = 2 * dims;
    saved->gravity = (number_list){.count = dims < 3 ? 2 : 3};
    bool falls = false;
    for (int i = 0; i < 3; i++) {
        const size_t axis = (size_t)document->cut.axes[i];
        if (axis >= dims) continue;
        saved->bounds.values[axis] = motion->bounds.low[i];
        saved->bounds.values[dims + axis] = motion->bounds.high[i];
        saved->gravity.values[axis] = motion->gravity[i];
        falls |= motion->gravity[i] != 0;
    }
    saved->bounce = motion->bounce;
    saved->motion = (int)motion->kind;
    keep_if(saved, OPTION_MOTION, moves_as_liquid(saved));
    /* Walls would widen a 3D still. The same balls give the same default ones again. */
    const bool implied = !given(saved, OPTION_BOUNDS) && !document->generated && !document->scene &&
                         document->cut.shown == 3 && document->cut.flat_axis < 0;
    keep_if(saved, OPTION_BOUNDS, (document->moves || falls) && !implied);
    keep_if(saved, OPTION_GRAVITY, falls);
    keep_if(saved, OPTION_BOUNCE, motion->bounce != 1);
}

/* Other colours stay with their balls. These must go on changing, unless they would then take over
 * the balls of --with. */
static void save_coloring(const mb_document *document, document_settings *saved) {
    const ball_coloring *coloring = &document->own->source.coloring;
    const bool goes_on = mb_speeds_gain(document) && saved->with.count == 0;
    *saved->color_by = '\0';
    mb_append_text(saved->color_by, sizeof saved->color_by, "%s",
                   mb_velocity_part_name(coloring->velocity_part));
    saved->color_range = (number_list){2, {coloring->low, coloring->high}};
    keep_if(saved, OPTION_COLOR_BY, goes_on);
    keep_if(saved, OPTION_COLOR_RANGE, goes_on && coloring->low < coloring->high);
    keep_if(saved, OPTION_COLOR_MAP, goes_on && given(saved, OPTION_COLOR_MAP));
}

/* Keys keep their times, and the file starts at this frame. Where that would move other balls a
 * second time, the keys come that much earlier instead: this returns by how many seconds. */
static double save_time(const mb_document *document, document_settings *saved) {
    const bool restarts =
        document->keyed && !document->generated && (!document->moves || document->frame == 0);
    saved->start = document->frame;
    saved->fps = document->fps;
    keep_if(saved, OPTION_START, restarts && document->frame > 0);
    keep_if(saved, OPTION_LOOP, restarts && saved->loop);
    if (given(saved, OPTION_START)) {
        keep_if(saved, OPTION_FPS, true);
        start_before_turn(document, saved);
    }
    return restarts ? 0 : mb_run_time(document, document->frame);
}

static mb_status write_earlier(mb_output *output, mb_points points, double seconds,
                               const mb_scene_options *scene, mb_error *error) {
    mb_key *keys = malloc((points.key_count + 1) * sizeof *keys);
    if (!keys) return MB_FAIL_MEMORY(error);
    for (size_t i = 0; i < points.key_count; i++) {
        keys[i] = points.keys[i];
        keys[i].time -= seconds;
    }
    points.keys = keys;
    const mb_status status = mb_write_scene(output, &points, scene, error);
    free(keys);
    return status;
}

/* The options that have done their work on the balls, or that concern only one run. */
static bool is_spent(option_id option) {
    static const option_id spent[] = {OPTION_DEVICE, OPTION_RANDOM,       OPTION_SEED,
                                      OPTION_RADIUS, OPTION_RADIUS_SCALE, OPTION_COLOR,
                                      OPTION_FRAMES, OPTION_SELECT,       OPTION_GROUP_BY,
                                      OPTION_WITH,   OPTION_PRESET};
    for (size_t i = 0; i < MB_LENGTH(spent); i++)
        if (spent[i] == option) return true;
    return mb_option_table[option].caller_only;
}

mb_status mb_document_save(const mb_document *document, mb_output *output, mb_error *error) {
    MB_REQUIRE(error, document);
    scene_snapshot *snapshot = malloc(sizeof *snapshot);
    if (!snapshot) return MB_FAIL_MEMORY(error);
    document_settings *saved = &snapshot->values;
    *saved = document->own->settings;
    save_field(&document->field, saved);
    save_look(&document->picture, saved);
    save_framing(document, saved);
    save_cut(&document->cut, saved);
    save_motion(document, saved);
    save_coloring(document, saved);
    keep_if(saved, OPTION_PERIOD, false);
    const double earlier = save_time(document, saved);
    mb_scene_options scene = {.options = snapshot->options,
                              .table = document->field.table,
                              .table_count = document->field.table_count,
                              .groups = document->groups,
                              .group_count = document->group_count};
    for (option_id i = 0; i < OPTION_COUNT; i++) {
        if (!given(saved, i) || is_spent(i)) continue;
        mb_option_format(i, saved, snapshot->texts[i]);
        snapshot->options[scene.count++] = (mb_option){mb_option_table[i].name, snapshot->texts[i]};
    }
    mb_points points = document->points;
    /* A turntable holds particles still, but would not hold a scene file's balls. */
    if (saved->turntable && !document->moves) points.velocities = NULL;
    const mb_status status = write_earlier(output, points, earlier, &scene, error);
    free(snapshot);
    return status;
}

/* ---- As a command line ---- */

/* Leaves to the files and the defaults what they still give. */
static void keep_only_changes(const mb_document *document, document_settings *saved) {
    const document_settings *settings = &document->own->settings;
    const mb_field *field = &document->field, *first = &document->own->first_field;
    const struct {
        option_id option;
        bool changed;
    } changes[] = {{OPTION_KERNEL, field->kernel != first->kernel},
                   {OPTION_THRESHOLD, field->threshold != first->threshold},
                   /* A threshold would make blobs the default. */
                   {OPTION_SURFACE,
                    field->surface != MB_SURFACE_BLOBS && field->threshold != first->threshold},
                   {OPTION_REACH, field->reach != first->reach},
                   {OPTION_STYLE, saved->style != settings->style},
                   {OPTION_FOV, saved->fov != settings->fov},
                   {OPTION_UP, document->picture.dims == 3 && given(saved, OPTION_UP)},
                   {OPTION_START, document->frame > 0 || document->frame_count > 1 ||
                                      given(settings, OPTION_START)},
                   {OPTION_PERIOD, (settings->loop && document->generated) || settings->turntable},
                   {OPTION_SLICE, given(saved, OPTION_THROUGH) && given(saved, OPTION_SLICE)},
                   {OPTION_THROUGH, given(saved, OPTION_THROUGH)},
                   {OPTION_COLOR_RANGE, document->own->source.coloring.is_forecast},
                   {OPTION_SIZE, true},
                   {OPTION_VIEW, document->picture.dims == 2},
                   {OPTION_CAMERA, document->picture.dims == 3},
                   {OPTION_LOOK_AT, document->picture.dims == 3}};
    for (option_id i = 0; i < OPTION_COUNT; i++)
        keep_if(saved, i,
                settings->origins[i] == FROM_CALLER && i != OPTION_FRAMES &&
                    mb_option_table[i].needs[0] != NEEDS_WINDOW);
    for (size_t i = 0; i < MB_LENGTH(changes); i++)
        if (changes[i].changed) keep_if(saved, changes[i].option, true);
}

mb_status mb_document_list_options(const mb_document *document,
                                   void (*take)(void *user, mb_option option), void *user,
                                   mb_error *error) {
    MB_REQUIRE(error, document);
    MB_REQUIRE(error, take);
    document_settings *saved = malloc(sizeof *saved);
    if (!saved) return MB_FAIL_MEMORY(error);
    *saved = document->own->settings;
    save_field(&document->field, saved);
    save_look(&document->picture, saved);
    save_framing(document, saved);
    save_cut(&document->cut, saved);
    start_before_turn(document, saved);
    saved->start = document->frame;
    saved->period = document->period;
    saved->dims = document->own->settings.dims;
    const ball_coloring *coloring = &document->own->source.coloring;
    saved->color_range = (number_list){2, {coloring->low, coloring->high}};
    keep_only_changes(document, saved);
    for (option_id i = 0; i < OPTION_COUNT; i++) {
        const char *name = mb_option_table[i].name;
        if (!given(saved, i)) continue;
        char text[OPTION_TEXT_SIZE];
        mb_option_format(i, saved, text);
        if (i != OPTION_WITH)
            take(user, (mb_option){name, mb_option_table[i].argument ? text : NULL});
        for (size_t k = 0; i == OPTION_WITH && k < saved->with.count; k++)
            take(user, (mb_option){name, saved->with.paths[k]});
    }
    free(saved);
    return MB_OK;
}
