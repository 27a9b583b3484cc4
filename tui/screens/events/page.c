#include "tui/screens/events/page.h"

#include "sql/statements.h"

enum {
    /* A page down needs one screen of rows to move over and one to show. Twice that saves most fetches. */
    SCREENS_NEEDED = 2,
    SCREENS_FETCHED = 4,
    SMALLEST_REACH = 100,
};

static struct event_position position_of(const struct rows *rows, size_t row)
{
    return (struct event_position){rows_integer(rows, row, EVENT_COLUMN_TS),
                                   rows_integer(rows, row, EVENT_COLUMN_PLACE)};
}

static size_t count_before(const struct rows *rows, struct event_position limit)
{
    size_t row = 0;

    for (; row < rows->count; row++) {
        const struct event_position position = position_of(rows, row);

        if (position.ts > limit.ts || (position.ts == limit.ts && position.place >= limit.place))
            break;
    }
    return row;
}

const struct rows *event_page_rows(struct event_page *page)
{
    page->reach = MAX_OF(page->reach, MAX_OF(page->height * SCREENS_FETCHED, (size_t)SMALLEST_REACH));
    QUERY_ASK(page->query, events_list_sql, BIND_INTEGER(":ts", page->centre.ts),
              BIND_INTEGER(":place", page->centre.place), BIND_INTEGER(":count", (int64_t)page->reach),
              BIND_TEXT(":filter", buffer_text(&page->filter)));
    return query_rows(page->query);
}

const struct rows *event_page_wait(struct event_page *page)
{
    event_page_rows(page);
    return query_wait(page->query);
}

size_t event_page_selected(const struct event_page *page)
{
    const struct rows *rows = query_rows(page->query);
    const size_t before = count_before(rows, page->cursor);

    return before < rows->count ? before : rows->count - 1;
}

void event_page_select(struct event_page *page, size_t row)
{
    const struct rows *rows = query_rows(page->query);
    const size_t before = count_before(rows, page->centre);
    const size_t needed = page->height * SCREENS_NEEDED;

    page->cursor = position_of(rows, row);
    /* A side that came back short has no more to give. */
    if ((before == page->reach && row < needed) ||
        (rows->count - before == page->reach && row + needed >= rows->count))
        page->centre = page->cursor;
}

void event_page_jump(struct event_page *page, struct event_position position)
{
    page->cursor = page->centre = position;
}

void event_page_set_filter(struct event_page *page, const char *filter)
{
    page->filter.size = 0;
    buffer_add_text(&page->filter, filter);
    page->centre = page->cursor;
}
