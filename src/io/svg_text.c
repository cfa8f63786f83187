#include "io/svg_text.h"

#include "io/text.h"

#include <math.h>
#include <stdlib.h>

/* To two decimals, by hand: a million of these are far quicker than shortest-digit printing. */
void mb_svg_number(mb_output *output, const char *before, double value) {
    char text[MB_NUMBER_SIZE];
    char *const end = text + sizeof text;
    char *start = end;
    const long long hundredths = llround(value * 100);
    long long rest = llabs(hundredths);
    for (int place = -2; place < 1 || rest > 0; place++, rest /= 10) {
        if (place == 0 && start < end) *--start = '.';
        if (place >= 0 || rest % 10 != 0 || start < end) *--start = (char)('0' + rest % 10);
    }
    if (hundredths < 0) *--start = '-';
    mb_output_text(output, before);
    mb_output_write(output, start, (size_t)(end - start));
}

void mb_svg_color(mb_output *output, const char *before, mb_color color) {
    char text[MB_COLOR_TEXT_SIZE];
    color.alpha = UINT8_MAX;
    mb_format_color(text, color);
    mb_output_text(output, before);
    mb_output_text(output, text);
}

void mb_svg_id(mb_output *output, const char *before, size_t id) {
    mb_output_text(output, before);
    mb_output_integer(output, id);
}

/* The length of the character that starts the text, or 0 unless that is UTF-8 that XML allows. */
static size_t character_length(const unsigned char *text) {
    if (text[0] < 0x80) return text[0] >= ' ';
    if (text[0] < 0xc2 || text[0] > 0xf4) return 0;
    const size_t length = text[0] < 0xe0 ? 2 : text[0] < 0xf0 ? 3 : 4;
    uint32_t code = text[0] & 0x7fU >> length;
    for (size_t i = 1; i < length; i++) {
        if (text[i] >> 6 != 2) return 0;
        code = code << 6 | (text[i] & 0x3fU);
    }
    const bool is_overlong = code < (length == 4 ? 0x10000U : length == 3 ? 0x800U : 0);
    const bool is_barred =
        code >> 11 == 0xd800 >> 11 || code >> 1 == 0xfffe >> 1 || code > 0x10ffff;
    return is_overlong || is_barred ? 0 : length;
}

void mb_svg_words(mb_output *output, const char *before, const char *text) {
    mb_output_text(output, before);
    while (*text) {
        const size_t length = character_length((const unsigned char *)text);
        if (length == 0 || strchr("<>&\"'", *text)) {
            mb_svg_id(output, "&#", length ? (size_t)*text : 0xfffd);
            mb_output_text(output, ";");
        } else {
            mb_output_write(output, text, length);
        }
        text += length ? length : 1;
    }
}
