/* An Android frame lies on its process's track. The work is done by the main thread and then by the
 * RenderThread, so the frame is explained by whichever of them was occupied for longer. */
#include "sql/triage/why/question.h"

static bool has_text(const struct trace *trace, const struct column *column, uint32_t row, const char *text)
{
    return bytes_equal(string_get(&trace->strings, column_get_string(column, row)), bytes_of_text(text));
}

/* Sleep outside any slice is a wait for work. */
static bool is_occupied(struct analysis *analysis, const struct part *part)
{
    if (part->key.kind == PART_WAITING)
        return part->longest.slice != ROW_NONE ||
               analysis_state_class(analysis, part->key.state) == STATE_BLOCKED;
    return part->key.kind == PART_RUNNING || part->key.kind == PART_RUNNABLE ||
           part->key.kind == PART_SLICE || part->key.kind == PART_OTHERS;
}

static int64_t occupied_time(struct analysis *analysis, struct question question)
{
    struct answer answer = {.question = question};
    int64_t time = 0;

    if (answer_find(&answer, analysis)) {
        for (const struct part *part = part_first_child(&answer.parts, &answer.parts.all.items[PART_ROOT]);
             part; part = part_next_sibling(&answer.parts, part))
            time += is_occupied(analysis, part) ? part->dur : 0;
    }
    answer_free(&answer);
    return time;
}

struct question question_about_frame(struct analysis *analysis, struct question about_slice)
{
    const struct trace *trace = analysis->trace;
    const uint32_t track = column_get_row(&trace->slice.track_id, about_slice.slice);
    const uint32_t upid = column_get_row(&trace->track.upid, track);
    struct question best = about_slice;
    int64_t longest = 0;

    if (upid >= trace->process.rows ||
        !has_text(trace, &trace->track.type, track, "android_actual_frame_timeline"))
        return about_slice;
    for (uint32_t utid = 0; utid < trace->thread.rows; utid++) {
        if (column_get_row(&trace->thread.upid, utid) != upid ||
            (utid != analysis->main_threads[upid] &&
             !has_text(trace, &trace->thread.name, utid, "RenderThread")))
            continue;

        const struct question question = {utid, ROW_NONE, about_slice.from, about_slice.to,
                                          .is_about_frame = true};
        const int64_t time = occupied_time(analysis, question);
        if (time > longest) {
            longest = time;
            best = question;
        }
    }
    return best;
}
