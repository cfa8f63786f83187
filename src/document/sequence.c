#include "document/sequence.h"

#include "core/error.h"

#include <stdlib.h>
#include <string.h>

static mb_status open_file(file_sequence *sequence, size_t index, mb_error *error) {
    if (sequence->reader && sequence->current == index) return MB_OK;
    mb_reader_close(sequence->reader);
    sequence->reader = NULL;
    sequence->current = index;
    return mb_reader_open(sequence->paths[index], &sequence->desc, &sequence->reader, error);
}

static mb_status count_file(document_settings *settings, file_sequence *sequence, size_t index,
                            mb_error *error) {
    if (sequence->path_count > 1 && strcmp(sequence->paths[index], "-") == 0)
        return MB_FAIL(error, MB_ERROR_ARGUMENT, "standard input cannot be one of several inputs");
    MB_TRY(open_file(sequence, index, error));
    sequence->frame_count += mb_reader_frame_count(sequence->reader);
    sequence->ends[index] = sequence->frame_count;
    const mb_scene_options *options = mb_reader_scene_options(sequence->reader);
    if (index == 0) {
        sequence->scene_file = options != NULL;
        return options ? mb_settings_add_scene(settings, options, FROM_SCENE, error) : MB_OK;
    }
    if (sequence->scene_file == (options != NULL)) return MB_OK;
    const char *scene = sequence->paths[options ? index : 0];
    return MB_FAIL(
        error, MB_ERROR_ARGUMENT,
        "%s is a scene file among particle files; to take its options, give --settings %s", scene,
        scene);
}

mb_status mb_sequence_open(document_settings *settings, const char *text, file_sequence *sequence,
                           mb_error *error) {
    *sequence = (file_sequence){
        .paths = settings->inputs,
        .path_count = settings->input_count,
        .desc = {.columns = given(settings, OPTION_COLUMNS) ? settings->columns : NULL,
                 .attribute = given(settings, OPTION_COLOR_BY) ? settings->color_by : NULL,
                 .select = given(settings, OPTION_SELECT) ? settings->select : NULL,
                 .group_by = given(settings, OPTION_GROUP_BY) ? settings->group_by : NULL,
                 .categorical = settings->color_map.name == MAP_CATEGORICAL,
                 .text = text,
                 .at_rest = moves_as_liquid(settings) || given(settings, OPTION_GRAVITY),
                 .without_water = leaves_out_water(settings)},
        .ends = calloc(settings->input_count, sizeof(size_t))};
    if (!sequence->ends) return MB_FAIL_MEMORY(error);
    MB_TRY(mb_carried_parse(settings, &sequence->carried, error));
    if (*sequence->carried.to_read) sequence->desc.attributes = sequence->carried.to_read;
    for (size_t i = 0; i < sequence->path_count; i++) {
        MB_TRY(count_file(settings, sequence, i, error));
        MB_TRY(mb_tell_progress(settings, "counting frames", i + 1, sequence->path_count, error));
    }
    return MB_OK;
}

void mb_sequence_close(file_sequence *sequence) {
    mb_reader_close(sequence->reader);
    free(sequence->ends);
}

size_t mb_sequence_file_of(const file_sequence *sequence, uint64_t frame) {
    size_t low = 0, high = sequence->path_count - 1;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (frame < sequence->ends[middle])
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

mb_status mb_sequence_read(file_sequence *sequence, size_t frame, mb_points *points,
                           mb_error *error) {
    const size_t file = mb_sequence_file_of(sequence, frame);
    MB_TRY(open_file(sequence, file, error));
    return mb_reader_read(sequence->reader, frame - (file ? sequence->ends[file - 1] : 0), points,
                          error);
}

const char *mb_sequence_name(const file_sequence *sequence) {
    if (sequence->path_count == 0) return "the arrays";
    const char *path = sequence->paths[sequence->current];
    return strcmp(path, "-") == 0 ? "standard input" : path;
}
