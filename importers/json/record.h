/* What waits in the sorter for each event. */
#pragma once

#include "model/trace.h"

enum record_kind {
    RECORD_BEGIN,
    RECORD_END,
    RECORD_COMPLETE,
    RECORD_INSTANT,
    RECORD_PROCESS_INSTANT,
    RECORD_GLOBAL_INSTANT,
    RECORD_ASYNC_BEGIN,
    RECORD_ASYNC_END,
    RECORD_ASYNC_INSTANT,
    RECORD_FLOW_BEGIN,
    RECORD_FLOW_STEP,
    RECORD_FLOW_END,
    RECORD_FLOW_END_AT_NEXT_SLICE,
    RECORD_COUNTER,
    RECORD_THREAD_STATE,
    RECORD_THREAD_NAME,
    RECORD_THREAD_ORDER,
    RECORD_PROCESS_NAME,
    RECORD_PROCESS_LABELS,
    RECORD_PROCESS_ORDER,
};

/* Only as much of it is stored as the event needs: see json_record_size(). */
struct json_record {
    uint32_t writer; /* see writers.h */
    string_id name, category;
    uint8_t kind;
    bool is_local;          /* an async id that counts only within its process */
    bool flow_in, flow_out; /* through `bind_id` */
    arg_set_id args;
    union {
        int64_t dur; /* of a begin: its likely length, if that is above 0 */
        uint64_t id; /* of a flow or an async operation */
        double value;
        int64_t sort_index;
    };
    int64_t thread_ts, thread_dur; /* or CELL_NULL */
    uint64_t bind_id;
};

#define JSON_RECORD_EMPTY ((struct json_record){.thread_ts = CELL_NULL, .thread_dur = CELL_NULL})

static inline size_t json_record_size(const struct json_record *record)
{
    if (record->flow_in || record->flow_out)
        return sizeof *record;
    return record->thread_ts == CELL_NULL && record->thread_dur == CELL_NULL
               ? offsetof(struct json_record, thread_ts)
               : offsetof(struct json_record, bind_id);
}

/* Restores what json_record_size() left out. Copies of a fixed size are much the quicker. */
static inline void json_record_load(struct json_record *record, const struct json_record *stored, size_t size)
{
    memcpy(record, stored, offsetof(struct json_record, thread_ts));
    record->thread_ts = size > offsetof(struct json_record, thread_ts) ? stored->thread_ts : CELL_NULL;
    record->thread_dur = size > offsetof(struct json_record, thread_dur) ? stored->thread_dur : CELL_NULL;
    record->bind_id = size > offsetof(struct json_record, bind_id) ? stored->bind_id : 0;
}
