/* Work beside the main thread. */
#ifndef PROGRAM_TASK_H
#define PROGRAM_TASK_H

typedef struct mb_thread app_task;

/* Where no thread can be had, it does the work at once and returns NULL. */
app_task *task_start(void (*work)(void *), void *argument);

/* Waits for the work to end, and frees the task. NULL does nothing. */
void task_wait(app_task *task);

#endif
