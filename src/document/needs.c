#include "document/needs.h"

#include "core/numbers.h"
#include "core/styles.h"
#include "document/framing.h"
#include "document/options.h"
#include "document/run.h"

static const char *const unmet_needs[NEED_COUNT] = {
    [NEEDS_DEVICE] = "nothing here runs on a device",
    [NEEDS_WINDOW] = "it is for the window",
    [NEEDS_MESH] = "it is for meshes",
    [NEEDS_PICTURE] = "it is for pictures",
    [NEEDS_SIZE] = "it is for pictures and generated 2D scenes",
    [NEEDS_LOOK] = "the output holds numbers, not a look",
    [NEEDS_GENERATOR] = "it is for generated balls",
    [NEEDS_INPUT] = "the balls are generated",
    [NEEDS_PARTICLES] = "it is for a particle file",
    [NEEDS_COLORS] = "the output, in this format and style, holds no colours of balls",
    [NEEDS_PALETTE] = "--color or --color-by sets the colours",
    [NEEDS_COLOR_BY] = "it goes with --color-by",
    [NEEDS_COLOR_BAR] = "each name or value has a colour of its own",
    [NEEDS_LEGEND] = "it goes with --color-by, or with groups that have a colour each",
    [NEEDS_FIELD] = "the output holds the balls, not their field",
    [NEEDS_KERNEL] = "the output holds the balls, not their field",
    [NEEDS_SURFACE] = "the output holds the field's values, not its surface",
    [NEEDS_BLOBS] = "it is for --surface blobs",
    [NEEDS_REACH] = "this kernel has no reach that can be set",
    [NEEDS_GAUSSIAN] = "it is for --kernel gaussian",
    [NEEDS_BACKGROUND] = "this style does not show that background",
    [NEEDS_OUTLINE] = "it is for --style outline",
    [NEEDS_GLASS] = "it is for --style glass",
    [NEEDS_MATERIAL] = "it is for pictures and .glb files",
    [NEEDS_SKY] = "it is for lit 3D pictures, glass and metal",
    [NEEDS_SOLID] = "it is for meshes and 3D pictures",
    [NEEDS_LIGHTING] = "it is for a lit style in 3D",
    [NEEDS_2D] = "the picture is 3D",
    [NEEDS_CAMERA] = "it is for 3D pictures",
    [NEEDS_EYE] = "it is for 3D pictures",
    [NEEDS_UP] = "it is for 3D pictures and .glb files",
    [NEEDS_CUT] = "the output keeps all of the balls' axes",
    [NEEDS_DIMS] = "--slice, or the output, decides the axes",
    [NEEDS_SERIES] = "the output holds one frame; put %04d in its name",
    [NEEDS_CHANGE] = "nothing moves",
    [NEEDS_LATER_FRAME] = "frame 0 comes before any motion; see --start and --frames",
    [NEEDS_CLOCK] = "no motion or video is timed by it",
    [NEEDS_STEPS] = "an animation's or a loop's frames take no steps",
    [NEEDS_WALLS] = "these frames take no steps of motion; see --start and --frames",
    [NEEDS_BOUNCE] = "no ball bounces",
    [NEEDS_LIQUID] = "it is for --motion liquid",
    [NEEDS_CYCLE] = "it goes with --loop or --turntable",
    [NEEDS_FREE_PERIOD] = "the last key ends the loop",
};

/* A window can change its look and its kernel, and a scene file keeps options for later. */
static bool is_open_ended(const document_settings *settings) {
    return is_for(settings, MB_PURPOSE_WINDOW) || saves_scene(settings);
}

static bool is_grey(const mb_picture *picture) {
    return picture->style == MB_STYLE_MASK || picture->style == MB_STYLE_FIELD;
}

static bool holds_numbers(const document_settings *settings) {
    return is_for(settings, MB_PURPOSE_VALUES) || is_for(settings, MB_PURPOSE_SAMPLES);
}

bool mb_needs_colors(const mb_document *document) {
    const document_settings *settings = &document->own->settings;
    return is_open_ended(settings) || !(holds_numbers(settings) || settings->use.colorless ||
                                        (draws_pictures(settings) && is_grey(&document->picture)));
}

static void find_for_output(const mb_document *document, bool *met) {
    const document_settings *settings = &document->own->settings;
    const mb_picture *picture = &document->picture;
    const bool saves = saves_scene(settings), open = is_open_ended(settings);
    const bool pictures = draws_pictures(settings) || saves, solid = picture->dims == 3;
    const bool grey = is_grey(picture);
    met[NEEDS_WINDOW] = open;
    met[NEEDS_MESH] = is_for(settings, MB_PURPOSE_MESH) || saves;
    met[NEEDS_PICTURE] = pictures;
    met[NEEDS_SIZE] = pictures || (document->generated && document->points.dims == 2);
    met[NEEDS_LOOK] = !holds_numbers(settings);
    met[NEEDS_COLORS] = mb_needs_colors(document);
    met[NEEDS_BACKGROUND] =
        open || !grey || (picture->style == MB_STYLE_MASK && picture->background.alpha == 0);
    met[NEEDS_OUTLINE] = open || picture->style == MB_STYLE_OUTLINE;
    met[NEEDS_LIGHTING] = solid && (open || mb_has_style(picture, MB_STYLE_GLOSSY) ||
                                    mb_has_style(picture, MB_STYLE_MATTE));
    met[NEEDS_GLASS] = open || mb_has_style(picture, MB_STYLE_GLASS);
    met[NEEDS_MATERIAL] = pictures || settings->use.y_up;
    met[NEEDS_SKY] = pictures && (open || (solid ? !grey
                                                 : mb_has_style(picture, MB_STYLE_GLASS) ||
                                                       mb_has_style(picture, MB_STYLE_METAL)));
    met[NEEDS_SOLID] = met[NEEDS_MESH] || (pictures && solid);
    met[NEEDS_2D] = !solid;
    met[NEEDS_CAMERA] = pictures && solid;
    met[NEEDS_EYE] = met[NEEDS_CAMERA] || (document->generated && !given(settings, OPTION_DIMS) &&
                                           !is_for(settings, MB_PURPOSE_MESH));
    met[NEEDS_UP] = met[NEEDS_CAMERA] || settings->use.y_up;
    met[NEEDS_CUT] = pictures || met[NEEDS_MESH] || (document->points.dims > 3 && document->moves);
    met[NEEDS_DIMS] = document->generated || (met[NEEDS_CUT] && !given(settings, OPTION_SLICE));
}

