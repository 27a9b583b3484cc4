/* The sorter's second phase: the merge thread fills batches, and the loading thread hands out their records.
 */
#include <pthread.h>

#include "importers/common/sorter/merge.h"

enum {
    BATCHES = 8,
    /* A batch starts out in the other core's cache. */
    PREFETCH_DISTANCE = 1024
};

struct batch {
    struct buffer entries; /* empty after the last record */
    uint64_t done_size;
};

struct pipeline {
    struct merge merge;
    struct batch batches[BATCHES];
    pthread_mutex_t lock;
    pthread_cond_t changed;
    uint64_t filled, handled; /* counts of batches */
    bool stopping;
};

static void announce(struct pipeline *pipeline, uint64_t *count)
{
    pthread_mutex_lock(&pipeline->lock);
    ++*count;
    /* A waiting merge thread is woken only when it has room for several batches, as each wake-up is slow. */
    const bool worth_waking =
        count == &pipeline->filled || pipeline->filled - pipeline->handled <= BATCHES / 2;
    pthread_mutex_unlock(&pipeline->lock);
    if (worth_waking)
        pthread_cond_signal(&pipeline->changed);
}

/* NULL if the loading thread wants no more. */
static struct batch *wait_for_room(struct pipeline *pipeline)
{
    pthread_mutex_lock(&pipeline->lock);
    while (pipeline->filled - pipeline->handled == BATCHES && !pipeline->stopping)
        pthread_cond_wait(&pipeline->changed, &pipeline->lock);
    struct batch *batch = pipeline->stopping ? NULL : &pipeline->batches[pipeline->filled % BATCHES];
    pthread_mutex_unlock(&pipeline->lock);
    return batch;
}

static const struct batch *wait_for_batch(struct pipeline *pipeline)
{
    pthread_mutex_lock(&pipeline->lock);
    while (pipeline->filled == pipeline->handled)
        pthread_cond_wait(&pipeline->changed, &pipeline->lock);
    pthread_mutex_unlock(&pipeline->lock);
    return &pipeline->batches[pipeline->handled % BATCHES];
}

static void *fill_batches(void *argument)
{
    struct pipeline *pipeline = argument;
    bool more = true;

    for (struct batch *batch; more && (batch = wait_for_room(pipeline));) {
        struct buffer entries =
            batch->entries; /* a copy keeps the writes off the other thread's cache lines */

        merge_fill(&pipeline->merge, &entries);
        *batch = (struct batch){entries, pipeline->merge.done_size};
        more = entries.size > 0;
        announce(pipeline, &pipeline->filled);
    }
    return NULL;
}

/* `holding` is the sink that is owed a pause, or NULL; the new one is returned. */
static const struct record_sink *handle_entries(struct bytes entries, const struct record_sink *holding)
{
    for (size_t at = 0; at < entries.size;) {
        const struct batch_entry *entry = (const void *)(entries.data + at);

        __builtin_prefetch((const void *)((uintptr_t)entry + PREFETCH_DISTANCE));
        if (holding && holding != entry->sink)
            holding->pause(holding->context);
        holding = entry->sink->pause ? entry->sink : NULL;
        entry->sink->handler(entry->sink->context, entry->ts, entry + 1, entry->size);
        at += batch_entry_size(entry->size);
    }
    return holding;
}

static bool handle_batches(struct pipeline *pipeline, sorter_progress *progress, void *context)
{
    const struct record_sink *holding = NULL;

    for (const struct batch *batch; (batch = wait_for_batch(pipeline))->entries.size;) {
        holding = handle_entries(buffer_bytes(&batch->entries), holding);
        if (progress && !progress(context, batch->done_size, pipeline->merge.total_size))
            return false;
        announce(pipeline, &pipeline->handled);
    }
    if (holding)
        holding->pause(holding->context);
    return true;
}

bool sorter_run(struct sorter *sorter, sorter_progress *progress, void *context, struct error *err)
{
    struct pipeline pipeline = {.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
    pthread_t merge_thread;

    merge_start(&pipeline.merge, sorter);
    if (!spill_check(pipeline.merge.spill, err)) {
        merge_free(&pipeline.merge);
        return false;
    }
    if (pthread_create(&merge_thread, NULL, fill_batches, &pipeline) != 0)
        memory_exhausted();
    const bool finished = handle_batches(&pipeline, progress, context);

    pthread_mutex_lock(&pipeline.lock);
    pipeline.stopping = true;
    pthread_mutex_unlock(&pipeline.lock);
    pthread_cond_signal(&pipeline.changed);
    pthread_join(merge_thread, NULL);
    merge_free(&pipeline.merge);
    for (size_t i = 0; i < BATCHES; i++)
        buffer_free(&pipeline.batches[i].entries);
    return finished || fail_with(err, ERROR_CANCELLED, "stopped");
}
