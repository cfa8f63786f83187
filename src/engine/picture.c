/* Describing pictures: defaults, checks and framing. */
#include "core/camera.h"
#include "core/error.h"
#include "core/numbers.h"
#include "core/styles.h"

static const double frame_margin = 1.06;

mb_picture mb_picture_default(uint32_t width, uint32_t height) {
    const double half_width = height ? 2.0 * width / height : 2;
    return (mb_picture){.width = width,
                        .height = height,
                        .dims = 2,
                        .view = {-half_width, -2, half_width, 2},
                        .camera = {.position = {0, 0, 6}, .fov = 40},
                        .background = {0x0e, 0x10, 0x1a, 0xff},
                        .antialias = true,
                        .occlusion = true,
                        .line_width = 2};
}

static mb_status check_view(const mb_picture *picture, mb_error *error) {
    const mb_view *view = &picture->view;
    const double numbers[] = {view->left, view->bottom, view->right, view->top, picture->plane};
    for (size_t i = 0; i < MB_LENGTH(numbers); i++)
        if (!(fabs(numbers[i]) <= 1e3 * MB_MAX_NUMBER))
            return MB_FAIL(error, MB_ERROR_ARGUMENT, "the view is not finite, or too large");
    if (!(view->right > view->left && view->top > view->bottom))
        return MB_FAIL(error, MB_ERROR_ARGUMENT,
                       "the view must run from its lower left corner to its upper right");
    if (view->right - view->left < 1e-20 || view->top - view->bottom < 1e-20)
        return MB_FAIL(error, MB_ERROR_ARGUMENT, "the view must be at least 1e-20 wide and high");
    return MB_OK;
}

static bool is_ordered(const mb_box *box) {
    for (int axis = 0; axis < 3; axis++)
        if (!(box->low[axis] < box->high[axis] && isfinite(box->high[axis] - box->low[axis])))
            return false;
    return true;
}

static mb_status check_look(const mb_picture *picture, mb_error *error) {
    if ((unsigned)picture->backdrop > MB_BACKDROP_TARGET)
        return MB_FAIL(error, MB_ERROR_ARGUMENT, "the picture names no known backdrop");
    if (picture->ior != 0 && !(picture->ior >= 1 && picture->ior <= MB_MAX_IOR))
        return MB_FAIL(error, MB_ERROR_ARGUMENT, "the index of refraction must be from 1 to %d",
                       MB_MAX_IOR);
    if (!(picture->tint_depth >= 0 && isfinite(picture->tint_depth)))
        return MB_FAIL(error, MB_ERROR_ARGUMENT,
                       "the tint's depth must be finite, and not negative");
    return MB_OK;
}

static bool has_style_within(const mb_picture *picture, unsigned first, unsigned last) {
    for (uint32_t group = 0; group < MB_MAX_GROUPS; group++)
        if ((unsigned)mb_style_of(picture, group) - first <= last - first) return true;
    return false;
}

static mb_status check_3d(const mb_picture *picture, mb_error *error) {
    if (has_style_within(picture, MB_STYLE_OUTLINE, MB_STYLE_FIELD))
        return MB_FAIL(error, MB_ERROR_UNSUPPORTED,
                       "this style shows the field on a plane, so it needs a 2D picture or slice; "
                       "in 3D use glossy, matte, metal, glass, flat or mask");
    if (picture->cropped && !is_ordered(&picture->crop))
        return MB_FAIL(error, MB_ERROR_ARGUMENT, "the crop's corners must be finite and in order");
    const mb_floor *floor = &picture->floor;
    if (floor->shown && !(is_ordered(&floor->stage) && fabs(floor->height) <= 1e4 * MB_MAX_NUMBER))
        return MB_FAIL(error, MB_ERROR_ARGUMENT,
                       "the floor needs a height, and a stage with its corners in order");
    return mb_camera_check(&picture->camera, error);
}

mb_status mb_picture_check(const mb_picture *picture, mb_error *error) {
    MB_REQUIRE(error, picture);
    MB_REQUIRE_UNRESERVED(error, picture);
    if (!picture->width || !picture->height)
        return MB_FAIL(error, MB_ERROR_ARGUMENT, "a picture needs at least one pixel a side");
    if (picture->width > MB_MAX_SIDE || picture->height > MB_MAX_SIDE)
        return MB_FAIL(error, MB_ERROR_LIMIT, "%ux%u is past the limit of %d pixels a side",
                       picture->width, picture->height, MB_MAX_SIDE);
    if ((unsigned)picture->style >= MB_STYLE_COUNT ||
        has_style_within(picture, MB_STYLE_COUNT, ~0U) ||
        (unsigned)picture->method > MB_METHOD_DIRECT)
        return MB_FAIL(error, MB_ERROR_ARGUMENT, "the picture names no known style or method");
    if (mb_has_style(picture, MB_STYLE_OUTLINE) &&
        !(picture->line_width > 0 && isfinite(picture->line_width)))
        return MB_FAIL(error, MB_ERROR_ARGUMENT, "the line width must be positive");
    if (mb_has_style(picture, MB_STYLE_OUTLINE) && picture->line_width > MB_MAX_LINE_WIDTH)
        return MB_FAIL(error, MB_ERROR_LIMIT, "a line width of %g is past the limit of %d pixels",
                       picture->line_width, MB_MAX_LINE_WIDTH);
    MB_TRY(check_look(picture, error));
    if (picture->dims == 2) return check_view(picture, error);
    if (picture->dims == 3) return check_3d(picture, error);
    return MB_FAIL(error, MB_ERROR_ARGUMENT, "a picture has 2 or 3 dimensions, not %d",
                   picture->dims);
}

static void frame_view(mb_picture *picture, const mb_box *extent) {
    const double pixel =
        frame_margin * fmax((extent->high[0] - extent->low[0]) / MB_MAX(picture->width, 1),
                            (extent->high[1] - extent->low[1]) / MB_MAX(picture->height, 1));
    const double x = (extent->low[0] + extent->high[0]) / 2;
    const double y = (extent->low[1] + extent->high[1]) / 2;
    const double half = pixel > 0 ? pixel / 2 : 0.5;
    picture->view = (mb_view){x - half * picture->width, y - half * picture->height,
                              x + half * picture->width, y + half * picture->height};
}

void mb_picture_frame(mb_picture *picture, const mb_box *extent) {
    if (!picture || !extent) return;
    const double aspect = (double)MB_MAX(picture->width, 1) / MB_MAX(picture->height, 1);
    if (picture->dims != 3) {
        frame_view(picture, extent);
        return;
    }
    mb_camera_frame(&picture->camera, extent, aspect, frame_margin, picture->ortho);
    picture->floor.stage = *extent;
    picture->floor.height = mb_box_span(extent, mb_camera_up(&picture->camera)).low;
}

mb_camera mb_camera_turn(mb_camera camera, double turns) {
    if (turns == 0) return camera;
    const mb_vector up = mb_camera_up(&camera);
    const mb_vector target = mb_vector_of(camera.look_at);
    const mb_vector arm = mb_vector_add(mb_vector_of(camera.position), -1, target);
    const double cosine = cos(2 * MB_PI * turns), sine = sin(2 * MB_PI * turns);
    mb_vector place = mb_vector_add(target, cosine, arm);
    place = mb_vector_add(place, sine, mb_vector_cross(up, arm));
    place = mb_vector_add(place, (1 - cosine) * mb_vector_dot(up, arm), up);
    mb_vector_store(place, camera.position);
    return camera;
}
