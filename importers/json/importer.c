/* Chrome's JSON trace format. The way of an event: window, fields, decode, the sorter, ties, apply. */
#include "importers/formats.h"
#include "importers/json/document.h"
#include "importers/json/ties.h"

static const struct stat_info banner_skipped = {"json_banner_skipped", STAT_INFO, STAT_FOUND_ON_LOADING,
                                                "Text above the JSON was skipped"};

enum {
    LONGEST_BANNER = 4096
};

struct json_reader {
    struct writers writers;
    struct json_decoder decoder;
    struct json_document document;
    struct json_applier applier;
    struct ties ties;
};

struct json_start {
    size_t offset;
    bool has_banner;
};

static bool starts_json(struct json_cursor cursor)
{
    const uint8_t bracket = *cursor.at++;

    if (!json_skip_separators(&cursor))
        return false;
    return (bracket == '{' && *cursor.at == '"') || (bracket == '[' && *cursor.at == '{');
}

/* Passes a byte order mark, and the lines that a program may have printed before its trace. */
static bool find_start(struct bytes head, struct json_start *start)
{
    const struct bytes mark = BYTES_LITERAL("\xef\xbb\xbf");
    struct json_cursor cursor =
        json_cursor_over(bytes_drop(head, bytes_start_with(head, mark) ? mark.size : 0));

    *start = (struct json_start){0};
    /* A page of HTML may hold JSON, but is the text reader's. */
    while (json_skip_space(&cursor) && *cursor.at != '<') {
        start->offset = (size_t)(cursor.at - head.data);
        if (starts_json(cursor))
            return true;
        start->has_banner = true;
        cursor.at = memchr(cursor.at, '\n', (size_t)(cursor.end - cursor.at));
        if (!cursor.at || cursor.at - head.data > LONGEST_BANNER)
            break;
    }
    return false;
}

static bool mentions(struct bytes head, const char *key)
{
    return memmem(head.data, head.size, key, strlen(key)) != NULL;
}

/* What a program leaves that traced nothing. */
static bool is_empty_array(struct bytes head)
{
    size_t i = 0;

    while (i < head.size && (json_is_space(head.data[i]) || head.data[i] == '[' || head.data[i] == ']'))
        i++;
    return i == head.size && mentions(head, "[");
}

static enum match probe(struct bytes head)
{
    struct json_start start;

    if (!head.size)
        return MATCH_NO;
    if (!find_start(head, &start))
        return is_empty_array(head) ? MATCH_MAYBE : MATCH_NO;
    if (mentions(head, "\"traceEvents\"") || mentions(head, "\"systemTraceEvents\"") ||
        mentions(head, "\"ph\""))
        return start.has_banner ? MATCH_MAYBE : MATCH_SURE;
    /* The events may come after other large sections. */
    const bool goes_on =
        head.size == PROBE_SIZE && head.data[start.offset] == '{' &&
        json_scan_container(head.data + start.offset, head.data + head.size).status == JSON_SHORT;

    return goes_on ? MATCH_MAYBE : MATCH_NO;
}

static void *open_reader(struct import *import)
{
    struct json_reader *reader = memory_zeroed(1, sizeof *reader);

    reader->writers.import = import;
    reader->applier = (struct json_applier){.import = import, .writers = &reader->writers};
    reader->ties.applier = &reader->applier;
    reader->decoder.trace = import->trace;
    reader->decoder.writers = &reader->writers;
    reader->decoder.stream = sorter_add_stream(import->sorter, ties_add, &reader->ties);
    stream_on_pause(reader->decoder.stream, ties_flush);
    json_fields_init(&reader->decoder.fields);
    reader->document = (struct json_document){.import = import, .decoder = &reader->decoder};
    return reader;
}

static bool read_file(void *state, struct error *err)
{
    struct json_reader *reader = state;
    struct import *import = reader->document.import;
    struct json_start start;

    if (find_start(input_peek(import->input, PROBE_SIZE), &start))
        input_consume(import->input, start.offset);
    if (start.has_banner)
        stats_add(import->trace, &banner_skipped, 1);
    json_document_read(&reader->document);
    json_decoder_flush(&reader->decoder);
    if (sorter_pushed(import->sorter))
        return true;
    if (reader->decoder.first_lack)
        return fail_with(err, ERROR_FORMAT, "no JSON event could be read: the first has no %s",
                         reader->decoder.first_lack);
    return fail_with(err, ERROR_FORMAT, "the JSON holds no whole trace event of a kind that can be shown");
}

static void finish(void *state)
{
    struct json_reader *reader = state;

    writers_finish(&reader->writers);
    if (reader->document.kernel_text)
        kernel_text_finish(reader->document.kernel_text);
}

static void close_reader(void *state)
{
    struct json_reader *reader = state;

    ties_free(&reader->ties);
    json_applier_free(&reader->applier);
    json_document_free(&reader->document);
    json_decoder_free(&reader->decoder);
    writers_free(&reader->writers);
    free(reader);
}

const struct importer json_importer = {
    .name = "json",
    .description = "Chrome JSON",
    .probe = probe,
    .open = open_reader,
    .read = read_file,
    .finish = finish,
    .close = close_reader,
};
