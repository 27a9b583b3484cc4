/* Completes the name before the caret from the catalogue. All zeros is a closed completion. */
#pragma once

#include "tui/app/rows.h"
#include "tui/widgets/editor.h"
#include "tui/widgets/scroll.h"

struct completion {
    const struct rows *catalogue;
    VECTOR(size_t) choices; /* rows of the catalogue, likeliest first; none while it is closed */
    struct scroll scroll;
    bool has_chosen;
    bool is_upper_case; /* as the user types keywords */
    size_t start, end;  /* of the word in the editor */
    uint64_t changes;   /* the editor's, when we last wrote to it */
};

/* Whether a name is being typed at the caret, or a table or column must come next. */
bool completion_is_wanted(const struct editor *editor);

/* Adds what all choices have in common, and opens their list if there are several. False if there is none. */
bool completion_start(struct completion *completion, const struct rows *catalogue, struct editor *editor);
/* Any typing or movement closes the list. */
bool completion_is_open(const struct completion *completion, const struct editor *editor);
/* Puts the next choice in the editor, or with -1 the one before. */
void completion_choose(struct completion *completion, struct editor *editor, int direction);
void completion_close(struct completion *completion);
void completion_free(struct completion *completion);

/* Draws the open list at the top of `area`, near the caret's column. */
void completion_draw(struct completion *completion, struct area area, int caret_x);

/* Adds a line on the table, column or function at the caret, if there is one. */
void completion_describe_word(const struct rows *catalogue, const struct editor *editor, struct buffer *out);
