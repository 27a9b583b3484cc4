/* INCLUDE PERFETTO MODULE: runs a file of SQL, once. */
#include <errno.h>
#include <fts.h>

#include "sql/dialect/state.h"
#include "sql/modules/modules.h"
#include "sql/script.h"

void modules_add_ours(struct dialect *dialect)
{
    for (const struct built_in_module *ours = built_in_modules; ours->name; ours++)
        vector_push(&dialect->modules, (struct module){.name = ours->name, .sql = ours->sql});
}

static struct module *find(const struct dialect *dialect, struct bytes name)
{
    for (size_t i = 0; i < dialect->modules.count; i++)
        if (bytes_equal(bytes_of_text(dialect->modules.items[i].name), name))
            return &dialect->modules.items[i];
    return NULL;
}

/* A user's module takes the place of one of ours with its name. */
static void add_file(struct dialect *dialect, const char *package, const char *path,
                     struct bytes relative_path)
{
    char *name =
        memory_printf("%s.%.*s", package, (int)(relative_path.size - strlen(".sql")), relative_path.data);

    for (char *slash = name; (slash = strchr(slash, '/'));)
        *slash = '.';
    const struct module module = {.name = dialect_copy_text(dialect, bytes_of_text(name)),
                                  .path = dialect_copy_text(dialect, bytes_of_text(path))};
    struct module *earlier = find(dialect, bytes_of_text(name));

    if (earlier)
        *earlier = module;
    else
        vector_push(&dialect->modules, module);
    free(name);
}

static int by_name(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static bool add_files(struct dialect *dialect, char *root, const char *package, struct error *err)
{
    FTS *walk = memory_checked(fts_open((char *const[]){root, NULL}, FTS_LOGICAL | FTS_NOCHDIR, by_name));
    bool succeeded = true;
    size_t added = 0;

    for (FTSENT *entry; succeeded && (entry = fts_read(walk));) {
        const struct bytes path = bytes_of_text(entry->fts_path);

        if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR) {
            succeeded =
                fail_with(err, ERROR_IO, "cannot read %s: %s", entry->fts_path, strerror(entry->fts_errno));
        } else if (entry->fts_level > 0 && entry->fts_info == FTS_F &&
                   bytes_end_with(path, BYTES_LITERAL(".sql"))) {
            add_file(dialect, package, entry->fts_path, bytes_drop(path, strlen(root) + 1));
            added++;
        }
    }
    fts_close(walk);
    return succeeded &&
           (added || fail_with(err, ERROR_NOT_FOUND, "%s is not a directory with .sql files", root));
}

bool dialect_add_modules(struct dialect *dialect, const char *directory, const char *name, struct error *err)
{
    char *root = realpath(directory, NULL);

    if (!root)
        return fail_with(err, ERROR_IO, "cannot read %s: %s", directory, strerror(errno));
    const char *package = name ? name : basename(directory);
    const bool is_named = package[0] && package[0] != '.';
    const bool succeeded = add_files(dialect, root, is_named ? package : basename(root), err);

    free(root);
    return succeeded;
}

static void blame(const struct module *module, const char *sql, struct error *err)
{
    const struct error inner = *err;

    if (inner.kind == ERROR_CANCELLED)
        return;
    if (inner.offset < 0)
        error_set(err, inner.kind, -1, "in module %s: %s", module->name, inner.message);
    else
        error_set(err, inner.kind, -1, "in module %s, line %zu: %s", module->name,
                  script_locate(sql, (size_t)inner.offset).line_number, inner.message);
}

static bool include(struct dialect *dialect, struct module *module, struct error *err)
{
    const char *outer = dialect->current_module;

    if (module->progress != MODULE_UNUSED)
        return true;
    if (dialect->depth == DIALECT_MAX_DEPTH)
        return fail_with(err, ERROR_SQL, "modules are nested more than %d deep", DIALECT_MAX_DEPTH);
    char *sql = module->path ? script_read(module->path, err) : memory_copy_text(bytes_of_text(module->sql));

    if (!sql)
        return false;
    module->progress = MODULE_BEING_INCLUDED;
    dialect->current_module = module->name;
    dialect->depth++;
    const bool succeeded = database_execute(dialect->database, sql, err);

    dialect->depth--;
    dialect->current_module = outer;
    module->progress = succeeded ? MODULE_INCLUDED : MODULE_UNUSED;
    if (!succeeded)
        blame(module, sql, err);
    free(sql);
    return succeeded;
}

static bool defines(const char *sql, struct bytes name)
{
    bool found = false;

    for (struct bytes rest = bytes_of_text(sql); rest.size && !found;) {
        struct definition definition;
        struct error ignored;

        definition_parse(statement_take(&rest), &definition, &ignored);
        found = definition.kind && names_equal(definition.name, name);
        definition_free(&definition);
    }
    return found;
}

const char *modules_find_definer(const struct dialect *dialect, struct bytes name)
{
    for (size_t i = 0; i < dialect->modules.count; i++) {
        const struct module *module = &dialect->modules.items[i];

        if (module->sql && module->progress == MODULE_UNUSED && defines(module->sql, name))
            return module->name;
    }
    return NULL;
}

static bool fail_for_unknown(const struct dialect *dialect, struct bytes name, struct error *err)
{
    struct buffer known = {0};

    /* Users' own come first, in case the message is cut short. */
    for (int ours = 0; ours <= 1; ours++)
        for (size_t i = 0; i < dialect->modules.count; i++)
            if ((dialect->modules.items[i].sql != NULL) == ours)
                buffer_printf(&known, "%s%s", known.size ? ", " : "", dialect->modules.items[i].name);
    error_set(err, ERROR_SQL, -1, "no such module: %.*s. There are: %s", BYTES_PRINTF(name),
              buffer_text(&known));
    buffer_free(&known);
    return false;
}

bool modules_include(struct dialect *dialect, struct bytes name, struct error *err)
{
    struct module *named = find(dialect, name);
    const struct bytes prefix = bytes_take(name, name.size - 1);
    size_t matches = 0;

    if (named && named->progress == MODULE_BEING_INCLUDED)
        return fail_with(err, ERROR_SQL, "the module %s includes itself", named->name);
    if (named)
        return include(dialect, named, err);
    for (size_t i = 0; i < dialect->modules.count && bytes_end_with(name, BYTES_LITERAL("*")); i++) {
        if (!bytes_start_with(bytes_of_text(dialect->modules.items[i].name), prefix))
            continue;
        if (!include(dialect, &dialect->modules.items[i], err))
            return false;
        matches++;
    }
    return matches || fail_for_unknown(dialect, name, err);
}
