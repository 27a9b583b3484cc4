#include "tui/output/csv.h"

#include "sql/json_text.h"
#include "tui/text/text.h"

static bool is_one_of(uint8_t byte, const char *bytes)
{
    return byte && strchr(bytes, byte);
}

/* Spreadsheets skip blanks before a formula's first character. */
static bool could_run_as_formula(struct bytes text)
{
    while (text.size && is_one_of(text.data[0], " \n"))
        text = bytes_drop(text, 1);
    return text.size && is_one_of(text.data[0], "=+-@\t\r");
}

/* Some spreadsheets also split at semicolons and tabs. */
static bool needs_quotes(struct bytes text)
{
    for (size_t i = 0; i < text.size; i++)
        if (text.data[i] == ',' || text.data[i] == '"' || text.data[i] == ';' || text.data[i] < ' ')
            return true;
    return !text.size || text.data[0] == ' ' || text.data[text.size - 1] == ' ';
}

static void add_cleaned(struct buffer *line, struct bytes text)
{
    while (text.size) {
        const uint8_t byte = text.data[0];

        if (byte == '"')
            buffer_add_byte(line, '"');
        if ((byte >= ' ' && byte <= '~') || byte == '\n' || byte == '\t') {
            buffer_add_byte(line, byte);
            text = bytes_drop(text, 1);
        } else {
            char *room = (char *)buffer_room(line, TEXT_MAX_ENCODED);
            line->size += text_encode(text_next(&text).codepoint, room);
        }
    }
}

void csv_add_field(struct buffer *line, size_t place, struct sql_value value)
{
    if (place)
        buffer_add_byte(line, ',');
    if (value.type != SQLITE_TEXT) {
        if (value.type != SQLITE_NULL)
            json_add_value(line, value);
        return;
    }
    const char *quote = needs_quotes(value.text) ? "\"" : "";

    buffer_add_text(line, quote);
    if (could_run_as_formula(value.text))
        buffer_add_byte(line, '\'');
    add_cleaned(line, value.text);
    buffer_add_text(line, quote);
}
