#include "sql/events/filter.h"

#include <strings.h>

#include "sql/events/terms.h"

enum verdict {
    UNTRIED,
    FAILS,
    MATCHES
};

struct test {
    struct term term;
    char *value; /* with its quotes no longer doubled */
    /* An enum verdict for each string, thread and stored set of args. Untouched pages cost nothing. */
    uint8_t *strings, *threads, *arg_sets;
};

struct event_filter {
    const struct trace *trace;
    VECTOR(struct test) tests;
    unsigned required; /* a bit for each kind of term of which at least one must match */
    struct arg_list args;
};

/* Several names, threads, CPUs or kinds are alternatives. Every other term must hold. */
static bool is_alternative(const struct term *term)
{
    return !term->is_negated && term->kind != TERM_WORD && term->kind != TERM_FIELD;
}

static char *undouble_quotes(const struct term *term)
{
    struct buffer value = {0};

    for (size_t i = 0; i < term->value.size; i += term->is_quoted && term->value.data[i] == '"' ? 2 : 1)
        buffer_add_byte(&value, term->value.data[i]);
    return (char *)buffer_text(&value);
}

struct event_filter *event_filter_new(const struct trace *trace, struct bytes text)
{
    struct event_filter *filter = memory_zeroed(1, sizeof *filter);

    filter->trace = trace;
    for (struct term term; term_take(&text, &term);) {
        /* A term that is not finished yet does not empty the list. */
        if (!term.value.size && term.kind != TERM_FIELD)
            continue;
        filter->required |= (unsigned)is_alternative(&term) << term.kind;
        vector_push(&filter->tests, (struct test){
                                        .term = term,
                                        .value = undouble_quotes(&term),
                                        .strings = memory_zeroed(string_count(&trace->strings) + 1, 1),
                                        .threads = memory_zeroed(trace->thread.rows + 1, 1),
                                        .arg_sets = memory_zeroed(trace->args.set_count + 1, 1),
                                    });
    }
    return filter;
}

void event_filter_free(struct event_filter *filter)
{
    for (size_t i = 0; i < filter->tests.count; i++) {
        const struct test *test = &filter->tests.items[i];

        free(test->value);
        free(test->strings);
        free(test->threads);
        free(test->arg_sets);
    }
    vector_free(&filter->tests);
    arg_list_free(&filter->args);
    free(filter);
}

static bool text_matches(const struct test *test, struct bytes text)
{
    const size_t length = strlen(test->value);

    if (test->term.is_quoted && test->term.kind != TERM_WORD)
        return bytes_equal(text, bytes_of(test->value, length));
    for (size_t start = 0; start + length <= text.size; start++) {
        if (!length || strncasecmp((const char *)text.data + start, test->value, length) == 0)
            return true;
    }
    return false;
}

static inline bool string_matches(const struct trace *trace, const struct test *test, string_id id)
{
    if (test->strings[id] == UNTRIED)
        test->strings[id] = id && text_matches(test, string_get(&trace->strings, id)) ? MATCHES : FAILS;
    return test->strings[id] == MATCHES;
}

static bool number_matches(const struct test *test, int64_t number)
{
    return (test->term.is_number && test->term.number == number) || !test->term.value.size;
}

static bool thread_matches(const struct trace *trace, const struct test *test, uint32_t utid)
{
    if (utid == ROW_NONE)
        return false;
    if (test->threads[utid] == UNTRIED) {
        const bool matches = test->term.is_number
                                 ? number_matches(test, column_get(&trace->thread.tid, utid))
                                 : string_matches(trace, test, column_get_string(&trace->thread.name, utid));

        test->threads[utid] = matches ? MATCHES : FAILS;
    }
    return test->threads[utid] == MATCHES;
}

/* "size" names the arg "args.request.size" too. */
static inline bool key_matches(const struct test *test, struct bytes key)
{
    const struct bytes wanted = test->term.key;

    return !wanted.size || bytes_equal(key, wanted) ||
           (bytes_end_with(key, wanted) &&
            bytes_end_with(bytes_take(key, key.size - wanted.size), BYTES_LITERAL(".")));
}

