/* A kernel event as rules see it, and how a family of events declares its rules. */
#pragma once

#include "importers/common/import.h"

struct event;

enum {
    RULE_FIELDS = 8
};

/* What to do with events of some names. Every rule for a name applies, in the order listed. */
struct event_rule {
    const char *events; /* with spaces between them */
    void (*apply)(const struct event *event);
    /* The fields that `apply` reads, by their place here. "a|b" is one field that formats spell differently.
     */
    const char *fields[RULE_FIELDS];
    /* For the actions in actions.h. The names are patterns, where "{a|b}" stands for that field and "{}" for
     * the number of the track's CPU. A number can be "{a:x}" for hexadecimal, "{a:k}" for bytes in KiB, or
     * "{a:d}" for a device. */
    const struct track_kind *track;
    const char *track_name, *name, *category;
    /* Optional. Runs before the event is stored, and may change its tid and cells. */
    void (*prepare)(struct event *event);
    /* The event's ids stand for those who held them before `apply`, rather than after. */
    bool frees_ids;
};

struct event_family {
    const struct event_rule *rules;
    size_t rule_count;
    size_t state_size; /* the state starts as zeros */
    /* Each of these is optional. */
    void (*open)(void *state, struct import *import);
    void (*events_lost)(void *state, struct import *import, uint32_t cpu, int64_t ts);
    void (*finish)(void *state, struct import *import);
    void (*close)(void *state);
};

/* Where a field is among an event's cells, as a number and as text; -1, whose cell is NULL, if it is not. */
struct field_place {
    int32_t number, text;
};

struct pattern_piece {
    struct bytes literal;
    enum {
        THEN_NOTHING,
        THEN_FIELD,
        THEN_CPU
    } then;
    struct field_place field;
    uint8_t format; /* the letter after a colon, or 0 */
};

struct pattern {
    string_id constant; /* if there are no pieces */
    VECTOR(struct pattern_piece) pieces;
};

/* A rule, with its names looked up in one type of event. */
struct bound_rule {
    const struct event_rule *rule;
    void *state; /* the family's */
    struct field_place fields[RULE_FIELDS];
    struct pattern track_name, name;
    string_id category, event_name;
};

struct event {
    struct kernel *kernel;
    struct import *import;
    const struct bound_rule *bound;
    int64_t *cells;
    int64_t ts;
    uint32_t row; /* in ftrace_event */
    uint32_t cpu;
    int64_t tid;
    uint32_t utid;
    uint16_t flags;
    /* The last text that came within the record, which is nearer at hand than its copy in the pool. */
    int64_t inline_cell;
    struct bytes inline_text;
};

/* `field` is a place in the rule's `fields`. */

static inline bool event_has(const struct event *event, size_t field)
{
    const struct field_place place = event->bound->fields[field];
    return event->cells[place.number] != CELL_NULL || event->cells[place.text] != CELL_NULL;
}

/* STRING_NONE unless the field is text. */
static inline string_id event_string(const struct event *event, size_t field)
{
    return cell_to_string(event->cells[event->bound->fields[field].text]);
}

static inline struct bytes event_text(const struct event *event, size_t field)
{
    return string_get(&event->import->trace->strings, event_string(event, field));
}

/* The number that the field's text starts with, or 0. */
int64_t event_number_in_text(const struct event *event, size_t field);

/* 0 if the event lacks the field, as in protobuf. */
static inline int64_t event_number(const struct event *event, size_t field)
{
    const int64_t cell = event->cells[event->bound->fields[field].number];
    return cell != CELL_NULL ? cell : event_number_in_text(event, field);
}

/* A pid or tid, which has 32 bits whatever the field claims. */
static inline int32_t event_id(const struct event *event, size_t field)
{
    return (int32_t)event_number(event, field);
}

struct device {
    uint32_t major, minor;
};

struct device event_device(const struct event *event, struct field_place place);

static inline string_id event_intern(const struct event *event, struct bytes text)
{
    return string_intern(&event->import->trace->strings, text);
}

__attribute__((format(printf, 2, 3))) string_id event_intern_printf(const struct event *event,
                                                                    const char *format, ...);
/* A pattern of the event's rule, filled in. */
string_id event_fill(const struct event *event, const struct pattern *pattern, uint32_t cpu);

/* Text from the metadata table, such as "system_release"; empty if the trace does not say. */
struct bytes machine_fact(const struct trace *trace, const char *name);

/* An empty set to add args to; pass it to args_store() before asking again. */
struct buffer *event_new_args(const struct event *event);
/* The event's own fields, as args for a slice or counter. */
arg_set_id event_as_args(const struct event *event);
