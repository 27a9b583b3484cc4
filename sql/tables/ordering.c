#include "sql/tables/ordering.h"

#include "sql/tables/totals.h"

/* SQLite does not pass on a join's LIMIT. So the best few rows are found first, then more, and then all. */
enum {
    FIRST_HEAD = 256,
    HEAD_GROWTH = 64,
    LARGEST_HEAD = FIRST_HEAD * HEAD_GROWTH,
    HEAD_SLACK = 4
};

/* How many of the first keys are left once those that row order settles, in this direction, are dropped. */
static size_t keys_to_sort(const struct ordering *ordering, bool descending)
{
    size_t count = ordering->key_count;

    while (count && ordering->keys[count - 1].descending == descending &&
           field_is_sorted(ordering->keys[count - 1].field))
        count--;
    return count;
}

bool ordering_start(struct ordering *ordering, const struct sql_table *table, const struct plan *plan,
                    struct scan *scan)
{
    if (!plan->order_count || scan->end - scan->first < 2)
        return false;
    ordering->key_count = plan->order_count;
    ordering->table = table;
    ordering->plan = plan;
    for (size_t i = 0; i < plan->order_count; i++)
        ordering->keys[i] = (struct sort_key){.field = &table->fields[plan->order[i].field],
                                              .descending = plan->order[i].descending};
    if (ordering->keys[0].descending && !keys_to_sort(ordering, true)) {
        scan->backwards = true;
        return false;
    }
    if (plan->order_kind != ORDER_DISTINCT)
        ordering->key_count = keys_to_sort(ordering, false);
    ordering->sorted.count = ordering->given = 0;
    ordering->is_complete = false;
    return ordering->key_count > 0;
}

static void take_one_of_each_group(struct ordering *ordering, struct scan *scan)
{
    struct totals totals = {.rows = ordering->sorted};

    totals_compute(&totals, ordering->table, ordering->plan, scan);
    ordering->sorted = totals.rows;
    totals.rows = (struct row_vector){0};
    totals_free(&totals);
}

static void sort_all(struct ordering *ordering, struct scan *scan)
{
    if (ordering->plan->order_kind == ORDER_DISTINCT)
        take_one_of_each_group(ordering, scan);
    while (scan_append(scan, &ordering->sorted))
        continue;
    rows_sort(&ordering->sorted, ordering->keys, ordering->key_count, scan->database);
    ordering->is_complete = true;
}

/* Makes `bar` stop rows whose first key comes after that of `row`. False if no filter can say that. */
static bool raise_bar(struct filter *bar, const struct sort_key *key, uint32_t row)
{
    const int64_t cell = field_get(key->field, row);

    if (cell == CELL_NULL)
        return false;
    *bar = (struct filter){.field = key->field,
                           .low = key->descending ? cell : CELL_NULL,
                           .high = key->descending ? INT64_MAX : cell};
    return true;
}

static void sort_head(struct ordering *ordering, struct scan *scan, size_t size)
{
    struct row_vector *head = &ordering->sorted;
    struct filter *bar = &ordering->bar;
    bool has_bar = false;
    bool more = true;

    ordering->is_complete = true;
    while (more) {
        more = scan_append(scan, head);
        if (more && head->count < size * HEAD_SLACK)
            continue;
        rows_sort(head, ordering->keys, ordering->key_count, scan->database);
        if (head->count <= size)
            continue;
        head->count = size;
        ordering->is_complete = false;
        if (raise_bar(bar, &ordering->keys[0], head->items[size - 1]) && !has_bar) {
            scan->filters[scan->filter_count++] = scan->filters[0];
            scan->filters[0] = bar;
            has_bar = true;
        }
    }
}

static void sort_more(struct ordering *ordering, struct scan *original)
{
    const size_t head = ordering->given ? ordering->given * HEAD_GROWTH : FIRST_HEAD;
    const enum column_kind kind = ordering->keys[0].field->kind;
    struct scan scan = *original;

    ordering->sorted.count = 0;
    if (ordering->plan->order_kind == ORDER_ROWS && kind == COLUMN_INTEGER && head <= LARGEST_HEAD)
        sort_head(ordering, &scan, head);
    else
        sort_all(ordering, &scan);
    original->work = scan.work;
}

uint32_t ordering_next(struct ordering *ordering, struct scan *scan, const uint32_t **rows)
{
    if (ordering->given == ordering->sorted.count && !ordering->is_complete)
        sort_more(ordering, scan);
    if (database_is_cancelled(scan->database) || ordering->given >= ordering->sorted.count)
        return 0;
    const size_t count = MIN_OF(ordering->sorted.count - ordering->given, (size_t)BLOCK_ROWS);

    *rows = ordering->sorted.items + ordering->given;
    ordering->given += count;
    return (uint32_t)count;
}

void ordering_free(struct ordering *ordering)
{
    vector_free(&ordering->sorted);
}
