/* The output of ps that atrace and systrace add to a trace. All zeros is an empty list. */
#pragma once

#include "importers/common/import.h"

enum process_columns {
    COLUMNS_NONE,
    COLUMNS_OF_OLD_PS,    /* USER PID PPID VSIZE RSS WCHAN PC NAME, with threads after their process */
    COLUMNS_OF_PROCESSES, /* USER PID PPID VSZ RSS WCHAN PC S NAME COMM */
    COLUMNS_OF_THREADS,   /* USER PID TID CMD */
};

struct process_list {
    enum process_columns columns; /* of the table being read */
    VECTOR(struct listed_task) tasks;
    int32_t last_pid;
    uint64_t last_memory_size;
};

/* Takes a table's heading, or a row after one. False for any other line. */
bool process_list_read(struct process_list *list, struct string_pool *pool, struct bytes line);
/* ps runs after the recording, so call this after the last event. */
void process_list_apply(const struct process_list *list, struct processes *processes);
void process_list_free(struct process_list *list);
