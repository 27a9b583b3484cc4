#include "tui/screens/overview/sections.h"

#include "sql/statements.h"

static const struct grid_column cpus[] = {
    {"label", "CPU", GRID_EXACT},
    {"busy_dur", "Busy", GRID_DURATION},
    {"share", "Share", GRID_SHARE},
    {"switches", "Switches", GRID_COUNT},
    {0},
};

static const struct grid_column processes[] = {
    {"label", "Process", GRID_EXACT},
    {"cpu_dur", "CPU time", GRID_DURATION},
    {"share", "Of one CPU", GRID_SHARE},
    {"threads", "Threads", GRID_COUNT},
    {0},
};

static const struct grid_column threads[] = {
    {"label", "Thread", GRID_EXACT},
    {"process", "Process", GRID_EXACT},
    {"cpu_dur", "CPU time", GRID_DURATION},
    {"share", "Of one CPU", GRID_SHARE},
    {0},
};

static const struct grid_column threads_by_slices[] = {
    {"label", "Thread", GRID_EXACT},
    {"process", "Process", GRID_EXACT},
    {"busy_dur", "In slices", GRID_DURATION},
    {"share", "Of the trace", GRID_SHARE},
    {0},
};

static const struct grid_column waits[] = {
    {"label", "Thread", GRID_EXACT},
    {"max_dur", "Longest", GRID_DURATION},
    {"ts", "At", GRID_TIME},
    {"count", "Waits", GRID_COUNT},
    {"total_dur", "Total", GRID_DURATION},
    {"median_dur", "Median", GRID_DURATION},
    {"p99_dur", "p99", GRID_DURATION},
    {0},
};

static const struct grid_column blocked[] = {
    {"label", "Thread", GRID_EXACT},
    {"max_dur", "Longest", GRID_DURATION},
    {"ts", "At", GRID_TIME},
    {"count", "Waits", GRID_COUNT},
    {"total_dur", "Total", GRID_DURATION},
    {"blocked_function", "Function", GRID_EXACT},
    {0},
};

static const struct grid_column slices[] = {
    {"name", "Slice", GRID_EXACT},
    {"count", "Count", GRID_COUNT},
    {"total_dur", "Total", GRID_DURATION},
    {"self_dur", "Self", GRID_DURATION},
    {"median_dur", "Median", GRID_DURATION},
    {"max_dur", "Longest", GRID_DURATION},
    {0},
};

static const struct grid_column outliers[] = {
    {"name", "Slice", GRID_EXACT},           {"dur", "Longest", GRID_DURATION},
    {"median_dur", "Median", GRID_DURATION}, {"count", "Count", GRID_COUNT},
    {"thread", "Thread", GRID_EXACT},        {0},
};

static const struct grid_column frames[] = {
    {"label", "Process", GRID_EXACT},
    {"dur", "Took", GRID_DURATION},
    {"ts", "At", GRID_TIME},
    {"jank_type", "Jank", GRID_EXACT},
    {0},
};

static const struct grid_column storms[] = {
    {"name", "Program", GRID_EXACT},
    {"processes", "Starts", GRID_COUNT},
    {"mean_dur", "Mean life", GRID_DURATION},
    {"ts", "From", GRID_TIME},
    {"dur", "For", GRID_DURATION},
    {"parent", "Parent", GRID_EXACT},
    {0},
};

#define TABLE(key, title, shown)                                             \
    {                                                                        \
#key, title, triage_summary_##key##_sql, SECTION_TABLE, shown, false \
    }
#define SLICE_TABLE(key, title, shown)                                      \
    {                                                                       \
#key, title, triage_summary_##key##_sql, SECTION_TABLE, shown, true \
    }

const struct section sections[SECTION_COUNT] = {
    {"recording", NULL, triage_summary_recording_sql, SECTION_RECORDING, NULL, false},
    {"findings", "Findings", triage_summary_findings_sql, SECTION_FINDINGS, NULL, false},
    {"health", "Health of the trace", triage_summary_health_sql, SECTION_HEALTH, NULL, false},
    {"cpu_over_time", "CPU use over time", triage_summary_cpu_over_time_sql, SECTION_CHART, NULL, false},
    TABLE(processes, "Busiest processes", processes),
    TABLE(threads, "Busiest threads", threads),
    TABLE(threads_by_slices, "Threads by time in slices", threads_by_slices),
    TABLE(cpus, "CPUs", cpus),
    TABLE(delays, "Longest waits for a CPU", waits),
    TABLE(blocked, "Longest uninterruptible waits", blocked),
    TABLE(janky_frames, "Janky frames", frames),
    SLICE_TABLE(outliers, "Slices far slower than others of their name", outliers),
    SLICE_TABLE(slices_by_total, "Slices by total time", slices),
    SLICE_TABLE(slices_by_self, "Slices by self time", slices),
    TABLE(storms, "Short-lived processes", storms),
};
