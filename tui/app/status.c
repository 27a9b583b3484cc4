/* The bottom line: a prompt, a message, progress or the key bar. */
#include "model/format.h"
#include "tui/app/state.h"

enum {
    MAX_HINTS = 48,
    HINT_GAP = 2,
    WIDE_BAR = 100
};

#define STYLE_KEY STYLE(COLOUR_ACCENT, COLOUR_DEFAULT, EMPHASIS_BOLD)

struct hint {
    const char *key, *other_key; /* the second may be NULL */
    const char *word;
};

struct hints {
    struct hint items[MAX_HINTS];
    size_t count, last_table; /* where the hints of the last table start */
};

/* The first of the action's keys that would reach it now, or NULL. */
static const char *working_key(struct app *app, const struct action_scope *scopes, size_t count,
                               const struct action *action)
{
    for (size_t i = 0; i < ACTION_MAX_KEYS && action->keys[i]; i++) {
        const char *const key = action->keys[i];
        const bool is_text = strlen(key) == 1 || strcmp(key, "Space") == 0;
        const struct action_scope *scope = NULL;

        if (!(is_text && app_would_type(app, (uint8_t)key[0])) &&
            action_find(scopes, count, key, &scope) == action)
            return key;
    }
    return NULL;
}

static void add_hint(struct hints *hints, const char *key, const char *word)
{
    struct hint *last = hints->count > 0 ? &hints->items[hints->count - 1] : NULL;

    if (last && !last->other_key && strcmp(last->word, word) == 0)
        last->other_key = key;
    else if (hints->count < MAX_HINTS)
        hints->items[hints->count++] = (struct hint){key, NULL, word};
}

static void gather_hints(struct app *app, struct hints *hints)
{
    struct action_scope scopes[MAX_SCOPES];
    const size_t all = app_scopes(app, scopes);
    const size_t count = app->shows_help ? 1 : all;

    for (size_t i = 0; i < count; i++) {
        hints->last_table = hints->count;
        for (size_t j = 0; j < scopes[i].table->count; j++) {
            const struct action *action = &scopes[i].table->actions[j];
            const bool is_shown = action->bar && (!action->is_timely || action->is_timely(scopes[i].state));
            const char *const key = is_shown ? working_key(app, scopes, count, action) : NULL;

            if (key)
                add_hint(hints, key, action->bar);
        }
    }
}

static int hint_width(const struct hint *hint)
{
    return (int)(strlen(hint->key) + (hint->other_key ? 1 + strlen(hint->other_key) : 0) + 1 +
                 strlen(hint->word));
}

static int draw_hint(struct area line, int x, const struct hint *hint)
{
    x = draw_text(line, x, 0, STYLE_KEY, hint->key);
    if (hint->other_key)
        x = draw_format(line, x, 0, STYLE_KEY, "/%s", hint->other_key);
    return draw_text(line, x + 1, 0, STYLE_PLAIN, hint->word) + HINT_GAP;
}

/* The last hints are the ways to get help and to leave, so they are never the ones left out. */
static void draw_key_bar(struct app *app, struct area line)
{
    struct hints hints = {.count = 0};

    gather_hints(app, &hints);

    const size_t most_pinned = line.width >= WIDE_BAR ? MAX_HINTS : line.width >= 2 * MIN_WIDTH ? 3 : 2;
    const size_t first_pinned = MAX_OF(hints.count - MIN_OF(hints.count, most_pinned), hints.last_table);
    int limit = line.width;
    int x = 1;

    for (size_t i = first_pinned; i < hints.count; i++)
        limit -= hint_width(&hints.items[i]) + HINT_GAP;
    for (size_t i = 0; i < hints.count; i++) {
        if (i >= first_pinned || x + hint_width(&hints.items[i]) <= limit)
            x = draw_hint(line, x, &hints.items[i]);
    }
}

static void draw_prompt(struct app *app, struct area line)
{
    struct buffer note = {0};
    const int start = draw_text(line, 0, 0, STYLE_KEY, app->prompt.label);
    const int typed = start + (int)text_width(buffer_bytes(&app->prompt_editor.text)) + 2;
    int end = line.width;

    if (app->prompt.note)
        app->prompt.note(app->prompt.state, &note);
    if (typed + (int)text_width(buffer_bytes(&note)) < line.width)
        end = draw_right(area_part(line, 0, 0, line.width - 1, 1), 0, STYLE_DIM, buffer_text(&note));
    editor_draw(&app->prompt_editor, area_part(line, start, 0, end - start, 1));
    buffer_free(&note);
}

void app_draw_progress(const struct app *app, struct area line)
{
    const int64_t elapsed = queries_activity(&app->queries).oldest;

    draw_fill(line, STYLE_PLAIN, ' ');

    const int x =
        draw_format(line, 1, 0, STYLE_WARNING, "Working… %s", format_time(elapsed, NS_PER_S / 10).text);

    draw_hint(line, x + HINT_GAP, &(struct hint){"Esc", NULL, "cancel"});
}

void app_draw_status(struct app *app, struct area line)
{
    if (app->has_prompt)
        draw_prompt(app, line);
    else if (queries_activity(&app->queries).oldest >= PATIENCE_NS)
        app_draw_progress(app, line);
    else if (app->message)
        draw_text(line, 1, 0, app->message_style, app->message);
    else
        draw_key_bar(app, line);
}
