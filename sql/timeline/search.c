/* Finds slices by name, id or arg value. The last search is kept, for stepping through and for drawing. */
#include <errno.h>

#include "sql/functions/arg_names.h"
#include "sql/timeline/functions.h"
#include "sql/timeline/summaries.h"

enum {
    ROWS_BETWEEN_CHECKS = 4096,
    REMEMBERED_SETS = 4096
};

enum verdict {
    NOT_JUDGED,
    NO_MATCH,
    PART_MATCH,
    EXACT_MATCH
};

struct searcher {
    const struct table_call *call;
    const char *text;
    bool is_number;
    int64_t number;
    uint8_t *verdicts; /* by string id */
    bool *is_found;    /* by slice */
    struct matches matches;
    struct arg_list args;
    /* Equal sets of args often share an id. */
    struct {
        arg_set_id id;
        enum verdict verdict;
    } sets[REMEMBERED_SETS];
};

static enum verdict judge_text(const struct searcher *searcher, struct bytes text)
{
    const size_t size = strlen(searcher->text);

    for (size_t start = 0; start + size <= text.size; start++) {
        if ((text.data[start] | ' ') == ((uint8_t)searcher->text[0] | ' ') &&
            sqlite3_strnicmp((const char *)text.data + start, searcher->text, (int)size) == 0)
            return size == text.size ? EXACT_MATCH : PART_MATCH;
    }
    return NO_MATCH;
}

static enum verdict judge_name(struct searcher *searcher, uint32_t slice)
{
    const struct trace *trace = searcher->call->trace;
    const string_id name = column_get_string(&trace->slice.name, slice);

    if (searcher->is_number && searcher->number == slice)
        return EXACT_MATCH;
    if (searcher->verdicts[name] == NOT_JUDGED)
        searcher->verdicts[name] = (uint8_t)judge_text(searcher, string_get(&trace->strings, name));
    return searcher->verdicts[name];
}

static bool arg_matches(const struct searcher *searcher, const struct arg *arg)
{
    if (arg->kind == ARG_STRING || arg->kind == ARG_JSON)
        return judge_text(searcher, arg->text) != NO_MATCH;
    if (arg->kind == ARG_REAL) {
        char *end = NULL;

        return strtod(searcher->text, &end) == arg->real && end != searcher->text && *end == '\0';
    }
    return arg->kind != ARG_NULL && arg->kind != ARG_BOOL && searcher->is_number &&
           arg->integer == searcher->number;
}

static enum verdict judge_args(struct searcher *searcher, uint32_t slice)
{
    const struct trace *trace = searcher->call->trace;
    const arg_set_id id = column_get(&trace->slice.arg_set_id, slice);
    const size_t slot = (uint64_t)id % REMEMBERED_SETS;

    if (id == ARG_SET_NONE)
        return NO_MATCH;
    if (searcher->sets[slot].id != id || searcher->sets[slot].verdict == NOT_JUDGED) {
        searcher->sets[slot].id = id;
        searcher->sets[slot].verdict = NO_MATCH;
        args_read(trace, id, &searcher->args);
        arg_list_add_names(trace, &searcher->args);
        for (size_t i = 0; i < searcher->args.args.count; i++) {
            if (arg_matches(searcher, &searcher->args.args.items[i]))
                searcher->sets[slot].verdict = PART_MATCH;
        }
    }
    return searcher->sets[slot].verdict;
}

static void scan(struct searcher *searcher, enum verdict (*judge)(struct searcher *, uint32_t))
{
    struct matches *matches = &searcher->matches;

    for (uint32_t slice = 0; slice < searcher->call->trace->slice.rows; slice++) {
        if (slice % ROWS_BETWEEN_CHECKS == 0 && call_is_cancelled(searcher->call))
            return;

        const enum verdict verdict = searcher->is_found[slice] ? NO_MATCH : judge(searcher, slice);

        if (verdict == EXACT_MATCH && matches->first_exact == SIZE_MAX)
            matches->first_exact = matches->slices.count;
        if (verdict != NO_MATCH) {
            searcher->is_found[slice] = true;
            vector_push(&matches->slices, slice);
        }
    }
}

/* Up to any NUL, as it is kept as a C string. */
static struct bytes text_in(const struct table_call *call)
{
    const struct bytes text = call->arguments[0].text;

    return bytes_take(text, strnlen((const char *)text.data, text.size));
}

static bool read_number(const char *text, int64_t *number)
{
    const int base = sqlite3_strnicmp(text, "0x", 2) == 0 ? 16 : 10;
    char *end = NULL;

    errno = 0;
    *number = (int64_t)strtoull(text, &end, base);
    return errno == 0 && end != text && *end == '\0';
}

