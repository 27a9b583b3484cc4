#include "tui/terminal/ascii.h"

#include <utf8proc.h>

#include "model/bytes.h"

/* Thread states are told apart by their glyphs, so those must not share a stand-in. */
static const struct {
    uint32_t codepoint;
    char ascii;
} stand_ins[] = {
    {U'▁', '_'}, {U'▂', '_'}, {U'▃', '='}, {U'▄', '='}, {U'▅', '*'}, {U'▆', '*'}, {U'▇', '#'}, {U'█', '#'},
    {U'░', '~'}, {U'▒', 'x'}, {U'·', '.'}, {U'▏', '|'}, {U'▎', '|'}, {U'▍', '|'}, {U'▌', '|'}, {U'▋', '#'},
    {U'▊', '#'}, {U'▉', '#'}, {U'│', '|'}, {U'┃', '|'}, {U'─', '-'}, {U'━', '='}, {U'┌', '+'}, {U'┐', '+'},
    {U'└', '`'}, {U'┘', '+'}, {U'├', '|'}, {U'┤', '|'}, {U'▸', '>'}, {U'◂', '<'}, {U'▾', 'v'}, {U'▴', '^'},
    {U'▼', 'V'}, {U'▲', '^'}, {U'◆', '*'}, {U'•', '*'}, {U'…', '~'}, {U'→', '>'}, {U'←', '<'}, {U'↑', '^'},
    {U'↓', 'v'}, {U'×', 'x'}, {U'µ', 'u'},
};

char ascii_for(uint32_t codepoint)
{
    enum {
        ASCII_END = 0x80,
        MAX_PARTS = 4
    };
    utf8proc_int32_t parts[MAX_PARTS];

    if (codepoint < ASCII_END)
        return (char)codepoint;
    for (size_t i = 0; i < COUNT_OF(stand_ins); i++) {
        if (stand_ins[i].codepoint == codepoint)
            return stand_ins[i].ascii;
    }

    const utf8proc_ssize_t count =
        utf8proc_decompose_char((utf8proc_int32_t)codepoint, parts, MAX_PARTS, UTF8PROC_DECOMPOSE, NULL);

    return (char)(count > 0 && parts[0] < ASCII_END ? parts[0] : '?');
}
