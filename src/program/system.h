/* All that the program needs of POSIX: the clock, threads, signals and a child process. */
#ifndef PROGRAM_SYSTEM_H
#define PROGRAM_SYSTEM_H

#include <metaballs/files.h>

/* Seconds since some fixed moment. */
double seconds_now(void);

bool stderr_is_terminal(void);

size_t processor_count(void);

/* From here on, large blocks go back to the system when they are freed. */
void return_freed_memory(void);

/* Whether anything has this name, even a broken link. */
bool file_exists(const char *path);

/* Whether the path is a named pipe, whose reader would notice if it were opened twice. */
bool is_named_pipe(const char *path);

/* The same for all of a file's names and links. */
typedef struct file_identity {
    uint64_t device, number;
} file_identity;

/* False unless this is a regular file. "-" is standard output if `written`, else standard input. */
bool identify_file(const char *path, bool written, file_identity *identity);

/* Whether it can be read again: a regular file, and not standard input. */
bool is_lasting_file(const char *path);

/* ---- Work beside the main thread ---- */

typedef struct app_task app_task;

/* Where no thread can be had, it does the work at once and returns NULL. */
app_task *task_start(void (*work)(void *), void *argument);

/* Waits for the work to end, and frees the task. NULL does nothing. */
void task_wait(app_task *task);

/* ---- Interruption ---- */

/* From here on Ctrl-C, SIGTERM and SIGHUP first stop the child and remove the guarded outputs'
 * temporary files. A closed pipe or a file past its size limit fails the write, and sends no
 * signal. Call it before any thread starts. */
mb_status guard_against_signals(mb_error *error);

/* mb_output_create, and the end of such an output: commit if `status` is MB_OK, else discard. */
mb_status guarded_output_create(const char *path, mb_output **output, mb_error *error);
mb_status guarded_output_finish(mb_output *output, mb_status status, mb_error *error);

/* ---- One child process, fed through its standard input ---- */

typedef struct app_child app_child;

/* Runs a program from the PATH, with no shell. `arguments` ends in NULL. */
mb_status child_start(const char *const *arguments, app_child **started, mb_error *error);

/* False if the child no longer reads; child_finish then says why. */
bool child_write(app_child *child, const void *bytes, size_t size);

/* Ends the input, waits, and frees the child. A failure quotes the child's first message. */
mb_status child_finish(app_child *child, mb_error *error);

/* Stops and frees the child. NULL does nothing. */
void child_abandon(app_child *child);

#endif
