/* Pieces of ASCII text. <ctype.h> would follow the locale. */
#ifndef MB_IO_TEXT_H
#define MB_IO_TEXT_H

#include <metaballs/files.h>
#include <string.h>

/* Not ended by a NUL, and may hold any byte. */
typedef struct mb_text {
    const char *start;
    size_t length;
} mb_text;

/* The arguments of a "%.*s" that quotes a user's text, cut short if it is long. */
#define MB_QUOTED(text) (int)((text).length < 60 ? (text).length : 60), (text).start

static inline bool mb_is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

static inline char mb_lower(char letter) {
    return (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
}

static inline bool mb_is_letter(char letter) {
    return mb_lower(letter) >= 'a' && mb_lower(letter) <= 'z';
}

static inline bool mb_is_space(char letter) {
    return letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n';
}

static inline mb_text mb_text_of(const char *string) {
    return (mb_text){string, strlen(string)};
}

/* What is there of `length` bytes from `first` on. */
static inline mb_text mb_text_part(mb_text text, size_t first, size_t length) {
    if (first > text.length) first = text.length;
    if (length > text.length - first) length = text.length - first;
    return (mb_text){first ? text.start + first : text.start, length}; /* it may be NULL */
}

static inline mb_text mb_text_from(mb_text text, size_t first) {
    return mb_text_part(text, first, SIZE_MAX);
}

static inline mb_text mb_trim(mb_text text) {
    while (text.length && mb_is_space(text.start[0])) text = mb_text_from(text, 1);
    while (text.length && mb_is_space(text.start[text.length - 1])) text.length--;
    return text;
}

static inline bool mb_text_equals(mb_text a, mb_text b) {
    return a.length == b.length && (!a.length || !memcmp(a.start, b.start, a.length));
}

/* Copies as much as fits, and ends it with a NUL. */
static inline void mb_copy_text(char *target, size_t size, mb_text text) {
    text = mb_text_part(text, 0, size - 1);
    if (text.length) memcpy(target, text.start, text.length);
    target[text.length] = 0;
}

/* These comparisons ignore letter case. */
bool mb_starts_with(mb_text text, const char *prefix);
bool mb_text_is(mb_text text, const char *word);

/* Whether `text` is among `words`, which spaces separate. */
bool mb_text_in(mb_text text, const char *words);

/* Takes the next run of bytes other than white space from `rest`; it is empty if there is none. */
mb_text mb_next_word(mb_text *rest);

/* Takes what comes before the next `separator` from `rest`, and drops the separator. */
mb_text mb_next_item(mb_text *rest, char separator);

/* Takes one letter of UTF-8 from a string that has not ended. A control character, or a byte that
 * starts no letter, gives Unicode's replacement character. */
enum { MB_NO_LETTER = 0xfffd };
uint32_t mb_next_letter(const char **string);

/* Of "a.pdb.gz" it is "pdb". */
mb_text mb_extension_of(const char *path);

/* The reverse of mb_parse_color. */
enum { MB_COLOR_TEXT_SIZE = sizeof "#rrggbb" };
void mb_format_color(char text[MB_COLOR_TEXT_SIZE], mb_color color);

/* Whether the text is all digits. A count past UINT64_MAX becomes that. */
bool mb_parse_count(mb_text text, uint64_t *count);

enum { MB_LONGEST_NUMBER = 1000 }; /* more bytes than printf's "%f" gives for any double */

/* Reads the number in digits that starts `text`, and returns its length or 0. The decimal mark is
 * "." or `other_mark`; `mark` is set to where it stands, or to NULL. */
size_t mb_scan_decimal(mb_text text, char other_mark, double *value, const char **mark);

/* As mb_parse_double, but the decimal mark may be a comma. */
bool mb_parse_decimal(mb_text text, double *value, const char **mark);

#endif
