/* What every packet has around its content: its sequence, its time, and the modules that want it. */
#include "importers/perfetto/reader.h"

#include <inttypes.h>

#include "importers/perfetto/packet_kinds.h"

static const struct stat_info damaged_packet = {"packet_damaged", STAT_ERROR, STAT_FOUND_ON_LOADING,
                                                "Packets that are damaged were skipped"};
static const struct stat_info damaged_file = {"trace_damaged", STAT_DATA_LOSS, STAT_FOUND_ON_LOADING,
                                              "The file is damaged; all that came before is shown"};
static const struct stat_info damaged_compression = {
    "compressed_packet_damaged", STAT_DATA_LOSS, STAT_FOUND_ON_LOADING,
    "Compressed packets that are damaged or too large were read only in part"};
static const struct stat_info unread_kind = {"packet_kind_not_read", STAT_INFO, STAT_FOUND_ON_LOADING,
                                             "Packets of a kind that tracetty does not read"};
static const struct stat_info lost_packets = {"previous_packet_dropped", STAT_DATA_LOSS, STAT_FROM_RECORDER,
                                              "Places where the recorder lost some of a writer's packets"};
static const struct stat_info lost_state = {
    "packet_skipped_seq_needs_incremental_state_invalid", STAT_DATA_LOSS, STAT_FOUND_ON_LOADING,
    "Packets that cannot be decoded without earlier, lost ones were skipped"};
static const struct stat_info other_machine = {
    "packet_from_other_machine", STAT_DATA_LOSS, STAT_FOUND_ON_LOADING,
    "Packets from other machines than the trace's first were skipped"};

enum {
    FLAG_STATE_CLEARED = 1,
    FLAG_NEEDS_STATE = 2,
    /* Ours, for the fields that say such things. */
    FLAG_DROPPED = 4,
    FLAG_FIRST = 8,
    FLAG_HAS_INTERNED_DATA = 16,
    FLAG_HAS_DEFAULTS = 32,
    FLAG_HAS_SNAPSHOT = 64,
};

struct envelope {
    struct packet packet;
    uint32_t clock_id, machine_id, flags;
    uint32_t content_count;
    struct wire_field content; /* the last, if there are several */
};

void perfetto_count_damage(struct perfetto_reader *reader, const struct packet *packet, uint32_t field)
{
    const char *kind = packet_kind_name(field);

    stats_note(reader->import->trace, &damaged_packet, STAT_NO_INDEX, "first at byte %" PRIu64 "%s%s",
               packet->offset, kind ? ", in " : "", kind ? kind : "");
}

static inline bool is_content(const struct wire_field *field)
{
    return field->type == WIRE_BYTES && field->number != PACKET_INTERNED_DATA &&
           field->number != PACKET_DEFAULTS && field->number != PACKET_CLOCK_SNAPSHOT &&
           field->number != PACKET_SYNC_MARKER && field->number != PACKET_PROVENANCE;
}

static inline void read_number(struct envelope *envelope, uint32_t number, uint64_t value)
{
    switch (number) {
    case PACKET_TIMESTAMP:
        envelope->packet.has_ts = true;
        envelope->packet.reading = (int64_t)value;
        break;
    case PACKET_SEQUENCE_ID:
        envelope->packet.sequence_id = (uint32_t)value;
        break;
    case PACKET_SEQUENCE_FLAGS:
        envelope->flags |= value & (FLAG_STATE_CLEARED | FLAG_NEEDS_STATE);
        break;
    case PACKET_STATE_CLEARED:
        envelope->flags |= value ? FLAG_STATE_CLEARED : 0;
        break;
    case PACKET_PREVIOUS_DROPPED:
        envelope->flags |= value ? FLAG_DROPPED : 0;
        break;
    case PACKET_FIRST_ON_SEQUENCE:
        envelope->flags |= value ? FLAG_FIRST : 0;
        break;
    case PACKET_CLOCK_ID:
        envelope->clock_id = (uint32_t)value;
        break;
    case PACKET_TRUSTED_PID:
        envelope->packet.trusted_pid = (int32_t)value;
        break;
    case PACKET_MACHINE_ID:
        envelope->machine_id = (uint32_t)value;
        break;
    default:
        break;
    }
}

