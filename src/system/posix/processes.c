#include "system/posix/posix.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __APPLE__
#include <crt_externs.h>
#define environ (*_NSGetEnviron())
#elif !defined(__linux__)
extern char **environ;
#endif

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
    int cause = mb_open_stream(ends[1], "wb", input);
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
