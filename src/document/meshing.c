#include "document/meshing.h"

#include "core/error.h"
#include "core/numbers.h"
#include "document/defaults.h"
#include "document/frames.h"
#include "document/keyframes.h"
#include "document/looks.h"
#include "document/source.h"

#include <metaballs/mesh_files.h>

/* Triangles at the default cell. The most leaves room for other frames to have more. */
enum { BUDGET_A_BALL = 100, LEAST_BUDGET = 30000000, MOST_BUDGET = 200000000 };

/* A generous count of the triangles in a surface of one cell squared. */
enum { TRIANGLES_A_SQUARE = 5 };

/* Also gives the radius at which the smallest ball shows. */
static mb_status cell_of_frame(mb_document *document, size_t frame, double *cell, double *smallest,
                               mb_error *error) {
    if (frame != document->frame) MB_TRY(mb_frames_load(document, frame, error));
    const size_t count = mb_frames_drop_strays(document);
    const mb_ball_arrays arrays = mb_frames_arrays(document, count);
    *cell = mb_mesh_cell_for_arrays(&document->field, &arrays);
    const mb_ball *least = NULL;
    for (const mb_ball *ball = document->balls; smallest && ball < document->balls + count; ball++)
        if (ball->radius > 0 && ball->weight > 0 && (!least || ball->radius < least->radius))
            least = ball;
    if (least) *smallest = mb_field_visible_radius(&document->field, least->radius, least->weight);
    return mb_frames_restore_strays(document, error);
}

/* The fullest frame's, unless another has balls too small for that. A frame is meshed more finely
 * for having few balls too, but that is no reason to refine all the others. */
static mb_status choose_cell(mb_document *document, double *cell, mb_error *error) {
    const frame_survey *survey = &document->own->source.survey;
    double fine = INFINITY, smallest = 0;
    if (survey->finest.frame != survey->fullest.frame)
        MB_TRY(cell_of_frame(document, survey->finest.frame, &fine, &smallest, error));
    MB_TRY(cell_of_frame(document, survey->fullest.frame, cell, NULL, error));
    if (fine < *cell && smallest < 1.999 * *cell) *cell = fmax(fine, smallest / 2);
    return MB_OK;
}

static double sum_of_squares(const mb_points *points) {
    double sum = 0;
    for (size_t i = 0; i < points->count; i++) sum += (double)points->radii[i] * points->radii[i];
    return sum;
}

/* The cell of the pose with the largest balls: one that grows from nothing would ask for none. */
static mb_status choose_cell_of_poses(mb_document *document, double *cell, mb_error *error) {
    best_frame *broadest = &document->own->source.survey.broadest;
    key_samples samples;
    mb_keys_sample(&document->points, &samples);
    double chosen = 0;
    for (size_t i = 0; i < samples.count; i++) {
        mb_keys_pose(&document->points, samples.times[i], 0);
        const double score = sum_of_squares(&document->points);
        if (score <= broadest->score * (1 + 1e-6)) continue;
        chosen = samples.times[i];
        *broadest = (best_frame){
            (size_t)fmin(round(chosen * document->fps), (double)document->own->key_frames - 1),
            score};
    }
    MB_TRY(mb_frames_pose(document, chosen, error));
    MB_TRY(cell_of_frame(document, 0, cell, NULL, error));
    return mb_frames_pose(document, 0, error);
}

static bool has_one_shape(const mb_document *document) {
    return document->frame_count == 1 && !document->moves && !document->keyed;
}

static bool may_pass_budget(const mb_document *document) {
    const double shown =
        mb_field_visible_radius(&document->field, 1, mb_default_weight(&document->own->settings));
    const double area =
        4 * MB_PI * document->own->source.survey.broadest.score * fmax(shown * shown, 1);
    const mb_mesh_desc *desc = &document->own->mesh;
    return TRIANGLES_A_SQUARE * area / (desc->cell * desc->cell) > (double)desc->triangle_budget;
}

static mb_status refuse_attribute(const mb_document *document, const char *name, mb_error *error) {
    const file_sequence *files = &document->own->source.files;
    if (document->generated || !files->reader)
        return MB_FAIL(error, MB_ERROR_ARGUMENT,
                       "--attributes: these balls have no '%.60s', but radius, weight and, if they "
                       "move, velocity",
                       name);
    return MB_FAIL(error, MB_ERROR_FORMAT,
                   "%s: no numbers '%.60s' to carry to the mesh; the file has %s",
                   mb_sequence_name(files), name, mb_reader_attribute_names(files->reader));
}

/* `found` has room for all. The values are those of the frame that is loaded. */
static mb_status find_attributes(const mb_document *document, mb_ball_attribute *found,
                                 mb_error *error) {
    const document_source *source = &document->own->source;
    const size_t own_count = document->points.count - source->added.points.count;
    for (size_t i = 0; i < source->files.carried.count; i++) {
        const char *name = source->files.carried.names[i];
        const bool is_still = mb_is_velocity(name) && source->lacks_velocities && !document->moves;
        if (is_still ||
            !mb_carried_find(name, &document->points, own_count, document->balls, &found[i]))
            return refuse_attribute(document, name, error);
    }
    return MB_OK;
}

