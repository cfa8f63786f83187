/* --legend: what it shows, and the room that the default view leaves for it. */
#ifndef MB_DOCUMENT_LEGEND_H
#define MB_DOCUMENT_LEGEND_H

#include "document/state.h"

/* Makes the document's legend, if one is asked for and the colours mean something. */
mb_status mb_legend_resolve(mb_document *document, mb_error *error);

/* As mb_picture_frame, but the box keeps clear of the legend. */
void mb_legend_frame_beside(mb_document *document, const mb_box *box);

#endif
