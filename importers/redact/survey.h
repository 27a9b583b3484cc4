/* The first pass: gathers all that is needed to decide who owns what. */
#pragma once

#include "importers/common/process/processes.h"
#include "importers/redact/facts.h"
#include "importers/redact/pass.h"

/* For a sequence or a track on which the trace disagrees. It is never the target. */
#define PID_DISPUTED (-1)

struct listed_package {
    string_id name;
    int64_t uid;
};

/* Each pid is 0 if there was none. */
struct sequence_survey {
    int32_t trusted_pid;
    int32_t described_pid; /* in its descriptors */
    bool has_times, has_kernel_events;
    int64_t first_ts, last_ts;
};

/* A process that says who it is in descriptors, whether or not the kernel's events mention it. */
struct described_process {
    int32_t pid;
    int64_t uid;
    string_id name;
};

struct survey {
    struct pass pass;
    struct trace *trace; /* holds the names, and the tracker's tables */
    struct processes *processes;
    struct facts facts;
    bool has_trees;
    struct map first_markers; /* from a tid and the pid in its markers to the earliest time */
    VECTOR(struct listed_package) packages;
    struct map listed;
    VECTOR(struct sequence_survey) sequences;
    VECTOR(struct described_process) described;
    struct map described_places;
    struct map track_pids, track_parents; /* by uuid */
};

/* `survey` starts as zeros; free it whatever the result. */
bool survey_run(struct survey *survey, struct input *input, struct error *err);
/* The process that a track or its nearest such ancestor says it belongs to; 0 if none does. */
int32_t survey_track_pid(const struct survey *survey, uint64_t uuid);
/* The process that a descriptor, which is this field of a packet, is itself about; 0 if none. */
int32_t descriptor_pid(const struct wire_field *descriptor, struct bytes *process_name);
void survey_free(struct survey *survey);

enum {
    DESCRIPTOR_UUID = 1,
    DESCRIPTOR_PARENT_UUID = 5,
    PACKAGE_NAME = 1,
    PACKAGE_UID = 2
};
