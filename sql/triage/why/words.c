#include "sql/triage/why/words.h"

#include "model/format.h"
#include "sql/triage/labels.h"

const char *part_kind_name(const struct trace *trace, const struct part *part)
{
    static const char *const names[] = {
        [PART_WHOLE] = "whole",
        [PART_RUNNING] = "running",
        [PART_RUNNABLE] = "runnable",
        [PART_WAITING] = "asleep",
        [PART_UNSTARTED] = "unstarted",
        [PART_EXITED] = "exited",
        [PART_UNKNOWN] = "unknown",
        [PART_SLICE] = "slice",
        [PART_SELF] = "self",
        [PART_INTERRUPT] = "interrupt",
        [PART_CPU_HELD] = "cpu_held",
        [PART_CPU_IDLE] = "cpu_idle",
        [PART_CPU_UNKNOWN] = "cpu_unknown",
        [PART_WOKEN_BY_THREAD] = "woken_by_thread",
        [PART_WOKEN_BY_INTERRUPT] = "woken_by_interrupt",
        [PART_WAKER_UNKNOWN] = "waker_unknown",
        [PART_NEVER_WOKEN] = "never_woken",
        [PART_OTHERS] = "others",
    };
    const enum state_class class = state_class_of(string_get(&trace->strings, part->key.state));

    return class == STATE_BLOCKED ? "blocked" : class == STATE_STOPPED ? "stopped" : names[part->key.kind];
}

double part_frequency_khz(const struct part *running)
{
    return running->clocked_dur > running->dur / 2 ? running->cycles / (double)running->clocked_dur : 0;
}

const char *words_extent(const struct trace *trace)
{
    return trace->is_window ? "window" : "trace";
}

void words_add_slice(struct buffer *out, const struct trace *trace, const struct part *part)
{
    label_quoted(out,
                 string_get(&trace->strings, column_get_string(&trace->slice.name, part->longest.slice)));
    if (part->key.outer_name != STRING_NONE) {
        buffer_add_text(out, " within ");
        label_quoted(out, string_get(&trace->strings, part->key.outer_name));
    }
}

void words_add_interrupt(struct buffer *out, const struct trace *trace, string_id slice_name)
{
    const struct bytes prefix = BYTES_LITERAL("IRQ (");
    const struct bytes name = string_get(&trace->strings, slice_name);

    if (name.size == 0) {
        buffer_add_text(out, "an interrupt");
    } else if (bytes_start_with(name, prefix) && bytes_end_with(name, BYTES_LITERAL(")"))) {
        buffer_add_text(out, "interrupt ");
        buffer_add(out, bytes_drop(bytes_take(name, name.size - 1), prefix.size));
    } else {
        buffer_add_text(out, "softirq ");
        buffer_add(out, name);
    }
}

void words_add_wait(struct buffer *out, const struct trace *trace, const struct part *wait)
{
    const struct bytes state = string_get(&trace->strings, wait->key.state);
    const enum state_class class = state_class_of(state);

    if (class == STATE_BLOCKED)
        buffer_printf(out, "blocked (state %.*s)", BYTES_PRINTF(state));
    else
        buffer_add_text(out, class == STATE_STOPPED ? "stopped" : "asleep");
}

void words_add_circumstances(struct buffer *out, const struct trace *trace, const struct part *wait)
{
    if (wait->longest.slice != ROW_NONE) {
        buffer_add_text(out, " in ");
        words_add_slice(out, trace, wait);
    }
    if (wait->key.function != STRING_NONE)
        buffer_printf(out, " at %.*s", BYTES_PRINTF(string_get(&trace->strings, wait->key.function)));
    if (wait->disk_requests == 0)
        return;
    buffer_printf(out, " with %s disk request%s", format_count(wait->disk_requests).text,
                  wait->disk_requests == 1 ? "" : "s");
    if (wait->disk_bytes)
        buffer_printf(out, " (%s)", format_size(wait->disk_bytes).text);
    buffer_add_text(out, " in flight");
}

static void describe_whole(struct buffer *out, const struct trace *trace, const struct question *question,
                           const struct part *whole)
{
    const struct formatted dur = format_duration(whole->dur);
    const struct formatted start = format_time(question->from - trace->start_ts, MAX_OF(whole->dur / 10, 1));
    const char *const origin = trace->is_window ? " into the window" : "";

    if (question->is_about_frame) {
        buffer_printf(out, "The frame took %s from %s%s, seen on ", dur.text, start.text, origin);
        label_thread(out, trace, question->utid);
        return;
    }
    if (question->slice == ROW_NONE) {
        label_thread(out, trace, question->utid);
        buffer_printf(out, " for %s from %s%s", dur.text, start.text, origin);
        return;
    }
    words_add_slice(out, trace, whole);
    if (slice_end(&trace->slice, question->slice) == INT64_MAX)
        buffer_printf(out, " had not ended after %s", dur.text);
    else
        buffer_printf(out, " took %s", dur.text);
    if (question->utid != ROW_NONE) {
        buffer_add_text(out, " on ");
        label_thread(out, trace, question->utid);
    }
    buffer_printf(out, ", from %s%s", start.text, origin);
}

