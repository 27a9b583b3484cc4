/* The help screen: the keys that work where the user is, then all the others. */
#include "tui/app/manual.h"
#include "tui/app/state.h"

enum {
    KEYS_WIDTH = 22,
    COLUMN_WIDTH = 84
};

/* A heading if it has no action, and a blank line if it has no table either. */
struct help_line {
    const struct action_table *table;
    const struct action *action;
};

struct help {
    VECTOR(struct help_line) lines;
};

static void add_table(struct help *help, const struct action_table *table)
{
    for (size_t i = 0; i < help->lines.count; i++) {
        if (help->lines.items[i].table == table)
            return;
    }
    if (help->lines.count > 0)
        vector_push(&help->lines, (struct help_line){NULL, NULL});
    vector_push(&help->lines, (struct help_line){table, NULL});
    for (size_t i = 0; i < table->count; i++)
        vector_push(&help->lines, (struct help_line){table, &table->actions[i]});
}

static void draw_line(struct area area, struct help_line line)
{
    int x = 3;

    if (!line.action) {
        draw_text(area, 1, 0, STYLE_HEADING, line.table ? line.table->title : NULL);
        return;
    }
    for (size_t i = 0; i < ACTION_MAX_KEYS && line.action->keys[i]; i++)
        x = draw_text(area, x, 0, STYLE_LINK, line.action->keys[i]) + 1;
    draw_text(area, MAX_OF(x + 1, KEYS_WIDTH), 0, STYLE_PLAIN, line.action->help);
}

void app_draw_help(struct app *app, struct area area)
{
    const int columns = MAX_OF(area.width / COLUMN_WIDTH, 1);
    const size_t page = (size_t)columns * (size_t)area.height;
    const struct action_table *table = NULL;
    struct scroll *scroll = &app->help_scroll;
    struct help help = {0};

    add_table(&help, &app_focused_view(app).ops->keys);
    add_table(&help, &app_view(app, app->place.screen).ops->keys);
    for (size_t i = 0; (table = key_table_at(app->setup.views, i)); i++)
        add_table(&help, table);

    /* The cursor is the first line shown, so every key scrolls. */
    scroll_fit(scroll, help.lines.count - MIN_OF(help.lines.count, page) + 1, (int)page);
    for (size_t i = 0; i < page && scroll->cursor + i < help.lines.count; i++) {
        const int width = (area.width - 1) / columns;

        draw_line(area_part(area, (int)i / area.height * width, (int)i % area.height, width, 1),
                  help.lines.items[scroll->cursor + i]);
    }
    scroll_draw_bar(&(struct scroll){.top = scroll->cursor, .count = help.lines.count, .height = page}, area);
    vector_free(&help.lines);
}
