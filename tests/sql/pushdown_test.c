/* Whatever a table takes over from SQLite must give what an ordinary copy of the table gives. In the queries
 * here, "@" is nothing the first time and "plain_" the second. */
#include "tests/sql/random_tables.h"

static void assert_as_plain(struct database *database, const char *pattern)
{
    struct buffer ours = {0};
    struct buffer plain = {0};

    for (; *pattern; pattern++) {
        if (*pattern == '@') {
            buffer_add_text(&plain, "plain_");
        } else {
            buffer_add_byte(&ours, (uint8_t)*pattern);
            buffer_add_byte(&plain, (uint8_t)*pattern);
        }
    }
    assert_same_answer(database, buffer_text(&ours), buffer_text(&plain));
    buffer_free(&ours);
    buffer_free(&plain);
}

static void assert_built_as_plain(struct database *database, struct buffer *pattern)
{
    assert_as_plain(database, buffer_text(pattern));
    buffer_free(pattern);
}

static const char *const values[] = {
    "0",
    "1",
    "-1",
    "5",
    "20",
    "20.0",
    "20.5",
    "-2.5",
    "700",
    "1023",
    "1024",
    "2900",
    "'20'",
    "' 20'",
    "'20.5'",
    "'abc'",
    "'draw'",
    "'DRAW'",
    "'draw' COLLATE NOCASE",
    "'5'",
    "''",
    "'é'",
    "'absent'",
    "NULL",
    "x'41'",
    "1e300",
    "-1e300",
    "1e999",
    "9223372036854775807",
    "-9223372036854775808",
    "9223372036854775808",
    "9007199254740993",
    "9007199254740992.0",
    "7000021",
    "(SELECT 5)",
    "(SELECT 'draw')",
    "(SELECT NULL)",
    "CAST(5 AS INT)",
};
static const char *const slice_columns[] = {"id",        "ts",       "dur",     "track_id",  "depth",
                                            "parent_id", "name",     "name",    "thread_ts", "thread_dur",
                                            "slice_id",  "category", "ts + dur"};
static const char *const counter_columns[] = {"ts", "value", "value", "track_id"};

static void add_condition(struct buffer *sql, uint64_t *seed, const char *column)
{
    static const char *const comparisons[] = {"=", "=", "!=", "<", "<=", ">", ">=", "IS", "IS NOT"};
    static const char *const others[] = {
        "IS NULL",
        "IS NOT NULL",
        "GLOB 'd*'",
        "GLOB '*a*'",
        "GLOB 5",
        "GLOB NULL",
        "LIKE 'dr%'",
        "LIKE '%A%'",
        "LIKE 'a!%b' ESCAPE '!'",
        "REGEXP '^[dz]\\w+$'",
        "IN (SELECT number FROM mixed)",
        "IN (SELECT text FROM mixed)",
        "IN (SELECT any FROM mixed)",
        "IN (SELECT id FROM @slice WHERE depth = 3)",
        "IN (SELECT thread_dur FROM @slice WHERE id < 50)",
    };
    const uint64_t form = random_below(seed, 8);

    buffer_printf(sql, "%s ", column);
    if (form < 4) {
        buffer_printf(sql, "%s ", PICK(seed, comparisons));
        buffer_add_text(sql, PICK(seed, values));
    } else if (form < 6) {
        buffer_add_text(sql, PICK(seed, others));
    } else {
        buffer_printf(sql, form == 6 ? "BETWEEN %s" : "IN (%s", PICK(seed, values));
        buffer_printf(sql, form == 6 ? " AND %s" : ", %s, 3)", PICK(seed, values));
    }
}

static void add_where(struct buffer *sql, uint64_t *seed, const char *const *columns, size_t count)
{
    for (uint64_t i = 0, conditions = 1 + random_below(seed, 1 + random_below(seed, 3)); i < conditions;
         i++) {
        buffer_add_text(sql, !i ? " WHERE " : random_below(seed, 4) ? " AND " : " OR ");
        add_condition(sql, seed, columns[random_below(seed, count)]);
    }
}

