/* system.h for Linux, macOS and the BSDs. */
// NOLINTBEGIN(bugprone-reserved-identifier)
#define _GNU_SOURCE
#define _FILE_OFFSET_BITS 64
// NOLINTEND(bugprone-reserved-identifier)
#include "system/system.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#ifdef __APPLE__
#include <crt_externs.h>
#define environ (*_NSGetEnviron())
#define st_ctim st_ctimespec
#elif !defined(__linux__)
extern char **environ;
#endif

enum { MAX_LINKS = 40, MAX_ATTEMPTS = 100 };

const char *mb_system_reason(int cause) {
    return strerror(cause);
}

/* ---- Time, threads and memory ---- */

struct timespec mb_now(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now;
}

void mb_sleep(unsigned milliseconds) {
    const struct timespec pause = {milliseconds / 1000, milliseconds % 1000 * 1000000L};
    (void)nanosleep(&pause, NULL);
}

size_t mb_processor_count(void) {
    const long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (size_t)count : 1;
}

static void *serve(void *started) {
    const mb_thread *thread = started;
    thread->work(thread->argument);
    return NULL;
}

bool mb_thread_start(mb_thread *thread) {
    pthread_t handle;
    if (pthread_create(&handle, NULL, serve, thread) != 0) return false;
    thread->handle = (uintptr_t)handle;
    return true;
}

void mb_thread_join(mb_thread *thread) {
    pthread_join((pthread_t)thread->handle, NULL);
}

void mb_ask_for_huge_pages(void *start, size_t size) {
#ifdef MADV_HUGEPAGE
    const size_t page = 2 << 20, skipped = -(uintptr_t)start % page;
    if (size >= 2 * page)
        (void)madvise((char *)start + skipped, (size - skipped) / page * page, MADV_HUGEPAGE);
#else
    (void)start, (void)size;
#endif
}

void mb_return_freed_memory(void) {
#ifdef __GLIBC__
    /* Left alone, the threshold rises with each large block that is freed. */
    (void)mallopt(M_MMAP_THRESHOLD, 1 << 19);
#endif
}

/* ---- What is installed ---- */

bool mb_system_has_vulkan_loader(void) {
    return true;
}

#ifdef __APPLE__
const char mb_system_driver_advice[] = "install MoltenVK (brew install molten-vk)";
const char mb_system_ffmpeg_advice[] = "brew install ffmpeg";
#else
const char mb_system_driver_advice[] =
    "install your GPU's, or Mesa's software driver (mesa-vulkan-drivers)";
const char mb_system_ffmpeg_advice[] = "install the package ffmpeg";
#endif

const mb_system_font mb_system_fonts[] = {
    {"DejaVu Sans", "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf"},
    {"DejaVu Sans", "/usr/share/fonts/dejavu-sans-fonts/DejaVuSans.ttf"},
    {"DejaVu Sans", "/usr/share/fonts/TTF/DejaVuSans.ttf"},
    {"Liberation Sans", "/usr/share/fonts/truetype/liberation/LiberationSans-Regular.ttf"},
    {"Liberation Sans", "/usr/share/fonts/liberation-sans-fonts/LiberationSans-Regular.ttf"},
    {"Noto Sans", "/usr/share/fonts/truetype/noto/NotoSans-Regular.ttf"},
    {"Noto Sans", "/usr/share/fonts/noto/NotoSans-Regular.ttf"},
    {"Arial", "/System/Library/Fonts/Supplemental/Arial.ttf"},
    {NULL, NULL}};

/* ---- Files ---- */

static mb_file_kind describe_file(int failed, const struct stat *file, mb_file_stamp *stamp) {
    if (stamp) *stamp = (mb_file_stamp){0};
    if (failed) return MB_FILE_MISSING;
    if (!S_ISREG(file->st_mode)) return S_ISFIFO(file->st_mode) ? MB_FILE_PIPE : MB_FILE_OTHER;
    if (stamp)
        *stamp = (mb_file_stamp){{(uint64_t)file->st_dev, file->st_ino},
                                 (uint64_t)file->st_size,
                                 (uint64_t)file->st_ctim.tv_sec * 1000000000 +
                                     (uint64_t)file->st_ctim.tv_nsec};
    return MB_FILE_REGULAR;
}

mb_file_kind mb_system_inspect(const char *path, mb_file_stamp *stamp) {
    struct stat file = {0};
    return describe_file(strcmp(path, "-") == 0 ? 0 : stat(path, &file), &file, stamp);
}

mb_file_kind mb_system_inspect_stream(FILE *stream, mb_file_stamp *stamp) {
    struct stat file;
    return describe_file(fstat(fileno(stream), &file), &file, stamp);
}

bool mb_system_exists(const char *path) {
    struct stat file;
    return lstat(path, &file) == 0;
}

