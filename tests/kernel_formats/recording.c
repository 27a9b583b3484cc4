#include "tests/kernel_formats/recording.h"

#include "model/time.h"
#include "tests/support/scratch.h"

struct recording recording_of_every_kind(void)
{
    static const struct machine_event events[] = {
        {EVENT_SWITCH, 1000, 0, 0, 0, 0, {0, 10}, {"swapper/0", "解码 worker"}},
        {EVENT_NEW_TASK, 2000, 0, 10, 10, 0, {11, 0x1200000}, {"child"}},
        {EVENT_IRQ_ENTRY, 3000, 1, 0, 0, 0x08, {19}, {"eth0"}},
        {EVENT_WAKING, 4000, 1, 0, 0, 0x08, {12}, {"sleeper"}},
        {EVENT_CPU_IDLE, 5000, 1, 0, 0, 0, {UINT32_MAX}, {NULL}},
        {EVENT_WORK_START, 6000, 0, 10, 10, 0, {ADDRESS_OF_FLUSH + 8}, {NULL}},
        {EVENT_SYS_ENTER, 7000, 1, 77, 77, 0, {-1, 40}, {NULL}},
        {EVENT_IPI_ENTRY, 8000, 1, 77, 77, 0, {ADDRESS_OF_REASON}, {NULL}},
        {EVENT_STACK, 9000, 1, 77, 77, 0, {ADDRESS_OF_FLUSH, 0x4000}, {NULL}},
        {EVENT_BPRINT, 10000, 1, 77, 77, 0, {-5, 0xabcdef0123}, {"disk"}},
        /* After a gap, and of a size, that an entry's first word cannot hold. */
        {EVENT_MARKER,
         9000000000,
         0,
         10,
         10,
         0,
         {0},
         {"B|10|a marker so long that it needs the long form of an entry in the ring buffer, which has a word for its length"}},
        {EVENT_SWITCH, 9000001000, 0, 10, 10, 0, {MACHINE_STATE_PREEMPTED, 12}, {"解码 worker", "sleeper"}},
    };
    struct recording recording = {0};

    for (size_t i = 0; i < COUNT_OF(events); i++)
        vector_push(&recording.events, events[i]);
    return recording;
}

void assert_shows_every_kind(const struct trace *trace)
{
    assert_query(
        trace, EVENTS_SQL,
        "sched_switch: next_comm=解码 worker next_pid=10 next_prio=120 prev_comm=swapper/0 prev_pid=0 prev_prio=120 prev_state=0\n"
        "task_newtask: clone_flags=18874368 comm=child oom_score_adj=-17 pid=11\n"
        "irq_handler_entry: irq=19 name=eth0\n"
        "sched_waking: comm=sleeper pid=12 prio=120 target_cpu=1\n"
        "cpu_idle: cpu_id=1 state=4294967295\n"
        "workqueue_execute_start: function=flush_work_fn work=1\n"
        "sys_enter: args[0]=40 args[1]=41 args[2]=42 args[3]=43 args[4]=44 args[5]=45 id=-1\n"
        "ipi_entry: reason=Rescheduling interrupts\n"
        "kernel_stack: caller=flush_work_fn < 0x4000 size=2\n"
        "bprint: buf=load -5 of disk at abcdef0123 ip=flush_work_fn\n"
        "print: buf=B|10|a marker so long that it needs the long form of an entry in the ring buffer, which has a word for its length ip=tracing_mark_write\n"
        "sched_switch: next_comm=sleeper next_pid=12 next_prio=120 prev_comm=解码 worker prev_pid=10 prev_prio=120 prev_state=256");
    assert_query(trace,
                 "SELECT ts, dur, cpu, name, end_state FROM sched JOIN thread USING (utid) WHERE dur > 0",
                 "1000|9000000000|0|解码 worker|R+");
    assert_query(
        trace,
        "SELECT ts, irq_context FROM thread_state JOIN thread USING (utid) WHERE tid = 12 AND state = 'R'",
        "4000|1");
    assert_query(trace, "SELECT name FROM thread WHERE tid IN (77, 78)", "saved name");
    assert_query(trace, "SELECT str_value FROM metadata WHERE name = 'system_release'", "6.1.0");
    assert_query(trace, WARNINGS_SQL, "");
}

