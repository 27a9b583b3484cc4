#include "tui/app/manual.h"

#include "tui/app/state.h"
#include "tui/widgets/grid.h"

const struct action_table *key_table_at(const struct view_ops *const *views, size_t index)
{
    const struct action_table *const tables[] = {
        &global_keys,
        &list_keys,
        &views[SCREEN_TIMELINE]->keys,
        &pane_keys,
        &views[PANE_DETAILS]->keys,
        &views[PANE_TOTALS]->keys,
        &views[PANE_WHY]->keys,
        &views[SCREEN_OVERVIEW]->keys,
        &views[SCREEN_EVENTS]->keys,
        &views[SCREEN_SQL]->keys,
        &grid_keys,
        &editor_keys,
        &prompt_keys,
        &help_keys,
    };

    return index < COUNT_OF(tables) ? tables[index] : NULL;
}

/* The strings around each part of a table, and the characters that need a backslash's help. */
struct markup {
    const char *before_title, *after_title;
    const char *before_keys, *before_key, *after_key, *between_keys;
    const char *before_help, *after_help;
    const char *special;
};

static void write_escaped(FILE *out, const struct markup *markup, const char *text)
{
    for (; *text; text++)
        fprintf(out, "%s%c", strchr(markup->special, *text) ? "\\" : "", *text);
}

static void write_action(FILE *out, const struct markup *markup, const struct action *action)
{
    for (size_t i = 0; i < ACTION_MAX_KEYS && action->keys[i]; i++) {
        fprintf(out, "%s%s", i == 0 ? markup->before_keys : markup->between_keys, markup->before_key);
        write_escaped(out, markup, action->keys[i]);
        fputs(markup->after_key, out);
    }
    fputs(markup->before_help, out);
    write_escaped(out, markup, action->help);
    fputs(markup->after_help, out);
}

static void write_tables(FILE *out, const struct markup *markup, const struct view_ops *const *views)
{
    const struct action_table *table = NULL;

    for (size_t i = 0; (table = key_table_at(views, i)); i++) {
        fprintf(out, "%s%s%s", markup->before_title, table->title, markup->after_title);
        for (size_t j = 0; j < table->count; j++)
            write_action(out, markup, &table->actions[j]);
    }
}

void keys_write_markdown(FILE *out, const struct view_ops *const *views)
{
    static const struct markup markdown = {
        "\n## ", "\n\n| Keys | Action |\n|---|---|\n", "| ", "`", "`", " ", " | ", " |\n", "|",
    };

    fputs(
        "# Keys\n\n"
        "`?` shows this list in the viewer, and [viewer.md](viewer.md) explains the screens and the mouse.\n"
        "This page is generated from the action tables: `UPDATE_SCREENS=1 meson test -C build viewer_app`.\n",
        out);
    write_tables(out, &markdown, views);
}

void keys_write_man(FILE *out, const struct view_ops *const *views)
{
    static const struct markup roff = {".SS ", "\n", ".TP\n", "\\fB", "\\fR", ", ", "\n\\&", ".\n", "\\-"};

    write_tables(out, &roff, views);
}
