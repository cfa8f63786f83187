/* This folder gives system.h on Windows 10 and later. Paths are turned to UTF-16 here, so that they
 * do not depend on the code page of the program that hosts the libraries. */
#ifndef MB_SYSTEM_WINDOWS_WIN32_H
#define MB_SYSTEM_WINDOWS_WIN32_H

#define WIN32_LEAN_AND_MEAN
#include "system/system.h"

#include <windows.h>

/* GetLastError as an errno value. */
int mb_win_last_cause(void);

/* ---- Text. Each result is to be freed. NULL gives NULL, and so does a failure. ---- */

/* As calloc, but a failure sets the last error. */
void *mb_win_allocate(size_t count, size_t size);

wchar_t *mb_win_to_wide(const char *text);
char *mb_win_to_utf8(const wchar_t *wide);

/* `name` in the folder of `path`. */
char *mb_win_beside(const char *path, const char *name);

/* Absolute, and with the prefix that lifts the limit of 260 letters if it comes near that. */
wchar_t *mb_win_whole_path(const char *path);

/* ---- Handles ---- */

HANDLE mb_win_handle_of(FILE *stream);
HANDLE mb_win_duplicate(HANDLE handle, bool inherited);

/* Takes the result of a call that makes a handle. We buffer reads and writes ourselves. */
int mb_win_open_stream(HANDLE handle, const char *mode, FILE **file);

/* Gives the console back its code page. */
void mb_win_restore_terminal(void);

#endif
