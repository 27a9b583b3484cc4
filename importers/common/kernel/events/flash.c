/* A phone's storage: commands to UFS devices, and the F2FS file system's own figures. */
#include "importers/common/kernel/actions.h"
#include "importers/common/kernel/families.h"
#include "importers/common/tracefs/scan.h"

static const struct track_kind tag_track = {"ufs_command_tag", TRACK_GLOBAL, false, NULL};
static const struct track_kind count_track = {"ufs_command_count", TRACK_GLOBAL, true, NULL};
static const struct track_kind gating_track = {"ufs_clkgating", TRACK_GLOBAL, true, NULL};
static const struct track_kind traffic_track = {"f2fs_iostat", TRACK_GLOBAL, true, NULL};
static const struct track_kind latency_track = {"f2fs_iostat_latency", TRACK_GLOBAL, true, NULL};

enum {
    PHASE,
    DOORBELL = 2,
    TAG,
    OPCODE,
    GROUP
};

/* The phase is 0, or the word "send", as a command starts. */
static bool sends_command(const struct event *event)
{
    const struct bytes word = event_text(event, PHASE);
    return word.size ? text_has(word, "send") : event_number(event, PHASE) == 0;
}

static string_id command_name(const struct event *event)
{
    static const char *const scsi_names[UINT8_MAX + 1] = {
        [0x00] = "TEST UNIT READY",
        [0x03] = "REQUEST SENSE",
        [0x04] = "FORMAT UNIT",
        [0x08] = "READ (6)",
        [0x0a] = "WRITE (6)",
        [0x12] = "INQUIRY",
        [0x1b] = "START STOP UNIT",
        [0x1d] = "SEND DIAGNOSTIC",
        [0x25] = "READ CAPACITY (10)",
        [0x28] = "READ (10)",
        [0x2a] = "WRITE (10)",
        [0x2f] = "VERIFY",
        [0x34] = "PRE-FETCH (10)",
        [0x35] = "SYNCHRONIZE CACHE (10)",
        [0x3b] = "WRITE BUFFER",
        [0x3c] = "READ BUFFER",
        [0x42] = "UNMAP",
        [0x55] = "MODE SELECT (10)",
        [0x5a] = "MODE SENSE (10)",
        [0x88] = "READ (16)",
        [0x8a] = "WRITE (16)",
        [0x90] = "PRE-FETCH (16)",
        [0x91] = "SYNCHRONIZE CACHE (16)",
        [0x9e] = "READ CAPACITY (16)",
        [0xa0] = "REPORT LUNS",
        [0xa2] = "SECURITY PROTOCOL IN",
        [0xb5] = "SECURITY PROTOCOL OUT",
    };
    const char *known = scsi_names[(uint8_t)event_number(event, OPCODE)];
    const char *name = known ? known : "UNDEFINED";
    const uint32_t group = (uint32_t)event_number(event, GROUP);

    return group ? event_intern_printf(event, "%s (GID=0x%x)", name, group)
                 : event_intern(event, bytes_of_text(name));
}

static void follow_command(const struct event *event)
{
    struct import *import = event->import;
    const string_id tag =
        event_intern_printf(event, "io.ufs.command.tag[%03u]", (uint32_t)event_number(event, TAG));
    struct slice_event slice = {.ts = event->ts,
                                .track = tracks_intern(import->tracks, &tag_track, 0, tag, 0)};

    if (slices_find_open(import->slices, &slice) != ROW_NONE)
        slices_end(import->slices, &slice);
    if (!sends_command(event))
        return;
    slice.name = command_name(event);
    slice.args = event_as_args(event);
    slices_begin(import->slices, &slice);
}

static void count_commands(const struct event *event)
{
    const int busy = __builtin_popcount((uint32_t)event_number(event, DOORBELL));
    sample_counter_with(event, MAX_OF(busy, sends_command(event)));
}

/* The kernel's order is off, on, asked off, asked on. */
static void sample_gating(const struct event *event)
{
    static const double levels[] = {0, 3, 1, 2};
    sample_counter_with(event, levels[(uint64_t)event_number(event, COUNTER_VALUE) % COUNT_OF(levels)]);
}

#define COMMAND_FIELDS                                                    \
    {                                                                     \
        "str_t|str", [DOORBELL] = "doorbell", "tag", "opcode", "group_id" \
    }
#define TRAFFIC(field, name) \
    COUNTER_RULE("f2fs_iostat", field, NULL, traffic_track, "f2fs_iostat.[{dev:d}]." name)
#define LATENCY(field, name) \
    COUNTER_RULE("f2fs_iostat_latency", field, NULL, latency_track, "f2fs_iostat_latency.[{dev:d}]." name)
#define LATENCIES(field, name)                                                \
    LATENCY(field "_peak", name "_peak"), LATENCY(field "_avg", name "_avg"), \
        LATENCY(field "_cnt", name "_cnt")

static const struct event_rule rules[] = {
    {"ufshcd_command", follow_command, .fields = COMMAND_FIELDS},
    {"ufshcd_command", count_commands, COMMAND_FIELDS, &count_track, .track_name = "io.ufs.command.count"},
    {"ufshcd_clk_gating",
     sample_gating,
     {"state"},
     &gating_track,
     .track_name = "io.ufs.clkgating (OFF:0/REQ_OFF/REQ_ON/ON:3)"},
    TRAFFIC("app_wio", "write_app_total"),
    TRAFFIC("app_dio", "write_app_direct"),
    TRAFFIC("app_bio", "write_app_buffered"),
    TRAFFIC("app_mio", "write_app_mapped"),
    TRAFFIC("fs_dio", "write_fs_data"),
    TRAFFIC("fs_nio", "write_fs_node"),
    TRAFFIC("fs_mio", "write_fs_meta"),
    TRAFFIC("fs_gc_dio", "write_gc_data"),
    TRAFFIC("fs_gc_nio", "write_gc_node"),
    TRAFFIC("fs_cp_dio", "write_cp_data"),
    TRAFFIC("fs_cp_nio", "write_cp_node"),
    TRAFFIC("fs_cp_mio", "write_cp_meta"),
    TRAFFIC("app_rio", "read_app_total"),
    TRAFFIC("app_drio", "read_app_direct"),
    TRAFFIC("app_brio", "read_app_buffered"),
    TRAFFIC("app_mrio", "read_app_mapped"),
    TRAFFIC("fs_drio", "read_fs_data"),
    TRAFFIC("fs_gdrio", "read_fs_gdata"),
    TRAFFIC("fs_cdrio", "read_fs_cdata"),
    TRAFFIC("fs_nrio", "read_fs_node"),
    TRAFFIC("fs_mrio", "read_fs_meta"),
    TRAFFIC("fs_discard", "other_fs_discard"),
    LATENCIES("d_rd", "read_data"),
    LATENCIES("n_rd", "read_node"),
    LATENCIES("m_rd", "read_meta"),
    LATENCIES("d_wr_s", "write_sync_data"),
    LATENCIES("n_wr_s", "write_sync_node"),
    LATENCIES("m_wr_s", "write_sync_meta"),
    LATENCIES("d_wr_as", "write_async_data"),
    LATENCIES("n_wr_as", "write_async_node"),
    LATENCIES("m_wr_as", "write_async_meta"),
};

const struct event_family flash_events = {.rules = rules, .rule_count = COUNT_OF(rules)};
