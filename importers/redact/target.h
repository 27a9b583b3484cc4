/* What the user's choice of target means for one sighting of a process, or one package. */
#pragma once

#include "importers/redact/redact.h"
#include "importers/redact/survey.h"

struct target {
    struct redact_target chosen;
    const struct survey *survey;
    int64_t uid;       /* of the package or the chosen process; UID_UNKNOWN if there is none */
    string_id program; /* of the chosen process */
};

enum verdict {
    VERDICT_NONE, /* the sighting does not say */
    VERDICT_STRANGER,
    VERDICT_TARGET,
};

struct target target_of(const struct redact_target *chosen, const struct survey *survey);
/* Judges a process by its user and the first word of its command line. A pid target leaves that to ancestry.
 */
enum verdict target_judge(const struct target *target, int64_t uid, string_id program);
bool target_has_package(const struct target *target, struct bytes name, int64_t uid);
/* Says that the target is not in the trace, and lists what is. Returns false. */
bool target_not_found(const struct target *target, struct redact_report *report, struct error *err);
