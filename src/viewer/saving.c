#include "viewer/saving.h"

#include "program/basics.h"
#include "program/guard.h"
#include "system/system.h"

#include <stdio.h>
#include <stdlib.h>

typedef mb_status content(const viewer_stage *stage, mb_output *output, mb_error *error);

saved_name free_name(const char *extension) {
    saved_name name;
    unsigned number = 0;
    do (void)snprintf(name.text, sizeof name.text, "metaballs-%03u.%s", ++number, extension);
    while (mb_system_exists(name.text));
    return name;
}

static mb_status save(const viewer_stage *stage, viewer_overlay *overlay, const char *extension,
                      content *write, mb_error *error) {
    const saved_name unused = free_name(extension);
    const char *name = unused.text;
    mb_output *output = NULL;
    TRY(guarded_output_create(name, &output, error));
    TRY(guarded_output_finish(output, write(stage, output, error), error));
    overlay_say(overlay, "saved %s", name);
    note(stage->console, "saved %s", name);
    return MB_OK;
}

/* Drawn afresh, so it has no overlay and is never a preview. */
static mb_status write_picture(const viewer_stage *stage, mb_output *output, mb_error *error) {
    const mb_document *document = stage->document;
    const mb_picture *picture = &document->picture;
    mb_color *pixels = malloc((size_t)picture->width * picture->height * sizeof *pixels);
    if (!pixels) return FAIL_MEMORY(error);
    mb_png *png = NULL;
    mb_status status = mb_render(document->scene, picture, pixels, error);
    if (status == MB_OK) mb_legend_draw(document->legend, picture, 0, picture->height, pixels);
    if (status == MB_OK)
        status = mb_png_create(output, picture->width, picture->height, &png, error);
    if (status == MB_OK) status = mb_png_write_rows(png, pixels, picture->height, error);
    mb_png_destroy(png);
    free(pixels);
    return status;
}

static mb_status write_balls(const viewer_stage *stage, mb_output *output, mb_error *error) {
    TRY(mb_document_read_back(stage->document, error));
    return mb_document_save(stage->document, output, error);
}

mb_status save_screenshot(const viewer_stage *stage, viewer_overlay *overlay, mb_error *error) {
    return save(stage, overlay, "png", write_picture, error);
}

mb_status save_scene(const viewer_stage *stage, viewer_overlay *overlay, mb_error *error) {
    return save(stage, overlay, "json", write_balls, error);
}
