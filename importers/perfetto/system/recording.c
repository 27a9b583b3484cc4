/* What the tracing service says about the recording: its identity, its milestones and its losses. */
#include <inttypes.h>

#include "importers/perfetto/system/config_text.h"
#include "importers/perfetto/system/system.h"
#include "importers/recording.pb-c.h"
#include "model/metadata.h"

enum {
    FINAL_FLUSH_FAILED = 2,
    UUID_SOURCE_SIZE = 4096
};

static const struct track_kind trigger_track = {"triggers", TRACK_GLOBAL, false, NULL};

static void set_uuid(struct probes *probes, uint64_t high, uint64_t low)
{
    probes->text.size = 0;
    buffer_printf(&probes->text, "%08" PRIx32 "-%04" PRIx16 "-%04" PRIx16 "-%04" PRIx16 "-%012" PRIx64,
                  (uint32_t)(high >> 32), (uint16_t)(high >> 16), (uint16_t)high, (uint16_t)(low >> 48),
                  low << 16 >> 16);
    metadata_set_text(probes->trace, METADATA_SINGLE, "trace_uuid", buffer_bytes(&probes->text));
}

static void set_stated_uuid(struct probes *probes, uint64_t high, uint64_t low)
{
    struct system_state *state = probes->state;

    if (high || low) {
        set_uuid(probes, high, low);
        state->has_stated_uuid = true;
    }
}

/* FNV-1a, so that Perfetto and tracetty know the file by the same uuid. */
void derive_trace_uuid(struct probes *probes)
{
    const struct bytes head =
        bytes_take(input_peek(probes->import->input, UUID_SOURCE_SIZE), UUID_SOURCE_SIZE);
    uint64_t hash = UINT64_C(0xcbf29ce484222325);

    for (size_t i = 0; i < head.size; i++)
        hash = (hash ^ head.data[i]) * UINT64_C(0x100000001b3);
    set_uuid(probes, 0, hash);
}

void read_trace_uuid(struct probes *probes, const void *message)
{
    const Sys__TraceUuid *uuid = message;
    set_stated_uuid(probes, uuid->msb, uuid->lsb);
}

void read_trace_config(struct probes *probes, const void *message)
{
    const Sys__TraceConfig *config = message;
    const struct system_state *state = probes->state;

    /* A snapshot of a running session shares its configuration, but has a uuid packet of its own. */
    if (!state->has_stated_uuid)
        set_stated_uuid(probes, config->trace_uuid_msb, config->trace_uuid_lsb);
    if (config->unique_session_name)
        metadata_set_text(probes->trace, METADATA_SINGLE, "unique_session_name",
                          bytes_of_text(config->unique_session_name));
    probes->text.size = 0;
    config_text_add(&probes->text, probes->encoded);
    metadata_set_text(probes->trace, METADATA_SINGLE, "trace_config_pbtxt", buffer_bytes(&probes->text));
}

void read_service_event(struct probes *probes, const void *message)
{
    const Sys__ServiceEvent *event = message;
    const Sys__DataSources *slow = event->slow_starting_data_sources;
    /* Milestones stay in the service's own clock, as in Perfetto. */
    const int64_t ts = probes->packet->reading;

    if (event->tracing_started)
        metadata_set_integer(probes->trace, METADATA_SINGLE, "tracing_started_ns", ts);
    if (event->tracing_disabled)
        metadata_set_integer(probes->trace, METADATA_SINGLE, "tracing_disabled_ns", ts);
    if (event->all_data_sources_started)
        metadata_set_integer(probes->trace, METADATA_SINGLE, "all_data_source_started_ns", ts);
    if (event->all_data_sources_flushed)
        metadata_set_integer(probes->trace, METADATA_MULTI, "all_data_source_flushed_ns", ts);
    for (size_t i = 0; slow && i < slow->n_data_source; i++) {
        probes->text.size = 0;
        buffer_printf(&probes->text, "%s %s", slow->data_source[i]->producer_name,
                      slow->data_source[i]->data_source_name);
        metadata_set_text(probes->trace, METADATA_MULTI, "slow_start_data_source",
                          buffer_bytes(&probes->text));
    }
}

