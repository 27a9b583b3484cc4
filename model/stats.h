/* Counters for what was lost, skipped or damaged. They become the `stats` table, and those that are not
 * STAT_INFO are shown to the user as warnings. Declare one beside the code that raises it:
 *
 *     static const struct stat_info bad_line = {"text_bad_line", STAT_ERROR, STAT_FOUND_ON_LOADING,
 *                                               "Lines that are not kernel events were skipped"};
 *
 * A counter is known by its address. These functions may be called from any thread while loading. */
#pragma once

#include <pthread.h>

#include "model/map.h"
#include "model/memory.h"

struct trace;

enum stat_severity {
    STAT_INFO,
    STAT_DATA_LOSS,
    STAT_ERROR
};
enum stat_source {
    STAT_FOUND_ON_LOADING,
    STAT_FROM_RECORDER
};

struct stat_info {
    const char *name; /* Perfetto's, where it has the same counter */
    enum stat_severity severity;
    enum stat_source source;
    const char *description; /* one plain sentence, without a full stop, that reads well before a count */
};

#define STAT_NO_INDEX INT64_MIN

void stats_add(struct trace *trace, const struct stat_info *stat, int64_t count);
/* Keeps one count for each `index`, such as a CPU. */
void stats_add_indexed(struct trace *trace, const struct stat_info *stat, int64_t index, int64_t count);
void stats_set_indexed(struct trace *trace, const struct stat_info *stat, int64_t index, int64_t value);
/* Adds one. The first call's text, such as "first at line 12", becomes the row's `detail`. */
__attribute__((format(printf, 4, 5))) void stats_note(struct trace *trace, const struct stat_info *stat,
                                                      int64_t index, const char *format, ...);

struct stat_counters {
    pthread_mutex_t lock;
    struct map places; /* (stat, index) to place in `all`, plus 1 */
    VECTOR(struct stat_counter) all;
};

void stat_counters_init(struct stat_counters *counters);
void stat_counters_free(struct stat_counters *counters);
void stats_fill_table(struct trace *trace);