static void filters_give_the_same_rows(void **state)
{
    uint64_t seed = 2;

    for (int i = 0; i < 1500; i++) {
        struct buffer sql = {0};

        buffer_printf(&sql, "SELECT count(*), sum(id * id) FROM @%s", i % 5 ? "slice" : "counter");
        add_where(&sql, &seed, i % 5 ? slice_columns : counter_columns,
                  i % 5 ? COUNT_OF(slice_columns) : COUNT_OF(counter_columns));
        assert_built_as_plain(*state, &sql);
    }
}

/* Only the sort keys are selected, as rows that tie may come in any order. */
static void orders_and_groups_give_the_same_rows(void **state)
{
    static const char *const limits[] = {"", " LIMIT 3", " LIMIT 5 OFFSET 254", " LIMIT 2 OFFSET 1"};
    uint64_t seed = 3;

    for (int i = 0; i < 300; i++) {
        const char *const *columns = i % 7 ? slice_columns : counter_columns;
        const size_t choices = i % 7 ? COUNT_OF(slice_columns) : COUNT_OF(counter_columns);
        const int keys = 1 + (int)random_below(&seed, 3);
        struct buffer sql = {0};

        buffer_add_text(&sql, i % 4 == 1 ? "SELECT DISTINCT " : "SELECT ");
        for (int key = 0; key < keys; key++)
            buffer_printf(&sql, "%s%s", key ? ", " : "", columns[random_below(&seed, choices)]);
        buffer_printf(&sql, "%s FROM @%s", i % 4 == 2 ? ", count(*), sum(id)" : "",
                      i % 7 ? "slice" : "counter");
        if (random_below(&seed, 2))
            add_where(&sql, &seed, columns, choices);
        for (int key = 1; key <= keys && i % 4 == 2; key++)
            buffer_printf(&sql, "%s%d", key == 1 ? " GROUP BY " : ", ", key);
        for (int key = 1; key <= keys; key++)
            buffer_printf(&sql, "%s%d%s", key == 1 ? " ORDER BY " : ", ", key,
                          random_below(&seed, 3) ? "" : " DESC");
        buffer_add_text(&sql, PICK(&seed, limits));
        assert_built_as_plain(*state, &sql);
    }
}

static void joins_give_the_same_rows(void **state)
{
    static const char *const joins[] = {"JOIN", "CROSS JOIN", "LEFT JOIN"};
    static const char *const links[] = {
        "s.track_id = o.track_id",
        "s.parent_id = o.id",
        "s.id = o.parent_id",
        "s.ts = o.ts",
        "s.name = o.name",
        "s.name IS o.name",
        "s.thread_dur = o.thread_dur",
        "s.thread_ts IS o.thread_ts",
        "s.ts BETWEEN o.ts AND o.ts + o.dur",
        "s.track_id = o.track_id AND s.ts < o.ts + o.dur AND s.ts + s.dur > o.ts",
        "s.track_id IN (o.track_id, o.depth)",
        "s.id = o.parent_id OR s.parent_id = o.id",
        "s.name = o.depth",
        "s.id = o.name",
        "s.dur > o.ts",
        "(s.track_id, s.depth) = (o.track_id, o.depth)",
    };
    uint64_t seed = 4;

    for (int i = 0; i < 160; i++) {
        struct buffer sql = {0};

        buffer_printf(
            &sql,
            "SELECT count(*), sum(s.id * o.id) FROM (SELECT * FROM @slice WHERE id %% 331 = %d) o %s @slice s ON (%s)",
            i, PICK(&seed, joins), links[(size_t)i % COUNT_OF(links)]);
        if (random_below(&seed, 3)) {
            buffer_add_text(&sql, random_below(&seed, 2) ? " AND s." : " WHERE s.");
            add_condition(&sql, &seed, slice_columns[random_below(&seed, COUNT_OF(slice_columns) - 1)]);
        }
        assert_built_as_plain(*state, &sql);
    }
}

