/* render to .mp4, .webm and .gif, by piping raw frames to ffmpeg. */
#include "cli/bands.h"
#include "cli/render.h"
#include "program/child.h"
#include "program/guard.h"
#include "system/system.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { GIF_LONGEST_DELAY = 65535 }; /* hundredths of a second */

/* ffmpeg refuses a frame whose sides, each grown by the margin, span this many pixels. */
enum { FFMPEG_MARGIN = 128, FFMPEG_PIXELS = 1 << 28 };

enum { OPENH264_PIXELS = 9437184, OPENH264_LEAST_SIDE = 16, MACROBLOCK = 16 };
enum { LEAST_BIT_RATE = 1000000, MOST_BIT_RATE = 240000000 };
static const double bits_a_pixel = 0.5;

enum { GIF_SAMPLES = 12, MOST_ARGUMENTS = 64 };

typedef struct command_line {
    const char *words[MOST_ARGUMENTS];
    size_t count;
    char size[MB_NUMBER_SIZE], rate[MB_NUMBER_SIZE], delay[MB_NUMBER_SIZE], filter[512];
    char bit_rate[MB_NUMBER_SIZE];
} command_line;

typedef struct video_run {
    render_format format;
    uint64_t samples; /* frames that are sent ahead, for a GIF's palette */
    app_child *ffmpeg;
    bool refused;
} video_run;

static void add_words(command_line *line, const char *const *words) {
    while (*words) line->words[line->count++] = *words++;
}

#define ADD(line, ...) add_words(line, (const char *const[]){__VA_ARGS__, NULL})

/* Without these tags a player guesses the matrix from the size, and colours shift. ffmpeg takes
 * them from the options in version 4, but from the frames since 7.1. */
static void add_yuv(command_line *line, const char *pixel_format) {
    append_text(line->filter, sizeof line->filter,
                "scale=out_color_matrix=bt709,format=%s,"
                "setparams=color_primaries=bt709:color_trc=iec61966-2-1",
                pixel_format);
    ADD(line, "-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "iec61966-2-1",
        "-color_range", "tv");
}

static void add_mp4(command_line *line, const mb_picture *picture, double fps) {
    /* Players need 4:2:0, and H.264 then needs even sides: repeat the last column or row. */
    const uint32_t right = picture->width % 2, bottom = picture->height % 2;
    if (right || bottom)
        append_text(line->filter, sizeof line->filter,
                    "pad=iw+%u:ih+%u,fillborders=right=%u:bottom=%u:mode=smear,", right, bottom,
                    right, bottom);
    add_yuv(line, "yuv420p");
    /* The codec's name picks x264 or, in a build without it, OpenH264. x264 goes by the rate
     * factor. OpenH264 knows only the bit rate, whose default suits a thumbnail. */
    const double bits = bits_a_pixel * picture->width * picture->height * fps;
    mb_format_double(line->bit_rate, round(CLAMP(bits, LEAST_BIT_RATE, MOST_BIT_RATE)));
    ADD(line, "-c:v", "h264", "-preset", "veryfast", "-crf", "17", "-b:v", line->bit_rate,
        "-movflags", "+faststart", "-f", "mp4");
}

static void add_webm(command_line *line, const mb_picture *picture) {
    add_yuv(line, picture->background.alpha == 0 ? "yuva420p" : "yuv420p");
    ADD(line, "-c:v", "libvpx-vp9", "-crf", "24", "-b:v", "0", "-deadline", "realtime", "-cpu-used",
        "6", "-row-mt", "1", "-f", "webm");
}

/* One palette from a few frames that come first. Made from all frames, it would keep them all in
 * memory. Ordered dither stays still from frame to frame. */
static void add_gif(command_line *line, uint64_t samples, double fps) {
    append_text(line->filter, sizeof line->filter,
                "split[early][late];[early]trim=end_frame=%" PRIu64 ",palettegen[palette];"
                "[late]trim=start_frame=%" PRIu64 ",setpts=PTS-STARTPTS[frames];"
                "[frames][palette]paletteuse=dither=bayer:bayer_scale=4:diff_mode=rectangle",
                samples, samples);
    /* In ffmpeg 7, setpts forgets how long the last frame lasts. */
    mb_format_double(line->delay, fmin(round(100 / fps), GIF_LONGEST_DELAY));
    ADD(line, "-final_delay", line->delay, "-loop", "0", "-f", "gif");
}

static mb_status start_ffmpeg(const mb_document *document, const char *path, video_run *video,
                              mb_error *error) {
    /* The prefix keeps a name from being read as an option or a protocol. */
    const size_t size = strlen(path) + sizeof "file:";
    char *target = calloc(size, 1);
    if (!target) return FAIL_MEMORY(error);
    append_text(target, size, "file:%s", path);

    command_line line = {0};
    append_text(line.size, sizeof line.size, "%ux%u", document->picture.width,
                document->picture.height);
    const double fps =
        video->format == FORMAT_GIF ? fmin(document->fps, GIF_MOST_FPS) : document->fps;
    mb_format_double(line.rate, fps);
    ADD(&line, "ffmpeg", "-loglevel", "error", "-xerror", "-y", "-f", "rawvideo", "-pixel_format",
        "rgba", "-video_size", line.size, "-framerate", line.rate, "-i", "pipe:0");
    if (video->format == FORMAT_MP4) add_mp4(&line, &document->picture, fps);
    if (video->format == FORMAT_WEBM) add_webm(&line, &document->picture);
    if (video->format == FORMAT_GIF) add_gif(&line, video->samples, fps);
    ADD(&line, "-vf", line.filter, "-fflags", "+bitexact", target);
    const mb_status status =
        child_start(line.words, mb_system_ffmpeg_advice, &video->ffmpeg, error);
    free(target);
    return status;
}

