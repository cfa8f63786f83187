/* libmetaballs_files: reads particle, point cloud, molecule and scene files, and writes pictures
 * and balls. It uses no device and does not need libmetaballs.
 *
 * Errors and ownership are as in metaballs.h. Any call that returns a status can return
 * MB_ERROR_MEMORY, and any that touches a file MB_ERROR_FILE. Each object belongs to one thread at
 * a time. Nothing here depends on the locale. */
#ifndef METABALLS_FILES_H
#define METABALLS_FILES_H

#include <metaballs/metaballs.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    MB_MAX_LINE = 1 << 20, /* bytes in a line of a text file */
    MB_MAX_COLUMNS = 4096,
    MB_MAX_KEYS = 1 << 24, /* of mb_key */
    MB_MAX_NESTING = 8,    /* of a scene file's arrays and objects */
    MB_NUMBER_SIZE = 48,   /* the room needed to format a number */
    MB_NAME_SIZE = 80      /* longer names are cut short */
};

/* ---- Points ---- */

/* What a file holds for each point under one name: a number, a vector, or a name such as a chain's.
 */
typedef struct mb_attribute {
    char name[MB_NAME_SIZE];
    size_t components;
    double *values;   /* `components` a point; NAN where the file has no finite number */
    double low, high; /* of the numbers, or of a vector's lengths; NAN if there are none */
    /* NULL for numbers. Otherwise each value is a place in this list, which has the names in the
     * order of their first use in the frame. */
    const char **names;
    size_t name_count;
} mb_attribute;

/* What a key may give. A colour is its three channels, out of 255. A rotation is one number, in
 * degrees about z, or a quaternion. */
typedef enum mb_property {
    MB_PROPERTY_POSITION,
    MB_PROPERTY_RADIUS,
    MB_PROPERTY_WEIGHT,
    MB_PROPERTY_COLOR,
    MB_PROPERTY_BOX,
    MB_PROPERTY_SCALE,
    MB_PROPERTY_ROTATION,
    MB_PROPERTY_TO, /* a capsule's end; the point then has keys for its start, the position, too */
    MB_PROPERTY_COUNT,
    MB_PROPERTY_NONE = MB_PROPERTY_COUNT /* the key only makes the animation last */
} mb_property;

typedef enum mb_ease { MB_EASE_SMOOTH, MB_EASE_LINEAR, MB_EASE_SPLINE, MB_EASE_COUNT } mb_ease;

/* One property of one point at one time. */
typedef struct mb_key {
    size_t point;
    mb_property property;
    mb_ease ease;       /* of the way to it */
    double time;        /* in seconds */
    size_t value_count; /* the same in all of a point's keys for one property */
    double values[MB_MAX_DIMS];
} mb_key;

/* What an attribute takes of the velocity. */
typedef enum mb_velocity_part {
    MB_VELOCITY_NONE,
    MB_VELOCITY_X,
    MB_VELOCITY_Y,
    MB_VELOCITY_Z,
    MB_VELOCITY_LENGTH
} mb_velocity_part;

/* Every array but `positions` is NULL where the file has no such thing. Where only some balls of a
 * scene file give a value, the others have NAN as radius or weight, and alpha 0 in their colour.
 * Every other number is finite, and no radius is negative. */
typedef struct mb_points {
    size_t count;      /* 0 to MB_MAX_BALLS */
    int dims;          /* 1 to MB_MAX_DIMS */
    bool molecule;     /* radii and colours are those of the atoms' elements */
    double *positions; /* `dims` a point */
    float *radii;
    float *weights;
    float *velocities; /* always 3 a point, along the first three axes */
    mb_color *colors;
    double *attribute; /* what mb_reader_desc.attribute names; a vector gives its length */
    char up;           /* 'z' where the kind of file says so, as DualSPHysics' does; else 0 */
    size_t no_returns; /* rows left out because all their coordinates are NAN, as scanners write */
    size_t unselected; /* points that mb_reader_desc.select left out */
    size_t water;      /* atoms that mb_reader_desc.without_water left out */
    mb_attribute *attributes; /* what mb_reader_desc.attributes names, in its order */
    size_t attribute_count;

    mb_shape *shapes;    /* only in 2 or 3 dimensions */
    uint64_t shape_line; /* where the file first gives one, for a message; or 0 */
    uint8_t *groups;     /* places in `group_names`, where "" is for the points that name none */
    char group_names[MB_MAX_GROUPS][MB_NAME_SIZE];
    size_t group_count;
    mb_key *keys; /* in order of point, then property, then time */
    size_t key_count;
    /* NULL where `attribute` holds numbers. Otherwise it holds places in this list, or -1 for a
     * point that has no name. The list and its text are one allocation. */
    const char **attribute_names;
    size_t attribute_name_count;
    bool *fixed;                    /* as in mb_ball_arrays */
    mb_velocity_part velocity_part; /* that `attribute` is */
} mb_points;

