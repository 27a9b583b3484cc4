#include "tests/sql/answers.h"

static void fill(struct database *database, const char *table, uint64_t *seed, bool overlaps)
{
    struct buffer sql = {0};

    buffer_printf(&sql, "DELETE FROM %s;", table);
    for (int partition = 0; partition < 4; partition++) {
        int64_t ts = (int64_t)random_below(seed, 10) - 8;

        for (uint64_t left = random_below(seed, 3) ? random_below(seed, 8) : 0; left; left--) {
            const int64_t dur = (int64_t)random_below(seed, 8) - 1;

            buffer_printf(&sql, "INSERT INTO %s VALUES (NULL, %d, %d, nullif(%d, 3));", table, (int)ts,
                          (int)dur, partition);
            ts += (int64_t)random_below(seed, 4) + (overlaps ? 0 : MAX_OF(dur, 0));
        }
    }
    assert_answer(database, buffer_text(&sql), "");
    buffer_free(&sql);
}

/* The quadratic way: every pair, and for the gaps every nanosecond. `l` and `r` have a partition on every
 * row. */
static const char plain_views[] =
    "CREATE TABLE a(x INTEGER PRIMARY KEY, ts, dur, p); CREATE TABLE b(y INTEGER PRIMARY KEY, ts, dur, p);"
    "CREATE VIEW whole_a AS SELECT x, ts, dur FROM a; CREATE VIEW whole_b AS SELECT y, ts, dur FROM b;"
    "CREATE TABLE tick AS WITH n(t) AS (SELECT -10 UNION ALL SELECT t + 1 FROM n WHERE t < 80) SELECT t FROM n;"
    "CREATE VIEW met AS SELECT max(l.ts, r.ts) ts,"
    "  iif(min(l.dur, r.dur) < 0, -1, min(l.ts + l.dur, r.ts + r.dur) - max(l.ts, r.ts)) dur, p, x, y"
    "  FROM l JOIN r USING (p)"
    "  WHERE l.ts = r.ts OR (l.ts > r.ts AND l.ts < r.ts + r.dur) OR (r.ts > l.ts AND r.ts < l.ts + l.dur);"
    "CREATE VIEW left_alone AS SELECT t, p, x, NULL y FROM l JOIN tick ON t >= ts AND t < ts + dur"
    "  WHERE NOT EXISTS (SELECT 1 FROM r WHERE r.p = l.p AND t >= r.ts AND t < r.ts + r.dur)"
    "  UNION ALL SELECT ts, p, x, NULL FROM l WHERE dur <= 0 AND (p, x) NOT IN (SELECT p, x FROM met);"
    "CREATE VIEW right_alone AS SELECT t, p, NULL x, y FROM r JOIN tick ON t >= ts AND t < ts + dur"
    "  WHERE NOT EXISTS (SELECT 1 FROM l WHERE r.p = l.p AND t >= l.ts AND t < l.ts + l.dur)"
    "  UNION ALL SELECT ts, p, NULL, y FROM r WHERE dur <= 0 AND (p, y) NOT IN (SELECT p, y FROM met);";

static const struct layout {
    const char *arguments, *partition, *left, *right;
} layouts[] = {
    {"a PARTITIONED p, b PARTITIONED p", "p", "* FROM a WHERE p NOTNULL", "* FROM b WHERE p NOTNULL"},
    {"whole_a, whole_b", "0", "*, 0 p FROM whole_a", "*, 0 p FROM whole_b"},
    {"a PARTITIONED p, whole_b", "p", "* FROM a WHERE p NOTNULL",
     "* FROM whole_b, (SELECT DISTINCT p FROM a WHERE p NOTNULL)"},
    {"whole_a, b PARTITIONED p", "p", "* FROM whole_a, (SELECT DISTINCT p FROM b WHERE p NOTNULL)",
     "* FROM b WHERE p NOTNULL"},
};

static const struct kind {
    const char *name, *alone;
} kinds[] = {
    {"SPAN_JOIN", "* FROM left_alone WHERE 0"},
    {"span_left_join", "* FROM left_alone"},
    {"SPAN_OUTER_JOIN", "* FROM left_alone UNION ALL SELECT * FROM right_alone"},
};

