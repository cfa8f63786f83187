/* libmetaballs: draws, outlines and meshes metaballs with Vulkan compute shaders.
 *
 * The field is F(p) = sum of weight * f(u) / f(1), where u = distance / radius. A point is inside
 * where F exceeds the threshold, so a lone ball of weight 1 shows at exactly its radius.
 *
 * Errors: a function that can fail returns an mb_status and, unless `error` is NULL, fills it with
 * one line that names the cause. A failed call leaves its objects usable, except after
 * MB_ERROR_DEVICE_LOST, when they can only be destroyed. Any call that uses the device can return
 * MB_ERROR_MEMORY, MB_ERROR_DEVICE_MEMORY, MB_ERROR_DEVICE_LOST or MB_ERROR_VULKAN; a NULL pointer
 * or a number that is not finite gives MB_ERROR_ARGUMENT. Each function lists its other errors.
 *
 * Ownership: the library copies what it is given and keeps no pointer to it. What a function
 * creates is the caller's to destroy; destroying NULL does nothing.
 *
 * Descriptors: a struct that ends in `reserved` gains members there in later versions, and keeps
 * its size. So start each from zeros, a designated initialiser or its _default function; a new
 * member's zero keeps things as they were. If `reserved` is not zero, the call gives
 * MB_ERROR_ARGUMENT.
 *
 * Threads: a context and its scenes belong to one thread at a time. Contexts are independent of
 * each other, and functions that take neither are safe on any thread. A call may start threads of
 * its own, which end before it returns. The library has no global state, never prints and never
 * exits. */
#ifndef METABALLS_METABALLS_H
#define METABALLS_METABALLS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(MB_PRIVATE_COPY) /* of a function, in another of the libraries */
#define MB_API
#elif defined(_WIN32) && defined(MB_BUILDING_SHARED)
#define MB_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define MB_API __attribute__((visibility("default")))
#else
#define MB_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

enum {
    MB_MAX_BALLS = 1 << 24,
    MB_MAX_SIDE = 16384, /* pixels */
    MB_MAX_LINE_WIDTH = 1000,
    MB_MAX_IOR = 4,
    MB_MAX_IMAGE_PIXELS = 1 << 25, /* of a backdrop or an environment, such as 8192 x 4096 */
    MB_MAX_DIMS = 16,
    MB_MAX_GROUPS = 16,
    MB_MAX_FORCES = 16,
    MB_MAX_OBSTACLES = 4096, /* fixed balls in a liquid */
    MB_MAX_TABLE = 1024,     /* samples of MB_KERNEL_TABLE */
    MB_MAX_STARTED = 3,      /* pictures of a scene that are yet to be collected */
    MB_MAX_PASSES = 16
};

/* The version of these headers. */
#define MB_VERSION_MAJOR 0
#define MB_VERSION_MINOR 2
#define MB_VERSION_PATCH 0
#define MB_MAKE_VERSION(major, minor, patch) ((major)*1000000 + (minor)*1000 + (patch))
#define MB_VERSION_NUMBER MB_MAKE_VERSION(MB_VERSION_MAJOR, MB_VERSION_MINOR, MB_VERSION_PATCH)

/* The version of the library that is running: as MB_VERSION_NUMBER, and as static text such as
 * "0.2.0". */
MB_API int mb_version_number(void);
MB_API const char *mb_version(void);

/* ---- Errors ---- */

typedef enum mb_status {
    MB_OK,
    MB_ERROR_ARGUMENT,
    MB_ERROR_LIMIT,       /* past a limit of the library or of the device */
    MB_ERROR_NO_DEVICE,   /* no Vulkan driver, or no device of that name */
    MB_ERROR_UNSUPPORTED, /* the device or an image format lacks something */
    MB_ERROR_MEMORY,
    MB_ERROR_DEVICE_MEMORY,
    MB_ERROR_DEVICE_LOST,
    MB_ERROR_VULKAN,
    MB_ERROR_FILE,     /* a file could not be read or written */
    MB_ERROR_FORMAT,   /* a file's content is wrong or ambiguous */
    MB_ERROR_CANCELLED /* a progress callback returned false */
} mb_status;

