#include "importers/common/sorter/contest.h"

static const struct contender nobody = {INT64_MAX, NULL};

void contest_add(struct contest *contest, struct run *run)
{
    const struct contender added = {run->next.ts, run};
    size_t place = contest->waiting.count;

    vector_push(&contest->waiting, added);
    for (; place && added.ts < contest->waiting.items[(place - 1) / 2].ts; place = (place - 1) / 2)
        contest->waiting.items[place] = contest->waiting.items[(place - 1) / 2];
    contest->waiting.items[place] = added;
}

static struct run *take_first_waiting(struct contest *contest)
{
    struct contender *heap = contest->waiting.items;
    struct run *first = heap[0].run;
    const size_t count = --contest->waiting.count;
    size_t place = 0;

    for (size_t child = 1; child < count; child = 2 * place + 1) {
        child += child + 1 < count && heap[child + 1].ts < heap[child].ts;
        if (heap[child].ts >= heap[count].ts)
            break;
        heap[place] = heap[child];
        place = child;
    }
    heap[place] = heap[count];
    return first;
}

static void double_seats(struct contest *contest)
{
    const size_t old_count = contest->seat_count;
    const size_t count = old_count ? 2 * old_count : 1;
    struct contender *nodes = memory_allocate(2 * count, sizeof *nodes);

    for (size_t seat = 0; seat < count; seat++) {
        nodes[count + seat] = seat < old_count ? contest->nodes[old_count + seat] : nobody;
        if (seat >= old_count)
            vector_push(&contest->empty_seats, seat);
    }
    for (size_t node = count - 1; node > 0; node--)
        nodes[node] = nodes[2 * node + contender_beats(nodes[2 * node + 1], nodes[2 * node])];
    free(contest->nodes);
    contest->nodes = nodes;
    contest->seat_count = count;
}

void contest_seat_first_waiting(struct contest *contest)
{
    struct run *run = take_first_waiting(contest);

    if (!contest->empty_seats.count)
        double_seats(contest);
    run->seat = contest->empty_seats.items[--contest->empty_seats.count];
    contest_update(contest, run);
}

void contest_remove(struct contest *contest, struct run *run)
{
    contest_replay(contest, run->seat, nobody);
    vector_push(&contest->empty_seats, run->seat);
    run_free(run);
}

static struct run *tied_run_below(const struct contest *contest, const struct stream *stream, size_t node)
{
    const struct contender best = contest->nodes[node];

    if (!best.run || best.ts != contest->nodes[1].ts)
        return NULL;
    if (best.run->stream == stream)
        return best.run;
    if (node >= contest->seat_count)
        return NULL;
    struct run *left = tied_run_below(contest, stream, 2 * node);
    struct run *right = tied_run_below(contest, stream, 2 * node + 1);

    return left && (!right || left->order < right->order) ? left : right;
}

struct run *contest_tied_run_of(const struct contest *contest, const struct stream *stream)
{
    return tied_run_below(contest, stream, 1);
}

void contest_free(struct contest *contest)
{
    for (size_t i = 0; i < contest->waiting.count; i++)
        run_free(contest->waiting.items[i].run);
    for (size_t seat = 0; seat < contest->seat_count; seat++)
        if (contest->nodes[contest->seat_count + seat].run)
            run_free(contest->nodes[contest->seat_count + seat].run);
    vector_free(&contest->waiting);
    vector_free(&contest->empty_seats);
    free(contest->nodes);
}
