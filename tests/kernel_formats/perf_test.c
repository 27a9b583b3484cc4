#include "tests/kernel_formats/recording.h"

#define LITTLE_64                 \
    {                             \
        .long_size = 8, .cpus = 2 \
    }
#define TASKS_SQL                                                                                               \
    "SELECT tid, t.name, t.start_ts, p.pid, p.name, parent.pid FROM thread t LEFT JOIN process p USING (upid) " \
    "LEFT JOIN process parent ON parent.upid = p.parent_upid WHERE tid > 0 ORDER BY tid, t.start_ts"

static const struct perf_style file_form = {.machine = LITTLE_64, .records_new_task = true};
static const struct perf_style pipe_form = {.machine = LITTLE_64, .records_new_task = true, .is_pipe = true};

static struct buffer every_kind_as(const struct perf_style *style)
{
    struct recording recording = recording_of_every_kind();
    const struct buffer file = recording_as_perf(&recording, style);

    vector_free(&recording.events);
    return file;
}

static void every_form_and_machine_gives_the_same_events(void **state)
{
    (void)state;
    for (unsigned i = 0; i < 32; i++) {
        const struct perf_style style = {.machine = {.is_big_endian = i & 1, .long_size = i & 2 ? 4 : 8},
                                         .is_pipe = i & 4,
                                         .is_compressed = i & 8,
                                         .has_call_chains = i & 16,
                                         .has_inner_id = i % 3 == 0,
                                         .records_new_task = true};
        struct buffer file = every_kind_as(&style);
        struct trace *trace = i % 5 ? test_load(buffer_bytes(&file)) : load_through_pipe(buffer_bytes(&file));

        assert_shows_every_kind(trace);
        trace_free(trace);
        buffer_free(&file);
    }
}

static void add_idle(struct perf_writer *writer, int64_t ts, int32_t pid, int32_t tid)
{
    perf_writer_add(writer,
                    &(struct machine_event){.kind = EVENT_CPU_IDLE, .ts = ts, .tid = tid, .tgid = pid});
}

static struct trace *load_family(struct perf_style style)
{
    struct perf_writer *writer = perf_writer_new(&style);

    perf_writer_fork(writer, &(struct perf_task){0, 20, 20, 1, 1, NULL});
    perf_writer_name(writer, &(struct perf_task){0, 20, 20, 0, 0, "server"});
    perf_writer_fork(writer, &(struct perf_task){0, 20, 21, 20, 20, NULL});
    perf_writer_name(writer, &(struct perf_task){0, 20, 21, 0, 0, "worker"});
    add_idle(writer, 10, 1, 1);
    add_idle(writer, 20, 20, 20);
    add_idle(writer, 30, 20, 21);
    perf_writer_name(writer, &(struct perf_task){300, 30, 30, 0, 0, "gzip"});
    perf_writer_fork(writer, &(struct perf_task){100, 20, 30, 20, 21, NULL});
    perf_writer_fork(writer, &(struct perf_task){200, 30, 30, 20, 20, NULL});
    perf_writer_fork(writer, &(struct perf_task){5, 20, 21, 20, 20, NULL});
    perf_writer_exit(writer, &(struct perf_task){150, 20, 30, 20, 20, NULL});
    add_idle(writer, 160, 20, 30);
    perf_writer_exit(writer, &(struct perf_task){390, 30, 30, 20, 20, NULL});
    add_idle(writer, 400, 30, 30);
    return load_buffer(finish_perf(writer));
}

static void forks_and_names_give_processes_and_their_threads(void **state)
{
    (void)state;
    for (int32_t shift = 0; shift <= 1000; shift += 1000) {
        struct trace *trace = load_family(
            (struct perf_style){.machine = LITTLE_64, .has_inner_id = shift > 0, .id_shift = shift});

        assert_query(trace, TASKS_SQL,
                     "1|NULL|NULL|1|NULL|NULL\n"
                     "20|server|NULL|20|server|1\n"
                     "21|worker|NULL|20|server|1\n"
                     "30|worker|100|20|server|1\n"
                     "30|gzip|200|30|gzip|20");
        assert_query(trace, "SELECT tid, end_ts FROM thread WHERE end_ts NOT NULL ORDER BY end_ts",
                     "30|150\n30|390");
        trace_free(trace);
    }
}

