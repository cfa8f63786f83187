#include "io/text.h"

#include "system/paths.h"

bool mb_starts_with(mb_text text, const char *prefix) {
    for (size_t i = 0; prefix[i]; i++)
        if (i == text.length || mb_lower(text.start[i]) != mb_lower(prefix[i])) return false;
    return true;
}

bool mb_text_is(mb_text text, const char *word) {
    return mb_starts_with(text, word) && text.length == strlen(word);
}

bool mb_text_in(mb_text text, const char *words) {
    for (mb_text rest = mb_text_of(words); rest.length;) {
        const mb_text word = mb_next_word(&rest);
        if (word.length != text.length) continue;
        size_t same = 0;
        while (same < word.length && mb_lower(word.start[same]) == mb_lower(text.start[same]))
            same++;
        if (same == word.length) return true;
    }
    return false;
}

mb_text mb_next_word(mb_text *rest) {
    size_t first = 0;
    while (first < rest->length && mb_is_space(rest->start[first])) first++;
    size_t end = first;
    while (end < rest->length && !mb_is_space(rest->start[end])) end++;
    const mb_text word = {rest->start + first, end - first};
    *rest = mb_text_from(*rest, end);
    return word;
}

mb_text mb_next_item(mb_text *rest, char separator) {
    const char *found = memchr(rest->start, separator, rest->length);
    const mb_text item = {rest->start, found ? (size_t)(found - rest->start) : rest->length};
    *rest = mb_text_from(*rest, item.length + 1);
    return item;
}

mb_text mb_extension_of(const char *path) {
    mb_text name = mb_text_of(mb_file_name(path));
    if (name.length >= 3 && mb_text_is(mb_text_from(name, name.length - 3), ".gz"))
        name.length -= 3;
    size_t first = name.length;
    while (first && name.start[first - 1] != '.') first--;
    return mb_text_from(name, first ? first : name.length);
}

bool mb_parse_count(mb_text text, uint64_t *count) {
    *count = 0;
    for (size_t i = 0; i < text.length; i++) {
        if (!mb_is_digit(text.start[i])) return false;
        const uint64_t digit = (uint64_t)(text.start[i] - '0');
        *count = *count > (UINT64_MAX - digit) / 10 ? UINT64_MAX : *count * 10 + digit;
    }
    return text.length > 0;
}

bool mb_parse_color(const char *text, size_t length, mb_color *color) {
    if (length != 7 || text[0] != '#') return false;
    uint32_t bits = 0;
    for (size_t i = 1; i < length; i++) {
        const char digit = mb_lower(text[i]);
        if (!mb_is_digit(digit) && (digit < 'a' || digit > 'f')) return false;
        bits = bits << 4 | (uint32_t)(mb_is_digit(digit) ? digit - '0' : digit - 'a' + 10);
    }
    *color = (mb_color){(uint8_t)(bits >> 16), (uint8_t)(bits >> 8), (uint8_t)bits, 255};
    return true;
}

void mb_format_color(char text[MB_COLOR_TEXT_SIZE], mb_color color) {
    const unsigned bits = (unsigned)(color.red << 16 | color.green << 8 | color.blue);
    text[0] = '#';
    for (int i = 1; i <= 6; i++) text[i] = "0123456789abcdef"[bits >> 4 * (6 - i) & 15];
    text[7] = 0;
}

/* Takes a run of digits from `*text`, and gives it without its leading zeros. */
static mb_text take_digits(const char **text) {
    const char *start = *text + strspn(*text, "0");
    const size_t length = strspn(start, "0123456789");
    *text = start + length;
    return (mb_text){start, length};
}

uint32_t mb_next_letter(const char **string) {
    static const uint32_t least[] = {' ', 0xa0, 0x800, 0x10000};
    const uint8_t *bytes = (const uint8_t *)(*string)++;
    if (bytes[0] < 0x80) return bytes[0] >= least[0] && bytes[0] != 0x7f ? bytes[0] : MB_NO_LETTER;
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8) return MB_NO_LETTER;
    const int more = bytes[0] >= 0xf0 ? 3 : bytes[0] >= 0xe0 ? 2 : 1;
    uint32_t code = bytes[0] & (0x3fU >> more);
    for (int i = 1; i <= more; i++, ++*string) {
        if ((bytes[i] & 0xc0) != 0x80) return MB_NO_LETTER;
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    const bool reserved = (code >= 0xd800 && code < 0xe000) || code == 0xfffe || code == 0xffff;
    return code < least[more] || code > 0x10ffff || reserved ? MB_NO_LETTER : code;
}

int mb_compare_natural(const char *a, const char *b) {
    const int tie = strcmp(a, b);
    while (*a && *b) {
        if (mb_is_digit(*a) && mb_is_digit(*b)) {
            const mb_text left = take_digits(&a);
            const mb_text right = take_digits(&b);
            if (left.length != right.length) return left.length < right.length ? -1 : 1;
            const int order = memcmp(left.start, right.start, left.length);
            if (order) return order;
        } else if (*a == *b) {
            a++;
            b++;
        } else {
            break;
        }
    }
    return *a == *b ? tie : (unsigned char)*a - (unsigned char)*b;
}
