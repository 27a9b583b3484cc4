#include "tests/fuzz/targets.h"

#include <stdio.h>

#include "importers/formats.h"
#include "importers/load.h"
#include "importers/redact/redact.h"
#include "sql/database.h"

enum {
    MOST_SQL_STEPS = 200000,
    MOST_SQL_ROWS = 1000,
    LONGEST_SQL_VALUE = 100000
};

#define require(condition) \
    ((condition) ? (void)0 : (fprintf(stderr, "broken promise: %s\n", #condition), abort()))

static void check_references(const struct column *column, uint32_t rows, uint32_t target_rows)
{
    for (uint32_t row = 0; row < rows; row++)
        require(column_get(column, row) == CELL_NULL || (uint64_t)column_get(column, row) < target_rows);
}

static void check_times(const struct trace *trace, const struct table_info *table)
{
    const struct column *starts = table_column_with(trace, table, COLUMN_START);
    const struct column *durations = table_column_with(trace, table, COLUMN_DURATION);

    for (uint32_t row = 0; starts && row < table_rows(trace, table); row++) {
        const int64_t ts = column_get(starts, row);
        const int64_t dur = durations ? column_get(durations, row) : 0;

        require(time_is_valid(ts) && dur >= DURATION_UNKNOWN && time_add(ts, dur) <= TIME_MAX);
    }
}

static void read_all_args(const struct trace *trace)
{
    struct arg_list list = {0};

    for (uint32_t event = 0; event < trace->ftrace_event.rows; event++)
        args_read(trace, event, &list);
    for (uint32_t slice = 0; slice < trace->slice.rows; slice++)
        args_read(trace, column_get(&trace->slice.arg_set_id, slice), &list);
    arg_list_free(&list);
}

static void check_trace(const struct trace *trace)
{
    const struct table_info *table;

    for (size_t i = 0; (table = table_at(i)); i++) {
        check_times(trace, table);
        for (const struct column_info *info = table->columns; info < table->columns + table->column_count;
             info++) {
            const struct bytes name = bytes_of_text(info->name);
            const uint32_t target_rows = info->kind == COLUMN_TEXT ? string_count(&trace->strings) + 1
                                         : bytes_end_with(name, BYTES_LITERAL("utid"))  ? trace->thread.rows
                                         : bytes_end_with(name, BYTES_LITERAL("upid"))  ? trace->process.rows
                                         : bytes_equal(name, BYTES_LITERAL("track_id")) ? trace->track.rows
                                         : bytes_start_with(name, BYTES_LITERAL("slice_")) ? trace->slice.rows
                                                                                           : 0;
            if (target_rows)
                check_references(table_column(trace, table, info), table_rows(trace, table), target_rows);
        }
    }
    read_all_args(trace);
}

bool fuzz_load(struct bytes input)
{
    struct error err = {0};
    struct trace *trace = load_bytes(input, &(struct load_options){0}, &err);

    require(trace || (err.kind != ERROR_NONE && err.message[0]));
    if (!trace)
        return false;
    check_trace(trace);
    trace_free(trace);
    return true;
}

static bool load_if(const struct importer *format, struct bytes input)
{
    if (format_of(input) != format)
        return false;
    fuzz_load(input);
    return true;
}

static bool fuzz_perfetto(struct bytes input)
{
    return load_if(&perfetto_importer, input);
}

static bool fuzz_json(struct bytes input)
{
    return load_if(&json_importer, input);
}

static bool fuzz_text(struct bytes input)
{
    return load_if(&ftrace_text_importer, input);
}

static bool fuzz_tracecmd(struct bytes input)
{
    return load_if(&tracecmd_importer, input);
}

static bool fuzz_perf(struct bytes input)
{
    return load_if(&perf_importer, input);
}

static bool fuzz_containers(struct bytes input)
{
    return load_if(NULL, input);
}

static bool fuzz_redact(struct bytes input)
{
    static const struct redact_target targets[] = {
        {REDACT_BY_PID, 100, NULL}, {REDACT_BY_UID, 33, NULL}, {REDACT_BY_PACKAGE, 0, "app"}};

    if (format_of(input) != &perfetto_importer)
        return false;
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        struct redact_report report = {0};
        struct buffer redacted = {0};
        struct error err = {0};

        require(redact_bytes(input, &targets[i], &redacted, &report, &err) ||
                (err.message[0] && !redacted.size));
        redact_report_free(&report);
        buffer_free(&redacted);
    }
    return true;
}

static int give_up(void *database)
{
    database_cancel(database);
    return 1;
}

static void run_statements(struct database *database, const char *sql)
{
    struct error err = {0};
    sqlite3_stmt *statement;

    /* No files, and an end to every query. */
    sqlite3_limit(database_handle(database), SQLITE_LIMIT_ATTACHED, 0);
    sqlite3_limit(database_handle(database), SQLITE_LIMIT_LENGTH, LONGEST_SQL_VALUE);
    sqlite3_progress_handler(database_handle(database), MOST_SQL_STEPS, give_up, database);
    while (database_prepare(database, &sql, &statement, &err) && statement) {
        for (int rows = 0; rows < MOST_SQL_ROWS && sqlite3_step(statement) == SQLITE_ROW; rows++)
            continue;
        sqlite3_finalize(statement);
    }
    require(err.kind == ERROR_NONE || err.message[0]);
}

static bool fuzz_sql(struct bytes input)
{
    const struct bytes small_trace = BYTES_LITERAL(
        "a-1 [000] 1.000001: sched_waking: comm=b pid=2 prio=120 target_cpu=000\n"
        "a-1 [000] 1.000002: tracing_mark_write: B|1|frame\n"
        "a-1 [000] 1.000003: tracing_mark_write: C|1|depth|3\n"
        "a-1 [000] 1.000004: sched_switch: prev_comm=a prev_pid=1 prev_prio=120 prev_state=S ==> next_comm=b next_pid=2 next_prio=120\n"
        "a-1 [000] 1.000009: tracing_mark_write: E|1\n");
    struct error err = {0};

    /* A pragma can change the whole process, such as its memory limit. */
    char *sql = memory_copy_text(input);
    struct trace *trace =
        strcasestr(sql, "pragma") ? NULL : load_bytes(small_trace, &(struct load_options){0}, &err);
    struct database *database = trace ? database_open(trace, &err) : NULL;

    require(err.kind == ERROR_NONE);
    if (database)
        run_statements(database, sql);
    database_close(database);
    trace_free(trace);
    free(sql);
    return trace != NULL;
}

const struct fuzz_target fuzz_targets[] = {
    {"perfetto", fuzz_perfetto}, {"json", fuzz_json}, {"text", fuzz_text},
    {"tracecmd", fuzz_tracecmd}, {"perf", fuzz_perf}, {"containers", fuzz_containers},
    {"redact", fuzz_redact},     {"sql", fuzz_sql},   {0},
};
