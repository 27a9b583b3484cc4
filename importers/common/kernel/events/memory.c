/* The memory of processes, reclaim, out-of-memory kills, and buffers shared with devices. */
#include "importers/common/kernel/actions.h"
#include "importers/common/kernel/families.h"
#include "importers/common/process/shared_tracks.h"
#include "importers/common/tracefs/scan.h"

static const struct stat_info negative_size = {"rss_stat_negative_size", STAT_INFO, STAT_FOUND_ON_LOADING,
                                               "Reports of a negative resident size were only listed"};
static const struct stat_info unknown_owner = {
    "rss_stat_unknown_thread_for_mm_id", STAT_INFO, STAT_FOUND_ON_LOADING,
    "Changes to the memory of a process that is not known were only listed"};

static const struct track_kind fault_track = {"mm_event", TRACK_OF_PROCESS, true, NULL};
static const struct track_kind thread_fault_track = {"mm_event_thread_fallback", TRACK_OF_THREAD, true, NULL};
static const struct track_kind thread_memory_track = {"process_memory_thread_fallback", TRACK_OF_THREAD, true,
                                                      "bytes"};
static const struct track_kind thread_score_track = {"oom_score_adj_thread_fallback", TRACK_OF_THREAD, true,
                                                     NULL};
static const struct track_kind ion_track = {"ion", TRACK_GLOBAL, true, "bytes"};
static const struct track_kind ion_change_track = {"ion_change", TRACK_OF_THREAD, true, "bytes"};
static const struct track_kind ion_buffer_track = {"android_ion_allocations", TRACK_GLOBAL, false, NULL};
static const struct track_kind dma_track = {"android_dma_heap", TRACK_GLOBAL, true, "bytes"};
static const struct track_kind dma_change_track = {"android_dma_heap_change", TRACK_OF_THREAD, true, "bytes"};
static const struct track_kind dma_buffer_track = {"android_dma_allocations", TRACK_GLOBAL, false, NULL};

/* A sample of a process's counter, from a thread whose process may not be known until later. */
struct process_sample {
    const struct track_kind *kind;
    string_id name;
    uint32_t utid;
    uint32_t row;
};

struct memory {
    VECTOR(struct process_sample) without_process;
    struct map owners; /* the utid last seen to own each address space */
};

static uint32_t track_of_sample(struct import *import, const struct process_sample *sample)
{
    const uint32_t upid = processes_upid_of(import->processes, sample->utid);
    const struct track_kind *of_thread = sample->kind == &fault_track       ? &thread_fault_track
                                         : sample->kind == &oom_score_track ? &thread_score_track
                                                                            : &thread_memory_track;

    if (upid == ROW_NONE)
        return tracks_intern(import->tracks, of_thread, sample->utid, sample->name, 0);
    return tracks_intern(import->tracks, sample->kind, upid, sample->name, 0);
}

static void place_samples(void *state, struct import *import)
{
    const struct memory *memory = state;

    for (size_t i = 0; i < memory->without_process.count; i++) {
        const struct process_sample *sample = &memory->without_process.items[i];
        column_set(&import->trace->counter.track_id, sample->row, track_of_sample(import, sample));
    }
}

static void close_memory(void *state)
{
    struct memory *memory = state;

    vector_free(&memory->without_process);
    map_free(&memory->owners);
}

static void sample_process(const struct event *event, uint32_t utid, string_id name, int64_t value)
{
    struct memory *memory = event->bound->state;
    struct process_sample sample = {.kind = event->bound->rule->track, .name = name, .utid = utid};
    const bool is_known = processes_upid_of(event->import->processes, utid) != ROW_NONE;
    /* Any track will do until the end, unless a window is being cut, which goes by each sample's track. */
    const bool needs_track = is_known || event->import->trace->args.spill;

    sample.row = counters_add(event->import->trace, needs_track ? track_of_sample(event->import, &sample) : 0,
                              event->ts, (double)value);
    if (!is_known)
        vector_push(&memory->without_process, sample);
}

enum {
    SIZE,
    MEMBER,
    IS_OWN,
    ADDRESS_SPACE
};

