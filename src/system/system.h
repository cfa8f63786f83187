/* All that the libraries and the program need of the operating system beyond C. The folders posix
 * and windows each give the whole of it. A function that returns an int gives 0 or an errno
 * value. */
#ifndef MB_SYSTEM_SYSTEM_H
#define MB_SYSTEM_SYSTEM_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <time.h>

/* An errno value in words. */
const char *mb_system_reason(int cause);

/* ---- Time, threads and memory ---- */

/* Since some fixed moment. */
struct timespec mb_now(void);

void mb_sleep(unsigned milliseconds);

size_t mb_processor_count(void);

/* The caller fills in the first two, and keeps it in place until it is joined. */
typedef struct mb_thread {
    void (*work)(void *argument);
    void *argument;
    uintptr_t handle;
} mb_thread;

bool mb_thread_start(mb_thread *thread);
void mb_thread_join(mb_thread *thread);

/* A hint that this memory will be written from its start on. `start` may be NULL. */
void mb_ask_for_huge_pages(void *start, size_t size);

/* From here on, large blocks go back to the system when they are freed. */
void mb_return_freed_memory(void);

/* ---- What is installed ---- */

/* Whether Vulkan's functions may be called. On Windows the loader comes with a driver. */
bool mb_system_has_vulkan_loader(void);

/* What to install, for a Vulkan driver and for ffmpeg. */
extern const char mb_system_driver_advice[], mb_system_ffmpeg_advice[];

/* Where a sans-serif TrueType font may lie, best first. The last is all NULL. */
typedef struct mb_system_font {
    const char *family, *path;
} mb_system_font;
extern const mb_system_font mb_system_fonts[];

/* ---- Files. Their streams are binary and unbuffered. ---- */

typedef enum mb_file_kind {
    MB_FILE_MISSING,
    MB_FILE_REGULAR, /* which cannot keep a reader waiting, as a pipe or a device can */
    MB_FILE_PIPE,    /* whose other end would notice if it were opened twice */
    MB_FILE_OTHER
} mb_file_kind;

/* The same for all of a file's names and links. */
typedef struct mb_file_identity {
    uint64_t device, number;
} mb_file_identity;

/* Changes when a file is written or replaced. */
typedef struct mb_file_stamp {
    mb_file_identity identity;
    uint64_t size, time;
} mb_file_stamp;

/* The stamp, which may be NULL, is all zeros unless the file is regular. "-" is MB_FILE_OTHER. */
mb_file_kind mb_system_inspect(const char *path, mb_file_stamp *stamp);
mb_file_kind mb_system_inspect_stream(FILE *stream, mb_file_stamp *stamp);

static inline bool mb_system_is_file(const char *path) {
    return mb_system_inspect(path, NULL) == MB_FILE_REGULAR;
}

static inline bool mb_system_is_pipe(const char *path) {
    return mb_system_inspect(path, NULL) == MB_FILE_PIPE;
}

/* Whether anything has this name, even a broken link. */
bool mb_system_exists(const char *path);

#define MB_UNKNOWN_SIZE UINT64_MAX

/* Opens a file, or standard input for "-". Only a file of known size can seek. */
int mb_system_open(const char *path, FILE **file, uint64_t *size);

int mb_system_seek(FILE *file, uint64_t offset);

/* Rewrites a path so that it no longer depends on the working folder. */
int mb_system_make_absolute(char *path, size_t size);

/* A file to write and read back, in the folder for temporary files. It goes when it is closed. */
int mb_system_create_scratch(FILE **file);

typedef struct mb_new_file {
    FILE *file;
    char *temporary; /* to replace `target`; both are NULL for a device or a pipe */
    char *target;
} mb_new_file;

/* The caller frees both names, after a failure too. */
int mb_system_create(const char *path, mb_new_file *created);

/* Renames a file, in one step, whether or not the target exists. */
int mb_system_replace(const char *temporary, const char *target);

void mb_system_remove(const char *path);

/* ---- The program's words and terminal ---- */

/* Makes the arguments and the terminal UTF-8, and the standard streams binary. Call it first.
 * Afterwards even stderr may need flushing. */
int mb_system_start_program(int *argc, char ***argv);

/* Waits for a key if the terminal would close with the program, as after a double click. */
void mb_system_keep_terminal(void);

/* Call before GLFW ends. It unloads XInput, whose thread under Wine 8 may still be running. */
void mb_system_keep_gamepad_library(void);

/* Whether it is one that takes escape sequences. */
bool mb_stderr_is_terminal(void);

/* Gives `take` each file that a word's wildcards match, where the shell has left that undone, and
 * else the word itself. A result other than 0 stops it, and is returned. */
int mb_system_expand(const char *word, int (*take)(void *user, const char *path), void *user);

/* A word in quotes that the system's shell takes off again, to be freed; NULL when out of memory.
 */
char *mb_system_quote(const char *word);

/* ---- Interruption ---- */

/* From here on, Ctrl-C and its kin call `clean_up` on a thread of their own, and then end the
 * program. A closed pipe or a file past its size limit only fails the write. Call it before any
 * thread starts. */
int mb_system_catch_interruptions(void (*clean_up)(void));

/* The one lock, for what `clean_up` reads. */
void mb_system_lock(void);
void mb_system_unlock(void);

/* ---- Child processes, which Ctrl-C does not reach ---- */

typedef struct mb_process {
    intptr_t id, group;
} mb_process;

/* Runs a program from the PATH, with no shell. `arguments` ends in NULL. Its stderr is `log`, and
 * `input` leads to its stdin. */
int mb_process_start(const char *const *arguments, FILE *log, mb_process *process, FILE **input);

/* These two may be called until the process is released. The second returns its exit status, or
 * minus the signal that ended it. */
void mb_process_kill(const mb_process *process);
int64_t mb_process_wait(const mb_process *process);

void mb_process_release(const mb_process *process);

#endif
