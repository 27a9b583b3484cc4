/* Slices in a time range and on some tracks: one by one, and by name. */
#include "sql/triage/functions.h"
#include "sql/triage/totals/id_list.h"
#include "sql/triage/totals/self_time.h"
#include "sql/triage/totals/tally.h"

#define SELECTION_ARGUMENTS                                                         \
    RANGE_ARGUMENTS,                                                                \
    {                                                                               \
        "track_ids", SQL_TEXT, "Only these tracks, as a JSON array such as '[4,7]'" \
    }

/* The slices that a call's arguments pick, a block at a time. */
struct picked {
    const struct table_call *call;
    bool *is_wanted; /* by track; NULL for all */
    struct block_scan scan;
    int64_t dur[BLOCK_ROWS]; /* within the range; negative for a slice that is not picked */
};

static struct picked *picked_new(const struct table_call *call)
{
    struct picked *picked = memory_zeroed(1, sizeof *picked);

    picked->call = call;
    picked->scan = BLOCK_SCAN_OF(&call->trace->slice, range_of_arguments(call->arguments));
    picked->is_wanted = id_list_read(call->arguments[2], call->trace->track.rows);
    return picked;
}

static void picked_free(struct picked *picked)
{
    free(picked->is_wanted);
    free(picked);
}

/* A slice that never ended lasts to the end of the range. Where that has none, it has no duration to count.
 */
static int64_t dur_within(const struct trace *trace, struct time_range range, int64_t true_ts, int64_t dur)
{
    const int64_t ts = time_in_trace(trace, true_ts);

    if (dur < 0)
        return range.to == ALL_TIME.to ? -1 : range_overlap(range, ts, INT64_MAX);
    return range_overlap(range, ts, time_in_trace(trace, time_add(true_ts, dur)));
}

static bool picked_next(struct picked *picked)
{
    struct block_scan *scan = &picked->scan;

    if (call_is_cancelled(picked->call) || !block_scan_next(scan))
        return false;
    if (picked->is_wanted)
        block_scan_read(scan, &picked->call->trace->slice.track_id, picked->dur);
    for (uint32_t i = 0; i < scan->count; i++) {
        const bool is_wanted = !picked->is_wanted || picked->is_wanted[picked->dur[i]];

        picked->dur[i] =
            is_wanted ? dur_within(picked->call->trace, scan->range, scan->ts[i], scan->dur[i]) : -1;
    }
    return true;
}

static bool run_slices_between(struct table_call *call, struct error *err)
{
    struct analysis *analysis = analysis_of_call(call);
    struct picked *picked = picked_new(call);
    const struct time_range counted = {MAX_OF(picked->scan.range.from, call->trace->start_ts),
                                       MIN_OF(picked->scan.range.to, call->trace->end_ts)};

    (void)err;
    while (picked_next(picked)) {
        for (uint32_t i = 0; i < picked->scan.count; i++) {
            const uint32_t slice = picked->scan.first + i;

            if (picked->dur[i] >= 0)
                CALL_ADD_ROW(call, sql_row(slice), sql_integer(picked->dur[i]),
                             sql_integer(self_time_within(analysis, slice, counted)));
        }
    }
    picked_free(picked);
    return true;
}

const struct table_function slices_between_function = {
    .name = "slices_between",
    .description = "The slices that overlap a time range. One that never ended counts only if the range ends",
    .arguments = SQL_COLUMNS(SELECTION_ARGUMENTS),
    .optional_arguments = 3,
    .columns =
        SQL_COLUMNS({"id", SQL_INTEGER, "The slice"}, {"dur", SQL_INTEGER, "Its time within the range"},
                    {"self_dur", SQL_INTEGER, "How much of that is in none of its children"}),
    .typical_rows = 10000,
    .run = run_slices_between,
};

struct name_total {
    string_id name;
    int64_t in_children;
    int64_t category; /* the cell of the first slice */
    bool is_mixed;
};

struct names {
    uint32_t *groups; /* by string id, plus 1 */
    VECTOR(struct name_total) all;
    VECTOR(struct tally) tallies;
};

