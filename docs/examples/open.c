/* Opens any file as the program does, with its options, and writes the picture of each frame.
 *
 *     cc open.c $(pkg-config --cflags --libs metaballs-document)
 *     ./a.out dam.vtk color-by speed size 640x360 frames 3 */
#include <metaballs/document.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_OPTIONS = 32 };

static void print_note(void *user, const char *line) {
    (void)user;
    printf("note: %s\n", line);
}

static bool write_png(const char *path, const mb_picture *picture, const mb_color *pixels,
                      mb_error *error) {
    mb_output *output = NULL;
    mb_png *png = NULL;
    const bool ok = mb_output_create(path, &output, error) == MB_OK &&
                    mb_png_create(output, picture->width, picture->height, &png, error) == MB_OK &&
                    mb_png_write_rows(png, pixels, picture->height, error) == MB_OK;
    mb_png_destroy(png);
    if (ok) return mb_output_commit(output, error) == MB_OK;
    mb_output_discard(output);
    return false;
}

static bool write_frames(mb_document *document, mb_error *error) {
    const mb_picture *picture = &document->picture;
    mb_color *pixels = calloc((size_t)picture->width * picture->height, sizeof *pixels);
    bool ok = pixels != NULL;
    for (uint64_t done = 0; ok && done < document->run_length; done++) {
        const uint64_t frame = document->run_start + done;
        char path[64];
        (void)snprintf(path, sizeof path, "open_%llu.png", (unsigned long long)frame);
        ok = mb_document_seek(document, frame, error) == MB_OK &&
             mb_render(document->scene, picture, pixels, error) == MB_OK;
        mb_legend_draw(document->legend, picture, 0, picture->height, pixels);
        ok = ok && write_png(path, picture, pixels, error);
        if (ok) printf("wrote %s: %zu balls\n", path, document->points.count);
    }
    free(pixels);
    return ok;
}

int main(int argc, char **argv) {
    mb_option options[MOST_OPTIONS];
    mb_document_desc desc = {.paths = (const char *const *)argv + 1,
                             .path_count = argc > 1,
                             .options = options,
                             .use = {.purpose = MB_PURPOSE_PICTURE, .span = MB_SPAN_INPUTS},
                             .note = print_note};
    for (int i = 2; i + 1 < argc && desc.option_count < MOST_OPTIONS; i += 2)
        options[desc.option_count++] = (mb_option){argv[i], argv[i + 1]};

    mb_document *document = NULL;
    mb_context *context = NULL;
    mb_error error = {.message = "out of memory"};
    bool ok = mb_document_open(&desc, &document, &error) == MB_OK &&
              mb_context_create(&(mb_context_desc){.device = document->device}, &context, &error) ==
                  MB_OK &&
              mb_document_attach(document, context, &error) == MB_OK;
    if (ok) mb_document_report(document);
    if (ok) mb_document_report_unused(document);
    ok = ok && write_frames(document, &error);
    if (!ok) puts(error.message);
    mb_document_close(document);
    mb_context_destroy(context);
    return !ok;
}
