#include "importers/redact/survey.h"

#include <ctype.h>

#include "importers/redact/raw_event.h"
#include "importers/redact/tree_walk.h"
#include "model/limits.h"

enum {
    CLONE_FLAG_THREAD = 0x10000,
    DESCRIPTOR_PROCESS = 3,
    DESCRIPTOR_THREAD = 4,
    DESCRIBED_PID = 1,
    DESCRIBED_PROCESS_NAME = 6,
    LIST_PACKAGE = 1,
};

/* A marker that begins a slice, "B|PID|name", says which process its thread is in. */
static void survey_marker(struct survey *survey, int32_t tid, int64_t ts, struct bytes text)
{
    enum {
        MOST_DIGITS = 9
    };
    int32_t pid = 0;
    size_t end = strlen("B|");

    if (!bytes_start_with(text, BYTES_LITERAL("B|")))
        return;
    for (; end < MIN_OF(text.size, strlen("B|") + MOST_DIGITS) && isdigit(text.data[end]); end++)
        pid = pid * 10 + (text.data[end] - '0');
    if (pid <= 0 || tid <= 0 || ts <= 0 || !time_is_valid(ts) ||
        !bytes_start_with(bytes_drop(text, end), BYTES_LITERAL("|")))
        return;
    uint64_t *first = map_slot(&survey->first_markers, MAP_KEY(tid, pid));
    *first = *first ? MIN_OF(*first, (uint64_t)ts) : (uint64_t)ts;
}

/* A program can write any pid in a marker, so markers are believed only when there is nothing better. */
static void believe_markers(struct survey *survey)
{
    size_t position = 0;

    for (const struct map_entry *marker; (marker = map_next(&survey->first_markers, &position));) {
        const int64_t ts = (int64_t)marker->value;
        facts_add(&survey->facts, (struct fact){.kind = FACT_THREAD_SEEN,
                                                .ts = ts,
                                                .until = ts,
                                                .tid = (int32_t)marker->key.first,
                                                .other = (int32_t)marker->key.second});
    }
}

static bool survey_event(struct survey *survey, struct bytes encoded, int64_t clock_offset)
{
    struct raw_event event;
    struct fields fields;

    if (!raw_event_read(&event, encoded))
        return false;
    const uint32_t kind = event.content.number;
    const int64_t ts = time_add((int64_t)event.timestamp.value, clock_offset);
    if (kind == EVENT_PRINT && !survey->has_trees && fields_read(&fields, event.content.bytes))
        survey_marker(survey, (int32_t)event.pid.value, ts, fields_bytes(&fields, PRINT_TEXT));
    if (kind != EVENT_TASK_NEWTASK && kind != EVENT_TASK_RENAME && kind != EVENT_SCHED_PROCESS_FREE)
        return true;
    if (!fields_read(&fields, event.content.bytes))
        return false;

    struct fact fact = {
        .ts = ts,
        .tid = raw_event_task(&event, &fields, kind == EVENT_SCHED_PROCESS_FREE ? SCHED_PID : TASK_PID),
        .kind = kind == EVENT_TASK_RENAME ? FACT_RENAME : FACT_FREE};
    if (kind == EVENT_TASK_NEWTASK) {
        fact.kind = fields_number(&fields, NEWTASK_CLONE_FLAGS) & CLONE_FLAG_THREAD ? FACT_CLONE : FACT_FORK;
        fact.other = (int32_t)event.pid.value;
    }
    if (fact.tid > 0 && time_is_valid(fact.ts))
        facts_add(&survey->facts, fact);
    return true;
}

static bool survey_bundle(struct survey *survey, struct bytes bundle)
{
    struct fields fields;

    if (!fields_read(&fields, bundle))
        return false;
    const int64_t clock_offset = pass_kernel_offset(&survey->pass, &fields);
    for (struct wire_field field; wire_next(&bundle, &field);)
        if (field.number == BUNDLE_EVENT && !survey_event(survey, field.bytes, clock_offset))
            return false;
    return true;
}

static string_id program_of(struct survey *survey, struct bytes process)
{
    for (struct wire_field field; wire_next(&process, &field);)
        if (field.number == TREE_PROCESS_CMDLINE)
            return string_intern(&survey->trace->strings, field.bytes);
    return STRING_NONE;
}

static void add_sighting(struct survey *survey, const struct tree_entry *entry, struct fact fact)
{
    survey->has_trees = true;
    fact.ts = entry->from;
    fact.until = entry->until;
    if (entry->has_ts && fact.tid > 0)
        facts_add(&survey->facts, fact);
}

