#include "tui/widgets/sheet.h"

#include "tui/terminal/ascii.h"

void sheet_paint(struct sheet *sheet, int width, sheet_painter *painter, void *context)
{
    int needed = sheet->canvas.height;
    int height = 0;

    do {
        height = needed;
        sheet->items.count = 0;
        needed = painter(context, sheet, canvas_reset(&sheet->canvas, MAX_OF(width, 1), height));
    } while (needed != height);
    sheet->cursor = sheet->items.count ? MIN_OF(sheet->cursor, sheet->items.count - 1) : 0;
}

void sheet_add_item(struct sheet *sheet, struct area column, struct sheet_item item)
{
    item.x = column.x;
    item.width = column.width;
    vector_push(&sheet->items, item);
}

void sheet_free(struct sheet *sheet)
{
    canvas_free(&sheet->canvas);
    vector_free(&sheet->items);
}

const struct sheet_item *sheet_selected(const struct sheet *sheet)
{
    return sheet->cursor < sheet->items.count ? &sheet->items.items[sheet->cursor] : NULL;
}

static void scroll_to_cursor(struct sheet *sheet)
{
    const struct sheet_item *item = sheet_selected(sheet);
    const int height = sheet->window.height;

    /* What stands above the first item can be reached in no other way, so it comes before the cursor. */
    if (sheet->cursor == 0) {
        sheet->top = 0;
    } else if (item) {
        sheet->top = MIN_OF(sheet->top, item->y - item->lead);
        sheet->top = MAX_OF(sheet->top, item->y + MIN_OF(item->height, height) - height);
    }
    sheet->top = MAX_OF(MIN_OF(sheet->top, sheet->canvas.height - height), 0);
}

void sheet_show(struct sheet *sheet, struct area window, bool shows_cursor)
{
    const struct sheet_item *item = sheet_selected(sheet);
    const int width = MIN_OF(window.width, sheet->canvas.width);

    sheet->window = window;
    scroll_to_cursor(sheet);
    for (int y = 0; y < MIN_OF(window.height, sheet->canvas.height - sheet->top); y++)
        memcpy(canvas_cell(window.canvas, window.x, window.y + y),
               canvas_cell(&sheet->canvas, 0, sheet->top + y), (size_t)width * sizeof(struct cell));
    if (item && shows_cursor)
        draw_restyle(area_part(window, item->x, item->y - sheet->top, item->width, item->height),
                     STYLE_SELECTED);
    scroll_draw_bar(&(struct scroll){.top = (size_t)sheet->top,
                                     .count = (size_t)sheet->canvas.height,
                                     .height = (size_t)window.height},
                    window);
}

void sheet_rewind(struct sheet *sheet)
{
    sheet->cursor = 0;
    sheet->top = 0;
}

static void move_by_lines(struct sheet *sheet, int direction, int lines)
{
    const size_t end = direction > 0 ? sheet->items.count - 1 : 0;
    const int start = sheet->items.items[sheet->cursor].y;

    while (sheet->cursor != end) {
        sheet->cursor += (size_t)direction;
        if (abs(sheet->items.items[sheet->cursor].y - start) >= lines)
            break;
    }
}

void sheet_move(struct sheet *sheet, enum move move)
{
    const int page = MAX_OF(sheet->window.height - 2, 1);

    if (!sheet_selected(sheet))
        return;
    if (move == MOVE_UP || move == MOVE_DOWN) {
        move_by_lines(sheet, move == MOVE_UP ? -1 : 1, 0);
    } else if (move == MOVE_PAGE_UP || move == MOVE_PAGE_DOWN) {
        move_by_lines(sheet, move == MOVE_PAGE_UP ? -1 : 1, page);
        sheet->top += move == MOVE_PAGE_UP ? -page : page;
    } else if (move == MOVE_FIRST || move == MOVE_LAST) {
        sheet->cursor = move == MOVE_FIRST ? 0 : sheet->items.count - 1;
    }
}

bool sheet_mouse(struct sheet *sheet, struct key key)
{
    enum {
        WHEEL_ITEMS = 3
    };
    const int x = key.x - sheet->window.x;
    const int y = key.y - sheet->window.y + sheet->top;

    for (int i = 0; i < WHEEL_ITEMS && (key.code == KEYCODE_WHEEL_UP || key.code == KEYCODE_WHEEL_DOWN); i++)
        sheet_move(sheet, key.code == KEYCODE_WHEEL_UP ? MOVE_UP : MOVE_DOWN);
    for (size_t i = 0; i < sheet->items.count && key.code == KEYCODE_CLICK; i++) {
        const struct sheet_item *item = &sheet->items.items[i];

        if (x >= item->x && x < item->x + item->width && y >= item->y && y < item->y + item->height) {
            const bool was_selected = i == sheet->cursor;

            sheet->cursor = i;
            return was_selected;
        }
    }
    return false;
}

static void write_character(struct buffer *out, uint32_t codepoint, bool plain_charts)
{
    const bool is_drawing = codepoint >= U'─' && codepoint <= U'◿';
    const bool is_sliver = codepoint >= U'▌' && codepoint <= U'▏';

    if (plain_charts && is_drawing)
        buffer_add_byte(out, is_sliver ? ' ' : (uint8_t)ascii_for(codepoint));
    else if (codepoint)
        out->size += text_encode(codepoint, (char *)buffer_room(out, TEXT_MAX_ENCODED));
}

void sheet_write(const struct sheet *sheet, struct buffer *out, bool plain_charts)
{
    for (int y = 0; y < sheet->canvas.height; y++) {
        for (int x = 0; x < sheet->canvas.width; x++) {
            const struct cell *cell = canvas_cell(&sheet->canvas, x, y);

            write_character(out, cell->codepoint, plain_charts);
            for (size_t i = 0; i < CELL_MAX_MARKS; i++)
                write_character(out, cell->marks[i], false);
        }
        while (out->size > 0 && out->data[out->size - 1] == ' ')
            out->size--;
        buffer_add_byte(out, '\n');
    }
}
