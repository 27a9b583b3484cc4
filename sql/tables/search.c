#include "sql/tables/search.h"

enum {
    FEW_CANDIDATES = 16,
    LONGEST_STRIDE = 64,
    /* Over all queries, a column is indexed once it has been scanned this many times for a key. */
    SCANS_BEFORE_INDEX = 4,
    /* An IN is looked up value by value only if it has fewer values than one for this many rows. */
    ROWS_PER_LISTED_VALUE = 8,
};

struct row_range {
    uint32_t first, end;
};

void search_init(struct search *search, const struct database *database, const struct sql_table *table,
                 const struct plan *plan)
{
    *search = (struct search){.database = database, .table = table, .plan = plan};
}

static void account_for_scan(struct search *search)
{
    search->work += search->scan.work;
    if (search->scans_for_key)
        search->filters[search->plan->key].field->scan_work += search->scan.work;
    search->scans_for_key = false;
    search->scan.work = 0;
}

void search_free(struct search *search)
{
    if (!search->plan)
        return;
    account_for_scan(search);
    for (size_t i = 0; i < search->plan->condition_count; i++)
        filter_free(&search->filters[i]);
    vector_free(&search->subset);
    vector_free(&search->listed);
    row_index_free(search->subset_index);
}

static void update_filter(struct search *search, size_t i, sqlite3_value *value)
{
    const struct condition *condition = &search->plan->conditions[i];

    if (condition->is_constant && search->filters[i].field)
        return;
    filter_free(&search->filters[i]);
    filter_init(&search->filters[i], &search->table->fields[condition->field], condition->op, value);
}

uint32_t search_one_row(struct search *search, sqlite3_value **values)
{
    const struct plan *plan = search->plan;
    int64_t row;

    if (sqlite3_value_type(values[plan->key]) == SQLITE_INTEGER) {
        row = sqlite3_value_int64(values[plan->key]);
    } else {
        update_filter(search, plan->key, values[plan->key]);
        row = search->filters[plan->key].low;
    }
    if (row < 0 || row >= search->table->rows)
        return ROW_NONE;
    for (size_t i = 0; i < plan->condition_count; i++) {
        if (i == plan->key)
            continue;
        update_filter(search, i, values[i]);
        if (!filter_passes(&search->filters[i], (uint32_t)row))
            return ROW_NONE;
    }
    return (uint32_t)row;
}

/* As field_lower_bound(), but quicker if the row is at `guess` or a little after it. */
static uint32_t lower_bound_near(const struct field *field, struct row_range within, int64_t cell,
                                 uint32_t guess)
{
    if (guess >= within.first && guess < within.end &&
        (guess == within.first || field_get(field, guess - 1) < cell)) {
        within.first = guess;
        for (uint32_t stride = 1; stride <= LONGEST_STRIDE && stride < within.end - within.first;
             stride *= 4) {
            if (field_get(field, within.first + stride - 1) >= cell)
                return field_lower_bound(field, within.first, within.first + stride - 1, cell);
            within.first += stride;
        }
    }
    return field_lower_bound(field, within.first, within.end, cell);
}

/* A join mostly asks for its keys in order, and each has few rows. */
static struct row_range rows_between(struct search *search, const struct field *field,
                                     struct row_range within, int64_t low, int64_t high)
{
    if (low > CELL_NULL + 1 || field_get(field, within.first) == CELL_NULL)
        search->last_found = within.first = lower_bound_near(field, within, low, search->last_found);
    if (high < INT64_MAX)
        within.end = lower_bound_near(field, within, high + 1, within.first);
    return within;
}

static struct filter *key_filter(struct search *search)
{
    if (search->plan->key == PLAN_NO_KEY)
        return NULL;
    struct filter *key = &search->filters[search->plan->key];
    return filter_is_equality(key) || key->test == TEST_SET ? key : NULL;
}

/* Learning that a column is sorted takes longer than a few scans that skip blocks by their ranges. */
static bool can_bisect(struct search *search, struct field *field)
{
    if (field->kind == COLUMN_ROW || field->order)
        return field_is_sorted(field);
    const bool is_worthwhile =
        (field->is_start_time && key_filter(search)) || ++field->range_scans > SCANS_BEFORE_INDEX;

    return is_worthwhile && field_is_sorted(field);
}

/* The rows that filters on sorted columns leave. Sets a bit in `*settled` for each that needs no more
 * checking. */
static struct row_range narrow_rows(struct search *search, uint32_t *settled)
{
    struct row_range range = {0, search->table->rows};

    for (size_t i = 0; i < search->plan->condition_count && range.first < range.end; i++) {
        const struct filter *filter = &search->filters[i];

        if (filter->low > filter->high)
            return (struct row_range){0, 0};
        if (!can_bisect(search, filter->field))
            continue;
        range = rows_between(search, filter->field, range, filter->low, filter->high);
        *settled |= (uint32_t)(filter->test == TEST_NONE) << i;
    }
    return range;
}

static uint32_t fixed_conditions(const struct plan *plan)
{
    uint32_t fixed = 0;

    for (size_t i = 0; i < plan->condition_count; i++)
        fixed |= (uint32_t)plan->conditions[i].is_constant << i;
    return fixed;
}

