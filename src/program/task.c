#include "program/task.h"

#include "system/system.h"

#include <stdlib.h>

app_task *task_start(void (*work)(void *), void *argument) {
    app_task *task = malloc(sizeof *task);
    if (task) {
        *task = (app_task){.work = work, .argument = argument};
        if (mb_thread_start(task)) return task;
    }
    free(task);
    work(argument);
    return NULL;
}

void task_wait(app_task *task) {
    if (!task) return;
    mb_thread_join(task);
    free(task);
}
