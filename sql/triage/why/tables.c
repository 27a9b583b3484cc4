/* Answers as table functions. */
#include "sql/triage/functions.h"
#include "sql/triage/why/words.h"

struct listing {
    struct table_call *call;
    const struct answer *answer;
    struct buffer text;
    int64_t next_id;
};

/* Empties the text. */
static struct sql_value take_text(struct table_call *call, struct buffer *text)
{
    const struct sql_value value = text->size ? call_copy_text(call, buffer_bytes(text)) : sql_null();

    text->size = 0;
    return value;
}

static struct sql_value text_value(const struct trace *trace, string_id id)
{
    return sql_text(string_get(&trace->strings, id));
}

static struct sql_value unless_zero(int64_t number)
{
    return number ? sql_integer(number) : sql_null();
}

/* The columns that say what a part was, taking from `detail` what it adds to a line. */
static void add_facts(struct listing *listing, const struct part *part, const struct part *detail)
{
    const struct trace *trace = listing->call->trace;
    const bool has_waker = detail->key.kind == PART_WOKEN_BY_THREAD;
    const bool is_wait = part->key.kind == PART_WAITING;
    const uint32_t slice = part->key.kind == PART_RUNNING ? detail->longest.slice : part->longest.slice;

    CALL_ADD_ROW(
        listing->call, sql_row(part->key.utid),
        slice == ROW_NONE ? sql_null() : text_value(trace, column_get_string(&trace->slice.name, slice)),
        text_value(trace, part->key.state), text_value(trace, part->key.function),
        sql_row(has_waker ? detail->key.utid : ROW_NONE), sql_integer(detail->key.is_uncertain),
        sql_row(detail->key.kind == PART_CPU_HELD ? detail->key.utid : ROW_NONE),
        unless_zero((int64_t)CLAMPED(part_frequency_khz(part), 0, (double)INT32_MAX)),
        is_wait ? unless_zero(part->disk_requests) : sql_null(), unless_zero(part->disk_bytes),
        sql_integer(part->longest.from), sql_integer(part->longest.to - part->longest.from), sql_row(slice));
}

static void list_part(struct listing *listing, const struct part *part, struct sql_value parent_id, int depth)
{
    struct table_call *call = listing->call;
    const struct parts *parts = &listing->answer->parts;
    const struct part *only = part_only_detail(parts, part);
    const struct part *detail = only ? only : part;
    const struct sql_value id = sql_integer(listing->next_id++);

    CALL_ADD_ROW(call, id, parent_id, sql_integer(depth),
                 sql_text(bytes_of_text(part_kind_name(call->trace, part))), sql_integer(part->dur),
                 sql_integer(part->count));
    words_describe(&listing->text, call->trace, listing->answer, part);
    call_add(call, take_text(call, &listing->text));
    if (depth == 0)
        words_tell_story(&listing->text, call->trace, listing->answer);
    call_add(call, take_text(call, &listing->text));
    if (depth == 0)
        words_add_caveat(&listing->text, call->trace, listing->answer);
    call_add(call, take_text(call, &listing->text));
    add_facts(listing, part, detail);
    for (const struct part *child = part_first_child(parts, detail); child;
         child = part_next_sibling(parts, child))
        list_part(listing, child, id, depth + 1);
}

static void list_answer(struct table_call *call, struct question question)
{
    struct answer answer = {.question = question};
    struct listing listing = {.call = call, .answer = &answer};

    if (answer_find(&answer, analysis_of_call(call)))
        list_part(&listing, &answer.parts.all.items[PART_ROOT], sql_null(), 0);
    buffer_free(&listing.text);
    answer_free(&answer);
}

static const struct sql_column part_columns[] = {
    {"id", SQL_INTEGER, "The part's number. The whole is 0, and each part comes before its children"},
    {"parent_id", SQL_INTEGER, "The part that it is a part of. A part's children add up to it"},
    {"depth", SQL_INTEGER, "How many parts lie above it"},
    {"kind", SQL_TEXT, "Such as running, runnable, asleep, blocked, unknown, slice, interrupt or cpu_held"},
    {"dur", SQL_INTEGER, "Its time"},
    {"count", SQL_INTEGER, "How many stretches of time it gathers"},
    {"description", SQL_TEXT, "The part in words"},
    {"story", SQL_TEXT, "On the whole: a few sentences that follow the largest parts to the cause"},
    {"caveat", SQL_TEXT, "On the whole: what limits the answer, if anything does"},
    {"utid", SQL_INTEGER, "The thread that it is about"},
    {"slice_name", SQL_TEXT, "The innermost slice, or the interrupt"},
    {"state", SQL_TEXT, "The state of a wait"},
    {"blocked_function", SQL_TEXT, "The kernel function of a wait"},
    {"waker_utid", SQL_INTEGER, "The thread that ended the wait; the children are its states"},
    {"is_uncertain", SQL_INTEGER, "1 if that thread may only have been interrupted"},
    {"holder_utid", SQL_INTEGER, "The thread that held the CPU"},
    {"frequency_khz", SQL_INTEGER, "The CPU's mean frequency while running"},
    {"disk_requests", SQL_INTEGER,
     "Requests of any thread that were in flight during an uninterruptible wait"},
    {"disk_bytes", SQL_INTEGER, "Their size"},
    {"longest_ts", SQL_INTEGER, "The start of its longest stretch"},
    {"longest_dur", SQL_INTEGER, "The length of that stretch"},
    {"longest_slice_id", SQL_INTEGER, "The slice of that stretch"},
    {0},
};

