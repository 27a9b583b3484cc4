/* Debug annotations and typed fields. */
#include <zlib.h>

#include "importers/common/wire.h"
#include "tests/perfetto/notation.h"

#define INSTANT(fields) "packet{ts:5 seq:1 event{type:INSTANT " fields "}}"

#define DEMO_FILE                                                                             \
    "file{package:'demo'"                                                                     \
    " enum{called:'Mode' value{called:'READ' 2:1} value{called:'WRITE' 2:2}}"                 \
    " message{called:'Job'"                                                                   \
    "  field{called:'owner_pid' number:1 kind:INT32 options{is_pid:1}}"                       \
    "  field{called:'helper' number:2 kind:UINT32 label:REPEATED options{is_tid:1}}"          \
    "  field{called:'mode' number:3 kind:ENUM of:'Mode'}"                                     \
    "  field{called:'access' number:4 kind:INT32 options{flags_enum:'Mode'}}"                 \
    "  field{called:'delta' number:5 kind:SINT64} field{called:'share' number:6 kind:DOUBLE}" \
    "  field{called:'done' number:7 kind:BOOL} field{called:'raw' number:8 kind:BYTES}"       \
    "  field{called:'next' number:9 kind:MESSAGE label:REPEATED of:'.demo.Job'}"              \
    "  field{called:'notes' number:10 kind:MESSAGE of:'.perfetto.protos.DebugAnnotation'}"    \
    "  field{called:'source_location_iid' number:11 kind:UINT32}"                             \
    "  3{called:'Inner' 6{called:'job' extends:'perfetto.protos.TrackEvent' number:1000 kind:MESSAGE of:'Job'}}}}"
#define DEMO_SCHEMA "packet{schema{set{" DEMO_FILE "}}}"

static void assert_args(const char *notation, const char *expected)
{
    struct trace *trace = load_notation(notation);

    assert_query(trace, SLICE_ARGS, expected);
    trace_free(trace);
}

static void annotations_of_every_shape_become_args(void **state)
{
    (void)state;
    assert_args(
        INSTANT(
            "debug{key:'a.b[c]' 2:1} debug{key:'u' 3:7} debug{key:'r' 5:0.5} debug{key:'p' 7:255}"
            "debug{int:-1} debug{key:'d' entry{key:'list' item{int:1} item{} item{entry{key:'x' text:'y'}}}}"),
        "debug.a_b_c_|true\ndebug.d.list[0]|1\ndebug.d.list[1].x|y\ndebug.p|0xff\ndebug.r|0.5\ndebug.u|7\n"
        "debug.unnamed|-1");
    assert_args(INSTANT("debug{key:'n' nested{2:'a' 2:'b' 3{5:1} 3{4{6:1.5} 4{7:0} 4{8:'s'}}}}"),
                "debug.n.a|1\ndebug.n.b[0]|1.5\ndebug.n.b[1]|false\ndebug.n.b[2]|s");
    assert_args(INSTANT("debug{key:'j' json:'{\"a\":[1,2]}'} debug{key:'k' json:'oops'}"),
                "debug.j.a[0]|1\ndebug.j.a[1]|2\ndebug.k|oops");
}

static void a_terminator_is_not_part_of_a_string(void **state)
{
    struct trace *trace =
        load_notation(INSTANT("debug{key:'c' text:[104 105 0]} debug{key:'raw' text:[104 0 105 0]}"));

    (void)state;
    assert_query(trace, "SELECT hex(string_value) FROM args WHERE key GLOB 'debug.*' ORDER BY key",
                 "6869\n68006900");
    trace_free(trace);
}

static void the_same_bytes_follow_their_own_interned_data(void **state)
{
    (void)state;
    assert_args("packet{seq:1 interned{keys{iid:1 is:'a'} 29{iid:1 is:'x'}}}"
                "packet{seq:2 interned{keys{iid:1 is:'b'} 29{iid:1 is:'y'}}}"
                "packet{ts:1 seq:1 event{type:INSTANT debug{key_iid:1 17:1}}}"
                "packet{ts:2 seq:2 event{type:INSTANT debug{key_iid:1 17:1}}}"
                "packet{ts:3 seq:1 event{type:INSTANT debug{key_iid:1 17:1}}}"
                "packet{ts:4 seq:1 interned{29{iid:1 is:'z'}} event{type:INSTANT debug{key_iid:1 17:1}}}",
                "debug.a|x\ndebug.b|y\ndebug.a|x\ndebug.a|z");
}

