#include "sql/triage/triage.h"

#include "sql/statements.h"
#include "sql/triage/functions.h"

const struct sql_package triage_package = {
    .functions = (const struct sql_function *const[]){&format_duration_function, &format_time_function,
                                                      &format_count_function, &format_percent_function,
                                                      &quoted_function, &thread_label_function,
                                                      &process_label_function, &state_name_function,
                                                      &build_indexes_function, &self_dur_of_function,
                                                      &thread_slice_at_function, NULL},
    .table_functions =
        (const struct table_function *const[]){
            &cpu_time_function, &cpu_by_cpu_function, &cpu_use_function, &thread_waits_function,
            &slice_totals_function, &slices_between_function, &slice_histogram_function,
            &counter_totals_function, &wakeup_function, &why_slice_function, &why_thread_function,
            &critical_path_function, NULL},
    .definitions = (const char *const[]){triage_views_sql, triage_findings_sql, NULL},
    .open = analysis_open,
    .close = analysis_close,
};
