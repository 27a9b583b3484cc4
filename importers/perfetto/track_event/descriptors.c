/* Track descriptors in the first phase. */
#include "importers/perfetto/track_event/descriptors.h"

#include <inttypes.h>

static const struct stat_info conflicting = {
    "track_descriptor_conflicting_reservation", STAT_ERROR, STAT_FOUND_ON_LOADING,
    "Descriptors that contradict an earlier one of their track were skipped"};

const Pb__TrackDescriptor *unpack_descriptor(struct track_events *module, uint32_t field,
                                             struct bytes encoded)
{
    struct arena *arena = &module->unpacked;

    arena_reset(arena);
    if (field == PACKET_TRACK_DESCRIPTOR)
        return unpack_message(&pb__track_descriptor__descriptor, encoded, arena);
    Pb__TrackDescriptor *wrapper = arena_zeroed(arena, sizeof *wrapper);

    if (field == PACKET_THREAD_DESCRIPTOR)
        wrapper->thread = unpack_message(&pb__thread_descriptor__descriptor, encoded, arena);
    else
        wrapper->process = unpack_message(&pb__process_descriptor__descriptor, encoded, arena);
    return wrapper->thread || wrapper->process ? wrapper : NULL;
}

string_id descriptor_text(struct track_events *module, ProtobufCBinaryData text)
{
    return text.len ? string_intern(&module->import->trace->strings, bytes_of_binary(text)) : STRING_NONE;
}

static string_id intern_built_text(struct track_events *module)
{
    return descriptor_text(module, (ProtobufCBinaryData){module->text.size, module->text.data});
}

static void describe_counter(struct track_events *module, const Pb__CounterDescriptor *counter,
                             struct track_description *description)
{
    static const char *const units[] = {NULL, "ns", "count", "bytes"};
    struct string_pool *strings = &module->import->trace->strings;
    const char *unit = counter->unit < COUNT_OF(units) ? units[counter->unit] : NULL;
    const char *name = NULL;

    if (counter->has_type && counter->type == PB__COUNTER_DESCRIPTOR__TYPE__THREAD_TIME) {
        name = "thread_time";
        unit = "ns";
    } else if (counter->has_type && counter->type == PB__COUNTER_DESCRIPTOR__TYPE__THREAD_INSTRUCTIONS) {
        name = "thread_instruction_count";
        unit = "count";
    }
    module->text.size = 0;
    for (size_t i = 0; i < counter->n_categories; i++)
        buffer_printf(&module->text, "%s%.*s", i ? "," : "",
                      BYTES_PRINTF(bytes_of_binary(counter->categories[i])));
    description->content = HOLDS_COUNTER;
    description->category = intern_built_text(module);
    description->unit =
        unit ? string_intern_text(strings, unit) : descriptor_text(module, counter->unit_name);
    description->axis_key = descriptor_text(module, counter->y_axis_share_key);
    description->multiplier = MAX_OF(counter->unit_multiplier, 1);
    description->is_incremental = counter->is_incremental;
    if (!description->name)
        description->name = string_intern_text(strings, name);
}

static void describe_merging(struct track_events *module, const Pb__TrackDescriptor *read,
                             struct track_description *description)
{
    if (read->sibling_merge_behavior == PB__TRACK_DESCRIPTOR__MERGING__NEVER)
        description->merging = MERGE_NEVER;
    if (read->sibling_merge_behavior != PB__TRACK_DESCRIPTOR__MERGING__BY_KEY)
        return;
    module->text.size = 0;
    if (read->has_sibling_merge_key_int)
        buffer_printf(&module->text, "#%" PRIu64, read->sibling_merge_key_int);
    else
        buffer_printf(&module->text, "'%.*s", BYTES_PRINTF(bytes_of_binary(read->sibling_merge_key)));
    description->merging = MERGE_BY_KEY;
    description->merge_key = intern_built_text(module);
}

static struct track_description describe(struct track_events *module, const Pb__TrackDescriptor *read,
                                         const struct task_ids *ids)
{
    struct track_description description = {
        .parent_uuid = read->uuid ? read->parent_uuid : 0,
        .name = descriptor_text(module, read->has_name          ? read->name
                                        : read->has_static_name ? read->static_name
                                                                : read->atrace_name),
        .text = descriptor_text(module, read->description),
        .ids = *ids,
        .apart_from_kernel = read->disallow_merging_with_system_tracks,
        .child_ordering =
            read->child_ordering <= ORDER_BY_RANK ? (enum child_ordering)read->child_ordering : ORDER_NONE,
        .has_rank = read->has_sibling_order_rank,
        .rank = read->sibling_order_rank,
        .ranks_processes = read->explicit_process_ordering,
        .ranks_threads = read->explicit_thread_ordering,
    };

    describe_merging(module, read, &description);
    if (read->thread)
        description.is_root_of = TRACK_OF_THREAD;
    else if (read->process)
        description.is_root_of = TRACK_OF_PROCESS;
    else if (read->counter)
        describe_counter(module, read->counter, &description);
    else if (read->has_state)
        description.content = HOLDS_STATES;
    return description;
}

