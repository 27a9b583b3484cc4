/* Frame timelines: for each frame, one slice for when it was due and one for what happened. A flow links an
 * app's frame to the display frame that showed it. */
#include <inttypes.h>

#include "importers/android_frames.pb-c.h"
#include "importers/perfetto/android/android.h"
#include "importers/perfetto/android/jank.h"

static const struct stat_info frame_incomplete = {"frame_timeline_event_parser_errors", STAT_INFO,
                                                  STAT_FOUND_ON_LOADING,
                                                  "Frame events without their ids were skipped"};
static const struct stat_info end_unpaired = {"frame_timeline_unpaired_end_event", STAT_INFO,
                                              STAT_FOUND_ON_LOADING,
                                              "Frames ended whose start is not in the trace"};

static const struct track_kind expected_track = {"android_expected_frame_timeline", TRACK_OF_PROCESS, false,
                                                 NULL};
static const struct track_kind actual_track = {"android_actual_frame_timeline", TRACK_OF_PROCESS, false,
                                               NULL};

/* Begins the slice, with the args added so far. */
static uint32_t begin_frame(struct probes *probes, const struct track_kind *kind, int32_t pid, int64_t cookie,
                            int64_t token)
{
    struct import *import = probes->import;
    struct android_state *state = probes->state;
    const string_id title =
        probes_intern(probes, kind == &expected_track ? "Expected Timeline" : "Actual Timeline");
    const uint32_t group =
        tracks_intern(import->tracks, kind, processes_process(import->processes, pid), title, 0);
    const struct slice_event begin = {
        .ts = probes->ts,
        .track = lanes_begin(import->lanes, group, cookie, LANE_NESTS),
        .name = probes_format(probes, "%" PRId64, token),
        .args = args_store(probes->trace, &probes->args),
    };

    *map_slot(&state->open_frames, MAP_KEY(cookie, 0)) = group;
    return slices_begin(import->slices, &begin);
}

static void end_frame(struct probes *probes, int64_t cookie)
{
    struct android_state *state = probes->state;
    const uint64_t *group = map_find(&state->open_frames, MAP_KEY(cookie, 0));

    if (!group) {
        stats_add(probes->trace, &end_unpaired, 1);
        return;
    }
    if (*group != ROW_NONE) {
        const uint32_t track = lanes_end(probes->import->lanes, (uint32_t)*group, cookie);
        slices_end(probes->import->slices, &(struct slice_event){.ts = probes->ts, .track = track});
    }
    map_remove(&state->open_frames, MAP_KEY(cookie, 0));
}

/* What both kinds of actual frame report. */
struct verdict {
    uint32_t present_type, jank_type, prediction_type, severity;
    uint32_t experimental_present_type, experimental_jank_type;
    bool on_time, on_gpu;
    float delay_ms, score;
};

#define VERDICT_OF(frame)                                                                                 \
    ((struct verdict){(frame)->present_type, (frame)->jank_type, (frame)->prediction_type,                \
                      (frame)->jank_severity_type, (frame)->present_type_experimental,                    \
                      (frame)->jank_type_experimental, (frame)->on_time_finish, (frame)->gpu_composition, \
                      (frame)->present_delay_millis, (frame)->jank_severity_score})

static void add_verdict(struct probes *probes, enum frame_kind kind, struct verdict verdict)
{
    probes_add_text(probes, "Present type", present_type_name(verdict.present_type));
    probes_add_real(probes, "Present Delay (ms)", verdict.delay_ms);
    probes_add_integer(probes, "On time finish", verdict.on_time);
    probes_add_integer(probes, "GPU composition", verdict.on_gpu);
    probes_add_text(probes, "Prediction type", prediction_type_name(verdict.prediction_type));
    probes_add_text(probes, "Jank type", jank_type_name(verdict.jank_type, &probes->text));
    probes_add_text(probes, "Jank tag", jank_tag_name(kind, verdict.jank_type, verdict.present_type));
    probes_add_text(probes, "Jank severity type", jank_severity_name(verdict.severity, verdict.jank_type));
    probes_add_real(probes, "Jank Severity Score", verdict.score);
    probes_add_text(probes, "Present type (experimental)",
                    present_type_name(verdict.experimental_present_type));
    probes_add_text(probes, "Jank type (experimental)",
                    jank_type_name(verdict.experimental_jank_type, &probes->text));
    probes_add_text(probes, "Jank tag (experimental)",
                    jank_tag_name(kind, verdict.experimental_jank_type, verdict.experimental_present_type));
}

static void wait_for_display(struct android_state *state, int64_t display_token, uint32_t slice)
{
    uint64_t *first = map_slot(&state->first_waiting, MAP_KEY(display_token, 0));

    vector_push(&state->waiting, (struct waiting_frame){slice, (uint32_t)*first});
    *first = state->waiting.count;
}

