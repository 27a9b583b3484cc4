#include "sql/tables/index.h"

#include <assert.h>

#include "sql/connection.h"
#include "sql/tables/profile.h"
#include "sql/tables/sort.h"

/* Keys are dense, and get a slot each, if there are at most this many for each row, or few in all. */
enum {
    DENSE_SLOTS_PER_ROW = 2,
    ALWAYS_DENSE_SLOTS = 4096
};
enum {
    RUN_ROWS = 256
};

struct row_index {
    const struct field *field;
    uint32_t *rows; /* by key, then by row; without those whose key is NULL */
    uint32_t count;
    /* With dense keys, the rows of `key` run from starts[key - low] to the next start. Else NULL. */
    uint32_t *starts;
    int64_t low;
    uint64_t slots;
    _Atomic int64_t *latest_ends; /* of each run of `rows`; 0 until it is asked for */
};

/* Walks the rows to be indexed, a block's worth at a time. */
struct chunk {
    const struct field *field;
    const struct row_list *subset;
    const struct database *database;
    uint32_t first, count; /* places in the subset, or rows */
    int64_t cells[BLOCK_ROWS];
};

static bool chunk_next(struct chunk *chunk)
{
    const uint32_t total = chunk->subset ? chunk->subset->count : chunk->field->rows;

    chunk->first += chunk->count;
    chunk->count = MIN_OF(total - chunk->first, (uint32_t)BLOCK_ROWS);
    if (!chunk->count || database_is_cancelled(chunk->database)) {
        chunk->first = chunk->count = 0;
        return false;
    }
    if (chunk->subset)
        field_gather(chunk->field, chunk->subset->rows + chunk->first, chunk->count, chunk->cells);
    else
        field_read_block(chunk->field, chunk->first >> BLOCK_SHIFT, chunk->cells);
    return true;
}

static uint32_t chunk_row(const struct chunk *chunk, uint32_t i)
{
    return chunk->subset ? chunk->subset->rows[chunk->first + i] : chunk->first + i;
}

static void build_dense(struct row_index *index, struct chunk *chunk)
{
    /* Each key is counted two slots up, so that placing its rows moves the slot above it to its end. */
    uint32_t *starts = index->starts = memory_zeroed(index->slots + 2, sizeof *starts);
    const int64_t low = index->low;

    while (chunk_next(chunk))
        for (uint32_t i = 0, count = chunk->count; i < count; i++)
            if (chunk->cells[i] != CELL_NULL)
                starts[chunk->cells[i] - low + 2]++;
    if (database_is_cancelled(chunk->database))
        return;
    for (uint64_t slot = 2; slot < index->slots + 2; slot++)
        starts[slot] += starts[slot - 1];
    index->count = starts[index->slots + 1];
    uint32_t *rows = index->rows = memory_allocate(index->count, sizeof *rows);

    while (chunk_next(chunk))
        for (uint32_t i = 0, count = chunk->count; i < count; i++)
            if (chunk->cells[i] != CELL_NULL)
                rows[starts[chunk->cells[i] - low + 1]++] = chunk_row(chunk, i);
}

static void build_sparse(struct row_index *index, struct field *field, struct chunk *chunk)
{
    const struct sort_key key = {.field = field, .by_cell = true};
    struct row_vector rows = {0};

    while (chunk_next(chunk))
        for (uint32_t i = 0; i < chunk->count; i++)
            if (chunk->cells[i] != CELL_NULL)
                vector_push(&rows, chunk_row(chunk, i));
    rows_sort(&rows, &key, 1, chunk->database);
    index->rows = rows.items;
    index->count = (uint32_t)rows.count;
}