__attribute__((always_inline)) static inline bool open_envelope(struct envelope *envelope, struct bytes bytes,
                                                                uint64_t offset)
{
    /* One by one: clearing the whole struct becomes a string instruction, which is slow for so few bytes. */
    envelope->packet.bytes = bytes;
    envelope->packet.offset = offset;
    envelope->packet.has_ts = false;
    envelope->packet.reading = 0;
    envelope->packet.sequence_id = 0;
    envelope->packet.trusted_pid = 0;
    envelope->clock_id = envelope->machine_id = envelope->flags = envelope->content_count = 0;
    envelope->content.number = 0;
    for (struct wire_field field; wire_next(&bytes, &field);) {
        if (field.type != WIRE_BYTES) {
            read_number(envelope, field.number, field.value);
        } else if (field.number == PACKET_TRACK_EVENT || is_content(&field)) {
            envelope->content = field;
            envelope->content_count++;
        } else if (field.number == PACKET_INTERNED_DATA) {
            envelope->flags |= FLAG_HAS_INTERNED_DATA;
        } else if (field.number == PACKET_DEFAULTS) {
            envelope->flags |= FLAG_HAS_DEFAULTS;
        } else if (field.number == PACKET_CLOCK_SNAPSHOT) {
            envelope->flags |= FLAG_HAS_SNAPSHOT;
        }
    }
    return !bytes.size;
}

static bool read_defaults(struct perfetto_reader *reader, struct sequence *sequence, struct bytes defaults)
{
    sequence->default_clock = NULL;
    sequence->track_event_defaults = bytes_of(NULL, 0);
    /* The defaults for a field have that field's number. */
    for (struct wire_field field; wire_next(&defaults, &field);) {
        if (field.number == PACKET_CLOCK_ID && field.value)
            sequence->default_clock = reader_clock(reader, sequence, (uint32_t)field.value);
        else if (field.number == PACKET_TRACK_EVENT)
            sequence->track_event_defaults = sequences_keep(&reader->sequences, field.bytes);
    }
    return !defaults.size;
}

static void read_state(struct perfetto_reader *reader, const struct packet *packet)
{
    struct bytes rest = packet->bytes;
    bool whole = true;

    for (struct wire_field field; wire_next(&rest, &field);) {
        if (field.number == PACKET_INTERNED_DATA)
            whole &= sequences_intern(&reader->sequences, packet->sequence, field.bytes);
        else if (field.number == PACKET_DEFAULTS)
            whole &= read_defaults(reader, packet->sequence, field.bytes);
        else if (field.number == PACKET_CLOCK_SNAPSHOT)
            reader_add_snapshot(reader, packet, field.bytes);
    }
    if (!whole)
        perfetto_count_damage(reader, packet, 0);
}

static inline void update_sequence(struct perfetto_reader *reader, struct envelope *envelope)
{
    const uint32_t known_count = reader->sequences.count;
    struct sequence *sequence = sequences_get(&reader->sequences, envelope->packet.sequence_id);

    envelope->packet.sequence = sequence;
    /* The recorder marks the first packet that it sees of every writer, whether or not there were others. */
    if ((envelope->flags & (FLAG_DROPPED | FLAG_FIRST)) == FLAG_DROPPED) {
        sequences_note_loss(&reader->sequences, sequence);
        if (sequence->index < known_count)
            stats_add(reader->import->trace, &lost_packets, 1);
    }
    if (envelope->flags & FLAG_STATE_CLEARED)
        sequences_clear_state(&reader->sequences, sequence);
    if (envelope->flags & (FLAG_HAS_INTERNED_DATA | FLAG_HAS_DEFAULTS | FLAG_HAS_SNAPSHOT))
        read_state(reader, &envelope->packet);
}

static inline void route_field(struct perfetto_reader *reader, const struct packet *packet,
                               const struct wire_field *field)
{
    bool was_read = false;

    for (const struct route *route = reader->routes[field->number % ROUTE_BUCKETS]; route;
         route = route->next)
        if (route->field == field->number) {
            route->module.type->read(route->module.state, packet, field);
            was_read = true;
        }
    if (was_read)
        return;
    if (!packet_field_is_compressed(field)) {
        const char *name = packet_kind_name(field->number);
        stats_note(reader->import->trace, &unread_kind, field->number, "%s", name ? name : "unknown");
    }
}

static inline void route_content(struct perfetto_reader *reader, const struct envelope *envelope)
{
    struct bytes rest = envelope->packet.bytes;

    if (envelope->content_count == 1) {
        route_field(reader, &envelope->packet, &envelope->content);
        return;
    }
    for (struct wire_field field; wire_next(&rest, &field);)
        if (is_content(&field))
            route_field(reader, &envelope->packet, &field);
}

/* NULL if the timestamp is already in the trace's time. */
static inline struct clock *clock_of(struct perfetto_reader *reader, const struct envelope *envelope)
{
    const struct sequence *sequence = envelope->packet.sequence;

    if (envelope->clock_id)
        return reader_clock(reader, sequence, envelope->clock_id);
    return sequence->default_clock ? sequence->default_clock : reader->default_clock;
}

