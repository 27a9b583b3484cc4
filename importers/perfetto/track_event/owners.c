/* Track descriptors in the second phase: what they tell of threads and processes. */
#include "importers/perfetto/track_event/chrome_names.h"
#include "importers/perfetto/track_event/descriptors.h"

static void describe_thread(struct track_events *module, const Pb__TrackDescriptor *read, uint32_t utid)
{
    struct string_pool *strings = &module->import->trace->strings;
    struct processes *processes = module->import->processes;
    string_id name = descriptor_text(module, read->thread->thread_name);

    if (!name)
        name = string_intern_text(strings, chrome_thread_name(read->thread->chrome_thread_type));
    processes_name_thread(processes, utid, name, THREAD_NAME_TRACK_DESCRIPTOR);
    if (read->chrome_thread)
        processes_name_thread(
            processes, utid,
            string_intern_text(strings, chrome_thread_name(read->chrome_thread->thread_type)),
            THREAD_NAME_THREAD_TYPE);
}

static string_id name_by_type(struct track_events *module, uint32_t upid, int32_t type)
{
    const string_id name = string_intern_text(&module->import->trace->strings, chrome_process_name(type));

    processes_name_process(module->import->processes, upid, name,
                           chrome_process_is_renderer(type) ? PROCESS_NAME_RENDERER_LABEL
                                                            : PROCESS_NAME_CHROME_LABEL);
    return name;
}

static void describe_chrome_process(struct track_events *module, const Pb__ChromeProcessDescriptor *chrome,
                                    uint32_t upid)
{
    struct processes *processes = module->import->processes;

    processes_set_string_arg(processes, upid, "chrome.process_type",
                             name_by_type(module, upid, chrome->process_type));
    if (chrome->has_host_app_package_name)
        processes_set_string_arg(processes, upid, "chrome.host_app_package_name",
                                 descriptor_text(module, chrome->host_app_package_name));
    if (chrome->has_crash_trace_id)
        processes_set_int_arg(processes, upid, "chrome.crash_trace_id", (int64_t)chrome->crash_trace_id);
}

static void describe_process(struct track_events *module, const Pb__TrackDescriptor *read, uint32_t upid)
{
    struct processes *processes = module->import->processes;
    const Pb__ProcessDescriptor *process = read->process;

    processes_name_process(processes, upid, descriptor_text(module, process->process_name),
                           PROCESS_NAME_TRACK_DESCRIPTOR);
    name_by_type(module, upid, process->chrome_process_type);
    if (process->start_timestamp_ns > 0 && time_is_valid(process->start_timestamp_ns))
        processes_set_start(processes, upid, process->start_timestamp_ns);
    for (size_t i = 0; i < process->n_process_labels; i++) {
        module->text.size = 0;
        buffer_printf(&module->text, "chrome.process_label[%zu]", i);
        processes_set_string_arg(processes, upid, buffer_text(&module->text),
                                 descriptor_text(module, process->process_labels[i]));
    }
    if (read->chrome_process)
        describe_chrome_process(module, read->chrome_process, upid);
}

void handle_descriptor(void *context, int64_t ts, const void *record, size_t size)
{
    struct track_events *module = context;
    const struct descriptor_record *head = record;
    const struct bytes encoded = bytes_drop(bytes_of(record, size), sizeof *head);
    struct event_track *track = head->track == ROW_NONE ? NULL : &module->tracks.all.items[head->track];

    if (track)
        event_tracks_place(&module->tracks, track);
    if (!encoded.size)
        return;
    const Pb__TrackDescriptor *read = unpack_descriptor(module, head->field, encoded);

    if (read->thread) {
        describe_thread(module, read,
                        track ? track->owner : event_tracks_thread(&module->tracks, &head->ids));
    } else {
        const uint32_t upid = track ? track->owner : event_tracks_process(&module->tracks, &head->ids);

        chrome_processes_described(&module->chrome_processes, ts, upid);
        describe_process(module, read, upid);
    }
}
