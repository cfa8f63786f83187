/* One table gives the keys' actions and the help. */
#include "viewer/keys.h"

#include "program/basics.h"
#include "viewer/command.h"
#include "viewer/gravity.h"
#include "viewer/liquid.h"
#include "viewer/play.h"
#include "viewer/saving.h"

static const double hint_seconds = 4;

/* `way` is 1 or -1: which of a pair of keys it was, or whether Shift was held. */
typedef mb_status viewer_action(viewer_state *viewer, int way, mb_error *error);

static mb_status set_field(viewer_state *viewer, mb_field field, mb_error *error) {
    mb_document *document = viewer->stage.document;
    TRY(mb_scene_set_field(document->scene, &field, error));
    document->field = field;
    stage_changed(&viewer->stage);
    return MB_OK;
}

static int cycle(int value, int way, int count) {
    return (value + way + count) % count;
}

static mb_status change_style(viewer_state *viewer, int way, mb_error *error) {
    mb_document *document = viewer->stage.document;
    const mb_picture *picture = &document->picture;
    const mb_style first = picture->style;
    do mb_document_set_style(document, (mb_style)cycle((int)picture->style, way, MB_STYLE_COUNT));
    while (picture->style != first && mb_picture_check(picture, error) == MB_ERROR_UNSUPPORTED);
    overlay_say(&viewer->overlay, "style %s", mb_option_choice("style", (int)picture->style));
    stage_changed(&viewer->stage);
    return MB_OK;
}

static mb_status change_kernel(viewer_state *viewer, int way, mb_error *error) {
    mb_field field = viewer->stage.document->field;
    const bool needs_reach = viewer->stage.document->shapes != NULL;
    do field.kernel = (mb_kernel)cycle((int)field.kernel, way, MB_KERNEL_COUNT);
    while (mb_field_check(&field, NULL) != MB_OK ||
           (needs_reach && field.kernel == MB_KERNEL_INVERSE_SQUARE));
    overlay_say(&viewer->overlay, "kernel %s", mb_option_choice("kernel", (int)field.kernel));
    return set_field(viewer, field, error);
}

/* The next of the values that double from `first` in so many steps, up to 2^`most` either way. */
static double next_step(double value, double first, int way, int steps, int most) {
    const double step = round(steps * log2(value / first)) + way;
    return first * exp2(CLAMP(step / steps, -most, most));
}

/* For a short command line. */
static double to_thousandths(double value) {
    return round(1000 * value) / 1000;
}

static mb_status change_radius(viewer_state *viewer, int way, mb_error *error) {
    viewer_stage *stage = &viewer->stage;
    const double first = stage->first_radius_scale;
    const double scale =
        first * to_thousandths(next_step(stage->document->radius_scale / first, 1, way, 8, 4));
    overlay_say(&viewer->overlay, "radius x %.3g", scale);
    stage_changed(stage);
    TRY(stage_lift_cursor(stage, error));
    return mb_document_set_radius_scale(stage->document, scale, error);
}

static mb_status change_reach(viewer_state *viewer, int way, mb_error *error) {
    mb_field field = viewer->stage.document->field;
    const double first = viewer->stage.first_field.reach;
    const double beyond = next_step(field.reach - 1, first - 1, way, 4, 3);
    field.reach = beyond == first - 1 || beyond < 0.01 ? 1 + beyond : to_thousandths(1 + beyond);
    overlay_say(&viewer->overlay, "reach %.3g", field.reach);
    return set_field(viewer, field, error);
}

static mb_status change_threshold(viewer_state *viewer, int way, mb_error *error) {
    mb_field field = viewer->stage.document->field;
    field.threshold = next_step(field.threshold, viewer->stage.first_field.threshold, way, 5, 8);
    overlay_say(&viewer->overlay, "threshold %.3g", field.threshold);
    return set_field(viewer, field, error);
}

static mb_status toggle_gravity(viewer_state *viewer, int way, mb_error *error) {
    (void)way;
    viewer_stage *stage = &viewer->stage;
    TRY(gravity_toggle(stage, error));
    overlay_say(&viewer->overlay, "gravity %s%s",
                gravity_pulls(&stage->document->motion) ? "on" : "off",
                stage->paused ? "; Space plays" : "");
    return MB_OK;
}

static mb_status toggle_liquid(viewer_state *viewer, int way, mb_error *error) {
    (void)way;
    TRY(liquid_toggle(&viewer->stage, error));
    viewer->pointer.drag = DRAG_NONE;
    if (flows(viewer->stage.document))
        keys_hint(viewer);
    else
        overlay_say(&viewer->overlay, "liquid off");
    return MB_OK;
}

