/* A legend as SVG elements, in which its text stays text. */
#include "core/numbers.h"
#include "io/legend_layout.h"
#include "io/svg_text.h"

static void open_rect(mb_output *output, legend_box box) {
    mb_svg_number(output, "<rect x=\"", box.left);
    mb_svg_number(output, "\" y=\"", box.top);
    mb_svg_number(output, "\" width=\"", box.width);
    mb_svg_number(output, "\" height=\"", box.height);
}

static void put_box(void *output, legend_box box, int radius, mb_color color) {
    open_rect(output, box);
    if (radius > 0) mb_svg_number(output, "\" rx=\"", radius);
    mb_svg_color(output, "\" fill=\"", color);
    if (color.alpha < UINT8_MAX) mb_svg_number(output, "\" fill-opacity=\"", color.alpha / 255.0);
    mb_output_text(output, "\"/>\n");
}

static void put_triangle(void *output, legend_box box, bool points_up, mb_color color) {
    const int base = points_up ? box.top + box.height : box.top;
    mb_svg_number(output, "<polygon points=\"", box.left);
    mb_svg_number(output, ",", base);
    mb_svg_number(output, " ", box.left + box.width);
    mb_svg_number(output, ",", base);
    mb_svg_number(output, " ", box.left + box.width / 2.0);
    mb_svg_number(output, ",", points_up ? box.top : box.top + box.height);
    mb_svg_color(output, "\" fill=\"", color);
    mb_output_text(output, "\"/>\n");
}

static void put_bar(void *output, legend_box box, const mb_color *colors, int count) {
    mb_output_text(output,
                   "<linearGradient id=\"legend.bar\" x1=\"0\" y1=\"1\" x2=\"0\" y2=\"0\">");
    for (int i = 0; i < count; i++) {
        mb_svg_number(output, "<stop offset=\"", 100.0 * i / MB_MAX(count - 1, 1));
        mb_svg_color(output, "%\" stop-color=\"", colors[i]);
        mb_output_text(output, "\"/>");
    }
    mb_output_text(output, "</linearGradient>\n");
    open_rect(output, box);
    mb_output_text(output, "\" fill=\"url(#legend.bar)\"/>\n");
}

static void put_label(void *output, const mb_label *label) {
    mb_svg_number(output, "<text x=\"", label->turned ? -label->y : label->x);
    mb_svg_number(output, "\" y=\"", label->turned ? label->x : label->y);
    if (label->turned) mb_output_text(output, "\" transform=\"rotate(-90)");
    mb_svg_number(output, "\" font-size=\"", label->size);
    mb_svg_color(output, "\" fill=\"", label->color);
    mb_svg_words(output, "\">", label->text);
    mb_output_text(output, "</text>\n");
}

void mb_legend_write_svg(const mb_legend *legend, const mb_picture *picture, mb_output *output) {
    if (mb_legend_width(legend, picture) == 0) return;
    mb_svg_words(output, "<g class=\"legend\" font-family=\"", mb_font_family(legend->font));
    mb_output_text(output, ", sans-serif\">\n");
    mb_legend_trace(legend, picture,
                    &(legend_pen){put_box, put_triangle, put_bar, put_label, output});
    mb_output_text(output, "</g>\n");
}