typedef struct mb_error {
    mb_status status;
    char message[1024];
} mb_error;

/* ---- Devices ---- */

typedef struct mb_context mb_context;

typedef enum mb_device_type {
    MB_DEVICE_DISCRETE,
    MB_DEVICE_INTEGRATED,
    MB_DEVICE_OTHER,
    MB_DEVICE_SOFTWARE
} mb_device_type;

typedef struct mb_device_info {
    char name[256];
    mb_device_type type;
    uint32_t vulkan_major, vulkan_minor;
    uint64_t memory_bytes;
} mb_device_info;

typedef struct mb_context_desc {
    /* An index into mb_list_devices, or part of a name in any letter case. NULL takes a discrete
     * GPU, else an integrated one, else a software driver. */
    const char *device;
    uint64_t reserved[8];
} mb_context_desc;

/* Describes up to `capacity` devices, and sets `count` to how many it described.
 * Errors: MB_ERROR_NO_DEVICE. */
MB_API mb_status mb_list_devices(mb_device_info *devices, size_t capacity, size_t *count,
                                 mb_error *error);

/* Opens a device; `desc` may be NULL. Errors: MB_ERROR_NO_DEVICE, MB_ERROR_UNSUPPORTED. */
MB_API mb_status mb_context_create(const mb_context_desc *desc, mb_context **context,
                                   mb_error *error);

/* Destroy the context's scenes first. */
MB_API void mb_context_destroy(mb_context *context);

MB_API mb_device_info mb_context_device(const mb_context *context);

/* The most device memory that the context and its scenes have held at once, in bytes. */
MB_API uint64_t mb_context_peak_memory(const mb_context *context);

/* ---- Balls and their field ---- */

/* sRGB, with straight alpha. */
typedef struct mb_color {
    uint8_t red, green, blue, alpha;
} mb_color;

typedef struct mb_ball {
    double position[3]; /* leave z at 0 in 2D */
    float radius;       /* 0 adds nothing; negative is an error */
    float weight;       /* normally 1; negative carves */
    float velocity[3];  /* units a second */
    mb_color color;     /* alpha 0 selects MB_DEFAULT_COLOR; any other alpha means opaque */
    float offset;       /* the centre's distance from this space, in a cut of more dimensions */
} mb_ball;

/* An initialiser for an mb_color. */
#define MB_DEFAULT_COLOR                                                                           \
    { 0x2f, 0x9b, 0xf4, 0xff }

/* Below, q = u / reach, and f is 0 from q = 1 on. */
typedef enum mb_kernel {
    MB_KERNEL_INVERSE_SQUARE, /* 1 / u^2, with no reach */
    MB_KERNEL_SEXTIC,         /* (1 - q^2)^3 */
    MB_KERNEL_QUARTIC,        /* (1 - q^2)^2 */
    MB_KERNEL_WYVILL,         /* 1 - 22/9 q^2 + 17/9 q^4 - 4/9 q^6 */
    MB_KERNEL_SPLINE,         /* the cubic spline of SPH */
    MB_KERNEL_GAUSSIAN,       /* exp(-sharpness u^2) - exp(-sharpness reach^2) */
    MB_KERNEL_SPRITE,         /* blurred sprites cut at alpha 0.6; the reach is always 1.5 */
    MB_KERNEL_TABLE,          /* mb_field.table */
    MB_KERNEL_COUNT
} mb_kernel;

/* Whose meaning radius, weight and threshold have. Another tool's also fixes the kernel. */
typedef enum mb_like {
    MB_LIKE_NONE,
    MB_LIKE_BLENDER,    /* sum of weight (1 - d^2/r^2)^3, with weights held to 10 */
    MB_LIKE_POVRAY,     /* sum of weight (1 - d^2/r^2)^2 */
    MB_LIKE_SPLASHSURF, /* splines ending at reach * r, each divided by its ball's density */
    MB_LIKE_COUNT
} mb_like;

