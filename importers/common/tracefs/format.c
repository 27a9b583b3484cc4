/* libtraceevent trusts its input: it crashes on damaged print expressions and on some damaged declarations.
 * So it is given only field lines that are checked here, and no print expression. */
#include "importers/common/tracefs/format.h"

#include "importers/common/tracefs/scan.h"
#include "model/buffer.h"

static bool scan_head(struct bytes *rest, struct bytes *name, uint64_t *id)
{
    if (!scan_literal(rest, "name: "))
        return false;
    *name = scan_until(rest, '\n');
    return name->size > 0 && scan_literal(rest, "ID: ") && scan_decimal(rest, id);
}

bool format_read_id(struct bytes text, uint64_t *id)
{
    struct bytes name;
    return scan_head(&text, &name, id);
}

#ifdef HAVE_TRACEEVENT
#include <event-parse.h>

enum {
    MAX_FIELDS = 256,
    MAX_LINE_SIZE = 512,
    MAX_EVENT_SIZE = 1 << 20,
    /* Several times what the library needs for the most and longest lines. */
    PARSER_MEMORY = 2 << 20
};

/* libtraceevent's tokenizer gives some words a meaning of their own. */
static bool scan_plain_word(struct bytes *rest)
{
    const struct bytes word = scan_while(rest, is_word_byte);
    return word.size > 0 && !text_is(word, "__attribute__") && !text_ends(word, "_PR_FMT");
}

static bool is_in_array_size(uint8_t c)
{
    return is_word_byte(c) || c == ' ' || c == '+' || c == '*' || c == '/' || c == '(' || c == ')' ||
           c == '-' || c == '<';
}

/* "const char * name", "u8 address[4]" or "__data_loc char[] name". */
static bool is_plain_declaration(struct bytes rest)
{
    size_t words = 0;
    bool ends_with_word = false;

    for (scan_blanks(&rest); rest.size > 0 && rest.data[0] != '['; scan_blanks(&rest)) {
        ends_with_word = words == 0 || !scan_byte(&rest, '*');
        if (ends_with_word && !scan_plain_word(&rest))
            return false;
        words += ends_with_word;
    }
    if (scan_byte(&rest, '[')) {
        if (text_has(scan_while(&rest, is_in_array_size), "_PR_FMT") || !scan_byte(&rest, ']'))
            return false;
        if (scan_blanks(&rest) && !scan_plain_word(&rest))
            return false;
    }
    return words >= 2 && ends_with_word && rest.size == 0;
}

static bool scan_property(struct bytes *rest, struct bytes label, uint64_t *value)
{
    scan_blanks(rest);
    return scan_prefix(rest, label) && scan_decimal(rest, value) && *value < MAX_EVENT_SIZE &&
           scan_byte(rest, ';');
}

static bool add_checked_field(struct buffer *checked, struct bytes line)
{
    uint64_t offset, size, is_signed = 0;

    if (line.size > MAX_LINE_SIZE || !scan_literal(&line, "field:"))
        return false;
    const struct bytes declaration = scan_until(&line, ';');

    if (!is_plain_declaration(declaration) || !scan_property(&line, BYTES_LITERAL("offset:"), &offset) ||
        !scan_property(&line, BYTES_LITERAL("size:"), &size))
        return false;
    scan_property(&line, BYTES_LITERAL("signed:"), &is_signed);
    buffer_printf(checked, "\tfield:%.*s;\toffset:%u;\tsize:%u;\tsigned:%d;\n", BYTES_PRINTF(declaration),
                  (unsigned)offset, (unsigned)size, is_signed != 0);
    return true;
}

static void write_checked_format(struct format *format, struct bytes rest, struct buffer *checked)
{
    size_t count = 0;

    buffer_add_text(checked, "name: event\nID: 1\nformat:\n\n");
    while (rest.size > 0 && !scan_literal(&rest, "print fmt:")) {
        const struct bytes line = text_trim(scan_until(&rest, '\n'));
        if (line.size > 0 && !text_is(line, "format:") &&
            (++count > MAX_FIELDS || !add_checked_field(checked, line)))
            format->unread_fields++;
    }
    format->print = rest;
    buffer_add_text(checked, "\nprint fmt: \"event\"\n");
}

static struct format_field describe(const struct tep_format_field *field)
{
    const struct bytes name = bytes_of_text(field->name);
    const unsigned long flags = field->flags;
    const enum field_place elsewhere = flags & TEP_FIELD_IS_RELATIVE ? FIELD_RELATIVE : FIELD_LOCATED;

    return (struct format_field){
        .name = name,
        .offset = (uint32_t)field->offset,
        .size = (uint32_t)field->size,
        .count = field->arraylen,
        .place = flags & TEP_FIELD_IS_DYNAMIC ? elsewhere : FIELD_IN_PLACE,
        .is_common = text_starts(name, "common_"),
        .is_signed = (flags & TEP_FIELD_IS_SIGNED) != 0,
        .is_array = (flags & (TEP_FIELD_IS_ARRAY | TEP_FIELD_IS_DYNAMIC)) != 0 || field->size == 0,
        .is_pointer = (flags & TEP_FIELD_IS_POINTER) != 0,
        .is_of_chars = strstr(field->type, "char") && !strstr(field->type, "unsigned"),
    };
}

/* libtraceevent crashes when an allocation fails, so we run out of memory before it can. */
static void make_sure_of_memory(void)
{
    void *volatile reserve = memory_allocate(PARSER_MEMORY, 1);
    free(reserve);
}

void format_parse(struct format *format, struct bytes text)
{
    struct buffer checked = {0};
    struct tep_event *event = NULL;
    uint64_t id;

    *format = (struct format){0};
    scan_head(&text, &format->name, &id);
    write_checked_format(format, text, &checked);
    make_sure_of_memory();
    format->owner = memory_checked(tep_alloc());
    tep_set_loglevel(TEP_LOG_NONE);
    if (tep_parse_format(format->owner, &event, (const char *)checked.data, checked.size, "events") == 0)
        for (const struct tep_format_field *field = event->format.fields; field; field = field->next)
            vector_push(&format->fields, describe(field));
    else
        format->unread_fields++;
    buffer_free(&checked);
}

void format_free(struct format *format)
{
    vector_free(&format->fields);
    tep_free(format->owner);
}

bool format_check_support(const char *file_kind, struct error *err)
{
    (void)file_kind;
    (void)err;
    return true;
}

#else

void format_parse(struct format *format, struct bytes text)
{
    *format = (struct format){.name = text};
}

void format_free(struct format *format)
{
    (void)format;
}

bool format_check_support(const char *file_kind, struct error *err)
{
    error_set(err, ERROR_FORMAT, -1, "this is a %s file, but this tracetty was built without libtraceevent",
              file_kind);
    err->hint =
        "open the text that `trace-cmd report` or `perf script` prints, or build with -Dtraceevent=enabled";
    return false;
}

#endif
