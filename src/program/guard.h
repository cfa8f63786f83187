/* Leaves nothing behind when the program is interrupted. */
#ifndef PROGRAM_GUARD_H
#define PROGRAM_GUARD_H

#include "system/system.h"

#include <metaballs/files.h>

/* From here on Ctrl-C and its kin first stop the guarded process and remove the guarded outputs'
 * temporary files. Call it before any thread starts. */
mb_status guard_against_interruption(mb_error *error);

/* mb_output_create, and the end of such an output: commit if `status` is MB_OK, else discard. */
mb_status guarded_output_create(const char *path, mb_output **output, mb_error *error);
mb_status guarded_output_finish(mb_output *output, mb_status status, mb_error *error);

/* mb_process_start and mb_process_release, for one process at a time. */
int guarded_process_start(const char *const *arguments, FILE *log, mb_process *process,
                          FILE **input);
void guarded_process_release(const mb_process *process);

#endif
