/* Answers, for any tid and time, whether it was the target's. */
#pragma once

#include "importers/redact/timeline.h"

/* Least first. */
enum standing {
    STANDING_STRANGER,
    STANDING_BORROWED_NAME, /* the target, while it still bears the name of the stranger that started it */
    STANDING_TARGET,
};

struct tenure {
    struct period period;
    int32_t tid;
    enum standing standing;
};

/* All zeros owns nothing. */
struct ownership {
    VECTOR(struct tenure) tenures; /* by tid and then time, for every tid that was ever the target's */
    struct map ranges; /* from a tid to its first tenure, and in the high half its number of them */
};

/* Also completes `target` with what is learnt of the chosen process, and counts the target in `report`. */
void ownership_decide(struct ownership *ownership, struct survey *survey, struct target *target,
                      struct redact_report *report);
/* The least standing of those who held `tid` in the period; STANDING_STRANGER if nobody is known to have. */
enum standing ownership_during(const struct ownership *ownership, int32_t tid, struct period period);
bool ownership_ever_has(const struct ownership *ownership, int32_t tid);
void ownership_free(struct ownership *ownership);

static inline bool ownership_has(const struct ownership *ownership, int32_t tid, int64_t ts)
{
    return ownership_during(ownership, tid, (struct period){ts, ts}) != STANDING_STRANGER;
}

static inline bool ownership_has_name(const struct ownership *ownership, int32_t tid, int64_t ts)
{
    return ownership_during(ownership, tid, (struct period){ts, ts}) == STANDING_TARGET;
}