static bool is_same_track(const struct track_description *a, const struct track_description *b)
{
    return a->parent_uuid == b->parent_uuid && a->is_root_of == b->is_root_of && a->ids.pid == b->ids.pid &&
           a->ids.tid == b->ids.tid && a->content == b->content && a->merging == b->merging &&
           a->merge_key == b->merge_key && a->multiplier == b->multiplier &&
           a->is_incremental == b->is_incremental;
}

static enum counter_meaning meaning_of(const struct trace *trace, string_id counter_name)
{
    const struct bytes name = string_get(&trace->strings, counter_name);

    if (bytes_equal(name, BYTES_LITERAL("thread_time")))
        return COUNTS_THREAD_TIME;
    return bytes_equal(name, BYTES_LITERAL("thread_instruction_count")) ? COUNTS_INSTRUCTIONS
                                                                        : COUNTS_ANYTHING;
}

/* Writers repeat their descriptors. A repeat may add a name, or rename a track that stands alone. */
static bool keep_description(struct track_events *module, struct event_track *track,
                             const struct track_description *latest)
{
    if (!track->description) {
        track->description = arena_allocate(&module->import->arena, sizeof *latest);
        *track->description = *latest;
    } else if (!is_same_track(track->description, latest)) {
        stats_note(module->import->trace, &conflicting, STAT_NO_INDEX, "first for uuid %" PRIu64,
                   track->uuid);
        return false;
    } else if (latest->name && (!track->description->name || latest->merging == MERGE_NEVER)) {
        track->description->name = latest->name;
    }
    track->meaning = meaning_of(module->import->trace, track->description->name);
    return true;
}

static struct task_ids ids_in(const Pb__TrackDescriptor *read, const struct packet *packet)
{
    struct task_ids ids = {.trusted_pid = packet->trusted_pid};

    if (read->thread) {
        ids.pid = (uint32_t)read->thread->pid;
        ids.tid = processes_is_text_id(read->thread->tid) ? 0 : read->thread->tid;
        ids.is_sandboxed = read->chrome_thread && read->chrome_thread->is_sandboxed_tid;
    } else if (read->process) {
        ids.pid = (uint32_t)read->process->pid;
    }
    return ids;
}

static void set_writer_thread(struct track_events *module, const struct sequence *sequence,
                              const Pb__ThreadDescriptor *thread, const struct task_ids *ids)
{
    struct event_writer *writer = vector_slot(&module->writers, sequence->index);

    writer->has_thread = true;
    writer->thread = *ids;
    writer->reference_epoch = sequence->epoch;
    writer->ts = time_multiply(thread->reference_timestamp_us, NS_PER_US);
    writer->thread_ts = time_multiply(thread->reference_thread_time_us, NS_PER_US);
    writer->instructions = thread->reference_thread_instruction_count;
}

static bool is_complete(const Pb__TrackDescriptor *read)
{
    if (read->thread)
        return read->has_uuid && read->thread->has_pid && read->thread->has_tid;
    return read->has_uuid && (!read->process || read->process->has_pid);
}

bool read_descriptor(struct track_events *module, const struct packet *packet, const struct wire_field *field)
{
    const Pb__TrackDescriptor *read = unpack_descriptor(module, field->number, field->bytes);
    struct descriptor_record record = {.field = field->number, .track = ROW_NONE};

    if (!read || (field->number == PACKET_TRACK_DESCRIPTOR && !is_complete(read)))
        return false;
    record.ids = ids_in(read, packet);
    if (read->thread)
        set_writer_thread(module, packet->sequence, read->thread, &record.ids);
    if (read->has_uuid) {
        const struct track_description description = describe(module, read, &record.ids);

        record.track = event_tracks_by_uuid(&module->tracks, read->uuid);
        if (!keep_description(module, &module->tracks.all.items[record.track], &description))
            record.track = ROW_NONE; /* what it says of its thread or process still holds */
    }
    stream_push_parts(module->descriptors, packet->ts, bytes_of(&record, sizeof record),
                      read->thread || read->process ? field->bytes : bytes_of(NULL, 0));
    return true;
}
