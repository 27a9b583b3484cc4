/* All that the timeline's functions answer from. Each part is built when first needed, by whichever thread
 * needs it, and shared by the connections to one trace. */
#pragma once

#include <pthread.h>

#include "sql/timeline/facts.h"
#include "sql/timeline/spans.h"

enum source {
    SOURCE_STATE,    /* a thread's states */
    SOURCE_CPU,      /* a CPU's stays, less the idle thread's */
    SOURCE_MACHINE,  /* all those stays; without scheduling, all threads' outermost slices */
    SOURCE_PROCESS,  /* the same, of one process */
    SOURCE_KERNEL,   /* the same, of the kernel's threads */
    SOURCE_SLICE,    /* one line of a group of tracks */
    SOURCE_COUNTER,  /* a track's samples */
    SOURCE_REPORTED, /* a track's rows in the table `state` */
    SOURCE_MATCH,    /* as SOURCE_SLICE, of what the last search found */
    SOURCE_KEPT,     /* one line of the spans that were given to timeline_keep() */
    SOURCE_COUNT,
};

struct lane_name {
    enum source source;
    int64_t key, line;
};

/* The slices that a search found: those by name in the order of their ids, then those by args. */
struct matches {
    char *text;
    VECTOR(uint32_t) slices;
    size_t first_exact; /* whose whole name or id is the text; SIZE_MAX if none */
    size_t by_name;
    bool has_args;
};

struct kept_spans {
    int64_t key;
    struct column ts, dur, line;
    struct spans *spans;
};

struct summaries {
    const struct trace *trace;
    pthread_mutex_t facts_lock;
    struct facts facts;
    pthread_mutex_t locks[SOURCE_COUNT];
    struct spans *spans[SOURCE_COUNT];
    /* Each of these is under the lock of the source that it serves. */
    struct map state_ends;
    uint8_t *state_classes;
    struct matches matches;
    VECTOR(struct kept_spans *) kept;
};

struct summaries *summaries_new(const struct trace *trace);
void summaries_free(struct summaries *summaries);

const struct facts *summaries_facts(struct summaries *summaries);

/* False if no source has that name. */
bool source_named(struct bytes name, enum source *source);

void summaries_lock(struct summaries *summaries, enum source source);
void summaries_unlock(struct summaries *summaries, enum source source);
/* Gives the source's spans and the lane in them, or NULL if there is no such lane. They stay as they are
 * until summaries_leave(), which must follow either way. */
const struct spans *summaries_enter(struct summaries *summaries, struct lane_name name, uint32_t *lane);
void summaries_leave(struct summaries *summaries, enum source source);

/* Summarises the slices for which `is_wanted`, by id, is true. NULL wants them all. */
struct spans *summarise_slices(struct summaries *summaries, const bool *is_wanted);
