#include "importers/redact/report.h"

#include <inttypes.h>

#include "importers/perfetto/ftrace/families.h"
#include "importers/perfetto/packet_kinds.h"

static const char *kernel_event_name(uint32_t field)
{
    for (const ProtobufCMessageDescriptor *const *family = ftrace_families; *family; family++) {
        const ProtobufCFieldDescriptor *event = protobuf_c_message_descriptor_get_field(*family, field);

        if (event)
            return event->name;
    }
    return NULL;
}

static void add_row(struct buffer *text, const char *name, struct tally tally)
{
    if (tally.kept || tally.dropped)
        buffer_printf(text, "  %-40s %10" PRIu64 " %10" PRIu64 "\n", name, tally.kept, tally.dropped);
}

static void add_heading(struct buffer *text, const char *title)
{
    buffer_printf(text, "\n%-42s %10s %10s\n", title, "kept", "dropped");
}

static void add_section(struct buffer *text, const char *title, const struct tally tallies[TALLIED_FIELDS],
                        const char *name_of(uint32_t field))
{
    struct tally others = {0};
    const size_t heading_start = text->size;

    add_heading(text, title);
    const size_t rows_start = text->size;
    for (uint32_t field = 0; field < TALLIED_FIELDS; field++) {
        const char *name = field ? name_of(field) : NULL;

        if (name) {
            add_row(text, name, tallies[field]);
        } else {
            others.kept += tallies[field].kept;
            others.dropped += tallies[field].dropped;
        }
    }
    add_row(text, "other kinds", others);
    if (text->size == rows_start)
        text->size = heading_start;
}

void redact_report_format(const struct redact_report *report, struct buffer *text)
{
    static const char *const record_names[RECORD_KINDS] = {
        [RECORD_TASK_NAME] = "names in kernel events",
        [RECORD_COMMAND_LINE] = "command lines in process trees",
        [RECORD_THREAD_NAME] = "thread names in process trees",
        [RECORD_PROCESS_SAMPLE] = "samples of memory and open files",
        [RECORD_PACKAGE] = "packages",
        [RECORD_LOG_LINE] = "log lines",
        [RECORD_INTERNED] = "interned strings",
        [RECORD_UNLISTED_FIELD] = "fields that are on no allow-list",
    };

    buffer_printf(text, "The target is %" PRIu32 " process%s with %" PRIu32 " thread%s.\n",
                  report->target_processes, report->target_processes == 1 ? "" : "es", report->target_threads,
                  report->target_threads == 1 ? "" : "s");
    add_section(text, "Packets", report->packets, packet_kind_name);
    add_section(text, "Kernel events", report->kernel_events, kernel_event_name);
    add_heading(text, "Inside what was kept");
    for (size_t kind = 0; kind < RECORD_KINDS; kind++)
        add_row(text, record_names[kind], report->records[kind]);
}

void redact_report_free(struct redact_report *report)
{
    for (size_t i = 0; i < report->candidates.count; i++)
        free(report->candidates.items[i]);
    vector_free(&report->candidates);
}
