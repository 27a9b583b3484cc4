/* What the parts of the dialect share. */
#pragma once

#include "model/buffer.h"
#include "sql/connection.h"
#include "sql/dialect/definition.h"
#include "sql/dialect/dialect.h"

/* How deep modules may include modules, macros call macros, and functions call functions. */
enum {
    DIALECT_MAX_DEPTH = 200
};

/* A definition that has been carried out. It lives, and stays where it is, as long as the dialect. */
struct defined {
    struct definition definition; /* its texts are in the dialect's arena */
    const char *name;
    const char *module; /* that it came from, or NULL */
    bool is_current;    /* false once it has been replaced */
    struct sql_routine *routine;
};

/* A package's definition. It is carried out when a statement first mentions its name. */
struct builtin {
    struct bytes name, statement;
    bool is_done;
};

struct module {
    const char *name;
    const char *sql;  /* of one of ours */
    const char *path; /* of a user's */
    enum {
        MODULE_UNUSED,
        MODULE_BEING_INCLUDED,
        MODULE_INCLUDED
    } progress;
};

struct dialect {
    struct database *database;
    struct arena arena;
    VECTOR(struct defined *) defined;
    VECTOR(struct builtin) builtins;
    VECTOR(struct module) modules;
    const char *current_module;
    unsigned depth;
};

static inline const char *dialect_copy_text(struct dialect *dialect, struct bytes text)
{
    return (const char *)arena_copy(&dialect->arena, text).data;
}

/* The current function, table function or macro with this name, or NULL. */
struct defined *dialect_find(const struct dialect *dialect, enum definition_kind kind, struct bytes name);

/* Prepares one statement of SQLite's own. The error's offset is in `sql`. */
bool dialect_prepare_plain(struct dialect *dialect, struct bytes sql, sqlite3_stmt **statement,
                           struct error *err);
/* Prepares the query of a table, view or function, and checks it against what the definition declares. */
bool dialect_prepare_body(struct dialect *dialect, const struct definition *definition, sqlite3_stmt **query,
                          struct error *err);
/* The place of the result column with this name, or -1. */
int statement_find_column(sqlite3_stmt *statement, struct bytes name);

/* Carries out the packages' definitions that `sql` mentions, but for one called `except`. */
bool builtins_define_mentioned(struct dialect *dialect, struct bytes sql, struct bytes except,
                               struct error *err);
bool builtins_define_all(struct dialect *dialect, struct error *err);

/* A PERFETTO TABLE, VIEW or INDEX, or the dropping of an index. */
bool relation_define(struct dialect *dialect, const struct definition *definition, struct error *err);

/* Makes a scalar or table function callable. `is_new` if no function of its name and kind is. */
bool routine_define(struct dialect *dialect, struct defined *defined, bool is_new, struct error *err);
/* Takes NULL. */
void routine_finalize(struct sql_routine *routine);

/* Where the first call of a macro starts in `sql`, or -1. */
int64_t macros_find_call(struct bytes sql);
bool macros_expand(struct dialect *dialect, struct bytes sql, struct buffer *expanded, struct error *err);

void modules_add_ours(struct dialect *dialect);
/* The name of one of our modules that defines `name` and is not included yet, or NULL. */
const char *modules_find_definer(const struct dialect *dialect, struct bytes name);
/* `name` may end in "*". */
bool modules_include(struct dialect *dialect, struct bytes name, struct error *err);
