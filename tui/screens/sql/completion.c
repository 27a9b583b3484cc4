#include "tui/screens/sql/completion.h"

#include <ctype.h>
#include <strings.h>

#include "model/string_pool.h"

#include "sql/dialect/tokens.h"
#include "tui/screens/sql/catalogue.h"

enum {
    MOST_LINES = 10
};

enum rank {
    RANK_COLUMN_IN_USE, /* of a table that the query names */
    RANK_KEYWORD,
    RANK_TABLE,
    RANK_FUNCTION,
    RANK_OTHER_COLUMN,
    RANK_COUNT,
    RANK_UNFIT = RANK_COUNT
};

/* What the query says around the caret. */
struct context {
    VECTOR(struct bytes) words; /* all but the one at the caret */
    struct bytes word;          /* the one at the caret, or an empty one there */
    struct bytes qualifier;     /* the s of s.name */
    bool starts_statement;
    bool wants_table;
    bool is_in_string;
};

static bool starts_with(const char *name, struct bytes start)
{
    return !start.size || strncasecmp(name, (const char *)start.data, start.size) == 0;
}

static bool is_word(struct bytes word, const char *name)
{
    return names_equal(word, text_of(name));
}

static struct context context_of(const struct editor *editor)
{
    const struct bytes all = editor->text.size ? buffer_bytes(&editor->text) : BYTES_LITERAL("");
    const uint8_t *const caret = all.data + editor->caret;
    struct context context = {.word = bytes_of(caret, 0)};
    struct bytes before[2] = {0}; /* the nearest first */

    for (struct bytes rest = all; rest.size;) {
        const struct token token = token_take(&rest);
        const bool holds_caret = token.text.data < caret && caret <= token.text.data + token.text.size;

        if (holds_caret && token.kind == TOKEN_WORD) {
            context.word = token.text;
            continue;
        }
        context.is_in_string |= holds_caret && token.kind == TOKEN_STRING;
        if (token.kind == TOKEN_WORD)
            vector_push(&context.words, token.text);
        if (token.text.data < caret && token.kind != TOKEN_END) {
            before[1] = before[0];
            before[0] = token.text;
        }
    }
    context.starts_statement = !before[0].size || is_word(before[0], ";");
    context.wants_table = is_word(before[0], "from") || is_word(before[0], "join");
    if (is_word(before[0], "."))
        context.qualifier = before[1];
    return context;
}

/* Whether the query names `table`, and calls it by the qualifier if there is one. */
static bool uses_table(const struct context *context, const char *table)
{
    const struct bytes *words = context->words.items;
    const size_t count = context->words.count;

    for (size_t i = 0; i < count; i++) {
        if (!is_word(words[i], table))
            continue;
        const size_t alias = i + 1 + (i + 1 < count && is_word(words[i + 1], "as"));

        if (!context->qualifier.size || names_equal(words[i], context->qualifier) ||
            (alias < count && names_equal(words[alias], context->qualifier)))
            return true;
    }
    return false;
}

static enum rank rank_of(const struct context *context, const struct rows *catalogue, size_t row)
{
    const enum entry_kind kind = catalogue_kind(catalogue, row);
    const bool is_table = kind == ENTRY_TABLE || kind == ENTRY_TABLE_FUNCTION;

    if (context->starts_statement)
        return kind == ENTRY_KEYWORD ? RANK_KEYWORD : RANK_UNFIT;
    if (context->wants_table)
        return is_table ? RANK_TABLE : RANK_UNFIT;
    if (kind == ENTRY_COLUMN)
        return uses_table(context, rows_text(catalogue, row, CATALOGUE_OWNER)) ? RANK_COLUMN_IN_USE
                                                                               : RANK_OTHER_COLUMN;
    if (context->qualifier.size || kind == ENTRY_ARGUMENT)
        return RANK_UNFIT;
    if (kind == ENTRY_KEYWORD)
        return RANK_KEYWORD;
    return is_table ? RANK_TABLE : RANK_FUNCTION;
}

static bool uses_any_table(const struct context *context, const struct rows *catalogue)
{
    for (size_t row = 0; row < catalogue->count; row = catalogue_object_end(catalogue, row)) {
        if (catalogue_kind(catalogue, row) <= ENTRY_TABLE_FUNCTION &&
            uses_table(context, rows_text(catalogue, row, CATALOGUE_NAME)))
            return true;
    }
    return false;
}

/* Columns of other tables are offered only before the query has a table, as after SELECT. */
static void find_choices(struct completion *completion, const struct context *context, struct bytes start)
{
    const struct rows *catalogue = completion->catalogue;
    const int rank_count = uses_any_table(context, catalogue) ? RANK_OTHER_COLUMN : RANK_COUNT;
    struct string_pool seen = {0};

    completion->choices.count = 0;
    for (int rank = 0; rank < rank_count; rank++) {
        /* Where a column or keyword fits, a table is rarely meant. */
        if (rank == RANK_TABLE && completion->choices.count)
            continue;
        for (size_t row = 0; row < catalogue->count; row++) {
            const char *const name = rows_text(catalogue, row, CATALOGUE_NAME);

            if (starts_with(name, start) && (int)rank_of(context, catalogue, row) == rank &&
                string_intern_text(&seen, name) > completion->choices.count)
                vector_push(&completion->choices, row);
        }
    }
    string_pool_free(&seen);
}

bool completion_is_wanted(const struct editor *editor)
{
    struct context context = context_of(editor);

    vector_free(&context.words);
    return !context.is_in_string && (context.word.size || context.wants_table || context.qualifier.size);
}

static const char *name_of(const struct completion *completion, size_t choice)
{
    return rows_text(completion->catalogue, completion->choices.items[choice], CATALOGUE_NAME);
}