static void check_against_plain(struct database *database, const struct layout *layout,
                                const struct kind *kind, uint64_t *seed)
{
    char *create = memory_printf(
        "CREATE VIRTUAL TABLE j USING %s(%s); CREATE VIEW l AS SELECT %s; CREATE VIEW r AS SELECT %s;"
        "CREATE VIEW joined AS SELECT ts, dur, %s p, x, y FROM j; CREATE VIEW alone AS SELECT %s",
        kind->name, layout->arguments, layout->left, layout->right, layout->partition, kind->alone);

    assert_answer(database, create, "");
    for (int round = 0; round < 12; round++) {
        fill(database, "a", seed, round % 3 == 0);
        fill(database, "b", seed, round % 4 == 0);
        assert_same_answer(database, "SELECT * FROM joined WHERE x AND y ORDER BY p, x, y",
                           "SELECT * FROM met ORDER BY p, x, y");
        assert_same_answer(
            database,
            "SELECT t, p, x, y FROM joined CROSS JOIN tick ON t = ts OR (t > ts AND t < ts + dur)"
            " WHERE x ISNULL OR y ISNULL ORDER BY 2, 3, 4, 1",
            "SELECT * FROM alone ORDER BY 2, 3, 4, 1");
        assert_same_answer(database, "SELECT p, ts FROM joined WHERE p = 0 OR p = 2 ORDER BY p, ts",
                           "SELECT p, ts FROM joined WHERE +p IN (0, 2) ORDER BY +p, +ts");
        assert_same_answer(database,
                           "SELECT count(*) FROM joined WHERE p = 0 AND x OR p = 0 AND y OR p = 1 AND dur",
                           "SELECT count(*) FROM joined WHERE +p = 0 OR +p = 1 AND dur");
    }
    assert_answer(database, "DROP TABLE j; DROP VIEW l; DROP VIEW r; DROP VIEW joined; DROP VIEW alone", "");
    free(create);
}

static void joins_agree_with_the_quadratic_way(void **state)
{
    uint64_t seed = 1;

    assert_answer(*state, plain_views, "");
    for (size_t layout = 0; layout < COUNT_OF(layouts); layout++)
        for (size_t kind = 0; kind < COUNT_OF(kinds); kind++)
            check_against_plain(*state, &layouts[layout], &kinds[kind], &seed);
}

static void text_partitions_and_instants_work(void **state)
{
    assert_answer(
        *state,
        "CREATE VIEW work(ts, dur, who, what) AS VALUES (0, 10, 'b', 'read'), (5, 10, 'a', 'write');"
        "CREATE VIEW mark(who, ts, note) AS VALUES ('a', 7, 'hit'), ('b', 10, 'late');"
        "CREATE VIRTUAL TABLE j USING SPAN_LEFT_JOIN(work PARTITIONED who, mark PARTITIONED who); SELECT * FROM j",
        "5|2|a|write|NULL\n7|0|a|write|hit\n7|8|a|write|NULL\n0|10|b|read|NULL");
    assert_answer(
        *state,
        "CREATE TABLE named(ts, dur, who COLLATE NOCASE); INSERT INTO named VALUES (0, 9, 'a'), (0, 9, 'B');"
        "CREATE VIEW once AS SELECT 1 ts; CREATE VIRTUAL TABLE k USING SPAN_JOIN(named PARTITIONED who, once);"
        "SELECT who FROM k",
        "B\na");
}

static void wrong_joins_are_explained(void **state)
{
    static const char *const cases[][2] = {
        {"a", "takes two tables"},
        {"a, absent", "no such table: absent"},
        {"a SPLIT p, b", "expected \"table\" or"},
        {"a PARTITIONED q, b", "a has no column q"},
        {"a PARTITIONED p, b PARTITIONED q", "by the same column"},
        {"a, thread", "thread has no column ts"},
        {"b, counter", "neither b nor counter has a column dur"},
        {"a, a", "duplicate column name: p"},
    };

    assert_answer(*state, "CREATE VIEW a AS SELECT 1 ts, 1 dur, 1 p; CREATE VIEW b AS SELECT 1 ts, 1 q", "");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *sql = memory_printf("CREATE VIRTUAL TABLE j USING SPAN_JOIN(%s)", cases[i][0]);

        assert_answer_contains(*state, sql, cases[i][1]);
        free(sql);
    }
    assert_answer_contains(*state,
                           "CREATE VIRTUAL TABLE j USING SPAN_JOIN(a, b); DROP VIEW b;"
                           "CREATE VIEW b AS SELECT ts, q FROM j; SELECT * FROM j",
                           "nested more than");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(joins_agree_with_the_quadratic_way, set_up_empty, close_with_trace),
        cmocka_unit_test_setup_teardown(text_partitions_and_instants_work, set_up_empty, close_with_trace),
        cmocka_unit_test_setup_teardown(wrong_joins_are_explained, set_up_empty, close_with_trace),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