static bool run_why_slice(struct table_call *call, struct error *err)
{
    const uint32_t slice = row_of_value(call->arguments[0], call->trace->slice.rows);

    (void)err;
    if (slice != ROW_NONE)
        list_answer(call,
                    question_about_frame(analysis_of_call(call), question_about_slice(call->trace, slice)));
    return true;
}

const struct table_function why_slice_function = {
    .name = "why_slice",
    .description = "Accounts for all of a slice's time, as a tree of parts",
    .arguments = SQL_COLUMNS({"of_slice_id", SQL_INTEGER, "The slice"}),
    .columns = part_columns,
    .run = run_why_slice,
};

static const struct sql_column thread_arguments[] = {
    {"of_utid", SQL_INTEGER, "The thread"},
    {"range_start", SQL_INTEGER, "From this time; by default, the thread's or the trace's start"},
    {"range_end", SQL_INTEGER, "Until this time; by default, the thread's or the trace's end"},
    {0},
};

/* False if there is no such thread. */
static bool read_question(const struct table_call *call, struct question *question)
{
    const struct trace *trace = call->trace;
    const uint32_t utid = row_of_value(call->arguments[0], trace->thread.rows);

    if (utid == ROW_NONE)
        return false;

    const int64_t start = column_get(&trace->thread.start_ts, utid);
    const int64_t end = column_get(&trace->thread.end_ts, utid);
    const int64_t from = time_of_value(call->arguments[1], CLAMPED(start, trace->start_ts, trace->end_ts));
    const int64_t to =
        time_of_value(call->arguments[2], end == CELL_NULL ? trace->end_ts : MIN_OF(end, trace->end_ts));

    *question = (struct question){.utid = utid, .slice = ROW_NONE, .from = from, .to = MAX_OF(from, to)};
    return true;
}

static bool run_why_thread(struct table_call *call, struct error *err)
{
    struct question question;

    (void)err;
    if (read_question(call, &question))
        list_answer(call, question);
    return true;
}

const struct table_function why_thread_function = {
    .name = "why_thread",
    .description = "Accounts for all of a thread's time in a range, as a tree of parts",
    .arguments = thread_arguments,
    .optional_arguments = 2,
    .columns = part_columns,
    .run = run_why_thread,
};

static bool run_critical_path(struct table_call *call, struct error *err)
{
    struct answer answer = {.wants_steps = true};

    (void)err;
    if (read_question(call, &answer.question) && answer_find(&answer, analysis_of_call(call))) {
        for (size_t i = 0; i < answer.steps.count; i++) {
            const struct step *step = &answer.steps.items[i];

            CALL_ADD_ROW(call, sql_integer(step->from), sql_integer(step->to - step->from),
                         sql_row(step->utid), sql_row(step->state), sql_row(step->slice),
                         sql_integer(step->hops), sql_integer(step->is_uncertain));
        }
    }
    answer_free(&answer);
    return true;
}

const struct table_function critical_path_function = {
    .name = "critical_path",
    .description = "In time order, the state that a thread was in or was waiting on, by way of its wake-ups",
    .arguments = thread_arguments,
    .optional_arguments = 2,
    .columns =
        SQL_COLUMNS({"ts", SQL_INTEGER, "The start of a step, which is the end of the one before"},
                    {"dur", SQL_INTEGER, "Its length"}, {"utid", SQL_INTEGER, "The thread on the path"},
                    {"thread_state_id", SQL_INTEGER, "Its state; NULL if unknown"},
                    {"slice_id", SQL_INTEGER, "Its innermost slice in the middle of the step"},
                    {"hops", SQL_INTEGER, "How many wake-ups lie between it and the thread in question"},
                    {"is_uncertain", SQL_INTEGER, "1 if one of them may have come from an interrupt"}),
    .typical_rows = 1000,
    .run = run_critical_path,
};
