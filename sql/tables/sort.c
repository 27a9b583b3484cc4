/* A radix sort. Each key becomes a code that orders as the key does, the codes are laid end to end, and each
 * pass sorts by one digit of that. A GROUP BY on ids or names seldom needs a second pass. */
#include "sql/tables/sort.h"

#include "sql/tables/profile.h"

enum {
    FEW_ROWS = 96,
    NARROWEST_DIGIT = 8,
    WIDEST_DIGIT = 16
};

#define SIGN_BIT ((uint64_t)1 << 63)

struct key_list {
    const struct sort_key *keys;
    size_t count;
};

struct coder {
    const struct field *field;
    enum column_kind kind;
    bool descending;
    int64_t low;
    uint32_t *ranks;      /* of texts, by id - low */
    uint64_t largest;     /* code; NULL's is 0 */
    unsigned shift, bits; /* where the code lies among all */
};

static uint64_t real_code(int64_t cell)
{
    const double real = cell_to_real(cell);
    uint64_t bits;

    memcpy(&bits, &real, sizeof bits);
    return bits & SIGN_BIT ? ~bits : bits | SIGN_BIT;
}

static int compare_cells(const struct sort_key *key, int64_t a, int64_t b)
{
    const struct field *field = key->field;

    if (a != CELL_NULL && b != CELL_NULL && !key->by_cell) {
        if (field->kind == COLUMN_TEXT)
            return sql_text_compare(string_get(field->strings, cell_to_string(a)),
                                    string_get(field->strings, cell_to_string(b)));
        if (field->kind == COLUMN_REAL)
            return real_code(a) < real_code(b) ? -1 : 1;
    }
    return a < b ? -1 : 1;
}

static int compare_rows(const void *first, const void *second, void *context)
{
    const struct key_list *list = context;
    const uint32_t rows[] = {*(const uint32_t *)first, *(const uint32_t *)second};

    for (const struct sort_key *key = list->keys; key < list->keys + list->count; key++) {
        const int64_t a = field_get(key->field, rows[key->descending]);
        const int64_t b = field_get(key->field, rows[!key->descending]);

        if (a != b)
            return compare_cells(key, a, b);
    }
    return (rows[0] > rows[1]) - (rows[0] < rows[1]);
}

static int compare_texts(const void *a, const void *b, void *strings)
{
    return sql_text_compare(string_get(strings, *(const string_id *)a),
                            string_get(strings, *(const string_id *)b));
}

static uint32_t batch_size(const struct row_vector *rows, size_t first)
{
    return (uint32_t)MIN_OF(rows->count - first, (size_t)BLOCK_ROWS);
}

/* Numbers from 1, in the order of their bytes, the texts that these rows hold. */
static void rank_texts(struct coder *coder, const struct row_vector *rows)
{
    uint32_t *ranks = coder->ranks = memory_zeroed(coder->largest, sizeof *ranks);
    VECTOR(string_id) present = {0};
    int64_t cells[BLOCK_ROWS];

    for (size_t first = 0; first < rows->count; first += BLOCK_ROWS) {
        const uint32_t count = batch_size(rows, first);

        field_gather(coder->field, rows->items + first, count, cells);
        for (uint32_t i = 0; i < count; i++) {
            if (cells[i] != CELL_NULL && !ranks[cells[i] - coder->low]) {
                ranks[cells[i] - coder->low] = 1;
                vector_push(&present, cell_to_string(cells[i]));
            }
        }
    }
    if (present.count)
        qsort_r(present.items, present.count, sizeof *present.items, compare_texts,
                (void *)coder->field->strings);
    for (uint32_t i = 0; i < present.count; i++)
        ranks[present.items[i] - coder->low] = i + 1;
    coder->largest = present.count;
    vector_free(&present);
}

static struct coder make_coder(const struct sort_key *key, const struct row_vector *rows)
{
    const struct field_profile *profile = field_profile(key->field);
    struct coder coder = {.field = key->field,
                          .kind = key->by_cell ? COLUMN_INTEGER : key->field->kind,
                          .descending = key->descending,
                          .low = profile->low};

    if (profile->low <= profile->high)
        coder.largest =
            coder.kind == COLUMN_REAL ? UINT64_MAX : (uint64_t)profile->high - (uint64_t)profile->low + 1;
    if (coder.kind == COLUMN_TEXT)
        rank_texts(&coder, rows);
    coder.bits = bits_for(coder.largest);
    return coder;
}

