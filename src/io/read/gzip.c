/* The readers go back and forth in a file, which a gzip stream cannot. So it is unpacked once, into
 * a temporary file that has no name. That takes no more memory for many frames than for one. */
#include "io/read/gzip.h"

#include "core/numbers.h"
#include "system/system.h"

#include <errno.h>
#define ZLIB_CONST
#include <zlib.h>

enum { FREE_MIB = 128, MAX_RATIO = 100, BLOCK = 1 << 15, GZIP_ONLY = 16 };

mb_status mb_check_unpacked(mb_source *source, uint64_t packed, uint64_t unpacked) {
    if (unpacked / MAX_RATIO <= packed + ((uint64_t)FREE_MIB << 20) / MAX_RATIO) return MB_OK;
    return MB_FAIL_AT(source, MB_ERROR_LIMIT,
                      "it unpacks to more than the limit of %d MiB and %d times its size", FREE_MIB,
                      MAX_RATIO);
}

static bool is_gzip(mb_text head) {
    return mb_starts_with(head, "\x1f\x8b\x08");
}

static mb_status fail_to_unpack(mb_source *source, int cause) {
    if (cause == ENOMEM) return MB_FAIL_MEMORY(source->error);
    return MB_FAIL(source->error, MB_ERROR_FILE,
                   "cannot unpack %s into the temporary folder: %s; TMPDIR names another",
                   source->name, mb_system_reason(cause));
}

static mb_status unpack_member(mb_source *source, z_stream *stream, FILE *file, uint64_t *size) {
    for (int result = inflateReset(stream); result != Z_STREAM_END;) {
        mb_text packed;
        MB_TRY(mb_source_peek(source, 1, &packed));
        packed = mb_text_part(packed, 0, BLOCK);
        unsigned char block[BLOCK];
        stream->next_in = (const Bytef *)packed.start;
        stream->avail_in = (uInt)packed.length;
        stream->next_out = block;
        stream->avail_out = sizeof block;
        result = inflate(stream, Z_NO_FLUSH);
        mb_source_take(source, packed.length - stream->avail_in);
        if (result == Z_MEM_ERROR) return MB_FAIL_MEMORY(source->error);
        if (result == Z_BUF_ERROR) return MB_BAD_FILE(source, "the gzipped file is cut off");
        if (result != Z_OK && result != Z_STREAM_END)
            return MB_BAD_FILE(source, "the gzipped file is damaged: %s", stream->msg);
        const size_t length = sizeof block - stream->avail_out;
        *size += length;
        MB_TRY(mb_check_unpacked(source, mb_source_offset(source), *size));
        if (fwrite(block, 1, length, file) != length) return fail_to_unpack(source, errno);
    }
    return MB_OK;
}

/* A simulator that appends frames writes a member for each. Tapes pad the end with zeros. */
static mb_status unpack_members(mb_source *source, z_stream *stream, FILE *file, uint64_t *size) {
    for (;;) {
        mb_text rest;
        MB_TRY(mb_source_peek(source, 1, &rest));
        if (!rest.length || !rest.start[0]) break;
        MB_TRY(unpack_member(source, stream, file, size));
    }
    const int cause = mb_system_seek(file, 0);
    return cause ? fail_to_unpack(source, cause) : MB_OK;
}

static mb_status unpack(mb_source *source, FILE *file, uint64_t *size) {
    z_stream stream = {0};
    if (inflateInit2(&stream, MAX_WBITS + GZIP_ONLY) != Z_OK) return MB_FAIL_MEMORY(source->error);
    const mb_status status = unpack_members(source, &stream, file, size);
    (void)inflateEnd(&stream);
    return status;
}

mb_status mb_source_open_unpacked(mb_source *source, const char *path) {
    MB_TRY(mb_source_open(source, path));
    mb_text head;
    MB_TRY(mb_source_peek(source, 3, &head));
    if (!is_gzip(head)) return MB_OK;
    FILE *file;
    const int cause = mb_system_create_scratch(&file);
    if (cause) return fail_to_unpack(source, cause);
    uint64_t size = 0;
    const mb_status status = unpack(source, file, &size);
    if (status == MB_OK) return mb_source_replace(source, file, size);
    (void)fclose(file);
    return status;
}
