/* Which style each group of a picture has. */
#ifndef MB_CORE_STYLES_H
#define MB_CORE_STYLES_H

#include <metaballs/metaballs.h>

static inline mb_style mb_style_of(const mb_picture *picture, uint32_t group) {
    return picture->group_styles ? picture->group_styles[group] : picture->style;
}

static inline bool mb_has_style(const mb_picture *picture, mb_style style) {
    for (uint32_t group = 0; group < MB_MAX_GROUPS; group++)
        if (mb_style_of(picture, group) == style) return true;
    return false;
}

/* The picture as it would be if all were like this group. */
static inline mb_picture mb_picture_of_group(mb_picture picture, uint32_t group) {
    picture.style = mb_style_of(&picture, group);
    picture.group_styles = NULL;
    return picture;
}

#endif
