#include "importers/redact/facts.h"

enum {
    FIRST_THINNING = 16384
};

static int by_time(const void *left, const void *right)
{
    const struct fact *a = left, *b = right;

    if (a->ts != b->ts)
        return a->ts < b->ts ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

static int by_task_then_time(const void *left, const void *right)
{
    const struct fact *a = left, *b = right;
    return a->tid != b->tid ? (a->tid < b->tid ? -1 : 1) : by_time(a, b);
}

static void sort(struct facts *facts, int compare(const void *, const void *))
{
    if (facts->all.count)
        qsort(facts->all.items, facts->all.count, sizeof *facts->all.items, compare);
}

static bool say_the_same(const struct fact *a, const struct fact *b)
{
    return a && a->other == b->other && a->uid == b->uid && a->start == b->start && a->name == b->name;
}

static void thin_out(struct facts *facts)
{
    struct {
        struct fact *before_last, *last;
    } runs[FACT_REPEATING_KINDS] = {0};
    struct fact *items = facts->all.items;
    size_t kept = 0;

    sort(facts, by_task_then_time);
    for (size_t i = 0; i < facts->all.count; i++) {
        const struct fact fact = items[i];
        const bool repeats = fact.kind < FACT_REPEATING_KINDS;

        if (!repeats || (kept && items[kept - 1].tid != fact.tid))
            memset(runs, 0, sizeof runs);
        if (repeats && say_the_same(runs[fact.kind].before_last, &fact) &&
            say_the_same(runs[fact.kind].last, &fact)) {
            *runs[fact.kind].last = fact;
            continue;
        }
        if (repeats) {
            runs[fact.kind].before_last = runs[fact.kind].last;
            runs[fact.kind].last = &items[kept];
        }
        items[kept++] = fact;
    }
    facts->all.count = facts->thinned_count = kept;
}

void facts_add(struct facts *facts, struct fact fact)
{
    if (facts->all.count >= FIRST_THINNING && facts->all.count >= 2 * facts->thinned_count)
        thin_out(facts);
    fact.order = facts->added++;
    facts->has_births |= fact.kind == FACT_FORK || fact.kind == FACT_CLONE;
    facts->has_renames |= fact.kind == FACT_RENAME;
    vector_push(&facts->all, fact);
}

/* A tree bears the time when its scan began, so it may list a task from before that task's birth. Such a
 * sighting is moved to the birth. If the id also had a holder during the scan, it is of no use. */
static void settle_races(struct facts *facts)
{
    const struct fact *birth = NULL; /* the next one of this task */
    int64_t freed_at = INT64_MAX;    /* likewise */

    for (size_t i = facts->all.count; i-- > 0;) {
        struct fact *fact = &facts->all.items[i];

        if (i + 1 < facts->all.count && fact[1].tid != fact->tid) {
            birth = NULL;
            freed_at = INT64_MAX;
        }
        if (fact->kind == FACT_FORK || fact->kind == FACT_CLONE) {
            birth = fact;
        } else if (fact->kind == FACT_FREE) {
            freed_at = fact->ts;
        } else if (fact->kind != FACT_RENAME && birth && birth->ts <= fact->until) {
            fact->is_doubtful = freed_at <= birth->ts;
            fact->ts = birth->ts;
            fact->order += facts->added;
        }
    }
}

void facts_put_in_time_order(struct facts *facts)
{
    sort(facts, by_task_then_time);
    settle_races(facts);
    sort(facts, by_time);
}
