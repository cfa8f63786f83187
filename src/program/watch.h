/* Notices when files are saved. It goes by their names, so an editor may replace them. */
#ifndef PROGRAM_WATCH_H
#define PROGRAM_WATCH_H

#include <metaballs/metaballs.h>

typedef struct app_watch app_watch;

/* `wake` is called on another thread, once a changed file has come to rest. */
mb_status watch_start(const char *const *paths, size_t count, void (*wake)(void), app_watch **watch,
                      mb_error *error);

/* Whether these are its files. NULL watches none, in the calls below too. */
bool watch_is_of(const app_watch *watch, const char *const *paths, size_t count);

/* Whether a file was saved since the last call. */
bool watch_take_change(app_watch *watch);

void watch_stop(app_watch *watch);

#endif