/* What the balls stand for. All but the first fix the kernel and the reach, and take no `like`. */
typedef enum mb_surface {
    MB_SURFACE_BLOBS,   /* the sum of their kernels */
    MB_SURFACE_LIQUID,  /* particles, each with a cube of liquid whose side is twice its radius */
    MB_SURFACE_SPHERES, /* their union, to a thousandth of a radius */
    MB_SURFACE_COUNT
} mb_surface;

typedef struct mb_field {
    mb_kernel kernel;
    mb_like like;
    double threshold; /* positive */
    double reach;     /* in radii; above 1 */
    double sharpness; /* positive */
    /* f at even steps from u = 0 to the reach: never rising, falling at u = 1, ending in 0. */
    const float *table;
    size_t table_count;
    mb_surface surface;
    /* A liquid's particles lie in a plane and hold squares if `dims` is 2; 0 means 3. A
     * `spacing` of 0 means twice the commonest radius. Shapes, negative balls and those with a
     * radius above the spacing are no particles, and stay blobs. */
    int dims;
    double spacing;
    uint64_t reserved[6];
} mb_field;

/* Sextic, threshold 1, reach 2.5, sharpness 1.5. */
MB_API mb_field mb_field_default(void);

/* The field with that tool's kernel, threshold and reach. */
MB_API mb_field mb_field_like(mb_like like);

/* Checks a field without a device. Errors: MB_ERROR_ARGUMENT, MB_ERROR_LIMIT. */
MB_API mb_status mb_field_check(const mb_field *field, mb_error *error);

/* The radius at which this ball shows when it is alone; 0 if it does not, or the field is bad. */
MB_API double mb_field_visible_radius(const mb_field *field, double radius, double weight);

/* Finds the box around all of some points but their strays, and returns the number of those. Strays
 * lie over twice the box's width outside it, or 100 times among fewer than 16 points. They are at
 * most a hundredth of the points, or up to ten that are at most a third. The width counts as at
 * least `least_width`, for which a ball's diameter serves. Each point is `dims` finite numbers,
 * `stride` bytes after the last; `low` and `high` get `dims` each. */
MB_API size_t mb_find_bulk(const double *positions, size_t stride, size_t count, int dims,
                           double least_width, double *low, double *high);

/* ---- Scenes: balls on the device ---- */

typedef struct mb_scene mb_scene;

typedef struct mb_box {
    double low[3], high[3];
} mb_box;

/* Makes a scene of `count` balls, which may be 0, under mb_field_default().
 * Errors: MB_ERROR_ARGUMENT names the first bad ball; MB_ERROR_LIMIT. */
MB_API mb_status mb_scene_create(mb_context *context, const mb_ball *balls, size_t count,
                                 mb_scene **scene, mb_error *error);

/* Command buffers that were recorded from the scene must have finished. One that has started
 * pictures waits for the queue, and drops those that are left. */
MB_API void mb_scene_destroy(mb_scene *scene);

/* A new reach for balls that have shapes waits for the queue. Errors: as mb_field_check. */
MB_API mb_status mb_scene_set_field(mb_scene *scene, const mb_field *field, mb_error *error);

MB_API size_t mb_scene_count(const mb_scene *scene);

/* Makes room for `capacity` balls in all, and keeps those that are there. Growing waits for the
 * device's queue. Errors: MB_ERROR_LIMIT. */
MB_API mb_status mb_scene_reserve(mb_scene *scene, size_t capacity, mb_error *error);

/* Replaces every ball, and grows the capacity as needed. Growing waits for the device's queue, as
 * do more than 1024 balls. Errors: as mb_scene_create. */
MB_API mb_status mb_scene_set_balls(mb_scene *scene, const mb_ball *balls, size_t count,
                                    mb_error *error);

/* Changes the balls from index `first` on, and adds those that go past the end. Up to 1024 balls in
 * up to 32 writes and removals travel with the next frame's commands; beyond that a call waits.
 * Errors: MB_ERROR_ARGUMENT if `first` is past the count; MB_ERROR_LIMIT past the capacity. */
