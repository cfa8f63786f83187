/* An option's value as text, in both directions. */
#include "document/options.h"

#include "core/error.h"
#include "core/numbers.h"
#include "system/dialect.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void mb_append_text(char *text, size_t size, const char *format, ...) {
    const size_t used = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text + used, size - used, format, arguments);
    va_end(arguments);
}

static void list_choices(const char *const *names, char *text, size_t size) {
    for (const char *const *name = names; *name; name++)
        mb_append_text(text, size, "%s%s", name == names ? "" : name[1] ? ", " : " or ", *name);
}

static bool parse_number(const char *text, size_t length, double *value) {
    while (length > 0 && text[0] == ' ') text++, length--;
    while (length > 0 && text[length - 1] == ' ') length--;
    return mb_parse_double(text, length, value) && isfinite(*value);
}

/* Digits are read exactly, for seeds; 1e6 is a whole number too. */
static bool parse_integer(const char *text, size_t length, uint64_t *value) {
    if (length > 0 && strspn(text, "0123456789") == length) {
        errno = 0;
        *value = strtoull(text, NULL, 10);
        return errno == 0;
    }
    double number = 0;
    if (!parse_number(text, length, &number)) return false;
    if (number < 0 || number > 0x1p53 || number != floor(number)) return false;
    *value = (uint64_t)number;
    return true;
}

static bool parse_axis(const char *text, size_t length, double *axis) {
    const char *letters = "xyzXYZ";
    if (length == 1 && strchr(letters, text[0])) {
        *axis = (double)((strchr(letters, text[0]) - letters) % 3);
        return true;
    }
    const size_t prefix = text[0] == 'x' || text[0] == 'X';
    uint64_t number = 0;
    if (!parse_integer(text + prefix, length - prefix, &number)) return false;
    *axis = (double)number - 1;
    return number >= 1 && number <= MB_MAX_DIMS;
}

static bool parse_list(const char *text, bool (*parse_item)(const char *, size_t, double *),
                       number_list *list) {
    for (list->count = 0; list->count < MB_LENGTH(list->values); text++) {
        const size_t length = strcspn(text, ",");
        if (!parse_item(text, length, &list->values[list->count++])) return false;
        text += length;
        if (!*text) return true;
    }
    return false;
}

static bool parse_numbers(const option_row *row, const char *text, number_list *list) {
    if (!parse_list(text, parse_number, list)) return false;
    if ((double)list->count < row->low || (double)list->count > row->high) return false;
    if (row->kind == VALUE_LIST) return true;
    const size_t half = list->count / 2;
    for (size_t i = 0; i < half; i++) {
        const double span = list->values[half + i] - list->values[i];
        if (span < 0 || (span == 0 && row->kind == VALUE_BOX)) return false;
    }
    return list->count % 2 == 0;
}

static bool parse_axes(const char *text, number_list *axes) {
    if (!parse_list(text, parse_axis, axes) || axes->count < 2 || axes->count > 3) return false;
    for (size_t i = 0; i < axes->count; i++)
        if (axes->values[i] == axes->values[(i + 1) % axes->count]) return false;
    return true;
}

static bool parse_direction(const char *text, number_list *vector) {
    const char *name = text + (text[0] == '-' || text[0] == '+');
    double axis = 0;
    if (strlen(name) != 1 || !strchr("xyzXYZ", name[0]) || !parse_axis(name, 1, &axis))
        return parse_list(text, parse_number, vector) && vector->count == 3;
    *vector = (number_list){.count = 3};
    vector->values[(int)axis] = text[0] == '-' ? -1 : 1;
    return true;
}

static bool parse_size(const char *text, uint32_t size[2]) {
    const size_t split = strcspn(text, "xX,");
    uint64_t width = 0, height = 0;
    if (!text[split] || !parse_integer(text, split, &width) ||
        !parse_integer(text + split + 1, strlen(text + split + 1), &height))
        return false;
    size[0] = (uint32_t)width;
    size[1] = (uint32_t)height;
    return MB_MIN(width, height) >= 1 && MB_MAX(width, height) <= MB_MAX_SIDE;
}

static bool parse_choice(const char *const *choices, const char *text, int *choice) {
    for (*choice = 0; choices[*choice]; ++*choice)
        if (*text && strcasecmp(text, choices[*choice]) == 0) return true;
    return false;
}

int mb_option_choose(option_id option, const char *text) {
    int choice;
    return parse_choice(mb_option_table[option].choices, text, &choice) ? choice : -1;
}

