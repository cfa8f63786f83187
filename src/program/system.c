/* For pipe2 and environ. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier) */

#include "program/system.h"

#include "program/basics.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

double seconds_now(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

bool stderr_is_terminal(void) {
    return isatty(STDERR_FILENO);
}

size_t processor_count(void) {
    const long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 1 ? (size_t)count : 1;
}

void return_freed_memory(void) {
#ifdef __GLIBC__
    /* Left alone, the threshold rises with each large block that is freed. */
    (void)mallopt(M_MMAP_THRESHOLD, 1 << 19);
#endif
}

bool file_exists(const char *path) {
    struct stat file;
    return lstat(path, &file) == 0;
}

bool is_named_pipe(const char *path) {
    struct stat file;
    return stat(path, &file) == 0 && S_ISFIFO(file.st_mode);
}

bool identify_file(const char *path, bool written, file_identity *identity) {
    struct stat file;
    const int standard = written ? STDOUT_FILENO : STDIN_FILENO;
    if (strcmp(path, "-") == 0 ? fstat(standard, &file) : stat(path, &file)) return false;
    *identity = (file_identity){file.st_dev, file.st_ino};
    return S_ISREG(file.st_mode);
}

bool is_lasting_file(const char *path) {
    file_identity identity;
    return strcmp(path, "-") != 0 && identify_file(path, false, &identity);
}

struct app_task {
    pthread_t thread;
    void (*work)(void *);
    void *argument;
};

static void *run_task(void *started) {
    app_task *task = started;
    task->work(task->argument);
    return NULL;
}

app_task *task_start(void (*work)(void *), void *argument) {
    app_task *task = malloc(sizeof *task);
    if (task) {
        *task = (app_task){.work = work, .argument = argument};
        if (pthread_create(&task->thread, NULL, run_task, task) == 0) return task;
    }
    free(task);
    work(argument);
    return NULL;
}

void task_wait(app_task *task) {
    if (!task) return;
    pthread_join(task->thread, NULL);
    free(task);
}

typedef struct guarded {
    struct guarded *next;
    const mb_output *output;
    char path[]; /* a copy, since it must outlast the commit */
} guarded;

/* What an interruption cleans up. The watcher takes the lock and never gives it back. */
static struct {
    pthread_mutex_t lock;
    sigset_t signals;
    guarded *outputs;
    pid_t child;
} guard = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void *watch_signals(void *unused) {
    int caught = 0;
    if (sigwait(&guard.signals, &caught) != 0) return unused;
    pthread_mutex_lock(&guard.lock);
    if (guard.child > 0 && kill(guard.child, SIGKILL) == 0) waitpid(guard.child, NULL, 0);
    for (const guarded *entry = guard.outputs; entry; entry = entry->next) unlink(entry->path);
    (void)fprintf(stderr, "%smetaballs: interrupted\n", stderr_is_terminal() ? "\r\033[K" : "");
    /* Die of the signal, so that a shell script stops too. */
    pthread_sigmask(SIG_UNBLOCK, &guard.signals, NULL);
    (void)raise(caught);
    _exit(EXIT_FAILURE);
}

mb_status guard_against_signals(mb_error *error) {
    static const int fatal[] = {SIGINT, SIGTERM, SIGHUP};
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
    sigemptyset(&guard.signals);
    for (size_t i = 0; i < LENGTH(fatal); i++) {
        struct sigaction inherited;
        /* What nohup has switched off stays off. */
        if (sigaction(fatal[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
            sigaddset(&guard.signals, fatal[i]);
    }
    pthread_sigmask(SIG_BLOCK, &guard.signals, NULL);
    pthread_t watcher;
    const int failure = pthread_create(&watcher, NULL, watch_signals, NULL);
    if (failure)
        return FAIL(error, MB_ERROR_MEMORY, "cannot start a thread: %s", strerror(failure));
    pthread_detach(watcher);
    return MB_OK;
}

static mb_status create_and_list(const char *path, mb_output **output, mb_error *error) {
    TRY(mb_output_create(path, output, error));
    const char *temporary = mb_output_temporary_path(*output);
    if (!temporary) return MB_OK;
    const size_t size = strlen(temporary) + 1;
    guarded *entry = malloc(sizeof *entry + size);
    if (!entry) {
        mb_output_discard(*output);
        *output = NULL;
        return FAIL_MEMORY(error);
    }
    entry->next = guard.outputs;
    entry->output = *output;
    memcpy(entry->path, temporary, size);
    guard.outputs = entry;
    return MB_OK;
}

mb_status guarded_output_create(const char *path, mb_output **output, mb_error *error) {
    /* Opening a pipe waits for its reader, which must not hold up an interruption. */
    if (is_named_pipe(path)) return mb_output_create(path, output, error);
    pthread_mutex_lock(&guard.lock);
    const mb_status status = create_and_list(path, output, error);
    pthread_mutex_unlock(&guard.lock);
    return status;
}

mb_status guarded_output_finish(mb_output *output, mb_status status, mb_error *error) {
    if (!output) return status;
    pthread_mutex_lock(&guard.lock);
    guarded *own = guard.outputs;
    while (own && own->output != output) own = own->next;
    if (own) own->output = NULL;
    pthread_mutex_unlock(&guard.lock);

    if (status == MB_OK)
        status = mb_output_commit(output, error);
    else
        mb_output_discard(output);

    pthread_mutex_lock(&guard.lock);
    guarded **link = &guard.outputs;
    while (*link != own) link = &(*link)->next;
    if (own) *link = own->next;
    pthread_mutex_unlock(&guard.lock);
    free(own);
    return status;
}

struct app_child {
    const char *name;
    pid_t id;
    int input;
    FILE *log; /* a file, so that the child never waits for us to read */
    bool refused_input;
};

/* The child gets a process group of its own, so that Ctrl-C reaches only us. */
static int spawn(const char *const *arguments, int input, app_child *child) {
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    sigset_t none;
    sigemptyset(&none);
    int failure = posix_spawn_file_actions_init(&files);
    if (failure) return failure;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETPGROUP);
    failure = posix_spawn_file_actions_adddup2(&files, input, STDIN_FILENO);
    if (!failure)
        failure = posix_spawn_file_actions_adddup2(&files, fileno(child->log), STDERR_FILENO);
    pthread_mutex_lock(&guard.lock);
    if (!failure)
        failure = posix_spawnp(&child->id, arguments[0], &files, &attributes,
                               (char *const *)arguments, environ);
    if (!failure) guard.child = child->id;
    pthread_mutex_unlock(&guard.lock);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return failure;
}

static void child_free(app_child *child) {
    if (child->input >= 0) close(child->input);
    if (child->log) (void)fclose(child->log);
    free(child);
}

mb_status child_start(const char *const *arguments, app_child **started, mb_error *error) {
    app_child *child = malloc(sizeof *child);
    if (!child) return FAIL_MEMORY(error);
    *child = (app_child){.name = arguments[0], .input = -1, .log = tmpfile()};
    int ends[2];
    const bool ready = child->log && pipe2(ends, O_CLOEXEC) == 0;
    const int failure = ready ? spawn(arguments, ends[0], child) : errno;
    if (ready) {
        close(ends[0]);
        child->input = ends[1];
#ifdef F_SETPIPE_SZ
        /* With the usual 64 KiB, the two sides would take turns many times a frame. */
        (void)fcntl(child->input, F_SETPIPE_SZ, 1 << 20);
#endif
    }
    if (ready && !failure) {
        *started = child;
        return MB_OK;
    }
    child_free(child);
    if (ready && failure == ENOENT)
        return FAIL(error, MB_ERROR_FILE, "%s is not installed, or not on the PATH", arguments[0]);
    return FAIL(error, MB_ERROR_FILE, "cannot start %s: %s", arguments[0], strerror(failure));
}

bool child_write(app_child *child, const void *bytes, size_t size) {
    for (size_t done = 0; done < size && !child->refused_input;) {
        const ssize_t written = write(child->input, (const char *)bytes + done, size - done);
        if (written >= 0) done += (size_t)written;
        child->refused_input = written < 0 && errno != EINTR;
    }
    return !child->refused_input;
}

/* The child keeps its number until the watcher can no longer send a signal to it. */
static siginfo_t child_wait(app_child *child) {
    close(child->input);
    child->input = -1;
    siginfo_t end = {0};
    while (waitid(P_PID, (id_t)child->id, &end, WEXITED | WNOWAIT) != 0 && errno == EINTR) continue;
    pthread_mutex_lock(&guard.lock);
    guard.child = 0;
    waitpid(child->id, NULL, 0);
    pthread_mutex_unlock(&guard.lock);
    return end;
}

mb_status child_finish(app_child *child, mb_error *error) {
    const siginfo_t end = child_wait(child);
    mb_status status = MB_OK;
    if (end.si_code != CLD_EXITED || end.si_status != 0 || child->refused_input) {
        char message[512];
        rewind(child->log);
        if (!fgets(message, sizeof message, child->log))
            (void)snprintf(message, sizeof message, "it ended with %s %d",
                           end.si_code == CLD_EXITED ? "status" : "signal", end.si_status);
        message[strcspn(message, "\r\n")] = '\0';
        status = FAIL(error, MB_ERROR_FILE, "%s failed: %s", child->name, message);
    }
    child_free(child);
    return status;
}

void child_abandon(app_child *child) {
    if (!child) return;
    kill(child->id, SIGKILL);
    child_wait(child);
    child_free(child);
}
