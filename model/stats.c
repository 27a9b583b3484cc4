#include "model/stats.h"

#include <stdarg.h>
#include <stdio.h>

#include "model/trace.h"

struct stat_counter {
    const struct stat_info *stat;
    int64_t index, value;
    char *detail;
};

void stat_counters_init(struct stat_counters *counters)
{
    pthread_mutex_init(&counters->lock, NULL);
}

void stat_counters_free(struct stat_counters *counters)
{
    for (size_t i = 0; i < counters->all.count; i++)
        free(counters->all.items[i].detail);
    vector_free(&counters->all);
    map_free(&counters->places);
    pthread_mutex_destroy(&counters->lock);
}

static struct stat_counter *lock_counter(struct trace *trace, const struct stat_info *stat, int64_t index)
{
    struct stat_counters *counters = &trace->stat_counters;

    pthread_mutex_lock(&counters->lock);
    uint64_t *place = map_slot(&counters->places, MAP_KEY((uintptr_t)stat, index));
    if (!*place) {
        vector_push(&counters->all, (struct stat_counter){.stat = stat, .index = index});
        *place = counters->all.count;
    }
    return &counters->all.items[*place - 1];
}

static void unlock_counters(struct trace *trace)
{
    pthread_mutex_unlock(&trace->stat_counters.lock);
}

void stats_add(struct trace *trace, const struct stat_info *stat, int64_t count)
{
    stats_add_indexed(trace, stat, STAT_NO_INDEX, count);
}

void stats_add_indexed(struct trace *trace, const struct stat_info *stat, int64_t index, int64_t count)
{
    struct stat_counter *counter = lock_counter(trace, stat, index);

    counter->value = time_add(counter->value, count);
    unlock_counters(trace);
}

void stats_set_indexed(struct trace *trace, const struct stat_info *stat, int64_t index, int64_t value)
{
    lock_counter(trace, stat, index)->value = value;
    unlock_counters(trace);
}

void stats_note(struct trace *trace, const struct stat_info *stat, int64_t index, const char *format, ...)
{
    struct stat_counter *counter = lock_counter(trace, stat, index);

    counter->value = time_add(counter->value, 1);
    if (!counter->detail) {
        char detail[256];
        va_list arguments;

        va_start(arguments, format);
        vsnprintf(detail, sizeof detail, format, arguments);
        va_end(arguments);
        counter->detail = memory_copy_text(bytes_of_text(detail));
    }
    unlock_counters(trace);
}

static int compare_counters(const void *left, const void *right)
{
    const struct stat_counter *a = left;
    const struct stat_counter *b = right;
    const int by_name = strcmp(a->stat->name, b->stat->name);

    return by_name ? by_name : (a->index > b->index) - (a->index < b->index);
}

void stats_fill_table(struct trace *trace)
{
    static const char *const severities[] = {
        [STAT_INFO] = "info", [STAT_DATA_LOSS] = "data_loss", [STAT_ERROR] = "error"};
    static const char *const sources[] = {
        [STAT_FOUND_ON_LOADING] = "analysis", [STAT_FROM_RECORDER] = "trace"};
    struct stat_counters *counters = &trace->stat_counters;
    struct stats_table *table = &trace->stats;
    struct string_pool *strings = &trace->strings;

    /* Two threads raise counters, so the order of first use is not repeatable. */
    if (counters->all.count)
        qsort(counters->all.items, counters->all.count, sizeof *counters->all.items, compare_counters);
    for (size_t i = 0; i < counters->all.count; i++) {
        const struct stat_counter *counter = &counters->all.items[i];
        const uint32_t row = row_add(&table->rows);

        column_set_string(&table->name, row, string_intern_text(strings, counter->stat->name));
        column_set(&table->idx, row, counter->index == STAT_NO_INDEX ? CELL_NULL : counter->index);
        column_set_string(&table->severity, row,
                          string_intern_text(strings, severities[counter->stat->severity]));
        column_set_string(&table->source, row, string_intern_text(strings, sources[counter->stat->source]));
        column_set(&table->value, row, counter->value);
        column_set_string(&table->description, row, string_intern_text(strings, counter->stat->description));
        column_set_string(&table->detail, row, string_intern_text(strings, counter->detail));
    }
}