static void find_for_balls(const mb_document *document, bool *met) {
    const document_settings *settings = &document->own->settings;
    const mb_field *field = &document->field;
    const bool open = is_open_ended(settings);
    const bool flat_values = is_for(settings, MB_PURPOSE_VALUES) && document->picture.dims == 2;
    met[NEEDS_GENERATOR] = document->generated || (open && given(settings, OPTION_CURSOR_RADIUS));
    met[NEEDS_INPUT] = !document->generated;
    met[NEEDS_PARTICLES] = !document->generated && !document->scene_file;
    met[NEEDS_COLOR_BY] = given(settings, OPTION_COLOR_BY);
    met[NEEDS_COLOR_BAR] = document->own->source.coloring.kind != COLORS_OF_CATEGORIES;
    met[NEEDS_LEGEND] = document->legend || saves_scene(settings);
    met[NEEDS_PALETTE] = !given(settings, OPTION_COLOR) && (open || !met[NEEDS_COLOR_BY]);
    met[NEEDS_FIELD] = !is_for(settings, MB_PURPOSE_BALLS);
    met[NEEDS_KERNEL] = met[NEEDS_FIELD] || document->generated;
    met[NEEDS_SURFACE] =
        !is_for(settings, MB_PURPOSE_SAMPLES) && !(flat_values && mb_framing_is_fixed(document));
    met[NEEDS_BLOBS] = field->surface == MB_SURFACE_BLOBS;
    met[NEEDS_GAUSSIAN] =
        is_for(settings, MB_PURPOSE_WINDOW) || field->kernel == MB_KERNEL_GAUSSIAN;
    met[NEEDS_REACH] =
        field->like != MB_LIKE_BLENDER && field->like != MB_LIKE_POVRAY &&
        (open || (field->kernel != MB_KERNEL_INVERSE_SQUARE && field->kernel != MB_KERNEL_SPRITE));
}

static void find_for_motion(const mb_document *document, bool *met) {
    const document_settings *settings = &document->own->settings;
    const bool later = mb_run_goes_on(document), open = is_open_ended(settings);
    const bool cycles = settings->loop || settings->turntable, read = document->frame_count > 1;
    const bool one_file = settings->use.span == MB_SPAN_STILL;
    const bool counts_seconds =
        settings->use.span >= MB_SPAN_SERIES && !read && !given(settings, OPTION_FRAMES);
    met[NEEDS_DEVICE] = !(is_for(settings, MB_PURPOSE_BALLS) || saves_scene(settings)) ||
                        (document->moves && document->run_start + document->run_length > 1) ||
                        (saves_scene(settings) && read) ||
                        document->motion.kind == MB_MOTION_LIQUID;
    met[NEEDS_SERIES] =
        is_for(settings, MB_PURPOSE_WINDOW) ? cycles : !one_file || document->run_length == 1;
    met[NEEDS_CHANGE] = document->moves || document->keyed || cycles || read || !one_file;
    met[NEEDS_LATER_FRAME] = later;
    met[NEEDS_CLOCK] = open || settings->use.span >= MB_SPAN_VIDEO || counts_seconds ||
                       (later && !read && (document->moves || cycles)) ||
                       (later && document->own->key_seconds > 0);
    met[NEEDS_STEPS] = document->takes_steps || document->keyed;
    met[NEEDS_WALLS] = !read && (later || mb_framing_depends_on_walls(document));
    met[NEEDS_BOUNCE] = open || (document->moves && !moves_as_liquid(settings));
    met[NEEDS_LIQUID] = open || moves_as_liquid(settings);
    met[NEEDS_CYCLE] = cycles;
    met[NEEDS_FREE_PERIOD] = !document->keyed || settings->turntable || document->generated ||
                             document->period == document->own->key_frames;
}

void mb_document_report_unused(const mb_document *document) {
    if (!document) return;
    const document_settings *settings = &document->own->settings;
    bool met[NEED_COUNT] = {0};
    find_for_output(document, met);
    find_for_balls(document, met);
    find_for_motion(document, met);
    for (option_id option = 0; option < OPTION_COUNT; option++) {
        if (settings->origins[option] != FROM_CALLER) continue;
        const option_row *row = &mb_option_table[option];
        for (size_t i = 0; i < MB_LENGTH(row->needs) && row->needs[i] != NEEDS_NOTHING; i++) {
            if (met[row->needs[i]]) continue;
            mb_note(settings, "--%s has no effect: %s", row->name, unmet_needs[row->needs[i]]);
            break;
        }
    }
}
