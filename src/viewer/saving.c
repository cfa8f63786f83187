/* Screenshots and scene files. */
#include "viewer/viewer.h"

#include "app/system.h"
#include "core/error.h"

#include <stdio.h>
#include <stdlib.h>

typedef mb_status content(viewer_state *viewer, mb_output *output, mb_error *error);

static mb_status save(viewer_state *viewer, const char *extension, content *write,
                      mb_error *error) {
    char name[64];
    unsigned number = 0;
    do (void)snprintf(name, sizeof name, "metaballs-%03u.%s", ++number, extension);
    while (file_exists(name));
    mb_output *output = NULL;
    MB_TRY(guarded_output_create(name, &output, error));
    MB_TRY(guarded_output_finish(output, write(viewer, output, error), error));
    overlay_say(viewer, "saved %s", name);
    note(&viewer->stage.request, "saved %s", name);
    return MB_OK;
}

/* Drawn afresh, so it has no overlay and is never a preview. */
static mb_status write_picture(viewer_state *viewer, mb_output *output, mb_error *error) {
    const app_document *document = viewer->stage.document;
    const mb_picture *picture = &document->picture;
    mb_color *pixels = malloc((size_t)picture->width * picture->height * sizeof *pixels);
    if (!pixels) return MB_FAIL_MEMORY(error);
    mb_png *png = NULL;
    mb_status status = mb_render(document->scene, picture, pixels, error);
    if (status == MB_OK)
        status = mb_png_create(output, picture->width, picture->height, &png, error);
    if (status == MB_OK) status = mb_png_write_rows(png, pixels, picture->height, error);
    mb_png_destroy(png);
    free(pixels);
    return status;
}

static mb_status write_balls(viewer_state *viewer, mb_output *output, mb_error *error) {
    MB_TRY(document_read_back(viewer->stage.document, error));
    return document_save(viewer->stage.document, output, error);
}

mb_status save_screenshot(viewer_state *viewer, mb_error *error) {
    return save(viewer, "png", write_picture, error);
}

mb_status save_scene(viewer_state *viewer, mb_error *error) {
    return save(viewer, "json", write_balls, error);
}
