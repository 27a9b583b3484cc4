/* Lines from Android's log buffers. */
#include <inttypes.h>

#include "importers/android_logcat.pb-c.h"
#include "importers/perfetto/android/android.h"

enum {
    PRIORITY_INFO = 4
};

static const struct stat_info lines_read = {"android_log_num_total", STAT_INFO, STAT_FROM_RECORDER,
                                            "Log lines that the recorder read"};
static const struct stat_info lines_skipped = {"android_log_num_skipped", STAT_INFO, STAT_FROM_RECORDER,
                                               "Log lines that the recording's filters left out"};
static const struct stat_info lines_failed = {"android_log_num_failed", STAT_ERROR, STAT_FROM_RECORDER,
                                              "Log lines that the recorder could not understand"};

/* A binary event has fields rather than text; each is shown as " name=value". */
static void add_field(struct buffer *text, const Android__LogArg *arg)
{
    if (!arg->name)
        return;
    buffer_printf(text, " %s=", arg->name);
    if (arg->string_value)
        buffer_printf(text, "\"%s\"", arg->string_value);
    else if (arg->has_int_value)
        buffer_printf(text, "%" PRId64, arg->int_value);
    else if (arg->has_float_value)
        buffer_printf(text, "%f", (double)arg->float_value);
}

static void add_line(struct probes *probes, const void *message)
{
    const Android__LogEvent *line = message;
    struct android_logs_table *table = &probes->trace->android_logs;
    const uint32_t row = row_add(&table->rows);

    probes->text.size = 0;
    buffer_add_text(&probes->text, line->message);
    for (size_t i = 0; i < line->n_args; i++)
        add_field(&probes->text, line->args[i]);
    column_set(&table->ts, row, probes->ts);
    column_set_row(&table->utid, row, processes_thread_in(probes->import->processes, line->tid, line->pid));
    column_set(&table->prio, row, line->prio ? line->prio : PRIORITY_INFO);
    column_set_string(&table->tag, row, probes_intern(probes, line->tag));
    column_set_string(&table->msg, row, probes_intern(probes, buffer_text(&probes->text)));
}

static void push_line(struct probes *probes, struct bytes encoded)
{
    static const struct probe_kind one_line = {0, &android__log_event__descriptor, PROBE_IN_TIME, add_line};
    const Android__LogEvent *line = unpack_message(one_line.type, encoded, &probes->arena);
    int64_t ts = probes->ts;

    /* A damaged line is pushed too, to be counted with all other damage. */
    if (!line || perfetto_to_trace_time(probes->reader, CLOCK_ID_REALTIME, line->timestamp, &ts))
        probes_push(probes, &one_line, ts, encoded);
}

void read_log_packet(struct probes *probes, const void *message)
{
    const Android__LogPacket *packet = message;

    for (size_t i = 0; i < packet->n_events; i++)
        push_line(probes, bytes_of_binary(packet->events[i]));
    if (packet->stats) {
        stats_set_indexed(probes->trace, &lines_read, STAT_NO_INDEX, packet->stats->num_total);
        stats_set_indexed(probes->trace, &lines_skipped, STAT_NO_INDEX, packet->stats->num_skipped);
        stats_set_indexed(probes->trace, &lines_failed, STAT_NO_INDEX, packet->stats->num_failed);
    }
}