/* The lock is held only to swap the results in, so that frames go on being drawn meanwhile. */
static void publish(struct summaries *summaries, struct searcher *searcher)
{
    struct spans *spans =
        searcher->matches.slices.count > 0 ? summarise_slices(summaries, searcher->is_found) : NULL;
    const struct matches found = searcher->matches;

    summaries_lock(summaries, SOURCE_MATCH);
    spans_free(summaries->spans[SOURCE_MATCH]);
    summaries->spans[SOURCE_MATCH] = spans;
    searcher->matches = summaries->matches;
    summaries->matches = found;
    summaries_unlock(summaries, SOURCE_MATCH);
}

static void search(const struct table_call *call, bool in_args)
{
    struct searcher *searcher = memory_zeroed(1, sizeof *searcher);

    searcher->call = call;
    searcher->matches =
        (struct matches){memory_copy_text(text_in(call)), .first_exact = SIZE_MAX, .has_args = in_args};
    searcher->text = searcher->matches.text;
    searcher->is_number = read_number(searcher->text, &searcher->number);
    searcher->verdicts = memory_zeroed((size_t)string_count(&call->trace->strings) + 1, 1);
    searcher->is_found = memory_zeroed(call->trace->slice.rows, sizeof *searcher->is_found);
    if (*searcher->text)
        scan(searcher, judge_name);
    searcher->matches.by_name = searcher->matches.slices.count;
    if (*searcher->text && in_args)
        scan(searcher, judge_args);
    if (!call_is_cancelled(call))
        publish(call->state, searcher);
    free(searcher->matches.text);
    vector_free(&searcher->matches.slices);
    arg_list_free(&searcher->args);
    free(searcher->verdicts);
    free(searcher->is_found);
    free(searcher);
}

/* Gives the matches for the call's text with their lock held, or NULL once cancelled. They take in args
 * if there would otherwise be fewer than `wanted`. */
static const struct matches *enter_matches(const struct table_call *call, uint64_t wanted)
{
    struct summaries *summaries = call->state;
    const struct matches *matches = &summaries->matches;

    while (!call_is_cancelled(call)) {
        summaries_lock(summaries, SOURCE_MATCH);

        const bool is_same = matches->text && bytes_equal(text_in(call), bytes_of_text(matches->text));

        if (is_same && (matches->has_args || matches->by_name >= wanted))
            return matches;
        summaries_unlock(summaries, SOURCE_MATCH);
        search(call, is_same || wanted == UINT64_MAX);
    }
    return NULL;
}

static bool run_search(struct table_call *call, struct error *err)
{
    const bool in_args = call->arguments[1].integer != 0;
    const struct matches *matches = enter_matches(call, in_args ? UINT64_MAX : 0);

    if (!matches)
        return database_fail(call->database, err);
    CALL_ADD_ROW(call, sql_integer((int64_t)(in_args ? matches->slices.count : matches->by_name)),
                 matches->first_exact == SIZE_MAX ? sql_null() : sql_integer((int64_t)matches->first_exact));
    summaries_leave(call->state, SOURCE_MATCH);
    return true;
}

const struct table_function timeline_search_function = {
    .name = "timeline_search",
    .description = "Counts the slices whose name holds a text, in any case, or whose id it is",
    .arguments = SQL_COLUMNS({"text", SQL_TEXT, "What to look for"},
                             {"in_args", SQL_INTEGER, "1 to count those with such an arg value too"}),
    .columns = SQL_COLUMNS(
        {"matches", SQL_INTEGER, "How many there are"},
        {"first_exact", SQL_INTEGER, "The number of the first whose whole name or id is the text"}),
    .typical_rows = 1,
    .run = run_search,
};

static bool run_match(struct table_call *call, struct error *err)
{
    const uint64_t number = (uint64_t)call->arguments[1].integer;
    const struct matches *matches = enter_matches(call, number + 1);

    if (!matches)
        return database_fail(call->database, err);
    if (number < matches->slices.count)
        call_add(call, sql_integer(matches->slices.items[number]));
    summaries_leave(call->state, SOURCE_MATCH);
    return true;
}

const struct table_function timeline_match_function = {
    .name = "timeline_match",
    .description = "One of the slices that timeline_search() counts. Those found by name come first",
    .arguments =
        SQL_COLUMNS({"text", SQL_TEXT, "What to look for"}, {"number", SQL_INTEGER, "Which, from 0"}),
    .columns = SQL_COLUMNS({"slice_id", SQL_INTEGER, "The slice"}),
    .typical_rows = 1,
    .run = run_match,
};