static bool parse_scheme(const option_row *row, const char *text, color_scheme *scheme) {
    scheme->count = 0;
    if (parse_choice(row->choices, text, &scheme->name)) return true;
    for (scheme->name = LISTED; scheme->count < MOST_LISTED_COLORS; text++) {
        text += strspn(text, " ");
        const size_t length = strcspn(text, ", ");
        if (!mb_parse_color(text, length, &scheme->colors[scheme->count++])) return false;
        text += length + strspn(text + length, " ");
        if (*text != ',') return !*text;
    }
    return false;
}

static bool parse_files(const char *text, file_list *files) {
    for (;; text++) {
        const size_t length = strcspn(text, "\n");
        if (length == 0 || length >= SETTING_TEXT_SIZE || files->count == MB_MAX_GROUPS)
            return false;
        (void)snprintf(files->paths[files->count++], length + 1, "%s", text);
        text += length;
        if (!*text) return true;
    }
}

/* Anything with a dot names a file, and a colour has none. */
static bool parse_background(const char *text, background_setting *background) {
    *background = (background_setting){0};
    if (strpbrk(text, "./")) {
        background->kind = MB_BACKDROP_IMAGE;
        return snprintf(background->file, SETTING_TEXT_SIZE, "%s", text) < SETTING_TEXT_SIZE;
    }
    const size_t length = strcspn(text, ",");
    if (!mb_parse_color(text, length, &background->top))
        return strcasecmp(text, "transparent") == 0;
    if (!text[length]) return true;
    const char *second = text + length + 1 + strspn(text + length + 1, " ");
    background->kind = MB_BACKDROP_GRADIENT;
    return mb_parse_color(second, strlen(second), &background->bottom);
}

static bool parse_value(const option_row *row, const char *text, void *value) {
    const size_t length = strlen(text);
    double *number = value;
    uint64_t *integer = value;
    switch (row->kind) {
    case VALUE_SWITCH:
        *(bool *)value = strcmp(text, "true") == 0;
        return *(bool *)value || strcmp(text, "false") == 0;
    case VALUE_TEXT:
        return snprintf(value, SETTING_TEXT_SIZE, "%s", text) > 0 && length < SETTING_TEXT_SIZE;
    case VALUE_FILES:
        return parse_files(text, value);
    case VALUE_INTEGER:
        return parse_integer(text, length, integer) && (double)*integer >= row->low &&
               (double)*integer <= row->high;
    case VALUE_NUMBER:
        return parse_number(text, length, number) && *number >= row->low && *number <= row->high;
    case VALUE_BETWEEN:
        return parse_number(text, length, number) && *number > row->low && *number < row->high;
    case VALUE_LIST:
    case VALUE_CORNERS:
    case VALUE_BOX:
        return parse_numbers(row, text, value);
    case VALUE_DIRECTION:
        return parse_direction(text, value);
    case VALUE_AXES:
        return parse_axes(text, value);
    case VALUE_CHOICE:
        return parse_choice(row->choices, text, value);
    case VALUE_SCHEME:
        return parse_scheme(row, text, value);
    case VALUE_COLOR:
        return mb_parse_color(text, length, value);
    case VALUE_BACKGROUND:
        return parse_background(text, value);
    case VALUE_SIZE:
        return parse_size(text, value);
    }
    return false;
}

static void describe_expected(option_id option, char *text, size_t size) {
    static const char *const fixed[] = {
        [VALUE_SWITCH] = "true or false",
        [VALUE_TEXT] = "a text of 1 to 1023 bytes",
        [VALUE_FILES] = "a file's name, for up to the limit of 16 groups",
        [VALUE_DIRECTION] = "x, y, z or three numbers",
        [VALUE_AXES] = "two or three different axes, each x, y, z or a number from 1 to 16",
        [VALUE_COLOR] = "a colour such as '#ff4020'",
        [VALUE_BACKGROUND] = "a colour such as '#ff4020', two of them, transparent, or a .png file",
        [VALUE_SIZE] = "WxH, with sides from 1 to the limit of 16384"};
    const option_row *row = &mb_option_table[option];
    if (fixed[row->kind])
        mb_append_text(text, size, "%s", fixed[row->kind]);
    else if (row->choices)
        list_choices(mb_option_at(option).choices, text, size);
    else if (row->kind == VALUE_INTEGER)
        mb_append_text(text, size, "a whole number from %.0f to %.10g", row->low, row->high);
    else if (row->kind == VALUE_NUMBER)
        mb_append_text(text, size, "a number from %g to %g", row->low, row->high);
    else if (row->kind == VALUE_BETWEEN)
        mb_append_text(text, size, "a number above %g and below %g", row->low, row->high);
    else if (row->low == row->high)
        mb_append_text(text, size, "the %g numbers %s", row->low, row->argument);
    else
        mb_append_text(text, size, "the numbers %s", row->argument);
    if (row->kind == VALUE_SCHEME)
        mb_append_text(text, size, ", or up to %d colours such as '#ff4020,#2040ff'",
                       MOST_LISTED_COLORS);
    if (row->kind == VALUE_CORNERS || row->kind == VALUE_BOX)
        mb_append_text(text, size, ", each low one below its high one");
}

