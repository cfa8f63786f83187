/* Reads backdrops and environments: PNG by libpng, and Radiance by stb_image. */
#include "core/error.h"
#include "core/numbers.h"
#include "system/system.h"

#include <math.h>
#include <metaballs/files.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

#define STBI_ONLY_HDR
#define STBI_NO_STDIO
#define STBI_NO_FAILURE_STRINGS
#define STB_IMAGE_STATIC
#define STB_IMAGE_IMPLEMENTATION
#include <stb_image.h>

void mb_image_free(mb_image *image) {
    if (!image) return;
    free(image->pixels);
    free(image->light);
    *image = (mb_image){0};
}

static mb_status check_size(const char *path, uint32_t width, uint32_t height, mb_error *error) {
    if ((uint64_t)width * height <= MB_MAX_IMAGE_PIXELS) return MB_OK;
    return MB_FAIL(error, MB_ERROR_LIMIT,
                   "%s: %ux%u is past the limit of %d pixels, as in 8192x4096; scale it down", path,
                   width, height, MB_MAX_IMAGE_PIXELS);
}

static mb_status fail_damaged(const char *path, mb_error *error) {
    return MB_FAIL(error, MB_ERROR_FORMAT, "%s: the picture is cut short or damaged", path);
}

static mb_status finish_png(const char *path, png_image *png, mb_image *image, mb_error *error) {
    MB_TRY(check_size(path, png->width, png->height, error));
    png->format = PNG_FORMAT_RGBA;
    png->flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
    *image =
        (mb_image){png->width, png->height, .pixels = malloc((size_t)png->width * png->height * 4)};
    if (!image->pixels) return MB_FAIL_MEMORY(error);
    return png_image_finish_read(png, NULL, image->pixels, 0, NULL) ? MB_OK
                                                                    : fail_damaged(path, error);
}

static mb_status read_png(const char *path, FILE *file, mb_image *image, mb_error *error) {
    png_image png = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_stdio(&png, file)) return fail_damaged(path, error);
    const mb_status status = finish_png(path, &png, image, error);
    png_image_free(&png);
    return status;
}

static mb_status make_linear(mb_image *image, mb_error *error) {
    const size_t count = (size_t)image->width * image->height;
    image->light = malloc(count * 3 * sizeof *image->light);
    if (!image->light) return MB_FAIL_MEMORY(error);
    float linear[UINT8_MAX + 1];
    for (int i = 0; i <= UINT8_MAX; i++) linear[i] = (float)mb_linear_from_srgb(i / 255.0);
    for (size_t i = 0; i < count; i++) {
        const mb_color color = image->pixels[i];
        memcpy(image->light + 3 * i,
               (float[]){linear[color.red], linear[color.green], linear[color.blue]},
               3 * sizeof(float));
    }
    free(image->pixels);
    image->pixels = NULL;
    return MB_OK;
}

typedef struct hdr_source {
    FILE *file;
    bool ran_out;
} hdr_source;

/* stb_image takes no notice of a file's end, and on zeros it may never stop; line ends finish both
 * a header and a row. It reads ahead in blocks, but a pixel exactly. */
static int read_bytes(void *user, char *bytes, int size) {
    hdr_source *source = user;
    const int count = (int)fread(bytes, 1, (size_t)size, source->file);
    if (count == size || (count > 0 && size > 4)) return count;
    source->ran_out = true;
    memset(bytes, '\n', (size_t)size);
    return size;
}

static void skip_bytes(void *user, int count) {
    (void)fseek(((hdr_source *)user)->file, count, SEEK_CUR);
}

static int is_at_end(void *user) {
    return ((hdr_source *)user)->ran_out;
}

static mb_status read_hdr(const char *path, FILE *file, mb_image *image, mb_error *error) {
    const stbi_io_callbacks callbacks = {read_bytes, skip_bytes, is_at_end};
    hdr_source source = {.file = file};
    int width = 0, height = 0;
    if (!stbi_info_from_callbacks(&callbacks, &source, &width, &height, NULL) || width < 1 ||
        height < 1)
        return MB_FAIL(error, MB_ERROR_FORMAT,
                       "%s: the header is not that of an RGBE picture with its top row first",
                       path);
    MB_TRY(check_size(path, (uint32_t)width, (uint32_t)height, error));
    if (mb_system_seek(file, 0) != 0) return fail_damaged(path, error);
    source.ran_out = false;
    float *light = stbi_loadf_from_callbacks(&callbacks, &source, &width, &height, NULL, 3);
    *image = (mb_image){(uint32_t)width, (uint32_t)height, .light = light};
    return light && !source.ran_out ? MB_OK : fail_damaged(path, error);
}

static mb_status read_open(const char *path, FILE *file, bool wants_light, mb_image *image,
                           mb_error *error) {
    unsigned char start[8] = {0};
    if (fread(start, 1, sizeof start, file) < sizeof start || mb_system_seek(file, 0) != 0)
        start[0] = 0;
    if (wants_light && memcmp(start, "#?", 2) == 0) return read_hdr(path, file, image, error);
    if (png_sig_cmp(start, 0, sizeof start) != 0)
        return MB_FAIL(error, MB_ERROR_FORMAT, "%s: this is not a PNG%s picture", path,
                       wants_light ? " or a Radiance .hdr" : "");
    MB_TRY(read_png(path, file, image, error));
    return wants_light ? make_linear(image, error) : MB_OK;
}

static mb_status read_image(const char *path, bool wants_light, mb_image *image, mb_error *error) {
    MB_REQUIRE(error, image);
    *image = (mb_image){0};
    MB_REQUIRE(error, path);
    if (!mb_system_is_file(path))
        return MB_FAIL(error, MB_ERROR_FILE, "%s: no such file, or not an ordinary one", path);
    FILE *file = NULL;
    uint64_t size = 0;
    const int cause = mb_system_open(path, &file, &size);
    if (cause) return MB_FAIL(error, MB_ERROR_FILE, "%s: %s", path, mb_system_reason(cause));
    const mb_status status = read_open(path, file, wants_light, image, error);
    (void)fclose(file);
    if (status != MB_OK) mb_image_free(image);
    return status;
}

mb_status mb_read_pixels(const char *path, mb_image *image, mb_error *error) {
    return read_image(path, false, image, error);
}

mb_status mb_read_light(const char *path, mb_image *image, mb_error *error) {
    return read_image(path, true, image, error);
}
