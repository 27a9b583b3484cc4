/* The args table, extract_arg() and arg_set_to_json(). Each set belongs to the slice with its number. */
#include "tests/sql/answers.h"

static void add_int(struct trace *trace, struct buffer *set, const char *key, int64_t value)
{
    args_add_integer(set, arg_key_of(trace, key), ARG_INT, value);
}

static void add_slice(struct trace *trace, struct buffer *set)
{
    column_set(&trace->slice.arg_set_id, row_add(&trace->slice.rows), args_store(trace, set));
}

static void add_numbered(struct trace *trace, struct buffer *set, const char *const *keys)
{
    for (int64_t i = 0; keys[i]; i++)
        add_int(trace, set, keys[i], i);
    add_slice(trace, set);
}

static void add_every_kind(struct trace *trace, struct buffer *set)
{
    add_int(trace, set, "n[0]", -3);
    args_add_integer(set, arg_key_of(trace, "u"), ARG_UINT, -1);
    args_add_integer(set, arg_key_of(trace, "b"), ARG_BOOL, 1);
    args_add_integer(set, arg_key_of(trace, "p"), ARG_POINTER, 255);
    args_add_real(set, arg_key_of(trace, "r"), 0.1);
    args_add_text(set, arg_key_of(trace, "s"), ARG_STRING, BYTES_LITERAL("a\"b"));
    args_add_text(set, arg_key_of(trace, "j"), ARG_JSON, BYTES_LITERAL("{}"));
    args_add_null(set, arg_key_of(trace, "z"));
    add_slice(trace, set);
}

static void add_ids(struct trace *trace, struct buffer *set)
{
    column_set_string(&trace->process.name, row_add(&trace->process.rows),
                      string_intern_text(&trace->strings, "indexer"));
    row_add(&trace->thread.rows);
    column_set_string(&trace->thread.name, row_add(&trace->thread.rows),
                      string_intern_text(&trace->strings, "worker"));
    args_annotate(trace, BYTES_LITERAL("job.target_upid"), ANNOTATION_UPID);
    args_annotate(trace, BYTES_LITERAL("utid"), ANNOTATION_UTID);
    args_annotate(trace, BYTES_LITERAL("peer"), ANNOTATION_UPID);
    args_annotate(trace, BYTES_LITERAL("peer"), ANNOTATION_UTID);
    add_int(trace, set, "job.target_upid", 0);
    add_int(trace, set, "utid[0]", 0);
    add_int(trace, set, "utid[1]", 1);
    add_int(trace, set, "utid[2]", 99);
    add_int(trace, set, "peer", 1);
    add_int(trace, set, "other_upid", 0);
    add_slice(trace, set);
    add_int(trace, set, "thread_name", 7);
    add_int(trace, set, "utid", 1);
    add_slice(trace, set);
}

static int set_up(void **state)
{
    struct trace *trace = trace_new();
    struct buffer set = {0};
    struct buffer deep = {0};

    add_every_kind(trace, &set);
    add_ids(trace, &set);
    add_numbered(trace, &set,
                 (const char *const[]){"a.b[0].c", "x", "a.b[0].d", "a.b[1][0]", "a.e", "a.b[3]", NULL});
    add_numbered(
        trace, &set,
        (const char *const[]){"a", "a.b", "c.d", "c", "c[0]", "e[4000000]", "f[x]", "g[1", "", "h.", NULL});
    for (int i = 0; i < 100000; i++)
        buffer_add_text(&deep, "k.");
    add_numbered(trace, &set, (const char *const[]){buffer_text(&deep), NULL});
    add_slice(trace, &set);
    buffer_free(&set);
    buffer_free(&deep);
    *state = open_with_trace(trace);
    return 0;
}

static void args_table_shows_every_kind(void **state)
{
    assert_answer(
        *state,
        "SELECT flat_key, key, int_value, string_value, real_value, value_type, display_value"
        " FROM slice JOIN args USING (arg_set_id) WHERE slice.id = 0",
        "n|n[0]|-3|NULL|NULL|int|-3\nu|u|-1|NULL|NULL|uint|18446744073709551615\nb|b|1|NULL|NULL|bool|true\n"
        "p|p|255|NULL|NULL|pointer|0xff\nr|r|NULL|NULL|0.1|real|0.1\ns|s|NULL|a\"b|NULL|string|a\"b\n"
        "j|j|NULL|{}|NULL|json|{}\nz|z|NULL|NULL|NULL|null|NULL");
}