void read_trigger(struct probes *probes, const void *message)
{
    const Sys__Trigger *trigger = message;

    probes_add_text(probes, "producer_name", trigger->producer_name);
    if (trigger->has_trusted_producer_uid)
        probes_add_integer(probes, "trusted_producer_uid", trigger->trusted_producer_uid);
    const struct slice_event instant = {
        .ts = probes->ts,
        .track = tracks_intern(probes->import->tracks, &trigger_track, 0,
                               probes_intern(probes, "Trace Triggers"), 0),
        .name = probes_intern(probes, trigger->trigger_name),
        .args = args_store(probes->trace, &probes->args),
    };
    slices_complete(probes->import->slices, &instant, 0);
    if (metadata_find(probes->trace, "trace_trigger") == ROW_NONE)
        metadata_set_text(probes->trace, METADATA_SINGLE, "trace_trigger",
                          bytes_of_text(trigger->trigger_name));
}

/* A count of the service's, found at `offset` in its message. */
struct service_count {
    size_t offset;
    struct stat_info stat;
};

#define BUFFER_COUNT(field, severity, description)                          \
    {                                                                       \
        offsetof(Sys__BufferStats, field),                                  \
        {                                                                   \
            "traced_buf_" #field, severity, STAT_FROM_RECORDER, description \
        }                                                                   \
    }
#define SESSION_COUNT(field, severity, description)                     \
    {                                                                   \
        offsetof(Sys__TraceStats, field),                               \
        {                                                               \
            "traced_" #field, severity, STAT_FROM_RECORDER, description \
        }                                                               \
    }

static const struct service_count buffer_counts[] = {
    BUFFER_COUNT(buffer_size, STAT_INFO, "Size of the recorder's buffer in bytes"),
    BUFFER_COUNT(bytes_written, STAT_INFO, "Bytes written to the recorder's buffer"),
    BUFFER_COUNT(bytes_overwritten, STAT_INFO, "Bytes that the recorder's ring buffer overwrote"),
    BUFFER_COUNT(chunks_written, STAT_INFO, "Chunks written to the recorder's buffer"),
    BUFFER_COUNT(write_wrap_count, STAT_INFO, "Times that the recorder's ring buffer went round"),
    BUFFER_COUNT(chunks_overwritten, STAT_DATA_LOSS,
                 "The recorder's ring buffer was full and overwrote its oldest chunks"),
    BUFFER_COUNT(chunks_discarded, STAT_DATA_LOSS, "The recorder's buffer was full and refused new chunks"),
    BUFFER_COUNT(patches_failed, STAT_DATA_LOSS,
                 "Packets were lost because their chunk had left the recorder's buffer"),
    BUFFER_COUNT(abi_violations, STAT_DATA_LOSS, "A traced program wrote malformed chunks"),
    BUFFER_COUNT(trace_writer_packet_loss, STAT_DATA_LOSS,
                 "A traced program wrote faster than the recorder read, and lost packets"),
};

static const struct service_count session_counts[] = {
    SESSION_COUNT(chunks_discarded, STAT_INFO, "Chunks that the recorder could not place in any buffer"),
    SESSION_COUNT(patches_discarded, STAT_INFO, "Patches that the recorder could not place in any buffer"),
    SESSION_COUNT(invalid_packets, STAT_DATA_LOSS, "The recorder dropped malformed packets"),
    SESSION_COUNT(flushes_requested, STAT_INFO, "Times that the recorder asked programs for their data"),
    SESSION_COUNT(flushes_succeeded, STAT_INFO, "Requests for data that every program answered"),
    SESSION_COUNT(flushes_failed, STAT_DATA_LOSS, "Programs did not hand over their data in time when asked"),
};

static const struct stat_info final_flush_failed = {
    "traced_final_flush_failed", STAT_DATA_LOSS, STAT_FROM_RECORDER,
    "A program did not hand over its last data before the recording ended"};

static void set_counts(struct trace *trace, const struct service_count *counts, size_t count,
                       const void *message, int64_t index)
{
    for (size_t i = 0; i < count; i++) {
        const int64_t *value = (const void *)((const char *)message + counts[i].offset);
        stats_set_indexed(trace, &counts[i].stat, index, *value);
    }
}

void read_trace_stats(struct probes *probes, const void *message)
{
    const Sys__TraceStats *stats = message;

    set_counts(probes->trace, session_counts, COUNT_OF(session_counts), stats, STAT_NO_INDEX);
    for (size_t i = 0; i < stats->n_buffer_stats; i++)
        set_counts(probes->trace, buffer_counts, COUNT_OF(buffer_counts), stats->buffer_stats[i], (int64_t)i);
    if (stats->final_flush_outcome == FINAL_FLUSH_FAILED)
        stats_add(probes->trace, &final_flush_failed, 1);
}
