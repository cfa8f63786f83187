/* Numbers as text, against the C library's; colours; natural order. */
#include "io/scratch.h"

#include <float.h>

static uint64_t random_bits(uint64_t *seed) {
    const uint64_t high = (uint64_t)random_between(seed, 0, 0x1p32);
    return high << 32 | (uint64_t)random_between(seed, 0, 0x1p32);
}

/* Any finite double, or one of everyday size. */
static double random_double(uint64_t *seed, bool any) {
    if (!any) return random_between(seed, -1, 1) * pow(10, floor(random_between(seed, -13, 19)));
    const uint64_t bits = random_bits(seed);
    double value;
    memcpy(&value, &bits, sizeof value);
    return isfinite(value) ? value : 0;
}

static void assert_parses(const char *text) {
    double value = 0;
    if (!mb_parse_double(text, strlen(text), &value) || value != strtod(text, NULL))
        fail_msg("%s was read as %.17g", text, value);
}

static void parsing_rounds_as_strtod_does(void **state) {
    (void)state;
    /* Halfway cases, the ends of the range, and odd spellings. */
    const char *hard =
        "9007199254740993 9007199254740995 4503599627370496.5 4503599627370497.5 "
        "9007199254740993.00000000000000001 9999999999999999999 18446744073709551616 "
        "4.9e-324 1e-400 1e400 1.7976931348623157e308 1e23 1e99999999999 +.5 5. -0 "
        "0.000000000000000000000000000001 000000000000000000000012 1E+3 -Infinity";
    char text[400];
    for (int length; sscanf(hard, "%399s%n", text, &length) == 1; hard += length)
        assert_parses(text);
    uint64_t seed = 1;
    for (int i = 0; i < 100000; i++) {
        (void)snprintf(text, sizeof text, i % 3 ? "%.*e" : "%.*f", i % 23,
                       random_double(&seed, i % 10 == 0));
        assert_parses(text);
    }
}

static void only_whole_numbers_parse(void **state) {
    (void)state;
    const char *bad[] = {"",    "-",  ".",    "e5",    "1e",  "1e+",
                         "1,5", "1 ", "0x10", "1.2.3", "--1", "in"};
    double value;
    for (size_t i = 0; i < MB_LENGTH(bad); i++)
        if (mb_parse_double(bad[i], strlen(bad[i]), &value)) fail_msg("'%s' parsed", bad[i]);
    assert_true(mb_parse_double("1.5D+02", 7, &value) && value == 150);
    assert_true(mb_parse_double("NaN", 3, &value) && isnan(value));
    assert_true(mb_parse_double("123456789", 4, &value) && value == 1234);
}

static void formatted_numbers_read_back(void **state) {
    (void)state;
    uint64_t seed = 2;
    char text[MB_NUMBER_SIZE];
    for (int i = 0; i < 100000; i++) {
        const double value = random_double(&seed, i % 10 == 0);
        const size_t length = mb_format_double(text, value);
        if (strtod(text, NULL) != value || length != strlen(text))
            fail_msg("%.17g was written as %s", value, text);
        const float single = (float)fmax(-FLT_MAX, fmin(value, FLT_MAX));
        mb_format_float(text, single);
        if (strtof(text, NULL) != single) fail_msg("%.9g was written as %s", single, text);
    }
}

static void formatted_numbers_are_short(void **state) {
    (void)state;
    const char *texts[] = {
        "0",      "-7",   "10",      "0.1",  "-0.02",  "1200",     "123.456",
        "0.0001", "1e-6", "5400000", "1e30", "1.5e-9", "-2.5e-20", "1000000000000000"};
    char text[MB_NUMBER_SIZE];
    for (size_t i = 0; i < MB_LENGTH(texts); i++) {
        mb_format_double(text, strtod(texts[i], NULL));
        assert_string_equal(text, texts[i]);
        mb_format_float(text, strtof(texts[i], NULL));
        assert_string_equal(text, texts[i]);
    }
}

static void colors_parse(void **state) {
    (void)state;
    mb_color color;
    assert_true(mb_parse_color("#0aFf80", 7, &color));
    assert_memory_equal(&color, "\x0a\xff\x80\xff", 4);
    assert_false(mb_parse_color("#0aFf8g", 7, &color));
    assert_false(mb_parse_color("#fff", 4, &color));
}

static void names_sort_naturally(void **state) {
    (void)state;
    const char *names[] = {"",
                           "f",
                           "f_0",
                           "f_09",
                           "f_9",
                           "f_9a",
                           "f_10",
                           "f_10_2",
                           "f_10_11",
                           "f_99999999999999999999998",
                           "f_100000000000000000000000",
                           "f_a",
                           "g_1"};
    for (size_t i = 0; i < MB_LENGTH(names); i++)
        for (size_t k = 0; k < MB_LENGTH(names); k++) {
            const int order = mb_compare_natural(names[i], names[k]);
            assert_int_equal((order > 0) - (order < 0), (i > k) - (i < k));
        }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(parsing_rounds_as_strtod_does),
                                       cmocka_unit_test(only_whole_numbers_parse),
                                       cmocka_unit_test(formatted_numbers_read_back),
                                       cmocka_unit_test(formatted_numbers_are_short),
                                       cmocka_unit_test(colors_parse),
                                       cmocka_unit_test(names_sort_naturally)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
