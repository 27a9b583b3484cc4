/* Machine-wide counters, polled from /proc and /sys. */
#include <inttypes.h>

#include "importers/common/process/cpus.h"
#include "importers/perfetto/system/system.h"

enum {
    KB = 1024,
    MS_PER_S = 1000,
    SECTORS_PER_MB = 2048,
    USUAL_PAGE_SIZE = 4096,
    BUDDY_ORDERS = 32, /* the kernel has about a dozen */
};

static const struct stat_info unknown_key = {"sys_stats_unknown_keys", STAT_INFO, STAT_FOUND_ON_LOADING,
                                             "System counters of a kind that has no known name were skipped"};
static const struct stat_info bad_cpu = {"invalid_cpu_times", STAT_ERROR, STAT_FOUND_ON_LOADING,
                                         "CPU counters without a usable CPU number were skipped"};

static const struct track_kind meminfo_track = {"meminfo", TRACK_GLOBAL, true, "bytes"};
static const struct track_kind vmstat_track = {"vmstat", TRACK_GLOBAL, true, NULL};
static const struct track_kind pressure_track = {"psi", TRACK_GLOBAL, true, "ns"};
static const struct track_kind cpu_times_track = {"cpustat", TRACK_OF_CPU, true, "ns"};
static const struct track_kind idle_state_track = {"cpu_idle_state", TRACK_OF_CPU, true, "us"};
static const struct track_kind irq_track = {"num_irq", TRACK_GLOBAL, true, NULL};
static const struct track_kind softirq_track = {"num_softirq", TRACK_GLOBAL, true, NULL};
static const struct track_kind irq_total_track = {"num_irq_total", TRACK_GLOBAL, true, NULL};
static const struct track_kind softirq_total_track = {"num_softirq_total", TRACK_GLOBAL, true, NULL};
static const struct track_kind forks_track = {"num_forks", TRACK_GLOBAL, true, NULL};
static const struct track_kind buddy_track = {"buddyinfo", TRACK_GLOBAL, true, NULL};
static const struct track_kind slab_track = {"slabinfo", TRACK_GLOBAL, true, "bytes"};
static const struct track_kind thermal_track = {"thermal_temperature_sys", TRACK_GLOBAL, true, "C"};
static const struct track_kind gpu_mhz_track = {"gpu_frequency", TRACK_GLOBAL, true, "MHz"};
static const struct track_kind disk_amount_track = {"diskstat", TRACK_GLOBAL, true, "MB"};
static const struct track_kind disk_rate_track = {"diskstat", TRACK_GLOBAL, true, "MB/s"};
static const struct track_kind disk_count_track = {"diskstat", TRACK_GLOBAL, true, "count"};
static const struct track_kind disk_time_track = {"diskstat", TRACK_GLOBAL, true, "ms"};

static const char *pressure_name(uint32_t key)
{
    static const char *const names[] = {
        NULL, "psi.cpu.some", "psi.cpu.full", "psi.io.some", "psi.io.full", "psi.mem.some", "psi.mem.full",
    };
    return key < COUNT_OF(names) ? names[key] : NULL;
}

static void count_by_key(struct probes *probes, const struct track_kind *kind,
                         const char *name_of(uint32_t key), Sys__KeyedValue *const *values, size_t count,
                         double scale)
{
    for (size_t i = 0; i < count; i++) {
        const char *name = name_of(values[i]->key);

        if (name)
            probes_count(probes, kind, 0, probes_intern(probes, name), (double)values[i]->value * scale);
        else
            stats_note(probes->trace, &unknown_key, STAT_NO_INDEX, "the first is %s key %u", kind->type,
                       values[i]->key);
    }
}

static void count_interrupts(struct probes *probes, const struct track_kind *kind,
                             Sys__KeyedValue *const *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        probes_count(probes, kind, 0, probes_format(probes, "%s (id: %u)", kind->type, values[i]->key),
                     (double)values[i]->value);
}