/* Frees the arrays of points that mb_reader_read filled, and zeroes the struct. */
MB_API void mb_points_free(mb_points *points);

#define MB_RADIUS_PER_SPACING 0.6

/* That share of the distance between neighbours, at which they merge. It is 1 where there are no
 * two distinct points. Far strays and repeats of a point do not change it. */
MB_API mb_status mb_points_default_radius(const mb_points *points, double *radius, mb_error *error);

typedef struct mb_spacing {
    double radius;          /* as above */
    double repeat_distance; /* for mb_points_find_repeats; 0 if too few points repeat to matter */
    /* Of the sparsest tenth of a 3D scan that crowds on part of its surface; else 0. */
    double sparse_spacing;
} mb_spacing;

MB_API mb_status mb_points_spacing(const mb_points *points, mb_spacing *found, mb_error *error);

/* Sets `repeats[i]` to whether point i is within `distance`, on every axis, of an earlier point of
 * its group that is no repeat. Errors: MB_ERROR_ARGUMENT unless the distance is above 0. */
MB_API mb_status mb_points_find_repeats(const mb_points *points, double distance, bool *repeats,
                                        mb_error *error);

/* Sets `shares[i]` to the weight, at most 1, that makes point i's part of its group no denser than
 * a lattice of this spacing. Errors: MB_ERROR_ARGUMENT unless the points are 3D and the spacing is
 * above 0. */
MB_API mb_status mb_points_share_crowds(const mb_points *points, double spacing, float *shares,
                                        mb_error *error);

/* Keeps the points that meet the conditions, as mb_reader_desc.select has them, on their axes,
 * radius, weight or speed. It changes nothing on failure. Errors: as mb_reader_read. */
MB_API mb_status mb_points_select(mb_points *points, const char *select, mb_error *error);

/* Makes a group of each value of an axis, the radius, the weight or the speed.
 * Errors: as mb_reader_read. */
MB_API mb_status mb_points_group(mb_points *points, const char *attribute, mb_error *error);

typedef enum mb_map { MB_MAP_VIRIDIS, MB_MAP_MAGMA, MB_MAP_COOLWARM, MB_MAP_COUNT } mb_map;

/* The colour at a fraction of matplotlib's map of that name. Fractions are clamped to 0 and 1. */
MB_API mb_color mb_map_color(mb_map map, double fraction);

/* The same, of viridis. */
MB_API mb_color mb_color_map(double fraction);

/* ---- Reading ---- */

typedef struct mb_reader mb_reader;

typedef struct mb_reader_desc {
    /* The columns of a table: either all of them in order, with "_" for one to skip, as in
     * "x,y,_,radius", or roles for a header's own names, as in "x=east,y=north,radius=size". */
    const char *columns;
    /* An attribute to load, in any letter case: a column, property or array, or "speed". Where its
     * first value is a number, all must be, unless `categorical` is set. */
    const char *attribute;
    /* Attributes to load whole, as in "velocity,chain", or "*" for all but the coordinates. */
    const char *attributes;
    /* Conditions that a point must all meet, as in "chain=A,B;bfactor<30". A condition is an
     * attribute or an axis, one of = != < <= > >=, and a value or, for the first two, a list. The
     * condition "all" keeps a molecule's water, as one with "resname=" does. */
    const char *select;
    /* An attribute of numbers or names, each of which becomes a group. */
    const char *group_by;
    /* The text of a file, to read in its place. The path then only names it in messages. */
    const char *text;
    /* Leaves out a molecule's water, unless nothing else would be left. */
    bool without_water;
    bool categorical; /* `attribute` may mix numbers and names */
    /* Points without velocities are at rest, so asking for their speed is no error. */
    bool at_rest;
} mb_reader_desc;

