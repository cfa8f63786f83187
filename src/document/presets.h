/* The scene files of the folder presets/, built in. */
#ifndef MB_DOCUMENT_PRESETS_H
#define MB_DOCUMENT_PRESETS_H

extern const char *const mb_preset_names[]; /* ends in NULL */

const char *mb_preset_text(int preset);

#endif
