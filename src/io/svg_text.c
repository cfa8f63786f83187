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

void mb_svg_words(mb_output *output, const char *before, const char *text) {
    mb_output_text(output, before);
    for (const char *start = text; *text; start = text) {
        const uint32_t code = mb_next_letter(&text);
        if (code == MB_NO_LETTER || strchr("<>&\"'", *start)) {
            mb_svg_id(output, "&#", code);
            mb_output_text(output, ";");
        } else {
            mb_output_write(output, start, (size_t)(text - start));
        }
    }
}
