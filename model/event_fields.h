/* The fields of kernel events: one small table for each event name, with a column for each field.
 * ftrace_event.name says which table, and ftrace_event.field_row which row. */
#pragma once

#include "model/arg_list.h"
#include "model/column.h"
#include "model/map.h"

struct trace;

/* Readers add no more types than this, since each field that is in use takes some kilobytes. */
#define EVENT_TYPE_LIMIT 8192

enum id_kind {
    ID_NONE,
    ID_OF_THREAD,
    ID_OF_PROCESS
};

struct event_field {
    string_id name;
    enum arg_kind kind;   /* text is held as string ids, reals as cell_of_real() gives them */
    struct column values; /* CELL_NULL where an event lacks the field */
    /* A field that holds a tid or pid is followed, when read, by an arg with the utid or upid. */
    enum id_kind id_kind;
    string_id companion;
    bool zero_is_idle; /* otherwise id 0 stands for nobody */
};

struct event_type {
    string_id name;
    uint32_t rows; /* 0 for a type that a format knows but the trace does not hold */
    VECTOR(struct event_field) fields;
};

/* From row `first_event` of ftrace_event on, a tid or pid stands for `holder`, which may be ROW_NONE. */
struct id_tenure {
    int64_t id;
    enum id_kind kind;
    uint32_t first_event;
    uint32_t holder;
};

struct event_fields {
    VECTOR(struct event_type) types;
    struct map type_of_name;
    VECTOR(struct id_tenure) tenures; /* sorted when frozen */
};

/* The number of the type with this name, which is added if new. */
uint32_t event_type_intern(struct trace *trace, struct bytes name);
/* ROW_NONE if there is no such type. */
uint32_t event_type_find(const struct trace *trace, struct bytes name);
/* The place of this field in its type, which is added if new. One name may have a field of each kind. */
uint32_t event_field_intern(struct trace *trace, uint32_t type, struct bytes name, enum arg_kind kind);
/* ROW_NONE if there is no such field. */
uint32_t event_field_find(const struct trace *trace, uint32_t type, struct bytes name, enum arg_kind kind);

/* Adds the fields of one row of ftrace_event to `list`. Unless `only` is STRING_NONE, fields that give no arg
 * with that key are left out. The trace must be frozen. */
void event_fields_read(const struct trace *trace, uint32_t event, string_id only, struct arg_list *list);

void event_fields_freeze(struct event_fields *fields);
void event_fields_free(struct event_fields *fields);
