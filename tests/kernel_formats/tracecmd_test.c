#include <endian.h>

#include "importers/common/tracefs/binary.h"
#include "tests/kernel_formats/recording.h"

#define LITTLE_64                 \
    {                             \
        .long_size = 8, .cpus = 3 \
    }

static const struct tracecmd_style version_6 = {.machine = LITTLE_64, .version = 6};
static const struct tracecmd_style version_7 = {.machine = LITTLE_64, .version = 7};
static const struct tracecmd_style compressed = {.machine = LITTLE_64, .version = 7, .compression = "zstd"};

static struct buffer every_kind_as(const struct tracecmd_style *style)
{
    struct recording recording = recording_of_every_kind();
    const struct buffer file = recording_as_tracecmd(&recording, style);

    vector_free(&recording.events);
    return file;
}

static void every_version_and_machine_gives_the_same_events(void **state)
{
    static const struct tracecmd_style styles[] = {
        {.version = 6},
        {.version = 6, .instance = "net"},
        {.version = 7},
        {.version = 7, .compression = "zstd"},
        {.version = 7, .compression = "zlib", .instance = "net"},
    };

    (void)state;
    for (size_t i = 0; i < 4 * COUNT_OF(styles); i++) {
        struct tracecmd_style style = styles[i / 4];

        style.machine = (struct machine){.is_big_endian = i & 1, .long_size = i & 2 ? 4 : 8, .cpus = 3};
        struct trace *trace = load_buffer(every_kind_as(&style));

        assert_shows_every_kind(trace);
        trace_free(trace);
    }
}

static void a_file_may_come_through_a_pipe(void **state)
{
    const struct tracecmd_style *const styles[] = {&version_6, &version_7, &compressed};

    (void)state;
    for (size_t i = 0; i < COUNT_OF(styles); i++) {
        struct buffer file = every_kind_as(styles[i]);
        struct trace *trace = load_through_pipe(buffer_bytes(&file));

        assert_shows_every_kind(trace);
        trace_free(trace);
        buffer_free(&file);
    }
}

static void times_are_scaled_and_moved_as_the_options_say(void **state)
{
    const struct tracecmd_style style = {
        .machine = LITTLE_64, .version = 7, .time_offset = "-400", .tsc_multiplier = 3};
    struct trace *trace = load_buffer(every_kind_as(&style));

    (void)state;
    assert_query(trace, "SELECT min(ts), max(ts) FROM ftrace_event", "1100|13500001100");
    trace_free(trace);
}

static void lost_events_are_reported(void **state)
{
    struct tracecmd_writer *writer = tracecmd_writer_new(&version_6);

    (void)state;
    tracecmd_writer_add(writer, &(struct machine_event){.kind = EVENT_CPU_IDLE, .ts = 10, .cpu = 2});
    tracecmd_writer_lose(writer, 2, 57);
    tracecmd_writer_add(writer, &(struct machine_event){.kind = EVENT_CPU_IDLE, .ts = 20, .cpu = 2});
    struct buffer file = finish_tracecmd(writer);

    overwrite(&file, "\noverrun: 0", "\noverrun: 9");
    struct trace *trace = load_buffer(file);

    assert_query(
        trace,
        "SELECT idx, value FROM stats WHERE value > 0 AND name IN ('kernel_buffer_overrun', 'ftrace_cpu_lost_events') ORDER BY idx",
        "0|9\n2|57");
    assert_query(trace, "SELECT ts FROM ftrace_event", "10\n20");
    trace_free(trace);
}

static void an_event_without_a_format_is_kept_under_its_number(void **state)
{
    struct tracecmd_writer *writer = tracecmd_writer_new(&version_6);

    (void)state;
    tracecmd_writer_add(writer, &(struct machine_event){.kind = EVENT_KIND_END, .ts = 10, .tid = 5});
    struct trace *trace = load_buffer(finish_tracecmd(writer));

    assert_query(trace, "SELECT ts, e.name, tid FROM ftrace_event e JOIN thread USING (utid)",
                 "10|event_12|5");
    assert_query(trace, WARNINGS_SQL, "kernel_event_without_format|1|the first is event_12");
    trace_free(trace);
}

