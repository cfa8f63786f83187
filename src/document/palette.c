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

static uint8_t blend(const uint32_t stops[2], int shift, double share) {
    const double from = (stops[0] >> shift) & 0xff, to = (stops[1] >> shift) & 0xff;
    return (uint8_t)(from + share * (to - from) + 0.5);
}

mb_color mb_palette_color(int palette, double place) {
    const double scaled = MB_CLAMP(place, 0, 1) * (STOPS - 1);
    const int index = MB_MIN((int)scaled, STOPS - 2);
    const uint32_t *stops = &palettes[palette][index];
    const double share = scaled - index;
    return (mb_color){blend(stops, 16, share), blend(stops, 8, share), blend(stops, 0, share),
                      0xff};
}
