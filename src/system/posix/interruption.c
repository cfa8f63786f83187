#include "system/posix/posix.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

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
