#include "tests/kernel/script.h"

#define TASKS "1 0 1 task_newtask pid=10 comm='client'\n2 0 1 task_newtask pid=20 comm='server'\n"
#define CALL \
    "10 0 10 binder_command cmd=0x40406300\n11 0 10 binder_transaction debug_id=1 to_proc=20 flags=0x10\n"
#define RECEIVED "20 1 20 binder_transaction_received debug_id=1\n"
#define REPLY                                 \
    "29 1 20 binder_command cmd=0x40406301\n" \
    "30 1 20 binder_transaction debug_id=2 to_proc=10 to_thread=10 reply=1\n"
#define FLOWS \
    "SELECT a.name, b.name FROM flow JOIN slice a ON a.id = slice_out JOIN slice b ON b.id = slice_in"

static void a_call_flows_to_its_reply_and_names_both_ends(void **state)
{
    struct trace *trace =
        script_load(TASKS CALL "12 0 10 binder_transaction_alloc_buf debug_id=1 data_size=80\n" RECEIVED REPLY
                               "31 1 20 binder_return cmd=0x7206\n39 0 10 binder_return cmd=0x7206\n"
                               "40 0 10 binder_transaction_received debug_id=2\n"
                               "41 0 10 binder_return cmd=0x80407203");

    (void)state;
    assert_query(trace, SLICES, "11|29|binder transaction\n20|10|binder reply");
    assert_query(trace, FLOWS, "binder transaction|binder reply");
    assert_query(trace,
                 "SELECT extract_arg(arg_set_id, 'calling thread_name'), "
                 "extract_arg(arg_set_id, 'destination process_name'), "
                 "extract_arg(arg_set_id, 'destination thread_name'), extract_arg(arg_set_id, 'data size'), "
                 "extract_arg(arg_set_id, 'flags') FROM slice",
                 "client|server|server|80|0x10 accepts-fds\nserver|client|client|NULL|0x00");
    trace_free(trace);
}

static void a_one_way_call_is_an_instant_at_each_end(void **state)
{
    struct trace *trace = script_load("5 1 20 binder_transaction_received debug_id=1\n"
                                      "11 0 10 binder_transaction debug_id=1 flags=1\n"
                                      "12 0 10 binder_transaction_alloc_buf debug_id=1\n" RECEIVED);

    (void)state;
    assert_query(trace, SLICES, "11|0|binder transaction async\n20|0|binder async rcv");
    assert_query(trace, FLOWS, "binder transaction async|binder async rcv");
    trace_free(trace);
}

static void a_failure_ends_the_slice_that_it_is_about(void **state)
{
    (void)state;
    assert_script(CALL "15 0 10 binder_return cmd=0x7205", SLICES, "11|4|binder transaction");
    assert_script(CALL RECEIVED "29 1 20 binder_command cmd=0x40406301\n31 1 20 binder_return cmd=0x7206\n"
                                "35 0 10 binder_return cmd=0x7211",
                  SLICES, "11|24|binder transaction\n20|11|binder reply");
    /* A nested call that is refused before it is sent leaves the outer one open. */
    assert_script(CALL "12 0 10 binder_command cmd=0x40406300\n13 0 10 binder_return cmd=0x7211\n"
                       "18 0 10 binder_return cmd=0x7212",
                  SLICES, "11|7|binder transaction");
}

static void a_reply_whose_call_was_not_seen_ends_no_other_slice(void **state)
{
    (void)state;
    assert_script("5 1 20 print buf='B|20|serving'\n" REPLY "50 1 20 print buf='E|20'", SLICES,
                  "5|45|serving");
}

static void the_old_driver_s_lock_is_waited_for_and_held(void **state)
{
    (void)state;
    assert_script(
        "1 0 1 binder_locked\n2 0 1 binder_unlock\n3 0 1 binder_lock\n5 0 1 binder_locked\n9 0 1 binder_unlock",
        SLICES, "3|2|binder lock waiting\n5|4|binder lock held");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_call_flows_to_its_reply_and_names_both_ends),
        cmocka_unit_test(a_one_way_call_is_an_instant_at_each_end),
        cmocka_unit_test(a_failure_ends_the_slice_that_it_is_about),
        cmocka_unit_test(a_reply_whose_call_was_not_seen_ends_no_other_slice),
        cmocka_unit_test(the_old_driver_s_lock_is_waited_for_and_held),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
