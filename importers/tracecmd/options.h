/* The options of a trace.dat file that mean the same in every version. */
#pragma once

#include "importers/tracecmd/file.h"

/* In version 7 these are also the ids of the sections that they locate. */
enum option_id {
    OPTION_DONE = 0,
    OPTION_DATE = 1,
    OPTION_CPU_STATS = 2,
    OPTION_BUFFER = 3,
    OPTION_UNAME = 5,
    OPTION_TIME_OFFSET = 7,
    OPTION_CYCLES_TO_NS = 14,
    OPTION_FIRST_DESCRIPTION_PART = 16,
};

/* Ignores an option that says nothing about the events. */
void tracecmd_apply_option(struct tracecmd_file *file, uint64_t id, struct binary content);
