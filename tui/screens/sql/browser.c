#include "tui/screens/sql/browser.h"

#include "sql/dialect/tokens.h"
#include "tui/screens/sql/catalogue.h"

static bool holds_filter(const struct browser *browser, size_t row, enum catalogue_column column)
{
    return text_contains(text_of(rows_text(browser->catalogue, row, column)), buffer_bytes(&browser->filter));
}

static bool is_described_by_filter(const struct browser *browser, size_t object)
{
    const size_t end = catalogue_object_end(browser->catalogue, object);

    for (size_t row = object + 1; row < end; row++) {
        if (holds_filter(browser, row, CATALOGUE_NAME))
            return true;
    }
    return holds_filter(browser, object, CATALOGUE_DESCRIPTION);
}

/* Those whose own name matches come first. */
void browser_set_catalogue(struct browser *browser, const struct rows *catalogue)
{
    browser->catalogue = catalogue;
    browser->objects.count = 0;
    for (int pass = 0; pass < 2; pass++) {
        for (size_t row = 0; row < catalogue->count && catalogue_kind(catalogue, row) < ENTRY_BUILT_IN;
             row = catalogue_object_end(catalogue, row)) {
            const bool is_named = holds_filter(browser, row, CATALOGUE_NAME);

            if (pass == 0 ? is_named : !is_named && is_described_by_filter(browser, row))
                vector_push(&browser->objects, row);
        }
    }
}

void browser_set_filter(struct browser *browser, const char *text)
{
    browser->filter.size = 0;
    buffer_add_text(&browser->filter, text);
    browser->list.cursor = browser->details.top = 0;
    browser->is_in_details = false;
    browser_set_catalogue(browser, browser->catalogue);
}

static void select_named(struct browser *browser, struct bytes name)
{
    for (size_t place = 0; place < browser->objects.count; place++) {
        if (names_equal(name, text_of(rows_text(browser->catalogue, browser->objects.items[place],
                                                CATALOGUE_NAME)))) {
            browser->list.cursor = place;
            browser->details.top = 0;
        }
    }
}

void browser_follow_query(struct browser *browser, struct bytes sql)
{
    while (sql.size) {
        if (token_is_one_of(token_take(&sql), "from join "))
            select_named(browser, token_name(token_peek(sql)));
    }
}

void browser_free(struct browser *browser)
{
    buffer_free(&browser->filter);
    vector_free(&browser->objects);
}

/* SIZE_MAX if there is none. */
static size_t selected_object(const struct browser *browser)
{
    return browser->list.cursor < browser->objects.count ? browser->objects.items[browser->list.cursor]
                                                         : SIZE_MAX;
}

static void draw_list(struct browser *browser, struct area area, bool has_focus)
{
    const struct rows *catalogue = browser->catalogue;

    browser->list_area = area;
    scroll_fit(&browser->list, browser->objects.count, area.height);
    for (int y = 0; y < area.height && browser->list.top + (size_t)y < browser->objects.count; y++) {
        const size_t row = browser->objects.items[browser->list.top + (size_t)y];
        const struct area line = area_part(area, 0, y, area.width - 1, 1);
        const int x = draw_text(line, 1, 0, STYLE_PLAIN, rows_text(catalogue, row, CATALOGUE_NAME));

        if (catalogue_kind(catalogue, row) != ENTRY_TABLE && x + 2 <= line.width)
            draw_text(line, x, 0, STYLE_DIM, "()");
        if (row == selected_object(browser))
            draw_restyle(line, has_focus && !browser->is_in_details ? STYLE_SELECTED : STYLE_BAR);
    }
    scroll_draw_bar(&browser->list, area);
}

/* Each of these draws from line `y`, which may be above the area, and returns the line after. */

static int draw_heading(const struct rows *catalogue, size_t object, struct area area, int y)
{
    struct buffer text = {0};

    catalogue_print_signature(catalogue, object, &text);
    y = draw_wrapped(area, y, STYLE_HEADING, buffer_text(&text));
    y = draw_wrapped(area, y, STYLE_PLAIN, rows_text(catalogue, object, CATALOGUE_DESCRIPTION));
    if (!rows_is_null(catalogue, object, CATALOGUE_MODULE)) {
        text.size = 0;
        buffer_printf(&text, "Needs INCLUDE PERFETTO MODULE %s;",
                      rows_text(catalogue, object, CATALOGUE_MODULE));
        y = draw_wrapped(area, y, STYLE_WARNING, buffer_text(&text));
    }
    buffer_free(&text);
    return y;
}