static inline uint64_t code_of(const struct coder *coder, int64_t cell)
{
    uint64_t code = (uint64_t)cell - (uint64_t)coder->low + 1;

    if (cell == CELL_NULL)
        code = 0;
    else if (coder->kind == COLUMN_TEXT)
        code = coder->ranks[code - 1];
    else if (coder->kind == COLUMN_REAL)
        code = real_code(cell);
    return coder->descending ? coder->largest - code : code;
}

struct pass {
    unsigned shift, bits; /* which digit */
    uint16_t *digits;     /* of each row */
    uint32_t *starts;     /* for each value of the digit */
    uint32_t *spare;      /* as many as there are rows */
};

/* Adds one key's part, if any, to the digits of a batch of rows. */
static void add_to_digits(const struct coder coder, const struct pass *pass, const uint32_t *rows,
                          uint32_t count, uint16_t *digits)
{
    const unsigned down = pass->shift > coder.shift ? pass->shift - coder.shift : 0;
    const unsigned up = coder.shift > pass->shift ? coder.shift - pass->shift : 0;
    const uint64_t mask = ((uint64_t)1 << pass->bits) - 1;
    int64_t cells[BLOCK_ROWS];

    if (down >= coder.bits || up >= pass->bits)
        return;
    field_gather(coder.field, rows, count, cells);
    for (uint32_t i = 0; i < count; i++)
        digits[i] |= (uint16_t)(code_of(&coder, cells[i]) >> down << up & mask);
}

static void run_pass(struct pass *pass, struct row_vector *rows, const struct coder *coders,
                     size_t coder_count, const struct database *database)
{
    const size_t values = (size_t)1 << pass->bits;
    uint32_t *starts = memset(pass->starts, 0, values * sizeof *starts);

    for (size_t first = 0; first < rows->count; first += BLOCK_ROWS) {
        const uint32_t count = batch_size(rows, first);
        uint16_t *digits = memset(pass->digits + first, 0, count * sizeof *digits);

        if (database_is_cancelled(database))
            return;
        for (size_t key = 0; key < coder_count; key++)
            add_to_digits(coders[key], pass, rows->items + first, count, digits);
        for (uint32_t i = 0; i < count; i++)
            starts[digits[i]]++;
    }
    if (starts[pass->digits[0]] == rows->count)
        return;
    for (uint32_t value = 0, total = 0; value < values; value++) {
        total += starts[value];
        starts[value] = total - starts[value];
    }
    uint32_t *sorted = pass->spare;

    for (size_t i = 0; i < rows->count; i++)
        sorted[starts[pass->digits[i]]++] = rows->items[i];
    pass->spare = rows->items;
    rows->items = sorted;
    rows->capacity = rows->count;
}

static void radix_sort(struct row_vector *rows, const struct coder *coders, size_t coder_count,
                       const struct database *database)
{
    const unsigned total_bits = coders[0].shift + coders[0].bits;
    const unsigned widest = MIN_OF(MAX_OF(bits_for(rows->count), NARROWEST_DIGIT), WIDEST_DIGIT);
    const unsigned passes = (total_bits + widest - 1) / widest;

    if (!passes)
        return;
    struct pass pass = {.bits = (total_bits + passes - 1) / passes,
                        .digits = memory_allocate(rows->count, sizeof *pass.digits),
                        .starts = memory_allocate((size_t)1 << widest, sizeof *pass.starts),
                        .spare = memory_allocate(rows->count, sizeof *pass.spare)};

    for (; pass.shift < total_bits; pass.shift += pass.bits)
        run_pass(&pass, rows, coders, coder_count, database);
    free(pass.digits);
    free(pass.starts);
    free(pass.spare);
}

void rows_sort(struct row_vector *rows, const struct sort_key *keys, size_t key_count,
               const struct database *database)
{
    struct coder coders[SORT_MAX_KEYS];
    unsigned shift = 0;

    if (rows->count < 2 || !key_count)
        return;
    if (rows->count <= FEW_ROWS) {
        qsort_r(rows->items, rows->count, sizeof *rows->items, compare_rows,
                &(struct key_list){keys, key_count});
        return;
    }
    for (size_t i = key_count; i-- > 0; shift += coders[i].bits) {
        coders[i] = make_coder(&keys[i], rows);
        coders[i].shift = shift;
    }
    radix_sort(rows, coders, key_count, database);
    for (size_t i = 0; i < key_count; i++)
        free(coders[i].ranks);
}