MB_API mb_status mb_scene_write_balls(mb_scene *scene, size_t first, const mb_ball *balls,
                                      size_t count, mb_error *error);

/* What makes a ball a capsule, a rounded box or an ellipsoid. With R as the rotation,
 *
 *     local = (transpose(R) * (p - position)) / scale        u = |max(|local| - box, 0)| / radius
 *
 * All zeros give a plain ball. Shapes need a kernel with a reach, and an offset of 0. */
typedef struct mb_shape {
    float box[3];      /* the core's half sizes */
    float scale[3];    /* positive; all zeros mean ones */
    float rotation[4]; /* a quaternion w, x, y, z, of any length; all zeros mean none */
} mb_shape;

/* The greatest dot product of `direction` with a point of the surface that these balls make in 3D,
 * for framing it closely. It is never short, and mostly within a hundredth of its length.
 * Where nothing shows it is that of the balls' radii, and -INFINITY for no balls. `shapes` and
 * `groups` are as in mb_ball_arrays, and may be NULL. It needs no device. Errors: as
 * mb_field_check. */
MB_API mb_status mb_surface_support(const mb_field *field, const mb_ball *balls,
                                    const mb_shape *shapes, const uint8_t *groups, size_t count,
                                    const double direction[3], double *support, mb_error *error);

typedef enum mb_number { MB_FLOAT32, MB_FLOAT64 } mb_number;

/* Numbers in the caller's memory. An item's own, such as x, y and z, stand side by side. */
typedef struct mb_array {
    const void *first; /* NULL gives every item the default */
    size_t stride;     /* bytes from one item to the next; 0 gives them all the first's numbers */
    mb_number type;
} mb_array;

/* Balls where they already lie: in the caller's own structs, or in an array for each property. The
 * properties are those of mb_ball. */
typedef struct mb_ball_arrays {
    size_t count;
    int dims; /* numbers in a position or a velocity, up to 3; 0 means 3 */
    mb_array positions;
    mb_array radii, weights;      /* default 1 */
    mb_array velocities, offsets; /* default 0 */
    const mb_color *colors;       /* default MB_DEFAULT_COLOR */
    size_t color_stride;
    const mb_shape *shapes; /* default: plain balls */
    size_t shape_stride;
    /* Below MB_MAX_GROUPS; default 0. Each group has its own F, so groups never merge, and a point
     * belongs to the one whose F is greatest. */
    const uint8_t *groups;
    size_t group_stride;
    /* Default false. No motion moves a fixed ball, and a liquid flows around it. One that is
     * written over another fixed ball goes from that pose to its own during the next step. */
    const bool *fixed;
    size_t fixed_stride;
    uint64_t reserved[18];
} mb_ball_arrays;

/* As mb_scene_set_balls and mb_scene_write_balls. */
MB_API mb_status mb_scene_set_arrays(mb_scene *scene, const mb_ball_arrays *balls, mb_error *error);
MB_API mb_status mb_scene_write_arrays(mb_scene *scene, size_t first, const mb_ball_arrays *balls,
                                       mb_error *error);

/* Changes the colours of the first `count` balls and nothing else, so they move on as they would
 * have. One with alpha 0 leaves its ball alone. It waits for the device's queue.
 * Errors: MB_ERROR_ARGUMENT past the scene's count. */
MB_API mb_status mb_scene_paint(mb_scene *scene, const mb_color *colors, size_t count,
                                mb_error *error);

/* Removes `count` balls from index `first` on. The last balls move into the gap.
 * Errors: MB_ERROR_ARGUMENT for a range past the count. */
MB_API mb_status mb_scene_remove_balls(mb_scene *scene, size_t first, size_t count,
                                       mb_error *error);

/* Reads balls back as they now stand, each within a ten-thousandth of its radius.
 * Errors: MB_ERROR_ARGUMENT for a range past the count. */
MB_API mb_status mb_scene_read_balls(mb_scene *scene, size_t first, mb_ball *balls, size_t count,
                                     mb_error *error);