static void describe_state(struct buffer *out, const struct trace *trace, const struct answer *answer,
                           const struct part *part)
{
    if (part->key.parent != PART_ROOT) {
        label_thread(out, trace, part->key.utid);
        buffer_add_byte(out, ' ');
    }
    if (part->key.kind == PART_RUNNING) {
        buffer_add_text(out, "running");
        if (part_frequency_khz(part) > 0)
            buffer_printf(out, " at %.2f GHz", part_frequency_khz(part) / 1e6);
    } else if (part->key.kind == PART_WAITING) {
        words_add_wait(out, trace, part);
        words_add_circumstances(out, trace, part);
    } else if (part->key.kind == PART_UNKNOWN) {
        if (answer->has_states)
            buffer_printf(out, "unknown: the %s does not say", words_extent(trace));
        else
            buffer_add_text(out, "unknown: in no slice");
    } else {
        buffer_add_text(out, part->key.kind == PART_RUNNABLE    ? "waiting for a CPU"
                             : part->key.kind == PART_UNSTARTED ? "not started yet"
                                                                : "already exited");
    }
}

static void describe_code(struct buffer *out, const struct trace *trace, const struct part *part)
{
    if (part->longest.slice == ROW_NONE) {
        buffer_add_text(out, "outside any slice");
        return;
    }
    buffer_add_text(out, "in ");
    words_add_slice(out, trace, part);
    if (part->key.kind == PART_SELF)
        buffer_add_text(out, " itself");
}

static void describe_waker(struct buffer *out, const struct trace *trace, const struct answer *answer,
                           const struct part *part)
{
    const bool is_new = answer->parts.all.items[part->key.parent].key.kind == PART_UNSTARTED;

    if (part->key.kind == PART_NEVER_WOKEN) {
        buffer_printf(out, "not woken before the %s ended", words_extent(trace));
    } else if (part->key.kind == PART_WAKER_UNKNOWN) {
        buffer_add_text(out, is_new ? "creator not recorded" : "wake-up not recorded");
    } else if (part->key.kind == PART_WOKEN_BY_INTERRUPT) {
        buffer_add_text(out, "woken by ");
        words_add_interrupt(out, trace, part->key.name);
    } else {
        buffer_add_text(out, is_new ? "created by " : "woken by ");
        label_thread(out, trace, part->key.utid);
        if (part->key.is_uncertain)
            buffer_add_text(out, " (uncertain)");
    }
}

static void describe_alone(struct buffer *out, const struct trace *trace, const struct answer *answer,
                           const struct part *part)
{
    switch ((enum part_kind)part->key.kind) {
    case PART_WHOLE:
        describe_whole(out, trace, &answer->question, part);
        break;
    case PART_RUNNING:
    case PART_RUNNABLE:
    case PART_WAITING:
    case PART_UNSTARTED:
    case PART_EXITED:
    case PART_UNKNOWN:
        describe_state(out, trace, answer, part);
        break;
    case PART_SLICE:
    case PART_SELF:
        describe_code(out, trace, part);
        break;
    case PART_INTERRUPT:
        buffer_add_text(out, "handling ");
        words_add_interrupt(out, trace, part->key.name);
        break;
    case PART_CPU_HELD:
        buffer_add_text(out, "CPU held by ");
        label_thread(out, trace, part->key.utid);
        break;
    case PART_CPU_IDLE:
        buffer_add_text(out, "CPU still idle");
        break;
    case PART_CPU_UNKNOWN:
        buffer_add_text(out, "holder of the CPU not recorded");
        break;
    case PART_WOKEN_BY_THREAD:
    case PART_WOKEN_BY_INTERRUPT:
    case PART_WAKER_UNKNOWN:
    case PART_NEVER_WOKEN:
        describe_waker(out, trace, answer, part);
        break;
    case PART_OTHERS:
        buffer_printf(out, "%s smaller parts", format_count(part->count).text);
        break;
    }
}

/* Running time is cut up by slices and interrupts, so the number of its stretches would tell nothing. */
static bool part_is_counted(const struct answer *answer, const struct part *part)
{
    const enum part_kind kind = part->key.kind;

    return kind == PART_RUNNABLE || kind == PART_WAITING || kind == PART_WOKEN_BY_THREAD ||
           kind == PART_WOKEN_BY_INTERRUPT || (kind == PART_SLICE && !answer->has_states);
}

void words_describe(struct buffer *out, const struct trace *trace, const struct answer *answer,
                    const struct part *part)
{
    const struct part *detail = part_only_detail(&answer->parts, part);

    describe_alone(out, trace, answer, part);
    if (detail && (detail->key.kind != PART_SELF || detail->longest.slice != ROW_NONE)) {
        buffer_add_text(out, detail->key.kind == PART_SLICE || detail->key.kind == PART_SELF ? " " : ", ");
        describe_alone(out, trace, answer, detail);
    }
    if (part_is_counted(answer, part) && part->count > 1)
        buffer_printf(out, " (%s times)", format_count(part->count).text);
}
