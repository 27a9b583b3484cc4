/* Chrome lists its processes from time to time, and each of them then describes itself. A process that was
 * listed but stayed silent has lost its data. Calls come in time order. All zeros is a new tracker. */
#pragma once

#include "model/trace.h"

struct chrome_processes {
    VECTOR(struct chrome_process) by_upid;
    VECTOR(int64_t) list_times;
};

void chrome_processes_listed(struct chrome_processes *chrome, int64_t ts, uint32_t upid);
void chrome_processes_described(struct chrome_processes *chrome, int64_t ts, uint32_t upid);
/* Fills experimental_missing_chrome_processes. */
void chrome_processes_finish(const struct chrome_processes *chrome, struct trace *trace);
void chrome_processes_free(struct chrome_processes *chrome);
