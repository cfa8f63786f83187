#include "viewer/input.h"

#include "program/basics.h"
#include "viewer/keys.h"

#include <math.h>

static const double zoom_per_notch = 1.2;
static const double turns_per_window_height = 0.5;

static viewer_state *viewer_of(GLFWwindow *handle) {
    return glfwGetWindowUserPointer(handle);
}

static void dismiss_hint(viewer_state *viewer) {
    viewer->window_stale |= viewer->overlay.hint_left > 0;
    viewer->overlay.hint_left = 0;
}

static void redraw_cursor_ball(viewer_state *viewer) {
    mb_ball ball;
    if (viewer->stage.has_cursor_ball || tool_cursor_ball(&viewer->stage, &viewer->pointer, &ball))
        stage_changed(&viewer->stage);
}

static void on_move(GLFWwindow *handle, double x, double y) {
    viewer_state *viewer = viewer_of(handle);
    viewer_pointer *pointer = &viewer->pointer;
    mb_picture *picture = &viewer->stage.document->picture;
    const spot from = pointer->at, to = steer_spot((double[]){x, y}, viewer->stage.size);
    pointer->cursor[0] = x;
    pointer->cursor[1] = y;
    pointer->at = to;
    if (!pointer->inside) pointer->stirred_at = to;
    /* The stage learns of a resize only with the next frame. */
    int width = 0, height = 0;
    glfwGetWindowSize(handle, &width, &height);
    pointer->inside = x >= 0 && x <= width && y >= 0 && y <= height;
    if (pointer->drag == DRAG_PAN) steer_pan(picture, from, to);
    if (pointer->drag == DRAG_ORBIT)
        steer_orbit(&picture->camera,
                    turns_per_window_height * (to.x - from.x) * picture->width / picture->height,
                    turns_per_window_height * (to.y - from.y));
    if (pointer->drag != DRAG_NONE) stage_changed(&viewer->stage);
    redraw_cursor_ball(viewer);
}

/* On Wayland, GLFW says where the pointer is only once it moves. */
static void on_enter(GLFWwindow *handle, int entered) {
    if (entered) return;
    viewer_of(handle)->pointer.inside = false;
    redraw_cursor_ball(viewer_of(handle));
}

static viewer_drag drag_for(const viewer_stage *stage, int button, int modifiers) {
    const bool flat = stage->document->picture.dims == 2;
    const bool edits = flat || (modifiers & GLFW_MOD_CONTROL);
    if (button == GLFW_MOUSE_BUTTON_MIDDLE || (modifiers & GLFW_MOD_SHIFT)) return DRAG_PAN;
    if (flows(stage->document) && button == GLFW_MOUSE_BUTTON_RIGHT)
        return edits ? DRAG_PULL : DRAG_POUR;
    if (flows(stage->document) && button == GLFW_MOUSE_BUTTON_LEFT && edits) return DRAG_POUR;
    if (button == GLFW_MOUSE_BUTTON_RIGHT) return edits ? DRAG_CARVE : DRAG_PAN;
    if (button != GLFW_MOUSE_BUTTON_LEFT) return DRAG_NONE;
    if (edits && tool_is_offered(stage)) return DRAG_SPAWN;
    return flat ? DRAG_PAN : DRAG_ORBIT;
}

static void on_button(GLFWwindow *handle, int button, int action, int modifiers) {
    viewer_state *viewer = viewer_of(handle);
    viewer_pointer *pointer = &viewer->pointer;
    if (action == GLFW_RELEASE && button != pointer->button) return;
    mb_error error;
    overlay_report(
        &viewer->overlay,
        tool_spawn(&viewer->stage, &viewer->pointer, &viewer->overlay, seconds_now(), 0, &error),
        &error);
    if (pointer->drag == DRAG_SPAWN) stage_changed(&viewer->stage);
    pointer->drag = action == GLFW_PRESS ? drag_for(&viewer->stage, button, modifiers) : DRAG_NONE;
    pointer->button = button;
    pointer->spawned_at = pointer->at;
    pointer->next_spawn = seconds_now();
    redraw_cursor_ball(viewer);
}

static void on_scroll(GLFWwindow *handle, double sideways, double notches) {
    (void)sideways;
    viewer_state *viewer = viewer_of(handle);
    steer_zoom(&viewer->stage.document->picture, viewer->pointer.at, pow(zoom_per_notch, notches),
               stage_size(&viewer->stage));
    stage_changed(&viewer->stage);
}

/* GLFW reports a key first, and then its character if it types one. */
static void on_key(GLFWwindow *handle, int key, int scancode, int action, int modifiers) {
    (void)scancode;
    viewer_state *viewer = viewer_of(handle);
    viewer->key = (viewer_key){0};
    if (action == GLFW_RELEASE || key == GLFW_KEY_UNKNOWN) return;
    viewer->key = (viewer_key){(unsigned)key, modifiers & GLFW_MOD_SHIFT, action == GLFW_REPEAT};
    dismiss_hint(viewer);
    if (key >= GLFW_KEY_ESCAPE) keys_press(viewer, KEY_CODE((unsigned)key));
}

/* A key goes by its character, wherever the layout puts it. One that types no ASCII, as on a
 * Cyrillic layout, goes by its place: GLFW numbers those by their characters on a US keyboard. */
static void on_character(GLFWwindow *handle, unsigned character) {
    viewer_state *viewer = viewer_of(handle);
    const unsigned code = character <= '~' ? character : viewer->key.place;
    if (code) keys_press(viewer, code >= 'A' && code <= 'Z' ? code - 'A' + 'a' : code);
}

static void on_drop(GLFWwindow *handle, int count, const char **paths) {
    viewer_state *viewer = viewer_of(handle);
    mb_error error;
    viewer->pointer.drag = DRAG_NONE;
    if (count > 0)
        overlay_report(&viewer->overlay,
                       stage_open_files(&viewer->stage, paths, (size_t)count, &error), &error);
}

static void on_damage(GLFWwindow *handle) {
    viewer_of(handle)->window_stale = true;
}

static void on_resize(GLFWwindow *handle, int width, int height) {
    (void)width, (void)height;
    stage_changed(&viewer_of(handle)->stage);
}

void input_listen(viewer_state *viewer) {
    GLFWwindow *handle = viewer->window.handle;
    glfwSetWindowUserPointer(handle, viewer);
    glfwSetCursorPosCallback(handle, on_move);
    glfwSetCursorEnterCallback(handle, on_enter);
    glfwSetMouseButtonCallback(handle, on_button);
    glfwSetScrollCallback(handle, on_scroll);
    glfwSetKeyCallback(handle, on_key);
    glfwSetCharCallback(handle, on_character);
    glfwSetDropCallback(handle, on_drop);
    glfwSetWindowRefreshCallback(handle, on_damage);
    glfwSetFramebufferSizeCallback(handle, on_resize);
    glfwSetWindowSizeCallback(handle, on_resize);
}
