/* With no thread states, all that can be told is which slices the time was spent in. */
#include "sql/triage/why/question.h"

/* Deeper slices count as their ancestor's own time. */
enum {
    MOST_LEVELS = 24
};

struct descent {
    struct answer *answer;
    const struct slice_table *slices;
    struct series series;
    uint32_t place; /* of the next slice to look at */
};

static void add_children(struct descent *descent, uint32_t part, struct stretch whole, int level);

static void add_gap(struct descent *descent, uint32_t part, struct stretch gap)
{
    const struct part_key key = {.parent = part,
                                 .kind = gap.slice == ROW_NONE ? PART_UNKNOWN : PART_SELF,
                                 .utid = descent->answer->question.utid};

    if (gap.to > gap.from)
        parts_add(&descent->answer->parts, key, gap);
}

static void add_child(struct descent *descent, uint32_t parent, struct stretch child, int level)
{
    const struct part_key key = {.parent = parent,
                                 .kind = PART_SLICE,
                                 .utid = descent->answer->question.utid,
                                 .name = column_get_string(&descent->slices->name, child.slice)};
    const uint32_t part = parts_add(&descent->answer->parts, key, child);

    if (level < MOST_LEVELS)
        add_children(descent, part, child, level + 1);
}

static void add_children(struct descent *descent, uint32_t part, struct stretch whole, int level)
{
    const struct slice_table *slices = descent->slices;
    int64_t done = whole.from;

    while (descent->place < descent->series.count) {
        const uint32_t slice = series_row(&descent->series, descent->place);
        const int64_t ts = column_get(&slices->ts, slice);

        if (ts >= whole.to)
            break;
        descent->place++;

        const struct stretch child = {MAX_OF(ts, done), MIN_OF(slice_end(slices, slice), whole.to), slice};
        if (column_get_row(&slices->parent_id, slice) != whole.slice || child.to <= child.from)
            continue;
        add_gap(descent, part, (struct stretch){done, child.from, whole.slice});
        add_child(descent, part, child, level);
        done = child.to;
    }
    add_gap(descent, part, (struct stretch){done, whole.to, whole.slice});
}

/* The start of the outermost slice that is open at `ts`, or `ts`. */
static int64_t start_of_stack(struct descent *descent, int64_t ts)
{
    for (uint32_t slice = series_slice_at(&descent->series, descent->slices, ts).row; slice != ROW_NONE;
         slice = column_get_row(&descent->slices->parent_id, slice))
        ts = MIN_OF(ts, column_get(&descent->slices->ts, slice));
    return ts;
}

void answer_by_children(struct answer *answer, struct analysis *analysis)
{
    const struct question *question = &answer->question;
    struct descent descent = {.answer = answer, .slices = &analysis->trace->slice};
    int64_t first = question->from;

    if (question->slice != ROW_NONE) {
        descent.series =
            analysis_slices(analysis, column_get_row(&descent.slices->track_id, question->slice));
    } else {
        descent.series = analysis_thread(analysis, question->utid)->stacks.tracks[0];
        first = start_of_stack(&descent, first);
    }
    descent.place = series_seek(&descent.series, first - 1);
    add_children(&descent, PART_ROOT, (struct stretch){question->from, question->to, question->slice}, 1);
}