/* One thread can change the memory of another process, as reclaim does. */
static uint32_t owner_of_address_space(const struct event *event)
{
    struct memory *memory = event->bound->state;
    struct processes *processes = event->import->processes;
    const struct map_key key = MAP_KEY(event_number(event, ADDRESS_SPACE), 0);

    if (!event_has(event, IS_OWN) || !event_has(event, ADDRESS_SPACE))
        return event->utid;
    if (event_number(event, IS_OWN))
        return (uint32_t)(*map_slot(&memory->owners, key) = event->utid);
    const uint64_t *known = map_find(&memory->owners, key);

    if (!known || processes_find_thread(processes, processes_tid_of(processes, (uint32_t)*known)) != *known)
        return ROW_NONE;
    return (uint32_t)*known;
}

static const char *resident_kind(const struct event *event)
{
    static const struct {
        const char *printed, *name;
    } members[] = {{"MM_FILEPAGES", "mem.rss.file"},
                   {"MM_ANONPAGES", "mem.rss.anon"},
                   {"MM_SWAPENTS", "mem.swap"},
                   {"MM_SHMEMPAGES", "mem.rss.shmem"},
                   {"MM_UNRECLAIMABLE", "mem.unreclaimable"}};
    const struct bytes printed = event_text(event, MEMBER);

    for (size_t i = 0; i < COUNT_OF(members); i++)
        if (text_starts(printed, "MM_") ? bytes_equal(printed, bytes_of_text(members[i].printed))
                                        : event_number(event, MEMBER) == (int64_t)i)
            return members[i].name;
    return "mem.unknown";
}

static void sample_resident_size(const struct event *event)
{
    if (event_number(event, SIZE) < 0) {
        stats_add(event->import->trace, &negative_size, 1);
        return;
    }
    const uint32_t utid = owner_of_address_space(event);

    if (utid == ROW_NONE)
        stats_add(event->import->trace, &unknown_owner, 1);
    else
        sample_process(event, utid, event_intern(event, bytes_of_text(resident_kind(event))),
                       event_number(event, SIZE));
}

static void sample_own_process(const struct event *event)
{
    sample_process(event, event->utid, event->bound->track_name.constant, event_number(event, COUNTER_VALUE));
}

enum {
    PID = 2
};

static void sample_oom_score(const struct event *event)
{
    /* The kernel's field is a short, and old recorders lost its sign. */
    sample_process(event, processes_thread(event->import->processes, event_id(event, PID)),
                   event->bound->track_name.constant, (int16_t)event_number(event, COUNTER_VALUE));
}

static void sample_faults(const struct event *event)
{
    static const char *const types[] = {"min_flt", "maj_flt", "read_io",   "compaction",
                                        "reclaim", "swp_flt", "kern_alloc"};
    const uint64_t type = (uint64_t)event_number(event, 0);

    for (size_t field = 1; field <= 3; field++)
        sample_process(event, event->utid,
                       event_intern_printf(event, "mem.mm.%s.%s",
                                           type < COUNT_OF(types) ? types[type] : "unknown",
                                           event->bound->rule->fields[field]),
                       event_number(event, field));
}

static void mark_victim(const struct event *event)
{
    struct event victim = *event;

    victim.utid = processes_thread(event->import->processes, event_id(event, PID));
    mark_instant(&victim);
}

/* Pid 0 stands for the whole machine. A process that is gone is still reported, by a kernel worker. */
static void sample_gpu_memory(const struct event *event)
{
    struct import *import = event->import;
    const int64_t pid = event_id(event, PID);

    if (!pid) {
        sample_counter(event);
    } else if (processes_find_thread(import->processes, pid) != ROW_NONE) {
        const uint32_t track = tracks_intern(
            import->tracks, &process_gpu_memory_track, processes_process(import->processes, pid),
            event->bound->track_name.constant, event_number(event, TRACK_KEY));
        counters_add(import->trace, track, event->ts, (double)event_number(event, COUNTER_VALUE));
    }
}

