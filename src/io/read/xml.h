/* Walks an XML file with expat. It tells where text stands and keeps none, since that is the bulk.
 */
#ifndef MB_IO_READ_XML_H
#define MB_IO_READ_XML_H

#include "io/read/source.h"

typedef struct mb_xml_element {
    const char *name, *parent; /* the root's parent is "" */
    const char **attributes;
    uint64_t end; /* the offset after its start tag */
} mb_xml_element;

typedef struct mb_xml_visitor {
    void *context;
    /* The source's mark is at the element. Setting `stop` ends the walk. */
    mb_status (*element)(void *context, const mb_xml_element *element, bool *stop);
    /* The start of each run of text between two tags, unless it is blank. */
    void (*text)(void *context, const char *parent, uint64_t offset);
} mb_xml_visitor;

/* A document type is refused, so no entity can expand or name another file. */
mb_status mb_xml_walk(mb_source *source, mb_xml_visitor visitor);

/* NULL if it has none. */
const char *mb_xml_attribute(const mb_xml_element *element, const char *name);

#endif
