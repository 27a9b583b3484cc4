/* Turns the cells of one line into glyphs and colours. */
#include "model/format.h"
#include "model/hash.h"
#include "sql/statements.h"
#include "tui/screens/timeline/state.h"

enum {
    STATE_RUNNING = CELL_EXTRA,
    STATE_RUNNABLE,
    STATE_BLOCKED
};
enum {
    SPAN_ID = CELL_EXTRA,
    SPAN_TS,
    SPAN_DUR,
    SPAN_BUSY,
    SPAN_NAME,
    SPAN_IS_JANKY
};
enum {
    SAMPLE_ID = CELL_EXTRA,
    SAMPLE_VALUE,
    SAMPLE_MEANING
};

enum {
    GLYPH_RUNNING = U'█',
    GLYPH_RUNNABLE = U'░',
    GLYPH_BLOCKED = U'▒',
    GLYPH_SLEEPING = U'·'
};

static struct area area_of_row(struct area area, const struct rows *rows, size_t row)
{
    return area_part(area, (int)rows_integer(rows, row, CELL_INDEX), 0,
                     (int)rows_integer(rows, row, CELL_WIDTH), 1);
}

/* Takes in the rows after `*row` that go on with the same `column`, and returns the cells of them all. */
static struct area area_of_run(struct area area, const struct rows *rows, size_t *row, int column)
{
    const int first = (int)rows_integer(rows, *row, CELL_INDEX);
    int end = first + (int)rows_integer(rows, *row, CELL_WIDTH);

    while (*row + 1 < rows->count && rows_integer(rows, *row + 1, CELL_INDEX) == end &&
           datum_compare(rows_datum(rows, *row + 1, column), rows_datum(rows, *row, column)) == 0)
        end += (int)rows_integer(rows, ++*row, CELL_WIDTH);
    return area_part(area, first, 0, end - first, 1);
}

int64_t load_peak(const struct rows *rows)
{
    int64_t peak = 1;

    for (size_t row = 0; row < rows->count; row++)
        peak = MAX_OF(peak, rows_integer(rows, row, LOAD_BUSY));
    return peak;
}

/* A bar stops short of the top of its cell, so that those of neighbouring lines stay apart. */
static uint32_t glyph_of_share(int64_t part, double whole)
{
    return MIN_OF(glyph_of_height((double)MAX_OF(part, 1), whole), U'▇');
}

void paint_load(struct area area, const struct rows *rows, double full, struct style style)
{
    for (size_t row = 0; row < rows->count; row++)
        draw_fill(area_of_row(area, rows, row), style,
                  glyph_of_share(rows_integer(rows, row, LOAD_BUSY), full));
}

/* A few dots between runs keep the runs' colour: changing it costs a slow link more than the dots do. */
static bool is_short_gap(const struct rows *rows, size_t row)
{
    enum {
        LONGEST_GAP = 5
    };

    return rows_integer(rows, row, CELL_WIDTH) <= LONGEST_GAP &&
           rows_integer(rows, row - 1, STATE_RUNNING) > 0 && rows_integer(rows, row + 1, STATE_RUNNING) > 0;
}

/* Sleep shows only where there is nothing else. Time running is a bar, which stands in front of the colour of
 * runnable if much of the cell was spent waiting for a CPU. */
static void paint_states(struct area area, const struct rows *rows, int64_t step)
{
    for (size_t row = 0; row < rows->count; row++) {
        const struct area cells = area_of_row(area, rows, row);
        const int64_t running = rows_integer(rows, row, STATE_RUNNING);
        const int64_t runnable = rows_integer(rows, row, STATE_RUNNABLE);
        const int64_t blocked = rows_integer(rows, row, STATE_BLOCKED);

        if (blocked > running && blocked > runnable)
            draw_fill(cells, STYLE_OF(COLOUR_BLOCKED), GLYPH_BLOCKED);
        else if (running > 0)
            draw_fill(cells, STYLE(COLOUR_RUNNING, runnable > step / 2 ? COLOUR_RUNNABLE : COLOUR_DEFAULT, 0),
                      glyph_of_height((double)running, (double)step));
        else if (runnable > 0)
            draw_fill(cells, STYLE_OF(COLOUR_RUNNABLE), GLYPH_RUNNABLE);
        else
            draw_fill(cells, is_short_gap(rows, row) ? STYLE_OF(COLOUR_RUNNING) : STYLE_DIM, GLYPH_SLEEPING);
    }
}

