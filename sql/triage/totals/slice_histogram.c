#include "sql/triage/functions.h"
#include "sql/triage/totals/block_scan.h"
#include "sql/triage/totals/tally.h"

/* Each power of ten is cut at round numbers that lie about equally far apart on a logarithmic scale. */
static const int tenths[] = {10, 15, 20, 30, 50, 70};

enum {
    DECADES = 17,
    BUCKETS = 1 + DECADES * COUNT_OF(tenths)
};

/* The first bucket is for what is under 10 ns. */
static void fill_edges(int64_t edges[BUCKETS + 1])
{
    int64_t scale = 1;

    edges[0] = 0;
    for (size_t decade = 0; decade < DECADES; decade++, scale *= 10) {
        for (size_t i = 0; i < COUNT_OF(tenths); i++)
            edges[1 + decade * COUNT_OF(tenths) + i] = tenths[i] * scale;
    }
    edges[BUCKETS] = INT64_MAX;
}

static size_t bucket_of(const int64_t edges[BUCKETS + 1], int64_t dur)
{
    size_t bucket = 0;

    for (size_t step = 64; step > 0; step /= 2)
        bucket += bucket + step < BUCKETS && edges[bucket + step] <= dur ? step : 0;
    return bucket;
}

static void count_slices(struct table_call *call, string_id name, const int64_t *edges, struct tally *buckets)
{
    struct block_scan scan = BLOCK_SCAN_OF(&call->trace->slice, ALL_TIME);
    int64_t names[BLOCK_ROWS];

    while (!call_is_cancelled(call) && block_scan_next(&scan)) {
        block_scan_read(&scan, &call->trace->slice.name, names);
        for (uint32_t i = 0; i < scan.count; i++) {
            if (cell_to_string(names[i]) == name && scan.dur[i] >= 0)
                tally_add(&buckets[bucket_of(edges, scan.dur[i])], scan.first + i, scan.dur[i]);
        }
    }
}

static bool run(struct table_call *call, struct error *err)
{
    const bool is_named = call->arguments[0].type == SQLITE_TEXT;
    const string_id name =
        is_named ? string_find(&call->trace->strings, call->arguments[0].text) : STRING_NONE;
    int64_t edges[BUCKETS + 1];
    struct tally buckets[BUCKETS] = {0};
    size_t first = 0;
    size_t end = BUCKETS;

    (void)err;
    fill_edges(edges);
    if (name != STRING_NONE || !is_named)
        count_slices(call, name, edges, buckets);
    while (end > 0 && buckets[end - 1].count == 0)
        end--;
    while (first < end && buckets[first].count == 0)
        first++;
    for (size_t i = first; i < end; i++)
        CALL_ADD_ROW(call, sql_integer(edges[i]), sql_integer(edges[i + 1]), sql_integer(buckets[i].count),
                     sql_row(buckets[i].count ? buckets[i].longest_row : ROW_NONE));
    return true;
}

const struct table_function slice_histogram_function = {
    .name = "slice_histogram",
    .description = "How long the slices of one name took, in buckets of growing width",
    .arguments = SQL_COLUMNS({"slice_name", SQL_TEXT, "The name; NULL for slices with none"}),
    .optional_arguments = 1,
    .columns = SQL_COLUMNS({"low_dur", SQL_INTEGER, "The bucket's least duration"},
                           {"high_dur", SQL_INTEGER, "The next bucket's"},
                           {"count", SQL_INTEGER, "How many slices it holds"},
                           {"max_id", SQL_INTEGER, "The id of the longest of them"}),
    .run = run,
};
