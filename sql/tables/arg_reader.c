#include "sql/tables/arg_reader.h"

#include "sql/functions/arg_names.h"

static void read_set(struct arg_reader *reader, const struct trace *trace, arg_set_id id)
{
    if (reader->has_set && reader->id == id)
        return;
    args_read(trace, id, &reader->list);
    reader->id = id;
    reader->has_set = true;
    reader->has_names = false;
}

const struct arg_list *arg_reader_list(struct arg_reader *reader, const struct trace *trace, arg_set_id id)
{
    read_set(reader, trace, id);
    if (!reader->has_names)
        arg_list_add_names(trace, &reader->list);
    reader->has_names = true;
    return &reader->list;
}

struct sql_value arg_reader_find(struct arg_reader *reader, const struct trace *trace, arg_set_id id,
                                 struct bytes key)
{
    struct sql_value value;

    if (id >= 0 && id < trace->ftrace_event.rows &&
        event_read_field(trace, (uint32_t)id, key, &reader->event_key, &value))
        return value;
    read_set(reader, trace, id);
    const struct arg *arg = arg_list_find(&reader->list, key);

    if (!arg && arg_key_may_be_name(key))
        arg = arg_list_find(arg_reader_list(reader, trace, id), key);
    return arg ? sql_value_of_arg(arg) : sql_null();
}

void arg_reader_free(struct arg_reader *reader)
{
    arg_list_free(&reader->list);
}
