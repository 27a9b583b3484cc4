#include "tui/terminal/palette.h"

#include <stdlib.h>

enum {
    USERS_OWN = -1
};

/* Colours for text are mid-tones, which can be read on black and on white alike. Names get no blue, which is
 * the selection's, and which black text is lost on when tmux reduces the colours to eight. */
static const struct {
    short of_256, of_8;
    attr_t without_colour;
} shades[COLOUR_COUNT] = {
    [COLOUR_DEFAULT] = {USERS_OWN, USERS_OWN, A_NORMAL},
    [COLOUR_DIM] = {244, USERS_OWN, A_NORMAL},
    [COLOUR_ACCENT] = {37, COLOR_CYAN, A_NORMAL},
    [COLOUR_WARNING] = {172, COLOR_YELLOW, A_NORMAL},
    [COLOUR_ERROR] = {196, COLOR_RED, A_UNDERLINE},
    [COLOUR_RUNNING] = {35, COLOR_GREEN, A_NORMAL},
    [COLOUR_LOAD] = {65, COLOR_GREEN, A_NORMAL},
    [COLOUR_RUNNABLE] = {150, COLOR_YELLOW, A_NORMAL},
    [COLOUR_BLOCKED] = {208, COLOR_RED, A_NORMAL},
    [COLOUR_COUNTER] = {73, COLOR_CYAN, A_NORMAL},
    [COLOUR_MARK] = {170, COLOR_MAGENTA, A_NORMAL},
    [COLOUR_BLACK] = {16, COLOR_BLACK, A_NORMAL},
    [COLOUR_WHITE] = {231, COLOR_WHITE, A_NORMAL},
    [COLOUR_BAR] = {239, COLOR_BLACK, A_UNDERLINE},
    [COLOUR_SELECTED] = {26, COLOR_BLUE, A_REVERSE},
    [COLOUR_RANGE] = {60, COLOR_BLUE, A_REVERSE},
    [COLOUR_CURSOR] = {252, COLOR_WHITE, A_REVERSE},
    [COLOUR_MATCH] = {226, COLOR_YELLOW, A_UNDERLINE},
    [COLOUR_NAME] = {116, COLOR_CYAN, A_UNDERLINE},
    {174, COLOR_MAGENTA, A_UNDERLINE},
    {151, COLOR_GREEN, A_UNDERLINE},
    {180, COLOR_WHITE, A_UNDERLINE},
    {139, COLOR_MAGENTA, A_UNDERLINE},
    {109, COLOR_CYAN, A_UNDERLINE},
    {216, COLOR_RED, A_UNDERLINE},
    {182, COLOR_MAGENTA, A_UNDERLINE},
    {144, COLOR_WHITE, A_UNDERLINE},
    {176, COLOR_RED, A_UNDERLINE},
    {80, COLOR_CYAN, A_UNDERLINE},
    {187, COLOR_GREEN, A_UNDERLINE},
};

void palette_init(struct palette *palette)
{
    const char *const no_colour = getenv("NO_COLOR");

    *palette = (struct palette){.depth = PALETTE_MONOCHROME};
    if ((no_colour && *no_colour) || !has_colors() || start_color() == ERR || COLORS < 8)
        return;
    /* With more than 256 colours, only the first eight numbers are palette slots. */
    palette->depth = COLORS == 256 ? PALETTE_256 : PALETTE_8;
    palette->has_default_colours = use_default_colors() == OK;
}

static short colour_number(const struct palette *palette, uint8_t colour, short usual)
{
    const short number = (short)(palette->depth == PALETTE_256 ? shades[colour].of_256 : shades[colour].of_8);

    return (short)(number == USERS_OWN && !palette->has_default_colours ? usual : number);
}

/* Roles that look the same share a pair, since a terminal of eight colours has only 64. */
static short find_or_make_pair(struct palette *palette, struct style style)
{
    const short foreground = colour_number(palette, style.foreground, COLOR_WHITE);
    const short background = colour_number(palette, style.background, COLOR_BLACK);
    const int known = find_pair(foreground, background);

    if (known >= 0)
        return (short)known;
    if (init_pair((short)(palette->pair_count + 1), foreground, background) == ERR)
        return 0;
    return ++palette->pair_count;
}

struct rendition palette_render(struct palette *palette, struct style style)
{
    struct rendition rendition = {A_NORMAL, 0};

    rendition.attributes |= style.emphasis & EMPHASIS_BOLD ? A_BOLD : 0;
    rendition.attributes |= style.emphasis & EMPHASIS_UNDERLINE ? A_UNDERLINE : 0;
    rendition.attributes |= style.foreground == COLOUR_DIM && palette->depth != PALETTE_256 ? A_DIM : 0;
    if (palette->depth == PALETTE_MONOCHROME) {
        rendition.attributes |= shades[style.background].without_colour;
    } else if (style.foreground != COLOUR_DEFAULT || style.background != COLOUR_DEFAULT) {
        short *const pair = &palette->pairs[style.foreground][style.background];

        if (*pair == 0)
            *pair = find_or_make_pair(palette, style);
        rendition.pair = *pair;
    }
    rendition.attributes ^= style.emphasis & EMPHASIS_REVERSE ? A_REVERSE : 0;
    return rendition;
}
