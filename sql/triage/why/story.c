/* Tells an answer as a few sentences: the largest part of the thread's time, then, if that was a wait, the
 * largest part of its waker's, and so on. */
#include "model/format.h"
#include "sql/triage/labels.h"
#include "sql/triage/why/words.h"

enum {
    MOST_THREADS_TOLD = 5,
    SMALLEST_TOLD = 10, /* a part under 1/10 of the whole is left to the tree */
};

struct story {
    struct buffer *out;
    const struct trace *trace;
    const struct parts *parts;
    int64_t whole;
};

/* The largest child that is worth telling, or NULL. */
static const struct part *largest_child(const struct story *story, const struct part *part)
{
    const struct part *child = part_first_child(story->parts, part);

    return child && child->key.kind != PART_OTHERS && child->dur >= story->whole / SMALLEST_TOLD ? child
                                                                                                 : NULL;
}

/* Nothing if the part is as good as all of `whole`. */
static void tell_portion(struct story *story, const struct part *part, const struct part *whole)
{
    if (part->dur < whole->dur - whole->dur / 100)
        buffer_printf(story->out, ", %s of it", format_duration(part->dur).text);
}

static void tell_running(struct story *story, const struct part *running)
{
    const struct part *detail = largest_child(story, running);

    buffer_printf(story->out, "ran for %s", format_duration(running->dur).text);
    if (part_frequency_khz(running) > 0)
        buffer_printf(story->out, " at %.2f GHz", part_frequency_khz(running) / 1e6);
    if (!detail || detail->longest.slice == ROW_NONE)
        return;
    tell_portion(story, detail, running);
    if (detail->key.kind == PART_INTERRUPT) {
        buffer_add_text(story->out, " handling ");
        words_add_interrupt(story->out, story->trace, detail->key.name);
        return;
    }
    buffer_add_text(story->out, " in ");
    words_add_slice(story->out, story->trace, detail);
    if (detail->key.kind == PART_SELF)
        buffer_add_text(story->out, " itself");
}

static void tell_runnable(struct story *story, const struct part *runnable)
{
    /* Who held the CPU is the cause, so it is measured against the wait and not against the whole. */
    const struct part *holder =
        largest_child(&(struct story){.parts = story->parts, .whole = runnable->dur}, runnable);

    buffer_printf(story->out, "waited %s for a CPU", format_duration(runnable->dur).text);
    if (!holder || holder->key.kind == PART_CPU_UNKNOWN)
        return;
    tell_portion(story, holder, runnable);
    if (holder->key.kind == PART_CPU_IDLE) {
        buffer_add_text(story->out, " while that CPU was still idle");
        return;
    }
    buffer_add_text(story->out, " while ");
    label_thread(story->out, story->trace, holder->key.utid);
    buffer_add_text(story->out, " held it");
}

/* Returns the part that holds the waker's states, or NULL if the chain ends here. */
static const struct part *tell_waker(struct story *story, const struct part *wait)
{
    const struct part *waker = largest_child(story, wait);

    if (!waker)
        return NULL;
    tell_portion(story, waker, wait);
    if (waker->key.kind == PART_WOKEN_BY_THREAD) {
        buffer_add_text(story->out, " until ");
        label_thread(story->out, story->trace, waker->key.utid);
        buffer_add_text(story->out, wait->key.kind == PART_UNSTARTED ? " created it" : " woke it");
        buffer_add_text(story->out, waker->key.is_uncertain ? " (uncertain)" : "");
        return waker;
    }
    if (waker->key.kind == PART_WOKEN_BY_INTERRUPT) {
        buffer_add_text(story->out, " until ");
        words_add_interrupt(story->out, story->trace, waker->key.name);
        buffer_add_text(story->out, " woke it");
    } else if (waker->key.kind == PART_NEVER_WOKEN) {
        buffer_printf(story->out, " with no wake-up before the %s ended", words_extent(story->trace));
    } else {
        buffer_add_text(story->out, " with no wake-up recorded");
    }
    return NULL;
}

static const struct part *tell_state(struct story *story, const struct part *state)
{
    const struct formatted dur = format_duration(state->dur);

    switch (state->key.kind) {
    case PART_RUNNING:
        tell_running(story, state);
        return NULL;
    case PART_RUNNABLE:
        tell_runnable(story, state);
        return NULL;
    case PART_WAITING:
        buffer_add_text(story->out, "was ");
        words_add_wait(story->out, story->trace, state);
        buffer_printf(story->out, " for %s", dur.text);
        words_add_circumstances(story->out, story->trace, state);
        return tell_waker(story, state);
    case PART_UNSTARTED:
        buffer_printf(story->out, "did not exist for %s", dur.text);
        return tell_waker(story, state);
    case PART_EXITED:
        buffer_printf(story->out, "had already exited for %s", dur.text);
        return NULL;
    default:
        buffer_printf(story->out, "spent %s in a state that the trace does not record", dur.text);
        return NULL;
    }
}

