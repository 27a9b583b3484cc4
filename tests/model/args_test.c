#include <inttypes.h>

#include "model/trace.h"
#include "tests/support/test.h"

static int set_up(void **state)
{
    *state = trace_new();
    return 0;
}

static int tear_down(void **state)
{
    trace_free(*state);
    return 0;
}

static void assert_args(const struct trace *trace, arg_set_id id, const char *expected)
{
    struct arg_list list = {0};
    struct buffer text = {0};

    args_read(trace, id, &list);
    for (size_t i = 0; i < list.args.count; i++) {
        const struct arg *arg = &list.args.items[i];

        buffer_printf(&text, "%s%.*s=", i ? " " : "", BYTES_PRINTF(arg->key));
        if (arg->kind == ARG_STRING || arg->kind == ARG_JSON)
            buffer_add(&text, arg->text);
        else if (arg->kind == ARG_REAL)
            buffer_printf(&text, "%g", arg->real);
        else if (arg->kind != ARG_NULL)
            buffer_printf(&text, "%" PRId64, arg->integer);
    }
    assert_string_equal(buffer_text(&text), expected);
    buffer_free(&text);
    arg_list_free(&list);
}

static arg_set_id store_integers(struct trace *trace, const char *const keys[], int64_t first_value)
{
    struct buffer set = {0};

    for (; *keys; keys++)
        args_add_integer(&set, arg_key_of(trace, *keys), ARG_INT, first_value++);
    const arg_set_id id = args_store(trace, &set);
    buffer_free(&set);
    return id;
}

static void decode_as_text(const struct trace *trace, struct bytes encoded, struct arg_list *list)
{
    (void)trace;
    arg_list_add(list, (struct arg){.key = BYTES_LITERAL("late"), .kind = ARG_STRING, .text = encoded});
}

static void every_kind_comes_back(void **state)
{
    struct trace *trace = *state;
    struct buffer set = {0};

    assert_true(args_store(trace, &set) == ARG_SET_NONE);
    args_add_integer(&set, arg_key_of(trace, "min"), ARG_INT, INT64_MIN);
    args_add_real(&set, arg_key_of(trace, "real"), 2.5);
    args_add_null(&set, arg_key_of(trace, "null"));
    args_add_string(&set, arg_key_of(trace, "id"), ARG_STRING, string_intern_text(&trace->strings, "one"));
    args_add_text(&set, arg_key_of(trace, "json"), ARG_JSON, BYTES_LITERAL("[]"));
    args_add_deferred(trace, &set, decode_as_text, BYTES_LITERAL("raw"));
    assert_args(trace, args_store(trace, &set),
                "min=-9223372036854775808 real=2.5 null= id=one json=[] late=raw");
    assert_args(trace, ARG_SET_NONE, "");
    assert_args(trace, ARG_SET_FIRST_STORED + 1, "");
    buffer_free(&set);
}

static void a_merge_replaces_values_and_continues_arrays(void **state)
{
    struct trace *trace = *state;
    const arg_set_id begin = store_integers(trace, (const char *[]){"a[0].x", "a[1].x", "b", NULL}, 1);
    const arg_set_id end = store_integers(trace, (const char *[]){"b", "a[0].x", "a[0].y", "c[0]", NULL}, 10);

    assert_args(trace, args_merge(trace, begin, end), "a[0].x=1 a[1].x=2 b=10 a[2].x=11 a[2].y=12 c[0]=13");
    assert_true(args_merge(trace, begin, ARG_SET_NONE) == begin);
}

static void a_long_chain_of_merges_is_read_without_recursion(void **state)
{
    struct trace *trace = *state;
    arg_set_id id = ARG_SET_NONE;

    for (int64_t i = 1; i <= 100000; i++)
        id = args_merge(trace, id, store_integers(trace, (const char *[]){"step", NULL}, i));
    assert_args(trace, id, "step=100000");
}

static void flat_keys_drop_only_indexes(void **state)
{
    struct arg_list list = {0};

    (void)state;
    arg_list_add(&list, (struct arg){.key = BYTES_LITERAL("a[12].b[x][3].c[")});
    assert_true(bytes_equal(list.args.items[0].flat_key, BYTES_LITERAL("a.b[x].c[")));
    arg_list_free(&list);
}

static void a_repeated_set_is_stored_once(void **state)
{
    const char *const keys[] = {"a", "b", NULL};
    const arg_set_id first = store_integers(*state, keys, 1);

    assert_true(store_integers(*state, keys, 2) != first);
    assert_true(store_integers(*state, keys, 1) == first);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(every_kind_comes_back, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_merge_replaces_values_and_continues_arrays, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_long_chain_of_merges_is_read_without_recursion, set_up, tear_down),
        cmocka_unit_test(flat_keys_drop_only_indexes),
        cmocka_unit_test_setup_teardown(a_repeated_set_is_stored_once, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
