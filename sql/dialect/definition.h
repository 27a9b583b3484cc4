/* Reads the statements that define something: the PERFETTO ones, and the head of a plain CREATE VIEW or
 * TABLE. */
#pragma once

#include "model/error.h"
#include "sql/dialect/tokens.h"
#include "sql/package.h"

enum definition_kind {
    DEFINES_NOTHING,
    DEFINES_TABLE,
    DEFINES_VIEW,
    DEFINES_FUNCTION,
    DEFINES_TABLE_FUNCTION,
    DEFINES_MACRO,
    DEFINES_INDEX,
    DROPS_INDEX,
    INCLUDES_MODULE,
};

/* An argument or a column. */
struct declared_name {
    struct bytes name;
    enum sql_type type;
    struct bytes before; /* see comment_text() */
};

struct name_list {
    struct declared_name *items;
    size_t count, capacity;
};

/* Every text points into the statement. */
struct definition {
    struct bytes statement;
    enum definition_kind kind;
    bool is_perfetto;
    bool replaces;
    struct bytes name;
    struct bytes table; /* of an index */
    struct name_list arguments, columns;
    struct bytes body; /* what follows AS, or an index's columns */
};

/* Fails only for a PERFETTO statement, with an offset in it. Free the result either way. */
bool definition_parse(struct bytes statement, struct definition *definition, struct error *err);
void definition_free(struct definition *definition);

/* Where `part` of the statement lies in it. */
static inline int64_t definition_offset(const struct definition *definition, struct bytes part)
{
    return part.data - definition->statement.data;
}

/* Its place, or -1. */
int name_list_find(const struct name_list *list, struct bytes name);
