/* Stands in for the viewer, which the copies of the program leave out. */
#include "viewer/viewer.h"

#include <stdlib.h>

__attribute__((weak)) mb_status viewer_run(const mb_document_desc *desc, app_console *console,
                                           mb_error *error) {
    (void)desc, (void)console, (void)error;
    abort();
}
