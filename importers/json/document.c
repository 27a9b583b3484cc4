#include "importers/json/document.h"

#include <inttypes.h>

#include "importers/json/number.h"
#include "model/metadata.h"

static const struct stat_info bad_syntax = {
    "json_tokenizer_failure", STAT_ERROR, STAT_FOUND_ON_LOADING,
    "Stretches that are not valid JSON were skipped up to the next event"};
static const struct stat_info unshown_section = {"json_unshown_section", STAT_INFO, STAT_FOUND_ON_LOADING,
                                                 "Parts of the JSON file beside its events are not shown"};

enum {
    /* How far before a syntax error the next event may start: a broken string swallows what follows it. */
    LONGEST_REWIND = 4096,
    LONGEST_LOOKAHEAD = 32 * 1024,
};

/* Scans the object at the cursor into the decoder's fields, without passing it. */
static enum json_status scan_event(struct json_document *document, const uint8_t **stop)
{
    struct json_window *window = &document->window;

    for (;;) {
        struct json_cursor cursor = window->cursor;
        enum json_status status = json_fields_scan(&document->decoder->fields, &cursor);

        *stop = cursor.at;
        if (status != JSON_SHORT)
            return status;
        status = window_extend(window);
        if (status != JSON_OK) {
            *stop = window->cursor.end;
            return status;
        }
    }
}

static void pass_failed_object(struct json_window *window, const uint8_t *stop)
{
    window->cursor.at += MAX_OF(stop - window->cursor.at - LONGEST_REWIND, 1);
}

/* Stops on the next whole event. False if there is none. */
static bool seek_event(struct json_document *document)
{
    struct json_cursor *cursor = &document->window.cursor;

    while (window_skip_separators(&document->window)) {
        const uint8_t *stop = memchr(cursor->at, '{', (size_t)(cursor->end - cursor->at));

        cursor->at = stop ? stop : cursor->end;
        if (!stop)
            continue;
        if (scan_event(document, &stop) != JSON_OK)
            pass_failed_object(&document->window, stop);
        else if (json_has(&document->decoder->fields, FIELD_PH))
            return true;
        else
            cursor->at = stop;
    }
    return false;
}

static void note_bad_syntax(const struct json_document *document, uint64_t offset)
{
    stats_note(document->import->trace, &bad_syntax, STAT_NO_INDEX, "first at byte %" PRIu64, offset);
}

/* Passes one event, or whatever is there instead. False if the input ends inside it. */
static bool read_event(struct json_document *document)
{
    struct json_window *window = &document->window;
    const uint64_t offset = window_offset(window);
    const uint8_t *stop = window->cursor.at;
    const enum json_status status = *stop == '{' ? scan_event(document, &stop) : JSON_BAD;

    if (status == JSON_OK) {
        document->decoder->offset = offset;
        json_decode_event(document->decoder);
        window->cursor.at = stop;
        return true;
    }
    /* An event that breaks off inside an array takes all later events for elements, and so never ends. */
    pass_failed_object(window, stop == window->cursor.end ? window->cursor.at : stop);
    if (!seek_event(document) && status == JSON_SHORT)
        return false;
    note_bad_syntax(document, offset);
    return true;
}

/* Reads up to the closing bracket, and gives JSON_CLOSED, or up to the end of the input, which gives JSON_OK
 * between events and JSON_SHORT inside one. */
static enum json_status read_events(struct json_document *document)
{
    struct json_window *window = &document->window;

    while (json_skip_separators(&window->cursor) || window_skip_separators(window)) {
        if (*window->cursor.at == ']') {
            window->cursor.at++;
            return JSON_CLOSED;
        }
        if (!read_event(document))
            return JSON_SHORT;
    }
    return JSON_OK;
}

static void feed_kernel_text(void *context, struct bytes piece)
{
    kernel_text_feed(context, piece);
}

static enum json_status read_kernel_text(struct json_document *document)
{
    if (!document->kernel_text)
        document->kernel_text = kernel_text_new(document->import);
    const enum json_status status =
        window_stream_string(&document->window, feed_kernel_text, document->kernel_text);

    kernel_text_end(document->kernel_text);
    return status;
}

