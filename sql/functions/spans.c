#include "sql/functions/spans.h"

struct sweep {
    const struct span_list *own, *others;
    enum span_side side; /* that `own` is */
    bool adds_meetings, adds_gaps;
    struct piece_list *pieces;
};

static int64_t end_of(const struct span *span)
{
    return time_add(span->ts, MAX_OF(span->dur, 0));
}

void span_list_add(struct span_list *list, int64_t ts, int64_t dur)
{
    struct span span = {.ts = ts, .dur = dur};

    span.reach = MAX_OF(end_of(&span), list->count ? vector_last(list)->reach : INT64_MIN);
    vector_push(list, span);
}

static size_t first_reaching(const struct span_list *list, int64_t ts)
{
    size_t first = 0;

    for (size_t end = list->count; first < end;) {
        const size_t middle = first + (end - first) / 2;

        if (list->items[middle].reach < ts)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

static bool meet(const struct span *a, const struct span *b)
{
    return a->ts == b->ts || (a->ts < b->ts ? b->ts < end_of(a) : a->ts < end_of(b));
}

static void add_piece(const struct sweep *sweep, int64_t ts, int64_t dur, size_t own, size_t other)
{
    struct span_piece piece = {.ts = ts, .dur = dur};

    piece.of[sweep->side] = own;
    piece.of[!sweep->side] = other;
    vector_push(sweep->pieces, piece);
}

static void sweep_span(const struct sweep *sweep, size_t own)
{
    const struct span *span = &sweep->own->items[own];
    const int64_t end = end_of(span);
    int64_t covered = span->ts; /* up to here */
    bool has_met = false;

    for (size_t i = first_reaching(sweep->others, span->ts);
         i < sweep->others->count && sweep->others->items[i].ts <= end; i++) {
        const struct span *other = &sweep->others->items[i];
        const int64_t start = MAX_OF(span->ts, other->ts);

        if (!meet(span, other))
            continue;
        if (sweep->adds_gaps && start > covered)
            add_piece(sweep, covered, time_subtract(start, covered), own, SPAN_NONE);
        /* An unknown length stays unknown. */
        if (sweep->adds_meetings && (span->dur < 0 || other->dur < 0))
            add_piece(sweep, start, DURATION_UNKNOWN, own, i);
        else if (sweep->adds_meetings)
            add_piece(sweep, start, time_subtract(MIN_OF(end, end_of(other)), start), own, i);
        covered = MAX_OF(covered, end_of(other));
        has_met = true;
    }
    if (sweep->adds_gaps && (covered < end || !has_met))
        add_piece(sweep, covered, has_met ? time_subtract(end, covered) : span->dur, own, SPAN_NONE);
}

static int compare_pieces(const void *first, const void *second)
{
    const struct span_piece *a = first;
    const struct span_piece *b = second;

    if (a->ts != b->ts)
        return a->ts < b->ts ? -1 : 1;
    return (a->dur > b->dur) - (a->dur < b->dur);
}

static void sort_pieces(struct piece_list *pieces)
{
    for (size_t i = 1; i < pieces->count; i++) {
        if (pieces->items[i].ts < pieces->items[i - 1].ts) {
            qsort(pieces->items, pieces->count, sizeof *pieces->items, compare_pieces);
            return;
        }
    }
}

void spans_join(const struct span_list sides[SPAN_SIDES], const bool keeps_gaps[SPAN_SIDES],
                struct piece_list *pieces, const struct database *database)
{
    /* Meetings are found from a side that must be walked anyway, or else from the shorter one. */
    const enum span_side leading =
        keeps_gaps[SPAN_LEFT] || sides[SPAN_LEFT].count <= sides[SPAN_RIGHT].count ? SPAN_LEFT : SPAN_RIGHT;

    pieces->count = 0;
    for (enum span_side side = SPAN_LEFT; side < SPAN_SIDES; side++) {
        const struct sweep sweep = {&sides[side],    &sides[!side],    side,
                                    side == leading, keeps_gaps[side], pieces};

        if (sweep.adds_meetings || sweep.adds_gaps)
            for (size_t i = 0; i < sides[side].count && !database_is_cancelled(database); i++)
                sweep_span(&sweep, i);
    }
    sort_pieces(pieces);
}
