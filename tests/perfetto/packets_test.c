/* Framing, compression, damage and sequences. */
#include <zlib.h>
#include <zstd.h>

#include "importers/formats.h"
#include "importers/load.h"
#include "importers/perfetto/packet_stream.h"
#include "tests/perfetto/notation.h"

#define TICK(ts) "packet{ts:" #ts " seq:1 event{type:INSTANT name:'tick'}}"
#define TIMES "SELECT group_concat(ts) FROM slice"

static struct buffer compress_as(uint32_t field, struct bytes plain)
{
    struct buffer packed = {0};
    uLongf size = plain.size + plain.size / 8 + 1024;
    uint8_t *room = buffer_room(&packed, size);

    if (field == PACKET_ZSTD)
        size = ZSTD_compress(room, size, plain.data, plain.size, 1);
    else
        assert_int_equal(compress2(room, &size, plain.data, plain.size, 1), Z_OK);
    packed.size = size;
    return packed;
}

/* Frees `packets`, and leaves off the last `missing` bytes of the compressed data. */
static void add_compressed(struct buffer *out, uint32_t field, struct buffer *packets, size_t missing)
{
    struct buffer packed = compress_as(field, buffer_bytes(packets));
    const size_t start = wire_begin_message(out, 1);

    wire_add_bytes(out, field, bytes_of(packed.data, packed.size - missing));
    wire_end_message(out, start);
    buffer_free(&packed);
    buffer_free(packets);
}

static void compressed_packets_are_read_in_place(void **state)
{
    (void)state;
    for (uint32_t field = PACKET_DEFLATED; field <= PACKET_ZSTD; field += PACKET_ZSTD - PACKET_DEFLATED) {
        struct buffer file = {0};
        struct buffer inner = {0};

        encode(&file, "packet{seq:1 interned{names{iid:1 is:'before'}}}");
        for (int i = 0; i < 30000; i++)
            encode(&inner, "1{8:%d 10:1 11{9:3 10:1}}", i);
        encode(&inner, "packet{seq:1 interned{names{iid:2 is:'inside'}}}");
        add_compressed(&file, field, &inner, 0);
        encode(&file, "packet{ts:5 seq:1 event{type:INSTANT name_iid:2}}");
        struct trace *trace = load_encoded(&file);

        assert_query(trace, "SELECT name, count(*) FROM slice GROUP BY 1", "before|30000\ninside|1");
        assert_query(trace, "SELECT count(*) FROM stats WHERE severity != 'info'", "0");
        trace_free(trace);
    }
}

static void damaged_compression_loses_only_its_own_packet(void **state)
{
    struct buffer file = {0};
    struct buffer inner = {0};
    struct buffer twice = {0};

    (void)state;
    encode(&inner, TICK(1));
    add_compressed(&file, PACKET_DEFLATED, &inner, 2);
    encode(&inner, TICK(2));
    add_compressed(&file, PACKET_ZSTD, &inner, 3);
    encode(&inner, TICK(3));
    add_compressed(&twice, PACKET_ZSTD, &inner, 0);
    add_compressed(&file, PACKET_ZSTD, &twice, 0);
    encode(&file, "packet{133:'not zstd'}" TICK(4));
    struct trace *trace = load_encoded(&file);

    assert_query(trace, TIMES, "1,4");
    assert_int_equal(stat_value(trace, "compressed_packet_damaged"), 3);
    assert_int_equal(stat_value(trace, "packet_damaged"), 1);
    trace_free(trace);
}

static void a_cut_off_compressed_packet_gives_what_it_can(void **state)
{
    struct buffer file = {0};
    struct buffer inner = {0};

    (void)state;
    for (int i = 0; i < 1000; i++)
        encode(&inner, "1{8:%d 11{9:3}}", i);
    add_compressed(&file, PACKET_DEFLATED, &inner, 0);
    file.size /= 2;
    struct trace *trace = load_encoded(&file);

    assert_query(trace, "SELECT count(*) > 300, count(*) = max(ts) + 1 FROM slice", "1|1");
    assert_query(trace, "SELECT name FROM stats WHERE severity != 'info'", "trace_cut_off");
    trace_free(trace);
}

static void a_bomb_is_expanded_only_in_part(void **state)
{
    struct buffer file = {0};
    struct buffer inner = {0};
    struct buffer filler = {0};

    (void)state;
    encode(&inner, TICK(1));
    encode(&filler, "packet{36:'%04000d'}", 0);
    while (inner.size < 20 << 20)
        buffer_add(&inner, buffer_bytes(&filler));
    encode(&inner, TICK(2));
    add_compressed(&file, PACKET_ZSTD, &inner, 0);
    struct trace *trace = load_encoded(&file);

    assert_query(trace, TIMES, "1");
    assert_int_equal(stat_value(trace, "compressed_packet_damaged"), 1);
    buffer_free(&filler);
    trace_free(trace);
}