struct row_index *row_index_new(struct field *field, const struct row_list *subset,
                                const struct database *database)
{
    const struct field_profile *profile = field_profile(field);
    const uint64_t span = profile->low > profile->high ? 0 : (uint64_t)profile->high - (uint64_t)profile->low;
    struct chunk chunk = {.field = field, .subset = subset, .database = database};
    struct row_index *index = memory_zeroed(1, sizeof *index);

    index->field = field;
    if (span < (uint64_t)field->rows * DENSE_SLOTS_PER_ROW + ALWAYS_DENSE_SLOTS) {
        index->low = profile->low;
        index->slots = span + 1;
        build_dense(index, &chunk);
    } else {
        build_sparse(index, field, &chunk);
    }
    index->latest_ends = memory_zeroed(index->count / RUN_ROWS + 1, sizeof *index->latest_ends);
    if (!database_is_cancelled(database))
        return index;
    row_index_free(index);
    return NULL;
}

void row_index_free(struct row_index *index)
{
    if (!index)
        return;
    free(index->rows);
    free(index->starts);
    free((void *)index->latest_ends);
    free(index);
}

/* No lock is held while building, so that one thread's long build never holds up another's frame. */
const struct row_index *field_index(struct field *field, const struct database *database)
{
    struct row_index *known = field->index;

    if (known)
        return known;
    struct row_index *built = row_index_new(field, NULL, database);

    if (!built || atomic_compare_exchange_strong(&field->index, &known, built))
        return built;
    row_index_free(built);
    return known;
}

const struct row_index *database_index(struct database *database, const struct column *column)
{
    for (size_t i = 0; i < database->tables->all.count; i++) {
        const struct sql_table *table = &database->tables->all.items[i];

        for (size_t field = 0; field < table->field_count; field++)
            if (table->fields[field].cells == column)
                return field_index(table->fields[field].original, database);
    }
    assert(!"not a stored column of this trace");
    return NULL;
}

/* How many of the index's rows have a key below `key`, or also equal to it if `inclusive`. */
static uint32_t count_keys_below(const struct row_index *index, int64_t key, bool inclusive)
{
    uint32_t first = 0;

    for (uint32_t end = index->count; first < end;) {
        const uint32_t middle = first + (end - first) / 2;
        const int64_t cell = field_get(index->field, index->rows[middle]);

        if (cell < key || (inclusive && cell == key))
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

struct row_list row_index_find(const struct row_index *index, int64_t key)
{
    const uint64_t slot = (uint64_t)key - (uint64_t)index->low;

    if (!index->count || (index->starts && (key < index->low || slot >= index->slots)))
        return (struct row_list){0};
    const uint32_t first = index->starts ? index->starts[slot] : count_keys_below(index, key, false);
    const uint32_t end = index->starts ? index->starts[slot + 1] : count_keys_below(index, key, true);

    return (struct row_list){index->rows + first, end - first};
}

static int64_t latest_end_of(const struct field *end, const uint32_t *rows, uint32_t count)
{
    int64_t ends[RUN_ROWS];
    int64_t latest = CELL_NULL;

    field_gather(end, rows, count, ends);
    for (uint32_t i = 0; i < count; i++)
        latest = MAX_OF(latest, ends[i]);
    return latest;
}

struct row_list row_index_skip_ended(const struct row_index *index, struct row_list list,
                                     const struct field *end, int64_t time)
{
    while (list.count > RUN_ROWS) {
        const size_t place = (size_t)(list.rows - index->rows);
        const uint32_t left_in_run = RUN_ROWS - place % RUN_ROWS;
        /* A list's first run may be shared with other keys, whose rows may end later. */
        _Atomic int64_t *kept = left_in_run == RUN_ROWS ? &index->latest_ends[place / RUN_ROWS] : NULL;
        int64_t latest = kept ? *kept : 0;

        if (!latest) {
            latest = latest_end_of(end, list.rows, left_in_run);
            if (kept)
                *kept = latest;
        }
        if (latest >= time)
            break;
        list = (struct row_list){list.rows + left_in_run, list.count - left_in_run};
    }
    return list;
}

uint32_t row_list_count_below(struct row_list list, uint32_t row)
{
    uint32_t first = 0;

    for (uint32_t end = list.count; first < end;) {
        const uint32_t middle = first + (end - first) / 2;

        if (list.rows[middle] < row)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}
