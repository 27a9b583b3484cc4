/* System calls, as slices on their threads. */
#include "importers/common/kernel/actions.h"
#include "importers/common/kernel/families.h"
#include "importers/common/kernel/syscall_names.h"
#include "importers/common/tracefs/scan.h"

static const struct stat_info write_cut_short = {
    "truncated_sys_write_duration", STAT_INFO, STAT_FOUND_ON_LOADING,
    "Calls of write() that carried a trace marker were ended at the marker, so that slices nest"};

enum {
    /* Other numbers, such as -1 for a call that was cancelled or has replaced its registers, make no slice.
     */
    SYSCALL_NUMBERS = 1024
};

struct syscalls {
    string_id names[SYSCALL_NUMBERS];
    string_id write, sigreturn;
    bool has_numbered_events;
    VECTOR(bool) is_writing; /* by utid */
};

static void open_syscalls(void *state, struct import *import)
{
    struct syscalls *syscalls = state;

    syscalls->write = string_intern_text(&import->trace->strings, "sys_write");
    syscalls->sigreturn = string_intern_text(&import->trace->strings, "sys_rt_sigreturn");
}

static void close_syscalls(void *state)
{
    vector_free(&((struct syscalls *)state)->is_writing);
}

static string_id name_of_number(const struct event *event)
{
    struct syscalls *syscalls = event->bound->state;
    const uint32_t number = (uint32_t)event_number(event, 0);

    syscalls->has_numbered_events = true;
    if (number >= SYSCALL_NUMBERS)
        return STRING_NONE;
    if (!syscalls->names[number]) {
        const struct bytes name = syscall_name(machine_fact(event->import->trace, "system_machine"), number);

        syscalls->names[number] = name.size ? event_intern_printf(event, "sys_%.*s", BYTES_PRINTF(name))
                                            : event_intern_printf(event, "sys_%u", number);
    }
    return syscalls->names[number];
}

/* Each call also has events of its own, such as sys_enter_read, which serve if the others are missing. */
static string_id name_of_event(const struct event *event)
{
    const struct syscalls *syscalls = event->bound->state;
    struct bytes name = string_get(&event->import->trace->strings, event->bound->event_name);

    if (!syscalls->has_numbered_events &&
        (scan_literal(&name, "sys_enter_") || scan_literal(&name, "sys_exit_")))
        return event_intern_printf(event, "sys_%.*s", BYTES_PRINTF(name));
    return STRING_NONE;
}

static struct slice_event call_slice(const struct event *event)
{
    return (struct slice_event){.ts = event->ts,
                                .track = event_track(event),
                                .name = event->bound->rule->fields[0] ? name_of_number(event)
                                                                      : name_of_event(event)};
}

static void enter_call(const struct event *event)
{
    struct syscalls *syscalls = event->bound->state;
    struct slice_event slice = call_slice(event);

    if (slice.name == STRING_NONE)
        return;
    slice.args = event_as_args(event);
    *vector_slot(&syscalls->is_writing, event->utid) = slice.name == syscalls->write;
    /* rt_sigreturn never returns. */
    slices_complete(event->import->slices, &slice, slice.name == syscalls->sigreturn ? 0 : DURATION_UNKNOWN);
}

static void leave_call(const struct event *event)
{
    struct syscalls *syscalls = event->bound->state;
    struct slice_event slice = call_slice(event);
    bool *is_writing = vector_slot(&syscalls->is_writing, event->utid);

    if (slice.name == STRING_NONE || (slice.name == syscalls->write && !*is_writing))
        return;
    *is_writing = false;
    slice.args = event_as_args(event);
    slices_end(event->import->slices, &slice);
}

/* A marker's slice begins inside one write() and ends inside another, which cannot nest. */
static void end_write_at_marker(const struct event *event)
{
    struct syscalls *syscalls = event->bound->state;

    if (event->utid >= syscalls->is_writing.count || !syscalls->is_writing.items[event->utid])
        return;
    const struct slice_event slice = {.ts = event->ts, .track = event_track(event), .name = syscalls->write};

    syscalls->is_writing.items[event->utid] = false;
    stats_add(event->import->trace, &write_cut_short, 1);
    slices_end(event->import->slices, &slice);
}

static const struct event_rule rules[] = {
    {"sys_enter", enter_call, .fields = {"id"}},
    {"sys_exit", leave_call, .fields = {"id"}},
    {"sys_enter_*", .apply = enter_call},
    {"sys_exit_*", .apply = leave_call},
    {"print tracing_mark_write 0", .apply = end_write_at_marker},
};

const struct event_family syscall_events = {.rules = rules,
                                            .rule_count = COUNT_OF(rules),
                                            .state_size = sizeof(struct syscalls),
                                            .open = open_syscalls,
                                            .close = close_syscalls};
