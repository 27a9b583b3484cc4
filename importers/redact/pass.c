#include "importers/redact/pass.h"

#include <inttypes.h>

#include "importers/clock_snapshot.pb-c.h"
#include "importers/common/unpack.h"

enum {
    FLAG_STATE_CLEARED = 1,
    DEFAULTS_TRACK_UUID = 11,
    FIRST_PRIVATE_CLOCK = 64,
    LAST_PRIVATE_CLOCK = 127,
};

enum {
    BUNDLE_CLOCK = 5,
    BUNDLE_CLOCK_READING = 6,
    BUNDLE_BOOT_READING = 7,
    KERNEL_CLOCK_MONOTONIC_RAW = 4,
    CLOCK_ID_MONOTONIC_RAW = 5,
};

/* The parts of a packet that only the pass needs. */
struct header {
    uint32_t sequence_id, clock_id;
    struct bytes defaults, snapshot;
    struct wire_field compressed;
};

static void read_header_number(struct raw_packet *packet, struct header *header, uint32_t field,
                               uint64_t value)
{
    switch (field) {
    case PACKET_TRUSTED_UID:
        packet->trusted_uid = (uint32_t)value;
        break;
    case PACKET_TRUSTED_PID:
        packet->trusted_pid = (int32_t)value;
        break;
    case PACKET_TIMESTAMP:
        packet->has_ts = true;
        packet->ts = packet->reading = (int64_t)value;
        break;
    case PACKET_SEQUENCE_FLAGS:
    case PACKET_STATE_CLEARED:
        packet->clears_state |= value & FLAG_STATE_CLEARED;
        break;
    case PACKET_PREVIOUS_DROPPED:
        packet->changes_state |= value != 0;
        break;
    case PACKET_MACHINE_ID:
        packet->of_other_machine = value != 0;
        break;
    case PACKET_SEQUENCE_ID:
        header->sequence_id = (uint32_t)value;
        break;
    case PACKET_CLOCK_ID:
        header->clock_id = (uint32_t)value;
        break;
    default:
        break;
    }
}

static bool read_header(struct raw_packet *packet, struct header *header)
{
    struct bytes rest = packet->bytes;

    for (struct wire_field field; wire_next(&rest, &field);) {
        if (field.type == WIRE_VARINT)
            read_header_number(packet, header, field.number, field.value);
        else if (field.number == PACKET_DEFAULTS)
            header->defaults = field.bytes;
        else if (field.number == PACKET_CLOCK_SNAPSHOT)
            header->snapshot = field.bytes;
        else if (packet_field_is_compressed(&field))
            header->compressed = field;
    }
    return !rest.size;
}

static struct clock *clock_of(struct pass *pass, uint32_t sequence, uint32_t id)
{
    return clocks_get(pass->clocks, id,
                      id >= FIRST_PRIVATE_CLOCK && id <= LAST_PRIVATE_CLOCK ? sequence + 1 : 0);
}

static bool add_snapshot(struct pass *pass, uint32_t sequence, struct bytes encoded)
{
    struct arena arena = {0};
    const Pb__ClockSnapshot *snapshot = unpack_message(&pb__clock_snapshot__descriptor, encoded, &arena);
    struct clock_reading readings[CLOCKS_PER_SNAPSHOT];
    const bool is_sound = snapshot && snapshot->n_clocks <= COUNT_OF(readings);

    for (size_t i = 0; is_sound && i < snapshot->n_clocks; i++) {
        const Pb__ClockSnapshot__Clock *clock = snapshot->clocks[i];
        const int64_t unit_ns = clock->unit_multiplier_ns ? (int64_t)clock->unit_multiplier_ns : 1;

        readings[i] = (struct clock_reading){clock_of(pass, sequence, clock->clock_id),
                                             (int64_t)clock->timestamp, unit_ns, clock->is_incremental};
    }
    if (is_sound)
        clocks_add_snapshot(pass->clocks, readings, snapshot->n_clocks);
    arena_free(&arena);
    return is_sound;
}

static bool read_defaults(struct sequence_defaults *defaults, struct bytes encoded)
{
    struct fields of_track_events;

    *defaults = (struct sequence_defaults){0};
    for (struct wire_field field; wire_next(&encoded, &field);) {
        if (field.number == PACKET_CLOCK_ID)
            defaults->clock_id = (uint32_t)field.value;
        else if (field.number == PACKET_TRACK_EVENT && fields_read(&of_track_events, field.bytes))
            defaults->track = fields_number(&of_track_events, DEFAULTS_TRACK_UUID);
    }
    return !encoded.size;
}