static int draw_columns(const struct browser *browser, size_t object, struct area area, int y)
{
    enum {
        TYPE_WIDTH = 9,
        ROOM_FOR_TYPES = 70
    };
    const struct rows *catalogue = browser->catalogue;
    const size_t end = catalogue_object_end(catalogue, object);
    const int type_width = area.width >= ROOM_FOR_TYPES ? TYPE_WIDTH : 0;
    int x = 0;

    for (size_t row = object + 1; row < end; row++)
        x = MAX_OF(x, (int)text_width(text_of(rows_text(catalogue, row, CATALOGUE_NAME))) + 2);
    x = MIN_OF(x, area.width / 2);
    for (size_t row = object + 1; row < end; row++) {
        const bool is_match = browser->filter.size && holds_filter(browser, row, CATALOGUE_NAME);

        if (row == object + 1 || catalogue_kind(catalogue, row) != catalogue_kind(catalogue, row - 1)) {
            draw_text(area, 0, y + 1, STYLE_DIM,
                      catalogue_kind(catalogue, row) == ENTRY_COLUMN ? "Columns" : "Arguments");
            y += 2;
        }
        draw_text(area_part(area, 0, 0, x - 1, area.height), 0, y, is_match ? STYLE_MATCH : STYLE_LINK,
                  rows_text(catalogue, row, CATALOGUE_NAME));
        draw_text(area_part(area, x, 0, type_width, area.height), 0, y, STYLE_DIM,
                  rows_text(catalogue, row, CATALOGUE_TYPE));

        const int after = draw_wrapped(area_part(area, x + type_width, 0, area.width, area.height), y,
                                       STYLE_PLAIN, rows_text(catalogue, row, CATALOGUE_DESCRIPTION));

        y = MAX_OF(after, y + 1);
    }
    return y;
}

void browser_draw(struct browser *browser, struct area area, bool has_focus)
{
    const int list_width = CLAMPED(area.width / 3, 16, 40);
    const struct area right = area_part(area, list_width + 1, 0, area.width, area.height);
    const struct area text = area_part(right, 0, 0, right.width - 2, right.height);
    const int top = (int)browser->details.top;

    draw_list(browser, area_part(area, 0, 0, list_width, area.height), has_focus);
    const size_t object = selected_object(browser);

    if (object == SIZE_MAX) {
        if (browser->filter.size)
            draw_text(area, 1, 0, STYLE_PLAIN, "No table, column or function matches. Esc shows them all.");
        return;
    }
    const int end = draw_columns(browser, object, text, draw_heading(browser->catalogue, object, text, -top));

    browser->details.count = (size_t)MAX_OF(end + top, 0);
    browser->details.height = (size_t)right.height;
    scroll_draw_bar(&browser->details, right);
}

/* The right side has no cursor, so its top line moves as one would. */
static void scroll_details(struct scroll *details, enum move move)
{
    struct scroll tops = {.cursor = details->top};

    scroll_fit(&tops, details->count - MIN_OF(details->count, details->height) + 1, (int)details->height);
    scroll_move(&tops, move);
    details->top = tops.cursor;
}

void browser_move(struct browser *browser, enum move move)
{
    if (move == MOVE_LEFT || move == MOVE_RIGHT) {
        browser->is_in_details = move == MOVE_RIGHT;
    } else if (browser->is_in_details) {
        scroll_details(&browser->details, move);
    } else {
        scroll_move(&browser->list, move);
        browser->details.top = 0;
    }
}

bool browser_click(struct browser *browser, struct key key)
{
    const size_t former = browser->list.cursor;

    browser->is_in_details = !area_holds(browser->list_area, key.x, key.y);
    if (browser->is_in_details ||
        browser->list.top + (size_t)(key.y - browser->list_area.y) >= browser->objects.count)
        return false;
    browser->list.cursor = browser->list.top + (size_t)(key.y - browser->list_area.y);
    browser->details.top = 0;
    return browser->list.cursor == former;
}

bool browser_print_example(const struct browser *browser, struct buffer *out)
{
    const struct rows *catalogue = browser->catalogue;
    const size_t object = selected_object(browser);

    if (object == SIZE_MAX)
        return false;
    const bool has_rows = catalogue_kind(catalogue, object) != ENTRY_FUNCTION;

    if (!rows_is_null(catalogue, object, CATALOGUE_MODULE))
        buffer_printf(out, "INCLUDE PERFETTO MODULE %s;\n", rows_text(catalogue, object, CATALOGUE_MODULE));
    buffer_add_text(out, has_rows ? "SELECT * FROM " : "SELECT ");
    catalogue_print_signature(catalogue, object, out);
    buffer_add_text(out, has_rows ? " LIMIT 1000" : "");
    return catalogue_kind(catalogue, object + 1) != ENTRY_ARGUMENT;
}
