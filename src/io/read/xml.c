#include "io/read/xml.h"

#include <expat.h>

enum { BLOCK = 1 << 16, MAX_DEPTH = 32, NAME_SIZE = 32 };

typedef struct walk {
    mb_source *source;
    mb_xml_visitor visitor;
    XML_Parser parser;
    mb_status status;
    bool stopped;
    bool in_text;     /* the visitor knows of the run */
    uint64_t unfed;   /* bytes before the source's offset that expat has not seen */
    uint64_t handled; /* the offset after the last thing that expat reported */
    size_t depth;
    char open[MAX_DEPTH + 1][NAME_SIZE];
} walk;

const char *mb_xml_attribute(const mb_xml_element *element, const char *name) {
    for (const char **pair = element->attributes; *pair; pair += 2)
        if (!strcmp(pair[0], name)) return pair[1];
    return NULL;
}

static void mark_event(walk *state) {
    state->source->mark = state->unfed + (uint64_t)XML_GetCurrentByteIndex(state->parser);
    state->handled = state->source->mark + (uint64_t)XML_GetCurrentByteCount(state->parser);
}

static void stop(walk *state, mb_status status) {
    state->status = status;
    state->stopped = true;
    (void)XML_StopParser(state->parser, XML_FALSE);
}

static void XMLCALL on_start(void *context, const char *name, const char **attributes) {
    walk *state = context;
    mark_event(state);
    state->in_text = false;
    if (state->depth == MAX_DEPTH) {
        stop(state, MB_FAIL_AT(state->source, MB_ERROR_LIMIT,
                               "the nesting is deeper than the limit of %d", MAX_DEPTH));
        return;
    }
    const mb_xml_element element = {name, state->open[state->depth], attributes, state->handled};
    mb_copy_text(state->open[++state->depth], NAME_SIZE, mb_text_of(name));
    bool enough = false;
    const mb_status status = state->visitor.element(state->visitor.context, &element, &enough);
    if (status != MB_OK || enough) stop(state, status);
}

static void XMLCALL on_end(void *context, const char *name) {
    (void)name;
    walk *state = context;
    mark_event(state);
    state->in_text = false;
    state->depth--;
}

static void XMLCALL on_text(void *context, const char *text, int length) {
    walk *state = context;
    mark_event(state);
    if (state->in_text || !mb_trim((mb_text){text, (size_t)length}).length) return;
    state->in_text = true;
    state->visitor.text(state->visitor.context, state->open[state->depth], state->source->mark);
}

static void XMLCALL on_doctype(void *context, const char *name, const char *system,
                               const char *public_id, int has_subset) {
    (void)name, (void)system, (void)public_id, (void)has_subset;
    walk *state = context;
    mark_event(state);
    stop(state, MB_BAD_FILE(state->source, "the XML has a DOCTYPE, and its entities are not read"));
}

static mb_status refuse_syntax(walk *state, bool at_end) {
    const enum XML_Error code = XML_GetErrorCode(state->parser);
    if (code == XML_ERROR_NO_MEMORY) return MB_FAIL_MEMORY(state->source->error);
    const XML_Index index = XML_GetCurrentByteIndex(state->parser);
    state->source->mark = index < 0 ? MB_NOWHERE : state->unfed + (uint64_t)index;
    if (at_end) return MB_BAD_FILE(state->source, "the file is cut off");
    return MB_BAD_FILE(state->source, "bad XML: %s", XML_ErrorString(code));
}

/* The bytes are copied, since a message moves the source's buffer to find its line. */
static mb_status feed(walk *state, mb_text bytes) {
    void *room = XML_GetBuffer(state->parser, BLOCK);
    if (!room) return MB_FAIL_MEMORY(state->source->error);
    memcpy(room, bytes.start, bytes.length);
    mb_source_take(state->source, bytes.length);
    const bool at_end = !bytes.length;
    if (XML_ParseBuffer(state->parser, (int)bytes.length, at_end) != XML_STATUS_OK)
        return state->stopped ? state->status : refuse_syntax(state, at_end);
    state->stopped = at_end;
    if (mb_source_offset(state->source) - state->handled <= MB_MAX_LINE) return MB_OK;
    return mb_source_refuse_line(state->source);
}

static mb_status feed_all(walk *state) {
    mb_source *source = state->source;
    while (!state->stopped) {
        mb_text bytes;
        MB_TRY(mb_source_peek(source, BLOCK, &bytes));
        bytes = mb_text_part(bytes, 0, BLOCK);
        /* The middle of a long text would only be checked, and then is when it is read. */
        if (state->in_text && state->handled == mb_source_offset(source) && bytes.length &&
            !memchr(bytes.start, '<', bytes.length)) {
            mb_source_take(source, bytes.length);
            state->unfed += bytes.length;
            state->handled += bytes.length;
        } else {
            MB_TRY(feed(state, bytes));
        }
    }
    return MB_OK;
}

mb_status mb_xml_walk(mb_source *source, mb_xml_visitor visitor) {
    mb_text head;
    MB_TRY(mb_source_peek(source, BLOCK, &head));
    if (!head.length) return MB_BAD_FILE(source, "the file is empty");
    mb_source_take(source, (size_t)(mb_trim(head).start - head.start));
    walk state = {source, visitor, XML_ParserCreate(NULL), .unfed = mb_source_offset(source),
                  .handled = mb_source_offset(source)};
    if (!state.parser) return MB_FAIL_MEMORY(source->error);
    XML_SetUserData(state.parser, &state);
    XML_SetElementHandler(state.parser, on_start, on_end);
    XML_SetCharacterDataHandler(state.parser, on_text);
    XML_SetStartDoctypeDeclHandler(state.parser, on_doctype);
    const mb_status status = feed_all(&state);
    XML_ParserFree(state.parser);
    return status;
}