static uint32_t sequence_of(struct pass *pass, uint32_t id)
{
    uint64_t *place = map_slot(&pass->sequence_places, MAP_KEY(id, 0));

    if (!*place) {
        vector_push(&pass->defaults, (struct sequence_defaults){0});
        *place = pass->defaults.count;
    }
    return (uint32_t)(*place - 1);
}

static bool follow_sequence(struct pass *pass, struct raw_packet *packet, const struct header *header)
{
    packet->sequence = sequence_of(pass, header->sequence_id);
    packet->changes_state |= packet->clears_state || header->defaults.data;
    struct sequence_defaults *defaults = &pass->defaults.items[packet->sequence];

    if ((packet->clears_state || header->defaults.data) && !read_defaults(defaults, header->defaults))
        return false;
    packet->default_track = defaults->track;
    if (header->snapshot.data)
        return add_snapshot(pass, packet->sequence, header->snapshot);

    const uint32_t clock_id = header->clock_id ? header->clock_id : defaults->clock_id;
    if (packet->has_ts && clock_id) {
        struct clock *clock = clock_of(pass, packet->sequence, clock_id);

        packet->steps_clock = clock_is_incremental(clock);
        packet->has_ts = clocks_convert(pass->clocks, clock, packet->reading, &packet->ts);
    }
    return true;
}

static enum visit_result read_packet(struct pass *pass, struct packet_stream *stream, struct bytes bytes,
                                     packet_visitor *visit, void *context, struct error *err)
{
    struct raw_packet packet = {.bytes = bytes, .trusted_uid = -1};
    struct header header = {0};

    if (!read_header(&packet, &header))
        return VISIT_DAMAGED;
    if (header.compressed.number)
        return packet_stream_expand(stream, &header.compressed) ? VISIT_DONE : VISIT_DAMAGED;
    if (!packet.of_other_machine && !follow_sequence(pass, &packet, &header))
        return VISIT_DAMAGED;
    packet.has_ts = packet.has_ts && time_is_valid(packet.ts);
    pass->packet_count++;
    pass->byte_count += bytes.size;
    return visit(context, &packet, err);
}

bool pass_run(struct pass *pass, struct input *input, uint64_t limit, packet_visitor *visit, void *context,
              struct error *err)
{
    struct packet_stream stream = {.input = input};
    enum packet_result found = PACKET_READ;
    enum visit_result visited = VISIT_DONE;
    struct bytes bytes;

    pass->clock_trace = trace_new();
    pass->clocks = clocks_new(pass->clock_trace);
    clocks_choose(pass->clocks, CLOCK_ID_BOOTTIME);
    while (visited == VISIT_DONE && pass->packet_count < limit &&
           (found = packet_stream_next(&stream, &bytes)) == PACKET_READ)
        visited = read_packet(pass, &stream, bytes, visit, context, err);
    packet_stream_free(&stream);

    if (visited == VISIT_FAILED || !input_check(input, err))
        return false;
    if (visited == VISIT_DAMAGED || found == PACKET_NOT_FRAMED || found == PACKET_BAD_COMPRESSION)
        return fail_at(err, ERROR_FORMAT, (int64_t)stream.offset,
                       "the packet at byte %" PRIu64
                       " cannot be parsed, so the trace cannot be redacted safely",
                       stream.offset);
    pass->was_cut_off = found == PACKET_CUT_OFF || input_damage(input);
    return true;
}

bool pass_to_boot_time(struct pass *pass, uint32_t clock_id, int64_t reading, int64_t *ts)
{
    return clocks_convert(pass->clocks, clocks_get(pass->clocks, clock_id, 0), reading, ts);
}

int64_t pass_kernel_offset(struct pass *pass, const struct fields *bundle)
{
    const uint64_t clock = fields_number(bundle, BUNDLE_CLOCK);

    if (!clock)
        return 0;
    /* Only some bundles read both clocks. */
    if (fields_have_number(bundle, BUNDLE_CLOCK_READING) && fields_have_number(bundle, BUNDLE_BOOT_READING))
        pass->kernel_clock_offset = time_subtract((int64_t)fields_number(bundle, BUNDLE_BOOT_READING),
                                                  (int64_t)fields_number(bundle, BUNDLE_CLOCK_READING));
    else if (clock == KERNEL_CLOCK_MONOTONIC_RAW && !pass->kernel_clock_offset)
        pass_to_boot_time(pass, CLOCK_ID_MONOTONIC_RAW, 0, &pass->kernel_clock_offset);
    return pass->kernel_clock_offset;
}

void pass_free(struct pass *pass)
{
    if (pass->clocks) {
        clocks_free(pass->clocks);
        trace_free(pass->clock_trace);
    }
    map_free(&pass->sequence_places);
    vector_free(&pass->defaults);
}
