// Lists the marked pixels in order, after their number.
#version 450
#include "dispatch.glsl"
#include "rays/frame.glsl"

READS(uint, jobs_before); // each pixel, and after the last
WRITES(uint, path_list);

void main() {
    int pixel = invocation_index(), pixels = frame_block.pitch * frame_block.rows;
    if (pixel >= pixels) return;
    uint before = texelFetch(jobs_before, pixel).x, after = texelFetch(jobs_before, pixel + 1).x;
    if (after > before) imageStore(path_list, int(after), uvec4(pixel));
    if (pixel == pixels - 1) imageStore(path_list, 0, uvec4(after));
}
