/* The machine that was recorded: its kernel, its make and its CPUs. */
#include "importers/common/process/cpus.h"
#include "importers/machine.pb-c.h"
#include "importers/perfetto/system/system.h"
#include "model/metadata.h"

static const struct stat_info too_many_cpus = {"cpu_info_too_many_cpus", STAT_ERROR, STAT_FOUND_ON_LOADING,
                                               "Descriptions of CPUs past the limit were skipped"};

static void set_text(struct probes *probes, const char *name, const char *value)
{
    if (value)
        metadata_set_text(probes->trace, METADATA_SINGLE, name, bytes_of_text(value));
}

/* The facts from uname come as a set: one that is missing still has its row, with NULL. */
static void set_kernel_fact(struct probes *probes, const char *name, const char *value)
{
    metadata_set_text(probes->trace, METADATA_SINGLE, name, BYTES_LITERAL(""));
    column_set_string(&probes->trace->metadata.str_value, metadata_find(probes->trace, name),
                      probes_intern(probes, value));
}

static void set_integer(struct probes *probes, const char *name, bool present, int64_t value)
{
    if (present)
        metadata_set_integer(probes->trace, METADATA_SINGLE, name, value);
}

/* Recorders before Android 12 do not give the API level, but the fingerprint has the release:
 * BRAND/PRODUCT/DEVICE:RELEASE/ID/INCREMENTAL:TYPE/TAGS. Returns 0 if it is not one of those. */
static int sdk_of_fingerprint(const char *fingerprint)
{
    static const struct {
        const char *prefix;
        int sdk;
    } releases[] = {
        {":5.0", 21}, {":5.1", 22}, {":6.0", 23}, {":7.0", 24}, {":7.1", 25}, {":8.0", 26}, {":8.1", 27},
        {":9/", 28},  {":10/", 29}, {":11/", 30}, {":12/", 31}, {":S", 31},   {":T", 31},
    };
    const char *release = fingerprint ? strchr(fingerprint, ':') : NULL;

    for (size_t i = 0; release && i < COUNT_OF(releases); i++)
        if (bytes_start_with(bytes_of_text(release), bytes_of_text(releases[i].prefix)))
            return releases[i].sdk;
    return 0;
}

/* The fingerprint's INCREMENTAL, which names the build. */
static void set_incremental_build(struct probes *probes, const char *fingerprint)
{
    const char *release = fingerprint ? strchr(fingerprint, ':') : NULL;
    const char *end = release ? strchr(release + 1, ':') : NULL;
    const char *slash = end ? memrchr(release, '/', (size_t)(end - release)) : NULL;

    if (slash)
        metadata_set_text(probes->trace, METADATA_SINGLE, "android_incremental_build",
                          bytes_of(slash + 1, (size_t)(end - slash - 1)));
}

static int64_t nearest_gigabytes(int64_t bytes)
{
    const int64_t half_a_gigabyte = 500000000;
    return (bytes / half_a_gigabyte + 1) / 2;
}

void read_system_info(struct probes *probes, const void *message)
{
    const Sys__SystemInfo *info = message;
    struct system_state *state = probes->state;
    const int64_t sdk = info->has_android_sdk_version ? info->android_sdk_version
                                                      : sdk_of_fingerprint(info->android_build_fingerprint);

    if (info->utsname) {
        set_kernel_fact(probes, "system_name", info->utsname->sysname);
        set_kernel_fact(probes, "system_version", info->utsname->version);
        set_kernel_fact(probes, "system_release", info->utsname->release);
        set_kernel_fact(probes, "system_machine", info->utsname->machine);
    }
    set_text(probes, "machine_name", info->machine_name);
    set_text(probes, "tracing_service_version", info->tracing_service_version);
    set_text(probes, "android_build_fingerprint", info->android_build_fingerprint);
    set_incremental_build(probes, info->android_build_fingerprint);
    set_text(probes, "android_device_manufacturer", info->android_device_manufacturer);
    set_text(probes, "android_soc_model", info->android_soc_model);
    set_text(probes, "android_guest_soc_model", info->android_guest_soc_model);
    set_text(probes, "android_hardware_revision", info->android_hardware_revision);
    set_text(probes, "android_storage_model", info->android_storage_model);
    set_text(probes, "android_ram_model", info->android_ram_model);
    set_text(probes, "android_serial_console", info->android_serial_console);
    set_integer(probes, "android_sdk_version", sdk != 0, sdk);
    set_integer(probes, "timezone_off_mins", info->has_timezone_off_mins, info->timezone_off_mins);
    set_integer(probes, "system_ram_bytes", info->has_system_ram_bytes, info->system_ram_bytes);
    set_integer(probes, "system_ram_gb", info->has_system_ram_bytes,
                nearest_gigabytes(info->system_ram_bytes));
    set_integer(probes, "system_num_cpus", info->has_num_cpus, info->num_cpus);
    if (info->has_page_size)
        state->page_size = info->page_size;
}