static mb_status send_band(void *user, const row_band *band, mb_error *error) {
    video_run *video = user;
    video->refused = !child_write(video->ffmpeg, band->pixels, band->size);
    return video->refused ? FAIL(error, MB_ERROR_FILE, "ffmpeg stopped reading") : MB_OK;
}

static mb_status send_frames(app_job *job, video_run *video, mb_error *error) {
    mb_document *document = job->document;
    const uint64_t first = document->run_start, count = document->run_length;
    band_writer writer = {.lanes = 1, .write = send_band, .user = video};
    TRY(job_attach(job, error));
    if (video->format == FORMAT_MP4 && document->picture.background.alpha == 0) {
        note(job->console, ".mp4 has no transparency, so the background is black; .webm keeps it");
        document->picture.background = (mb_color){.alpha = 0xff};
    }
    writer.previews = true;
    if (video->samples > 0) {
        const uint64_t stride = (count - 1) / MAX(video->samples - 1, 1);
        TRY(render_bands(job, first, video->samples, stride, &writer, "choosing colours", error));
    }
    writer.previews = false;
    return render_bands(job, first, count, 1, &writer, "rendering", error);
}

/* A build of ffmpeg that lacks an encoder may only complain of that encoder's options. */
static mb_status finish_ffmpeg(const video_run *video, mb_error *error) {
    const mb_status status = child_finish(video->ffmpeg, error);
    if (status != MB_OK && video->format != FORMAT_GIF &&
        (strstr(error->message, "Unrecognized option") ||
         strstr(error->message, "Unknown encoder")))
        append_text(error->message, sizeof error->message, " (it must be built with %s)",
                    video->format == FORMAT_MP4 ? "libx264 or libopenh264" : "libvpx");
    return status;
}

static mb_status encode(app_job *job, const char *path, video_run *video, mb_error *error) {
    TRY(start_ffmpeg(job->document, path, video, error));
    const mb_status status = send_frames(job, video, error);
    if (status == MB_OK || video->refused) return finish_ffmpeg(video, error);
    child_abandon(video->ffmpeg);
    return status;
}

/* Only a size that OpenH264 refuses makes it worth asking whether ffmpeg has x264. */
static mb_status check_h264_size(const mb_picture *picture, mb_error *error) {
    const uint32_t width = picture->width, height = picture->height;
    const uint32_t blocks = ((width - 1) / MACROBLOCK + 1) * ((height - 1) / MACROBLOCK + 1);
    if (blocks * MACROBLOCK * MACROBLOCK <= OPENH264_PIXELS &&
        MIN(width + width % 2, height + height % 2) >= OPENH264_LEAST_SIDE)
        return MB_OK;
    command_line line = {0};
    ADD(&line, "ffmpeg", "-loglevel", "error", "-f", "rawvideo", "-pixel_format", "gray",
        "-video_size", "2x2", "-i", "pipe:0", "-c:v", "libx264", "-f", "null", "-");
    app_child *trial = NULL;
    TRY(child_start(line.words, mb_system_ffmpeg_advice, &trial, error));
    (void)child_write(trial, (const uint8_t[4]){0}, 4);
    if (child_finish(trial, NULL) == MB_OK) return MB_OK;
    return FAIL(error, MB_ERROR_LIMIT,
                "this ffmpeg has no libx264, and %ux%u is outside OpenH264's limits of at most "
                "9,437,184 pixels and at least 16 a side; choose another size, or .webm",
                width, height);
}

static mb_status write_video(app_job *job, const char *name, video_run *video, mb_error *error) {
    mb_output *output = NULL;
    TRY(guarded_output_create(name, &output, error));
    const char *temporary = mb_output_temporary_path(output);
    const mb_status status = encode(job, temporary ? temporary : name, video, error);
    return guarded_output_finish(output, status, error);
}

mb_status render_video(app_job *job, render_format format, mb_error *error) {
    const mb_document *document = job->document;
    if ((document->picture.width + FFMPEG_MARGIN) * (document->picture.height + FFMPEG_MARGIN) >=
        FFMPEG_PIXELS)
        return FAIL(error, MB_ERROR_LIMIT,
                    "a video's frame is past ffmpeg's limit of about 16254x16254 pixels; write "
                    "numbered PNGs");
    if (format == FORMAT_MP4) TRY(check_h264_size(&document->picture, error));
    video_run video = {
        format, .samples = format == FORMAT_GIF ? MIN(document->run_length, GIF_SAMPLES) : 0};
    char *name = NULL;
    TRY(output_name(&job->outputs, document->run_start, &name, error));
    const mb_status status = write_video(job, name, &video, error);
    free(name);
    TRY(status);
    if (format == FORMAT_GIF && document->fps > GIF_MOST_FPS)
        note(job->console, "a GIF plays at most %d frames a second; --fps %d keeps the true speed",
             GIF_MOST_FPS, GIF_MOST_FPS);
    return MB_OK;
}
