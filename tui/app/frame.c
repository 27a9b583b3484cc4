/* Lays out the screen, and draws what surrounds the views. */
#include "model/format.h"
#include "sql/statements.h"
#include "tui/app/state.h"

enum {
    FACT_CPUS,
    FACT_THREADS,
    FACT_WARNINGS,
    FACT_FIRST_WARNING,
    FACT_WINDOW_OFFSET
};
enum {
    MIN_SCREEN_LINES = 4,
    SHORTEST_NAME = 16
};

/* Returns the column where they start. */
static int draw_tabs(struct app *app, struct area line)
{
    const bool is_narrow = line.width < 2 * MIN_WIDTH - SHORTEST_NAME;
    int x = line.width;

    for (int screen = SCREEN_COUNT - 1; screen >= 0; screen--) {
        const bool is_shown = screen == (int)app->place.screen;
        const char *const title = is_shown || !is_narrow ? app->setup.views[screen]->keys.title : "";
        const int width = (int)strlen(title) + (*title ? 4 : 3);

        x -= width;
        app->tab_areas[screen] = area_part(line, x, 0, width, 1);
        draw_format(app->tab_areas[screen], 0, 0, is_shown ? STYLE_SELECTED : STYLE_BAR, " %d %s%s",
                    screen + 1, title, *title ? " " : "");
    }
    return x;
}

/* A fact is shown whole or not at all. */
static int draw_fact(struct area area, int x, struct style style, const char *text)
{
    return x + 2 + (int)strlen(text) < area.width ? draw_text(area, x + 2, 0, style, text) : x;
}

static int draw_count(struct area area, int x, struct style style, int64_t count, const char *noun)
{
    char *text = memory_printf("%s %s%s", format_count(count).text, noun, count == 1 ? "" : "s");

    x = count > 0 ? draw_fact(area, x, style, text) : x;
    free(text);
    return x;
}

static int draw_length(const struct app *app, struct area area, int x)
{
    const struct rows *facts = query_rows(app->facts);
    const struct formatted length = format_duration(app_trace_end(app) - app_trace_start(app));

    if (rows_is_null(facts, 0, FACT_WINDOW_OFFSET))
        return draw_fact(area, x, STYLE_BAR, length.text);

    char *text = memory_printf("%s from %s", length.text,
                               format_duration(rows_integer(facts, 0, FACT_WINDOW_OFFSET)).text);

    x = draw_fact(area, x, STYLE_BAR, text);
    free(text);
    return x;
}

static void draw_header(struct app *app, struct area line)
{
    const struct rows *facts = query_rows(app->facts);
    const int64_t warnings = rows_integer(facts, 0, FACT_WARNINGS);
    const struct style strong = STYLE(COLOUR_WHITE, COLOUR_BAR, EMPHASIS_BOLD);

    query_ask(app->facts, timeline_facts_sql, NULL, 0);
    if (query_take_change(app->facts) && warnings > 0)
        app_warn(app, "%s (2 tells more)", rows_text(facts, 0, FACT_FIRST_WARNING));
    draw_fill(line, STYLE_BAR, ' ');

    const struct area area = area_part(line, 0, 0, draw_tabs(app, line), 1);
    const int room = MAX_OF(area.width - (warnings > 0 ? 24 : 11), SHORTEST_NAME);
    int x = area.width >= 2 * MIN_WIDTH - 10 ? draw_text(area, 1, 0, STYLE_BAR, "tracetty") + 2 : 1;

    x = draw_text(area_part(area, 0, 0, room, 1), x, 0, strong, app->setup.name);
    x = draw_count(area, x, STYLE(COLOUR_MATCH, COLOUR_BAR, EMPHASIS_BOLD), warnings, "warning");
    x = draw_length(app, area, x);
    x = draw_count(area, x, STYLE_BAR, rows_integer(facts, 0, FACT_CPUS), "CPU");
    draw_count(area, x, STYLE_BAR, rows_integer(facts, 0, FACT_THREADS), "thread");
}

static void draw_divider(struct app *app, struct view screen, struct view pane)
{
    const struct area line = app->divider_area;
    const bool has_focus = app_pane_has_focus(app);
    struct buffer title = {0};

    buffer_add_byte(&title, ' ');
    if (pane.ops->title)
        pane.ops->title(pane.state, &title);
    if (title.size == 1)
        buffer_add_text(&title, pane.ops->keys.title);
    buffer_add_byte(&title, ' ');
    draw_fill(line, has_focus ? STYLE_LINK : STYLE_DIM, U'─');

    const int end = draw_bytes(area_part(line, 0, 0, line.width - 2, 1), 2, 0,
                               has_focus ? STYLE_SELECTED : STYLE_HEADING, buffer_bytes(&title));

    if (screen.ops->legend)
        screen.ops->legend(screen.state, area_part(line, end + 2, 0, line.width - end - 4, 1));
    buffer_free(&title);
}

/* Tables and explanations need more room than the details of one thing. */
static int pane_height(struct app *app, int body_height)
{
    const int usual =
        app_pane_id(app) == PANE_DETAILS ? MIN_OF((body_height - 1) / 3, 10) : body_height * 2 / 5;
    const int most = body_height - 1 - MIN_SCREEN_LINES;

    app->pane_height = MIN_OF(app->pane_height, most);
    return app->pane_height > 0 ? app->pane_height : MIN_OF(usual, most);
}

static void draw_body(struct app *app, struct area body)
{
    const struct view screen = app_view(app, app->place.screen);

    if (!app_shows_pane(app)) {
        screen.ops->draw(screen.state, body, !app->has_prompt);
        return;
    }

    const int divider = body.height - 1 - pane_height(app, body.height);

    app->screen_area = area_lines(body, 0, divider);
    app->divider_area = area_lines(body, divider, 1);
    app->pane_area = area_lines(body, divider + 1, body.height);
    screen.ops->draw(screen.state, app->screen_area, !app_pane_has_focus(app));

    const struct view pane = app_view(app, app_pane_id(app));

    pane.ops->draw(pane.state, app->pane_area, app_pane_has_focus(app));
    draw_divider(app, screen, pane);
}

void app_draw(struct app *app)
{
    int width = 0;
    int height = 0;

    app->setup.host_ops->size(app->setup.host, &width, &height);

    const struct area whole = canvas_reset(&app->canvas, width, height);

    app->screen_area = app->divider_area = app->pane_area = area_lines(whole, 0, 0);
    if (width < MIN_WIDTH || height < MIN_HEIGHT) {
        char *text = memory_printf("Terminal too small: it is %dx%d and needs %dx%d.", width, height,
                                   MIN_WIDTH, MIN_HEIGHT);

        draw_wrapped(whole, 0, STYLE_WARNING, text);
        free(text);
        return;
    }
    app->screen_area = area_lines(whole, 1, height - 2);
    draw_header(app, area_lines(whole, 0, 1));
    if (app->shows_help)
        app_draw_help(app, app->screen_area);
    else
        draw_body(app, app->screen_area);
    app_draw_status(app, area_lines(whole, height - 1, 1));
}