static void add_fact(struct json_document *document, struct json_value key, struct json_value value)
{
    struct trace *trace = document->import->trace;
    int64_t integer = json_is_word(value, "true");

    document->name.size = 0;
    buffer_add_text(&document->name, "json_metadata.");
    buffer_add(&document->name, json_text(key, &document->text));
    if (integer || json_is_word(value, "false") ||
        (value.kind == JSON_WORD && json_parse_integer(value.text, &integer)))
        metadata_set_integer(trace, METADATA_SINGLE, buffer_text(&document->name), integer);
    else if (!json_is_word(value, "null"))
        metadata_set_text(trace, METADATA_SINGLE, buffer_text(&document->name),
                          json_text(value, &document->text));
}

static enum json_status read_facts(struct json_document *document)
{
    struct json_value facts;
    const enum json_status status = window_scan_value(&document->window, &facts);

    if (status != JSON_OK)
        return status;
    struct json_cursor cursor = json_cursor_inside(facts);

    for (struct json_value key, value; json_scan_member(&cursor, &key, &value) == JSON_OK;)
        add_fact(document, key, value);
    return JSON_OK;
}

/* The cursor is on the value of `key`. */
static enum json_status read_section(struct json_document *document, struct bytes key)
{
    const uint8_t first = *document->window.cursor.at;

    if (first == '[' && bytes_equal(key, BYTES_LITERAL("traceEvents"))) {
        document->window.cursor.at++;
        return read_events(document) == JSON_CLOSED ? JSON_OK : JSON_SHORT;
    }
    if (first == '"' && bytes_equal(key, BYTES_LITERAL("systemTraceEvents")))
        return read_kernel_text(document);
    if (first == '{' &&
        (bytes_equal(key, BYTES_LITERAL("metadata")) || bytes_equal(key, BYTES_LITERAL("otherData"))))
        return read_facts(document);
    if (first == '{' || first == '[')
        stats_note(document->import->trace, &unshown_section, STAT_NO_INDEX, "the first is %.*s",
                   BYTES_PRINTF(key));
    return window_skip_value(&document->window);
}

/* The cursor is inside the object that holds the sections. */
static enum json_status read_sections(struct json_document *document)
{
    for (;;) {
        struct json_value key;
        enum json_status status = window_scan_key(&document->window, &key);

        if (status == JSON_OK)
            status = read_section(document, key.text);
        if (status == JSON_BAD) {
            /* If events follow, the damage hid the start of their array. */
            note_bad_syntax(document, window_offset(&document->window));
            if (!seek_event(document))
                return JSON_OK;
            status = read_events(document);
            if (status != JSON_CLOSED)
                return status;
        } else if (status != JSON_OK) {
            return status;
        }
    }
}

/* Tells an event that stands alone from an object of sections, without reading all of a large one. */
static bool is_at_event(struct json_document *document)
{
    struct json_window *window = &document->window;

    while (window->cursor.end - window->cursor.at < LONGEST_LOOKAHEAD && window_extend(window) == JSON_OK)
        continue;
    struct json_cursor ahead = window->cursor;

    ahead.end = ahead.at + MIN_OF(ahead.end - ahead.at, LONGEST_LOOKAHEAD);
    json_fields_scan(&document->decoder->fields, &ahead);
    return json_has(&document->decoder->fields, FIELD_PH);
}

static enum json_status read_top_value(struct json_document *document)
{
    struct json_cursor *cursor = &document->window.cursor;

    if (*cursor->at == '[') {
        cursor->at++;
        return read_events(document);
    }
    if (*cursor->at == '{' && !is_at_event(document)) {
        cursor->at++;
        return read_sections(document);
    }
    return read_events(document);
}

void json_document_read(struct json_document *document)
{
    struct json_window *window = &document->window;

    *window = window_open(document->import->input);
    while (window_skip_separators(window)) {
        if (read_top_value(document) == JSON_SHORT) {
            stats_note(document->import->trace, &stat_trace_cut_off, STAT_NO_INDEX, "at byte %" PRIu64,
                       window_offset(window));
            break;
        }
    }
    input_consume(window->input, (size_t)(window->cursor.end - window->start));
}

void json_document_free(struct json_document *document)
{
    kernel_text_free(document->kernel_text);
    buffer_free(&document->name);
    buffer_free(&document->text);
}