static void tell_chain(struct story *story, const struct part *state)
{
    for (int told = 0; state && told < MOST_THREADS_TOLD; told++) {
        buffer_add_text(story->out, told == 0 ? "" : told == 1 ? " Meanwhile " : " In turn, ");
        label_thread(story->out, story->trace, state->key.utid);
        buffer_add_byte(story->out, ' ');

        const struct part *waker = tell_state(story, state);
        buffer_add_byte(story->out, '.');
        state = waker ? largest_child(story, waker) : NULL;
    }
}

static void tell_by_states(struct story *story, const struct part *root)
{
    const struct part *largest = largest_child(story, root);

    if (!largest) {
        buffer_add_text(story->out, "No one cause stands out: the time is spread over many small parts.");
        return;
    }
    tell_chain(story, largest);

    const struct part *second = part_next_sibling(story->parts, largest);
    if (second && second->key.kind != PART_OTHERS && second->dur >= story->whole / 4) {
        buffer_add_text(story->out, " Apart from that, ");
        tell_chain(story, second);
    }
}

/* Follows the largest child while it holds most of its parent. */
static void tell_by_children(struct story *story, const struct part *root)
{
    const struct part *deepest = largest_child(story, root);

    if (!deepest) {
        buffer_add_text(story->out, "The time is spread over many small slices.");
        return;
    }
    if (deepest->key.kind == PART_SELF && deepest->dur == root->dur) {
        buffer_add_text(story->out, "It has no child slices.");
        return;
    }
    if (deepest->key.kind != PART_SLICE) {
        buffer_printf(story->out, "%s of it is outside any %sslice.",
                      deepest->dur == root->dur ? "All" : format_duration(deepest->dur).text,
                      deepest->key.kind == PART_SELF ? "child " : "");
        return;
    }
    for (const struct part *child = largest_child(story, deepest);
         child && child->key.kind == PART_SLICE && child->dur > story->whole / 2;
         child = largest_child(story, child))
        deepest = child;
    buffer_printf(story->out, "%s of it is in ", format_duration(deepest->dur).text);
    words_add_slice(story->out, story->trace, deepest);
    if (deepest->count > 1)
        buffer_printf(story->out, " (%s times)", format_count(deepest->count).text);
    buffer_add_text(story->out, ".");
}

static void tell_cpu_time(struct story *story, uint32_t slice)
{
    const int64_t cpu_time =
        slice == ROW_NONE ? CELL_NULL : column_get(&story->trace->slice.thread_dur, slice);

    if (cpu_time >= 0)
        buffer_printf(story->out, " The thread used %s of CPU time%s.", format_duration(cpu_time).text,
                      cpu_time < story->whole / 2 ? ", so it mostly waited" : "");
}

void words_tell_story(struct buffer *out, const struct trace *trace, const struct answer *answer)
{
    const struct part *root = &answer->parts.all.items[PART_ROOT];
    struct story story = {.out = out, .trace = trace, .parts = &answer->parts, .whole = root->dur};

    if (root->dur == 0) {
        buffer_add_text(out, "It is an instant, so there is no time to account for.");
    } else if (answer->has_states) {
        tell_by_states(&story, root);
    } else {
        tell_by_children(&story, root);
        tell_cpu_time(&story, answer->question.slice);
    }
}

static bool has_doubt(const struct parts *parts, const struct part *part)
{
    for (const struct part *child = part_first_child(parts, part); child;
         child = part_next_sibling(parts, child)) {
        if (child->key.is_uncertain || has_doubt(parts, child))
            return true;
    }
    return false;
}

void words_add_caveat(struct buffer *out, const struct trace *trace, const struct answer *answer)
{
    const struct part *root = &answer->parts.all.items[PART_ROOT];

    if (root->dur > 0 && !answer->has_states) {
        if (trace->thread_state.rows > 0 && answer->question.utid == ROW_NONE)
            buffer_add_text(out, "The slice belongs to no thread");
        else
            buffer_printf(out, "The %s has no scheduling data%s", words_extent(trace),
                          trace->thread_state.rows > 0 ? " for this thread" : "");
        buffer_add_text(out, ", so this shows only slices, not what was waited for.");
    } else if (has_doubt(&answer->parts, root)) {
        buffer_add_text(
            out, "Where a waker is uncertain, the trace does not say whether the wake-up came from that "
                 "thread or from an interrupt on its CPU.");
    }
}
