#include "importers/perfetto/ftrace/bundles.h"

#include "importers/common/kernel/compact.h"
#include "importers/perfetto/ftrace/decoder.h"
#include "importers/perfetto/ftrace/described_events.h"

static const struct stat_info bad_cpu = {
    "ftrace_bundle_bad_cpu", STAT_ERROR, STAT_FOUND_ON_LOADING,
    "Bundles of kernel events with no CPU, or one past 8,191, were skipped"};
static const struct stat_info bad_description = {
    "ftrace_generic_descriptor_errors", STAT_ERROR, STAT_FOUND_ON_LOADING,
    "Descriptions of kernel events were damaged, so those events are listed under their number"};

enum {
    FTRACE_CLOCK_BOOT = 0,
    FTRACE_CLOCK_MONOTONIC_RAW = 4,
    CLOCK_ID_MONOTONIC_RAW = 5
};

struct bundles {
    struct import *import;
    struct perfetto_reader *reader;
    struct stream *losses, *batches;
    VECTOR(struct stream *) events; /* by CPU */
    VECTOR(bool) has_begun;         /* likewise */
    int64_t all_cpus_start;
    bool has_wakings;
    comm_table comms;
    struct buffer head;
    struct decoder decoder;
};

/* A deferred record. After the comms comes the encoded bundle. */
struct batch {
    struct bundle bundle;
    size_t comm_count;
    string_id comms[];
};

/* What the first phase needs of a bundle. */
struct survey {
    struct wire_field singles[BUNDLE_EVENT_DESCRIPTION]; /* by number; one that is absent has the number 0 */
    struct reading_range range;
    bool has_wakings;
};

static void decode_batch(void *context, int64_t ts, const void *record, size_t size)
{
    struct decoder *decoder = context;
    const struct batch *batch = record;
    struct bytes encoded =
        bytes_drop(bytes_of(record, size), sizeof *batch + batch->comm_count * sizeof(string_id));

    (void)ts;
    for (struct wire_field field; wire_next(&encoded, &field);) {
        if (field.number == BUNDLE_EVENT)
            decode_plain_event(decoder, &batch->bundle, field.bytes);
        else if (field.number == BUNDLE_COMPACT_SCHED)
            decode_compact_sched(decoder, &batch->bundle, field.bytes, batch->comms, batch->comm_count);
    }
}

struct bundles *bundles_new(struct import *import, struct perfetto_reader *reader)
{
    struct bundles *bundles = memory_allocate(1, sizeof *bundles);
    struct decoder *decoder = &bundles->decoder;

    *bundles = (struct bundles){.import = import, .reader = reader, .all_cpus_start = INT64_MIN};
    decoder->trace = import->trace;
    layouts_add_families(&decoder->layouts, import->trace);
    kernel_use_user_device_numbers(import->kernel);
    /* Within one nanosecond, a thread leaves its CPU before it is woken. */
    bundles->losses = kernel_add_stream(import->kernel);
    decoder->switches = compact_add_switch_stream(import->kernel);
    decoder->wakings = compact_add_waking_stream(import->kernel);
    decoder->described_events = described_add_stream(import);
    bundles->batches = sorter_add_deferred_stream(import->sorter, decode_batch, decoder);
    return bundles;
}

void bundles_free(struct bundles *bundles)
{
    if (!bundles)
        return;
    layouts_free(&bundles->decoder.layouts);
    buffer_free(&bundles->decoder.texts);
    buffer_free(&bundles->decoder.described);
    vector_free(&bundles->events);
    vector_free(&bundles->has_begun);
    vector_free(&bundles->comms);
    buffer_free(&bundles->head);
    free(bundles);
}

int64_t bundles_all_cpus_start(const struct bundles *bundles)
{
    return bundles->all_cpus_start;
}

static inline void survey_event(struct survey *survey, struct bytes event)
{
    for (struct wire_field field; wire_next(&event, &field);) {
        if (field.number == EVENT_TIME) {
            range_include(&survey->range, field.value);
            if (survey->has_wakings)
                return;
        }
        survey->has_wakings |= field.number == EVENT_SCHED_WAKING;
    }
}

static bool survey_bundle(struct bundles *bundles, struct bytes encoded, struct survey *survey)
{
    struct trace *trace = bundles->import->trace;

    bundles->comms.count = 0;
    for (struct wire_field field; wire_next(&encoded, &field);) {
        if (field.number == BUNDLE_EVENT)
            survey_event(survey, field.bytes);
        else if (field.number < COUNT_OF(survey->singles))
            survey->singles[field.number] = field;
        else if (field.number == BUNDLE_EVENT_DESCRIPTION &&
                 !layouts_add_described(&bundles->decoder.layouts, trace, field.bytes))
            stats_add(trace, &bad_description, 1);
    }
    survey->has_wakings |= survey_compact_sched(trace, survey->singles[BUNDLE_COMPACT_SCHED].bytes,
                                                &bundles->comms, &survey->range);
    return !encoded.size;
}

