#include "importers/ftrace_text/html.h"

#include <inttypes.h>
#include <strings.h>

#include "importers/common/tracefs/scan.h"
#include "importers/ftrace_text/splitter.h"

enum page_part {
    PART_OUTSIDE,
    PART_SECTION_START,
    PART_TEXT,
    PART_JSON,
    PART_OWN_RUN,
    PART_SCRIPT_STRING
};

struct page {
    struct trace *trace;
    struct kernel_text *text;
    struct buffer *json;
    enum page_part part;
    uint64_t line_number;
};

static bool starts_in_any_case(struct bytes text, const char *start)
{
    return text.size >= strlen(start) && strncasecmp((const char *)text.data, start, strlen(start)) == 0;
}

bool html_starts(struct bytes line)
{
    scan_blanks(&line);
    return starts_in_any_case(line, "<!doctype html") || starts_in_any_case(line, "<html");
}

static void feed(struct page *page, struct bytes text)
{
    kernel_text_set_line(page->text, page->line_number);
    kernel_text_feed(page->text, text);
}

static void end_part(struct page *page)
{
    kernel_text_end(page->text);
    page->part = PART_OUTSIDE;
}

/* systrace escaped only the newlines, so the string ends with the first line that is not continued. */
static void read_script_string(struct page *page, struct bytes line)
{
    const bool is_continued = text_ends(line, "\\");

    line.size -= is_continued ? 1 : text_ends(line, "\";") ? 2 : 0;
    const bool ends_line = text_ends(line, "\\n");

    line.size -= ends_line ? 2 : 0;
    feed(page, line);
    if (ends_line)
        feed(page, BYTES_LITERAL("\n"));
    if (!is_continued)
        end_part(page);
}

/* systrace adds a JSON section about its own run, which holds nothing of the traced system. */
static void start_section(struct page *page, struct bytes line)
{
    if (!text_starts(line, "{") && !text_starts(line, "["))
        page->part = PART_TEXT;
    else if (text_has(line, "\"SYSTRACE\"") || text_has(line, "\"TELEMETRY\""))
        page->part = PART_OWN_RUN;
    else
        page->part = PART_JSON;
}

static void read_section(struct page *page, struct bytes line)
{
    struct bytes content = line;
    const bool is_last = scan_past(&line, BYTES_LITERAL("</script>"), &content);

    if (page->part == PART_SECTION_START && text_trim(content).size > 0)
        start_section(page, text_trim(content));
    if (page->part == PART_TEXT) {
        feed(page, content);
        feed(page, BYTES_LITERAL("\n"));
    } else if (page->part == PART_JSON) {
        buffer_add(page->json, content);
        buffer_add_byte(page->json, '\n');
    }
    if (is_last)
        end_part(page);
}

static void read_line(struct page *page, struct bytes line)
{
    page->line_number++;
    if (page->part == PART_OUTSIDE) {
        scan_blanks(&line);
        if (scan_literal(&line, "var linuxPerfData = \""))
            page->part = PART_SCRIPT_STRING;
        else if (scan_literal(&line, "<script") && text_has(scan_until(&line, '>'), "class=\"trace-data\""))
            page->part = PART_SECTION_START;
    }
    if (page->part == PART_OUTSIDE || line.size == 0)
        return;
    if (page->part == PART_SCRIPT_STRING)
        read_script_string(page, line);
    else
        read_section(page, line);
}

void html_read(struct import *import, struct kernel_text *text, struct buffer *json)
{
    struct page page = {.trace = import->trace, .text = text, .json = json};
    struct splitter splitter = {.longest = LIMIT_RECORD_SIZE}; /* JSON is often one line */
    struct bytes line;

    for (struct bytes chunk; (chunk = input_peek(import->input, 1)).size > 0;) {
        const size_t size = chunk.size;

        while (splitter_next(&splitter, &chunk, &line))
            read_line(&page, line);
        input_consume(import->input, size);
    }
    /* A last line is either the end of the data, or a piece of it that cannot be trusted. The reader of
     * JSON can tell what is whole. */
    if (splitter_last(&splitter, &line) &&
        (text_has(line, "</script>") || text_ends(line, "\";") || page.part == PART_JSON ||
         (page.part == PART_SECTION_START && text_has(line, "\"ph\""))))
        read_line(&page, line);
    if (page.part != PART_OUTSIDE)
        stats_note(page.trace, &stat_trace_cut_off, STAT_NO_INDEX, "after line %" PRIu64, page.line_number);
    splitter_free(&splitter);
}