static mb_status open_preset(viewer_state *viewer, int number, mb_error *error) {
    TRY(stage_open_preset(&viewer->stage, mb_option_choice("preset", number), error));
    viewer->pointer.drag = DRAG_NONE;
    keys_hint(viewer);
    return MB_OK;
}

static mb_status change_count(viewer_state *viewer, int way, mb_error *error) {
    const size_t count = stage_ball_count(&viewer->stage);
    const size_t wanted = way > 0 ? CLAMP(2 * count, 1, MB_MAX_BALLS) : count / 2;
    return wanted == count ? MB_OK : stage_regenerate(&viewer->stage, wanted, error);
}

static mb_status toggle_pause(viewer_state *viewer, int way, mb_error *error) {
    (void)way, (void)error;
    viewer->stage.paused = !viewer->stage.paused;
    viewer->stage.played_at = 0;
    return MB_OK;
}

static mb_status step_frame(viewer_state *viewer, int way, mb_error *error) {
    viewer->stage.paused = true;
    stage_changed(&viewer->stage);
    return play_seek(&viewer->stage, floor(viewer->stage.frame) + way, error);
}

static mb_status move_cut(viewer_state *viewer, int way, mb_error *error) {
    viewer_stage *stage = &viewer->stage;
    const mb_cut *cut = &stage->document->cut;
    const int axis = stage->cut_axis;
    const double margin = 3 * stage->document->scale.radius;
    const double low = cut->range.low[axis] - margin, high = cut->range.high[axis] + margin;
    const double wanted = cut->through[axis] + way * (high - low) / 50;
    const double through = way > 0 ? fmin(wanted, high) : fmax(wanted, low);
    overlay_say(&viewer->overlay, "cut at %s = %.4g", mb_cut_axis_name(cut, axis), through);
    stage_changed(&viewer->stage);
    TRY(stage_lift_cursor(stage, error));
    return mb_document_move_cut(stage->document, axis, through, error);
}

static mb_status change_cut_axis(viewer_state *viewer, int way, mb_error *error) {
    (void)error;
    const mb_cut *cut = &viewer->stage.document->cut;
    int *axis = &viewer->stage.cut_axis;
    do *axis = cycle(*axis, way, cut->range.dims);
    while (!mb_cut_hides(cut, *axis));
    overlay_say(&viewer->overlay, "the cut moves along %s", mb_cut_axis_name(cut, *axis));
    return MB_OK;
}

static mb_status change_up_axis(viewer_state *viewer, int way, mb_error *error) {
    (void)error;
    mb_document *document = viewer->stage.document;
    const int up = cycle(steer_up_axis(&document->picture), way, 3);
    for (int i = 0; i < 3; i++) document->picture.camera.up[i] = i == up;
    mb_picture_frame(&document->picture, &document->extent);
    overlay_say(&viewer->overlay, "%s is up",
                mb_cut_axis_name(&document->cut, document->cut.axes[up]));
    stage_changed(&viewer->stage);
    return MB_OK;
}

/* The view or the camera moves to the right and up. */
static mb_status nudge(viewer_state *viewer, int right, int up) {
    mb_picture *picture = &viewer->stage.document->picture;
    if (picture->dims == 2)
        steer_pan(picture, (spot){0.05 * right, 0}, (spot){0, 0.05 * up});
    else
        steer_orbit(&picture->camera, -right / 48.0, up / 48.0);
    stage_changed(&viewer->stage);
    return MB_OK;
}

static mb_status nudge_sideways(viewer_state *viewer, int way, mb_error *error) {
    (void)error;
    return nudge(viewer, way, 0);
}

static mb_status nudge_upward(viewer_state *viewer, int way, mb_error *error) {
    (void)error;
    return nudge(viewer, 0, way);
}

static mb_status reset_view(viewer_state *viewer, int way, mb_error *error) {
    (void)way, (void)error;
    stage_reset_view(&viewer->stage);
    return MB_OK;
}

static mb_status reset(viewer_state *viewer, int way, mb_error *error) {
    (void)way;
    viewer_stage *stage = &viewer->stage;
    mb_document_set_style(stage->document, stage->first_picture.style);
    stage->document->motion = stage->first_motion;
    stage->frame = 0;
    stage->spawned = stage->spawn_places = 0;
    stage->liquid_seconds = 0;
    stage->has_stepped = false;
    viewer->stage.played_at = 0;
    stage_reset_view(&viewer->stage);
    TRY(stage_lift_cursor(stage, error));
    TRY(mb_document_set_radius_scale(stage->document, stage->first_radius_scale, error));
    TRY(mb_document_restart(stage->document, error));
    TRY(set_field(viewer, stage->first_field, error));
    if (!stage->document->generated || stage_ball_count(stage) == stage->first_count) return MB_OK;
    return stage_regenerate(&viewer->stage, stage->first_count, error);
}