static void link_waiting_frames(struct probes *probes, int64_t display_token, uint32_t display_slice)
{
    struct android_state *state = probes->state;
    const uint64_t *first = map_find(&state->first_waiting, MAP_KEY(display_token, 0));

    if (!first)
        return;
    for (uint64_t place = *first; place; place = state->waiting.items[place - 1].next)
        flows_link(probes->import->flows, state->waiting.items[place - 1].slice, display_slice);
    map_remove(&state->first_waiting, MAP_KEY(display_token, 0));
}

static void begin_expected_display_frame(struct probes *probes, const Android__DisplayFrame *frame)
{
    probes_add_integer(probes, "Display frame token", frame->token);
    begin_frame(probes, &expected_track, frame->pid, frame->cookie, frame->token);
}

static void begin_actual_display_frame(struct probes *probes, const Android__DisplayFrame *frame)
{
    probes_add_integer(probes, "Display frame token", frame->token);
    add_verdict(probes, FRAME_OF_DISPLAY, VERDICT_OF(frame));
    if (frame->has_latched_unsignaled_count)
        probes_add_integer(probes, "Latched unsignaled count", frame->latched_unsignaled_count);
    if (frame->has_addressable_unsignaled_latch_count)
        probes_add_integer(probes, "Addressable unsignaled latch count",
                           frame->addressable_unsignaled_latch_count);
    const uint32_t slice = begin_frame(probes, &actual_track, frame->pid, frame->cookie, frame->token);
    if (slice != ROW_NONE)
        link_waiting_frames(probes, frame->token, slice);
}

static void add_surface_ids(struct probes *probes, const Android__SurfaceFrame *frame)
{
    probes_add_integer(probes, "Surface frame token", frame->token);
    probes_add_integer(probes, "Display frame token", frame->display_frame_token);
    probes_add_text(probes, "Layer name", frame->layer_name);
}

/* Each layer of an app reports the same deadline, which is shown once. */
static void begin_expected_surface_frame(struct probes *probes, const Android__SurfaceFrame *frame)
{
    struct android_state *state = probes->state;
    const uint32_t upid = processes_process(probes->import->processes, frame->pid);
    uint64_t *shown = map_slot(&state->expected_frames, MAP_KEY(upid, frame->token));

    if (*shown) {
        *map_slot(&state->open_frames, MAP_KEY(frame->cookie, 0)) = ROW_NONE;
        return;
    }
    *shown = true;
    add_surface_ids(probes, frame);
    begin_frame(probes, &expected_track, frame->pid, frame->cookie, frame->token);
}

static void begin_actual_surface_frame(struct probes *probes, const Android__SurfaceFrame *frame)
{
    add_surface_ids(probes, frame);
    add_verdict(probes, FRAME_OF_APP, VERDICT_OF(frame));
    probes_add_text(probes, "Is Buffer?",
                    !frame->has_is_buffer ? "Unspecified"
                    : frame->is_buffer    ? "Yes"
                                          : "No");
    probes_add_real(probes, "Vsync Resynced Jitter (ms)", frame->vsync_resynced_jitter_millis);
    if (frame->has_animation_time_millis)
        probes_add_real(probes, "Animation Time (ms)", frame->animation_time_millis);
    if (frame->has_latched_fence_state)
        probes_add_text(probes, "Latched fence state", fence_state_name(frame->latched_fence_state));
    const uint32_t slice = begin_frame(probes, &actual_track, frame->pid, frame->cookie, frame->token);
    if (slice != ROW_NONE)
        wait_for_display(probes->state, frame->display_frame_token, slice);
}

static bool is_whole_display_frame(const Android__DisplayFrame *frame)
{
    return frame && frame->has_cookie && frame->has_token && frame->has_pid;
}

static bool is_whole_surface_frame(const Android__SurfaceFrame *frame)
{
    return frame && frame->has_cookie && frame->has_token && frame->has_display_frame_token && frame->has_pid;
}

void read_frame_event(struct probes *probes, const void *message)
{
    const Android__FrameTimelineEvent *event = message;

    if (is_whole_display_frame(event->expected_display_frame_start))
        begin_expected_display_frame(probes, event->expected_display_frame_start);
    else if (is_whole_display_frame(event->actual_display_frame_start))
        begin_actual_display_frame(probes, event->actual_display_frame_start);
    else if (is_whole_surface_frame(event->expected_surface_frame_start))
        begin_expected_surface_frame(probes, event->expected_surface_frame_start);
    else if (is_whole_surface_frame(event->actual_surface_frame_start))
        begin_actual_surface_frame(probes, event->actual_surface_frame_start);
    else if (event->frame_end && event->frame_end->has_cookie)
        end_frame(probes, event->frame_end->cookie);
    else
        stats_add(probes->trace, &frame_incomplete, 1);
}
