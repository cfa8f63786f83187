/* The mesh command. */
#include "cli/commands.h"
#include "cli/job.h"
#include "program/guard.h"
#include "system/system.h"

#include <inttypes.h>
#include <metaballs/mesh_files.h>
#include <stdio.h>

enum { PLY, OBJ, STL, GLB, VTU, FORMATS };

typedef mb_status mesh_writer(mb_output *output, const mb_mesh *mesh, mb_error *error);

static const char *const extensions[FORMATS] = {".ply", ".obj", ".stl", ".glb", ".vtu"};
static mesh_writer *const writers[FORMATS] = {mb_write_ply, mb_write_obj, mb_write_stl,
                                              mb_write_glb, mb_write_vtu};

typedef struct meshing {
    mb_document *document;
    app_console *console;
    size_t format;
    const output_plan *outputs;
    uint64_t done;
    double frame_began; /* seconds */
    bool told_of_attributes,
        told_of_floats; /* each is said once, at the first frame that it fits */
} meshing;

static void report_stl_precision(meshing *task, const mb_mesh *mesh) {
    double distance = 0;
    for (size_t i = 0; i < 3 * mesh->vertex_count; i++)
        if (mesh->origin[i % 3] != 0 || mesh->precise_positions)
            distance = fmax(distance, fabs(mesh->origin[i % 3] + mesh->positions[i]));
    task->told_of_floats = distance > MB_FLOAT_CELLS * mesh->cell;
    if (task->told_of_floats)
        note(task->console,
             "STL has only floats, whose precision this far from the origin is %.2g, so triangles "
             "may collapse or stretch; .ply, .obj and .glb keep every digit",
             ldexp(1, ilogb(distance) - 23));
}

static void report(meshing *task, const mb_mesh *mesh) {
    char frame[32] = "";
    if (name_span(task->outputs->pattern) != MB_SPAN_STILL)
        (void)snprintf(frame, sizeof frame, "frame %" PRIu64 ": ",
                       task->document->run_start + task->done);
    note(task->console,
         "%s%zu vertices, %zu triangles, %zu piece%s, volume %.6g, in %.2f s (meshing %.3f s)",
         frame, mesh->vertex_count, mesh->triangle_count, mesh->piece_count,
         mesh->piece_count == 1 ? "" : "s", mesh->volume, seconds_now() - task->frame_began,
         mesh->timing.frame_ms / 1000);
    if (mesh->attribute_count && (task->format == OBJ || task->format == STL) &&
        !task->told_of_attributes)
        note(task->console, "--attributes has no effect: %s holds none; .ply, .glb and .vtu do",
             extensions[task->format]);
    task->told_of_attributes = true;
    if (task->format == STL && !task->told_of_floats) report_stl_precision(task, mesh);
}

static mb_status write_frame(meshing *task, mb_error *error) {
    mb_document *document = task->document;
    const uint64_t frame = task->document->run_start + task->done;
    TRY(mb_document_seek(document, frame, error));
    mb_output *output = NULL;
    mb_mesh mesh = {0};
    mb_status status = output_begin(task->outputs, frame, &output, error);
    if (status == MB_OK) status = mb_document_mesh(document, &mesh, error);
    if (status == MB_OK) status = writers[task->format](output, &mesh, error);
    status = guarded_output_finish(output, status, error);
    if (status == MB_OK && mesh.triangle_count > 0) report(task, &mesh);
    if (status == MB_OK && mesh.triangle_count == 0)
        status = mb_document_explain_empty(document, error);
    mb_mesh_free(&mesh);
    task->frame_began = seconds_now();
    return status;
}

static mb_status write_frames(app_job *job, meshing *task, mb_error *error) {
    mb_document *document = task->document = job->document;
    if (document->cut.shown == 2)
        return FAIL(error, MB_ERROR_ARGUMENT,
                    "a mesh needs three dimensions; for a 2D outline use render -o FILE.svg");
    task->outputs = &job->outputs;
    TRY(outputs_check_frames(task->outputs, error));
    TRY(job_attach(job, error));
    for (; task->done < task->document->run_length; task->done++) TRY(write_frame(task, error));
    return MB_OK;
}

mb_status command_mesh(const app_request *request, mb_error *error) {
    meshing task = {.console = request->console, .frame_began = seconds_now()};
    TRY(output_format(request, extensions, FORMATS, &task.format, error));
    mb_return_freed_memory();
    app_job job;
    const mb_use use = {MB_PURPOSE_MESH, name_span(request->output),
                        .colorless = task.format == STL, .y_up = task.format == GLB};
    mb_status status = job_open(request, use, &job, error);
    if (status == MB_OK) status = write_frames(&job, &task, error);
    return job_close(&job, status);
}
