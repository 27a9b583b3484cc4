/* How a Perfetto trace names its clocks. */
#include "importers/clock_snapshot.pb-c.h"
#include "importers/common/unpack.h"
#include "importers/perfetto/reader.h"

static const struct stat_info unknown_clock = {
    "clock_sync_failure_no_path", STAT_DATA_LOSS, STAT_FOUND_ON_LOADING,
    "Events timed by a clock that no snapshot relates to the trace's own were skipped"};

enum {
    FIRST_SEQUENCE_CLOCK = 64,
    LAST_SEQUENCE_CLOCK = 127
};

struct clock *reader_clock(struct perfetto_reader *reader, const struct sequence *sequence, uint32_t id)
{
    const bool is_private = id >= FIRST_SEQUENCE_CLOCK && id <= LAST_SEQUENCE_CLOCK;

    return clocks_get(reader->clocks, id, is_private ? sequence->index + 1 : 0);
}

static void choose_clock(struct perfetto_reader *reader, const Pb__ClockSnapshot *snapshot)
{
    uint32_t id = snapshot->primary_trace_clock;

    reader->clock_was_stated |= id != 0;
    for (size_t i = 0; i < snapshot->n_clocks && !reader->clock_was_stated; i++) {
        if (snapshot->clocks[i]->clock_id == CLOCK_ID_FILE)
            return;
        if (snapshot->clocks[i]->clock_id == CLOCK_ID_BOOTTIME)
            id = CLOCK_ID_BOOTTIME;
    }
    if (id) {
        clocks_choose(reader->clocks, id);
        reader->default_clock = clocks_get(reader->clocks, id, 0);
    }
}

void reader_add_snapshot(struct perfetto_reader *reader, const struct packet *packet, struct bytes encoded)
{
    arena_reset(&reader->scratch);
    const Pb__ClockSnapshot *snapshot =
        unpack_message(&pb__clock_snapshot__descriptor, encoded, &reader->scratch);
    struct clock_reading readings[CLOCKS_PER_SNAPSHOT];

    if (!snapshot || snapshot->n_clocks > COUNT_OF(readings)) {
        perfetto_count_damage(reader, packet, PACKET_CLOCK_SNAPSHOT);
        return;
    }
    for (size_t i = 0; i < snapshot->n_clocks; i++) {
        const Pb__ClockSnapshot__Clock *read = snapshot->clocks[i];

        readings[i] = (struct clock_reading){
            .clock = reader_clock(reader, packet->sequence, read->clock_id),
            .value = (int64_t)read->timestamp,
            .unit_ns = read->unit_multiplier_ns ? (int64_t)read->unit_multiplier_ns : 1,
            .is_incremental = read->is_incremental,
        };
        if (read->is_incremental)
            packet->sequence->clock_lost = false;
    }
    choose_clock(reader, snapshot);
    clocks_add_snapshot(reader->clocks, readings, snapshot->n_clocks);
}

void reader_count_unknown_clock(struct perfetto_reader *reader, uint32_t clock_id)
{
    stats_note(reader->import->trace, &unknown_clock, STAT_NO_INDEX, "first with clock %u", clock_id);
}

bool perfetto_to_trace_time(struct perfetto_reader *reader, uint32_t clock_id, int64_t reading, int64_t *ts)
{
    if (clocks_convert(reader->clocks, clocks_get(reader->clocks, clock_id, 0), reading, ts)) {
        reader->has_times = true;
        return true;
    }
    reader_count_unknown_clock(reader, clock_id);
    return false;
}

void perfetto_relate_to_boot_time(struct perfetto_reader *reader, uint32_t clock_id, int64_t reading,
                                  int64_t boot_reading)
{
    const struct clock_reading pair[] = {
        {clocks_get(reader->clocks, clock_id, 0), reading, .unit_ns = 1},
        {clocks_get(reader->clocks, CLOCK_ID_BOOTTIME, 0), boot_reading, .unit_ns = 1},
    };

    if (boot_reading != reader->related_boot_reading)
        clocks_add_snapshot(reader->clocks, pair, COUNT_OF(pair));
    reader->related_boot_reading = boot_reading;
}

struct clocks *perfetto_clocks(struct perfetto_reader *reader)
{
    return reader->clocks;
}

void perfetto_note_time(struct perfetto_reader *reader, int64_t ts)
{
    if (ts > reader->latest_ts && time_is_valid(ts))
        reader->latest_ts = ts;
}
