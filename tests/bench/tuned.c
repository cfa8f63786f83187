/* Linked into a copy of the program, which then takes a GPU's tuning on any device.
 * TUNE="MEMBER VALUE" changes one member of it, and TUNE=list prints those worth a try. */
#include "gpu/tuning.h"

#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct knob {
    const char *name;
    size_t offset, size;
    const char *scene, *values; /* as gpu.py names it; and what the passes accept */
} knob;

#define MEMBER(name) #name, offsetof(mb_tuning, name), sizeof((mb_tuning *)0)->name

static const knob knobs[] = {
    {MEMBER(items_each), "sextic", "2 4"},
    {MEMBER(scan_span), "sextic", "4 16 32"},
    {MEMBER(sort.group_size), "sextic", "32 128"},
    {MEMBER(sort.longest_run), "sextic", "32 128 256"},
    {MEMBER(sort.step), "sextic", "1 2 8"},
    {MEMBER(picture.tile_quads), "sextic", "2"},
    {MEMBER(picture.tile_rows), "sextic", "4"},
    {MEMBER(picture.crowd_step), "sextic", "2 4"},
    {MEMBER(picture.shade_rows), "sextic", "1 4"},
    {MEMBER(picture.shade_quads), "sextic", "2"},
    {MEMBER(picture.tile_rows), "inverse-square", "4"},
    {MEMBER(picture.team), "inverse-square", "8 16"},
    {MEMBER(picture.least_crowd), "inverse-square", "64 512"},
    {MEMBER(picture.far_whole_cells), "inverse-square", "1"},
    {MEMBER(rays.rounds), "glossy", "3 8"},
    {MEMBER(rays.max_rays), "glossy", "1 2 8"},
    {MEMBER(rays.rays_a_pass), "glossy", "2 4"},
    {MEMBER(rays.crowded_lists), "glossy", "1 4"},
    {MEMBER(rays.path_pixels), "glass", "1 2 8"},
    {MEMBER(mesh.slab), "blobs", "262144 4194304"},
    {MEMBER(mesh.least_sieved), "blobs", "100000000"},
    {MEMBER(pace.first_slice), "blobs", "4096"},
    {MEMBER(pace.longest_slice), "blobs", "65536"},
};
enum { KNOB_COUNT = sizeof knobs / sizeof *knobs };

static void turn(mb_tuning *tuning, const char *request) {
    const size_t length = strcspn(request, " ");
    for (const knob *each = knobs; each < knobs + KNOB_COUNT; each++) {
        if (strlen(each->name) != length || strncmp(each->name, request, length) != 0) continue;
        const uint32_t number = (uint32_t)strtoul(request + length, NULL, 10);
        const bool flag = number != 0;
        memcpy((char *)tuning + each->offset,
               each->size == sizeof flag ? (const void *)&flag : &number, each->size);
        return;
    }
    abort();
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names
mb_tuning __real_mb_gpu_tuning(const mb_driver *driver);

mb_tuning __wrap_mb_gpu_tuning(const mb_driver *driver) {
    mb_tuning tuning = __real_mb_gpu_tuning(driver);
    const char *request = getenv("TUNE");
    if (request) turn(&tuning, request);
    return tuning;
}

mb_tuning __wrap_mb_software_tuning(const mb_driver *driver) {
    return __wrap_mb_gpu_tuning(driver);
}
// NOLINTEND(bugprone-reserved-identifier)

__attribute__((constructor)) static void list_on_request(void) {
    const char *request = getenv("TUNE");
    if (!request || strcmp(request, "list") != 0) return;
    for (const knob *each = knobs; each < knobs + KNOB_COUNT; each++)
        printf("%s %s %s\n", each->scene, each->name, each->values);
    exit(0);
}
