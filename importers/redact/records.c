/* Packets that hold records about single processes: trees, samples, packages, log lines and frames. */
#include "importers/allowed_process.pb-c.h"
#include "importers/redact/rewrite.h"
#include "importers/redact/tree_walk.h"

enum {
    LIST_ITEM = 1,
    SAMPLE_PID = 1,
    STATS_COLLECTION_END = 2,
    LOG_PID = 2,
    LOG_TIMESTAMP = 5,
    GPU_MEMORY_PID = 2,
    FRAME_COOKIE = 1,
    FRAME_END = 5,
    DISPLAY_FRAME_PID = 3,
    SURFACE_FRAME_PID = 4,
    FIRST_SURFACE_FRAME = 3,
};

static bool bears_own_name(const struct rewrite *rewrite, const struct tree_entry *entry, uint32_t id_field)
{
    const struct period scan = {entry->from, entry->until};
    return entry->has_ts &&
           ownership_during(rewrite->ownership, fields_id(&entry->fields, id_field), scan) == STANDING_TARGET;
}

static void rewrite_tree_process(void *context, const struct tree_entry *entry)
{
    const uint64_t name_fields = FIELD_BIT(TREE_PROCESS_CMDLINE) | FIELD_BIT(TREE_PROCESS_CMDLINE_IS_COMM);
    struct rewrite *rewrite = context;
    const bool is_named = bears_own_name(rewrite, entry, TREE_PROCESS_PID);
    const size_t start = wire_begin_message(&rewrite->filter.out, entry->encoded.number);

    filter_fields(&rewrite->filter, &allowed__tree_process__descriptor, entry->encoded.bytes,
                  is_named ? 0 : name_fields);
    /* Perfetto skips a process that has no command line at all, and would lose the tree's shape. */
    if (fields_bytes(&entry->fields, TREE_PROCESS_CMDLINE).data &&
        !tally_add(&rewrite->report->records[RECORD_COMMAND_LINE], is_named))
        wire_add_text(&rewrite->filter.out, TREE_PROCESS_CMDLINE, "");
    wire_end_message(&rewrite->filter.out, start);
}

static void rewrite_tree_thread(void *context, const struct tree_entry *entry)
{
    struct rewrite *rewrite = context;
    const struct period scan = {entry->from, entry->until};
    const bool is_named = bears_own_name(rewrite, entry, TREE_THREAD_TID) &&
                          ownership_during(rewrite->ownership, fields_id(&entry->fields, TREE_THREAD_TGID),
                                           scan) != STANDING_STRANGER;
    const size_t start = wire_begin_message(&rewrite->filter.out, entry->encoded.number);

    filter_fields(&rewrite->filter, &allowed__tree_thread__descriptor, entry->encoded.bytes,
                  is_named ? 0 : FIELD_BIT(TREE_THREAD_NAME));
    if (fields_bytes(&entry->fields, TREE_THREAD_NAME).data)
        tally_add(&rewrite->report->records[RECORD_THREAD_NAME], is_named);
    wire_end_message(&rewrite->filter.out, start);
}

bool rewrite_process_tree(struct rewrite *rewrite, const struct wire_field *field)
{
    static const struct tree_handlers handlers = {rewrite_tree_process, rewrite_tree_thread};
    const size_t start = wire_begin_message(&rewrite->filter.out, field->number);

    rewrite->filter.met_damage |= !tree_walk(rewrite->packet, field->bytes, &handlers, rewrite);
    filter_fields(&rewrite->filter, &allowed__tree__descriptor, field->bytes,
                  FIELD_BIT(TREE_PROCESSES) | FIELD_BIT(TREE_THREADS));
    wire_end_message(&rewrite->filter.out, start);
    return true;
}

/* A message that is a list of records, each of which stays whole or goes whole. */
struct record_list {
    const ProtobufCMessageDescriptor *allowed;
    enum record_kind kind;
    bool (*is_targets)(struct rewrite *rewrite, const struct fields *list, const struct fields *record);
};

static bool rewrite_list(struct rewrite *rewrite, const struct wire_field *field,
                         const struct record_list *type)
{
    const size_t start = wire_begin_message(&rewrite->filter.out, field->number);
    struct bytes rest = field->bytes;
    struct fields list, record;
    bool kept_any = false;

    rewrite_read(rewrite, &list, rest);
    for (struct wire_field item; wire_next(&rest, &item);) {
        if (item.number != LIST_ITEM || item.type != WIRE_BYTES ||
            !rewrite_read(rewrite, &record, item.bytes))
            continue;
        if (tally_add(&rewrite->report->records[type->kind], type->is_targets(rewrite, &list, &record))) {
            filter_message(&rewrite->filter, type->allowed, &item);
            kept_any = true;
        }
    }
    wire_end_message(&rewrite->filter.out, start);
    return kept_any;
}