/* An option in the command line's syntax, without its dashes: {"view", "-4,-3,4,3"},
 * {"size", "800x600"}. A switch has the text "true" or "false". */
typedef struct mb_option {
    const char *key;
    const char *text;
} mb_option;

/* A member of a scene file's "groups". */
typedef struct mb_group {
    char name[MB_NAME_SIZE];
    mb_color color;           /* of its balls that have none; alpha 0 for no choice */
    char style[MB_NAME_SIZE]; /* as the option takes it, or "" for the picture's */
    uint64_t line;            /* where a reader found it */
    mb_matter matter;         /* in a liquid */
} mb_group;

/* What a scene file holds besides its version and balls. The reader does not check the keys. */
typedef struct mb_scene_options {
    const mb_option *options;
    size_t count;
    const float *table;    /* for mb_field.table */
    size_t table_count;    /* a reader gives at most MB_MAX_TABLE */
    const uint64_t *lines; /* where a reader found each option, from 1; writers ignore it */
    const mb_group *groups;
    size_t group_count; /* a reader gives at most MB_MAX_GROUPS */
} mb_scene_options;

/* Opens a file, or standard input for "-", and counts its frames; `desc` may be NULL. Messages name
 * the file, and the line or offset. Errors: MB_ERROR_FORMAT, MB_ERROR_LIMIT; MB_ERROR_ARGUMENT for
 * `columns` that make no sense for any file. */
MB_API mb_status mb_reader_open(const char *path, const mb_reader_desc *desc, mb_reader **reader,
                                mb_error *error);

MB_API void mb_reader_close(mb_reader *reader);

/* At least 1. */
MB_API size_t mb_reader_frame_count(const mb_reader *reader);

/* Words for people, such as "LAMMPS dump". */
MB_API const char *mb_reader_format(const mb_reader *reader);

/* The attributes' names in the frame last read, for a message. It lasts until the next call. */
MB_API const char *mb_reader_attribute_names(mb_reader *reader);

/* NULL for a particle file, which a bare JSON array is too. It lasts as long as the reader. */
MB_API const mb_scene_options *mb_reader_scene_options(const mb_reader *reader);

/* Reads any frame, any number of times, from standard input too. It overwrites `points` without
 * freeing them, and zeroes them on failure.
 * Errors: MB_ERROR_FORMAT, MB_ERROR_LIMIT; MB_ERROR_ARGUMENT for a frame past the count, or a
 * `select` that is no list of conditions. */
MB_API mb_status mb_reader_read(mb_reader *reader, size_t frame, mb_points *points,
                                mb_error *error);

/* Tells of each file that a .pvd, .vtm, .pvtu or .pvtp lists, in any frame and through other
 * indexes, so that none gets overwritten. Other files list none. A visitor's failure ends it.
 * Errors: MB_ERROR_LIMIT. */
typedef mb_status mb_part_visitor(void *user, const char *path, mb_error *error);
MB_API mb_status mb_list_parts(const char *path, mb_part_visitor *visit, void *user,
                               mb_error *error);

/* As strcmp, but runs of digits compare as numbers: "f_9" comes before "f_10". */
MB_API int mb_compare_natural(const char *a, const char *b);

/* ---- Numbers as text ---- */

/* Write just enough digits to read back as the same value, and return their length. */
MB_API size_t mb_format_double(char text[MB_NUMBER_SIZE], double value);
MB_API size_t mb_format_float(char text[MB_NUMBER_SIZE], float value);

/* Whether all `length` bytes are one decimal number, "nan" or "inf". */
MB_API bool mb_parse_double(const char *text, size_t length, double *value);

/* Whether all `length` bytes are "#rrggbb". */
MB_API bool mb_parse_color(const char *text, size_t length, mb_color *color);

