#include "tests/generator/generator.h"

const struct generator generators[] = {
    {"kernel-proto", generate_kernel_proto},
    {"kernel-text", generate_kernel_text},
    {"tracecmd", generate_tracecmd},
    {"perf", generate_perf},
    {"track-events", generate_track_events},
    {"json", generate_json},
    {0},
};

struct buffer generate_in_memory(const struct generator *generator, const struct trace_shape *shape)
{
    char *data = NULL;
    size_t size = 0;
    FILE *out = memory_checked(open_memstream(&data, &size));

    generator->generate(shape, out);
    fclose(out);
    return (struct buffer){(uint8_t *)data, size, size + 1};
}