static void a_damaged_format_costs_only_its_field(void **state)
{
    struct buffer file = every_kind_as(&version_6);

    (void)state;
    overwrite(&file, "field:int irq;", "field:int [rq;");
    overwrite(&file, "REC->irq, __get_str(name)", "((((( 1 / 0 ? __print_hex");
    struct trace *trace = load_buffer(file);

    assert_query(
        trace,
        "SELECT key, string_value FROM ftrace_event JOIN args USING (arg_set_id) WHERE name GLOB 'irq*'",
        "name|eth0");
    assert_query(trace, "SELECT detail FROM stats WHERE name = 'kernel_format_damaged'",
                 "the first is irq_handler_entry");
    trace_free(trace);
}

static void bytes_that_are_not_text_are_shown_in_hexadecimal(void **state)
{
    struct buffer file = every_kind_as(&version_6);

    (void)state;
    overwrite(&file, "__data_loc char[] name", "__data_loc __u8[] name");
    struct trace *trace = load_buffer(file);

    assert_query(trace, "SELECT extract_arg(arg_set_id, 'name') FROM ftrace_event WHERE name GLOB 'irq*'",
                 "6574683000");
    trace_free(trace);
}

/* CPU 0 is idle, so a reader that only counted the CPUs it found would give the others wrong numbers. */
static void a_cut_file_shows_the_cpus_before_the_cut(void **state)
{
    const struct tracecmd_style *const styles[] = {&version_6, &version_7, &compressed};
    struct recording recording = recording_of_scheduling(1, 2, 6000);

    (void)state;
    for (size_t i = 0; i < recording.events.count; i++)
        recording.events.items[i].cpu++;
    struct trace *whole = load_buffer(recording_as_tracecmd(&recording, &version_6));
    char *expected = test_query(whole, "SELECT count(*), max(ts) FROM ftrace_event WHERE cpu = 1");

    for (size_t i = 0; i < COUNT_OF(styles); i++) {
        struct buffer file = recording_as_tracecmd(&recording, styles[i]);

        file.size -= MACHINE_PAGE_SIZE + 200;
        struct trace *trace = load_buffer(file);

        assert_query(trace, "SELECT count(*), max(ts) FROM ftrace_event WHERE cpu = 1", expected);
        assert_query(trace, "SELECT sum(cpu = 2) > 500, count(*) < 6000 FROM ftrace_event", "1|1");
        assert_query(trace, "SELECT name FROM stats WHERE value > 0 AND severity != 'info'", "trace_cut_off");
        trace_free(trace);
    }
    free(expected);
    trace_free(whole);
    vector_free(&recording.events);
}

static void a_damaged_page_costs_only_itself(void **state)
{
    struct recording recording = recording_of_scheduling(2, 1, 300);
    struct buffer file = recording_as_tracecmd(&recording, &version_6);
    const size_t second_page = (size_t)3 * MACHINE_PAGE_SIZE;

    (void)state;
    memset(file.data + second_page + 16, 0, 100);
    struct trace *trace = load_buffer(file);

    assert_query(trace, "SELECT count(*) BETWEEN 200 AND 299 FROM ftrace_event", "1");
    assert_query(trace, "SELECT value, detail FROM stats WHERE name = 'kernel_data_damaged'",
                 "1|first a page of events at byte 12288");
    trace_free(trace);
    vector_free(&recording.events);
}

