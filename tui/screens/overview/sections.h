/* The sections of the summary, in order. The command and the Overview screen both go by this list. */
#pragma once

#include "tui/widgets/grid.h"

enum section_kind {
    SECTION_RECORDING,
    SECTION_FINDINGS,
    SECTION_HEALTH,
    SECTION_CHART,
    SECTION_TABLE
};

struct section {
    const char *key; /* in JSON */
    const char *title;
    const char *sql; /* takes :rows and :buckets */
    enum section_kind kind;
    const struct grid_column *columns; /* those of a table that are shown */
    bool has_histogram;                /* its rows have a slice's `name` */
};

enum {
    SECTION_COUNT = 15
};

extern const struct section sections[SECTION_COUNT];
