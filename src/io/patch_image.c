#include "io/patch_image.h"

#include "core/error.h"
#include "core/numbers.h"
#include "io/text.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

static mb_color nearest_color(const mb_patch *patch, int x, int y, mb_color filler) {
    static const int steps[][2] = {{0, 0}, {1, 0},  {-1, 0}, {0, 1},  {0, -1},
                                   {1, 1}, {-1, 1}, {1, -1}, {-1, -1}};
    for (size_t i = 0; i < MB_LENGTH(steps); i++) {
        const int column = x + steps[i][0], row = y + steps[i][1];
        if (column < 0 || column >= patch->columns || row < 0 || row >= patch->rows) continue;
        const mb_color color = patch->colors[row * patch->columns + column];
        if (color.alpha) return color;
    }
    return filler;
}

static void write_base64(mb_output *output, const uint8_t *bytes, size_t size) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t at = 0; at < size; at += 3) {
        const size_t count = MB_MIN(size - at, 3);
        uint32_t bits = 0;
        for (size_t i = 0; i < count; i++) bits |= (uint32_t)bytes[at + i] << (16 - 8 * i);
        char text[] = "====";
        for (size_t i = 0; i <= count; i++) text[i] = digits[bits >> (18 - 6 * i) & 63];
        mb_output_text(output, text);
    }
}

mb_status mb_patch_write_image(mb_output *output, const mb_patch *patch, mb_color filler,
                               mb_error *error) {
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)patch->columns + 2,
                       .height = (png_uint_32)patch->rows + 2,
                       .format = PNG_FORMAT_RGB};
    const size_t pixel_bytes = (size_t)3 * image.width * image.height;
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    uint8_t *pixels = malloc(pixel_bytes + size);
    if (!pixels) return MB_FAIL_MEMORY(error);
    uint8_t *pixel = pixels, *file = pixels + pixel_bytes;
    for (int y = -1; y <= patch->rows; y++)
        for (int x = -1; x <= patch->columns; x++, pixel += 3) {
            const mb_color color = nearest_color(patch, x, y, filler);
            memcpy(pixel, &color, 3);
        }
    const bool encoded = png_image_write_to_memory(&image, file, &size, false, pixels, 0, NULL);
    if (encoded) {
        mb_output_text(output, "data:image/png;base64,");
        write_base64(output, file, size);
    }
    free(pixels);
    return encoded ? MB_OK : MB_FAIL_MEMORY(error);
}