static void filters_on_args_match_a_plain_copy(void **state)
{
    static const char *const tails[] = {
        "key = 'prev_pid'",
        "key = 'next_utid'",
        "key = 'absent'",
        "flat_key = 'upid'",
        "key = 'PID' COLLATE NOCASE",
        "key = 5",
        "key IN ('pid', 'prio')",
        "arg_set_id = 7",
        "arg_set_id = '7'",
        "arg_set_id = 7.0",
        "arg_set_id = 7.5",
        "arg_set_id = -1",
        "arg_set_id = 9999999",
        "arg_set_id = 10000000001",
        "arg_set_id = 19999999999",
        "arg_set_id = NULL",
        "arg_set_id IN (9, 8) AND key = 'pid'",
        "arg_set_id = 3 OR key = 'vec'",
    };
    void *example = open_example();

    (void)state;
    assert_answer(
        example,
        "CREATE TABLE plain AS SELECT id, arg_set_id, key, flat_key FROM args; SELECT count(*) > 0 FROM plain",
        "1");
    for (size_t i = 0; i < COUNT_OF(tails); i++) {
        char *ours = memory_printf("SELECT count(*), sum(id %% 1000003) FROM args WHERE %s", tails[i]);
        char *plain = memory_printf("SELECT count(*), sum(id %% 1000003) FROM plain WHERE %s", tails[i]);

        assert_same_answer(example, ours, plain);
        free(ours);
        free(plain);
    }
    assert_same_answer(
        example,
        "SELECT key, count(*), sum(extract_arg(arg_set_id, key)) FROM args WHERE int_value < 1e12 GROUP BY 1",
        "SELECT key, count(*), sum(int_value) FROM args WHERE int_value < 1e12 GROUP BY 1");
    assert_answer(example,
                  "SELECT DISTINCT extract_arg(arg_set_id, 'next_thread_name') FROM ftrace_event"
                  " WHERE name = 'sched_switch' AND extract_arg(arg_set_id, 'next_pid') = 167",
                  "journal");
    close_with_trace(&example);
}

static void counts_of_args_match_a_plain_copy(void **state)
{
    static const char *const queries[][2] = {
        {"SELECT count(*) FROM", ""},
        {"SELECT DISTINCT flat_key FROM", "ORDER BY 1"},
        {"SELECT key, flat_key, value_type, count(*) FROM", "GROUP BY 1, 2, 3"},
        {"SELECT display_value, count(*) FROM", "GROUP BY 1"},
        {"SELECT string_value, count(*) FROM", "WHERE key = 'next_comm' GROUP BY 1"},
        {"SELECT int_value, count(*) FROM", "WHERE key = 'next_utid' GROUP BY 1"},
        {"SELECT count(*), max(real_value), count(DISTINCT int_value) FROM", "WHERE flat_key != 'pid'"},
        {"SELECT count(*), count(DISTINCT arg_set_id) FROM", "WHERE key = 'prio'"},
        {"SELECT key, count(*) FROM", "WHERE arg_set_id = 7 GROUP BY 1"},
        /* In these SQLite tells rows apart by their rowids. */
        {"SELECT count(*) FROM ftrace_event e JOIN",
         "a ON (a.arg_set_id = e.arg_set_id AND key = 'prev_pid') OR (a.arg_set_id = e.arg_set_id AND key = 'next_pid') WHERE e.id < 50"},
        {"SELECT key, k, count(*) FROM (SELECT 'next_pid' k) FULL JOIN", "ON key = k GROUP BY 1, 2"},
        {"SELECT * FROM (SELECT key, flat_key, count(*) FROM",
         "GROUP BY 1, 2) WHERE key = 'pid' OR flat_key = 'prio' ORDER BY 1"},
    };
    void *databases[] = {open_example(), *state};

    for (size_t i = 0; i < COUNT_OF(databases) * COUNT_OF(queries); i++) {
        const char *const *query = queries[i % COUNT_OF(queries)];
        char *ours = memory_printf("%s args %s", query[0], query[1]);
        char *plain = memory_printf("CREATE TABLE IF NOT EXISTS copy AS SELECT * FROM args; %s copy %s",
                                    query[0], query[1]);

        assert_same_answer(databases[i / COUNT_OF(queries)], ours, plain);
        free(ours);
        free(plain);
    }
    close_with_trace(&databases[0]);
}

/* An OR keeps a query from being rewritten. */
static void grouping_by_an_arg_matches_the_plain_way(void **state)
{
    static const char *const queries[][2] = {
        {"SELECT extract_arg(arg_set_id, 'next_thread_name'), count(*) FROM ftrace_event", "GROUP BY 1"},
        {"SELECT name, extract_arg(e.arg_set_id, 'pid') pid, count(*) FROM ftrace_event e",
         "GROUP BY 1, pid"},
        {"SELECT count(*), max(extract_arg(arg_set_id, 'prev_comm')) FROM ftrace_event", ""},
        {"SELECT extract_arg(arg_set_id, 'pid'), extract_arg(arg_set_id, 'prio'), count(*) FROM ftrace_event",
         "GROUP BY 1, 2"},
        {"SELECT extract_arg(t.arg_set_id, 'x'), extract_arg(e.arg_set_id, 'comm'), count(*) FROM thread t JOIN ftrace_event e USING (utid)",
         "GROUP BY 1, 2"},
        {"SELECT extract_arg(arg_set_id, 'absent'), sum(dur) FROM slice", "GROUP BY 1"},
    };
    void *example = open_example();

    (void)state;
    for (size_t i = 0; i < COUNT_OF(queries) * 2; i++) {
        const char *const *query = queries[i / 2];
        char *ours = memory_printf("%s %s %s", query[0], i % 2 ? "WHERE ts > 0" : "", query[1]);
        char *plain = memory_printf("%s WHERE ts > 0 OR 0 %s", query[0], query[1]);

        assert_same_answer(example, ours, plain);
        free(ours);
        free(plain);
    }
    assert_answer_contains(
        example,
        "EXPLAIN QUERY PLAN SELECT extract_arg(arg_set_id, 'pid'), count(*) FROM ftrace_event"
        " WHERE name = 'sched_waking' GROUP BY 1",
        "name= TOTALS");
    close_with_trace(&example);
}