static void survey_process(void *context, const struct tree_entry *entry)
{
    struct survey *survey = context;
    const struct fields *fields = &entry->fields;
    const int32_t pid = fields_id(fields, TREE_PROCESS_PID);
    const int64_t start = (int64_t)fields_number(fields, TREE_PROCESS_START);

    add_sighting(survey, entry,
                 (struct fact){
                     .kind = FACT_PROCESS_SEEN,
                     .tid = pid,
                     .other = fields_id(fields, TREE_PROCESS_PPID),
                     .uid = fields_have_number(fields, TREE_PROCESS_UID)
                                ? (int64_t)(uint32_t)fields_number(fields, TREE_PROCESS_UID)
                                : UID_UNKNOWN,
                     .start = start > 0 && start <= TIME_MAX ? start : START_UNKNOWN,
                     .name = program_of(survey, entry->encoded.bytes),
                 });
    if (fields_have_number(fields, TREE_PROCESS_NSPID))
        processes_set_local_tid(survey->processes, pid, pid, fields_id(fields, TREE_PROCESS_NSPID));
}

static void survey_thread(void *context, const struct tree_entry *entry)
{
    const int32_t pid = fields_id(&entry->fields, TREE_THREAD_TGID);

    if (pid > 0)
        add_sighting(context, entry,
                     (struct fact){.kind = FACT_THREAD_SEEN,
                                   .tid = fields_id(&entry->fields, TREE_THREAD_TID),
                                   .other = pid});
}

static bool survey_packages(struct survey *survey, struct bytes list)
{
    struct fields fields;

    for (struct wire_field field; wire_next(&list, &field);) {
        if (field.number != LIST_PACKAGE || !fields_read(&fields, field.bytes) ||
            !fields_have_number(&fields, PACKAGE_UID))
            continue;
        const struct listed_package package = {
            string_intern(&survey->trace->strings, fields_bytes(&fields, PACKAGE_NAME)),
            (uint32_t)fields_number(&fields, PACKAGE_UID)};
        uint64_t *listed = map_slot(&survey->listed, MAP_KEY(package.name, package.uid));

        if (!*listed)
            vector_push(&survey->packages, package);
        *listed = true;
    }
    return !list.size;
}

/* What is known after another claim. */
static int32_t agreed_pid(int32_t known, int32_t claimed)
{
    return !known || !claimed || known == claimed ? (claimed ? claimed : known) : PID_DISPUTED;
}

static int32_t pid_in(struct bytes described, struct fields *fields)
{
    return fields_read(fields, described) ? fields_id(fields, DESCRIBED_PID) : PID_DISPUTED;
}

int32_t descriptor_pid(const struct wire_field *descriptor, struct bytes *process_name)
{
    struct bytes process =
        descriptor->number == PACKET_PROCESS_DESCRIPTOR ? descriptor->bytes : bytes_of(NULL, 0);
    struct bytes thread =
        descriptor->number == PACKET_THREAD_DESCRIPTOR ? descriptor->bytes : bytes_of(NULL, 0);
    struct fields fields;

    if (descriptor->number == PACKET_TRACK_DESCRIPTOR && fields_read(&fields, descriptor->bytes)) {
        process = fields_bytes(&fields, DESCRIPTOR_PROCESS);
        thread = fields_bytes(&fields, DESCRIPTOR_THREAD);
    }
    const int32_t pid = agreed_pid(pid_in(thread, &fields), pid_in(process, &fields));
    if (process_name)
        *process_name =
            fields_read(&fields, process) ? fields_bytes(&fields, DESCRIBED_PROCESS_NAME) : bytes_of(NULL, 0);
    return pid;
}

static void note_described(struct survey *survey, const struct raw_packet *packet, int32_t pid,
                           struct bytes name)
{
    uint64_t *place = map_slot(&survey->described_places, MAP_KEY(pid, 0));

    if (!*place) {
        /* The uid is the writer's, who may be describing another. */
        vector_push(&survey->described,
                    (struct described_process){
                        pid, packet->trusted_pid == pid ? packet->trusted_uid : UID_UNKNOWN, STRING_NONE});
        *place = survey->described.count;
    }
    if (name.size)
        survey->described.items[*place - 1].name = string_intern(&survey->trace->strings, name);
}

