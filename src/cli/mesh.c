/* The mesh command. */
#include "app/progress.h"
#include "app/source.h"
#include "app/system.h"
#include "cli/commands.h"
#include "cli/job.h"
#include "core/error.h"
#include "core/numbers.h"

#include <inttypes.h>
#include <metaballs/mesh_files.h>
#include <stdio.h>

enum { PLY, OBJ, STL, GLB, FORMATS };

/* Triangles at the default cell. The most leaves room for a sequence's later frames to grow. */
enum { BUDGET_A_BALL = 100, LEAST_BUDGET = 30000000, MOST_BUDGET = 200000000 };

typedef mb_status mesh_writer(mb_output *output, const mb_mesh *mesh, mb_error *error);

static const char *const extensions[FORMATS] = {".ply", ".obj", ".stl", ".glb"};
static mesh_writer *const writers[FORMATS] = {mb_write_ply, mb_write_obj, mb_write_stl,
                                              mb_write_glb};

typedef struct meshing {
    app_document *document;
    size_t format;
    const output_plan *outputs;
    uint64_t done;
    app_progress bar;
    mb_box crop, centres;
    mb_mesh_desc desc;
    double frame_began; /* seconds */
} meshing;

static bool show_progress(void *user, double fraction) {
    meshing *task = user;
    progress_show(&task->bar, ((double)task->done + fraction) / (double)task->document->run_length);
    return true;
}

/* From the fullest input frame and the range of all of them, so that every frame has one grid. */
static void describe_mesh(meshing *task) {
    const app_document *document = task->document;
    const app_settings *settings = &document->settings;
    const app_cut *cut = &document->cut;
    for (int i = 0; i < 3; i++) {
        task->crop.low[i] = settings->crop.values[i];
        task->crop.high[i] = settings->crop.values[3 + i];
        task->centres.low[i] = cut->range.low[cut->axes[i]];
        task->centres.high[i] = cut->range.high[cut->axes[i]];
    }
    const size_t budget =
        MB_CLAMP(document->points.count * BUDGET_A_BALL, LEAST_BUDGET, MOST_BUDGET);
    task->desc =
        (mb_mesh_desc){.cell = given(settings, OPTION_CELL)
                                   ? settings->cell
                                   : mb_mesh_default_cell(&document->field, document->balls,
                                                          document->points.count),
                       .crop = given(settings, OPTION_CROP) ? &task->crop : NULL,
                       .min_volume = settings->min_volume,
                       .centres = &task->centres,
                       .progress = show_progress,
                       .user = task,
                       .triangle_budget = given(settings, OPTION_CELL) ? 0 : budget};
}

/* The first frame settles the default cell. */
static void keep_cell(meshing *task, const mb_mesh *mesh) {
    const app_settings *settings = &task->document->settings;
    if (mesh->cell > task->desc.cell)
        note(settings, "using cell %g, for at most %zu triangles; --cell %g would suit the radii",
             mesh->cell, task->desc.triangle_budget, task->desc.cell);
    else
        note(settings, "using cell %g, from the radii; --cell sets another", mesh->cell);
    task->desc.cell = mesh->cell;
    task->desc.triangle_budget = 0;
}

static void report_stl_precision(const meshing *task, const mb_mesh *mesh) {
    double distance = 0;
    for (size_t i = 0; i < 3 * mesh->vertex_count; i++)
        if (mesh->origin[i % 3] != 0)
            distance = fmax(distance, fabs(mesh->origin[i % 3] + mesh->positions[i]));
    if (distance > MB_FLOAT_CELLS * task->desc.cell)
        note(&task->document->settings,
             "STL has only floats, whose precision this far from the origin is %.2g, so triangles "
             "may collapse; .ply, .obj and .glb keep every digit",
             ldexp(1, ilogb(distance) - 23));
}

static void report(const meshing *task, const mb_mesh *mesh) {
    const app_settings *settings = &task->document->settings;
    char frame[32] = "";
    if (settings->use.span != MB_SPAN_STILL)
        (void)snprintf(frame, sizeof frame, "frame %" PRIu64 ": ",
                       task->document->run_start + task->done);
    if (mesh->triangle_count == 0) {
        note(settings,
             "%sthe mesh is empty: nothing is inside, or it is all thinner than a cell, cropped or "
             "dropped",
             frame);
        return;
    }
    note(settings,
         "%s%zu vertices, %zu triangles, %zu piece%s, volume %.6g, in %.2f s (meshing %.3f s)",
         frame, mesh->vertex_count, mesh->triangle_count, mesh->piece_count,
         mesh->piece_count == 1 ? "" : "s", mesh->volume, seconds_now() - task->frame_began,
         mesh->timing.frame_ms / 1000);
    if (task->format == STL && task->done == 0) report_stl_precision(task, mesh);
}

static mb_status write_frame(meshing *task, mb_error *error) {
    app_document *document = task->document;
    const uint64_t frame = task->document->run_start + task->done;
    MB_TRY(document_seek(document, frame, error));
    mb_output *output = NULL;
    mb_mesh mesh = {0};
    mb_status status = output_begin(task->outputs, frame, &output, error);
    if (status == MB_OK) status = mb_scene_mesh(document->scene, &task->desc, &mesh, error);
    if (status == MB_OK && task->format == GLB)
        mb_mesh_turn_y_up(&mesh, document->picture.camera.up);
    if (status == MB_OK) status = writers[task->format](output, &mesh, error);
    status = guarded_output_finish(output, status, error);
    progress_end(&task->bar);
    if (status == MB_OK && task->desc.triangle_budget) keep_cell(task, &mesh);
    if (status == MB_OK) report(task, &mesh);
    mb_mesh_free(&mesh);
    task->frame_began = seconds_now();
    return status;
}

static mb_status write_frames(app_job *job, meshing *task, mb_error *error) {
    app_document *document = task->document = job->document;
    const app_settings *settings = &document->settings;
    if (document->cut.shown == 2)
        return MB_FAIL(error, MB_ERROR_ARGUMENT,
                       "a mesh needs three dimensions; for a 2D outline use render -o FILE.svg");
    task->outputs = &job->outputs;
    MB_TRY(outputs_check_frames(task->outputs, error));
    MB_TRY(document_seek(document, document->source->fullest_frame, error));
    describe_mesh(task);
    MB_TRY(job_open_device(job, error));
    MB_TRY(document_hand_over(document, job->context, error));
    document_report(document);
    task->bar = progress_begin(settings, "meshing");
    for (; task->done < task->document->run_length; task->done++) MB_TRY(write_frame(task, error));
    return MB_OK;
}

mb_status command_mesh(const app_settings *settings, mb_error *error) {
    meshing task = {.frame_began = seconds_now()};
    MB_TRY(output_format(settings, extensions, FORMATS, &task.format, error));
    return_freed_memory();
    app_job job;
    const mb_use use = {MB_PURPOSE_MESH, name_span(settings->output),
                        .colorless = task.format == STL, .y_up = task.format == GLB};
    mb_status status = job_open(settings, use, &job, error);
    if (status == MB_OK) status = write_frames(&job, &task, error);
    job_close(&job);
    return status;
}
