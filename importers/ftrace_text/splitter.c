#include "importers/ftrace_text/splitter.h"

#include "importers/common/tracefs/scan.h"

static size_t longest_line(const struct splitter *splitter)
{
    return splitter->longest ? splitter->longest : MAX_LINE_SIZE;
}

static struct bytes tidy(const struct splitter *splitter, struct bytes line)
{
    if (line.size >= longest_line(splitter))
        return bytes_take(line, longest_line(splitter));
    while (line.size > 0 && (line.data[line.size - 1] == '\r' || is_blank(line.data[line.size - 1])))
        line.size--;
    scan_literal(&line, "\xef\xbb\xbf"); /* a byte order mark, also where files were joined */
    return line;
}

static void drop_given_line(struct splitter *splitter)
{
    if (splitter->partial_was_given)
        splitter->partial.size = 0;
    splitter->partial_was_given = false;
}

static uint8_t ending_used_in(struct bytes chunk)
{
    if (text_has(chunk, "\n"))
        return '\n';
    scan_until(&chunk, '\r');
    while (scan_byte(&chunk, '\r'))
        ;
    return chunk.size > 0 ? '\r' : 0;
}

bool splitter_next(struct splitter *splitter, struct bytes *chunk, struct bytes *line)
{
    const size_t size = chunk->size;

    if (!splitter->ending)
        splitter->ending = ending_used_in(*chunk);
    struct bytes piece = scan_until(chunk, splitter->ending ? splitter->ending : '\n');
    const bool is_whole = piece.size < size;

    drop_given_line(splitter);
    if (!is_whole || splitter->partial.size > 0) {
        buffer_add(&splitter->partial, bytes_take(piece, longest_line(splitter) - splitter->partial.size));
        splitter->partial_was_given = is_whole;
        piece = buffer_bytes(&splitter->partial);
    }
    if (is_whole)
        *line = tidy(splitter, piece);
    return is_whole;
}

bool splitter_last(struct splitter *splitter, struct bytes *line)
{
    drop_given_line(splitter);
    splitter->partial_was_given = true;
    *line = tidy(splitter, buffer_bytes(&splitter->partial));
    return line->size > 0;
}

void splitter_free(struct splitter *splitter)
{
    buffer_free(&splitter->partial);
}
