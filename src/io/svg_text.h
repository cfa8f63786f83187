/* The values in an SVG's attributes. Each is written after the text `before`. */
#ifndef MB_IO_SVG_TEXT_H
#define MB_IO_SVG_TEXT_H

#include <metaballs/files.h>

void mb_svg_number(mb_output *output, const char *before, double value);
void mb_svg_color(mb_output *output, const char *before, mb_color color); /* without its alpha */
void mb_svg_id(mb_output *output, const char *before, size_t id);

void mb_svg_words(mb_output *output, const char *before, const char *text); /* escaped */

#endif
