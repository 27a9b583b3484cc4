/* What a format's reader is, and what it is given. A reader only decodes: it pushes records to the sorter,
 * and its handlers pass them to the trackers that every format shares. */
#pragma once

#include "importers/common/input/input.h"
#include "importers/common/process/processes.h"
#include "importers/common/sorter/sorter.h"
#include "importers/common/tracks/counters.h"
#include "importers/common/tracks/flows.h"
#include "importers/common/tracks/lanes.h"
#include "importers/common/tracks/slices.h"
#include "importers/common/tracks/tracks.h"
#include "model/limits.h"
#include "model/trace.h"

struct import {
    struct trace *trace;
    struct input *input;
    struct sorter *sorter;
    struct arena arena; /* freed with the import; for the loading thread only */

    struct processes *processes;
    struct tracks *tracks;
    struct lanes *lanes;
    struct slices *slices;
    struct flows *flows;
    struct kernel *kernel;
};

enum match {
    MATCH_NO,
    MATCH_MAYBE,
    MATCH_SURE
};

enum {
    PROBE_SIZE = 64 * 1024
};

struct importer {
    const char *name;        /* the trace_type in the metadata table */
    const char *description; /* as listed to the user */
    /* Judges the first PROBE_SIZE bytes (fewer if the input is shorter), never the file's name. The best
     * match wins, and among equals the first in the list. */
    enum match (*probe)(struct bytes head);
    void *(*open)(struct import *import);
    /* The first phase: reads import->input to its end. A damaged record or a cut-off end is counted, not
     * refused. It is a failure if nothing at all could be read. */
    bool (*read)(void *reader, struct error *err);
    /* After the last record was handled, before the shared trackers finish. May be NULL. */
    void (*finish)(void *reader);
    /* Always called after open(). */
    void (*close)(void *reader);
};

/* Raise this, with stats_note(), when the input ends inside a record. */
extern const struct stat_info stat_trace_cut_off;

/* Makes the sorter and trackers for a new trace. If `spill` is not NULL the trace takes it over, and records
 * and args are kept there rather than in memory. */
void import_start(struct import *import, struct input *input, struct spill *spill);
/* After sorter_run(): lets the trackers write what they held back. */
void import_finish(struct import *import);
/* Frees the trace too, unless `trace` was set to NULL. */
void import_free(struct import *import);
