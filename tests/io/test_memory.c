/* Fails each allocation in turn, those of libpng, zlib, Jansson and stdio too. The address
 * sanitizer finds what leaks. */
#include "io/scratch.h"

#include <errno.h>

/* ---- The allocator: ours, in front of the sanitizer's or glibc's ---- */

// NOLINTBEGIN(bugprone-reserved-identifier)
void *__interceptor_realloc(void *old, size_t size) __attribute__((weak));
void *__libc_realloc(void *old, size_t size);
// NOLINTEND(bugprone-reserved-identifier)

/* It runs before the sanitizers are ready. */
#define REPLACEMENT __attribute__((visibility("default"), no_sanitize("address", "undefined")))

static long countdown; /* the allocation that brings it to 0 fails */

REPLACEMENT void *realloc(void *old, size_t size) {
    if (--countdown == 0) {
        errno = ENOMEM;
        return NULL;
    }
    return __interceptor_realloc ? __interceptor_realloc(old, size) : __libc_realloc(old, size);
}

/* Through a pointer, or the compiler would turn these into calls of themselves. */
static void *(*volatile allocate)(void *, size_t) = realloc;

REPLACEMENT void *malloc(size_t size) {
    return allocate(NULL, size);
}

REPLACEMENT void *calloc(size_t count, size_t size) {
    char *bytes = allocate(NULL, count * size);
    for (size_t i = 0; bytes && i < count * size; i++) ((volatile char *)bytes)[i] = 0;
    return bytes;
}

/* ---- Jobs ---- */

typedef mb_status job(const char *path, mb_error *error);

static void fail_each_allocation(job *run, const char *path) {
    const int descriptors = sweep("/proc/self/fd", false);
    const int files = sweep(".", false);
    long failures = 0;
    for (long turn = 1;; turn++) {
        put("out", "old");
        mb_error error = {0};
        countdown = turn;
        const mb_status status = run(path, &error);
        const bool reached = countdown <= 0;
        countdown = 0;
        assert_int_equal(sweep("/proc/self/fd", false), descriptors);
        assert_int_equal(sweep(".", false), files + 1);
        if (status != (reached ? MB_ERROR_MEMORY : MB_OK))
            fail_msg("%s, allocation %ld: status %d, %s", path, turn, status, error.message);
        if (!reached) break;
        failures++;
        assert_string_equal(error.message, "out of memory");
        assert_string_equal(content("out"), "old");
    }
    assert_true(failures >= 3);
    assert_int_equal(remove("out"), 0);
}

static mb_status read_file(const char *path, mb_error *error) {
    const mb_reader_desc desc = {
        .attribute = "x", .attributes = "*", .select = "x>=0", .without_water = true};
    mb_points points;
    const mb_status status = load(path, &desc, &points, error);
    mb_points_free(&points);
    return status;
}

static mb_status write_png(mb_output *output, mb_error *error) {
    static const mb_color pixels[6];
    mb_png *png;
    mb_status status = mb_png_create(output, 3, 2, &png, error);
    if (status == MB_OK) status = mb_png_write_rows(png, pixels, 2, error);
    mb_png_destroy(png);
    return status;
}

static mb_status write_file(const char *format, mb_error *error) {
    const mb_points points = {1, 2, .positions = (double[]){1, 2}, .radii = (float[]){3}};
    const mb_option options[] = {{"view", "0,0.12345678901234567,4,3"}, {"kernel", "sextic"}};
    const mb_scene_options scene = {.options = options, .count = MB_LENGTH(options)};
    mb_output *output;
    mb_status status = mb_output_create("out", &output, error);
    if (status != MB_OK) return status;
    status = !strcmp(format, "png")   ? write_png(output, error)
             : !strcmp(format, "csv") ? mb_write_csv(output, &points, error)
                                      : mb_write_scene(output, &points, &scene, error);
    if (status == MB_OK) return mb_output_commit(output, error);
    mb_output_discard(output);
    return status;
}

