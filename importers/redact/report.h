/* What a redaction kept and dropped. */
#pragma once

#include "model/buffer.h"

struct tally {
    uint64_t kept, dropped;
};

enum record_kind {
    RECORD_TASK_NAME,
    RECORD_COMMAND_LINE,
    RECORD_THREAD_NAME,
    RECORD_PROCESS_SAMPLE,
    RECORD_PACKAGE,
    RECORD_LOG_LINE,
    RECORD_INTERNED,
    RECORD_UNLISTED_FIELD,
    RECORD_KINDS,
};

/* Packets and kernel events are counted by field number, and those with higher numbers under 0. */
enum {
    TALLIED_FIELDS = 1024
};

struct redact_report {
    struct tally packets[TALLIED_FIELDS], kernel_events[TALLIED_FIELDS], records[RECORD_KINDS];
    uint32_t target_processes, target_threads;
    bool pid_was_reused; /* later holders of the target's pid were taken for strangers */
    bool was_cut_off;    /* the unfinished last packet was dropped */
    VECTOR(char *) candidates;
};

static inline struct tally *tally_of_field(struct tally tallies[TALLIED_FIELDS], uint32_t field)
{
    return &tallies[field < TALLIED_FIELDS ? field : 0];
}

/* Returns `kept`. */
static inline bool tally_add(struct tally *tally, bool kept)
{
    tally->kept += kept;
    tally->dropped += !kept;
    return kept;
}

/* Adds a table of the counts, which holds no text from the trace. */
void redact_report_format(const struct redact_report *report, struct buffer *text);
void redact_report_free(struct redact_report *report);