/* The recorder uses the boot clock where it can, and otherwise relates its clock to that one. */
static uint32_t read_clock(struct bundles *bundles, const struct survey *survey)
{
    const uint64_t clock = survey->singles[BUNDLE_CLOCK].value;
    const struct wire_field *reading = &survey->singles[BUNDLE_CLOCK_READING];
    const struct wire_field *boot_reading = &survey->singles[BUNDLE_BOOT_READING];
    const uint32_t id = clock == FTRACE_CLOCK_MONOTONIC_RAW ? CLOCK_ID_MONOTONIC_RAW : PERFETTO_CLOCK_FTRACE;

    if (clock == FTRACE_CLOCK_BOOT)
        return CLOCK_ID_BOOTTIME;
    if (reading->number && boot_reading->number)
        perfetto_relate_to_boot_time(bundles->reader, id, (int64_t)reading->value,
                                     (int64_t)boot_reading->value);
    return id;
}

/* Events of one time on different CPUs have no true order. They get Perfetto's: the CPU whose turn it is goes
 * on, and then the lowest. */
static struct stream *stream_of_cpu(struct bundles *bundles, uint32_t cpu)
{
    while (bundles->events.count <= cpu) {
        vector_push(&bundles->events, kernel_add_stream(bundles->import->kernel));
        stream_keep_turn(*vector_last(&bundles->events));
    }
    return bundles->events.items[cpu];
}

static void note_first_bundle(struct bundles *bundles, const struct bundle *bundle,
                              const struct survey *survey)
{
    const struct wire_field *valid_from = survey->singles[BUNDLE_PREVIOUS_END_TIME].number
                                              ? &survey->singles[BUNDLE_PREVIOUS_END_TIME]
                                              : &survey->singles[BUNDLE_LAST_READ_TIME];
    bool *has_begun = vector_slot(&bundles->has_begun, bundle->cpu);
    int64_t ts;

    if (!*has_begun && valid_from->value &&
        perfetto_to_trace_time(bundles->reader, bundle->clock_id, (int64_t)valid_from->value, &ts))
        bundles->all_cpus_start = MAX_OF(bundles->all_cpus_start, ts);
    *has_begun = true;
}

/* Finds the bundle's time offset, or that it has none, and the time of its first event. */
static bool place_in_time(struct bundles *bundles, struct bundle *bundle, struct survey *survey,
                          int64_t *first)
{
    int64_t last;

    if (!perfetto_to_trace_time(bundles->reader, bundle->clock_id, survey->range.first, first))
        return false;
    bundle->time_offset = time_subtract(*first, survey->range.first);
    if (bundle->time_offset || bundle->clock_id != CLOCK_ID_BOOTTIME)
        find_end_of_compact_sched(survey->singles[BUNDLE_COMPACT_SCHED].bytes, &survey->range);
    perfetto_to_trace_time(bundles->reader, bundle->clock_id, survey->range.last, &last);
    perfetto_note_time(bundles->reader, last);
    if (time_subtract(last, survey->range.last) != bundle->time_offset || !time_is_valid(*first))
        bundle->converter = bundles->reader;
    return true;
}

static void push_batch(struct bundles *bundles, int64_t ts, const struct bundle *bundle, struct bytes encoded)
{
    const struct batch batch = {.bundle = *bundle, .comm_count = bundles->comms.count};
    struct buffer *head = &bundles->head;

    head->size = 0;
    buffer_add(head, bytes_of(&batch, sizeof batch));
    buffer_add(head, bytes_of(bundles->comms.items, batch.comm_count * sizeof(string_id)));
    if (!bundle->converter) {
        stream_push_parts(bundles->batches, ts, buffer_bytes(head), encoded);
        return;
    }
    buffer_add(head, encoded);
    decode_batch(&bundles->decoder, ts, head->data, head->size);
}

bool bundles_read(struct bundles *bundles, const struct packet *packet, struct bytes encoded)
{
    struct survey survey = {.range = {INT64_MAX, INT64_MIN}, .has_wakings = bundles->has_wakings};
    const bool is_whole = survey_bundle(bundles, encoded, &survey);
    const struct wire_field *cpu = &survey.singles[BUNDLE_CPU];
    int64_t ts = packet->ts;

    if (!cpu->number || cpu->value >= LIMIT_CPUS) {
        stats_add(bundles->import->trace, &bad_cpu, 1);
        return is_whole;
    }
    struct bundle bundle = {
        .sequence = *packet->sequence, .cpu = (uint32_t)cpu->value, .clock_id = read_clock(bundles, &survey)};

    bundle.events = stream_of_cpu(bundles, bundle.cpu);
    note_first_bundle(bundles, &bundle, &survey);
    if (survey.range.first <= survey.range.last && !place_in_time(bundles, &bundle, &survey, &ts))
        return is_whole;
    bundles->has_wakings = survey.has_wakings;
    if (survey.has_wakings)
        kernel_expect_waking(bundles->import->kernel);
    if (survey.singles[BUNDLE_LOST_EVENTS].value) {
        const struct kernel_event loss = {.type = KERNEL_EVENTS_LOST, .cpu = bundle.cpu};
        stream_push(bundles->losses, time_subtract(ts, 1), &loss,
                    sizeof loss); /* so that no event ties with it */
    }
    push_batch(bundles, ts, &bundle, encoded);
    return is_whole;
}
