#include "importers/ftrace_text/events.h"

#include "importers/common/tracefs/scan.h"
#include "importers/ftrace_text/forms.h"
#include "importers/ftrace_text/memo.h"
#include "importers/ftrace_text/pattern.h"

enum {
    MAX_NAME_SIZE = 512
};

struct known_form {
    struct pattern pattern;
    bool has_places; /* known from its first match, so that a form that never matches adds no fields */
    uint16_t places[MAX_PATTERN_STEPS];
};

struct printed_type {
    uint32_t type;
    VECTOR(struct known_form) forms;
};

void printed_events_init(struct printed_events *events, struct import *import)
{
    *events = (struct printed_events){.memo = memory_zeroed(1, sizeof(struct memo))};
    event_sink_init(&events->sink, import);
}

static struct printed_type *add_type(struct printed_events *events, struct bytes name)
{
    /* Kernels print a marker under the name of the function that wrote it, or as 0. */
    const bool is_marker = text_is(name, "tracing_mark_write") || text_is(name, "0");
    struct printed_type added = {0};
    size_t position = 0;

    if (events->types.count >= EVENT_TYPE_LIMIT ||
        !event_sink_add_type(&events->sink, is_marker ? BYTES_LITERAL("print") : name, &added.type))
        return NULL;
    for (const struct printed_form *form; (form = printed_form_next(name, &position));) {
        vector_push(&added.forms, (struct known_form){.has_places = false});
        pattern_compile(&vector_last(&added.forms)->pattern, form->pattern);
    }
    string_intern(&events->names, name);
    vector_push(&events->types, added);
    return vector_last(&events->types);
}

static struct printed_type *type_named(struct printed_events *events, struct bytes name)
{
    const string_id id = string_find(&events->names, name);
    return id == STRING_NONE ? add_type(events, name) : &events->types.items[id - 1];
}

/* trace-cmd report -R prints text that is not ASCII as "ARRAY[e8, a7, a3, 00]". */
static struct bytes decode_array(struct buffer *out, struct bytes text)
{
    struct bytes rest = bytes_drop(text, strlen("ARRAY["));

    out->size = 0;
    for (uint64_t byte; scan_hex(&rest, &byte) && byte != 0; scan_literal(&rest, ", "))
        buffer_add_byte(out, (uint8_t)byte);
    out->size -= text_ends(buffer_bytes(out), "\n");
    return buffer_bytes(out);
}

static int64_t value_of(struct printed_events *events, const struct printed_field *field)
{
    struct bytes text = field->text;

    if (field->kind != ARG_STRING)
        return field->number;
    if (text_starts(text, "ARRAY[") &&
        (text_ends(field->name, "comm") || text_ends(field->name, "name") || text_is(field->name, "buf")))
        text = decode_array(&events->text, text);
    return string_intern(&events->sink.import->trace->strings, text);
}

/* Only the contexts matter to us, and their letters mean nothing else in any column. */
static uint16_t flags_of(struct bytes column)
{
    enum {
        HARD_IRQ = 0x08,
        SOFT_IRQ = 0x10,
        NMI = 0x40
    };
    static const uint8_t meanings[UINT8_MAX + 1] = {
        ['h'] = HARD_IRQ, ['s'] = SOFT_IRQ, ['H'] = HARD_IRQ | SOFT_IRQ, ['z'] = NMI, ['Z'] = NMI | HARD_IRQ};
    uint16_t flags = 0;

    for (size_t i = 0; i < column.size; i++)
        flags |= meanings[column.data[i]];
    return column.size > 0 ? flags : KERNEL_FLAGS_UNKNOWN;
}

static void find_places(struct printed_events *events, uint32_t type, const struct printed_fields *fields,
                        uint16_t *places)
{
    for (size_t i = 0; i < fields->count; i++)
        places[i] = event_sink_field(&events->sink, type, fields->items[i].name, fields->items[i].kind);
}

static void push_with_columns(struct printed_events *events, const struct event_line *line)
{
    struct kernel_event *event = events->sink.event;

    event->cpu = line->cpu;
    event->tid = line->tid == LINE_ID_UNKNOWN ? KERNEL_TID_ON_CPU : line->tid;
    event->tgid = line->tgid == LINE_ID_UNKNOWN ? 0 : line->tgid;
    event->flags = flags_of(line->flags);
    event->comm = line->task.size > 0 && line->tid != 0
                      ? string_intern(&events->sink.import->trace->strings, line->task)
                      : STRING_NONE;
    event_sink_push(&events->sink, line->ts);
}

static void push_fields(struct printed_events *events, const struct event_line *line, uint32_t type,
                        const struct printed_fields *fields, const uint16_t *places)
{
    struct kernel_event *event = event_sink_begin(&events->sink, type, line->cpu);

    for (size_t i = 0; i < fields->count; i++)
        event->values[places[i]] = value_of(events, &fields->items[i]);
    push_with_columns(events, line);
}

static struct known_form *match_form(struct printed_type *type, struct bytes *body,
                                     struct printed_fields *fields)
{
    for (size_t i = 0; i < type->forms.count; i++)
        if (pattern_match(&type->forms.items[i].pattern, body, fields))
            return &type->forms.items[i];
    fields->count = 0;
    return NULL;
}

static enum printed_result push_named(struct printed_events *events, const struct event_line *line,
                                      struct bytes name, struct bytes body, bool may_be_cut)
{
    struct printed_type *type = name.size <= MAX_NAME_SIZE ? type_named(events, name) : NULL;
    struct printed_fields fields;
    uint16_t places[MAX_PRINTED_FIELDS];

