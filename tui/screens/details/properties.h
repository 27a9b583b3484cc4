/* Paints rows of (label, value, link, id, ts), as the statements in sql/details/ give them. */
#pragma once

#include "model/string_pool.h"
#include "tui/app/selection.h"
#include "tui/widgets/sheet.h"

enum property_column {
    PROPERTY_LABEL,
    PROPERTY_VALUE,
    PROPERTY_LINK,
    PROPERTY_ID,
    PROPERTY_TS
};

/* The branches of the tree of args that are closed, by their path. All zeros has all open. */
struct folds {
    struct string_pool paths;
    VECTOR(bool) is_folded; /* by the path's id */
};

void folds_toggle(struct folds *folds, struct bytes path);
void folds_free(struct folds *folds);

struct properties {
    const struct rows *rows;
    const struct folds *folds; /* if the labels are the keys of args, which make a tree; otherwise NULL */
    int group;                 /* of the items */
};

/* The width that would show every line whole; 0 if there are none. */
int properties_width(const struct properties *properties);
/* Paints from line `y` and returns the line after. */
int properties_paint(const struct properties *properties, struct sheet *sheet, struct area area, int y);

/* The path of the branch that an item is; empty for a leaf. */
struct bytes properties_branch(const struct rows *rows, const struct sheet_item *item);
/* The path of the branch that a key lies in; empty at the top. */
struct bytes properties_parent_path(struct bytes key);
struct link properties_link(const struct rows *rows, size_t row);
/* How the statements spell a kind of link; NULL if they do not. */
const char *properties_kind_name(enum link_kind kind);
/* Every row, as lines of a label, a tab and a value. */
void properties_copy(const struct rows *rows, struct buffer *out);