/* These say nothing that depends on their time, and come from writers that may not take snapshots. */
static bool is_timeless(uint32_t field)
{
    return field == PACKET_SERVICE_EVENT || field == PACKET_CHROME_EVENTS ||
           field == PACKET_CHROME_METADATA || field == PACKET_EXTENSION_DESCRIPTOR;
}

/* False if the packet's clock is not known, or not yet. */
__attribute__((always_inline)) static inline bool deliver(struct perfetto_reader *reader,
                                                          struct envelope *envelope)
{
    struct packet *packet = &envelope->packet;
    struct clock *clock = packet->has_ts ? clock_of(reader, envelope) : NULL;

    if (packet->sequence->clock_lost && clock && clock_is_incremental(clock)) {
        stats_add(reader->import->trace, &lost_state, 1);
        return true;
    }
    packet->ts = packet->has_ts ? packet->reading : reader->latest_ts;
    const bool is_placed = !clock || clocks_convert(reader->clocks, clock, packet->reading, &packet->ts);

    if (envelope->content.number == PACKET_TRACK_EVENT || !is_timeless(envelope->content.number)) {
        if (!is_placed)
            return false;
        reader->has_times |= packet->has_ts && packet->reading;
        perfetto_note_time(reader, packet->ts);
    }
    route_content(reader, envelope);
    return true;
}

static inline bool is_from_first_machine(struct perfetto_reader *reader, const struct envelope *envelope)
{
    if (!envelope->content_count && !(envelope->flags & FLAG_HAS_SNAPSHOT) && !envelope->machine_id)
        return true;
    if (!reader->knows_machine) {
        reader->knows_machine = true;
        reader->machine_id = envelope->machine_id;
    }
    return envelope->machine_id == reader->machine_id;
}

static inline void read_packet(struct perfetto_reader *reader, struct bytes bytes)
{
    struct trace *trace = reader->import->trace;
    struct envelope envelope;

    if (!open_envelope(&envelope, bytes, reader->stream.offset)) {
        perfetto_count_damage(reader, &envelope.packet, 0);
        return;
    }
    if (packet_field_is_compressed(&envelope.content)) {
        if (envelope.content_count > 1 || !packet_stream_expand(&reader->stream, &envelope.content))
            perfetto_count_damage(reader, &envelope.packet, envelope.content.number);
        return;
    }
    reader->packet_count++;
    if (!is_from_first_machine(reader, &envelope)) {
        stats_add(trace, &other_machine, 1);
        return;
    }
    update_sequence(reader, &envelope);
    if (envelope.flags & FLAG_HAS_SNAPSHOT && !envelope.content_count)
        return;
    if (envelope.flags & FLAG_NEEDS_STATE && envelope.packet.sequence->state_lost)
        stats_add(trace, &lost_state, 1);
    else if (!deliver(reader, &envelope))
        vector_push(&reader->held, (struct held_packet){arena_copy(&reader->held_bytes, bytes),
                                                        envelope.packet.offset, *envelope.packet.sequence});
}

static void deliver_held_packets(struct perfetto_reader *reader)
{
    bool may_assume = !reader->has_times;

    for (size_t i = 0; i < reader->held.count; i++) {
        struct held_packet *held = &reader->held.items[i];
        struct envelope envelope;

        open_envelope(&envelope, held->bytes, held->offset);
        envelope.packet.sequence = &held->sequence;
        bool delivered = deliver(reader, &envelope);

        /* With no other times to disagree with, an unrelated clock is as good as any. */
        if (!delivered && may_assume) {
            clocks_assume(reader->clocks, clock_of(reader, &envelope));
            delivered = deliver(reader, &envelope);
        }
        may_assume = false;
        if (!delivered)
            reader_count_unknown_clock(reader, clock_number(clock_of(reader, &envelope)));
    }
    vector_free(&reader->held);
    arena_free(&reader->held_bytes);
}

static void count_fault(struct perfetto_reader *reader, enum packet_result fault)
{
    const struct stat_info *stat = fault == PACKET_CUT_OFF      ? &stat_trace_cut_off
                                   : fault == PACKET_NOT_FRAMED ? &damaged_file
                                                                : &damaged_compression;

    stats_note(reader->import->trace, stat, STAT_NO_INDEX, "at byte %" PRIu64, reader->stream.offset);
}

void reader_read_packets(struct perfetto_reader *reader)
{
    enum packet_result result;
    struct bytes packet;

    do {
        result = packet_stream_next(&reader->stream, &packet);
        if (result == PACKET_READ)
            read_packet(reader, packet);
        else if (result != PACKET_END)
            count_fault(reader, result);
    } while (result == PACKET_READ || result == PACKET_BAD_COMPRESSION);
    deliver_held_packets(reader);
}