static void interned_locations_and_stacks_are_spelt_out(void **state)
{
    (void)state;
    assert_args(
        "packet{seq:1 interned{locations{iid:1 2:'a\\b.c' 3:'run' 4:7} 43{iid:1 is:'order 9'} 25{iid:1 is:'Paint'}"
        "                      7{iid:1 2:[1 2]} 6{iid:1 2:1} 6{iid:2 2:2} 5{iid:1 is:'main'} 5{iid:2 is:'work'}}}" INSTANT(
            "5{1:1} 54:1") INSTANT("56:1 52:3 28{4:1 3:8}"),
        "correlation_id|order 9\ntask.posted_from.file_name|a/b.c\ntask.posted_from.function_name|run\n"
        "task.posted_from.line_number|7\ncallstack.frames[0].function_name|main\n"
        "callstack.frames[1].function_name|work\nchrome_histogram_sample.name|Paint\n"
        "chrome_histogram_sample.sample|8\ncorrelation_id|tp:#3");
}

static void a_descriptor_names_fields_that_came_before_it(void **state)
{
    (void)state;
    assert_args(
        "packet{ts:1 seq:1 interned{locations{iid:4 2:'f.c' 3:'f'}} event{type:INSTANT"
        "  1000{3:2 4:11 5:3 6:0.5 7:1 8:'hi' 9{3:9} 9{} 10{key:'note' int:1} 11:4 12:6}}}"
        "packet{seq:1 flags:CLEARED}" DEMO_SCHEMA,
        "job.access[0]|READ\njob.access[1]|WRITE\njob.access[2]|0x8\njob.delta|-2\njob.done|true\njob.field_12|6\n"
        "job.file_name|f.c\njob.function_name|f\njob.mode|WRITE\njob.next[0].mode|9\njob.next[1]|NULL\n"
        "job.note|1\njob.raw|aGk=\njob.share|0.5");
    assert_args(INSTANT("debug{key:'v' 16:'.demo.Job' 14{3:1}}") DEMO_SCHEMA, "debug.v.mode|READ");
}

static void a_descriptor_may_be_compressed(void **state)
{
    struct buffer set = {0};
    struct buffer file = {0};
    uint8_t packed[1024];
    z_stream gzip = {.next_out = packed, .avail_out = sizeof packed};

    (void)state;
    encode(&set, DEMO_FILE);
    gzip.next_in = set.data;
    gzip.avail_in = (uInt)set.size;
    deflateInit2(&gzip, 1, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY);
    assert_int_equal(deflate(&gzip, Z_FINISH), Z_STREAM_END);
    deflateEnd(&gzip);
    const size_t packet = wire_begin_message(&file, 1);
    const size_t schema = wire_begin_message(&file, 72);

    wire_add_bytes(&file, 2, bytes_of(packed, gzip.total_out));
    wire_end_message(&file, schema);
    wire_end_message(&file, packet);
    encode(&file, INSTANT("1000{7:0}") "packet{schema{2:'junk'}}");
    struct trace *trace = load_encoded(&file);

    assert_query(trace, SLICE_ARGS, "job.done|false");
    assert_int_equal(stat_value(trace, "packet_damaged"), 1);
    buffer_free(&set);
    trace_free(trace);
}

static void undescribed_fields_are_kept_by_number(void **state)
{
    (void)state;
    assert_args(
        INSTANT("2000:5 2000:6 2001:'text' 2002{1:-1 2{3:'deep'}} 2003:[0 1] 38{5:1 2:'wrong type'}"),
        "chrome_mojo_event_info.field_2|wrong type\nchrome_mojo_event_info.is_reply|true\nfield_2000|5\n"
        "field_2000_2|6\nfield_2001|text\nfield_2002.field_1|-1\nfield_2002.field_2.field_3|deep\n"
        "field_2003|AAE=");
}

static void ids_get_companions_for_whoever_held_them_then(void **state)
{
    struct trace *trace =
        load_notation(DEMO_SCHEMA WORKER "packet{ts:1 event{type:INSTANT 1000{1:20 2:[99 11]}}}"
                                         "packet{ts:2 track{uuid:2 process{pid:20 process_name:'first'}}}"
                                         "packet{ts:3 event{type:INSTANT 1000{1:20 2:[99 11]}}}"
                                         "packet{ts:4 track{uuid:3 process{pid:20 process_name:'second'}}}"
                                         "packet{ts:5 event{type:INSTANT 1000{1:20 2:[99 11]}}}");

    (void)state;
    assert_query(
        trace,
        "SELECT extract_arg(arg_set_id, 'job.owner_pid'),"
        " (SELECT name FROM process WHERE upid = extract_arg(s.arg_set_id, 'job.owner_upid')),"
        " extract_arg(arg_set_id, 'job.helper_utid[0]'),"
        " (SELECT name FROM thread WHERE utid = extract_arg(s.arg_set_id, 'job.helper_utid[1]')) FROM slice s",
        "20|NULL|NULL|worker\n20|first|NULL|worker\n20|second|NULL|worker");
    assert_query(trace, "SELECT key, annotation FROM arg_annotation WHERE key GLOB 'job.*' ORDER BY key",
                 "job.helper_utid|utid\njob.owner_upid|upid");
    trace_free(trace);
}

