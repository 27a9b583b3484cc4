#include "importers/json/writers.h"

#include "importers/json/number.h"

/* "12" in quotes is the thread 12, but "012" and "1e1" are names, which must not merge with it. */
static bool is_number(struct json_value value, int64_t *number)
{
    const struct bytes text = value.text;

    if (value.kind != JSON_WORD)
        return json_parse_integer(text, number) && (text.size == 1 || text.data[0] > '0');
    if (json_parse_integer(text, number))
        return true;
    return bytes_end_with(text, BYTES_LITERAL(".0")) &&
           json_parse_integer(bytes_take(text, text.size - 2), number);
}

static int64_t read_id(struct writers *writers, struct json_value value)
{
    int64_t number;

    if (is_number(value, &number) && number != CELL_NULL && !processes_is_text_id(number))
        return number;
    return processes_text_id(
        string_intern(&writers->import->trace->strings, json_text(value, &writers->scratch)));
}

uint32_t writers_intern(struct writers *writers, const struct json_fields *fields)
{
    const int64_t pid = json_has(fields, FIELD_PID) ? read_id(writers, fields->values[FIELD_PID]) : 0;
    const int64_t tid = json_has(fields, FIELD_TID) ? read_id(writers, fields->values[FIELD_TID]) : pid;

    if (writers->all.count && writers->all.items[writers->latest].tid == tid &&
        writers->all.items[writers->latest].pid == pid)
        return writers->latest;
    uint64_t *number = map_slot(&writers->numbers, MAP_KEY(pid, tid));

    if (!*number) {
        vector_push(&writers->all, (struct writer){pid, tid, ROW_NONE, ROW_NONE, ROW_NONE});
        *number = writers->all.count;
    }
    writers->latest = (uint32_t)(*number - 1);
    return writers->latest;
}

uint32_t writer_process(struct writers *writers, uint32_t number)
{
    struct writer *writer = &writers->all.items[number];

    if (writer->upid == ROW_NONE)
        writer->upid = processes_process(writers->import->processes, writer->pid);
    return writer->upid;
}

uint32_t writer_thread(struct writers *writers, uint32_t number)
{
    struct writer *writer = &writers->all.items[number];

    if (writer->utid == ROW_NONE)
        writer->utid = processes_thread_in(writers->import->processes, writer->tid, writer->pid);
    return writer->utid;
}

void writers_finish(struct writers *writers)
{
    for (uint32_t number = 0; number < writers->all.count; number++) {
        /* Events about a whole process often carry a tid of 0 that means nothing. */
        if (writers->all.items[number].tid != 0)
            writer_thread(writers, number);
    }
}

void writers_free(struct writers *writers)
{
    vector_free(&writers->all);
    map_free(&writers->numbers);
    buffer_free(&writers->scratch);
}