/* As mb_scene_read_balls, with the balls' shapes and groups. Any of the three may be NULL. */
MB_API mb_status mb_scene_read_elements(mb_scene *scene, size_t first, size_t count, mb_ball *balls,
                                        mb_shape *shapes, uint8_t *groups, mb_error *error);

typedef enum mb_motion_kind { MB_MOTION_BOUNCE, MB_MOTION_LIQUID } mb_motion_kind;

#define MB_MIN_DENSITY 0.01
#define MB_MAX_DENSITY 100.0
#define MB_MAX_EXPANSION 2.0

/* What a group of a liquid is made of. */
typedef struct mb_matter {
    double density; /* 0 means 1 */
    /* From 0. Above it, the balls float in a bath that slows them, and the floor warms them and the
     * top cools them. A warm one loses this share of its weight, so above 1 it rises. */
    double expansion;
} mb_matter;

/* Acts on a liquid fully within half its radius, and fades out towards the radius. */
typedef struct mb_force {
    double centre[3], radius;
    double pull;        /* an acceleration towards the centre; negative pushes away */
    double velocity[3]; /* of a current */
    double grip;        /* how fast balls take on that velocity, in 1 / seconds */
} mb_force;

/* Bouncing: one step adds gravity * seconds to each velocity, then velocity * seconds to each
 * centre. A centre that crosses a wall is mirrored back, and its speed across the wall is scaled by
 * `bounce`. An axis whose two bounds are equal holds every centre at that value.
 *
 * As a liquid: the balls that are not fixed share one radius, within a tenth, and each holds a cube
 * of side 2 * radius, or a square if one axis is held. Their centres stay a radius from the walls
 * and from fixed balls. A step is divided into as many inner steps as the liquid needs. */
typedef struct mb_motion {
    double seconds;
    mb_box bounds;
    double gravity[3];
    double bounce; /* 0 to 1 */
    mb_motion_kind kind;
    /* The rest is for a liquid. One that needs more inner steps than this moves in slow motion.
     * 0 allows 65,536 for each second, but from 1,024 to 16,384. */
    uint32_t max_inner_steps;
    double viscosity, cohesion; /* 0 to 1: from water to honey, and to mercury */
    /* Optional: the speed of the fastest ball or obstacle that the host sets going. A liquid that
     * is hit faster than it expects is squeezed for a moment. */
    double expected_speed;
    const mb_matter *matters; /* optional: one for each of MB_MAX_GROUPS groups */
    const mb_force *forces;
    size_t force_count; /* up to MB_MAX_FORCES */
    uint64_t reserved[25];
} mb_motion;

/* Takes `steps` steps on the device. However they are split among calls, the result is the same.
 * Errors: MB_ERROR_ARGUMENT for negative seconds, reversed bounds or a number outside its range,
 * and for a liquid whose radii differ or that its bounds cannot hold; MB_ERROR_LIMIT past
 * MB_MAX_FORCES or MB_MAX_OBSTACLES. */
MB_API mb_status mb_scene_step(mb_scene *scene, const mb_motion *motion, uint64_t steps,
                               mb_error *error);

/* A box around all of the shape as it now stands, for a view or a camera. With `dims` 2 it is
 * around the cut at z = `plane`. Where nothing shows, it is around the balls or the origin. */
MB_API mb_status mb_scene_extent(mb_scene *scene, int dims, double plane, mb_box *extent,
                                 mb_error *error);

/* ---- Pictures ---- */

typedef enum mb_style {
    MB_STYLE_GLOSSY,
    MB_STYLE_FLAT,
    MB_STYLE_MASK, /* white on black, or on nothing where the background is transparent */
    MB_STYLE_OUTLINE,
    MB_STYLE_GLOW,
    MB_STYLE_SOFT,  /* opacity 1 - 0.4^F inside */
    MB_STYLE_FIELD, /* a heat map with the threshold marked */
    MB_STYLE_MATTE, /* lit, with no highlight */
    MB_STYLE_METAL, /* a mirror, tinted by the colour */
    MB_STYLE_GLASS, /* refracts, reflects, and absorbs with depth by the colour */
    MB_STYLE_COUNT
} mb_style;

