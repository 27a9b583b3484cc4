#include "tui/app/selection.h"

#include "model/time.h"

const char *link_table(enum link_kind kind)
{
    static const char *const tables[] = {
        [LINK_SLICE] = "slice",   [LINK_THREAD_STATE] = "thread_state",
        [LINK_SCHED] = "sched",   [LINK_COUNTER] = "counter",
        [LINK_THREAD] = "thread", [LINK_PROCESS] = "process",
        [LINK_CPU] = "cpu",       [LINK_TRACK] = "track",
    };

    return tables[kind] ? tables[kind] : "";
}

static bool read_integer(const struct rows *rows, size_t row, const char *name, int64_t *value)
{
    const int column = rows_column(rows, name);
    const enum datum_type type = rows_datum(rows, row, column).type;

    *value = rows_integer(rows, row, column);
    return type == DATUM_INTEGER || type == DATUM_REAL;
}

struct link link_of_row(const struct rows *rows, size_t row)
{
    static const struct {
        const char *column;
        enum link_kind kind;
    } keys[] = {
        {"slice_id", LINK_SLICE}, {"thread_state_id", LINK_THREAD_STATE},
        {"sched_id", LINK_SCHED}, {"counter_id", LINK_COUNTER},
        {"utid", LINK_THREAD},    {"track_id", LINK_TRACK},
        {"upid", LINK_PROCESS},   {"cpu", LINK_CPU},
    };
    struct link link = {.kind = LINK_NONE};

    link.has_time = read_integer(rows, row, "ts", &link.ts) && time_is_valid(link.ts);
    read_integer(rows, row, "dur", &link.dur);
    link.dur = MAX_OF(0, MIN_OF(link.dur, TIME_MAX));
    link.kind = link.has_time ? LINK_TIME : LINK_NONE;
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (read_integer(rows, row, keys[i].column, &link.id)) {
            link.kind = keys[i].kind;
            break;
        }
    }
    return link;
}