/* ---- Output files ---- */

/* A file that appears whole or not at all: the bytes go to a temporary file beside it, which takes
 * its place on commit. A link is followed, and an older file's permissions are kept. Standard
 * output ("-"), a device or a pipe is written directly. */
typedef struct mb_output mb_output;

/* Fails at once if the folder is missing or the file cannot be written. */
MB_API mb_status mb_output_create(const char *path, mb_output **output, mb_error *error);

/* The temporary file, or NULL where there is none. Another program may write it in our stead, and a
 * signal handler may unlink it. It never starts with "-", and does not keep the extension. */
MB_API const char *mb_output_temporary_path(const mb_output *output);

/* Buffered writes. After a failure they do nothing, and mb_output_check and commit report it. */
MB_API void mb_output_write(mb_output *output, const void *bytes, size_t size);
MB_API void mb_output_text(mb_output *output, const char *text);
MB_API void mb_output_double(mb_output *output, double value);
MB_API void mb_output_float(mb_output *output, float value);
MB_API void mb_output_integer(mb_output *output, uint64_t value);

/* Whether every write so far went well, for stopping long work early. */
MB_API mb_status mb_output_check(const mb_output *output, mb_error *error);

/* Puts the file in place. It destroys the output, whether it succeeds or not. */
MB_API mb_status mb_output_commit(mb_output *output, mb_error *error);

/* Destroys the output and its temporary file, and leaves an older file as it was. */
MB_API void mb_output_discard(mb_output *output);

/* ---- Writers. None commits its output. ---- */

typedef struct mb_png mb_png;

/* Starts an 8-bit sRGB picture with straight alpha. Errors: MB_ERROR_ARGUMENT for a side of 0;
 * MB_ERROR_LIMIT past MB_MAX_SIDE. */
MB_API mb_status mb_png_create(mb_output *output, uint32_t width, uint32_t height, mb_png **png,
                               mb_error *error);

/* Adds rows, top first. The last row ends the file. Errors: MB_ERROR_ARGUMENT past the height. */
MB_API mb_status mb_png_write_rows(mb_png *png, const mb_color *pixels, uint32_t row_count,
                                   mb_error *error);

MB_API void mb_png_destroy(mb_png *png);

/* An image that was read, top row first. It has one of the two arrays. */
typedef struct mb_image {
    uint32_t width, height;
    mb_color *pixels;
    float *light; /* linear red, green and blue for each pixel */
} mb_image;

/* Read a PNG as `pixels`, for mb_scene_set_backdrop; or a PNG or a Radiance .hdr as `light`, for
 * mb_scene_set_environment. Errors: MB_ERROR_FILE, MB_ERROR_FORMAT; MB_ERROR_LIMIT past
 * MB_MAX_IMAGE_PIXELS. */
MB_API mb_status mb_read_pixels(const char *path, mb_image *image, mb_error *error);
MB_API mb_status mb_read_light(const char *path, mb_image *image, mb_error *error);

MB_API void mb_image_free(mb_image *image);

/* Makes `path`, which has room for `size` bytes, absolute. Errors: MB_ERROR_FILE. */
MB_API mb_status mb_make_absolute(char *path, size_t size, mb_error *error);

/* Starts a float32 array of height x width. Follow it with mb_output_write of the floats, in this
 * machine's byte order, top row first. */
MB_API void mb_write_npy_header(mb_output *output, uint32_t width, uint32_t height);

/* A header, then a row a point. Missing weights are 1, velocities 0 and colours MB_DEFAULT_COLOR.
 * Shapes, obstacles and groups get columns where there are any; keys do not. Errors:
 * MB_ERROR_ARGUMENT unless every point has a radius. */
MB_API mb_status mb_write_csv(mb_output *output, const mb_points *points, mb_error *error);

/* A version 1 scene file; `options` may be NULL. Errors: MB_ERROR_ARGUMENT for text that is not
 * UTF-8. */
MB_API mb_status mb_write_scene(mb_output *output, const mb_points *points,
                                const mb_scene_options *options, mb_error *error);

#ifdef __cplusplus
}
#endif

#endif
