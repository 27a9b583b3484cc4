#include "sql/package.h"
#include "sql/statements.h"

const struct sql_package views_package = {
    .definitions = (const char *const[]){views_tracks_sql, views_events_sql, views_android_sql, NULL},
};