static bool arg_matches(const struct test *test, const struct arg *arg)
{
    if (!key_matches(test, arg->key))
        return false;
    if (arg->kind == ARG_STRING || arg->kind == ARG_JSON)
        return text_matches(test, arg->text);
    if (arg->kind == ARG_BOOL)
        return text_matches(test, bytes_of_text(arg->integer ? "true" : "false"));
    if (arg->kind == ARG_REAL) {
        char *end;

        return strtod(test->value, &end) == arg->real ? !*end : !*test->value;
    }
    return arg->kind != ARG_NULL && number_matches(test, arg->integer);
}

static bool args_match(struct event_filter *filter, const struct test *test, arg_set_id set)
{
    args_read(filter->trace, set, &filter->args);
    for (size_t i = 0; i < filter->args.args.count; i++) {
        if (arg_matches(test, &filter->args.args.items[i]))
            return true;
    }
    return false;
}

/* Reads the fields' columns directly, which is many times quicker than making args of them. */
static bool kernel_fields_match(const struct trace *trace, const struct test *test, struct event event)
{
    const struct event_fields *all = &trace->event_fields;
    const struct event_type *type =
        &all->types.items[*map_find(&all->type_of_name, MAP_KEY(event_name(trace, event), 0)) - 1];
    const uint32_t row = column_get_row(&trace->ftrace_event.field_row, event.row);

    for (size_t i = 0; i < type->fields.count; i++) {
        const struct event_field *field = &type->fields.items[i];
        const bool is_text = field->kind == ARG_STRING;

        if ((!is_text && !test->term.is_number && test->term.kind == TERM_WORD) ||
            !key_matches(test, string_get(&trace->strings, field->name)))
            continue;
        const int64_t cell = column_get(&field->values, row);

        if (cell != CELL_NULL &&
            (is_text ? string_matches(trace, test, cell_to_string(cell)) : number_matches(test, cell)))
            return true;
    }
    return false;
}

static bool contents_match(struct event_filter *filter, const struct test *test, struct event event)
{
    const struct trace *trace = filter->trace;

    if (event.kind == EVENT_KERNEL)
        return kernel_fields_match(trace, test, event);
    if (event.kind == EVENT_LOG) {
        const struct bytes line =
            string_get(&trace->strings, column_get_string(&trace->android_logs.msg, event.row));

        /* A log line has no fields, but may well spell out "key=value". */
        return line.data && text_matches(test, line) &&
               (!test->term.key.size ||
                memmem(line.data, line.size, test->term.key.data, test->term.key.size));
    }
    const arg_set_id set = event_args(trace, event);

    if (set < ARG_SET_FIRST_STORED)
        return set != ARG_SET_NONE && args_match(filter, test, set);
    uint8_t *verdict = &test->arg_sets[set - ARG_SET_FIRST_STORED];

    if (*verdict == UNTRIED)
        *verdict = args_match(filter, test, set) ? MATCHES : FAILS;
    return *verdict == MATCHES;
}

static bool test_matches(struct event_filter *filter, const struct test *test, struct event event)
{
    const struct trace *trace = filter->trace;

    switch (test->term.kind) {
    case TERM_NAME:
        return string_matches(trace, test, event_name(trace, event));
    case TERM_THREAD:
        return thread_matches(trace, test, event_thread(trace, event));
    case TERM_CPU:
        return test->term.is_number && event_cpu(trace, event) == test->term.number;
    case TERM_KIND:
        return strncasecmp(event_kind_name(event.kind), test->value, test->term.value.size) == 0;
    case TERM_FIELD:
        return contents_match(filter, test, event);
    default:
        return string_matches(trace, test, event_name(trace, event)) ||
               thread_matches(trace, test, event_thread(trace, event)) || contents_match(filter, test, event);
    }
}

bool event_filter_passes(struct event_filter *filter, struct event event)
{
    unsigned satisfied = 0;

    /* The alternatives are cheap to test, so they go first. */
    for (size_t i = 0; filter->required && i < filter->tests.count; i++) {
        const struct test *test = &filter->tests.items[i];

        if (is_alternative(&test->term) && test_matches(filter, test, event))
            satisfied |= 1U << test->term.kind;
    }
    if (satisfied != filter->required)
        return false;
    for (size_t i = 0; i < filter->tests.count; i++) {
        const struct test *test = &filter->tests.items[i];

        if (!is_alternative(&test->term) && test_matches(filter, test, event) == test->term.is_negated)
            return false;
    }
    return true;
}