/* The size is negative when the buffer is freed. */
static void follow_buffer(const struct event *event)
{
    if (event_number(event, SIZE) > 0)
        begin_in_lane(event, event_number(event, 2));
    else
        end_in_lane(event, event_number(event, 2));
}

/* These report the total from before the change. */
static void sample_grown_heap(const struct event *event)
{
    sample_counter_with(event, (double)event_number(event, 0) + (double)event_number(event, 2));
}

static void sample_shrunk_heap(const struct event *event)
{
    sample_counter_with(event, (double)event_number(event, 0) - (double)event_number(event, 2));
}

static void sample_negated(const struct event *event)
{
    sample_counter_with(event, -(double)event_number(event, COUNTER_VALUE));
}

#define ON_HEAP_TRACK {"total_allocated", NULL, "len"}, &ion_track, .track_name = "mem.ion.{heap_name}"

static const struct event_rule rules[] = {
    {"rss_stat rss_stat_throttled",
     sample_resident_size,
     {"size", "member|type", "curr", "mm_id"},
     .track = &process_memory_track},
    {"dmabuf_rss_stat", sample_own_process, {"rss"}, &process_memory_track, .track_name = "mem.dmabuf_rss"},
    {"oom_score_adj_update",
     sample_oom_score,
     {"oom_score_adj", [PID] = "pid"},
     &oom_score_track,
     .track_name = "oom_score_adj"},
    {"mm_event_record", sample_faults, {"type", "count", "max_lat", "avg_lat"}, .track = &fault_track},
    {"mark_victim", mark_victim, {[PID] = "pid"}, .name = "mem.oom_kill"},
    {"gpu_mem_total",
     sample_gpu_memory,
     {"size", "gpu_id", "pid"},
     &gpu_memory_track,
     .track_name = "GPU Memory"},
    SPAN_RULES("mm_vmscan_direct_reclaim_begin", "mm_vmscan_direct_reclaim_end", "mm_vmscan_direct_reclaim"),
    SPAN_RULES("mm_vmscan_memcg_reclaim_begin", "mm_vmscan_memcg_reclaim_end", "mm_vmscan_memcg_reclaim"),
    SPAN_RULES("mm_shrink_slab_start", "mm_shrink_slab_end", "mm_vmscan_shrink_slab"),
    SPAN_RULES("pixel_mm_kswapd_wake", "pixel_mm_kswapd_done", "kswapd_efficiency"),
    SPAN_RULES("cma_alloc_start", "cma_alloc_finish cma_alloc_info", "mm_cma_alloc"),
    {"ion_heap_grow", sample_grown_heap, ON_HEAP_TRACK},
    {"ion_heap_shrink", sample_shrunk_heap, ON_HEAP_TRACK},
    COUNTER_RULE("ion_heap_grow", "len", NULL, ion_change_track, "mem.ion_change.{heap_name}"),
    {"ion_heap_shrink",
     sample_negated,
     {"len"},
     &ion_change_track,
     .track_name = "mem.ion_change.{heap_name}"},
    COUNTER_RULE("ion_stat", "total_allocated", NULL, ion_track, "mem.ion"),
    COUNTER_RULE("ion_stat", "len", NULL, ion_change_track, "mem.ion_change"),
    {"ion_stat",
     follow_buffer,
     {"len", NULL, "buffer_id"},
     &ion_buffer_track,
     "mem.ion_buffer",
     .name = "{len:k} kB"},
    COUNTER_RULE("dma_heap_stat", "total_allocated", NULL, dma_track, "mem.dma_heap"),
    COUNTER_RULE("dma_heap_stat", "len", NULL, dma_change_track, "mem.dma_heap_change"),
    {"dma_heap_stat",
     follow_buffer,
     {"len", NULL, "inode"},
     &dma_buffer_track,
     "mem.dma_buffer",
     .name = "{len:k} kB"},
};

const struct event_family memory_events = {.rules = rules,
                                           .rule_count = COUNT_OF(rules),
                                           .state_size = sizeof(struct memory),
                                           .finish = place_samples,
                                           .close = close_memory};