/* Four events of five words each, of which the second and third are then replaced. */
static void discarded_events_and_time_stamps_move_the_clock(void **state)
{
    enum {
        PADDING = 29,
        TIME_STAMP = 31,
        EVENT_SIZE = 20
    };
    static const uint32_t words[] = {10 << 5 | PADDING, 28, 0, 0, 0, 0, 0, 0, 5 << 5 | TIME_STAMP, 1};
    struct tracecmd_writer *writer = tracecmd_writer_new(&version_6);

    (void)state;
    for (int64_t ts = 10; ts <= 40; ts += 10)
        tracecmd_writer_add(writer, &(struct machine_event){.kind = EVENT_CPU_IDLE, .ts = ts});
    struct buffer file = finish_tracecmd(writer);
    const size_t size = file.size;

    file.size -= MACHINE_PAGE_SIZE - 16 - EVENT_SIZE;
    for (size_t i = 0; i < COUNT_OF(words); i++)
        machine_put(&version_6.machine, &file, words[i], 4);
    file.size = size;
    struct trace *trace = load_buffer(file);

    assert_query(trace, "SELECT ts FROM ftrace_event", "10\n134217743");
    assert_query(trace, WARNINGS_SQL, "");
    trace_free(trace);
}

static void assert_refused(struct buffer file, const char *old, const char *replacement, const char *cause)
{
    overwrite(&file, old, replacement);
    assert_load_fails(buffer_bytes(&file), cause);
    buffer_free(&file);
}

static void what_cannot_be_read_is_refused_with_its_cause(void **state)
{
    struct buffer file = every_kind_as(&version_6);

    (void)state;
    assert_load_fails(bytes_take(buffer_bytes(&file), 14), "in its header");
    assert_load_fails(bytes_take(buffer_bytes(&file), 900), "before its first event");
    assert_refused(file, "tracing6", "tracing8", "version \"8\"");
    assert_refused(every_kind_as(&version_6), "flyrecord", "latency  ", "latency tracer");
    assert_refused(every_kind_as(&compressed), "zstd", "lzma", "compressed with \"lzma\"");
    assert_refused(finish_tracecmd(tracecmd_writer_new(&version_7)), "", "", "holds no events");
}

static void an_event_in_two_buffers_is_shown_once(void **state)
{
    struct buffer file =
        every_kind_as(&(struct tracecmd_style){.machine = LITTLE_64, .version = 6, .instance = "net"});
    struct buffer both = {0};
    const size_t table_size = sizeof "flyrecord" + (size_t)3 * 16;

    (void)state;
    /* The top buffer is empty. Its table is made to point into a second copy of the file. */
    buffer_add(&both, buffer_bytes(&file));
    buffer_add(&both, buffer_bytes(&file));
    uint8_t *top =
        memory_checked(memmem(memory_checked(both.data), both.size, "flyrecord", sizeof "flyrecord"));

    memcpy(top, top + table_size, table_size);
    for (uint8_t *entry = top + sizeof "flyrecord"; entry < top + table_size; entry += 16) {
        const uint64_t offset = htole64(binary_load(entry, 8, false) + file.size);
        memcpy(entry, &offset, sizeof offset);
    }
    struct trace *trace = load_buffer(both);

    assert_shows_every_kind(trace);
    assert_query(
        trace,
        "SELECT value = (SELECT count(*) FROM ftrace_event) FROM stats WHERE name = 'kernel_event_in_two_buffers'",
        "1");
    trace_free(trace);
    buffer_free(&file);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_event_in_two_buffers_is_shown_once),
        cmocka_unit_test(every_version_and_machine_gives_the_same_events),
        cmocka_unit_test(a_file_may_come_through_a_pipe),
        cmocka_unit_test(times_are_scaled_and_moved_as_the_options_say),
        cmocka_unit_test(lost_events_are_reported),
        cmocka_unit_test(an_event_without_a_format_is_kept_under_its_number),
        cmocka_unit_test(a_damaged_format_costs_only_its_field),
        cmocka_unit_test(bytes_that_are_not_text_are_shown_in_hexadecimal),
        cmocka_unit_test(a_cut_file_shows_the_cpus_before_the_cut),
        cmocka_unit_test(a_damaged_page_costs_only_itself),
        cmocka_unit_test(discarded_events_and_time_stamps_move_the_clock),
        cmocka_unit_test(what_cannot_be_read_is_refused_with_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
