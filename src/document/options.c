#include "document/options.h"

#include "core/numbers.h"
#include "document/palette.h"
#include "document/presets.h"

#include <string.h>

static const char *const kernels[MB_KERNEL_COUNT + 1] = {
    "inverse-square", "sextic", "quartic", "wyvill", "spline", "gaussian", "sprite", "table"};
static const char *const surfaces[MB_SURFACE_COUNT + 1] = {"blobs", "liquid", "spheres"};
static const char *const likes[MB_LIKE_COUNT + 1] = {"", "blender", "povray", "splashsurf"};
static const char *const maps[MAP_CATEGORICAL + 2] = {"viridis", "magma", "coolwarm",
                                                      "categorical"};
static const char *const motions[] = {"bounce", "liquid", NULL};
static const char *const methods[] = {"auto", "direct", NULL};
static const char *const styles[MB_STYLE_COUNT + 1] = {
    "glossy", "flat", "mask", "outline", "glow", "soft", "field", "matte", "metal", "glass"};

#define ROW(name_, argument_, kind_, member, ...)                                                  \
    {                                                                                              \
        name_, argument_, offsetof(document_settings, member), .kind = VALUE_##kind_,              \
                                                               .help = __VA_ARGS__                 \
    }

#define LAST_FRAME 1e8

