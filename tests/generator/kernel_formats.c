/* The simulated kernel as text, trace.dat and perf.data. */
#include "tests/generator/workload.h"
#include "tests/kernel_formats/writers/perf_writer.h"
#include "tests/kernel_formats/writers/tracecmd_writer.h"

static struct machine machine_of(const struct trace_shape *shape)
{
    return (struct machine){.long_size = 8, .cpus = (uint32_t)shape->cpus};
}

static void emit_line(void *out, const struct machine_event *event)
{
    machine_print_event(out, event, event->tid ? name_of_thread(event->tid).text : "<idle>");
}

void generate_kernel_text(const struct trace_shape *shape, FILE *out)
{
    fputs("# tracer: nop\n#\n", out);
    simulate_kernel(shape, emit_line, out);
}

static void emit_to_tracecmd(void *writer, const struct machine_event *event)
{
    tracecmd_writer_add(writer, event);
}

void generate_tracecmd(const struct trace_shape *shape, FILE *out)
{
    struct tracecmd_writer *writer =
        tracecmd_writer_new(&(struct tracecmd_style){.machine = machine_of(shape), .version = 6});

    simulate_kernel(shape, emit_to_tracecmd, writer);
    tracecmd_writer_finish(writer, out);
}

static void emit_to_perf(void *writer, const struct machine_event *event)
{
    perf_writer_add(writer, event);
}

void generate_perf(const struct trace_shape *shape, FILE *out)
{
    struct perf_writer *writer = perf_writer_new(&(struct perf_style){.machine = machine_of(shape)});

    simulate_kernel(shape, emit_to_perf, writer);
    perf_writer_finish(writer, out);
}