    if (!type)
        return PRINTED_NOTHING_KNOWN;
    struct known_form *form = match_form(type, &body, &fields);

    if (form && body.size == 0) {
        if (!form->has_places)
            find_places(events, type->type, &fields, form->places);
        form->has_places = true;
        push_fields(events, line, type->type, &fields, form->places);
        return PRINTED_EVENT;
    }
    if (!form && may_be_cut && type->forms.count > 0)
        return PRINTED_NOTHING_KNOWN;
    printed_fields_guess(&fields, body);
    find_places(events, type->type, &fields, places);
    push_fields(events, line, type->type, &fields, places);
    return PRINTED_EVENT;
}

/* tracefs prints the events of single system calls as "sys_read(fd: 1a)" and "sys_read -> 0x10". */
static enum printed_result push_system_call(struct printed_events *events, const struct event_line *line,
                                            struct bytes call, struct bytes rest)
{
    struct buffer *rewritten = &events->rewritten;
    const bool is_entry = text_ends(rest, ")") && scan_byte(&rest, '(');

    if (!is_entry && !scan_literal(&rest, " -> "))
        return PRINTED_NOTHING_KNOWN;
    rest.size -= is_entry;
    rewritten->size = 0;
    buffer_add_text(rewritten, is_entry ? "sys_enter_" : "sys_exit_");
    buffer_add(rewritten, call);
    const size_t name_size = rewritten->size;

    buffer_add_text(rewritten, is_entry ? "" : "ret=");
    for (struct bytes key; scan_past(&rest, BYTES_LITERAL(": "), &key);) {
        buffer_add(rewritten, key);
        buffer_add_text(rewritten, text_starts(rest, "0x") ? "=" : "=0x");
    }
    buffer_add(rewritten, rest);
    return push_named(events, line, bytes_take(buffer_bytes(rewritten), name_size),
                      bytes_drop(buffer_bytes(rewritten), name_size), false);
}

static bool is_name_byte(uint8_t c)
{
    return is_word_byte(c) || c == '.' || c == '-';
}

/* Leaves out a period and a tracepoint's system. Other samples look like "250000 cpu-clock:pppH: ...". */
static bool scan_to_tracepoint(struct bytes *rest)
{
    struct bytes after = *rest;
    const bool has_period = scan_while(&after, is_digit).size > 0 && scan_blanks(&after);

    if (has_period)
        *rest = after;
    if (scan_while(rest, is_name_byte).size == 0 || !scan_byte(rest, ':'))
        return false;
    after = *rest;
    const struct bytes name = scan_while(&after, is_name_byte);

    return name.size > 0 && (!has_period || text_has(name, "_"));
}

static enum printed_result read_and_push(struct printed_events *events, const struct event_line *line,
                                         bool may_be_cut)
{
    struct bytes rest = line->event;

    if (line->is_from_perf && !scan_to_tracepoint(&rest))
        return PRINTED_OTHER_SAMPLE;
    struct bytes name = scan_while(&rest, is_name_byte);

    if (name.size > 0 && scan_byte(&rest, ':')) {
        scan_blanks(&rest);
        if (text_starts(rest, "<stack trace") && text_ends(name, "_stack"))
            return PRINTED_STACK;
        return push_named(events, line, name, rest, may_be_cut);
    }
    if (text_is(line->event, "<stack trace>") || text_is(line->event, "<user stack trace>"))
        return PRINTED_STACK;
    if (text_starts(rest, " <-"))
        return push_named(events, line, BYTES_LITERAL("function"), line->event, may_be_cut);
    if (scan_literal(&name, "sys_"))
        return push_system_call(events, line, name, rest);
    return PRINTED_NOTHING_KNOWN;
}

enum printed_result printed_events_push(struct printed_events *events, const struct event_line *line,
                                        bool may_be_cut)
{
    struct memo_entry *entry = may_be_cut ? NULL : memo_entry_for(events->memo, line->event);
    struct kernel_event *event = events->sink.event;

    if (entry && memo_holds(entry, line->event, line->is_from_perf)) {
        event->type = entry->type;
        event->value_count = entry->value_count;
        memcpy(event->values, entry->values, sizeof entry->values);
        push_with_columns(events, line);
        return PRINTED_EVENT;
    }
    const enum printed_result result = read_and_push(events, line, may_be_cut);

    if (entry && result == PRINTED_EVENT)
        memo_keep(entry, line->event, line->is_from_perf, event);
    return result;
}

void printed_events_push_stack(struct printed_events *events, const struct event_line *line,
                               struct bytes frames)
{
    const char *name = line->is_from_perf              ? "call_stack"
                       : text_has(line->event, "user") ? "user_stack"
                                                       : "kernel_stack";
    const struct printed_type *type = type_named(events, bytes_of_text(name));
    struct printed_fields fields = {.count = 0};
    uint16_t place;

    if (!type)
        return;
    printed_fields_add_text(&fields, BYTES_LITERAL("caller"), frames);
    find_places(events, type->type, &fields, &place);
    push_fields(events, line, type->type, &fields, &place);
}

void printed_events_free(struct printed_events *events)
{
    for (size_t i = 0; i < events->types.count; i++)
        vector_free(&events->types.items[i].forms);
    vector_free(&events->types);
    string_pool_free(&events->names);
    buffer_free(&events->text);
    buffer_free(&events->rewritten);
    free(events->memo);
}
