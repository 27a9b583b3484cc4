/* The state of an Android device: its packages, screen, properties and GPU memory. */
#include "importers/android_device.pb-c.h"
#include "importers/perfetto/android/android.h"
#include "model/metadata.h"

static const struct stat_info packages_unreadable = {"packages_list_has_read_errors", STAT_ERROR,
                                                     STAT_FROM_RECORDER,
                                                     "The recorder could not read the device's package list"};
static const struct stat_info packages_malformed = {
    "packages_list_has_parse_errors", STAT_ERROR, STAT_FROM_RECORDER,
    "The recorder could not understand all of the device's package list"};

static const struct track_kind property_track = {"sysprop_counter", TRACK_GLOBAL, true, NULL};

static void add_package(struct probes *probes, const Android__Package *package)
{
    struct android_state *state = probes->state;
    struct package_list_table *table = &probes->trace->package_list;
    const string_id name = probes_intern(probes, package->name);
    uint64_t *listed = map_slot(&state->packages, MAP_KEY(name, 0));

    if (*listed)
        return;
    *listed = true;
    const uint32_t row = row_add(&table->rows);
    column_set_string(&table->package_name, row, name);
    column_set(&table->uid, row, package->uid);
    column_set(&table->debuggable, row, package->debuggable);
    column_set(&table->profileable_from_shell, row, package->profileable_from_shell);
    column_set(&table->version_code, row, package->version_code);
}

void read_package_list(struct probes *probes, const void *message)
{
    const Android__PackageList *list = message;

    if (list->read_error)
        stats_add(probes->trace, &packages_unreadable, 1);
    if (list->parse_error)
        stats_add(probes->trace, &packages_malformed, 1);
    for (size_t i = 0; i < list->n_packages; i++)
        add_package(probes, list->packages[i]);
}

void read_display_state(struct probes *probes, const void *message)
{
    const Android__DisplayState *display = message;
    probes_count(probes, &screen_state_track, 0, probes_intern(probes, "ScreenState"),
                 display->display_state);
}

static void count_property(struct probes *probes, const char *key, double value)
{
    static const struct {
        const char *key;
        const struct track_kind *kind;
        const char *name;
    } counters[] = {
        {"screen_state", &screen_state_track, "ScreenState"},
        {"battery_status", &property_track, "BatteryStatus"},
        {"plug_type", &property_track, "PlugType"},
    };
    const bool of_battery = bytes_start_with(bytes_of_text(key), BYTES_LITERAL("battery_stats."));

    for (size_t i = 0; i < COUNT_OF(counters); i++) {
        if (strcmp(key, counters[i].key) == 0) {
            probes_count(probes, counters[i].kind, 0, probes_intern(probes, counters[i].name), value);
            return;
        }
    }
    probes_count(probes, of_battery ? &battery_stats_track : &property_track, 0, probes_intern(probes, key),
                 value);
}

static void mark_device_state(struct probes *probes, const char *state)
{
    const struct slice_event instant = {
        .ts = probes->ts,
        .track = tracks_intern(probes->import->tracks, &device_state_track, 0,
                               probes_intern(probes, "DeviceStateChanged"), 0),
        .name = probes_intern(probes, state),
    };
    slices_complete(probes->import->slices, &instant, 0);
}

/* Android gives the starting values of some counters as properties, and their changes as markers. Other
 * properties are facts about the device. */
static void read_property(struct probes *probes, const Android__SystemProperty *property)
{
    static const char prefix[] = "debug.tracing.";
    const bool is_for_tracing = strncmp(property->name, prefix, strlen(prefix)) == 0;
    const char *key = property->name + (is_for_tracing ? strlen(prefix) : 0);
    char *end;
    const long long number = strtoll(property->value, &end, 10);
    const bool is_setting = bytes_start_with(bytes_of_text(key), BYTES_LITERAL("profile_"));

    if (is_for_tracing && strcmp(key, "device_state") == 0) {
        mark_device_state(probes, property->value);
    } else if (is_for_tracing && !is_setting && end != property->value && !*end) {
        count_property(probes, key, (double)number);
    } else {
        probes->text.size = 0;
        buffer_printf(&probes->text, "android_property.%s", property->name);
        metadata_set_text(probes->trace, METADATA_SINGLE, buffer_text(&probes->text),
                          bytes_of_text(property->value));
    }
}

void read_system_properties(struct probes *probes, const void *message)
{
    const Android__SystemProperties *properties = message;

    for (size_t i = 0; i < properties->n_values; i++)
        read_property(probes, properties->values[i]);
}

void read_gpu_memory(struct probes *probes, const void *message)
{
    const Android__GpuMemoryTotal *total = message;
    const struct track_kind *kind = total->pid ? &process_gpu_memory_track : &gpu_memory_track;
    const uint32_t owner = total->pid ? processes_process(probes->import->processes, total->pid) : 0;
    const uint32_t track = tracks_intern(probes->import->tracks, kind, owner,
                                         probes_intern(probes, "GPU Memory"), total->gpu_id);

    counters_add(probes->trace, track, probes->ts, (double)total->size);
}