struct cpu_speed {
    uint32_t cpu, speed;
};

static int slowest_first(const void *left, const void *right)
{
    const struct cpu_speed *a = left, *b = right;
    return (a->speed > b->speed) - (a->speed < b->speed);
}

static uint32_t top_frequency(const Sys__Cpu *cpu)
{
    uint32_t top = 0;

    for (size_t i = 0; i < cpu->n_frequencies; i++)
        top = MAX_OF(top, cpu->frequencies[i]);
    return top;
}

/* Ranks CPUs by capacity or, failing that, by top frequency. A measure counts only if every CPU has it. */
static void number_clusters(struct probes *probes, Sys__Cpu *const *cpus, uint32_t count)
{
    struct cpu_speed *speeds = arena_allocate(&probes->arena, count * sizeof *speeds);
    bool by_capacity = true, by_frequency = true;
    uint32_t cluster = 0;

    for (uint32_t i = 0; i < count; i++) {
        by_capacity = by_capacity && cpus[i]->has_capacity;
        by_frequency = by_frequency && cpus[i]->n_frequencies;
    }
    if (!by_capacity && !by_frequency)
        return;
    for (uint32_t i = 0; i < count; i++)
        speeds[i] = (struct cpu_speed){i, by_capacity ? cpus[i]->capacity : top_frequency(cpus[i])};
    qsort(speeds, count, sizeof *speeds, slowest_first);
    for (uint32_t i = 0; i < count; i++) {
        cluster += i > 0 && speeds[i].speed != speeds[i - 1].speed;
        column_set(&probes->trace->cpu.cluster_id, speeds[i].cpu, cluster);
    }
}

static arg_set_id store_cpu_args(struct probes *probes, const Sys__Cpu *cpu)
{
    const Sys__ArmIdentifier *arm = cpu->arm_identifier;

    if (arm) {
        probes_add_integer(probes, "arm_cpu_implementer", arm->implementer);
        probes_add_integer(probes, "arm_cpu_architecture", arm->architecture);
        probes_add_integer(probes, "arm_cpu_variant", arm->variant);
        probes_add_integer(probes, "arm_cpu_part", arm->part);
        probes_add_integer(probes, "arm_cpu_revision", arm->revision);
    }
    if (cpu->features)
        probes_add_integer(probes, "cpu_features.raw_bitmap", (int64_t)cpu->features);
    return args_store(probes->trace, &probes->args);
}

static void describe_cpu(struct probes *probes, uint32_t number, const Sys__Cpu *cpu)
{
    struct trace *trace = probes->trace;

    if (cpu->processor && *cpu->processor)
        column_set_string(&trace->cpu.processor, number, probes_intern(probes, cpu->processor));
    if (cpu->arm_identifier || cpu->features)
        column_set(&trace->cpu.arg_set_id, number, store_cpu_args(probes, cpu));
    if (cpu->has_capacity)
        column_set(&trace->cpu.capacity, number, cpu->capacity);
    for (size_t i = 0; i < cpu->n_frequencies; i++) {
        const uint32_t row = row_add(&trace->cpu_freq.rows);

        column_set(&trace->cpu_freq.cpu_id, row, number);
        column_set(&trace->cpu_freq.freq, row, cpu->frequencies[i]);
    }
}

void read_cpu_info(struct probes *probes, const void *message)
{
    const Sys__CpuInfo *info = message;
    uint32_t count = 0;

    for (; count < info->n_cpus && cpus_include(probes->trace, count); count++)
        describe_cpu(probes, count, info->cpus[count]);
    if (count < info->n_cpus)
        stats_add(probes->trace, &too_many_cpus, (int64_t)(info->n_cpus - count));
    if (count)
        number_clusters(probes, info->cpus, count);
}
