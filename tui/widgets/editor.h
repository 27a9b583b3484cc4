/* Text being typed, of one line or many, with the editing keys of a shell. All zeros is an empty editor. */
#pragma once

#include "model/buffer.h"
#include "tui/app/action.h"
#include "tui/terminal/canvas.h"

struct editor {
    struct buffer text; /* read freely; change it only through the functions below */
    size_t caret;       /* a byte offset */
    bool is_multiline;  /* otherwise a pasted newline becomes a space */
    uint64_t changes;   /* counts changes of the text */
    struct buffer killed;
    int top, left; /* how far it is scrolled */
};

/* Their state is a struct editor. Up and Down apply only where there is a line to go to. */
extern const struct action_table editor_keys;

void editor_free(struct editor *editor);
const char *editor_text(struct editor *editor);

/* These leave the caret after the new text. */
void editor_set(struct editor *editor, const char *text);
void editor_replace(struct editor *editor, size_t from, size_t to, struct bytes text);
void editor_insert(struct editor *editor, struct bytes text);

/* Inserts a typed or pasted character. False if the key is neither. */
bool editor_type(struct editor *editor, struct key key);

/* Draws it on one line, scrolled to the caret. */
void editor_draw(struct editor *editor, struct area area);