/* Takes the result of a call that makes a descriptor. We buffer reads and writes ourselves. */
static int open_stream(int descriptor, const char *mode, FILE **file) {
    if (descriptor < 0) return errno;
    *file = fdopen(descriptor, mode);
    if (*file) {
        (void)setvbuf(*file, NULL, _IONBF, 0);
        return 0;
    }
    const int cause = errno;
    close(descriptor);
    return cause;
}

static int duplicate(int descriptor) {
    return fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
}

int mb_system_open(const char *path, FILE **file, uint64_t *size) {
    const int descriptor =
        strcmp(path, "-") == 0 ? duplicate(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    const bool seekable = descriptor >= 0 && fstat(descriptor, &status) == 0 &&
                          S_ISREG(status.st_mode) && lseek(descriptor, 0, SEEK_CUR) == 0;
    *size = seekable ? (uint64_t)status.st_size : MB_UNKNOWN_SIZE;
    return open_stream(descriptor, "rb", file);
}

int mb_system_seek(FILE *file, uint64_t offset) {
    return fseeko(file, (off_t)offset, SEEK_SET) ? errno : 0;
}

int mb_system_make_absolute(char *path, size_t size) {
    if (*path == '/') return 0;
    char folder[PATH_MAX];
    if (!getcwd(folder, sizeof folder)) return errno;
    const size_t start = strlen(folder) + 1, length = strlen(path);
    if (start + length >= size) return ENAMETOOLONG;
    memmove(path + start, path, length + 1);
    memcpy(path, folder, start - 1);
    path[start - 1] = '/';
    return 0;
}

/* Not tmpfile, which ignores TMPDIR. */
int mb_system_create_scratch(FILE **file) {
    const char *folder = getenv("TMPDIR");
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/metaballs-XXXXXX", folder && *folder ? folder : "/tmp");
    const int descriptor = mkstemp(path);
    if (descriptor < 0) return errno;
    unlink(path);
    (void)fcntl(descriptor, F_SETFD, FD_CLOEXEC);
    return open_stream(descriptor, "w+b", file);
}

/* `name` in the folder of `path`. It starts with "/" or "./", so no program takes it for an option
 * or a protocol. */
static char *beside(const char *path, const char *name) {
    const char *slash = strrchr(path, '/');
    const int folder = slash ? (int)(slash + 1 - path) : 0;
    const size_t size = (size_t)folder + strlen(name) + 3;
    char *joined = malloc(size);
    if (joined)
        (void)snprintf(joined, size, "%s%.*s%s", *path == '/' ? "" : "./", folder, path, name);
    return joined;
}

static bool names_descriptor(const char *path) {
    return strncmp(path, "/dev/fd/", 8) == 0 || strncmp(path, "/proc/self/fd/", 14) == 0;
}

/* Unlike realpath, this also follows a link to a file that does not exist yet. */
static int follow_links(const char *path, char **target) {
    *target = strdup(path);
    for (int i = 0; *target && i < MAX_LINKS; i++) {
        char link[PATH_MAX];
        const ssize_t length = readlink(*target, link, sizeof link - 1);
        if (length < 0 || names_descriptor(*target)) return 0;
        link[length] = 0;
        char *next = link[0] == '/' ? strdup(link) : beside(*target, link);
        free(*target);
        *target = next;
    }
    return *target ? ELOOP : ENOMEM;
}

/* Not mkstemp: its file is private, and the umask cannot be read safely among threads. */
static int create_temporary(mb_new_file *created, const struct stat *older) {
    const mode_t mode = older ? older->st_mode & 0777 : 0666;
    int descriptor = -1;
    for (int i = 0; descriptor < 0; i++) {
        char name[64];
        (void)snprintf(name, sizeof name, ".metaballs-%ld-%ld", (long)getpid(),
                       mb_now().tv_nsec + i);
        free(created->temporary);
        created->temporary = beside(created->target, name);
        if (!created->temporary) return ENOMEM;
        descriptor = open(created->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (descriptor < 0 && (errno != EEXIST || i == MAX_ATTEMPTS)) return errno;
    }
    if (older) {
        /* Only the superuser may give a file away, and some file systems have no modes. */
        if (fchown(descriptor, older->st_uid, older->st_gid) != 0)
            (void)!fchown(descriptor, (uid_t)-1, older->st_gid);
        (void)fchmod(descriptor, mode);
    }
    const int cause = open_stream(descriptor, "wb", &created->file);
    if (cause) unlink(created->temporary);
    return cause;
}

int mb_system_create(const char *path, mb_new_file *created) {
    *created = (mb_new_file){0};
    if (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0)
        return open_stream(duplicate(STDOUT_FILENO), "wb", &created->file);

    struct stat older;
    const bool exists = stat(path, &older) == 0;
    if (!exists && (errno != ENOENT || !*path)) return errno;
    const int cause = follow_links(path, &created->target);
    if (cause) return cause;
    if (exists && (!S_ISREG(older.st_mode) || names_descriptor(created->target))) {
        free(created->target);
        created->target = NULL;
        return open_stream(open(path, O_WRONLY | O_APPEND | O_CLOEXEC), "wb", &created->file);
    }
    /* Renaming would replace a read-only file without a word. */
    if (exists && access(path, W_OK) != 0) return errno;
    return create_temporary(created, exists ? &older : NULL);
}

int mb_system_replace(const char *temporary, const char *target) {
    return rename(temporary, target) ? errno : 0;
}

void mb_system_remove(const char *path) {
    unlink(path);
}

/* ---- The program's words and terminal ---- */

int mb_system_start_program(int *argc, char ***argv) {
    (void)argc, (void)argv;
    return 0;
}

void mb_system_keep_terminal(void) {
}

void mb_system_keep_gamepad_library(void) {
}

bool mb_stderr_is_terminal(void) {
    return isatty(STDERR_FILENO);
}

int mb_system_expand(const char *word, int (*take)(void *user, const char *path), void *user) {
    return take(user, word);
}

char *mb_system_quote(const char *word) {
    char *quoted = calloc(4 * strlen(word) + sizeof "''", 1), *end = quoted;
    if (!quoted) return NULL;
    for (*end++ = '\''; *word; *end++ = *word++)
        if (*word == '\'') end = stpcpy(end, "'\\'");
    *end = '\'';
    return quoted;
}

/* ---- Interruption ---- */

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static sigset_t watched_signals;
static void (*on_interruption)(void);

static void *watch_signals(void *unused) {
    int caught = 0;
    if (sigwait(&watched_signals, &caught) != 0) return unused;
    on_interruption();
    /* Die of the signal, so that a shell script stops too. */
    pthread_sigmask(SIG_UNBLOCK, &watched_signals, NULL);
    (void)raise(caught);
    _exit(EXIT_FAILURE);
}

int mb_system_catch_interruptions(void (*clean_up)(void)) {
    static const int fatal[] = {SIGINT, SIGTERM, SIGHUP, 0};
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
    on_interruption = clean_up;
    sigemptyset(&watched_signals);
    for (const int *number = fatal; *number; number++) {
        struct sigaction inherited;
        /* What nohup has switched off stays off. */
        if (sigaction(*number, NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
            sigaddset(&watched_signals, *number);
    }
    pthread_sigmask(SIG_BLOCK, &watched_signals, NULL);
    pthread_t watcher;
    const int cause = pthread_create(&watcher, NULL, watch_signals, NULL);
    return cause ? cause : pthread_detach(watcher);
}

void mb_system_lock(void) {
    pthread_mutex_lock(&lock);
}

void mb_system_unlock(void) {
    pthread_mutex_unlock(&lock);
}

/* ---- Child processes ---- */

/* The child gets a process group of its own, so that Ctrl-C reaches only us. */
static int spawn(const char *const *arguments, int input, int log, pid_t *id) {
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    sigset_t none;
    sigemptyset(&none);
    int cause = posix_spawn_file_actions_init(&files);
    if (cause) return cause;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETPGROUP);
    cause = posix_spawn_file_actions_adddup2(&files, input, STDIN_FILENO);
    if (!cause) cause = posix_spawn_file_actions_adddup2(&files, log, STDERR_FILENO);
    if (!cause)
        cause =
            posix_spawnp(id, arguments[0], &files, &attributes, (char *const *)arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return cause;
}

int mb_process_start(const char *const *arguments, FILE *log, mb_process *process, FILE **input) {
    int ends[2];
    if (pipe(ends) != 0) return errno;
    for (int i = 0; i < 2; i++) (void)fcntl(ends[i], F_SETFD, FD_CLOEXEC);
#ifdef F_SETPIPE_SZ
    /* With the usual 64 KiB, the two sides would take turns many times a frame. */
    (void)fcntl(ends[1], F_SETPIPE_SZ, 1 << 20);
#endif
    pid_t id = 0;
    int cause = open_stream(ends[1], "wb", input);
    if (!cause) {
        cause = spawn(arguments, ends[0], fileno(log), &id);
        if (cause) (void)fclose(*input);
    }
    close(ends[0]);
    *process = (mb_process){.id = id};
    return cause;
}

void mb_process_kill(const mb_process *process) {
    kill((pid_t)process->id, SIGKILL);
}

int64_t mb_process_wait(const mb_process *process) {
    siginfo_t end = {0};
    while (waitid(P_PID, (id_t)process->id, &end, WEXITED | WNOWAIT) != 0 && errno == EINTR)
        continue;
    return end.si_code == CLD_EXITED ? end.si_status : -end.si_status;
}

void mb_process_release(const mb_process *process) {
    waitpid((pid_t)process->id, NULL, 0);
}