static void readers_survive(void **state) {
    (void)state;
#define FILE_OF(name, bytes)                                                                       \
    { name, bytes, sizeof(bytes) - 1 }
    static const struct {
        const char *name, *bytes;
        size_t size;
    } files[] = {
        FILE_OF(
            "a.csv",
            "Title\nx,y,r,weight,vx,color,a,l,c,d,e,f,m,h,i,j,k\n1,2,3,4,5,#010203,,,,,,,,,,,\n"),
        /* Jansson 2.14 ignores a failure to grow its buffer, for tokens past 15 bytes. */
        FILE_OF("a.json", "{\"version\": 1, \"view\": [0, 1, 2, 0.1234567890123456], \"balls\": "
                          "[{\"position\": [0.1234567890123456, 2], \"color\": \"#010203\"}, [0, "
                          "0.1234567890123]], \"table\": [0.1234567890123456, 0], \"device\": \"a "
                          "rather long name\"}"),
        FILE_OF("b.json",
                "{\"version\": 1, \"groups\": {\"a\": {}}, \"balls\": [[-1, 0], {\"position\": "
                "[0, 0], \"group\": \"a\", \"to\": [1, 1], \"keys\": [{\"time\": 1, \"to\": [2, "
                "2]}]}, [1, 1]]}"),
        FILE_OF("b.csv", "x,y,radius,weight,vx,r,g,b,box_x,group\n1,2,3,4,5,6,7,8,9,a\n"),
        FILE_OF("a.vtk", "# vtk DataFile Version 2.0\n\nASCII\nPOINTS 1 float\n1 2 3\n"
                         "POINT_DATA 1\nSCALARS x float\n1\n"),
        FILE_OF("a.ply", "ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\n"
                         "property float y\nend_header\n1 2\n"),
        FILE_OF("a.npy",
                "\x93NUMPY\1\0\x36\0{'descr':'|u1','fortran_order':False,'shape':(1, 2), }\1\2"),
        FILE_OF("a.pdb", "ATOM      1  CA  ALA A   1       1.000   2.000   3.000\n"),
        FILE_OF("a.vtu", "<VTKFile type='PolyData' compressor='vtkZLibDataCompressor'><Piece "
                         "NumberOfPoints='1'><Points><DataArray type='UInt8' format='binary' "
                         "NumberOfComponents='3'>AQAAAAMAAAAAAAAACwAAAA==eJxjZGIGAAANAAc="
                         "</DataArray></Points></Piece></VTKFile>"),
        FILE_OF("a.pvd", "<VTKFile type='Collection'><DataSet file='a.vtu'/></VTKFile>"),
        FILE_OF("a.dump", "ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n2\nITEM: ATOMS x y element a\n"
                          "1 2 C 3\nnan nan O b\n"),
        FILE_OF("a.cif", "data_a _atom_site.Cartn_x 1 _atom_site.Cartn_y 2 _atom_site.Cartn_z 3"),
        FILE_OF("a.gro", "\n1\n    1SOL     OW    1   0.100   0.200   0.300\n1 1 1\n"),
        FILE_OF("a.bgeo",
                "BgeoV\0\0\0\5\0\0\0\1\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\1\0\0\0\0\0\0\0\0\0\0\0\0"
                "\0\1s\0\1\0\0\0\4\0\0\0\1\0\1t\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"),
        FILE_OF("a.csv.gz", "\37\213\10\0\0\0\0\0\2\3\63\324\61\342\2\0\63\102\41\125\4\0\0\0"),
        FILE_OF("atoms.xyz", "1\n\nC 1 2 3\n1\n\nC 4 5 6\n"),
        FILE_OF("raw.xyz", "\0\0\0\0\0\0\0\0\0\0\0\0")};
    for (size_t i = 0; i < MB_LENGTH(files); i++) {
        put_bytes(files[i].name, files[i].bytes, files[i].size);
        fail_each_allocation(read_file, files[i].name);
    }
}

static void writers_survive(void **state) {
    (void)state;
    fail_each_allocation(write_file, "png");
    fail_each_allocation(write_file, "csv");
    fail_each_allocation(write_file, "json");
}

int main(void) {
    const struct CMUnitTest tests[] = {scratch_test(readers_survive),
                                       scratch_test(writers_survive)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
