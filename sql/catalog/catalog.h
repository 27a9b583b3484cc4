/* Everything that SQL can name, with descriptions: for completion, the schema browser and docs/schema.md.
 * SQL reads it as the tables sql_object and sql_column. */
#pragma once

#include "sql/package.h"

struct catalog_column {
    const char *name;
    enum sql_type type;
    const char *description; /* may be empty */
    bool is_argument;
};

struct catalog_object {
    const char *name;
    const char *kind;   /* table, view, function, aggregate, table function or macro */
    const char *module; /* that must be included first, or NULL */
    const char *description;
    VECTOR(struct catalog_column) columns; /* arguments first */
};

/* All zeros is an empty catalogue. */
struct catalog {
    VECTOR(struct catalog_object) objects;
    struct arena texts;
};

/* Adds all that comes with the program, modules included. */
bool catalog_add_built_in(struct catalog *catalog, struct error *err);
/* Adds what SQL has created in `database` and `known` does not list. */
void catalog_add_created(struct catalog *catalog, const struct catalog *known, struct database *database);
void catalog_free(struct catalog *catalog);
