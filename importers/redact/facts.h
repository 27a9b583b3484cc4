/* What the first pass learns about the lives of tasks, in the order of the file. */
#pragma once

#include "model/string_pool.h"

enum fact_kind {
    FACT_PROCESS_SEEN, /* in a process tree; `other` is its parent */
    FACT_THREAD_SEEN,  /* likewise; `other` is its process */
    FACT_RENAME,
    FACT_REPEATING_KINDS,
    FACT_FORK = FACT_REPEATING_KINDS, /* `other` is the thread that made it */
    FACT_CLONE,
    FACT_FREE,
};

#define UID_UNKNOWN (-1)

struct fact {
    int64_t ts;
    int64_t until; /* the end of the scan that saw it */
    int64_t start; /* of a process, or START_UNKNOWN */
    int64_t uid;
    uint64_t order;
    int32_t tid, other;
    string_id name;
    enum fact_kind kind;
    bool is_doubtful; /* it may be about either of two holders of the id */
};

/* All zeros is an empty list. */
struct facts {
    VECTOR(struct fact) all;
    uint64_t added;
    size_t thinned_count;
    bool has_births, has_renames;
};

/* Of a fact that is repeated within one life only the first and last are kept, so memory follows the number
 * of tasks, however often they are polled or renamed. */
void facts_add(struct facts *facts, struct fact fact);
/* Call once, after the last fact. */
void facts_put_in_time_order(struct facts *facts);
