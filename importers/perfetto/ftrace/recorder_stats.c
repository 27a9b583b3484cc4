#include "importers/perfetto/ftrace/recorder_stats.h"

#include "importers/common/unpack.h"
#include "importers/ftrace.pb-c.h"
#include "model/hash.h"
#include "model/limits.h"

enum {
    PHASE_START = 1,
    PHASE_END = 2,
    /* Pages padded with zeros are common, and lose nothing. */
    STATUS_ZERO_DATA_LENGTH = 12
};

struct kernel_counter {
    struct stat_info begin, end, delta;
};

#define KERNEL_COUNTER(name, delta_severity, what)                                             \
    {                                                                                          \
        {name "_begin", STAT_INFO, STAT_FROM_RECORDER, what " when the recording began"},      \
            {name "_end", STAT_INFO, STAT_FROM_RECORDER, what " when the recording ended"},    \
            {name "_delta", delta_severity, STAT_FROM_RECORDER, what " during the recording"}, \
    }

static const struct kernel_counter entries =
    KERNEL_COUNTER("ftrace_cpu_entries", STAT_INFO, "Events held in a CPU's kernel buffer");
static const struct kernel_counter bytes_held =
    KERNEL_COUNTER("ftrace_cpu_bytes", STAT_INFO, "Bytes held in a CPU's kernel buffer");
static const struct kernel_counter read_events =
    KERNEL_COUNTER("ftrace_cpu_read_events", STAT_INFO, "Events read from a CPU's kernel buffer");
static const struct kernel_counter overrun =
    KERNEL_COUNTER("ftrace_cpu_overrun", STAT_DATA_LOSS,
                   "Events overwritten in a CPU's kernel buffer before they were read,");
static const struct kernel_counter commit_overrun = KERNEL_COUNTER(
    "ftrace_cpu_commit_overrun", STAT_DATA_LOSS, "Events lost in a storm of interrupts on a CPU");
static const struct kernel_counter dropped_events = KERNEL_COUNTER(
    "ftrace_cpu_dropped_events", STAT_DATA_LOSS, "Events dropped because a CPU's kernel buffer was full");
static const struct kernel_counter kprobe_hits =
    KERNEL_COUNTER("ftrace_kprobe_hits", STAT_INFO, "Kprobes hit");
static const struct kernel_counter kprobe_misses =
    KERNEL_COUNTER("ftrace_kprobe_misses", STAT_DATA_LOSS, "Kprobe hits that the kernel missed");

static const struct stat_info setup_errors = {
    "ftrace_setup_errors", STAT_INFO, STAT_FROM_RECORDER,
    "Kernel events or atrace categories that were asked for could not be turned on"};
static const struct stat_info parse_errors = {
    "ftrace_parse_errors", STAT_DATA_LOSS, STAT_FROM_RECORDER,
    "The recorder could not make sense of part of the kernel's buffer, and skipped it"};

struct report {
    struct recorder_stats *stats;
    struct trace *trace;
    uint32_t phase;
};

static void set_counter(const struct report *report, const struct kernel_counter *counter, int64_t index,
                        uint64_t value)
{
    const struct map_key key = MAP_KEY((uintptr_t)counter, index);

    if (report->phase == PHASE_START) {
        *map_slot(&report->stats->at_start, key) = value;
        stats_set_indexed(report->trace, &counter->begin, index, (int64_t)value);
        return;
    }
    const uint64_t *at_start = map_find(&report->stats->at_start, key);

    stats_set_indexed(report->trace, &counter->end, index, (int64_t)value);
    if (at_start)
        stats_set_indexed(report->trace, &counter->delta, index, (int64_t)(value - *at_start));
}

static void read_cpu(const struct report *report, const Ftrace__RecorderStats__Cpu *cpu)
{
    const int64_t index = (int64_t)MIN_OF(cpu->cpu, (uint64_t)LIMIT_CPUS);

    set_counter(report, &entries, index, cpu->entries);
    set_counter(report, &bytes_held, index, cpu->bytes);
    set_counter(report, &read_events, index, cpu->read_events);
    set_counter(report, &overrun, index, cpu->overrun);
    set_counter(report, &commit_overrun, index, cpu->commit_overrun);
    set_counter(report, &dropped_events, index, cpu->dropped_events);
}

static void complain(const struct report *report, const char *trouble, const ProtobufCBinaryData *subjects,
                     size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const struct bytes subject = bytes_of_binary(subjects[i]);
        uint64_t *counted = map_slot(&report->stats->complaints, MAP_KEY(hash_bytes(subject), 0));

        if (subject.size && !*counted)
            stats_note(report->trace, &setup_errors, STAT_NO_INDEX, "%s: %.*s", trouble,
                       BYTES_PRINTF(subject));
        *counted = true;
    }
}

static void read_report(const struct report *report, const Ftrace__RecorderStats *message)
{
    for (size_t i = 0; i < message->n_cpu_stats; i++)
        read_cpu(report, message->cpu_stats[i]);
    if (message->kprobe_stats) {
        set_counter(report, &kprobe_hits, STAT_NO_INDEX, message->kprobe_stats->hits);
        set_counter(report, &kprobe_misses, STAT_NO_INDEX, message->kprobe_stats->misses);
    }
    complain(report, "not allowed", message->failed_events, message->n_failed_events);
    complain(report, "not in this kernel", message->unknown_events, message->n_unknown_events);
    complain(report, "atrace", &message->atrace_errors, 1);
    complain(report, "in use", &message->exclusive_feature_error, 1);
    for (size_t i = 0; i < message->n_parse_errors; i++)
        if (message->parse_errors[i] != STATUS_ZERO_DATA_LENGTH)
            stats_set_indexed(report->trace, &parse_errors, (uint8_t)message->parse_errors[i], 1);
    report->stats->keeps_old_events |= message->preserve_buffer != 0;
}

bool recorder_stats_read(struct recorder_stats *stats, struct trace *trace, struct bytes encoded)
{
    struct arena arena = {0};
    const Ftrace__RecorderStats *message =
        unpack_message(&ftrace__recorder_stats__descriptor, encoded, &arena);
    const bool is_valid = message && (message->phase == PHASE_START || message->phase == PHASE_END);

    if (is_valid)
        read_report(&(struct report){stats, trace, message->phase}, message);
    arena_free(&arena);
    return is_valid;
}

void recorder_stats_free(struct recorder_stats *stats)
{
    map_free(&stats->at_start);
    map_free(&stats->complaints);
}
