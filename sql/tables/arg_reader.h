/* Looks up args by key, row after row. */
#pragma once

#include "sql/tables/event_keys.h"

/* All zeros is a new one. It keeps the latest set, as a row often asks for several of its args. */
struct arg_reader {
    bool has_set, has_names;
    arg_set_id id;
    struct arg_list list;
    struct event_key_cache event_key;
};

/* NULL if there is no such arg. The keys of arg_names.h count too. Text lasts until the reader's next use. */
struct sql_value arg_reader_find(struct arg_reader *reader, const struct trace *trace, arg_set_id id,
                                 struct bytes key);
/* The whole set, with those names. */
const struct arg_list *arg_reader_list(struct arg_reader *reader, const struct trace *trace, arg_set_id id);
void arg_reader_free(struct arg_reader *reader);
