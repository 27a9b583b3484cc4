/* Taking text out of the viewer: to the clipboard, or to a file where the terminal forbids that. */
#include <errno.h>
#include <stdio.h>

#include "tui/app/state.h"
#include "tui/widgets/grid.h"

static void write_view(struct view view, struct buffer *out)
{
    if (view.ops->copy)
        view.ops->copy(view.state, out);
    else if (view.ops->grid && view.ops->grid(view.state))
        grid_copy(view.ops->grid(view.state), out);
}

/* The text may be pasted into a terminal, so it is cleaned like any other. Free the result. */
static struct buffer text_to_copy(struct app *app)
{
    struct buffer raw = {0};
    struct buffer cleaned = {0};

    write_view(app_focused_view(app), &raw);
    if (raw.size == 0 && app->setup.views[app->place.screen]->has_pane)
        write_view(app_view(app, app_pane_id(app)), &raw);
    for (struct bytes rest = buffer_bytes(&raw); rest.size > 0;) {
        const uint8_t first = rest.data[0];
        const uint32_t codepoint = text_next(&rest).codepoint;
        char encoded[TEXT_MAX_ENCODED];

        buffer_add(&cleaned, bytes_of(encoded, text_encode(first == '\n' || first == '\t' ? first : codepoint,
                                                           encoded)));
    }
    buffer_free(&raw);
    return cleaned;
}

void app_copy(void *state)
{
    struct app *app = state;
    struct buffer text = text_to_copy(app);

    if (text.size > 0) {
        app->setup.host_ops->copy(app->setup.host, buffer_bytes(&text));
        app_say(app, "Sent to the clipboard, if the terminal allows that. C saves it to a file");
    } else {
        app_say(app, "There is nothing to copy here");
    }
    buffer_free(&text);
}

static void save(void *state, const char *path)
{
    struct app *app = state;
    struct buffer text = text_to_copy(app);
    FILE *file = fopen(path, "wx");
    const bool is_written = file && fputs(buffer_text(&text), file) >= 0;

    if (file && fclose(file) == 0 && is_written)
        app_say(app, "Saved to %s", path);
    else
        app_warn(app, "Cannot save to %s: %s", path, strerror(errno));
    buffer_free(&text);
}

void app_copy_to_file(void *state)
{
    app_prompt(state, (struct prompt){.label = "Save to a new file: ", .state = state, .accepted = save});
}