static const char *const total_sources[] = {
    "@slice s",
    "@slice AS s JOIN @track t ON t.id = s.track_id",
    "@track t CROSS JOIN @slice s ON t.id = track_id",
    "@slice s LEFT JOIN @track t ON t.parent_id = s.depth",
    "@track t LEFT JOIN @slice s ON s.depth = t.id",
    "mixed m, @slice s ON s.depth < m.number",
    "@placed s",
    "@track t JOIN @placed AS s ON t.id = s.track_id",
    "@altered s",
};
static const char *const total_aggregates[] = {
    "count(*)",
    "count()",
    "count(dur)",
    "sum(s.dur) / 2",
    "total(dur) total",
    "round(avg(dur), 6)",
    "min(dur)",
    "max(s.dur) AS longest",
    "max(depth)",
    "count(DISTINCT s.name)",
    "sum(depth)",
    "max(dur, 5) * 0",
    "count(1) + 1",
    "median(dur)",
    "sum(dur > 5)",
    "count(*) FILTER (WHERE depth = 1)",
    "(SELECT sum(s.depth))",
    "count(s.parent_id)",
};
static const char *const total_keys[] = {"s.name",
                                         "depth",
                                         "track_id, s.name",
                                         "depth % 2",
                                         "s.name COLLATE NOCASE = 'draw'",
                                         "ts / 100",
                                         "(s.ts - 7) / 50, depth",
                                         "CAST(ts / 3e1 AS INT)",
                                         "ts / 100 * 100, ts / 30",
                                         "ts / 2.5",
                                         "3 * ts / 100",
                                         "CAST((ts - trace_start()) / 25 AS INTEGER)"};
static const char *const total_conditions[] = {
    "1",
    "dur > 0",
    "s.dur != -1 AND dur < 20 AND depth > 0",
    "dur > 3 AND dur % 2",
    "depth BETWEEN 1 AND dur > 0",
    "dur > 25 OR depth = 2",
    "NOT dur > 10",
    "s.name LIKE 'd%' AND dur >= 1e1",
    "dur > 5000",
    "dur > 2 * depth",
    "track_id IN (SELECT id FROM @track WHERE name = 'GC')",
    "CASE WHEN depth AND dur > 9 AND 1 THEN 0 ELSE 1 END",
    "ts >= 100 + trace_start() AND s.ts < (2 * 400.5)",
    "ts BETWEEN 50 AND 900 AND dur BETWEEN 1 AND 20",
    "ts > 50 AND ts < 90 * dur",
    "ts > 50 AND ts BETWEEN 5 AND 900 = depth",
    "dur > 1 AND depth BETWEEN ts > 500 AND ts > 900",
};

static void totals_give_the_same_rows(void **state)
{
    uint64_t seed = 6;

    assert_as_plain(
        *state,
        "CREATE VIEW @placed AS SELECT s.ts, dur, s.name, depth, track_id, s.parent_id, k.name AS track"
        " FROM @slice s LEFT JOIN @track k ON k.id = track_id WHERE depth < 6 -- all but the deepest\n;"
        "CREATE VIEW @altered AS SELECT ts * 2 AS ts, depth dur, dur, name, depth, track_id, parent_id"
        " FROM @slice; SELECT 1");
    for (int i = 0; i < 700; i++) {
        const char *key = i % 4 ? PICK(&seed, total_keys) : "NULL";
        struct buffer sql = {0};

        buffer_printf(&sql, "%sSELECT %s, %s", i % 5 ? "" : "SELECT * FROM (", key,
                      PICK(&seed, total_aggregates));
        buffer_printf(&sql, ", %s", total_aggregates[random_below(&seed, 8)]);
        buffer_printf(&sql, " FROM %s", PICK(&seed, total_sources));
        buffer_printf(&sql, " WHERE %s", PICK(&seed, total_conditions));
        if (i % 4)
            buffer_printf(&sql, " GROUP BY %s HAVING count(*) > 2 ORDER BY count(*), 1, 2, 3", key);
        buffer_add_text(&sql, i % 5 ? "" : ")");
        assert_built_as_plain(*state, &sql);
    }
    assert_as_plain(
        *state, "SELECT track_id, count(value), min(value), max(value) FROM @counter GROUP BY 1 ORDER BY 1");
    assert_as_plain(
        *state,
        "SELECT round(sum(value), 6), round(avg(value), 6) FROM @counter WHERE value > -9 AND value < 99");
    assert_answer_contains(*state,
                           "EXPLAIN QUERY PLAN SELECT name, sum(dur) FROM slice WHERE dur > 0 GROUP BY 1",
                           "dur> TOTALS");
    assert_answer(*state, "SELECT \"count( * )\" FROM (SELECT count( * ) FROM slice)", "3172");
}