mb_status mb_option_parse(option_id option, const char *text, document_settings *settings,
                          mb_error *error) {
    const option_row *row = &mb_option_table[option];
    if (parse_value(row, text, (char *)settings + row->offset)) return MB_OK;
    char expected[256] = "";
    describe_expected(option, expected, sizeof expected);
    return MB_FAIL(error, MB_ERROR_ARGUMENT, "%s takes %s, not '%.200s'", row->name, expected,
                   text);
}

static void format_list(const number_list *list, double shift, char *text) {
    for (size_t i = 0; i < list->count; i++) {
        if (i > 0) *text++ = ',';
        text += mb_format_double(text, list->values[i] + shift);
    }
}

static void format_color(const mb_color *color, char *text) {
    if (color->alpha == 0)
        mb_append_text(text, OPTION_TEXT_SIZE, "transparent");
    else
        mb_append_text(text, OPTION_TEXT_SIZE, "#%02x%02x%02x", color->red, color->green,
                       color->blue);
}

static void format_background(const background_setting *background, char *text) {
    if (background->kind == MB_BACKDROP_IMAGE) {
        mb_append_text(text, OPTION_TEXT_SIZE, "%s", background->file);
        return;
    }
    format_color(&background->top, text);
    if (background->kind != MB_BACKDROP_GRADIENT) return;
    mb_append_text(text, OPTION_TEXT_SIZE, ",");
    format_color(&background->bottom, text);
}

static void format_scheme(const option_row *row, const color_scheme *scheme, char *text) {
    if (scheme->name != LISTED)
        mb_append_text(text, OPTION_TEXT_SIZE, "%s", row->choices[scheme->name]);
    for (size_t i = 0; i < scheme->count; i++) {
        if (i > 0) mb_append_text(text, OPTION_TEXT_SIZE, ",");
        format_color(&scheme->colors[i], text);
    }
}

void mb_option_format(option_id option, const document_settings *settings,
                      char text[OPTION_TEXT_SIZE]) {
    const option_row *row = &mb_option_table[option];
    const void *value = (const char *)settings + row->offset;
    const uint32_t *size = value;
    text[0] = '\0';
    switch (row->kind) {
    case VALUE_SWITCH:
        mb_append_text(text, OPTION_TEXT_SIZE, "%s", *(const bool *)value ? "true" : "false");
        break;
    case VALUE_TEXT:
        mb_append_text(text, OPTION_TEXT_SIZE, "%s", (const char *)value);
        break;
    case VALUE_FILES:
        break;
    case VALUE_INTEGER:
        mb_append_text(text, OPTION_TEXT_SIZE, "%" PRIu64, *(const uint64_t *)value);
        break;
    case VALUE_NUMBER:
    case VALUE_BETWEEN:
        mb_format_double(text, *(const double *)value);
        break;
    case VALUE_LIST:
    case VALUE_CORNERS:
    case VALUE_BOX:
    case VALUE_DIRECTION:
    case VALUE_AXES:
        format_list(value, row->kind == VALUE_AXES ? 1 : 0, text);
        break;
    case VALUE_CHOICE:
        mb_append_text(text, OPTION_TEXT_SIZE, "%s", row->choices[*(const int *)value]);
        break;
    case VALUE_SCHEME:
        format_scheme(row, value, text);
        break;
    case VALUE_COLOR:
        format_color(value, text);
        break;
    case VALUE_BACKGROUND:
        format_background(value, text);
        break;
    case VALUE_SIZE:
        mb_append_text(text, OPTION_TEXT_SIZE, "%" PRIu32 "x%" PRIu32, size[0], size[1]);
        break;
    }
}