/* Writes the first `length` bytes of a choice in place of the word. */
static void write_choice(struct completion *completion, struct editor *editor, size_t choice, size_t length)
{
    const enum entry_kind kind = catalogue_kind(completion->catalogue, completion->choices.items[choice]);
    const bool is_call = kind == ENTRY_TABLE_FUNCTION || kind == ENTRY_FUNCTION || kind == ENTRY_BUILT_IN;
    struct buffer text = {0};

    buffer_add(&text, bytes_take(text_of(name_of(completion, choice)), length));
    for (size_t i = 0; kind == ENTRY_KEYWORD && completion->is_upper_case && i < text.size; i++)
        text.data[i] = (uint8_t)toupper(text.data[i]);
    if (is_call && length == SIZE_MAX && editor_text(editor)[completion->end] != '(')
        buffer_add_byte(&text, '(');
    editor_replace(editor, completion->start, completion->end, buffer_bytes(&text));
    completion->end = editor->caret;
    completion->changes = editor->changes;
    buffer_free(&text);
}

static size_t common_length(const struct completion *completion)
{
    struct bytes common = text_of(name_of(completion, 0));

    for (size_t choice = 1; choice < completion->choices.count; choice++) {
        while (!starts_with(name_of(completion, choice), common))
            common.size--;
    }
    return common.size;
}

bool completion_start(struct completion *completion, const struct rows *catalogue, struct editor *editor)
{
    struct context context = context_of(editor);

    completion->catalogue = catalogue;
    completion->start = (size_t)(context.word.data - editor->text.data);
    completion->end = editor->caret;
    completion->is_upper_case = context.word.size && isupper(context.word.data[0]);
    completion->has_chosen = false;
    completion->scroll = (struct scroll){0};
    find_choices(completion, &context, bytes_take(context.word, completion->end - completion->start));
    vector_free(&context.words);
    if (!completion->choices.count)
        return false;
    write_choice(completion, editor, 0,
                 completion->choices.count == 1 ? SIZE_MAX : common_length(completion));
    if (completion->choices.count == 1)
        completion_close(completion);
    return true;
}

bool completion_is_open(const struct completion *completion, const struct editor *editor)
{
    return completion->choices.count && completion->changes == editor->changes &&
           completion->end == editor->caret;
}

void completion_choose(struct completion *completion, struct editor *editor, int direction)
{
    const size_t count = completion->choices.count;

    if (!count)
        return;
    if (completion->has_chosen || direction < 0)
        completion->scroll.cursor = (completion->scroll.cursor + (direction < 0 ? count - 1 : 1)) % count;
    completion->has_chosen = true;
    write_choice(completion, editor, completion->scroll.cursor, SIZE_MAX);
}

void completion_close(struct completion *completion)
{
    completion->choices.count = 0;
}

void completion_free(struct completion *completion)
{
    vector_free(&completion->choices);
}

static const char *description_of(const struct rows *catalogue, size_t row)
{
    const char *const description = rows_text(catalogue, row, CATALOGUE_DESCRIPTION);

    return *description ? description : rows_text(catalogue, row, CATALOGUE_KIND);
}

void completion_draw(struct completion *completion, struct area area, int caret_x)
{
    const size_t count = completion->choices.count;
    int name_width = 0;
    int description_width = 0;

    for (size_t choice = 0; choice < count; choice++) {
        const char *const description =
            description_of(completion->catalogue, completion->choices.items[choice]);

        name_width = MAX_OF(name_width, (int)text_width(text_of(name_of(completion, choice))));
        description_width = MAX_OF(description_width, (int)text_width(text_of(description)));
    }
    const int width = MIN_OF(name_width + MIN_OF(description_width, 60) + 5, area.width);
    const int x = CLAMPED(caret_x - (int)(completion->end - completion->start) - 1, 0, area.width - width);
    const struct area box = area_part(area, x, 0, width, (int)MIN_OF(count, (size_t)MOST_LINES));

    scroll_fit(&completion->scroll, count, box.height);
    for (int y = 0; y < box.height; y++) {
        const size_t choice = completion->scroll.top + (size_t)y;
        const bool is_chosen = completion->has_chosen && choice == completion->scroll.cursor;
        const struct style style = is_chosen ? STYLE_SELECTED : STYLE_BAR;
        const struct area line = area_part(box, 0, y, width - 1, 1);

        draw_fill(area_lines(box, y, 1), style, ' ');
        draw_text(line, 1, 0, STYLE(style.foreground, style.background, EMPHASIS_BOLD),
                  name_of(completion, choice));
        draw_text(line, name_width + 3, 0, style,
                  description_of(completion->catalogue, completion->choices.items[choice]));
    }
    scroll_draw_bar(&completion->scroll, box);
}

void completion_describe_word(const struct rows *catalogue, const struct editor *editor, struct buffer *out)
{
    struct context context = context_of(editor);
    enum rank best_rank = RANK_OTHER_COLUMN;
    size_t best = SIZE_MAX;

    for (size_t row = 0; row < catalogue->count && context.word.size; row++) {
        if (is_word(context.word, rows_text(catalogue, row, CATALOGUE_NAME)) &&
            rank_of(&context, catalogue, row) < best_rank) {
            best_rank = rank_of(&context, catalogue, row);
            best = row;
        }
    }
    vector_free(&context.words);
    if (!*rows_text(catalogue, best, CATALOGUE_DESCRIPTION) ||
        catalogue_kind(catalogue, best) == ENTRY_BUILT_IN)
        return;
    catalogue_print_signature(catalogue, best, out);
    buffer_printf(out, ": %s", rows_text(catalogue, best, CATALOGUE_DESCRIPTION));
}
