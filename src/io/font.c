#include "io/font.h"

#include "core/error.h"
#include "core/numbers.h"
#include "io/text.h"
#include "system/system.h"

#include <stdlib.h>

/* stb_truetype cannot report a lack of memory, so each glyph is drawn in room that is set aside.
 * Those of the largest picture need a tenth of it. */
enum { SCRATCH_SIZE = 4 << 20, LARGEST_FONT = 32 << 20 };

typedef struct glyph_scratch {
    size_t used;
    double room[SCRATCH_SIZE / sizeof(double)];
} glyph_scratch;

static void *take_scratch(glyph_scratch *scratch, size_t size) {
    const size_t count = size / sizeof(double) + 1;
    if (count > MB_LENGTH(scratch->room) - scratch->used) return NULL;
    scratch->used += count;
    return &scratch->room[scratch->used - count];
}

#define STBTT_malloc(size, user) take_scratch(user, size)
#define STBTT_free(block, user) ((void)(block), (void)(user))
#define STBTT_STATIC
#define STB_TRUETYPE_IMPLEMENTATION
#include <stb_easy_font.h>
#include <stb_truetype.h>

struct mb_font {
    stbtt_fontinfo info;
    const char *family;
    glyph_scratch scratch;
    unsigned char bytes[];
};

static mb_status read_font(FILE *file, uint64_t size, mb_font **font, mb_error *error) {
    if (size < 1024 || size > LARGEST_FONT) return MB_OK;
    mb_font *made = calloc(1, sizeof *made + size);
    if (!made) return MB_FAIL_MEMORY(error);
    made->info.userdata = &made->scratch;
    if (fread(made->bytes, 1, size, file) == size && stbtt_InitFont(&made->info, made->bytes, 0))
        *font = made;
    else
        free(made);
    return MB_OK;
}

mb_status mb_font_open(mb_font **font, mb_error *error) {
    *font = NULL;
    for (const mb_system_font *known = mb_system_fonts; known->path && !*font; known++) {
        FILE *file = NULL;
        uint64_t size = 0;
        if (mb_system_open(known->path, &file, &size) != 0) continue;
        const mb_status status = read_font(file, size, font, error);
        (void)fclose(file);
        MB_TRY(status);
        if (*font) (*font)->family = known->family;
    }
    return MB_OK;
}

void mb_font_close(mb_font *font) {
    free(font);
}

const char *mb_font_family(const mb_font *font) {
    return font ? font->family : "Arial";
}

/* ---- From the baseline's frame to the picture's ---- */

typedef struct label_pen {
    const mb_label *label;
    mb_fill *fill;
    void *user;
} label_pen;

static void fill_from_baseline(const label_pen *pen, int left, int top, int width, int height,
                               mb_color color) {
    const int x = (int)lround(pen->label->x), y = (int)lround(pen->label->y);
    if (pen->label->turned)
        pen->fill(pen->user, x + top, y - left - width, height, width, color);
    else
        pen->fill(pen->user, x + left, y + top, width, height, color);
}

/* ---- The built-in font ---- */

enum { STROKED_TOP = 2, STROKED_BASELINE = 9 };

int mb_stroke_text(const char *text, mb_color color, mb_fill *fill, void *user) {
    int left = 0;
    while (text && *text) {
        const uint32_t code = mb_next_letter(&text);
        char letter[] = {(char)(code <= '~' ? code : '?'), '\0'};
        struct {
            float x, y, z;
            mb_color unused;
        } strokes[32][4];
        const int count = stb_easy_font_print(0, 0, letter, NULL, strokes, sizeof strokes);
        for (int i = 0; i < count && fill; i++) {
            const int x = (int)strokes[i][0].x, y = (int)strokes[i][0].y;
            fill(user, left + x, y + STROKED_TOP, (int)strokes[i][2].x - x,
                 (int)strokes[i][2].y - y, color);
        }
        left += stb_easy_font_width(letter);
    }
    return left;
}

/* Whole, so that strokes stay sharp. */
static int stroke_scale(double size) {
    return MB_MAX((int)(size / 10 + 0.25), 1);
}

static void fill_stroke(void *user, int left, int top, int width, int height, mb_color color) {
    const label_pen *pen = user;
    const int scale = stroke_scale(pen->label->size);
    fill_from_baseline(pen, scale * left, scale * (top - STROKED_BASELINE), scale * width,
                       scale * height, color);
}

/* ---- A system's font ---- */

static void draw_glyph(mb_font *font, const label_pen *pen, int code, float scale, double x) {
    int width = 0, height = 0, left = 0, top = 0;
    font->scratch.used = 0;
    const uint8_t *row = stbtt_GetCodepointBitmapSubpixel(
        &font->info, scale, scale, (float)(x - floor(x)), 0, code, &width, &height, &left, &top);
    mb_color color = pen->label->color;
    for (int y = 0; row && y < height; y++, row += width)
        for (int first = 0, end = 0; first < width; first = end) {
            while (end < width && row[end] == row[first]) end++;
            color.alpha = row[first];
            if (color.alpha)
                fill_from_baseline(pen, (int)floor(x) + left + first, top + y, end - first, 1,
                                   color);
        }
}

/* Takes a letter from the text, and gives the way to the next one in the font's units. */
static int advance(const mb_font *font, const char **text, int *code) {
    int width = 0;
    *code = (int)mb_next_letter(text);
    stbtt_GetCodepointHMetrics(&font->info, *code, &width, NULL);
    const char *rest = *text;
    if (!*rest) return width;
    return width + stbtt_GetCodepointKernAdvance(&font->info, *code, (int)mb_next_letter(&rest));
}

double mb_font_measure(const mb_font *font, const char *text, double size) {
    if (!font) return stroke_scale(size) * mb_stroke_text(text, (mb_color){0}, NULL, NULL);
    double width = 0;
    for (int code; *text;) width += advance(font, &text, &code);
    return width * stbtt_ScaleForMappingEmToPixels(&font->info, (float)size);
}

void mb_font_draw(mb_font *font, const mb_label *label, mb_fill *fill, void *user) {
    label_pen pen = {label, fill, user};
    if (!font) {
        (void)mb_stroke_text(label->text, label->color, fill_stroke, &pen);
        return;
    }
    const float scale = stbtt_ScaleForMappingEmToPixels(&font->info, (float)label->size);
    double x = 0;
    for (const char *text = label->text; *text;) {
        int code;
        const int width = advance(font, &text, &code);
        draw_glyph(font, &pen, code, scale, x);
        x += (double)scale * width;
    }
}
