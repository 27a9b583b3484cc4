#include "importers/redact/rewrite.h"

#include "importers/allowed_machine.pb-c.h"

enum {
    TRACE_PACKET = 1,
    WRITE_SIZE = 256 * 1024
};

static bool rewrite_machine_packet(struct rewrite *rewrite, const struct wire_field *field)
{
    return filter_field(&rewrite->filter, &allowed__machine_packet__descriptor, field);
}

static content_rewriter *rewriter_for(uint32_t field)
{
    switch (field) {
    case PACKET_FTRACE_EVENTS:
        return rewrite_kernel_events;
    case PACKET_PROCESS_TREE:
        return rewrite_process_tree;
    case PACKET_PROCESS_STATS:
        return rewrite_process_stats;
    case PACKET_PACKAGES_LIST:
        return rewrite_packages;
    case PACKET_ANDROID_LOG:
        return rewrite_log;
    case PACKET_FRAME_TIMELINE:
        return rewrite_frame;
    case PACKET_GPU_MEMORY:
        return rewrite_gpu_memory;
    case PACKET_TRACK_EVENT:
        return rewrite_track_event;
    case PACKET_TRACK_DESCRIPTOR:
    case PACKET_PROCESS_DESCRIPTOR:
    case PACKET_THREAD_DESCRIPTOR:
        return rewrite_descriptor;
    default:
        return rewrite_machine_packet;
    }
}

static bool is_content(const struct wire_field *field)
{
    return field->type == WIRE_BYTES && field->number != PACKET_INTERNED_DATA &&
           field->number != PACKET_DEFAULTS;
}

/* Whether anything on the present packet's sequence can be kept that depends on the sequence's state. */
static bool state_may_matter(const struct rewrite *rewrite)
{
    const int32_t writer = rewrite_writer(rewrite);
    const struct sequence_survey *sequence = &rewrite->survey->sequences.items[rewrite->packet->sequence];

    return !writer || sequence->has_kernel_events || sequence->trusted_pid == PID_DISPUTED ||
           ownership_ever_has(rewrite->ownership, writer);
}

static void read_interned_data(struct rewrite *rewrite)
{
    struct bytes rest = rewrite->packet->bytes;
    struct interned *interned = &rewrite->sequence->interned;

    if (rewrite->packet->clears_state)
        interned_free(interned);
    for (struct wire_field field; wire_next(&rest, &field);) {
        if (field.number != PACKET_INTERNED_DATA)
            continue;
        rewrite->filter.met_damage |=
            !interned_add(interned, field.bytes, &rewrite->report->records[RECORD_INTERNED]);
        if (!state_may_matter(rewrite))
            interned_free(interned);
    }
}

static bool add_content(struct rewrite *rewrite)
{
    struct bytes rest = rewrite->packet->bytes;
    bool kept_any = false;

    for (struct wire_field field; wire_next(&rest, &field);) {
        if (!is_content(&field))
            continue;
        const size_t start = rewrite->filter.out.size;
        /* Another machine's pids mean nothing here. */
        const bool kept = !rewrite->packet->of_other_machine && rewriter_for(field.number)(rewrite, &field);

        if (!tally_add(tally_of_field(rewrite->report->packets, field.number), kept))
            rewrite->filter.out.size = start;
        kept_any |= kept;
    }
    return kept_any;
}

static void add_envelope(struct rewrite *rewrite)
{
    const bool is_by_target = ownership_ever_has(rewrite->ownership, rewrite->packet->trusted_pid);
    struct bytes rest = rewrite->packet->bytes;

    for (struct wire_field field; wire_next(&rest, &field);)
        if (!is_content(&field) && !filter_field(&rewrite->filter, &allowed__envelope__descriptor, &field) &&
            is_by_target)
            filter_field(&rewrite->filter, &allowed__writer__descriptor, &field);
}

/* A packet with nothing to keep may still be needed to decode later ones. */
static bool must_leave_envelope(const struct rewrite *rewrite)
{
    return (rewrite->packet->changes_state || rewrite->packet->steps_clock) && state_may_matter(rewrite);
}

static bool flush(struct rewrite *rewrite, struct error *err)
{
    const struct bytes ready = buffer_bytes(&rewrite->filter.out);

    rewrite->filter.out.size = 0;
    return rewrite->io->write(rewrite->io->context, ready, err);
}

static bool input_changed(struct error *err)
{
    return fail_with(err, ERROR_IO, "the trace changed while it was being read");
}

static enum visit_result rewrite_packet(void *context, const struct raw_packet *packet, struct error *err)
{
    struct rewrite *rewrite = context;
    struct filter *filter = &rewrite->filter;

    rewrite->packet = packet;
    if (packet->of_other_machine) {
        add_content(rewrite);
        return VISIT_DONE;
    }
    if (packet->sequence >= rewrite->survey->sequences.count) {
        input_changed(err);
        return VISIT_FAILED;
    }
    rewrite->sequence = vector_slot(&rewrite->sequences, packet->sequence);
    read_interned_data(rewrite);

    const size_t before = filter->out.size;
    const size_t start = wire_begin_message(&filter->out, TRACE_PACKET);
    if (add_content(rewrite) || must_leave_envelope(rewrite)) {
        interned_write_referred(&rewrite->sequence->interned, filter,
                                &rewrite->report->records[RECORD_INTERNED]);
        add_envelope(rewrite);
        wire_end_message(&filter->out, start);
    } else {
        filter->out.size = before;
    }
    if (filter->met_damage)
        return VISIT_DAMAGED;
    return filter->out.size < WRITE_SIZE || flush(rewrite, err) ? VISIT_DONE : VISIT_FAILED;
}

bool rewrite_run(struct rewrite *rewrite, struct input *input, struct error *err)
{
    const struct pass *first = &rewrite->survey->pass;

    /* What a recorder has appended since the first pass was not surveyed, so it is not copied. */
    if (!pass_run(&rewrite->pass, input, first->packet_count, rewrite_packet, rewrite, err))
        return false;
    if (rewrite->pass.packet_count != first->packet_count || rewrite->pass.byte_count != first->byte_count)
        return input_changed(err);
    rewrite->report->records[RECORD_UNLISTED_FIELD].dropped = rewrite->filter.unlisted;
    return flush(rewrite, err);
}

void rewrite_free(struct rewrite *rewrite)
{
    pass_free(&rewrite->pass);
    buffer_free(&rewrite->filter.out);
    vector_free(&rewrite->filter.references);
    for (size_t i = 0; i < rewrite->sequences.count; i++)
        interned_free(&rewrite->sequences.items[i].interned);
    vector_free(&rewrite->sequences);
    map_free(&rewrite->open_frames);
    for (size_t i = 0; i < COMPACT_FIELDS; i++)
        buffer_free(&rewrite->columns[i]);
    vector_free(&rewrite->names);
}