static enum colour colour_of_name(const char *name)
{
    /* Names that differ only in a number at the end, such as "frame 12", share a colour. */
    struct bytes stem = text_of(name);

    while (stem.size > 1 && strchr("0123456789 ", stem.data[stem.size - 1]))
        stem.size--;
    return COLOUR_NAME + hash_bytes(stem) % COLOUR_NAME_COUNT;
}

static void paint_bar(struct area cells, const char *name, enum colour colour, bool starts_here)
{
    const struct style style = STYLE(COLOUR_BLACK, colour, 0);
    const int room = cells.width - starts_here;

    draw_fill(cells, style, ' ');
    if (starts_here)
        draw_glyph(cells, 0, 0, style, U'▏');
    if (room >= 2)
        draw_bytes(cells, starts_here, 0, style,
                   room < 5 ? text_prefix(text_of(name), (size_t)room) : text_of(name));
}

static const char *name_of_span(const struct timeline *timeline, const struct node *node,
                                const struct rows *rows, size_t row)
{
    if (node->kind != NODE_KEPT)
        return rows_text(rows, row, SPAN_NAME);

    const struct kept_row *kept = &timeline->kept.items[node->id];
    const size_t span = (size_t)rows_integer(rows, row, SPAN_ID);

    return span < kept->spans.count ? kept->spans.items[span].name : "";
}

/* A span as long as a cell is a bar with its name. Shorter ones are as high as their share of the cell, in
 * the colour of the longest unless that is a mere speck. */
static void paint_spans(const struct timeline *timeline, struct area area, const struct node *node,
                        const struct rows *rows)
{
    const int64_t step = viewport_step(&timeline->view);
    const enum colour mixed = node->kind == NODE_CPU ? COLOUR_RUNNING : COLOUR_COUNTER;

    for (size_t row = 0; row < rows->count; row++) {
        const char *const name = name_of_span(timeline, node, rows, row);
        const int64_t dur = rows_integer(rows, row, SPAN_DUR);
        const bool starts_here = rows_integer(rows, row, SPAN_TS) >= timeline->selection->from;
        const int64_t busy = rows_integer(rows, row, SPAN_BUSY);
        const bool is_janky = rows_integer(rows, row, SPAN_IS_JANKY);
        const enum colour colour = is_janky ? COLOUR_ERROR : colour_of_name(name);

        if (dur >= step)
            paint_bar(area_of_run(area, rows, &row, SPAN_ID), name, colour, starts_here);
        else if (busy == 0)
            draw_fill(area_of_row(area, rows, row), STYLE_OF(colour), U'◆');
        else
            draw_fill(area_of_row(area, rows, row),
                      STYLE_OF(is_janky || (*name && dur > step / 16 && busy > step / 5) ? colour : mixed),
                      glyph_of_share(busy, (double)step));
    }
}

