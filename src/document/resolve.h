/* Turns settings into the library's field and picture. */
#ifndef MB_DOCUMENT_RESOLVE_H
#define MB_DOCUMENT_RESOLVE_H

#include "document/state.h"

/* Each sets and checks the document's member of its name. */
mb_status mb_resolve_field(mb_document *document, mb_error *error);
mb_status mb_resolve_picture(mb_document *document, mb_error *error);

#endif
