#include "importers/ftrace_text/fields.h"

#include "importers/common/tracefs/scan.h"

/* Scans a key and what parts it from its value. */
typedef bool key_scanner(struct bytes *rest, struct bytes *key);

static bool is_key_byte(uint8_t c)
{
    return is_word_byte(c) || c == '-' || c == '.';
}

static bool scan_key(struct bytes *rest, struct bytes *key)
{
    *key = scan_while(rest, is_key_byte);
    return key->size > 0 && (is_letter(key->data[0]) || key->data[0] == '_');
}

static bool scan_key_and_equals(struct bytes *rest, struct bytes *key)
{
    return scan_key(rest, key) &&
           (scan_byte(rest, '=') ? !text_starts(*rest, "=") : scan_literal(rest, " = "));
}

static bool scan_key_and_colon(struct bytes *rest, struct bytes *key)
{
    return scan_key(rest, key) && scan_literal(rest, ": ");
}

static bool scan_key_before_number(struct bytes *rest, struct bytes *key)
{
    struct bytes value;
    if (!scan_key(rest, key) || !scan_byte(rest, ' '))
        return false;
    value = *rest;
    scan_byte(&value, '-');
    return value.size > 0 && is_digit(value.data[0]);
}

/* Moves past the next key that starts a word, giving what came before. Without one, `*key` is empty. */
static struct bytes scan_to_key(struct bytes *rest, key_scanner *scanner, struct bytes *key,
                                bool may_be_first)
{
    struct bytes word = *rest;
    if (!may_be_first)
        scan_until(&word, ' ');
    for (; word.size > 0; scan_until(&word, ' ')) {
        struct bytes after = word;
        if (scanner(&after, key)) {
            struct bytes before = bytes_take(*rest, rest->size - word.size);
            *rest = after;
            return before;
        }
    }
    *key = bytes_of(NULL, 0);
    return scan_count(rest, rest->size);
}

/* A task may well be called "42". */
static bool is_always_text(struct bytes key)
{
    return text_ends(key, "comm") || text_ends(key, "name");
}

static void add_value(struct printed_fields *fields, struct bytes key, struct bytes value)
{
    value = text_trim_end(value);
    if (text_ends(value, ","))
        value.size--;
    printed_fields_add_text(fields, key, value);
    struct printed_field *field = &fields->items[fields->count - 1];
    if (!is_always_text(key) && scan_integer(&value, &field->number) &&
        (value.size == 0 || text_is(value, " [ns]")))
        field->kind = text_starts(field->text, "0x") && field->number < 0 ? ARG_UINT : ARG_INT;
}

static bool add_pairs(struct printed_fields *fields, struct bytes rest, key_scanner *scanner,
                      bool may_have_lead)
{
    struct bytes key;
    struct bytes lead = text_trim(scan_to_key(&rest, scanner, &key, true));
    if (key.size == 0 || (lead.size > 0 && !may_have_lead))
        return false;
    if (lead.size > 0)
        printed_fields_add_text(fields, BYTES_LITERAL("text"), lead);
    while (key.size > 0) {
        struct bytes name = key;
        if (fields->count + 1 == MAX_PRINTED_FIELDS) {
            add_value(fields, name, rest);
            break;
        }
        add_value(fields, name, scan_to_key(&rest, scanner, &key, false));
    }
    return true;
}

void printed_fields_guess(struct printed_fields *fields, struct bytes body)
{
    body = text_trim(body);
    if (body.size == 0 || add_pairs(fields, body, scan_key_and_equals, true) ||
        add_pairs(fields, body, scan_key_and_colon, false) ||
        add_pairs(fields, body, scan_key_before_number, false))
        return;
    printed_fields_add_text(fields, BYTES_LITERAL("text"), body);
}