static void paint_samples(const struct timeline *timeline, struct area area, struct line line,
                          const struct rows *rows)
{
    const struct node *node = node_drawn_on(timeline, line);
    const int lines = tree_line_count(&timeline->tree, tree_node(&timeline->tree, line.node));
    const int lines_below = lines - 1 - line.index;

    for (size_t row = 0; row < rows->count; row++) {
        const double value = rows_real(rows, row, SAMPLE_VALUE);
        const double share =
            node->highest > node->lowest ? (value - node->lowest) / (node->highest - node->lowest) : 0;
        const double height = share * lines - lines_below;
        const struct formatted number = format_quantity(value);
        const char *const text =
            rows_is_null(rows, row, SAMPLE_MEANING) ? number.text : rows_text(rows, row, SAMPLE_MEANING);
        const struct area cells = area_of_run(area, rows, &row, SAMPLE_VALUE);
        const uint32_t glyph = MIN_OF(glyph_of_height(height, 1), line.index == 0 ? U'▇' : U'█');

        draw_fill(cells, STYLE_OF(COLOUR_COUNTER), glyph == ' ' && lines_below == 0 ? U'▁' : glyph);
        if (lines_below == 0 && cells.width >= 2 * (int)strlen(text) + 8)
            draw_text(cells, 1, 0,
                      glyph >= U'▆' ? STYLE(COLOUR_BLACK, COLOUR_COUNTER, 0) : STYLE_OF(COLOUR_COUNTER),
                      text);
    }
}

/* Matches have a summary of their own, so that one shows even among longer slices in its cell. */
static void paint_matches(struct timeline *timeline, struct area area, struct band band, struct query *query)
{
    const int64_t count = finder_advance(timeline);

    if (count == 0)
        return;
    QUERY_ASK(query, timeline_cells_load_sql, BIND_TEXT(":source", "match"), BIND_INTEGER(":key", band.key),
              BIND_INTEGER(":line", band.line), BIND_INTEGER(":start", timeline->selection->from),
              BIND_INTEGER(":step", viewport_step(&timeline->view)), BIND_INTEGER(":cells", area.width),
              BIND_TEXT(":for_text", timeline->search.text), BIND_INTEGER(":for_count", count));
    for (size_t row = 0; row < query_rows(query)->count; row++)
        draw_restyle(area_of_row(area, query_rows(query), row), STYLE_MATCH);
}

void paint_line(struct timeline *timeline, struct area area, struct line line)
{
    const struct band band = band_of_line(timeline, line);
    const struct node *node = tree_node(&timeline->tree, line.node);
    const int64_t step = viewport_step(&timeline->view);

    if (band.kind == BAND_NONE)
        return;

    const struct line_queries *queries = queries_of_band(timeline, band);
    const struct rows *rows = query_rows(queries->cells);
    /* A full bar is the whole machine for its own row; for others, the most CPUs that they use in view. */
    const bool is_machine = node_is_group(node, GROUP_CPUS);
    const int64_t cpus = is_machine ? timeline->cpu_count : (load_peak(rows) - 1) / step + 1;

    ask_cells(queries->cells, band, timeline->selection->from, step, area.width);
    if (band.kind == BAND_LOAD)
        paint_load(area, rows, (double)step * (double)cpus, STYLE_OF(COLOUR_LOAD));
    else if (band.kind == BAND_STATES)
        paint_states(area, rows, step);
    else if (band.kind == BAND_SAMPLES)
        paint_samples(timeline, area, line, rows);
    else
        paint_spans(timeline, area, node, rows);
    if (band.kind == BAND_SLICES)
        paint_matches(timeline, area, band, queries->matches);
}

void paint_legend(void *state, struct area area)
{
    static const struct {
        uint32_t glyph;
        enum colour colour;
        const char *word;
    } states[] = {
        {GLYPH_RUNNING, COLOUR_RUNNING, " running "},
        {GLYPH_RUNNABLE, COLOUR_RUNNABLE, " runnable "},
        {GLYPH_BLOCKED, COLOUR_BLOCKED, " blocked "},
        {GLYPH_SLEEPING, COLOUR_DIM, " sleeping "},
    };
    const struct timeline *timeline = state;
    int x = area.width;

    for (size_t i = 0; i < COUNT_OF(states); i++)
        x -= 2 + (int)strlen(states[i].word);
    for (size_t i = 0; i < COUNT_OF(states) && x >= 0 && timeline->cpu_count > 0; i++) {
        draw_glyph(area, x, 0, STYLE_DIM, ' ');
        draw_glyph(area, x + 1, 0, STYLE_OF(states[i].colour), states[i].glyph);
        x = draw_text(area, x + 2, 0, STYLE_DIM, states[i].word);
    }
}
