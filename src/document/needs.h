/* Which of the options' needs a document meets, and so which options have no effect. */
#ifndef MB_DOCUMENT_NEEDS_H
#define MB_DOCUMENT_NEEDS_H

#include "document/state.h"

/* Whether the output shows the balls' colours, or keeps them for later. */
bool mb_needs_colors(const mb_document *document);

#endif
