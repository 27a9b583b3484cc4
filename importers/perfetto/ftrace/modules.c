/* The packets of Perfetto's ftrace data source. */
#include "importers/common/kernel/kernel.h"
#include "importers/perfetto/ftrace/bundles.h"
#include "importers/perfetto/ftrace/recorder_stats.h"
#include "model/metadata.h"

enum {
    PACKET_FTRACE_EVENTS = 1,
    PACKET_FTRACE_STATS = 34
};

struct ftrace {
    struct import *import;
    struct perfetto_reader *reader;
    struct bundles
        *bundles; /* NULL until the first one: in an application's trace, id 0 is not the idle task */
    struct recorder_stats stats;
};

static void *open_ftrace(struct import *import, struct perfetto_reader *reader)
{
    struct ftrace *ftrace = memory_allocate(1, sizeof *ftrace);

    *ftrace = (struct ftrace){.import = import, .reader = reader};
    return ftrace;
}

static void read_packet(void *module, const struct packet *packet, const struct wire_field *field)
{
    struct ftrace *ftrace = module;

    if (field->number == PACKET_FTRACE_EVENTS && !ftrace->bundles)
        ftrace->bundles = bundles_new(ftrace->import, ftrace->reader);
    const bool is_whole = field->number == PACKET_FTRACE_EVENTS
                              ? bundles_read(ftrace->bundles, packet, field->bytes)
                              : recorder_stats_read(&ftrace->stats, ftrace->import->trace, field->bytes);
    if (!is_whole)
        perfetto_count_damage(ftrace->reader, packet, field->number);
}

static void set_start(void *module)
{
    const struct ftrace *ftrace = module;
    struct trace *trace = ftrace->import->trace;

    if (!ftrace->bundles)
        return;
    const uint32_t row = metadata_find(trace, "tracing_started_ns");
    const bool drops_old_events = row != ROW_NONE && !ftrace->stats.keeps_old_events;
    const int64_t all_cpus_start = bundles_all_cpus_start(ftrace->bundles);

    /* Recorders that do not note the kernel's version write all of the scheduler's flags, as 4.4 did. */
    if (metadata_find(trace, "system_release") == ROW_NONE)
        kernel_set_state_letters(ftrace->import->kernel, BYTES_LITERAL("SDTtXZxKWPN"),
                                 0x100 | 0x800 | 0x1000);
    if (all_cpus_start != INT64_MIN)
        metadata_set_integer(trace, METADATA_SINGLE, "ftrace_latest_data_start_ns", all_cpus_start);
    kernel_set_start(ftrace->import->kernel,
                     drops_old_events ? column_get(&trace->metadata.int_value, row) : INT64_MIN,
                     all_cpus_start);
}

static void close_ftrace(void *module)
{
    struct ftrace *ftrace = module;

    bundles_free(ftrace->bundles);
    recorder_stats_free(&ftrace->stats);
    free(ftrace);
}

static const struct packet_module ftrace_module = {
    .fields = (const uint32_t[]){PACKET_FTRACE_EVENTS, PACKET_FTRACE_STATS, 0},
    .open = open_ftrace,
    .read = read_packet,
    .end_of_input = set_start,
    .close = close_ftrace,
};

const struct packet_module *const ftrace_modules[] = {&ftrace_module, NULL};