struct recording recording_of_scheduling(uint64_t seed, uint32_t cpus, size_t count)
{
    static const char *const names[] = {"swapper", "a b", "x-1 [2]", "k/0:1H",
                                        "é pid=3", "42",  "(7)",     "z: y"};
    struct recording recording = {0};
    int32_t *running = memory_zeroed(cpus, sizeof *running);
    int64_t ts = NS_PER_S;

    while (recording.events.count < count) {
        const uint32_t cpu = (uint32_t)random_below(&seed, cpus);
        const int32_t other = (int32_t)(cpu * COUNT_OF(names) + 1 + random_below(&seed, COUNT_OF(names) - 1));
        struct machine_event event = {EVENT_WAKING, ts, cpu,     running[cpu],
                                      running[cpu], 0,  {other}, {names[(size_t)other % COUNT_OF(names)]}};

        if (other == running[cpu])
            continue;
        if (random_below(&seed, 2)) {
            event.kind = EVENT_SWITCH;
            event.numbers[0] = (int64_t)random_below(&seed, 3);
            event.numbers[1] = other;
            event.texts[1] = event.texts[0];
            event.texts[0] = names[(size_t)running[cpu] % COUNT_OF(names)];
            running[cpu] = other;
        }
        vector_push(&recording.events, event);
        ts += (int64_t)(1 + random_below(&seed, 50)) * NS_PER_US;
    }
    free(running);
    return recording;
}

struct memory_file {
    FILE *stream;
    char *data;
    size_t size;
};

static FILE *open_memory(struct memory_file *file)
{
    file->stream = memory_checked(open_memstream(&file->data, &file->size));
    return file->stream;
}

static struct buffer close_memory(struct memory_file *file)
{
    assert_int_equal(fclose(file->stream), 0);
    return (struct buffer){(uint8_t *)file->data, file->size, file->size + 1};
}

struct buffer finish_tracecmd(struct tracecmd_writer *writer)
{
    struct memory_file file;

    tracecmd_writer_finish(writer, open_memory(&file));
    return close_memory(&file);
}

struct buffer finish_perf(struct perf_writer *writer)
{
    struct memory_file file;

    perf_writer_finish(writer, open_memory(&file));
    return close_memory(&file);
}

struct buffer recording_as_tracecmd(const struct recording *recording, const struct tracecmd_style *style)
{
    struct tracecmd_writer *writer = tracecmd_writer_new(style);

    for (size_t i = 0; i < recording->events.count; i++)
        tracecmd_writer_add(writer, &recording->events.items[i]);
    return finish_tracecmd(writer);
}

struct buffer recording_as_perf(const struct recording *recording, const struct perf_style *style)
{
    struct perf_writer *writer = perf_writer_new(style);

    for (size_t i = 0; i < recording->events.count; i++)
        perf_writer_add(writer, &recording->events.items[i]);
    return finish_perf(writer);
}

struct buffer recording_as_text(const struct recording *recording)
{
    struct memory_file file;
    FILE *out = open_memory(&file);

    for (size_t i = 0; i < recording->events.count; i++) {
        const struct machine_event *event = &recording->events.items[i];
        machine_print_event(out, event, event->kind == EVENT_SWITCH ? event->texts[0] : "<...>");
    }
    return close_memory(&file);
}

struct trace *load_buffer(struct buffer file)
{
    struct trace *trace = test_load(buffer_bytes(&file));

    buffer_free(&file);
    return trace;
}

struct trace *load_through_pipe(struct bytes file)
{
    char *command = memory_printf("cat '%s'", scratch_write("piped", file));
    FILE *pipe = memory_checked(popen(command, "r")); /* NOLINT(cert-env33-c): the path is our own */
    char *path = memory_printf("/dev/fd/%d", fileno(pipe));
    struct trace *trace = test_load_file(path);

    pclose(pipe);
    free(path);
    free(command);
    return trace;
}

void overwrite(struct buffer *file, const char *old, const char *replacement)
{
    uint8_t *place = memmem(file->data, file->size, old, strlen(old));

    assert_non_null(place);
    assert_int_equal(strlen(old), strlen(replacement));
    for (size_t i = 0; replacement[i]; i++)
        place[i] = (uint8_t)replacement[i];
}