static void many_small_bombs_count_as_one(void **state)
{
    struct buffer file = {0};

    (void)state;
    for (int i = 0; i < 8; i++) {
        struct buffer inner = {0};

        encode(&inner, "packet{36:'%05000000d'}" TICK(1), 0);
        add_compressed(&file, PACKET_ZSTD, &inner, 0);
    }
    struct trace *trace = load_encoded(&file);

    assert_int_equal(trace->slice.rows, 3);
    assert_int_equal(stat_value(trace, "compressed_packet_damaged"), 5);
    trace_free(trace);
}

static void a_cut_off_file_shows_its_whole_packets(void **state)
{
    struct buffer file = {0};

    (void)state;
    encode(&file, TICK(1));
    const size_t packet_size = file.size;

    encode(&file, TICK(2) TICK(3));
    for (size_t size = packet_size; size <= file.size; size++) {
        struct trace *trace = test_load(bytes_of(file.data, size));

        assert_int_equal(trace->slice.rows, size / packet_size);
        assert_int_equal(stat_value(trace, "trace_cut_off"), size % packet_size != 0);
        trace_free(trace);
    }
    file.size = 0;
    encode(&file, "packet{ts:1 event{name:'%0200d'}}", 0);
    assert_load_fails(bytes_of(file.data, 100), "first packet");
    buffer_free(&file);
}

static void damage_is_counted_with_its_place(void **state)
{
    struct buffer file = {0};

    (void)state;
    encode(&file,
           "packet{ts:1 seq:1}packet:'\x0f'" TICK(2) "packet{ts:3 event:'\x0f'}packet{interned:'\x0f'}"
                                                     "packet{snapshot:'\x0f'}packet{track:'\x0f'}" TICK(4));
    const size_t whole_size = file.size;

    buffer_add_text(&file, "junk");
    encode(&file, TICK(5));
    struct trace *trace = load_encoded(&file);
    char *expected = memory_printf("packet_damaged|5\ntrace_damaged|at byte %zu", whole_size);

    assert_query(trace, TIMES, "2,4");
    assert_query(trace,
                 "SELECT name, value FROM stats WHERE name = 'packet_damaged';"
                 "SELECT name, detail FROM stats WHERE name = 'trace_damaged'",
                 expected);
    free(expected);
    trace_free(trace);
}

static void text_that_starts_with_a_blank_line_is_not_protobuf(void **state)
{
    static const char *const texts[] = {"\n", "\n{\"traceEvents\":[]}", "\n\n# tracer: nop\n#\n", "\n[{}]\n",
                                        "x"};

    (void)state;
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_int_equal(perfetto_importer.probe(bytes_of_text(texts[i])), MATCH_NO);
}

static void unread_kinds_are_counted_by_name(void **state)
{
    struct trace *trace = load_notation("packet{66{}} packet{66{} 37{}} packet{1999{}} packet{36:'marker'}");

    (void)state;
    assert_query(trace,
                 "SELECT idx, detail, value FROM stats WHERE name = 'packet_kind_not_read' ORDER BY idx",
                 "37|profile_packet|1\n66|perf_sample|2\n1999|unknown|1");
    trace_free(trace);
}

static void interned_names_belong_to_a_generation_of_a_sequence(void **state)
{
    struct trace *trace = load_notation(
        "packet{ts:1 seq:1 interned{names{iid:1 is:'a'}} interned{categories{iid:1 is:'c'} categories{iid:2 is:'d'}}"
        "       event{type:INSTANT name_iid:1 category_iid:[1 2] category:'e'}}"
        "packet{ts:2 seq:2 interned{names{iid:1 is:'b'}} event{type:INSTANT name_iid:1}}"
        "packet{ts:3 seq:1 flags:NEEDS_STATE event{type:INSTANT name_iid:1 category_iid:2}}"
        "packet{ts:4 seq:1 interned{names{iid:1 is:'again'}} event{type:INSTANT name_iid:1}}"
        "packet{ts:5 seq:1 41:1 event{type:INSTANT name_iid:1 category_iid:2}}");

    (void)state;
    assert_query(trace, "SELECT name, category FROM slice",
                 "a|c,d,e\nb|NULL\na|d\nagain|NULL\nNULL|unknown(2)");
    assert_int_equal(stat_value(trace, "track_event_name_not_interned"), 2);
    trace_free(trace);
}

