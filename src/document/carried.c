#include "document/carried.h"

#include "core/arrays.h"
#include "core/error.h"
#include "system/dialect.h"

#include <stdio.h>

bool mb_is_velocity(const char *name) {
    return strcasecmp(name, "velocity") == 0;
}

/* Keeps the name after the last, unless it is empty or there already. */
static void keep_name(carried_attributes *carried) {
    char *name = carried->names[carried->count];
    for (size_t length = strlen(name); length && name[length - 1] == ' ';) name[--length] = 0;
    for (size_t i = 0; i < carried->count; i++)
        if (strcasecmp(carried->names[i], name) == 0) return;
    carried->count += *name != 0;
    if (!*name || mb_is_velocity(name)) return;
    char *end = strchr(carried->to_read, 0); /* it is no longer than the option */
    if (end > carried->to_read) *end++ = ',';
    memcpy(end, name, strlen(name) + 1);
}

mb_status mb_carried_parse(const document_settings *settings, carried_attributes *carried,
                           mb_error *error) {
    *carried = (carried_attributes){0};
    if (!given(settings, OPTION_ATTRIBUTES) || !is_for(settings, MB_PURPOSE_MESH)) return MB_OK;
    for (const char *rest = settings->attributes; *(rest += strspn(rest, ", "));) {
        if (carried->count == MB_MAX_ATTRIBUTE_WIDTH)
            return MB_FAIL(error, MB_ERROR_ARGUMENT, "--attributes takes at most %d names",
                           MB_MAX_ATTRIBUTE_WIDTH);
        const size_t length = strcspn(rest, ",");
        (void)snprintf(carried->names[carried->count], MB_NAME_SIZE, "%.*s", (int)length, rest);
        keep_name(carried);
        rest += length;
    }
    return MB_OK;
}

bool mb_carried_find(const char *name, const mb_points *points, size_t own_count,
                     const mb_ball *balls, mb_ball_attribute *found) {
    for (size_t i = 0; i < points->attribute_count; i++) {
        const mb_attribute *given = &points->attributes[i];
        if (strcasecmp(given->name, name) != 0 || mb_is_velocity(name)) continue;
        const mb_array values = {given->values, given->components * sizeof(double), MB_FLOAT64};
        *found = (mb_ball_attribute){name, given->components, values, own_count};
        return !given->names;
    }
    const mb_ball_arrays own = mb_arrays_of_balls(balls, points->count);
    if (mb_is_velocity(name))
        *found = (mb_ball_attribute){"velocity", 3, own.velocities, own.count};
    else if (strcasecmp(name, "radius") == 0)
        *found = (mb_ball_attribute){name, 1, own.radii, own.count};
    else if (strcasecmp(name, "weight") == 0)
        *found = (mb_ball_attribute){name, 1, own.weights, own.count};
    else
        return false;
    return true;
}
