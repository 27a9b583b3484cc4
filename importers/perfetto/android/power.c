/* Battery readings and the energy meters of power rails. */
#include <math.h>

#include "importers/android_power.pb-c.h"
#include "importers/perfetto/android/android.h"

static const struct stat_info unknown_rail = {
    "power_rail_unknown_index", STAT_ERROR, STAT_FOUND_ON_LOADING,
    "Energy readings of power rails that the trace does not describe were skipped"};

static const struct track_kind rail_track = {"power_rails", TRACK_GLOBAL, true, NULL};

static void count_battery(struct probes *probes, const Android__Battery *battery, const char *key,
                          double value)
{
    const string_id name =
        probes_format(probes, "batt.%s%s%s", battery->name, *battery->name ? "." : "", key);
    probes_count(probes, &battery_track, 0, name, value);
}

void read_battery(struct probes *probes, const void *message)
{
    const Android__Battery *battery = message;
    const double microvolts = (double)battery->voltage_uv;

    if (battery->has_charge_counter_uah)
        count_battery(probes, battery, "charge_uah", (double)battery->charge_counter_uah);
    else if (battery->has_energy_counter_uwh && microvolts > 0)
        count_battery(probes, battery, "charge_uah",
                      trunc((double)battery->energy_counter_uwh * 1e6 / microvolts));
    if (battery->has_capacity_percent)
        count_battery(probes, battery, "capacity_pct", battery->capacity_percent);
    if (battery->has_current_ua)
        count_battery(probes, battery, "current_ua", (double)battery->current_ua);
    if (battery->has_current_avg_ua)
        count_battery(probes, battery, "current.avg_ua", (double)battery->current_avg_ua);
    if (battery->has_voltage_uv)
        count_battery(probes, battery, "voltage_uv", microvolts);
    if (battery->has_current_ua && battery->has_voltage_uv)
        count_battery(probes, battery, "power_mw",
                      trunc(fabs((double)battery->current_ua * microvolts) / 1e9));
}

/* Queries written for Perfetto know the rails of Pixel phones by what they feed. */
static string_id name_of_rail(struct probes *probes, const char *rail)
{
    static const char *const purposes[][2] = {
        {"M_VDD_CPUCL0", "cpu.little"},
        {"M_VDD_CPUCL0_M", "cpu.little.mem"},
        {"M_VDD_CPUCL1", "cpu.mid"},
        {"M_VDD_CPUCL1_M", "cpu.mid.mem"},
        {"M_VDD_CPUCL2", "cpu.big"},
        {"S_VDD_G3D", "gpu"},
        {"S_VDD_G3D_L2", "gpu.l2"},
        {"M_VDD_TPU", "tpu"},
        {"S_VDD_AOC", "aoc.logic"},
        {"S_VDD_AOC_RET", "aoc.memory"},
        {"M_VDD_INT", "system.fabric"},
        {"M_VDD_MIF", "memory.interface"},
        {"S_VDDQ_MEM", "ddr.a"},
        {"S_VDD2L", "ddr.b"},
        {"S_VDD2L_MEM", "ddr.b"},
        {"S_VDD2H_MEM", "ddr.c"},
        {"S_PLL_MIPI_UFS", "ufs"},
        {"VSYS_PWR_DISP", "display"},
        {"VSYS_PWR_DISPLAY", "display"},
        {"VSYS_PWR_MODEM", "modem"},
        {"VSYS_PWR_MMWAVE", "mmwave"},
        {"VSYS_PWR_RFFE", "radio.frontend"},
        {"VSYS_PWR_WLAN_BT", "wifi.bt"},
        {"S_GNSS_CORE", "gps"},
        {"VSYS_PWR_CAMERA", "camera"},
        {"S_VDD_CAM", "multimedia"},
        {"S_UDFPS", "udfps"},
        {"M_DISP", "ldo.main.a.display"},
        {"M_LLDO1", "ldo.main.a"},
        {"M_LLDO2", "ldo.main.b"},
        {"S_LLDO1", "ldo.sub"},
    };

    for (size_t i = 0; i < COUNT_OF(purposes); i++)
        if (bytes_end_with(bytes_of_text(rail), bytes_of_text(purposes[i][0])))
            return probes_format(probes, "power.rails.%s", purposes[i][1]);
    return probes_format(probes, "power.%s_uws", rail);
}

static void describe_rail(struct probes *probes, uint64_t session, const Android__Rail *rail)
{
    struct android_state *state = probes->state;
    const int64_t variant = (int64_t)(session ^ probes_intern(probes, rail->rail_name));
    const uint32_t track =
        tracks_intern(probes->import->tracks, &rail_track, 0, name_of_rail(probes, rail->rail_name), variant);

    probes_add_text(probes, "raw_name", rail->rail_name);
    probes_add_text(probes, "subsystem_name", rail->subsys_name);
    column_set(&probes->trace->track.source_arg_set_id, track, args_store(probes->trace, &probes->args));
    *map_slot(&state->rail_tracks, MAP_KEY(session, rail->index)) = track;
}

static void count_energy(struct probes *probes, const void *message)
{
    const Android__PowerRails *rails = message;
    const Android__RailEnergy *reading = rails->energy_data[0];
    const struct android_state *state = probes->state;
    const uint64_t *track = map_find(&state->rail_tracks, MAP_KEY(rails->session_uuid, reading->index));

    if (track)
        counters_add(probes->trace, (uint32_t)*track, probes->ts, (double)reading->energy);
    else
        stats_add(probes->trace, &unknown_rail, 1);
}

/* Each reading has a time of its own, so it goes to the sorter as a packet by itself. */
static void push_reading(struct probes *probes, uint64_t session, Android__RailEnergy *reading)
{
    static const struct probe_kind one_reading = {0, &android__power_rails__descriptor, PROBE_IN_TIME,
                                                  count_energy};
    Android__PowerRails alone = ANDROID__POWER_RAILS__INIT;
    int64_t ts = probes->ts;

    if (reading->has_timestamp_ms &&
        !perfetto_to_trace_time(probes->reader, CLOCK_ID_BOOTTIME,
                                time_multiply((int64_t)reading->timestamp_ms, NS_PER_MS), &ts))
        return;
    alone.has_session_uuid = true;
    alone.session_uuid = session;
    alone.n_energy_data = 1;
    alone.energy_data = &reading;
    uint8_t *encoded = arena_allocate(&probes->arena, android__power_rails__get_packed_size(&alone));
    probes_push(probes, &one_reading, ts, bytes_of(encoded, android__power_rails__pack(&alone, encoded)));
}

void read_power_rails(struct probes *probes, const void *message)
{
    const Android__PowerRails *rails = message;

    for (size_t i = 0; i < rails->n_rail_descriptor; i++)
        describe_rail(probes, rails->session_uuid, rails->rail_descriptor[i]);
    for (size_t i = 0; i < rails->n_energy_data; i++)
        push_reading(probes, rails->session_uuid, rails->energy_data[i]);
}