static uint32_t group_of(struct names *names, string_id name)
{
    if (!names->groups[name]) {
        vector_push(&names->all, (struct name_total){.name = name});
        vector_push(&names->tallies, (struct tally){0});
        names->groups[name] = (uint32_t)names->all.count;
    }
    return names->groups[name] - 1;
}

static void charge_parents(struct names *names, const struct picked *picked)
{
    const struct slice_table *slices = &picked->call->trace->slice;
    const bool counts_unended = picked->scan.range.to != ALL_TIME.to;
    int64_t parents[BLOCK_ROWS];

    block_scan_read(&picked->scan, &slices->parent_id, parents);
    for (uint32_t i = 0; i < picked->scan.count; i++) {
        const uint32_t parent = (uint32_t)parents[i];

        if (picked->dur[i] <= 0 || parents[i] == CELL_NULL ||
            (!counts_unended && column_get(&slices->dur, parent) < 0))
            continue;

        const uint32_t group = group_of(names, column_get_string(&slices->name, parent));
        names->all.items[group].in_children = time_add(names->all.items[group].in_children, picked->dur[i]);
    }
}

static void note_category(struct names *names, uint32_t group, int64_t category)
{
    struct name_total *total = vector_slot(&names->all, group);
    const struct tally *tally = vector_slot(&names->tallies, group);

    if (tally->count == 0)
        total->category = category;
    total->is_mixed |= total->category != category;
}

static bool add_slices(const struct table_call *call, struct names *names, bool is_first_pass)
{
    struct picked *picked = picked_new(call);
    int64_t cells[BLOCK_ROWS];
    int64_t categories[BLOCK_ROWS];

    while (picked_next(picked)) {
        block_scan_read(&picked->scan, &call->trace->slice.name, cells);
        if (is_first_pass)
            block_scan_read(&picked->scan, &call->trace->slice.category, categories);
        for (uint32_t i = 0; i < picked->scan.count; i++) {
            if (picked->dur[i] >= 0) {
                const uint32_t group = group_of(names, cell_to_string(cells[i]));

                if (is_first_pass)
                    note_category(names, group, categories[i]);
                tally_add(vector_slot(&names->tallies, group), picked->scan.first + i, picked->dur[i]);
            }
        }
        if (is_first_pass)
            charge_parents(names, picked);
    }
    picked_free(picked);
    return !call_is_cancelled(call);
}

static void add_totals(struct table_call *call)
{
    struct names names = {
        .groups = memory_zeroed((size_t)string_count(&call->trace->strings) + 1, sizeof(uint32_t))};
    int64_t *const samples = add_slices(call, &names, true)
                                 ? tallies_start_sampling(names.tallies.items, names.tallies.count)
                                 : NULL;

    if (samples && add_slices(call, &names, false)) {
        tallies_rank(names.tallies.items, names.tallies.count);
        for (size_t i = 0; i < names.all.count; i++) {
            const struct tally *tally = &names.tallies.items[i];

            if (tally->count == 0)
                continue;
            call_add(call, sql_text(string_get(&call->trace->strings, names.all.items[i].name)));
            tally_add_values(tally, call);
            call_add(call, sql_integer(MAX_OF(tally->total - names.all.items[i].in_children, 0)));
            call_add(call, sql_cell(column_get(&call->trace->slice.track_id, tally->longest_row)));
            call_add(call, sql_integer(names.all.items[i].is_mixed));
        }
    }
    free(samples);
    free(names.groups);
    vector_free(&names.all);
    vector_free(&names.tallies);
}

static bool run_slice_totals(struct table_call *call, struct error *err)
{
    (void)err;
    return analysis_keep_rows(call, add_totals);
}

const struct table_function slice_totals_function = {
    .name = "slice_totals",
    .description = "The rows of slices_between(), gathered by name",
    .arguments = SQL_COLUMNS(SELECTION_ARGUMENTS),
    .optional_arguments = 3,
    .columns = SQL_COLUMNS({"name", SQL_TEXT, "The slices' name"}, TALLY_COLUMNS("slice"),
                           {"self_dur", SQL_INTEGER, "The total less the time in their children"},
                           {"max_track_id", SQL_INTEGER, "The track of the longest slice"},
                           {"is_mixed", SQL_INTEGER, "1 if they are of more than one category"}),
    .typical_rows = 1000,
    .run = run_slice_totals,
};