/* clang-format off */
const option_row mb_option_table[OPTION_COUNT] = {
    [OPTION_PRESET] = ROW("preset", "NAME", CHOICE, preset,
        "In place of an input, a scene that comes with the program:", .choices = mb_preset_names),
    [OPTION_SETTINGS] = ROW("settings", "FILE.json", TEXT, settings_file,
        "Take a scene file's options, and none of its balls.", .caller_only = true),
    [OPTION_DEVICE] = ROW("device", "N|NAME", TEXT, device,
        "A number from the devices command, or part of a name. Default: a discrete GPU, else an "
        "integrated one, else a software driver.", .needs = {NEEDS_DEVICE}),

    [OPTION_RANDOM] = ROW("random", "N", INTEGER, random,
        "Generate N moving, coloured balls. Beyond 10,000 they form swarms.",
        .initial = "36", .high = MB_MAX_BALLS, .section = "Balls"),
    [OPTION_SEED] = ROW("seed", "S", INTEGER, seed,
        "Picks one of the generated scenes.", .initial = "10", .high = (double)UINT64_MAX,
        .needs = {NEEDS_GENERATOR}),
    [OPTION_DIMS] = ROW("dims", "2|3", INTEGER, dims,
        "Generate a 2D or a 3D scene; or picture a file in 2D or 3D.", .low = 2, .high = 3,
        .needs = {NEEDS_DIMS}),
    [OPTION_PALETTE] = ROW("palette", "NAME", SCHEME, palette,
        "The colours of generated balls, which are silver for metal: a list such as "
        "#ff0000,#ffff00, or", .choices = mb_palette_names, .initial = "sunset",
        .needs = {NEEDS_GENERATOR, NEEDS_COLORS, NEEDS_PALETTE}),
    [OPTION_RADIUS] = ROW("radius", "R", NUMBER, radius,
        "Every ball's radius. Default: the file's, else about 0.6 of the spacing, or half of it "
        "for a liquid or spheres.",
        .high = MB_MAX_NUMBER),
    [OPTION_RADIUS_SCALE] = ROW("radius-scale", "F", BETWEEN, radius_scale,
        "Multiply every radius by this.", .initial = "1", .high = 1e6),
    [OPTION_COLOR] = ROW("color", "#RRGGBB", COLOR, color, "Every ball's colour.",
        .needs = {NEEDS_COLORS}),
    [OPTION_COLOR_BY] = ROW("color-by", "NAME", TEXT, color_by,
        "Colour the balls by an attribute of the file, such as pressure or chain, or by speed.",
        .needs = {NEEDS_COLORS}),
    [OPTION_COLOR_MAP] = ROW("color-map", "NAME", SCHEME, color_map,
        "The colours of --color-by. Default: viridis, or categorical for names. A list such as "
        "#0000ff,#ffffff,#ff0000, or", .choices = maps, .needs = {NEEDS_COLOR_BY, NEEDS_COLORS}),
    [OPTION_COLOR_RANGE] = ROW("color-range", "LO,HI", BOX, color_range,
        "The values at the two ends of the colour map. Default: the range over all frames, "
        "without the few wildest values.",
        .low = 2, .high = 2, .needs = {NEEDS_COLOR_BY, NEEDS_COLORS, NEEDS_COLOR_BAR}),
    [OPTION_COLUMNS] = ROW("columns", "NAMES", TEXT, columns,
        "A table's columns in order, as in x,y,_,radius; or roles for its own names, as in "
        "x=east,y=north.", .caller_only = true, .needs = {NEEDS_PARTICLES}),
    [OPTION_SELECT] = ROW("select", "CONDITION", TEXT, select,
        "Keep the balls that match, as in chain=A,B or 'z<2'; also != <= > >=. Repeat it for more "
        "conditions. The condition all keeps a molecule's water.", .repeats = true,
        .needs = {NEEDS_INPUT}),
    [OPTION_GROUP_BY] = ROW("group-by", "NAME", TEXT, group_by,
        "Make a group of each value of an attribute, such as chain or type. Groups never merge."),
    [OPTION_WITH] = ROW("with", "FILE", FILES, with,
        "Add this file's balls to every frame, as a group named after it. Repeat it for more."),

    [OPTION_SURFACE] = ROW("surface", "NAME", CHOICE, surface,
        "The sum of the balls' kernels, the liquid that they sample, or their plain union. "
        "Over 100 bare points default to liquid, unless --radius or an option below is given, "
        "and all else to blobs. One of",
        .choices = surfaces, .section = "Field"),
    [OPTION_KERNEL] = ROW("kernel", "NAME", CHOICE, kernel,
        "The falloff. Generated 2D scenes default to inverse-square, molecules to gaussian and "
        "all else to sextic. One of", .choices = kernels,
        .needs = {NEEDS_KERNEL, NEEDS_BLOBS}),
    [OPTION_REACH] = ROW("reach", "RADII", BETWEEN, reach,
        "Where a ball's field ends; above 1. Default: 2.5.", .low = 1, .high = MB_MAX_NUMBER,
        .needs = {NEEDS_FIELD, NEEDS_BLOBS, NEEDS_REACH}),
    [OPTION_SHARPNESS] = ROW("sharpness", "A", BETWEEN, sharpness,
        "How steeply the gaussian kernel falls. Default: 1.5.", .high = MB_MAX_NUMBER,
        .needs = {NEEDS_FIELD, NEEDS_GAUSSIAN}),
    [OPTION_THRESHOLD] = ROW("threshold", "T", BETWEEN, threshold,
        "A point is inside where the field exceeds this. Default: 1.", .high = MB_MAX_NUMBER,
        .needs = {NEEDS_FIELD, NEEDS_SURFACE}),
    [OPTION_LIKE] = ROW("like", "TOOL", CHOICE, like,
        "Radius, weight and threshold mean what they mean in", .choices = likes),
    [OPTION_METHOD] = ROW("method", "NAME", CHOICE, method,
        "The fastest way within the accuracy, or every ball at every pixel:",
        .choices = methods, .initial = "auto", .needs = {NEEDS_PICTURE}),

    [OPTION_SIZE] = ROW("size", "WxH", SIZE, size,
        "Pixels, up to 16384 a side.", .initial = "1280x720", .section = "Picture",
        .needs = {NEEDS_SIZE}),
    [OPTION_STYLE] = ROW("style", "NAME", CHOICE, style,
        "The look:", .choices = styles, .initial = "glossy", .needs = {NEEDS_MATERIAL, NEEDS_LOOK}),
    [OPTION_IOR] = ROW("ior", "N", NUMBER, ior,
        "Glass's index of refraction.", .initial = "1.33", .low = 1, .high = MB_MAX_IOR,
        .needs = {NEEDS_MATERIAL, NEEDS_LOOK, NEEDS_GLASS}),
    [OPTION_TINT_DEPTH] = ROW("tint-depth", "LENGTH", BETWEEN, tint_depth,
        "White light takes glass's colour in this length. Default: half of the height in view.",
        .high = MB_MAX_NUMBER, .needs = {NEEDS_MATERIAL, NEEDS_LOOK, NEEDS_GLASS}),
    [OPTION_BACKGROUND] = ROW("background", "COLOUR|FILE", BACKGROUND, background,
        "#rrggbb, transparent, two colours for a gradient from top to bottom, or a PNG that is "
        "scaled to cover.", .needs = {NEEDS_PICTURE, NEEDS_LOOK, NEEDS_BACKGROUND}),
    [OPTION_ENVIRONMENT] = ROW("environment", "FILE", TEXT, environment,
        "An equirectangular .hdr or .png that is the only light. Default: a studio.",
        .needs = {NEEDS_LOOK, NEEDS_SKY}),
    [OPTION_FLOOR] = ROW("floor", NULL, SWITCH, floor,
        "In 3D, a plane under the shape that takes its shadow.",
        .needs = {NEEDS_CAMERA, NEEDS_LOOK, NEEDS_SKY}),
    [OPTION_LEGEND] = ROW("legend", NULL, SWITCH, legend,
        "Draw the colour bar of --color-by, or the colours of its names or of the groups.",
        .needs = {NEEDS_PICTURE, NEEDS_COLORS, NEEDS_LEGEND}),
    [OPTION_LINE_WIDTH] = ROW("line-width", "PIXELS", BETWEEN, line_width,
        "The width of the outline style's line.", .high = MB_MAX_LINE_WIDTH,
        .needs = {NEEDS_PICTURE, NEEDS_LOOK, NEEDS_OUTLINE}),
    [OPTION_NO_ANTIALIAS] = ROW("no-antialias", NULL, SWITCH, no_antialias,
        "Decide each pixel at its centre.", .needs = {NEEDS_PICTURE, NEEDS_LOOK}),
    [OPTION_NO_OCCLUSION] = ROW("no-occlusion", NULL, SWITCH, no_occlusion,
        "In 3D, leave out ambient occlusion. The key light still casts shadows.",
        .needs = {NEEDS_PICTURE, NEEDS_LOOK, NEEDS_LIGHTING}),

    [OPTION_VIEW] = ROW("view", "X0,Y0,X1,Y1", BOX, view,
        "The 2D window, y up. Default: all of the shape, undistorted.",
        .low = 4, .high = 4, .section = "View", .needs = {NEEDS_PICTURE, NEEDS_2D}),
    [OPTION_CAMERA] = ROW("camera", "X,Y,Z", LIST, camera,
        "Where the 3D camera stands. Default: to the front right and a little above.",
        .low = 3, .high = 3, .needs = {NEEDS_EYE}),
    [OPTION_LOOK_AT] = ROW("look-at", "X,Y,Z", LIST, look_at,
        "What it looks at. Default: the middle of the shape.", .low = 3, .high = 3,
        .needs = {NEEDS_EYE}),
    [OPTION_UP] = ROW("up", "AXIS|X,Y,Z", DIRECTION, up,
        "The upward direction, such as z; a .glb is turned to match. Default: y, or what the "
        "file's kind says.", .low = 3, .high = 3, .needs = {NEEDS_UP}),
    [OPTION_FOV] = ROW("fov", "DEGREES", BETWEEN, fov,
        "Its vertical angle.", .initial = "40", .high = 180, .needs = {NEEDS_CAMERA}),
    [OPTION_ORTHO] = ROW("ortho", NULL, SWITCH, ortho,
        "A parallel camera, which shows as much at its target as the usual one.",
        .needs = {NEEDS_CAMERA}),
    [OPTION_SLICE] = ROW("slice", "A,B[,C]", AXES, slice,
        "Show these axes (x, y, z, or numbers from 1) and cut the others.", .needs = {NEEDS_CUT}),
    [OPTION_THROUGH] = ROW("through", "V,...", LIST, through,
        "Where to cut the other axes, in their order. Default: the middle of the data.",
        .low = 1, .high = MB_MAX_DIMS, .needs = {NEEDS_CUT}),

    [OPTION_FRAMES] = ROW("frames", "N", INTEGER, frames,
        "How many frames to write or time. Default for a video or a numbered name: all of an "
        "animation, or else five seconds.", .low = 1, .high = LAST_FRAME, .section = "Motion",
        .needs = {NEEDS_SERIES}),
    [OPTION_START] = ROW("start", "K", INTEGER, start,
        "The first frame; frame 0 is the input as read.", .initial = "0", .high = LAST_FRAME,
        .needs = {NEEDS_CHANGE}),
    [OPTION_FPS] = ROW("fps", "F", NUMBER, fps,
        "Frames a second. A frame is one step of motion. Default: 60, or 50 for a GIF.",
        .low = 1e-6, .high = 1e6, .needs = {NEEDS_CLOCK}),
    [OPTION_MOTION] = ROW("motion", "NAME", CHOICE, motion,
        "Balls pass through each other, or each holds a square or a cube of side 2 x radius:",
        .choices = motions, .initial = "bounce", .needs = {NEEDS_STEPS}),
    [OPTION_BOUNDS] = ROW("bounds", "LO...,HI...", CORNERS, bounds,
        "The walls. Default: the generated scene's box, or a box around the file's balls.",
        .low = 2, .high = 2 * MB_MAX_DIMS, .needs = {NEEDS_WALLS}),
    [OPTION_GRAVITY] = ROW("gravity", "X,Y[,Z]", LIST, gravity,
        "Acceleration, in units a second squared.", .low = 2, .high = 3,
        .needs = {NEEDS_STEPS, NEEDS_WALLS}),
    [OPTION_BOUNCE] = ROW("bounce", "E", NUMBER, bounce,
        "The share of its speed that a ball keeps at a wall.", .initial = "1", .high = 1,
        .needs = {NEEDS_STEPS, NEEDS_LATER_FRAME, NEEDS_BOUNCE}),
    [OPTION_VISCOSITY] = ROW("viscosity", "V", NUMBER, viscosity,
        "How thick the liquid is: from 0 for water to 1 for honey.", .initial = "0", .high = 1,
        .needs = {NEEDS_LIQUID, NEEDS_STEPS, NEEDS_LATER_FRAME}),
    [OPTION_COHESION] = ROW("cohesion", "C", NUMBER, cohesion,
        "How it draws into drops: from 0 for water to 1 for mercury.", .initial = "0", .high = 1,
        .needs = {NEEDS_LIQUID, NEEDS_STEPS, NEEDS_LATER_FRAME}),
    [OPTION_JET] = ROW("jet", "AT...,R,V...", LIST, jet,
        "Drive the liquid within R of a point at a velocity, as in 0,0,1,0,9. Further numbers "
        "make further jets.", .low = 5, .high = 2 * MB_MAX_DIMS,
        .needs = {NEEDS_LIQUID, NEEDS_STEPS, NEEDS_LATER_FRAME}),
    [OPTION_LOOP] = ROW("loop", NULL, SWITCH, loop,
        "Repeat the keys' time, or move generated balls on closed paths, so that the last frame "
        "leads into the first.",
        .needs = {NEEDS_LATER_FRAME}),
    [OPTION_TURNTABLE] = ROW("turntable", NULL, SWITCH, turntable,
        "Circle the camera once around the up axis.", .needs = {NEEDS_CAMERA, NEEDS_LATER_FRAME}),
    [OPTION_PERIOD] = ROW("period", "N", INTEGER, period,
        "The frames in one loop or turn, for rendering it in parts. Default: all of an "
        "animation, else --frames, else five seconds.", .low = 1, .high = LAST_FRAME,
        .needs = {NEEDS_CYCLE, NEEDS_LATER_FRAME, NEEDS_FREE_PERIOD}),

    [OPTION_CELL] = ROW("cell", "SIZE", BETWEEN, cell,
        "The grid step. Default: from the radii.", .high = MB_MAX_NUMBER, .section = "Mesh",
        .needs = {NEEDS_MESH}),
    [OPTION_CROP] = ROW("crop", "LO...,HI...", BOX, crop,
        "Cut a mesh or a 3D picture to this box, and close it with flat caps.", .low = 6, .high = 6,
        .needs = {NEEDS_SOLID}),
    [OPTION_MIN_VOLUME] = ROW("min-volume", "V", NUMBER, min_volume,
        "Drop droplets and bubbles smaller than this.", .high = 1e300, .needs = {NEEDS_MESH}),
    [OPTION_TRIANGLES] = ROW("triangles", "N", INTEGER, triangles,
        "Simplify to at most N triangles, keeping them where the surface bends.", .low = 4,
        .high = 1e15, .needs = {NEEDS_MESH}),
    [OPTION_ATTRIBUTES] = ROW("attributes", "A,B", TEXT, attributes,
        "Carry these to the vertices of a .ply, .glb or .vtu, such as velocity,density.",
        .needs = {NEEDS_MESH}),

    [OPTION_CURSOR_RADIUS] = ROW("cursor-radius", "R", NUMBER, cursor_radius,
        "The radius of the ball that follows the cursor.", .high = MB_MAX_NUMBER,
        .section = "Viewer", .needs = {NEEDS_WINDOW}),
    [OPTION_SPAWN_SIZE] = ROW("spawn-size", "LO,HI", CORNERS, spawn_size,
        "The radii of spawned balls, as shares of the cursor ball's. Default: the scene's sizes.",
        .low = 2, .high = 2, .needs = {NEEDS_WINDOW, NEEDS_STEPS, NEEDS_GENERATOR}),
    [OPTION_SPAWN_SPEED] = ROW("spawn-speed", "V", NUMBER, spawn_speed,
        "Their top speed along each axis, in units a second.", .high = MB_MAX_NUMBER,
        .needs = {NEEDS_WINDOW, NEEDS_STEPS, NEEDS_GENERATOR}),
};
/* clang-format on */

option_id mb_option_named(const char *name) {
    option_id option = name ? 0 : OPTION_COUNT;
    while (option < OPTION_COUNT && strcmp(name, mb_option_table[option].name) != 0) option++;
    return option;
}

mb_option_info mb_option_at(size_t index) {
    if (index >= OPTION_COUNT) return (mb_option_info){0};
    const option_row *row = &mb_option_table[index];
    const char *const *choices = row->choices;
    if (choices && !*choices[0]) choices++;
    return (mb_option_info){row->name,    row->argument, row->help,
                            row->initial, choices,       row->section};
}

const char *mb_option_choice(const char *option, int value) {
    const option_id known = mb_option_named(option);
    const char *const *choices = known < OPTION_COUNT ? mb_option_table[known].choices : NULL;
    for (int i = 0; choices && choices[i]; i++)
        if (i == value && *choices[i]) return choices[i];
    return NULL;
}
