/* The name after -o: its format, and what %d and %s in it stand for. */
#ifndef CLI_NAMES_H
#define CLI_NAMES_H

#include "cli/request.h"

/* Finds -o's extension, in any letter case, among `extensions` such as ".png". If it is not there,
 * or -o is missing, the usage error lists them. */
mb_status output_format(const app_request *request, const char *const *extensions, size_t count,
                        size_t *index, mb_error *error);

/* The frames that a name asks for: a series by %d or %04d, those of the input by %s, or one. NULL
 * is a still. */
mb_span name_span(const char *pattern);

bool name_takes_input(const char *pattern);

/* Fills in %s from `input` if there is one, and %d from `frame` if `numbered`. NULL when out of
 * memory. */
char *name_expand(const char *pattern, const char *input, bool numbered, uint64_t frame);

#endif