static bool survey_descriptor(struct survey *survey, const struct raw_packet *packet,
                              const struct wire_field *descriptor)
{
    struct sequence_survey *sequence = &survey->sequences.items[packet->sequence];
    struct bytes name;
    struct fields fields;
    const int32_t pid = descriptor_pid(descriptor, &name);

    if (!fields_read(&fields, descriptor->bytes))
        return false;
    sequence->described_pid = agreed_pid(sequence->described_pid, pid);
    if (pid > 0)
        note_described(survey, packet, pid, name);
    if (descriptor->number != PACKET_TRACK_DESCRIPTOR)
        return true;

    const struct map_key uuid = MAP_KEY(fields_number(&fields, DESCRIPTOR_UUID), 0);
    if (pid) {
        uint64_t *owner = map_slot(&survey->track_pids, uuid);
        *owner = (uint32_t)agreed_pid((int32_t)*owner, pid);
    } else if (fields_number(&fields, DESCRIPTOR_PARENT_UUID)) {
        *map_slot(&survey->track_parents, uuid) = fields_number(&fields, DESCRIPTOR_PARENT_UUID);
    }
    return true;
}

int32_t survey_track_pid(const struct survey *survey, uint64_t uuid)
{
    for (unsigned depth = 0; depth < LIMIT_NESTING; depth++) {
        const uint64_t *pid = map_find(&survey->track_pids, MAP_KEY(uuid, 0));
        const uint64_t *parent = pid ? NULL : map_find(&survey->track_parents, MAP_KEY(uuid, 0));

        if (!parent)
            return pid ? (int32_t)*pid : 0;
        uuid = *parent;
    }
    return PID_DISPUTED;
}

static bool survey_content(struct survey *survey, const struct raw_packet *packet,
                           const struct wire_field *field)
{
    static const struct tree_handlers handlers = {survey_process, survey_thread};

    switch (field->number) {
    case PACKET_FTRACE_EVENTS:
        survey->sequences.items[packet->sequence].has_kernel_events = true;
        return survey_bundle(survey, field->bytes);
    case PACKET_PROCESS_TREE:
        return tree_walk(packet, field->bytes, &handlers, survey);
    case PACKET_PACKAGES_LIST:
        return survey_packages(survey, field->bytes);
    case PACKET_TRACK_DESCRIPTOR:
    case PACKET_PROCESS_DESCRIPTOR:
    case PACKET_THREAD_DESCRIPTOR:
        return survey_descriptor(survey, packet, field);
    default:
        return true;
    }
}

static enum visit_result survey_packet(void *context, const struct raw_packet *packet, struct error *err)
{
    struct survey *survey = context;
    struct bytes rest = packet->bytes;

    (void)err;
    if (packet->of_other_machine)
        return VISIT_DONE;
    struct sequence_survey *sequence = vector_slot(&survey->sequences, packet->sequence);
    sequence->trusted_pid = agreed_pid(sequence->trusted_pid, packet->trusted_pid);
    if (packet->has_ts) {
        sequence->first_ts = sequence->has_times ? MIN_OF(sequence->first_ts, packet->ts) : packet->ts;
        sequence->last_ts = sequence->has_times ? MAX_OF(sequence->last_ts, packet->ts) : packet->ts;
        sequence->has_times = true;
    }
    for (struct wire_field field; wire_next(&rest, &field);)
        if (field.type == WIRE_BYTES && !survey_content(survey, packet, &field))
            return VISIT_DAMAGED;
    return VISIT_DONE;
}

bool survey_run(struct survey *survey, struct input *input, struct error *err)
{
    survey->trace = trace_new();
    survey->processes = processes_new(survey->trace);
    processes_use_kernel_ids(survey->processes);
    if (!pass_run(&survey->pass, input, UINT64_MAX, survey_packet, survey, err))
        return false;
    if (!survey->has_trees)
        believe_markers(survey);
    facts_put_in_time_order(&survey->facts);
    return true;
}

void survey_free(struct survey *survey)
{
    pass_free(&survey->pass);
    processes_free(survey->processes);
    if (survey->trace)
        trace_free(survey->trace);
    vector_free(&survey->facts.all);
    vector_free(&survey->packages);
    vector_free(&survey->sequences);
    vector_free(&survey->described);
    map_free(&survey->listed);
    map_free(&survey->first_markers);
    map_free(&survey->described_places);
    map_free(&survey->track_pids);
    map_free(&survey->track_parents);
}