/* In instructions of SQLite's virtual machine. */
static int steps_to_run(struct database *database, const char *sql)
{
    sqlite3_stmt *statement;
    struct error err;

    assert_true(database_prepare(database, &sql, &statement, &err));
    while (sqlite3_step(statement) == SQLITE_ROW)
        continue;

    const int steps = sqlite3_stmt_status(statement, SQLITE_STMTSTATUS_VM_STEP, false);

    assert_int_equal(sqlite3_finalize(statement), SQLITE_OK);
    return steps;
}

static void a_condition_on_the_thread_does_not_split_totals(void **state)
{
    static const char *const sources[] = {
        "@sched", "@sched JOIN (SELECT number AS utid FROM mixed) USING (utid)",
        "(SELECT number AS utid FROM mixed) LEFT JOIN @sched USING (utid)", "@stay", "@shifted_stay"};
    static const char *const conditions[] = {"utid != 0", "utid = 20", "utid > 3 AND utid % 2",
                                             "utid BETWEEN 5 AND 9.5"};
    static const char *const keys[] = {"ts / 100", "utid"};

    assert_as_plain(*state,
                    "CREATE VIEW @stay AS SELECT ts, dur, utid FROM @sched;"
                    "CREATE VIEW @shifted_stay AS SELECT ts, dur, utid + 1 AS utid FROM @sched; SELECT 1");
    for (size_t source = 0; source < COUNT_OF(sources); source++) {
        for (size_t i = 0; i < COUNT_OF(conditions) * COUNT_OF(keys); i++) {
            struct buffer sql = {0};

            buffer_printf(&sql, "SELECT %s, count(*), sum(dur) FROM %s WHERE %s GROUP BY 1 ORDER BY 1",
                          keys[i % COUNT_OF(keys)], sources[source], conditions[i / COUNT_OF(keys)]);
            assert_built_as_plain(*state, &sql);
        }
    }
    assert_true(steps_to_run(*state, "SELECT ts / 100, sum(dur) FROM sched WHERE utid != 0 GROUP BY 1") <
                2 * steps_to_run(*state, "SELECT ts / 100, sum(dur) FROM sched GROUP BY 1"));
}

static void totals_are_used_where_they_can_be(void **state)
{
    static const char *const queries[] = {
        "SELECT count(DISTINCT name) FROM slice",
        "SELECT depth, sum(dur) FROM slice WHERE ts BETWEEN trace_start() + 5 AND 900 GROUP BY 1",
        "SELECT ts / 100, sum(dur) FROM slice GROUP BY 1",
        "SELECT CAST((ts - 5) / 1e2 AS INT) AS bucket, max(value) FROM counter GROUP BY bucket",
        "SELECT track_name, avg(dur) FROM thread_slice WHERE dur > 0 GROUP BY 1",
        "SELECT DISTINCT s.thread_name FROM thread_or_process_slice s",
    };

    assert_answer(*state, "INCLUDE PERFETTO MODULE slices.with_context; SELECT 1", "1");
    for (size_t i = 0; i < COUNT_OF(queries); i++) {
        char *plan = memory_printf("EXPLAIN QUERY PLAN %s", queries[i]);

        assert_answer_contains(*state, plan, "TOTALS");
        free(plan);
    }
}

static void results_keep_their_names(void **state)
{
    static const char *const results[] = {
        "sum(dur) + depth", "sum(dur) - s.depth", "ts / 100 + depth", "count(*) || 'x'",
        "max(dur) IS NULL", "count(*) AND depth", "count(*) / 1.5",   "min(dur) NOT BETWEEN 1 AND depth",
    };

    for (size_t i = 0; i < COUNT_OF(results); i++) {
        struct buffer sql = {0};

        buffer_printf(
            &sql,
            "SELECT total(1 + \"%s\") FROM (SELECT %s, count(*) n FROM @slice s GROUP BY depth, ts / 100)",
            results[i], results[i]);
        assert_built_as_plain(*state, &sql);
    }
}