static void a_task_that_two_records_announce_starts_once(void **state)
{
    struct perf_writer *writer = perf_writer_new(&file_form);

    (void)state;
    perf_writer_fork(writer, &(struct perf_task){100, 30, 30, 20, 20, NULL});
    perf_writer_add(writer, &(struct machine_event){EVENT_NEW_TASK, 110, 0, 20, 20, 0, {30, 0}, {"child"}});
    struct trace *trace = load_buffer(finish_perf(writer));

    assert_query(trace, "SELECT name, start_ts FROM thread WHERE tid = 30", "child|110");
    trace_free(trace);
}

static void losses_and_other_samples_are_counted(void **state)
{
    struct perf_writer *writer = perf_writer_new(&pipe_form);

    (void)state;
    add_idle(writer, 10, 1, 1);
    perf_writer_lose(writer, 20, 1, 33);
    perf_writer_lose(writer, 0, 0, 44);
    perf_writer_add(writer, &(struct machine_event){.kind = EVENT_KIND_END, .ts = 30});
    struct trace *trace = load_buffer(finish_perf(writer));

    assert_query(
        trace,
        "SELECT idx, value FROM stats WHERE value > 0 AND name IN ('kernel_buffer_overrun', 'ftrace_cpu_lost_events') ORDER BY idx",
        "NULL|44\n1|33");
    assert_query(trace, "SELECT value FROM stats WHERE name = 'perf_samples_not_tracepoints'", "1");
    trace_free(trace);
}

static void a_cut_pipe_shows_all_before_the_cut(void **state)
{
    struct buffer file = every_kind_as(&pipe_form);

    (void)state;
    file.size -= 5;
    struct trace *trace = load_buffer(file);

    assert_query(trace, "SELECT count(*) FROM ftrace_event", "11");
    assert_query(trace, "SELECT name FROM stats WHERE value > 0 AND severity != 'info'", "trace_cut_off");
    trace_free(trace);
}

/* The formats come after the samples. */
static void a_file_cut_before_its_formats_keeps_events_under_their_numbers(void **state)
{
    struct buffer file = every_kind_as(&file_form);
    const uint8_t *formats = memmem(file.data, file.size, "tracing0.6", 10);

    (void)state;
    file.size = (size_t)(formats - file.data) - 40;
    struct trace *trace = load_buffer(file);

    assert_query(trace, "SELECT count(*), min(name) FROM ftrace_event", "11|event_1");
    assert_query(trace, "SELECT name FROM stats WHERE value > 0 AND severity != 'info' ORDER BY name",
                 "kernel_event_without_format\nperf_formats_lost\ntrace_cut_off");
    trace_free(trace);
}

static void a_file_without_tracepoints_is_refused(void **state)
{
    struct perf_writer *writer = perf_writer_new(&file_form);

    (void)state;
    perf_writer_add(writer, &(struct machine_event){.kind = EVENT_KIND_END, .ts = 30});
    struct buffer file = finish_perf(writer);

    assert_load_fails(buffer_bytes(&file), "holds no tracepoints");
    assert_load_fails(bytes_take(buffer_bytes(&file), 50), "cut off");
    buffer_free(&file);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_form_and_machine_gives_the_same_events),
        cmocka_unit_test(forks_and_names_give_processes_and_their_threads),
        cmocka_unit_test(a_task_that_two_records_announce_starts_once),
        cmocka_unit_test(losses_and_other_samples_are_counted),
        cmocka_unit_test(a_cut_pipe_shows_all_before_the_cut),
        cmocka_unit_test(a_file_cut_before_its_formats_keeps_events_under_their_numbers),
        cmocka_unit_test(a_file_without_tracepoints_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
