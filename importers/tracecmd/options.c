#include "importers/tracecmd/options.h"

#include "importers/common/tracefs/scan.h"
#include "model/metadata.h"

static uint64_t number_after(struct bytes text, const char *label)
{
    uint64_t number = 0;

    if (scan_past(&text, bytes_of_text(label), NULL))
        scan_decimal(&text, &number);
    return number;
}

/* The kernel's per_cpu/cpuN/stats file, after a line "CPU: N". */
static void read_cpu_stats(struct tracecmd_file *file, struct bytes text)
{
    const uint64_t cpu = number_after(text, "CPU: ");

    if (cpu >= LIMIT_CPUS || !text_has(text, "CPU: "))
        return;
    event_sink_overrun(&file->decoder.sink, (int64_t)cpu, number_after(text, "\noverrun: "));
    event_sink_overrun(&file->decoder.sink, (int64_t)cpu, number_after(text, "\ndropped events: "));
    if (number_after(text, "\nread events: ") > 0)
        vector_push(&file->busy_cpus, (uint32_t)cpu);
}

static void read_uname(struct trace *trace, struct bytes text)
{
    static const char *const names[] = {"system_name", NULL /* the host's */, "system_release",
                                        "system_machine"};

    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const struct bytes value = scan_token(&text);
        if (names[i] && value.size > 0)
            metadata_set_text(trace, METADATA_SINGLE, names[i], value);
    }
}

static void add_time_offset(struct time_scale *scale, struct bytes text, int64_t unit)
{
    int64_t count;

    if (scan_integer(&text, &count))
        scale->offset = time_add(scale->offset, time_multiply(count, unit));
}

void tracecmd_apply_option(struct tracecmd_file *file, uint64_t id, struct binary content)
{
    const struct bytes text = before_nul(content.rest);

    switch (id) {
    case OPTION_DATE:
        add_time_offset(&file->time_scale, text, NS_PER_US);
        break;
    case OPTION_TIME_OFFSET:
        add_time_offset(&file->time_scale, text, 1);
        break;
    case OPTION_CPU_STATS:
        read_cpu_stats(file, text);
        break;
    case OPTION_UNAME:
        read_uname(file->trace, text);
        break;
    case OPTION_CYCLES_TO_NS:
        file->time_scale.multiplier = (uint32_t)binary_number(&content, 4);
        file->time_scale.shift = (uint32_t)binary_number(&content, 4);
        break;
    default:
        break;
    }
}
