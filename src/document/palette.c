#include "document/palette.h"

#include "core/numbers.h"

enum { STOPS = 5 };

const char *const mb_palette_names[] = {"sunset", "ocean",   "lava",   "lime",
                                        "candy",  "mercury", "silver", NULL};

/* Balls of any two colours may merge, so a palette spans no opposite hues: those blend to grey. */
static const uint32_t palettes[][STOPS] = {
    {0x5b2bff, 0xb421f0, 0xff1f7a, 0xff5c26, 0xffb414},
    {0x3a2cf5, 0x1463ff, 0x00a5ff, 0x00d9e0, 0x3cf5b4},
    {0xc4082a, 0xf01c12, 0xff5a08, 0xff9500, 0xffd21f},
    {0x00a38c, 0x00c760, 0x45e02b, 0xa5f014, 0xf2f024},
    {0x6fd8ff, 0x8f9dff, 0xcf86ff, 0xff7ec8, 0xffa3a0},
    {0x66748c, 0x8896ad, 0xaab6c8, 0xccd5e1, 0xf0f4fa},
    {0xdde1e8, 0xe1e4ea, 0xe5e8ed, 0xe9ebef, 0xeeeff2},
};
_Static_assert(MB_LENGTH(palettes) + 1 == MB_LENGTH(mb_palette_names), "each palette has a name");

/* The first is the colour of balls that have none. Neighbours in the list differ most. */
static const mb_color distinct_colors[MB_MAX_GROUPS] = {
    MB_DEFAULT_COLOR,         {0xff, 0x8a, 0x2b, 0xff}, {0x3f, 0xc9, 0x7a, 0xff},
    {0xf0, 0x47, 0x7e, 0xff}, {0x9a, 0x6b, 0xff, 0xff}, {0xff, 0xd6, 0x3d, 0xff},
    {0x2f, 0xe0, 0xd8, 0xff}, {0xe8, 0xe4, 0xda, 0xff}, {0xd1, 0x2b, 0x25, 0xff},
    {0xa8, 0xe0, 0x32, 0xff}, {0x2d, 0x4b, 0xd6, 0xff}, {0xff, 0xa3, 0xd7, 0xff},
    {0x9c, 0x62, 0x39, 0xff}, {0x12, 0x82, 0x78, 0xff}, {0xb8, 0x2b, 0xc9, 0xff},
    {0x7d, 0x8a, 0x9e, 0xff}};

static uint8_t mix(uint8_t from, uint8_t to, double share) {
    return (uint8_t)(from + share * (to - from) + 0.5);
}

static mb_color blend(mb_color from, mb_color to, double share) {
    return (mb_color){mix(from.red, to.red, share), mix(from.green, to.green, share),
                      mix(from.blue, to.blue, share), UINT8_MAX};
}

mb_color mb_color_along(const mb_color *stops, size_t count, double place) {
    if (count == 1) return stops[0];
    const double scaled = MB_CLAMP(place, 0, 1) * (double)(count - 1);
    const size_t index = MB_MIN((size_t)scaled, count - 2);
    return blend(stops[index], stops[index + 1], scaled - (double)index);
}

mb_color mb_palette_color(const color_scheme *palette, double place) {
    if (palette->name == LISTED) return mb_color_along(palette->colors, palette->count, place);
    mb_color stops[STOPS];
    for (int i = 0; i < STOPS; i++) {
        const uint32_t hex = palettes[palette->name][i];
        stops[i] = (mb_color){(uint8_t)(hex >> 16), (uint8_t)(hex >> 8), (uint8_t)hex, UINT8_MAX};
    }
    return mb_color_along(stops, STOPS, place);
}

mb_color mb_distinct_color(size_t index) {
    const mb_color color = distinct_colors[index % MB_MAX_GROUPS];
    const mb_color black = {0}, white = {UINT8_MAX, UINT8_MAX, UINT8_MAX, UINT8_MAX};
    const size_t round = index / MB_MAX_GROUPS % 3;
    return round == 0 ? color : blend(color, round == 1 ? black : white, 0.5);
}