/* More groups than are added up at a time. */
static void groups_without_number_are_complete(void **state)
{
    struct trace *trace = trace_new();
    struct buffer set = {0};

    (void)state;
    for (int64_t i = 0; i < 270000; i++) {
        add_int(trace, &set, "n", i % 265000);
        add_slice(trace, &set);
    }
    void *database = open_with_trace(trace);

    assert_answer(database, "SELECT count(*), count(DISTINCT extract_arg(arg_set_id, 'n')) FROM slice",
                  "270000|265000");
    assert_answer(database, "SELECT count(*) >= 265000, count(DISTINCT int_value) FROM args", "1|265000");
    buffer_free(&set);
    close_with_trace(&database);
}

static void extract_arg_finds_values_and_names(void **state)
{
    assert_answer(
        *state,
        "SELECT extract_arg(arg_set_id, 'r'), extract_arg(arg_set_id, 'n'), extract_arg(arg_set_id, NULL),"
        " extract_arg(NULL, 'r'), extract_arg(5, 'r') FROM slice WHERE id = 0",
        "0.1|NULL|NULL|NULL|NULL");
    assert_answer(
        *state,
        "SELECT extract_arg(arg_set_id, 'job.target_process_name'), extract_arg(arg_set_id, 'thread_name[1]'),"
        " extract_arg(arg_set_id, 'other_process_name') FROM slice WHERE id = 1",
        "indexer|worker|NULL");
    assert_answer(*state, "SELECT extract_arg('x', 'r')", "error: an arg_set_id must be an integer");
    assert_answer(*state, "SELECT extract_arg(0, 1)", "error: the key for extract_arg() must be text");
}

#define JSON_OF(id) "SELECT arg_set_to_json(arg_set_id) FROM slice WHERE id = " #id

static void json_keeps_types_and_shape(void **state)
{
    assert_answer(
        *state, JSON_OF(0),
        "{\"n\":[-3],\"u\":18446744073709551615,\"b\":true,\"p\":\"0xff\",\"r\":0.1,\"s\":\"a\\\"b\",\"j\":{},\"z\":null}");
    assert_answer(*state, JSON_OF(3), "{\"a\":{\"b\":[{\"c\":0,\"d\":2},[3],null,5],\"e\":4},\"x\":1}");
    assert_answer(*state, JSON_OF(6), "NULL");
}

static void json_names_processes_and_threads(void **state)
{
    assert_answer(
        *state, JSON_OF(1),
        "{\"job\":{\"target_upid\":0,\"target_process_name\":\"indexer\"},\"utid\":[0,1,99],"
        "\"thread_name\":[null,\"worker\"],\"peer\":1,\"peer_thread_name\":\"worker\",\"other_upid\":0}");
    assert_answer(*state, JSON_OF(2), "{\"thread_name\":7,\"utid\":1}");
}

static void json_loses_no_arg_to_odd_keys(void **state)
{
    assert_answer(
        *state, JSON_OF(4),
        "{\"a\":0,\"a.b\":1,\"c\":{\"d\":2,\"\":3},\"c[0]\":4,\"e[4000000]\":5,\"f[x]\":6,\"g[1\":7,\"\":8,\"h\":{\"\":9}}");
    assert_answer(*state,
                  "SELECT json_valid(j), length(j) - length(replace(j, '{', ''))"
                  " FROM (SELECT arg_set_to_json(arg_set_id) j FROM slice WHERE id = 5)",
                  "1|256");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(args_table_shows_every_kind),
        cmocka_unit_test(filters_on_args_match_a_plain_copy),
        cmocka_unit_test(counts_of_args_match_a_plain_copy),
        cmocka_unit_test(extract_arg_finds_values_and_names),
        cmocka_unit_test(grouping_by_an_arg_matches_the_plain_way),
        cmocka_unit_test(groups_without_number_are_complete),
        cmocka_unit_test(json_keeps_types_and_shape),
        cmocka_unit_test(json_names_processes_and_threads),
        cmocka_unit_test(json_loses_no_arg_to_odd_keys),
    };

    return cmocka_run_group_tests(tests, set_up, close_with_trace);
}
