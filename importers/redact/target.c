#include "importers/redact/target.h"

#include <inttypes.h>

enum {
    FIRST_APP_ID = 10000, /* lower ids are the system's, and many programs share each */
    KTHREADD_PID = 2,
    MOST_CANDIDATES = 200,
    LONGEST_NAME = 64, /* of a candidate, which may be a whole command line */
};

static int64_t app_id_of(int64_t uid)
{
    return uid % UIDS_PER_ANDROID_USER;
}

static struct bytes text_of(const struct target *target, string_id id)
{
    return string_get(&target->survey->trace->strings, id);
}

/* An app's processes are called PACKAGE or PACKAGE:PART. */
static string_id package_of_program(const struct target *target, string_id program)
{
    const struct bytes name = text_of(target, program);
    return name.data ? string_find(&target->survey->trace->strings,
                                   bytes_take(name, strcspn((const char *)name.data, ": ")))
                     : STRING_NONE;
}

struct target target_of(const struct redact_target *chosen, const struct survey *survey)
{
    struct target target = {*chosen, survey, chosen->by == REDACT_BY_UID ? chosen->id : UID_UNKNOWN,
                            STRING_NONE};

    for (size_t i = 0; chosen->by == REDACT_BY_PACKAGE && i < survey->packages.count; i++)
        if (bytes_equal(text_of(&target, survey->packages.items[i].name), bytes_of_text(chosen->package)))
            target.uid = survey->packages.items[i].uid;
    return target;
}

/* Packages may share a uid. Then the name tells their processes apart. */
static bool is_of_package(const struct target *target, int64_t uid, string_id program)
{
    if (target->uid == UID_UNKNOWN || app_id_of(uid) != app_id_of(target->uid))
        return false;
    const string_id package = package_of_program(target, program);
    if (bytes_equal(text_of(target, package), bytes_of_text(target->chosen.package)))
        return true;
    return app_id_of(uid) >= FIRST_APP_ID &&
           !map_find(&target->survey->listed, MAP_KEY(package, target->uid));
}

enum verdict target_judge(const struct target *target, int64_t uid, string_id program)
{
    if (target->chosen.by == REDACT_BY_PID || uid == UID_UNKNOWN)
        return VERDICT_NONE;
    const bool matches =
        target->chosen.by == REDACT_BY_UID ? uid == target->uid : is_of_package(target, uid, program);
    return matches ? VERDICT_TARGET : VERDICT_STRANGER;
}

bool target_has_package(const struct target *target, struct bytes name, int64_t uid)
{
    if (target->chosen.by == REDACT_BY_PACKAGE)
        return bytes_equal(name, bytes_of_text(target->chosen.package));
    if (target->uid == UID_UNKNOWN || app_id_of(uid) != app_id_of(target->uid))
        return false;
    return target->chosen.by == REDACT_BY_UID ||
           bytes_equal(name, text_of(target, package_of_program(target, target->program)));
}

/* Takes `candidate`. */
static void add_candidate(struct redact_report *report, size_t *count, char *candidate)
{
    if (++*count <= MOST_CANDIDATES)
        vector_push(&report->candidates, candidate);
    else
        free(candidate);
}

static bool is_first(struct map *seen, int64_t id)
{
    uint64_t *times = map_slot(seen, MAP_KEY(id, 0));
    return (*times)++ == 0;
}

static size_t list_candidates(const struct target *target, enum redact_by by, struct redact_report *report)
{
    const struct survey *survey = target->survey;
    const struct process_table *table = &survey->trace->process;
    struct map seen = {0};
    size_t count = 0;

    for (uint32_t upid = IDLE_UPID + 1; upid < table->rows; upid++) {
        const int64_t pid = processes_pid_of(survey->processes, upid);
        const int64_t uid = column_get(&table->uid, upid);
        const uint32_t parent = processes_parent_of(survey->processes, upid);
        const struct bytes name =
            bytes_take(text_of(target, column_get_string(&table->name, upid)), LONGEST_NAME);
        const bool is_kernel_thread =
            parent != ROW_NONE && processes_pid_of(survey->processes, parent) == KTHREADD_PID;

        if (by == REDACT_BY_PID && (name.size || !survey->has_trees) && !is_kernel_thread &&
            is_first(&seen, pid))
            add_candidate(report, &count, memory_printf("--pid %" PRId64 "  %.*s", pid, BYTES_PRINTF(name)));
        else if (by == REDACT_BY_UID && uid != CELL_NULL && is_first(&seen, uid))
            add_candidate(report, &count, memory_printf("--uid %" PRId64 "  %.*s", uid, BYTES_PRINTF(name)));
        else if (by == REDACT_BY_PACKAGE && uid != CELL_NULL)
            is_first(&seen, app_id_of(uid));
    }
    for (size_t i = 0; by == REDACT_BY_PACKAGE && i < survey->packages.count; i++) {
        const struct listed_package *package = &survey->packages.items[i];

        if (map_find(&seen, MAP_KEY(app_id_of(package->uid), 0)))
            add_candidate(report, &count,
                          memory_printf("--package %.*s", BYTES_PRINTF(text_of(target, package->name))));
    }
    map_free(&seen);
    return count;
}

bool target_not_found(const struct target *target, struct redact_report *report, struct error *err)
{
    const struct redact_target *chosen = &target->chosen;
    const size_t of_chosen_kind = list_candidates(target, chosen->by, report);
    size_t count = of_chosen_kind;

    /* If the chosen option cannot work on this trace, the candidates are for one that can. */
    if (!count && chosen->by == REDACT_BY_PACKAGE)
        count = list_candidates(target, REDACT_BY_UID, report);
    if (!count && chosen->by != REDACT_BY_PID)
        count = list_candidates(target, REDACT_BY_PID, report);
    if (count > MOST_CANDIDATES)
        vector_push(&report->candidates, memory_printf("and %zu more", count - MOST_CANDIDATES));
    if (!of_chosen_kind && !target->survey->has_trees)
        error_set(err, ERROR_NOT_FOUND, -1,
                  "the trace does not say %s; record it with the linux.process_stats data source",
                  chosen->by == REDACT_BY_PID ? "which threads make up a process"
                                              : "which user each process has, so only --pid can be used");
    else if (chosen->by != REDACT_BY_PACKAGE)
        error_set(err, ERROR_NOT_FOUND, -1, "the trace has no process with %s %" PRId64,
                  chosen->by == REDACT_BY_PID ? "pid" : "uid", chosen->id);
    else if (!target->survey->packages.count)
        error_set(err, ERROR_NOT_FOUND, -1, "the trace has no package list to find %s in; use --uid or --pid",
                  chosen->package);
    else
        error_set(err, ERROR_NOT_FOUND, -1, "the trace has no process of the package %s", chosen->package);
    return false;
}
