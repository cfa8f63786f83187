#include "passes/picture/picture.h"

void mb_picture_pass_record(mb_batch *batch, mb_picture_pass *pass, mb_sort *sort,
                            const mb_balls *balls, const mb_canvas *canvas) {
    (void)pass, (void)sort, (void)balls, (void)canvas;
    batch->status = MB_FAIL(batch->error, MB_ERROR_UNSUPPORTED, "pictures are not built yet");
}

void mb_picture_pass_release(mb_gpu *gpu, mb_picture_pass *pass) {
    mb_buffer_release(gpu, &pass->field);
}
