/* The options that set the scene of a picture: its material, backdrop, light, floor and crop. */
#ifndef MB_DOCUMENT_LOOKS_H
#define MB_DOCUMENT_LOOKS_H

#include "document/state.h"

/* Fills in the picture, and reads the images that it names. */
mb_status mb_looks_resolve(mb_document *document, mb_error *error);

/* The default goes with the style. */
void mb_looks_choose_backdrop(mb_document *document);

/* Hands the images to the scene. */
mb_status mb_looks_attach(mb_document *document, mb_error *error);

/* Finds the floor's height from the extent and the first `count` balls. They may travel as far as
 * the walls if it `has_walls`. */
mb_status mb_looks_find_floor(mb_document *document, size_t count, bool has_walls, mb_error *error);

/* Sets what follows from the camera and the extent. */
void mb_looks_place(mb_document *document);

void mb_looks_dress_mesh(const mb_document *document, mb_mesh *mesh);

#endif