#define MB_WATER_IOR 1.33

/* What shows behind the shape. */
typedef enum mb_backdrop {
    MB_BACKDROP_COLOR,       /* mb_picture.background */
    MB_BACKDROP_GRADIENT,    /* from that at the top to `background_bottom`, evenly in sRGB */
    MB_BACKDROP_IMAGE,       /* that of mb_scene_set_backdrop, scaled to cover the picture */
    MB_BACKDROP_ENVIRONMENT, /* in 3D, that of mb_scene_set_environment, or else the studio */
    MB_BACKDROP_TARGET       /* in mb_record alone, what the target holds: see mb_target */
} mb_backdrop;

/* A plane across the camera's up axis. It looks like the backdrop, but takes the shape's shadow. */
typedef struct mb_floor {
    bool shown;
    double height; /* along the up axis, from the origin */
    mb_box stage;  /* around the shape in any frame; only what is in it casts a shadow */
} mb_floor;

typedef enum mb_method {
    MB_METHOD_AUTO,  /* the fastest way within the accuracy */
    MB_METHOD_DIRECT /* every ball at every pixel */
} mb_method;

/* The rectangle that a 2D picture shows, y up. */
typedef struct mb_view {
    double left, bottom, right, top;
} mb_view;

/* A right-handed pinhole camera. */
typedef struct mb_camera {
    double position[3], look_at[3];
    double up[3]; /* all zero means y up, or -z up when the camera looks along y */
    double fov;   /* vertical, in degrees */
} mb_camera;

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): members keep their released order
typedef struct mb_picture {
    uint32_t width, height;
    int dims; /* 2 shows `view` on the plane z = `plane`; 3 traces rays from `camera` */
    mb_view view;
    double plane;
    mb_camera camera;
    mb_style style;
    mb_method method;
    mb_color background;
    bool antialias;
    bool occlusion;   /* ambient occlusion, in 3D */
    float line_width; /* of MB_STYLE_OUTLINE, in pixels; at most MB_MAX_LINE_WIDTH */
    /* Optional. While a call waits for the picture, it is told the share that is done, about twice
     * a second or more often, and returns false to cancel. */
    bool (*progress)(void *user, double fraction);
    void *user;
    /* Optional: MB_MAX_GROUPS styles, which the groups take in place of `style`. */
    const mb_style *group_styles;
    mb_backdrop backdrop;
    mb_color background_bottom;
    float ior;    /* of glass, from 1 to MB_MAX_IOR; 0 means MB_WATER_IOR */
    bool ortho;   /* in 3D: parallel rays, which show as much at `look_at` as the pinhole would */
    bool cropped; /* in 3D: only what is in `crop` shows, closed by flat caps */
    /* White light takes glass's colour in this length. 0 means half of the height that the camera
     * shows at its target, and in 2D about twice a typical radius. */
    double tint_depth;
    mb_floor floor; /* in 3D */
    mb_box crop;
    uint64_t reserved[29];
} mb_picture;

/* A glossy, antialiased 2D picture on a dark background, which shows y from -2 to 2. */
MB_API mb_picture mb_picture_default(uint32_t width, uint32_t height);

/* Checks a picture without a device. Errors: MB_ERROR_ARGUMENT; MB_ERROR_LIMIT past MB_MAX_SIDE;
 * MB_ERROR_UNSUPPORTED for a style that has no meaning in 3D. */
MB_API mb_status mb_picture_check(const mb_picture *picture, mb_error *error);

/* Sets the view, undistorted, or the camera to show all of `extent` with a margin. The camera
 * keeps its `up` and `fov`, and stands to the front right and a little above. In 3D it also puts
 * the floor under `extent`, without showing it. */
MB_API void mb_picture_frame(mb_picture *picture, const mb_box *extent);

/* Turns the camera about its target and its up axis, anticlockwise when seen from above. */
MB_API mb_camera mb_camera_turn(mb_camera camera, double turns);

/* Gives the scene the image of MB_BACKDROP_IMAGE, top row first. NULL removes it. It waits for the
 * device's queue. Errors: MB_ERROR_LIMIT past MB_MAX_IMAGE_PIXELS. */