static bool is_targets_sample(struct rewrite *rewrite, const struct fields *list, const struct fields *sample)
{
    const struct raw_packet *packet = rewrite->packet;
    const struct period scan = {packet->ts,
                                raw_packet_scan_end(packet, fields_number(list, STATS_COLLECTION_END))};

    return packet->has_ts &&
           ownership_during(rewrite->ownership, fields_id(sample, SAMPLE_PID), scan) != STANDING_STRANGER;
}

static bool is_targets_package(struct rewrite *rewrite, const struct fields *list,
                               const struct fields *package)
{
    (void)list;
    return fields_have_number(package, PACKAGE_UID) &&
           target_has_package(rewrite->target, fields_bytes(package, PACKAGE_NAME),
                              (uint32_t)fields_number(package, PACKAGE_UID));
}

static bool is_targets_line(struct rewrite *rewrite, const struct fields *list, const struct fields *line)
{
    int64_t ts;

    (void)list;
    return fields_have_number(line, LOG_TIMESTAMP) &&
           pass_to_boot_time(&rewrite->pass, CLOCK_ID_REALTIME, (int64_t)fields_number(line, LOG_TIMESTAMP),
                             &ts) &&
           ownership_has(rewrite->ownership, fields_id(line, LOG_PID), ts);
}

bool rewrite_process_stats(struct rewrite *rewrite, const struct wire_field *field)
{
    static const struct record_list samples = {&allowed__process_sample__descriptor, RECORD_PROCESS_SAMPLE,
                                               is_targets_sample};
    return rewrite_list(rewrite, field, &samples);
}

bool rewrite_packages(struct rewrite *rewrite, const struct wire_field *field)
{
    static const struct record_list packages = {&allowed__package__descriptor, RECORD_PACKAGE,
                                                is_targets_package};
    return rewrite_list(rewrite, field, &packages);
}

bool rewrite_log(struct rewrite *rewrite, const struct wire_field *field)
{
    static const struct record_list lines = {&allowed__log_line__descriptor, RECORD_LOG_LINE,
                                             is_targets_line};
    return rewrite_list(rewrite, field, &lines);
}

static bool is_targets_now(const struct rewrite *rewrite, int32_t pid)
{
    return rewrite->packet->has_ts && ownership_has(rewrite->ownership, pid, rewrite->packet->ts);
}

bool rewrite_gpu_memory(struct rewrite *rewrite, const struct wire_field *field)
{
    struct fields total;

    if (!rewrite_read(rewrite, &total, field->bytes) ||
        !is_targets_now(rewrite, fields_id(&total, GPU_MEMORY_PID)))
        return false;
    filter_message(&rewrite->filter, &allowed__gpu_memory__descriptor, field);
    return true;
}

/* The end of a frame has no pid, only the cookie of its start. */
static bool is_targets_frame(struct rewrite *rewrite, uint32_t kind, const struct fields *frame)
{
    const struct map_key cookie = MAP_KEY(fields_number(frame, FRAME_COOKIE), 0);
    const bool was_open = map_find(&rewrite->open_frames, cookie);

    map_remove(&rewrite->open_frames, cookie);
    if (kind == FRAME_END)
        return was_open;
    if (!is_targets_now(
            rewrite, fields_id(frame, kind >= FIRST_SURFACE_FRAME ? SURFACE_FRAME_PID : DISPLAY_FRAME_PID)))
        return false;
    map_slot(&rewrite->open_frames, cookie);
    return true;
}

bool rewrite_frame(struct rewrite *rewrite, const struct wire_field *field)
{
    const size_t start = wire_begin_message(&rewrite->filter.out, field->number);
    struct bytes rest = field->bytes;
    struct fields frame;
    bool kept_any = false;

    for (struct wire_field event; wire_next(&rest, &event);)
        if (event.number <= FRAME_END && rewrite_read(rewrite, &frame, event.bytes) &&
            is_targets_frame(rewrite, event.number, &frame))
            kept_any |= filter_field(&rewrite->filter, &allowed__frame_event__descriptor, &event);
    rewrite->filter.met_damage |= rest.size != 0;
    wire_end_message(&rewrite->filter.out, start);
    return kept_any;
}
