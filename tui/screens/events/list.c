#include "tui/screens/events/list.h"

#include <inttypes.h>

#include "model/format.h"
#include "model/time.h"
#include "tui/screens/events/page.h"

enum {
    GAP = 2,
    CPU_WIDTH = 3,
    WIDE_SCREEN = 110,
};

/* Columns keep their places while the list scrolls, so they follow only the screen's width. */
struct columns {
    int64_t resolution;
    struct area time, cpu, thread, name, details;
};

static struct area take_column(struct area area, int *x, int width, int gap)
{
    *x += width + gap;
    return area_part(area, *x - width - gap, 0, width, area.height);
}

static struct columns lay_out(const struct event_list *list, struct area area)
{
    struct columns columns = {.resolution = area.width < WIDE_SCREEN ? NS_PER_US : 1};
    const int gap = area.width < WIDE_SCREEN ? 1 : GAP;
    const int time_width =
        (int)strlen(format_time(list->trace_end - list->trace_start, columns.resolution).text);
    int x = 1;

    columns.time = take_column(area, &x, time_width, gap);
    columns.cpu = take_column(area, &x, CPU_WIDTH, gap);
    columns.thread = take_column(area, &x, CLAMPED(area.width / 6, 15, 28), gap);
    columns.name = take_column(area, &x, CLAMPED(area.width / 5 + 2, 14, 48), gap);
    columns.details = area_part(area, x, 0, area.width - x - 1, area.height);
    return columns;
}

static struct bytes text_at(const struct rows *rows, size_t row, enum event_column column)
{
    const struct datum datum = rows_datum(rows, row, column);

    return datum.type == DATUM_TEXT ? bytes_of(datum.text, datum.size) : BYTES_LITERAL("");
}

static struct formatted time_at(const struct event_list *list, size_t row, int64_t resolution)
{
    return format_time(time_subtract(rows_integer(list->rows, row, EVENT_COLUMN_TS), list->trace_start),
                       resolution);
}

/* Empty for an instant, and for what is not a slice. */
static struct formatted duration_at(const struct rows *rows, size_t row)
{
    const int64_t dur = rows_integer(rows, row, EVENT_COLUMN_DUR);

    if (dur < 0)
        return (struct formatted){"unfinished"};
    return dur ? format_duration(dur) : (struct formatted){""};
}

/* The tid tells threads of one name apart, so it is the name that is cut. */
static void draw_thread(const struct rows *rows, size_t row, struct area cell)
{
    struct buffer tid = {0};

    datum_print(&tid, rows_datum(rows, row, EVENT_COLUMN_TID));
    const int room = cell.width - (tid.size ? (int)tid.size + 1 : 0);
    const int x = draw_bytes(area_part(cell, 0, 0, room, 1), 0, 0, STYLE_PLAIN,
                             text_at(rows, row, EVENT_COLUMN_THREAD));

    draw_bytes(cell, x > 0 ? MIN_OF(x, room) + 1 : 0, 0, STYLE_DIM, buffer_bytes(&tid));
    buffer_free(&tid);
}

/* Keys are dimmed, so that the values stand out. */
static void draw_fields(struct area cell, int x, struct bytes text)
{
    while (text.size && x < cell.width) {
        const uint8_t *const space = memchr(text.data, ' ', text.size);
        const struct bytes word = bytes_take(text, space ? (size_t)(space - text.data) + 1 : text.size);
        const uint8_t *const equals = memchr(word.data, '=', word.size);
        const size_t key_size = equals ? (size_t)(equals - word.data) + 1 : 0;

        x = draw_bytes(cell, x, 0, STYLE_DIM, bytes_take(word, key_size));
        x = draw_bytes(cell, x, 0, STYLE_PLAIN, bytes_drop(word, key_size));
        text = bytes_drop(text, word.size);
    }
}

static struct style style_of_name(const struct rows *rows, size_t row)
{
    const char *const kind = rows_text(rows, row, EVENT_COLUMN_KIND);

    if (strcmp(kind, "slice") == 0)
        return STYLE_OF(COLOUR_RUNNING);
    return strcmp(kind, "log") == 0 ? STYLE_WARNING : STYLE_LINK;
}

