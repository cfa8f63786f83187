/* Why a picture or a mesh shows nothing. The first step at which no ball is left is the cause. */
#include "core/error.h"
#include "core/numbers.h"
#include "document/frames.h"
#include "document/options.h"
#include "document/state.h"

#include <inttypes.h>
#include <stdio.h>

/* What a ball must have to show, in order. */
typedef enum hurdle { SIZED, POSITIVE, IN_CUT, IN_VIEW, STRONG, LARGE, CLEARED } hurdle;

typedef struct diagnosis {
    hurdle failed; /* by the ball that came farthest */
    double radius, weight, pixels;
    bool carved;
} diagnosis;

/* The size of a pixel at the ball, or 0 if nothing within `reach` of it is in the picture. */
static double pixel_at(const mb_picture *picture, const mb_ball *ball, double reach) {
    const double *at = ball->position;
    const mb_view *view = &picture->view;
    if (picture->dims == 2) {
        const bool inside = at[0] + reach > view->left && at[0] - reach < view->right &&
                            at[1] + reach > view->bottom && at[1] - reach < view->top;
        return inside ? (view->top - view->bottom) / picture->height : 0;
    }
    const mb_camera_axes axes = mb_camera_axes_of(&picture->camera);
    const mb_vector arm =
        mb_vector_add(mb_vector_of(at), -1, mb_vector_of(picture->camera.position));
    const double depth = mb_vector_dot(arm, axes.forward), tall = mb_camera_slope(&picture->camera);
    const double wide = tall * picture->width / picture->height;
    const bool inside =
        fabs(mb_vector_dot(arm, axes.right)) - wide * depth < reach * hypot(1, wide) &&
        fabs(mb_vector_dot(arm, axes.up)) - tall * depth < reach * hypot(1, tall);
    return inside ? 2 * tall * fmax(depth, reach) / picture->height : 0;
}

/* For a mesh, the cell serves as the pixel. */
static double resolution_at(const mb_document *document, const mb_ball *ball, double reach) {
    const document_settings *settings = &document->own->settings;
    if (!is_for(settings, MB_PURPOSE_MESH)) return pixel_at(&document->picture, ball, reach);
    const double *crop = settings->crop.values;
    for (int axis = 0; axis < 3 && given(settings, OPTION_CROP); axis++)
        if (ball->position[axis] + reach <= crop[axis] ||
            ball->position[axis] - reach >= crop[3 + axis])
            return 0;
    return document->own->mesh.cell;
}

/* `shown` is the ball's visible radius over its radius. */
static diagnosis examine(const mb_document *document, const mb_ball *ball, double shown) {
    const mb_picture *picture = &document->picture;
    const double visible = shown * ball->radius, reach = visible > 0 ? visible : ball->radius;
    const double off_cut =
        hypot(ball->offset, picture->dims == 2 ? ball->position[2] - picture->plane : 0);
    const double pixel = resolution_at(document, ball, reach);
    const double pixels = pixel > 0 ? sqrt(fmax(reach * reach - off_cut * off_cut, 0)) / pixel : 0;
    const bool passes[CLEARED] = {[SIZED] = ball->radius > 0,
                                  [POSITIVE] = ball->weight > 0,
                                  [IN_CUT] = off_cut<reach, [IN_VIEW] = pixel> 0,
                                  [STRONG] = visible > 0,
                                  [LARGE] = pixels >= 1};
    diagnosis found = {.radius = ball->radius, .weight = ball->weight, .pixels = pixels};
    while (found.failed < CLEARED && passes[found.failed]) found.failed++;
    return found;
}

static diagnosis diagnose(const mb_document *document) {
    diagnosis best = {.weight = -INFINITY};
    bool carved = false;
    double weight = 0, shown = 0;
    for (size_t i = 0; i < document->points.count; i++) {
        const mb_ball *ball = &document->balls[i];
        if (ball->weight != weight)
            shown = mb_field_visible_radius(&document->field, 1, weight = ball->weight);
        carved |= ball->weight < 0;
        const diagnosis own = examine(document, ball, shown);
        const bool better =
            own.failed == STRONG ? own.weight > best.weight : own.pixels > best.pixels;
        if (own.failed > best.failed || (own.failed == best.failed && better)) best = own;
    }
    best.carved = carved;
    return best;
}

static const char *plain_cause(const mb_document *document, diagnosis found) {
    const document_settings *settings = &document->own->settings;
    const bool meshes = is_for(settings, MB_PURPOSE_MESH);
    if (document->points.count == 0) return "there are no balls";
    if (found.failed == SIZED) return "every radius is 0; --radius sets another";
    if (found.failed == POSITIVE) return "no ball has a weight above 0, and the others only carve";
    if (found.failed == IN_CUT) return "the cut misses every ball; --slice and --through move it";
    if (found.failed == IN_VIEW && meshes) return "the --crop box misses every ball";
    if (found.failed == IN_VIEW)
        return document->picture.dims == 2
                   ? "no ball is in the view; see --view"
                   : "no ball is in the camera's view; see --camera and --look-at";
    if (found.failed < CLEARED) return NULL;
    if (meshes && settings->min_volume > 0) return "every piece is smaller than --min-volume";
    if (found.carved) return "balls of negative weight carve all of the shape away";
    if (document->field.like == MB_LIKE_SPLASHSURF)
        return "the density is below the threshold; see --threshold";
    if (meshes) return "the shape is thinner than a cell; see --cell";
    if (document->picture.style == MB_STYLE_OUTLINE)
        return "the view lies inside the shape, and holds no outline";
    return "the shape has the background's colour, or only grazes the view";
}

mb_status mb_document_explain_empty(mb_document *document, mb_error *error) {
    MB_REQUIRE(error, document);
    const document_settings *settings = &document->own->settings;
    const bool meshes = is_for(settings, MB_PURPOSE_MESH);
    const uint64_t frame = document->frame;
    if (!document->balls) {
        MB_TRY(mb_frames_load(document, document->takes_steps ? 0 : frame, error));
        MB_TRY(mb_document_seek(document, frame, error));
    }
    if (document->moves && frame > 0) MB_TRY(mb_document_read_back(document, error));
    const diagnosis found = diagnose(document);
    char subject[64] = "";
    if (settings->use.span != MB_SPAN_STILL)
        (void)snprintf(subject, sizeof subject, "frame %" PRIu64 ": ", frame);
    mb_append_text(subject, sizeof subject, "the %s is empty", meshes ? "mesh" : "picture");
    const char *cause = plain_cause(document, found);
    if (cause)
        mb_note(settings, "%s: %s", subject, cause);
    else if (found.failed == STRONG)
        mb_note(settings,
                "%s: weights of up to %g are too low to reach the threshold of %g; see --threshold",
                subject, found.weight, document->field.threshold);
    else
        mb_note(settings, "%s: a radius of %g is too small to see, at %.2g of a %s; see --radius",
                subject, found.radius, found.pixels, meshes ? "cell" : "pixel");
    return MB_OK;
}
