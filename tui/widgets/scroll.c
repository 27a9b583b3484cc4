#include "tui/widgets/scroll.h"

static size_t less(size_t value, size_t amount)
{
    return value > amount ? value - amount : 0;
}

void scroll_fit(struct scroll *scroll, size_t count, int height)
{
    scroll->count = count;
    scroll->height = (size_t)MAX_OF(height, 1);
    scroll->cursor = MIN_OF(scroll->cursor, less(count, 1));
    scroll->top = CLAMPED(scroll->top, less(scroll->cursor + 1, scroll->height), scroll->cursor);
    scroll->top = MIN_OF(scroll->top, less(count, scroll->height));
}

void scroll_move(struct scroll *scroll, enum move move)
{
    const size_t page = MAX_OF(less(scroll->height, 1), 1);

    switch (move) {
    case MOVE_UP:
        scroll->cursor = less(scroll->cursor, 1);
        break;
    case MOVE_DOWN:
        scroll->cursor++;
        break;
    case MOVE_PAGE_UP:
        scroll->cursor = less(scroll->cursor, page);
        scroll->top = less(scroll->top, page);
        break;
    case MOVE_PAGE_DOWN:
        scroll->cursor += page;
        scroll->top += page;
        break;
    case MOVE_FIRST:
        scroll->cursor = 0;
        break;
    case MOVE_LAST:
        scroll->cursor = scroll->count;
        break;
    case MOVE_LEFT:
    case MOVE_RIGHT:
        break;
    }
    scroll_fit(scroll, scroll->count, (int)scroll->height);
}

void scroll_draw_bar(const struct scroll *scroll, struct area area)
{
    if (scroll->count <= scroll->height || area.height == 0)
        return;

    const size_t track = (size_t)area.height;
    const size_t size = CLAMPED(track * scroll->height / scroll->count, 1, track);
    const size_t place = scroll->top * (track - size) / (scroll->count - scroll->height);

    draw_fill(area_part(area, area.width - 1, (int)place, 1, (int)size), STYLE_DIM, U'┃');
}