static void add_filters(struct scan *scan, const struct search *search, uint32_t wanted)
{
    for (size_t i = 0; i < search->plan->condition_count; i++)
        if (wanted >> i & 1)
            scan->filters[scan->filter_count++] = &search->filters[i];
}

/* The subset is kept only if it leaves out most rows. */
static void try_subset(struct search *search)
{
    const uint32_t most = search->table->rows / 2;
    struct scan scan;

    scan_init(&scan, search->database, search->table->rows);
    add_filters(&scan, search, fixed_conditions(search->plan));
    search->subset_state = SUBSET_USELESS;
    if (!scan.filter_count)
        return;
    while (search->subset.count <= most && scan_append(&scan, &search->subset))
        continue;
    if (scan.first == scan.end && search->subset.count <= most)
        search->subset_state = SUBSET_KEPT;
    else
        vector_free(&search->subset);
}

static struct row_list subset_rows(const struct search *search)
{
    return (struct row_list){search->subset.items, (uint32_t)search->subset.count};
}

/* NULL if scanning is still cheaper. */
static const struct row_index *index_for(struct search *search, struct field *field)
{
    const uint64_t rows = search->table->rows;

    if (search->subset_state == SUBSET_KEPT) {
        const struct row_list subset = subset_rows(search);

        if (!search->subset_index) {
            search->subset_index = row_index_new(field, &subset, search->database);
            field->scan_work += rows;
        }
        return search->subset_index;
    }
    if (search->work >= rows || field->scan_work >= rows * SCANS_BEFORE_INDEX)
        return field_index(field, search->database);
    search->scans_for_key = !field->index;
    return field->index;
}

/* `index` is NULL if the key's field is sorted. */
static struct row_list rows_of_set(struct search *search, const struct filter *key,
                                   const struct row_index *index)
{
    struct field row_number = {.kind = COLUMN_ROW, .rows = search->table->rows};
    struct row_vector *listed = &search->listed;

    listed->count = 0;
    for (size_t i = 0; i < key->set->cells.count; i++) {
        const int64_t cell = key->set->cells.items[i];

        if (index) {
            const struct row_list found = row_index_find(index, cell);
            for (uint32_t place = 0; place < found.count; place++)
                vector_push(listed, found.rows[place]);
        } else {
            const struct row_range found =
                rows_between(search, key->field, (struct row_range){0, row_number.rows}, cell, cell);
            for (uint32_t row = found.first; row < found.end; row++)
                vector_push(listed, row);
        }
    }
    if (index && key->set->cells.count > 1)
        rows_sort(listed, &(struct sort_key){.field = &row_number}, 1, search->database);
    free(row_number.profile);
    return (struct row_list){listed->items, (uint32_t)listed->count};
}

static struct row_list rows_of_key(const struct search *search, const struct filter *key,
                                   const struct row_index *index)
{
    struct row_list list = row_index_find(index, key->low);

    for (size_t i = 0; i < search->plan->condition_count; i++)
        if (search->filters[i].field->addend)
            list = row_index_skip_ended(index, list, search->filters[i].field, search->filters[i].low);
    return list;
}

/* False if there is no list that is better than the range of rows. */
static bool find_candidates(struct search *search, uint32_t *settled, struct row_list *list)
{
    const struct filter *key = key_filter(search);
    const uint32_t key_bit = key ? (uint32_t)1 << search->plan->key : 0;
    const bool is_set = key && key->test == TEST_SET;
    const struct row_index *index = NULL;

    if (is_set && key->set->cells.count > search->table->rows / ROWS_PER_LISTED_VALUE && key->set->members)
        key = NULL;
    if (key && is_set && can_bisect(search, key->field)) {
        *list = rows_of_set(search, key, NULL);
        *settled |= key_bit;
        return true;
    }
    if (search->subset_state == SUBSET_UNTRIED && search->work >= search->table->rows)
        try_subset(search);
    if (search->subset_state == SUBSET_KEPT) {
        *list = subset_rows(search);
        *settled |= fixed_conditions(search->plan);
    }
    if (key && !(*settled & key_bit))
        index = index_for(search, key->field);
    if (index) {
        *list = is_set ? rows_of_set(search, key, index) : rows_of_key(search, key, index);
        *settled |= key_bit;
    }
    return index || search->subset_state == SUBSET_KEPT;
}

void search_start(struct search *search, sqlite3_value **values)
{
    struct scan *scan = &search->scan;
    uint32_t settled = 0;
    struct row_list list;

    account_for_scan(search);
    for (size_t i = 0; i < search->plan->condition_count; i++)
        update_filter(search, i, values[i]);
    const struct row_range range = narrow_rows(search, &settled);

    scan_init(scan, search->database, range.end);
    scan->first = range.first;
    if (range.end - range.first > FEW_CANDIDATES && find_candidates(search, &settled, &list)) {
        scan->list = list.rows;
        scan->first = range.first ? row_list_count_below(list, range.first) : 0;
        scan->end = range.end < search->table->rows ? row_list_count_below(list, range.end) : list.count;
    }
    add_filters(scan, search, ~settled);
}