MB_API mb_status mb_scene_set_backdrop(mb_scene *scene, const mb_color *pixels, uint32_t width,
                                       uint32_t height, mb_error *error);

/* Makes an equirectangular image the only light of 3D pictures, and what 2D ones mirror: linear
 * red, green and blue for each pixel. Its top row is up. With y up, its middle column is -z, and +x
 * lies a quarter of the width to the right. NULL brings back the studio. It waits for the device's
 * queue. Errors: as mb_scene_set_backdrop; MB_ERROR_ARGUMENT for negative light. */
MB_API mb_status mb_scene_set_environment(mb_scene *scene, const float *light, uint32_t width,
                                          uint32_t height, mb_error *error);

/* Renders width * height pixels, top row first, and waits for them. One device gives the same
 * bytes every time. Errors: as mb_picture_check; MB_ERROR_CANCELLED. */
MB_API mb_status mb_render(mb_scene *scene, const mb_picture *picture, mb_color *pixels,
                           mb_error *error);

/* Renders `row_count` rows from `first_row` on, for a picture too large to hold at once.
 * Errors: as mb_render; MB_ERROR_ARGUMENT for rows past the height. */
MB_API mb_status mb_render_rows(mb_scene *scene, const mb_picture *picture, uint32_t first_row,
                                uint32_t row_count, mb_color *pixels, mb_error *error);

/* As mb_render_rows, but gives a number at each pixel centre: F in 2D, and in 3D the distance from
 * the camera to the first surface, or infinity. */
MB_API mb_status mb_render_values(mb_scene *scene, const mb_picture *picture, uint32_t first_row,
                                  uint32_t row_count, float *values, mb_error *error);

/* Starts one step of `motion`, unless that is NULL, and then the picture, and does not wait for the
 * device. The scene may be changed, stepped, drawn or started again at once: the picture shows it
 * as it was. All of it is one submission, so keep to what the device draws in under a second.
 * `progress` is not called. Errors: as mb_scene_step and mb_picture_check; MB_ERROR_LIMIT past
 * MB_MAX_STARTED. After an error, no step has been taken and no picture started. */
MB_API mb_status mb_render_start(mb_scene *scene, const mb_motion *motion,
                                 const mb_picture *picture, mb_error *error);

typedef struct mb_pending {
    size_t count;           /* of pictures that are started and not collected */
    bool is_ready;          /* there is one, and mb_render_collect would not wait for it */
    uint32_t width, height; /* of the oldest */
} mb_pending;

/* It never waits. */
MB_API mb_pending mb_render_pending(const mb_scene *scene);

/* Copies the oldest started picture to the top left of the caller's `width` * `height` pixels, and
 * waits for it only if it is not ready. `pixels` is that corner, or NULL to drop the picture.
 * `row_stride` is the bytes from a row to the one below: negative where the bottom row comes first,
 * and 0 for `width` pixels. Errors: MB_ERROR_ARGUMENT if none is started or it does not fit. After
 * an error the picture is still to be collected, except after MB_ERROR_LIMIT: it was then copied,
 * but some of its rays met too many balls to finish, and their pixels are wrong. */
MB_API mb_status mb_render_collect(mb_scene *scene, mb_color *pixels, uint32_t width,
                                   uint32_t height, ptrdiff_t row_stride, mb_error *error);

typedef struct mb_timing {
    double frame_ms;  /* wall time, from recording to the fence */
    double record_ms; /* the part spent recording */
    size_t pass_count;
    struct {
        const char *name; /* static */
        double ms;
    } passes[MB_MAX_PASSES];
} mb_timing;

/* Takes one step, unless `motion` is NULL, draws the picture on the device and times that. The
 * first frame also builds pipelines. Errors: as mb_scene_step and mb_render. */
MB_API mb_status mb_time_frame(mb_scene *scene, const mb_motion *motion, const mb_picture *picture,
                               mb_timing *timing, mb_error *error);

#ifdef __cplusplus
}
#endif

#endif
