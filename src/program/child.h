/* One child process, fed through its standard input. */
#ifndef PROGRAM_CHILD_H
#define PROGRAM_CHILD_H

#include <metaballs/metaballs.h>

typedef struct app_child app_child;

/* Runs a program from the PATH, with no shell. `arguments` ends in NULL. `advice` says how to get
 * the program, should it be missing. */
mb_status child_start(const char *const *arguments, const char *advice, app_child **started,
                      mb_error *error);

/* False if the child no longer reads; child_finish then says why. */
bool child_write(app_child *child, const void *bytes, size_t size);

/* Ends the input, waits, and frees the child. A failure quotes the child's first message. */
mb_status child_finish(app_child *child, mb_error *error);

/* Stops and frees the child. NULL does nothing. */
void child_abandon(app_child *child);

#endif