static void count_total(struct probes *probes, const struct track_kind *kind, bool present, uint64_t total)
{
    if (present)
        probes_count(probes, kind, 0, probes_intern(probes, kind->type), (double)total);
}

static bool accept_cpu(struct probes *probes, bool present, uint64_t cpu)
{
    const bool usable = present && cpus_include(probes->trace, cpu);

    if (!usable)
        stats_add(probes->trace, &bad_cpu, 1);
    return usable;
}

static void read_cpu_times(struct probes *probes, const Sys__CpuTimes *cpu)
{
    const struct {
        const char *name;
        uint64_t ns;
    } times[] = {
        {"cpu.times.user_ns", cpu->user_ns},
        {"cpu.times.user_nice_ns", cpu->user_nice_ns},
        {"cpu.times.system_mode_ns", cpu->system_mode_ns},
        {"cpu.times.idle_ns", cpu->idle_ns},
        {"cpu.times.io_wait_ns", cpu->io_wait_ns},
        {"cpu.times.irq_ns", cpu->irq_ns},
        {"cpu.times.softirq_ns", cpu->softirq_ns},
        {"cpu.times.steal_ns", cpu->steal_ns},
    };

    if (!accept_cpu(probes, cpu->has_cpu_id, cpu->cpu_id))
        return;
    for (size_t i = 0; i < COUNT_OF(times); i++)
        probes_count(probes, &cpu_times_track, cpu->cpu_id, probes_intern(probes, times[i].name),
                     (double)times[i].ns);
}

static void read_idle_times(struct probes *probes, const Sys__CpuIdleTimes *cpu)
{
    if (!accept_cpu(probes, true, cpu->cpu_id))
        return;
    for (size_t i = 0; i < cpu->n_states; i++) {
        const string_id name = probes_format(probes, "cpuidle%u.%s", cpu->cpu_id, cpu->states[i]->name);
        probes_count(probes, &idle_state_track, cpu->cpu_id, name, (double)cpu->states[i]->value);
    }
}

static void read_cpus(struct probes *probes, const Sys__SysStats *stats)
{
    for (size_t i = 0; i < stats->n_cpu_stat; i++)
        read_cpu_times(probes, stats->cpu_stat[i]);
    for (size_t i = 0; i < stats->n_cpuidle_state; i++)
        read_idle_times(probes, stats->cpuidle_state[i]);
    for (uint32_t cpu = 0; cpu < stats->n_cpufreq_khz && accept_cpu(probes, true, cpu); cpu++)
        probes_count(probes, &cpu_frequency_track, cpu, probes_intern(probes, "cpufreq"),
                     stats->cpufreq_khz[cpu]);
    count_interrupts(probes, &irq_track, stats->num_irq, stats->n_num_irq);
    count_interrupts(probes, &softirq_track, stats->num_softirq, stats->n_num_softirq);
    count_total(probes, &irq_total_track, stats->has_num_irq_total, stats->num_irq_total);
    count_total(probes, &softirq_total_track, stats->has_num_softirq_total, stats->num_softirq_total);
    count_total(probes, &forks_track, stats->has_num_forks, stats->num_forks);
}

static void read_memory(struct probes *probes, const Sys__SysStats *stats)
{
    const struct system_state *state = probes->state;
    const uint64_t page_size = state->page_size ? state->page_size : USUAL_PAGE_SIZE;

    count_by_key(probes, &meminfo_track, meminfo_name, stats->meminfo, stats->n_meminfo, KB);
    count_by_key(probes, &vmstat_track, vmstat_name, stats->vmstat, stats->n_vmstat, 1);
    for (size_t i = 0; i < stats->n_buddy_info; i++) {
        const Sys__BuddyInfo *zone = stats->buddy_info[i];

        for (size_t order = 0; order < MIN_OF(zone->n_order_pages, (size_t)BUDDY_ORDERS); order++) {
            const string_id name = probes_format(probes, "mem.buddyinfo[%s][%s][%" PRIu64 " kB]", zone->node,
                                                 zone->zone, (page_size << order) / KB);
            probes_count(probes, &buddy_track, 0, name, zone->order_pages[order]);
        }
    }
    for (size_t i = 0; i < stats->n_slab_info; i++) {
        const Sys__SlabInfo *slab = stats->slab_info[i];
        probes_count(probes, &slab_track, 0, probes_format(probes, "mem.slab.%s", slab->name),
                     (double)slab->pages_per_slab * slab->num_slabs * (double)page_size);
    }
}

