#include "viewer/command.h"

#include "program/basics.h"
#include "system/system.h"
#include "viewer/saving.h"

#include <stdlib.h>
#include <string.h>

static void print_word(const char *prefix, const char *word) {
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,:/@%";
    if (*word && !word[strspn(word, plain)]) {
        printf(" %s%s", prefix, word);
        return;
    }
    char *quoted = mb_system_quote(word);
    printf(" %s%s", prefix, quoted ? quoted : "''");
    free(quoted);
}

static void print_option(void *user, mb_option option) {
    (void)user;
    print_word("--", option.key);
    if (option.text) print_word("", option.text);
}

static mb_status print_inputs_and_options(const mb_document *document, mb_error *error) {
    const char *printed = NULL;
    for (uint64_t frame = 0; frame < document->frame_count; frame++) {
        const char *path = mb_document_input(document, frame);
        if (path != printed) print_word(*path == '-' ? "./" : "", path);
        printed = path;
    }
    return mb_document_list_options(document, print_option, NULL, error);
}

/* Steps by the clock are not those of frames, and a generated 2D scene is made for its size. */
static bool can_be_made_again(const viewer_stage *stage) {
    const mb_document *document = stage->document;
    const char *input = mb_document_input(document, 0);
    const bool resized = (int)document->picture.width != stage->first_size[0] ||
                         (int)document->picture.height != stage->first_size[1];
    return !stage->has_stepped && !stage->has_cursor_ball && stage->spawned == 0 &&
           !(document->generated &&
             (resized || document->field.kernel != stage->first_field.kernel)) &&
           (!input || mb_system_is_file(input));
}

mb_status command_print(const viewer_stage *stage, viewer_overlay *overlay, mb_error *error) {
    const bool saves = !can_be_made_again(stage);
    const saved_name scene = free_name("json");
    if (saves) TRY(save_scene(stage, overlay, error));
    printf("metaballs render");
    mb_status status = MB_OK;
    if (saves)
        print_word("", scene.text);
    else
        status = print_inputs_and_options(stage->document, error);
    printf(" -o %s\n", free_name("png").text);
    (void)fflush(stdout);
    overlay_say(overlay, "printed the command line%s%s", saves ? ", and saved " : "",
                saves ? scene.text : "");
    return status;
}
