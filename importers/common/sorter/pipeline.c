/* The sorter's second phase: the merge thread fills batches, and the loading thread hands out their records.
 * Chores go to the thread that would otherwise wait. */
#include <pthread.h>

#include "importers/common/sorter/merge.h"

enum {
    BATCHES = 8,
    CHORE_BATCHES = 8,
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
    struct chores *chores;
    struct buffer chore_batches[CHORE_BATCHES];
    pthread_mutex_t lock;
    pthread_cond_t changed;
    uint64_t filled, handled;          /* counts of batches */
    uint64_t chores_left, chores_done; /* likewise */
    bool doing_chores;
    bool stopping;
};

/* These two are called with the lock held, and release it for a while. */

/* False if there are none, or the other thread is at them. */
static bool do_chores(struct pipeline *pipeline)
{
    if (pipeline->doing_chores || pipeline->chores_done == pipeline->chores_left)
        return false;
    const struct bytes chores = buffer_bytes(&pipeline->chore_batches[pipeline->chores_done % CHORE_BATCHES]);

    pipeline->doing_chores = true;
    pthread_mutex_unlock(&pipeline->lock);
    pipeline->chores->handler(pipeline->chores->context, chores);
    pthread_mutex_lock(&pipeline->lock);
    pipeline->doing_chores = false;
    pipeline->chores_done++;
    return true;
}

static void do_chores_or_wait(struct pipeline *pipeline)
{
    if (do_chores(pipeline))
        pthread_cond_signal(&pipeline->changed);
    else
        pthread_cond_wait(&pipeline->changed, &pipeline->lock);
}

/* NULL if the loading thread wants no more. */
static struct batch *wait_for_room(struct pipeline *pipeline)
{
    pthread_mutex_lock(&pipeline->lock);
    while (pipeline->filled - pipeline->handled == BATCHES && !pipeline->stopping)
        do_chores_or_wait(pipeline);
    struct batch *batch = pipeline->stopping ? NULL : &pipeline->batches[pipeline->filled % BATCHES];
    pthread_mutex_unlock(&pipeline->lock);
    return batch;
}

static const struct batch *wait_for_batch(struct pipeline *pipeline)
{
    pthread_mutex_lock(&pipeline->lock);
    while (pipeline->filled == pipeline->handled)
        do_chores_or_wait(pipeline);
    pthread_mutex_unlock(&pipeline->lock);
    return &pipeline->batches[pipeline->handled % BATCHES];
}

static void *fill_batches(void *argument)
{
    struct pipeline *pipeline = argument;
    bool more = true;

    for (struct batch *batch; more && (batch = wait_for_room(pipeline));) {
        /* A copy keeps the writes off the other thread's cache lines. */
        struct buffer entries = batch->entries;

        merge_fill(&pipeline->merge, &entries);
        *batch = (struct batch){entries, pipeline->merge.done_size};
        more = entries.size > 0;
        pthread_mutex_lock(&pipeline->lock);
        pipeline->filled++;
        pthread_mutex_unlock(&pipeline->lock);
        pthread_cond_signal(&pipeline->changed);
    }
    return NULL;
}

/* Hands over the chores that were added, and returns once at most `backlog` batches of them are undone.
 * Called with the lock held. */
static void leave_chores(struct pipeline *pipeline, uint64_t backlog)
{
    struct buffer *slot = &pipeline->chore_batches[pipeline->chores_left % CHORE_BATCHES];
    struct buffer *added = &pipeline->chores->added;

    if (added->size) {
        const struct buffer emptied = {slot->data, 0, slot->capacity};

        *slot = *added;
        *added = emptied;
        pipeline->chores_left++;
    }
    while (pipeline->chores_left - pipeline->chores_done > backlog)
        do_chores_or_wait(pipeline);
}

static void finish_batch(struct pipeline *pipeline)
{
    pthread_mutex_lock(&pipeline->lock);
    pipeline->handled++;
    leave_chores(pipeline, pipeline->merge.spill ? 0 : CHORE_BATCHES - 1);
    /* The merge thread falls behind: helping now is cheaper than waiting for it later. */
    if (pipeline->chores_left - pipeline->chores_done > CHORE_BATCHES * 3 / 4)
        do_chores(pipeline);
    /* A waiting merge thread is woken only when it has room for several batches, as each wake-up is slow. */
    const bool worth_waking = pipeline->filled - pipeline->handled <= BATCHES / 2;
    pthread_mutex_unlock(&pipeline->lock);
    if (worth_waking)
        pthread_cond_signal(&pipeline->changed);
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
        const uint64_t done_size = batch->done_size;

        holding = handle_entries(buffer_bytes(&batch->entries), holding);
        finish_batch(pipeline);
        if (progress && !progress(context, done_size, pipeline->merge.total_size))
            return false;
    }
    if (holding)
        holding->pause(holding->context);
    return true;
}

bool sorter_run(struct sorter *sorter, sorter_progress *progress, void *context, struct error *err)
{
    struct pipeline pipeline = {
        .chores = &sorter->chores, .lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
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
    leave_chores(&pipeline, 0);
    pthread_mutex_unlock(&pipeline.lock);
    pthread_cond_signal(&pipeline.changed);
    pthread_join(merge_thread, NULL);
    merge_free(&pipeline.merge);
    for (size_t i = 0; i < BATCHES; i++)
        buffer_free(&pipeline.batches[i].entries);
    for (size_t i = 0; i < CHORE_BATCHES; i++)
        buffer_free(&pipeline.chore_batches[i]);
    return finished || fail_with(err, ERROR_CANCELLED, "stopped");
}
