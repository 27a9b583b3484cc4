/* The functions of the triage package, by the file that defines them. */
#pragma once

#include "sql/triage/analysis.h"

/* wording.c */
extern const struct sql_function format_duration_function, format_time_function, format_count_function,
    format_percent_function, quoted_function, thread_label_function, process_label_function,
    state_name_function;

/* lookups.c */
extern const struct sql_function build_indexes_function, self_dur_of_function, thread_slice_at_function;
extern const struct table_function wakeup_function;

/* totals/ */
extern const struct table_function cpu_time_function, cpu_by_cpu_function, cpu_use_function,
    thread_waits_function, slice_totals_function, slices_between_function, slice_histogram_function,
    counter_totals_function;

/* why/tables.c */
extern const struct table_function why_slice_function, why_thread_function, critical_path_function;