static void android_events_start_and_end_processes(void **state)
{
    struct trace *trace = load_notation("packet{ts:1 event{type:INSTANT 2010{1:10007 2:40 3:'com.app'}}}"
                                        "packet{ts:9 event{type:INSTANT 2013{2:40}}}");

    (void)state;
    assert_query(trace, "SELECT name, uid, end_ts FROM process WHERE pid = 40", "com.app|10007|9");
    trace_free(trace);
}

/* An event whose field `outermost` holds `field` inside `field`, 100,000 deep. It is written backwards. */
static void add_deep_event(struct buffer *file, uint32_t outermost, uint32_t field)
{
    enum {
        DEPTH = 100000,
        ROOM = DEPTH * 6
    };
    uint8_t *nest = memory_allocate(ROOM, 1);
    size_t size = 0;

    for (int level = 0; level < DEPTH; level++) {
        uint8_t head[2 * VARINT_MAX_SIZE];
        const size_t head_size =
            (size_t)(varint_write(varint_write(head, field << 3 | WIRE_BYTES), size) - head);

        size += head_size;
        memcpy(nest + ROOM - size, head, head_size);
    }
    const size_t packet = wire_begin_message(file, 1);

    encode(file, "ts:1");
    const size_t event = wire_begin_message(file, 11);

    encode(file, "type:INSTANT debug{key:'kept' int:1}");
    wire_add_bytes(file, outermost, bytes_of(nest + ROOM - size, size));
    wire_end_message(file, event);
    wire_end_message(file, packet);
    free(nest);
}

static void nesting_100000_deep_is_counted_as_damage(void **state)
{
    static const uint32_t nests[][2] = {{4, 11}, {4, 12}, {4, 14}, {1000, 9}, {3000, 1}};
    struct buffer file = {0};

    (void)state;
    encode(&file, DEMO_SCHEMA);
    for (size_t i = 0; i < COUNT_OF(nests); i++)
        add_deep_event(&file, nests[i][0], nests[i][1]);
    struct trace *trace = load_encoded(&file);

    assert_query(trace, "SELECT sum(extract_arg(arg_set_id, 'debug.kept')) FROM slice", "5");
    assert_int_equal(stat_value(trace, "track_event_args_too_deep"), COUNT_OF(nests));
    trace_free(trace);
}

static void damaged_args_are_counted_for_each_event(void **state)
{
    struct trace *trace = load_notation(INSTANT("debug{key:'a' nested{3{5:1}}}") INSTANT(
        "debug{key:'a' nested{3{5:1}}}") INSTANT("debug:'\x0f'") INSTANT("34:9 56:9"));

    (void)state;
    assert_int_equal(trace->slice.rows, 4);
    assert_int_equal(stat_value(trace, "track_event_args_damaged"), 3);
    assert_int_equal(stat_value(trace, "track_event_args_not_interned"), 1);
    trace_free(trace);
}

static void a_long_key_over_a_large_array_takes_bounded_memory(void **state)
{
    struct buffer file = {0};
    const size_t packet = wire_begin_message(&file, 1);

    (void)state;
    encode(&file, "8:1");
    const size_t event = wire_begin_message(&file, 11);

    encode(&file, "9:3 4{10:'kept' 4:5}");
    const size_t annotation = wire_begin_message(&file, 4);

    encode(&file, "10:'%04000d'", 0);
    for (int i = 0; i < 10000; i++)
        encode(&file, "12{4:1}");
    wire_end_message(&file, annotation);
    wire_end_message(&file, event);
    wire_end_message(&file, packet);
    struct trace *trace = load_encoded(&file);

    assert_in_range(string_count(&trace->args.keys), 8000, 9000);
    assert_query(trace, "SELECT extract_arg(arg_set_id, 'debug.kept') FROM slice", "5");
    assert_int_equal(stat_value(trace, "track_event_args_too_deep"), 1);
    trace_free(trace);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_long_key_over_a_large_array_takes_bounded_memory),
        cmocka_unit_test(annotations_of_every_shape_become_args),
        cmocka_unit_test(a_terminator_is_not_part_of_a_string),
        cmocka_unit_test(the_same_bytes_follow_their_own_interned_data),
        cmocka_unit_test(interned_locations_and_stacks_are_spelt_out),
        cmocka_unit_test(a_descriptor_names_fields_that_came_before_it),
        cmocka_unit_test(a_descriptor_may_be_compressed),
        cmocka_unit_test(undescribed_fields_are_kept_by_number),
        cmocka_unit_test(ids_get_companions_for_whoever_held_them_then),
        cmocka_unit_test(android_events_start_and_end_processes),
        cmocka_unit_test(nesting_100000_deep_is_counted_as_damage),
        cmocka_unit_test(damaged_args_are_counted_for_each_event),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
