/* Work that a GPU does in the order given: the fences of a timeline, and the jobs of a scheduler's ring. Each
 * gets a slice for as long as it is first in its queue. */
#include "importers/common/kernel/actions.h"
#include "importers/common/kernel/families.h"
#include "importers/common/tracefs/scan.h"

static const struct track_kind fence_track = {"drm_fence", TRACK_GLOBAL, false, NULL};
static const struct track_kind ring_track = {"drm_sched_ring", TRACK_GLOBAL, false, NULL};

struct work {
    int64_t number;
    uint32_t submission; /* the slice that asked for it, or ROW_NONE */
    arg_set_id args;
};

struct work_queue {
    VECTOR(struct work) items;
    size_t first;
    bool has_emit_events;
};

struct gpu {
    VECTOR(struct work_queue) queues; /* by track */
    struct map submissions;           /* slices, by job */
    struct map rings;                 /* tracks, by the fence of a job that was run */
};

static void close_gpu(void *state)
{
    struct gpu *gpu = state;

    for (size_t i = 0; i < gpu->queues.count; i++)
        vector_free(&gpu->queues.items[i].items);
    vector_free(&gpu->queues);
    map_free(&gpu->submissions);
    map_free(&gpu->rings);
}

static struct work_queue *queue_of(const struct event *event, uint32_t track)
{
    struct gpu *gpu = event->bound->state;
    return vector_slot(&gpu->queues, track);
}

static void begin_first(const struct event *event, uint32_t track)
{
    const struct work_queue *queue = queue_of(event, track);
    const struct work *work = &queue->items.items[queue->first];
    const struct slice_event slice = {
        .ts = event->ts, .track = track, .name = event->bound->name.constant, .args = work->args};
    const uint32_t row = slices_begin(event->import->slices, &slice);

    if (work->submission != ROW_NONE && row != ROW_NONE)
        flows_link(event->import->flows, work->submission, row);
}

static void add_work(const struct event *event, uint32_t track, int64_t number, uint32_t submission)
{
    struct work_queue *queue = queue_of(event, track);

    vector_push(&queue->items, (struct work){number, submission, event_as_args(event)});
    if (queue->items.count == 1)
        begin_first(event, track);
}

/* The queue must not be empty. */
static void end_first(const struct event *event, uint32_t track)
{
    struct work_queue *queue = queue_of(event, track);

    slices_end(event->import->slices, &(struct slice_event){.ts = event->ts, .track = track});
    if (++queue->first < queue->items.count)
        begin_first(event, track);
    else
        queue->first = queue->items.count = 0;
}

enum {
    SEQUENCE,
    TIMELINE = 2
};

/* Fences that only gather others are on timelines made for the occasion. */
static uint32_t timeline_of(const struct event *event)
{
    return text_is(event_text(event, TIMELINE), "unbound") ? ROW_NONE : event_track(event);
}

static void make_fence(const struct event *event)
{
    const uint32_t track = timeline_of(event);

    if (track != ROW_NONE && !queue_of(event, track)->has_emit_events)
        add_work(event, track, event_number(event, SEQUENCE), ROW_NONE);
}

/* Few drivers report this, but it is nearer to the start of the work than the making of the fence. */
static void emit_fence(const struct event *event)
{
    const uint32_t track = timeline_of(event);

    if (track == ROW_NONE)
        return;
    struct work_queue *queue = queue_of(event, track);

    if (!queue->has_emit_events && queue->items.count) {
        queue->items.count = queue->first + 1;
        end_first(event, track);
    }
    queue->has_emit_events = true;
    add_work(event, track, event_number(event, SEQUENCE), ROW_NONE);
}

static void signal_fence(const struct event *event)
{
    const uint32_t track = timeline_of(event);
    const struct work_queue *queue = track == ROW_NONE ? NULL : queue_of(event, track);

    if (queue && queue->items.count &&
        event_number(event, SEQUENCE) >= queue->items.items[queue->first].number)
        end_first(event, track);
}

enum {
    FENCE,
    FENCE_CONTEXT = 2
};

/* Older kernels know a job's fence by its address, and newer ones by its context and number. */
static struct map_key job_of(const struct event *event)
{
    return MAP_KEY(event_number(event, FENCE), event_number(event, FENCE_CONTEXT));
}

static void submit_job(const struct event *event)
{
    struct gpu *gpu = event->bound->state;
    struct slice_event slice = event_slice(event);

    slice.args = event_as_args(event);
    const uint32_t row = slices_complete(event->import->slices, &slice, 0);
    *map_slot(&gpu->submissions, job_of(event)) = row;
}

/* ROW_NONE if the key was not there. */
static uint32_t take_row(struct map *map, struct map_key key)
{
    const uint64_t *found = map_find(map, key);
    const uint32_t row = found ? (uint32_t)*found : ROW_NONE;

    map_remove(map, key);
    return row;
}

static void run_job(const struct event *event)
{
    struct gpu *gpu = event->bound->state;
    const uint32_t track = event_track(event);

    add_work(event, track, 0, take_row(&gpu->submissions, job_of(event)));
    *map_slot(&gpu->rings, job_of(event)) = track;
}

static void finish_job(const struct event *event)
{
    struct gpu *gpu = event->bound->state;
    const uint32_t track = take_row(&gpu->rings, job_of(event));

    if (track != ROW_NONE)
        end_first(event, track);
}

#define ON_FENCE_TRACK \
    {"seqno", [TIMELINE] = "timeline"}, &fence_track, "fence-{timeline}-{context}", .name = "fence"
#define JOB_FIELDS                                             \
    {                                                          \
        "fence|fence_seqno", [FENCE_CONTEXT] = "fence_context" \
    }

static const struct event_rule rules[] = {
    {"dma_fence_init", make_fence, ON_FENCE_TRACK},
    {"dma_fence_emit", emit_fence, ON_FENCE_TRACK},
    {"dma_fence_signaled", signal_fence, ON_FENCE_TRACK},
    SPAN_RULES("dma_fence_wait_start", "dma_fence_wait_end", "dma_fence_wait"),
    {"drm_sched_job drm_sched_job_queue", submit_job, JOB_FIELDS, .name = "drm_sched_job_queue"},
    {"drm_run_job drm_sched_job_run", run_job, JOB_FIELDS, &ring_track, "sched-{name|ring}", .name = "job"},
    {"drm_sched_process_job drm_sched_job_done", finish_job, JOB_FIELDS, .name = "job"},
};

const struct event_family gpu_events = {
    .rules = rules, .rule_count = COUNT_OF(rules), .state_size = sizeof(struct gpu), .close = close_gpu};