static mb_status toggle_full_screen(viewer_state *viewer, int way, mb_error *error) {
    (void)way, (void)error;
    window_toggle_full_screen(&viewer->window);
    return MB_OK;
}

static mb_status screenshot(viewer_state *viewer, int way, mb_error *error) {
    (void)way;
    return save_screenshot(&viewer->stage, &viewer->overlay, error);
}

static mb_status write_scene(viewer_state *viewer, int way, mb_error *error) {
    (void)way;
    return save_scene(&viewer->stage, &viewer->overlay, error);
}

static mb_status print_command(viewer_state *viewer, int way, mb_error *error) {
    (void)way;
    return command_print(&viewer->stage, &viewer->overlay, error);
}

static mb_status toggle_help(viewer_state *viewer, int way, mb_error *error) {
    (void)way, (void)error;
    viewer->overlay.help = !viewer->overlay.help;
    viewer->window_stale = true;
    return MB_OK;
}

static mb_status quit(viewer_state *viewer, int way, mb_error *error) {
    (void)way, (void)error;
    glfwSetWindowShouldClose(viewer->window.handle, GLFW_TRUE);
    return MB_OK;
}

/* What a stage may be. A binding applies where the stage is all that it needs. */
enum {
    FLAT = 1 << 0,
    SOLID = 1 << 1,
    GENERATED = 1 << 2,
    TOOL = 1 << 3,
    NO_TOOL = 1 << 4,
    STEPS = 1 << 5,
    FRAMES = 1 << 6,
    CUT = 1 << 7,
    SEVERAL_CUTS = 1 << 8,
    OWN_KERNEL = 1 << 9,
    OWN_REACH = 1 << 10,
    LIQUID = 1 << 11,
    NO_LIQUID = 1 << 12,
};

static bool has_own_reach(const mb_field *field) {
    return field->like != MB_LIKE_BLENDER && field->like != MB_LIKE_POVRAY &&
           field->kernel != MB_KERNEL_INVERSE_SQUARE && field->kernel != MB_KERNEL_SPRITE;
}

static int traits_of(const viewer_stage *stage) {
    const mb_document *document = stage->document;
    const int hidden = document->cut.range.dims - document->cut.shown;
    return (flows(document) ? LIQUID : NO_LIQUID) |
           (has_own_reach(&document->field) ? OWN_REACH : 0) |
           (document->picture.dims == 2 ? FLAT : SOLID) | (document->generated ? GENERATED : 0) |
           (tool_is_offered(stage) ? TOOL : NO_TOOL) | (plays_frames(document) ? FRAMES : STEPS) |
           (stage->cut_axis >= 0 ? CUT : 0) | (hidden > 1 ? SEVERAL_CUTS : 0) |
           (document->field.like == MB_LIKE_NONE && document->field.surface == MB_SURFACE_BLOBS
                ? OWN_KERNEL
                : 0);
}

typedef struct binding {
    help_line help;        /* may be empty */
    viewer_action *action; /* NULL for what the pointer does */
    unsigned keys[3];
    unsigned back_keys[3]; /* with none, Shift turns the others around */
    int needs;
    bool repeats;
} binding;

#define KEY(name) KEY_CODE(GLFW_KEY_##name)