static void after_a_loss_only_packets_that_need_state_are_skipped(void **state)
{
    struct trace *trace =
        load_notation("packet{ts:1 seq:1 first:1 dropped:1 flags:NEEDS_STATE event{type:INSTANT}}"
                      "packet{ts:2 seq:1 dropped:1 flags:NEEDS_STATE event{type:INSTANT}}"
                      "packet{ts:3 seq:1 event{type:INSTANT}}"
                      "packet{ts:4 seq:2 flags:NEEDS_STATE event{type:INSTANT}}"
                      "packet{ts:5 seq:1 flags:NEEDS_STATE event{type:INSTANT}}"
                      "packet{ts:6 seq:1 flags:3 event{type:INSTANT}}");

    (void)state;
    assert_query(trace, TIMES, "1,3,4,6");
    assert_int_equal(stat_value(trace, "packet_skipped_seq_needs_incremental_state_invalid"), 2);
    assert_int_equal(stat_value(trace, "previous_packet_dropped"), 1);
    trace_free(trace);
}

static void machines_are_not_mixed(void **state)
{
    struct trace *trace = load_notation("packet{36:'marker'} packet{ts:1 machine:7 event{type:INSTANT}}"
                                        "packet{ts:2 machine:8 event{type:INSTANT}}");

    (void)state;
    assert_query(trace, TIMES, "1");
    assert_int_equal(stat_value(trace, "packet_from_other_machine"), 1);
    trace_free(trace);
}

static void flipped_bytes_give_a_trace_or_an_error(void **state)
{
    struct buffer file = {0};
    uint64_t random = 1;
    unsigned loaded = 0;

    (void)state;
    encode(&file, WORKER
           "packet{seq:1 snapshot{reading{id:6 value:9} reading{id:64 value:1 incremental:1}}"
           "       defaults{clock:64 event{on:1 extra_on:2}}}"
           "packet{seq:1 track{uuid:2 parent:1 counter{1:1 4:10 5:1}}} packet{track{uuid:3 parent:1}}"
           "packet{schema{set{file{extension{called:'x' extends:'.perfetto.protos.TrackEvent'"
           "       number:1000 kind:INT32 label:REPEATED options{is_pid:1}}}}}}"
           "packet{ts:1 seq:1 interned{names{iid:1 is:'a'} locations{iid:1 2:'f' 4:1} 20{iid:1 is:'m'}}"
           "       event{type:BEGIN name_iid:1 extra:5 flow:#1 34:1 21{1:1 2:1} 1000:[10 11]}}"
           "packet{ts:1 seq:1 event{type:INSTANT on:3 flow_end:#1 debug{key:'k' item{int:1}}}}"
           "packet{ts:1 seq:1 event{legacy{phase:\"b\" local_id:1 bind_id:2 direction:2} 17:4}}"
           "packet{ts:1 seq:1 event{legacy{phase:\"X\" dur_us:3} 49{1:5}}}"
           "packet{ts:1 seq:1 event{type:END extra:5}}");
    for (int round = 0; round < 300; round++) {
        struct buffer changed = {0};
        struct error err = {0};

        buffer_add(&changed, buffer_bytes(&file));
        for (int flips = 0; flips < 3; flips++)
            changed.data[random_below(&random, changed.size)] ^= (uint8_t)(1 << random_below(&random, 8));
        struct trace *trace = load_bytes(buffer_bytes(&changed), &(struct load_options){0}, &err);

        assert_true(trace || err.kind == ERROR_FORMAT);
        loaded += trace != NULL;
        if (trace)
            trace_free(trace);
        buffer_free(&changed);
    }
    assert_true(loaded > 200);
    buffer_free(&file);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(compressed_packets_are_read_in_place),
        cmocka_unit_test(damaged_compression_loses_only_its_own_packet),
        cmocka_unit_test(a_cut_off_compressed_packet_gives_what_it_can),
        cmocka_unit_test(a_bomb_is_expanded_only_in_part),
        cmocka_unit_test(many_small_bombs_count_as_one),
        cmocka_unit_test(a_cut_off_file_shows_its_whole_packets),
        cmocka_unit_test(damage_is_counted_with_its_place),
        cmocka_unit_test(text_that_starts_with_a_blank_line_is_not_protobuf),
        cmocka_unit_test(unread_kinds_are_counted_by_name),
        cmocka_unit_test(interned_names_belong_to_a_generation_of_a_sequence),
        cmocka_unit_test(after_a_loss_only_packets_that_need_state_are_skipped),
        cmocka_unit_test(machines_are_not_mixed),
        cmocka_unit_test(flipped_bytes_give_a_trace_or_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
