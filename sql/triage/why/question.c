#include "sql/triage/why/question.h"

struct question question_about_slice(const struct trace *trace, uint32_t slice)
{
    const uint32_t track = column_get_row(&trace->slice.track_id, slice);
    const int64_t from = column_get(&trace->slice.ts, slice);
    const int64_t end = slice_end(&trace->slice, slice);

    return (struct question){
        .utid = column_get_row(&trace->track.utid, track),
        .slice = slice,
        .from = from,
        .to = end == INT64_MAX ? MAX_OF(from, trace->end_ts) : end,
    };
}

bool answer_find(struct answer *answer, struct analysis *analysis)
{
    const struct question *question = &answer->question;
    struct part_key whole = {.kind = PART_WHOLE, .utid = question->utid};

    if (question->slice != ROW_NONE)
        whole.name = column_get_string(&analysis->trace->slice.name, question->slice);
    parts_add(&answer->parts, whole, (struct stretch){question->from, question->to, question->slice});

    answer->has_states =
        question->utid != ROW_NONE && analysis_thread(analysis, question->utid)->states.count > 0;
    if (!answer->has_states)
        answer_by_children(answer, analysis);
    else if (!answer_by_states(answer, analysis))
        return false;
    parts_arrange(&answer->parts);
    return true;
}

void answer_free(struct answer *answer)
{
    parts_free(&answer->parts);
    vector_free(&answer->steps);
}