static const binding bindings[] = {
    {{"Left button", "spawn balls"}, .needs = FLAT | TOOL},
    {{"Move", "stir"}, .needs = LIQUID},
    {{"Left button", "pour"}, .needs = FLAT | LIQUID},
    {{"Right button", "pull"}, .needs = FLAT | LIQUID},
    {{"Right button", "pour"}, .needs = SOLID | LIQUID},
    {{"Ctrl right button", "pull"}, .needs = SOLID | LIQUID},
    {{"Middle or Shift drag", "pan"}, .needs = LIQUID},
    {{"Right button", "carve"}, .needs = FLAT | NO_LIQUID},
    {{"Drag", "pan"}, .needs = FLAT | NO_TOOL | NO_LIQUID},
    {{"Middle or Shift drag", "pan"}, .needs = FLAT | TOOL},
    {{"Drag", "orbit"}, .needs = SOLID},
    {{"Right or Shift drag", "pan"}, .needs = SOLID | NO_LIQUID},
    {{"Ctrl left button", "spawn balls"}, .needs = SOLID | TOOL},
    {{"Ctrl right button", "carve"}, .needs = SOLID | NO_LIQUID},
    {.help = {"Wheel", "zoom"}},
    {{"Arrows", "pan"}, .needs = FLAT},
    {{"Arrows", "orbit"}, .needs = SOLID},
    {.action = nudge_sideways, {KEY(RIGHT)}, {KEY(LEFT)}, .repeats = true},
    {.action = nudge_upward, {KEY(UP)}, {KEY(DOWN)}, .repeats = true},
    {{"V", "reset the view"}, reset_view, .keys = {'v', KEY(HOME)}},
    {{"U", "up axis"}, change_up_axis, {'u'}, .needs = SOLID},
    {{", and .", "move the cut"}, move_cut, {'.', KEY(PAGE_UP)}, {',', KEY(PAGE_DOWN)}, CUT, true},
    {{"X", "axis of the cut"}, change_cut_axis, {'x'}, .needs = SEVERAL_CUTS},
    {{"Space", "pause or play"}, toggle_pause, .keys = {' '}},
    {{"B and N", "previous, next frame"}, step_frame, {'n'}, {'b'}, FRAMES, true},
    {{"S", "style"}, change_style, .keys = {'s'}},
    {{"K", "kernel"}, change_kernel, {'k'}, .needs = OWN_KERNEL},
    {{"[ and ]", "threshold"}, change_threshold, {']'}, {'['}, .repeats = true},
    {.action = change_threshold, {'t'}, .repeats = true},
    {{"D, Shift D", "larger, smaller radii"}, change_radius, {'d'}, .repeats = true},
    {{"E, Shift E", "longer, shorter reach"}, change_reach, {'e'}, .needs = OWN_REACH, true},
    {{"G", "gravity"}, toggle_gravity, {'g'}, .needs = STEPS},
    {{"L", "liquid"}, toggle_liquid, {'l'}, .needs = STEPS},
    {.help = {"1 to 5", "presets"}},
    {{"+ and -", "more, fewer balls"}, change_count, {'+', '='}, {'-', '_'}, .needs = GENERATED},
    {{"R", "reset"}, reset, .keys = {'r'}},
    {{"F", "full screen"}, toggle_full_screen, .keys = {'f', KEY(F11)}},
    {{"P", "screenshot"}, screenshot, .keys = {'p', KEY(F12)}},
    {{"W", "write a scene file"}, write_scene, .keys = {'w'}},
    {{"C", "print the command line"}, print_command, .keys = {'c'}},
    {.help = {"Drop a file", "open it"}},
    {{"H", "this help"}, toggle_help, .keys = {'h', '?', KEY(F1)}},
    {{"Esc", "quit"}, quit, .keys = {KEY(ESCAPE)}},
};

_Static_assert(LENGTH(bindings) <= MOST_HELP_LINES, "the help must hold every binding");

static bool is_among(unsigned code, const unsigned codes[3]) {
    return code == codes[0] || code == codes[1] || code == codes[2];
}

void keys_hint(viewer_state *viewer) {
    const mb_document *document = viewer->stage.document;
    viewer_overlay *overlay = &viewer->overlay;
    *overlay->hint = '\0';
    append_text(overlay->hint, sizeof overlay->hint, "H for help");
    if (flows(document))
        append_text(overlay->hint, sizeof overlay->hint, "  |  move to stir, %s",
                    document->picture.dims == 2 ? "left button pours, right pulls"
                                                : "right button pours, with Ctrl pulls");
    else if (document->generated)
        append_text(overlay->hint, sizeof overlay->hint, "  |  L liquid");
    for (int i = 1; document->generated && !flows(document) && mb_option_choice("preset", i); i++)
        append_text(overlay->hint, sizeof overlay->hint, ", %d %s", i + 1,
                    mb_option_choice("preset", i));
    overlay->hint_left = hint_seconds;
    overlay->notice_end = 0;
}

void keys_press(viewer_state *viewer, unsigned code) {
    mb_error error;
    const int digit = (int)code - '1';
    if (mb_option_choice("preset", digit) && !viewer->key.repeats)
        overlay_report(&viewer->overlay, open_preset(viewer, digit, &error), &error);
    for (const binding *b = bindings; b < bindings + LENGTH(bindings); b++) {
        const bool back = is_among(code, b->back_keys);
        if (!b->action || !(back || is_among(code, b->keys))) continue;
        if (viewer->key.repeats && !b->repeats) return;
        const int way = back || (viewer->key.shifted && !b->back_keys[0]) ? -1 : 1;
        if (b->needs & ~traits_of(&viewer->stage))
            overlay_say(&viewer->overlay, "%s: not in this scene", b->help.meaning);
        else
            overlay_report(&viewer->overlay, b->action(viewer, way, &error), &error);
        return;
    }
}

help_page keys_help(const viewer_stage *stage) {
    help_page page = {0};
    for (const binding *b = bindings; b < bindings + LENGTH(bindings); b++)
        if (b->help.keys && !(b->needs & ~traits_of(stage))) page.lines[page.count++] = b->help;
    return page;
}
