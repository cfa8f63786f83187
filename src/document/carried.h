/* The attributes that --attributes carries to a mesh's vertices. */
#ifndef MB_DOCUMENT_CARRIED_H
#define MB_DOCUMENT_CARRIED_H

#include "document/settings.h"

#include <metaballs/mesh.h>

typedef struct carried_attributes {
    size_t count;
    char names[MB_MAX_ATTRIBUTE_WIDTH][MB_NAME_SIZE]; /* each once */
    /* For a reader: all but the velocity, which it reads anyway and motion may give. */
    char to_read[SETTING_TEXT_SIZE];
} carried_attributes;

mb_status mb_carried_parse(const document_settings *settings, carried_attributes *carried,
                           mb_error *error);

/* Points to the values of one name, in the points or their balls. False where they have none. */
bool mb_carried_find(const char *name, const mb_points *points, size_t own_count,
                     const mb_ball *balls, mb_ball_attribute *found);

bool mb_is_velocity(const char *name);

#endif
