#include "importers/common/sorter/sorter.h"
#include "tests/support/test.h"

enum {
    STREAMS = 5,
    RECORDS = 30000,
    BATCH_EVENTS = 100
};

struct sent {
    int64_t ts;
    uint32_t stream, number;
};

struct received {
    VECTOR(struct sent) records;
    struct stream *expanded_into;
};

static void receive(void *context, int64_t ts, const void *record, size_t size)
{
    struct received *received = context;
    const struct sent *sent = record;

    assert_true(size >= sizeof *sent && sent->ts == ts);
    vector_push(&received->records, *sent);
}

static int compare_sent(const void *left, const void *right)
{
    const struct sent *a = left;
    const struct sent *b = right;

    if (a->ts != b->ts)
        return a->ts < b->ts ? -1 : 1;
    return a->stream != b->stream ? (int)a->stream - (int)b->stream : (int)a->number - (int)b->number;
}

static void the_order_is_that_of_a_stable_sort(void **state)
{
    static const uint64_t disorders[] = {1, 3, 200, 1000000};
    static const uint8_t padding[5000];
    static struct sent all[RECORDS];
    uint64_t seed = 5;

    (void)state;
    for (size_t round = 0; round < COUNT_OF(disorders); round++) {
        struct error err = {0};
        struct spill *spill = round % 2 ? spill_open(&err) : NULL;
        struct sorter *sorter = sorter_new(spill);
        struct stream *streams[STREAMS];
        struct received received = {0};

        for (size_t i = 0; i < STREAMS; i++)
            streams[i] = sorter_add_stream(sorter, receive, &received);
        for (uint32_t i = 0; i < RECORDS; i++) {
            const size_t extra = random_below(&seed, 500) ? i % 9 : sizeof padding;

            all[i] = (struct sent){i % 9000 / 4 - (int64_t)random_below(&seed, disorders[round]),
                                   (uint32_t)random_below(&seed, STREAMS), i};
            stream_push_parts(streams[all[i].stream], all[i].ts, bytes_of(&all[i], sizeof all[i]),
                              bytes_of(padding, extra));
        }
        assert_true(sorter_run(sorter, NULL, NULL, &err));
        qsort(all, RECORDS, sizeof *all, compare_sent);
        assert_int_equal(received.records.count, RECORDS);
        assert_memory_equal(received.records.items, all, sizeof all);
        vector_free(&received.records);
        sorter_free(sorter);
        spill_close(spill);
    }
}

static void expand(void *context, int64_t ts, const void *record, size_t size)
{
    const struct received *received = context;

    (void)record;
    (void)size;
    for (uint32_t i = 0; i < BATCH_EVENTS; i++) {
        const struct sent sent = {ts + i * 7, 0, i};
        stream_push(received->expanded_into, sent.ts, &sent, sizeof sent);
    }
}

static struct sorter *sorter_of_batches(struct received *received, int64_t count)
{
    struct sorter *sorter = sorter_new(NULL);

    received->expanded_into = sorter_add_stream(sorter, receive, received);
    struct stream *batches = sorter_add_deferred_stream(sorter, expand, received);
    for (int64_t i = count; i > 0; i--)
        stream_push(batches, i * 50, NULL, 0);
    return sorter;
}

static void overlapping_batches_are_merged(void **state)
{
    struct received received = {0};
    struct sorter *sorter = sorter_of_batches(&received, 300);
    struct error err = {0};

    (void)state;
    assert_true(sorter_run(sorter, NULL, NULL, &err));
    assert_int_equal(received.records.count, 300 * BATCH_EVENTS);
    for (size_t i = 1; i < received.records.count; i++)
        assert_true(received.records.items[i - 1].ts <= received.records.items[i].ts);
    vector_free(&received.records);
    sorter_free(sorter);
}

static bool refuse(void *context, uint64_t done, uint64_t total)
{
    (void)context;
    assert_true(done <= total);
    return false;
}

static void cancelling_stops_early(void **state)
{
    struct received received = {0};
    struct sorter *sorter = sorter_of_batches(&received, 3000);
    struct error err = {0};

    (void)state;
    assert_false(sorter_run(sorter, refuse, NULL, &err));
    assert_int_equal(err.kind, ERROR_CANCELLED);
    assert_in_range(received.records.count, 1, 3000 * BATCH_EVENTS / 10);
    vector_free(&received.records);
    sorter_free(sorter);
}

static void impossible_times_are_counted(void **state)
{
    struct sorter *sorter = sorter_new(NULL);

    (void)state;
    stream_push(sorter_add_stream(sorter, receive, NULL), INT64_MAX, NULL, 0);
    assert_int_equal(sorter_refused(sorter), 1);
    assert_int_equal(sorter_pushed(sorter), 0);
    sorter_free(sorter);
}

struct errands {
    struct buffer *chores;
    uint64_t left, done;
    bool in_order;
};

static void leave_chore(void *context, int64_t ts, const void *record, size_t size)
{
    struct errands *errands = context;

    (void)ts;
    (void)record;
    (void)size;
    buffer_add(errands->chores, bytes_of(&errands->left, sizeof errands->left));
    errands->left++;
}

static void do_chores(void *context, struct bytes chores)
{
    struct errands *errands = context;

    for (; chores.size; chores = bytes_drop(chores, sizeof errands->done), errands->done++)
        errands->in_order &= bytes_start_with(chores, bytes_of(&errands->done, sizeof errands->done));
}

static bool expect_no_backlog(void *context, uint64_t done, uint64_t total)
{
    const struct errands *errands = context;

    assert_true(done <= total);
    assert_int_equal(errands->done, errands->left);
    return true;
}

static void chores_are_all_done_and_in_order(void **state)
{
    (void)state;
    for (int spills = 0; spills < 2; spills++) {
        struct error err = {0};
        struct spill *spill = spills ? spill_open(&err) : NULL;
        struct sorter *sorter = sorter_new(spill);
        struct errands errands = {.in_order = true};
        struct stream *stream = sorter_add_stream(sorter, leave_chore, &errands);

        errands.chores = sorter_set_chores(sorter, do_chores, &errands);
        for (int64_t ts = 0; ts < 10 * RECORDS; ts++)
            stream_push(stream, ts * ts, &ts, sizeof ts);
        assert_true(sorter_run(sorter, spills ? expect_no_backlog : NULL, &errands, &err));
        assert_int_equal(errands.done, 10 * RECORDS);
        assert_true(errands.in_order);
        sorter_free(sorter);
        spill_close(spill);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_order_is_that_of_a_stable_sort),
        cmocka_unit_test(chores_are_all_done_and_in_order),
        cmocka_unit_test(overlapping_batches_are_merged),
        cmocka_unit_test(cancelling_stops_early),
        cmocka_unit_test(impossible_times_are_counted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
