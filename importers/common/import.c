#include "importers/common/import.h"

#include "importers/common/kernel/kernel.h"

const struct stat_info stat_trace_cut_off = {"trace_cut_off", STAT_DATA_LOSS, STAT_FOUND_ON_LOADING,
                                             "The file is cut off; all that came before the cut is shown"};

static const struct stat_info time_out_of_range = {"timestamp_out_of_range", STAT_ERROR,
                                                   STAT_FOUND_ON_LOADING,
                                                   "Events with a time beyond 146 years were skipped"};

void import_start(struct import *import, struct input *input, struct spill *spill)
{
    struct trace *trace = trace_new();

    *import = (struct import){.trace = trace, .input = input, .sorter = sorter_new(spill)};
    trace->args.spill = spill;
    import->processes = processes_new(trace);
    import->tracks = tracks_new(trace);
    import->lanes = lanes_new(import->tracks);
    import->flows = flows_new(trace);
    import->slices = slices_new(trace, import->tracks, import->flows);
    import->kernel = kernel_new(import);
}

void import_finish(struct import *import)
{
    struct trace *trace = import->trace;

    if (sorter_refused(import->sorter))
        stats_add(trace, &time_out_of_range, (int64_t)sorter_refused(import->sorter));
    kernel_finish(import->kernel);
    slices_finish(import->slices);
    processes_finish(import->processes);
}

void import_free(struct import *import)
{
    kernel_free(import->kernel);
    slices_free(import->slices);
    flows_free(import->flows);
    lanes_free(import->lanes);
    tracks_free(import->tracks);
    processes_free(import->processes);
    sorter_free(import->sorter);
    arena_free(&import->arena);
    trace_free(import->trace);
}