static double growth(uint64_t now, uint64_t before)
{
    return (double)(int64_t)(now - before);
}

static void count_transfer(struct probes *probes, const char *disk, const char *verb, double sectors,
                           double ms)
{
    const double amount = sectors / SECTORS_PER_MB;

    probes_count(probes, &disk_amount_track, 0, probes_format(probes, "diskstat.[%s].%s_amount", disk, verb),
                 amount);
    probes_count(probes, &disk_rate_track, 0,
                 probes_format(probes, "diskstat.[%s].%s_throughput", disk, verb),
                 ms == 0 ? 0 : amount * MS_PER_S / ms);
}

/* The kernel gives totals since boot; the tracks show each poll's share. */
static void read_disk(struct probes *probes, const Sys__DiskStat *now)
{
    struct system_state *state = probes->state;
    const char *disk = now->device_name;
    uint64_t *place = map_slot(&state->disk_places, MAP_KEY(probes_intern(probes, disk), 0));

    if (!*place) {
        vector_push(&state->disks, *now);
        *place = state->disks.count;
        return;
    }
    Sys__DiskStat *before = &state->disks.items[*place - 1];
    count_transfer(probes, disk, "read", growth(now->read_sectors, before->read_sectors),
                   growth(now->read_time_ms, before->read_time_ms));
    count_transfer(probes, disk, "write", growth(now->write_sectors, before->write_sectors),
                   growth(now->write_time_ms, before->write_time_ms));
    count_transfer(probes, disk, "discard", growth(now->discard_sectors, before->discard_sectors),
                   growth(now->discard_time_ms, before->discard_time_ms));
    probes_count(probes, &disk_count_track, 0, probes_format(probes, "diskstat.[%s].flush_amount", disk),
                 growth(now->flush_count, before->flush_count));
    probes_count(probes, &disk_time_track, 0, probes_format(probes, "diskstat.[%s].flush_time", disk),
                 growth(now->flush_time_ms, before->flush_time_ms));
    *before = *now;
}

static void read_devices(struct probes *probes, const Sys__SysStats *stats)
{
    for (size_t i = 0; i < stats->n_disk_stat; i++)
        read_disk(probes, stats->disk_stat[i]);
    for (size_t i = 0; i < stats->n_devfreq; i++)
        probes_count(probes, &clock_frequency_track, 0,
                     probes_format(probes, "%s Frequency", stats->devfreq[i]->name),
                     (double)stats->devfreq[i]->value);
    for (size_t i = 0; i < stats->n_thermal_zone; i++)
        probes_count(probes, &thermal_track, 0, probes_intern(probes, stats->thermal_zone[i]->type),
                     (double)stats->thermal_zone[i]->temp);
    for (size_t i = 0; i < stats->n_gpufreq_mhz; i++)
        probes_count(probes, &gpu_mhz_track, 0, probes_intern(probes, "gpufreq"),
                     (double)stats->gpufreq_mhz[i]);
}

void read_sys_stats(struct probes *probes, const void *message)
{
    const Sys__SysStats *stats = message;

    read_memory(probes, stats);
    read_cpus(probes, stats);
    read_devices(probes, stats);
    count_by_key(probes, &pressure_track, pressure_name, stats->psi, stats->n_psi, 1);
}