static void draw_row(const struct event_list *list, const struct columns *columns, size_t row, int y)
{
    const struct rows *rows = list->rows;
    const struct area details = area_lines(columns->details, y, 1);
    const struct formatted duration = duration_at(rows, row);
    int x = -list->scrolled;

    draw_right(columns->time, y, STYLE_PLAIN, time_at(list, row, columns->resolution).text);
    if (!rows_is_null(rows, row, EVENT_COLUMN_CPU))
        draw_format(columns->cpu, 0, y, STYLE_PLAIN, "%*" PRId64, CPU_WIDTH,
                    rows_integer(rows, row, EVENT_COLUMN_CPU));
    draw_thread(rows, row, area_lines(columns->thread, y, 1));
    draw_bytes(columns->name, 0, y, style_of_name(rows, row), text_at(rows, row, EVENT_COLUMN_NAME));
    if (*duration.text)
        x = draw_text(details, x, 0, STYLE_HEADING, duration.text) + 1;
    draw_fields(details, x, text_at(rows, row, EVENT_COLUMN_DETAILS));
}

void event_list_draw(const struct event_list *list, struct area area, bool has_focus)
{
    const struct columns columns = lay_out(list, area);

    draw_right(columns.time, 0, STYLE_HEADING, "Time");
    draw_text(columns.cpu, 0, 0, STYLE_HEADING, "CPU");
    draw_text(columns.thread, 0, 0, STYLE_HEADING, "Thread");
    draw_text(columns.name, 0, 0, STYLE_HEADING, "Event");
    draw_text(columns.details, 0, 0, STYLE_HEADING, list->scrolled ? "◂ Details" : "Details");
    for (size_t row = list->top; row < list->rows->count && (int)(row - list->top) + 1 < area.height; row++) {
        const int y = (int)(row - list->top) + 1;

        draw_row(list, &columns, row, y);
        if (row == list->selected)
            draw_restyle(area_lines(area, y, 1), has_focus ? STYLE_SELECTED : STYLE_BAR);
    }
}

static void print_part(struct buffer *out, const char *separator, struct bytes part)
{
    if (part.size) {
        buffer_add_text(out, separator);
        buffer_add(out, part);
    }
}

static void print_heading(const struct event_list *list, struct buffer *out)
{
    const struct rows *rows = list->rows;
    const size_t row = list->selected;

    buffer_add(out, text_at(rows, row, EVENT_COLUMN_NAME));
    buffer_printf(out, " at %s", time_at(list, row, 1).text);
    print_part(out, ", ", text_of(duration_at(rows, row).text));
    if (!rows_is_null(rows, row, EVENT_COLUMN_CPU))
        buffer_printf(out, ", CPU %" PRId64, rows_integer(rows, row, EVENT_COLUMN_CPU));
    print_part(out, ", ", text_at(rows, row, EVENT_COLUMN_THREAD));
    if (!rows_is_null(rows, row, EVENT_COLUMN_TID))
        buffer_printf(out, "%s%" PRId64, rows_is_null(rows, row, EVENT_COLUMN_THREAD) ? ", thread " : " ",
                      rows_integer(rows, row, EVENT_COLUMN_TID));
}

void event_list_draw_selected(const struct event_list *list, struct area area)
{
    const struct area inside = area_part(area, 1, 1, area.width - 2, area.height);
    struct buffer heading = {0};

    draw_fill(area_lines(area, 0, 1), STYLE_DIM, U'─');
    if (list->selected >= list->rows->count)
        return;
    buffer_add_byte(&heading, ' ');
    print_heading(list, &heading);
    buffer_add_byte(&heading, ' ');
    draw_bytes(area, 2, 0, STYLE_HEADING, buffer_bytes(&heading));
    buffer_free(&heading);

    struct bytes details = text_at(list->rows, list->selected, EVENT_COLUMN_DETAILS);

    for (int y = 0; y < inside.height && details.size && inside.width > 0; y++)
        draw_fields(area_lines(inside, y, 1), 0,
                    y + 1 < inside.height ? text_wrap(&details, (size_t)inside.width) : details);
}

void event_list_print_selected(const struct event_list *list, struct buffer *out)
{
    if (list->selected >= list->rows->count)
        return;
    print_heading(list, out);
    print_part(out, ": ", text_at(list->rows, list->selected, EVENT_COLUMN_DETAILS));
}