static void a_view_keeps_its_meaning_when_added_up(void **state)
{
    static const char *const queries[] = {
        "CREATE VIEW @named AS SELECT depth, k.name FROM @slice s JOIN @track k ON k.id = s.track_id; SELECT 1",
        "SELECT DISTINCT name, depth FROM @named ORDER BY 1, 2",
        "SELECT *, count(*) FROM @named GROUP BY 1, 2",
        "WITH @track(id, name) AS (VALUES (1, 'x')) SELECT name, count(*) FROM @named GROUP BY 1",
        "WITH a AS (SELECT 1), @named AS (SELECT 'x' name) SELECT name, count(*) FROM @named GROUP BY 1",
        "CREATE VIEW @few AS SELECT depth FROM @slice LIMIT 9; SELECT count(*) FROM @few",
        "CREATE VIEW @once AS SELECT DISTINCT depth FROM @slice; SELECT count(*) FROM @once",
        "CREATE VIEW @one AS SELECT max(depth) FROM @slice; SELECT count(*) FROM @one",
        "CREATE VIEW @twice AS SELECT depth FROM @slice UNION ALL SELECT 1; SELECT count(*) FROM @twice",
        "CREATE PERFETTO FUNCTION @counted() RETURNS INT AS SELECT count(*) FROM @named; SELECT @counted()",
    };

    for (size_t i = 0; i < COUNT_OF(queries); i++)
        assert_as_plain(*state, queries[i]);
    assert_answer(*state, "DROP VIEW named; CREATE VIEW named AS SELECT 1; SELECT counted()", "1");
    assert_as_plain(
        *state,
        "CREATE VIEW @joined AS SELECT k.name FROM @slice s JOIN mixed m JOIN @track k ON k.id = s.track_id;"
        "CREATE TEMP TABLE IF NOT EXISTS mixed(a); SELECT count(*) FROM @joined");
    assert_answer(*state, "DROP TABLE temp.mixed; SELECT 1", "1");
}

static void sums_that_overflow_fail(void **state)
{
    struct trace *trace = trace_new();

    (void)state;
    while (trace->slice.rows < 64)
        column_set(&trace->slice.dur, row_add(&trace->slice.rows), INT64_C(1) << 57);
    void *database = open_with_trace(trace);

    assert_answer(database, "SELECT avg(dur) = 1 << 57 FROM slice", "1");
    assert_answer(database, "SELECT sum(dur) FROM slice", "error: integer overflow");
    close_with_trace(&database);
}

static void awkward_queries_give_the_same_rows(void **state)
{
    static const char *const queries[] = {
        "SELECT count(*) FROM mixed CROSS JOIN @slice ON name = number",
        "SELECT count(*) FROM mixed CROSS JOIN @slice ON name < number",
        "SELECT count(*) FROM mixed CROSS JOIN @slice ON ts = text",
        "SELECT count(*) FROM mixed CROSS JOIN @slice ON id = any",
        "SELECT count(*) FROM @slice WHERE (track_id, depth) IN (VALUES (1, 0), (2, 1), (2, 2))",
        "SELECT id FROM @slice WHERE (track_id, depth) IN (VALUES (2, 2), (1, 3), (2, 1)) ORDER BY ts DESC, id",
        "SELECT count(*) FROM @slice WHERE (depth, dur) > (2, 10)",
        "SELECT count(*) FROM @slice WHERE name = 'GC' AND depth = 1 OR name = 'draw' AND depth = 2",
        "SELECT min(dur), max(dur) FROM @slice; SELECT min(thread_dur) FROM @slice; SELECT max(name) FROM @slice",
        "SELECT count(DISTINCT name) FROM @slice; SELECT count(DISTINCT depth), count(*) FROM @slice",
        "SELECT sum(depth) FROM (SELECT DISTINCT depth FROM @slice WHERE dur = 7)",
        "SELECT name FROM @slice GROUP BY name COLLATE NOCASE HAVING name = 'zoom'",
        "SELECT parent_id FROM @slice ORDER BY parent_id NULLS LAST LIMIT 3",
        "SELECT t.name, count(*) FROM @slice s JOIN @track t ON t.id = s.track_id GROUP BY t.name ORDER BY 1",
        "SELECT t.id, s.depth, count(*) FROM @track t JOIN @slice s ON t.id = s.track_id GROUP BY 1, 2 ORDER BY 1, 2",
        "SELECT count(*), count(t.id), count(s.id) FROM @track t FULL JOIN @slice s ON s.id = t.parent_id AND s.depth = 0",
        "SELECT (SELECT ts FROM @slice WHERE track_id = c.track_id AND ts <= c.ts ORDER BY ts DESC LIMIT 1) FROM @counter c WHERE id % 20 = 0",
        "SELECT sum(gap) FROM (SELECT id * (lead(id) OVER (PARTITION BY track_id ORDER BY ts, id)) AS gap FROM @slice)",
        "SELECT count(*) FROM @slice s WHERE id < 99 AND EXISTS (SELECT 1 FROM (SELECT 1 ts, 2 dur) s WHERE s.ts + s.dur > 50)",
        "SELECT count(*) FROM @slice WHERE id < 99 AND EXISTS (SELECT 1 FROM (SELECT 1 ts, 2 dur) WHERE ts + dur > 50)",
        "SELECT count(*) FROM @slice WHERE ts + dur * 2 > 50 AND 900 > ts + dur / 2",
        "PRAGMA case_sensitive_like = 1; SELECT count(*) FROM @slice WHERE name LIKE 'D%'; PRAGMA case_sensitive_like = 0",
    };

    for (size_t i = 0; i < COUNT_OF(queries); i++)
        assert_as_plain(*state, queries[i]);
}

