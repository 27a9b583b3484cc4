/* The forms that a file may take, and damage to it. */
#include "importers/formats.h"
#include "tests/json/load_json.h"

#define A "{'ph':'X','name':'a','ts':1,'dur':1}"
#define B "{'ph':'X','name':'b','ts':3,'dur':1,'args':{'list':[{'k':1}]}}"
#define A_AND_B "a|1000|1000|0\nb|3000|1000|0"

static void every_form_of_file_gives_the_same_slices(void **state)
{
    static const char *const forms[] = {
        "{'traceEvents':[" A "," B "]}",
        "\xef\xbb\xbf\r\n\r\n[\r\n" A ",\r\n\r\n" B "\r\n]\r\n",
        "[," A ",," B ",]",
        "[" A ",\n" B ",\n",
        A "\n" B "\n",
        "[" A "][" B "]",
        "{'traceEvents':[" A "]}\n{'traceEvents':[" B "],}",
        "[12] tracing started\n[" A "," B "]",
        "{'version':1,'frames':{'1':{'a':[1,'}']}},'traceEvents':[" A "," B "],'displayTimeUnit':'ns'}",
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        assert_json_gives(forms[i], SLICES WARNINGS, A_AND_B);
}

static void reading_goes_on_after_damage(void **state)
{
    static const char *const damaged[] = {
        "[" A ",{'ph':'X','name':'bro\n" B "]",
        "[" A ",{'ph':'X','args':{'list':[{'a':1},{'b':2}],'s':'bro\n" B "]",
        "[" A ",{'ph':'X','args':{'a':1,\n" B "]",
        "[" A ",{'ph':'X','args':{'list':[1,\n" B "]",
        "[" A ",\nwarning: buffer full\n" B "]",
        "{'other' 1,'traceEvents':[" A "," B "],'more':1}",
        "{'traceEvents':[" A "," B "]}\nDone.\n",
        "{'traceEvents':[" A "," B "], oops}",
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(damaged); i++)
        assert_json_gives(damaged[i], SLICES WARNINGS, A_AND_B "\njson_tokenizer_failure|1");
}

static void args_nested_too_deep_spoil_only_their_event(void **state)
{
    struct buffer json = {0};

    (void)state;
    buffer_add_text(&json, "[" A ",{'ph':'i','ts':2,'args':{'a':");
    for (int i = 0; i < 200000; i++)
        buffer_add_byte(&json, i < 100000 ? '[' : ']');
    buffer_add_text(&json, "}}," B "]");
    assert_json_gives(buffer_text(&json), SLICES WARNINGS, A_AND_B "\njson_tokenizer_failure|1");
    buffer_free(&json);
}

static void a_cut_anywhere_keeps_the_whole_events_and_says_so(void **state)
{
    struct buffer json = {0};

    (void)state;
    buffer_add_text(&json, "{'traceEvents':[" A);
    const size_t first_end = json.size;

    buffer_add_text(&json, "," B);
    const size_t second_end = json.size;

    buffer_add_text(&json, "],'frames':[1],'metadata':{'a':'\\u00e9'}}");
    for (size_t size = first_end; size < json.size; size += 2) {
        struct trace *trace = test_load(bytes_take(with_double_quotes(&json), size));

        assert_query(trace, "SELECT count(*) FROM slice;" WARNINGS,
                     size < second_end ? "1\ntrace_cut_off|1" : "2\ntrace_cut_off|1");
        trace_free(trace);
    }
    buffer_free(&json);
}

static void a_changed_byte_spoils_at_most_its_neighbours(void **state)
{
    struct buffer json = {0};
    uint64_t seed = 3;

    (void)state;
    buffer_add_text(&json, "[" A "," B "," A "," B "," A "," B "]");
    with_double_quotes(&json);
    for (size_t i = 4; i < json.size; i++) {
        const uint8_t original = json.data[i];

        json.data[i] = (uint8_t) "\"\\{}[],:\0x"[random_below(&seed, 10)];
        struct trace *trace = test_load(buffer_bytes(&json));

        assert_in_range(trace->slice.rows, 4, 6);
        trace_free(trace);
        json.data[i] = original;
    }
    buffer_free(&json);
}

static void files_without_events_are_errors(void **state)
{
    (void)state;
    assert_load_fails(BYTES_LITERAL("{\"traceEvents\":[]}"), "holds no whole trace event");
    assert_load_fails(BYTES_LITERAL("[\n]"), "holds no whole trace event");
    assert_load_fails(BYTES_LITERAL("[{\"ph\":\"X\"}]"), "the first has no number in \"ts\"");
    assert_load_fails(BYTES_LITERAL("{\"name\":\"package\"}"), "not a trace in a known format");
    assert_int_equal(json_importer.probe(BYTES_LITERAL("<html>\n{\"traceEvents\":[]}")), MATCH_NO);
}

static void values_may_be_larger_than_the_window(void **state)
{
    struct buffer json = {0};

    (void)state;
    buffer_add_text(&json, "{'frames':[");
    for (int i = 0; i < 20000; i++)
        buffer_printf(&json, "{'id':%d},", i);
    buffer_printf(&json, "],'note':'%300000s','traceEvents':[{'ph':'i','ts':0,'args':{'s':'%500000s'}}", "",
                  "");
    for (int i = 1; i <= 10000; i++)
        buffer_printf(&json, ",{'ph':'X','name':'caf\\u00e9','ts':%d,'dur':0.5}", i);
    buffer_add_text(&json, "]}");
    assert_json_gives(buffer_text(&json),
                      "SELECT name, count(*), sum(dur), max(length(extract_arg(arg_set_id, 'args.s')))"
                      " FROM slice GROUP BY name ORDER BY name;" WARNINGS,
                      "[No name]|1|0|500000\ncafé|10000|5000000|NULL");
    buffer_free(&json);
}

static void facts_about_the_recording_reach_metadata(void **state)
{
    (void)state;
    assert_json_gives("{'otherData':{'n':4,'on':true,'off':false},'traceEvents':[" A "],"
                      "'metadata':{'os':'Li\\u006eux','gpu':{'id':1},'none':null}}",
                      "SELECT name, int_value, str_value FROM metadata WHERE name GLOB 'json*' ORDER BY name",
                      "json_metadata.gpu|NULL|{\"id\":1}\njson_metadata.n|4|NULL\njson_metadata.off|0|NULL\n"
                      "json_metadata.on|1|NULL\njson_metadata.os|NULL|Linux");
}

static void embedded_kernel_text_shares_threads_with_the_events(void **state)
{
    struct buffer json = {0};

    (void)state;
    buffer_add_text(&json,
                    "{'traceEvents':[{'ph':'X','name':'task','pid':7,'tid':7,'ts':1000000,'dur':900000}],"
                    "'systemTraceEvents':'# tracer: nop\\n");
    /* Long enough for escapes to straddle the window's end. */
    for (int i = 1; i <= 9000; i += 2)
        buffer_printf(&json,
                      "app-7 [000] .... 1.%06d: tracing_mark_write: B|7|\\'\\ud83d\\ude00\\ud83d\\ude00\\'\\n"
                      "app-7 [000] .... 1.%06d: tracing_mark_write: E|7\\n",
                      i, i + 1);
    buffer_add_text(&json, "'}");
    assert_json_gives(buffer_text(&json),
                      "SELECT name, depth, count(*) FROM slice GROUP BY 1, 2 ORDER BY 2;" WARNINGS,
                      "task|0|1\n\"😀😀\"|1|4500");
    buffer_free(&json);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_form_of_file_gives_the_same_slices),
        cmocka_unit_test(reading_goes_on_after_damage),
        cmocka_unit_test(args_nested_too_deep_spoil_only_their_event),
        cmocka_unit_test(a_cut_anywhere_keeps_the_whole_events_and_says_so),
        cmocka_unit_test(a_changed_byte_spoils_at_most_its_neighbours),
        cmocka_unit_test(files_without_events_are_errors),
        cmocka_unit_test(values_may_be_larger_than_the_window),
        cmocka_unit_test(facts_about_the_recording_reach_metadata),
        cmocka_unit_test(embedded_kernel_text_shares_threads_with_the_events),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
