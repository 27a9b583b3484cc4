#include "sql/package.h"

/* Each is a `const struct sql_package NAME_package`, defined in its own folder. */
#define PACKAGES(PACKAGE) \
    PACKAGE(catalog) PACKAGE(functions) PACKAGE(views) PACKAGE(timeline) PACKAGE(events) PACKAGE(triage)

#define AS_DECLARATION(name) extern const struct sql_package name##_package;
#define AS_ADDRESS(name) &name##_package,

PACKAGES(AS_DECLARATION)

const struct sql_package *sql_package_at(size_t index)
{
    static const struct sql_package *const packages[] = {PACKAGES(AS_ADDRESS)};

    return index < COUNT_OF(packages) ? packages[index] : NULL;
}

size_t sql_column_count(const struct sql_column *columns)
{
    size_t count = 0;

    while (columns && columns[count].name)
        count++;
    return count;
}

const char *sql_type_name(enum sql_type type)
{
    static const char *const names[] = {
        [SQL_INTEGER] = "INTEGER", [SQL_REAL] = "REAL", [SQL_TEXT] = "TEXT", [SQL_ANY] = ""};

    return names[type];
}

enum sql_type sql_type_named(const char *declared)
{
    if (declared && strcasestr(declared, "INT"))
        return SQL_INTEGER;
    if (declared && strcasestr(declared, "TEXT"))
        return SQL_TEXT;
    return declared && strcasestr(declared, "REAL") ? SQL_REAL : SQL_ANY;
}