static void work_is_taken_over(void **state)
{
    assert_answer_contains(*state,
                           "EXPLAIN QUERY PLAN SELECT id FROM slice WHERE name = 'GC' ORDER BY dur DESC",
                           ":name= ORDER BY dur DESC");
    assert_answer_contains(*state, "EXPLAIN QUERY PLAN SELECT 1 FROM slice s WHERE s.ts + s.dur > 2900",
                           ":_ts_end>");
    assert_answer_contains(
        *state, "EXPLAIN QUERY PLAN SELECT 1 FROM counter c JOIN slice s ON s.id = c.track_id", ":id=");
    char *plan = answer_of(*state, "EXPLAIN QUERY PLAN SELECT name, depth, sum(ts) FROM slice GROUP BY 1, 2");

    assert_null(strstr(plan, "B-TREE"));
    free(plan);
}

/* It goes through each size of head, and then sorts it all. */
static void long_orders_are_complete(void **state)
{
    void *database = open_large();

    (void)state;
    assert_same_answer(database, "SELECT id FROM slice ORDER BY thread_dur DESC, name, id",
                       "SELECT id FROM slice ORDER BY +thread_dur DESC, name, id");
    close_with_trace(&database);
}

static void overlaps_are_found_in_long_lists(void **state)
{
#define OVERLAPS(sum)                                                                                \
    "SELECT count(*), sum(s.id) FROM slice o CROSS JOIN slice s ON s.track_id = o.track_id AND " sum \
    " >= o.ts AND s.ts <= o.ts + 9 WHERE o.id % 499 = 0"
    void *database = open_large();

    (void)state;
    assert_same_answer(database, OVERLAPS("s.ts + s.dur"), OVERLAPS("+s.ts + s.dur"));
    close_with_trace(&database);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(filters_give_the_same_rows),
        cmocka_unit_test(orders_and_groups_give_the_same_rows),
        cmocka_unit_test(joins_give_the_same_rows),
        cmocka_unit_test(awkward_queries_give_the_same_rows),
        cmocka_unit_test(totals_give_the_same_rows),
        cmocka_unit_test(a_condition_on_the_thread_does_not_split_totals),
        cmocka_unit_test(totals_are_used_where_they_can_be),
        cmocka_unit_test(results_keep_their_names),
        cmocka_unit_test(a_view_keeps_its_meaning_when_added_up),
        cmocka_unit_test(sums_that_overflow_fail),
        cmocka_unit_test(work_is_taken_over),
        cmocka_unit_test(long_orders_are_complete),
        cmocka_unit_test(overlaps_are_found_in_long_lists),
    };

    return cmocka_run_group_tests(tests, set_up_random_tables, close_with_trace);
}