mb_status mb_meshing_plan(mb_document *document, mb_error *error) {
    const document_settings *settings = &document->own->settings;
    mb_mesh_desc *desc = &document->own->mesh;
    if (document->cut.shown == 2)
        return MB_FAIL(error, MB_ERROR_ARGUMENT,
                       "a mesh needs three dimensions, and these are two");
    *desc = (mb_mesh_desc){.cell = settings->cell, .min_volume = settings->min_volume};
    /* Again, since the scene file itself may have the option. */
    MB_TRY(mb_carried_parse(settings, &document->own->source.files.carried, error));
    if (given(settings, OPTION_CELL)) return MB_OK;
    MB_TRY((document->keyed ? choose_cell_of_poses : choose_cell)(document, &desc->cell, error));
    const size_t most_balls = (size_t)document->own->source.survey.fullest.score;
    desc->triangle_budget = MB_CLAMP(most_balls * BUDGET_A_BALL, LEAST_BUDGET, MOST_BUDGET);
    if ((document->frame_count > 1 || document->keyed) && !may_pass_budget(document))
        desc->triangle_budget = 0;
    return MB_OK;
}

/* The share of the whole run. */
static bool show_progress(void *user, double fraction) {
    const mb_document *document = user;
    const document_settings *settings = &document->own->settings;
    const double done = (double)document->frame - (double)document->run_start + fraction;
    return !settings->send_progress ||
           settings->send_progress(settings->user, "meshing",
                                   MB_CLAMP(done / (double)document->run_length, 0, 1));
}

static mb_status mesh_scene(mb_document *document, mb_mesh *mesh, mb_error *error) {
    const document_settings *settings = &document->own->settings;
    const mb_cut *cut = &document->cut;
    mb_box crop, centres;
    for (int i = 0; i < 3; i++) {
        crop.low[i] = settings->crop.values[i];
        crop.high[i] = settings->crop.values[3 + i];
        centres.low[i] = cut->range.low[cut->axes[i]];
        centres.high[i] = cut->range.high[cut->axes[i]];
    }
    mb_mesh_desc desc = document->own->mesh;
    desc.crop = given(settings, OPTION_CROP) ? &crop : NULL;
    desc.centres = &centres;
    desc.progress = show_progress;
    desc.user = document;
    mb_ball_attribute attributes[MB_MAX_ATTRIBUTE_WIDTH];
    desc.attributes = attributes;
    desc.attribute_count = document->own->source.files.carried.count;
    MB_TRY(find_attributes(document, attributes, error));
    if (desc.attribute_count && document->moves)
        MB_TRY(mb_scene_read_balls(document->scene, 0, document->balls, document->points.count,
                                   error));
    MB_TRY(mb_scene_mesh(document->scene, &desc, mesh, error));
    for (size_t i = 0; i < MB_MIN(mesh->group_count, document->group_count); i++)
        mesh->groups[i].name = document->groups[i].name;
    return MB_OK;
}

/* The first mesh settles the default cell. */
static void keep_cell(mb_document *document, const mb_mesh *mesh) {
    const document_settings *settings = &document->own->settings;
    mb_mesh_desc *desc = &document->own->mesh;
    if (document->own->reported_cell || given(settings, OPTION_CELL)) return;
    document->own->reported_cell = true;
    if (mesh->cell > desc->cell)
        mb_note(settings,
                "using cell %g, for at most %zu triangles; --cell %g would suit the radii",
                mesh->cell, desc->triangle_budget, desc->cell);
    else
        mb_note(settings, "using cell %g, from the radii; --cell sets another", mesh->cell);
    desc->cell = mesh->cell;
    desc->triangle_budget = 0;
}

/* Tries the budget on the frame with the most surface, so that a part gets the whole run's cell. */
static mb_status settle_cell(mb_document *document, mb_error *error) {
    const uint64_t wanted = document->frame, broadest = document->own->source.survey.broadest.frame;
    if (!document->own->mesh.triangle_budget || wanted == broadest || has_one_shape(document) ||
        !may_pass_budget(document))
        return MB_OK;
    mb_mesh trial;
    MB_TRY(mb_document_seek(document, broadest, error));
    MB_TRY(mesh_scene(document, &trial, error));
    keep_cell(document, &trial);
    mb_mesh_free(&trial);
    return mb_document_seek(document, wanted, error);
}

/* On failure it frees the mesh. */
static mb_status tidy(const document_settings *settings, mb_mesh *mesh, mb_error *error) {
    mb_status status = mb_mesh_remove_slivers(mesh, error);
    if (status == MB_OK && given(settings, OPTION_TRIANGLES))
        status = mb_mesh_simplify(mesh, (size_t)settings->triangles, error);
    if (status != MB_OK) mb_mesh_free(mesh);
    return status;
}

mb_status mb_document_mesh(mb_document *document, mb_mesh *mesh, mb_error *error) {
    MB_REQUIRE(error, document);
    MB_REQUIRE(error, mesh);
    *mesh = (mb_mesh){0};
    if (!document->scene || !is_for(&document->own->settings, MB_PURPOSE_MESH))
        return MB_FAIL(error, MB_ERROR_ARGUMENT,
                       "the document must be opened for a mesh, and attached");
    MB_TRY(settle_cell(document, error));
    MB_TRY(mesh_scene(document, mesh, error));
    keep_cell(document, mesh);
    MB_TRY(tidy(&document->own->settings, mesh, error));
    mb_looks_dress_mesh(document, mesh);
    if (document->own->settings.use.y_up) mb_mesh_turn_y_up(mesh, document->picture.camera.up);
    return MB_OK;
}
